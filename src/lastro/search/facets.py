"""Lists the values that a search can be filtered by."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lastro.search.filters import check_field, check_positive, selection_for
from lastro.stores import FILTER_FIELDS, Selection, VectorStore
from lastro.stores.contract import STORED_AS


def facets(
    store: VectorStore, fields: Iterable[str] | None, filters: Mapping[str, object] | None, limit: int
) -> dict[str, dict[str | int, int]]:
    """For each field, its commonest values, with how many passages have each."""
    check_positive("limit", limit)
    names = [fields] if isinstance(fields, str) else list(FILTER_FIELDS if fields is None else fields)
    for name in names:
        check_field(name)
    among = selection_for(filters or {})
    stored = {name: STORED_AS.get(name, name) for name in names}
    return {name: store.count_by(field, _but_for(field, among), limit) for name, field in stored.items()}


def _but_for(name: str, among: Selection) -> Selection:
    """The selection without this field's own filter, which would hide the field's other values."""
    any_of = {field: values for field, values in among.any_of.items() if field != name}
    return replace(among, any_of=any_of)
