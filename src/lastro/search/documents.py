"""Lists the indexed documents, a page at a time."""

from bisect import bisect_right

from lastro.model import DocumentPage, IndexedDocument
from lastro.search.filters import check_positive
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import ALL_VALUES, Payload


def documents(store: VectorStore, among: Selection, after: str | None, limit: int) -> DocumentPage:
    """In the order of their slugs, so that a page skips and repeats none while an ingest goes on."""
    check_positive("limit", limit)
    passages = {str(slug): count for slug, count in store.count_by("document", among, ALL_VALUES).items()}
    slugs = sorted(passages)
    start = bisect_right(slugs, str(after or ""))
    page = slugs[start : start + limit]
    points = [point for slug in page for point in store.first_ids(among.having("document", [slug]), 1)]
    samples = {payload["document"]: payload for payload in store.payloads(points).values()}
    return DocumentPage(
        [_described(samples[slug], passages[slug]) for slug in page if slug in samples],
        total=len(slugs),
        next=page[-1] if start + limit < len(slugs) else None,
    )


def _described(payload: Payload, passages: int) -> IndexedDocument:
    return IndexedDocument(
        document=payload["document"],
        title=str(payload.get("livro_titulo") or payload["source"]),
        source=payload["source"],
        folder=str(payload.get("folder", "")),
        kind=payload["kind"],
        passages=passages,
    )
