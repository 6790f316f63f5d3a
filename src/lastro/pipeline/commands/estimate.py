"""What an ingest would cost, stage by stage, with no call and no change."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from lastro.messages import Message, message_of
from lastro.pipeline.commands.dry_run import planned_documents
from lastro.pipeline.commands.ingest import note_what_is_still_sent
from lastro.pipeline.engine.report import PaidResult, Report, Request
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.paid.stage import Planned
from lastro.pipeline.sources.discovery import Found
from lastro.pipeline.sources.exports import CONVERSATIONS, Exports
from lastro.pipeline.stages.chunk import chunking_for
from lastro.pipeline.stages.conversations.pair_writer import switches_for
from lastro.pipeline.stages.conversations.stage import (
    Choices,
    choices_of,
    identified,
    missing_exports,
    price_exports,
)
from lastro.pipeline.stages.coverage import COVERAGE
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.stages.qdrant.endpoint import forecast
from lastro.pipeline.stages.read.choices import chosen_by
from lastro.pipeline.stages.read.stage import find_sources
from lastro.pipeline.views.withholding import Withholding, explain_withheld
from lastro.settings import Settings
from lastro.stages import PAID, load
from lastro.vault.manifest import Manifest

PRICED_AT_ONCE = 5000


def price_ingest(
    settings: Settings,
    request: Request,
    options: RunOptions,
    each: Callable[[Manifest], None] = lambda _: None,
) -> Report:
    """`each` is given the manifest that every document of a file would have."""
    report, options = Report(dry_run=True), options.as_routine()
    withholding = Withholding(settings, chosen_by(request))
    with Workspace(settings, spending=options.spending) as workspace:
        chunking_for(settings, request.strategy)
        discovery = find_sources(workspace.vault, request)
        for batch in _batched(planned_documents(workspace, discovery, request, report)):
            for manifest, _ in batch:
                each(manifest)
            _add_prices(workspace, withholding, batch, options, report)
        choices = choices_of(request)
        price_exports(workspace, discovery.exports, choices, options, report)
        for batch in _batched(_extracted(workspace, discovery.exports, choices)):
            _add_prices(workspace, withholding, batch, options, report)
        if not request.paths:
            _add_missing_exports(workspace, discovery.exports, choices, report)
    new = report.estimates.get(CONVERSATIONS)
    if new and new.calls and request.switches.get(COVERAGE.name, COVERAGE.enabled(settings)):
        report.note(Message("runs.coverage_not_estimated"))
    explain_withheld(report)
    note_what_is_still_sent(
        request, [stage for stage, price in report.estimates.items() if price.calls], report
    )
    return report


def _add_missing_exports(
    workspace: Workspace, found: Sequence[Found], choices: Choices, report: Report
) -> None:
    present = {export.name for export, _, _ in identified(workspace, found, choices, Report())}
    gone, errors = missing_exports(workspace.vault, choices.allow_deletions, present)
    report.deleted += [slug for export in gone for slug in Exports(workspace.vault).slugs_of(export)]
    for error in errors:
        report.fail(message_of(error))


def _extracted(workspace: Workspace, found: Sequence[Found], choices: Choices) -> Iterator[Planned]:
    """The conversations of these exports that have their pairs already."""
    exports = Exports(workspace.vault)
    # Pricing the extraction has reported those that cannot be opened.
    for export, _, _ in identified(workspace, found, choices, Report()):
        for document in map(workspace.document, exports.slugs_of(export)):
            if not document.manifest.removed:
                yield document.manifest.but(switches=switches_for(document.manifest, export)), document.files


def _batched(planned: Iterable[Planned]) -> Iterator[list[Planned]]:
    """Groups the documents by their number of chunks, so that memory stays flat."""
    batch: list[Planned] = []
    chunks = 0
    for plan in planned:
        batch.append(plan)
        if (chunks := chunks + len(plan[1])) >= PRICED_AT_ONCE:
            yield batch
            batch, chunks = [], 0
    yield batch


def _add_prices(
    workspace: Workspace,
    withholding: Withholding,
    batch: Sequence[Planned],
    options: RunOptions,
    report: Report,
) -> None:
    if batch and workspace.settings.embedding.endpoint:
        price, earlier = forecast(workspace, withholding, batch), report.estimates.get(EMBED.name)
        report.estimates[EMBED.name] = earlier.plus(price) if earlier else price
    for stage in load(PAID):
        if wanted := [plan for plan in batch if stage.is_due(withholding, plan[0])]:
            earlier = report.estimates.get(stage.name)
            left = options.after(PaidResult(done=earlier.chunks if earlier else 0))
            price = stage.price(workspace, wanted, left, {}, withholding, report)
            report.estimates[stage.name] = earlier.plus(price) if earlier else price
