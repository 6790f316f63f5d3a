"""A collection on a Qdrant server as a whole: who owns it, making it, and switching to a rebuilt one.

A rebuild fills a collection named `NAME.<vault>.<random>`, and makes NAME an alias of it. An alias cannot
have a collection's name, so the first time the old collection must go first. Meanwhile the new one has the
alias `NAME.next`: readers fall back on that, and the next writer finishes a switch that was cut short.
"""

import logging
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel
from qdrant_client import models
from qdrant_client.http.exceptions import UnexpectedResponse

from lastro.messages import Message
from lastro.stores.contract import DENSE, INDEXES, KEYWORDS, wrong_dimensions
from lastro.stores.hnsw import BUILD_WIDTH, LINKS
from lastro.stores.ownership import SAMPLE_SIZE, Contents, ForeignStoreError, Owner, OwnerRecord
from lastro.stores.server_client import Connection

# The key of the owner's record in the collection's metadata.
RECORD = "lastro"
ANOTHER = Message("stores.name_own_collection")
CLEAR = Message("stores.clear_collection")
# How long an ownership check is cached: a search is many requests.
TRUSTED_SECONDS = 2
# A server also links the points that share a value of each indexed field. Those links stay as few as usual.
GRAPH = models.HnswConfigDiff(m=LINKS, ef_construct=BUILD_WIDTH, payload_m=16)

Config = TypeVar("Config", bound=BaseModel)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Admission:
    """The result of an ownership check that passed, cached `until` a time of `time.monotonic`."""

    name: str
    info: models.CollectionInfo
    record: OwnerRecord | None
    # The only documents that a search may return, where the collection may hold others.
    visible: list[str] | None
    until: float


class ServerCollection:
    """With no `owner`, any collection of the right shape is used. It raises the client's own errors."""

    def __init__(
        self,
        connection: Connection,
        name: str,
        owner: Owner | None,
        like: models.CollectionInfo | None = None,
        own_fields: Sequence[str] = (),
    ) -> None:
        """If the collection has to be created, it gets the configuration of `like`."""
        self._connection = connection
        self.name = name
        self.owner = owner
        self.own_fields = own_fields
        self.place = connection.place_of(name)
        self._client = connection.client
        self._like = like
        self._next = f"{name}.next"
        self._admission: Admission | None = None
        self._has_written = False
        # The last record that was sent, which a server may have refused or ignored.
        self._sent: OwnerRecord | None = None

    def admit(self, writing: bool = False, fresh: bool = False) -> Admission | None:
        """Checks that the vault may use the collection, and, if `writing`, records it as the owner.

        Returns None if there is no collection, and raises `ForeignStoreError` if it is another's.
        """
        admission = self._admission
        first_write = writing and not self._has_written
        if fresh or first_write or not admission or time.monotonic() > admission.until:
            self._admission = None
            name = self._live_name()
            admission = self._admission = self._check_owner(name, writing) if name else None
        if admission and first_write:
            self._has_written = True
            if self._finish_switch():
                return self.admit(writing, fresh=True)
        if admission and writing:
            self._record_owner(admission)
        return admission

    def create(self, dimensions: int) -> None:
        if not (admission := self.admit(writing=True, fresh=True)):
            try:
                self._make(dimensions)
            except UnexpectedResponse as error:
                if error.status_code != 409:  # else another run has just made it
                    raise
            admission = self.admit(writing=True, fresh=True)
        assert admission
        if self.owner:
            self.owner.require_model(admission.record)
        self.require_dimensions(admission, dimensions)
        indexes: dict[str, Any] = {name: models.PayloadSchemaType(kind) for name, kind in INDEXES.items()}
        indexes |= dict.fromkeys(self.own_fields, models.PayloadSchemaType.KEYWORD)
        for name, index in self._like.payload_schema.items() if self._like else ():
            indexes[name] = index.params or index.data_type
        for name, schema in indexes.items():
            if name not in admission.info.payload_schema:
                self._client.create_payload_index(self.name, name, schema)

    def require_dimensions(self, admission: Admission, dimensions: int) -> None:
        if _vectors(admission.info)[DENSE].size != dimensions:  # it may have just been rebuilt
            admission = self.admit(fresh=True) or admission
        if (stored := _vectors(admission.info)[DENSE].size) != dimensions:
            raise wrong_dimensions(self.place, stored, dimensions)

    def drop(self) -> None:
        if self.admit(writing=True, fresh=True):
            self._client.delete_collection(self._aliases().get(self.name, self.name))
        self._admission = self._sent = None
        self.clear_leftovers()

    def new_name(self) -> str:
        """A fresh name for the collection that a rebuild fills."""
        return f"{self._prefix()}{uuid.uuid4().hex[:8]}"

    def switch_to(self, successor: str) -> None:
        """Moves the name, and the user's own aliases, to the successor, and deletes the old collection."""
        exists = self.admit(writing=True, fresh=True)
        aliases = self._aliases()
        old = aliases.get(self.name, self.name)
        moved = [alias for alias, target in aliases.items() if target == old]
        changes: list[models.AliasOperations] = [
            models.DeleteAliasOperation(delete_alias=models.DeleteAlias(alias_name=alias)) for alias in moved
        ]
        for alias in moved if self.name in aliases else [*moved, self._next if exists else self.name]:
            created = models.CreateAlias(collection_name=successor, alias_name=alias)
            changes.append(models.CreateAliasOperation(create_alias=created))
        self._client.update_collection_aliases(changes)
        self._admission = self._sent = None
        if self.name in aliases:
            self._client.delete_collection(old)
        else:
            self._finish_switch()

    def clear_leftovers(self) -> None:
        """Deletes the collections of this vault's rebuilds that no alias leads to."""
        names = [each.name for each in self._client.get_collections().collections]
        if ours := {name for name in names if name.startswith(self._prefix())}:
            for name in ours.difference(self._aliases().values()):
                self._client.delete_collection(name)

    def _prefix(self) -> str:
        vault = self.owner and self.owner.vault.id
        return f"{self.name}.{(vault or 'unowned')[:8]}."

    def _aliases(self) -> dict[str, str]:
        return {each.alias_name: each.collection_name for each in self._client.get_aliases().aliases}

    def _live_name(self) -> str | None:
        if self._client.collection_exists(self.name):
            return self.name
        aliases = self._aliases()
        return next((name for name in (self.name, self._next) if name in aliases), None)

    def _finish_switch(self) -> bool:
        """Renames the alias `NAME.next` to NAME, if there is one. The caller has checked NAME's owner."""
        if not self._aliases().get(self._next, "").startswith(f"{self.name}."):
            return False
        self._check_owner(self._next, writing=True)
        if self._client.collection_exists(self.name):
            self._client.delete_collection(self.name)
        renamed = models.RenameAlias(old_alias_name=self._next, new_alias_name=self.name)
        self._client.update_collection_aliases([models.RenameAliasOperation(rename_alias=renamed)])
        return True

    def _check_owner(self, name: str, writing: bool) -> Admission:
        info = self._client.get_collection(name)
        if DENSE not in _vectors(info) or KEYWORDS not in (info.config.params.sparse_vectors or {}):
            raise ForeignStoreError(Message("stores.foreign_collection", place=self.place, another=ANOTHER))
        record = visible = None
        if owner := self.owner:
            record = owner.parse((info.config.metadata or {}).get(RECORD))
            owner.admit(record, self._contents(name), writing)
            if owner.vault.exists and (not record or record.has_strays):
                visible = owner.vault.slugs()
        return Admission(name, info, record, visible, time.monotonic() + TRUSTED_SECONDS)

    def _record_owner(self, admission: Admission) -> None:
        known = admission.record or self._sent
        record = self.owner and self.owner.updated(known, self._contents(admission.name))
        if record and record not in (known, self._sent):
            try:
                self._client.update_collection(admission.name, metadata={RECORD: record.model_dump()})
            except UnexpectedResponse as error:
                if error.status_code != 403:  # else the key may still write points
                    raise
                log.warning("%s: the key may not record the collection's owner in its metadata.", self.place)
            self._sent, self._admission = record, None

    def _contents(self, name: str) -> Contents:
        def sample() -> list[tuple[str, str]]:
            """The document and chunk of some points. Ids are hashes, so the lowest are a fair sample."""
            points, _ = self._client.scroll(name, limit=SAMPLE_SIZE, with_payload=["document", "chunk_id"])
            payloads = (point.payload or {} for point in points)
            return [(str(each.get("document", "")), str(each.get("chunk_id", ""))) for each in payloads]

        def documents() -> set[str]:
            records = self._connection.scroll(name, None, ["document"])
            return {str((record.payload or {}).get("document", "")) for record in records}

        return Contents(sample, documents)

    def _make(self, dimensions: int) -> None:
        settings: dict[str, Any] = _settings_of(self._like.config) if self._like else {"hnsw_config": GRAPH}
        vectors = settings.get("vectors_config", {})
        dense = vectors.get(DENSE, models.VectorParams(size=dimensions, distance=models.Distance.COSINE))
        sparse = settings.get("sparse_vectors_config", {})
        keywords = sparse.get(KEYWORDS, models.SparseVectorParams())
        settings["vectors_config"] = vectors | {
            DENSE: dense.model_copy(update={"size": dimensions, "distance": models.Distance.COSINE})
        }
        settings["sparse_vectors_config"] = sparse | {
            KEYWORDS: keywords.model_copy(update={"modifier": models.Modifier.IDF})
        }
        if record := self.owner and self.owner.new_record():
            settings["metadata"] = (settings.get("metadata") or {}) | {RECORD: record.model_dump()}
        self._client.create_collection(self.name, **settings)
        # These two cannot be given when a collection is made.
        fan_out = {"read_fan_out_factor", "read_fan_out_delay_ms"}
        if chosen := self._like and self._like.config.params.model_dump(include=fan_out, exclude_none=True):
            self._client.update_collection(self.name, collection_params=models.CollectionParamsDiff(**chosen))


def _vectors(info: models.CollectionInfo) -> dict[str, models.VectorParams]:
    vectors = info.config.params.vectors
    return vectors if isinstance(vectors, dict) else {}


def _settings_of(config: models.CollectionConfig) -> dict[str, Any]:
    """The arguments of `create_collection` that make a collection with this configuration."""
    same_name = {
        name: value
        for name, value in (*config.params, *config)
        if name in models.CreateCollection.model_fields and name not in ("vectors", "sparse_vectors")
    }
    return same_name | {
        "vectors_config": config.params.vectors,
        "sparse_vectors_config": config.params.sparse_vectors,
        "hnsw_config": _as(models.HnswConfigDiff, config.hnsw_config),
        "optimizers_config": _as(models.OptimizersConfigDiff, config.optimizer_config),
        "wal_config": _as(models.WalConfigDiff, config.wal_config),
        "strict_mode_config": _as(models.StrictModeConfig, config.strict_mode_config),
    }


def _as(kind: type[Config], reported: BaseModel | None) -> Config | None:
    """The server reports a setting in one type, and takes it in another with the same fields."""
    return kind.model_validate(reported.model_dump(exclude_none=True)) if reported else None
