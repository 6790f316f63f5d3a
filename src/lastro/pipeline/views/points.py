"""Turns a chunk file into Qdrant points: its passages, and the payload of each."""

import re
import shlex
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lastro.chunking import CHUNKER_VERSION, passages_of
from lastro.conversations.likeness import likeness_key
from lastro.embedding.keywords import passage_keywords
from lastro.enrichment import load_vocabulary, tag_spellings
from lastro.errors import InputError
from lastro.messages import Message
from lastro.model import PATH_SEPARATOR, KeywordVector, Passage, Tokenizer, Unit
from lastro.pipeline.engine.passage_cache import PassageCache
from lastro.pipeline.views.citation_fields import unit_payloads
from lastro.pipeline.views.edition_fields import RESERVED, earlier_wordings, edition_payloads
from lastro.pipeline.views.edits import edited_units
from lastro.pipeline.views.fact_fields import voice_payload, voices_in
from lastro.pipeline.views.own_fields import OwnFields
from lastro.pipeline.views.page_flags import open_doubts, with_doubts
from lastro.pipeline.views.printed_pages import printed_pages
from lastro.pipeline.views.section_roles import Roles
from lastro.settings import ChunkingSettings, Settings
from lastro.stores import FILTER_FIELDS
from lastro.stores.contract import COPY_OF, EARLIER_WORDING, IN_FOLDERS
from lastro.stores.own_fields import own_fields
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.folders import folder_of, folders_of
from lastro.vault.manifest import UnitEntry
from lastro.vault.naming import fingerprint
from lastro.vault.pair_files import question_and_answer

# Raise it when the payload changes shape, so that the points are loaded again.
PAYLOAD_VERSION = 4


@dataclass(frozen=True)
class Projection:
    """A point without its vectors."""

    id: str
    passage: Passage
    payload: dict[str, Any]
    # The spellings of its chunk's subject tags.
    tags: Sequence[str] = ()
    # An article's earlier wording has keywords of its own, and the dense vector of the present `passage`.
    earlier: str | None = None

    def keywords(self, chunk_text: str) -> KeywordVector:
        if not (text := self.earlier):
            return passage_keywords(self.passage, chunk_text, self.tags)
        whole = replace(self.passage, text=text, start=0, end=len(text), unit=Unit(0, len(text), ()))
        return passage_keywords(whole, text)


def units_in(file: ChunkFile) -> tuple[UnitEntry, ...]:
    entry = file.entry
    if entry.held:
        return ()
    return edited_units(file) if file.edited else entry.units


def edit_marks(files: Iterable[ChunkFile]) -> list[list[dict[str, Any]]]:
    """The units of those that are edited, for a fingerprint."""
    return [[unit.model_dump() for unit in units_in(file)] for file in files if file.edited]


def point_ids(file: ChunkFile, passages: Iterable[Passage]) -> Iterator[str]:
    """That of a unit's first passage is also the unit's, and its hits'."""
    seen: Counter[str] = Counter()
    for passage in passages:
        yield str(uuid.UUID(fingerprint(file.entry.id, passage.text, seen[passage.text])))
        seen[passage.text] += 1


def context_of(file: ChunkFile) -> str | None:
    """The sentence, by an LLM or a person, that joins the prefix of the chunk's passages."""
    context = file.readable_fields.get("contexto")
    return context.strip() or None if isinstance(context, str) else None


def passages_in(
    file: ChunkFile,
    title: str,
    tokenizer: Tokenizer,
    settings: ChunkingSettings,
    cache: PassageCache | None = None,
) -> list[Passage]:
    units, context = tuple(entry.unit for entry in units_in(file)), context_of(file)
    key = file.body, units, title, tokenizer.name, settings.passage_options, context
    cut = partial(passages_of, file.body, units, title, tokenizer, settings, context)
    return cache.get(key, cut) if cache else cut()


def faults_of(document: Document) -> list[InputError]:
    """An error for each chunk file that is missing or damaged. The rest of the document is still loaded."""
    folder = [str(document.manifest.origin)] if document.manifest.adopted else []
    cure = Message("runs.restore_chunk", command=shlex.join(["lastro", "ingest", *folder]))
    faults = [
        InputError(str(document.path_of(entry)), Message("runs.chunk_missing"), cure)
        for entry in document.missing
    ]
    return faults + [fault for file in document.files if (fault := file.fault)]


class PointBuilder:
    """Makes the points of one document's chunks.

    ```python
    builder = PointBuilder(settings, document)
    points = [point for file in document.files for point in builder.project(file, tokenizer)]
    ```
    """

    def __init__(self, settings: Settings, document: Document) -> None:
        self._chunking = settings.chunking
        self._manifest = document.manifest
        self._place = {
            "folder": folder_of(document.vault, document.manifest),
            IN_FOLDERS: folders_of(document.vault, document.manifest),
        }
        self._own, self._indexed = OwnFields(document), own_fields(settings)
        self._roles = Roles(document.manifest)
        self._vocabulary = load_vocabulary(settings)
        self._doubts = open_doubts(document.manifest)
        self._printed = printed_pages(document.manifest.extraction.removed)

    def input_of(self, file: ChunkFile) -> str:
        """A fingerprint of all that decides the chunk's payloads, except the tokenizer."""
        entry, shared = file.entry, self._shared_payload(file)
        return fingerprint(
            (
                file.body,
                shared,
                self._tags(shared),
                unit_payloads(file, len(units_in(file))),
                edition_payloads(self._manifest, file, len(units_in(file))),
                list(earlier_wordings(self._manifest, file)),
                entry.start,
                entry.held,
                entry.path,
                self._manifest.title,
                *voices_in(file),
            ),
            [
                (unit.start, unit.end, unit.path, unit.pages, self._roles.of(file, unit.path))
                for unit in entry.units
            ],
            (self._chunking.passage_options, CHUNKER_VERSION, PAYLOAD_VERSION, *self._indexed),
            *(doubt for doubt in self._doubts if doubt.page in entry.pages),
            *self._printed_payload(entry.pages).values(),
            *edit_marks([file]),
        )

    def project(
        self, file: ChunkFile, tokenizer: Tokenizer, cache: PassageCache | None = None
    ) -> Iterator[Projection]:
        title = self._manifest.title
        shared = self._shared_payload(file)
        tags = self._tags(shared)
        units = {unit.unit: (number, unit.pages) for number, unit in enumerate(units_in(file))}
        verdicts = unit_payloads(file, len(units))
        editions = edition_payloads(self._manifest, file, len(units))
        openings: dict[int, Passage] = {}
        voices = voices_in(file)
        offset = None if file.edited else file.entry.start
        first_points: dict[int, str] = {}
        passages = passages_in(file, title, tokenizer, self._chunking, cache)
        for point_id, passage in zip(point_ids(file, passages), passages, strict=True):
            unit = passage.unit
            number, pages = units[unit]
            payload = (
                voice_payload(voices, (passage.start, passage.end), (unit.start, unit.end))
                | shared
                | verdicts[number]
                | editions[number]
                | self._printed_payload(pages)
                | {
                    "title": PATH_SEPARATOR.join(unit.path) or title,
                    "role": self._roles.of(file, unit.path),
                    "prefix": passage.prefix,
                    "passage": passage.text,
                    "text": file.body[unit.start : unit.end],
                    "pages": list(pages),
                    "start": None if offset is None else offset + unit.start,
                    "end": None if offset is None else offset + unit.end,
                    "unit": number,
                    "passage_start": passage.start - unit.start,
                    "first_point": first_points.setdefault(number, point_id),
                }
            )
            if openings.setdefault(number, passage) is not passage:
                payload.pop(COPY_OF, None)
            yield Projection(point_id, passage, with_doubts(payload, self._doubts, pages), tags)
        yield from self._earlier(file, shared, openings)

    def _earlier(
        self, file: ChunkFile, shared: Mapping[str, Any], openings: Mapping[int, Passage]
    ) -> Iterator[Projection]:
        """A point for each wording that an article had before, which only a search as of a day sees."""
        for number, wording in enumerate(earlier_wordings(self._manifest, file), len(units_in(file))):
            if present := openings.get(wording.unit):
                point_id = str(uuid.UUID(fingerprint(file.entry.id, EARLIER_WORDING, number)))
                place: dict[str, Any] = {
                    "pages": [],
                    "start": None,
                    "end": None,
                    "unit": number,
                    "passage_start": 0,
                }
                payload = {
                    **shared,
                    **wording.payload,
                    **place,
                    "revoked_law": "unchecked",
                    "title": PATH_SEPARATOR.join(wording.path),
                    "role": EARLIER_WORDING,
                    "prefix": present.prefix,
                    "passage": wording.text,
                    "text": wording.text,
                    "first_point": point_id,
                }
                yield Projection(point_id, present, payload, earlier=wording.text)

    def _tags(self, payload: Mapping[str, Any]) -> list[str]:
        return [one for spellings in tag_spellings(payload, self._vocabulary).values() for one in spellings]

    def _printed_payload(self, pages: Sequence[int]) -> dict[str, Any]:
        printed = [self._printed.get(page) for page in pages]
        return {"printed_pages": printed} if any(printed) else {}

    def _shared_payload(self, file: ChunkFile) -> dict[str, Any]:
        manifest = self._manifest
        payload = _filterable(self._vocabulary.apply(self._own.added_to(file.readable_fields))) | {
            "document": manifest.slug,
            "source": manifest.file_name,
            **self._place,
            "kind": manifest.kind,
            "chunk_id": file.entry.id,
            "edited": file.edited,
        }
        # Only the coverage stage rewrites a score, and it may be off when the body is edited.
        scored = file.entry.annotations.get("coverage")
        if scored and scored.basis.get("body") not in (None, text_hash(file.body)):
            payload.pop("coverage_score", None)
        payload.pop("likeness", None)  # a field of that name would pass the chunk off as a pair
        for name in RESERVED:
            payload.pop(name, None)
        if manifest.conversation:
            payload["likeness"] = likeness_key(*question_and_answer(file.body))
        return payload if manifest.record_id is None else payload | {"_id": manifest.record_id}


def _filterable(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Converts each filter field to its indexed type, so that `ano: "2020"` and `tags: [2020]` match."""

    def coerced(value: Any, kind: type) -> Any:
        if isinstance(value, list):
            return [coerced(item, kind) for item in value]
        if kind is int:
            return int(value) if isinstance(value, str) and re.fullmatch(r" *[0-9]{1,18} *", value) else value
        return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value

    return {
        key: coerced(value, FILTER_FIELDS[key]) if key in FILTER_FIELDS else value
        for key, value in fields.items()
    }
