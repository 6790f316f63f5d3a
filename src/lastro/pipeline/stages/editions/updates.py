"""Tells which of the vault's documents are superseded, and what an update of a statute changed."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel

from lastro.editions.changes import Changes, compare
from lastro.editions.choice import Copy, is_later, supersedes
from lastro.editions.dates import shown
from lastro.errors import InputError, StoreError
from lastro.messages import Message
from lastro.pipeline.engine.report import Report, a_few
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.views.edition_fields import EDITION, copy_of
from lastro.pipeline.views.statute_texts import citation_id
from lastro.stores import Selection
from lastro.vault.manifest import Edition
from lastro.vault.naming import fingerprint

# The ledger's name for the updates that a run has told of.
_TOLD = "updates"
_ALL = 10**6
_CODES = {
    "changed": "current.changed",
    "added": "current.added",
    "revoked": "current.revoked",
    "missing": "current.missing",
}

log = logging.getLogger(__name__)


How = Literal["changed", "added", "revoked", "missing"]


class Standing(NamedTuple):
    """A document beside the other copies of its law, or editions of its book."""

    # The latest of those that stand for all of it.
    superseded_by: str | None
    # For people: that, what is superseded only in part, and the ties.
    notes: list[str]


class ArticleChange(BaseModel):
    # As documents cite it, or its key if the statute has no id.
    id: str
    # `54-A`
    article: str
    change: How
    cited_by: list[str] = []


class StatuteUpdate(BaseModel):
    """What a statute's text changed from the one before it."""

    document: str
    # What it is compared with: an earlier copy, or else a kept version of its own file.
    earlier_document: str | None = None
    earlier_version: int | None = None
    articles: list[ArticleChange]

    def summary(self) -> Message:
        names = {how: [one.article for one in self.articles if one.change == how] for how in _CODES}
        citing = sorted({slug for one in self.articles for slug in one.cited_by})
        before = self.earlier_document or Message("current.its_version", number=self.earlier_version)
        if not self.articles:
            return Message("current.no_article_changed", slug=self.document, before=before)
        parts = [
            Message(_CODES[how], n=len(each), articles=a_few(each)) for how, each in names.items() if each
        ]
        cited = (
            Message("current.cited_by", documents=a_few(citing))
            if citing
            else Message("current.cited_by_none")
        )
        return Message("current.updated", slug=self.document, before=before, parts=parts, cited=cited)


class Shelf:
    """The vault's copies and editions, by work.

    >>> Shelf(workspace).standing("codigo-civil-2016").superseded_by
    'codigo-civil-planalto'
    """

    def __init__(self, workspace: Workspace, among: Iterable[str] | None = None) -> None:
        """A caller that knows which documents are of the works that it will ask about spares the others."""
        self._workspace = workspace
        self._editions: dict[str, Sequence[Edition]] = {}
        self._works: dict[str, dict[str, Edition]] = defaultdict(dict)
        for head in workspace.state.heads(among):
            self._editions[head.slug] = () if head.removed else head.editions
            for edition in self._editions[head.slug]:
                self._works[edition.work][head.slug] = edition

    def standing(self, slug: str) -> Standing:
        superseded_by, notes = None, list[str]()
        for edition in self._editions.get(slug, ()):
            own = copy_of(slug, edition)
            others = [copy_of(*one) for one in self._works[edition.work].items() if one[0] != slug]
            others.sort(key=lambda copy: (copy.edition, copy.date, copy.document), reverse=True)
            if later := next((copy for copy in others if supersedes(copy, own)), None):
                superseded_by = later.document if len(self._editions[slug]) == 1 else None
                notes.append(_superseded(own, later))
            elif newer := [copy.document for copy in others if is_later(copy, own)]:
                code = "current.edition_in_part" if own.is_book else "current.copy_in_part"
                notes.append(Message(code, slug=slug, later=a_few(newer)))
            elif tied := [copy.document for copy in others if self._is_in_doubt(own, copy)]:
                code = "current.editions_tie" if own.is_book else "current.copies_tie"
                notes.append(Message(code, slugs=a_few(sorted([slug, *tied]))))
        return Standing(superseded_by, notes)

    def _is_in_doubt(self, own: Copy, other: Copy) -> bool:
        """Two files of one edition are no doubt, and nor are two copies that word nothing differently."""
        if is_later(own, other):
            return False
        if own.is_book:
            return (own.edition, own.date) != (other.edition, other.date)
        if len({self._works[own.work][copy.document].wording for copy in (own, other)}) == 1:
            return False
        ours, theirs = (self._wordings(copy.document, own.work) for copy in (own, other))
        return any(theirs.get(key, wording) != wording for key, wording in ours.items())

    def updates(self, slug: str) -> list[StatuteUpdate]:
        """Against its own last version, and against the latest of the earlier copies."""
        return [update for edition in self._editions.get(slug, ()) for update in self._updates(slug, edition)]

    def related(self, slugs: Iterable[str]) -> list[str]:
        """Those of the documents that are of a work, and the other copies of those works."""
        works = {edition.work for slug in slugs for edition in self._editions.get(slug, ())}
        return sorted({slug for work in works for slug in self._works[work]})

    def state_of(self, slug: str) -> str:
        """A fingerprint of all that is said of the document."""
        return fingerprint(
            [
                (one.model_dump_json(), self._earlier(slug, one), [str(n) for n in self.standing(slug).notes])
                for one in self._editions[slug]
            ]
        )

    def _earlier(self, slug: str, edition: Edition) -> str | None:
        own = copy_of(slug, edition)
        earlier = [c for one in self._works[edition.work].items() if is_later(own, c := copy_of(*one))]
        if edition.is_book or not earlier:
            return None
        is_whole = {slug: not one.is_excerpt for slug, one in self._works[edition.work].items()}
        return max(earlier, key=lambda copy: (is_whole[copy.document], copy.date, copy.document)).document

    def _updates(self, slug: str, edition: Edition) -> Iterator[StatuteUpdate]:
        if update := edition.update:
            changes = Changes(update.changed, update.added, update.revoked, update.missing)
            articles = self._cited(edition, changes)
            yield StatuteUpdate(document=slug, earlier_version=update.version, articles=articles)
        if earlier := self._earlier(slug, edition):
            old, new = (self._wordings(one, edition.work) for one in (earlier, slug))
            changes = compare(old, new, self._works[edition.work][earlier].is_excerpt, edition.is_excerpt)
            yield StatuteUpdate(
                document=slug, earlier_document=earlier, articles=self._cited(edition, changes)
            )

    def _wordings(self, slug: str, work: str) -> dict[str, str]:
        entries = self._workspace.vault.manifest(slug).chunks
        bases = (entry.annotations[EDITION].basis for entry in entries if EDITION in entry.annotations)
        units = (unit for basis in bases if basis.get("work") == work for unit in basis.get("units", ()))
        return {
            key: unit["copy"]["wording"] for unit in units for key in unit.get("keys", ()) if "art-" in key
        }

    def _cited(self, edition: Edition, changes: Changes) -> list[ArticleChange]:
        store, law = self._workspace.store, edition.law
        articles = [
            ArticleChange(id=citation_id(law, key) if law else key, article=_label(key), change=change)
            for change, keys in zip(get_args(How), changes, strict=True)
            for key in keys
        ]
        # A statute's references to itself, or those of another town's law of its number, are no citations.
        namesakes = {slug for slug, own in self._editions.items() if any(one.law == law for one in own)}
        for article in articles if law else ():
            citing = store.count_by("document", Selection({"cites": [article.id]}), _ALL)
            article.cited_by = sorted(set(map(str, citing)) - namesakes)
        return articles


def _superseded(own: Copy, later: Copy) -> Message:
    if own.is_book:
        return Message("current.edition_superseded", slug=own.document, later=later.document)
    dates = {"own": own.date and shown(own.date), "undated": not own.date, "date": shown(later.date)}
    return Message("current.copy_superseded", slug=own.document, later=later.document, **dates)


def _label(key: str) -> str:
    """`1.358-A`, or `ADCT 5`."""
    act, _, number = key.partition("~")[0].rpartition("art-")
    digits, dash, letters = number.partition("-")
    dotted = f"{int(digits):,}".replace(",", ".") if digits.isdigit() else digits
    return f"{act.upper().replace(':', ' ')}{dotted}{dash}{letters.upper()}"


def note_updates(workspace: Workspace, report: Report) -> None:
    """Tells, once, of each copy that is now superseded and of what each update changed."""
    # A run that changed nothing has nothing new to tell, and one that failed may lack a store.
    if not any(result.done for result in report.stages.values()):
        return
    try:
        if any(head.editions for head in workspace.state.heads(report.documents)):
            _note_updates(workspace, report)
    except (InputError, StoreError) as error:
        log.debug("The stage that needs it reports this, and a later run tells of the updates: %s", error)


def _note_updates(workspace: Workspace, report: Report) -> None:
    shelf = Shelf(workspace)
    slugs = shelf.related(report.documents)
    told = workspace.ledger.marks(_TOLD, slugs)
    news = {slug: state for slug in slugs if (state := shelf.state_of(slug)) != told.get(slug)}
    for slug in news:
        for note in (*shelf.standing(slug).notes, *(update.summary() for update in shelf.updates(slug))):
            report.note(note)
    if news:
        workspace.ledger.mark(_TOLD, news)
