"""Weighs a query's words: a long question's last ask counts most, and lay terms gain their legal wording."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from lastro.chunking.sentences import sentence_starts
from lastro.embedding.keywords import PAIR_WEIGHT, keyword_vector, terms
from lastro.model import KeywordVector
from lastro.search.glossary import Expansion, expansions
from lastro.settings import Settings

# From this many terms, a query of several sentences is a case followed by a question about it.
LONG_TERMS = 20
ASKED_WEIGHT = 3.0
# A statute's own words for what a person means are better evidence than the person's.
ADDED_WEIGHT = 1.7
# In a query of more words than this, the person's own say more, and a lay term is less of what is asked.
TERSE_TERMS = 6
# Each word of a wording of n words has that weight over n to this power.
LENGTH_DAMPING = 0.25
# In a long story, many of the glossary's terms are only incidents.
ADDED_WEIGHT_IN_A_CASE = 0.85
# A closing sentence with no more terms than this, such as "Justifique sua resposta", asks nothing itself.
_FEW_TERMS = 3
# The court or the class of a citation, as in `REsp 1.234` and `Súmula 7/STJ`, is a name and not a lay term.
_BESIDE_A_NUMBER = re.compile(r"\b[A-Z]\w*[A-Z]\w*(?: n\W{0,2}[ºo]?)? ?\d|\d(?:/| d[ao] )[A-Z]{2,}")

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class WeighedQuery:
    """
    Attributes:
        weights: Of each term that was typed.
        added: The glossary's wordings for its words.
        keywords: The vector of both.
    """

    text: str
    weights: dict[str, float]
    added: list[Expansion]
    keywords: KeywordVector
    is_long: bool

    @property
    def to_embed(self) -> str:
        """What the model reads. A long question has words enough."""
        if self.is_long or not self.added:
            return self.text
        return f"{self.text} ({'; '.join(one.wording for one in self.added)})"


def weigh(text: str, settings: Settings) -> WeighedQuery:
    typed = terms(text)
    asked = _asked(text) if len(typed) >= LONG_TERMS else ""
    weights = dict.fromkeys(typed, 1.0) | dict.fromkeys(terms(asked), ASKED_WEIGHT)
    pairs = dict.fromkeys(pairwise(typed), PAIR_WEIGHT)
    pairs |= dict.fromkeys(pairwise(terms(asked)), PAIR_WEIGHT * ASKED_WEIGHT)
    added = expansions(_BESIDE_A_NUMBER.sub(" . ", text), settings) if settings.search.glossary else []
    words = dict(weights)
    for one in added:
        weight = ADDED_WEIGHT * TERSE_TERMS / max(len(weights), TERSE_TERMS)
        if asked:
            weight = ADDED_WEIGHT_IN_A_CASE * (ASKED_WEIGHT if one.term in asked else 1)
        weight /= max(len(set(terms(one.wording))), 1) ** LENGTH_DAMPING
        for phrase in phrases_of(one):
            _raise_to(words, phrase, weight)
            _raise_to(pairs, pairwise(phrase), PAIR_WEIGHT * weight)
    legal = {term for one in added for term in terms(one.wording)}
    if added and weights.keys() <= {term for one in added for term in terms(one.term)} - legal:
        # Whoever types only a term that the law does not use wants first a text that has that very term.
        _raise_to(words, weights, sum(words[term] for term in legal) / len(weights))
    return WeighedQuery(text, weights, added, keyword_vector(words, pairs), bool(asked))


def phrases_of(added: Expansion) -> list[list[str]]:
    """The terms of each of its wordings."""
    return [terms(phrase) for phrase in added.wording.split("; ")]


def _asked(text: str) -> str:
    """The sentences that ask, or else the last that says something. Empty if that is all of the text."""
    starts = sorted(
        {0, *sentence_starts(text, 0, len(text)), *(m.end() for m in re.finditer(r"[?\n]", text))}
    )
    sentences = [text[start:end] for start, end in pairwise([*starts, len(text)]) if text[start:end].strip()]
    asking = [sentence for sentence in sentences if "?" in sentence]
    asking = asking or [sentence for sentence in sentences if len(terms(sentence)) > _FEW_TERMS][-1:]
    asked = " ".join(asking)
    return asked if len(terms(text)) - len(terms(asked)) > _FEW_TERMS else ""


def _raise_to(weights: dict[Key, float], keys: Iterable[Key], least: float) -> None:
    for key in keys:
        weights[key] = max(weights.get(key, 0), least)
