"""Runs the stages in order, in one process: all of them, one paid stage, or the projections alone."""

from pathlib import Path

from lastro.embedding import load_encoder
from lastro.errors import InputError
from lastro.pipeline.chats.indexing import index_pairs
from lastro.pipeline.chats.intake import Choices, delete_missing_exports, extract_exports, price_exports
from lastro.pipeline.chats.rows import CONVERSATIONS
from lastro.pipeline.chunk import chunking_for
from lastro.pipeline.discovery import Found, discover, located
from lastro.pipeline.embed import EMBED
from lastro.pipeline.graph import drop_graph, finish_unloading
from lastro.pipeline.head_start import EarlyEmbedding
from lastro.pipeline.intake import OnRead, take_in
from lastro.pipeline.load import LOAD
from lastro.pipeline.order import AFTER_CHUNKING, AFTER_PAYING, AFTER_READING, LAST, PAID
from lastro.pipeline.paid_stage import PaidStage, pay_configured
from lastro.pipeline.paying import Payment, Redo
from lastro.pipeline.removal import require_slugs
from lastro.pipeline.report import Report, Request
from lastro.pipeline.stage import run_stages
from lastro.pipeline.verify import VERIFY
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings
from lastro.vault.folder import Vault
from lastro.vault.manifest import Manifest


def ingest(settings: Settings, request: Request, payment: Payment) -> Report:
    """All documents are searchable before an LLM is asked anything."""
    report = Report()
    with Workspace(settings) as workspace:
        with EarlyEmbedding(workspace, report, request.force) as early:
            exports = begin(workspace, request, report, early.take)
            early.flush()
            slugs = list(report.documents)
            run_stages(
                workspace, AFTER_READING, [s for s in slugs if s not in early.cut], report, request.force
            )
            run_stages(workspace, AFTER_CHUNKING, [s for s in slugs if s in early.cut], report, request.force)
        if exports:
            choices = Choices(switches=request.switches)
            pairs = extract_exports(workspace, exports, choices, payment, report)
            index_pairs(workspace, pairs, report, request.force)
            slugs += pairs
        if not request.paths:
            delete_missing_exports(workspace, request.allow_deletions, report)
        run_stages(workspace, AFTER_PAYING, pay_configured(workspace, PAID, slugs, payment, report), report)
        run_stages(workspace, LAST, slugs, report, request.force)
        conclude(workspace, "ingest", report)
    return report


def pay_alone(
    settings: Settings, stage: PaidStage, slug: str | None, payment: Payment, dry_run: bool
) -> Report:
    """One document, whatever its switch; or all that were not switched off, whatever the settings."""

    def wanted(manifest: Manifest) -> bool:
        return not manifest.removed and (stage.applies(manifest) if slug else stage.is_on(manifest, True))

    report = Report()
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        vault.require_model(settings.embedding.model)
        require_slugs(vault, [slug] if slug else [])
        slugs = [each for each in ([slug] if slug else vault.slugs()) if wanted(vault.manifest(each))]
        report.documents = slugs
        if slug and not slugs:
            report.note(f"{slug} was removed, or is not of a kind that `{stage.name}` applies to.")
        if dry_run:
            since = Redo(vault, stage.name).since(slugs) if payment.force else {}
            planned = ((document.manifest, document.files) for document in map(workspace.document, slugs))
            report.estimates[stage.name] = stage.price(workspace, planned, payment, since)
        else:
            stage.run(workspace, slugs, payment, report, wanted)
            run_stages(workspace, (*AFTER_PAYING, *LAST), slugs, report)
            conclude(workspace, stage.name, report)
    return report


def conversations_alone(
    settings: Settings, path: Path, choices: Choices, payment: Payment, dry_run: bool
) -> Report:
    report = Report()
    with Workspace(settings) as workspace:
        workspace.vault.require_model(settings.embedding.model)
        exports = exports_at(workspace.vault, path)
        if dry_run:
            price_exports(workspace, exports, choices, payment, report)
        else:
            pairs = extract_exports(workspace, exports, choices, payment, report)
            index_pairs(workspace, pairs, report)
            run_stages(workspace, LAST, pairs, report)
            conclude(workspace, CONVERSATIONS, report)
    return report


def exports_at(vault: Vault, path: Path) -> list[Found]:
    """One file, wherever it is; or a folder of `sources/conversations/`."""
    path = located(vault, path)
    if path.is_file():
        return [Found(path, named=True)]
    if path.is_dir() and path.is_relative_to(vault.conversations):
        return discover(vault, [path]).exports
    cause = "it is a folder outside sources/conversations/" if path.is_dir() else "no such file"
    raise InputError(str(path), cause, "Name a chat export")


def rebuild(settings: Settings) -> Report:
    """Makes the stores anew from the chunk files. The old index answers until the vectors are ready."""
    report = Report()
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        with vault.locked():
            if vault.model not in (None, settings.embedding.model):
                load_encoder(settings.embedding)  # a mistyped name must not cost the index that works
            report.documents = [manifest.slug for manifest in vault.manifests() if not manifest.removed]
            run_stages(workspace, [VERIFY], report.documents, report)
            run_stages(workspace, [EMBED], report.documents, report, force=True)
            workspace.store.drop()
            drop_graph(workspace, report)
            if vault.model != settings.embedding.model:
                vault.record_model(None)
            run_stages(workspace, (LOAD, *LAST), report.documents, report, force=True)
            conclude(workspace, "rebuild", report)
    return report


def begin(
    workspace: Workspace, request: Request, report: Report, on_read: OnRead | None = None
) -> list[Found]:
    """Refuses wrong settings before anything is written, reads the documents, and gives the chat exports."""
    chunking_for(workspace.settings, request.strategy)
    workspace.vault.require_model(workspace.settings.embedding.model)
    return take_in(workspace, request, report, on_read)


def conclude(workspace: Workspace, command: str, report: Report) -> None:
    workspace.close_store()
    finish_unloading(workspace, report)
    entry = report.model_dump() | {"documents": len(report.documents)}
    workspace.vault.append_log("ingest_log.jsonl", {"command": command, **entry})
