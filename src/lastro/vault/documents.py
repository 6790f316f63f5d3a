"""A document as it now stands: its manifest, and its chunk files with whatever people changed in them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from lastro.editors import as_saved
from lastro.errors import InputError
from lastro.vault import frontmatter
from lastro.vault.folder import Vault
from lastro.vault.manifest import ChunkEntry, Manifest
from lastro.vault.markers import Marker, split_markers, without_markers
from lastro.vault.naming import digest
from lastro.vault.pair_files import row_folder
from lastro.vault.paragraphs import Paragraph, paragraphs_of
from lastro.vault.resaving import as_written
from lastro.vault.transaction import EditedMeanwhileError, Transaction, place_on

# How often files are read again, if a person keeps saving one just as we write.
WRITE_TRIES = 3
Written = TypeVar("Written")

_KNOWLEDGE_ID = re.compile(r"""^(?:knowledge|qa)_id:[ \t]*["']?([^"'\s]+)""", re.MULTILINE)


def text_hash(text: str) -> str:
    return digest(text.strip().encode())


def with_body(text: str, body: str) -> str:
    """The file's text with another body, and all around that as it was."""
    end = len(text.rstrip())
    return text[: end - len(frontmatter.split(text)[1])] + body + text[end:]


def file_hash(text: str) -> str:
    """Of all in a chunk file but its markers."""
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
        return frontmatter.split(self.text)[1]

    @property
    def body(self) -> str:
        """What it says: neither its frontmatter nor its markers."""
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
        return text_hash(with_body(self.text, self.body)) != self.entry.file_hash

    @cached_property
    def edited(self) -> bool:
        """Whether a person has changed its body."""
        return text_hash(self.body) != self.entry.body_hash

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Its frontmatter. Raises InputError if a person broke it."""
        return frontmatter.fields_of(self.text, str(self.path)) if self.touched else self.entry.written

    @property
    def readable_fields(self) -> dict[str, Any]:
        """Its frontmatter; while that is broken, the last that we wrote."""
        return self.entry.written if self.fault else self.fields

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
    vault: Vault
    manifest: Manifest

    @property
    def slug(self) -> str:
        return self.manifest.slug

    @property
    def folder(self) -> Path:
        if origin := self.manifest.conversation:
            return self.vault.pairs / origin.export / row_folder(origin.row)
        return self.vault.chunks / self.slug

    def path_of(self, entry: ChunkEntry) -> Path:
        return (self.vault.held_back / self.slug if entry.held else self.folder) / entry.file

    @cached_property
    def files(self) -> list[ChunkFile]:
        """The chunk files that are there, in order."""
        files = []
        full_text = cache(partial(self.vault.full_text, self.slug))  # read only if a file has changed
        for entry in self.manifest.chunks:
            path = self.path_of(entry)
            found = (
                path
                if path.is_file()
                else self._renamed.get(str(entry.fields.get("knowledge_id") or entry.fields.get("qa_id")))
            )
            if found and (text := _text_of(found)) is not None:
                files.append(ChunkFile(entry, found, as_written(text, entry, full_text), text))
        return files

    @property
    def missing(self) -> list[ChunkEntry]:
        present = {file.entry.id for file in self.files}
        return [entry for entry in self.manifest.chunks if entry.id not in present]

    @cached_property
    def _renamed(self) -> dict[str, Path]:
        """Files under a name that we did not give, by their id: Obsidian renames a note with its title."""
        ours = {entry.file for entry in self.manifest.chunks}
        others = [path for path in sorted(self.folder.glob("*.md")) if path.name not in ours]
        headers = ((path, frontmatter.split(_text_of(path) or "")[0]) for path in others)
        return {match[1]: path for path, header in headers if (match := _KNOWLEDGE_ID.search(header))}

    def keep_aside(self, path: Path, transaction: Transaction) -> str:
        """Saves a person's work before it is overwritten or deleted, and says where it went."""
        place = place_on(self.vault.kept / self.slug, path)
        transaction.write(place, path.read_bytes())
        return f"{self.slug}: your edit of {path.name} is kept aside in kept/{self.slug}/{place.name}."

    def vacate(self, files: Sequence[ChunkFile], transaction: Transaction) -> None:
        """Deletes these files, or lets others be written in their place, unless a person saves one first."""
        for file in files:
            transaction.delete(file.path)
            if file.found is not None:
                transaction.displace(file.path, file.found, self.vault.kept / self.slug)

    def discard(self, files: list[ChunkFile], transaction: Transaction) -> list[str]:
        """Deletes these files, but keeps aside those that a person touched."""
        self.vacate(files, transaction)
        return [self.keep_aside(file.path, transaction) for file in files if file.touched]


def _text_of(path: Path) -> str | None:
    """None if it is gone: to a reader that takes no lock, a run may be renumbering the files."""
    try:
        return as_saved(path.read_bytes())
    except (FileNotFoundError, IsADirectoryError):
        return None


def despite_edits(documents: Sequence[Document], write: Callable[[Sequence[Document]], Written]) -> Written:
    """Reads the files and calls `write` again if a person saved one meanwhile. The vault is locked."""
    for _ in range(WRITE_TRIES - 1):
        try:
            return write(documents)
        except EditedMeanwhileError:
            documents = [Document(document.vault, document.manifest) for document in documents]
    return write(documents)
