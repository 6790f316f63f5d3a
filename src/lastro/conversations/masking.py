"""Replaces personal data with tokens, and remembers it so that a reply can be checked for it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from lastro.conversations.links import urls_in
from lastro.conversations.turns import normalise
from lastro.privacy import identifiers
from lastro.privacy.findings import Finding, replaced
from lastro.privacy.identifiers import digits_of
from lastro.privacy.names import mentions, names_in
from lastro.privacy.speakers import LABEL, UNKNOWN
from lastro.privacy.taxpayers import taxpayer_numbers
from lastro.privacy.words import fold

TOKENS = {
    "address": "[ENDERECO]",
    "bank": "[CONTA]",
    "card": "[CARTAO]",
    "cnpj": "[CNPJ]",
    "cpf": "[CPF]",
    "document": "[DOCUMENTO]",
    "email": "[EMAIL]",
    "link": "[LINK]",
    "name": "[NOME]",
    "password": "[SENHA]",
    "phone": "[TELEFONE]",
    "pix": "[PIX]",
    "rg": "[RG]",
}
REDACTED = "[removido]"

_KINDS = {token: kind for kind, token in TOKENS.items()}
# As a model may write them again: `[Endereço]`, `[NOME_1]`, `[e-mail]`. A Markdown link's text is no token.
_TOKEN = re.compile(rf"\[({'|'.join(token[1:-1].lower() for token in _KINDS)}|e-mail)(?:[ _]?\d+)?\](?!\()")
_PERSONAL_PARAMETER = re.compile(
    r"[?&#;](?:cpf|cnpj|rg|nome|name|e-?mail|tel|telefone|phone|celular|conta|senha|password|(?:\w+_)?token)=[^&]"
)
_DIGITS = re.compile(r"\d(?:[ ./()-]{0,2}\d){3,30}")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Masked:
    text: str
    # What was taken out, as (kind, value), and the words of the names. Never write these anywhere.
    values: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    names: frozenset[str] = field(default=frozenset(), repr=False)


def mask(text: str) -> Masked:
    text = normalise(text)
    names = names_in(text)
    text = _without_speakers(text)
    found = _merged(_personal_data(text, names))
    values = tuple(dict.fromkeys((finding.kind, text[finding.start : finding.end]) for finding in found))
    found = _merged([*found, *_repeats(text, values)])
    return Masked(mask_documents(_replaced(text, found, TOKENS)), values, names)


def redact(text: str, masked: Masked) -> tuple[str, set[str]]:
    """A text made from the conversation, without personal data or tokens, and the kinds that it held."""
    text = mask_documents(text)
    leftovers = (
        Finding(*token.span(), _KINDS[f"[{token[1].replace('-', '').upper()}]"])
        for token in _TOKEN.finditer(fold(text))
    )
    names = masked.names | names_in(text)
    found = _merged([*leftovers, *_personal_data(text, names), *_repeats(text, masked.values)])
    return _replaced(text, found, dict.fromkeys(TOKENS, REDACTED)), {finding.kind for finding in found}


def mask_documents(text: str) -> str:
    return replaced(text, taxpayer_numbers(text), lambda finding: f"[{finding.kind}]")


def _without_speakers(text: str) -> str:
    """Labels keep their role. Speakers of unknown role are numbered, to tell them apart."""
    numbers: dict[str, int] = {}

    def anonymous(label: re.Match[str]) -> str:
        if not label["name"]:
            return label[0]
        if label["role"] != UNKNOWN:
            return f"{label['role']}: "
        return f"{UNKNOWN} {numbers.setdefault(fold(label['name']), len(numbers) + 1)}: "

    return LABEL.sub(anonymous, text)


def _personal_data(text: str, names: frozenset[str]) -> Iterator[Finding]:
    """An address on the web is judged whole: half of one is of no use, and its numbers are not prose."""
    urls = [Finding(start, start + len(url), "link") for start, url in urls_in(text)]
    yield from (url for url in urls if _is_personal(text[url.start : url.end], names))
    prose = _blanked(text, urls)
    # Context first: it knows whether eleven digits are a CPF or a phone.
    yield from identifiers.by_context(prose)
    yield from identifiers.by_shape(prose)
    yield from (Finding(start, end, "name") for start, end in mentions(prose, names))


def _is_personal(url: str, names: frozenset[str]) -> bool:
    readable = unquote_plus(unquote_plus(url))
    named = any(mentions(readable, names))
    if named or _PERSONAL_PARAMETER.search(fold(readable)) or mask_documents(readable) != readable:
        return True
    # Help centres number their pages, so a bare number counts only at a length that a person's has.
    messaging = re.search(r"(?i)wa\.me|whatsapp|t\.me", url)
    values = (readable[finding.start : finding.end] for finding in identifiers.by_shape(readable))
    return any(messaging or not value.isdigit() or len(value) in (11, 14, 16) for value in values)


def _repeats(text: str, values: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    """Values found once, where they occur with no cue or with other punctuation."""
    plain = fold(text)
    numbers: dict[str, str] = {}
    for kind, value in values:
        if kind in ("name", "link"):
            continue
        if re.search(r"[^\W\d]", value):
            spelled = re.finditer(rf"(?<!\w){re.escape(fold(value))}(?!\w)", plain)
            yield from (Finding(*found.span(), kind) for found in spelled)
        elif not _YEAR.fullmatch(digits := digits_of(value)):
            numbers[digits] = kind
            if kind == "phone":  # Said again without its area code.
                numbers[digits[-8:]] = numbers[digits[-9:]] = kind
    urls = [Finding(start, start + len(url), "link") for start, url in urls_in(text)] if numbers else []
    for found in _DIGITS.finditer(identifiers.without_public_numbers(_blanked(plain, urls))):
        if known := numbers.get(digits_of(found[0])):
            yield Finding(*found.span(), known)
    for url in urls:
        if any(len(run) > 6 and run in numbers for run in re.findall(r"\d+", plain[url.start : url.end])):
            yield url


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: (finding.start, -finding.end)):
        if merged and finding.start < (last := merged[-1]).end:
            merged[-1] = Finding(last.start, max(last.end, finding.end), last.kind)
        else:
            merged.append(finding)
    return merged


def _replaced(text: str, findings: list[Finding], tokens: dict[str, str]) -> str:
    pieces, position = [], 0
    for finding in findings:
        pieces += [text[position : finding.start], tokens[finding.kind]]
        position = finding.end
    return "".join(pieces) + text[position:]


def _blanked(text: str, findings: list[Finding]) -> str:
    characters = list(text)
    for finding in findings:
        characters[finding.start : finding.end] = "§" * (finding.end - finding.start)
    return "".join(characters)
