"""Two versions of a text as one, for a template: what went, what came, and a little of what stayed."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from lastro.vault.word_diff import Change, changes_between

CONTEXT_CHARS = 120


class Stretch(NamedTuple):
    # A `gap` stands for unchanged text that is left out.
    kind: Literal["same", "removed", "added", "gap"]
    text: str = ""


def compared(old: str, new: str) -> list[Stretch]:
    """
    >>> [tuple(each) for each in compared("De três meses.", "De dois meses.")]
    [('same', 'De '), ('removed', 'três'), ('added', 'dois'), ('same', ' meses.')]
    """
    return around(old, new, changes_between(old, new))


def around(old: str, new: str, changes: Sequence[Change]) -> list[Stretch]:
    """With an empty `old`, only what came is shown."""
    stretches, position = list[Stretch](), 0
    for number, (old_start, old_end, start, end) in enumerate(changes):
        removed, added = old[old_start:old_end], new[start:end]
        space = int(all(text.startswith(" ") for text in (removed, added) if text))
        stretches += _unchanged(new[position:start] + " " * space, follows=number > 0, leads=True)
        stretches += Stretch("removed", removed[space:]), Stretch("added", added[space:])
        position = end
    stretches += _unchanged(new[position:], follows=True, leads=False)
    return [each for each in stretches if each.text or each.kind == "gap"]


def _unchanged(text: str, follows: bool, leads: bool) -> Iterator[Stretch]:
    """Only the words that follow a change, or lead up to one."""
    if len(text) <= CONTEXT_CHARS * (follows + leads + 1):
        yield Stretch("same", text)
        return
    if follows:
        yield Stretch("same", text[:CONTEXT_CHARS].rpartition(" ")[0])
    yield Stretch("gap")
    if leads:
        yield Stretch("same", text[-CONTEXT_CHARS:].partition(" ")[2])
