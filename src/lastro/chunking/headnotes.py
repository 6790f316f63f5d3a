"""Keeps a headnote (ementa) one unit, though the CNJ's standard form divides it in four numbered parts.

Alone, "IV. Dispositivo: recurso desprovido" answers nothing, and one decision would fill a page of hits.
"""

import re
from collections.abc import Sequence

from lastro.chunking.labels import fold
from lastro.model import Unit

_NUMERAL = r"(?:[ivx]+\W+)?"
_PART = re.compile(rf"{_NUMERAL}(?:caso em exame|quest\w+ em discussao|razoes de decidir)\b")
# A judgment has a part of this name too, which is no headnote's.
_LAST_PART = re.compile(rf"{_NUMERAL}dispositivo\b")


def with_headnotes_whole(units: Sequence[Unit]) -> tuple[Unit, ...]:
    """Each part joins the catchwords, or the part, before it."""
    joined: list[Unit] = []
    after_a_part = False
    for unit in units:
        name = fold(unit.path[-1]) if unit.path else ""
        is_part = bool(_PART.match(name) or (after_a_part and _LAST_PART.match(name)))
        if is_part and joined and (after_a_part or joined[-1].path == unit.path[:-1]):
            joined[-1] = Unit(joined[-1].start, unit.end, unit.path[:-1])
        else:
            joined.append(unit)
        after_a_part = is_part
    return tuple(joined)
