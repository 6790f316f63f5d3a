"""Finds CPFs and CNPJs, the tax numbers of people and companies.

A number counts if it has the document's own punctuation, its label before it, or the right check digits.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from validate_docbr import CNPJ, CPF

from lastro.privacy.findings import Finding, blanked, merged
from lastro.privacy.scan import stretches

_DASH = r"[-‐‑‒–—−]"
_SLASH = r"[/⁄∕]"
# A line can break inside a number, and Markdown escapes punctuation.
_GAP = r"[\s\u00ad\u200b\\]{0,3}"
_DOT = rf"{_GAP}\.{_GAP}"
_ANY_MARK = rf"{_GAP}(?:(?:\.|{_DASH}|{_SLASH}){_GAP})?"
# A CNPJ can hold letters, except in its check digits.
_SIGN = r"[\dA-Za-z]"

_CPF_LABEL = r"(?<![A-Za-z])(?:C\.?P\.?F|CIC\b)"
_CNPJ_LABEL = r"(?<![A-Za-z])(?:C\.?N\.?P\.?J|C\.?G\.?C)"
_LABEL_REACH = 60
_LINKING_WORDS = r"(?:[\W_]|sob|meu|minha|del[ae]|d[aeo]|[oaée]|eh|n[uú]mero|n[rº°o]?|nro|mf|me){0,16}?"

# Nine digits, or two check digits after letters.
_CANDIDATE = re.compile(
    rf"[0-9](?:(?:{_ANY_MARK}\d){{8,}}"
    rf"|(?:(?<={_SIGN}{{4}}\W\d)|(?<={_SIGN}{{4}}\W{{3}}\d)|(?<={_SIGN}{{5}}))"
    r"\d(?<![a-z]{4} \d\d)(?!\d))"
)
_CURRENCY_BEFORE = re.compile(r"\$\s{0,3}\Z")
_CENTS_AFTER = re.compile(r",\d\d(?![.,]?\d)")
# More digits joined on make it part of a case number.
_JOINED_BEFORE = re.compile(rf"\d(?:\.|{_DASH}|{_SLASH})\Z")
_JOINED_AFTER = re.compile(rf"(?:\.|{_DASH}|{_SLASH})\d")


@dataclass(frozen=True)
class _Document:
    kind: str
    punctuated: str
    # With any punctuation, or none.
    loose: str
    label: str
    # What is left when a spreadsheet drops the leading zeros. It counts only right after the label.
    shortened: str
    is_valid: Callable[[str], bool]


_DOCUMENTS = (
    _Document(
        kind="CNPJ",
        punctuated=rf"{_SIGN}{{2}}{_DOT}{_SIGN}{{3}}{_DOT}{_SIGN}{{3}}"
        rf"{_GAP}{_SLASH}{_GAP}{_SIGN}{{4}}{_GAP}{_DASH}{_GAP}\d\d",
        loose=_ANY_MARK.join([*(f"{_SIGN}{{{length}}}" for length in (2, 3, 3, 4)), r"\d\d"]),
        label=_CNPJ_LABEL,
        shortened=r"\d{11,15}|\d?\.?\d{3}\.\d{3}/\d{4}-\d\d",
        is_valid=lambda number: CNPJ().validate(number),
    ),
    _Document(
        kind="CPF",
        punctuated=rf"\d{{3}}{_DOT}\d{{3}}{_DOT}\d{{3}}{_GAP}{_DASH}{_GAP}\d\d",
        loose=_ANY_MARK.join([r"\d{3}", r"\d{3}", r"\d{3}", r"\d\d"]),
        label=_CPF_LABEL,
        shortened=r"\d{9,12}|\d{1,2}\.?\d{3}\.?\d{3}-\d\d",
        is_valid=lambda number: CPF().validate(number),
    ),
)


def taxpayer_numbers(text: str) -> list[Finding]:
    """Every CPF and CNPJ in the text, in order."""
    return [
        Finding(start + found.start, start + found.end, found.kind)
        for start, end in stretches(text, _CANDIDATE, before=_LABEL_REACH + 30, after=30)
        for found in _numbers(text[start:end])
    ]


def _numbers(text: str) -> list[Finding]:
    found: list[Finding] = []
    for rule in (_punctuated, _loose, _shortened):
        for document in _DOCUMENTS:
            if more := [Finding(*span, document.kind) for span in rule(text, document)]:
                text = blanked(text, more)
                found += more
    return merged(found)


def _punctuated(text: str, document: _Document) -> Iterator[tuple[int, int]]:
    return (match.span() for match in re.finditer(rf"(?<!\d){document.punctuated}(?!\d)", text))


def _shortened(text: str, document: _Document) -> Iterator[tuple[int, int]]:
    shortened = rf"(?i){document.label}{_LINKING_WORDS}({document.shortened})(?![-.,]?\d)"
    return (match.span(1) for match in re.finditer(shortened, text))


def _loose(text: str, document: _Document) -> Iterator[tuple[int, int]]:
    position = 0
    # A look-ahead, so that a candidate which fails hides none that overlaps it. None starts inside a word.
    for match in re.finditer(rf"(?<!\d)(?:(?=\d)|\b)(?=({document.loose})(?!\d))", text):
        start, end = match.span(1)
        before, after = text[max(0, start - _LABEL_REACH) : start], text[end : end + 8]
        if start >= position and _is_document(before, match[1], after, document):
            yield start, end
            position = end


def _is_document(before: str, number: str, after: str, document: _Document) -> bool:
    signs = re.sub(r"[\W_]", "", number).upper()
    if _CURRENCY_BEFORE.search(before) or _CENTS_AFTER.match(after):
        return False
    if not number.isalnum() and (_JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after)):
        return False
    touching = before[-1:].isalpha() + after[:1].isalpha()
    if touching == 2 or (not signs.isdigit() and (touching or _is_prose(number))):
        return False  # part of an id, an address or a sentence
    labelled = re.search(rf"(?i){document.label}[^\d;]*\Z", before)
    return document.is_valid(signs) or bool(labelled and not re.search(r"[a-z]{3}|[A-Z]{5}", number))


def _is_prose(number: str) -> bool:
    """Words and numbers can fall into the shape of a CNPJ with letters, as in "DA LEI 123/2006-12"."""
    groups = re.split(r"[\W_]+", number)
    if re.match(_CPF_LABEL, number, re.IGNORECASE):
        return True
    return any(sign.isspace() for sign in number) and (len(groups) < 5 or groups[0].isalpha())
