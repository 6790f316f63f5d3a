"""Scratch vaults, in which documents are cut and indexed another way. Only free stages run in them."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from lastro.embedding.cache import VectorCache
from lastro.errors import InputError
from lastro.evaluation.retrieval.variants import Variant
from lastro.pipeline.engine.report import Report, Request
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import EVALUATION_FOLDER, Workspace
from lastro.pipeline.stages.read.stage import find_sources, take_in
from lastro.settings import ChunkingSettings, Settings
from lastro.stages import AFTER_READING, load
from lastro.vault.documents import Document
from lastro.vault.vault import FULL_TEXT, Vault

VECTORS = "vectors.sqlite"
_BORROWED_AT_ONCE = 1024


class _BorrowingCache(VectorCache):
    """A vector cache that reads from the live vault's on a miss, and writes only to its own file."""

    lender: VectorCache | None = None

    def missing(self, texts: Iterable[str]) -> list[str]:
        absent = super().missing(texts)
        if self.lender is None:
            return absent
        for start in range(0, len(absent), _BORROWED_AT_ONCE):
            batch = absent[start : start + _BORROWED_AT_ONCE]
            lent = {text: v for text, v in zip(batch, self.lender.get(batch), strict=True) if v is not None}
            self.put(list(lent), lent.values())
        return super().missing(absent)


class Scratch(Workspace):
    """Temporary indexes for trying variants. Their vectors stay cached, so only new passages are embedded."""

    def __init__(self, live: Settings, root: Path, chunking: ChunkingSettings) -> None:
        # Built up from nothing, so that no server or key of the live vault can come along.
        super().__init__(
            Settings(
                vault=root,
                chunking=chunking,
                embedding=live.embedding.local,
                search=live.search,
                citations=live.citations,
            )
        )
        self._live = live

    @cached_property
    def vectors(self) -> VectorCache:
        derived, model = self._live.derived, self.settings.embedding.model
        cache = self._opened.enter_context(_BorrowingCache(derived / EVALUATION_FOLDER / VECTORS, model))
        if (derived / VECTORS).is_file():
            cache.lender = self._opened.enter_context(VectorCache(derived / VECTORS, model))
        return cache


@contextmanager
def _scratch(live: Settings, chunking: ChunkingSettings) -> Iterator[Scratch]:
    """A temporary vault inside the live one, so that its texts are copied nowhere else."""
    folder = live.derived / EVALUATION_FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory(prefix="scratch-", dir=folder)))
        if (reference := live.vault / "reference").is_dir():
            shutil.copytree(reference, root / reference.name)
        yield stack.enter_context(Scratch(live, root, chunking))


@contextmanager
def read_corpus(live: Settings, corpus: Path, report: Report) -> Iterator[Workspace]:
    """A labelled set's own documents, read once for all the variants."""
    with _scratch(live, live.chunking) as workspace:
        request = Request(paths=(corpus.resolve(),))
        list(take_in(workspace, find_sources(workspace.vault, request), request, report))
        if not report.documents:
            raise InputError(str(corpus), "it holds no document that can be read", "Try `lastro text` on it")
        yield workspace


@contextmanager
def indexed(live: Settings, source: Workspace, variant: Variant, report: Report) -> Iterator[Workspace]:
    """The documents of `source`, cut as the variant says, and ready to be searched."""
    with _scratch(live, variant.chunking) as workspace:
        for batch in source.batches(source.vault.slugs()):
            with source.holding(batch) as documents:
                _copy(documents, workspace.vault, variant)
        run_stages(workspace, load(AFTER_READING), workspace.vault.slugs(), report)
        yield workspace


def _copy(documents: Sequence[Document], vault: Vault, variant: Variant) -> None:
    """Copies the texts but not their chunks, whose paid fields would favour the current variant."""
    with vault.transaction() as transaction:
        for document in documents:
            manifest = document.manifest.but(verified=None)
            if manifest.is_cut_here:
                chosen = manifest.chosen_strategy if variant.mixed else None
                manifest = manifest.but(chunks=(), chunked=None, chosen_strategy=chosen)
            copy = Document(vault, manifest)
            if (text := document.folder / FULL_TEXT).is_file():
                transaction.write(copy.folder / FULL_TEXT, text.read_bytes())
            # No strategy applies to adopted books and to pairs, but they still compete for the ranks.
            for file in () if manifest.is_cut_here else document.files:
                transaction.write(copy.path_of(file.entry), file.text)
            vault.save(manifest, transaction)
