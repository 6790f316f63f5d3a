"""Checks a search's filters, and turns them into the selection of points that a store takes."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import get_args

from lastro.amounts import amount
from lastro.errors import UsageError
from lastro.folders import folder_name
from lastro.messages import Message
from lastro.model import Kind, Role, Voice
from lastro.search.query import as_indexed
from lastro.settings.metadata import Scalar
from lastro.stores import FILTER_FIELDS, Selection
from lastro.stores.contract import IN_FOLDERS, RANGE_FIELDS, STORED_AS, Bound, Values
from lastro.stores.own_fields import as_keyword

FIXED_VALUES = {
    "kind": get_args(Kind),
    "role": get_args(Role),
    "voice": get_args(Voice),
    "unit_voice": get_args(Voice),
    "revoked_law": ("yes", "no", "unchecked"),
}
PARTING = ("role", IN_FOLDERS, "tags", "partes")
WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")  # fits Qdrant's 64 bits
NUMBER = re.compile(r"-?(?:[0-9]{1,18}(?:[.,][0-9]*)?|[.,][0-9]+)(?:e-[0-9]+)?")
DOTTED_NUMBER = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+(?:[-/][0-9A-Z]+)?")
# The labour and electoral courts drop its leading zeros.
SHORT_CNJ_NUMBER = re.compile(r"[0-9]{1,6}-[0-9]{2}\.[0-9]{4}\.[0-9]\.[0-9]{2}\.[0-9]{4}")
COMPARISON = re.compile(r"(.*?)\s*([<>]=?)")
SIGNS = {">=": "gte", ">": "gt", "<=": "lte", "<": "lt"}
# For a shell or a form, where > and < are awkward.
ALIASES = {"min_coverage": "coverage_score>=", "max_coverage": "coverage_score<="}


def selection_for(filters: Mapping[str, object], own: Collection[str] = ()) -> Selection:
    """The points that pass every filter. A list means any of its values. `own` are the user's fields."""
    if not isinstance(filters, Mapping):
        raise UsageError(Message("search.filters_not_a_map"))
    # The other roles repeat the words of the whole document, and answer nothing.
    any_of: dict[str, Values] = {"role": ["body"]}
    within = []
    for name, wanted in filters.items():
        if comparison := COMPARISON.fullmatch(ALIASES.get(name, str(name))):
            within += [_bound(comparison[1], comparison[2], value) for value in _listed(name, wanted)]
        else:
            any_of[STORED_AS.get(name, name)] = _values(name, wanted, own)
    return Selection(any_of, within=tuple(within))


def in_sight(among: Selection) -> Selection:
    """What the searcher could have asked for: the selection less the filters that only pick a kind of text.

    The others, and the user's own fields, may part one client from another.
    """
    kept = {name: v for name, v in among.any_of.items() if name in PARTING or name not in FILTER_FIELDS}
    return replace(among, any_of=kept, within=())


def check_field(name: str, own: Collection[str]) -> None:
    if name == "coverage_score":
        raise UsageError(Message("search.coverage_takes_bound"))
    if name not in FILTER_FIELDS and name not in own:
        known = ", ".join(dict.fromkeys([*own, *FILTER_FIELDS, *ALIASES]))
        raise UsageError(Message("search.no_such_field", name=name, known=known))


def check_positive(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise UsageError(Message("setup.not_positive", name=name, value=repr(value)))


def _listed(name: str, wanted: object) -> list[object]:
    values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset | range) else [wanted]
    if not values:
        raise UsageError(Message("search.filter_without_value", name=name))
    return values


def _bound(name: str, sign: str, value: object) -> Bound:
    if name not in RANGE_FIELDS:
        raise UsageError(Message("search.not_comparable", name=name, sign=sign, fields=list(RANGE_FIELDS)))
    if not NUMBER.fullmatch(digits := str(value).strip()):
        raise UsageError(Message("search.bound_not_a_number", name=name, value=repr(value)))
    limit = float(digits.replace(",", "."))
    if isinstance(value, str) and name != "coverage_score":
        try:
            amount(digits.removeprefix("-"))
        except ValueError as error:
            raise UsageError(Message("search.bad_bound", name=name, error=error)) from error
    if name == "coverage_score" and not 0 <= limit <= 1:
        raise UsageError(Message("search.coverage_out_of_range", value=repr(value)))
    return Bound(name, SIGNS[sign], limit)


def _values(name: str, wanted: object, own: Collection[str]) -> Values:
    check_field(name, own)
    if name not in FILTER_FIELDS:
        return [_text(name, as_keyword(v) if isinstance(v, Scalar) else v) for v in _listed(name, wanted)]
    if FILTER_FIELDS[name] is int:
        return [_number(name, value) for value in _listed(name, wanted)]
    texts = [_text(name, value) for value in _listed(name, wanted)]
    if name == "folder":
        return list(map(folder_name, texts))
    if name.startswith("numero_"):  # Lastro writes `8078`, and a lawyer `8.078`
        texts += [text.replace(".", "") for text in texts if DOTTED_NUMBER.fullmatch(text)]
        texts += [text.zfill(25) for text in texts if SHORT_CNJ_NUMBER.fullmatch(text)]
    return texts


def _number(name: str, value: object) -> int:
    if not WHOLE_NUMBER.fullmatch(digits := str(value).strip()):
        raise UsageError(Message("search.filter_takes_number", name=name, value=repr(value)))
    return int(digits)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | int | float):
        raise UsageError(Message("setup.filter_not_text", name=name, value=repr(value)))
    if name in FIXED_VALUES and value not in FIXED_VALUES[name]:
        raise UsageError(
            Message("search.no_such_value", name=name, value=value, choices=list(FIXED_VALUES[name]))
        )
    return as_indexed(str(value))
