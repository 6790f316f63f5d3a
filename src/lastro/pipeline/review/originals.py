"""What a chunk was before a person corrected it: its text, and the fields that they changed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lastro.citations import load_reference
from lastro.conversations import combine
from lastro.llm.result_store import Results
from lastro.pipeline.paid.options import part_keys
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.pipeline.stages.decisions.digest_files import drafted_bodies
from lastro.pipeline.views.citation_fields import DISMISSED
from lastro.vault import frontmatter
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.markers import without_markers
from lastro.vault.pair_files import HELD_BACK, REJECTED, body_of
from lastro.vault.strays import text_of
from lastro.vault.succession import their_fields

# Decisions of the Review page, each with its own way back.
_DECISIONS = (DISMISSED, HELD_BACK, REJECTED)
# No conversation was paid for in more parts than this.
_MOST_PARTS = 200


class FieldChange(NamedTuple):
    name: str
    old: Any
    new: Any


def original_text(document: Document, file: ChunkFile) -> str | None:
    """None if it is kept nowhere, or is that of a pair which was held back for personal data."""
    if HELD_BACK in file.entry.fields:
        return None
    texts = (text.strip() for text in _candidates(document, file))
    return next((text for text in texts if text_hash(text) == file.entry.body_hash), None)


def corrected_fields(file: ChunkFile) -> list[FieldChange]:
    theirs, ours = {} if file.fault else their_fields(file), file.entry.written
    return [
        FieldChange(name, ours.get(name), value)
        for name, value in theirs.items()
        if name not in _DECISIONS and value != ours.get(name)
    ]


def _candidates(document: Document, file: ChunkFile) -> Iterator[str]:
    vault, manifest, entry = document.vault, document.manifest, file.entry
    if manifest.conversation:
        yield from _paid_pairs(document)
    elif entry.digest:
        yield from drafted_bodies(document, load_reference(vault.settings))
    elif manifest.adopted:
        yield _unmarked(vault.full_text(document.slug))[entry.start : entry.end]
        yield _unmarked(text_of(Path(manifest.origin, entry.file)) if manifest.origin else None)
    else:
        yield (vault.full_text(document.slug) or "")[entry.start : entry.end]


def _unmarked(text: str | None) -> str:
    return without_markers(frontmatter.split(text or "")[1])


def _paid_pairs(document: Document) -> Iterator[str]:
    """From the saved replies, whose keys hold the number of parts that the conversation was sent in."""
    manifest, results = document.manifest, Results(document.vault.settings, CONVERSATIONS)
    assert manifest.conversation
    made_by = manifest.conversation.prompt_version, manifest.conversation.model
    for count in range(1, _MOST_PARTS):
        keys = part_keys(manifest.extraction.source_hash, count)
        if results.find(keys[0], *made_by):
            saved = filter(None, (results.find(key, *made_by) for key in keys))
            yield from (body_of(p.question, p.answer, p.links) for p in combine(one.value for one in saved))
