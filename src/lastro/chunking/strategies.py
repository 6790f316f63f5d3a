"""The table of chunking strategies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lastro.chunking.auto import auto_chunks
from lastro.chunking.by_sentence import sentence_spans
from lastro.chunking.fixed import fixed_spans
from lastro.chunking.outline import outline_of
from lastro.chunking.semantic import Embed, semantic_spans
from lastro.chunking.spans import chunks_at
from lastro.chunking.structural import structural_chunks
from lastro.errors import ModelUnavailableError, UsageError
from lastro.messages import Message
from lastro.model import Chunk
from lastro.settings import ChunkingSettings

# Raise it whenever the same text and settings would give other chunks or passages.
CHUNKER_VERSION = 3
# The version from which a strategy's chunks are kept, if not the first. Raising it cuts every document again,
# at the users' cost. Otherwise a document is cut anew only when its text changes, or by `ingest --force`.
LAST_CHANGED = {"auto": 2}
CHARS_PER_TOKEN = 4

# `Text.document_starts`: where a reader saw each document of a case file begin.
Starts = tuple[int, ...]


@dataclass(frozen=True)
class Cutting:
    chunks: list[Chunk]
    # The strategies that did the cutting, and why, where they are not simply the one that was asked for.
    by: tuple[str, ...]
    because: str | None = None


def chunk_limit(settings: ChunkingSettings) -> int:
    """The most characters that a chunk may hold."""
    own = settings.fixed_tokens if settings.strategy == "fixed" else settings.chunk_tokens
    return min(own, settings.chunk_tokens) * CHARS_PER_TOKEN


def _auto(body: str, starts: Starts, settings: ChunkingSettings, _embed: Embed | None) -> Cutting:
    return Cutting(*auto_chunks(body, starts, chunk_limit(settings)))


def _structural(body: str, starts: Starts, settings: ChunkingSettings, _embed: Embed | None) -> Cutting:
    return Cutting(structural_chunks(body, outline_of(body, starts), chunk_limit(settings)), ("structural",))


def _sentence(body: str, starts: Starts, settings: ChunkingSettings, _embed: Embed | None) -> Cutting:
    return Cutting(chunks_at(body, starts, sentence_spans(body, chunk_limit(settings))), ("sentence",))


def _fixed(body: str, starts: Starts, settings: ChunkingSettings, _embed: Embed | None) -> Cutting:
    spans = fixed_spans(body, chunk_limit(settings), settings.fixed_overlap)
    return Cutting(chunks_at(body, starts, spans), ("fixed",))


def _semantic(body: str, starts: Starts, settings: ChunkingSettings, embed: Embed | None) -> Cutting:
    if embed is None:
        raise ValueError("The semantic strategy needs `embed`.")
    try:
        spans = semantic_spans(body, chunk_limit(settings), settings, embed)
    except ModelUnavailableError:
        chunks = _sentence(body, starts, settings, None).chunks
        return Cutting(chunks, ("sentence",), Message("runs.semantic_needs_model"))
    return Cutting(chunks_at(body, starts, spans), ("semantic",))


# From the one that we recommend to the one that costs most.
STRATEGIES: Mapping[str, Callable[[str, Starts, ChunkingSettings, Embed | None], Cutting]] = {
    "auto": _auto,
    "structural": _structural,
    "sentence": _sentence,
    "fixed": _fixed,
    "semantic": _semantic,
}


def require_strategy(name: str, where: str = "") -> None:
    if name not in STRATEGIES:
        raise UsageError(
            Message("setup.no_such_strategy", where=where, name=name, strategies=list(STRATEGIES))
        )


def cut_text(
    body: str, settings: ChunkingSettings, embed: Embed | None = None, starts: Starts = ()
) -> Cutting:
    """Exact slices of the text, in order, that leave out only white space. Only `fixed` ones overlap."""
    require_strategy(settings.strategy)
    return STRATEGIES[settings.strategy](body, starts, settings, embed)


def chunk_text(
    body: str, settings: ChunkingSettings, embed: Embed | None = None, starts: Starts = ()
) -> list[Chunk]:
    return cut_text(body, settings, embed, starts).chunks


def strategy_options(settings: ChunkingSettings) -> tuple[object, ...]:
    """All the settings that decide the chunks under this strategy, and no others, for fingerprints."""
    own = settings.model_dump(
        include={name for name in ChunkingSettings.model_fields if name.startswith(f"{settings.strategy}_")}
    )
    return settings.strategy, chunk_limit(settings), own, LAST_CHANGED.get(settings.strategy, 1)
