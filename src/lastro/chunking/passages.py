"""Cuts the units of a chunk into passages that, with their prefix, fit the embedding model's window."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from math import inf
from typing import NamedTuple

from lastro.chunking.blocks import Block, blocks_of, plain
from lastro.chunking.prefix import context_prefix, topic_of, with_columns, with_sentence
from lastro.chunking.seams import Seam, Strength, end_before, header_end, seams_of
from lastro.model import Passage, Tokenizer, Unit
from lastro.settings import ChunkingSettings

# A span with more characters than this for each token of room is taken apart without being measured. That
# spares the tokenizer, and does no harm: pieces that fit together are joined again.
_CHARS_PER_TOKEN = 5
# What a cut costs, where one more passage costs 1. Cuts between paragraphs are free.
_CUT_COSTS: dict[int, float] = {
    Strength.ATTACHED: 0.15,
    Strength.ROW: 0.1,
    Strength.SENTENCE: 0.2,
    Strength.LINE: 0.4,
    Strength.SEMICOLON: 0.3,
    Strength.COMMA: 0.45,
    Strength.WORD: 0.7,
    Strength.AFTER_TITLE: 0.9,
    Strength.TITLE_WORD: 0.9,
    Strength.GRAPHEME: 0.95,
    Strength.CHARACTER: 0.95,
}
_IMBALANCE_COST = 0.5
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class _Heading(NamedTuple):
    """The prefix of the passages that start within a span, and the tokens that it leaves them."""

    start: int
    end: int
    prefix: str
    room: int


def passages_of(
    text: str,
    units: Sequence[Unit],
    title: str,
    tokenizer: Tokenizer,
    settings: ChunkingSettings,
    context: str | None = None,
) -> list[Passage]:
    """Passages, in order, that hold every character of the units but white space.

    `context` is a sentence about the chunk, which joins the prefix.
    """
    return [
        passage for unit in units for passage in _Cutter(text, unit, title, tokenizer, settings).cut(context)
    ]


def span_of(topic: str, text: str) -> str:
    """What a model that reads whole units is given."""
    return f"{topic}\n{text}" if topic else text


class _Cutter:
    """Cuts one unit."""

    def __init__(
        self, text: str, unit: Unit, title: str, tokenizer: Tokenizer, settings: ChunkingSettings
    ) -> None:
        self.text, self.unit, self.title, self.tokenizer = text, unit, title, tokenizer
        self.settings = settings
        self.most_tokens = settings.passage_tokens
        self.prefix_limit = min(settings.prefix_tokens, tokenizer.window // 2)
        self.count = cache(tokenizer.count)

    def cut(self, context: str | None) -> list[Passage]:
        blocks = blocks_of(self.text, self.unit.start, self.unit.end)
        if not blocks:
            return []
        start, end, prefix = blocks[0].start, blocks[-1].end, self.prefix(context)
        tables = [self.table_heading(block) for block in blocks if block.form == "table"]
        passages = self.fitted(blocks, [*filter(None, tables), self.heading(start, end, prefix)], 1.0)
        return list(self.spanned(passages)) if self.tokenizer.by_unit else passages

    def spanned(self, passages: list[Passage]) -> Iterator[Passage]:
        """Gives each passage its unit as a span. A unit over the window is read a windowful at a time."""

        def span(first: int, stop: int) -> str:
            return span_of(passages[first].topic, self.text[passages[first].start : passages[stop - 1].end])

        first = 0
        while first < len(passages):
            stop = first + 1
            while stop < len(passages) and self.count(span(first, stop + 1)) <= self.tokenizer.window:
                stop += 1
            shared = span(first, stop)
            yield from (replace(passage, span=shared) for passage in passages[first:stop])
            first = stop

    def prefix(self, context: str | None) -> str:
        if not self.settings.prefix:
            return ""
        if not (context and context.strip()):
            return self.place(self.prefix_limit)
        # The sentence was paid for: it gets most of the half of the window that a prefix may take.
        place = self.place(min(self.prefix_limit, self.tokenizer.window // 5))
        return with_sentence(place, context, self.tokenizer, self.tokenizer.window // 2)

    def place(self, limit: int) -> str:
        return context_prefix(self.title, self.unit.path, self.tokenizer, limit)

    def heading(self, start: int, end: int, prefix: str) -> _Heading:
        return _Heading(start, end, prefix, min(self.most_tokens, self.tokenizer.window - self.count(prefix)))

    def table_heading(self, table: Block) -> _Heading | None:
        if not self.settings.prefix or (first_row := header_end(self.text, table)) is None:
            return None
        header = self.text[table.start : first_row].partition("\n")[0]
        columns = [name for cell in _CELL_BORDER.split(header) if (name := plain(cell))]
        place = self.place(self.prefix_limit // 2)
        return self.heading(
            first_row, table.end, with_columns(place, columns, self.tokenizer, self.prefix_limit)
        )

    def fitted(self, blocks: list[Block], headings: list[_Heading], share: float) -> list[Passage]:
        """Plans by adding up the tokens of pieces, then measures each passage as the model will see it."""
        passages: list[Passage] = []
        for start, end in self.planned(blocks, headings, share):
            heading = _heading_at(headings, start)
            topic = topic_of(heading.prefix, self.unit.path)
            passage = Passage(self.text[start:end], start, end, heading.prefix, self.unit, topic)
            if self.fits(passage) or end - start == 1:
                passages.append(passage)
            else:
                passages += self.fitted(blocks_of(self.text, start, end), headings, share * 0.85)
        return passages

    def fits(self, passage: Passage) -> bool:
        indexed = self.count(passage.indexed)
        clearly_short = indexed - self.count(passage.prefix) < self.most_tokens - 4
        return indexed <= self.tokenizer.window and (
            clearly_short or self.count(passage.text) <= self.most_tokens
        )

    def planned(self, blocks: list[Block], headings: list[_Heading], share: float) -> list[tuple[int, int]]:
        def room_at(start: int) -> float:
            return _heading_at(headings, start).room * share

        def too_long(start: int, end: int) -> bool:
            room = room_at(start)
            return end - start > room * _CHARS_PER_TOKEN or self.count(self.text[start:end]) > room

        seams = [Seam(blocks[0].start, Strength.UNIT), *seams_of(self.text, blocks, too_long)]
        ends = [*(end_before(self.text, seam.offset) for seam in seams[1:]), blocks[-1].end]
        if len(seams) == 1:
            return [(seams[0].offset, ends[0])]
        tokens = [self.count(self.text[seam.offset : end]) for seam, end in zip(seams, ends, strict=True)]
        groups = _cheapest_groups(seams, tokens, [room_at(seam.offset) for seam in seams])
        return [(seams[first].offset, ends[last]) for first, last in groups]


def _heading_at(headings: list[_Heading], offset: int) -> _Heading:
    return next(heading for heading in headings if heading.start <= offset < heading.end)


def _cheapest_groups(seams: list[Seam], tokens: list[int], rooms: list[float]) -> list[tuple[int, int]]:
    """The first and last piece of each passage: few passages, cut at natural places, and alike in size."""
    # A piece that the tokenizer drops still takes up a place, which keeps the search short.
    totals = [0, *accumulate(max(count, 1) for count in tokens)]
    costs = [0.0] + [inf] * len(seams)
    firsts = [0] * (len(seams) + 1)
    for first, (seam, room) in enumerate(zip(seams, rooms, strict=True)):
        opening = costs[first] + 1 + _CUT_COSTS.get(seam.strength, 0)
        for stop in range(first + 1, len(seams) + 1):
            spare = 1 - (totals[stop] - totals[first]) / room
            if spare < 0 and stop > first + 1:
                break
            if (cost := opening + _IMBALANCE_COST * max(spare, 0) ** 2) < costs[stop]:
                costs[stop], firsts[stop] = cost, first
    groups: list[tuple[int, int]] = []
    stop = len(seams)
    while stop:
        groups.append((firsts[stop], stop - 1))
        stop = firsts[stop]
    return groups[::-1]
