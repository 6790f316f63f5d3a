"""What every vector store offers, and the shape of the collection that it keeps."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, Self

from lastro.errors import StoreError
from lastro.messages import Message
from lastro.model import KeywordVector, Point

DENSE = "dense"
KEYWORDS = "keywords"
# What the filter `folder` matches: a document's folder, and each one above it.
IN_FOLDERS = "in_folders"
# The field of the payload that names the model of the point's dense vector.
MODEL_FIELD = "embedding_model"
# What a copy of a statute or an edition of a book is: its work and its article, and all that compares it.
COPY_OF, COPY = "copy_of", "copy_facts"
# The cases of which a unit is the holding.
HOLDING_OF = "holding_of"
# What a book's catalogue card states, and its frontmatter does not.
CARD = "catalogue_card"
# The date from which a unit exists, which may be only a year; and that year.
SINCE, SINCE_YEAR = "exists_since", "exists_since_year"
# The `role` of a wording that its statute no longer has.
EARLIER_WORDING = "earlier_wording"

# Each has a payload index. A field may hold a list of its type.
FILTER_FIELDS: Mapping[str, type[str] | type[int]] = {
    "document": str,
    "source": str,
    "folder": str,
    "kind": str,
    "role": str,
    "chunk_id": str,
    "pages": int,
    "_id": str,
    "voice": str,
    "unit_voice": str,
    # The chunk's frontmatter.
    "tipo": str,
    "livro_titulo": str,
    "autor": str,
    "editora": str,
    "ano": int,
    "tags": str,
    "status_enriquecimento": str,
    # What its document states of itself.
    "tipo_norma": str,
    "numero_norma": str,
    "data_norma": str,
    "tribunal": str,
    "classe": str,
    "numero_processo": str,
    "numero_acordao": str,
    "orgao_julgador": str,
    "relator": str,
    "juiz": str,
    "data_julgamento": str,
    "partes": str,
    # Its enrichment.
    "categoria": str,
    "tipo_contratual": str,
    "objeto_especifico": str,
    "instituto": str,
    "sub_instituto": str,
    "fase": str,
    "ramo": str,
    "fontes_normativas": str,
    "tipo_conteudo": str,
    "utilidade": str,
    "confiabilidade": str,
    # Its citations.
    "cites": str,
    "provision": str,
    "revoked_law": str,
    "risco": str,
    # A pair from a conversation. Near-identical pairs have the same `likeness`.
    "type": str,
    "category": str,
    "likeness": str,
}
# The numbers that a filter can bound.
RANGE_FIELDS = ("coverage_score", "ano", "pages")
# The filters that match a payload field of another name.
STORED_AS = {"folder": IN_FOLDERS}
# The payload indexes, by Qdrant's names for their types.
INDEXES: Mapping[str, str] = {
    **{
        STORED_AS.get(name, name): "integer" if kind is int else "keyword"
        for name, kind in FILTER_FIELDS.items()
    },
    "coverage_score": "float",
    COPY_OF: "keyword",
    HOLDING_OF: "keyword",
    SINCE_YEAR: "integer",
}

IDS_PER_REQUEST = 2_000
# Dense search is exact in a collection of up to so many points, where that takes a few milliseconds.
EXACT_UP_TO = 50_000
# For `count_by`, a limit that leaves no value out.
ALL_VALUES = 1_000_000

Payload = dict[str, Any]
Values = Sequence[str] | Sequence[int]


class Bound(NamedTuple):
    """A limit on a number. A point that lacks the number is outside it."""

    field: str
    sign: str  # gt, gte, lt or lte
    limit: float


@dataclass(frozen=True)
class Selection:
    """The points that have one of the values of each `any_of` field, and no value of a `none_of` field."""

    any_of: Mapping[str, Values] = field(default_factory=dict)
    none_of: Mapping[str, Values] = field(default_factory=dict)
    within: Sequence[Bound] = ()
    # The points among which a word's rarity is counted, for a keyword score. None is all of them.
    corpus: "Selection | None" = None

    @property
    def required(self) -> list[str]:
        """The fields that a point must have to be selected."""
        return [*self.any_of, *(bound.field for bound in self.within)]

    def having(self, name: str, values: Values) -> "Selection":
        return replace(self, any_of={**self.any_of, name: values})


class Match(NamedTuple):
    """A point, and how near it is to a query."""

    id: str
    score: float


class VectorStore(Protocol):
    """One collection. Safe to share between threads. Any failure is a `StoreError`.

    Reading or deleting from a collection that does not exist finds nothing, and creates nothing. On a server,
    every method raises `ForeignStoreError` if the collection is another vault's or another program's.
    """

    def exists(self) -> bool:
        """Whether the collection has been created."""

    def create(self, dimensions: int) -> None:
        """Make the collection and its payload indexes, or what is missing of them."""

    def drop(self) -> None:
        """Delete the collection, even if it is damaged."""

    def claim(self) -> None:
        """Record the vault as the collection's owner, and clear what a killed rebuild left.

        This, `rebuilding` and `purge` need the vault locked.
        """

    def rebuilding(self) -> AbstractContextManager["VectorStore"]:
        """A store to create and fill, which takes this one's place unless the block raises.

        Until then this one answers. A server's collection keeps its settings, indexes and aliases.
        """

    def purge(self, keep: Collection[str]) -> None:
        """Leave only these documents, and as little trace of deleted points as the store allows.

        The embedded store leaves none. A server frees its log and segments when it sees fit.
        """

    def upsert(self, points: Iterable[Point]) -> None:
        """Add the points. One whose id is known replaces the old point whole."""

    def delete(self, ids: Iterable[str]) -> None:
        """Delete these points. Unknown ids are ignored."""

    def delete_document(self, slug: str) -> None:
        """Delete every point of a document."""

    def points_of(self, slug: str, fields: Sequence[str] | None = None) -> dict[str, Payload]:
        """A document's payloads by point id: whole, or only the given fields."""

    def payloads(self, ids: Sequence[str], fields: Sequence[str] | None = None) -> dict[str, Payload]:
        """The payloads of those of the points that exist: whole, or only the given fields."""

    def nearest(self, vector: Sequence[float] | KeywordVector, among: Selection, limit: int) -> list[Match]:
        """The best points first, by cosine for a dense vector and by BM25 for keywords.

        A deleted or overwritten point is never returned. In the embedded store it has no part in the scores
        either. A server may count it in a word's rarity until it compacts the segment, so there keyword
        scores are approximate after deletions, and close matches may swap places. `rebuilding` ends that.
        """

    def is_empty(self) -> bool:
        """Whether there is no point at all."""

    def has_dense(self) -> bool:
        """Whether any point has a dense vector."""
        return self.dense_sample() is not None

    def dense_sample(self) -> Payload | None:
        """The `MODEL_FIELD`, if any, of some point with a dense vector. None if there is no such point."""

    def count_by_document(self, slugs: Sequence[str] | None = None) -> dict[str, int]:
        """The exact number of points of each document, or of each of these."""

    def count_by(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        """The commonest values of a filter field, with their counts. A server's are approximate."""

    def first_ids(self, among: Selection, limit: int) -> list[str]:
        """The points of the selection with the lowest ids."""

    def count_points(self, among: Selection) -> int:
        """How many points are selected. Cheap for all of them. A server's count is approximate."""

    def count_chunks(self, among: Selection) -> int:
        """How many chunks have a point in the selection."""

    def count_without_dense(self) -> int:
        """The points that still wait for their dense vector."""

    def without_dense(self, ids: Sequence[str]) -> set[str]:
        """Those of these points that still wait for it. There must be some to ask about."""

    def flush(self) -> None:
        """Make every change so far survive a crash."""

    def optimize(self) -> None:
        """Reorganise the collection after a load. Costs nothing when there is nothing to gain."""

    def close(self) -> None:
        """Flush, and let go of the collection."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def of_documents(slugs: Sequence[str] | None) -> Selection:
    return Selection() if slugs is None else Selection({"document": slugs})


class WrongDimensionsError(StoreError):
    """The collection is for vectors of another length."""


def wrong_dimensions(place: str, stored: int, wanted: int) -> StoreError:
    return WrongDimensionsError(Message("stores.other_dimensions", place=place, stored=stored, wanted=wanted))


def not_created(place: str) -> StoreError:
    return StoreError(Message("stores.no_collection", place=place))
