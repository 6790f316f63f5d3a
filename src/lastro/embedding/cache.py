"""Keeps dense vectors by model and text, so that no text is embedded twice."""

import hashlib
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from lastro.disk_space import raise_if_full
from lastro.errors import StoreError
from lastro.messages import Message

LOCK_WAIT_SECONDS = 120
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorCache:
    """An SQLite file that many processes may share. Each `put` is stored whole or not at all.

    ```python
    with VectorCache(path, model) as cache:
        texts = cache.missing(passages)
        cache.put(texts, encoder.encode(texts))
    ```

    Writers take turns at SQLite's own lock. WAL would be faster, but does not work across hosts.
    """

    def __init__(self, path: Path, model: str) -> None:
        self._path = path
        self.model = model

    def __enter__(self) -> Self:
        with self._explained():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, timeout=LOCK_WAIT_SECONDS)
            try:
                self._database.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
                )
            except sqlite3.Error:
                self._database.close()
                raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    def missing(self, texts: Iterable[str]) -> list[str]:
        """The distinct texts that have no vector yet, in order."""
        query = "SELECT 1 FROM vectors WHERE key = ?"
        with self._transaction("BEGIN"):
            return [
                text
                for text in dict.fromkeys(texts)
                if self._database.execute(query, (self._key(text),)).fetchone() is None
            ]

    def put(self, texts: Sequence[str], vectors: Iterable[Iterable[float]]) -> None:
        """Stores a vector for each text, in single precision."""
        rows = [
            (self._key(text), array("f", vector).tobytes())
            for text, vector in zip(texts, vectors, strict=True)
        ]
        with self._transaction("BEGIN IMMEDIATE"):
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)

    def get(self, texts: Iterable[str]) -> list[list[float] | None]:
        """Each text's vector, or None where it has none."""
        query = "SELECT vector FROM vectors WHERE key = ?"
        with self._transaction("BEGIN"):
            rows = [self._database.execute(query, (self._key(text),)).fetchone() for text in texts]
        return [None if row is None else array("f", row[0]).tolist() for row in rows]

    def keep_only(self, texts: Iterable[str], of_others: Iterable[tuple[str, str]] = ()) -> None:
        """Deletes every other vector, of any model, and rewrites the file with no trace of deleted rows.

        `of_others` has further vectors to keep, each as its text and its model.
        """
        keys = {self._key(text) for text in texts} | {self._key(text, model) for text, model in of_others}
        with self._transaction("BEGIN IMMEDIATE"):
            doomed = [row for row in self._database.execute("SELECT key FROM vectors") if row[0] not in keys]
            self._database.executemany("DELETE FROM vectors WHERE key = ?", doomed)
        with self._explained():
            self._database.execute("VACUUM")

    def verify(self) -> int:
        """Reads the whole file, and returns how many vectors it has. Raises StoreError if it is damaged."""
        with self._transaction("BEGIN"):
            (verdict,) = self._database.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                error = sqlite3.DatabaseError(" ".join(verdict.split()))
                error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                raise error
            return int(self._database.execute("SELECT count(*) FROM vectors").fetchone()[0])

    def _key(self, text: str, model: str | None = None) -> bytes:
        return hashlib.sha256(f"{model or self.model}\0{text}".encode(errors="surrogatepass")).digest()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._explained(), self._database:
            self._database.execute(begin)
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise_if_full(self._path, error)
            # The low byte of an extended result code is its kind.
            is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE
            code = "model_files.cache_damaged" if is_damaged else "model_files.cache_unusable"
            raise StoreError(Message(code, path=self._path, error=error)) from error
