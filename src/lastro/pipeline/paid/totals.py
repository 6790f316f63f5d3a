"""Counts a paid stage's items, calls and cost for the run's report."""

import logging
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache

from lastro.llm import Answer, ProviderError, Task, model_for
from lastro.messages import Message, message_of
from lastro.pipeline.engine.report import Forecast, PaidResult, Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.estimate import Forecaster, LikelyCall
from lastro.pipeline.paid.options import Backoff, Redo, RunOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StageLabels:
    """The words for a paid stage in messages.

    `StageLabels("enrich", "Enrichment is", "chunks", "enriched")` gives "Enrichment is pending",
    "3 chunks were enriched" and "`lastro enrich all` tries them now". Give `opening`, `unit`, `participle`
    and `failed` as messages, so that the pages can show them in Portuguese.
    """

    name: str
    opening: str
    unit: str
    participle: str
    # What its command takes.
    target: str = "all"
    # What is said of an item that failed, if "not enriched" would not do.
    failed: str = ""

    @property
    def failure(self) -> str:
        return self.failed or f"not {self.participle}"

    def notes_on(self, result: PaidResult) -> Iterator[str]:
        command = f"lastro {self.name} {self.target}"
        if result.stale:
            yield (
                Message(
                    "paid.stale", n=result.stale, unit=self.unit, participle=self.participle, command=command
                )
            )
        if result.deferred:
            yield Message("paid.deferred", n=result.deferred, unit=self.unit, command=command)


class StageTotals:
    """The runner adds each item, passes the answers through `spend`, and takes the result from `close`."""

    def __init__(
        self,
        workspace: Workspace,
        labels: StageLabels,
        task: Task,
        slugs: Sequence[str],
        options: RunOptions,
        report: Report,
    ) -> None:
        self.result = PaidResult()
        self._labels, self._report = labels, report
        self._redo = Redo(workspace.vault, labels.name)
        # Under `--force`, by slug, the time before which no result counts.
        self.since = self._redo.since(slugs) if options.force else {}
        self._backoff = Backoff(workspace.settings) if options.routine else None
        self._forecaster = Forecaster(workspace.settings, task, labels.unit, options.spending, options.limit)
        self._model = cache(lambda role: model_for(workspace.settings, role))
        # Either keeps a `--force` from having come to its end.
        self._keyless = self._unspent = False

    def cure(self, roles: Iterable[str]) -> str:
        """What the user must do before these LLM roles can be called, if anything."""
        return next(filter(None, (self._model(role).cure for role in roles)), "")

    def note_keyless(self, roles: Iterable[str]) -> None:
        self._keyless = True
        self._report.note(Message("paid.no_key", opening=self._labels.opening, cure=self.cure(roles)))

    def add(
        self,
        outcome: str,
        asks: Iterable[tuple[Task, str]] = (),
        calls: Iterable[LikelyCall] = (),
        roles: Sequence[str] = (),
        withheld: bool = False,
    ) -> bool:
        """Counts an item, and tells whether it is to be sent. Only then is `calls` read."""
        if outcome == "unpaid" and withheld:
            outcome = "withheld"
        elif outcome == "unpaid" and self.cure(roles):
            outcome = "keyless"
            self.note_keyless(roles)
        elif outcome == "unpaid" and self._backoff and self._backoff.until(asks):
            outcome = "deferred"
        self._forecaster.add(outcome, calls)
        self._unspent |= outcome == "unpaid"
        return outcome == "unpaid"

    def add_counts(self, outcomes: Mapping[str, int]) -> None:
        """Counts items of which none will be sent."""
        self._forecaster.outcomes.update({outcome: count for outcome, count in outcomes.items() if count})

    @property
    def expected(self) -> Forecast:
        return self._forecaster.forecast()

    def spend(self, answers: Generator[Answer, None, None]) -> Generator[Answer, None, None]:
        """Passes the answers on. They end early if the budget runs out, or the provider refuses the run."""
        expected, within_budget = self.expected, True
        log.info(
            "%s",
            Message(
                "progress.forecast",
                stage=self._labels.name,
                summary=expected.summary(),
                calls=expected.calls,
                cost=expected.cost,
            ),
        )
        self._redo.begin(self.since)
        try:
            with closing(answers):
                for answer in answers:
                    within_budget &= answer.state != "unpaid"
                    self.result.cost += answer.cost
                    self.result.calls += answer.calls
                    yield answer
        except ProviderError as error:
            self._report.fail(message_of(error))
            self.result.stopped = True
        if not (within_budget or self.result.stopped):
            self.result.out_of_budget = True
            self._report.note(Message("paid.budget_reached", budget=expected.budget, unit=self._labels.unit))
        self._unspent = self.result.stopped or not within_budget

    def close(self, done: int, failed: int) -> PaidResult:
        """Takes how many of the items to send were done, and how many failed. The others are pending."""
        if self.since and not (self._keyless or self._unspent):
            self._redo.finish(list(self.since))
        outcomes, result = self._forecaster.outcomes, self.result
        result.stale, result.noise, result.reused = outcomes["stale"], outcomes["noise"], outcomes["reused"]
        result.skipped, result.deferred = outcomes["skipped"] + result.stale, outcomes["deferred"]
        result.withheld = outcomes["withheld"]
        result.done, result.failed = done, failed + outcomes["broken"]
        result.pending = outcomes["unpaid"] - done - failed + outcomes["keyless"] + result.deferred
        return result
