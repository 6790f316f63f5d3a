"""The `llm` table of the settings, and what only the environment may say: keys and vendors' addresses."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, SecretStr, create_model

from lastro.amounts import amount_if_text
from lastro.errors import UsageError
from lastro.messages import Message
from lastro.settings.table import Table
from lastro.stages import ROLES


class Variables(NamedTuple):
    key: str
    base_url: str


PROVIDERS = {
    "minimax": Variables("MINIMAX_API_KEY", "MINIMAX_BASE_URL"),
    "anthropic": Variables("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": Variables("OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "groq": Variables("GROQ_API_KEY", "GROQ_BASE_URL"),
    "compatible": Variables("LASTRO_LLM_API_KEY", "LASTRO_LLM_BASE_URL"),
}
# For embeddings, `compatible` is another server than for chat, and has another key.
EMBEDDING_VARIABLES = Variables("LASTRO_EMBEDDING_API_KEY", "LASTRO_EMBEDDING_BASE_URL")

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(amount_if_text)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(amount_if_text)]


class ModelTerms(Table):
    """What a model costs and allows. Whatever is left out comes from the reference data."""

    # USD a million tokens.
    input_price: Amount | None = None
    output_price: Amount | None = None
    # Multiples of the input price, for tokens read from and written to the provider's prompt cache.
    cache_read_factor: Annotated[Amount, Field(le=1)] | None = None
    cache_write_factor: Amount | None = None
    # The multiple of a call's cost on the Flex tier. At 1, the tier is not asked for.
    flex_factor: Annotated[Amount, Field(le=1)] | None = None
    requests_per_minute: Positive | None = None
    tokens_per_minute: Positive | None = None
    # Added to a task's output limit, for a model whose thinking spends it.
    thinking_tokens: int | None = Field(default=None, ge=0)
    # Further fields of each request.
    parameters: dict[str, Any] | None = None


class LlmEnvironment(Table):
    model: str | None = None
    # By provider. An address can hold a password.
    keys: dict[str, SecretStr] = {}
    base_urls: dict[str, SecretStr] = {}


if TYPE_CHECKING:
    _Roles = Table
else:
    # A setting for each LLM role of the stage table: its `provider:model`.
    _Roles = create_model("Roles", __base__=Table, **dict.fromkeys(ROLES, (str | None, None)))


class LlmSettings(_Roles):
    # The address of the `compatible` provider. No key is ever sent to it.
    base_url: str | None = None
    # Calls at once in a process. None follows the rate limit and the latency.
    workers: int | None = Field(default=None, ge=1, le=256)
    budget: Amount = 5.0
    # Beats every model's own limit.
    requests_per_minute: Positive | None = None
    # In seconds: for one reply, before each retry, and for a wave of 429s to pass.
    timeout: Positive = 300
    retry_waits: tuple[Amount, ...] = (1, 4, 15)
    patience: Amount = 120
    # Batches take a model's cheaper and slower Flex tier, if it has one, and wait so many seconds a reply.
    flex: bool = True
    flex_timeout: Positive = 900
    # In hours: before a routine run pays again for what has failed once, twice and so on. The last repeats.
    failure_waits: tuple[Amount, ...] = (0, 6, 24, 168, 720)
    models: dict[str, ModelTerms] = {}
    environment: LlmEnvironment = LlmEnvironment()


def with_environment(table: object, file: Path, variables: Mapping[str, str]) -> object:
    """The file's `llm` table, with the environment's part added."""
    if not isinstance(table, dict):
        return table  # validation says what is wrong with it
    if forbidden := sorted({"environment", "api_key"} & table.keys()):
        raise UsageError(Message("setup.llm_key_in_vault", file=file, key=forbidden[0]))
    given = {name: value.strip() for name, value in variables.items() if value.strip()}
    environment = {
        "model": given.get("LASTRO_LLM"),
        "keys": {name: given[key] for name, (key, _) in PROVIDERS.items() if key in given},
        "base_urls": {name: given[url] for name, (_, url) in PROVIDERS.items() if url in given},
    }
    return {**table, "environment": environment}
