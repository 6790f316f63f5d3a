"""Runs all the stages in order, in one process."""

from lastro.pipeline.chats.indexing import index_pairs
from lastro.pipeline.chats.intake import choices_of, delete_missing_exports, extract_exports
from lastro.pipeline.chats.rows import CONVERSATIONS
from lastro.pipeline.chats.vertex import stale_exports
from lastro.pipeline.chunk import chunking_for
from lastro.pipeline.discovery import Found
from lastro.pipeline.erasure.applying import finish as finish_erasure
from lastro.pipeline.graph import finish_unloading
from lastro.pipeline.head_start import EarlyEmbedding
from lastro.pipeline.intake import OnRead, take_in
from lastro.pipeline.order import AFTER_CHUNKING, AFTER_PAYING, AFTER_READING, LAST, PAID
from lastro.pipeline.paid_stage import pay_configured
from lastro.pipeline.paying import Payment
from lastro.pipeline.report import Report, Request
from lastro.pipeline.stage import run_stages
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings


def ingest(settings: Settings, request: Request, payment: Payment, command: str = "ingest") -> Report:
    """All documents are searchable before an LLM is asked anything."""
    report = Report()
    with Workspace(settings) as workspace:
        with EarlyEmbedding(workspace, report, request.force) as early:
            exports = begin(workspace, request, report, early.take)
            early.flush()
            slugs = list(report.documents)
            uncut, cut = [s for s in slugs if s not in early.cut], [s for s in slugs if s in early.cut]
            run_stages(workspace, AFTER_READING, uncut, report, request.force)
            # With no key no tags will come, so the graph need not wait, and loads while the model works.
            ahead = () if settings.llm.environment.keys else LAST
            run_stages(workspace, (*AFTER_CHUNKING, *ahead), cut, report, request.force)
        if exports:
            choices = choices_of(request)
            pairs = extract_exports(workspace, exports, choices, payment, report)
            index_pairs(workspace, pairs, report, request.force)
            slugs += pairs
        if not request.paths:
            delete_missing_exports(workspace, request.allow_deletions, report)
        changed = pay_configured(workspace, PAID, slugs, payment, report)
        run_stages(workspace, AFTER_PAYING, changed, report)
        finished = early.cut.difference(changed) if ahead else set()
        run_stages(workspace, LAST, [slug for slug in slugs if slug not in finished], report, request.force)
        conclude(workspace, command, report)
    return report


def begin(
    workspace: Workspace, request: Request, report: Report, on_read: OnRead | None = None
) -> list[Found]:
    """Refuses wrong settings before anything is written, reads the documents, and gives the chat exports."""
    chunking_for(workspace.settings, request.strategy)
    workspace.vault.require_model(workspace.settings.embedding.model)
    if workspace.vault.exists:
        workspace.claim_stores()
    return take_in(workspace, request, report, on_read)


def conclude(workspace: Workspace, command: str, report: Report) -> None:
    if workspace.vault.erasing.exists():
        finish_erasure(workspace, report)
    workspace.close_store()
    finish_unloading(workspace, report)
    for note in stale_exports(workspace) if CONVERSATIONS in report.paid else ():
        report.note(note)
    entry = report.model_dump() | {"documents": len(report.documents)}
    workspace.vault.append_log("ingest_log.jsonl", {"command": command, **entry})
