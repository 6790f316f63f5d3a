"""Keeps a decision's digests in its manifest, and as two more chunk files, which are indexed as any other."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from lastro.citations import CITATIONS_VERSION, Reference
from lastro.decisions.digests import checked
from lastro.decisions.replies import Json
from lastro.pipeline.stages.decisions.links import CRITERIA
from lastro.pipeline.stages.decisions.lookup import whole_text
from lastro.pipeline.stages.decisions.plan import Draft
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import Annotation, ChunkEntry, Manifest, UnitEntry
from lastro.vault.naming import fingerprint
from lastro.vault.revision import rendered, revised

Which = Literal["factual", "thesis"]

# By digest: its `tipo`, and its title. The title and the notice go wherever a hit does.
NAMES: dict[Which, tuple[str, str]] = {
    "factual": ("digest_fatos", "Fatos (resumo por LLM)"),
    "thesis": ("digest_tese", "Tese (resumo por LLM)"),
}
NOTICE = "(Resumo gerado por LLM. Não é o texto da decisão.)"
_INHERITED = ("livro_titulo", "livro_arquivo_original", "autor", "ano", "tags", "_id", "tribunal", "processo")


def saved_draft(manifest: Manifest) -> Draft | None:
    """The digests in the manifest. None if it has none, or if the text has changed since."""
    saved = manifest.digests
    if not saved or saved.basis["text"] != manifest.extraction.text_hash:
        return None
    return Draft(saved.fields, saved.basis["model"], saved.basis["prompt_version"])


def is_written(manifest: Manifest, files: Sequence[ChunkFile], reference: Reference) -> bool:
    """Whether its files are there, and were checked against today's reference data."""
    basis = manifest.digests.basis if manifest.digests else {}
    present = [file.entry.digest for file in files if file.entry.digest]
    return (basis.get("files"), basis.get("written")) == (present, _written_from(manifest, reference))


def write_digests(document: Document, draft: Draft, text: str, reference: Reference) -> list[str]:
    """Writes the files, and returns notes on edits kept aside. What a person set in one stays.

    Raises EditedMeanwhileError, having changed nothing.
    """
    manifest = document.manifest
    before: dict[str, ChunkFile] = {file.entry.digest: file for file in document.files if file.entry.digest}
    files = [
        _file(
            document,
            _entry(manifest, which, body, fields | {"modelo_digest": draft.model}),
            body,
            before.get(which),
        )
        for which, body, fields in _contents(checked(draft.value, text, reference))
    ]
    basis = {
        "text": manifest.extraction.text_hash,
        "model": draft.model,
        "prompt_version": draft.prompt_version,
        "files": [file.entry.digest for file in files],
        "written": _written_from(manifest, reference),
    }
    entries = (*(entry for entry in manifest.chunks if not entry.digest), *(file.entry for file in files))
    with document.vault.transaction() as transaction:
        notes = document.discard(
            [old for which, old in before.items() if which not in basis["files"]], transaction
        )
        for file in files:
            old = before.get(file.entry.digest or "")
            if not old and file.path.exists():
                notes.append(document.keep_aside(file.path, transaction))
            transaction.write(file.path, file.text, over=old.found if old else None)
        digests = Annotation(fields=draft.value, basis=basis)
        document.vault.save(manifest.but(chunks=entries, digests=digests), transaction)
    return notes


def drafted_bodies(document: Document, reference: Reference) -> list[str]:
    """The digests' texts as they are written, whatever a person has since made of their files."""
    if not (draft := saved_draft(document.manifest)):
        return []
    text = whole_text(document.vault, document.manifest, document.files)
    return [body for _, body, _ in _contents(checked(draft.value, text, reference))]


def _written_from(manifest: Manifest, reference: Reference) -> str:
    return fingerprint(_inherited(manifest), reference.fingerprint, CITATIONS_VERSION)


def _inherited(manifest: Manifest) -> dict[str, Any]:
    """The decision's own fields, so that a filter by year or by record finds its digests too."""
    fields = manifest.chunks[0].fields if manifest.chunks else {}
    return {key: fields[key] for key in _INHERITED if key in fields}


def _contents(digests: Json) -> Iterator[tuple[Which, str, dict[str, Any]]]:
    facts, thesis = digests["factual_digest"], digests["thesis_digest"]
    bullets = "\n".join(f"- {b['text']}{' (incerto)' if b['uncertainty'] else ''}" for b in facts["bullets"])
    if facts["digest_text"] or bullets:
        yield "factual", _body(facts["digest_text"], bullets, _warning(facts)), {}
    if thesis["thesis_text"]:
        lists = {"Fundamento legal": thesis["legal_basis"], "Precedentes": thesis["precedents_cited"]}
        lines = [f"{label}: {'; '.join(items)}." for label, items in lists.items() if items]
        yield "thesis", _body(thesis["thesis_text"], *lines, _warning(thesis)), {CRITERIA: thesis["criteria"]}


def _warning(digest: Json) -> str:
    flagged = "; ".join(f"{flag['text']} ({flag['reason']})" for flag in digest["flagged"])
    return flagged and f"Atenção, citação não confirmada: {flagged}."


def _body(*paragraphs: str) -> str:
    # A model's words must not pass for one of the vault's own comments.
    return "\n\n".join(filter(None, (NOTICE, *paragraphs))).replace("<!--", "&lt;!--")


def _entry(manifest: Manifest, which: Which, body: str, fields: dict[str, Any]) -> ChunkEntry:
    tipo, title = NAMES[which]
    chunk_id = f"{manifest.slug}-{fingerprint(tipo)[:12]}"
    own = {"knowledge_id": chunk_id, "tipo": tipo, "titulo": title, "gerado_por_llm": True}
    return ChunkEntry(
        id=chunk_id,
        file=f"{tipo.replace('_', '-')}.md",
        start=None,
        end=None,
        pages=(),
        path=(title,),
        role="body",
        units=(UnitEntry(start=0, end=len(body), path=(title,)),),
        fields=own | _inherited(manifest) | fields,
        body_hash=text_hash(body),
        file_hash=None,
        digest=which,
    )


def _file(document: Document, entry: ChunkEntry, body: str, old: ChunkFile | None) -> ChunkFile:
    if old is None:
        return rendered(entry, document.path_of(entry), body)
    entry = entry.but(annotations=old.entry.annotations)
    if old.fault or old.edited:
        return old
    if not old.touched:
        return rendered(entry, old.path, body)
    header, _, _ = old.text.rpartition(old.body)
    return revised(ChunkFile(old.entry, old.path, f"{header}{body}\n"), entry, old.path)
