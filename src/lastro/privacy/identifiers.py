"""Finds personal numbers and addresses: by their shape, by the word before them, or by the question asked.

Every pattern reads folded text: lower case, with no accents.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lastro.privacy.findings import Finding
from lastro.privacy.speakers import LABEL
from lastro.privacy.words import fold

_START, _END = r"(?<![a-z\d])(?<!\d[.,])", r"(?![a-z\d]|[.,]\d)"
_GAP = r"(?:[ ]?[.-][ ]?|[ ])?"
_MAILBOX = r"(?<![\w.+-])[\w.+-]{1,64}"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud|uol|bol)\b"
_AREA_CODE = r"(?:\+?55[ .-]?)?(?:\([ ]?0?[1-9]\d[ ]?\)|0?[1-9][1-9])[ .-]{0,3}"
_MOBILE, _LANDLINE = rf"9[ .-]?\d{{4}}{_GAP}\d{{4}}", rf"[2-9]\d{{3}}{_GAP}\d{{4}}"
# 2023-2024 and 3000-5000 are ranges.
_NOT_A_RANGE = r"(?!(?:19|20)\d\d[ -]{1,3}(?:19|20)\d\d|\d\d00[ -]{1,3}\d\d00)"
_STREET = r"(?:rua|r\.|avenida|av\.?|alameda|travessa|rodovia|estrada|praca)"
_FLAT = (
    r"(?:,?[ -]{1,3}(?:apto?|apartamento|bloco|bl|sala|casa|conj|cj|lote|quadra)\.?[ ]?\d{0,5}[a-z]?\b){0,3}"
)
_NOT_A_STREET = r"(?!(?:e|ou|que|com|sem|para|por|em|no|na|ate|esta|tem|ha|foi|fica|mais)\b)"
# In order: where two cover the same text, the first names it.
_SHAPES = (
    ("pix", r"000201[^\n]{0,40}?br\.gov\.bcb\.pix(?:[^\n]{0,500}?6304[\da-f]{4}|[^\n]*)"),
    ("pix", r"\b[\da-f]{8}(?:[ -]?[\da-f]{4}){3}[ -]?[\da-f]{12}\b"),
    ("email", rf"{_MAILBOX}(?:@|[ ]?[\[(](?:at|arroba)[\])][ ]?)[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,5}}"),
    (
        "email",
        rf"{_MAILBOX}(?: ?@ ?| arroba )(?:[\w-]{{1,63}}(?:(?:\.| ponto )\w{{2,20}}){{1,4}}|{_PROVIDER})",
    ),
    ("bank", r"\b[a-z]{2}\d\d(?:[ ]?\d{4}){2}(?:[ ]?(?=[a-z]{0,3}\d)[a-z\d]{1,4}){1,6}\b"),
    ("cnpj", rf"{_START}\d\d{_GAP}\d{{3}}{_GAP}\d{{3}}[ ]?[/.-]?[ ]?\d{{4}}{_GAP}\d\d{_END}"),
    ("cnpj", r"\b[a-z\d]{2}\.?[a-z\d]{3}\.?[a-z\d]{3}/(?=[a-z]{0,3}\d|[a-z]{4}-)[a-z\d]{4}-\d\d\b"),
    (
        "card",
        rf"{_START}(?:\d{{4}}(?:[ .-]?\d{{4}}){{3}}\d{{0,3}}|3\d{{3}}[ .-]?\d{{6}}[ .-]?\d{{4,5}}){_END}",
    ),
    ("card", r"(?<![\w*])(?:[*x•]{4}[ .-]?){1,3}\d{4}\b"),
    ("cpf", rf"{_START}\d{{3}}{_GAP}\d{{3}}{_GAP}\d{{3}}(?:/|{_GAP})\d\d{_END}"),
    (
        "phone",
        rf"(?:{_START}|(?=\()){_AREA_CODE}"
        rf"(?:{_MOBILE}|{_NOT_A_RANGE}{_LANDLINE}|9\d\d[ .-]\d{{3}}[ .-]\d{{3}}){_END}",
    ),
    ("phone", rf"{_START}(?<!0800[ -])(?:{_MOBILE}|{_NOT_A_RANGE}[2-9]\d{{3}}-\d{{4}}){_END}"),
    ("phone", r"\+\d{1,3}(?:[ .()-]{0,2}\d){8,12}\b"),
    ("rg", rf"{_START}\d{{1,2}}\.?\d{{3}}\.?\d{{3}}-[\dx]{_END}(?![./-]\d)"),
    ("document", rf"{_START}\d{{3}}\.\d{{5}}\.\d\d-\d{_END}"),
    ("address", rf"{_START}\d\d\.?\d{{3}}-\d{{3}}{_END}"),
    (
        "address",
        rf"\b(?<!de ){_STREET}(?:[ ]\d{{1,2}}(?=[ ]de))?(?:[ ]{_NOT_A_STREET}[a-z.']{{1,20}}){{1,6}}?"
        rf",?[ ](?:-[ ])?(?:(?:no?|n°|numero)\.?[ ]?)?\d{{1,5}}[a-z]?\b(?![%/]){_FLAT}",
    ),
)
_SHAPE_PATTERNS = tuple((kind, re.compile(pattern)) for kind, pattern in _SHAPES)

# Amounts, rates, dates and public codes, which are nobody's, whatever word stands near them.
_PUBLIC = re.compile(
    r"""
      r\$[ ]?\d[\d.,]{0,20}
    | (?<![\d.])\d[\d.]{0,15}(?:,\d\d?\b|[ ]?(?:%|(?:reais|mil|milhoes|dias|meses|anos|horas|vezes)\b))
    | (?<![\d./-])(?:\d\d?(?P<mark>[/.-])\d\d?(?P=mark)(?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d)(?![./-]?\d)
    | \b(?:lei(?:[ ]complementar)?|lc|decreto|in(?:[ ]rfb)?|normativa|resolucao|portaria|art\.?|artigo
          |cnae|ncm|cfop|cest|nbs)
      (?:[ :]{1,2}(?:no?|n°|e|eh|o)\.?){0,2}[ :]{0,2}\d[\d./-]{0,12}(?![\d./-]{0,3}\d)
    | \b\d{4}-\d/\d\d\b | \b\d{4}\.\d\d\.\d\d\b
    | \b0[38]00[ .-]?\d{3}[ .-]?\d{4}\b
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Cue:
    kind: str
    words: str
    least_digits: int


_CUES = (
    _Cue("cpf", r"cpf", 6),
    _Cue("cnpj", r"cnpj", 8),
    _Cue("rg", r"rg|r\.g|identidade|registro geral", 5),
    _Cue("document", r"cnh|pis|pasep|nis|nit|ctps|passaporte|titulo de eleitor|documento", 6),
    _Cue("phone", r"tel|telefone|fone|cel|celular|whats(?:app)?|wpp|zap|contato|linha|ligar?|ligue", 8),
    _Cue("address", r"cep", 7),
    _Cue("bank", r"ag|agencia|conta(?! contabil)|cc|c/c|c\.c|poupanca|iban|dados bancarios", 3),
    _Cue("card", r"cvv2?|cvc|codigo de seguranca|cod\.? seguranca|cartao|ultimos (?:\w{1,6} )?digitos", 3),
    _Cue("pix", r"pix", 8),
)
_CUE = re.compile("|".join(rf"\b(?P<cue{n}>{cue.words})(?![a-z])" for n, cue in enumerate(_CUES)))
_FILLER = re.compile(
    r"(?:[ :=.,#°()*-]|\b(?:eh?|[oa]|no?|nr|num|numero|meu|minha|del[ae]|sao|seria|ess[ea]|aqui|nov[oa]"
    r"|corrente|salario|pj|pf|final|terminado em|de credito|de debito|sp)(?![a-z])){0,14}"
)
_NUMBER = re.compile(
    r"(?<!\d)(?:\b(?:[a-z]{2}-|mg ?|[a-z]{2}(?=\d{6})))?"  # An RG's state, a passport's letters.
    r"\d(?:(?:[./-]| - | (?=\d{3}|\d\d?(?![\w/%,])))?\d){0,30}"
    r"(?:-?x\b|,? (?:digito|dv) \d\b)?"
)
_ALPHANUMERIC_CNPJ = re.compile(
    r"\b(?=[a-z. ]{0,10}\d)[a-z\d]{2}(?:[. ]?[a-z\d]{3}){2}[/ ]?[a-z\d]{4}[ -]?\d\d\b"
)
_MONTH_AND_YEAR = r"(?<![\d/])(?:0?[1-9]|1[0-2])[ ]?/[ ]?(?:20)?\d\d(?![\d/])"
_EXPIRY = re.compile(rf"\b(?:val|valid|venc|expir)[^\d\n]{{0,30}}(?:\n[^\d\n]{{0,30}})?({_MONTH_AND_YEAR})")
_AFTER_CARD = re.compile(rf"[ ,;|-]{{1,3}}{_MONTH_AND_YEAR}(?:[ ,;|-]{{1,3}}\d{{3,4}}\b)?")
_PASSWORD = re.compile(
    r"\b(?:senha|codigo de acesso)(?: [a-z.]{1,12}){0,3}?(?: eh?|:|) "
    r"(?!(?:19|20)\d\d\b)((?=\S{0,30}\d)\S{4,40})"
)
_ASKS_AMOUNT = re.compile(r"\b(?:quant[oa]s?|valor|limite|preco|tarifa|taxa)\b")
_YEAR = re.compile(r"(?:\d\d?/)?(?:19|20)\d\d")
# A number this long is not explained by anything else in the sentence.
_LONG = 7
_NEAR = 45


def by_shape(text: str) -> Iterator[Finding]:
    plain = fold(text)
    for kind, pattern in _SHAPE_PATTERNS:
        for found in pattern.finditer(plain):
            if not re.fullmatch(r"0[38]00[ .-]?\d{3}[ .-]?\d{4}", found[0]):
                more = _AFTER_CARD.match(plain, found.end()) if kind == "card" else None
                yield Finding(found.start(), (more or found).end(), kind)


def by_context(text: str) -> Iterator[Finding]:
    plain = without_public_numbers(fold(text))
    for found in _CUE.finditer(plain):
        yield from _after_cue(plain, found)
    yield from _answers(text, plain)
    for found in _PASSWORD.finditer(plain):
        yield Finding(*found.span(1), "password")
    if re.search(r"cartao|\bcv[vc]|\d{4}[ .-]?\d{4}[ .-]?\d{4}", plain):
        for found in _EXPIRY.finditer(plain):
            yield Finding(*found.span(1), "card")


def without_public_numbers(plain: str) -> str:
    return _PUBLIC.sub(lambda found: "§" * len(found[0]), plain)


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


def _cue_of(found: re.Match[str]) -> _Cue:
    return _CUES[int(str(found.lastgroup).removeprefix("cue"))]


def _after_cue(plain: str, found: re.Match[str]) -> Iterator[Finding]:
    cue, reach = _cue_of(found), found.end() + _NEAR
    patterns = (_ALPHANUMERIC_CNPJ, _NUMBER) if cue.kind == "cnpj" else (_NUMBER,)
    for number in filter(None, (pattern.search(plain, found.end(), reach + 70) for pattern in patterns)):
        between, digits = plain[found.end() : number.start()], len(digits_of(number[0]))
        if _FILLER.fullmatch(between):
            alphanumeric = number.re is _ALPHANUMERIC_CNPJ and not number[0][:3].endswith(" ")
            personal = digits >= cue.least_digits or alphanumeric
        else:
            near = number.start() <= reach and not re.search(r"[\n?!]|\. ", between)
            long = digits >= max(_LONG, cue.least_digits) and not number[0].endswith("000")
            account = cue.kind == "bank" and re.fullmatch(r"[\d.]{4,}-[\dx]", number[0]) is not None
            personal = near and number.re is _NUMBER and (long or account)
        if personal:
            yield Finding(*number.span(), cue.kind)


def _answers(text: str, plain: str) -> Iterator[Finding]:
    """Numbers in the turns that answer one which asks for them."""
    labels = list(LABEL.finditer(text))
    starts = [label.span() for label in labels] or [line.span() for line in re.finditer(r"(?m)^", text)]
    asked: list[_Cue] = []
    for (_, start), (end, _) in pairwise([*starts, (len(text), 0)]):
        numbers = list(_NUMBER.finditer(plain, start, end))
        bare = len(re.findall(r"[a-z]{2,}", plain[start:end])) <= 4
        for number in numbers if asked else ():
            digits = len(digits_of(number[0]))
            round_or_year = number[0].endswith(".000") or _YEAR.fullmatch(number[0])
            fitting = [cue for cue in asked if digits >= cue.least_digits]
            if fitting and (bare or digits >= _LONG) and not round_or_year:
                yield Finding(*number.span(), fitting[0].kind)
        # People answer in several short messages, so a bare turn leaves the question open.
        cues = list(dict.fromkeys(map(_cue_of, _CUE.finditer(plain, start, end))))
        if _ASKS_AMOUNT.search(plain, start, end):
            cues = [cue for cue in cues if cue.least_digits > 3]
        asked = list(dict.fromkeys(cues + asked)) if bare else cues
