"""The paid option: has an LLM read each source, and say whether it supports what a filing says of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from lastro.citations import Citation, Reference
from lastro.citations.sources import Wording
from lastro.errors import InputError, LastroError
from lastro.filings import support
from lastro.filings.attributions import Attributions
from lastro.filings.filing import Filing
from lastro.filings.support import Question
from lastro.folders import WHOLE_VAULT, View
from lastro.llm import (
    Estimate,
    Job,
    ProviderError,
    Result,
    Results,
    Spending,
    Task,
    ask,
    estimate,
    load_prompt,
    model_for,
)
from lastro.llm.failures import NoKeyError
from lastro.messages import Message, message_of
from lastro.pipeline.views.library import library_of
from lastro.pipeline.views.withholding import Reason, Withholding
from lastro.privacy.sources import Source
from lastro.prompt_text import escape_tags
from lastro.reading.markdown import read_markdown
from lastro.reading.plain import from_plain
from lastro.settings import Settings
from lastro.user_cache import cache_folder

ROLE = "judge"
# In the log of calls. A file's name is often a client's.
LABEL = "filing"
# The kinds that have a text of their own. A minister has none, and a book is too long to be read for a page.
KINDS = ("sumulas", "temas", "orientacoes", "processos", "legislacao")

_WITHHELD = {"private": "verify.is_private", "sealed": "verify.is_sealed", "chat": "verify.is_chat"}
_PART = re.compile(r":(?:par|inc|ali|item|caput)\b.*")


@dataclass
class Judging:
    """What became of one filing's claims."""

    model: str
    # By outcome, and as `not_judged`, the citations whose source was on hand.
    outcomes: Counter[str] = field(default_factory=Counter)
    # The citations of which something is said, and whose source is not on hand or may not be sent.
    without_source: int = 0
    calls: int = 0
    cost: float = 0.0
    withheld: Reason | None = None
    # Only in a dry run.
    estimate: Estimate | None = None
    # Why no more could be judged. What was paid for is saved.
    error: LastroError | None = None

    @property
    def warnings(self) -> list[Message]:
        return [Message(_WITHHELD[self.withheld])] if self.withheld else []

    def summary(self) -> Iterator[Message]:
        counts = self.outcomes
        yield Message(
            "verify.judged",
            model=self.model,
            supported=counts["supported"],
            doubted=counts["contradicted"] + counts["unsupported"],
            skipped=counts["not_judged"],
            sourceless=self.without_source,
            cost=self.cost,
        )
        if price := self.estimate:
            forecast = Message("verify.estimate", calls=price.calls, cost=price.cost, budget=price.budget)
            yield forecast.then(Message("verify.price_assumed") if price.price_note else None)

    def to_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "outcomes": {name: self.outcomes[name] for name in (*support.OUTCOMES.values(), "not_judged")},
            "without_source": self.without_source,
            "calls": self.calls,
            "cost": round(self.cost, 9),
            "withheld": self.withheld,
            "estimate": self.estimate and self.estimate.model_dump(),
        }


class Judge:
    """All the filings that one judges share its budget."""

    def __init__(
        self,
        settings: Settings,
        spending: Spending,
        *,
        dry_run: bool = False,
        allow_sealed: bool = False,
        refresh_stale: bool = False,
        view: View = WHOLE_VAULT,
    ) -> None:
        self._spending, self._dry_run = spending, dry_run
        self._allow_sealed, self._refresh_stale = allow_sealed, refresh_stale
        self._withholding = Withholding(settings)
        self._library = library_of(settings, for_model=True, view=view)
        # With no vault, replies go where a run from any folder finds them, and no vault is made.
        own = settings.model_copy(update={"vault": cache_folder() / ROLE})
        self._settings = settings if settings.vault.exists() else own
        self._stores = [Results(settings, ROLE), Results(own, ROLE)]
        self._model = model_for(settings, ROLE)
        self._prompt = load_prompt(settings, ROLE)
        self._task = Task(ROLE, ROLE, self._prompt.version, 1000, 200, support.SCHEMA)
        self._estimated: set[str] = set()
        self._stopped: ProviderError | None = None

    def judged(
        self, filing: Filing, citations: Sequence[Citation], reference: Reference, as_of: date | None
    ) -> tuple[tuple[Citation, ...], Judging]:
        judging = Judging(self._model.name)
        attributions, questions, judged = Attributions(filing, citations), {}, list(citations)
        for index, citation in enumerate(citations):
            # No answer could change a flagged citation, so none is paid for.
            if citation.kind not in KINDS or citation.is_flagged or not (claim := attributions.of(citation)):
                continue
            if wordings := self._wordings(citation, reference):
                questions[index] = support.question_of(citation, claim, wordings)
            else:
                judging.without_source += 1
        fit = {each.key: each for each in questions.values() if not as_of or each.predates(as_of)}
        answers = self._answers(filing, fit, judging)
        for index, question in questions.items():
            answer = answers.get(question.key, Message("verify.reworded_since"))
            if isinstance(answer, Result):
                judged[index] = support.answered(citations[index], question, answer)
            else:
                judged[index] = support.unanswered(citations[index], question.claim, answer)
            judging.outcomes[answer.value["outcome"] if isinstance(answer, Result) else "not_judged"] += 1
        return tuple(judged), judging

    def _wordings(self, citation: Citation, reference: Reference) -> list[Wording]:
        whole = _PART.sub("", citation.id)
        if citation.kind == "legislacao" and ":" not in whole:
            return []
        return [*reference.official.wordings(whole), *self._library.wordings(whole)]

    def _answers(
        self, filing: Filing, questions: Mapping[str, Question], judging: Judging
    ) -> dict[str, Result | str]:
        """By key, the result or why there is none. What is already paid for needs no key."""
        answers = {key: answer for key in questions if (answer := self._saved(key))}
        owed = {key: question for key, question in questions.items() if key not in answers}
        cause: str
        if owed and (reason := self._withheld(filing)):
            judging.withheld, cause = reason, Message("verify.text_withheld")
        elif self._dry_run:
            texts = [self._request(owed[key]) for key in owed.keys() - self._estimated]
            self._estimated.update(owed)
            judging.estimate = estimate(self._settings, self._task, texts, self._spending)
            cause = Message("verify.dry_run")
        elif not self._model.ready and (owed or not questions):
            judging.error = NoKeyError(Message("verify.needs_key", cure=self._model.cure))
            cause = Message("verify.no_key")
        else:
            answers |= self._paid(filing, owed, judging) if owed and not self._stopped else {}
            judging.error = self._stopped
            cause = Message("verify.provider_stopped" if self._stopped else "verify.budget_reached")
        return dict.fromkeys(owed, cause) | answers

    def _saved(self, key: str) -> Result | str | None:
        try:
            found = [store.find(key, self._task.prompt_version, self._model.name) for store in self._stores]
        except InputError as error:
            return message_of(error)
        result = min(filter(None, found), key=lambda each: each.stale, default=None)
        return None if result and result.stale and self._refresh_stale else result

    def _paid(
        self, filing: Filing, owed: Mapping[str, Question], judging: Judging
    ) -> dict[str, Result | str]:
        def job(key: str, question: Question) -> Job:
            texts = [filing.text.body, *(each.text for each in question.wordings if each.in_vault)]
            request = self._request(question)
            return Job(key, request, question.validate, LABEL, sources=lambda: [*map(Source, texts)])

        answers: dict[str, Result | str] = {}
        try:
            for answer in ask(self._settings, self._task, map(job, owed, owed.values()), self._spending):
                judging.calls += answer.calls
                judging.cost += answer.cost
                if found := answer.result or answer.error:
                    answers[answer.job.key] = found
        except ProviderError as error:
            self._stopped = error
        return answers

    def _request(self, question: Question) -> str:
        values = {"citacao": question.cited, "afirmacao": question.claim, "fonte": question.source}
        return self._prompt.render(**{name: escape_tags(text) for name, text in values.items()})

    def _withheld(self, filing: Filing) -> Reason | None:
        """A plain text is judged as an ingest would read it, which is when its seal and frontmatter show."""
        texts = [filing.text]
        if filing.verbatim:
            content = filing.text.body.encode(errors="replace")
            texts = [from_plain(content.decode()), read_markdown(content, LABEL)]
        reasons = (self._withholding.reason_of_text(text, filing.path) for text in texts)
        return next(
            (each for each in reasons if each and not (each == "sealed" and self._allow_sealed)), None
        )
