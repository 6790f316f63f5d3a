"""Keeps an uploaded file out of every run's sight until a person has seen its cost and accepted it.

It waits in a hidden folder of `sources/`, as a raw chat may be nowhere else in the vault.
"""

import filecmp
import re
import shutil
import time
import unicodedata
import uuid
from dataclasses import dataclass
from pathlib import Path

from lastro.errors import InputError
from lastro.pipeline.corrections import NotFoundError
from lastro.reading import is_litter
from lastro.vault.folder import Vault
from lastro.vault.gitignore import keep_out_of_git
from lastro.vault.naming import first_free

WAITING = ".uploads"
ABANDONED_AFTER_SECONDS = 24 * 3600
NAME_BYTES = 200


@dataclass(frozen=True)
class Upload:
    path: Path

    @property
    def id(self) -> str:
        return self.path.parent.name

    def discard(self) -> None:
        shutil.rmtree(self.path.parent)


def new_upload(vault: Vault, name: str) -> Upload:
    """A place for the caller to write the file to."""
    name = unicodedata.normalize("NFC", name).strip()
    odd = re.search(r"[/\\\x00-\x1f\x7f\ud800-\udfff]", name) or name in ("", ".", "..")
    if odd or len(name.encode()) > NAME_BYTES or is_litter(Path(name)):
        raise InputError(repr(name), "it is not the plain name of a document", "Rename the file")
    for folder in (vault.sources / WAITING).glob("*/"):
        if time.time() - folder.stat().st_mtime > ABANDONED_AFTER_SECONDS:
            shutil.rmtree(folder)
    upload = Upload(vault.sources / WAITING / uuid.uuid4().hex / name)
    upload.path.parent.mkdir(parents=True)
    keep_out_of_git(vault.root)
    return upload


def upload_with(vault: Vault, upload_id: str) -> Upload:
    files = (vault.sources / WAITING / upload_id).glob("*") if re.fullmatch("[0-9a-f]{32}", upload_id) else ()
    for path in files:
        return Upload(path)
    raise NotFoundError("The upload was already started, or has been discarded. Upload the file again.")


def namesake(vault: Vault, upload: Upload, conversations: bool) -> Path | None:
    """A source of the same name and another content."""
    path = _folder(vault, conversations) / upload.path.name
    return path if path.is_file() and not filecmp.cmp(path, upload.path, shallow=False) else None


def accept(vault: Vault, upload: Upload, conversations: bool, replace: bool) -> Path:
    """Moves it among the sources: over its namesake as a new version, or else beside it in a subfolder."""
    folder, name = _folder(vault, conversations), upload.path.name

    def is_taken(path: Path) -> bool:
        same = path.is_file() and filecmp.cmp(path, upload.path, shallow=False)
        return path.parent.is_file() or (path.exists() and not same)

    target = folder / name
    if is_taken(target) and not (replace and target.is_file()):
        target = folder / first_free("outros", lambda other: is_taken(folder / other / name)) / name
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(upload.path, target)
    upload.discard()
    return target


def _folder(vault: Vault, conversations: bool) -> Path:
    return vault.conversations if conversations else vault.sources
