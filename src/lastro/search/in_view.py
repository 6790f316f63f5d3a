"""Limits a vector store to some folders, so that no code that reads it has to remember to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from lastro.folders import View
from lastro.model import KeywordVector
from lastro.stores import Match, Selection, VectorStore
from lastro.stores.contract import ALL_VALUES, IN_FOLDERS, Payload, of_documents


def in_view(store: VectorStore, view: View) -> VectorStore:
    """The store as if it held only what is in view. A limited one can only be read."""
    return cast("VectorStore", _LimitedStore(store, view)) if view.is_limited else store


class _LimitedStore:
    """It inherits nothing, so a method that the stores gain is missing here until it is limited too.

    A point with no folders, as an older Lastro wrote them all, is in no limited view.
    """

    def __init__(self, store: VectorStore, view: View) -> None:
        self._store, self._view = store, view
        # These tell of no document.
        self.exists, self.is_empty, self.has_dense = store.exists, store.is_empty, store.has_dense
        self.without_dense, self.dense_sample = store.without_dense, store.dense_sample
        self.close = store.close

    def nearest(self, vector: Sequence[float] | KeywordVector, among: Selection, limit: int) -> list[Match]:
        # Counted over the whole vault, a word's rarity would tell how often other folders use it.
        among = replace(self._narrowed(among), corpus=self._narrowed(Selection()))
        return self._store.nearest(vector, among, limit)

    def first_ids(self, among: Selection, limit: int) -> list[str]:
        return self._store.first_ids(self._narrowed(among), limit)

    def count_by(self, name: str, among: Selection, limit: int) -> dict[str | int, int]:
        return self._store.count_by(name, self._narrowed(among), limit)

    def count_points(self, among: Selection) -> int:
        return self._store.count_points(self._narrowed(among))

    def count_chunks(self, among: Selection) -> int:
        return self._store.count_chunks(self._narrowed(among))

    def count_by_document(self, slugs: Sequence[str] | None = None) -> dict[str, int]:
        return {
            str(slug): n for slug, n in self.count_by("document", of_documents(slugs), ALL_VALUES).items()
        }

    def payloads(self, ids: Sequence[str], fields: Sequence[str] | None = None) -> dict[str, Payload]:
        return self._shown(self._store.payloads(ids, _with_folders(fields)))

    def points_of(self, slug: str, fields: Sequence[str] | None = None) -> dict[str, Payload]:
        return self._shown(self._store.points_of(slug, _with_folders(fields)))

    def _narrowed(self, among: Selection) -> Selection:
        wanted = among.any_of.get(IN_FOLDERS)
        view = self._view.narrowed(View(None if wanted is None else tuple(map(str, wanted))))
        return among.having(IN_FOLDERS, view.folders or ())

    def _shown(self, payloads: dict[str, Payload]) -> dict[str, Payload]:
        return {id: each for id, each in payloads.items() if self._view.shows(each.get(IN_FOLDERS, ()))}


def _with_folders(fields: Sequence[str] | None) -> list[str] | None:
    return None if fields is None else [*fields, IN_FOLDERS]
