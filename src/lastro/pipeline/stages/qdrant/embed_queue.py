"""A queue of the texts that lack a vector, which any number of workers empty with no lock on the vault.

Each of its files holds a few seconds' work. A worker locks one, saves its vectors and deletes it. So a faster
worker takes more files, and a killed one costs only the file in hand, whose lock the system frees.
"""

import json
import logging
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lastro.embedding import load_encoder
from lastro.embedding.cores import usable_cores
from lastro.llm.locks import KeyLock
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.embed import next_batch, unembedded
from lastro.pipeline.stages.qdrant.endpoint import PROGRESS_SECONDS
from lastro.vault.documents import Document
from lastro.vault.naming import fingerprint
from lastro.vault.writing import write_atomically

# Under `.lastro/`, with a folder for each model.
QUEUE_FOLDER = "to-embed"
POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


class EmbeddingQueue:
    """One for the vault, so that two runs which lack the same text do not both embed it.

    ```python
    with workspace.holding(slugs) as documents:
        EmbeddingQueue(workspace).add(documents)
    EmbeddingQueue(workspace).drain()  # in each worker
    ```

    It only fills the vector cache, and is safe to delete: the embed stage still does whatever is missing.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, settings = workspace, workspace.settings
        self._folder = settings.derived / QUEUE_FOLDER / fingerprint(settings.embedding.model)
        # The files that this object has read or written, and the hashes of their texts.
        self._known: set[Path] = set()
        self._queued: set[int] = set()

    def files(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"))

    def add(self, documents: Sequence[Document]) -> None:
        """Queues the texts that have no vector and are not queued yet. The caller holds the vault's lock."""
        # The queue before the cache: a text leaves the first only when it is in the second.
        for file in set(self.files()) - self._known:
            self._remember(file, _texts_in(file))
        missing = unembedded(self._workspace, self._workspace.vectors, documents)
        new = (text for text in missing if hash(text) not in self._queued)
        while texts := next_batch(new):
            content = json.dumps(texts)
            write_atomically(file := self._folder / f"{fingerprint(content)}.json", content.encode())
            self._remember(file, texts)

    def drain(self) -> int:
        """Works until the queue is empty, and tells how many texts it embedded.

        The model uses every core, so a second worker on the same cores waits, and loads no model meanwhile.
        Raises ModelUnavailableError.
        """
        with self._workspace.vault.locked():  # from here on, an erasure waits for this run
            pass
        cores = KeyLock(self._folder / f"cores-{fingerprint(socket.gethostname(), usable_cores())}.lock")
        while self.files():
            if cores.take():
                try:
                    return self._embed_all()
                finally:
                    cores.release()
            time.sleep(POLL_SECONDS)
        return 0

    def _embed_all(self) -> int:
        vectors, done, shown = self._workspace.vectors, 0, time.monotonic()
        while files := self.files():
            if not (taken := next(_unlocked(files), None)):
                time.sleep(POLL_SECONDS)  # their workers will finish them, or die
                continue
            file, lock = taken
            try:
                if texts := vectors.missing(_texts_in(file)):
                    encoder = load_encoder(self._workspace.settings.embedding)
                    vectors.put(texts, encoder.encode(texts).tolist())
                file.unlink(missing_ok=True)
            finally:
                lock.release()
            done += len(texts)
            if time.monotonic() - shown > PROGRESS_SECONDS:
                log.info("%s", Message("progress.embedded", n=done))
                shown = time.monotonic()
        return done

    def _remember(self, file: Path, texts: Sequence[str]) -> None:
        self._known.add(file)
        self._queued.update(map(hash, texts))


def _unlocked(files: Sequence[Path]) -> Iterator[tuple[Path, KeyLock]]:
    """Each that no other worker has, with its lock taken."""
    for file in files:
        if (lock := KeyLock(file.with_suffix(".lock"))).take():
            yield file, lock


def _texts_in(file: Path) -> list[str]:
    with suppress(FileNotFoundError):  # another worker has just finished it
        try:
            return list(json.loads(file.read_bytes()))
        except ValueError:
            log.warning("%s is damaged. Its texts are embedded when their documents are loaded", file)
    return []
