"""Reads a book's catalogue card (ficha catalográfica), whose punctuation is the same everywhere."""

import re

from lastro.captions import is_person
from lastro.citations.patterns import lazy
from lastro.editions.dates import YEAR

# The card is behind the title page, or on the last one. Its codes stand within so many characters of it.
_FRONT, _BACK, _BESIDE = 8_000, 2_000, 500
_DASH = r"\.? ?(?:[–—]|--|(?<=[ .])-) ?"
# `Título / Ana Prado. – 3. ed. rev. – Recife : Sol, 2020.`
_CARD = lazy(
    rf" / (?P<autor>[^/]{{3,200}}?){_DASH}"
    rf"(?:(?P<edicao>\d{{1,3}})[.ªa ]{{0,3}}ed[^/:]{{0,60}}?{_DASH})?"
    rf"(?P<local>[A-ZÀ-Ú][^/:–—.]{{2,40}}?) ?: ?(?P<editora>[^/–—]{{2,80}}?), ?(?P<ano>{YEAR})\b"
)
_CODES = lazy(r"\b(?:ISBN|CD[DU]|CIP)\b|(?i:catalog[aár])")


def card_in(text: str) -> dict[str, str]:
    """By the frontmatter's names. An editor or a body is not given as the author."""
    for part in (text[:_FRONT], text[-_BACK:]):
        line = " ".join(re.sub(r"[*_>|\\]", "", part).split())
        for card in _CARD.finditer(line):
            if _CODES.search(line, max(card.start() - _BESIDE, 0), card.end() + _BESIDE):
                # After a semicolon come the translator and the author of the preface.
                names = [name.strip() for name in card["autor"].partition(";")[0].split(",")]
                author = "; ".join(names) if all(map(is_person, names)) else None
                return {
                    name: value for name, value in (card.groupdict() | {"autor": author}).items() if value
                }
    return {}
