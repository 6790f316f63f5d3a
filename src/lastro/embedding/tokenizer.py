"""The model's own tokenizer: measures text, and turns it into the ids that the network reads."""

import re
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Protocol

import tokenizers

from lastro.embedding import small_vocabulary, vocabulary_excerpt
from lastro.embedding.files import require
from lastro.embedding.model_cache import load_build
from lastro.embedding.model_config import UNIT_TOKENS, Description

SPACE = re.compile("[ \n]")
REMEMBERED_WORDS = 50_000
PROBE = " Art. 5º  São deveres:\n\n I - pagar, em 10 (dez) dias, a multa de que trata o § 2º.\n"


class _Shortcut(Protocol):
    """A part of a vocabulary, which loads much faster than all of it."""

    def ids(self, text: str, special: bool, cut: tokenizers.Truncation | None) -> list[int] | None:
        """The ids that the full vocabulary would give, or None if the text needs it."""


def _shortcut(model: str, file: Path) -> _Shortcut:
    return load_build(
        model,
        file,
        vocabulary_excerpt.RECIPE,
        lambda: vocabulary_excerpt.index(file),
        vocabulary_excerpt.load,
    ) or load_build(
        model, file, small_vocabulary.RECIPE, lambda: small_vocabulary.abridge(file), small_vocabulary.load
    )


class ModelTokenizer:
    """A model's tokenizer. It is thread-safe, and loads the full vocabulary only when a text needs it."""

    def __init__(self, description: Description) -> None:
        self.name = description.model
        self._file = require(self.name, "tokenizer.json")
        self._shortcut = _shortcut(self.name, self._file)
        self._full: tokenizers.CompiledTokenizer | None = None
        self._loading_full = Lock()
        self._lowercase = description.lowercase
        self._max_tokens = description.max_tokens
        self._query_prompt, self._document_prompt = description.query_prompt, description.document_prompt
        self.by_unit = description.by_unit
        window = min(description.max_tokens, UNIT_TOKENS) if self.by_unit else description.max_tokens
        self.window = window - len(self.ids(""))
        # Some tokenizers part a text at its spaces first. Then a word has one count, and words repeat.
        self._count_word = lru_cache(REMEMBERED_WORDS)(self._count)
        apart = [token for word in SPACE.split(PROBE) for token in self._ids(word, special=False, cut=None)]
        self._by_word = apart == self._ids(PROBE, special=False, cut=None)

    def count(self, text: str) -> int:
        return sum(map(self._count_word, SPACE.split(text))) if self._by_word else self._count(text)

    def _count(self, text: str) -> int:
        return len(self._ids(text, special=False, cut=None))

    def ids(self, text: str) -> list[int]:
        """A document's token ids, with its prompt and the special tokens, as far as the model reads."""
        return self._ids(
            self._document_prompt + text, special=True, cut=tokenizers.Truncation(self._max_tokens)
        )

    def query_ids(self, text: str) -> list[int]:
        """As `ids`, but a query that is too long keeps its end, where the question is."""
        cut = tokenizers.Truncation(self._max_tokens, direction="left")
        ids = self._ids(self._query_prompt + text, special=True, cut=cut)
        if self._query_prompt and len(ids) == self._max_tokens:
            *opening, _closing = self._ids(self._query_prompt.rstrip(), special=True, cut=cut)
            ids[: len(opening)] = opening
        return ids

    def _ids(self, text: str, special: bool, cut: tokenizers.Truncation | None) -> list[int]:
        # Undecodable bytes of a command line arrive as lone surrogates, which the tokenizer refuses.
        text = text.encode(errors="replace").decode()
        text = text.lower() if self._lowercase else text
        if (ids := self._shortcut.ids(text, special, cut)) is not None:
            return ids
        return self._load_full().encode(text, add_special_tokens=special, padding=None, truncation=cut).ids

    def _load_full(self) -> tokenizers.CompiledTokenizer:
        with self._loading_full:
            if self._full is None:
                self._full = tokenizers.Tokenizer.from_file(self._file).compile()
            return self._full
