"""What the stages of a run share: the vault, the stores and the model, each opened when first needed."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Self

from lastro.embedding import ESTIMATING_TOKENIZER, load_tokenizer
from lastro.embedding.cache import VectorCache
from lastro.embedding.heap import trim_heap
from lastro.errors import InputError, ModelUnavailableError, StoreError
from lastro.llm import Spending
from lastro.model import Tokenizer
from lastro.pipeline.engine.ledger import Ledger
from lastro.pipeline.engine.passage_cache import PassageCache
from lastro.pipeline.engine.report import PaidResult, Report
from lastro.pipeline.engine.state import StateIndex
from lastro.settings import Settings
from lastro.stores import VectorStore, open_store
from lastro.stores.graph import GraphStore, open_graph
from lastro.stores.ownership import ForeignStoreError
from lastro.vault.documents import Document
from lastro.vault.presence import at_work, entry_lock
from lastro.vault.vault import Vault

if TYPE_CHECKING:
    from lastro.llm.embeddings import Endpoint
    from lastro.llm.paid_vectors import PaidVectors

# Under `.lastro/`: the scratch vaults and the vectors of `lastro eval retrieval`.
EVALUATION_FOLDER = "evaluation"
BATCH_DOCUMENTS = 200
# A manifest grows with its document, at about this much for a book of 300 pages.
BATCH_MANIFEST_BYTES = 500_000

log = logging.getLogger(__name__)


class Workspace:
    """The vault, stores and caches that a run's stages share. Leaving the `with` block closes them.

    with Workspace(settings) as workspace, workspace.holding(["lei-8078"]) as documents:
        texts = [file.body for document in documents for file in document.files]
    """

    def __init__(self, settings: Settings, joins: bool = True, spending: Spending | None = None) -> None:
        """With `joins`, the run registers as one that an erasure must wait for.

        Only an erasure itself passes False.
        """
        self._joins = joins
        self.settings = settings
        # The budget from which an endpoint's vectors are paid for.
        self.spending = spending or Spending()
        self.vault = Vault(settings)
        # The vector cache and the ledger share a file, so that the ledger never outlives the vectors that it
        # records as made.
        self.vectors_file = settings.derived / "vectors.sqlite"
        self.ledger = Ledger(self.vectors_file)
        # Set at the first failure, so that a run tries the download once.
        self.model_error: ModelUnavailableError | None = None
        self.passages = PassageCache()
        self.state = StateIndex(settings, self.vault)
        self._opened = ExitStack()
        self._endpoints: dict[str, tuple[Endpoint, PaidVectors]] = {}
        self._opening = Lock()

    def __enter__(self) -> Self:
        self.vault.on_lock = self._join if self._joins else None
        if self._joins and self.vault.erasing.exists():  # before the run looks at any file
            with self.vault.locked():
                pass
        return self

    def _join(self) -> None:
        """Registers the run, so that an erasure waits for it, and completes an interrupted erasure.

        It is called the first time that the run takes the vault's lock.
        """
        self.vault.on_lock = None
        self._opened.enter_context(at_work(self.settings.derived))
        if self.vault.erasing.exists():
            from lastro.pipeline.erasure.applying import finish_interrupted  # which needs every stage

            finish_interrupted(self)

    def __exit__(self, *exception: object) -> None:
        self.state.close()
        self._opened.close()

    @cached_property
    def store(self) -> VectorStore:
        return self._opened.enter_context(open_store(self.settings))

    @contextmanager
    def rebuilding_store(self) -> Iterator[None]:
        """Points `store` at a new store in the block. That replaces the old one unless the block raises."""
        live = self.store
        with self.ledger.deferring(), live.rebuilding() as self.store:
            try:
                yield
            finally:
                self.store = live

    def claim_stores(self) -> None:
        """Marks the vector and graph stores as owned by this vault.

        Call it before the documents change, as a store with no owner is recognised by the chunks that it
        holds.

        Raises only if a store belongs to another vault. Any other store error recurs in the stage that loads
        that store and is reported there, so reading and embedding go ahead.
        """
        with self.vault.locked():
            for store in (self.store, self.graph):
                try:
                    store.claim()
                except ForeignStoreError:
                    raise
                except StoreError as error:
                    log.debug("Left to the stage that loads the store: %s", error)

    def close_store(self) -> None:
        """Frees the vector store's memory. It opens again when next needed."""
        if store := self.__dict__.pop("store", None):
            store.close()
            trim_heap()

    @cached_property
    def graph(self) -> GraphStore:
        return self._opened.enter_context(open_graph(self.settings))

    @cached_property
    def vectors(self) -> VectorCache:
        return self._opened.enter_context(VectorCache(self.vectors_file, self.settings.embedding.model))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The embedding model's tokenizer, or one that estimates counts if the model cannot be loaded."""
        try:
            return load_tokenizer(self.settings.embedding)
        except ModelUnavailableError as error:
            self.model_error = error
            return ESTIMATING_TOKENIZER

    def endpoint(self, settings: Settings) -> tuple["Endpoint", "PaidVectors"]:
        """The endpoint of these settings' model, and the vectors that were paid for there."""
        from lastro.llm.embeddings import Endpoint
        from lastro.llm.paid_vectors import PaidVectors

        with self._opening:
            if (model := settings.embedding.model) not in self._endpoints:
                endpoint = self._opened.enter_context(closing(Endpoint(settings, self.spending)))
                self._endpoints[model] = endpoint, PaidVectors(settings)
            return self._endpoints[model]

    def report_embedding(self, report: Report) -> None:
        """Adds to the report what has been sent to an endpoint since the last time."""
        for endpoint, _ in self._endpoints.values():
            if endpoint.calls:
                sent = PaidResult(done=endpoint.texts, calls=endpoint.calls, cost=endpoint.cost)
                report.paid.setdefault("embed", PaidResult()).add(sent)
                endpoint.texts, endpoint.calls, endpoint.cost = 0, 0, 0.0

    def follow_switch(self) -> bool:
        """Takes up the vault's model if a switch has ended since the run began. The caller holds the lock."""
        model, own = self.vault.model, self.settings.embedding.model
        if model is None or own in (model, self.vault.next_model):
            return False
        self.close_store()
        self.settings, self.model_error = self.settings.with_model(model), None
        for name in ("vectors", "tokenizer"):
            self.__dict__.pop(name, None)
        return True

    def document(self, slug: str) -> Document:
        return Document(self.vault, self.vault.manifest(slug))

    def present_slugs(self) -> set[str]:
        """The documents that the stores should hold. One whose manifest is damaged may be among them."""
        present = set(self.vault.slugs())
        for slug in sorted(present):
            with suppress(InputError):  # `check` reports it
                if self.state.head(slug).removed:
                    present.remove(slug)
        return present

    @contextmanager
    def holding(self, slugs: Sequence[str]) -> Iterator[list[Document]]:
        """Locks the vault, and gives those of the documents that another run has not removed meanwhile."""
        with self.vault.locked():
            documents = [self.state.open(slug) for slug in slugs if self.vault.manifest_path(slug).exists()]
            yield [document for document in documents if not document.manifest.removed]

    def batches(self, slugs: Sequence[str]) -> Iterator[list[str]]:
        """Groups small documents, so that memory stays flat and other runs get their turn at the lock."""
        batch: list[str] = []
        size = 0
        for slug in slugs:
            path = self.vault.manifest_path(slug)
            batch.append(slug)
            size += path.stat().st_size if path.exists() else 0
            if size >= BATCH_MANIFEST_BYTES or len(batch) >= BATCH_DOCUMENTS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


@contextmanager
def holding_off_erasure(settings: Settings) -> Iterator[None]:
    """Makes any erasure wait until the block ends.

    Use it around work that saves LLM replies about the vault's documents and otherwise takes no lock.
    It waits for an erasure that has begun, and for no other run.
    """
    with ExitStack() as working:
        with entry_lock(settings.derived):
            working.enter_context(at_work(settings.derived))
        with Workspace(settings):  # which completes an interrupted erasure
            yield
