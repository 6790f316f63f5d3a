"""The `embedding` table, how a model is named, and which model a vault has when the table names none."""

import json
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from pydantic import PositiveInt, SecretStr, ValidationError, field_validator, model_validator

from lastro.errors import UsageError, why_refused
from lastro.messages import Message
from lastro.settings.table import Table
from lastro.text_io import as_saved

# The default of the versions that did not always record which model they used.
FIRST_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# For new vaults only.
DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
FAST_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
SHORT_NAMES = {"default": DEFAULT_MODEL, "fast": FAST_MODEL}
VAULT_HEADER = "records/vault.json"
ENDPOINT_PROVIDERS = ("openai", "compatible")
# The settings that change an endpoint's vectors, and so become part of its model's full name.
ENDPOINT_OPTIONS = ("dimensions", "query_prompt", "document_prompt")


class EndpointModel(Table):
    """A model behind an embeddings endpoint. Its full name, which the index records, says all of this.

    >>> str(EndpointModel(provider="openai", name="text-embedding-3-large", dimensions=1024))
    'openai:text-embedding-3-large?dimensions=1024'
    """

    provider: str
    name: str
    dimensions: PositiveInt | None = None
    query_prompt: str = ""
    document_prompt: str = ""

    @classmethod
    def named(cls, model: str, **options: object) -> Self | None:
        """None for a model that runs in this process. Raises ValueError for a wrong name or option."""
        provider, colon, rest = model.partition(":")
        name, _, written = rest.partition("?")
        given = {key: value for key, value in options.items() if value is not None}
        if not colon or provider.lower() not in ENDPOINT_PROVIDERS:
            if given:
                raise ValueError(Message("setup.needs_endpoint", option=next(iter(given))))
            return None
        if not name.strip():
            raise ValueError(Message("setup.endpoint_unnamed", provider=provider))
        fields = {**dict(parse_qsl(written)), **given, "provider": provider.lower(), "name": name.strip()}
        return cls.model_validate(fields)

    def __str__(self) -> str:
        options = urlencode(
            {key: value for key in ENDPOINT_OPTIONS if (value := getattr(self, key))}, safe=":"
        )
        return f"{self.provider}:{self.name}{options and '?'}{options}"


class EmbeddingSettings(Table):
    # A short name, a name on Hugging Face, a folder that holds the same files, or `provider:name`.
    model: str = DEFAULT_MODEL
    dimensions: PositiveInt | None = None
    query_prompt: str | None = None
    document_prompt: str | None = None
    # The address of the `compatible` provider. No key is ever sent to it.
    base_url: str | None = None
    # Whether the server at `base_url` is the user's own, which is free and may read withheld documents.
    own_server: bool = False
    # From the environment only. An address can hold a password.
    api_key: SecretStr | None = None
    keyed_url: SecretStr | None = None

    @field_validator("model")
    @classmethod
    def _not_short(cls, model: str) -> str:
        return SHORT_NAMES.get(model, model)

    @model_validator(mode="before")
    @classmethod
    def _options_in_the_name(cls, table: Any) -> Any:
        if not isinstance(table, dict) or not isinstance(model := table.get("model", ""), str):
            return table
        endpoint = EndpointModel.named(model, **{key: table.get(key) for key in ENDPOINT_OPTIONS})
        return table | {"model": str(endpoint)} if endpoint else table

    @property
    def endpoint(self) -> EndpointModel | None:
        return EndpointModel.named(self.model)

    @property
    def local(self) -> Self:
        """For work that must send nothing and cost nothing: the default model stands in for an endpoint's."""
        return self.following(DEFAULT_MODEL) if self.endpoint else self

    @property
    def is_chosen(self) -> bool:
        """Whether a person named the model. Otherwise it is whichever the vault has."""
        return "model" in self.model_fields_set

    def following(self, model: str) -> Self:
        """The same table, with a model that was recorded and not chosen."""
        return self.model_construct(self.model_fields_set - {"model"}, **dict(self) | {"model": model})


def model_of_vault(root: Path) -> str:
    """The model of the vault's vectors, or the one that it began with: a new default never changes it."""
    try:
        header = json.loads(as_saved((root / VAULT_HEADER).read_bytes()))
        return str(header.get("embedding_model") or header.get("first_model") or FIRST_MODEL)
    except (OSError, ValueError, AttributeError):  # a new vault, or a damaged header, which `Vault` refuses
        return DEFAULT_MODEL


def full_name(typed: str, **options: object) -> str:
    """The name to record for a model that a person typed. It must mean the same from any folder."""
    try:
        model = EmbeddingSettings.model_validate({"model": typed.strip(), **options}).model
    except ValidationError as error:
        problem = error.errors()[0]
        name = ": ".join(map(str, [typed, *problem["loc"]]))
        raise UsageError(Message("setup.bad_value", name=name, problem=why_refused(problem))) from None
    return str(folder.resolve()) if (folder := Path(model).expanduser()).is_dir() else model
