"""Finds the personal numbers that a word before them gives away, or the question that they answer.

Every pattern reads folded text, in which `public_numbers` has covered amounts, dates and citations.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lastro.privacy.findings import Finding
from lastro.privacy.public_numbers import digits_of
from lastro.privacy.scan import Phrases, Scan
from lastro.privacy.shapes import MONTH_AND_YEAR, NOT_A_RANGE
from lastro.privacy.speakers import LABEL


@dataclass(frozen=True)
class _Cue:
    kind: str
    least_digits: int
    words: str
    # In a document these mean other things: `Ag` and `CC` are kinds of case, and a `pedido` is a claim.
    chat_words: str = ""


_CUES = (
    _Cue("CPF", 6, "cpf, c.p.f"),
    _Cue("CNPJ", 8, "cnpj"),
    _Cue("RG", 5, "rg, r.g, identidade, registro geral, c.i, rne, rnm, crnm"),
    _Cue(
        "DOCUMENTO",
        5,
        "cnh, habilitacao, nis, nit, ctps, carteira de trabalho, carteira profissional, passaporte,"
        "renavam, chassi, titulo de eleitor, titulo eleitoral, reservista, cns, cartao sus, cartao do sus,"
        "nb, siape, carteirinha, matricula, cartao nacional de saude, imei, incra, ccir, nirf,"
        "inscricao imobiliaria, inscricao municipal, cadastro imobiliario, prontuario",
        "documento, doc, titulo, ra",
    ),
    _Cue("DOCUMENTO", 7, "pis, pasep, beneficio"),
    _Cue("DOCUMENTO", 3, "oab, crm, crea, crc, creci, cro, crp, coren, serie"),
    _Cue(
        "TELEFONE",
        8,
        "tel, telefone, telefones, fone, fax, cel, celular, whatsapp, whats, contato",
        "wpp, zap, linha, liga, ligar, ligue, fixo",
    ),
    _Cue("ENDERECO", 7, "cep"),
    _Cue("ENDERECO", 2, "caixa postal"),
    _Cue("CONTA", 3, "agencia, ag, conta, cc, c/c, c.c, poupanca, iban, dados bancarios"),
    _Cue(
        "CARTAO",
        3,
        "cvv, cvc, codigo de seguranca, cartao",
        "cvv2, cod seguranca, cod. seguranca, digitos, final,"
        "termina, termina em, termina com, terminado em, validade, val, atras, verso",
    ),
    _Cue("PIX", 8, "pix"),
    _Cue("NUMERO", 3, "", "numero, nro"),
    _Cue("SENHA", 4, "", "token, pin, sms, otp, codigo de verificacao, codigo de confirmacao, codigo, cod"),
    _Cue(
        "PROTOCOLO",
        4,
        "",
        "pedido, protocolo, chamado, ticket, contrato, reserva, apolice, sinistro, os, ordem de servico,"
        "nf, nota, nota fiscal, rastreio, instalacao, unidade consumidora, uc, compra, id, processo,"
        "proposta, assinante,"
        "assinatura, cadastro, inscricao, boletim, bo, voucher, serial, medidor",
    ),
)
_BY_WORD = {word.strip(): cue for cue in _CUES for word in f"{cue.words},{cue.chat_words}".split(",")}
_IN_DOCUMENTS = Phrases(",".join(cue.words for cue in _CUES if cue.words))
_IN_CHATS = Phrases(",".join(filter(None, _BY_WORD)))

_STATES = "a[clpm]|ba|ce|df|es|go|m[atsg]|p[abrei]|r[jnsor]|s[cpe]|to"
_FILLER = re.compile(
    r"(?:[\s:=.,#°()*/|\"-]|\b(?:eh?|era|foi|[oa]|no?s?|nr|nro|num|numero|meu|minha|del[ae]|sao"
    r"|seria|ess[ea]|aqui"
    r"|nov[oa]|corrente|salario|bancaria|pj|pf|final|terminado em|de credito|de debito|sob|os|ssp|mf|fixo"
    rf"|{_STATES})(?![a-z])){{0,16}}"
)
# It may open with an RG's state, a passport's letters or an area code.
_NUMBER = re.compile(
    r"(?<!\d)(?:\b(?:[a-z]{1,3}-|mg ?|[a-z]{1,2}(?=\d{6}))|#|\((?=\d\d\)))?"
    r"\d(?:(?:[./-]|[.-]\n| - |\) ?| (?=\d{3}|\d\d?(?![\w/%]|,\d)))?\d){0,40}"
    r"(?:-?x\b|-[a-z]\b|,? (?:digito|dv) \d\b)?"
)
_ALPHANUMERIC_CNPJ = re.compile(
    r"\b(?=[a-z. ]{0,10}\d)[a-z\d]{2}(?:[. ]?[a-z\d]{3}){2}[/ ]?[a-z\d]{4}[ -]?\d\d\b"
)
_ACCOUNT = re.compile(r"[\d.]{4,}-[\dx]")
_BRANCH_AND_ACCOUNT = re.compile(r"\d{3,5}(?:-[\dx])?\W{1,4}(?:conta|c/c|cc|c\.c|op)|\d{4}-[\dx]\b")
_PLATE = Phrases(
    "placa, placas, veiculo, carro, moto, caminhao",
    r"[^\n\d]{0,25}?\b(?P<value>(?!ano|por|uns|dos|com|ate|tem|foi|mil|lei|art|fls)[a-z]{3}[ -]?"
    r"(?!(?<= )(?:19|20)\d\d)\d[ ]?[a-z\d][ ]?\d\d)\b",
)
_CODES = Phrases(
    "chassi, localizador, reserva, rastreio, codigo de acesso, codigo de verificacao",
    r"(?:[ :#]|\b(?:eh?|no?|[oa]|foi)\b){1,8}(?P<value>(?=[a-z]{0,16}\d)(?=\d{0,16}[a-z])[a-z\d]{5,17})\b",
)
# `OAB/SP 123.456` is often cut down to this, after a lawyer's name.
_BAR_NUMBER = re.compile(rf"(?:\((?:s|a)\))?\s?[(-] ?(?P<value>(?:{_STATES})\d{{5,6}}[a-z]?)\b")
_EXPIRY = re.compile(
    rf"\b(?:val|valid|venc|expir)[^\d\n]{{0,30}}(?:\n[^\d\n]{{0,30}})?({MONTH_AND_YEAR})"
    r"(?:[^\d\n]{1,20}\b(\d{3})\b(?![,.]\d))?"
)
_ASKS_AMOUNT = re.compile(r"\b(?:quant[oa]s?|valor|limite|preco|tarifa|taxa)\b")
_YEAR = re.compile(r"(?:\d\d?/)?(?:19|20)\d\d")
_UNLABELLED = re.compile(
    rf"(?<![\w.,/-]){NOT_A_RANGE}(?:#\d{{4,30}}\b"
    r"|(?=(?:[a-z-]{0,8}\d){5})(?=\d{0,30}-?[a-z])(?!0x)[a-z\d]{1,40}"
    r"(?:-[a-z\d]{1,20}){0,4}\b(?<!\d[a-z]{2}(?<!br))"
    r"|\d(?:[ ./-]?\d){7,60}|\d{3,4}-\d{3,4}(?:-[\dx])?\b|\d{5,7}\b(?:-[\dx]\b)?|\d{5}-[\dx]\b"
    r"|\d(?:[ -]\d){4,6}\b|\d{3}[ -]\d{3}\b(?<!0))"
)
# Round sums, sums with their thousands marked, a day as in a file's name, numbers in a row, an outline.
_HARMLESS = re.compile(
    r"\d{1,5}00|\d{1,3}(?:\.\d{3}){1,2}"
    r"|(?:20[0-3]\d[ -]?(?:0[1-9]|1[0-2])(?:[ -]?[0-3]\d)?|[0-3]\d [01]\d 20[2-3]\d)"
    r"(?:[ -][0-2]\d(?:[ -]?[0-5]\d){1,2})?"
    r"|(?:(?:\d{1,2}0{1,2}|(?:\d\d/)?20\d\d)(?:[ /-]|$))+"
)
_AND = re.compile(r",\s|\se\s")
_DIGIT = re.compile(r"[0-9]")
_TWO_DIGITS = re.compile(r"[0-9][ .-]?[0-9]")
_THREE_DIGITS = re.compile(r"[0-9][ .-]?[0-9][ .-]?[0-9]")
_FIVE_DIGITS = re.compile(r"#[0-9]{4}|[0-9](?:[ ./a-z-]{0,3}[0-9]){4}")
# A number this long is not explained by anything else in the sentence.
_LONG = 7
_NEAR = 45


def by_label(scan: Scan, covered: str, *, casual: bool) -> Iterator[Finding]:
    """`covered` is the scan's folded text without its public numbers. A `casual` text is a chat."""
    if not _DIGIT.search(covered):
        return
    cues = (
        list((_IN_CHATS if casual else _IN_DOCUMENTS).found_in(scan)) if _TWO_DIGITS.search(covered) else []
    )
    for found in cues:
        yield from _after_cue(covered, found, casual=casual)
    yield from (Finding(*found.span("value"), "PLACA") for found in _PLATE.found_in(scan))
    yield from (Finding(*found.span("value"), "DOCUMENTO") for found in _CODES.found_in(scan))
    if casual:
        yield from _answers(scan.text, covered, cues)
        if re.search(r"cartao|cv[vc]", covered) or re.search(r"[0-9]{4}[ .-]?\d{4}[ .-]?\d{4}", covered):
            for found in _EXPIRY.finditer(covered):
                yield from (Finding(*found.span(group), "CARTAO") for group in (1, 2) if found[group])


def unlabelled(covered: str) -> Iterator[Finding]:
    """In a chat, a long number or code that is not public is some customer's, whatever it is."""
    for found in _UNLABELLED.finditer(covered) if _FIVE_DIGITS.search(covered) else ():
        if not _HARMLESS.fullmatch(found[0]):
            yield Finding(*found.span(), "NUMERO")


def bar_number_after(plain: str, position: int) -> Iterator[Finding]:
    """A lawyer's number at the bar, after a name that ends at this position."""
    if found := _BAR_NUMBER.search(plain, position, position + 28):
        yield Finding(*found.span("value"), "DOCUMENTO")


def _cue_of(found: re.Match[str]) -> _Cue:
    return _BY_WORD[" ".join(found["phrase"].split())]


def _after_cue(plain: str, found: re.Match[str], *, casual: bool) -> Iterator[Finding]:
    cue, reach = _cue_of(found), found.end() + _NEAR
    if plain.startswith(("§", " contabil"), found.end()) or plain[found.start()] == "§":
        return
    if not _DIGIT.search(plain, found.end(), reach + 30):
        return
    patterns = (_ALPHANUMERIC_CNPJ, _NUMBER) if cue.kind == "CNPJ" else (_NUMBER,)
    for number in filter(None, (pattern.search(plain, found.end(), reach + 70) for pattern in patterns)):
        between, digits = plain[found.end() : number.start()], len(digits_of(number[0]))
        if _FILLER.fullmatch(between):
            alphanumeric = number.re is _ALPHANUMERIC_CNPJ and not number[0][:3].endswith(" ")
            personal = (digits >= cue.least_digits or alphanumeric) and not _is_other(found, number, casual)
        else:
            near = number.start() <= reach and not re.search(r"[\n?!;]|\. ", between)
            long = digits >= max(_LONG, cue.least_digits) and not number[0].endswith("000")
            account = cue.kind == "CONTA" and _ACCOUNT.fullmatch(number[0]) is not None
            code = (
                cue.kind == "SENHA" and digits >= 4 and re.search(r"\b(?:eh?|foi|veio|chegou|:) ?$", between)
            )
            personal = near and number.re is _NUMBER and bool(long or account or code)
            personal = personal and cue.kind != "NUMERO"
            personal = personal and (casual or account or cue.kind in ("RG", "TELEFONE", "CPF", "PIX"))
        if personal:
            yield Finding(*number.span(), cue.kind)
            yield from _listed_after(plain, number, cue.kind)


def _listed_after(plain: str, first: re.Match[str], kind: str) -> Iterator[Finding]:
    """`sob os nºs 123.456 e 234.567`: more numbers of the same form."""
    form, position = _DIGIT.sub("0", first[0]), first.end()
    while (link := _AND.match(plain, position)) and (number := _NUMBER.match(plain, link.end())):
        if len(form) < 5 or _DIGIT.sub("0", number[0]) != form:
            return
        position = number.end()
        yield Finding(*number.span(), kind)


def _is_other(found: re.Match[str], number: re.Match[str], casual: bool) -> bool:
    """Whether the label has another of its meanings here."""
    word = found["phrase"]
    if _cue_of(found).kind == "NUMERO":  # A long one is better told by its shape.
        return len(number[0]) > 4 or bool(_YEAR.fullmatch(number[0]))
    if _YEAR.fullmatch(number[0]) and word not in ("agencia", "ag", "final", "cartao", "pin", "digitos"):
        return True
    if casual:
        if word in ("val", "validade", "final") or word.startswith("termina"):
            return len(number[0]) != 4
        # A tax's code has four digits too.
        said = word == "codigo" and number.string.startswith((" e ", " eh ", " foi "), found.end())
        return word in ("codigo", "cod", "os", "compra", "nota") and len(number[0]) < 5 and not said
    if word in ("ag", "cc", "c.c", "c/c"):
        return not (_ACCOUNT.fullmatch(number[0]) or _BRANCH_AND_ACCOUNT.match(number.string, number.start()))
    return False


def _answers(text: str, plain: str, cues: list[re.Match[str]]) -> Iterator[Finding]:
    """Numbers in the turns that answer one which asks for them."""
    if not cues or not _THREE_DIGITS.search(plain):
        return
    starts = [label.span() for label in LABEL.finditer(text)]
    starts = starts or [line.span() for line in re.finditer(r"(?m)^", text)]
    asked: list[_Cue] = []
    waiting = cues[::-1]
    for (_, start), (end, _) in pairwise([*starts, (len(text), 0)]):
        bare = end - start < 120 and len(re.findall(r"[a-z]{2,}", plain[start:end])) <= 4
        for number in _NUMBER.finditer(plain, start, end) if asked else ():
            digits = len(digits_of(number[0]))
            round_or_year = number[0].endswith(".000") or _YEAR.fullmatch(number[0])
            fitting = [cue for cue in asked if digits >= cue.least_digits]
            if fitting and (bare or digits >= _LONG) and not round_or_year:
                yield Finding(*number.span(), fitting[0].kind)
        said = []
        while waiting and waiting[-1].start() < end:
            said.append(_cue_of(waiting.pop()))
        said = [cue for cue in said if cue.kind != "NUMERO"]
        if said and _ASKS_AMOUNT.search(plain, start, end):
            said = [cue for cue in said if cue.least_digits > 4]
        # People answer in several short messages, so a bare turn leaves the question open.
        asked = list(dict.fromkeys(said + asked * bare))
