"""Tokenizes a few texts with an excerpt of a byte-level BPE vocabulary, which takes seconds to load whole.

Every token of a text, and every merge on the way to it, is a substring of the text. So a vocabulary that has
those substrings gives exactly the full vocabulary's tokens.
"""

import io
import json
import zipfile
from bisect import bisect_left
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import tokenizers

# Raise it with any change to what `index` makes.
RECIPE = "indexed 1"
# Work is counted in characters looked up and entries compiled. This much is a third of a full load.
MOST_WORK = 200_000
WORK_OF_COMPILING = 1_500

# A byte-level vocabulary spells a visible byte as itself, and the others as the letters from U+0100 on.
_INVISIBLE = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_SPELLING = {byte: 0x100 + place for place, byte in enumerate(_INVISIBLE)}


def index(file: Path) -> bytes:
    """What `load` reads, from a `tokenizer.json`. It is empty for any other kind of vocabulary."""
    spec = json.loads(file.read_bytes())
    if not _matches_bytes(spec):
        return b""
    vocabulary, merges = spec["model"].pop("vocab"), spec["model"].pop("merges")
    tokens = sorted(vocabulary)
    place = {token: number for number, token in enumerate(tokens)}
    built = io.BytesIO()
    np.savez(
        built,
        spec=np.frombuffer(json.dumps(spec).encode(), np.uint8),
        tokens=np.frombuffer("\n".join(tokens).encode(), np.uint8),
        ids=np.array([vocabulary[token] for token in tokens], np.int32),
        merged=np.array([place[left + right] for left, right in merges], np.int32),
        joints=np.array([len(left) for left, _ in merges], np.int16),
    )
    return built.getvalue()


def _matches_bytes(spec: dict[str, Any]) -> bool:
    """Whether the tokens are pieces of the text's own bytes, with nothing added or changed."""
    match spec:
        case {
            "normalizer": None,
            "pre_tokenizer": {
                "pretokenizers": [{"type": "Split"}, {"type": "ByteLevel", "add_prefix_space": False}]
            },
            "model": {
                "type": "BPE",
                "continuing_subword_prefix": None,
                "end_of_word_suffix": None,
                "merges": [[_, _], *_],
            },
        }:
            return True
    return False


def load(built: Path) -> "Excerpt | None":
    return Excerpt(built) if built.stat().st_size else None


class Excerpt:
    """A vocabulary that grows with the texts that it is asked to cover. It is thread-safe."""

    def __init__(self, built: Path) -> None:
        try:
            with np.load(built) as saved:
                self._spec = json.loads(saved["spec"].tobytes())
                self._tokens = saved["tokens"].tobytes().decode().split("\n")
                self._ids, self._merged, self._joints = saved["ids"], saved["merged"], saved["joints"]
        except zipfile.BadZipFile as error:
            raise ValueError(str(error)) from error
        self._kept = self._found_in("".join(map(chr, range(256))))
        self._tokenizer: tokenizers.CompiledTokenizer | None = None
        self._work = 0
        self._growing = Lock()

    def ids(self, text: str, special: bool, cut: tokenizers.Truncation | None) -> list[int] | None:
        """None once the full vocabulary has become the cheaper."""
        with self._growing:
            self._work += len(text)
            if self._work > MOST_WORK:
                return None
            found = self._found_in(text.encode().decode("latin-1"))
            if self._tokenizer is None or not found <= self._kept:
                self._kept |= found
                self._tokenizer = self._compile()
                self._work += WORK_OF_COMPILING + len(self._kept)
            return self._tokenizer.encode(text, add_special_tokens=special, padding=None, truncation=cut).ids

    def _found_in(self, raw: str) -> set[int]:
        """The places of the tokens that occur in the bytes, each of which is given as a character."""
        spelt, tokens, found = raw.translate(_SPELLING), self._tokens, set()
        for start in range(len(spelt)):
            place = 0
            for stop in range(start + 1, len(spelt) + 1):
                place = bisect_left(tokens, piece := spelt[start:stop], place)
                if place == len(tokens) or not tokens[place].startswith(piece):
                    break
                if tokens[place] == piece:
                    found.add(place)
        return found

    def _compile(self) -> tokenizers.CompiledTokenizer:
        places, kept = list(self._kept), np.zeros(len(self._tokens), dtype=bool)
        kept[places] = True
        vocabulary = dict(
            zip((self._tokens[place] for place in places), self._ids[places].tolist(), strict=True)
        )
        # An added token that the vocabulary lacks would be numbered from the excerpt's size.
        vocabulary |= {token["content"]: token["id"] for token in self._spec["added_tokens"]}
        ranks = np.flatnonzero(kept[self._merged])
        merges = [
            (self._tokens[place][:joint], self._tokens[place][joint:])
            for place, joint in zip(self._merged[ranks].tolist(), self._joints[ranks].tolist(), strict=True)
        ]
        spec = self._spec | {"model": self._spec["model"] | {"vocab": vocabulary, "merges": merges}}
        return tokenizers.Tokenizer.from_str(json.dumps(spec)).compile()
