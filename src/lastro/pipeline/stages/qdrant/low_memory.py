"""Embeds all pairs and then loads them, so that the model and the stores are never in memory together."""

import hashlib
from collections.abc import Sequence

from lastro.embedding import load_tokenizer, unload_encoder, unload_tokenizer
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.stages.qdrant.load import LOAD
from lastro.settings import EmbeddingSettings

# With fewer conversations, the stores are small enough to sit beside the tokenizer.
MANY = 1000


class _RememberedCounts:
    """A tokenizer that caches its counts, so that the real one can be unloaded before loading begins."""

    def __init__(self, settings: EmbeddingSettings) -> None:
        self._settings = settings
        self._counts: dict[bytes, int] = {}
        tokenizer = load_tokenizer(settings)
        self.name, self.window, self.by_unit = tokenizer.name, tokenizer.window, tokenizer.by_unit

    def count(self, text: str) -> int:
        key = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()
        if key not in self._counts:
            self._counts[key] = load_tokenizer(self._settings).count(text)
        return self._counts[key]


def index_pairs(workspace: Workspace, slugs: Sequence[str], report: Report, force: bool = False) -> None:
    embedding = workspace.settings.embedding
    # The estimate that stands in for an unavailable model has another name, and takes no memory.
    if remembering := len(slugs) >= MANY and workspace.tokenizer.name == embedding.model:
        workspace.tokenizer = _RememberedCounts(embedding)
    run_stages(workspace, [EMBED], slugs, report, force)
    unload_encoder()
    if remembering:
        unload_tokenizer()
    run_stages(workspace, [LOAD], slugs, report, force)
    workspace.close_store()
    if remembering:
        del workspace.tokenizer
        unload_tokenizer()
