"""Runs all the stages in order, in one process."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

from lastro.messages import Message
from lastro.pipeline.commands.survey import refresh_index
from lastro.pipeline.engine.report import Report, Request
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.applying import finish as finish_erasure
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.paid.stage import pay_configured
from lastro.pipeline.sources.discovery import Discovery, Found
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.pipeline.stages.chunk import chunking_for
from lastro.pipeline.stages.conversations.stage import choices_of, delete_missing_exports, extract_exports
from lastro.pipeline.stages.conversations.vertex import stale_exports
from lastro.pipeline.stages.editions.updates import note_updates
from lastro.pipeline.stages.graph import finish_unloading
from lastro.pipeline.stages.qdrant.embed_ahead import EarlyEmbedding
from lastro.pipeline.stages.qdrant.low_memory import index_pairs
from lastro.pipeline.stages.read.choices import chosen_by, following_folders, hand_down, record_choices
from lastro.pipeline.stages.read.scope import require_source
from lastro.pipeline.stages.read.stage import find_sources, take_in
from lastro.pipeline.views.withholding import SEND, Withholding, explain_withheld
from lastro.settings import Settings
from lastro.stages import AFTER_CHUNKING, AFTER_PAYING, AFTER_READING, LAST, PAID, load


def ingest(settings: Settings, request: Request, options: RunOptions, command: str = "ingest") -> Report:
    """Runs the free stages first, so that all documents are searchable before an LLM is asked anything."""
    report = Report()
    with Workspace(settings, spending=options.spending) as workspace:
        discovery = _prepare(workspace, request)
        with EarlyEmbedding(workspace, report, request.force) as early:
            with closing(_read(workspace, discovery, request, report)) as sources:
                for documents in sources:
                    early.take(documents)
            early.flush()
            slugs = list(report.documents)
            uncut, cut = [s for s in slugs if s not in early.cut], [s for s in slugs if s in early.cut]
            run_stages(workspace, load(AFTER_READING), uncut, report, request.force)
            # With no key no tags will come, so the graph need not wait, and loads while the model works.
            ahead = () if settings.llm.environment.keys else LAST
            run_stages(workspace, early.using(load((*AFTER_CHUNKING, *ahead))), cut, report, request.force)
        if exports := discovery.exports:
            choices = choices_of(request)
            pairs = extract_exports(workspace, exports, choices, options, report)
            index_pairs(workspace, pairs, report, request.force)
            slugs += pairs
        if not request.paths:
            delete_missing_exports(workspace, request.allow_deletions, report)
        changed = pay_configured(workspace, load(PAID), slugs, options, report)
        run_stages(workspace, load(AFTER_PAYING), changed, report)
        finished = early.cut.difference(changed) if ahead else set()
        run_stages(
            workspace, load(LAST), [slug for slug in slugs if slug not in finished], report, request.force
        )
        conclude(workspace, command, report)
    return report


def begin(workspace: Workspace, request: Request, report: Report) -> list[Found]:
    """The read stage alone. It lists the documents in the report, and gives the chat exports."""
    discovery = _prepare(workspace, request)
    list(_read(workspace, discovery, request, report))
    return discovery.exports


def _prepare(workspace: Workspace, request: Request) -> Discovery:
    """Refuses wrong settings before anything is written, records the switches, and finds the sources."""
    chunking_for(workspace.settings, request.strategy)
    workspace.vault.require_model(workspace.settings.embedding.model)
    require_source(workspace.vault, request)
    chosen_by(request)  # refuses to allow a sealed document that is not named
    record_choices(workspace.vault, request.paths or [workspace.vault.sources], request.switches)
    if workspace.vault.exists:
        workspace.claim_stores()
    return find_sources(workspace.vault, request)


def _read(
    workspace: Workspace, discovery: Discovery, request: Request, report: Report
) -> Generator[list[str], None, None]:
    """Yields each source's new or changed documents, before the next source is read."""
    with following_folders(workspace):
        yield from take_in(workspace, discovery, request, report)
    hand_down(workspace, report.documents, chosen_by(request), report)
    note_what_is_still_sent(request, _stages_that_send(workspace, report.documents), report)


def note_what_is_still_sent(request: Request, stages: Iterable[str], report: Report) -> None:
    """Warns a user who turns one paid stage off that the others still send the text to an LLM."""
    off = [stage.name for stage in PAID if request.switches.get(stage.name) is False]
    if off and request.switches.get(SEND, True) and (others := ", ".join(stages)):
        report.note(Message("runs.still_sent", off=list(off), others=others))


def _stages_that_send(workspace: Workspace, slugs: Sequence[str]) -> Iterator[str]:
    withholding, stages, due = Withholding(workspace.settings), load(PAID), set()
    for manifest in workspace.vault.manifests(slugs):
        if not withholding.reason(manifest):
            due |= {stage.name for stage in stages if stage.is_due(withholding, manifest)}
    yield from (stage.name for stage in PAID if stage.name in due)


def conclude(workspace: Workspace, command: str, report: Report) -> None:
    if workspace.vault.erasing.exists():
        finish_erasure(workspace, report)
    finish_unloading(workspace, report)
    workspace.report_embedding(report)
    refresh_index(workspace, report)
    note_updates(workspace, report)
    workspace.close_store()
    for note in stale_exports(workspace) if CONVERSATIONS in report.paid else ():
        report.note(note)
    explain_withheld(report)
    entry = report.model_dump(exclude={"withheld"}) | {"documents": len(report.documents)}
    workspace.vault.append_log("ingest_log.jsonl", {"command": command, **entry})
