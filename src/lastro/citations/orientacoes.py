"""The table of the TST's orientações jurisprudenciais."""

from lastro.citations import cells
from lastro.citations.folding import slug
from lastro.citations.reference import Reference
from lastro.citations.series_table import SeriesTable
from lastro.citations.tables import Row
from lastro.messages import Message

ORIENTACOES = "orientacoes.csv"
# A section's name in ids -> its name in the table, and as lawyers write it.
SECTIONS = {
    "sbdi1": ("SBDI-1", "SBDI-1"),
    "sbdi1t": ("SBDI-1-T", "SBDI-1 Transitória"),
    "sbdi2": ("SBDI-2", "SBDI-2"),
    "sdc": ("SDC", "SDC"),
    "pleno": ("TP-OE", "Pleno"),
}


class Orientacoes(SeriesTable[str]):
    """The status of each, by section and number: `vigente` or `cancelada`."""

    def __init__(self, reference: Reference) -> None:
        files = reference.file(ORIENTACOES), reference.own_file(ORIENTACOES)
        super().__init__(*files, _status, _key, lambda section: ("TST", SECTIONS[section][0]))


def orientacao_label(section: str, number: int) -> str:
    return f"OJ {number}/{SECTIONS[section][1]}"


def _status(row: Row) -> str:
    return cells.choice(row, "situacao", "vigente cancelada")


def _key(row: Row) -> tuple[str, int]:
    if slug(row.get("tribunal", "")) not in ("", "tst"):
        raise ValueError(Message("cells.not_the_tst", value=row["tribunal"]))
    sections = {cell: section for section, (cell, _) in SECTIONS.items()}
    return sections[cells.choice(row, "orgao", " ".join(sections))], cells.whole_number(row, "numero")
