"""What a stage hands to `ask`, and what it gets back."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

from lastro.errors import UsageError
from lastro.llm.result_store import Result
from lastro.messages import Message
from lastro.privacy.sources import Source
from lastro.settings import Settings

Json = dict[str, Any]
State = Literal["done", "cached", "failed", "unpaid", "withheld"]


@dataclass(frozen=True)
class Task:
    """One kind of question. Its name is the folder of its results."""

    name: str
    role: str
    prompt_version: str
    max_output_tokens: int
    typical_output_tokens: int
    json_schema: Json | None = None
    # Seconds before each retry; None takes the setting.
    retry_waits: Sequence[float] | None = None
    # Whether masked values are put back into the reply. Nothing made from a conversation gets them.
    restores: bool = True
    # The reply's fields that never get them: tags, which documents share, and queries, which are sent on.
    impersonal: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    # The fingerprint of the content: jobs with the same key have the same answer.
    key: str
    # As it stands in the documents. It is masked when it is sent.
    text: str = field(repr=False)
    # Returns what to save, or raises a ValueError whose message goes to the model and nowhere else.
    validate: Callable[[Json], Json]
    label: str
    # Pays again, though an earlier run has the answer.
    again: bool = False
    # The whole documents that the text quotes, which tell who and what to mask. Called only if it is sent.
    sources: Callable[[], Sequence[Source]] = field(default=tuple, repr=False, compare=False)


@dataclass(frozen=True)
class Spending:
    """A run's limits, as in `Spending(budget=2)`. None takes the setting. One `run_id` has one budget."""

    budget: float | None = None
    workers: int | None = None
    run_id: str = field(default_factory=lambda: uuid4().hex)
    # Asked before each call, in the workers' threads: whether a person has since forbidden sending the job.
    withholds: Callable[[Job], bool] = field(default=lambda _: False, repr=False, compare=False)
    # A person is waiting for the answer, so it never takes the slower Flex tier.
    interactive: bool = False

    def __post_init__(self) -> None:
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise UsageError(Message("setup.bad_budget", budget=self.budget))
        if self.workers is not None and self.workers < 1:
            raise UsageError(Message("setup.bad_workers", workers=self.workers))

    @classmethod
    def of_requests(cls) -> "Spending":
        """A day's HTTP requests share a budget. With one each, a client in a loop would have no cap."""
        return cls(run_id=f"requests/{datetime.now(UTC).date()}", interactive=True)

    def cap(self, settings: Settings) -> float:
        return settings.llm.budget if self.budget is None else self.budget

    def chosen_workers(self, settings: Settings) -> int | None:
        """None leaves the number to `WorkerCount`."""
        return self.workers or settings.llm.workers


@dataclass(frozen=True)
class Attempt:
    """One HTTP request. Its error quotes neither the prompt nor the reply, so it is safe to log."""

    job: Job
    success: bool
    model: str
    error: str | None
    value: Json | None
    input_tokens: int
    output_tokens: int
    cost: float


@dataclass(frozen=True)
class Answer:
    job: Job
    state: State
    result: Result | None = None
    error: str | None = None
    # What this run spent on it.
    cost: float = 0.0
    calls: int = 0
