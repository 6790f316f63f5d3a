"""Supplies the whole document that an LLM request quotes, in which the gate finds the names to mask."""

from collections.abc import Callable, Sequence
from functools import cache

from lastro.model import Hit, Kind
from lastro.privacy.sources import Source
from lastro.search.references import parties_of
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault

Sources = Callable[[], Sequence[Source]]

# Scanning a whole book for personal data is too slow for a search. Of a text longer than LONGEST_SCANNED,
# only SCANNED_CHARS are scanned at its start, at its end, and on each side of the hit.
LONGEST_SCANNED = 200_000
SCANNED_CHARS = 10_000
# The kinds whose author is public. The author of any other file is whoever saved it, or a party.
PUBLISHED: tuple[Kind, ...] = ("book", "statute")


def source_for(text: str, kind: Kind, title: str, author: str | None, is_record: bool) -> Source:
    """Builds the gate's source from a document's text, title and author, since requests name those too.

    The author is treated as public for a book, a statute, or a court's record, where it is the rapporteur.
    """
    is_public = kind in PUBLISHED or (kind == "decision" and is_record)
    # A title made from a file's name may lack the capitals that give a name away.
    names = [
        title.title() if title.islower() else title,
        *([f"Nome: {author}"] if author and not is_public else []),
    ]
    return Source("\n\n".join([text, *names]), author if author and is_public else "")


def sources_of(vault: Vault, manifest: Manifest, files: Sequence[ChunkFile] = ()) -> Sources:
    """Returns a cached function that reads the document, so that it is read only if a request is sent.

    `files` are chunk files already in memory, which take precedence over those on disk.
    """

    @cache
    def sources() -> Sequence[Source]:
        if manifest.conversation:
            return ()
        text = vault.full_text(manifest.slug) or ""
        known = {file.entry.id: file for file in (*Document(vault, manifest).files, *files)}
        # What a person has corrected, and an adopted chunk, may not be in the full text.
        others = [
            file.body
            for file in known.values()
            if not file.entry.digest and (file.edited or file.entry.start is None or not text)
        ]
        whole, is_record = "\n\n".join([text, *others]), manifest.is_record
        return (source_for(whole, manifest.kind, manifest.title, manifest.author, is_record),)

    return sources


def source_around(vault: Vault, slug: str, shown: str, start: int | None) -> Source:
    """The document of a text that is `shown`, for a request that somebody waits for."""
    manifest, text = vault.manifest(slug), vault.full_text(slug) or shown
    if len(text) > LONGEST_SCANNED:
        at = max(text.find(shown[:100]), 0) if start is None else start
        around = text[max(at - SCANNED_CHARS, 0) : at + len(shown) + SCANNED_CHARS]
        text = "\n\n".join([text[:SCANNED_CHARS], around, text[-SCANNED_CHARS:]])
    return source_for(text, manifest.kind, manifest.title, manifest.author, manifest.is_record)


def sources_around(vault: Vault, hits: Sequence[Hit]) -> list[Source]:
    around = (source_around(vault, hit.document, hit.text, hit.start) for hit in hits)
    return [source for source in dict.fromkeys([*around, *map(parties_source, hits)]) if source.text]


def parties_source(hit: Hit) -> Source:
    """Outside the contract's preamble, nothing else shows that the names in `partes` are names."""
    return Source("\n\n".join(f"Nome: {name}" for name in parties_of(hit.metadata)))
