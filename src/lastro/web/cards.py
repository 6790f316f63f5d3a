"""Lays a chunk out as its card on the Document page: its units by voice, with what a reader must know."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

from lastro.embedding.keywords import terms
from lastro.model import Role, Voice
from lastro.pipeline.review.chunk_details import Inspected, OwnProvision
from lastro.pipeline.review.corrections import TEXT, version_of
from lastro.pipeline.review.originals import FieldChange, corrected_fields, original_text
from lastro.pipeline.views.fact_fields import voices_in
from lastro.pipeline.views.page_flags import PageFlag, page_flags
from lastro.pipeline.views.section_roles import Roles
from lastro.search.matches import matched_spans
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import UnitEntry
from lastro.web.comparing import Stretch, compared
from lastro.web.field_forms import Input, inputs_for
from lastro.web.landing import Landing
from lastro.web.marking import Paragraph, Span, citation_spans, paragraphs


@dataclass(frozen=True)
class ShownUnit:
    entry: UnitEntry
    # Outside a decision there is one part, with no voice.
    parts: list[tuple[Voice | None, list[Paragraph]]]
    role: Role
    provision: OwnProvision
    # Those of its pages that may be misread, or from which hidden text was left out.
    page_flags: list[PageFlag]


@dataclass(frozen=True)
class Card:
    chunk: Inspected
    units: list[ShownUnit]
    inputs: list[Input]
    text_version: str
    # The edited text against the original. None if there is no edit, or no original.
    comparison: list[Stretch] | None
    # Each with the version that undoing it must find.
    corrections: list[tuple[FieldChange, str]]

    @property
    def hiding_role(self) -> Role | None:
        """What keeps all of it out of search, if anything."""
        roles = [unit.role for unit in self.units]
        return None if "body" in roles else roles[0]


def cards_of(
    document: Document, chunks: Sequence[Inspected], landing: Landing | None, query: str
) -> list[Card]:
    manifest, wanted = document.manifest, set(terms(query))
    roles, flags = Roles(manifest), list(page_flags(manifest))
    flags = [flag for flag in flags if flag.kind == "hidden" or not flag.dismissed]

    def card(chunk: Inspected) -> Card:
        file = chunk.file
        spans = [
            *(Span(passage.start, passage.end, "passage", n) for n, passage in enumerate(chunk.passages, 1)),
            *citation_spans(chunk.citations),
            *(_marks(file, landing, wanted) if landing and landing.chunk == file.entry.id else ()),
        ]
        units = [
            ShownUnit(
                unit,
                [(voice, paragraphs(file.body, *span, spans)) for voice, span in _by_voice(file, unit)],
                roles.of(file, unit.path),
                provision,
                [flag for flag in flags if flag.page in unit.pages],
            )
            for unit, provision in zip(chunk.units, chunk.provisions, strict=True)
        ]
        original = original_text(document, file) if file.edited else None
        return Card(
            chunk,
            units,
            inputs_for(file, manifest.kind),
            version_of(file, TEXT),
            None if original is None else compared(original, file.body),
            [(change, version_of(file, change.name)) for change in corrected_fields(file)],
        )

    return list(map(card, chunks))


def _marks(file: ChunkFile, landing: Landing, wanted: Set[str]) -> Iterator[Span]:
    first, last = (landing.unit.start, landing.unit.end) if landing.is_found else (0, len(file.body))
    yield Span(landing.start, landing.end, "best")
    for start, end in matched_spans(file.body[first:last], wanted):
        yield Span(first + start, first + end, "match")


def _by_voice(file: ChunkFile, unit: UnitEntry) -> list[tuple[Voice | None, tuple[int, int]]]:
    """A voice that a person wrote in the frontmatter is that of the whole chunk."""
    stated = next((voice for voice in get_args(Voice) if voice == file.readable_fields.get("voice")), None)
    if stated or not (voices := voices_in(file)):
        return [(stated, (unit.start, unit.end))]
    stops = [*(each.offset for each in voices[1:]), unit.end]
    spans = (
        (voice, max(offset, unit.start), min(stop, unit.end))
        for (offset, voice), stop in zip(voices, stops, strict=True)
    )
    worded = (span for span in spans if file.body[span[1] : span[2]].strip())
    runs = (list(run) for _, run in groupby(worded, key=lambda span: span[0]))
    return [(run[0][0], (run[0][1], run[-1][2])) for run in runs]
