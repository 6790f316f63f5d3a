"""How a document's facts and voices are recorded: in frontmatter, and in each passage's payload."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from lastro.citations import Reference, statute_of
from lastro.facts import DATES, FACTS_VERSION, Described, describe, signature_among, urn_facts
from lastro.model import Voice, VoiceStart
from lastro.pipeline.views.legal_texts import as_in_source
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import Annotation, ChunkEntry, Manifest
from lastro.vault.revision import annotated

FACTS = "facts"
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")


def facts_input(manifest: Manifest) -> tuple[Any, ...]:
    """What decides the facts, beside the chunks' text and the title."""
    extraction = manifest.extraction
    return (
        FACTS_VERSION,
        manifest.kind,
        extraction.text_hash,
        extraction.metadata,
        extraction.document_starts,
        _first_headers(manifest),
        _signature(manifest),
    )


def _first_headers(manifest: Manifest) -> list[str]:
    """A court's letterhead is often the running header of its first page."""
    removed = manifest.extraction.removed if manifest.kind == "decision" else ()
    return [one.text for one in removed if one.reason == "running_header" and one.page == 1]


def _signature(manifest: Manifest) -> str:
    removed = manifest.extraction.removed if manifest.kind == "decision" else ()
    return signature_among(one.text for one in removed if one.reason == "running_header")


def with_facts(document: Document, reference: Reference) -> list[ChunkFile]:
    """The chunk files, with each fact that neither the source's own fields nor a person has given."""
    manifest = document.manifest
    if not manifest.is_cut_here:
        return document.files
    text, chunks = as_in_source(document)
    is_intact = text_hash(text) == manifest.extraction.text_hash
    starts = manifest.extraction.document_starts if is_intact else ()
    documents = describe(
        text, manifest.title, manifest.kind, reference, starts, _first_headers(manifest), _signature(manifest)
    )
    if len(documents) == 1:
        documents = [
            one._replace(facts=urn_facts(str(manifest.extraction.metadata.get("urn"))) | one.facts)
            for one in documents
        ]
    # Each act of a gazette or a compilation has its own articles.
    laws = {
        one.start: statute_of(text[one.start : one.end], "" if one.start else manifest.title, reference)
        for one in documents
        if len(documents) > 1 and "tipo_norma" in one.facts
    }
    places = {
        entry.id: (entry.start if is_intact and entry.start is not None else text.find(body), body)
        for entry, body in chunks
    }
    files = []
    for file in document.files:
        start, body = places.get(file.entry.id, (0, ""))
        annotation = _annotation(file, documents, laws, start, body)
        is_new = annotation != file.entry.annotations.get(FACTS, Annotation(fields={}))
        files.append(annotated(file, FACTS, annotation) if is_new and not file.fault else file)
    return files


def _annotation(
    file: ChunkFile, documents: Sequence[Described], laws: Mapping[int, str | None], start: int, body: str
) -> Annotation:
    """`body` is the chunk as the source has it, at `start`. A digest has none, and is of the whole file."""
    end = start + len(body)
    within = [one for one in documents if not body or (one.start < end and start < one.end)]
    facts = within[0].facts if len(within) == 1 else {}
    given = file.entry.fields
    fields = {name: value for name, value in facts.items() if given.get(name) is None}
    basis: dict[str, Any] = {}
    if len(documents) > 1:
        basis = {"of_several": True, "law": laws.get(within[0].start) if len(within) == 1 else None}
    if body and within and all(one.voices for one in within):
        voices = _between([voice for one in within for voice in one.voices], start, end)
        voices = list(_after_edit(voices, body, file.body)) if file.edited else voices
        basis |= {"body": text_hash(file.body), "voices": [list(voice) for voice in voices]}
    return Annotation(fields=fields, basis=basis)


def _between(voices: Sequence[VoiceStart], start: int, end: int) -> list[VoiceStart]:
    """With offsets from `start`."""
    first = max(bisect_right(voices, start, key=lambda one: one.offset) - 1, 0)
    later = (VoiceStart(offset - start, voice) for offset, voice in voices[first + 1 :] if offset < end)
    return [VoiceStart(0, voices[first].voice), *later]


def _after_edit(voices: Sequence[VoiceStart], original: str, edited: str) -> Iterator[VoiceStart]:
    """A paragraph keeps the voice that it had. A reworded one takes that of the text which stood there."""
    position = 0
    for line in re.finditer(r"\S.*", edited):
        found = original.find(line[0], position)
        start = found if found >= 0 else position + 2
        yield VoiceStart(line.start(), _commonest(voices, start, start + len(line[0])))
        position = found + len(line[0]) if found >= 0 else position


def _commonest(voices: Sequence[VoiceStart], start: int, end: int) -> Voice:
    within = _between(voices, start, end)
    lengths: Counter[Voice] = Counter()
    for (offset, voice), stop in zip(within, [*(one.offset for one in within[1:]), end - start], strict=True):
        lengths[voice] += stop - offset
    return lengths.most_common(1)[0][0]


def laws_by_chunk(files: Sequence[ChunkFile]) -> dict[str, str | None]:
    """In a file of several documents, the law that each chunk is of, if any. Empty for any other file."""
    bases = (
        (file.entry.id, file.entry.annotations[FACTS].basis)
        for file in files
        if FACTS in file.entry.annotations
    )
    return {chunk: basis["law"] for chunk, basis in bases if basis.get("of_several")}


def voices_in(file: ChunkFile) -> list[VoiceStart]:
    """Empty for what is no decision, and for a body that was edited since its voices were told."""
    annotation = file.entry.annotations.get(FACTS)
    if not annotation or "voices" not in annotation.basis or annotation.basis["body"] != text_hash(file.body):
        return []
    return [VoiceStart(*voice) for voice in annotation.basis["voices"]]


def voices_between(entry: ChunkEntry, start: int | None, end: int | None) -> list[VoiceStart]:
    """Those of a span of the document that lies in an unedited chunk, with offsets from its start."""
    annotation = entry.annotations.get(FACTS)
    if not annotation or entry.start is None or start is None or end is None:
        return []
    voices = [VoiceStart(*voice) for voice in annotation.basis.get("voices", ())]
    return _between(voices, start - entry.start, end - entry.start) if voices else []


def voice_payload(
    voices: Sequence[VoiceStart], passage: tuple[int, int], unit: tuple[int, int]
) -> dict[str, Voice]:
    return {"voice": _commonest(voices, *passage), "unit_voice": _commonest(voices, *unit)} if voices else {}


def written_on(files: Sequence[ChunkFile]) -> date | None:
    """When the document was written, by its frontmatter. It tells which code a bare `CPC` refers to.

    What a person or the source gives comes before what the text states. A year alone counts as its middle.
    """
    given: dict[str, str] = {}
    found: dict[str, str] = {}
    for file in files:
        ours = file.entry.annotations.get(FACTS) or Annotation(fields={})
        for name in ("ano", *DATES):
            if (value := file.readable_fields.get(name)) is None:
                continue
            if value != ours.fields.get(name):
                if name != "ano" or _YEAR.fullmatch(str(value).strip()):
                    given.setdefault(name, str(value).strip())
            elif not ours.basis.get("of_several"):
                found.setdefault(name, str(value))
    year = int(given["ano"]) if "ano" in given else None
    day = _day(found)
    return _day(given) or (date(year, 7, 1) if year and not (day and day.year == year) else day)


def _day(fields: dict[str, str]) -> date | None:
    for name in DATES:
        with suppress(KeyError, ValueError):  # a person may have written the date in any other way
            return date.fromisoformat(fields[name][:10])
    return None
