"""Compares the copies of a work: which is the later, and which to serve today or as of a day."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from lastro.editions.dates import is_after

# A later copy with less than this share of an earlier one is an excerpt, and does not stand for all of it.
WHOLE_STATUTE, WHOLE_BOOK = 0.9, 0.5


class Copy(NamedTuple):
    """A copy of a statute or an edition of a book, and in a statute one of its articles."""

    document: str
    work: str
    # Up to when it was kept up; of a book, its year. Empty if it does not say.
    date: str = ""
    # The date stands for every article: a person gave it, or it has no notes at all.
    is_settled: bool = False
    # It has no date of its own, or has articles that are later than all its notes.
    lacks_notes: bool = False
    # A statute's articles, or a book's characters.
    size: int = 0
    is_book: bool = False
    edition: int = 0
    # The number of a book's first chapter, which tells a chapter on its own from the book.
    opening: int = 0
    # The rest is of the article: its key, and then as in `articles.Article`.
    article: str = ""
    wording: str = ""
    parts: int = 0
    # Each note's text, and when it took effect.
    notes: tuple[tuple[str, str], ...] = ()
    # It may have been cut short: it is in an excerpt, or has an elision.
    partial: bool = False
    # Set for a wording that the document no longer has: the date of what replaced it.
    until: str = ""

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict() | {"notes": [list(note) for note in self.notes]}
        return {name: value for name, value in fields.items() if value and name != "document"}

    @classmethod
    def of(cls, document: str, stored: dict[str, Any]) -> Self:
        known = {name: value for name, value in stored.items() if name in cls._fields}
        return cls(document, **known)._replace(notes=tuple(map(tuple, stored.get("notes", ()))))

    @property
    def worded(self) -> str:
        return max((when for _, when in self.notes), default="")

    def notes_after(self, day: str) -> list[tuple[str, bool | None]]:
        """The notes that are later than the day, or with None those that may be."""
        return [(text, after) for text, when in self.notes if (after := is_after(when, day)) is not False]


def is_later(one: Copy, other: Copy) -> bool:
    """False both ways for a tie. A statute with no date and no note is taken for the original text."""
    if one.edition and other.edition:
        return one.edition > other.edition
    if one.date and other.date:
        return bool(is_after(one.date, other.date))
    return bool(one.date) and not one.is_book


def supersedes(one: Copy, other: Copy) -> bool:
    """Whether it is later, and stands for the whole of the other."""
    share = WHOLE_BOOK if one.is_book else WHOLE_STATUTE
    is_whole = one.size >= share * other.size and one.opening == other.opening
    return one.document != other.document and is_whole and is_later(one, other)


def served(copies: Sequence[Copy], day: str | None = None) -> list[Copy]:
    """Of the copies of one article, those to serve. There are several only where there is a doubt."""
    if not day:
        return _latest(copies)
    fitting = [copy for copy in copies if not copy.notes_after(day)]
    fitting = [one for one in fitting if not any(_changed_unnoted(one, other, day) for other in fitting)]
    perhaps = [c for c in copies if (later := c.notes_after(day)) and not any(sure for _, sure in later)]
    if not (fitting or perhaps):
        nearest = min(copies, key=lambda copy: (len(copy.notes_after(day)), copy.worded, copy.document))
        return _latest([copy for copy in copies if copy.wording == nearest.wording])
    chosen = _latest(perhaps)
    return chosen + [one for one in _latest(fitting) if all(one.wording != c.wording for c in chosen)]


def _changed_unnoted(one: Copy, other: Copy, day: str) -> bool:
    """It is of after the day, and no note tells when it came to differ from a copy that is not."""
    is_from_after = bool(one.date and is_after(one.date, day))
    was_there = bool(other.date) and not is_after(other.date, day)
    return is_from_after and was_there and one.wording != other.wording and one.worded <= other.worded


def _latest(copies: Sequence[Copy]) -> list[Copy]:
    left = [one for one in copies if not any(_displaces(other, one) for other in copies if other is not one)]
    # Dates that people gave may contradict the notes, in a circle.
    return sorted(left or copies, key=_preference)


def _displaces(one: Copy, other: Copy) -> bool:
    if one.wording == other.wording:
        return _preference(one) < _preference(other)
    if one.partial and one.parts < other.parts and one.parts:
        return False
    if one.document == other.document:
        return bool(other.until) and (not one.until or one.until > other.until)
    if is_later(one, other):
        # A copy without its notes may be much later than it shows, unless it lacks a change that is noted.
        return not other.lacks_notes or one.is_settled or one.worded > other.date
    is_reworded = bool(one.worded) and (not other.worded or bool(is_after(one.worded, other.worded)))
    return is_reworded and not is_later(other, one)


def _preference(copy: Copy) -> tuple[object, ...]:
    """Among equals: what a document has now, the latest, the fullest, and then by name."""
    recency = [-int(part) for part in f"{copy.date or 0}-0-0".split("-")[:3]]
    return bool(copy.until), recency, -copy.size, copy.document, copy.until
