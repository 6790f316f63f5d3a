"""Judges a pair by what it may hold, and not by what the masker knows: a word or a number found nowhere else.

A rare word or a long number that a pair repeats from its conversation, and that no other conversation has,
may be someone's name or account. The pair waits for a person's review.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from lastro.conversations.masking import REDACTED
from lastro.conversations.replies import Pair
from lastro.privacy.findings import merged, replaced
from lastro.privacy.public_numbers import digits_of
from lastro.privacy.rare_terms import rare_terms
from lastro.privacy.scan import Scan

# As `held_back` lists it.
RARE = "rare"


def echoed_terms(pairs: Iterable[Pair], conversation: str) -> frozenset[str]:
    """The pairs' rare words and long numbers that come from the raw conversation, and not from the model."""
    terms = {term for pair in pairs for term, _ in rare_terms(_text_of(pair))}
    if not terms:
        return frozenset()
    words, digits = Scan(conversation).vocabulary, digits_of(conversation)
    return frozenset(term for term in terms if term in (digits if term.isdigit() else words))


def held_for(pair: Pair, suspects: Collection[str]) -> Pair:
    """The pair, held back if it has one of these terms.

    Its question and answer stay whole, as the term may be harmless and the reviewer must see it. The other
    fields lose it, as they reach the manifest and the file's name.
    """

    def clean(text: str) -> str:
        found = merged(place for term, place in rare_terms(text) if term in suspects)
        return replaced(text, found, lambda _: REDACTED)

    if not suspects or clean(text := _text_of(pair)) == text:
        return pair
    return replace(
        pair,
        title=clean(pair.title),
        category=clean(pair.category),
        tags=tuple(tag for tag in pair.tags if clean(tag) == tag),
        held_back=(*pair.held_back, RARE),
    )


def _text_of(pair: Pair) -> str:
    text = "\n".join([pair.title, pair.question, pair.answer, pair.category, *pair.tags, *pair.links])
    return text.replace(REDACTED, " ")
