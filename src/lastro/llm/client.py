"""Sends one request through the provider's SDK: Messages, Chat Completions or Embeddings."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from lastro.llm.failures import Cause, Failure, Remedy
from lastro.llm.jobs import Json
from lastro.llm.models import MESSAGES_PROVIDERS, Model
from lastro.llm.responses import HttpReply, Response, read_response
from lastro.llm.tuning import RequestOptions
from lastro.messages import Message, cause_of
from lastro.privacy.gate import Outgoing
from lastro.settings.llm import LlmSettings

CONNECT_SECONDS = 10
# The SDKs insist on a key, and would look for one in the environment.
NO_KEY = "none"


class Client:
    """A connection to one model. `send` makes exactly one HTTP request, and returns errors as values."""

    def __init__(self, model: Model, settings: LlmSettings) -> None:
        import httpx2

        self._model = model
        self._timeout, self._flex_timeout = (
            httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
            for seconds in (settings.timeout, max(settings.timeout, settings.flex_timeout))
        )
        self._speaks_messages = model.provider in MESSAGES_PROVIDERS
        self._http = httpx2.Client(
            # A redirect would take the text to a server that the user did not choose.
            follow_redirects=False,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None, keepalive_expiry=2),
        )
        options = {
            "api_key": model.key.get_secret_value() if model.key else NO_KEY,
            "base_url": model.base_url,
            "max_retries": 0,
            "http_client": self._http,
        }
        self._create: Callable[..., Any]
        if self._speaks_messages:
            self._open_messages(options)
        else:
            self._open_chat(options)

    def close(self) -> None:
        self._http.close()

    def send(self, text: Outgoing, options: RequestOptions, schema: Json | None) -> Response:
        try:
            response = self._create(
                model=self._model.name,
                messages=[{"role": "user", "content": text}],
                extra_body=dict(self._model.parameters),
                timeout=self._flex_timeout if options.flex else self._timeout,
                **self._parameters(options, schema),
            ).http_response
        except self._status_error as error:
            response = error.response
        except self._connection_error as error:
            return Response(failure=self._no_response(error.__cause__))
        return read_response(self._model, text, response.status_code, response.headers, response.content)

    def embed(self, texts: Sequence[Outgoing], dimensions: int | None, seconds: float) -> HttpReply | Failure:
        import httpx2

        try:
            response = self._embed(
                model=self._model.name,
                input=list(texts),
                encoding_format="float",  # which every server has
                extra_body=dict(self._model.parameters),
                timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
                **({"dimensions": dimensions} if dimensions else {}),
            ).http_response
        except self._status_error as error:
            response = error.response
        except self._connection_error as error:
            return self._no_response(error.__cause__)
        return HttpReply(response.status_code, response.headers, response.content)

    def _open_messages(self, options: dict[str, Any]) -> None:
        import anthropic

        # At the debug level, it logs each prompt.
        logging.getLogger("anthropic._base_client").setLevel(logging.WARNING)
        sdk = anthropic.Anthropic(**options, open_telemetry=False)
        sdk._custom_headers = {}  # no argument keeps ANTHROPIC_CUSTOM_HEADERS out
        self._create = sdk.messages.with_raw_response.create
        self._status_error: type[Any] = anthropic.APIStatusError
        self._connection_error: type[Exception] = anthropic.APIConnectionError

    def _open_chat(self, options: dict[str, Any]) -> None:
        import openai

        sdk = openai.OpenAI(**options)
        # No argument keeps OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like out.
        sdk.organization = sdk.project = sdk.admin_api_key = None
        sdk._custom_headers = {}
        self._create = sdk.chat.completions.with_raw_response.create
        self._embed: Callable[..., Any] = sdk.embeddings.with_raw_response.create
        self._status_error = openai.APIStatusError
        self._connection_error = openai.APIConnectionError

    def _parameters(self, options: RequestOptions, schema: Json | None) -> Json:
        newer_name = self._model.provider in ("openai", "groq")
        parameters: Json = {"max_completion_tokens" if newer_name else "max_tokens": options.output_limit}
        if options.flex:
            parameters["service_tier"] = "flex"
        if options.thinking_off:
            parameters["reasoning_effort"] = "none"
        if schema and not self._speaks_messages:
            described = {"name": "reply", "schema": schema, "strict": _is_strict(schema)}
            parameters["response_format"] = {"type": "json_schema", "json_schema": described}
        return parameters

    def _no_response(self, cause: BaseException | None) -> Failure:
        import httpx2

        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            cure = Message("llm.check_network", base_url=self._model.variables.base_url)
            return Failure(Remedy.RETRY, Message("llm.unreachable", cause=cause_of(cause), cure=cure))
        if isinstance(cause, httpx2.TimeoutException):
            told = Message("llm.timed_out")
            return Failure(Remedy.RETRY, told, maybe_billed=True, cause=Cause.TIMEOUT)
        return Failure(Remedy.RETRY, Message("llm.connection_broke"), maybe_billed=True)


def _is_strict(schema: object) -> bool:
    """A server enforces a schema only if each object in it requires all its fields and allows no other."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    return all(map(_is_strict, schema.values()))
