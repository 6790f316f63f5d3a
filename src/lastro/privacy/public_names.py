"""Tells a document's public names: judges, authors, a law's signatories, places and institutions."""

import re
from collections.abc import Iterator

from lastro.privacy.names import COMPANY_WORDS, Name, NameReader, Shape
from lastro.privacy.scan import Scan
from lastro.privacy.words import word_set

_OFFICES = word_set("""
    ministro ministra ministros ministras min mins mm desembargador desembargadora desembargadores
    desembargadoras des desa desemb juiz juiza juizes juizas magistrado magistrada relator relatora rel
    redator redatora revisor revisora vogal conselheiro conselheira conselheiros corregedor corregedora
    promotor promotora subprocurador subprocuradora senador senadora deputado deputada governador
    governadora
""")
_OFFICE = (
    rf"(?:{'|'.join(sorted(_OFFICES))}|(?:procuradora?|presidente|advogad[oa])(?:[ -](?:geral|regional))?"
    r"\s(?:da\s(?:republica|uniao|turma|sessao)|de\sjustica|do\s(?:trabalho|tribunal|st[fjm]"
    r"|ts[te]|tcu)|eleitoral))"
)
_RANK = (
    r"(?:federa(?:l|is)|substitut[oa]s?|convocad[oa]s?|designad[oa]|auxiliar|titular|eleitoral"
    r"|presidente|geral"
    r"|auditora?|militar|estadual|d[eoa]\s(?:direito|trabalho|justica|republica|estado)|p(?:ara"
    r"|/)\s?(?:o\s)?acordao"
    r"|originari[oa]|presentes|em\sexercicio|gen|alte|ten|brig|ex|esq|ar)"
)
_HONORIFIC = r"(?:exm[oa]s?|excelentissim[oa]s?|senhora?|sra?s?|dra?s?|doutora?)"
_AFTER_OFFICE = re.compile(
    rf"\b(?P<office>{_OFFICE})\b(?:\([a-z]{{1,2}}\))?(?:[\s.(-]{{1,3}}{_RANK}\)?){{0,4}}"
    rf"(?:(?:(?<=min)|(?<=mm)|(?<=mins)|(?<=des)|(?<=desa)|(?<=rel)|(?<=desemb))\.a?|(?=[^.]))"
    rf"(?:[ ]{{0,9}}[:|–-]|[ ]{{0,3}}(?:,|[oa])(?=\s{{0,2}}{_HONORIFIC}))?"
    rf"(?:\s{{0,3}}{_HONORIFIC}\.?(?:\([a-z]\)\.?)?){{0,3}}\s{{0,12}}"
)
# A signature, with its office on the next line. `Relator: ...` there introduces someone else.
_BEFORE_OFFICE = re.compile(
    rf"[\s,(–-]{{1,6}}(?:\w{{1,2}}[ ])?{_OFFICE}(?:[ -]{{1,3}}(?:{_RANK}"
    rf"|{_OFFICE})){{0,4}}[ ]{{0,2}}(?:[.,;)\n]|$)"
)
_IN_A_LIST = re.compile(r"(?:\s?\([^()]{1,60}\))?(?:[,;]\s{0,2}|,?\s{1,2}e\s{1,2})")

_FIRST_NAME = re.compile(r"[A-ZÀ-Ý][a-zà-ÿ]{1,15}(?: d[aeo]s?)?\s")

_TEACHES = re.compile(
    r"\b(?:leciona|ensina|preleciona|(?:lic(?:ao|oes)|magisterio|escolio|ensinamentos?|doutrina|obra|teoria)"
    r"\s(?:\w{1,12}\s)?d[eoa]|doutrinadora?|jurista|\w{4,12}(?:al|il|u?tar|tiv)ista|filosof[oa]|apud|cf\.)"
    r"(?:\s(?:[oa]|saudos[oa]|ilustre|eminente|mestre|prof\.?|professora?)){0,3},?\s{1,2}$"
)
_ACCORDING_TO = re.compile(
    r"\b(?:segundo|conforme|para|como|de acordo com|consoante|palavras de|professora?|prof\.?|mestre|ver|in:?"
    r"|afirma|observa|explica|adverte|destaca|sustenta|esclarece|anota|aponta|define|assevera|por)"
    r"(?:\s[oa])?\s{1,2}$"
)
_PUBLISHED = re.compile(
    r"\b(?:doutrina\w{0,4}|sua obra|editora|\d[ao.]{0,2}\s?ed(?:\.|icao)|op\. cit|ob\. cit"
    r"|in verbis|leciona|ensina"
    r"|(?:19|20)\d\d[a-z]?[,.:]\s?(?:p|pp|pag)\b|(?:curso|manual|tratado"
    r"|instituicoes) de direito|comentarios a)"
)
_CITED = re.compile(
    r",?\s(?:et\.?\sal|leciona|ensina|preleciona|em\ssua\s(?:\w{1,12}\s)?obra|apud|op\.\scit|ob\.\scit)"
    r"|(?:\s[e&]\s[a-z]{2,20})?\s?\((?:(?:19|20)\d\d[a-z]?(?:[,:;]\s?(?:p|\d)[^()]{0,20})?\)|coord|org)"
    r""
    r"|(?:(?:[;,]|\se|\s&)\s[a-z]{2,20}){0,3},?\s(?:19|20)\d\d[a-z]?(?:\)|,\sp\b|,\s\d{1,4}\))"
)
# A bibliography's entry: `SILVA, José Afonso da. Curso...`
_INVERTED = re.compile(r"[A-ZÀ-Ý]{2,20}(?: [A-ZÀ-Ý]{2,20}){0,2}, [A-ZÀ-Ý](?:[a-zà-ÿ]|\.)")
_AFTER_SURNAME = re.compile(r"[A-ZÀ-Ý]{2}[,.] $")
# The same with the year after the authors: `Bussab, Wilton O., e Pedro Morettin. 2017. Estatística...`
_DATED_ENTRY = re.compile(r"[A-ZÀ-Ý][\w-]{1,20}, [A-ZÀ-Ý][^\d\n:]{1,150}\. \(?(?:19|20)\d\d[a-z]?\)?\. ")
_IMPRINT = re.compile(r"[a-z]: [^:\n]{2,50}, (?:19|20)\d\d|\bv\. ?\d|\bdisponivel em")

_SITES = word_set("""
    rua avenida av praca alameda travessa rodovia estrada bairro vila jardim parque edificio palacio forum
    ponte hospital escola colegio faculdade universidade fundacao instituto museu teatro biblioteca
    aeroporto estadio penitenciaria presidio complexo centro editora livraria premio lei emenda decreto
    operacao programa projeto comarca municipio cidade distrito foro estado regiao prefeitura vara trabalho
    municipal estadual
""")
_AFTER_SITE = re.compile(
    r"\b(?:(?:comarca|municipio|cidade|distrito|foro|estado|prefeitura|municipal|vara do trabalho)\sd[eoa]"
    rf"|(?P<site>{'|'.join(sorted(_SITES - word_set('trabalho estado regiao vara')))})\.?"
    r"(?:\s(?:dr|dra|prof|professora?|doutora?|presidente|padre|dom|coronel|general|marechal)\.?)?)\s{1,2}$"
)
_STATE = re.compile(
    r" ?[/(-] ?(?:A[CLPM]|BA|CE|DF|ES|GO|M[ATSG]|P[ABREI]|R[JNSOR]|S[CPE]|TO)\b(?![ .:-]{0,2}\d)"
)
_CORPORATION = re.compile(r"[ ,-]{1,3}(?:s[./] ?a\b|& )")

_ENACTED = re.compile(r"\b(?:promulgamos|(?:sanciono|promulg[oa]m?) a seguinte|decreta:)")
_CLOSING = re.compile(
    r"\bda independencia e \d{1,3}\W?o?\.? da republica|\bbrasilia, (?:em )?\d\d?o? de \w+ de \d{4}"
)
_PROSE = re.compile(r"\d{3}|(?:\b[a-zà-ÿ]{1,20} ){4}|\b(?:ANEXO|Anexo|Art)\b")
_BENCHES = word_set("ministros ministras desembargadores desembargadoras conselheiros")
_ROLL_ENDS = re.compile(rf"{_PROSE.pattern}|:|(?i:\b(?:partes|advogad|testemunha|interessad))")
_LONGEST_ROLL = 1000


def holds_office(scan: Scan, name: Name) -> bool:
    """`Rel. Min. Fulano`, or a signature over `Juiz de Direito`."""
    return _office_before(scan, name) is not None or bool(_BEFORE_OFFICE.match(scan.plain, name.end))


def opens_a_bench(scan: Scan, name: Name) -> bool:
    """Whether it is the first of a list such as `os Ministros Fulano, Beltrano e Sicrano`."""
    office = _office_before(scan, name)
    return office is not None and office["office"].endswith("s") and office["office"] != "des"


def is_listed_after(scan: Scan, previous: Name, name: Name) -> bool:
    between = _IN_A_LIST.match(scan.plain, previous.end, name.start)
    return between is not None and _opens(scan, between.end(), name)


def is_coauthor(scan: Scan, previous: Name, name: Name) -> bool:
    return scan.plain[previous.end : min(name.start, previous.end + 5)] in (" e ", " & ", ", e ")


def is_cited(scan: Scan, name: Name) -> bool:
    """Whether it is an author's. `Segundo Fulano` alone is not enough, as witnesses are quoted so too."""
    plain, before = scan.plain, max(name.start - 60, 0)
    if _CITED.match(plain, name.end) or _TEACHES.search(plain, before, name.start):
        return True
    if _DATED_ENTRY.match(scan.text, plain.rfind("\n", max(name.start - 400, 0), name.start) + 1 or before):
        return True
    inverted = _INVERTED.match(scan.text, name.start) or _AFTER_SURNAME.match(
        scan.text, name.start - 4, name.start
    )
    if inverted and _IMPRINT.search(plain, name.end, name.end + 300):
        return True
    titled = plain.startswith((" (", ", in ", ". curso", ". manual", ", curso", ", manual"), name.end)
    if inverted or titled or _ACCORDING_TO.search(plain, max(name.start - 20, 0), name.start):
        return bool(_PUBLISHED.search(plain, before, name.end + 200))
    return False


def names_a_thing(reader: NameReader, name: Name) -> bool:
    """A place, an institution, a law or a company."""
    scan, first = reader.scan, name.indexes[0]
    if reader.is_place(name):
        return True
    if not _SITES.isdisjoint(scan.words[max(first - 2, 0) : first]):
        site = _AFTER_SITE.search(scan.plain, max(name.start - 40, 0), name.start)
        # `na escola Maria chorou` names no school.
        if site and (not site["site"] or scan.text[site.start()].isupper()):
            return True
    return (len(name.words) <= 3 and bool(_STATE.match(scan.text, name.end))) or is_firm(reader, name)


def is_firm(reader: NameReader, name: Name) -> bool:
    """A firm that bears someone's given name is taken for that person."""
    scan, first, last = reader.scan, name.indexes[0], name.indexes[-1]
    firm = scan.word(last + 1) in COMPANY_WORDS and scan.gaps[last + 1] == " "
    firm = firm or (name.words[-2:] == ("s", "a") and len(name.words[0]) > 1)
    firm = (
        firm or scan.word(first - 1) in ("banco", "grupo") or bool(_CORPORATION.match(scan.plain, name.end))
    )
    return firm and all(reader.shape(index) is not Shape.GIVEN for index in name.indexes)


def signatures(scan: Scan) -> list[tuple[int, int]]:
    """Where a law's signatories stand: from its closing formula to the next prose, number or annex."""
    if "brasilia" not in scan.vocabulary and "independencia" not in scan.vocabulary:
        return []
    enacted = _ENACTED.search(scan.plain, 0, 5000)
    spans = [(0, 0)]
    for closing in _CLOSING.finditer(scan.plain):
        if closing.end() > spans[-1][1] and (enacted or "republica" in closing[0]):
            prose = _PROSE.search(scan.text, closing.end())
            spans.append((closing.end(), prose.start() if prose else len(scan.text)))
    return spans[1:]


def rolls(scan: Scan) -> Iterator[tuple[int, int]]:
    """Where a court's members are listed under a heading such as `Ministros`, as in a book's credits."""
    for index in scan.where(_BENCHES):
        if scan.written(index)[0].isupper() and scan.gaps[index + 1].startswith("\n\n"):
            start = scan.end(index)
            stop = _ROLL_ENDS.search(scan.text, start, start + _LONGEST_ROLL)
            yield start, stop.start() if stop else start + _LONGEST_ROLL


def _opens(scan: Scan, position: int, name: Name) -> bool:
    """Whether the name starts here, perhaps with a given name that no list has: `Og Fernandes`."""
    return position == name.start or bool(_FIRST_NAME.fullmatch(scan.text, position, name.start))


def _office_before(scan: Scan, name: Name) -> re.Match[str] | None:
    first = max(name.indexes[0] - 8, 0)
    for index in range(name.indexes[0] - 1, first - 1, -1):
        if scan.words[index] in _OFFICES or scan.words[index].startswith(
            ("procurador", "presidente", "advogad")
        ):
            found = _AFTER_OFFICE.match(scan.plain, scan.starts[index], name.start)
            if found and _opens(scan, found.end(), name):
                return found
    return None
