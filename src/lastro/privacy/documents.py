"""Finds the personal data in a legal document, or in a prompt that quotes one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from lastro.privacy.accounts import accounts_in_document
from lastro.privacy.addresses import addresses
from lastro.privacy.birth_dates import birth_dates
from lastro.privacy.columns import cells_like, personal_cells
from lastro.privacy.findings import KINDS, Finding, merged
from lastro.privacy.labelled import bar_number_after, by_label
from lastro.privacy.people import Cast, find_people
from lastro.privacy.public_numbers import digits_of, without_public_numbers
from lastro.privacy.scan import Scan, Unmarked
from lastro.privacy.shapes import by_shape
from lastro.privacy.taxpayers import taxpayer_numbers

_TOKEN = re.compile(r"\[[A-Z]{2,12}(?:_\d{1,6})?\]")
# A text this long is a whole document, which comes back as the context of its chunks.
_WORTH_CACHING = 20_000
_NUMBER = re.compile(r"[0-9](?:[./-]?[0-9]){5,30}")


@dataclass(frozen=True)
class _Known:
    """What a whole document tells of its parts."""

    cast: Cast = field(default_factory=Cast)
    # The kind of each personal number, by its digits.
    numbers: Mapping[str, str] = field(default_factory=dict)


def find_personal(text: str, context: str = "") -> list[Finding]:
    """The personal data in `text`, sorted and not overlapping.

    `context` is the whole document that the text is from: whom it introduces is known in the text by a given
    name or a surname alone. The text may hold Markdown, JSON escapes and tokens such as `[PESSOA_1]`.

    >>> find_personal("Testemunha: Iracema Tupinambá, RG 1234567.")
    [Finding(start=12, end=29, kind='PESSOA'), Finding(start=34, end=41, kind='RG')]
    """
    if not context and len(text) > _WORTH_CACHING:
        return list(_whole(text)[0])
    return _read(text, _whole(context)[1] if context else _Known())[0]


@lru_cache(maxsize=16)
def _whole(document: str) -> tuple[list[Finding], _Known]:
    return _read(document, _Known())


def _read(text: str, known: _Known) -> tuple[list[Finding], _Known]:
    unmarked = Unmarked(text)
    scan = Scan(_TOKEN.sub(_covered_token, unmarked.text))
    covered = without_public_numbers(scan.plain, citations=True)
    numbers = merged(
        [
            *taxpayer_numbers(scan.text),
            *by_label(scan, covered, casual=False),
            *(found for found in by_shape(scan, casual=False) if covered[found.end - 1] != "§"),
            *birth_dates(scan, casual=False),
            *personal_cells(scan),
        ]
    )
    digits = {digits_of(scan.plain[found.start : found.end]): found.kind for found in numbers}
    people, cast = find_people(scan, known.cast)
    known = _Known(cast, {**known.numbers, **digits})
    lawyers = (number for person in people for number in bar_number_after(scan.plain, person.end))
    others = [*accounts_in_document(scan), *addresses(scan, casual=False), *_repeats(covered, known)]
    found = merged([*numbers, *people, *lawyers, *others])
    found = merged([*found, *cells_like(scan, found)])
    return merged(map(unmarked.in_original, found)), known


def _covered_token(token: re.Match[str]) -> str:
    """A word in brackets may be a name, as in a form that was filled in: `[GILVANETE]`."""
    return "§" * len(token[0]) if "_" in token[0] or token[0][1:-1] in KINDS else token[0]


def _repeats(covered: str, known: _Known) -> Iterator[Finding]:
    """Numbers found once, where they recur with no label or with other punctuation."""
    for number in _NUMBER.finditer(covered) if known.numbers else ():
        if kind := known.numbers.get(digits_of(number[0])):
            yield Finding(*number.span(), kind)
