"""Looks a wording or a book up in a vault, by the ids that the verify stage recorded in the manifests."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from functools import cached_property, partial

from lastro.citations import day_given, load_reference
from lastro.citations.find.courts import own_court
from lastro.citations.folding import Folded
from lastro.citations.ids import CONSTITUTION, SEPARATOR, TRANSITIONAL_ACT
from lastro.citations.series import SERIES, entries_in
from lastro.citations.sources import NO_LIBRARY, Book, Library, Wording
from lastro.errors import LastroError
from lastro.folders import View
from lastro.messages import Message, message_of
from lastro.pipeline.engine.state import StateIndex
from lastro.pipeline.sources.statute_files import COPIED
from lastro.pipeline.views.legal_texts import articles_in, as_in_source, legal_ids, wording_of
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.folders import folders_of
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault

# A decision with none of these parts is only a headnote, as the STJ's records are.
_REASONING = ("voto", "relat", "fundamenta", "senten", "decis")

log = logging.getLogger(__name__)


def open_library(settings: Settings, for_model: bool, view: View) -> Library:
    with _passing_over():
        if (vault := Vault(settings)).exists:
            return _VaultLibrary(settings, vault, for_model, view)
    return NO_LIBRARY


class _VaultLibrary:
    def __init__(self, settings: Settings, vault: Vault, for_model: bool, view: View) -> None:
        self._settings, self._vault, self._for_model = settings, vault, for_model
        self._view = view
        self._reference = load_reference(settings)
        # By slug, the id and the Markdown of all that a document words.
        self._read: dict[str, tuple[Manifest, list[tuple[str, str]]]] = {}

    def wordings(self, id: str) -> Sequence[Wording]:
        whole = id.partition(SEPARATOR)[0]
        whole = whole.rpartition("-")[0] if whole.startswith(SERIES) else whole
        slugs = self._slugs.get(whole, []) + (self._slugs.get(CONSTITUTION, []) * (whole == TRANSITIONAL_ACT))
        found: list[Wording] = []
        for slug in slugs:
            with _passing_over():
                found += self._wordings_in(slug, id)
        return found

    def books(self) -> Sequence[Book]:
        return self._books

    def text_of(self, book: Book) -> str:
        with _passing_over():
            document = Document(self._vault, self._vault.manifest(book.slug))
            return as_in_source(document)[0]
        return ""

    @cached_property
    def _books(self) -> list[Book]:
        # An article or a chapter is too short to be taken for a book, but is cited as one.
        works = (head for head in self._heads if head.kind == "book" or (head.kind == "text" and head.author))
        books = (head for head in works if not head.legal_ids)
        return [Book(head.slug, head.title, head.author) for head in books if self._is_shown(head)]

    @cached_property
    def _heads(self) -> list[Manifest]:
        heads: list[Manifest] = []
        with closing(StateIndex(self._settings, self._vault)) as state:
            for slug in self._vault.slugs():
                with _passing_over():
                    head: Manifest = state.peek_head(slug)
                    if (
                        head.removed
                        or head.conversation
                        or not self._view.shows(folders_of(self._vault, head))
                    ):
                        continue
                    if head.legal_ids is None:  # no ingest has verified it since an upgrade
                        text = self._vault.full_text(slug) or ""
                        head = head.but(legal_ids=legal_ids(head, text, self._reference))
                    heads.append(head)
        return heads

    @cached_property
    def _slugs(self) -> dict[str, list[str]]:
        """By law, series, or case with no appeal."""
        slugs = defaultdict(list)
        for head in self._heads:
            for whole in {id.partition(SEPARATOR)[0] for id in head.legal_ids or ()}:
                slugs[whole].append(head.slug)
        return slugs

    def _is_shown(self, manifest: Manifest) -> bool:
        if not self._for_model:
            return True
        from lastro.pipeline.views.withholding import Withholding  # which loads the readers

        with _passing_over():
            return not Withholding(self._settings).reason(manifest)
        return False

    def _wordings_in(self, slug: str, id: str) -> Iterator[Wording]:
        if slug not in self._read:
            manifest = self._vault.manifest(slug)
            is_there = not manifest.removed and self._is_shown(manifest)
            self._read[slug] = manifest, list(self._texts(manifest)) if is_there else []
        manifest, texts = self._read[slug]
        wording = partial(Wording, origin=slug, copied=_copied(manifest), in_vault=True)
        for own, text in texts:
            if manifest.kind == "decision" and id in (own, own.partition(SEPARATOR)[0]):
                court, is_headnote = own_court(Folded(text)), _is_headnote(manifest)
                yield wording(own, wording_of(text), court=court, is_headnote=is_headnote)
            elif id == own:
                yield wording(own, wording_of(text, is_article=not own.startswith(SERIES)))

    def _texts(self, manifest: Manifest) -> Iterator[tuple[str, str]]:
        """The ids are told again, as a run may have read a new version and not yet verified it."""
        text, chunks = as_in_source(Document(self._vault, manifest))
        for id in legal_ids(manifest, text, self._reference):
            if id.startswith(SERIES):
                yield from entries_in(text, id)
            elif manifest.kind == "decision":
                yield id, text
            else:
                yield from articles_in(manifest, chunks, id)


def _copied(manifest: Manifest) -> date | None:
    with suppress(ValueError):  # most sources do not say
        return day_given(manifest.extraction.metadata.get(COPIED))
    return None


def _is_headnote(manifest: Manifest) -> bool:
    parts = {name.lower() for entry in manifest.chunks for unit in entry.units for name in unit.path[:1]}
    return "ementa" in parts and not any(part.startswith(_REASONING) for part in parts)


@contextmanager
def _passing_over() -> Iterator[None]:
    """What cannot be read leaves its quotations unchecked, and the rest of the text is still verified."""
    try:
        yield
    except FileNotFoundError as error:
        log.debug("A run has just deleted it: %s", error)
    except (LastroError, OSError) as error:
        log.warning("%s", Message("vault.not_in_library", error=message_of(error)))
