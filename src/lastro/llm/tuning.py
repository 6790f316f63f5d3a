"""Fits each request to what its server accepts: the output limit, the service tier and thinking.

A server tells its limits only by refusing. What a refusal teaches is kept for the rest of the stage, and the
request is sent again. None of it is part of a saved result's key, so none of it makes a result stale.
"""

import logging
import time
from dataclasses import dataclass, replace

from lastro.llm.costs import likely_tokens, output_limit, overhead_tokens, typical_output
from lastro.llm.failures import Cause, Failure, Remedy
from lastro.llm.jobs import Task
from lastro.llm.models import Model
from lastro.messages import Message

# After the Flex tier refuses a call, all calls go at the standard price for this long.
FLEX_PAUSE_SECONDS = 60
# Added to the output limit of a model that turns out to think, if it has no `thinking_tokens`.
THINKING_ROOM = 4000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RequestOptions:
    """What can differ between two requests with the same text."""

    output_limit: int
    flex: bool
    # Sends `reasoning_effort = "none"`, which is how Ollama and others turn thinking off.
    thinking_off: bool


class Tuner:
    """Chooses the options of a task's requests, and learns from their failures. Threads share it.

    options = tuner.options(text)
    failure = tuner.learn(text, options, client.send(text, options, schema).failure)
    """

    def __init__(self, model: Model, task: Task, interactive: bool) -> None:
        self._model, self._task = model, task
        self._flex = model.flex and not interactive
        self._flex_resumes = 0.0
        chosen = model.thinking_tokens or {"reasoning", "reasoning_effort"} & model.parameters.keys()
        self._thinking_off = model.provider == "compatible" and not chosen
        self._thinking_room = 0
        # The account's tokens a minute, once the server has refused a single request for exceeding them.
        self.token_limit: int | None = None
        # The server's own count for each text that it refused, by the text's hash.
        self._prompt_tokens: dict[int, int] = {}

    def options(self, text: str) -> RequestOptions:
        flex = self._flex and time.monotonic() >= self._flex_resumes
        return RequestOptions(self._output_limit(text), flex, self._thinking_off)

    def learn(self, text: str, sent: RequestOptions, failure: Failure) -> Failure:
        """The failure, with the remedy RESEND if the next options differ in a way that may cure it."""
        resend = replace(failure, remedy=Remedy.RESEND)
        if sent.flex and failure.cause in (Cause.BUSY, Cause.NO_TIER, Cause.TIMEOUT):
            if time.monotonic() >= self._flex_resumes:
                log.info("%s", Message("progress.no_flex", model=self._model))
            self._flex_resumes = time.monotonic() + FLEX_PAUSE_SECONDS
            return resend
        if sent.thinking_off and failure.cause is Cause.NO_THINKING_SWITCH:
            self._thinking_off = False
            return resend
        if failure.too_large:
            self.token_limit, requested = failure.too_large
            self._prompt_tokens[hash(text)] = requested - sent.output_limit
            fits = requested - sent.output_limit + self._output_limit(text) <= self.token_limit
            return resend if fits and requested > self.token_limit else failure
        if failure.cause in (Cause.CUT_OFF, Cause.THINKING):
            return self._after_cut_off(text, sent, failure)
        return failure

    def _after_cut_off(self, text: str, sent: RequestOptions, failure: Failure) -> Failure:
        if failure.cause is Cause.THINKING and not self._model.thinking_tokens:
            if not self._thinking_room:
                log.warning(
                    "%s thinks before it answers, so its replies get %d more tokens. "
                    "For estimates to count them, set thinking_tokens %s.",
                    *(self._model, THINKING_ROOM, self._model.settings_place),
                )
            self._thinking_room = THINKING_ROOM
            if self._output_limit(text) > sent.output_limit:
                return replace(failure, remedy=Remedy.RESEND)
        if self.token_limit and sent.output_limit < self._full_limit:
            # A repair request is longer, and would leave the reply even less room.
            message = Message("setup.no_room_for_reply", limit=self.token_limit)
            return Failure(Remedy.FAIL_ITEM, message, lasting=True)
        return failure

    @property
    def _full_limit(self) -> int:
        return output_limit(self._model, self._task) + self._thinking_room

    def _output_limit(self, text: str) -> int:
        """Groq counts the prompt and the whole output limit against the tokens a minute."""
        if not self.token_limit:
            return self._full_limit
        prompt = self._prompt_tokens.get(hash(text)) or likely_tokens(text) + overhead_tokens(self._task)
        # With room for less than a typical reply, the call would most likely be paid for and cut off.
        return min(self._full_limit, max(self.token_limit - prompt, typical_output(self._model, self._task)))
