"""Writes a document's chunk files and index, and carries over what people changed in the ones before."""

import re
from collections.abc import Sequence
from typing import Any

from lastro.messages import Message
from lastro.model import PATH_SEPARATOR, Chunk, Role, pages_between
from lastro.text_io import as_saved
from lastro.vault import frontmatter
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import ChunkEntry, Manifest, UnitEntry
from lastro.vault.naming import chunk_ids, slugify
from lastro.vault.paragraphs import Paragraph, named_paragraphs
from lastro.vault.revision import rendered, replace_files, revised, with_inherited_markers
from lastro.vault.shelf import shelved_files
from lastro.vault.succession import their_fields, with_carried_fields
from lastro.vault.vault import INDEX, Vault

MARKABLE = (".md", ".markdown", ".qmd", ".rmd", ".txt")
TIPOS = {
    "book": "livro",
    "statute": "legislacao",
    "contract": "contrato",
    "decision": "decisao",
    "text": "texto",
}
SECOES: dict[Role, str] = {
    "body": "corpo",
    "toc": "sumario",
    "bibliography": "bibliografia",
    "paratext": "paratexto",
}


def write_chunks(before: Document, manifest: Manifest, chunks: Sequence[Chunk]) -> list[str]:
    """Replaces the chunks of `before`, saves the manifest, and reports what became of people's edits."""
    files, carried = _planned(before, manifest, chunks)
    with before.vault.transaction() as transaction:
        index = render_index(
            manifest.but(chunks=tuple(file.entry.but(file=file.path.name) for file in files))
        )
        transaction.write(before.folder / INDEX, index)
        notes = replace_files(before, manifest, files, transaction, carried)
    known = {entry.id for entry in before.manifest.chunks}
    return notes + [
        Message("vault.corrections_carried", slug=manifest.slug, file=file.path.name)
        for file in files
        if file.entry.formerly and file.entry.id not in known and their_fields(file)
    ]


def planned_files(before: Document, manifest: Manifest, chunks: Sequence[Chunk]) -> list[ChunkFile]:
    """The files that `write_chunks` would write."""
    return _planned(before, manifest, chunks)[0]


def _planned(
    before: Document, manifest: Manifest, chunks: Sequence[Chunk]
) -> tuple[list[ChunkFile], set[str]]:
    """Returns the new chunk files, and the ids of the old chunks whose edits were all carried over.

    An unchanged chunk keeps its annotations and edits. A changed one keeps the fields that people set.
    """
    present = {file.entry.id: file for file in before.files}
    shelved = shelved_files(before)
    previous = shelved | present
    known = (*(file.entry for file in shelved.values()), *before.manifest.chunks)
    annotations = {entry.id: entry.annotations for entry in known}
    ids = chunk_ids(manifest.slug, (chunk.text for chunk in chunks))
    entries = [
        _entry(manifest, chunk, chunk_id, number, len(chunks)).but(annotations=annotations.get(chunk_id, {}))
        for number, (chunk_id, chunk) in enumerate(zip(ids, chunks, strict=True), 1)
    ]
    names = {entry.file for entry in entries}
    files = []
    for entry, chunk in zip(entries, chunks, strict=True):
        path, old = before.folder / entry.file, previous.get(entry.id)
        if old and entry.id in present and old.entry.file == entry.file and old.path.name not in names:
            path = old.path  # a name that a person gave stays until the chunk is renumbered
        files.append(revised(old, entry, path) if old else rendered(entry, path, chunk.text))
    left_with_it = {record.entry.id for record in before.manifest.shelved if record.with_document}
    earlier = [file for chunk, file in previous.items() if chunk in present or chunk in left_with_it]
    files = with_inherited_markers(files, earlier, _named_in_source(before.vault, manifest))
    staying = {file.entry.id for file in earlier}.intersection(ids)
    successors, carried = with_carried_fields(
        [file for file in files if file.entry.id not in staying],
        [file for file in earlier if file.entry.id not in staying],
    )
    files = list(({file.entry.id: file for file in (*files, *successors)}).values())
    digests = before.manifest.digests
    if digests and digests.basis.get("text") == manifest.extraction.text_hash:
        files += [file for file in before.files if file.entry.digest]
    return files, carried


def _named_in_source(vault: Vault, manifest: Manifest) -> list[Paragraph]:
    """The paragraphs that came with an id, which reading took out of the text."""
    path = vault.sources / manifest.source
    if path.suffix.lower() not in MARKABLE or not path.is_file():
        return []
    return named_paragraphs(as_saved(path.read_bytes()))


def render_index(manifest: Manifest) -> str:
    chunks = [entry for entry in manifest.chunks if not entry.digest]
    fields = {
        "tipo": "indice",
        "livro_titulo": manifest.title,
        "livro_arquivo_original": manifest.file_name,
        "autor": manifest.author,
        "chunk_total": len(chunks),
    }
    lines = [f"# {_escaped(manifest.title)}", ""]
    for number, entry in enumerate(chunks, 1):
        label = _escaped(PATH_SEPARATOR.join(entry.path) or manifest.title)
        pages = f" (p. {_page_range(entry.pages)})" if entry.pages else ""
        lines.append(f"{number}. [{label}](<{entry.file}>){pages}")
    return frontmatter.render(fields, "\n".join(lines))


def _entry(manifest: Manifest, chunk: Chunk, chunk_id: str, number: int, total: int) -> ChunkEntry:
    def pages(start: int, end: int) -> tuple[int, ...]:
        return tuple(pages_between(manifest.extraction.page_starts, chunk.start + start, chunk.start + end))

    title = chunk.path[-1] if chunk.path else manifest.title
    own_pages = pages(0, len(chunk.text))
    metadata = manifest.extraction.metadata
    fields: dict[str, Any] = {
        "knowledge_id": chunk_id,
        "tipo": metadata.get("tipo", TIPOS[manifest.kind]),
        "titulo": title,
        "livro_titulo": manifest.title,
        "livro_arquivo_original": manifest.file_name,
        "chunk_numero": number,
        "chunk_total": total,
        "autor": manifest.author,
        "editora": metadata.get("editora"),
        "edicao": metadata.get("edicao"),
        "ano": metadata.get("ano"),
        "paginas": _page_range(own_pages),
        "tags": metadata.get("tags", []),
        "status_enriquecimento": "pendente",
    }
    if chunk.role != "body":
        fields["secao"] = SECOES[chunk.role]
    if manifest.record_id is not None:
        fields["_id"] = manifest.record_id
    return ChunkEntry(
        id=chunk_id,
        file=f"{number:0{max(3, len(str(total)))}d}-{slugify(title, 'trecho')}.md",
        start=chunk.start,
        end=chunk.end,
        pages=own_pages,
        path=chunk.path,
        role=chunk.role,
        units=tuple(
            UnitEntry(start=u.start, end=u.end, path=u.path, pages=pages(u.start, u.end)) for u in chunk.units
        ),
        fields=fields | {key: value for key, value in metadata.items() if key not in fields},
        body_hash=text_hash(chunk.text),
        file_hash=None,
    )


def _page_range(pages: Sequence[int]) -> str | None:
    if not pages:
        return None
    return str(pages[0]) if len(pages) == 1 else f"{pages[0]}-{pages[-1]}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<]", r"\\\g<0>", text)
