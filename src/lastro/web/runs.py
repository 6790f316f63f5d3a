"""The runs that the Library starts and shows: what one is, who carries it out, and how one goes on."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from lastro.messages import Message
from lastro.pipeline.engine.report import MessageText, Report

# `index` takes a change to the stores and pays for nothing. `reference` updates the reference data.
Job = Literal["documents", "conversations", "index", "reference"]
RunState = Literal["queued", "running", "done", "failed", "budget", "interrupted", "cancelled"]
# How many ended runs are shown, and how many are looked through for those that wait for a person.
RUNS_SHOWN, RUNS_KEPT = 5, 50
BUDGET_CODES = {"paid.budget_reached", "models.over_budget"}


class Order(BaseModel, frozen=True):
    """What to do, and what the person agreed to pay for it."""

    job: Job = "documents"
    # Within `sources/`. None means all of it.
    sources: tuple[str, ...] = ()
    budget: float = 0
    # These three are for a single file. Being private is recorded before the run starts.
    title: str | None = None
    author: str | None = None
    allow_sealed: bool = False
    by: str | None = None
    # The id of the run that this one goes on from.
    resumes: str | None = None
    # What else a DAG's own form chose, such as a stage turned off, which must hold when it is resumed.
    form: dict[str, Any] = {}


class Run(BaseModel, frozen=True):
    id: str
    order: Order
    state: RunState
    started: datetime
    # The stage at work, or the last line of progress.
    step: MessageText = ""
    # From 0 to 1, where that is known.
    share: float | None = None
    report: Report = Report()

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def is_stopped(self) -> bool:
        """Whether it ended early though nobody asked, and so waits for a person."""
        return self.state in ("budget", "interrupted")

    @property
    def can_resume(self) -> bool:
        return not self.is_active and self.state != "done"


class Runner(Protocol):
    def start(self, order: Order) -> None:
        """Queues the run, and returns without waiting for it."""

    def recent(self) -> list[Run]:
        """All that are unfinished, and up to `RUNS_KEPT` that ended; the newest first."""

    def cancel(self, run: Run) -> None:
        """Stops it or, if it has stopped by itself, gives it up. What it has done stays."""

    def stop(self) -> None:
        """Called when the server shuts down."""


def shown(runs: Sequence[Run]) -> list[Run]:
    """Those that are active or wait for a person, and the last few others. A resumed one gives way."""
    resumed = {run.order.resumes for run in runs}
    latest = (run for run in runs if run.id not in resumed)
    return [run for age, run in enumerate(latest) if age < RUNS_SHOWN or run.is_active or run.is_stopped]


def ending_of(order: Order, report: Report) -> tuple[RunState, Report]:
    """The state of a run that came to its end, and what is worth keeping of its report."""
    within_budget = [note for note in report.notes if BUDGET_CODES.isdisjoint(_codes_in(note))]
    notes = within_budget if order.job == "index" else report.notes
    state: RunState = "failed" if report.failures else "done" if notes == within_budget else "budget"
    return state, Report(documents=report.documents, notes=notes, failures=report.failures)


def _codes_in(value: object) -> Iterator[str]:
    if isinstance(value, Message):
        yield value.code
        for parameter in value.params.values():
            yield from _codes_in(parameter)
