"""The filter fields that a vault's settings add to Lastro's own."""

import unicodedata
from collections.abc import Mapping

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.settings import SETTINGS_FILE, Settings
from lastro.stores.contract import FILTER_FIELDS, IN_FOLDERS, INDEXES, MODEL_FIELD

# What Lastro writes over any frontmatter of the same name, or takes as a filter of another kind.
RESERVED = frozenset(
    {"document", "source", "folder", IN_FOLDERS, "kind", "role", "chunk_id", "unit", "edited", "likeness"}
    | {"id", "title", "prefix", "passage", "text", "pages", "start", "end", "passage_start", "first_point"}
    | {"fingerprint", "voice", "unit_voice", "citations", "cites", "provision", "revoked_law", "warnings"}
    | {"warning_codes", "doubtful_pages", "coverage_score", "min_coverage", "max_coverage"}
    | {"why", "count", "also_in", MODEL_FIELD}
)


def own_fields(settings: Settings) -> list[str]:
    """Those that are not filter fields already. Raises UsageError for a name that is Lastro's."""
    for name in RESERVED.intersection(settings.metadata.names):
        raise UsageError(Message("folders.field_is_ours", file=settings.vault / SETTINGS_FILE, name=name))
    return [name for name in settings.metadata.names if name not in FILTER_FIELDS]


def indexes_for(settings: Settings) -> Mapping[str, str]:
    return {**INDEXES, **dict.fromkeys(own_fields(settings), "keyword")}


def as_keyword(value: object) -> str:
    """A value as it is indexed and asked for, so that `caso: 12` and `caso: "12"` are the same."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFC", str(value).lower() if isinstance(value, bool) else str(value)).strip()
