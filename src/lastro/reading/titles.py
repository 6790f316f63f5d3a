"""Finds a document's own title, in any format."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, takewhile

from lastro.captions import (
    ADDRESSING,
    GAZETTE,
    NOTICE,
    NUMBER_SIGN,
    PUBLISHED_CASE,
    case_of,
    day_of,
    epigraph_of,
    filing_name,
    is_letterhead,
    is_upper,
    tabled_epigraph,
    unspaced,
)
from lastro.reading import markup
from lastro.reading.case_names import DECIDED, OWN_NUMBER, case_name, lists_cases
from lastro.reading.labels import opens_item, opens_provision

# A title stands among this many opening paragraphs, below a letterhead at most.
_OPENING = 12
_LONGEST = 200
# A decision may name its case only after its headnote.
_HEAD_CHARS = 12_000
_CAPTION_CHARS = 3000
_MOST_PARAGRAPHS = 80

# Paragraphs as they are written, each with its plain wording.
Lines = list[tuple[str, str]]

# The words of an act's name. Any other is the acronym of the body that issued it.
_ACT_WORD = re.compile(
    r"(?i)lei|decreto|medida|provis[oó]ria|emenda|resolu\w+|portaria|instru\w+|provimento|ato|complementar"
    r"|ac[oó]rd[aã]o|parecer|of[ií]cio|circular|ordem|servi[cç]o|nota|t[eé]cnica|projeto|\w{3,}[cç][aã]o"
    r"|diretoria|proposta|protocolo|ajuste|conjunto|\w+[à-ü]\w+"
    r"|\w{3,}(?:al|iv[oa]|ad[oa]|[oó]rio|ta)"
)
_INSTRUMENT = re.compile(
    r"(?i)(?:(?:minuta|modelo) d[eo] )?(?:contrato|instrumento (?:particular|p[uú]blico)"
    r"|condi[cç][oõ]es gerais|(?:\w+ )?termo (?:de|aditivo)|termos de uso|acordo de"
    r"|procura[cç][aã]o|notifica[cç][aã]o extrajudicial|conv[eê]nio|escritura|estatuto|regimento|distrato"
    r"|(?:conven[cç][aã]o|acordo) coletiv[oa]|conven[cç][aã]o d[eo] condom[ií]nio"
    r"|ata (?:notarial|d[ae] assembl\w+)|(?:\w+ )?aditivo (?:contratual|ao contrato)"
    r"|(?:\w+ ){0,2}altera[cç][aã]o (?:e consolida[cç][aã]o )?(?:contratual|d[eo] contrato social)"
    r"|(?:compromisso|promessa) (?:particular )?de (?:compra|venda)"
    r"|c[eé]dula de cr[eé]dito|testamento p[uú]blico|substabelecimento"
    r"|lei org[aâ]nica (?:d[oe] munic[ií]pio|municipal de|do distrito)"
    r"|constitui[cç][aã]o (?:da rep[uú]blica|do estado|federal))\b"
)
# A list of enunciados or súmulas, where its name says whose they are.
_COLLECTION = re.compile(r"(?:[IVX]+|\d+ª) JORNADA D[EOA] |(?:ENUNCIADOS|SÚMULAS)(?: \w+)? (?:D|N)[OA]S? \w")
_STUDY = re.compile(
    r"(?i)(?:^|(?<=[-–—|:] ))(?:apostila\b|(?:aula|m[oó]dulo|unidade) (?:n[º°] ?)?(?:\d+|[IVX]+)\b"
    r"|(?:curso|manual|guia|cartilha|resum(?:o|ão)|no[cç][oõ]es|li[cç][oõ]es|caderno|roteiro|notas)"
    r"(?: \w+)? (?:d[aeo]s?|sobre|para)\b)"
)
# Where a notary recorded a deed, which is no division of a code: `Livro 12 - Folhas 30/34`.
_DEED_BOOK = re.compile(r"(?i)livro\b.{0,25}\b(?:folhas?|fls?|p[aá]g(?:inas?)?)\b")
# `CONTRATO DE ... QUE ENTRE SI CELEBRAM` goes on to name the parties, at any length.
_PARTIES = re.compile(r"(?: \{+[^{}]*\}+)?,? QUE,? (?:ENTRE SI|FAZEM|CELEBRAM|FIRMAM)\b.*")
_CASE = re.compile(
    r"(?:[A-Z][A-Za-z]+ n[oa]s? ){0,4}[A-ZÀ-Ý][A-ZÀ-Ý .]{4,60} N[º°] ?[\d.]+ ?[-/] ?[A-Z]{2}\b"
)
_SECTION_NAME = re.compile(
    r"(?i)(?:sum[aá]rio|[ií]ndice|introdu[cç][aã]o|apresenta[cç][aã]o|pref[aá]cio|pre[aâ]mbulo|resumo|ementa"
    r"|relat[oó]rio|voto|ac[oó]rd[aã]o|conclus[aã]o|agradecimentos|presid[eê]ncia da rep[uú]blica)$"
    r"|disposi[cç][oõ]es |\d+ "
)
# What programs and templates leave in a file's title property.
_RESIDUE = re.compile(
    r"(?i)microsoft word|\.(?:docx?|pdf|html?|rtf|odt|txt)$|^\S*[\d_]\S*$|[{}\\]|^\W*$|^\[.*\]$"
    r"|^\S+\.(?:br|com|org|net)$"
    r"|^(?:untitled|sem t[ií]tulo|(?:word |novo |new )?documento?|t[ií]tulo|title|home|index|in[ií]cio"
    r"|consulta (?:processual|de \w+)|pje|e-?saj|eproc|sei|imprimir|inteiro teor"
    r"|p[aá]gina inicial|nova p[aá]gina|new page|normal|modelo|template)(?: documento?)? ?\d*$"
)
_GENERIC = re.compile(
    r"(?i)(?:senten[cç]a|decis[aã]o|despacho|certid[aã]o|(?:ementa e )?ac[oó]rd[aã]o|ementa|relat[oó]rio|voto"
    r"|inteiro teor d.*|anexo\S*)$"
)
_TCU_CASE = re.compile(r"\bTC[ -]\d{3}\.\d{3}/\d{4}-\d")
_TCU_RULING = re.compile(r"^[#* ]*(AC[ÓO]RD[ÃA]O N.{0,60})$", re.MULTILINE)
# In capitals, or as São Paulo's gazette has it: `Resolução SS 21, de 6-3-2023`.
_ACT_LINE = re.compile(
    r"^[#* ]*([A-ZÀ-Ý]{3}.{0,160}|[A-Z].{5,60}, de \d\d?º?-\d\d?-\d{2,4}\**$)", re.MULTILINE
)
_FILED = re.compile(r"^[#* ]*(?:SENTENÇA|DESPACHO|DECISÃO|PROCURAÇÃO|MANDADO DE CITAÇÃO)\**$", re.MULTILINE)
_ISSUE = re.compile(rf"(?:\b(?i:edi[cç][aã]o)(?: {NUMBER_SIGN})?|\b{NUMBER_SIGN}):? ?(\d[\d.]*\d|\d)\b(?!/)")
_MASTHEAD_GAP = re.compile(rf"[•|]| [-–—] |(?<=[\d)]) (?=(?i:{GAZETTE.pattern}))")
_DAY = re.compile(r"\b\d\d?º? de [a-zç]+ de \d{4}|\b\d\d/\d\d/\d{4}", re.IGNORECASE)


def evident_title(body: str) -> str | None:
    """An act's epigraph, a case's, a petition's or an instrument's name, or the heading above all else."""
    lines = list(_opening(body))
    if holds_many(body):
        return _issue_name(lines) or issue_name([lines[0][1]]) or _heading_above(lines, body)
    named = _filing_name(lines, body) or _opening_title(lines, body) or _decision_name(lines, body)
    return named or _tabled_name(lines) or _list_name(lines) or _study_name(lines)


def issue_name(headers: Iterable[str]) -> str | None:
    """A gazette's, where its masthead is a running header, with its name, number and date in any order."""
    # The signature's stamp has a number and a date too: those of the statute that it rests on.
    own = (header for header in headers if "assinado" not in header.lower())
    parts = [part.strip() for header in own for part in _MASTHEAD_GAP.split(header)]
    return _issue_name([(part, part) for part in parts])


def formal_name(body: str) -> str | None:
    """The evident title, where the document's wording shows it and not the mere rank of a heading."""
    lines = [(paragraph.replace("# ", "## ", 1), wording) for paragraph, wording in _opening(body)]
    return _filing_name(lines, body) or _opening_title(lines, body) or _decision_name(lines, body)


def holds_many(body: str) -> bool:
    """Whether the file is a run of acts or cases, so that the first one's name is not its own."""
    return _is_gazette(body) or lists_cases(body)


def _is_gazette(body: str) -> bool:
    opening = [line.lstrip("#* ") for line in body[:_CAPTION_CHARS].split("\n\n")]
    if not any(map(GAZETTE.match, opening[:_OPENING])) and not any(map(_is_act, opening)):
        return False
    if any(map(GAZETTE.match, opening[:_OPENING])) and _publishes_cases(body):
        return True
    acts: dict[str, int] = {}
    for line in _ACT_LINE.finditer(body):
        above = body[max(line.start() - 100, 0) : line.start()]
        if _is_act(line[1]) and not above.endswith(":\n\n") and "ANEXO" not in above:
            numbered = any(map(str.isdigit, line[1]))
            acts.setdefault(
                _plain(line[1] if numbered else body[line.start() : line.end() + 60]), line.start()
            )
    starts = [*acts.values(), len(body)]
    # A title of two lines is one act's.
    lengths = [end - start for start, end in pairwise(starts) if end - start > 120]
    return (
        len(lengths) > 1
        and lengths[0] < 0.8 * sum(lengths)
        and not re.search(r"(?m)^\W*V ?O ?T ?O\W*$", body)
    )


def _publishes_cases(body: str) -> bool:
    cases = (PUBLISHED_CASE.match(line.lstrip("#* ")) for line in body[:_HEAD_CHARS].split("\n\n"))
    return len({case["number"] for case in cases if case}) > 2


def _is_act(line: str) -> bool:
    wording = _plain(line)
    return bool(epigraph_of(wording) or (NOTICE.match(wording) and is_upper(wording)))


def _opening(body: str) -> Iterator[tuple[str, str]]:
    """The first paragraphs, each with its plain wording."""
    for paragraph in body[:_HEAD_CHARS].split("\n\n")[:_MOST_PARAGRAPHS]:
        yield paragraph, unspaced(_plain(paragraph))


def _opening_title(lines: Lines, body: str) -> str | None:
    is_decision = False
    # The headings of a gazette are those of its sections.
    in_gazette = any(GAZETTE.match(wording) for _, wording in lines[:_OPENING])
    counted = (
        line
        for line in lines
        if len(line[1]) > 2 and not (is_letterhead(line[1]) or _DEED_BOOK.match(line[1]))
    )
    for place, (paragraph, wording) in enumerate(islice(counted, _OPENING)):
        wording = _PARTIES.sub("", wording)
        if opens_provision(wording):
            break
        if paragraph.startswith(("|", ">", "[^", "```")):
            continue
        if (epigraph := epigraph_of(wording)) and not (
            is_decision and not DECIDED.match(epigraph["act"]) and place > 3
        ):
            return _spelled(epigraph)
        if len(wording) > _LONGEST:
            continue
        if (case := _CASE.match(wording)) and len(wording) - case.end() < 30:
            return case[0]
        is_decision = is_decision or bool(DECIDED.match(wording))
        stands_out = (
            paragraph.startswith("#") or is_upper(wording) or (place == 0 and wording[-1:] not in ".,;:")
        )
        if stands_out and _INSTRUMENT.match(wording) and not is_decision:
            return wording.rstrip(".:")
        if place < 2 and stands_out and _COLLECTION.match(wording.upper()):
            return wording.rstrip(".:")
        if not in_gazette and _names_the_whole(paragraph, wording, body):
            # A site sets its own words around the epigraph that the page then prints.
            below = filter(None, (epigraph_of(line) for _, line in lines[:_OPENING]))
            framed = next((one for one in below if f" - {one[0]} - " in wording), None)
            return _spelled(framed) if framed else wording.rstrip(".")
        if NOTICE.match(wording) and is_upper(wording):
            return wording
        if len(wording) > 60 and wording.endswith(".") and not is_upper(wording):
            break  # The text has begun, and whatever is named from here on is only cited.
    return None


def _tabled_name(lines: Lines) -> str | None:
    """A table names the document only if it stands above the text, and an act's articles follow."""
    if not any(re.match(r"Art(?:igo|\.)? ?1(?![\d.]\d|\d)", wording) for _, wording in lines):
        return None
    above = takewhile(lambda line: line[0].startswith("|") or len(line[1]) < 60, lines[:_OPENING])
    tables = (tabled_epigraph(paragraph) for paragraph, _ in above if paragraph.startswith("|"))
    return next((_spelled(epigraph) for epigraph in tables if epigraph), None)


def _list_name(lines: Lines) -> str | None:
    """`SÚMULAS` alone would not tell whose they are, which the line above does."""
    for (_, owner), (_, wording) in pairwise(lines[:4]):
        if (kind := re.fullmatch(r"(SÚMULAS|ENUNCIADOS)(?: \w+)?", wording)) and is_upper(owner):
            return f"{kind[1]} — {owner}" if len(owner) < _LONGEST / 2 else None
    return next(
        (name for _, name in lines[:1] if re.fullmatch(r"(?:SÚMULAS|ENUNCIADOS)(?: \w+){1,3}", name)), None
    )


def _study_name(lines: Lines) -> str | None:
    """Plain text has no large type, but a course's notes or a manual say what they are, and of what."""
    opening = takewhile(_may_be_a_title, (wording for _, wording in lines[:3] if not is_letterhead(wording)))
    names = list(opening)
    place = next((at for at, name in enumerate(names[:2]) if _STUDY.search(name)), None)
    if place is None:
        return None
    # `Aula 3` or `APOSTILA` alone does not say of what.
    is_bare = len(_STUDY.sub("", names[0]).split()) < 2 and names[1:] and is_upper(names[1])
    return " — ".join(names[: 2 if place or is_bare else 1])


def _may_be_a_title(wording: str) -> bool:
    is_part = opens_item(wording) or opens_provision(wording) or _SECTION_NAME.match(wording)
    return 3 < len(wording) < _LONGEST / 2 and wording[-1] not in ".,;:?!|" and not is_part


def _heading_above(lines: Lines, body: str) -> str | None:
    """A compilation's own name."""
    paragraph, wording = lines[0]
    return (
        wording.rstrip(".")
        if _names_the_whole(paragraph, wording, body) and not _is_act(wording) and not case_of(wording)
        else None
    )


def _issue_name(lines: Lines) -> str | None:
    """A gazette's name tells nothing without its number or date."""
    masthead = [wording for _, wording in takewhile(lambda line: not _is_act(line[1]), lines[:_OPENING])]
    if not (name := next((line for line in masthead if GAZETTE.match(line)), None)):
        return None
    issue, day = _ISSUE.search(" ".join(masthead)), _DAY.search(" ".join(masthead))
    name = re.split(rf"(?i) [-–—|•] |,| (?:ano|edi[cç][aã]o|(?-i:{NUMBER_SIGN}) ?\d)\b| n[º°]| \d", name)[0]
    named = name + (f" nº {issue[1]}" if issue else "") + (f", de {day[0].lower()}" if day else "")
    return named if issue or day else None


def _filing_name(lines: Lines, body: str) -> str | None:
    """A petition's name; or its case's number, where the orders and judgments of the case follow it."""
    opening = takewhile(lambda line: not DECIDED.match(line[1]), lines[:_OPENING])
    if not any(ADDRESSING.match(wording) and not paragraph.startswith(">") for paragraph, wording in opening):
        return None
    if len(set(_FILED.findall(body))) > 1 and (number := OWN_NUMBER.search(body)):
        return f"Processo nº {number['number']}"
    return filing_name(" ".join(wording for _, wording in lines[: 2 * _OPENING]))


def _decision_name(lines: Lines, body: str) -> str | None:
    # The TCU's acórdão follows the report and the vote.
    rulings = _TCU_RULING.findall(body) if _TCU_CASE.search(body, 0, _CAPTION_CHARS // 6) else []
    if rulings and (epigraph := epigraph_of(_plain(rulings[-1]))):
        return _spelled(epigraph)
    return case_name([row for paragraph, wording in lines for row in _caption_rows(paragraph, wording)])


def _caption_rows(paragraph: str, wording: str) -> list[str]:
    """A caption is often set as a table, of labels and values."""
    if paragraph.startswith("|"):
        rows = paragraph[:_CAPTION_CHARS].split("\n")
        return [" ".join(_plain(row).replace("|", " ").split()) for row in rows]
    return [] if paragraph.startswith(">") else [wording]


def best_title(declared: str | None, body: str) -> str | None:
    """Weighs a file's title property, which is often left over from another document, against the text."""
    title = markup.line(declared or "")
    evident = evident_title(body)
    if (
        not 3 <= len(title) <= _LONGEST
        or _RESIDUE.search(title)
        or opens_provision(title)
        or names_nothing(title)
    ):
        return evident
    if evident is None or (title.casefold() in markup.line(body[:2000]).casefold() and " " in title):
        return as_cited(title)
    return evident


def names_nothing(title: str) -> bool:
    """Whether it is a letterhead, or what any document of its kind is headed."""
    return is_letterhead(title) or bool(ADDRESSING.match(title) or _GENERIC.match(unspaced(title)))


def as_cited(title: str) -> str:
    """The title, in the usual spelling if it is an act's epigraph and no more."""
    epigraph = epigraph_of(title)
    return _spelled(epigraph) if epigraph and len(title) - epigraph.end() <= 2 else title


def _plain(paragraph: str) -> str:
    marks = r"\[\^[^\[\]]+\]|\*+(?!\))|`|(?<!\w)_+(?=[^\W_])|</?(?:sup|u|b|i|em|strong)>"
    wording = re.sub(marks, "", paragraph[:1000].lstrip("# "))
    return re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", wording).strip("_ ")


def _names_the_whole(paragraph: str, heading: str, body: str) -> bool:
    if not paragraph.startswith("# "):
        return False
    if not heading or opens_item(heading) or _SECTION_NAME.match(heading) or names_nothing(heading):
        return False
    is_sole = body.count("\n# ") + body.startswith("# ") == 1
    # `Das Obrigações` above others of its level is the first chapter.
    return is_sole or (body.startswith(paragraph) and not re.match("(?i)d[ao]s? ", heading))


def _spelled(epigraph: re.Match[str]) -> str:
    """`LEI No 9.250, DE 26 DE DEZEMBRO DE 1995.` as `Lei nº 9.250, de 26 de dezembro de 1995`."""
    act = re.sub(
        r"\w+",
        lambda word: word[0].capitalize() if _ACT_WORD.fullmatch(word[0]) else word[0],
        epigraph["act"],
    )
    date = day_of(epigraph)
    year = (epigraph["year"] or "").replace(" ", "").replace(".", "")
    act = re.sub(r" (?:D[AEO]|[AÀ]) ", lambda particle: particle[0].lower(), act)
    return f"{act} nº {epigraph['number'].rstrip('.')}" + (year or (date and f", de {date}"))
