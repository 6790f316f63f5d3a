"""A chunk's values for the filter fields that the settings name: its frontmatter's, else its folder's."""

from collections.abc import Mapping
from typing import Any

from lastro.folders import folder_name
from lastro.settings.metadata import field_name
from lastro.stores import FILTER_FIELDS
from lastro.stores.own_fields import as_keyword
from lastro.vault.documents import Document
from lastro.vault.folders import as_recorded, folders_of, loosely, readings_of

_EMPTY: tuple[object, ...] = (None, "", [])


class OwnFields:
    def __init__(self, document: Document) -> None:
        manifest, settings = document.manifest, document.vault.settings.metadata
        self._names = settings.names
        self._defaults: dict[str, Any] = {}
        if not settings.sources:
            return
        places = folders_of(document.vault, manifest)
        if manifest.is_cut_here:
            places.append(f"{manifest.source}/{manifest.member}" if manifest.member else manifest.source)
        by_place = {
            loosely(recorded): fields
            for path, fields in settings.model_dump(mode="json")["sources"].items()
            for reading in readings_of(folder_name(path))
            for recorded in as_recorded(reading)
        }
        for place in places:  # the deepest wins
            self._defaults |= by_place.get(loosely(place), {})

    def added_to(self, fields: Mapping[str, Any]) -> Mapping[str, Any]:
        """The frontmatter, with each named field under its plain name, and as text."""
        if not self._names:
            return fields
        stated = {field_name(key): value for key, value in fields.items() if value not in _EMPTY}
        values = {name: value for name, value in (self._defaults | stated).items() if name in self._names}
        return {**fields} | {
            name: value if name in FILTER_FIELDS else _as_keywords(value) for name, value in values.items()
        }


def _as_keywords(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_keywords(item) for item in value]
    return value if isinstance(value, dict) or value is None else as_keyword(value)
