"""Masks search hits and quoted sources for an assistant, whose model runs at a vendor like any other."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from lastro.accents import fold
from lastro.answers.results import Answer
from lastro.citations.sources import Book, Library, Wording
from lastro.errors import LastroError
from lastro.model import Hit, Hits
from lastro.pipeline.views.quoting import parties_source, source_around, sources_around
from lastro.privacy.findings import Finding
from lastro.privacy.gate import Gate
from lastro.privacy.sources import Source, Values
from lastro.search.references import reference_of
from lastro.settings import Settings
from lastro.settings.embedding import EndpointModel
from lastro.vault.vault import Vault

# The fields that name a file or a document. One that holds a person's name becomes a single token.
NAMING = (
    "document",
    "source",
    "folder",
    "also_in",
    "superseded_by",
    "livro_arquivo_original",
    "knowledge_id",
    "chunk_id",
)
# A unit's id, a run of whose digits may look like a phone number.
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class MaskedHits:
    """Masks personal data in one session's hits. A value keeps its token, which later queries may use."""

    def __init__(self, settings: Settings) -> None:
        self._vault = Vault(settings)
        self._gate = Gate()
        self._lock = threading.Lock()

    def search(self, find: Callable[..., Hits], **asked: Any) -> dict[str, Any]:
        """Unmasks `asked`, calls `find` with it, and masks the hits. Offsets are in the unmasked text."""
        with self._lock:
            try:
                restored = self._gate.restore(asked)
                if self._would_leak(restored["query"]):
                    restored["mode"] = "keyword"
                hits = find(**restored)
                masked = list(map(self._masked_hit, hits))
                return {**self._masked("", hits.to_json() | {"hits": []}), "hits": masked}
            except LastroError as error:  # it can quote a filter's value
                raise LastroError(self._gate.mask(str(error))) from None

    def _would_leak(self, query: str) -> bool:
        """Whether an embeddings endpoint would get a value that only its document shows to be personal."""
        if not EndpointModel.named(self._vault.model or ""):
            return False
        return any(Values(self._gate.tokens.sent.values()).find(Gate().redact(query)))

    def ask(self, ask: Callable[..., Answer], **asked: Any) -> dict[str, Any]:
        """As `search`, for an answer. Other tools go on while its model writes."""
        with self._lock:
            asked = self._gate.restore(asked)
            asked["personal"] = [value for _, value in self._gate.tokens.sent.values()]
            if self._would_leak(asked["question"]):
                asked["mode"] = "keyword"
        try:
            answer = ask(**asked)
        except LastroError as error:
            with self._lock:
                raise LastroError(self._gate.mask(str(error))) from None
        with self._lock:
            hits = [source.hit for source in answer.sources]
            masked_hits = list(map(self._masked_hit, hits))
            self._gate.use([Source(answer.question), *sources_around(self._vault, hits)])
            unmasked = asdict(answer)
            for source in unmasked["sources"]:
                source["hit"] = None
            masked: dict[str, Any] = self._masked("answer", unmasked)
        for source, hit in zip(masked["sources"], masked_hits, strict=True):
            source["hit"] = hit
        for quotation in (each for statement in masked["statements"] for each in statement["quotations"]):
            hit = masked_hits[quotation["source"] - 1]
            quotation["reference"] = reference_of(Hit(**hit), quotation["pages"])
        return masked

    def library(self, library: Library, draft: str) -> Library:
        """The library with its texts masked as hits are, but for the values that the draft itself has."""
        return _MaskedLibrary(library, partial(self._masked_text, draft), self._masked_name)

    def _masked_text(self, draft: str, slug: str, text: str) -> str:
        with self._lock:
            self._gate.use([source_around(self._vault, slug, text, None)])
            masked: str = self._gate.mask(text)
            # Otherwise a faithful quotation of a name would differ from its source.
            known = fold(" ".join(draft.split()))
            for token, (_, value) in self._gate.tokens.sent.items():
                if re.search(rf"(?<!\w){re.escape(fold(value))}(?!\w)", known):
                    masked = masked.replace(token, value)
            return masked

    def _masked_name(self, slug: str) -> str:
        with self._lock:
            return str(self._masked("document", slug))

    def _masked_hit(self, hit: Hit) -> dict[str, Any]:
        # A Qdrant server may be searched from a machine that has not the vault's files.
        at_hand = self._vault.manifest_path(hit.document).exists()
        source = (
            source_around(self._vault, hit.document, hit.text, hit.start) if at_hand else parties_source(hit)
        )
        self._gate.use([source] if source.text else [])
        masked = {name: self._masked(name, value) for name, value in asdict(hit).items()}
        # Written again from the masked fields, as it turns an author's name round.
        return masked | {"reference": reference_of(Hit(**masked))}

    def _masked(self, field: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._masked(name, item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._masked(field, item) for item in value]
        if not isinstance(value, str) or (field == "id" and _UUID.fullmatch(value)):
            return value
        if field not in NAMING:
            return self._gate.mask(value)
        words = " ".join(re.findall(r"[^\W_]+", value)).title()
        if self._gate.finds(words) or self._gate.finds(value):
            return self._gate.tokens.hide(value, [Finding(0, len(value), "ARQUIVO")])
        return value


class _MaskedLibrary:
    def __init__(
        self, library: Library, mask_text: Callable[[str, str], str], mask_name: Callable[[str], str]
    ) -> None:
        self._library, self._mask_text, self._mask_name = library, mask_text, mask_name
        self._books: dict[Book, Book] = {}

    def wordings(self, id: str) -> Sequence[Wording]:
        return [
            replace(one, text=self._mask_text(one.origin, one.text), origin=self._mask_name(one.origin))
            for one in self._library.wordings(id)
        ]

    def books(self) -> Sequence[Book]:
        self._books = self._books or {
            replace(book, slug=self._mask_name(book.slug), title=self._mask_name(book.title)): book
            for book in self._library.books()
        }
        return list(self._books)

    def text_of(self, book: Book) -> str:
        original = self._books[book]
        return self._mask_text(original.slug, self._library.text_of(original))
