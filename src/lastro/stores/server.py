"""The store on a Qdrant server, through `qdrant-client`."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from lastro.errors import LastroError, StoreError, UsageError
from lastro.model import KeywordVector, Point
from lastro.settings import QdrantSettings
from lastro.stores.contract import (
    DENSE,
    IDS_PER_REQUEST,
    INDEXES,
    KEYWORDS,
    Match,
    Payload,
    Selection,
    Values,
    VectorStore,
    not_created,
    of_documents,
    wrong_dimensions,
)

TIMEOUT_SECONDS = 60
# A server takes 32 MB a request. Small batches also let a search in between two of them.
BATCH_BYTES = 4_000_000
BYTES_PER_NUMBER = 24  # as JSON
URL_CREDENTIALS = re.compile(r"[^/]*@|\?.*")


def connect(settings: QdrantSettings) -> "ServerStore":
    """The collection on the server that the settings name. No request is sent yet."""
    key = settings.api_key.get_secret_value() if settings.api_key else None
    address = URL_CREDENTIALS.sub("", settings.url or "")
    if key and not (key.isascii() and key.isprintable()):
        raise UsageError("QDRANT_API_KEY holds a line break or an accent. Copy the key again.")
    try:
        client = QdrantClient(settings.url, api_key=key, timeout=TIMEOUT_SECONDS, check_compatibility=False)
    except ValueError:
        # Not chained: the client quotes the address, which may hold a password.
        raise UsageError(f"{address}: is no address. Set QDRANT_URL like http://localhost:6333.") from None
    return ServerStore(client, settings.collection, address, key)


class ServerStore(VectorStore):
    """A collection behind a client. `address` and `key` serve only to word errors."""

    def __init__(self, client: QdrantClient, collection: str, address: str, key: str | None = None) -> None:
        self._client = client
        self._name = collection
        self._place = f"Qdrant at {address}, collection {collection}"
        self._key = key

    def exists(self) -> bool:
        with self._reporting():
            return self._client.collection_exists(self._name)

    def create(self, dimensions: int) -> None:
        with self._reporting():
            if not self.exists():
                self._create_collection(dimensions)
            collection = self._client.get_collection(self._name)
            dense, sparse = collection.config.params.vectors, collection.config.params.sparse_vectors
            if not (isinstance(dense, dict) and DENSE in dense and sparse and KEYWORDS in sparse):
                raise StoreError(
                    f"{self._place}: was made by another program. Name a new one with LASTRO_COLLECTION."
                )
            if dense[DENSE].size != dimensions:
                raise wrong_dimensions(self._place, dense[DENSE].size, dimensions)
            for name, kind in INDEXES.items():
                if name not in collection.payload_schema:
                    self._client.create_payload_index(self._name, name, models.PayloadSchemaType(kind))

    def drop(self) -> None:
        with self._if_created():
            self._client.delete_collection(self._name)

    def purge(self, keep: Collection[str]) -> None:
        with self._if_created():
            self._client.delete(self._name, _filter(Selection(none_of={"document": [*keep]})), wait=True)

    def upsert(self, points: Iterable[Point]) -> None:
        for batch in _batches(points):
            with self._if_created():
                self._client.upsert(self._name, [_point(point) for point in batch], wait=True)
                continue
            raise not_created(self._place)

    def delete(self, ids: Iterable[str]) -> None:
        for some in _in_requests(list(ids)):
            with self._if_created():
                self._client.delete(self._name, models.PointIdsList(points=[*some]), wait=True)

    def delete_document(self, slug: str) -> None:
        with self._if_created():
            self._client.delete(self._name, _filter(Selection({"document": [slug]})), wait=True)

    def points_of(self, slug: str, fields: Sequence[str] | None = None) -> dict[str, Payload]:
        return _by_id(self._scroll(Selection({"document": [slug]}), fields))

    def payloads(self, ids: Sequence[str], fields: Sequence[str] | None = None) -> dict[str, Payload]:
        found: dict[str, Payload] = {}
        for some in _in_requests(ids):
            with self._if_created():
                found |= _by_id(self._client.retrieve(self._name, some, with_payload=_selector(fields)))
        return found

    def nearest(self, vector: Sequence[float] | KeywordVector, among: Selection, limit: int) -> list[Match]:
        with self._if_created():
            response = self._client.query_points(
                self._name,
                _sparse(vector) if isinstance(vector, KeywordVector) else list(vector),
                using=KEYWORDS if isinstance(vector, KeywordVector) else DENSE,
                query_filter=_filter(among),
                limit=limit,
                with_payload=False,
            )
            return [Match(str(point.id), point.score) for point in response.points]
        return []

    def is_empty(self) -> bool:
        with self._if_created():
            return not self._client.scroll(self._name, limit=1, with_payload=False)[0]
        return True

    def has_dense(self) -> bool:
        with_dense = models.Filter(must=[models.HasVectorCondition(has_vector=DENSE)])
        with self._if_created():
            return bool(self._client.scroll(self._name, with_dense, limit=1, with_payload=False)[0])
        return False

    def count_by_document(self, slugs: Sequence[str] | None = None) -> dict[str, int]:
        among = of_documents(slugs)
        if len(counts := self._facet("document", among, IDS_PER_REQUEST)) < IDS_PER_REQUEST:
            return {str(slug): count for slug, count in counts.items() if count}
        # Facets have no second page.
        payloads = (record.payload or {} for record in self._scroll(among, ["document"]))
        return dict(Counter(payload["document"] for payload in payloads if "document" in payload))

    def count_by(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        return {value: count for value, count in self._facet(name, among, limit).items() if count}

    def first_ids(self, among: Selection, limit: int) -> list[str]:
        return [str(record.id) for record in islice(self._scroll(among, []), limit)]

    def count_chunks(self, among: Selection) -> int:
        return len({(record.payload or {}).get("chunk_id") for record in self._scroll(among, ["chunk_id"])})

    def count_without_dense(self) -> int:
        without = models.Filter(must_not=[models.HasVectorCondition(has_vector=DENSE)])
        with self._if_created():
            return self._client.count(self._name, without, exact=True).count
        return 0

    def without_dense(self, ids: Sequence[str]) -> set[str]:
        where = models.Filter(
            must=[models.HasIdCondition(has_id=[*ids])],
            must_not=[models.HasVectorCondition(has_vector=DENSE)],
        )
        with self._if_created():
            return {
                str(one.id) for one in self._client.scroll(self._name, where, len(ids), with_payload=False)[0]
            }
        return set()

    def flush(self) -> None:
        """Each write has waited for the server, which logs it before it answers."""

    def optimize(self) -> None:
        """A server does this by itself."""

    def close(self) -> None:
        self._client.close()

    def _create_collection(self, dimensions: int) -> None:
        try:
            self._client.create_collection(
                self._name,
                vectors_config={DENSE: models.VectorParams(size=dimensions, distance=models.Distance.COSINE)},
                sparse_vectors_config={KEYWORDS: models.SparseVectorParams(modifier=models.Modifier.IDF)},
            )
        except UnexpectedResponse:
            if not self.exists():  # else another run has just made it
                raise

    def _facet(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        with self._if_created():
            hits = self._client.facet(self._name, name, _filter(among), limit=limit, exact=True).hits
            return {hit.value: hit.count for hit in hits}
        return {}

    def _scroll(self, selection: Selection, fields: Sequence[str] | None) -> list[models.Record]:
        records: list[models.Record] = []
        offset = None
        with self._if_created():
            while True:
                page, offset = self._client.scroll(
                    self._name,
                    _filter(selection),
                    IDS_PER_REQUEST,
                    offset=offset,
                    with_payload=_selector(fields),
                )
                records += page
                if offset is None:
                    break
        return records

    @contextmanager
    def _if_created(self) -> Iterator[None]:
        """Leave the block if it fails for want of the collection. Asking first would double the requests."""
        with self._reporting():
            try:
                yield
            except (UnexpectedResponse, ValueError) as error:
                # The client's local mode says with a ValueError what a server says with a 404.
                if getattr(error, "status_code", 404) != 404 or self.exists():
                    raise

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except LastroError:
            raise
        except Exception as error:  # noqa: BLE001 - the client's errors have no common base
            message = f"{self._place}: {_cause_and_cure(error)}"
            # Not chained, and filtered: a proxy's answer may quote the request's headers.
            raise StoreError(message.replace(self._key, "***") if self._key else message) from None


def _cause_and_cure(error: Exception) -> str:
    if isinstance(error, ResponseHandlingException):
        return f"gave no usable answer: {error.source}. Check that it is running, and QDRANT_URL."
    if not isinstance(error, UnexpectedResponse):
        return f"{error}. Check QDRANT_URL; if it is right, run `lastro rebuild`."
    if error.status_code in (401, 403):
        return f"refused access (HTTP {error.status_code}). Check QDRANT_API_KEY."
    cure = {400: "Run `lastro rebuild`", 404: "Check QDRANT_URL"}.get(
        error.status_code or 0, "Try again later"
    )
    return f"answered HTTP {error.status_code}: {error.content.decode(errors='replace').strip()}. {cure}."


def _batches(points: Iterable[Point]) -> Iterator[list[Point]]:
    """The points in runs of about `BATCH_BYTES`."""
    batch: list[Point] = []
    total = 0
    for point in points:
        numbers = 2 * len(point.keywords.indices) + (0 if point.dense is None else len(point.dense))
        size = len(json.dumps(dict(point.payload))) + numbers * BYTES_PER_NUMBER
        if batch and total + size > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(point)
        total += size
    if batch:
        yield batch


def _in_requests(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + IDS_PER_REQUEST] for start in range(0, len(ids), IDS_PER_REQUEST))


def _sparse(vector: KeywordVector) -> models.SparseVector:
    return models.SparseVector(indices=vector.indices, values=vector.values)


def _point(point: Point) -> models.PointStruct:
    vectors: dict[str, models.Vector] = {KEYWORDS: _sparse(point.keywords)}
    if point.dense is not None:
        vectors[DENSE] = list(map(float, point.dense))
    return models.PointStruct(id=point.id, vector=vectors, payload=dict(point.payload))


def _filter(selection: Selection) -> models.Filter:
    def conditions(fields: Mapping[str, Values]) -> list[models.Condition]:
        return [
            models.FieldCondition(key=name, match=models.MatchAny(any=list[Any](values)))
            for name, values in fields.items()
        ]

    must = conditions(selection.any_of)
    for name, sign, limit in selection.within:
        must.append(models.FieldCondition(key=name, range=models.Range(**{sign: limit})))
    return models.Filter(must=must or None, must_not=conditions(selection.none_of) or None)


def _selector(fields: Sequence[str] | None) -> bool | list[str]:
    return True if fields is None else list(fields) or False


def _by_id(records: Iterable[models.Record]) -> dict[str, Payload]:
    return {str(record.id): record.payload or {} for record in records}
