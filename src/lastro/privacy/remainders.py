"""What is left of a chat once the detectors have run: codes, old dates, replies, the rest of a value.

These need no label. Each is taken for personal unless its shape shows that it is harmless.
"""

import re
from collections.abc import Iterator, Sequence

from lastro.privacy.findings import Finding
from lastro.privacy.lexicon import lexicon
from lastro.privacy.scan import Phrases, Scan, stretches
from lastro.privacy.shapes import NUMBER_WORDS
from lastro.privacy.words import NOT_NAMES, PARTICLES

_MIXED = re.compile(r"[0-9_](?:(?<=[a-z#].)|[a-z]|-[a-z\d]\b)")
_CODE = re.compile(r"(?<![\w§])[a-z\d]{1,40}(?:(?:[-_#]|(?<![a-z]{3}):)[a-z\d]{1,40}){0,8}")
# Measures, hours, ranges and ordinals; a model or a form with a short number; an error's code; a citation
# typed with no space.
_HARMLESS_CODE = re.compile(
    r"\d{1,4}[a-z]{0,12}(?:[-:]\d{2,4}[a-z]{0,6})?|\d\d?(?:[:h-]\d\d?[a-z]{0,3}){1,3}"
    r"|\d{1,4}(?:[xa]\d{1,4}){1,3}[a-z]{0,2}|(?:\d{1,3}|20\d\d)-[a-z\d]"
    r"|[a-z-]{1,40}\d{0,2}[a-z]?|[a-z]{1,3}-?\d{3,4}|0x\w+"
    r"|(?:lei|decreto|artigo|sumula|tema|resolucao|portaria)\d{1,5}"
)
_OF_A_PRODUCT = re.compile(r"\b(?:modelo|cupom|erro|versao|ref|sku|produto)(?: eh?| o|:)? $")
_OLD_DATE = re.compile(
    r"(?<![\d./-])[0-3]?\d(?P<mark>[/.-])[01]?\d(?P=mark)(?:(?:19)?[4-9]\d|19[23]\d|200\d)(?![./-]?\d)"
)
_OF_AN_EVENT = re.compile(r"\b(?:desde|ate|em|de|entre|a|dia|apos) $")

_SPELT = rf"(?:{'|'.join(sorted(NUMBER_WORDS - {'um', 'uma'}))})\b"
_NO_MEASURE = (
    r"(?![\w§%/]|[.,:]\d| (?:reais|real|mil|dias?|horas?|h|hs|min|minutos|mes|meses|anos?|vezes|x|parcelas"
    r"|semanas?|de)\b)"
)
_MORE_DIGITS = re.compile(
    rf"(?:[-/][a-z\d]{{1,4}}\b"
    rf"|(?: | e | ou |, | op | digito | dv )(?!(?:19|20)\d\d|\d+0\b)\d{{3,4}}{_NO_MEASURE}"
    rf"|(?: (?:e )?{_SPELT}){{1,8}}(?! [a-z]{{3}})){{1,8}}"
)
_AREA_CODE = re.compile(rf"(?:\(?\b(?:0?xx|0)?\d\d\)?|\b{_SPELT}(?: (?:e )?(?:um|{_SPELT}))?)[ -]$")
_PART = (
    r"(?:quadra|qd|q|lote|lt|casa|cs|bloco|bl|apto?|ap|apartamento|sala|torre|km|numero|num|n|conjunto|cj|setor"
    r"|etapa|modulo|box|loja|andar|poste|ramal|gleba|linha)"
)
_PART_VALUE = rf"{_PART}\.? (?:\d{{1,5}}[a-z]?\b|[b-df-mr-z]\b|um\b|{_SPELT})"
_MORE_ADDRESS = re.compile(
    rf"(?:[ ,-]{{1,3}}(?:{_PART_VALUE}|(?:e )?(?:{_SPELT}|mil\b){_NO_MEASURE}"
    rf"|(?<=[a-z] )\d{{1,4}}{_NO_MEASURE}"
    r"|(?:fundos|frente|terreo|sobrado|norte|sul|leste|oeste|zona rural|interior|s/n)\b"
    r"|(?:conjunto|conj|residencial|condominio|cond|edificio|ed|predio)\.? [a-z]{4,20})){1,12}"
)
_EARLIER_ADDRESS = re.compile(rf"\b(?:{_PART_VALUE}(?: norte| sul)?,? ){{1,3}}$")
# A street that is called by its name alone: `na marechal deodoro 1220`.
_STREET_LEAD = re.compile(r"\bna ((?:[a-z]{2,12} )?)$")
_HOUSE_NUMBER = re.compile(rf",? (?:n |numero )?\d{{2,4}}{_NO_MEASURE}")
_SURNAMES_BEFORE_NUMBER = re.compile(r"((?: [a-z]{2,15}){1,3}?),? (?:cpf|rg|nascid[oa]|nasc)\b")
_VERB = re.compile(r"ou$|[aei]u$|ndo$|[aei]r$|[ae]m$|ei$|mento$|cao$")

_REQUESTS = {
    "nome": "PESSOA",
    "sobrenome": "PESSOA",
    "endereco": "ENDERECO",
    "bairro": "ENDERECO",
    "complemento": "ENDERECO",
    "usuario": "USUARIO",
    "login": "USUARIO",
    "placa": "PLACA",
    "localizador": "PROTOCOLO",
}
_REPLY = Phrases(
    ",".join(_REQUESTS),
    r"(?: completo| d[ao] (?:sua |seu )?(?:mae|pai|titular|dependente|responsavel|entrega))?"
    r"(?:,? (?:por favor|pfv|por gentileza))?[ ?:.]{0,3}\ncliente: (?:eh? )?(?:[oa] )?"
    r"(?P<reply>[\w.'-]{1,30}(?:,? [\w.'-]{1,30}){0,5})(?=\n|$)",
)


def remainders(scan: Scan, covered: str, found: Sequence[Finding]) -> Iterator[Finding]:
    """`covered` is the folded text without its public numbers, and `found` what the detectors found in it."""
    for finding in found:
        yield from _whole(covered, finding)
    yield from _replies(scan)
    if _MIXED.search(covered):
        yield from _codes(covered)
    if covered != scan.plain:
        for date in _OLD_DATE.finditer(scan.plain):
            if not _OF_AN_EVENT.search(scan.plain, max(date.start() - 7, 0), date.start()):
                yield Finding(*date.span(), "NASCIMENTO")


def _codes(covered: str) -> Iterator[Finding]:
    for span in stretches(covered, _MIXED, 60, 60):
        for code in _CODE.finditer(covered, *span):
            if len(code[0]) < 5 or not _MIXED.search(code[0]) or _is_harmless(code[0]):
                continue
            if not _OF_A_PRODUCT.search(covered, max(code.start() - 16, 0), code.start()):
                yield Finding(*code.span(), "NUMERO")


def _is_harmless(code: str) -> bool:
    """By its shape, as a term of trade with its number (`irpf2024`), or as plain words (`nota_fiscal`)."""
    lists = lexicon()
    if _HARMLESS_CODE.fullmatch(code) or code.rstrip("0123456789-") in lists.everyday:
        return True
    return all(part.isalpha() and lists.is_ordinary(part) for part in code.split("_"))


def _whole(covered: str, finding: Finding) -> Iterator[Finding]:
    """The value with what goes on from it on either side, as half an address or a number is still one."""
    start, end, kind = finding.start, finding.end, finding.kind
    reach = max(start - 50, 0)
    if kind == "PESSOA":
        if (number := _HOUSE_NUMBER.match(covered, end)) and (
            lead := _STREET_LEAD.search(covered, reach, start)
        ):
            yield from _whole(covered, Finding(lead.start(1), number.end(), "ENDERECO"))
        elif (more := _SURNAMES_BEFORE_NUMBER.match(covered, end)) and _may_be_names(more[1].split()):
            yield Finding(start, more.end(1), kind)
    elif kind == "ENDERECO":
        earlier, more = _EARLIER_ADDRESS.search(covered, reach, start), _MORE_ADDRESS.match(covered, end)
        yield Finding(earlier.start() if earlier else start, more.end() if more else end, kind)
    elif covered[end - 1].isdigit() and kind != "NASCIMENTO":
        earlier = _AREA_CODE.search(covered, reach, start) if kind in ("TELEFONE", "NUMERO") else None
        more = _MORE_DIGITS.match(covered, end)
        yield Finding(earlier.start() if earlier else start, more.end() if more else end, kind)


def _may_be_names(words: list[str]) -> bool:
    """None is a word of grammar, of a form or of kinship, and none ends as a verb does."""
    names = [word for word in words if word not in PARTICLES]
    others = (word in NOT_NAMES or word in lexicon().human_nouns or _VERB.search(word) for word in names)
    return bool(names) and words[-1] not in PARTICLES and not any(others)


def _replies(scan: Scan) -> Iterator[Finding]:
    """A short reply to a request for a name, an address or a login is that, whatever its words."""
    for found in _REPLY.found_in(scan):
        asker = scan.plain.rfind("\n", 0, found.start()) + 1
        asked = scan.plain.startswith("atendente", asker)
        first = found["reply"].split()[0].rstrip(",.")
        # `não sei`, `esqueci`
        evasive = first in NOT_NAMES or (first.endswith("i") and lexicon().is_ordinary(first))
        if asked and not evasive:
            yield Finding(*found.span("reply"), _REQUESTS[found["phrase"]])
