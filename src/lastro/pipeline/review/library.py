"""Lists a vault of thousands of documents in the time of a small one, by reading only what has changed."""

import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from lastro.accents import fold
from lastro.errors import InputError
from lastro.folders import with_parents
from lastro.llm.costs import CALLS_LOG
from lastro.messages import message_of
from lastro.model import Kind
from lastro.pipeline.engine.past_failures import RUNS_LOG
from lastro.pipeline.engine.stamps import SECOND, Stamp, stamp_of, states_of
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.flags import Flag, flags_of, may_be_flagged
from lastro.pipeline.sources.discovery import discover
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.conversations.status import ExportStatus, export_statuses
from lastro.reading import is_litter
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.folders import folder_of
from lastro.vault.vault import Vault

Made = TypeVar("Made")


@dataclass(frozen=True)
class Card:
    """What the lists show of a document."""

    slug: str
    title: str
    author: str | None
    kind: Kind
    source: str
    source_hash: str
    folder: str
    chunks: int
    removed: bool
    adopted: bool
    # The statutes or the book that it is a copy or an edition of.
    works: tuple[str, ...]
    # A statute whose file has an earlier version to compare with.
    is_updated: bool
    # The chat export that it is a conversation of.
    export: str | None
    # Its file holds other documents too: it is a record, or a member of an archive.
    shares_file: bool
    may_have_flags: bool

    @cached_property
    def words(self) -> str:
        """What the Library's filter looks in, and sorts by."""
        return fold(f"{self.title} {self.author or ''} {self.source}")


@dataclass(frozen=True)
class Listing:
    """All requests share it until the vault changes, so what it works out is worked out once."""

    # By slug. Removed documents too.
    by_slug: dict[str, Card]
    # What could not be read, and why.
    damaged: list[str]

    @cached_property
    def cards(self) -> list[Card]:
        return [card for card in self.by_slug.values() if not card.removed]

    @cached_property
    def chunks(self) -> int:
        return sum(card.chunks for card in self.cards)

    @cached_property
    def by_folder(self) -> dict[str, list[Card]]:
        """The documents in each folder or below it, by title. The empty name has all. No conversations."""
        folders: dict[str, list[Card]] = defaultdict(list, {"": []})
        for card in sorted((card for card in self.cards if not card.export), key=lambda card: card.words):
            for folder in ("", *with_parents(card.folder)):
                folders[folder].append(card)
        return dict(folders)

    @cached_property
    def by_source(self) -> dict[str, list[Card]]:
        """The documents of each file of `sources/`, removed ones too. No conversations."""
        sources = defaultdict(list)
        for card in (card for card in self.by_slug.values() if not card.export):
            sources[card.source].append(card)
        return dict(sources)

    def copies_of(self, slugs: Iterable[str]) -> list[str]:
        """Those of these documents that are of a statute or a book, and the others of the same."""
        works = {work for card in filter(None, map(self.by_slug.get, slugs)) for work in card.works}
        return sorted({slug for work in works for slug in self._by_work.get(work, ())})

    @cached_property
    def _by_work(self) -> dict[str, list[str]]:
        works = defaultdict(list)
        for card in self.cards:
            for work in card.works:
                works[work].append(card.slug)
        return dict(works)


@dataclass(frozen=True)
class Shelves:
    """What is on disk in `sources/`, by path within it."""

    # Those that a document may be put in.
    folders: list[str]
    # The files that are in no document: new, or unreadable.
    waiting: list[str]


class Library:
    """Takes no lock on the vault, so that it answers during a run. Threads can share one."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cards: _DocumentCache[Card] = _DocumentCache(_card)
        self._flags: _DocumentCache[list[Flag]] = _DocumentCache(
            lambda document: flags_of(settings, document)
        )
        self._listing = VaultCache(self._read_listing)
        self._all_flags = VaultCache(self._read_all_flags)
        self._shelves = VaultCache(self._read_shelves, reads_manifests=False)
        self._exports = VaultCache(self._read_exports)

    def listing(self) -> Listing:
        return self._listing.get(Vault(self._settings))

    def flags(self, slugs: Iterable[str]) -> tuple[list[Flag], list[str]]:
        """These documents' flags, and what could not be read. The first time, that reads all their claims."""
        readings = self._flags.readings
        flags, damaged = self._flags.get(Vault(self._settings), slugs)
        if self._flags.readings != readings:
            self._all_flags.forget()
        return [flag for of_document in flags for flag in of_document], damaged

    def all_flags(self) -> tuple[list[Flag], list[str]]:
        """As `flags` for the whole vault, without looking at each document's files.

        So a chunk file that was changed in an editor counts once a run has seen it, or `flags` has.
        """
        return self._all_flags.get(Vault(self._settings))

    def open_flags(self, slugs: Iterable[str]) -> dict[str, Counter[str]]:
        """By document, how many flags of each kind wait for a person."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for flag in (flag for flag in self.flags(slugs)[0] if not flag.dismissed):
            counts[flag.slug][flag.kind] += 1
        return counts

    def shelves(self) -> Shelves:
        (folders, files), known = self._shelves.get(Vault(self._settings)), self.listing().by_source
        return Shelves(folders, [name for name in files if name not in known])

    def exports(self) -> list[ExportStatus]:
        return self._exports.get(Vault(self._settings))

    def _read_listing(self, vault: Vault) -> tuple[Listing, list[Path]]:
        slugs = vault.slugs()
        for cache in (self._cards, self._flags):  # or an erased text would stay in memory
            cache.keep_only(slugs)
        cards, damaged = self._cards.get(vault, slugs)
        listing = Listing({card.slug: card for card in cards}, damaged)
        # A person mends a damaged one in place, which leaves its folder as it was.
        return listing, [vault.manifest_path(slug) for slug in slugs if slug not in listing.by_slug]

    def _read_all_flags(self, vault: Vault) -> tuple[tuple[list[Flag], list[str]], list[Path]]:
        return self.flags(card.slug for card in self.listing().cards if card.may_have_flags), []

    def _read_shelves(self, vault: Vault) -> tuple[tuple[list[str], list[str]], list[Path]]:
        """The usable folders, and all the files."""
        found = discover(vault, [vault.sources]).found if vault.sources.is_dir() else []
        folders = _folders_in(vault.sources)
        books = {each.path for each in found if each.path.is_dir()}

        def within(paths: Iterable[Path]) -> list[str]:
            return [path.relative_to(vault.sources).as_posix() for path in paths]

        usable = (
            each for each in folders[1:] if not (each in books or each.is_relative_to(vault.conversations))
        )
        files = within(each.path for each in found if each.path not in books)
        return (sorted(within(usable), key=fold), files), folders

    def _read_exports(self, vault: Vault) -> tuple[list[ExportStatus], list[Path]]:
        with Workspace(self._settings) as workspace:
            statuses = export_statuses(workspace)
        exports = Exports(vault)
        records = [*map(exports.path_of, exports), vault.records / "choices.json"]
        logs = [vault.logs / RUNS_LOG, vault.logs / CALLS_LOG]
        return statuses, [*_folders_in(vault.conversations), *exports.files().values(), *records, *logs]


class VaultCache(Generic[Made]):
    """Caches one value, until any manifest or a path that `make` listed changes.

    A manifest is always written by renaming a new file, so the time of their folder tells of them all.
    """

    def __init__(
        self, make: Callable[[Vault], tuple[Made, list[Path]]], reads_manifests: bool = True
    ) -> None:
        self._make, self._reads_manifests = make, reads_manifests
        # So that requests which come together wait for one reading.
        self._lock = threading.Lock()
        self._kept: tuple[Made, list[Path], Stamp] | None = None

    def get(self, vault: Vault) -> Made:
        with self._lock:
            return self._current(vault)

    def _current(self, vault: Vault) -> Made:
        if (kept := self._kept) and stamp_of(kept[1]) == kept[2]:
            return kept[0]
        # What changed while it was read, or so shortly before that the next change may have the same time.
        recent = time.time_ns() - SECOND
        made, paths = self._make(vault)
        paths = [vault.manifest_path("_").parent, *paths] if self._reads_manifests else paths
        stamp = stamp_of(paths)
        self._kept = (made, paths, stamp) if stamp.is_older_than(recent) else None
        return made

    def forget(self) -> None:
        self._kept = None


class _DocumentCache(Generic[Made]):
    """Caches a value for each document, until its manifest or a file that `make` listed changes."""

    def __init__(self, make: Callable[[Document], tuple[Made, list[Path]]]) -> None:
        self._make = make
        self._kept: dict[str, tuple[Made, list[str], Sequence[object]]] = {}
        # How many times a document was read because its files had changed.
        self.readings = 0

    def get(self, vault: Vault, slugs: Iterable[str]) -> tuple[list[Made], list[str]]:
        made, damaged = [], []
        for slug in slugs:
            try:
                made.append(self._current(vault, slug))
            except FileNotFoundError:
                continue  # a run has just deleted it
            except InputError as error:
                damaged.append(message_of(error))
        return made, damaged

    def keep_only(self, slugs: Sequence[str]) -> None:
        self._kept = {slug: kept for slug in slugs if (kept := self._kept.get(slug))}

    def _current(self, vault: Vault, slug: str) -> Made:
        if (kept := self._kept.get(slug)) and states_of(kept[1]) == kept[2]:
            return kept[0]
        manifest = [str(vault.manifest_path(slug))]
        before = states_of(manifest)  # first, so that a change while it is read shows next time
        self.readings += bool(kept)
        made, files = self._make(Document(vault, vault.manifest(slug)))
        others = list(map(str, files))
        self._kept[slug] = made, manifest + others, before + states_of(others)
        return made


def _folders_in(top: Path) -> list[Path]:
    """The folder, whether or not it exists, and then those below it."""
    folders, seen = [top], {top.resolve()}
    for parent, names, _ in os.walk(top, followlinks=True):
        children = {path.resolve(): path for name in names if not is_litter(path := Path(parent, name))}
        new = [path for real, path in children.items() if real not in seen]  # a link can lead back up
        seen.update(children)
        folders += new
        names[:] = [path.name for path in new]
    return folders


def _card(document: Document) -> tuple[Card, list[Path]]:
    manifest = document.manifest
    card = Card(
        slug=manifest.slug,
        title=manifest.title,
        author=manifest.author,
        kind=manifest.kind,
        source=manifest.source,
        source_hash=manifest.extraction.source_hash,
        folder=folder_of(document.vault, manifest),
        chunks=len(manifest.chunks),
        removed=manifest.removed,
        adopted=manifest.adopted,
        is_updated=any(edition.update for edition in manifest.editions),
        works=tuple(edition.work for edition in manifest.editions),
        export=manifest.conversation.export if manifest.conversation else None,
        shares_file=manifest.record_id is not None,
        may_have_flags=may_be_flagged(manifest),
    )
    return card, []
