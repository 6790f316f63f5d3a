"""Tells which documents a file is: the same as before, a renamed one, or new."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lastro.vault.folder import Vault
from lastro.vault.manifest import Manifest
from lastro.vault.naming import first_free, slugify


@dataclass(frozen=True)
class Listing:
    """The part of a manifest that identifies its source: whole manifests would fill the memory."""

    slug: str
    source: str
    origin: str | None
    record_id: str | None
    source_hash: str
    removed: bool


class Catalog:
    """The vault's documents by source. The caller holds the vault's lock."""

    def __init__(self, vault: Vault, manifests: Iterable[Manifest] | None = None) -> None:
        self._vault = vault
        self._slugs: set[str] = set()
        self._sources: dict[str, dict[str, Listing]] = defaultdict(dict)
        # These two lead to a key of `_sources`, which may since have gone.
        self._origins: dict[str, str] = {}
        self._hashes: dict[str, list[str]] = defaultdict(list)
        self.adopted: dict[str, Listing] = {}
        for manifest in vault.manifests() if manifests is None else manifests:
            self.add(manifest)

    def add(self, manifest: Manifest) -> None:
        listing = Listing(
            manifest.slug,
            manifest.source,
            manifest.origin,
            manifest.record_id,
            manifest.extraction.source_hash,
            manifest.removed,
        )
        self._slugs.add(manifest.slug)
        if manifest.conversation:
            return
        if manifest.adopted:
            self.adopted[manifest.slug] = listing
            return
        self._sources[manifest.source][manifest.slug] = listing
        if manifest.origin:
            self._origins[manifest.origin] = manifest.source
        if manifest.source not in self._hashes[listing.source_hash]:
            self._hashes[listing.source_hash].append(manifest.source)

    def forget(self, listing: Listing) -> None:
        self._sources[listing.source].pop(listing.slug, None)

    def of_source(self, source: str) -> list[Listing]:
        return list(self._sources.get(source, {}).values())

    def sources(self) -> list[str]:
        return sorted(source for source, listings in self._sources.items() if listings)

    def live_slugs(self) -> list[str]:
        groups = [self.adopted, *self._sources.values()]
        return sorted(listing.slug for group in groups for listing in group.values() if not listing.removed)

    def within_sources(self, path: Path) -> str | None:
        sources = self._vault.sources
        return path.relative_to(sources).as_posix() if path.is_relative_to(sources) else None

    def at(self, path: Path) -> list[Listing]:
        """The documents last read from this path."""
        return self.of_source(self.within_sources(path) or self._origins.get(str(path), ""))

    def moved_to(self, path: Path, source_hash: str) -> list[Listing]:
        """The documents with this content whose file is no longer where it was."""
        inside = self.within_sources(path) is not None
        for source in self._hashes.get(source_hash, []):
            listings = self.of_source(source)
            if not listings or listings[0].source_hash != source_hash:
                continue
            former = self._vault.sources / source if inside else listings[0].origin
            if former is not None and not Path(former).exists():
                return listings
        return []

    def place_for(self, path: Path) -> str:
        """Where in `sources/` a file from outside goes. A second file of one name goes in a subfolder."""

        def taken(source: str) -> bool:
            target = self._vault.sources / source
            blocked = target.parent == self._vault.conversations or target.parent.is_file()
            return blocked or target.exists() or bool(self.of_source(source))

        if not taken(path.name):
            return path.name
        folder = first_free(slugify(path.parent.name, "outros"), lambda name: taken(f"{name}/{path.name}"))
        return f"{folder}/{path.name}"

    def new_slug(self, *names: str) -> str:
        slug = "-".join(slugify(name, "documento") for name in names)
        return first_free(slug, lambda slug: slug in self._slugs or (self._vault.chunks / slug).exists())
