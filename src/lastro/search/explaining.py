"""Adds to a hit's `why` the words, the glossary's wordings and the tags by which it matched."""

from collections.abc import Sequence, Set
from dataclasses import asdict

from lastro.embedding.keywords import terms
from lastro.model import SUBJECT_FIELDS, Hit
from lastro.search.glossary import Expansion
from lastro.search.matches import matched_spans
from lastro.search.weighing import WeighedQuery, phrases_of
from lastro.settings import Settings

# A hit has a wording of the glossary if it has this share of its words.
OF_A_WORDING = 0.6


def explain(hits: Sequence[Hit], query: WeighedQuery, settings: Settings) -> None:
    typed = set(query.weights)
    wanted = typed.union(*(phrase for one in query.added for phrase in phrases_of(one)))
    for hit in hits:
        matches = matched_spans(hit.text, wanted)
        added = wordings_in(set(matches.values()) | set(terms(hit.title) if query.added else ()), query)
        shown = typed.union(*(phrase for one in added for phrase in phrases_of(one)))
        spans = [[*span] for span, term in matches.items() if term in shown]
        words = list(dict.fromkeys(hit.text[start:end].lower() for start, end in spans))
        optional = {"added": list(map(asdict, added)), "tags": matching_tags(hit, wanted, settings)}
        hit.metadata["why"] |= {"words": words, "spans": spans} | {k: v for k, v in optional.items() if v}


def wordings_in(present: Set[str], query: WeighedQuery) -> list[Expansion]:
    """Those of the query's added wordings that a text with these terms has."""
    return [
        one
        for one in query.added
        if any(
            len(present & set(phrase)) >= OF_A_WORDING * len(set(phrase)) > 0 for phrase in phrases_of(one)
        )
    ]


def matching_tags(hit: Hit, wanted: Set[str], settings: Settings) -> list[str]:
    """Those that the query has whole, in any spelling."""
    if not any(map(hit.metadata.get, SUBJECT_FIELDS)):
        return []
    from lastro.enrichment import load_vocabulary, tag_spellings

    return [
        tag
        for tag, spellings in tag_spellings(hit.metadata, load_vocabulary(settings)).items()
        if any(set() < set(terms(spelling)) <= wanted for spelling in spellings)
    ]
