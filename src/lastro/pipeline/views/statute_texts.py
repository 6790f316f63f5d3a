"""Gathers a statute's units into articles, in its present text or in a kept version of its file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lastro.citations import Reference, article_id, statute_of
from lastro.citations.ids import SEPARATOR, TRANSITIONAL_ACT
from lastro.editions.articles import REVOKED, Article, article_from
from lastro.editions.statutes import updated_to
from lastro.pipeline.views.legal_texts import is_article, wording_of

# A copy that has less than this share of the numbers up to its last article is an excerpt.
_COMPLETE = 0.8
_RANGE = re.compile(r"Arts?\.? (\d[\d.]{0,5})º?\W{0,4} ?ao? (\d[\d.]{0,5})")
_FOOTNOTE = re.compile(r"(?m)^\[\^.*$")


class Piece(NamedTuple):
    """A unit: its headings, and its Markdown."""

    path: Sequence[str]
    text: str


class Placed(NamedTuple):
    article: Article
    # Its own key, then those of the articles that are revoked with it, as in `Art. 77 a 85. (Revogados)`.
    keys: list[str]
    # Which of the pieces it is.
    pieces: list[int]


class StatuteText(NamedTuple):
    # All that stands above the first article.
    opening: str
    articles: list[Placed]
    # Up to when it was kept up, by its own words.
    date: str | None

    @property
    def wordings(self) -> dict[str, str]:
        return {key: placed.article.wording for placed in self.articles for key in placed.keys}

    @property
    def is_excerpt(self) -> bool:
        numbers = {int(number[0]) for key in self.wordings if (number := re.search(r"\d+", key))}
        return len(numbers) < _COMPLETE * max(numbers, default=0)


def statute_text(
    title: str, pieces: Sequence[Piece], law: str | None, reference: Reference | None
) -> StatuteText:
    """`reference` is for a federal law, whose amending acts it can date."""
    articles = list(_articles(pieces, law or "law", reference))
    above = pieces[: articles[0].pieces[0] + 1] if articles else []
    opening = above_first_article(_joined(above))
    return StatuteText(opening, articles, updated_to(title, opening, _joined(pieces), reference))


def above_first_article(markdown: str) -> str:
    return re.split(r"(?mi)^[#*> ]{0,12}art(?:igo|\.)? ?\d", markdown, maxsplit=1)[0]


def is_text_of(law: str | None, title: str, pieces: Sequence[Piece], reference: Reference) -> bool:
    return statute_of(_joined(pieces), title, reference) == law


def citation_id(law: str, key: str) -> str:
    """The id by which documents cite the article that has this key."""
    key = key.partition("~")[0]
    return key if key.startswith(TRANSITIONAL_ACT) else f"{law}{SEPARATOR}{key}"


def _joined(pieces: Iterable[Piece]) -> str:
    return "\n\n".join(piece.text for piece in pieces)


def _articles(pieces: Sequence[Piece], law: str, reference: Reference | None) -> Iterator[Placed]:
    ids = [article_id(law, piece.path) if is_article(piece.path) else None for piece in pieces]
    seen: Counter[str] = Counter()
    for id, group in groupby(range(len(pieces)), key=ids.__getitem__):
        if not id:
            continue
        key = id if law == TRANSITIONAL_ACT else id.removeprefix(f"{law}{SEPARATOR}")
        seen[key] += 1
        # A decree and the code that it approves each have an article 1.
        key += f"~{seen[key]}" * (seen[key] > 1)
        numbers = list(group)
        markdown = _joined(pieces[number] for number in numbers)
        footnotes = "\n".join(_FOOTNOTE.findall(markdown))
        article = article_from(key, wording_of(markdown, is_article=True), footnotes, reference)
        yield Placed(article, [key, *_revoked_with(article)], numbers)


def _revoked_with(article: Article) -> list[str]:
    if article.wording != REVOKED or not (named := _RANGE.match(article.text)):
        return []
    first, last = (int(number.replace(".", "")) for number in named.groups())
    stem = article.key.rpartition("art-")[0]
    return [f"{stem}art-{number}" for number in range(first + 1, min(last, first + 1000) + 1)]
