"""Compares a quotation with one copy of its source, word by word, and lists where they differ."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from lastro.citations.quotations.align import Run, align, negation_before
from lastro.citations.quotations.texts import Part, Quoted, Source
from lastro.citations.quotations.variants import Side, Weight, weigh
from lastro.citations.quotations.words import NEGATIONS, Span, plain_words

# The most words that are compared one by one inside a gap, and that a name takes when it is written out.
_SMALL_GAP, _LONGEST_NAME = 40, 8
# What stands for a person in a masked source.
_MASKED = re.compile(r"\W*\[[A-Z_]+_\d+\]\W*")


class Gap(NamedTuple):
    """Words that differ, by their offsets in each text."""

    quoted: Span
    source: Span
    weight: Weight
    # The index of the source's word at which it stands.
    place: int


@dataclass(frozen=True)
class Comparison:
    quoted: Quoted
    source: Source
    runs: list[Run]
    gaps: list[Gap]

    @property
    def is_faithful(self) -> bool:
        slips = sum(gap.weight == Weight.SLIP for gap in self.gaps)
        return bool(self.runs) and slips == len(self.gaps) and slips <= 1 + len(self.quoted.words) // 10

    @property
    def shared(self) -> int:
        """How many words are the source's, leaving out lone ones, which any two texts have in common."""
        return sum(run.length for run in self.runs if run.length > 1 or self.is_faithful)

    @property
    def share(self) -> float:
        return 1 if self.is_faithful else self.shared / max(len(self.quoted.words), 1)

    @property
    def parts(self) -> list[Part]:
        """Those that the quotation's words come from."""
        runs = [run for run in self.runs if run.length > 1 or self.is_faithful] or self.runs
        places = (index for run in runs for index in range(run.source, run.source_end))
        return list(dict.fromkeys(map(self.source.part_at, places)))


def compare(quoted: Quoted, source: Source, is_cited: Callable[[Part], bool], negated: bool) -> Comparison:
    """`negated` says that the writer's own words before the quotation carry a negation."""
    runs = align(quoted, source, is_cited)
    gaps = _Gaps(quoted, source).of(runs, negated) if runs else []
    return Comparison(quoted, source, runs, sorted(gap for gap in gaps if gap.weight))


class _Gaps:
    """A range here is of indexes of words: `ours` in the quotation, and `theirs` in the source."""

    def __init__(self, quoted: Quoted, source: Source) -> None:
        self.quoted, self.source = quoted, source

    def of(self, runs: list[Run], negated: bool) -> list[Gap]:
        ends = [Run(0, 0, 0), *runs, Run(len(self.quoted.words), len(self.source.words), 0)]
        gaps: list[Gap] = []
        for before, after in pairwise(ends):
            ours, theirs = range(before.quoted_end, after.quoted), range(before.source_end, after.source)
            cuts = self.quoted.cuts
            if inside := cuts[bisect_left(cuts, ours.start) : bisect_right(cuts, ours.stop)]:
                gaps += self._omission(ours, theirs, inside, negated)
            else:
                gaps += self._unmarked(ours, theirs)
        for run in runs:
            gaps += self._details(run)
        # `aplica-se` for `se aplica`. With no hyphen it may be the `se` of a condition.
        pronouns = [gap for gap in gaps if self._differing(gap) == ["se"]]
        if any(self._is_hyphenated(gap) for gap in pronouns):
            gaps = [gap._replace(weight=Weight.SLIP) if gap in pronouns else gap for gap in gaps]
        return [*gaps, *self._negating_brackets(runs)]

    def _omission(self, ours: range, theirs: range, cuts: list[int], negated: bool) -> Iterator[Gap]:
        """At an ellipsis or at either end, where the source may say more."""
        tail, head = range(ours.start, cuts[0]), range(cuts[-1], ours.stop)
        if tail:
            yield from self._edge(tail, theirs, is_tail=True)
        for start, end in pairwise(cuts):
            omitted = self._plain(self.source, theirs, with_neighbours=True)
            if self._plain(self.quoted, range(start, end)) not in omitted:
                yield self._gap(range(start, end), theirs[:0], Weight.CHANGE)
        if head and not (head.start == 0 and self._is_heading(head)):
            yield from self._edge(head, theirs, is_tail=False)
        elif ours.stop < len(self.quoted.words) and not (negated and ours.stop == 0):
            yield from self._lost_negation(ours.stop, theirs)

    def _edge(self, ours: range, theirs: range, is_tail: bool) -> list[Gap]:
        """Words at one end of a fragment, against as many of the source's as suit them best."""
        # A fragment may stop inside what is one word in the source: a date, a name, a note.
        near = theirs[: len(ours) + 1] if is_tail else theirs[-len(ours) - 1 :]
        written, around = self._plain(self.quoted, ours), self._plain(self.source, near)
        is_cut_short = around.startswith(written) if is_tail else around.endswith(written)
        edge = theirs[:0] if is_tail else theirs[len(theirs) :]
        if is_cut_short or self._is_marking(self.quoted, ours, self.source, edge):
            return []
        if all(self.quoted.words[index].aside for index in ours) and is_tail and len(ours) > 1:
            return []  # a reference inside the quotation marks
        if is_tail and self._is_page_furniture(ours, theirs.start):
            return [self._gap(ours, edge, Weight.SLIP)]

        def window(count: int) -> range:
            return theirs[:count] if is_tail else theirs[max(len(theirs) - count, 0) :]

        # An acronym stands for several words, and a name for one.
        most = len(ours) + (_LONGEST_NAME if len(ours) <= 2 else 2)
        counts = [len(ours), *range(most if len(ours) <= _LONGEST_NAME else 0)]
        best = min(map(window, counts), key=lambda words: self._weight(ours, words))
        gaps = list(self._replaced(ours, self._within_line(ours, best, is_tail)))
        if not is_tail and all(gap.weight < Weight.CHANGE for gap in gaps):
            gaps += self._lost_negation(ours.stop, theirs)
        return gaps

    def _within_line(self, ours: range, theirs: range, is_tail: bool) -> range:
        """Words that are all different replace the end of the source's line, and not the next line too."""
        starts = [index for index in theirs[1:] if index in self.source.opens_line]
        shared = {self.quoted.keys[index] for index in ours} & {self.source.keys[index] for index in theirs}
        if not starts or shared or self._weight(ours, theirs) < Weight.CHANGE:
            return theirs
        return range(theirs.start, starts[0]) if is_tail else range(starts[-1], theirs.stop)

    def _lost_negation(self, index: int, omitted: range) -> Iterator[Gap]:
        negation = negation_before(self.source, omitted.stop)
        if negation is None or negation not in omitted:
            return
        key, kept = self.source.keys[negation], self.quoted.between(max(index - 1, 0), index)
        # `justa causa` may be quoted alone, but not joined to what went before `sem`.
        is_joined = index > 0 and negation - omitted.start < 3
        if (key != "sem" or is_joined) and key not in plain_words(self.quoted.text[slice(*kept)]):
            yield self._gap(range(index, index), range(negation, omitted.stop), Weight.CHANGE)

    def _negating_brackets(self, runs: list[Run]) -> Iterator[Gap]:
        for start, end in self.quoted.brackets:
            words, index = plain_words(self.quoted.text[start:end]), self.quoted.index_at(end)
            after = next((run for run in runs if run.quoted == index), None)
            if after and 0 < len(words) <= 2 and words[0] in NEGATIONS:
                before = self.source.keys[max(after.source - _LONGEST_NAME, 0) : after.source]
                if NEGATIONS.isdisjoint(before):
                    at = self.source.words[after.source].start
                    yield Gap((start, end), (at, at), Weight.CHANGE, after.source)

    def _unmarked(self, ours: range, theirs: range) -> Iterator[Gap]:
        """Between two runs of a fragment. Whole lines and parentheses may be left out with no ellipsis."""
        source = self.source
        if self._plain(self.quoted, ours) == self._plain(source, theirs):
            return
        first, last = self._next_line(theirs.start), source.lines[bisect_right(source.lines, theirs.stop) - 1]
        if first < last:
            before, after = range(theirs.start, first), range(last, theirs.stop)
            # Words put in the place of a short line are a change to it.
            if not ours or before or after or len(theirs) > 2 * len(ours):
                middle = min(ours.start + len(before), ours.stop) if after else ours.stop
                yield from self._replaced(range(ours.start, middle), before)
                yield from self._replaced(range(middle, ours.stop), after)
                return
        yield from self._replaced(ours, theirs)

    def _replaced(self, ours: range, theirs: range) -> Iterator[Gap]:
        whole = self._gap(ours, theirs)
        if whole.weight < Weight.CHANGE or max(len(ours), len(theirs)) > _SMALL_GAP:
            yield whole
            return
        keys = self.quoted.keys[ours.start : ours.stop], self.source.keys[theirs.start : theirs.stop]
        for change, start, end, first, last in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
            if change != "equal":
                yield self._gap(ours[start:end], theirs[first:last])

    def _gap(self, ours: range, theirs: range, weight: Weight | None = None) -> Gap:
        weight = self._weight(ours, theirs) if weight is None else weight
        return Gap(_span(self.quoted, ours), _span(self.source, theirs), weight, theirs.start)

    def _weight(self, ours: range, theirs: range) -> Weight:
        quoted, source = self.quoted, self.source
        extra = range(0) if self._is_marking(quoted, ours, source, theirs) else ours
        missing = range(0) if self._is_marking(source, theirs, quoted, ours) else theirs
        weight = weigh(_side(quoted, extra), _side(source, missing))
        if weight and len(spoken := self._spoken(missing)) < len(missing):
            weight = min(weight, weigh(_side(quoted, extra), _side(source, spoken)))
        if _MASKED.fullmatch(source.text[slice(*source.between(theirs.start, theirs.stop))]):
            return Weight.NONE
        # OCR reads an italic `I` as a stroke, which is no word.
        there = quoted.text[slice(*quoted.between(ours.start, ours.stop))].strip()
        if source.written(source.words[theirs.start : theirs.stop]) == re.sub("[/|]", "I", there) != there:
            return Weight.SLIP
        if weight == Weight.CHANGE and not missing and self._is_page_furniture(ours, theirs.start):
            return Weight.SLIP
        return weight

    def _details(self, run: Run) -> Iterator[Gap]:
        """Equal words may still differ in a law's date, or in the label before them."""
        for ours, theirs in zip(
            range(run.quoted, run.quoted_end), range(run.source, run.source_end), strict=True
        ):
            dates = zip(self.quoted.words[ours].date, self.source.words[theirs].date, strict=False)
            if any(one != other for one, other in dates):
                yield self._gap(range(ours, ours + 1), range(theirs, theirs + 1), Weight.CHANGE)
            if ours in self.quoted.labels and theirs in self.source.labels and run.length > 3:
                label, official = self.quoted.labels[ours][-1], self.source.labels[theirs][-1]
                is_next = (
                    ours not in self.quoted.cuts[1:] and run.quoted_end - ours > 3
                ) or ours == run.quoted
                if is_next and label.level == official.level != "item" and label.number != official.number:
                    yield Gap((label.start, label.end), (official.start, official.end), Weight.CHANGE, theirs)

    def _spoken(self, theirs: range) -> list[int]:
        """Without the parentheses that lie wholly in the range, and the `e` that leads to the next item."""
        words = self.source.words
        outside = {words[index].aside for index in (theirs.start - 1, theirs.stop) if 0 <= index < len(words)}
        kept = [index for index in theirs if not words[index].aside or words[index].aside in outside]
        leads_on = kept and words[kept[-1]].key in ("e", "ou") and kept[-1] + 1 in self.source.opens_line
        return kept[:-1] if leads_on else kept

    def _next_line(self, index: int) -> int:
        return self.source.lines[bisect_left(self.source.lines, index)]

    def _is_heading(self, ours: range) -> bool:
        """What is printed above an article's label: its rubric, or the name of its chapter or law."""
        is_above = any(label.level == "art" for label in self.quoted.labels.get(ours.stop, ()))
        return (
            is_above
            and not self.quoted.written(self.quoted.words[:1]).islower()
            and ours.stop not in self.quoted.cuts
        )

    def _is_page_furniture(self, ours: range, index: int) -> bool:
        """A page's header or footer, on lines of its own in the middle of the source's sentence."""
        if not ours or index in self.source.opens_line:
            return False
        edges = [self.quoted.between(at, at) for at in (ours.start, ours.stop) if at < len(self.quoted.words)]
        written = self.quoted.text[slice(*_span(self.quoted, ours))]
        has_digit = any(map(str.isdigit, written))
        is_apart = all("\n" in self.quoted.text[slice(*edge)] for edge in edges)
        return is_apart and not written[0].islower() and (has_digit or written.isupper()) and len(ours) > 2

    def _is_hyphenated(self, gap: Gap) -> bool:
        sides = ((self.quoted.text, gap.quoted), (self.source.text, gap.source))
        return any(text[max(start - 1, 0) : end] == "-se" for text, (start, end) in sides)

    def _differing(self, gap: Gap) -> list[str]:
        return plain_words(f"{self.quoted.text[slice(*gap.quoted)]} {self.source.text[slice(*gap.source)]}")

    def _is_marking(self, text: Quoted | Source, words: range, other: Quoted | Source, there: range) -> bool:
        """Whether the other text has these words there too, as a label, a note or part of a longer word."""
        if not words or len(there) > _SMALL_GAP:
            return False
        spans = [other.between(index, index) for index in range(there.start, there.stop + 1)]
        # A word beside them may be a whole date or name, of which this text has a piece.
        before, after = (
            other.words[max(there.start - 1, 0) : there.start],
            other.words[there.stop : there.stop + 1],
        )
        spans += [(w.start, w.end) for w in (*before, *after) if not other.text[w.start : w.end].isalnum()]
        markings = plain_words(" ".join(other.text[slice(*span)] for span in sorted(spans)))
        return self._plain(text, words) in f" {' '.join(markings)} "

    @staticmethod
    def _plain(text: Quoted | Source, words: range, with_neighbours: bool = False) -> str:
        """The words as written, each between spaces."""
        span = text.between(words.start, words.stop) if with_neighbours else _span(text, words)
        return f" {' '.join(plain_words(text.text[slice(*span)][:20_000]))} "


def _span(text: Quoted | Source, words: range) -> Span:
    if words:
        return text.words[words.start].start, text.words[words.stop - 1].end
    at = text.between(words.start, words.start)[words.start < len(text.words)]
    return at, at


def _side(text: Quoted | Source, indexes: Sequence[int]) -> Side:
    words = [text.words[index] for index in indexes]
    return Side(words, text.written(words))
