"""One document of a file, with its units, while what is recorded of them is filled in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lastro.citations import Reference
from lastro.editions.dates import when_of
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.views.edition_fields import EDITION
from lastro.pipeline.views.points import units_in
from lastro.pipeline.views.statute_texts import Piece
from lastro.vault.documents import ChunkFile, text_hash
from lastro.vault.manifest import Annotation, Manifest
from lastro.vault.revision import annotated

# In the frontmatter, the day up to which a copy was kept up. The first that is given counts.
KEPT_UP_TO = ("atualizado_ate", "data_da_copia")
# The fields that say which act or which case a chunk is of.
NAMING = ("tipo_norma", "numero_norma", "classe", "numero_processo", "numero_acordao", "numeroRegistro")

Record = dict[str, Any]


@dataclass
class MarkedChunk:
    file: ChunkFile
    since: str | None
    work: str | None = None
    card: Record = field(default_factory=dict)
    units: dict[int, Record] = field(default_factory=lambda: defaultdict(dict))
    earlier: list[Record] = field(default_factory=list)

    def annotated(self) -> ChunkFile:
        units = [self.units[number] for number in range(len(units_in(self.file)))]
        told = {
            "since": self.since,
            "work": self.work,
            "card": self.card,
            "units": any(units) and units,
            "earlier": self.earlier,
        }
        basis = {name: value for name, value in told.items() if value}
        if self.file.fault or not (basis or EDITION in self.file.entry.annotations):
            return self.file
        basis["body"] = text_hash(self.file.body)
        return annotated(self.file, EDITION, Annotation(fields={}, basis=basis))


class Part:
    """One document of a file, which is as a rule all of it. Marking fills its chunks in."""

    def __init__(
        self,
        workspace: Workspace,
        manifest: Manifest,
        reference: Reference,
        chunks: list[MarkedChunk],
        is_alone: bool,
    ) -> None:
        self.workspace, self.manifest, self.reference = workspace, manifest, reference
        self.chunks, self.is_alone = chunks, is_alone
        own = [chunk for chunk in chunks if not chunk.file.entry.digest]
        self.files = [chunk.file for chunk in own]
        self.title = manifest.title if is_alone else ""
        self.text = "\n\n".join(file.body for file in self.files)
        units = [(chunk, n, unit) for chunk in own for n, unit in enumerate(units_in(chunk.file))]
        self.places = [(chunk, number) for chunk, number, _ in units]
        self.records = [chunk.units[number] for chunk, number in self.places]
        self.pieces = [Piece(unit.path, chunk.file.body[unit.start : unit.end]) for chunk, _, unit in units]

    def given(self, name: str) -> Any:
        return given_in(self.files, name)

    def date(self, since: str | None) -> None:
        for chunk in self.chunks:
            chunk.since = chunk.since or since

    def stated_date(self) -> str | None:
        return next(filter(None, (when_of(self.given(name)) for name in KEPT_UP_TO)), None)


def given_in(files: Sequence[ChunkFile], name: str) -> Any:
    """A field of the whole document. What a person wrote in any one chunk wins."""
    edited = (
        file
        for file in files
        if file.touched and file.readable_fields.get(name) != file.entry.written.get(name)
    )
    values = (file.readable_fields.get(name) for group in (edited, files) for file in group)
    return next((value for value in values if value not in (None, "")), None)
