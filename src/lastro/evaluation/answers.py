"""Asks the user's questions as `lastro ask` does, and measures the answers."""

import random
from collections import Counter
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from lastro.answers.results import Answer
from lastro.asking import Asker
from lastro.asking.asker import LABEL, guarded
from lastro.coverage.agent import Agent, Finding, Findings
from lastro.coverage.agent import Question as Request
from lastro.coverage.excerpts import Excerpt, Piece
from lastro.errors import LastroError
from lastro.evaluation.coverage.run import PARTLY_ENTAILED
from lastro.evaluation.retrieval.folders import read_folder
from lastro.evaluation.retrieval.intervals import Interval, interval
from lastro.evaluation.retrieval.labels import with_passages, with_slugs
from lastro.evaluation.retrieval.metrics import score
from lastro.evaluation.retrieval.questions import Question, read_questions
from lastro.llm import Job, Spending, Task, ask, estimate
from lastro.llm.failures import NoKeyError
from lastro.llm.jobs import Json
from lastro.model import Hit
from lastro.pipeline.engine.workspace import Workspace, holding_off_erasure
from lastro.pipeline.paid.options import RunOptions, SavedResults
from lastro.pipeline.stages.coverage.llm_tasks import task_setups
from lastro.pipeline.stages.decisions.on_demand import BudgetReachedError
from lastro.pipeline.views.quoting import sources_around
from lastro.settings import Settings
from lastro.vault.vault import Vault

METRICS = ("faithfulness", "citation_accuracy", "expected_quoted", "context_recall")
WORKERS = 4
# For an estimate, what an answer that is yet to be written is taken to hold.
TYPICAL_STATEMENTS, TYPICAL_OUTPUT_TOKENS = 3, 250


class Row(BaseModel):
    """One question. A metric is None where there was nothing to measure."""

    id: str
    question: str
    status: str
    answer: str
    left_out: list[str]
    faithfulness: float | None = None
    citation_accuracy: float | None = None
    expected_quoted: float | None = None
    context_recall: float | None = None
    # The statements that their sources were not found to entail.
    unfaithful: list[str] = []


class Evaluation(BaseModel):
    metrics: dict[str, Interval] = {}
    statuses: dict[str, int] = {}
    questions: list[Row] = []
    # In a dry run, those that it would take.
    calls: int = 0
    cost: float = 0
    dry_run: bool = False
    notes: list[str] = []
    errors: list[str] = []


@dataclass
class _Outcome:
    row: Row | None = None
    calls: int = 0
    cost: float = 0
    error: LastroError | None = None


def evaluate(settings: Settings, path: Path, options: RunOptions, k: int, dry_run: bool) -> Evaluation:
    """`options.limit` draws so many of the questions, the same ones each time."""
    labelled = read_folder(path) if path.is_dir() else read_questions(path)
    with Workspace(settings) as workspace:
        vault, errors = workspace.vault, labelled.errors
        vault.require()
        questions = with_passages(vault, with_slugs(vault, labelled.questions, errors), errors)
        if options.limit and options.limit < len(questions):
            questions = random.Random(0).sample(questions, options.limit)
        spending = replace(options.spending, interactive=True)
        # A measurement is of today's prompt and model.
        asker = Asker(workspace.store, settings, spending, dry_run=dry_run, refresh_stale=True)
        measurer = _Measurer(settings, asker, spending, k)
        with ThreadPoolExecutor(options.workers or WORKERS) as threads:
            outcomes = list(threads.map(measurer.measure, questions))
    rows = [outcome.row for outcome in outcomes if outcome.row]
    values = {name: [v for row in rows if (v := getattr(row, name)) is not None] for name in METRICS}
    evaluation = Evaluation(
        metrics={name: interval(each) for name, each in values.items() if each},
        statuses=Counter(row.status for row in rows),
        questions=rows,
        calls=sum(outcome.calls for outcome in outcomes),
        cost=round(sum(outcome.cost for outcome in outcomes), 9),
        dry_run=dry_run,
        errors=list(map(str, errors)),
    )
    for error, count in Counter((type(o.error), str(o.error)) for o in outcomes if o.error).items():
        is_pause = error[0] in (BudgetReachedError, NoKeyError)
        told = f"{count} of {len(questions)} questions are not fully measured. {error[1]}"
        (evaluation.notes if is_pause else evaluation.errors).append(told)
    return evaluation


class _Measurer:
    def __init__(self, settings: Settings, asker: Asker, spending: Spending, k: int) -> None:
        self._settings, self._asker, self._spending, self._k = settings, asker, spending, k
        self._agent = Agent.of(settings, {})

    def measure(self, question: Question) -> _Outcome:
        outcome = _Outcome()
        try:
            answer = self._asker.ask(question.text, k=self._k)
            outcome.row, outcome.calls, outcome.cost = _row(question, answer), answer.calls, answer.cost
            if answer.status == "no_key":
                raise NoKeyError(answer.reason)
            if answer.estimate:
                self._price(answer, answer.estimate, outcome)
            elif answer.statements:
                self._judge(answer, outcome, outcome.row)
        except LastroError as error:
            outcome.error = error
        return outcome

    def _judge(self, answer: Answer, outcome: _Outcome, row: Row) -> None:
        """Has the coverage stage's prompt score each statement against the sources that it quotes."""
        hits, scoring = _quoted_hits(answer), self._scoring(answer)
        task, saved = self._task(hits)
        slugs = sorted({hit.document for hit in hits})
        try:
            request = next(scoring)
            while True:
                if not (result := saved.usable(request.key, None)):
                    job = _job(request, hits, Vault(self._settings), slugs)
                    with holding_off_erasure(self._settings):
                        (paid,) = ask(
                            self._settings, task, [job], guarded(self._spending, self._settings, slugs)
                        )
                    outcome.calls, outcome.cost = outcome.calls + paid.calls, outcome.cost + paid.cost
                    if not (result := paid.result):
                        error = BudgetReachedError if paid.state == "unpaid" else LastroError
                        raise error(f"Faithfulness was not scored: {paid.error or paid.state}.")
                request = scoring.send(result.value)
        except StopIteration as done:
            claims = done.value.claims
        row.unfaithful = [claim.text for claim in claims if claim.scores[1] <= PARTLY_ENTAILED]
        row.faithfulness = 1 - len(row.unfaithful) / len(claims)

    def _price(self, answer: Answer, asking: Json, outcome: _Outcome) -> None:
        outcome.calls, outcome.cost = asking["calls"], asking["cost"]
        if answer.statements or asking["calls"]:
            hits = _quoted_hits(answer) or [source.hit for source in answer.sources[:TYPICAL_STATEMENTS]]
            request = next(self._scoring(answer, hits))
            task, saved = self._task(hits)
            texts = [] if answer.statements and saved.usable(request.key, None) else [request.text()]
            price = estimate(self._settings, task, texts, self._spending)
            outcome.calls, outcome.cost = outcome.calls + price.calls, outcome.cost + price.cost

    def _scoring(self, answer: Answer, hits: Sequence[Hit] = ()) -> Generator[Request, Json | None, Findings]:
        hits = hits or _quoted_hits(answer)
        pieces = tuple(Piece(number, hit.text, hit.title) for number, hit in enumerate(hits))
        claims = [
            Finding(
                hits.index(answer.sources[each.quotations[0].source - 1].hit) + 1,
                each.text,
                " […] ".join(quotation.text for quotation in each.quotations),
            )
            for each in answer.statements
        ]
        return self._agent.score(Excerpt("", pieces), claims)

    def _task(self, hits: Sequence[Hit]) -> tuple[Task, SavedResults]:
        of_chats = any(hit.metadata["kind"] == "conversation" for hit in hits)
        setup = task_setups(self._settings, self._agent, of_chats, refresh_stale=True)["coverage"]
        task = replace(setup.task, name="faithfulness", typical_output_tokens=TYPICAL_OUTPUT_TOKENS)
        return task, SavedResults(self._settings, task, setup.model, refresh_stale=True)


def _job(request: Request, hits: Sequence[Hit], vault: Vault, slugs: list[str]) -> Job:
    def validate(reply: Json) -> Json:
        return request.validate(reply) | {"documents": slugs}

    return Job(request.key, request.text(), validate, LABEL, sources=lambda: sources_around(vault, hits))


def _quoted_hits(answer: Answer) -> list[Hit]:
    numbers = {quotation.source for each in answer.statements for quotation in each.quotations}
    return [source.hit for source in answer.sources if source.number in numbers]


def _row(question: Question, answer: Answer) -> Row:
    codes = [each.code for each in answer.left_out]
    row = Row(
        id=question.id, question=question.text, status=answer.status, answer=answer.text, left_out=codes
    )
    if written := len(answer.statements) + len(codes):
        row.citation_accuracy = len(answer.statements) / written
    if question.passages or question.documents:
        hits = [source.hit for source in answer.sources]
        scored = score(question, hits, "\n".join(hit.text for hit in hits), max(len(hits), 1))
        row.context_recall = scored.recall if scored.context_recall is None else scored.context_recall
        if answer.status not in ("no_key", "dry_run"):
            quoted = _quoted_hits(answer)
            row.expected_quoted = float(bool(score(question, quoted, "", max(len(quoted), 1)).ranks))
    return row
