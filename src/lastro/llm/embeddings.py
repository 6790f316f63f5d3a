"""Asks an OpenAI-compatible endpoint for vectors, under the budget, the rate limit and the log of calls."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property

from lastro.errors import ModelUnavailableError
from lastro.llm.budget import Budget
from lastro.llm.client import Client
from lastro.llm.costs import CALLS_LOG, likely_tokens
from lastro.llm.failures import Failure, Remedy
from lastro.llm.jobs import Spending
from lastro.llm.locks import StopSignal
from lastro.llm.models import Usage, endpoint_for
from lastro.llm.rate_limit import RateLimiter, Turn
from lastro.llm.vector_replies import VectorReply, Vectors, read_vectors
from lastro.messages import Message
from lastro.privacy.gate import Outgoing
from lastro.settings import Settings
from lastro.vault.vault import Vault

# Texts in a request. OpenAI takes 300,000 tokens, and TEI 32 texts unless it is told otherwise.
BATCH_SIZES = {"openai": 256, "compatible": 32}
# A search goes on by keywords rather than wait longer.
QUERY_SECONDS = 15
# After a failure that took this long, queries leave the endpoint alone for a while.
SLOW_FAILURE_SECONDS, OUTAGE_SECONDS = 2, 60
# A text that is refused though it is this short is not refused for its length.
SHORTEST_CUT = 200
# A 429 that asks for no wait at all must not be hammered.
SHORTEST_PAUSE = 0.05
# Every endpoint takes it, so its refusal shows that the fault is not a text's.
PLAIN_TEXT = Outgoing("prazo")


class RefusedTextError(ModelUnavailableError):
    """The endpoint works, but will not take this request."""


class Endpoint:
    """The settings' endpoint model. Threads share it. Any failure is a `ModelUnavailableError`."""

    def __init__(self, settings: Settings, spending: Spending) -> None:
        named = settings.embedding.endpoint
        assert named
        self._settings, self._named, self._run_id = settings, named, spending.run_id
        self.model = endpoint_for(settings)
        self.batch_size = BATCH_SIZES[named.provider]
        # The length of its vectors, once it is known. A reply with another is refused.
        self.width = named.dimensions
        self._vault = Vault(settings)
        self._budget = Budget(
            settings.derived / "llm", spending.run_id, spending.cap(settings), str(self.model)
        )
        self._limiter = RateLimiter(settings.derived / "llm", self.model)
        # Until when queries are not sent, and why.
        self._outage: tuple[float, Failure] | None = None
        self._counting = threading.Lock()
        self.texts = self.calls = 0
        self.cost = 0.0

    def close(self) -> None:
        if "_client" in self.__dict__:
            self._client.close()

    def require_means(self) -> None:
        if not self.model.ready:
            raise ModelUnavailableError(
                Message("models.cannot_be_called", model=self.model, cure=self.model.cure)
            )

    def embed(self, texts: Sequence[Outgoing], label: str, stop: StopSignal) -> Iterator[Vectors | None]:
        """Yields the texts' vectors in order, a reply at a time. None stands for one text that is refused.

        Servers word their limits in many ways. So a refused batch is halved, and then a refused text.
        """
        try:
            vectors = self._persist([self._named.document_prompt + text for text in texts], label, stop)
        except RefusedTextError:
            if len(texts) > 1:
                yield from self.embed(texts[: len(texts) // 2], label, stop)
                yield from self.embed(texts[len(texts) // 2 :], label, stop)
            elif len(text := texts[0]) > SHORTEST_CUT:
                yield from self.embed([Outgoing(text[: len(text) * 2 // 3])], label, stop)
            else:
                self._persist([PLAIN_TEXT], "", stop)
                yield None
        else:
            with self._counting:
                self.texts += len(vectors)
            yield vectors

    def embed_query(self, text: Outgoing) -> list[float]:
        """A person is waiting, so it takes no turn behind an ingest, and makes a second try at once."""
        if self._outage and time.monotonic() < self._outage[0]:
            raise self._error(self._outage[1])
        tried, began = False, time.monotonic()
        while True:
            reply = self._call([self._named.query_prompt + text], "query", StopSignal(), QUERY_SECONDS)
            if not (failure := reply.failure):
                return [float(value) for value in reply.vectors[0]]
            if failure.remedy is Remedy.FAIL_ITEM and len(text) > SHORTEST_CUT:
                text = Outgoing(text[len(text) // 2 :])  # a case ends in its question
            elif (
                failure.remedy is Remedy.RETRY
                and not tried
                and time.monotonic() - began < SLOW_FAILURE_SECONDS
            ):
                tried = True
            else:
                if time.monotonic() - began > SLOW_FAILURE_SECONDS:
                    self._outage = time.monotonic() + OUTAGE_SECONDS, failure
                raise self._error(failure)

    def _persist(self, texts: Sequence[str], label: str, stop: StopSignal) -> Vectors:
        """Sends the request until it is answered, or has used up its retries or its patience."""
        llm, retries, refusals, began = self._settings.llm, 0, 0, time.monotonic()
        waits = llm.retry_waits
        while True:
            self.require_means()
            turn = self._limiter.turn(sum(map(likely_tokens, texts)), stop)
            reply = self._call(texts, label, stop, llm.timeout)
            if not (failure := reply.failure):
                return reply.vectors
            patient = refusals <= len(waits) or time.monotonic() - began < llm.patience
            if failure.remedy is Remedy.RETRY and retries < len(waits):
                stop.sleep(waits[retries] if failure.retry_after is None else failure.retry_after)
                retries += 1
            elif failure.remedy is Remedy.SLOW_DOWN and patient:
                self._slow_down(turn, failure, refusals)
                refusals += 1
            else:
                raise self._error(failure)

    def _slow_down(self, turn: Turn, failure: Failure, refusals: int) -> None:
        waits = self._settings.llm.retry_waits or (0,)
        pause = waits[min(refusals, len(waits) - 1)] if failure.retry_after is None else failure.retry_after
        self._limiter.refused(turn, max(pause, SHORTEST_PAUSE))

    def _call(self, texts: Sequence[str], label: str, stop: StopSignal, seconds: float) -> VectorReply:
        """One request: reserves its worst cost, sends it, and settles and logs what it cost."""
        self.require_means()
        model = self.model
        # A token for each byte, and the two that a model puts round a text.
        worst = model.cost(Usage(sum(len(text.encode()) + 2 for text in texts)))
        if not (reservation := self._budget.reserve(worst, stop)):
            raise ModelUnavailableError(Message("models.over_budget", model=model, cap=self._budget.cap))
        charge = reservation.amount
        try:
            sent = self._client.embed([Outgoing(text) for text in texts], self._named.dimensions, seconds)
            reply = read_vectors(model, texts, sent, self.width)
            cost = model.cost(reply.usage)
            unsure = reply.tokens_estimated or (reply.failure and reply.failure.maybe_billed and not cost)
            charge = max(cost, charge) if unsure else cost
        finally:
            self._budget.settle(reservation, charge)
        with self._counting:
            self.calls, self.cost = self.calls + 1, self.cost + cost
            self.width = self.width or reply.vectors.shape[1] or None
        self._log(label, reply, cost, charge - cost)
        return reply

    def _log(self, label: str, reply: VectorReply, cost: float, unconfirmed_cost: float) -> None:
        entry = {
            "run_id": self._run_id,
            "task": "embed",
            "label": label,
            "provider": self.model.provider,
            "model": self.model.name,
            "success": not reply.failure,
            "error": reply.failure and reply.failure.message,
            **asdict(reply.usage),
            "tokens_estimated": reply.tokens_estimated,
            "cost": round(cost, 9),
            "unconfirmed_cost": round(unconfirmed_cost, 9),
            "price_assumed": self.model.price_assumed,
        }
        self._vault.append_log(CALLS_LOG, entry)

    @cached_property
    def _client(self) -> Client:
        return Client(self.model, self._settings.llm)

    def _error(self, failure: Failure) -> ModelUnavailableError:
        kind = RefusedTextError if failure.remedy is Remedy.FAIL_ITEM else ModelUnavailableError
        return kind(Message("models.endpoint_failed", model=self.model, cause=failure.message))
