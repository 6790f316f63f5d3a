"""Lays a person's edit of a chunk over the source's text, so that its units keep their names and pages.

Cut alone, a chunk has lost what the whole document told of it: a vote's name, say, or where a page ends.
"""

from collections.abc import Sequence
from typing import Any

from lastro.chunking import units_of
from lastro.chunking.seams import end_before
from lastro.model import PageStart, pages_between
from lastro.pipeline.views.legal_texts import as_in_source
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import Annotation, ChunkEntry, UnitEntry
from lastro.vault.revision import annotated
from lastro.vault.word_diff import Change, changes_between, moved

EDIT = "edit"


def with_edits(document: Document, files: Sequence[ChunkFile]) -> list[ChunkFile]:
    """The files, each edited one with a record of its units and of where it differs from the source."""
    if not any(file.edited for file in files):
        return list(files)
    originals = {entry.id: body for entry, body in as_in_source(document)[1]}

    def recorded(file: ChunkFile) -> ChunkFile:
        if not file.edited or file.fault or (original := originals.get(file.entry.id)) is None:
            return file
        changes = changes_between(original, file.body)
        units = _carried_units(file, original, changes, document.manifest.extraction.page_starts)
        basis = {
            "body": text_hash(file.body),
            "changes": [list(change) for change in changes],
            "units": [unit.model_dump(mode="json") for unit in units],
        }
        return annotated(file, EDIT, Annotation(fields={}, basis=basis))

    return list(map(recorded, files))


def edited_units(file: ChunkFile) -> tuple[UnitEntry, ...]:
    """With no record, as for a pair or a digest, the text is cut alone."""
    if basis := _basis(file):
        return tuple(UnitEntry(**unit) for unit in basis["units"])
    units = units_of(file.body, file.entry.path)
    return tuple(UnitEntry(start=u.start, end=u.end, path=u.path, pages=file.entry.pages) for u in units)


def recorded_changes(file: ChunkFile) -> list[Change] | None:
    """What a person changed in the text. None if no run has seen this edit beside its source."""
    return [Change(*change) for change in basis["changes"]] if (basis := _basis(file)) else None


def _basis(file: ChunkFile) -> dict[str, Any]:
    annotation = file.entry.annotations.get(EDIT)
    return annotation.basis if annotation and annotation.basis["body"] == text_hash(file.body) else {}


def _carried_units(
    file: ChunkFile, original: str, changes: Sequence[Change], page_starts: Sequence[PageStart]
) -> list[UnitEntry]:
    entry, body = file.entry, file.body
    paths = _paths_by_start(entry, original, body, changes)
    starts, back = sorted(paths), [change.undone() for change in changes]
    units = []
    for start, stop in zip(starts, [*starts[1:], len(body)], strict=False):
        end, pages = end_before(body, stop), entry.pages
        if page_starts and entry.start is not None:
            first, last = (min(moved(offset, back), len(original) - 1) for offset in (start, end - 1))
            pages = tuple(pages_between(page_starts, entry.start + first, entry.start + last + 1))
        if start < end:
            units.append(UnitEntry(start=start, end=end, path=paths[start], pages=pages))
    return units


def _paths_by_start(
    entry: ChunkEntry, original: str, body: str, changes: Sequence[Change]
) -> dict[int, tuple[str, ...]]:
    """The units as they were, but for the headings that the edit added, reworded or took out."""
    before, after = ({u.start: u.path for u in units_of(text, entry.path)} for text in (original, body))
    paths = {0: entry.units[0].path if entry.units else entry.path}
    for unit in entry.units:
        start = moved(unit.start, changes)
        opens_line = start < len(body) and body[start - 1 : start] in ("", "\n")
        if opens_line and (start in after or unit.start not in before):
            paths[start] = unit.path
    untouched = {moved(start, changes): path for start, path in before.items()}
    return paths | {start: path for start, path in after.items() if untouched.get(start) != path}
