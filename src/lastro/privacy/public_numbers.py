"""Covers the numbers that are nobody's, whatever word stands near them: amounts, dates, laws, citations."""

import re
from collections.abc import Iterable

from lastro.privacy.findings import Finding, blanked
from lastro.privacy.scan import stretches

_THREE_DIGITS = re.compile(r"[0-9](?:[./-]?[0-9]){2,}")
_ANYWHERE = r"""
      \$[ ]?\d[\d.,]{0,20}
    | (?<![\d.,])\d[\d.]{0,15}
      (?:,\d\d?\b(?![,-]\d)|[ ]?(?:%|(?:reais|mil|milhoes|dias|meses|anos|horas|vezes)\b))
    | (?<![\d./-])(?:\d\d?(?P<mark>[/.-])\d\d?(?P=mark)(?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d)(?![./-]?\d)
    | \b(?:lei(?:[ ]complementar)?|lc|decreto|in(?:[ ]rfb)?|normativa|resolucao|portaria|arts?\.?|artigo
          |cnae|ncm|cfop|cest|nbs|iso|nbr|erro|versao)
      (?:[ :]{1,2}(?:no?|n°|e|eh|o)\.?o?){0,2}[ :]{0,2}\d[\d./-]{0,12}(?![\d./-]{0,3}\d)
    | \b\d{4}-\d/\d\d\b | (?<![\d.])\b\d{4}\.\d\d\.\d\d\b(?!\.\d)
    | \b0[38]00[ .-]?\d{3}[ .-]?\d{4}\b
"""
# In a chat, a lawsuit's number is the customer's own. In a document, it is a citation.
_CITATIONS = r"""
    | (?<!\d)\d{1,7}[ ]?-[ ]?\d\d\.[ ]?\d{4}\.[ ]?\d\.[ ]?\d\d\.[ ]?\d{4}\b
    | \b(?:a?resp|eresp|a?re|r?hc|r?ms|adi|adpf|rcl|ai|processo|autos|acordao|sumula|tema|fls?|isbn|issn|doi)
      (?:[ -]rg)?\.?(?:[ :]{1,2}(?:no?|n°)\.?o?)?[ :]{0,2}\d[\d./-]{0,25}
    | \b\d[\d.]{2,9}[ ]?/[ ]?(?!ssp)[a-z]{2}\b(?=,[ ]?(?:rel|min|\d|dj))
"""
_IN_CHATS = re.compile(_ANYWHERE, re.VERBOSE)
_IN_DOCUMENTS = re.compile(_ANYWHERE + _CITATIONS, re.VERBOSE)


def without_public_numbers(plain: str, *, citations: bool = False) -> str:
    """The folded text with `§` over each."""
    pattern = _IN_DOCUMENTS if citations else _IN_CHATS
    spans = stretches(plain, _THREE_DIGITS, before=26, after=12)
    found: Iterable[re.Match[str]] = (match for span in spans for match in pattern.finditer(plain, *span))
    return blanked(plain, (Finding(*match.span(), "") for match in found))


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)
