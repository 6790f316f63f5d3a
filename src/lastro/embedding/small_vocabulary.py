"""Abridges a multilingual vocabulary to the scripts of Brazilian documents, which loads four times as fast.

Words in other scripts are left out, and their single letters stay. So a text that could have matched one of
those words comes out with one of those letters, and any other text gets exactly the full vocabulary's tokens.
"""

import json
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

# Raise it with any change to what `abridge` makes.
RECIPE = "abridged 2"
# From Cyrillic to the Asian scripts, less symbols. Latin, and the Greek of formulas, are not foreign.
FOREIGN_LETTER = re.compile("[\u0400-\u1dff\u1f00-\u1fff\u2e80-\ud7ff]")
BEYOND_LATIN = re.compile(r"[^\0-\u024f\u2010-\u2027]")


@dataclass(frozen=True)
class Abridged:
    tokenizer: tokenizers.CompiledTokenizer
    # For each of its ids, the id in the full vocabulary. Empty if nothing was left out.
    full_ids: list[int]
    # The ids that show that a text needs the full vocabulary.
    foreign: frozenset[int]

    def ids(self, text: str, special: bool, cut: tokenizers.Truncation | None) -> list[int] | None:
        encode = partial(self.tokenizer.encode, text, padding=None)
        # Judged on the whole text: a letter just past the window can change the tokens before it.
        if BEYOND_LATIN.search(text) and not self.foreign.isdisjoint(encode(truncation=None).ids):
            return None
        ids = encode(add_special_tokens=special, truncation=cut).ids
        return [self.full_ids[token] for token in ids] if self.full_ids else ids


def abridge(file: Path) -> bytes:
    """What `load` reads, from a `tokenizer.json`."""
    tokenizers.Tokenizer.from_file(file)  # Refuses what is not a tokenizer.
    spec = json.loads(file.read_bytes())
    full_ids, foreign = _drop_foreign_words(spec) if _can_abridge(spec) else ([], [])
    # Nested as a string, which Python then need not parse.
    return json.dumps([json.dumps(spec, ensure_ascii=False), full_ids, foreign]).encode()


def load(built: Path) -> Abridged:
    spec, full_ids, foreign = json.loads(built.read_bytes())
    return Abridged(tokenizers.Tokenizer.from_str(spec).compile(), full_ids, frozenset(foreign))


def _can_abridge(spec: dict[str, Any]) -> bool:
    """Whether `_drop_foreign_words` can renumber every id of a tokenizer with this layout."""
    model = spec["model"]
    return (
        model.get("type") == "Unigram"
        and model.get("unk_id") is not None
        and "special_tokens" in (spec.get("post_processor") or {})
        and all(token["id"] < len(model["vocab"]) for token in spec["added_tokens"])
    )


def _drop_foreign_words(spec: dict[str, Any]) -> tuple[list[int], list[int]]:
    """Edits the spec. Returns the full ids of the pieces kept, and the new ids of the foreign letters."""
    model, specials = spec["model"], spec["post_processor"]["special_tokens"].values()
    pieces = [piece for piece, _ in model["vocab"]]
    letters = {piece for piece in pieces if FOREIGN_LETTER.fullmatch(piece)}
    added = {token["id"] for token in spec["added_tokens"]}
    kept = [
        old
        for old, piece in enumerate(pieces)
        if len(piece) == 1 or old in added or letters.isdisjoint(piece)
    ]
    new_ids = {old: new for new, old in enumerate(kept)}
    model["vocab"] = [model["vocab"][old] for old in kept]
    model["unk_id"] = new_ids[model["unk_id"]]
    for token in spec["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    for special in specials:
        special["ids"] = [new_ids[old] for old in special["ids"]]
    return kept, [new_ids[old] for old in kept if pieces[old] in letters]
