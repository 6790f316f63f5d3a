"""What an article says and since when, apart from its layout and its editor's notes."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from lastro.accents import fold
from lastro.chunking.labels import article_of, subdivision_of
from lastro.citations import Reference
from lastro.editions.notes import Note, notes_in, without_notes

# The `wording` of an article of which nothing is left in force.
REVOKED = "revoked"
# A struck paragraph is taken for the earlier wording of one that shares so many of their words.
_ALIKE = 0.5
_RANGE = re.compile(r"(?:a|ao|e) [\d.]+º?")
_GONE = re.compile(r"\W*(?:(?:revogad|vetad|suprimid)[oa]s?\b(?: pel[oa] .*)?\W*)?(?:e|ou)?\W*")
_ORDINAL = re.compile(r"(?<=\d)\.? ?(?:[º°ª]|o\b)|\bn\.? ?(?:[º°]|o\b)s?")
# `30 (trinta)` is `trinta`: editors differ on whether to print the figures.
_FIGURES = re.compile(
    r"(?<![\d.,/])\d[\d.,/]{0,20}\S{0,3} (?=\((?:um|uma|d[ou][ia]s|tre|quat|quar|quin|cin|se[ist]|oit|nov"
    r"|dez|onze|doze|duz|catorze|vinte|trinta|cem|cento|mil|mei))"
)
# Since 2009 `co-herdeiro` is spelt `coerdeiro`, and `anti-social` is `antissocial`.
_RESPELT = re.compile(r"(?<=[a-z]-)h|(?<=r)r|(?<=s)s")
_ELISION = re.compile(r"[(\[](?:\.\.\.|…)[)\]]|\.{5}|\bomissis\b")


class Article(NamedTuple):
    # Its number in its law, as in `art-54-a`.
    key: str
    # A paragraph a line, with its notes.
    text: str
    # A hash of its words, which is the same in any layout.
    wording: str
    # How many of its paragraphs, incisos and alíneas are in force, the caput included.
    parts: int
    # Those that tell of a change.
    notes: tuple[Note, ...]


def article_from(key: str, text: str, footnotes: str, reference: Reference | None) -> Article:
    lines = [words for line in text.split("\n") if (words := _words(line))]
    wording = blake2b("".join(lines).encode(), digest_size=6).hexdigest() if lines else REVOKED
    notes = tuple(note for note in notes_in(f"{text}\n{footnotes}", reference) if note.change != "mentioned")
    parts = sum(1 for line in text.split("\n") if _label_of(line) and _words(line))
    return Article(key, text, wording, parts, notes)


def has_elision(text: str) -> bool:
    return bool(_ELISION.search(text))


def added_on(text: str, reference: Reference | None) -> str | None:
    """When the first of these paragraphs came to be, if their notes say that all were added."""
    lines = [line for line in text.split("\n") if _label_of(line)]
    days = []
    for line in lines:
        added = [note.signed for note in notes_in(line, reference) if note.change == "added"]
        if added and article_of(line):  # nothing in an article is older than its caput
            return min(added)
        if not added:
            return None
        days += added
    return min(days, default=None)


def article_added_on(article: Article, headings: str, reference: Reference | None) -> str | None:
    """By a note on its caput, on the article as a whole, or on a division that opens with it."""
    of_whole = [note for note in article.notes if fold(note.text).startswith("artigo")]
    days = [note.signed for note in of_whole if note.change == "added"]
    # A new division may be put around old articles, but a lettered one is as new as it is.
    if re.search(r"\d-[a-z]", article.key):
        days += [note.signed for note in notes_in(headings, reference) if note.change == "added"]
    caput = added_on(article.text.partition("\n")[0], reference) if article.notes else None
    return caput or min(days, default=None)


def _label_of(line: str) -> str | None:
    if caput := article_of(line):
        return re.sub(r"\W|^art\w*", "", fold(_ORDINAL.sub("", caput.text)))
    part = subdivision_of(line)
    return re.sub(r"[^\w§]", "", fold(_ORDINAL.sub("", part.label))) if part else None


def _words(line: str) -> str:
    """Empty for a paragraph that was revoked or vetoed, whether or not its wording is still printed."""
    caput, part = article_of(line), subdivision_of(line)
    rest = caput.rest if caput else re.sub(r"^[º°o]\b", "", line.partition(part.label)[2]) if part else line
    changes = [note.change for note in notes_in(line, None) if note.change != "mentioned"]
    bare = fold(_ORDINAL.sub(" ", without_notes(rest)))
    if changes[-1:] == ["revoked"] or _GONE.fullmatch(
        _RANGE.sub("", bare, count=1) if len(bare) < 300 else "x"
    ):
        return ""
    # The comma of an amount counts, and no other mark. Editors differ on the `e` that closes an inciso.
    bare = _RESPELT.sub("", bare)
    words = re.sub(r"(?<!\d),|,(?!\d)|[^a-z0-9,%]", "", _FIGURES.sub("", re.sub(r"; ?e\W?$", "", bare)))
    return words if caput else f"{_label_of(line) or ''}{words}"


class Struck:
    """The paragraphs that a statute's page shows struck out, which reading took out of the text."""

    def __init__(self, paragraphs: Sequence[str], reference: Reference | None) -> None:
        self._reference = reference
        self._by_label: dict[str, list[str]] = {}
        for line in (line for paragraph in paragraphs for line in paragraph.split("\n")):
            if (label := _label_of(line)) and _words(line):
                self._by_label.setdefault(label, []).append(line)

    def earlier(self, article: Article) -> Iterator[tuple[str, str]]:
        """Each earlier text of the article that the notes date, with the day on which it was changed."""
        if not (self._by_label and article.notes):
            return
        histories = [self._history(line) for line in article.text.split("\n")]
        for day in sorted({since for history in histories for since, _ in history[1:]}):
            lines = (
                [line for since, line in history if since < day] or [history[0][1]] for history in histories
            )
            then = [each[-1] for each in lines]
            yield "\n".join(line for line in then if (added_on(line, self._reference) or "") < day), day

    def _history(self, line: str) -> list[tuple[str, str]]:
        """A paragraph's wordings, each with its first day. That of the original one is empty."""
        since = self._since(line)
        struck = self._by_label.get(_label_of(line) or "", []) if since else []
        # Only an article's number is its own: every article may have a `§ 1º`.
        own = [one for one in struck if article_of(one) or _likeness(one, line) >= _ALIKE]
        days = [self._since(one) for one in own]
        if len(set(days)) < len(days):
            return [(since, line)]
        return [*sorted(one for one in zip(days, own, strict=True) if one[0] < since), (since, line)]

    def _since(self, line: str) -> str:
        notes = notes_in(line, self._reference)
        return max((note.signed for note in notes if note.change != "mentioned"), default="")


def _likeness(one: str, other: str) -> float:
    first, second = (set(re.findall(r"\w{4,}", fold(without_notes(each)))) for each in (one, other))
    return len(first & second) / (len(first | second) or 1)
