"""Saves a person's correction in its chunk file, as an editor would, and takes it to the stores."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lastro.errors import LastroError, UsageError
from lastro.messages import Message
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.flags import dismissed_in
from lastro.pipeline.review.originals import corrected_fields, original_text
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.conversations.pair_writer import realign
from lastro.pipeline.views.citation_fields import DISMISSED
from lastro.pipeline.views.page_flags import KEY_PREFIXES, page_flags
from lastro.settings import Settings
from lastro.stages import AFTER_EDIT, load
from lastro.vault import frontmatter
from lastro.vault.documents import ChunkFile, Document, file_hash
from lastro.vault.markers import with_markers, without_markers
from lastro.vault.naming import fingerprint
from lastro.vault.pair_files import HELD_BACK, REJECTED
from lastro.vault.paragraphs import inherited_markers, paragraphs_of
from lastro.vault.revision import save_revisions
from lastro.vault.succession import has_no_edit
from lastro.vault.vault import Vault

CORRECTIONS_LOG = "corrections.jsonl"
# Stands for the body among the names of fields.
TEXT = "_text"


class NotFoundError(LastroError):
    """The vault has no such document, chunk or upload."""


class ConflictError(LastroError):
    """What a person meant to change is no longer what they saw."""


@dataclass(frozen=True)
class Place:
    slug: str
    chunk: str


@dataclass(frozen=True)
class Edit:
    values: Mapping[str, Any] = field(default_factory=dict)
    dropped: Collection[str] = ()
    # Whether it gives the fields back to the stages, which may then write them again.
    undoes: bool = False


def document_named(vault: Vault, slug: str) -> Document:
    """Opens a document by an untrusted slug, which is validated before it is used in a path."""
    plain = len(slug) < 200 and slug.isascii() and slug.replace("-", "").replace("_", "").isalnum()
    if plain and vault.manifest_path(slug).is_file() and not (manifest := vault.manifest(slug)).removed:
        return Document(vault, manifest)
    raise NotFoundError(Message("web.no_such_document", slug=slug))


def version_of(file: ChunkFile, name: str) -> str:
    """Hashes one field, or the text, to detect a concurrent edit of it while allowing edits of others."""
    return fingerprint(file.body if name == TEXT else file.readable_fields.get(name))


def correct(
    settings: Settings, place: Place, values: Mapping[str, Any], seen: Mapping[str, str], by: str | None
) -> Report:
    """Sets fields, or the text, if each still has the version that the person saw."""

    def edit(_document: Document, file: ChunkFile) -> Edit:
        _require_unchanged(file, {name: seen.get(name) for name in values})
        return Edit(values)

    return _save(settings, place, edit, by)


def release(settings: Settings, place: Place, text: str, seen: str, by: str | None) -> Report:
    """Lets a held-back pair into the index, with the text that the person approved."""

    def edit(_document: Document, file: ChunkFile) -> Edit:
        _require_unchanged(file, {TEXT: seen})
        _require_held(file)
        return Edit({TEXT: text}, dropped=[HELD_BACK, REJECTED])

    return _save(settings, place, edit, by)


def reject(settings: Settings, place: Place, rejected: bool, by: str | None) -> Report:
    """Takes a held-back pair off the review list, or puts it back. Either way it stays out of the index."""

    def edit(_document: Document, file: ChunkFile) -> Edit:
        _require_held(file)
        return Edit({REJECTED: True}) if rejected else Edit(dropped=[REJECTED], undoes=True)

    return _save(settings, place, edit, by)


def undo(settings: Settings, place: Place, name: str, seen: str, by: str | None) -> Report:
    """Puts back the text, or one field, as it was before people corrected it.

    Paid results are kept by content, so those of the restored text serve again.
    """

    def edit(document: Document, file: ChunkFile) -> Edit:
        _require_unchanged(file, {name: seen})
        ours = file.entry.written
        if name == TEXT and file.edited and (original := original_text(document, file)) is not None:
            return Edit({TEXT: original}, undoes=True)
        if name in (change.name for change in corrected_fields(file)):
            return Edit({name: ours[name]}, undoes=True) if name in ours else Edit({}, [name], undoes=True)
        raise ConflictError(Message("review.nothing_to_undo"))

    return _save(settings, place, edit, by)


def dismiss(settings: Settings, place: Place, keys: Sequence[str], dismissed: bool, by: str | None) -> Report:
    """Takes flags off the review list, or puts them back. The verdict or the score stays as it is."""
    if all(key.startswith(KEY_PREFIXES) for key in keys):
        return _dismiss_pages(settings, place.slug, keys, dismissed, by)

    def edit(_document: Document, file: ChunkFile) -> Edit:
        listed = [key for key in dismissed_in(file) if key not in keys] + [*keys] * dismissed
        return Edit({DISMISSED: listed}) if listed else Edit(dropped=[DISMISSED])

    return _save(settings, place, edit, by)


def _dismiss_pages(
    settings: Settings, slug: str, keys: Sequence[str], dismissed: bool, by: str | None
) -> Report:
    """It is saved in the manifest, as a page may be in many chunks or in none."""
    with Workspace(settings) as workspace:
        vault = workspace.vault
        document_named(vault, slug)  # before the lock, which would make a vault of an empty folder
        vault.require_model(settings.embedding.model)
        with vault.transaction() as transaction:
            manifest = document_named(vault, slug).manifest
            flags = {flag.key: flag.dismissed for flag in page_flags(manifest)}
            if not flags.keys() >= set(keys):
                raise ConflictError(Message("review.text_changed_meanwhile"))
            flags |= dict.fromkeys(keys, dismissed)
            vault.save(manifest.but(dismissed=tuple(key for key in flags if flags[key])), transaction)
        vault.append_log(CORRECTIONS_LOG, {"document": slug, "changed": list(keys), "by": by})
        return indexed(workspace, slug)


def indexed(workspace: Workspace, slug: str) -> Report:
    """The correction is safe once it is written, so an indexing error is reported rather than raised."""
    report = Report(documents=[slug])
    try:
        run_stages(workspace, load(AFTER_EDIT), [slug], report)
    except LastroError as error:
        report.fail(Message("web.saved_not_indexed", error=error))
    return report


def _require_held(file: ChunkFile) -> None:
    if not file.entry.held:
        raise ConflictError(Message("review.pair_not_held"))


def _require_unchanged(file: ChunkFile, seen: Mapping[str, str | None]) -> None:
    for name, version in seen.items():
        if version != version_of(file, name):
            code = "review.text_changed_meanwhile" if name == TEXT else "review.field_changed_meanwhile"
            raise ConflictError(Message(code))


def _save(
    settings: Settings, place: Place, edit_of: Callable[[Document, ChunkFile], Edit], by: str | None
) -> Report:
    """Writes the edit to the chunk file, logs it, and indexes the document again."""
    with Workspace(settings) as workspace:
        vault = workspace.vault
        document_named(vault, place.slug)  # before the lock, which would make a vault of an empty folder
        vault.require_model(settings.embedding.model)
        with vault.transaction() as transaction:
            document = document_named(vault, place.slug)
            file = next((file for file in document.files if file.entry.id == place.chunk), None)
            if file is None:
                raise NotFoundError(Message("review.chunk_gone"))
            edit = edit_of(document, file)
            save_revisions(vault, document.manifest, [edited(file, edit)], transaction)
        entry = {"document": place.slug, "chunk": place.chunk, "changed": [*edit.values, *edit.dropped]}
        vault.append_log(CORRECTIONS_LOG, entry | ({"undone": True} if edit.undoes else {}) | {"by": by})
        if HELD_BACK in edit.dropped and (origin := document.manifest.conversation):
            export = next(export for export in Exports(vault) if export.name == origin.export)
            realign(vault, export, [place.slug], {place.slug: origin.row})
        return indexed(workspace, place.slug)


def edited(file: ChunkFile, edit: Edit) -> ChunkFile:
    if file.fault:
        raise file.fault
    fields = {name: value for name, value in edit.values.items() if name != TEXT}
    text = frontmatter.rewrite(file.text, str(file.path), fields, edit.dropped)
    if TEXT in edit.values and (body := _as_body(edit.values[TEXT])) != file.body:
        named = [paragraph for paragraph in file.paragraphs if paragraph.marker]
        marked = with_markers(body, inherited_markers([(body, paragraphs_of(body))], named)[0])
        text = f"---\n{frontmatter.split(text)[0]}---\n\n{marked}\n"
    theirs = {*file.entry.set_by_people, *fields} - ({*fields, *edit.dropped} if edit.undoes else set())
    entry = file.entry.but(file_hash=None, set_by_people=tuple(sorted(theirs)))
    new = ChunkFile(entry, file.path, text, file.found)
    # With its last correction undone it is Lastro's again, and a new version sets nothing aside.
    return (
        replace(new, entry=entry.but(file_hash=file_hash(text))) if edit.undoes and has_no_edit(new) else new
    )


def _as_body(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UsageError(Message("web.half_a_character")) from error
    return without_markers(unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip())
