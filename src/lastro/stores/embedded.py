"""The store inside the vault: Qdrant Edge, which is Qdrant's engine in this process."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import qdrant_edge as edge

from lastro.disk_space import FOR_A_STORE, delete_tree, has_room, raise_if_full, require_room
from lastro.errors import LastroError, StoreError
from lastro.messages import Message
from lastro.model import KeywordVector, Point
from lastro.stores.contract import (
    DENSE,
    IDS_PER_REQUEST,
    INDEXES,
    MODEL_FIELD,
    Match,
    Payload,
    Selection,
    VectorStore,
    not_created,
    of_documents,
    wrong_dimensions,
)
from lastro.stores.lease import Lease
from lastro.stores.point_counts import forget_counts, note_counts, noted_counts
from lastro.stores.shard import (
    add_quantization,
    best_matches,
    dimensions_of,
    edge_filter,
    edge_point,
    index_fields,
    lacks_quantization,
    new_config,
    payloads_of,
    point_of,
    read_ahead,
    selector,
)

# A search gets in between two writes of so many points.
POINTS_A_WRITE = 128
# A program that has asked so many times is likely to go on.
READ_AHEAD_AFTER = 20
WITHOUT_DENSE = edge.Filter(must_not=[edge.HasVectorCondition(DENSE)])


class EmbeddedStore(VectorStore):
    """A collection in a folder, which processes take in turns."""

    def __init__(self, folder: Path, indexes: Mapping[str, str] = INDEXES) -> None:
        self._folder, self._indexes = folder, indexes
        self._shard_folder = folder / "shard"
        # A shard is made and destroyed here, so that a crash never leaves half of one in its place.
        self._scratch = folder / "scratch"
        # A whole shard that has yet to take the place of the old one. Whoever opens the store next moves it.
        self._next = folder / "next"
        self._aside = folder / "aside"
        self._lease = Lease(folder / "locks", self._load, _close)
        # Of the open shard, and touched only in a turn at it.
        self._asked = 0
        self._all_dense = False
        # Whether this process had to open the shard to count the points, which the next need not.
        self._has_counted = False

    def exists(self) -> bool:
        with self._reporting():
            # The last look is for a switch that ended between the first two.
            return self._shard_folder.exists() or self._next.exists() or self._shard_folder.exists()

    def create(self, dimensions: int) -> None:
        if not self.exists():
            with self._reporting(), self._lease.closed():
                if not self.exists():
                    self._make_shard(dimensions)
        if (stored := self._dimensions()) != dimensions:
            raise wrong_dimensions(str(self._folder), stored, dimensions)

    def drop(self) -> None:
        if self._folder.exists():
            with self._replacing():
                self._finish_switch()
                self._discard_shard()
                delete_tree(self._aside)

    @contextmanager
    def rebuilding(self) -> Iterator[VectorStore]:
        self.claim()
        aside = EmbeddedStore(self._aside, self._indexes)
        try:
            with aside:
                yield aside
            if not aside.exists():
                self.drop()
                return
            with self._replacing():
                self._finish_switch()
                aside._shard_folder.rename(self._next)
                self._finish_switch()
        finally:
            with self._reporting():
                delete_tree(self._aside)

    def claim(self) -> None:
        """It lies inside the vault, so it needs no record of its owner."""
        with self._reporting():
            delete_tree(self._aside)
            if self._next.exists() or self._scratch.exists():
                with self._replacing():
                    self._finish_switch()
                    delete_tree(self._scratch)

    def purge(self, keep: Collection[str]) -> None:
        """Edge only flags a deleted point, so the others are copied to a new shard."""
        with self.rebuilding() as aside:
            if self.exists():
                aside.create(self._dimensions())
            for records in self._pages(Selection(), True, with_vectors=True):
                aside.upsert(point for point in map(point_of, records) if point.payload["document"] in keep)
                aside.optimize()

    def upsert(self, points: Iterable[Point]) -> None:
        # The points are drawn between turns: making them may take long, and others need not wait for that.
        points = iter(points)
        while batch := list(islice(points, POINTS_A_WRITE)):
            operation = edge.UpdateOperation.upsert_points(
                [edge_point(point, self._indexes) for point in batch]
            )
            with self._existing_shard() as shard:
                # Edge writes through sparse, mapped files: on a full disk the system kills the process.
                require_room(self._folder, FOR_A_STORE)
                self._all_dense = False
                forget_counts(self._shard_folder)
                index_fields(shard, batch, self._indexes)
                shard.update(operation)

    def delete(self, ids: Iterable[str]) -> None:
        if doomed := list(ids):
            with self._shard() as shard:
                if shard:
                    require_room(self._folder, FOR_A_STORE)
                    forget_counts(self._shard_folder)
                    shard.update(edge.UpdateOperation.delete_points([*doomed]))

    def delete_document(self, slug: str) -> None:
        self.delete(self.points_of(slug, fields=()))

    def points_of(self, slug: str, fields: Sequence[str] | None = None) -> dict[str, Payload]:
        with self._shard():  # one turn for all the pages
            pages = list(self._pages(Selection({"document": [slug]}), selector(fields)))
        return payloads_of(chain.from_iterable(pages), fields)

    def payloads(self, ids: Sequence[str], fields: Sequence[str] | None = None) -> dict[str, Payload]:
        with self._shard() as shard:
            self._asked += 1
            if self._asked == READ_AHEAD_AFTER:
                threading.Thread(target=read_ahead, args=[self._shard_folder], daemon=True).start()
            return payloads_of(shard.retrieve([*ids], selector(fields), False), fields) if shard else {}

    def nearest(self, vector: Sequence[float] | KeywordVector, among: Selection, limit: int) -> list[Match]:
        with self._shard_with(*among.required) as shard:
            return best_matches(shard, vector, among, limit) if shard else []

    def is_empty(self) -> bool:
        with self._shard() as shard:
            return not (shard and shard.info().points_count)

    def dense_sample(self) -> Payload | None:
        with_dense = edge.Filter(must=[edge.HasVectorCondition(DENSE)])
        fields = [MODEL_FIELD]
        request = edge.ScrollRequest(None, 1, with_dense, selector(fields), False)
        with self._shard() as shard:
            return next(iter(payloads_of(shard.scroll(request)[0], fields).values()), None) if shard else None

    def count_by_document(self, slugs: Sequence[str] | None = None) -> dict[str, int]:
        with self._reporting(), self._lease.if_open() as shard:
            counts = None if shard or self._next.exists() else noted_counts(self._shard_folder)
        if counts is None:
            self._has_counted = True
            return self._count_by("document", of_documents(slugs))
        return counts if slugs is None else {slug: counts[slug] for slug in slugs if slug in counts}

    def count_by(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        return self._count_by(name, among, limit)

    def first_ids(self, among: Selection, limit: int) -> list[str]:
        request = edge.ScrollRequest(None, limit, edge_filter(among), False, False)
        with self._shard_with(*among.required) as shard:
            return [str(record.id) for record in shard.scroll(request)[0]] if shard else []

    def count_points(self, among: Selection) -> int:
        with self._shard_with(*among.required) as shard:
            if not shard:
                return 0
            if among == Selection():
                return shard.info().points_count
            return shard.count(edge.CountRequest(exact=True, filter=edge_filter(among)))

    def count_chunks(self, among: Selection) -> int:
        return len(self._count_by("chunk_id", among))

    def count_without_dense(self) -> int:
        request = edge.CountRequest(exact=True, filter=WITHOUT_DENSE)
        with self._shard() as shard:
            return shard.count(request) if shard else 0

    def without_dense(self, ids: Sequence[str]) -> set[str]:
        with self._shard() as shard:
            if not shard or self._all_dense:
                return set()
            self._all_dense = not shard.count(edge.CountRequest(exact=True, filter=WITHOUT_DENSE))
            where = edge.Filter(must=[edge.HasIdCondition({*ids}), WITHOUT_DENSE])
            return {str(one.id) for one in shard.scroll(edge.ScrollRequest(None, len(ids), where, False))[0]}

    def flush(self) -> None:
        # A shard that was handed over was flushed then.
        with self._reporting(), self._lease.if_open() as shard:
            if shard:
                shard.flush()

    def optimize(self) -> None:
        with self._shard() as shard:
            if shard and lacks_quantization(self._shard_folder):
                with self._lease.closed():
                    add_quantization(self._shard_folder)
        with self._shard() as shard:
            if shard:
                shard.flush()
            reorganised = shard and self._has_room_to_rewrite() and shard.optimize()
        if reorganised:
            with self._reporting():  # what was rewritten stays in memory for as long as the shard is open
                self._lease.release()

    def close(self) -> None:
        with self._reporting():
            try:
                self._note_counts()
            finally:
                self._lease.release()

    def _note_counts(self) -> None:
        has_counted, self._has_counted = self._has_counted, False
        with self._lease.if_open() as shard:
            if has_counted and shard:
                shard.flush()
                note_counts(self._shard_folder, _facets(shard, "document", None, None))

    def _dimensions(self) -> int:
        with self._existing_shard():
            return dimensions_of(self._shard_folder)

    def _pages(
        self, among: Selection, payload: bool | list[str], with_vectors: bool = False
    ) -> Iterator[list[edge.Record]]:
        offset = None
        while True:
            request = edge.ScrollRequest(offset, IDS_PER_REQUEST, edge_filter(among), payload, with_vectors)
            with self._shard() as shard:
                records, offset = shard.scroll(request) if shard else ([], None)
            yield records
            if offset is None:
                return

    def _has_room_to_rewrite(self) -> bool:
        """A segment is copied to be sealed or tidied, which can wait until the disk has room."""
        segments = (self._shard_folder / "segments").iterdir()
        largest = max(sum(file.stat().st_size for file in segment.rglob("*")) for segment in segments)
        return has_room(self._folder, largest)

    def _count_by(self, field: str, among: Selection, limit: int | None = None) -> dict[Any, int]:
        where = None if among == Selection() else edge_filter(among)
        with self._shard_with(field, *among.required) as shard:
            return _facets(shard, field, where, limit) if shard else {}

    @contextmanager
    def _shard(self) -> Iterator[edge.EdgeShard | None]:
        if not self.exists():
            yield None
            return
        with self._reporting(), self._lease.opened() as shard:
            yield shard

    @contextmanager
    def _shard_with(self, *fields: str) -> Iterator[edge.EdgeShard | None]:
        """None if no point has one of the fields: with no index, Edge would read them all to find that."""
        with self._shard() as shard:
            yield (
                shard
                if shard and self._indexes.keys() & fields <= shard.info().payload_schema.keys()
                else None
            )

    @contextmanager
    def _existing_shard(self) -> Iterator[edge.EdgeShard]:
        with self._shard() as shard:
            if not shard:
                raise not_created(str(self._folder))
            yield shard

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (LastroError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except OSError as error:
            raise_if_full(self._folder, error)
            raise StoreError(Message("stores.folder_refused", folder=self._folder, error=error)) from error
        # Edge raises plain exceptions, and a panic in it is not even an Exception.
        except BaseException as error:
            raise_if_full(self._folder, error)
            raise StoreError(Message("stores.embedded_failed", folder=self._folder, error=error)) from error

    def _load(self) -> edge.EdgeShard | None:
        self._asked, self._all_dense = 0, False
        self._finish_switch()
        # It may have been dropped during the wait for a turn.
        return edge.EdgeShard.load(str(self._shard_folder)) if self.exists() else None

    def _make_shard(self, dimensions: int) -> None:
        delete_tree(self._scratch)
        require_room(self._folder, FOR_A_STORE)
        _close(edge.EdgeShard.create(str(self._scratch), new_config(dimensions)))
        self._scratch.rename(self._shard_folder)

    @contextmanager
    def _replacing(self) -> Iterator[None]:
        """A turn in which no process has the shard open."""
        with suppress(StoreError):  # a damaged shard may fail to save what is about to be deleted
            self.close()
        with self._reporting(), self._lease.closed():
            yield

    def _finish_switch(self) -> None:
        if self._next.exists():
            self._discard_shard()
            self._next.rename(self._shard_folder)

    def _discard_shard(self) -> None:
        delete_tree(self._scratch)
        if self._shard_folder.exists():
            self._shard_folder.rename(self._scratch)
            delete_tree(self._scratch)


def _facets(
    shard: edge.EdgeShard, field: str, where: edge.Filter | None, limit: int | None
) -> dict[Any, int]:
    if not (points := shard.info().points_count):
        return {}
    facets = shard.facet(edge.FacetRequest(field, min(limit, 2**32) if limit else points + 1, True, where))
    return {hit.value: hit.count for hit in facets.hits if hit.count}


def _close(shard: edge.EdgeShard | None) -> None:
    if shard:
        try:
            shard.flush()
        finally:
            shard.close()
