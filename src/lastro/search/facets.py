"""Lists the values that a search can be filtered by."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from lastro.search.filters import check_field, check_positive, selection_for
from lastro.settings.metadata import field_name
from lastro.stores import FILTER_FIELDS, Selection, VectorStore
from lastro.stores.contract import ALL_VALUES, IN_FOLDERS, STORED_AS
from lastro.vault.folders import is_digested


def facets(
    store: VectorStore,
    fields: Iterable[str] | None,
    filters: Mapping[str, object] | None,
    limit: int,
    own: Collection[str] = (),
) -> dict[str, dict[str | int, int]]:
    """For each field, its commonest values, with how many passages have each. `own` are the user's fields."""
    check_positive("limit", limit)
    names = (
        [fields] if isinstance(fields, str) else list([*FILTER_FIELDS, *own] if fields is None else fields)
    )
    plain = {name: field_name(name) if field_name(name) in own else name for name in names}
    for name in plain.values():
        check_field(name, own)
    among = selection_for(filters or {}, own)
    return {asked: _counts(store, STORED_AS.get(name, name), among, limit) for asked, name in plain.items()}


def _counts(store: VectorStore, field: str, among: Selection, limit: int) -> dict[str | int, int]:
    # The field's own filter would hide its other values.
    among = replace(among, any_of={name: values for name, values in among.any_of.items() if name != field})
    if field != IN_FOLDERS:
        return store.count_by(field, among, limit)
    counts = store.count_by(field, among, ALL_VALUES).items()
    return dict([(folder, count) for folder, count in counts if not is_digested(str(folder))][:limit])
