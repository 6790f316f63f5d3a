"""Reads the numbers, amounts, dates and deadlines of a text, however they are written."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lastro.accents import fold
from lastro.citations.dates import MONTHS
from lastro.citations.quotations.words import Word

_UNITS = {
    spelling: spellings.partition("|")[0]
    for spellings in (
        *("minuto|minutos", "hora|horas|h", "dia|dias", "semana|semanas", "mes|meses", "ano|anos"),
        *("%", "real|reais", "salario|salarios", "aluguel|alugueis|alugueres", "parcela|parcelas"),
    )
    for spelling in spellings.split("|")
}
_MULTIPLES = frozenset(("metade", "dobro", "triplo", "quadruplo", "quintuplo", "decuplo"))
# Deadlines that are written with no number.
_PERIODS = {
    word: (value, unit)
    for words, value, unit in (
        ("quinquidio", "5", "dia"),
        ("decendio", "10", "dia"),
        ("quinzena quinzenal", "15", "dia"),
        ("bimestre bimestral", "2", "mes"),
        ("trimestre trimestral", "3", "mes"),
        ("semestre semestral", "6", "mes"),
        ("bienio bienal", "2", "ano"),
        ("trienio trienal", "3", "ano"),
        ("quinquenio quinquenal", "5", "ano"),
        ("decada decenio decenal", "10", "ano"),
    )
    for word in words.split()
}
# A number after one of these names a place in a text, and measures nothing.
_LABELS = frozenset(("artigo", "paragrafo", "inciso", "clausula", "clausulas", "item", "itens", "capitulo"))
# These are also an article, or a common word: `segundo a lei`, `um terceiro`.
_ALSO_A_WORD = re.compile(r"uma?|(?:primeir|segund|terceir|quart|quint|sext|setim|oitav|non|decim)[oa]s?")
_DATE = re.compile(r"(\d+)-(\d+)-(\d+)")


class Figure(NamedTuple):
    value: str
    # Such as `dia`, `dia util` or `%`. `place` for the number of an article or a clause.
    unit: str
    written: str


def figures_in(text: str, words: Sequence[Word]) -> Iterator[Figure]:
    """`words` are those that `words_in` finds in the text."""
    for index, word in enumerate(words):
        written = text[word.start : word.end]
        if word.key in _MULTIPLES or (word.key in MONTHS and written.lower() != "marco"):
            yield Figure(word.key, "", written)
        elif word.key in _PERIODS:
            yield Figure(*_PERIODS[word.key], written)
        elif word.key[0].isdigit():
            unit = _unit(text, words, index)
            if unit or not _ALSO_A_WORD.fullmatch(fold(written)) or _is_denominator(words, index):
                yield Figure(word.key, unit, written)


def bears_out(found: Sequence[Figure], stated: Figure) -> bool:
    """A bare number may be part of a date, or have a unit in the source. One with a unit must keep it."""
    if stated.unit not in ("", "place"):
        same = (stated.unit, "dia corrido") if stated.unit == "dia" else (stated.unit,)
        # In `inferior a sete nem superior a noventa dias`, the second number gives the first its unit.
        units = [each.unit or later.unit for each, later in pairwise([*found, Figure("", "", "")])]
        return any(
            each.value == stated.value and unit in same for each, unit in zip(found, units, strict=True)
        )
    return any(stated.value in _parts(each.value) and (stated.unit or each.unit != "place") for each in found)


def _parts(value: str) -> tuple[str, ...]:
    if (day := _DATE.fullmatch(value)) and 1 <= int(day[2]) <= len(MONTHS):
        return value, day[1], MONTHS[int(day[2]) - 1], day[3]
    return (value,)


def _is_denominator(words: Sequence[Word], index: int) -> bool:
    """`um quinto`; but `um terceiro` is a person, and a third is `um terço`."""
    return index > 0 and words[index - 1].key.isdigit() and words[index].key not in ("1", "2", "3")


def _unit(text: str, words: Sequence[Word], index: int) -> str:
    if index and words[index - 1].key in _LABELS:
        return "place"
    if text[: words[index].start].rstrip().endswith("R$"):
        return "real"
    after = [word.key for word in words[index + 1 : index + 5]] + [""] * 4
    # In `de 30 a 90 dias`, both are days.
    if after[0] in ("a", "e", "ou") and after[1][:1].isdigit():
        after = after[2:]
    unit = _UNITS.get(after[0], "")
    if unit == "dia" and after[1] in ("util", "uteis"):
        return "dia util"
    return "dia corrido" if unit == "dia" and after[1].startswith("corrido") else unit
