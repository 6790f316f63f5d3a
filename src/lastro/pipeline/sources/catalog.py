"""Lists the vault's documents by the file that they were read from, the deleted ones included."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from lastro.pipeline.sources.availability import is_missing
from lastro.vault.keys import Keys
from lastro.vault.manifest import Manifest
from lastro.vault.naming import first_free, slugify
from lastro.vault.vault import Vault


@dataclass(frozen=True)
class Listing:
    """The part of a manifest that identifies its source: whole manifests would fill the memory."""

    slug: str
    source: str
    origin: str | None
    origin_hash: str | None
    record_id: str | None
    source_hash: str
    text_hash: str
    history: str
    removed: bool
    # Some paid stage, or all sending, is turned off for it.
    withheld: bool
    deleted: bool = False
    member: str | None = None


def listing_of(manifest: Manifest, deleted: bool = False) -> Listing:
    return Listing(
        manifest.slug,
        manifest.source,
        manifest.origin,
        manifest.origin_hash,
        manifest.record_id,
        manifest.extraction.source_hash,
        manifest.extraction.text_hash,
        manifest.history_name,
        manifest.removed,
        not all(manifest.switches.values()),
        deleted,
        manifest.member,
    )


class Catalog:
    """An in-memory index of the vault's documents by source file.

        catalog = Catalog(vault)
        slugs = [listing.slug for listing in catalog.of_source("leis/cdc.pdf")]

    The caller holds the vault's lock, unless it is only making an estimate.
    """

    def __init__(self, vault: Vault, manifests: Iterable[Manifest] | None = None) -> None:
        self.vault = vault
        self._listings: dict[str, Listing] = {}
        self._sources: dict[str, dict[str, Listing]] = defaultdict(dict)
        # Maps a path outside the vault to keys of `_sources`, whose documents may since have been deleted.
        self._origins: dict[str, dict[str, None]] = defaultdict(dict)
        self._moves: set[tuple[str, str]] = set()
        self.adopted: dict[str, Listing] = {}
        for manifest in vault.manifests() if manifests is None else manifests:
            self.add(manifest)

    def add(self, manifest: Manifest) -> None:
        if manifest.conversation:
            return
        listing = listing_of(manifest)
        if former := self._listings.get(listing.slug):
            self._sources[former.source].pop(former.slug, None)
            if former.source != listing.source and not manifest.adopted:
                self._moves.add((former.source, listing.source))
        if "_deleted" in self.__dict__:
            self._deleted[listing.history].pop(listing.slug, None)
        self._listings[listing.slug] = listing
        if manifest.adopted:
            self.adopted[listing.slug] = listing
            return
        self._sources[listing.source][listing.slug] = listing
        if listing.origin:
            self._origins[listing.origin][listing.source] = None

    def mark_deleted(self, listing: Listing) -> None:
        self._sources[listing.source].pop(listing.slug, None)
        self._deleted[listing.history][listing.slug] = replace(listing, deleted=True)

    @cached_property
    def _deleted(self) -> dict[str, dict[str, Listing]]:
        """The deleted documents, by version history and then slug. Loaded only once a file is new or gone."""
        groups: dict[str, dict[str, Listing]] = defaultdict(dict)
        for slug in self.vault.deleted_slugs():
            if "--" not in slug and slug not in self._listings:  # else it is a conversation, or back already
                listing = listing_of(self.vault.last_manifest(slug), deleted=True)
                groups[listing.history][slug] = listing
        return groups

    def deleted_of(self, history: str) -> list[Listing]:
        return list(self._deleted.get(history, {}).values())

    def deleted_at(self, path: Path) -> list[Listing]:
        return self._deleted_places.get(self.within_sources(path) or str(path), [])

    @cached_property
    def _deleted_places(self) -> dict[str, list[Listing]]:
        places = defaultdict(list)
        for listing in (listing for group in self._deleted.values() for listing in group.values()):
            for place in filter(None, (listing.source, listing.origin)):
                places[place].append(listing)
        return places

    def deleted_files(self) -> list[list[Listing]]:
        """The deleted documents, grouped by source file, for the files that have no live document left."""
        live = {next(iter(group.values())).history for group in self._sources.values() if group}
        return [list(group.values()) for name, group in self._deleted.items() if group and name not in live]

    def deleted_in_moved_folders(self) -> dict[str, str]:
        """Maps slug to new source path, for each deleted document whose folder was renamed or moved."""
        folders = {
            old: new
            for paths in sorted(self._moves)
            for old, new in zip(*(PurePosixPath(path).parents for path in paths), strict=False)
            if old != new and is_missing(self.vault.sources / old)
        }
        moved = {}
        for listing in (
            (each for group in self._deleted.values() for each in group.values()) if folders else ()
        ):
            source = PurePosixPath(listing.source)
            if old := next((folder for folder in source.parents if folder in folders), None):
                moved[listing.slug] = (folders[old] / source.relative_to(old)).as_posix()
        return moved

    def of_source(self, source: str) -> list[Listing]:
        return list(self._sources.get(source, {}).values())

    def of_file_with(self, slug: str) -> list[Listing]:
        """Lists all the documents read from the same source file as this one, itself included."""
        listing = self._listings.get(slug)
        return self.of_source(listing.source) if listing and slug in self._sources[listing.source] else []

    def sources(self) -> list[str]:
        return sorted(source for source, listings in self._sources.items() if listings)

    def live_slugs(self) -> list[str]:
        groups = [self.adopted, *self._sources.values()]
        return sorted(listing.slug for group in groups for listing in group.values() if not listing.removed)

    def within_sources(self, path: Path) -> str | None:
        sources = self.vault.sources
        return path.relative_to(sources).as_posix() if path.is_relative_to(sources) else None

    def at(self, path: Path) -> list[list[Listing]]:
        """Lists the documents read from this path, grouped by source file.

        A path outside the vault can have several groups, as different files may have been copied from it.
        """
        if inside := self.within_sources(path):
            return list(filter(None, [self.of_source(inside)]))
        groups = map(self.of_source, self._origins.get(str(path), ()))
        return [group for group in groups if group and group[0].origin == str(path)]

    def folder_for(self, path: Path, subfolder: str) -> str:
        """The folder for the copy of an outside file that was met in this subfolder; empty for the top.

        A folder of `sources/` that only has the same name may be another client's, or one that all can see.
        """
        if not (parts := PurePosixPath(subfolder).parts) or not (self.vault.sources / parts[0]).exists():
            return subfolder
        outside = f"{path.parents[len(parts) - 1]}{os.sep}"
        siblings = (
            sources for origin, sources in reversed(self._origins.items()) if origin.startswith(outside)
        )
        return (
            subfolder
            if any(each.startswith(f"{parts[0]}/") for sources in siblings for each in sources)
            else ""
        )

    def place_for(self, path: Path, folder: str = "") -> str:
        """Picks a free path within `sources/` for the copy of a file from outside.

        It prefers `folder`, then the top of `sources/`, then a subfolder that no API key sees.
        """

        def taken(source: str) -> bool:
            target = self.vault.sources / source
            unusable = any(
                each.is_file() or (each.is_symlink() and not each.is_dir()) for each in target.parents
            )
            blocked = unusable or target.parent.is_relative_to(self.vault.conversations)
            return blocked or target.exists() or target.is_symlink() or bool(self.of_source(source))

        for source in PurePosixPath(folder, path.name).as_posix(), path.name:
            if not taken(source):
                return source
        shown = {name for key in Keys(self.vault) for name in key.folders}
        spare = first_free(
            slugify(path.parent.name, "outros"), lambda name: name in shown or taken(f"{name}/{path.name}")
        )
        return f"{spare}/{path.name}"

    def new_slug(self, *names: str) -> str:
        def taken(slug: str) -> bool:
            vault = self.vault
            paths = vault.chunks / slug, vault.manifest_path(slug), vault.deleted_path(slug)
            return slug in self._listings or any(path.exists() for path in paths)

        return first_free("-".join(slugify(name, "documento") for name in names), taken)
