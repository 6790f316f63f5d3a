"""Matches a filter on a folder, or on a field of the user's own, with the spellings that the index has."""

from collections.abc import Mapping

from lastro.search.filters import COMPARISON, selection_for
from lastro.settings import Settings
from lastro.settings.metadata import field_name
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import ALL_VALUES, IN_FOLDERS
from lastro.stores.own_fields import own_fields
from lastro.vault.folders import as_recorded, loosely, readings_of, spelled_like


def as_spelled(
    store: VectorStore, settings: Settings, filters: Mapping[str, object] | None
) -> Mapping[str, object] | None:
    """The same filters, as the index spells them. What is wrong with them is left for the search to tell."""
    if not isinstance(filters, Mapping):
        return filters
    own = own_fields(settings)
    spelled: dict[str, object] = {}
    for name, wanted in filters.items():
        if name == "folder":
            typed = selection_for({name: wanted}).any_of[IN_FOLDERS]
            spelled[name] = [folder for each in typed for folder in _folders_meant(store, str(each))]
        elif (field := field_name(name)) in own and not COMPARISON.fullmatch(str(name)):
            typed = selection_for({field: wanted}, own).any_of[field]
            spelled[field] = _values_meant(store, field, list(map(str, typed)))
        else:
            spelled[name] = wanted
    return spelled


def _folders_meant(store: VectorStore, typed: str) -> list[str]:
    """`acoes` is `Ações`, unless both exist: two folders are two clients, however alike their names."""
    if store.first_ids(Selection({IN_FOLDERS: [typed]}), 1):
        return [typed]
    known = _values_of(store, IN_FOLDERS)
    readings = (recorded for reading in readings_of(typed) for recorded in as_recorded(reading))
    return next(filter(None, (spelled_like(reading, known) for reading in readings)), [typed])


def _values_meant(store: VectorStore, field: str, typed: list[str]) -> list[str]:
    """People write `ACME` in one file and `Acme` in the next."""
    wanted = set(map(loosely, typed))
    return sorted({*typed, *(value for value in _values_of(store, field) if loosely(value) in wanted)})


def _values_of(store: VectorStore, field: str) -> set[str]:
    return set(map(str, store.count_by(field, Selection(), ALL_VALUES)))
