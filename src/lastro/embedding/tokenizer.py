"""The model's own tokenizer: measures text, and turns it into the ids that the network reads."""

import re
from functools import lru_cache
from threading import Lock

import tokenizers

from lastro.embedding.files import require
from lastro.embedding.model_cache import load_build
from lastro.embedding.model_config import UNIT_TOKENS, Description
from lastro.embedding.small_vocabulary import RECIPE, abridge, load_abridged

SPACE = re.compile("[ \n]")
BEYOND_LATIN = re.compile(r"[^\0-\u024f\u2010-\u2027]")
REMEMBERED_WORDS = 50_000
PROBE = " Art. 5º  São deveres:\n\n I - pagar, em 10 (dez) dias, a multa de que trata o § 2º.\n"


class ModelTokenizer:
    """A model's tokenizer. It is thread-safe, and loads the full vocabulary only when a text needs it."""

    def __init__(self, description: Description) -> None:
        self.name = description.model
        self._file = require(self.name, "tokenizer.json")
        self._abridged = load_build(self.name, self._file, RECIPE, lambda: abridge(self._file), load_abridged)
        self._full: tokenizers.CompiledTokenizer | None = None
        self._loading_full = Lock()
        self._lowercase = description.lowercase
        self._max_tokens = description.max_tokens
        self.by_unit = description.by_unit
        window = min(description.max_tokens, UNIT_TOKENS) if self.by_unit else description.max_tokens
        self.window = window - len(self.ids(""))
        # Most tokenizers part a text at its spaces first. Then a word has one count, and words repeat.
        self._count_word = lru_cache(REMEMBERED_WORDS)(self._count)
        self._by_word = self._count(PROBE) == sum(map(self._count, SPACE.split(PROBE)))

    def count(self, text: str) -> int:
        return sum(map(self._count_word, SPACE.split(text))) if self._by_word else self._count(text)

    def _count(self, text: str) -> int:
        text = self._prepare(text)
        ids = _bare_ids(self._abridged.tokenizer, text)
        return len(ids if self._abridged.foreign.isdisjoint(ids) else _bare_ids(self._load_full(), text))

    def ids(self, text: str, *, keep_end: bool = False) -> list[int]:
        """The text's token ids, with the special tokens, truncated to what the model reads."""
        text = self._prepare(text)
        abridged = self._abridged
        cut = tokenizers.Truncation(self._max_tokens, direction="left" if keep_end else "right")
        # Judged on the whole text: a letter just past the window can change the tokens before it.
        if not BEYOND_LATIN.search(text) or abridged.foreign.isdisjoint(_bare_ids(abridged.tokenizer, text)):
            return abridged.translate(abridged.tokenizer.encode(text, padding=None, truncation=cut).ids)
        return self._load_full().encode(text, padding=None, truncation=cut).ids

    def _prepare(self, text: str) -> str:
        # Undecodable bytes of a command line arrive as lone surrogates, which the tokenizer refuses.
        text = text.encode(errors="replace").decode()
        return text.lower() if self._lowercase else text

    def _load_full(self) -> tokenizers.CompiledTokenizer:
        with self._loading_full:
            if self._full is None:
                self._full = tokenizers.Tokenizer.from_file(self._file).compile()
            return self._full


def _bare_ids(tokenizer: tokenizers.CompiledTokenizer, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
