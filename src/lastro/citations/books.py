"""Names a work of doctrine, and tells whether it is one of a vault's books."""

import re
from collections.abc import Sequence

from lastro.citations.folding import words_of
from lastro.citations.sources import Book

DOCTRINE = "doutrina"

_PARTICLES = frozenset(words_of("a o as os ao aos d da das de do dos e em na no nas nos"))
KINSHIP = frozenset(words_of("filho neto netto junior jr sobrinho"))
_SUBTITLE = re.compile(r":| [-–—] ")
_TITLE_WORDS_IN_ID = 8


def surname_of(author: str) -> str:
    """That of the first author, written either way round: `TARTUCE, Flávio` or `Flávio Tartuce`."""
    first = re.split(r"[,;]| e | et al|(?<=[A-Z]{3})\. ", author, maxsplit=1)[0]
    return next((word for word in reversed(words_of(first)) if word not in KINSHIP), "")


def work_id(author: str | None, title: str | None, year: str | None = None) -> str:
    """`doutrina-tartuce-manual-de-direito-civil`. With no title, `doutrina-tartuce-2020`."""
    named = words_of(_SUBTITLE.split(title)[0])[:_TITLE_WORDS_IN_ID] if title else [year or ""]
    return "-".join(filter(None, (DOCTRINE, surname_of(author or ""), *named)))


def book_id(book: Book) -> str:
    return work_id(book.author, book.title)


def books_titled(title: str, books: Sequence[Book]) -> list[Book]:
    """A subtitle may be left out on either side. Two that differ are two volumes."""
    main, subtitle = _title_words(title)

    def fits(book: Book) -> bool:
        its_main, its_subtitle = _title_words(book.title)
        is_whole = main + subtitle == its_main + its_subtitle
        return is_whole or (main == its_main and not (subtitle and its_subtitle))

    return [book for book in books if main and fits(book)]


def is_by(book: Book, author: str) -> bool:
    """The surname is the book's, and no given name speaks against it."""
    its_words = set(words_of(book.author or "")) - _PARTICLES
    surname = surname_of(author)
    given = set(words_of(author)) - _PARTICLES - KINSHIP - {surname, "et", "al"}
    known = its_words | {word[0] for word in its_words}
    return surname in its_words and (not given or len(its_words) == 1 or not given.isdisjoint(known))


def _title_words(title: str) -> tuple[list[str], list[str]]:
    main, *rest = (
        [word for word in words_of(part) if word not in _PARTICLES] for part in _SUBTITLE.split(title)
    )
    return main, [word for part in rest for word in part]
