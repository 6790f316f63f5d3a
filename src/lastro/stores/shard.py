"""How the embedded store lays out its shard: its settings, indexes, points and queries."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import qdrant_edge as edge

from lastro.model import KeywordVector, Point
from lastro.stores.contract import (
    COPY,
    DENSE,
    EXACT_UP_TO,
    INDEXES,
    KEYWORDS,
    SINCE,
    Match,
    Payload,
    Selection,
    Values,
)

# Edge keeps the indexes of the segment that takes new points in memory, at 4 KB a passage. Once its vectors
# reach this size, which is about 17,000 passages, it is sealed: written anew as files that are only mapped.
SEGMENT_KB = 20_000
ON_DISK = edge.Memory.Cold
# A large store is searched by a copy of its vectors in single bytes. The best are then scored in full.
RESCORING = edge.QuantizationSearchParams(rescore=True, oversampling=1.5)

# Edge parses a whole payload for each field that it reads or indexes. So the fields that are only shown are
# packed in one string, which is several times as quick to pass over.
PACKED = "__lastro_packed"
UNPACKED = frozenset(
    {*INDEXES, "unit", "start", "end", "passage_start", "first_point", "fingerprint", COPY, SINCE}
)

log = logging.getLogger(__name__)


def new_config(dimensions: int) -> edge.EdgeConfig:
    # Half precision moves a cosine by about 0.0001, and halves what a scan reads.
    half = edge.VectorStorageDatatype.Float16
    return edge.EdgeConfig(
        vectors={
            DENSE: edge.EdgeVectorParams(dimensions, edge.Distance.Cosine, datatype=half, memory=ON_DISK)
        },
        sparse_vectors={KEYWORDS: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf, memory=ON_DISK)},
        # No graph: each segment would have its own, and in one of this size a scan of the quantised vectors
        # is quicker and misses less. Merging them would keep searches waiting for minutes.
        hnsw_config=edge.HnswIndexConfig(0, 4, SEGMENT_KB, payload_m=0, memory=ON_DISK),
        quantization_config=edge.ScalarQuantizationConfig(edge.ScalarType.Int8, memory=ON_DISK),
        optimizers=edge.EdgeOptimizersConfig(
            indexing_threshold=SEGMENT_KB,
            # Sealed segments are not merged, so that no sealing takes longer than the first.
            max_segment_size=SEGMENT_KB * 3 // 4,
            default_segment_number=1_000,
            deleted_threshold=0.7,
        ),
        id_tracker_memory=ON_DISK,
        # Without the log, a crash can leave a point with its new vectors and its old payload.
        wal_enabled=True,
    )


def _stored_config(folder: Path) -> Any:
    return json.loads((folder / "edge_config.json").read_bytes())


def dimensions_of(folder: Path) -> int:
    return int(_stored_config(folder)["vectors"][DENSE]["size"])


def lacks_quantization(folder: Path) -> bool:
    """Whether the shard seals its segments, and does so with no quantised copy of their vectors."""
    config = _stored_config(folder)
    return config.get("hnsw_config", {}).get("m") == 0 and not config.get("quantization_config")


def add_quantization(folder: Path) -> None:
    """Updates a closed shard's settings. Its next `optimize` writes each sealed segment anew."""
    edge.EdgeShard.load(str(folder), new_config(dimensions_of(folder))).close()


def best_matches(
    shard: edge.EdgeShard, vector: Sequence[float] | KeywordVector, among: Selection, limit: int
) -> list[Match]:
    if isinstance(vector, KeywordVector):
        query = edge.Query.Nearest(edge.SparseVector(*vector), using=KEYWORDS)
        # Edge's own word counts include deleted points. Naming a corpus makes it count the living.
        params = edge.SearchParams(idf=edge.IdfParams(corpus=edge_filter(among.corpus or Selection())))
    else:
        query = edge.Query.Nearest(list(vector), using=DENSE)
        is_small = shard.info().points_count <= EXACT_UP_TO
        params = edge.SearchParams(exact=True) if is_small else edge.SearchParams(quantization=RESCORING)
    request = edge.QueryRequest(
        limit, query=query, filter=edge_filter(among), with_payload=False, params=params
    )
    return [Match(str(point.id), point.score) for point in shard.query(request)]


def index_fields(shard: edge.EdgeShard, points: Sequence[Point], indexes: Mapping[str, str]) -> None:
    """A field is indexed when its first value comes: even an empty index takes 5 MB of disk and of memory."""
    indexed = shard.info().payload_schema
    for name, kind in indexes.items():
        if name not in indexed and any(point.payload.get(name) not in (None, []) for point in points):
            schema = getattr(edge, f"{kind.title()}IndexParams")(memory=ON_DISK)
            shard.update(edge.UpdateOperation.create_field_index(name, schema))


def edge_point(point: Point, indexes: Mapping[str, str]) -> edge.Point:
    vectors: dict[str, edge.NamedVector] = {KEYWORDS: edge.SparseVector(*point.keywords)}
    if point.dense is not None:
        vectors[DENSE] = list(map(float, point.dense))
    payload = {name: value for name, value in point.payload.items() if name in UNPACKED or name in indexes}
    shown = {name: value for name, value in point.payload.items() if name not in payload}
    return edge.Point(point.id, vectors, payload | {PACKED: json.dumps(shown, ensure_ascii=False)})


def point_of(record: edge.Record) -> Point:
    """Of a record that was read with its payload and its vectors."""
    vectors = cast(dict[str, Any], record.vector)
    sparse = vectors.get(KEYWORDS)
    keywords = KeywordVector(sparse.indices, sparse.values) if sparse else KeywordVector([], [])
    return Point(str(record.id), vectors.get(DENSE), keywords, _unpacked(record.payload or {}, None))


def edge_filter(selection: Selection) -> edge.Filter:
    def conditions(fields: Mapping[str, Values]) -> "list[edge.ConditionType]":
        return [edge.FieldCondition(name, _match(values)) for name, values in fields.items()]

    must = conditions(selection.any_of)
    for name, sign, limit in selection.within:
        must.append(edge.FieldCondition(name, range=edge.RangeFloat(**{sign: limit})))
    return edge.Filter(must=must or None, must_not=conditions(selection.none_of) or None)


def _match(values: Values) -> edge.MatchValue | edge.MatchAny:
    """Edge checks a point against a single value sooner than against a list of one."""
    return edge.MatchValue(values[0]) if len(values) == 1 else edge.MatchAny(list[Any](values))


def selector(fields: Sequence[str] | None) -> bool | list[str]:
    """What to ask Edge for, to have these fields."""
    return True if fields is None or not UNPACKED.issuperset(fields) else list(fields) or False


def payloads_of(records: Iterable[edge.Record], fields: Sequence[str] | None) -> dict[str, Payload]:
    if selector(fields) is not True:
        return {str(record.id): record.payload or {} for record in records}
    return {str(record.id): _unpacked(record.payload or {}, fields) for record in records}


def _unpacked(payload: Payload, fields: Sequence[str] | None) -> Payload:
    payload |= json.loads(payload.pop(PACKED))
    return payload if fields is None else {name: payload[name] for name in fields if name in payload}


def read_ahead(folder: Path) -> None:
    """Brings the payloads into the system's cache, from which Edge drops them whenever it closes a shard."""
    buffer = bytearray(1 << 20)
    try:
        for page in folder.glob("segments/*/payload_storage/page_*"):
            with page.open("rb", buffering=0) as stream:
                while stream.readinto(buffer):
                    pass
    except OSError as error:  # a segment may be rewritten meanwhile
        log.debug("Stopped reading ahead in %s: %s", folder, error)
