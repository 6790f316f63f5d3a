"""The API keys that are limited to folders, in `records/keys/`.

A key is shown once and never stored. Its record is named by its SHA-256, so checking one compares no secret,
and deleting the record revokes it at the next request.
"""

import hashlib
import re
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from lastro.errors import InputError, UsageError
from lastro.folders import View
from lastro.messages import Message
from lastro.text_io import as_saved
from lastro.vault.folders import existing_folder, loosely, view_of
from lastro.vault.manifest import Record
from lastro.vault.vault import Vault, now
from lastro.vault.writing import refusing, write_atomically

PREFIX = "lastro_limited_"


class LimitedKey(Record):
    name: str
    folders: tuple[str, ...] = Field(min_length=1)
    created_at: str

    @property
    def view(self) -> View:
        return view_of(self.folders)


class Keys:
    """Takes no lock on the vault, so that a key can be revoked during a run.

    ```python
    secret, _ = Keys(vault).add("acme", ["clientes/acme", "leis"])
    view = Keys(vault).find(secret).view
    ```
    """

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._folder = vault.records / "keys"

    def __iter__(self) -> Iterator[LimitedKey]:
        return iter(sorted(self._by_file().values(), key=lambda key: key.name))

    def add(self, name: str, folders: Iterable[object]) -> tuple[str, LimitedKey]:
        """Makes a key for folders that exist. Returns its secret, and its record."""
        if self._files_of(name):
            raise UsageError(Message("folders.key_exists", name=name))
        found = sorted({existing_folder(self._vault, folder) for folder in folders})
        key = LimitedKey(name=name.strip(), folders=tuple(found), created_at=now())
        secret = PREFIX + secrets.token_hex(32)
        with refusing():
            write_atomically(self._file_of(secret), f"{key.model_dump_json(indent=1)}\n".encode())
        return secret, key

    def revoke(self, name: str) -> None:
        if not (files := self._files_of(name)):
            raise UsageError(Message("folders.no_such_key", name=name))
        with refusing():
            for file in files:
                file.unlink(missing_ok=True)

    def find(self, secret: str) -> LimitedKey | None:
        try:
            return _read(self._file_of(secret))
        except FileNotFoundError:
            return None

    def _file_of(self, secret: str) -> Path:
        return self._folder / f"{hashlib.sha256(secret.encode()).hexdigest()}.json"

    def _files_of(self, name: str) -> list[Path]:
        return [file for file, key in self._by_file().items() if loosely(key.name) == loosely(name)]

    def _by_file(self) -> dict[Path, LimitedKey]:
        """A sync tool's copy of a record opens nothing, and is not listed."""
        files = (file for file in self._folder.glob("*.json") if re.fullmatch("[0-9a-f]{64}", file.stem))
        return {file: _read(file) for file in files}


def _read(file: Path) -> LimitedKey:
    try:
        return LimitedKey.model_validate_json(as_saved(file.read_bytes()))
    except ValidationError as error:
        raise InputError(
            str(file), Message("sources.record_damaged"), Message("folders.delete_key_record")
        ) from error
