"""Keeps track of the chat exports, in `records/exports/`.

An export's path can name a customer, so a record holds only digests of paths, and a name safe to show.
"""

import filecmp
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from lastro.conversations import Conversation, Shape, mask, read_export
from lastro.editors import as_saved
from lastro.errors import InputError
from lastro.limits import require_within_limits
from lastro.pipeline.discovery import discover
from lastro.privacy.words import fold
from lastro.vault.folder import Vault
from lastro.vault.manifest import Record
from lastro.vault.naming import digest, fingerprint, first_free, slugify
from lastro.vault.writing import write_atomically

# Between an export's name and a conversation's hash. No other slug has two hyphens in a row.
SEPARATOR = "--"
_NAMED_FOR_A_CONTACT = re.compile(r"whats ?app.*\b(?:com|with|con)\b|whats ?app chat - ", re.IGNORECASE)


class Export(Record):
    # Its folder in `knowledge_base_rag/`, and what hits and messages call its file.
    name: str
    label: str
    # Digests of its path within `sources/conversations/`, of the path that it came from, and of its bytes.
    place: str
    origin: str | None = None
    content: str
    shape: Shape = Shape()
    # What a form or a flag chose. None follows the settings.
    enabled: bool | None = None
    # The same for the later paid stages, which its conversations inherit.
    switches: dict[str, bool] = Field(default_factory=dict)
    removed: bool = False

    def label_of(self, row: int) -> str:
        return f"{self.label}, row {row}"


class Exports:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._folder = vault.records / "exports"

    def __iter__(self) -> Iterator[Export]:
        for path in sorted(self._folder.glob("[!.]*.json")):
            try:
                yield Export.model_validate_json(as_saved(path.read_bytes()))
            except ValidationError as error:
                raise InputError(str(path), "the record is damaged", "Restore it from a backup") from error

    def path_of(self, export: Export) -> Path:
        return self._folder / f"{export.name}.json"

    def slugs_of(self, export: Export) -> list[str]:
        return self._vault.slugs(f"{export.name}{SEPARATOR}")

    def files(self) -> dict[str, Path]:
        """The files in `sources/conversations/`, by place."""
        folder = self._vault.conversations
        found = discover(self._vault, [folder]).exports if folder.is_dir() else []
        return {self._place(each.path): each.path for each in found}

    def identify(self, path: Path) -> tuple[Export, Path]:
        """The export that the file is, or would become, and its place in the vault. Nothing is written."""
        content, files, known = _content(path), self.files(), list(self)
        if path.is_relative_to(self._vault.conversations):
            target, origin = path, None
            same = [export for export in known if export.place == self._place(path)]
        else:
            origin = fingerprint(str(path))
            same = [export for export in known if export.origin == origin]
            target = (files.get(same[0].place) if same else None) or self._free_place(path)
        renamed = [export for export in known if export.content == content and export.place not in files]
        place, label = self._place(target), _label(path)
        if export := next(iter(same + renamed), None):
            return export.but(
                label=label, place=place, content=content, origin=origin or export.origin
            ), target
        taken = {export.name for export in known}
        name = first_free(
            _folder_name(label), lambda name: name in taken or self._vault.manifest_path(name).exists()
        )
        return Export(name=name, label=label, place=place, origin=origin, content=content), target

    def save(self, export: Export, copy: tuple[Path, Path] | None = None) -> None:
        """Records it, and copies its file to its place if that is elsewhere."""
        if copy and copy[0] != copy[1]:
            # Not by the transaction, whose staging folder would hold the raw chats outside `sources/`.
            write_atomically(copy[1], copy[0].read_bytes())
        record = export.model_dump_json(indent=1, exclude=None if export.switches else {"switches"})
        with self._vault.transaction() as transaction:
            transaction.write(self.path_of(export), f"{record}\n")

    def _place(self, path: Path) -> str:
        return fingerprint(path.relative_to(self._vault.conversations).as_posix())

    def _free_place(self, path: Path) -> Path:
        """A copy that no record claims, as a crash leaves it, is taken again."""
        claimed = {export.place for export in self}

        def is_free(target: Path) -> bool:
            same = target.is_file() and filecmp.cmp(target, path, shallow=False)
            return self._place(target) not in claimed and (same or not target.exists())

        folder = self._vault.conversations
        if is_free(folder / path.name):
            return folder / path.name
        return folder / first_free("outros", lambda name: not is_free(folder / name / path.name)) / path.name


def _content(path: Path) -> str:
    """A file that is too large is not read, and is like no other. Its reader reports it."""
    return digest(path.read_bytes()) if _fits(path) else fingerprint(str(path))


def _fits(path: Path) -> bool:
    try:
        require_within_limits(path, "")
    except InputError:
        return False
    return True


def _folder_name(label: str) -> str:
    """The file's own stem, where that is safe on every system."""
    stem = Path(label).stem
    plain = re.fullmatch(r"[a-z0-9]+(?:[_-][a-z0-9]+)*", stem) and slugify(stem, "x") == stem.replace(
        "_", "-"
    )
    return stem if plain else slugify(stem, "conversas")


def _label(path: Path) -> str:
    """The file's name, unless it gives a person away."""
    words = path.stem.replace("_", " ")
    if mask(words).values or _NAMED_FOR_A_CONTACT.search(words) or _names_a_speaker(path, words):
        return f"conversa-{fingerprint(path.name)[:8]}{path.suffix.lower()}"
    return path.name.encode(errors="replace").decode()


def _names_a_speaker(path: Path, words: str) -> bool:
    """Only a WhatsApp export is one person's, and so likely to be named for them."""
    if path.suffix.lower() != ".txt":
        return False
    if not _fits(path):
        return True  # there is no telling
    first = next((each for each in read_export(path, Shape()) if isinstance(each, Conversation)), None)
    return bool(first and mask(first.text).names & set(re.findall(r"\w+", fold(words))))
