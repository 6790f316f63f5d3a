"""Finds the personal data that its shape gives away: phones, e-mails, cards, plates, dictated numbers.

Every pattern reads folded text: lower case, with no accents.
"""

import re
from collections.abc import Iterator

from lastro.privacy.findings import Finding
from lastro.privacy.public_numbers import digits_of
from lastro.privacy.scan import Phrases, Scan, stretches
from lastro.privacy.words import word_set

_START, _END = r"(?<![a-z\d])(?<!\d[.,])", r"(?![a-z\d]|[.,]\d)"
_GAP = r"(?:[ ]?[.-]\s?|\s)?"
_MAILBOX = r"(?<![\w.+-])[.+-]{0,3}\w[\w.+-]{0,63}"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud|uol|bol)\b"
_BRACKETED = r"\([ ]?0?(?:xx)?[1-9]\d[ ]?\)"
_AREA_CODE = rf"(?:\+?55[ .-]?)?(?:{_BRACKETED}|0?[1-9][1-9])[\s.-]{{0,3}}"
_MOBILE, _LANDLINE = rf"9[ .-]?\d{{4}}{_GAP}\d{{4}}", rf"[2-9]\d{{3}}{_GAP}\d{{4}}"
# 2023-2024 and 3000-5000 are ranges.
NOT_A_RANGE = r"(?!(?:19|20)\d\d[ /-]{1,3}(?:19|20)\d\d\b|\d{1,3}00[ -]{1,3}\d{1,3}00\b)"
_UUID = r"\b[\da-f]{8}(?:[ -]?[\da-f]{4}){3}[ -]?[\da-f]{12}\b"

_Shapes = tuple[tuple[str, re.Pattern[str]], ...]


def _compiled(*shapes: tuple[str, str]) -> _Shapes:
    return tuple((kind, re.compile(pattern)) for kind, pattern in shapes)


_EMAILS = _compiled(
    (
        "EMAIL",
        rf"{_MAILBOX}(?:@|\(a\)(?=\w+\.com)|[ ]?[\[(](?:at|arroba)[\])][ ]?)[\w-]{{1,63}}(?:(?:\.|,(?=com"
        rf"|br))[\w-]{{1,63}}){{0,5}}",
    ),
    (
        "EMAIL",
        rf"{_MAILBOX}(?: (?:ponto|underline|traco) \w{{1,30}}){{0,3}}(?:\s?@\s?| arroba )"
        rf"(?:[\w-]{{1,63}}(?:(?: ?\. ?| ponto | )(?:com|net|org|gov|edu|adv|jus|br)\b){{1,3}}|{_PROVIDER})",
    ),
    ("EMAIL", rf"{_MAILBOX}[ ]?(?<![ .]n[oa] )(?:gmail|hotmail)[ .]com(?:[ .]br)?\b"),
)
# In order: where two cover the same text, the first names it. A document is full of other numbers, so there
# a shape counts only with its own punctuation.
_ANYWHERE = _compiled(
    ("CONTA", r"\b[a-z]{2}\d\d(?:[ ]?\d{4}){2}(?:[ ]?(?=[a-z]{0,3}\d)[a-z\d]{1,4}){3,6}\b"),
    ("CARTAO", rf"{_START}{NOT_A_RANGE}[3-6]\d{{3}}(?:[ .-]\d{{4}}){{3}}{_END}"),
    ("TELEFONE", rf"(?:\+?55[ .-]?)?{_BRACKETED}[\s.-]{{0,3}}(?:{_MOBILE}|{NOT_A_RANGE}{_LANDLINE}){_END}"),
    ("TELEFONE", rf"{_START}(?<![/-])(?:{_AREA_CODE})?9[ .]?\d{{4}}-\d{{4}}{_END}(?![/-]\d)"),
    ("TELEFONE", rf"{_START}(?<![/-])[1-9][1-9][ ]{NOT_A_RANGE}[2-5]\d{{3}}-\d{{4}}{_END}(?![/-]\d)"),
    ("TELEFONE", r"\+\d{1,3}(?:[ .()-]{0,2}\d){8,12}\b"),
    ("RG", rf"{_START}\d\d\.\d{{3}}\.\d{{3}}-[\dx]{_END}(?![./-]\d)"),
    ("RG", rf"\bmg?-\d\d?\.\d{{3}}\.\d{{3}}{_END}"),
    ("CONTA", rf"{_START}(?<![/-])(?!19|20)\d{{4}}(?:-[\dx])? ?/ ?\d{{5,12}}-[\dx]{_END}(?![/-]\d)"),
    ("DOCUMENTO", rf"{_START}\d{{3}}\.\d{{5}}\.\d\d-\d{_END}"),
    ("ENDERECO", rf"{_START}(?<![/-])\d\d\.?\d{{3}}-\d{{3}}{_END}(?![/-]\d)"),
)
_IN_CHATS = _compiled(
    ("CONTA", r"\b[a-z]{2}\d\d(?:[ ]?\d{4}){2}(?:[ ]?(?=[a-z]{0,3}\d)[a-z\d]{1,4}){2,6}\b"),
    ("PROCESSO", rf"{_START}\d{{7}}-?\d\d\.?\d{{4}}\.?\d\.?\d\d\.?\d{{4}}{_END}"),
    ("CNPJ", rf"{_START}\d\d{_GAP}\d{{3}}{_GAP}\d{{3}}[ ]?[/.-]?[ ]?\d{{4}}{_GAP}\d\d{_END}"),
    (
        "CARTAO",
        rf"{_START}(?:\d{{4}}(?:[ .-]?\d{{4}}){{3}}\d{{0,3}}|3\d{{3}}[ .-]?\d{{6}}[ .-]?\d{{4,5}}){_END}",
    ),
    ("CPF", rf"{_START}\d{{3}}(?:,|{_GAP})\d{{3}}(?:,|{_GAP})\d{{3}}(?:/|(?<!\.\d{{3}}),|{_GAP})\d\d{_END}"),
    (
        "TELEFONE",
        rf"(?:{_START}|(?=\()){_AREA_CODE}"
        rf"(?:{_MOBILE}|{NOT_A_RANGE}{_LANDLINE}|9\d\d[ .-]\d{{3}}[ .-]\d{{3}}){_END}",
    ),
    ("TELEFONE", rf"{_START}(?<!0800[ -])(?:{_MOBILE}|{NOT_A_RANGE}[2-9]\d{{3}}-\d{{4}}){_END}"),
    ("RG", rf"{_START}\d{{1,2}}\.?\d{{3}}\.?\d{{3}}-[\dx]{_END}(?![./-]\d)"),
    ("CONTA", rf"{_START}\d{{3,4}}(?:-[\dx])?[ ]?[/ ][ ]?\d{{4,12}}-[\dx]{_END}"),
)
_WITH_LETTERS = _compiled(
    ("PIX", r"000201[^\n]{0,40}?br\.gov\.bcb\.pix(?:[^\n]{0,500}?6304[\da-f]{4}|[^\n]*)"),
    ("PLACA", r"\b(?<![/=_.-])[a-z]{3}-?\d[a-z]\d\d\b"),
)
_WITH_LETTERS_IN_CHATS = _compiled(
    ("PIX", _UUID),
    ("CNPJ", r"\b[a-z\d]{2}\.?[a-z\d]{3}\.?[a-z\d]{3}/(?=[a-z]{0,3}\d|[a-z]{4}-)[a-z\d]{4}-\d\d\b"),
    ("CARTAO", r"(?<![\w*])(?:\d{4}[ .-]?(?:\d\d[*x•]{2}[ .-]?)?)?(?:[*x•]{4}[ .-]?){1,3}\d{4}\b"),
    ("PLACA", r"\b(?!iso|nbr|rtx|gtx|lei|ano|art|cod)[a-z]{3}-(?!19|20)\d{4}\b"),
)
_PIX_KEY = Phrases("pix, chave", rf"[^\n]{{0,40}}?(?P<key>{_UUID})")
_IP_ADDRESS = Phrases(
    "ip, ips, ipv", r"[^\n]{0,30}?(?P<key>\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[\da-f]{4}(?::[\da-f]{0,4}){3,7})"
)
_SEVEN_DIGITS = re.compile(r"[0-9](?:[\s.,()/x-]{0,3}[0-9]){6,}")
_CODE = re.compile(r"[0-9](?:[a-z][0-9]|(?<=[a-z][0-9])|(?<=[-/*•][0-9])|(?<=[*x•][ .][0-9])|00201)")
_AT = re.compile(r"@|arroba|at[\])]|\(a\)\w|mail[ .]com")
_TOLL_FREE = re.compile(r"0[38]00[ .-]?\d{3}[ .-]?\d{4}")
MONTH_AND_YEAR = r"(?<![\d/])(?:0?[1-9]|1[0-2])[ ]?/[ ]?(?:20)?\d\d(?![\d/])"
_AFTER_CARD = re.compile(
    rf"[ ,;|-]{{1,3}}(?:{MONTH_AND_YEAR}(?:[ ,;|-]{{1,3}}\d{{3,4}}\b)?|cod(?:igo)?[ .:]{{1,2}}\d{{3,4}}\b)"
)

_DIGIT_WORDS = word_set("zero um uma dois duas tres quatro cinco seis meia sete oito nove")
NUMBER_WORDS = _DIGIT_WORDS | word_set("""
    dez onze doze treze catorze quatorze quinze dezesseis dezessete dezoito dezenove vinte trinta quarenta
    cinquenta sessenta setenta oitenta noventa cem cento duzentos trezentos quatrocentos quinhentos seiscentos
    setecentos oitocentos novecentos
""")
_SPOKEN_MARKS = word_set("e ponto traco barra hifen digito")
_DICTATED_GAP = re.compile(r"[ ,.\d-]{1,12}")
_TRAILING_DIGITS = re.compile(r"(?:[ -]\d{1,6}\b){1,4}")
_UNITS = word_set("mil milhao milhoes reais centavos por dias meses anos vezes metros")


def by_shape(scan: Scan, *, casual: bool) -> Iterator[Finding]:
    """A `casual` text is a chat, where numbers are typed in any way and few are public."""
    plain = scan.plain
    with_letters = _WITH_LETTERS + _WITH_LETTERS_IN_CHATS * casual
    yield from _search(plain, with_letters[1:], stretches(plain, _CODE, 40, 40))
    if "br.gov.bcb.pix" in plain:
        yield from _search(plain, with_letters[:1], [(0, len(plain))])
    if any(sign in plain for sign in ("@", "arroba", "at]", "at)", "(a)", "mail.com", "mail com")):
        yield from _search(plain, _EMAILS, stretches(plain, _AT, 130, 130))
    yield from _search(plain, _IN_CHATS * casual + _ANYWHERE, stretches(plain, _SEVEN_DIGITS, 4, 12))
    yield from (Finding(*found.span("key"), "PIX") for found in _PIX_KEY.found_in(scan))
    yield from (Finding(*found.span("key"), "NUMERO") for found in _IP_ADDRESS.found_in(scan))
    yield from _dictated(scan)


def _search(plain: str, shapes: _Shapes, spans: list[tuple[int, int]]) -> Iterator[Finding]:
    for span in spans:
        for kind, pattern in shapes:
            for found in pattern.finditer(plain, *span):
                if not _TOLL_FREE.fullmatch(found[0]):
                    more = _AFTER_CARD.match(plain, found.end()) if kind == "CARTAO" else None
                    yield Finding(found.start(), (more or found).end(), kind)


def _dictated(scan: Scan) -> Iterator[Finding]:
    """`nove oito sete meia cinco`. An amount in words has a unit, and an `e` between nearly all its words."""
    position = 0
    for first in scan.where(NUMBER_WORDS):
        if first < position:
            continue
        last, groups, index = first, 1, first + 1
        while index - last <= 2 and scan.word(index) and _DICTATED_GAP.fullmatch(scan.gaps[index]):
            if scan.words[index] in NUMBER_WORDS:
                groups += (scan.words[index - 1] != "e") + len(digits_of(scan.gaps[index]))
                last = index
            elif scan.words[index] not in _SPOKEN_MARKS:
                break
            index += 1
        position = last + 1
        if groups >= 4 and (groups > 6 or scan.word(position) not in _UNITS):
            digits = _TRAILING_DIGITS.match(scan.plain, scan.end(last))
            yield Finding(scan.starts[first], digits.end() if digits else scan.end(last), "NUMERO")
