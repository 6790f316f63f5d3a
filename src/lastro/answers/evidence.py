"""A source as the model and the checks see it: its text, what it is, and whose words each part is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from lastro.answers.results import Quotation, Source
from lastro.messages import Message
from lastro.model import PageStart, pages_between


@dataclass(frozen=True)
class Evidence:
    source: Source
    # What the model is told that it is. It has no page, so that a new layout is not paid for again.
    label: str
    # Its reference, for some of its pages.
    reference_at: Callable[[Sequence[int]], str]
    # The warnings that hold for all of its text.
    warnings: Sequence[str] = ()
    # From each offset of the text on, the warning on whose words they are, if they are not the court's.
    voices: Sequence[tuple[int, Message | None]] = ()
    # The document's.
    page_starts: Sequence[PageStart] = ()

    @property
    def text(self) -> str:
        return self.source.hit.text

    @property
    def heading(self) -> str:
        return f"{self.label}\n{self.source.hit.title}"

    def stretches(self) -> list[tuple[int, int, Message | None]]:
        """The text's spans, each with a warning unless the words are the document's own."""
        starts = [next(same) for _, same in groupby(self.voices or [(0, None)], key=lambda each: each[1])]
        bounded = pairwise([*starts, (len(self.text), None)])
        return [(start, end, warning) for (start, warning), (end, _) in bounded]

    def warnings_between(self, start: int, end: int) -> list[str]:
        voices = (warning for first, last, warning in self.stretches() if first < end and start < last)
        return list(dict.fromkeys([*self.warnings, *filter(None, voices)]))

    def quotation(self, start: int, end: int) -> Quotation:
        hit = self.source.hit
        first, last = (None, None) if hit.start is None else (hit.start + start, hit.start + end)
        pages = hit.pages
        if first is not None and last is not None:
            pages = [page for page in pages_between(self.page_starts, first, last) if page in pages] or pages
        warnings = self.warnings_between(start, end)
        return Quotation(
            self.source.number, self.text[start:end], first, last, pages, self.reference_at(pages), warnings
        )


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip()
