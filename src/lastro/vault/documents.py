"""A document as it now stands: its manifest, and its chunk files with whatever people changed in them."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from lastro.errors import InputError
from lastro.messages import Message
from lastro.vault import frontmatter
from lastro.vault.conflicts import conflict_in, has_markers, our_side
from lastro.vault.editor_noise import as_written
from lastro.vault.manifest import ChunkEntry, Manifest, require_whole
from lastro.vault.markers import Marker, split_markers, without_markers
from lastro.vault.naming import digest
from lastro.vault.pair_files import REJECTED
from lastro.vault.paragraphs import Paragraph, paragraphs_of
from lastro.vault.strays import id_in, id_of, text_of
from lastro.vault.transaction import EditedMeanwhileError, Transaction, place_on
from lastro.vault.vault import Vault

# How many times a write is tried, if a person keeps saving a file between our reading and writing it.
WRITE_TRIES = 3
Written = TypeVar("Written")


def text_hash(text: str) -> str:
    return digest(text.strip().encode())


def with_body(text: str, body: str) -> str:
    """Returns a chunk file's text with its body replaced, keeping the frontmatter and trailing space."""
    end = len(text.rstrip())
    return text[: end - len(frontmatter.split(text)[1])] + body + text[end:]


def file_hash(text: str) -> str:
    """Hashes a chunk file's frontmatter and body, leaving out its markers."""
    return text_hash(with_body(text, without_markers(frontmatter.split(text)[1])))


@dataclass(frozen=True)
class ChunkFile:
    entry: ChunkEntry
    path: Path
    text: str
    # The text that was on disk when it was read. A revision is written only over that.
    found: str | None = field(default=None, compare=False, repr=False)

    @cached_property
    def marked_body(self) -> str:
        return frontmatter.split(our_side(self.text) if self.in_conflict else self.text)[1]

    @cached_property
    def in_conflict(self) -> bool:
        """Whether the file has git conflict markers. If so, our side is read, and it is never rewritten."""
        if not has_markers(self.text):
            return False
        header, body = frontmatter.split(self.text)
        from_source = not self.entry.origin_hash and text_hash(without_markers(body)) == self.entry.body_hash
        return has_markers(header) or not from_source

    @property
    def body(self) -> str:
        """The chunk's text, without frontmatter or markers."""
        return self._parted[0]

    @property
    def markers(self) -> tuple[Marker, ...]:
        return self._parted[1]

    @cached_property
    def _parted(self) -> tuple[str, tuple[Marker, ...]]:
        return split_markers(self.marked_body)

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        return paragraphs_of(self.body, self.markers)

    @cached_property
    def touched(self) -> bool:
        """Whether a person has changed anything in it but its markers."""
        return self.in_conflict or text_hash(with_body(self.text, self.body)) != self.entry.file_hash

    @cached_property
    def edited(self) -> bool:
        """Whether a person has changed its body."""
        return text_hash(self.body) != self.entry.body_hash

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Its frontmatter. Raises InputError if a person broke it."""
        if self.in_conflict:
            raise conflict_in(self.path)
        return frontmatter.fields_of(self.text, str(self.path)) if self.touched else self.entry.written

    @property
    def readable_fields(self) -> dict[str, Any]:
        """The frontmatter, or the last one that Lastro wrote if the file's cannot be parsed."""
        if self.in_conflict and not self.entry.held:
            with suppress(InputError):
                return frontmatter.fields_of(our_side(self.text), str(self.path))
        return self.entry.written if self.fault else self.fields

    @property
    def awaits_review(self) -> bool:
        """Whether it is a held-back pair that nobody has rejected."""
        return self.entry.held and not self.readable_fields.get(REJECTED)

    @cached_property
    def fault(self) -> InputError | None:
        """Why its frontmatter cannot be read, if it cannot."""
        try:
            _ = self.fields
        except InputError as error:
            return error
        return None


@dataclass(frozen=True)
class Document:
    """A document's manifest and its chunk files, which are read from disk once, when first needed.

    document = Document(vault, vault.manifest("lei-8078"))
    edited = [file.path for file in document.files if file.edited]
    """

    vault: Vault
    manifest: Manifest

    def __post_init__(self) -> None:
        require_whole(self.manifest)

    @property
    def slug(self) -> str:
        return self.manifest.slug

    @cached_property
    def folder(self) -> Path:
        return self.vault.folder_of(self.manifest)

    def path_of(self, entry: ChunkEntry) -> Path:
        return self.vault.folder_for(self.manifest, entry) / entry.file

    @cached_property
    def files(self) -> list[ChunkFile]:
        """The chunk files that are there, in order, wherever a person has put them."""
        files = []
        full_text = cache(partial(self.vault.full_text, self.slug))  # read only if a file has changed
        for entry in self.manifest.chunks:
            path = self._elsewhere.get(entry.id) or self.path_of(entry)
            if (text := text_of(path)) is not None:
                files.append(ChunkFile(entry, path, as_written(text, entry, full_text), text))
        return files

    @property
    def missing(self) -> list[ChunkEntry]:
        present = {file.entry.id for file in self.files}
        return [entry for entry in self.manifest.chunks if entry.id not in present]

    @property
    def moved(self) -> dict[str, Path]:
        """Maps chunk id to path, for the chunk files that were moved out of the document's folders."""
        own = self.folder, self.vault.held_back / self.slug
        return {chunk: path for chunk, path in self._elsewhere.items() if path.parent not in own}

    @property
    def is_in_place(self) -> bool:
        """Whether every chunk file is in the document's own folders, under whatever name."""
        return len(self._elsewhere) == len(self._absent) and not self.moved

    @cached_property
    def other_names(self) -> set[str]:
        """What its folder holds besides the files that its manifest names."""
        return self._names - {entry.file for entry in self.manifest.chunks}

    @cached_property
    def _names(self) -> set[str]:
        return set(os.listdir(self.folder)) if self.folder.is_dir() else set()  # noqa: PTH208 - for speed

    @cached_property
    def _absent(self) -> list[ChunkEntry]:
        unlisted = (entry for entry in self.manifest.chunks if entry.held or entry.file not in self._names)
        return [entry for entry in unlisted if not self.path_of(entry).is_file()]

    @cached_property
    def _elsewhere(self) -> dict[str, Path]:
        """Maps chunk id to path, for the chunk files that were moved or renamed, as Obsidian may do."""
        if not (absent := self._absent):
            return {}
        others = (self.folder / name for name in sorted(self.other_names) if name.endswith(".md"))
        renamed = {id_in(path) or "": path for path in others}
        found = {entry.id: renamed[name] for entry in absent if (name := id_of(entry)) and name in renamed}
        lost = [entry for entry in absent if entry.id not in found]
        return found | self.vault.strays.find(lost) if lost else found

    def keep_aside(self, path: Path, transaction: Transaction) -> str:
        """Copies an edited file to `kept/` before it is overwritten or deleted. Returns a note of where."""
        place = place_on(self.vault.kept / self.slug, path)
        transaction.write(place, path.read_bytes())
        return Message("vault.edit_kept_aside", slug=self.slug, file=path.name, copy=place.name)

    def vacate(self, files: Sequence[ChunkFile], transaction: Transaction) -> None:
        """Deletes these files, unless the transaction writes others at their paths.

        The commit fails if a person has saved one of them since it was read.
        """
        for file in files:
            transaction.delete(file.path)
            if file.found is not None:
                transaction.displace(file.path, file.found, self.vault.kept / self.slug)

    def discard(self, files: list[ChunkFile], transaction: Transaction) -> list[str]:
        """Deletes these files, but keeps aside those that a person touched."""
        self.vacate(files, transaction)
        return [self.keep_aside(file.path, transaction) for file in files if file.touched]


def despite_edits(documents: Sequence[Document], write: Callable[[Sequence[Document]], Written]) -> Written:
    """Calls `write`, and retries with freshly read files if a person saved one meanwhile.

    The caller holds the vault's lock.
    """
    for _ in range(WRITE_TRIES - 1):
        try:
            return write(documents)
        except EditedMeanwhileError:
            documents = [Document(document.vault, document.manifest) for document in documents]
    return write(documents)
