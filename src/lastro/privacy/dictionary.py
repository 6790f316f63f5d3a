"""pyspellchecker's word list of a language, folded and packed for asking whether it has a word.

As a set of strings, the Portuguese list would take over 50 MB, and its own loader several times as long.
"""

import gzip
import re
from functools import cache
from importlib.resources import files

from lastro.accents import fold

_KEY = 4
# The lines that begin with the same letters, or a word shorter than those.
_BUCKET = re.compile(rf"\n(?:(.{{{_KEY}}}).*+(?>(?:\n\1.*+)*)|.+)")


class Dictionary:
    def __init__(self, language: str) -> None:
        packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
        latin = gzip.decompress(packed).decode().encode("latin-1", "ignore")
        folding = fold(bytes(range(256)).decode("latin-1")).encode("latin-1", "replace")
        # A JSON object of counts becomes a word a line.
        lines = latin.replace(b",", b"\n").translate(folding, b'{}": 0123456789').decode("latin-1")
        self._buckets: dict[str, str] = {}
        for bucket in _BUCKET.finditer("\n" + lines.replace("\n\n", "\n")):
            key = bucket[1] or bucket[0][1:]
            self._buckets[key] = self._buckets.get(key, "\n") + bucket[0][1:] + "\n"

    def __contains__(self, word: str) -> bool:
        return f"\n{word}\n" in self._buckets.get(word[:_KEY], "")

    def has_start(self, letters: str) -> bool:
        """Whether a word begins with these letters, of which there must be four or more."""
        return f"\n{letters}" in self._buckets.get(letters[:_KEY], "")


dictionary = cache(Dictionary)
