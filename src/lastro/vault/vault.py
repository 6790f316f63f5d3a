"""The vault's folder: where things are, its format version, its lock, its manifests and its logs."""

import json
import logging
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from filelock import FileLock, Timeout
from pydantic import ValidationError

from lastro.errors import InputError, LastroError, UsageError, why_refused
from lastro.messages import Message
from lastro.settings import SETTINGS_FILE, Settings
from lastro.settings.embedding import DEFAULT_MODEL, FIRST_MODEL, VAULT_HEADER
from lastro.text_io import as_saved
from lastro.vault import conflicts
from lastro.vault.gitignore import keep_out_of_git
from lastro.vault.manifest import ChunkEntry, Manifest, require_whole
from lastro.vault.pair_files import row_folder
from lastro.vault.strays import Strays, text_of
from lastro.vault.transaction import Transaction, recover
from lastro.vault.writing import append_whole, write_atomically

# Format 2 gave the vault its id, and private documents, which a Lastro of format 1 would send to an LLM.
FORMAT = 2
FULL_TEXT = "_RAW_FULL.md"
CHATS = "conversations"
INDEX = "_INDEX.md"

log = logging.getLogger(__name__)


class Vault:
    """A vault's folder: its paths, its lock and its documents' manifests.

    vault = Vault(settings)
    with vault.locked():
        sources = [manifest.source for manifest in vault.manifests()]
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = settings.vault
        self.sources = self.root / "sources"
        self.conversations = self.sources / CHATS
        # Files uploaded through the pages, until a person accepts their cost.
        self.uploads = self.sources / ".uploads"
        self.chunks = self.root / "chunks"
        self.pairs = self.root / "knowledge_base_rag"
        self.held_back = self.root / "held_back"
        self.kept = self.root / "kept"
        self.versions = self.root / "versions"
        self.records = self.root / "records"
        self.logs = self.root / "Logs"
        self.derived = settings.derived
        # The plan of an erasure that is not yet complete.
        self.erasing = self.records / "erasing.json"
        # Called each time that the lock is taken.
        self.on_lock: Callable[[], None] | None = None
        self._manifests = self.records / "documents"
        self._deleted = self.records / "deleted"
        self._header = self.root / VAULT_HEADER
        self._staging = self.records / ".staging"
        self._lock = FileLock(self.derived / "vault.lock")
        self.require_known_format()

    @property
    def exists(self) -> bool:
        return self._header.exists()

    @property
    def own_paths(self) -> set[Path]:
        """The paths that hold Lastro's output or configuration, which are never read as sources."""
        made = {self.chunks, self.pairs, self.held_back, self.kept, self.records, self.logs, self.derived}
        made.add(self.versions)
        return made | {self.root / name for name in (SETTINGS_FILE, "prompts", "reference", "evaluation")}

    def require_known_format(self) -> None:
        """Raises UsageError if a newer Lastro has written the vault."""
        self._read_header()

    def require(self) -> None:
        if not self.exists:
            raise LastroError(Message("vault.empty", root=self.root))

    @contextmanager
    def locked(self, upgrade: bool = True) -> Iterator[None]:
        """Holds the vault's file lock, and first completes any transaction that a crash interrupted.

        The lock is reentrant, and the system frees it if the process dies. A new vault is created, and one of
        an older format is upgraded, unless a caller that only reads passes `upgrade=False`.
        """
        self.derived.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=2)
        except Timeout:
            log.info("%s", Message("progress.waiting", root=self.root))
            self._lock.acquire()
        try:
            if self._lock.lock_counter == 1:
                self.__dict__.pop("strays", None)
            if not (ignore := self.derived / ".gitignore").exists():
                write_atomically(ignore, b"*\n")
            keep_out_of_git(self.root)
            if not self.exists:
                self.sources.mkdir(exist_ok=True)
                self._write_header(first_model=DEFAULT_MODEL)
            elif upgrade and not self.id:
                self._write_header()
            recover(self.root, self._staging)
            if self.on_lock:
                self.on_lock()
            yield
        finally:
            self._lock.release()

    def is_free_within(self, seconds: float) -> bool:
        """Whether the lock could be had in that time. It is not kept."""
        try:
            with self._lock.acquire(timeout=seconds):
                return True
        except Timeout:
            return False

    @property
    def is_locked(self) -> bool:
        """Whether this thread holds the lock."""
        return self._lock.is_locked

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.locked():
            transaction = Transaction(self.root, self._staging)
            yield transaction
            transaction.commit()

    def record_model(self, model: str) -> None:
        """Makes it the vault's model, which ends any switch. The caller holds the lock."""
        first = self.first_model or FIRST_MODEL
        self._write_header(embedding_model=model, first_model=first, next_model=None)

    def record_next_model(self, model: str) -> None:
        self._write_header(next_model=model)

    @property
    def id(self) -> str | None:
        """The UUID that marks a server's collection or database as this vault's. None in format 1."""
        return self._read_header().get("id")

    @property
    def predates_ids(self) -> bool:
        """Whether the vault was created in format 1. Each backup of one gets its own id when upgraded."""
        header = self._read_header()
        return header.get("first_format", header.get("format")) == 1

    @property
    def model(self) -> str | None:
        """The model whose vectors are in the index."""
        return self._read_header().get("embedding_model")

    @property
    def first_model(self) -> str | None:
        """The model that the vault began with, and so that of any point too old to name its own."""
        return self._read_header().get("first_model") or self.model

    @property
    def next_model(self) -> str | None:
        """The model of a switch that is under way, or was cut short."""
        return self._read_header().get("next_model")

    def require_model(self, model: str) -> None:
        if (recorded := self.model) not in (None, model):
            raise UsageError(Message("vault.other_model", root=self.root, recorded=recorded, model=model))

    def slugs(self, prefix: str = "") -> list[str]:
        return self._slugs_in(self._manifests, prefix)

    def _slugs_in(self, folder: Path, prefix: str) -> list[str]:
        paths = folder.glob(f"{prefix or '[!.]'}*.json")
        return sorted(path.stem for path in paths if not self.is_copy_of_a_manifest(path))

    @staticmethod
    def is_copy_of_a_manifest(path: Path) -> bool:
        """Whether the file is a duplicate of a manifest under another name, such as a sync tool leaves.

        An unusual name may be that of an adopted folder, so it is compared with the slug inside the file.
        """
        if re.fullmatch(r"[a-z0-9_-]+", path.stem) and not conflicts.is_conflicted_copy(path):
            return False
        slug = re.search(r'"slug": *"([^"/\\]+)"', text_of(path) or "")
        return bool(slug and normalize("NFC", slug[1]) != normalize("NFC", path.stem))

    def manifest_path(self, slug: str) -> Path:
        return self._manifests / f"{slug}.json"

    def manifest(self, slug: str) -> Manifest:
        return self._read_manifest(self.manifest_path(slug), slug)

    def deleted_path(self, slug: str) -> Path:
        """Where a deleted document's manifest is kept, so that the document can be restored as it was."""
        return self._deleted / f"{slug}.json"

    def deleted_slugs(self, prefix: str = "") -> list[str]:
        return self._slugs_in(self._deleted, prefix)

    def last_manifest(self, slug: str) -> Manifest:
        """The document's manifest, even if it was deleted."""
        path = self.manifest_path(slug)
        return self._read_manifest(path if path.exists() else self.deleted_path(slug), slug)

    def _read_manifest(self, path: Path, slug: str) -> Manifest:
        try:
            return Manifest.model_validate_json(as_saved(path.read_bytes()))
        except ValidationError as error:
            if conflicts.has_markers(text_of(path) or ""):
                cause = Message("vault.manifest_in_conflict")
                raise InputError(str(path), cause, Message("vault.resolve_conflict")) from error
            cure = Message("vault.restore_manifest", slug=slug)
            raise InputError(
                str(path), Message("vault.manifest_damaged", problem=why_refused(error.errors()[0])), cure
            ) from error

    def manifests(self, slugs: Iterable[str] | None = None) -> Iterator[Manifest]:
        """Yields the manifests of `slugs`, or all, skipping any that another run has deleted meanwhile."""
        for slug in self.slugs() if slugs is None else slugs:
            with suppress(FileNotFoundError):
                yield self.manifest(slug)

    def save(self, manifest: Manifest, transaction: Transaction) -> None:
        require_whole(manifest)
        transaction.write(self.manifest_path(manifest.slug), manifest.model_dump_json(indent=1) + "\n")
        if (deleted := self.deleted_path(manifest.slug)).exists():
            transaction.delete(deleted)

    def save_deleted(self, manifest: Manifest, transaction: Transaction) -> None:
        require_whole(manifest)
        transaction.write(self.deleted_path(manifest.slug), manifest.model_dump_json(indent=1) + "\n")
        transaction.delete(self.manifest_path(manifest.slug))

    def folder_of(self, manifest: Manifest) -> Path:
        if origin := manifest.conversation:
            return self.pairs / origin.export / row_folder(origin.row)
        return self.chunks / manifest.slug

    def folder_for(self, manifest: Manifest, entry: ChunkEntry) -> Path:
        return self.held_back / manifest.slug if entry.held else self.folder_of(manifest)

    def score_sheets(self, manifest: Manifest) -> list[str]:
        """The paths of the score sheets in `records/claims/` that the document's chunks refer to."""
        annotations = (each for entry in manifest.chunks for each in entry.annotations.values())
        names = filter(None, (each.basis.get("sheet") for each in annotations))
        return [f"{self.records}/claims/{name[:2]}/{name}.json" for name in names]

    @cached_property
    def strays(self) -> Strays:
        """The files in the chunk folders that no manifest lists.

        Finding them reads every manifest, so the result is cached until the lock is next taken afresh.
        """
        claimed: set[str] = set()
        for slug in self.slugs():
            with suppress(FileNotFoundError, InputError):  # whoever needs that manifest reports it
                manifest = self.manifest(slug)
                claimed.update(str(self.folder_for(manifest, each) / each.file) for each in manifest.chunks)
        return Strays((self.chunks, self.pairs, self.held_back), claimed)

    def full_text(self, slug: str) -> str | None:
        path = self.chunks / slug / FULL_TEXT
        return as_saved(path.read_bytes()).strip() if path.is_file() else None

    def kept_files(self) -> list[str]:
        """The edits that were set aside, as paths within the vault."""
        return sorted(path.relative_to(self.root).as_posix() for path in self.kept.glob("*/*.md"))

    def append_log(self, name: str, entry: Mapping[str, Any]) -> None:
        self.logs.mkdir(parents=True, exist_ok=True)
        line = json.dumps({"timestamp": now(), **entry}, ensure_ascii=False) + "\n"
        append_whole(self.logs / name, line.encode(errors="backslashreplace"))

    def _write_header(self, **changes: str | None) -> None:
        """Saves these changes to `vault.json`, in the current format. The caller holds the lock."""
        header = {"format": FORMAT, "id": None, "embedding_model": None} | self._read_header() | changes
        header |= {"format": FORMAT, "id": header["id"] or str(uuid.uuid4())}
        if self.predates_ids:
            header["first_format"] = 1
        write_atomically(self._header, f"{json.dumps(header, indent=1)}\n".encode())

    def _read_header(self) -> dict[str, Any]:
        if not self.exists:
            return {}
        try:
            header = json.loads(as_saved(self._header.read_bytes()))
            version = int(header["format"])
        except (ValueError, KeyError, TypeError) as error:
            if conflicts.has_markers(text_of(self._header) or ""):
                raise UsageError(str(conflicts.conflict_in(self._header))) from error
            raise UsageError(Message("vault.header_damaged", name=self._header, error=error)) from error
        if version > FORMAT:
            raise UsageError(Message("vault.newer_format", root=self.root, version=version, format=FORMAT))
        return dict(header)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
