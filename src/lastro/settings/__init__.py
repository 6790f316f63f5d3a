"""Settings: flags beat the environment, which beats the vault's `lastro.toml`."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from lastro.errors import UsageError, why_refused
from lastro.messages import Message, about
from lastro.settings.embedding import EmbeddingSettings, model_of_vault
from lastro.settings.file import read_toml
from lastro.settings.llm import LlmSettings, with_environment
from lastro.settings.metadata import MetadataSettings
from lastro.settings.services import (
    GraphSettings,
    QdrantSettings,
    ScheduleSettings,
    SearchSettings,
    ServerSettings,
)
from lastro.settings.stages import (
    ChunkingSettings,
    CitationSettings,
    ConversationSettings,
    CoverageSettings,
    DigestSettings,
    EnrichmentSettings,
    PaidStageTables,
    PrivacySettings,
    ReadingSettings,
)
from lastro.settings.table import Table
from lastro.stages import ALL_PAID

__all__ = [
    "SETTINGS_FILE",
    "VARIABLES",
    "ChunkingSettings",
    "CitationSettings",
    "ConversationSettings",
    "CoverageSettings",
    "DigestSettings",
    "EmbeddingSettings",
    "EnrichmentSettings",
    "GraphSettings",
    "LlmSettings",
    "PrivacySettings",
    "QdrantSettings",
    "ReadingSettings",
    "ScheduleSettings",
    "SearchSettings",
    "ServerSettings",
    "Settings",
    "Table",
    "load_settings",
]

SETTINGS_FILE = "lastro.toml"

# Environment variable -> (table, key).
VARIABLES = {
    "LASTRO_STRATEGY": ("chunking", "strategy"),
    "LASTRO_EMBEDDING_MODEL": ("embedding", "model"),
    "LASTRO_EMBEDDING_API_KEY": ("embedding", "api_key"),
    "LASTRO_EMBEDDING_BASE_URL": ("embedding", "keyed_url"),
    "LASTRO_COLLECTION": ("qdrant", "collection"),
    "LASTRO_LLM_REQUESTS_PER_MINUTE": ("llm", "requests_per_minute"),
    "QDRANT_URL": ("qdrant", "url"),
    "QDRANT_API_KEY": ("qdrant", "api_key"),
    "NEO4J_URI": ("graph", "uri"),
    "NEO4J_USER": ("graph", "user"),
    "NEO4J_PASSWORD": ("graph", "password"),
    "LASTRO_COVERAGE": ("coverage", "enabled"),
    "TAVILY_API_KEY": ("coverage", "tavily_api_key"),
    "TAVILY_BASE_URL": ("coverage", "tavily_url"),
    "SEARXNG_URL": ("coverage", "searxng_url"),
    "LASTRO_API_KEY": ("server", "api_key"),
    "LASTRO_SYNC_SCHEDULE": ("schedule", "sync"),
    "LASTRO_WORKERS": ("schedule", "workers"),
    "LASTRO_CHECK_SCHEDULE": ("schedule", "check"),
    "LASTRO_UPDATE_REFERENCE": ("schedule", "update_reference"),
}
# What only the environment may say: keys, and the addresses that a key is sent to.
NOT_IN_THE_VAULT = (
    "QDRANT_API_KEY",
    "NEO4J_PASSWORD",
    "TAVILY_API_KEY",
    "TAVILY_BASE_URL",
    "LASTRO_API_KEY",
    "LASTRO_EMBEDDING_API_KEY",
    "LASTRO_EMBEDDING_BASE_URL",
)


class Settings(PaidStageTables):
    vault: Path
    reading: ReadingSettings = ReadingSettings()
    chunking: ChunkingSettings = ChunkingSettings()
    embedding: EmbeddingSettings = EmbeddingSettings()
    llm: LlmSettings = LlmSettings()
    privacy: PrivacySettings = PrivacySettings()
    qdrant: QdrantSettings = QdrantSettings()
    search: SearchSettings = SearchSettings()
    metadata: MetadataSettings = MetadataSettings()
    citations: CitationSettings = CitationSettings()
    enrichment: EnrichmentSettings = EnrichmentSettings()
    conversations: ConversationSettings = ConversationSettings()
    coverage: CoverageSettings = CoverageSettings()
    digests: DigestSettings = DigestSettings()
    graph: GraphSettings = GraphSettings()
    server: ServerSettings = ServerSettings()
    schedule: ScheduleSettings = ScheduleSettings()

    @property
    def derived(self) -> Path:
        """The folder of all that can be made again for free."""
        return self.vault / ".lastro"

    def with_model(self, model: str) -> Self:
        return self.model_copy(update={"embedding": self.embedding.following(model)})

    def enables(self, stage: str) -> bool:
        """Whether the paid stage is on for the documents that have no switch of their own."""
        return bool(getattr(self, ALL_PAID[stage].table or stage).enabled)


def load_settings(
    vault: str | os.PathLike[str] | None = None, variables: Mapping[str, str] | None = None
) -> Settings:
    """A vault's settings: environment variables, over its `lastro.toml`, over the defaults.

    >>> load_settings("vault").chunking.strategy
    'auto'

    Args:
        vault: The vault's folder, which need not exist. By default `VAULT_PATH`, else `./vault`.
        variables: Environment variables to use over those of the process.

    Raises:
        UsageError: A setting is unknown or has a wrong value, or the vault is not a folder.
    """
    environment = {**os.environ, **(variables or {})}
    root = Path(vault or os.environ.get("VAULT_PATH") or "vault").expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise UsageError(Message("setup.vault_not_folder", root=root))
    file = root / SETTINGS_FILE
    tables = _read_tables(file)
    tables["llm"] = with_environment(tables.get("llm", {}), file, environment)
    origins: dict[tuple[int | str, ...], str] = {}
    for variable, (table, key) in VARIABLES.items():
        if (value := environment.get(variable, "").strip()) and isinstance(
            tables.setdefault(table, {}), dict
        ):
            tables[table][key] = value
            origins[table, key] = variable
    try:
        settings = Settings.model_validate({**tables, "vault": root})
    except ValidationError as error:
        problems = [
            about(
                f"{origins.get(problem['loc'], file)}: {'.'.join(map(str, problem['loc']))}",
                _unknown(problem["loc"]) if problem["type"] == "extra_forbidden" else why_refused(problem),
            )
            for problem in error.errors()
        ]
        # Not chained: pydantic's own message quotes the input, which may be a key.
        raise UsageError(Message("setup.bad_settings", problems=problems)) from None
    return settings if settings.embedding.is_chosen else settings.with_model(model_of_vault(root))


def _unknown(place: tuple[int | str, ...]) -> str:
    """The message for an unknown setting. It suggests one spelled alike, or that key in another table."""
    tables = {name: field.default for name, field in Settings.model_fields.items() if name != "vault"}
    known = [f"{name}.{key}" for name, table in tables.items() for key in type(table).model_fields]
    written = ".".join(map(str, place)).lower()
    alike = get_close_matches(written, [*tables, *known], n=1, cutoff=0.85)
    meant = alike or [name for name in known if name.partition(".")[2] == written.rpartition(".")[2]]
    return Message("setup.no_such_setting", meant=meant)


def _read_tables(file: Path) -> dict[str, Any]:
    tables = read_toml(file)
    if "vault" in tables:
        raise UsageError(Message("setup.vault_is_no_setting", file=file))
    for variable in NOT_IN_THE_VAULT:
        table, key = VARIABLES[variable]
        if isinstance(tables.get(table), dict) and key in tables[table]:
            raise UsageError(
                Message("setup.key_in_vault", file=file, table=table, key=key, variable=variable)
            )
    if isinstance(coverage := tables.get("coverage"), dict) and coverage.get("searxng_url"):
        coverage.setdefault("web_search", True)
    return tables
