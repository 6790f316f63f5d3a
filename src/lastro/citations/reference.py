"""What is known to exist: the bundled or refreshed tables, a vault's own rows, and its list of cases."""

import hashlib
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lastro.bundled import bundled
from lastro.citations import tables
from lastro.citations.case_list import CASE_LIST, CaseList
from lastro.citations.downloaded import Age, Dates, Downloaded, pointer, read_downloaded
from lastro.citations.folding import slug
from lastro.citations.law_names import LawNames
from lastro.citations.official import WORDING, OfficialWording
from lastro.citations.roster import Roster
from lastro.citations.series_table import SeriesTable
from lastro.citations.sheets import Entry, header_of, read_sheet
from lastro.citations.tables import Law, Row, Sumula
from lastro.errors import InputError
from lastro.messages import Message
from lastro.settings import Settings

if TYPE_CHECKING:
    from lastro.citations.provisions import Provisions

FOLDER = "reference"
LAWS, ARTICLES, SUMULAS, MINISTERS = TABLES = ("leis.csv", "artigos.csv", "sumulas.csv", "ministros.csv")
PROVISIONS = "dispositivos.csv"
COVERAGE = "coverage.toml"
# The one series of a table that is not divided.
ALL = "all"
# The tables that are refreshed with another, and so have its dates.
COMPANIONS = {
    LAWS: "dispositivos.csv",
    "controle.csv": "dispositivos.csv",
    "revogacoes.csv": "dispositivos.csv",
    "dispositivos_leis.csv": "dispositivos.csv",
    "sumulas_itens.csv": SUMULAS,
    "faixas.csv": "normas.csv",
}
# The tables whose date is that of the data as a whole. A feed brings the others forward without these.
_MAIN_TABLES = (SUMULAS, PROVISIONS)

Table = TypeVar("Table")

_LAW_KEY = re.compile(r"(?P<id>[a-z-]+-\d+(?:-\d{1,2}|-[a-z])?)-(?P<year>\d{4})")


class Reference:
    """A vault's row corrects the bundled one for the same thing. Bundled tables are read on first use."""

    def __init__(self, own: Path) -> None:
        self._bundled = bundled("include") / FOLDER
        self._own = own
        coverage = read_coverage()
        self.downloaded = read_downloaded()
        self._refreshed = refreshed_tables(self.downloaded, coverage["dates"])
        # The downloaded tables that an upgrade of Lastro has overtaken.
        self.superseded = sorted(self.downloaded.dates.keys() - self._refreshed) if self.downloaded else []
        self.dates: Dates = coverage["dates"] | self._refreshed
        # A revocation of a law or a súmula that has no date is known to have happened by this day.
        self.current_to: date = max(day for name in _MAIN_TABLES for day in self.dates[name].values())
        self.ministers_sourced_since: dict[str, int] = coverage["ministers_sourced_since"]
        # The series that are listed in full. A vault's few rows make no such series.
        self.complete_sumulas: list[str] = coverage["complete_sumulas"]
        shared = [self.downloaded.folder / CASE_LIST] if self.downloaded else []
        self.cases = CaseList(own / CASE_LIST, *shared)
        self.official = OfficialWording(self.downloaded.folder / WORDING if self.downloaded else None)
        self._loaded: dict[object, Any] = {}
        # A mistake in a vault's row shows at once, and not when some text happens to need the table.
        names = ("laws", "provisions", "sumulas", "roster", "provisions")
        for table, name in zip((*TABLES, PROVISIONS), names, strict=True):
            if (own / table).exists():
                getattr(self, name)

    def file(self, name: str) -> Path:
        """A table as `lastro reference update` refreshed it, else as it is bundled."""
        if (
            self.downloaded
            and COMPANIONS.get(name, name) in self._refreshed
            and name in self.downloaded.files
        ):
            return self.downloaded.folder / name
        return self._bundled / name

    def date_of(self, table: str, series: str | None = None) -> date:
        """The day to which a series of a table is current: `date_of("temas.csv", "stj")`.

        For the table as a whole, or a series that has no date of its own, it is that of the oldest.
        """
        days = self.dates[COMPANIONS.get(table, table)]
        return days.get(series or ALL) or min(days.values())

    @cached_property
    def age(self) -> Age:
        wording = self.downloaded.wording_date if self.downloaded else None
        return Age(self.current_to, wording, {table: self.date_of(table) for table in self.dates})

    def own_file(self, name: str) -> Path:
        """Where a vault keeps its own rows of a table, if it has any."""
        return self._own / name

    def table(self, load: Callable[["Reference"], Table]) -> Table:
        """What `load` makes of this data, made on first use: `reference.table(Temas)`."""
        if load not in self._loaded:
            self._loaded[load] = load(self)
        table: Table = self._loaded[load]
        return table

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.cases.fingerprint.encode())
        digest.update(self.downloaded.fingerprint.encode() if self.downloaded else b"")
        for file in (*_text_files(self._bundled), *_text_files(self._own)):
            digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()[:16]

    @cached_property
    def laws(self) -> dict[str, Law]:
        return {law.id: law for law in self._rows(LAWS, tables.read_law, tables.law_key)}

    @cached_property
    def law_names(self) -> LawNames:
        return LawNames(self.laws.values())

    @cached_property
    def provisions(self) -> "Provisions":
        from lastro.citations.provisions import Provisions

        return Provisions(self)

    @cached_property
    def sumulas(self) -> SeriesTable[Sumula]:
        files = self.file(SUMULAS), self.own_file(SUMULAS)
        return SeriesTable(*files, tables.read_sumula, tables.sumula_key, tables.sumula_cells)

    @cached_property
    def roster(self) -> Roster:
        sitting = read_sheet(self.file("ministros_tst_stm.csv"), tables.read_term)
        return Roster([*sitting, *self._rows(MINISTERS, tables.read_term, tables.term_key)])

    def is_loose_name(self, id: str) -> bool:
        """Whether the id is of a law known by no number, row or article, as `Lei Seca` or `Lei Civil` is."""
        return id not in self.laws and not re.search(r"\d", id)

    def law_by_key(self, key: str) -> Law | None:
        """By how the tables name a law: `CDC`, `lei-8078-1990` or its id."""
        law_id, year = split_key(key)
        if law := self.laws.get(law_id):
            return law if year in (None, law.year) else None
        return next((law for law in self.laws.values() if law.names and slug(law.names[0]) == law_id), None)

    def _rows(
        self, table: str, read_row: Callable[[Row], Entry], key: Callable[[Row], object] | None = None
    ) -> Iterator[Entry]:
        """The bundled rows, then the vault's. With a `key`, those inherit the cells that they leave empty."""
        included, own = self.file(table), self.own_file(table)
        yield from read_sheet(included, read_row)
        if not own.exists():
            return
        earlier = {key(row): row for row in read_sheet(included, dict)} if key else {}

        def read_correction(row: Row) -> Entry:
            return read_row(tables.corrected(earlier.get(key(row) if key else None, {}), row))

        yield from read_sheet(own, read_correction, header_of(included))


def split_key(key: str) -> tuple[str, int | None]:
    """`lei-8078-1990` as an id and a year."""
    parts = _LAW_KEY.fullmatch(name := slug(key))
    return (parts["id"], int(parts["year"])) if parts else (name, None)


def load_reference(settings: Settings) -> Reference:
    """Loads the reference tables, cached until one of their files changes."""
    included, own = bundled("include") / FOLDER, settings.vault / FOLDER
    for file in own.glob("*.xls*"):
        if (included / f"{file.stem}.csv").exists() and not file.with_suffix(".csv").exists():
            raise InputError(
                str(file), Message("files.workbook_not_read"), Message("files.save_as_csv", stem=file.stem)
            )
    files = [*_text_files(included), *_text_files(own), own / CASE_LIST]
    return _load(own, (pointer(), *((file.name, _state(file)) for file in files)))


def read_coverage() -> dict[str, Any]:
    return tomllib.loads((bundled("include") / FOLDER / COVERAGE).read_text(encoding="utf-8"))


def refreshed_tables(downloaded: Downloaded | None, included: Dates) -> Dates:
    """The dates of the downloaded tables that are in use: none may hide what an upgrade of Lastro brought."""
    if downloaded is None:
        return {}
    folder = bundled("include") / FOLDER
    corrected = {
        COMPANIONS.get(name, name)
        for name, size in downloaded.merged_with.items()
        if _state(folder / name)[1:2] != (size,)
    }

    def is_used(table: str, days: dict[str, date]) -> bool:
        if table not in included or any(
            days.get(name, date.min) < day for name, day in included[table].items()
        ):
            return False
        return days != included[table] or table not in corrected

    return {table: days for table, days in downloaded.dates.items() if is_used(table, days)}


@lru_cache(maxsize=8)
def _load(own: Path, _states: object) -> Reference:
    return Reference(own)


def _text_files(folder: Path) -> list[Path]:
    files = (*folder.glob("*.csv"), folder / COVERAGE)
    # Only a search reads the glossary: an edit to it must not have every document verified again.
    return sorted(file for file in files if file.is_file() and file.name != "glossario.csv")


def _state(file: Path) -> tuple[int, ...]:
    if not file.exists():
        return ()
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
