"""All that is known of some chunks of a document, for a person to look at. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from lastro.citations import Checks, Citation, broader_ids, load_reference
from lastro.citations.ids import SEPARATOR
from lastro.citations.results import Grade
from lastro.decisions.links import is_linked
from lastro.errors import InputError
from lastro.messages import message_of
from lastro.model import Passage
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.flags import dismissed_in
from lastro.pipeline.stages.coverage import Block, scored_blocks
from lastro.pipeline.stages.verify import citations_by_chunk
from lastro.pipeline.views.citation_fields import VERIFIED, grade_of, revocation, verified_units
from lastro.pipeline.views.fact_fields import written_on
from lastro.pipeline.views.points import passages_in, units_in
from lastro.search.cited import provision_of
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import Manifest, UnitEntry
from lastro.vault.naming import fingerprint

DOCUMENTS_REMEMBERED = 8
# What a document states of itself, in the order in which a lawyer would give it.
FACTS = (
    *("tribunal", "processo", "numero_acordao", "orgao_julgador", "relator", "juiz", "data_julgamento"),
    *("tipo_norma", "numero_norma", "data_norma", "atualizado_ate", "partes", "editora", "edicao"),
)


class OwnProvision(NamedTuple):
    """The article or the súmula that a unit is the text of, and why it is not in force."""

    id: str | None = None
    revoked: str = ""


@dataclass(frozen=True)
class Inspected:
    file: ChunkFile
    # Its place in the document, from 1.
    number: int
    units: Sequence[UnitEntry]
    # One for each unit.
    provisions: Sequence[OwnProvision]
    passages: Sequence[Passage]
    citations: Sequence[Citation]
    blocks: Sequence[Block]
    dismissed: Sequence[str]
    faults: Sequence[str]

    @property
    def facts(self) -> dict[str, Any]:
        return _facts(self.file)


def inspect(workspace: Workspace, document: Document, ids: Sequence[str]) -> list[Inspected]:
    settings = workspace.settings
    citations = _citations(workspace, document)
    numbers = {entry.id: number for number, entry in enumerate(document.manifest.chunks, 1)}
    inspected = []
    for file in (file for file in document.files if file.entry.id in ids):
        faults = [message_of(file.fault)] if file.fault else []
        try:
            blocks = scored_blocks(settings, file)
        except InputError as error:
            blocks, faults = [], [*faults, message_of(error)]
        units = shown_units(file)
        passages = passages_in(file, document.manifest.title, workspace.tokenizer, settings.chunking)
        cited = citations.get(file.entry.id, ())
        inspected.append(
            Inspected(
                file,
                numbers[file.entry.id],
                units,
                _provisions(file, len(units)),
                passages,
                cited,
                blocks,
                dismissed_in(file),
                faults,
            )
        )
    return inspected


def shown_units(file: ChunkFile) -> Sequence[UnitEntry]:
    """A held-back pair and an emptied chunk have no unit in the index, and one on the page."""
    return units_in(file) or (UnitEntry(start=0, end=len(file.body), path=file.entry.path),)


def common_facts(document: Document) -> dict[str, Any]:
    """Those that hold for all of it. In a gazette or a case file, each chunk has its own."""
    facts = [_facts(file) for file in document.files if not file.entry.digest]
    return {
        name: value
        for name, value in (facts[0] if facts else {}).items()
        if all(each.get(name) == value for each in facts)
    }


def precedents_of(manifest: Manifest) -> dict[str, Grade]:
    """The cases, súmulas, temas and the like that it cites, most cited first, with their worst grades."""
    grades: dict[str, list[Grade]] = defaultdict(list)
    for _, cited in _recorded_citations(manifest):
        kind = cited["kind"]
        if kind != "legislacao" and is_linked(kind, cited["id"], cited["verdict"], "assumed" in cited):
            grades[cited["id"].partition(SEPARATOR)[0]].append(grade_of(cited))
    own = {id.partition(SEPARATOR)[0] for id in manifest.legal_ids or ()}
    ids = sorted((id for id in grades if id not in own), key=lambda id: -len(grades[id]))
    return {id: max(grades[id], key=get_args(Grade).index) for id in ids}


def chunk_citing(manifest: Manifest, id: str) -> str:
    """The first that cites it or a part of it. Empty if none does."""
    return next(
        (chunk for chunk, cited in _recorded_citations(manifest) if id in broader_ids(cited["id"])), ""
    )


def _recorded_citations(manifest: Manifest) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each after its chunk's id. What an LLM wrote in a digest is no citation by the court."""
    for entry in manifest.chunks:
        if not entry.digest and (verified := entry.annotations.get(VERIFIED)):
            yield from ((entry.id, cited) for unit in verified.basis["units"] for cited in unit["cites"])


def _facts(file: ChunkFile) -> dict[str, Any]:
    fields = file.readable_fields
    return {name: fields[name] for name in FACTS if fields.get(name)}


def _provisions(file: ChunkFile, units: int) -> list[OwnProvision]:
    return [
        OwnProvision(provision_of(record.get("is", "")), revocation(record))
        for record in verified_units(file, units) or [{}] * units
    ]


def _citations(workspace: Workspace, document: Document) -> dict[str, list[Citation]]:
    """Returns the citations by chunk id. Their offsets are not stored, so they are verified again.

    That reads the whole document, so the result is cached.
    """
    if document.manifest.conversation:
        return {}
    reference, checks = load_reference(workspace.settings), workspace.settings.citations.model_dump()
    chunks = [(file.entry.id, file.body) for file in document.files], str(written_on(document.files))
    kept = _citation_cache(fingerprint(chunks, document.manifest.title, reference.fingerprint, checks))
    if not kept:
        found = citations_by_chunk(document, reference, Checks(**checks))
        kept.update({file.entry.id: cited for file, cited in zip(document.files, found, strict=True)})
    return kept


@lru_cache(DOCUMENTS_REMEMBERED)
def _citation_cache(_input: str) -> dict[str, list[Citation]]:
    return {}
