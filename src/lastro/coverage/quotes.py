"""Checks that a quote is in its block."""

import re
import unicodedata

from lastro.privacy.tokens import NUMBERED

# A quote may leave a footnote's mark out. It keeps a token where no value is put back, as in a conversation's
# pair, and saved replies can have `[CPF]` in place of the number.
_WORD = re.compile(rf"\[(?:CPF|CNPJ)\]|{NUMBERED.pattern}|\[\^[^\]\s]*\]|[^\W_]+")
_MASKED_VALUE = r"[^\W_](?:(?![.!?] ).){0,80}?"
_MASKED_NUMBER = r"(?:CPF|CNPJ|[0-9A-Z][-0-9A-Z./\\\s]{7,24}?\d)"
_BETWEEN = r"(?>(?:\[\^[^\]\s]*\]|[\W_])+)"
# `3 dias` is not in `13 dias`, nor `500` in `1.500`.
_OPENS = r"(?<![^\W_])(?!(?<=\d[.,])\d)"
_CLOSES = r"(?![^\W_])(?!(?<=\d)[.,]\d)"


def find_quote(quote: str, text: str) -> str | None:
    """The text's own words for the quote. Case, spacing, punctuation and markup may differ; no word may."""
    text = unicodedata.normalize("NFC", text)
    return text[slice(*span)] if (span := quote_span(quote, text)) else None


def quote_span(quote: str, text: str) -> tuple[int, int] | None:
    """Where `find_quote` finds it, in a text whose accents are composed."""
    quote = unicodedata.normalize("NFC", quote).strip()
    words = [word for word in _WORD.findall(quote) if not word.startswith("[^")]
    if all(map(NUMBERED.fullmatch, words)):
        return None
    if quote in text and _stands_apart(text, text.index(quote), len(quote)):
        return text.index(quote), text.index(quote) + len(quote)
    pattern = _BETWEEN.join(map(_pattern, words))
    found = re.search(f"{_OPENS}{pattern}{_CLOSES}", text, re.IGNORECASE)
    return found.span() if found else None


def _pattern(word: str) -> str:
    if NUMBERED.fullmatch(word):
        return _MASKED_VALUE
    return _MASKED_NUMBER if word[0] == "[" else re.escape(word)


def _stands_apart(text: str, start: int, length: int) -> bool:
    return bool(re.compile(_OPENS).match(text, start) and re.compile(_CLOSES).match(text, start + length))
