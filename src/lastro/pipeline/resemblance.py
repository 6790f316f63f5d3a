"""Tells a new version of a text from another text, even from one made on the same template."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from lastro.vault.likeness import overlap

# The share of a document's wording that a file must keep to be its new version: at its path, and elsewhere.
KEPT_IN_PLACE = 0.3
KEPT_ELSEWHERE = 0.6
# Of a file of records or conversations, the share that must be the same as before.
SAME_ITEMS = 0.2
# Parties and case numbers are named in so many characters.
OPENING_CHARS = 3000
_CASE_NUMBER = re.compile(r"\d{7}-\d\d\.\d{4}\.\d\.\d\d\.\d{4}")


def is_new_version(old: str, new: str) -> bool:
    """For a text at the path of the old one: it keeps a good part of it, or is that text cut short."""
    shared = overlap(old, new)
    return shared.of_old >= KEPT_IN_PLACE or (shared.of_new >= 0.8 and shared.of_old >= 0.1)


def has_other_parties(old: str, new: str) -> bool:
    """Whether a person or a case in the opening gave way to another, as in contracts from one template."""
    from lastro.privacy import find_personal

    def only_in(text: str, other: str) -> set[str]:
        opening, elsewhere = text[:OPENING_CHARS], _letters(other[: 2 * OPENING_CHARS])
        found = (each for each in find_personal(opening) if each.kind in ("PESSOA", "CPF", "CNPJ"))
        named = [*(opening[each.start : each.end] for each in found), *_CASE_NUMBER.findall(opening)]
        return {name for name in map(_letters, named) if name not in elsewhere}

    def is_respelt(name: str, others: Iterable[str]) -> bool:
        # Two cases of one court share most of their digits, so a number may differ in one only.
        least = 1 - 1.5 / len(name) if name.isdigit() else 0.85
        return any(SequenceMatcher(None, name, other).ratio() >= least for other in others)

    gone, come = only_in(old, new), only_in(new, old)
    return any(not is_respelt(name, come) for name in gone) and any(not is_respelt(n, gone) for n in come)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
