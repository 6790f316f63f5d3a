"""Carries out the saved plan of an erasure: the vault's files first, and then the stores."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lastro.errors import LastroError, explained
from lastro.messages import Message, message_of
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.places.airflow_home import clear_airflow
from lastro.pipeline.erasure.places.logs import clear_logs, clear_run_files
from lastro.pipeline.erasure.places.replies import clean_annotations, clean_record
from lastro.pipeline.erasure.places.sheets import drop_rows
from lastro.pipeline.erasure.plan import Cut, Plan, save_plan, saved_plan
from lastro.pipeline.erasure.traces import Traces
from lastro.pipeline.sources.cutting import cut, items_in, rewrite
from lastro.pipeline.sources.erasure_record import save_record
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.conversations.vertex import clear_exports
from lastro.pipeline.stages.qdrant.purge import purge
from lastro.stages import AFTER_EDIT, LAST, load
from lastro.vault.naming import digest
from lastro.vault.vault import Vault
from lastro.vault.versions import Versions
from lastro.vault.writing import write_atomically

log = logging.getLogger(__name__)


def finish_interrupted(workspace: Workspace) -> None:
    """Completes an erasure that was interrupted, and logs the result. Any run that finds a plan calls it.

    A plan that has already failed is not retried here, or every web page shown would retry it.
    """
    report = Report()
    try:
        if (plan := saved_plan(workspace.vault)) and not plan.failures:
            log.info("%s", Message("erasure.completing"))
            finish(workspace, report)
    except LastroError as error:
        report.fail(message_of(error))
    for message in (*report.notes, *report.failures):
        log.warning("%s", message)


def finish(workspace: Workspace, report: Report) -> None:
    """Completes the vault's plan, if it has one. A step that fails stops no other, and stays in the plan."""
    vault = workspace.vault
    with vault.locked():
        if not (plan := saved_plan(vault)):
            return
        own = Report()
        plan = _apply_to_files(vault, plan, own)
        save_plan(vault, plan)
        if plan.reload:
            _run_step(partial(run_stages, workspace, load(AFTER_EDIT), plan.reload, own), own)
            _run_step(partial(run_stages, workspace, load(LAST), plan.reload, own, True), own)
        _run_step(lambda: own.failures.extend(purge(workspace)), own)
        if own.failures:
            save_plan(vault, plan.but(failures=tuple(own.failures)))
            own.fail(Message("runs.erasure_incomplete"))
        else:
            save_record(vault, plan.record)
            vault.erasing.unlink()
        own.stages.clear()
        report.absorb(own)


def _apply_to_files(vault: Vault, plan: Plan, report: Report) -> Plan:
    """Applies the plan's changes to files, and returns a plan of what is left to do.

    Finished deletions are dropped from it, as another file may have taken the path by the next try.
    """
    if plan.record.marks:
        save_record(vault, plan.record)
    cuts = tuple(each for each in plan.cuts if not _run_step(partial(_cut, vault, each, plan), report))
    # The versions of a file that could not be cut are still needed.
    held = {content for each in cuts for content in each.digests}
    others = {name for name, content in plan.sources.items() if _differs(vault.root / name, content)}
    for name in others:
        report.note(Message("runs.erasure_spared", file=name))
    undeleted = tuple(
        name
        for name in plan.delete
        if name not in others
        if Path(name).stem in held or not _run_step(partial(_delete, vault, vault.root / name), report)
    )
    left = plan.but(cuts=cuts, delete=undeleted, failures=())
    _run_step(partial(clear_exports, vault, (), report), report)
    if plan.traces == Traces():
        return left
    save_plan(vault, left)
    done = [_run_step(step, report) for step in _cleanup_steps(vault, plan)]
    if all(done) and not cuts:
        sources = {name: content for name, content in plan.sources.items() if name in undeleted}
        return Plan(record=plan.record, delete=undeleted, sources=sources, reload=plan.reload)
    return left


def _cleanup_steps(vault: Vault, plan: Plan) -> Iterator[Callable[[], object]]:
    traces = plan.traces
    for name, owner in plan.clean.items():
        if (vault.root / name).exists():
            yield partial(clean_record, vault.root / name, owner, traces)
    yield from (partial(clean_annotations, vault, slug, traces) for slug in plan.reload)
    yield from (partial(drop_rows, vault.root / name, ids) for name, ids in plan.sheet_rows.items())
    yield partial(clear_logs, vault, traces, set(plan.rows))
    yield partial(clear_run_files, vault, traces)
    yield partial(clear_airflow, vault.derived / "airflow", traces)
    yield partial(_delete_drafts, vault)


def _differs(path: Path, content: str) -> bool:
    return os.access(path, os.R_OK) and path.is_file() and digest(path.read_bytes()) != content


def _run_step(step: Callable[[], object], report: Report) -> bool:
    try:
        step()
    except (LastroError, OSError) as error:
        report.fail(message_of(explained(error) if isinstance(error, OSError) else error))
        return False
    return True


def _cut(vault: Vault, step: Cut, plan: Plan) -> None:
    """Removes the erased conversations or records from a source file and from its stored versions.

    A file left with no items is deleted. The old version files are deleted by a later step.
    """
    versions = Versions(vault, chats=step.shape is not None)
    history = versions.history(step.history)
    kept = {}
    for version in (each for each in history.versions if each.text_of not in plan.traces.slugs):
        path = versions.path_of(version)
        if version.content not in step.digests or not path.is_file():
            kept[version.content] = version
        elif items_in(
            data := cut(path.read_bytes(), path.suffix, step.shape, step.marks)[0], path.suffix, step.shape
        ):
            shorter = kept[digest(data)] = version.but(content=digest(data), size=len(data))
            write_atomically(versions.path_of(shorter), data)
    for name, suffix in step.files.items():
        if (path := vault.root / name).is_file():
            after = cut(data := path.read_bytes(), suffix, step.shape, step.marks)[0]
            if after != data and items_in(after, suffix, step.shape):
                rewrite(path, after)
            elif after != data:
                _delete(vault, path)
    if history.versions:
        with vault.transaction() as transaction:
            versions.save(history.but(versions=tuple(kept.values())), transaction)
    _record_new_hash(vault, step, plan)


def _record_new_hash(vault: Vault, step: Cut, plan: Plan) -> None:
    """Records the rewritten file's new hash in the export or the manifests that remain.

    Otherwise the next run would take the erasure for a person's change to the file.
    """

    def now(content: str | None) -> str | None:
        return step.digests[content][0] if content in step.digests else content

    if step.shape is not None:
        exports = Exports(vault)
        for export in (each for each in exports if each.name == step.history):
            exports.save(export.but(content=now(export.content), origin_content=now(export.origin_content)))
        return
    live = set(vault.slugs())
    with vault.transaction() as transaction:
        for slug in sorted({*live, *vault.deleted_slugs()} - plan.traces.slugs):
            if (manifest := vault.last_manifest(slug)).history_name == step.history:
                extraction = manifest.extraction
                content, lost = step.digests.get(extraction.source_hash, (extraction.source_hash, 0))
                extraction = extraction.but(source_hash=content, documents=extraction.documents - lost)
                manifest = manifest.but(extraction=extraction, origin_hash=now(manifest.origin_hash))
                (vault.save if slug in live else vault.save_deleted)(manifest, transaction)


def _delete(vault: Vault, path: Path) -> None:
    """Deletes a file or folder, and the parent folders left empty, which are often named for the client."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
    shutil.rmtree(path.with_name(f".{path.name}.drafts"), ignore_errors=True)
    for folder in path.parents:
        is_top = folder.parent == vault.root or folder in (vault.root, vault.conversations)
        if is_top or folder.is_symlink() or folder.is_mount() or (folder.is_dir() and any(folder.iterdir())):
            return
        if folder.is_dir():
            folder.rmdir()


def _delete_drafts(vault: Vault) -> None:
    """Deletes the temporary files left by killed writers. That is safe, as no other run is active."""
    folders = (vault.records, vault.logs, vault.pairs, vault.conversations, vault.derived / "runs")
    for drafts in [drafts for folder in folders for drafts in folder.rglob(".*.drafts")]:
        shutil.rmtree(drafts)
