"""The vector store: Qdrant, embedded in the vault or on a server."""

from pathlib import Path

from lastro.settings import Settings
from lastro.stores.contract import DENSE, FILTER_FIELDS, KEYWORDS, Match, Selection, VectorStore
from lastro.stores.own_fields import indexes_for

__all__ = [
    "DENSE",
    "FILTER_FIELDS",
    "KEYWORDS",
    "Match",
    "Selection",
    "VectorStore",
    "drop_unused_stores",
    "open_store",
]


def open_store(settings: Settings) -> VectorStore:
    """The store that the settings name. Opening it reads and creates nothing; close it, or use `with`."""
    if settings.qdrant.url:
        from lastro.stores.server import open_server_store

        return open_server_store(settings)

    from lastro.stores.embedded import EmbeddedStore

    return EmbeddedStore(settings.derived / "qdrant" / settings.qdrant.collection, indexes_for(settings))


def drop_unused_stores(settings: Settings) -> None:
    """Deletes the embedded collections that other settings made in this vault."""
    from lastro.stores.embedded import EmbeddedStore

    for folder in (settings.derived / "qdrant").glob("*/"):
        if settings.qdrant.url or not _is_named(folder, settings):
            with EmbeddedStore(folder) as store:
                store.drop()


def _is_named(folder: Path, settings: Settings) -> bool:
    """By the file and not the name, as a disk may ignore case."""
    named = folder.with_name(settings.qdrant.collection)
    return named.exists() and named.samefile(folder)
