"""Marks the units of a decision that a question about its case gets first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from lastro.accents import fold
from lastro.citations.folding import slug
from lastro.decisions.case_keys import (
    ANY_CLASS,
    HEADNOTE,
    HOLDING,
    NO_CLASS,
    REST_OF_HEADNOTE,
    case_key,
    class_and_number,
)
from lastro.pipeline.views.fact_fields import voice_payload, voices_in
from lastro.pipeline.views.points import units_in
from lastro.vault.documents import ChunkFile
from lastro.vault.manifest import UnitEntry

# Fewer characters than this in one voice are a heading, or a word that leads to a quotation.
_SHORTEST_TURN = 40


def case_keys(facts: Mapping[str, Any], legal_ids: Iterable[str]) -> list[str]:
    cases = [class_and_number(id) for id in legal_ids]
    if number := facts["numero_processo"]:
        cases.append((slug(str(facts["classe"] or "")) or NO_CLASS, str(number)))
        # `/001` tells an appeal within the case, and people leave it out.
        cases.append((cases[-1][0], re.sub(r"/\d{3,5}$", "", str(number))))
    cases += [
        ("acordao", str(facts["numero_acordao"] or "")),
        (ANY_CLASS, str(facts["numeroRegistro"] or "")),
    ]
    keys = (case_key(one, number) for own, number in cases for one in (own, ANY_CLASS))
    return sorted({key for key in keys if key[-1].isdigit()})


def holding_records(files: Sequence[ChunkFile], keys: Sequence[str]) -> list[dict[str, Any]]:
    """For each unit of the files, the keys by which it is found."""
    units = [_unit_of(file, unit) for file in files for unit in units_in(file)]
    first = _summary(units)
    rest = takewhile(
        lambda n: units[n].is_holding and units[n].name == units[first].name, range(first + 1, len(units))
    )
    ranks = {n: HOLDING for n, unit in enumerate(units) if unit.is_holding}
    ranks |= dict.fromkeys(rest if "ementa" in units[first].name else (), REST_OF_HEADNOTE)
    ranks |= {first: HEADNOTE} if "holding" in units[first].voices else {}
    return [
        {"cases": [key + ranks[n] for key in keys]} if keys and n in ranks else {} for n in range(len(units))
    ]


class _Unit(NamedTuple):
    name: str
    # Most of it is.
    is_holding: bool
    # All that speak in it, in order.
    voices: list[str]


def _unit_of(file: ChunkFile, unit: UnitEntry) -> _Unit:
    name, span, voices = fold(" ".join(unit.path)), (unit.start, unit.end), voices_in(file)
    if given := file.readable_fields.get("voice"):
        return _Unit(name, given == "holding", [given])
    ends = [*(one.offset for one in voices[1:]), len(file.body)]
    speaking = [
        one.voice
        for one, end in zip(voices, ends, strict=False)
        if min(end, unit.end) - max(one.offset, unit.start) >= _SHORTEST_TURN
    ]
    return _Unit(name, voice_payload(voices, span, span).get("unit_voice") == "holding", [*speaking])


def _summary(units: Sequence[_Unit]) -> int:
    """The ementa, which with no heading is what the court says before its report. Else what it says last."""
    own = [number for number, unit in enumerate(units) if "holding" in unit.voices]

    def named(part: str) -> list[int]:
        return [number for number in own if re.search(rf"\b{part}\b", units[number].name)]

    spoken = [voice for unit in units for voice in unit.voices if voice != "formal"]
    opening = own[:1] if spoken[:1] == ["holding"] and "report" in spoken else []
    return (named("ementa") or named("dispositivo") or opening or own[-1:] or [0])[0]
