"""Takes a question to its answer: the request, the checks, the one repair, and what is told of each."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from lastro.answers import request
from lastro.answers.checking import Checked, Checker
from lastro.answers.evidence import one_line
from lastro.answers.results import Answer, Statement
from lastro.asking.gathering import ROLE, Gathered, Gatherer
from lastro.citations import Citation, load_reference
from lastro.citations.sources import NO_LIBRARY
from lastro.errors import UsageError
from lastro.filings import Filing, Verifier
from lastro.llm import Job, ProviderError, Result, Spending, Task, ask, estimate, load_prompt, model_for
from lastro.llm.jobs import Json
from lastro.messages import Message, message_of
from lastro.model import Text
from lastro.pipeline.engine.workspace import holding_off_erasure
from lastro.pipeline.paid.options import SavedResults
from lastro.pipeline.stages.decisions.on_demand import BudgetReachedError, WithheldError
from lastro.pipeline.views.quoting import sources_around
from lastro.pipeline.views.showing import may_be_shown
from lastro.pipeline.views.withholding import Withholding
from lastro.privacy.sources import Source
from lastro.search import Mode
from lastro.search.query import clean_query
from lastro.settings import Settings
from lastro.stores import VectorStore
from lastro.vault.naming import fingerprint
from lastro.vault.vault import Vault

# In the log of calls, which must not hold the question.
LABEL = "question"
LONGEST_QUESTION = 4_000
MOST_OUTPUT_TOKENS, TYPICAL_OUTPUT_TOKENS = 3_000, 600


class Asker:
    """All the questions that one answers share its budget.

    answer = Asker(store, settings, Spending(budget=1)).ask("Qual é o prazo de arrependimento?")
    """

    def __init__(
        self,
        store: VectorStore,
        settings: Settings,
        spending: Spending,
        *,
        dry_run: bool = False,
        refresh_stale: bool = False,
        for_model: bool = False,
    ) -> None:
        """With `for_model`, an LLM will read the answer, so it does not even tell of private documents."""
        self._store, self._settings, self._spending = store, settings, spending
        self._dry_run, self._refresh_stale, self._for_model = dry_run, refresh_stale, for_model

    def ask(
        self,
        question: str,
        *,
        k: int = 8,
        filters: Mapping[str, object] | None = None,
        as_of: date | None = None,
        mode: Mode = "hybrid",
        rerank: bool = False,
        personal: Iterable[str] = (),
    ) -> Answer:
        """Raises BudgetReachedError or ProviderError if the first call cannot be paid for, or fails."""
        question = one_line(clean_query(question))
        if len(question) > LONGEST_QUESTION:
            raise UsageError(Message("answers.question_too_long", most=LONGEST_QUESTION))
        gatherer = Gatherer(self._store, self._settings, filters=filters, as_of=as_of)
        gathered = gatherer.gather(question, k, mode, rerank, tell_withheld=not self._for_model)
        hits, withheld = gathered.hits, gathered.withheld
        notes = [Message("answers.doubtful", reason=hits.reason)] if hits.found == "doubtful" else []
        answer = Answer(
            question,
            "not_found",
            Message("answers.not_found", reason=hits.reason if hits.found == "no" else ""),
            hits.found,
            hits.absent,
            sources=[each.source for each in gathered.sources],
            withheld=withheld,
            notes=[*notes, *gathered.notes],
        )
        if withheld and not gathered.sources:
            return replace(answer, status="withheld", reason=Message("answers.withheld"))
        if not gathered.sources:
            return answer
        answer.notes.extend([Message("answers.some_withheld", n=len(withheld))] if withheld else [])
        asked = Source(question, personal=(personal,) if isinstance(personal, str) else tuple(personal))
        dialogue = _Dialogue(
            self._settings, asked, gathered, as_of, self._spending, self._refresh_stale, self._dry_run
        )
        return dialogue.answered(answer)


class _Dialogue:
    """The request about one question, and its repair.

    Each reply is saved as it came and checked whenever it is read, so that an answer is judged by today's
    reference data, and a repair that cannot be paid for loses nothing.
    """

    def __init__(
        self,
        settings: Settings,
        question: Source,
        gathered: Gathered,
        as_of: date | None,
        spending: Spending,
        refresh_stale: bool,
        dry_run: bool,
    ) -> None:
        self._settings, self._question, self._sources = settings, question, gathered.sources
        self._as_of, self._spending, self._dry_run = as_of, spending, dry_run
        prompt, self._model = load_prompt(settings, ROLE), model_for(settings, gathered.role)
        limits = MOST_OUTPUT_TOKENS, TYPICAL_OUTPUT_TOKENS
        self._task = Task(ROLE, gathered.role, prompt.version, *limits, request.SCHEMA)
        self._saved = SavedResults(settings, self._task, self._model, refresh_stale)
        shown = request.sources_shown(self._sources)
        asked = request.inert(question.text) + (f"\n(Data de referência: {as_of:%d/%m/%Y})" if as_of else "")
        self._text, self._key = prompt.render(pergunta=asked, fontes=shown), fingerprint(asked, shown)
        self._slugs = sorted({each.source.hit.document for each in self._sources})
        self._withheld = gathered.withheld
        self._calls, self._cost = 0, 0.0
        # The requests that a dry run would send.
        self._unpaid: list[str] = []

    def answered(self, answer: Answer) -> Answer:
        first = self._saved.usable(self._key, None)
        if not (first or self._dry_run or self._model.ready):
            return replace(answer, status="no_key", reason=Message("answers.no_key", cure=self._model.cure))
        if first := first or self._paid(self._key, self._text):
            answer = self._with_statements(answer, first)
        if not self._dry_run:
            return answer
        price = estimate(self._settings, self._task, self._unpaid, self._spending)
        reason = Message("answers.dry_run", calls=price.calls, cost=price.cost, model=price.model)
        answer.notes.extend(filter(None, [price.price_note]))
        answer = replace(answer, estimate=price.model_dump())
        return answer if first else replace(answer, status="dry_run", reason=reason)

    def _with_statements(self, answer: Answer, first: Result) -> Answer:
        checked = self._checked(first)
        try:
            if checked.faults and (repaired := self._repaired(first, checked)):
                checked = _better(checked, self._checked(repaired))
        except (BudgetReachedError, ProviderError, WithheldError) as error:
            answer.notes.append(Message("answers.not_repaired", cause=message_of(error)))
        answer = replace(
            answer,
            text=text_of(checked.statements),
            statements=checked.statements,
            left_out=[fault.left_out for fault in checked.faults.values()],
            model=first.model,
            calls=self._calls,
            cost=round(self._cost, 9),
        )
        if checked.statements:
            return replace(answer, status="answered", reason=Message("answers.answered"))
        if checked.faults:
            return replace(answer, status="unsupported", reason=Message("answers.unsupported"))
        return replace(answer, status="not_in_sources", reason=Message("answers.not_in_sources"))

    def _checked(self, result: Result) -> Checked:
        return self._checker.check(result.value["afirmacoes"])

    @cached_property
    def _checker(self) -> Checker:
        # A quotation is compared with the sources that the model saw, and with no other document.
        verifier = Verifier(self._settings, self._as_of, library=NO_LIBRARY)

        def verify(text: str) -> Sequence[Citation]:
            return verifier.verify(Filing(Text(text))).citations

        return Checker(self._sources, verify, load_reference(self._settings).law_names)

    def _repaired(self, first: Result, checked: Checked) -> Result | None:
        reply = json.dumps({"afirmacoes": first.value["afirmacoes"]}, ensure_ascii=False)
        problems = "\n".join(f"Afirmação {n}: {fault.for_model}" for n, fault in checked.faults.items())
        text = load_prompt(self._settings, "repair").render(
            pedido=self._text, resposta=request.inert(reply), problema=request.inert(problems)
        )
        key = fingerprint(self._key, reply)
        return self._saved.usable(key, None) or self._paid(key, text)

    def _paid(self, key: str, text: str) -> Result | None:
        """None in a dry run."""
        if self._dry_run:
            self._unpaid.append(text)
            return None

        def validate(reply: Json) -> Json:
            return {"afirmacoes": request.drafts_in(reply), "documents": self._slugs}

        def sources() -> list[Source]:
            # The question may name somebody whom only a private document shows to be a person.
            hits = [*(each.source.hit for each in self._sources), *self._withheld]
            return [self._question, *sources_around(Vault(self._settings), hits)]

        job = Job(key, text, validate, LABEL, sources=sources)
        spending = guarded(self._spending, self._settings, self._slugs)
        with holding_off_erasure(self._settings):
            (paid,) = ask(self._settings, self._task, [job], spending)
        self._calls, self._cost = self._calls + paid.calls, self._cost + paid.cost
        if paid.result:
            return paid.result
        if paid.state == "withheld":
            raise WithheldError(Message("answers.sources_changed"))
        error = BudgetReachedError if paid.state == "unpaid" else ProviderError
        raise error(Message("answers.no_reply", cause=paid.error))


def guarded(spending: Spending, settings: Settings, slugs: Sequence[str]) -> Spending:
    """Sends nothing once one of these documents is erased, or made private."""
    return replace(
        spending, withholds=lambda _: not all(may_be_shown(Withholding(settings), slug) for slug in slugs)
    )


def text_of(statements: Sequence[Statement]) -> str:
    def marks(statement: Statement) -> str:
        return "".join(dict.fromkeys(f"[{quotation.source}]" for quotation in statement.quotations))

    return "\n\n".join(f"{statement.text} {marks(statement)}" for statement in statements)


def _better(first: Checked, repaired: Checked) -> Checked:
    """A statement that the model withdrew, rather than repair it, is reported as left out too."""
    if len(repaired.statements) < len(first.statements):
        return first
    withdrawn = len(first.statements) + len(first.faults) - len(repaired.statements) - len(repaired.faults)
    faults = [*repaired.faults.values(), *list(first.faults.values())[: max(withdrawn, 0)]]
    return Checked(repaired.statements, dict(enumerate(faults, 1)))
