"""Parses the rows of the reference tables into laws, articles, súmulas and ministers' terms."""

import re
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from lastro.citations import cells
from lastro.citations.folding import slug
from lastro.citations.ids import CONSTITUTION, TRANSITIONAL_ACT
from lastro.messages import Message

BINDING = "vinculante"
MODEL_LABELLED = "model-labelled"
_ACRONYMS = ("lc", "ec", "ecr", "mp")

Row = dict[str, str]


@dataclass(frozen=True)
class Law:
    id: str
    # As a lawyer writes it: `Lei 8.078/1990 (CDC)`.
    label: str
    year: int
    signed: date | None
    names: tuple[str, ...]
    last_article: int | None
    status: str
    revoked_by: str
    first_day: date | None
    last_day: date | None
    # The columns that come from a language model's memory. `*` is all of them.
    model_labelled: tuple[str, ...]
    # The day of the page that its status was read from, where that is older than the tables.
    copied: date | None = None

    def is_sourced(self, column: str) -> bool:
        return "*" not in self.model_labelled and column not in self.model_labelled


class Article(NamedTuple):
    law: str
    number: str
    status: str
    revoked_by: str
    sourced: bool


class Sumula(NamedTuple):
    # A court, or `BINDING`.
    series: str
    number: int
    status: str
    area: str
    approved: date | None
    cancelled: date | None
    sourced: bool
    dates_sourced: bool


@dataclass(frozen=True)
class Term:
    """One person's time at one court."""

    court: str
    full_name: str
    usual_name: str
    other_names: tuple[str, ...]
    first_day: date | None
    last_day: date | None
    status: str
    sourced: bool
    dates_sourced: bool

    @property
    def first_year(self) -> int | None:
        return self.first_day.year if self.first_day else None

    @property
    def last_year(self) -> int | None:
        return self.last_day.year if self.last_day else None


def label_of(law_id: str, year: int) -> str:
    """`Lei 8.078/1990` for `lei-8078`."""
    kind, number, reissue = re.split(r"-(\d+)", law_id, maxsplit=1)
    dotted = f"{int(number):,}".replace(",", ".")
    name = kind.upper() if kind in _ACRONYMS else kind.title()
    return f"{name if kind == 'decreto-lei' else name.replace('-', ' ')} {dotted}{reissue.upper()}/{year}"


def read_law(row: Row) -> Law:
    kind = cells.choice(row, "tipo", "constituicao lei lc decreto-lei decreto mp ec")
    year, acronym = cells.whole_number(row, "ano"), row.get("sigla", "")
    names = cells.values(row, "nomes")
    if kind == "constituicao":
        law_id = slug(cells.required(row, "sigla"))
        label = names[0] if names and law_id in (CONSTITUTION, TRANSITIONAL_ACT) else acronym
    else:
        law_id = f"{kind}-{cells.whole_number(row, 'numero')}"
        label = label_of(law_id, year) + (f" ({acronym})" if acronym else "")
    return Law(
        id=law_id,
        label=label,
        year=year,
        signed=cells.day(row, "data"),
        names=(acronym, *names) if acronym else names,
        last_article=cells.whole_number(row, "ultimo_artigo") if row.get("ultimo_artigo") else None,
        status=cells.choice(row, "situacao", "vigente revogada parcialmente_revogada nao_recepcionada"),
        revoked_by=row.get("revogada_por", ""),
        first_day=cells.day(row, "inicio_vigencia"),
        last_day=cells.day(row, "fim_vigencia"),
        model_labelled=cells.values(row, "campos_model_labelled") or (() if _is_sourced(row) else ("*",)),
    )


def read_article(row: Row) -> Article:
    number = cells.required(row, "artigo").lower()
    if not number.isdecimal():
        number = re.sub(r"[.,]00?$|[.º° ]|(?<=\d)o\b", "", number)
        if not re.fullmatch(r"\d+(?:-[a-z]+)*", number):
            raise ValueError(Message("cells.not_an_article", value=row["artigo"]))
    status = cells.choice(row, "situacao", "vigente revogado vetado sem_eficacia incerto")
    return Article(cells.required(row, "lei"), number, status, row.get("revogado_por", ""), _is_sourced(row))


def read_sumula(row: Row) -> Sumula:
    return Sumula(
        series=_series(row),
        number=cells.whole_number(row, "numero"),
        status=cells.choice(row, "situacao", "vigente alterada cancelada revogada superada desconhecida"),
        area=row.get("area", ""),
        approved=cells.day(row, "data_aprovacao"),
        cancelled=cells.day(row, "data_cancelamento"),
        sourced=_is_sourced(row),
        dates_sourced=MODEL_LABELLED not in row.get("fonte", ""),
    )


def read_term(row: Row) -> Term:
    usual_name = cells.required(row, "nome_usual")
    return Term(
        court=cells.court(row),
        full_name=row.get("nome_completo") or usual_name,
        usual_name=usual_name,
        other_names=cells.values(row, "outros_nomes"),
        first_day=cells.period(row, "posse")[0],
        last_day=cells.period(row, "saida")[1],
        status=cells.choice(row, "situacao", "ativo aposentado falecido outro"),
        sourced=_is_sourced(row),
        dates_sourced={"*", "posse", "saida"}.isdisjoint(cells.values(row, "campos_model_labelled")),
    )


def corrected(row: Row, correction: Row) -> Row:
    """The row with the cells that a person filled in, which are then no longer model-labelled."""
    given = {column: value for column, value in correction.items() if value}
    doubted = cells.values(row, "campos_model_labelled")
    still_doubted = [column for column in (row if "*" in doubted else doubted) if column not in given]
    return {**row, "fonte": "", "campos_model_labelled": "|".join(still_doubted), **given}


def law_key(row: Row) -> object:
    return slug(row.get("tipo", "")), cells.whole_number(row, "numero") if row.get("numero") else slug(
        row.get("sigla", "")
    )


def sumula_key(row: Row) -> tuple[str, int]:
    return _series(row), cells.whole_number(row, "numero")


def sumula_cells(series: str) -> tuple[str, str]:
    """The `tribunal` and `vinculante` of a series' rows."""
    return ("STF", "true") if series == BINDING else (series.upper(), "false")


def term_key(row: Row) -> object:
    return cells.court(row), slug(row.get("nome_usual", ""))


def _series(row: Row) -> str:
    return BINDING if cells.is_yes(row, "vinculante") else cells.court(row)


def _is_sourced(row: Row) -> bool:
    return row.get("fonte") != MODEL_LABELLED
