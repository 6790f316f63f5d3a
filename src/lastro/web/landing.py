"""Finds the unit at which a document's page is to open, from the parameters that `addresses` gives it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lastro.citations import broader_ids
from lastro.model import PATH_SEPARATOR, pages_between
from lastro.pipeline.review.chunk_details import Inspected, chunk_citing
from lastro.pipeline.views.edits import recorded_changes
from lastro.pipeline.views.points import point_ids
from lastro.vault.manifest import Manifest, UnitEntry
from lastro.vault.word_diff import moved
from lastro.web.addresses import key_of


@dataclass(frozen=True)
class Sought:
    """The page's parameters. One that no longer fits, as after a correction, gives way to the next."""

    chunk: str = ""
    # A hit's id, or an article's.
    unit: str = ""
    # The keys of its headings, which outlast its id when its passages are cut anew, and of its best passage.
    title: str = ""
    passage: str = ""
    # Offsets in the document, which count only within that unit.
    start: int | None = None
    end: int | None = None
    # A citation's id. It needs no `chunk`.
    cites: str = ""
    # An offset in the chunk's text.
    at: int | None = None
    page: int | None = None
    # The query whose words are marked.
    q: str = ""
    # The field on which to open the chunk's form.
    edit: str = ""

    def chunk_in(self, manifest: Manifest) -> str:
        return self.chunk or (self.cites and chunk_citing(manifest, self.cites))


@dataclass(frozen=True)
class Landing:
    chunk: str
    unit: UnitEntry
    # False if only the chunk was found, and the unit is merely its first.
    is_found: bool
    # The passage or the citation that led here, or else the empty span at which to begin.
    start: int
    end: int
    page: int | None


def landing_in(chunk: Inspected, manifest: Manifest, sought: Sought) -> Landing:
    span, entry = _span(chunk, sought), chunk.file.entry
    start, end = span or (0, 0)
    unit = next((unit for unit in chunk.units if start < unit.end), chunk.units[-1])
    pages = list(unit.pages)
    changes = recorded_changes(chunk.file) if chunk.file.edited else []
    if entry.start is not None and changes is not None:
        in_source = entry.start + moved(start, [change.undone() for change in changes])
        exact = pages_between(manifest.extraction.page_starts, in_source, in_source + 1)
        pages = [page for page in exact if page in pages] or pages
    return Landing(entry.id, unit, bool(span), start, end, sought.page or next(iter(pages), None))


def _span(chunk: Inspected, sought: Sought) -> tuple[int, int] | None:
    named = zip(point_ids(chunk.file, chunk.passages), chunk.passages, strict=True)
    starts = [passage.unit.start for id, passage in named if id == sought.unit]
    starts += [u.start for u, own in zip(chunk.units, chunk.provisions, strict=True) if own.id == sought.unit]
    starts = starts or [u.start for u in chunk.units if key_of(PATH_SEPARATOR.join(u.path)) == sought.title]
    if quoted := _quoted(chunk, sought, starts):
        return quoted
    for passage in chunk.passages:
        if key_of(passage.text) == sought.passage and passage.unit.start in (starts or [passage.unit.start]):
            return passage.start, passage.end
    for citation in chunk.citations:
        if sought.cites in broader_ids(citation.id):
            return citation.start, citation.end
    starts += [] if sought.at is None else [min(max(sought.at, 0), len(chunk.file.body))]
    starts += [unit.start for unit in chunk.units if sought.page in unit.pages]
    return (starts[0], starts[0]) if starts else None


def _quoted(chunk: Inspected, sought: Sought, unit_starts: Sequence[int]) -> tuple[int, int] | None:
    """The chunk may have been edited since the address was made, or have moved in a new version."""
    offset = chunk.file.entry.start
    if chunk.file.edited or offset is None or sought.start is None or sought.end is None:
        return None
    start, end = sought.start - offset, sought.end - offset
    units = (unit for unit in chunk.units if unit.start in unit_starts)
    return (start, end) if any(unit.start <= start < end <= unit.end for unit in units) else None
