"""What the Search page shows of a hit, and of an answer's source: its place, an excerpt, and its address."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lastro.answers.results import Quotation
from lastro.model import PATH_SEPARATOR, Hit
from lastro.pipeline.review.library import Card, Listing
from lastro.search.warnings import warnings_of
from lastro.web.addresses import address_of
from lastro.web.marking import Paragraph, Span, excerpt, paragraphs, plain

# Of a long unit, so much is shown on each side of the passage that matched.
CONTEXT_CHARS = 200


@dataclass(frozen=True)
class HitCard:
    hit: Hit
    # Its document's.
    title: str
    # Those above it, less the title.
    headings: list[str]
    reference: str
    address: str
    paragraphs: list[Paragraph]
    # Whether there is more of the unit than this.
    cut: bool
    warnings: list[str]
    # The other documents that have the same text.
    copies: list[Card]
    # Those whose citing it raised it.
    lenders: list[Card]
    superseded_by: Card | None


@dataclass(frozen=True)
class HitCards:
    listing: Listing
    query: str

    def of(self, hit: Hit) -> HitCard:
        documents, text, why = self.listing.by_slug, hit.text, hit.metadata.get("why", {})
        title = plain(documents[hit.document].title) if hit.document in documents else hit.source
        first = max(text.find(hit.passage), 0)
        last = first + len(hit.passage)
        start, end = _around(text, first, last)
        words = [Span(left, right, "match") for left, right in why.get("spans", ())]
        return HitCard(
            hit,
            title,
            headings=[each for each in map(plain, hit.title.split(PATH_SEPARATOR)) if each not in (title, "")]
            or [title],
            reference=plain(hit.reference),
            address=address_of(hit, self.query),
            paragraphs=excerpt(text, start, end, [Span(first, last, "best"), *words]),
            cut=end - start < len(text),
            warnings=warnings_of(hit),
            copies=self._cards(hit.metadata.get("also_in", ())),
            lenders=self._cards(each["document"] for each in why.get("lent_by", ())),
            superseded_by=documents.get(hit.metadata.get("superseded_by", "")),
        )

    def quoting(self, hit: Hit, quotation: Quotation) -> HitCard:
        """The source, narrowed to the words that a statement rests on."""
        return replace(
            self.of(hit),
            reference=plain(quotation.reference),
            address=address_of(hit, words=(quotation.start, quotation.end)),
            paragraphs=paragraphs(quotation.text, 0, len(quotation.text), []),
        )

    def _cards(self, slugs: Iterable[str]) -> list[Card]:
        return [card for slug in slugs if (card := self.listing.by_slug.get(slug))]


def _around(text: str, first: int, last: int) -> tuple[int, int]:
    """The passage, with the whole lines that are near it."""
    start = text.rfind("\n", 0, first) + 1
    start = 0 if first <= CONTEXT_CHARS else start if first - start <= CONTEXT_CHARS else first
    if len(text) - last <= CONTEXT_CHARS:
        return start, len(text)
    return start, max(text.rfind("\n", last, last + CONTEXT_CHARS), last)
