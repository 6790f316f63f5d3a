"""Decides which document a file is, by its text: the one at its path, one that moved, or a new one."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.model import Text
from lastro.pipeline.engine.state import StateIndex
from lastro.pipeline.sources.availability import is_missing, obstacle_to
from lastro.pipeline.sources.catalog import Catalog, Listing
from lastro.pipeline.sources.discovery import Found
from lastro.pipeline.sources.resemblance import (
    KEPT_ELSEWHERE,
    KEPT_IN_PLACE,
    SAME_ITEMS,
    has_other_parties,
    is_new_version,
)
from lastro.pipeline.sources.source_file import SourceFile, digest_of
from lastro.reading import read_file
from lastro.text_io import as_saved
from lastro.vault.documents import text_hash
from lastro.vault.likeness import overlap, sketch
from lastro.vault.versions import Versions

RECORDS_COMPARED = 50
CANDIDATES_COMPARED = 5

Group = list[Listing]


@dataclass(frozen=True)
class Identity:
    source: SourceFile
    # Its path within `sources/`, and the path outside that it is copied from.
    name: str
    origin: str | None
    # The existing documents that this file is the source of. They may be deleted ones.
    known: Group = field(default_factory=list)
    # The documents that were read from the same path, but from a different file.
    others: Group = field(default_factory=list)
    # The withheld documents of which a new one is an edited copy, an excerpt or another format.
    copied_from: Group = field(default_factory=list)
    notes: tuple[str, ...] = ()

    @property
    def is_copied(self) -> bool:
        return self.origin == str(self.source.found.path)

    @property
    def is_changed(self) -> bool:
        return any(listing.source_hash != self.source.hash for listing in self.known)

    @property
    def displaced(self) -> Group:
        """The documents whose file in `sources/` a person has overwritten with this one."""
        return [listing for listing in self.others if listing.source == self.name]

    def by_record_id(self) -> dict[str | None, Listing]:
        """The known documents, by the id that each has now: a member that was renamed has its new one."""
        known = {listing.record_id: listing for listing in self.known}
        texts = {text.record_id: text for text in self.source.texts}
        gone = defaultdict(list)
        for listing in (each for each in self.known if each.member and each.record_id not in texts):
            gone[listing.text_hash].append(listing.record_id)
        for record_id, text in texts.items() if gone else ():
            if record_id not in known and (former := gone[text_hash(text.body)]):
                known[record_id] = known.pop(former.pop(0))
        return known


class Identifier:
    """Matches a file to the existing documents that it is a copy or a new version of.

        identity = Identifier(Catalog(vault)).identify(found)
        is_new = not identity.known

    Use one for each run. It writes nothing, so that an estimate and the run itself decide alike.
    """

    def __init__(self, catalog: Catalog, state: StateIndex | None = None) -> None:
        self._state = state
        self.catalog, self._vault = catalog, catalog.vault
        self._versions = Versions(catalog.vault)
        self._sketches: dict[str, frozenset[int]] = {}

    def identify(self, found: Found, replaces: str | None = None) -> Identity:
        """Finds the file's documents. With `replaces`, it is a version of that slug, whatever its text."""
        path, source = found.path, SourceFile(self._vault, found, self._state)
        groups = self.catalog.at(path)
        if replaces:
            return self._replacing(source, replaces)
        if self.catalog.within_sources(path) is None and (copy := self._edited_copy(source, groups)):
            return copy
        same = (group for group in groups if source.hash in (group[0].source_hash, group[0].origin_hash))
        known = (
            next(same, None)
            or self._swapped(source, groups)
            or self._version_of(source, groups)
            or self._moved(source)
        )
        others = [listing for group in groups if group != known for listing in group]
        return Identity(
            source,
            *self._place(found, known),
            known,
            others,
            [] if known else self._withheld_originals(source),
        )

    def in_order(self, found: Sequence[Found]) -> list[Found]:
        """Sorts renamed files before new ones, so that a similar new file cannot take their documents."""
        files = [each for each in found if each.path.is_file() and not self.catalog.at(each.path)]
        if len(files) < 2 or not (hashes := {group[0].source_hash for group in self._absent}):
            return list(found)
        new = {each for each in files if digest_of(each.path, self._state) not in hashes}
        return sorted(found, key=new.__contains__)

    def forget_absent(self) -> None:
        """Clears the cache of absent documents. Call it after a deletion: a later file may be that one."""
        self.__dict__.pop("_absent", None)

    def _replacing(self, source: SourceFile, slug: str) -> Identity:
        if not (known := self.catalog.of_file_with(slug)):
            raise UsageError(Message("sources.nothing_to_replace", slug=slug))
        path = source.found.path
        if self.catalog.within_sources(path) and (taken := self.catalog.at(path)) and taken != [known]:
            raise UsageError(Message("sources.already_a_source", name=path, slug=taken[0][0].slug))
        return Identity(source, *self._place(source.found, known), known)

    def _edited_copy(self, original: SourceFile, groups: Sequence[Group]) -> Identity | None:
        """Identifies the copy in `sources/` instead, if it has changed and the outside original has not."""
        for listing in (group[0] for group in groups):
            copy = self._vault.sources / listing.source
            if digest_of(copy, self._state) in (None, original.hash):
                continue
            unchanged = original.hash == (listing.origin_hash or listing.source_hash)
            if listing.origin_hash is None:  # it was copied before that was recorded
                unchanged |= original.found.path.stat().st_mtime < copy.stat().st_mtime - 2
            if unchanged:
                identity = self.identify(Found(copy, original.found.named))
                note = Message(
                    "sources.copy_is_newer",
                    source=listing.source,
                    path=original.found.path,
                    slug=listing.slug,
                )
                return replace(identity, notes=(note,))
        return None

    def _swapped(self, source: SourceFile, groups: Sequence[Group]) -> Group:
        """Finds, by hash, the documents whose file was moved from its own path over another source file."""
        if not (groups and self.catalog.within_sources(source.found.path)):
            return []
        for group in map(self.catalog.of_source, self._sources_by_hash.get(source.hash, ())):
            place = self._vault.sources / group[0].source if group else None
            if place and group[0].source_hash == source.hash != digest_of(place, self._state):
                return [] if obstacle_to(self._vault, place) else group
        return next((g for g in self._absent if g[0].source_hash == source.hash and self._unclaimed(g)), [])

    @cached_property
    def _sources_by_hash(self) -> dict[str, list[str]]:
        sources = defaultdict(list)
        for name in self.catalog.sources():
            sources[self.catalog.of_source(name)[0].source_hash].append(name)
        return sources

    def _version_of(self, source: SourceFile, groups: Sequence[Group]) -> Group:
        """Returns the documents read from this path of which the file is a version, or an empty list."""
        for group in groups:
            if self._versions.history(group[0].history).version_with(source.hash):
                return group
        if not groups or not source.texts:
            return groups[0] if groups else []  # what cannot be read changes nothing
        # Overwriting a file in `sources/` is deliberate, but a download may reuse a name by chance.
        strict = self.catalog.within_sources(source.found.path) is None
        scored = [(self._likeness(group, source.texts, strict), group) for group in groups]
        share, group = max(scored, key=lambda pair: pair[0])
        return group if share else []

    def _likeness(self, group: Group, texts: Sequence[Text], strict: bool) -> float:
        """Scores how similar the texts are to the documents: 0 if they are not a version of them."""
        if texts[0].record_id is not None or group[0].record_id is not None:
            share = self._shared_records(group, texts)
            return share if share >= SAME_ITEMS else 0
        if (old := self._text_of(group[0])) is None:
            return 1
        if not is_new_version(old, texts[0].body) or has_other_parties(old, texts[0].body, mostly=not strict):
            return 0
        return sum(overlap(old, texts[0].body))

    def _shared_records(self, group: Group, texts: Sequence[Text]) -> float:
        """The fraction of the smaller file's records that the other has too, unchanged or edited.

        The texts are compared, since equal ids prove nothing: every export may count from 1.
        """
        hashes = {listing.text_hash for listing in group}
        same = [text_hash(text.body) in hashes for text in texts]
        listings = {listing.record_id: listing for listing in group}
        changed = [t for t, equal in zip(texts, same, strict=True) if not equal and t.record_id in listings]
        sample = changed[:RECORDS_COMPARED]
        olds = (self._text_of(listings[text.record_id]) for text in sample)
        edited = sum(
            old is not None and overlap(old, text.body).of_old >= KEPT_ELSEWHERE - 0.1
            for old, text in zip(olds, sample, strict=True)
        )
        return (sum(same) + edited * len(changed) / max(len(sample), 1)) / min(len(group), len(texts))

    def _moved(self, source: SourceFile) -> Group:
        """Finds the documents whose file is gone, and of which this file is a renamed copy or a version."""
        path = source.found.path
        originals = [] if self.catalog.within_sources(path) else self._without_original
        groups = chain((group for _, group in originals), self._absent)
        same = (g for g in groups if any(source.hash in (e.source_hash, e.origin_hash) for e in g))
        for group in filter(None, map(self._unclaimed, same)):
            return group
        absent = [*self._absent, *self._renamed_originals(path)]
        if not absent or not source.texts:
            return []
        if source.texts[0].record_id is not None:
            return self._moved_records(source.texts, absent)
        body = source.texts[0].body
        unclaimed = map(self._unclaimed, self._likeliest(body, absent))
        return self._most_alike(body, islice(filter(None, unclaimed), CANDIDATES_COMPARED))

    def _withheld_originals(self, source: SourceFile) -> Group:
        """Finds the withheld documents of which this file is an edited copy, an excerpt or another format.

        The same contract with other parties does not count, unless the withheld file is gone: this file may
        then be that one.
        """
        withheld = [group for group in self._withheld if group[0].record_id is None]
        if not withheld or not source.texts or source.texts[0].record_id is not None:
            return []
        body, originals = source.texts[0].body, []
        for group in self._likeliest(body, withheld)[:CANDIDATES_COMPARED]:
            old = self._single_text(group)
            is_gone = group[0].deleted or is_missing(
                Path(group[0].origin or self._vault.sources / group[0].source)
            )
            if max(overlap(old, body)) >= KEPT_ELSEWHERE and (is_gone or not has_other_parties(old, body)):
                originals += group
        return originals

    @cached_property
    def _withheld(self) -> list[Group]:
        groups = (*map(self.catalog.of_source, self.catalog.sources()), *self.catalog.deleted_files())
        return [group for group in groups if group[0].withheld]

    def _most_alike(self, body: str, groups: Iterable[Group]) -> Group:
        texts = ((self._single_text(group), group) for group in groups)
        scored = sorted(((overlap(old, body), old, group) for old, group in texts), key=lambda e: -sum(e[0]))
        for shared, old, group in scored:
            alike = shared.of_old >= KEPT_ELSEWHERE and shared.of_new >= KEPT_IN_PLACE
            if alike and not has_other_parties(old, body):
                return group
        return []

    def _moved_records(self, texts: Sequence[Text], groups: Iterable[Group]) -> Group:
        hashes = {text_hash(text.body) for text in texts}
        ids = {text.record_id for text in texts}
        for group in filter(None, map(self._unclaimed, groups)):
            related = any(listing.text_hash in hashes or listing.record_id in ids for listing in group)
            kept = self._shared_records(group, texts) * min(len(group), len(texts)) if related else 0
            if group[0].record_id is not None and kept >= len(group) / 2:
                return group
        return []

    @cached_property
    def _absent(self) -> list[Group]:
        """The documents whose file has left `sources/`, before this run or in it."""
        gone = (name for name in self.catalog.sources() if self._is_gone(self._vault.sources / name))
        return [*map(self.catalog.of_source, gone), *self.catalog.deleted_files()]

    @cached_property
    def _without_original(self) -> list[tuple[Path, Group]]:
        groups = map(self.catalog.of_source, self.catalog.sources())
        origins = ((Path(group[0].origin), group) for group in groups if group[0].origin)
        return [(origin, group) for origin, group in origins if is_missing(origin)]

    def _renamed_originals(self, path: Path) -> list[Group]:
        """Lists the documents whose missing outside original may have been renamed or moved to `path`.

        People also delete an original after ingesting it, so only those with the same folder or name count.
        """
        if self.catalog.within_sources(path):
            return []
        return [
            g
            for origin, g in self._without_original
            if origin.name == path.name or origin.parent == path.parent
        ]

    def _likeliest(self, body: str, groups: Iterable[Group]) -> list[Group]:
        """Returns the groups whose sketch overlaps that of `body`, the largest overlap first."""
        own = sketch(body)
        scored = sorted(((len(own & self._sketch(group)), group) for group in groups), key=lambda e: -e[0])
        return [group for shared, group in scored if shared]

    def _sketch(self, group: Group) -> frozenset[int]:
        if (slug := group[0].slug) not in self._sketches:
            self._sketches[slug] = sketch(self._single_text(group))
        return self._sketches[slug]

    def _is_gone(self, path: Path) -> bool:
        return is_missing(path) and not obstacle_to(self._vault, path)

    def _unclaimed(self, group: Group) -> Group:
        """Returns the group, or an empty list if another file of this run has already been matched to it."""
        first, catalog = group[0], self.catalog
        now = catalog.deleted_of(first.history) if first.deleted else catalog.of_file_with(first.slug)
        return group if now == group else []

    def _single_text(self, group: Group) -> str:
        return (self._text_of(group[0]) or "") if group[0].record_id is None else ""

    def _text_of(self, listing: Listing) -> str | None:
        if text := self._vault.full_text(listing.slug):
            return text
        if (kept := self._versions.text_path(listing.text_hash)).is_file():
            return as_saved(kept.read_bytes())
        if listing.record_id is None and digest_of(
            copy := self._vault.sources / listing.source, self._state
        ) == (listing.source_hash):
            texts = read_file(copy, settings=self._vault.settings.reading)
            return next((text.body for text in texts if isinstance(text, Text)), None)
        return None

    def _place(self, found: Found, known: Group) -> tuple[str, str | None]:
        """The file's path within `sources/`, and its origin."""
        path = found.path
        if inside := self.catalog.within_sources(path):
            return inside, known[0].origin if known else None
        # A copy keeps its place, also if the user has renamed it, until the original itself gets a new name.
        if not known or known[0].deleted:
            return self.catalog.place_for(path, self.catalog.folder_for(path, found.subfolder)), str(path)
        if Path(known[0].origin or known[0].source).name == path.name:
            return known[0].source, str(path)
        return self.catalog.place_for(path, posixpath.dirname(known[0].source)), str(path)
