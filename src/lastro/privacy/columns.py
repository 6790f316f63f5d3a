"""Finds the cells of a Markdown table that their column's header says are personal."""

import re
from collections.abc import Iterator

from lastro.privacy.findings import Finding
from lastro.privacy.scan import Scan

_HEADERS = {
    "NASCIMENTO": r"(?:(?:data|dt\.?) (?:de )?)?(?:nascimento|nasc\.?)",
    "TELEFONE": r"telefones?|tel\.?|fone|celular|whatsapp",
    "RG": r"rg|identidade",
    "CPF": r"cpf",
    "DOCUMENTO": r"matricula|pis|nis|nit|pis/pasep|ctps|cnh|passaporte|oab",
    "CONTA": r"conta(?: corrente| bancaria)|agencia|c/c|dados bancarios|(?:chave )?pix",
    "ENDERECO": r"endereco(?: residencial)?|logradouro|cep",
}
_HEADER = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _HEADERS.items()))
_TABLE = re.compile(r"(?m)^\|.*(?:\n\|.*)+")
_CELL = re.compile(r"\|[ ]*((?:[^|\n]*[^|\n ])?)[ ]*")


def personal_cells(scan: Scan) -> Iterator[Finding]:
    """Only cells with a digit count, so a form's blanks and a second header stay."""
    for table in _TABLE.finditer(scan.plain) if "\n|" in scan.plain else ():
        header, *rows = table[0].split("\n")
        kinds = [found and found.lastgroup for found in map(_HEADER.fullmatch, _CELL.findall(header))]
        position = table.start() + len(header) + 1
        for row in rows if any(kinds) else ():
            for kind, cell in zip(kinds, _CELL.finditer(row), strict=False):
                if kind and re.search(r"\d", cell[1]):
                    yield Finding(position + cell.start(1), position + cell.end(1), kind)
            position += len(row) + 1
