"""Paid vectors, kept in the vault by model and text, so that no rebuild or crash pays for one again.

Each reply is one file, written whole and named for its content, so that git and sync tools never meet a
conflict. It holds no text: a hash of each, a hash of its document's slug, and the vectors in half precision.
"""

import hashlib
import io
import threading
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lastro.disk_space import FOR_REPLIES, require_room
from lastro.errors import ModelUnavailableError
from lastro.llm.vector_replies import Vectors
from lastro.messages import Message
from lastro.settings import Settings
from lastro.vault.naming import digest, fingerprint
from lastro.vault.writing import refusing, require_writable, write_atomically

FOLDER = "records/vectors"
HASH_BYTES = 16


class PaidVectors:
    """Those of the settings' endpoint model. Threads share it."""

    def __init__(self, settings: Settings) -> None:
        model = settings.embedding.endpoint
        assert model
        made_by = fingerprint(model.provider, model.name, model.dimensions, model.document_prompt)
        self.folder = settings.vault / FOLDER / made_by
        self._files: set[Path] = set()
        self._rows: dict[bytes, tuple[Path, int]] = {}
        self._reading = threading.Lock()

    def refresh(self) -> None:
        """Takes in the files that were saved since the last look, by any process."""
        with self._reading:
            for file in sorted(set(self.folder.glob("*.npz")) - self._files):
                self._rows |= {key.tobytes(): (file, row) for row, key in enumerate(_read(file, "texts"))}
                self._files.add(file)

    def __contains__(self, text: str) -> bool:
        return _hash(text) in self._rows

    def get(self, texts: Iterable[str]) -> dict[str, list[float]]:
        """The vectors of those that have one."""
        by_file: dict[Path, dict[str, int]] = defaultdict(dict)
        for text in texts:
            if place := self._rows.get(_hash(text)):
                by_file[place[0]][text] = place[1]
        return {
            text: vector
            for file, rows in by_file.items()
            for text, vector in zip(rows, _read(file, "vectors")[list(rows.values())].tolist(), strict=True)
        }

    def width(self) -> int | None:
        """The length of the vectors. None while there is none."""
        file = next(self.folder.glob("*.npz"), None)
        return int(_read(file, "vectors").shape[1]) if file else None

    def require_savable(self) -> None:
        """Raises if a reply could not be saved, and so would be paid for again."""
        with refusing():
            require_writable(self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        require_room(self.folder, FOR_REPLIES)

    def save(self, texts: Sequence[str], slugs: Sequence[str], vectors: Vectors) -> None:
        _write(self.folder, _rows(map(_hash, texts)), _rows(map(_hash, slugs)), vectors.astype(np.float16))


def has_paid_vectors(settings: Settings) -> bool:
    return any((settings.vault / FOLDER).glob("*/*.npz"))


def keep_only(settings: Settings, texts: Iterable[tuple[str, str]], slugs: Iterable[str]) -> None:
    """Deletes, of every model, all vectors but those of these texts and those made for these documents.

    Each text comes with a document that has it, which takes the place of the one that paid for it.
    """
    holders, spared = {_hash(text): _hash(slug) for text, slug in texts}, set(map(_hash, slugs))
    for file in sorted((settings.vault / FOLDER).glob("*/*.npz")):
        keys, owners = _read(file, "texts"), _read(file, "slugs")
        before = [owner.tobytes() for owner in owners]
        after = [
            holders.get(key.tobytes(), owner if owner in spared else b"")
            for key, owner in zip(keys, before, strict=True)
        ]
        if after != before:
            if any(kept := list(map(bool, after))):
                _write(file.parent, keys[kept], _rows(after), _read(file, "vectors")[kept])
            file.unlink()


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:HASH_BYTES]


def _rows(hashes: Iterable[bytes]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(hashes), np.uint8).reshape(-1, HASH_BYTES)


def _write(folder: Path, texts: NDArray[Any], slugs: NDArray[Any], vectors: NDArray[Any]) -> None:
    np.savez(content := io.BytesIO(), texts=texts, slugs=slugs, vectors=vectors)
    write_atomically(folder / f"{digest(content.getvalue())[:32]}.npz", content.getvalue())


def _read(file: Path, name: str) -> NDArray[Any]:
    try:
        with file.open("rb") as stream, np.load(stream) as arrays:
            return np.asarray(arrays[name])
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
        raise ModelUnavailableError(Message("models.vectors_damaged", file=file)) from error
