"""Revises a citation's verdict by what its wording shows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from lastro.citations.holdings import AWAITS_SUPPORT
from lastro.citations.results import Citation, Grade
from lastro.messages import Message


def revised(citation: Citation, grade: Grade, reason: Message) -> Citation:
    """A worse grade replaces the citation's and leads its reason. A better one only adds to the reason."""
    if get_args(Grade).index(grade) <= citation.severity:
        if set(_sentences(reason)) <= set(_sentences(citation.reason)):
            return citation
        if grade != "valid":
            citation = _settled(citation)
        return replace(citation, reason=citation.reason.then(reason))
    citation = _settled(citation)
    old = citation.reason
    notes = [
        note for note in (Message(old.code, **old.params), *old.notes) if note.code != "quotations.faithful"
    ]
    verdict = "unverified" if grade == "suspect" else grade
    return replace(citation, verdict=verdict, suspect=grade == "suspect", reason=reason.then(*notes))


def _sentences(reason: Message) -> Iterator[Message]:
    yield Message(reason.code, **reason.params)
    for note in reason.notes:
        yield from _sentences(note)


def _settled(citation: Citation) -> Citation:
    """No longer one that an LLM's support of its holding would make valid."""
    return replace(
        citation, facts={name: fact for name, fact in citation.facts.items() if name != AWAITS_SUPPORT}
    )
