"""What a person does to a whole document: rename, move, replace, restore, remove and erase it.

None of it calls an LLM, and each step first copies what is private by its path to the document itself, so
that no new name or folder makes it public.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lastro.errors import InputError, LastroError, UsageError
from lastro.messages import Message
from lastro.pipeline.commands import restore as restoring
from lastro.pipeline.commands.ingest import ingest
from lastro.pipeline.engine.report import Report, Request
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure import erase as erasing
from lastro.pipeline.erasure.plan import Preview
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.review.corrections import CORRECTIONS_LOG, ConflictError, NotFoundError
from lastro.pipeline.review.locking import require_free
from lastro.pipeline.review.places import folder_for, is_private_at, keys_that_see, plain_name, within_sources
from lastro.pipeline.sources.catalog import Catalog
from lastro.pipeline.sources.exports import SEPARATOR, Export, Exports
from lastro.pipeline.stages import removal
from lastro.pipeline.stages.chunk import chunking_of
from lastro.pipeline.stages.read.choices import hand_down, record_choices
from lastro.pipeline.stages.read.manifests import with_choices
from lastro.pipeline.views.withholding import Withholding, privacy_switch
from lastro.settings import Settings
from lastro.stages import AFTER_READING, LAST, load
from lastro.vault.folders import folders_of
from lastro.vault.manifest import Manifest
from lastro.vault.presence import entry_lock, others_at_work
from lastro.vault.vault import Vault

# `deleted` means that its file left `sources/`.
State = Literal["live", "removed", "deleted"]


@dataclass(frozen=True)
class Holding:
    """A document or a chat export that the vault has, or can bring back."""

    # Its slug, or the export's name.
    name: str
    title: str
    state: State
    # Within `sources/`. None for an adopted book, and for an export whose file is gone.
    source: str | None
    # None for an export.
    manifest: Manifest | None = None

    @property
    def has_own_title(self) -> bool:
        """A record's or a member's title comes from its file, and an adopted book's from its chunks."""
        return bool(self.manifest and self.manifest.is_cut_here and self.manifest.record_id is None)


@dataclass(frozen=True)
class Move:
    """What giving a file another folder or name would do. The paths are within `sources/`."""

    source: str
    target: str
    documents: int
    # The limited API keys that would stop seeing it, and those that would begin to.
    losing: list[str]
    gaining: list[str]
    is_private: bool
    becomes_private: bool


def holding_named(vault: Vault, name: str) -> Holding:
    """Finds it by an untrusted name. A conversation's slug gives its export."""
    exports = Exports(vault)
    if SEPARATOR not in name and (is_present := name in vault.slugs()) | (name in vault.deleted_slugs()):
        manifest = vault.last_manifest(name)
        state: State = "deleted" if not is_present else "removed" if manifest.removed else "live"
        return Holding(name, manifest.title, state, None if manifest.adopted else manifest.source, manifest)
    for export in (*exports, *exports.deleted()):
        if export.name == name.partition(SEPARATOR)[0]:
            return _of_export(vault, export)
    raise NotFoundError(Message("library.no_such_document"))


def set_aside(vault: Vault, removed: list[str]) -> list[str]:
    """The names of all that can be brought back, given the removed documents' slugs."""
    exports = Exports(vault)
    slugs = (slug for slug in (*removed, *vault.deleted_slugs()) if SEPARATOR not in slug)
    gone = (*(export for export in exports if export.removed), *exports.deleted())
    return sorted({*slugs, *(export.name for export in gone)})


def retitle(settings: Settings, slug: str, title: str, author: str, by: str | None) -> None:
    """Saves them in the manifest, for a run to take to the chunks and the index."""
    with _changing(settings) as workspace, workspace.vault.transaction() as transaction:
        vault, holding = workspace.vault, _live(workspace.vault, slug)
        if not (holding.manifest and holding.has_own_title):
            raise UsageError(Message("library.title_from_file"))
        request = Request(title=title if title != holding.title else None)
        vault.save(with_choices(holding.manifest, request).but(author=author or None), transaction)
    vault.append_log(CORRECTIONS_LOG, {"document": slug, "changed": ["title", "author"], "by": by})


def plan_move(vault: Vault, slug: str, folder: str, name: str) -> Move:
    """`name` keeps the file's suffix. Raises InputError if the file cannot go there."""
    holding, withholding = _live(vault, slug), Withholding(vault.settings)
    if not (holding.manifest and holding.source):
        raise UsageError(Message("library.cannot_move"))
    path = vault.sources / holding.source
    if path.is_symlink() or not path.is_file():
        raise InputError(path.name, Message("library.not_a_plain_file"), Message("library.ask_the_keeper"))
    stem = plain_name(name)
    whole = stem if stem.lower().endswith(path.suffix.lower()) else plain_name(stem + path.suffix)
    target, catalog = folder_for(vault, folder) / whole, _catalog(vault)
    if target == path:
        raise UsageError(Message("library.already_there"))
    # On a disk that ignores case, the new name may be the file's own.
    is_taken = target.is_symlink() or (target.exists() and not target.samefile(path))
    if is_taken or catalog.at(target):
        raise InputError(whole, Message("library.name_taken"), Message("library.choose_another_name"))
    source = within_sources(vault, target)
    manifests = list(vault.manifests(each.slug for each in catalog.of_source(holding.source)))
    before = keys_that_see(vault, {f for each in manifests for f in folders_of(vault, each)})
    after = keys_that_see(vault, {f for each in manifests for f in folders_of(vault, each.at(source))})
    is_private = withholding.reason(holding.manifest) == "private"
    return Move(
        holding.source,
        source,
        len(manifests),
        losing=sorted(before - after),
        gaining=sorted(after - before),
        is_private=is_private,
        becomes_private=not is_private and is_private_at(withholding, target),
    )


def move(settings: Settings, slug: str, folder: str, name: str, by: str | None) -> Report:
    """Moves the file with all its documents, and updates the stores before it returns."""
    report = Report()
    with _changing(settings) as workspace:
        vault = workspace.vault
        plan, catalog = plan_move(vault, slug, folder, name), _catalog(vault)
        listings = catalog.of_source(plan.source)
        slugs = [each.slug for each in listings]
        hand_down(workspace, slugs, {}, report)
        with vault.transaction() as transaction:
            transaction.move_folder(vault.sources / plan.source, vault.sources / plan.target)
            for manifest in vault.manifests(slugs):
                vault.save(_moved(settings, manifest, plan.target), transaction)
            for record in catalog.deleted_of(listings[0].history):  # so that erasing the folder takes them
                vault.save_deleted(vault.last_manifest(record.slug).at(plan.target), transaction)
        vault.append_log(CORRECTIONS_LOG, {"document": slug, "changed": ["source"], "by": by})
        hand_down(workspace, slugs, {}, report)
        try:
            run_stages(workspace, load((*AFTER_READING, *LAST)), slugs, report)
        except LastroError as error:
            report.fail(Message("library.moved_not_indexed", error=error))
    return report


def replace(settings: Settings, name: str, path: Path, private: bool) -> Path:
    """Makes the file the next version, and gives its place in `sources/`, for a run to read."""
    with _changing(settings) as workspace:
        vault, holding = workspace.vault, holding_named(workspace.vault, name)
        if not holding.source or holding.state == "deleted":
            raise UsageError(Message("library.cannot_replace"))
        private |= _keep_choices(workspace, holding)
        target = restoring.replace_with(vault, holding.name, path)
        if private:  # while the lock keeps every run from reading it
            record_choices(vault, [target], privacy_switch(True))
    return target


def restore(settings: Settings, name: str, number: int | None) -> Report:
    """Puts that version in use or, with no number, brings back what was removed or deleted."""
    with _changing(settings) as workspace:
        vault, holding = workspace.vault, holding_named(workspace.vault, name)
        is_private = _keep_choices(workspace, holding)
    if number is None and holding.state == "live":
        raise ConflictError(Message("library.changed_meanwhile"))
    path = vault.sources / (holding.source or "")
    if number is None and holding.state == "removed" and path.is_file():
        # Its file may be newer than any kept version.
        return ingest(settings, Request(paths=(path,)), RunOptions(limit=0), command="restore")
    report = restoring.restore(settings, holding.name, number)
    if is_private and (source := holding_named(vault, name).source) not in (None, holding.source):
        record_choices(vault, [vault.sources / str(source)], privacy_switch(True))
    return report


def remove(settings: Settings, name: str) -> Report:
    vault = Vault(settings)
    holding = _live(vault, name)
    require_free(vault)
    return removal.remove(settings, [holding.name])


def erasure_name(vault: Vault, holding: Holding) -> str:
    """What `erase` knows it by. A slug alone is refused where a folder has the same name."""
    if holding.manifest:
        return vault.folder_of(holding.manifest).relative_to(vault.root).as_posix()
    return (
        str(vault.sources / holding.source) if holding.source and holding.state != "deleted" else holding.name
    )


def plan_erasure(settings: Settings, name: str) -> Preview:
    require_free(Vault(settings))
    return erasing.preview(settings, [name])


def erase(settings: Settings, name: str, agreed: Preview, by: str | None) -> Report:
    """Refuses rather than wait for the runs that are at work, which may take hours."""
    vault = Vault(settings)
    require_free(vault)
    with vault.locked(), entry_lock(vault.derived):
        if others_at_work(vault.derived):
            raise ConflictError(Message("library.busy"))
    return erasing.erase(settings, [name], agreed, by)[1]


@contextmanager
def _changing(settings: Settings) -> Iterator[Workspace]:
    """A workspace that holds the vault's lock, and can spend nothing."""
    with Workspace(settings, spending=RunOptions(budget=0).spending) as workspace:
        vault = workspace.vault
        vault.require()
        vault.require_model(settings.embedding.model)
        require_free(vault)
        with vault.locked():
            workspace.claim_stores()
            yield workspace


def _live(vault: Vault, name: str) -> Holding:
    if (holding := holding_named(vault, name)).state != "live":
        raise ConflictError(Message("library.changed_meanwhile"))
    return holding


def _of_export(vault: Vault, export: Export) -> Holding:
    exports = Exports(vault)
    path, is_present = exports.files().get(export.place), exports.path_of(export).exists()
    state: State = "deleted" if not is_present else "removed" if export.removed else "live"
    return Holding(export.name, export.label, state, within_sources(vault, path) if path else None)


def _catalog(vault: Vault) -> Catalog:
    with Workspace(vault.settings) as workspace:
        return Catalog(vault, list(workspace.state.heads()))


def _keep_choices(workspace: Workspace, holding: Holding) -> bool:
    """Prepares for a version in another format, whose name a private glob or path may not cover.

    Returns whether the caller must make the new path private: a chat export has no manifest to carry that.
    """
    vault = workspace.vault
    if not holding.source:
        return False
    if not holding.manifest:
        return is_private_at(Withholding(vault.settings), vault.sources / holding.source)
    hand_down(workspace, [each.slug for each in _catalog(vault).of_source(holding.source)], {}, Report())
    return False


def _moved(settings: Settings, manifest: Manifest, source: str) -> Manifest:
    """It keeps its strategy where a glob gives the new place another: other chunks would be paid for."""
    moved, strategy = manifest.at(source), chunking_of(settings, manifest).strategy
    return moved if chunking_of(settings, moved).strategy == strategy else moved.but(chosen_strategy=strategy)
