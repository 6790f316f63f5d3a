"""The tables of what the stages run on and serve: stores, search, the API and the schedules."""

import re
from typing import Literal

from pydantic import Field, PositiveFloat, SecretStr, field_validator

from lastro.messages import Message
from lastro.settings.table import Table


class QdrantSettings(Table):
    url: str | None = None
    api_key: SecretStr | None = None
    collection: str = Field(default="lastro", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")


class SearchSettings(Table):
    # None is the weight that suits the index's model.
    dense_weight: float | None = Field(default=None, ge=0, le=1)
    glossary: bool = True
    # A name on Hugging Face, or a folder that holds the same files. Loaded only for `--rerank`.
    reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    rerank_depth: int = Field(default=20, ge=2, le=1000)


class GraphSettings(Table):
    uri: str | None = None
    user: str = "neo4j"
    password: SecretStr | None = None
    # None is the Neo4j user's home database.
    database: str | None = None
    # The most that the embedded graph keeps in memory.
    memory_mb: int = Field(default=128, ge=64)

    @field_validator("uri")
    @classmethod
    def _is_an_address(cls, uri: str | None) -> str | None:
        """With no password in it, so that messages can name it."""
        if uri and not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://[^@/\s]+/?(\?[^@\s]*)?", uri):
            raise ValueError(Message("setup.bad_neo4j_uri"))
        return uri


class ServerSettings(Table):
    api_key: SecretStr | None = None
    max_request_mb: PositiveFloat = 2
    max_upload_mb: PositiveFloat = 200


class ScheduleSettings(Table):
    # A cron expression, a preset such as `@hourly`, or `off`.
    sync: str = "*/15 * * * *"
    check: str = "@daily"
    # Whether a scheduled check first updates the reference data, and to which commits.
    update_reference: Literal["off", "pinned", "latest"] = "off"
    # About so many chunks or conversations make one LLM task.
    batch_size: int = Field(default=200, ge=1)
    # How many of Airflow's workers share the embedding.
    workers: int = Field(default=2, ge=1, le=256)
    # How far the score on the vault's questions may fall below its best.
    retrieval_tolerance: float = Field(default=0.03, ge=0, le=1)
