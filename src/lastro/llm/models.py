"""Which model serves a role, where it is, and what it costs."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from lastro.bundled import bundled
from lastro.errors import UsageError
from lastro.messages import Message
from lastro.settings import SETTINGS_FILE, Settings
from lastro.settings.llm import EMBEDDING_VARIABLES, PROVIDERS, Variables
from lastro.stages import ROLES

# They speak Anthropic's Messages protocol, and the others OpenAI's Chat Completions.
MESSAGES_PROVIDERS = ("minimax", "anthropic")
# Users may not override these fields of a request: the budget's reservation is computed from them.
_OWN_PARAMETERS = {"model", "messages", "system", "max_tokens", "max_completion_tokens", "n", "stream"}


@dataclass(frozen=True)
class Usage:
    """What a call is billed for."""

    # All of the prompt, including the tokens read from and written to the provider's cache.
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    flex: bool = False


@dataclass(frozen=True)
class Model:
    """A provider's model, with its address, key, prices and limits.

    model = model_for(settings, "enrichment")
    model.cost(Usage(input_tokens=1000, output_tokens=200))  # in USD
    """

    provider: str
    name: str
    base_url: str = field(repr=False)
    key: SecretStr | None
    # Those that hold its key and its address.
    variables: Variables
    # What the user must do before the model can be called; empty when it is ready.
    cure: str
    input_price: float
    output_price: float
    price_assumed: bool
    requests_per_minute: float
    tokens_per_minute: float | None = None
    thinking_tokens: int = 0
    parameters: Mapping[str, Any] = field(default_factory=dict)
    # False for a local server with no limit set, whose `requests_per_minute` is only a safety ceiling.
    limit_known: bool = True
    # Multiples of the input price.
    cache_read_factor: float = 1.0
    cache_write_factor: float = 1.0
    # The multiple of a call's cost on the Flex tier. At 1, the model has no such tier.
    flex_factor: float = 1.0
    # Whether batches ask for that tier.
    flex: bool = False

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def ready(self) -> bool:
        return not self.cure

    @property
    def settings_place(self) -> str:
        """Where its prices and limits are set, to end a message with."""
        return Message("llm.settings_place", model=self, file=SETTINGS_FILE)

    @property
    def price_note(self) -> str:
        """What to tell the user when the price is assumed; else empty."""
        if not self.price_assumed:
            return ""
        return Message(
            "setup.price_assumed",
            model=self,
            input=self.input_price,
            output=self.output_price,
            place=self.settings_place,
        )

    def cost(self, usage: Usage) -> float:
        """In USD."""
        weighted_input = (
            usage.input_tokens
            + usage.cache_read_tokens * (self.cache_read_factor - 1)
            + usage.cache_write_tokens * (self.cache_write_factor - 1)
        )
        standard = (weighted_input * self.input_price + usage.output_tokens * self.output_price) / 1_000_000
        return standard * (self.flex_factor if usage.flex else 1)


def model_for(settings: Settings, role: str) -> Model:
    """The model that `LASTRO_LLM` names, else the vault's for the role, else the default."""
    provider, name = _choice(settings, role)
    reference = _reference()
    terms = _terms(settings, f"{provider}:{name}")
    own_rate = terms.pop("requests_per_minute", None)
    rate = settings.llm.requests_per_minute or own_rate
    base_url = _base_url(settings, provider)
    has_flex = provider not in MESSAGES_PROVIDERS and terms.get("flex_factor", 1) < 1
    return Model(
        provider=provider,
        name=name,
        base_url=base_url,
        key=settings.llm.environment.keys.get(provider),
        variables=PROVIDERS[provider],
        cure=_cure(settings, provider, base_url),
        price_assumed=not terms.keys() >= {"input_price", "output_price"},
        requests_per_minute=rate or reference["providers"][provider]["requests_per_minute"],
        limit_known=bool(rate) or provider != "compatible",
        flex=settings.llm.flex and has_flex and "service_tier" not in terms.get("parameters", ()),
        **reference["assumed"] | terms,
    )


def endpoint_for(settings: Settings) -> Model:
    """The embedding model that the settings name, which must be an endpoint's."""
    embedding, named = settings.embedding, settings.embedding.endpoint
    assert named
    provider, reference = named.provider, _reference()
    if provider == "compatible":
        variables, key, base_url = EMBEDDING_VARIABLES, embedding.api_key, _embedding_url(settings)
        cure = _key_cure(variables, key, bool(embedding.keyed_url)) if key else ""
        cure = cure if base_url else Message("models.set_address")
    else:
        variables, key = PROVIDERS[provider], settings.llm.environment.keys.get(provider)
        cure = _cure(settings, provider, base_url := _base_url(settings, provider))
    terms = _terms(settings, f"{provider}:{named.name}")
    price = terms.get("input_price", 0 if is_own_server(settings) else None)
    rate = settings.llm.requests_per_minute or terms.get("requests_per_minute")
    return Model(
        provider=provider,
        name=named.name,
        base_url=base_url,
        key=key,
        variables=variables,
        cure=cure,
        input_price=reference["assumed"]["input_price"] if price is None else price,
        output_price=0,
        price_assumed=price is None,
        requests_per_minute=rate or reference["providers"][provider]["requests_per_minute"],
        tokens_per_minute=terms.get("tokens_per_minute"),
        parameters=terms.get("parameters", {}),
    )


def is_own_server(settings: Settings) -> bool:
    """Whether embeddings go to the very address that the vault declares to be the user's own.

    Loopback is no proof of that: a proxy or a tunnel there may lead to a vendor.
    """
    embedding, named = settings.embedding, settings.embedding.endpoint
    if not (named and named.provider == "compatible" and embedding.own_server and embedding.base_url):
        return False
    return _embedding_url(settings).rstrip("/") == embedding.base_url.rstrip("/")


def with_api_key(settings: Settings, role: str, key: str) -> Settings:
    """The settings, with this key for the role's provider and for no other."""
    if not key.strip():
        return settings
    provider, _ = _choice(settings, role)
    environment = settings.llm.environment
    keys = environment.keys | {provider: SecretStr(key.strip())}
    llm = settings.llm.model_copy(update={"environment": environment.model_copy(update={"keys": keys})})
    return settings.model_copy(update={"llm": llm})


@cache
def _reference() -> dict[str, Any]:
    return tomllib.loads((bundled("include") / "reference" / "prices.toml").read_text(encoding="utf-8"))


def _choice(settings: Settings, role: str) -> tuple[str, str]:
    if role not in ROLES:
        raise UsageError(Message("setup.no_such_role", role=role, roles=list(ROLES)))
    override = settings.llm.environment.model
    origin = "LASTRO_LLM" if override else f"{settings.vault / SETTINGS_FILE}: llm.{role}"
    choice = override or getattr(settings.llm, role) or ROLES[role]
    provider, _, name = choice.partition(":")
    provider = provider.strip().lower()
    if provider not in PROVIDERS:
        raise UsageError(Message("setup.no_such_provider", origin=origin, providers=list(PROVIDERS)))
    if not (name := name.strip() or _reference()["providers"][provider].get("model")):
        raise UsageError(Message("setup.model_unnamed", origin=origin, provider=provider))
    return provider, name


def _terms(settings: Settings, choice: str) -> dict[str, Any]:
    file = settings.vault / SETTINGS_FILE
    for name in settings.llm.models:
        if name.partition(":")[0] not in PROVIDERS:
            raise UsageError(Message("setup.terms_of_no_provider", file=file, name=name))
    terms = dict(_reference()["models"].get(choice, {}))
    if own := settings.llm.models.get(choice):
        terms |= own.model_dump(mode="json", exclude_none=True)
    if taken := sorted(_OWN_PARAMETERS.intersection(terms.get("parameters", ()))):
        raise UsageError(Message("setup.own_parameter", file=file, parameter=taken[0], model=choice))
    return terms


def _base_url(settings: Settings, provider: str) -> str:
    if given := settings.llm.environment.base_urls.get(provider):
        return _checked(given.get_secret_value(), PROVIDERS[provider].base_url)
    if provider == "compatible" and settings.llm.base_url:
        return _checked(settings.llm.base_url, f"{settings.vault / SETTINGS_FILE}: llm.base_url")
    return str(_reference()["providers"][provider].get("base_url", ""))


def _embedding_url(settings: Settings) -> str:
    if given := settings.embedding.keyed_url:
        return _checked(given.get_secret_value(), EMBEDDING_VARIABLES.base_url)
    written = settings.embedding.base_url
    return _checked(written, f"{settings.vault / SETTINGS_FILE}: embedding.base_url") if written else ""


def _checked(url: str, origin: str) -> str:
    problem = UsageError(Message("setup.not_an_address", origin=origin, example="http://localhost:11434/v1"))
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url
    except ValueError:
        raise problem from None  # the cause quotes the address, which can hold a password
    raise problem


def _cure(settings: Settings, provider: str, base_url: str) -> str:
    variables, environment = PROVIDERS[provider], settings.llm.environment
    key = environment.keys.get(provider)
    if not base_url:
        return Message("llm.set_address", base_url=variables.base_url)
    if key is None:
        return "" if provider == "compatible" else Message("llm.set_key", key=variables.key)
    return _key_cure(variables, key, provider != "compatible" or provider in environment.base_urls)


def _key_cure(variables: Variables, key: SecretStr, is_meant_for_the_address: bool) -> str:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        return Message("llm.set_key_again", key=variables.key)
    if not is_meant_for_the_address:
        return Message("llm.set_address_for_key", base_url=variables.base_url)
    return ""
