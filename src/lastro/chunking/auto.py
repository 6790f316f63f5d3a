"""The auto strategy: follows the structure, and cuts long stretches that have none as measured best.

In such a stretch, hits of about 500 tokens bring more of an answer within a budget than whole chunks do. So
only the units are made smaller. The chunks stay as `structural` cuts them, and an LLM is paid for no more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lastro.chunking.blocks import blocks_of
from lastro.chunking.by_sentence import sentence_spans
from lastro.chunking.headnotes import with_headnotes_whole
from lastro.chunking.outline import Section, outline_of
from lastro.chunking.spans import held_by
from lastro.chunking.structural import structural_chunks
from lastro.model import Chunk, Unit

# A section longer than this, with no heading, article or clause in it, is a stretch.
STRETCH_CHARS = 8_000
UNIT_CHARS = 2_000

# What a reader would call each kind of place, in the singular and in the plural. Any other is a heading.
_NOUNS = {
    "article": ("article", "articles"),
    "clause": ("clause", "clauses"),
    "decision_part": ("part of a decision", "parts of a decision"),
}
_HEADINGS = ("heading", "headings")


def auto_chunks(body: str, limit: int) -> tuple[list[Chunk], tuple[str, ...], str]:
    """The chunks, the strategies that cut them, and why."""
    chunks, by, because = _with_stretches_cut(body, limit)
    return [replace(chunk, units=with_headnotes_whole(chunk.units)) for chunk in chunks], by, because


def _with_stretches_cut(body: str, limit: int) -> tuple[list[Chunk], tuple[str, ...], str]:
    sections = outline_of(body)
    chunks = structural_chunks(body, sections, limit)
    because = f"it has {_structure(sections)}"
    if loose := sum(section.end - section.start for section in sections if _is_stretch(section)):
        finer = [replace(chunk, units=tuple(_units(chunk, sections))) for chunk in chunks]
        if finer != chunks:
            share = f"{max(loose / len(body), 0.01):.0%} of it is in long stretches with no structure"
            return finer, ("structural", "sentence"), f"{because}, and {share}"
    return chunks, ("structural",), because


def _is_stretch(section: Section) -> bool:
    return section.end - section.start > STRETCH_CHARS and section.role == "body" and not section.provision


def _units(chunk: Chunk, sections: Sequence[Section]) -> Iterator[Unit]:
    for unit, section in zip(chunk.units, held_by(sections, chunk.start, chunk.end), strict=True):
        if unit.end - unit.start > UNIT_CHARS and _is_stretch(section) and _is_prose(chunk.text, unit):
            spans = sentence_spans(chunk.text, UNIT_CHARS, (unit.start, unit.end))
            yield from (Unit(start, end, unit.path) for start, end in spans)
        else:
            yield unit


def _is_prose(text: str, unit: Unit) -> bool:
    """A table is not to be parted from its header."""
    return all(block.form in ("text", "footnote") for block in blocks_of(text, unit.start, unit.end))


def _structure(sections: Sequence[Section]) -> str:
    kinds = {place.block: place.kind for section in sections for place in section.places}
    counts = Counter(_NOUNS.get(kind, _HEADINGS) for kind in kinds.values())
    found = [f"{count:,} {nouns[count > 1]}" for nouns, count in counts.most_common()]
    return " and ".join(filter(None, [", ".join(found[:-1]), *found[-1:]])) or "no heading"
