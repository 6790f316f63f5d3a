"""Finds the personal cells of a Markdown table, by their column's header or its other cells."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from lastro.privacy.findings import Finding
from lastro.privacy.lexicon import lexicon
from lastro.privacy.names import BESIDE_A_NAME
from lastro.privacy.scan import Scan
from lastro.privacy.words import PARTICLES

_Span = tuple[int, int]

_HEADERS = {
    "PESSOA": r"nome(?: completo| d[oa] (?:mae|pai))?|(?:nome d[oa] )?(?:(?:empregad|funcionari|alun|segurad"
    r"|beneficiari|herdeir|condomin|inquilin|proprietari|soci|filh|candidat)[oa]s?"
    r"|(?:colaborad|morad|servid|trabalhad)or(?:a|es)?|(?:dependente|paciente|cliente|testemunha)s?"
    r"|conjuge|titular|(?:quot|cot|acion)istas?)(?: ?\(a\))?",
    "NASCIMENTO": r"(?:(?:data|dt\.?) (?:de )?)?(?:nascimento|nasc\.?)",
    "TELEFONE": r"telefones?|tel\.?|fone|celular|whatsapp|contato",
    "RG": r"rg|identidade",
    "CPF": r"cpf",
    "DOCUMENTO": r"matricula|matr?\.|pis|nis|nit|pis/pasep|ctps|cnh|passaporte|oab",
    "CONTA": r"conta(?: corrente| bancaria)|agencia|c/c|dados bancarios|(?:chave )?pix",
    "ENDERECO": r"endereco(?: residencial)?|logradouro|cep",
}
_HEADER = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _HEADERS.items()))
_TABLE = re.compile(r"(?m)^\|.*(?:\n\|.*)+")
_CELL = re.compile(r"\|[ ]*((?:[^|\n]*[^|\n ])?)[ ]*")


def personal_cells(scan: Scan) -> Iterator[Finding]:
    """A number's cell has a digit and a name's has none, so a form's blanks and a second header stay."""
    for header, cells in _columns(scan):
        if named := next(filter(None, map(_HEADER.fullmatch, [header, *header.split("/")])), None):
            kind = str(named.lastgroup)
            yield from (Finding(*cell, kind) for cell in cells if _may_be(kind, scan, cell))


def cells_like(scan: Scan, found: Sequence[Finding]) -> Iterator[Finding]:
    """Whatever its header, a column is personal if half of its cells hold little but personal data."""
    starts = [finding.start for finding in found]
    for _, cells in _columns(scan) if found else ():
        kinds = []
        for start, end in cells:
            inside = found[bisect_left(starts, start) : bisect_left(starts, end)]
            if 2 * sum(finding.end - finding.start for finding in inside) > end - start:
                kinds.append(inside[0].kind)
        if len(kinds) > 1 and 2 * len(kinds) >= len(cells):
            yield from (Finding(*cell, kinds[0]) for cell in cells if _may_be(kinds[0], scan, cell))


def _columns(scan: Scan) -> Iterator[tuple[str, list[_Span]]]:
    """Each column's header, and its cells that hold anything."""
    for table in _TABLE.finditer(scan.plain) if "\n|" in scan.plain else ():
        header, *rows = table[0].split("\n")
        columns: list[tuple[str, list[_Span]]] = [(name, []) for name in _CELL.findall(header)]
        position = table.start() + len(header) + 1
        for row in rows:
            for (_, cells), cell in zip(columns, _CELL.finditer(row), strict=False):
                if cell[1].strip("-:_ "):
                    cells.append((position + cell.start(1), position + cell.end(1)))
            position += len(row) + 1
        yield from columns


def _may_be(kind: str, scan: Scan, cell: _Span) -> bool:
    text = scan.plain[slice(*cell)]
    if "§" in text or re.search(r"\$|\d,\d\d\b", text):
        return False
    if kind != "PESSOA":
        return bool(re.search(r"\d", text))
    words = [word for word in re.findall(r"[a-z]+", text) if word not in PARTICLES]
    if re.search(r"[\d_:]", text) or len(words) > 8 or not BESIDE_A_NAME.isdisjoint(words[:1] + words[-1:]):
        return False
    capitals = sum(word.istitle() for word in scan.text[slice(*cell)].split())
    return (len(words) > 1 and capitals >= len(words)) or not all(map(lexicon().is_ordinary, words))
