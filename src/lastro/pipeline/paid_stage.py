"""What a paid stage is, to the commands that run it, price it and report on it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from lastro.errors import InputError
from lastro.pipeline.account import Account, Wording
from lastro.pipeline.chats.rows import CONVERSATIONS
from lastro.pipeline.paid_run import PaidRun
from lastro.pipeline.paying import Backoff, Payment
from lastro.pipeline.report import Forecast, Report
from lastro.pipeline.withholding import Withholding, name_of
from lastro.pipeline.work import Work
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import Manifest

# A document as it stands, or as it would after the free stages.
Planned = tuple[Manifest, list[ChunkFile]]
Wanted = Callable[[Manifest], bool]
Tally = Callable[[Document], Counter[str]]


@dataclass(frozen=True)
class PaidStage:
    wording: Wording
    # The LLM roles that it calls.
    roles: tuple[str, ...]
    enabled: Callable[[Settings], bool]
    applies: Wanted
    # Its second argument is whether stale results are paid for again.
    work: Callable[[Workspace, bool], Work[Any]]

    @property
    def name(self) -> str:
        """Also its switch, its task in the DAGs and its line in a report."""
        return self.wording.name

    def is_on(self, withholding: Withholding, manifest: Manifest, default: bool, chats: bool = True) -> bool:
        """The two defaults hold where the document has no switch: the stage's, and that for sending chats."""
        switches = withholding.switches(manifest)
        may_leave = not manifest.conversation or switches.get(CONVERSATIONS, chats)
        return self.applies(manifest) and may_leave and switches.get(self.name, default)

    def is_due(self, withholding: Withholding, manifest: Manifest) -> bool:
        """Whether `ingest` and the DAGs run it on the document. On a withheld one, it sends nothing."""
        settings = withholding.settings
        return self.is_on(withholding, manifest, self.enabled(settings), settings.conversations.enabled)

    def run(
        self, workspace: Workspace, slugs: Sequence[str], payment: Payment, report: Report, wanted: Wanted
    ) -> list[str]:
        """Does what is owed to the wanted ones of the documents, and tells which it changed."""
        run = self.begin(workspace, slugs, payment, report)
        _finish(workspace, run, slugs, wanted)
        return sorted(run.changed)

    def begin(
        self, workspace: Workspace, slugs: Sequence[str], payment: Payment, report: Report
    ) -> PaidRun[Any]:
        work = self.work(workspace, payment.refresh_stale)
        return PaidRun(workspace, self.wording, work, slugs, payment, report)

    def price(
        self,
        workspace: Workspace,
        planned: Iterable[Planned],
        payment: Payment,
        since: Mapping[str, str],
        withholding: Withholding,
        report: Report,
    ) -> Forecast:
        """With no call and no change. `since` is `Redo.since`, under `--force`."""
        work = self.work(workspace, payment.refresh_stale)
        account = Account(workspace, self.wording, work.task, (), payment, Report())
        for manifest, files in planned:
            if reason := withholding.reason(manifest, files):
                report.withheld[name_of(manifest)] = reason
            for step in work.steps(manifest, files, since.get(manifest.slug), payment.takes):
                try:
                    account.enter(step.outcome, work.asks(step), work.calls(step), withheld=bool(reason))
                except InputError:  # the run reports it
                    account.enter("broken")
        return account.expected

    def tally(self, workspace: Workspace) -> Tally:
        """Counts a document's items: at least the `pending`, the `deferred` among them, and the `stale`."""
        work, backoff = self.work(workspace, False), Backoff(workspace.settings)

        def count(document: Document) -> Counter[str]:
            steps = list(work.steps(document.manifest, document.files, None, lambda _: True))
            counts = work.count(steps)
            counts.update("deferred" for step in steps if backoff.defers(work.asks(step)))
            return counts

        return count


def pay_configured(
    workspace: Workspace, stages: Sequence[PaidStage], slugs: Sequence[str], payment: Payment, report: Report
) -> list[str]:
    """A routine run of each stage on the documents for which it is on. It tells which changed.

    One reading of a document serves all the stages, up to the first that will pay for something in it. The
    others read it again at their turn, as what they owe can depend on the replies.
    """
    payment, withholding = payment.as_routine(), Withholding(workspace.settings)
    run_of = cache(lambda stage: stage.begin(workspace, slugs, payment, report))
    postponed: dict[PaidStage, list[str]] = defaultdict(list)
    begun: set[PaidStage] = set()
    for batch in workspace.batches(slugs):
        with workspace.holding(batch) as documents:
            for document in documents:
                slug, current, waits = document.slug, document, False
                for stage in (each for each in stages if each.is_due(withholding, document.manifest)):
                    begun.add(stage)
                    if waits:
                        postponed[stage].append(slug)
                        continue
                    (run := run_of(stage)).take(current)
                    waits = run.waits_for(slug)
                    current = workspace.document(slug) if slug in run.changed else current
    for stage in (stage for stage in stages if stage in begun):
        _finish(workspace, run_of(stage), postponed[stage], partial(stage.is_due, withholding))
    return sorted({slug for stage in begun for slug in run_of(stage).changed})


def _finish(workspace: Workspace, run: PaidRun[Any], slugs: Sequence[str], wanted: Wanted) -> None:
    for batch in workspace.batches(slugs):
        with workspace.holding(batch) as documents:
            for document in (document for document in documents if wanted(document.manifest)):
                run.take(document)
    run.finish()
