"""The store on a Qdrant server, through `qdrant-client`."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from qdrant_client import models

from lastro.errors import StoreError
from lastro.model import KeywordVector, Point
from lastro.settings import Settings
from lastro.stores.contract import (
    DENSE,
    IDS_PER_REQUEST,
    KEYWORDS,
    MODEL_FIELD,
    Match,
    Payload,
    Selection,
    Values,
    VectorStore,
    not_created,
    of_documents,
)
from lastro.stores.hnsw import nearest_dense
from lastro.stores.own_fields import own_fields
from lastro.stores.ownership import Owner
from lastro.stores.server_client import Connection, connect, is_not_found
from lastro.stores.server_collection import ANOTHER, CLEAR, Admission, ServerCollection

# A server takes 32 MB a request. Small batches also let a search in between two of them.
BATCH_BYTES = 4_000_000
BYTES_PER_NUMBER = 24  # as JSON
HAS_DENSE = models.HasVectorCondition(has_vector=DENSE)
# The first rebuild deletes a collection and then renames an alias. A request may get a 404 from each.
TRIES = 3
# The counts beside a search's filters are not worth a longer wait.
FACET_SECONDS = 3

Answer = TypeVar("Answer")
log = logging.getLogger(__name__)


def open_server_store(settings: Settings) -> "ServerStore":
    """The collection on the server that the settings name. No request is sent yet."""
    connection, name = connect(settings.qdrant), settings.qdrant.collection
    return ServerStore(
        connection,
        name,
        Owner(settings, connection.place_of(name), ANOTHER, CLEAR),
        own_fields=own_fields(settings),
    )


class ServerStore(VectorStore):
    """A collection behind a connection. Every method refuses one that is not the `owner`'s."""

    def __init__(
        self,
        connection: Connection,
        name: str,
        owner: Owner | None = None,
        like: models.CollectionInfo | None = None,
        own_fields: Sequence[str] = (),
    ) -> None:
        self._connection = connection
        self._client = connection.client
        self._collection = ServerCollection(connection, name, owner, like, own_fields)
        self._reporting = partial(connection.reporting, name)

    def exists(self) -> bool:
        return self._ask(lambda _: True, False, fresh=True)

    def create(self, dimensions: int) -> None:
        with self._reporting():
            self._collection.create(dimensions)

    def claim(self) -> None:
        with self._reporting():
            self._collection.admit(writing=True, fresh=True)
            self._collection.clear_leftovers()

    def drop(self) -> None:
        with self._reporting():
            self._collection.drop()

    @contextmanager
    def rebuilding(self) -> Iterator[VectorStore]:
        self.claim()
        collection = self._collection
        name, like = collection.new_name(), self._ask(lambda it: it.info, None, fresh=True)
        try:
            yield (
                aside := ServerStore(self._connection, name, collection.owner, like, collection.own_fields)
            )
            if aside.exists():
                with self._reporting():
                    collection.switch_to(name)
            else:
                self.drop()
        except BaseException:
            try:
                with self._reporting():
                    collection.clear_leftovers()
            except StoreError as error:  # the first failure is the one to raise
                log.warning("The next ingest deletes the unfinished collection %s. %s", name, error)
            raise

    def purge(self, keep: Collection[str]) -> None:
        self.claim()
        self._delete(_filter(Selection(none_of={"document": [*keep]})))

    def upsert(self, points: Iterable[Point]) -> None:
        for batch in _batches(points):
            self._upsert([_point(point) for point in batch])

    def delete(self, ids: Iterable[str]) -> None:
        for some in _in_requests(list(ids)):
            self._delete(models.PointIdsList(points=[*some]))

    def delete_document(self, slug: str) -> None:
        self._delete(_filter(Selection({"document": [slug]})))

    def points_of(self, slug: str, fields: Sequence[str] | None = None) -> dict[str, Payload]:
        where = _filter(Selection({"document": [slug]}))
        return self._ask(lambda it: _by_id(self._connection.scroll(it.name, where, _selector(fields))), {})

    def payloads(self, ids: Sequence[str], fields: Sequence[str] | None = None) -> dict[str, Payload]:
        def retrieve(it: Admission) -> dict[str, Payload]:
            pages = (self._client.retrieve(it.name, some, _selector(fields)) for some in _in_requests(ids))
            return _by_id(record for page in pages for record in page)

        return self._ask(retrieve, {})

    def nearest(self, vector: Sequence[float] | KeywordVector, among: Selection, limit: int) -> list[Match]:
        def search(it: Admission, params: models.SearchParams | None) -> list[Match]:
            response = self._client.query_points(
                it.name,
                _sparse(vector) if isinstance(vector, KeywordVector) else list(vector),
                using=KEYWORDS if isinstance(vector, KeywordVector) else DENSE,
                query_filter=_visible(among, it),
                search_params=params,
                limit=limit,
                with_payload=False,
            )
            return [Match(str(point.id), point.score) for point in response.points]

        def query(it: Admission) -> list[Match]:
            if isinstance(vector, KeywordVector):
                return search(it, _rarity(among))
            self._collection.require_dimensions(it, len(vector))
            points = it.info.points_count or 0
            return nearest_dense(lambda width: search(it, _dense_params(width, it.info)), points, limit)

        return self._ask(query, [])

    def is_empty(self) -> bool:
        return not self._ids(None, 1)

    def dense_sample(self) -> Payload | None:
        def sample(it: Admission) -> Payload | None:
            where = models.Filter(must=[HAS_DENSE])
            records, _ = self._client.scroll(it.name, where, 1, with_payload=[MODEL_FIELD])
            recorded = {MODEL_FIELD: it.record and it.record.embedding_model}
            return recorded | (records[0].payload or {}) if records else None

        return self._ask(sample, None)

    def count_by_document(self, slugs: Sequence[str] | None = None) -> dict[str, int]:
        def count(it: Admission) -> dict[str, int]:
            # In a collection that the vault owns, unknown documents count too, so that `check` finds them.
            where = _filter(of_documents(slugs)) if it.record else _visible(of_documents(slugs), it)
            facet = partial(self._client.facet, it.name, "document", where, limit=IDS_PER_REQUEST)
            # An exact facet makes a filtered read for each distinct value, whatever the limit, and has no
            # second page. So the cheap, approximate one first tells whether there are too many.
            few = len(facet().hits if slugs is None else slugs) < IDS_PER_REQUEST
            if few and len(hits := facet(exact=True).hits) < IDS_PER_REQUEST:
                return {str(hit.value): hit.count for hit in hits if hit.count}
            payloads = (one.payload or {} for one in self._connection.scroll(it.name, where, ["document"]))
            return dict(Counter(payload["document"] for payload in payloads if "document" in payload))

        return self._ask(count, {})

    def count_by(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        def count(it: Admission) -> dict[str | int, int]:
            where = _visible(among, it)
            hits = self._client.facet(it.name, name, where, limit, exact=False, timeout=FACET_SECONDS).hits
            return {hit.value: hit.count for hit in hits if hit.count}

        return self._ask(count, {})

    def first_ids(self, among: Selection, limit: int) -> list[str]:
        def first(it: Admission) -> list[str]:
            records = self._connection.scroll(it.name, _visible(among, it), False)
            return [str(record.id) for record in islice(records, limit)]

        return self._ask(first, [])

    def count_points(self, among: Selection) -> int:
        return self._ask(lambda it: self._client.count(it.name, _visible(among, it), exact=False).count, 0)

    def count_chunks(self, among: Selection) -> int:
        def count(it: Admission) -> int:
            records = self._connection.scroll(it.name, _visible(among, it), ["chunk_id"])
            return len({(record.payload or {}).get("chunk_id") for record in records})

        return self._ask(count, 0)

    def count_without_dense(self) -> int:
        without = models.Filter(must_not=[HAS_DENSE])
        return self._ask(lambda it: self._client.count(it.name, without, exact=True).count, 0)

    def without_dense(self, ids: Sequence[str]) -> set[str]:
        where = models.Filter(must=[models.HasIdCondition(has_id=[*ids])], must_not=[HAS_DENSE])
        return self._ids(where, len(ids))

    def flush(self) -> None:
        """Each write has waited for the server, which logs it before it answers."""

    def optimize(self) -> None:
        """A server does this by itself."""

    def close(self) -> None:
        self._client.close()

    def _upsert(self, points: list[models.PointStruct]) -> None:
        if not self._ask(lambda it: self._client.upsert(it.name, points, wait=True), None, writing=True):
            raise not_created(self._collection.place)

    def _delete(self, which: models.PointIdsList | models.Filter) -> None:
        self._ask(lambda it: self._client.delete(it.name, which, wait=True), None, writing=True)

    def _ids(self, where: models.Filter | None, limit: int) -> set[str]:
        def first(it: Admission) -> set[str]:
            return {str(one.id) for one in self._client.scroll(it.name, where, limit, with_payload=False)[0]}

        return self._ask(first, set())

    def _ask(
        self,
        request: Callable[[Admission], Answer],
        if_absent: Answer,
        writing: bool = False,
        fresh: bool = False,
        tries: int = TRIES,
    ) -> Answer:
        """Sends the request if the collection is the vault's, and again if it has just been replaced."""
        with self._reporting():
            try:
                admission = self._collection.admit(writing, fresh)
                return request(admission) if admission else if_absent
            except Exception as error:
                if tries == 1 or not is_not_found(error):
                    raise
        return self._ask(request, if_absent, writing, True, tries - 1)


def _visible(among: Selection, admission: Admission) -> models.Filter:
    if admission.visible is None:
        return _filter(among)
    return models.Filter(must=[_filter(among), _filter(of_documents(admission.visible))])


def _rarity(among: Selection) -> models.SearchParams | None:
    if among.corpus is None:
        return None
    return models.SearchParams(idf=models.IdfCorpusParams(corpus=_filter(among.corpus)))


def _dense_params(width: int | None, info: models.CollectionInfo) -> models.SearchParams:
    """A search of the graph at that width, or a scan, as far as the collection's strict mode allows."""
    strict = info.config.strict_mode_config
    if strict and strict.enabled:
        if width is None and strict.search_allow_exact is False:
            return models.SearchParams()
        width = width and min(width, strict.search_max_hnsw_ef or width)
    return models.SearchParams(hnsw_ef=width, exact=width is None)


def _batches(points: Iterable[Point]) -> Iterator[list[Point]]:
    """The points in batches of about `BATCH_BYTES`."""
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
