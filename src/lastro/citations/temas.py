"""The table of the STF's temas de repercussão geral and the STJ's temas repetitivos."""

import re
from datetime import date
from typing import NamedTuple

from lastro.citations import cells
from lastro.citations.ids import case_id
from lastro.citations.reference import Reference
from lastro.citations.series_table import SeriesTable
from lastro.citations.tables import Row
from lastro.messages import Message

TEMAS = "temas.csv"
COURTS = ("stf", "stj")

_STATUSES = "transitado julgado pendente sobrestado em_revisao revisado cancelado sem_repercussao"
_CASE = re.compile(r"(?P<class>[A-Za-z]+) ?(?P<number>\d[\d.]*)(?: ?/ ?(?P<state>[A-Z]{2})\b)?")
# A case keeps its number when the court admits the appeal, and so changes its class.
_ADMITTED = {"are": "re", "aresp": "resp"}


class Tema(NamedTuple):
    court: str
    number: int
    status: str
    has_thesis: bool
    # The id of the leading case, its state, and the case as a lawyer writes it. Empty if unknown.
    case: str
    state: str
    case_label: str
    # Who holds the case now, which may not be who held it when it was decided.
    rapporteur: str | None
    panel: str
    # At the STF, the days of the ruling on repercussão geral and of the thesis.
    affected: date | None
    decided: date | None

    @property
    def label(self) -> str:
        return tema_label(self.court, self.number)

    def is_led_by(self, case: str) -> bool:
        return _admitted(self.case) == _admitted(case)


class Temas(SeriesTable[Tema]):
    def __init__(self, reference: Reference) -> None:
        files = reference.file(TEMAS), reference.own_file(TEMAS)
        super().__init__(*files, _read_tema, _key, lambda court: (court.upper(),))

    def led_by(self, case: str) -> list[Tema]:
        """The temas whose leading case has this id, such as `resp-1568244`."""
        number = case.rpartition("-")[2]
        # Its state follows it, or the next cell.
        rows = [row for end in "/," for row in self.table.containing(f" {number}{end}")]
        listed = {self.get(*key) for key in (*map(_key, rows), *self.own)}
        return sorted((tema for tema in listed if tema and tema.is_led_by(case)), key=lambda tema: tema[:2])


def tema_label(court: str, number: int) -> str:
    return f"Tema {number:,}/{court.upper()}".replace(",", ".")


def _admitted(case: str) -> tuple[str, str]:
    case_class, _, number = case.partition("-")
    return _ADMITTED.get(case_class, case_class), number


def _key(row: Row) -> tuple[str, int]:
    return cells.court(row), cells.whole_number(row, "numero")


def _read_tema(row: Row) -> Tema:
    status = cells.choice(row, "situacao", _STATUSES)
    # The STF's export says "no" of a repercussão geral that is still being voted on.
    if status == "sem_repercussao" and row.get("situacao_oficial") == "em_julgamento":
        status = "pendente"
    if not (case := _CASE.match(row.get("processo", ""))) and row.get("processo"):
        raise ValueError(Message("cells.not_a_case", value=row["processo"]))
    number = int(case["number"].replace(".", "")) if case else 0
    rapporteur = row.get("relator", "").partition(" (")[0]
    return Tema(
        *_key(row),
        status=status,
        has_thesis=cells.is_yes(row, "tem_tese"),
        case=case_id(case["class"].lower(), str(number)) if case else "",
        state=(case["state"] or "").lower() if case else "",
        case_label=f"{case['class']} {number:,}".replace(",", ".") if case else "",
        rapporteur=rapporteur if rapporteur and "presidente" not in rapporteur.lower() else None,
        panel=row.get("orgao", ""),
        affected=cells.day(row, "data_afetacao"),
        decided=cells.day(row, "data_julgamento"),
    )
