"""Search: the hits, whether they answer, the filters beside them, and an LLM's answer for whoever asks."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from lastro.asking.gathering import ROLE
from lastro.errors import LastroError, StoreError
from lastro.llm import Spending, model_for
from lastro.model import Hits
from lastro.search.hits import MODES, Mode
from lastro.stores.contract import ALL_VALUES, of_documents
from lastro.web.envelope import explain
from lastro.web.facets import VALUES_FOUND, Facets, copies_of
from lastro.web.hit_cards import HitCards
from lastro.web.language import language_of
from lastro.web.rendering import page
from lastro.web.site import Editor, Site, TheSite

HITS, MOST_HITS = 10, 100
# The filters count among so many hits.
COUNTED = 50

router = APIRouter()


@dataclass
class Asked:
    """The search that an address holds. Each `f` is a filter, as `field:value`."""

    f: Annotated[list[str] | None, Query()] = None
    q: str = ""
    mode: Mode = "hybrid"
    rerank: bool = False
    min_coverage: str = ""
    as_of: str = ""

    @property
    def ticked(self) -> dict[str, list[str]]:
        ticked = defaultdict(list)
        for field, _, value in (each.partition(":") for each in dict.fromkeys(self.f or ())):
            ticked[field].append(value)
        return dict(ticked)

    def options(self, without: str | None = None) -> dict[str, Any]:
        """What `Index.search` and `Index.ask` both take, less one field's filter."""
        filters = {field: values for field, values in self.ticked.items() if field != without}
        bounds = {"min_coverage": [self.min_coverage]} if self.min_coverage else {}
        return {"filters": filters | bounds, "mode": self.mode, "as_of": self.as_of or None}


TheSearch = Annotated[Asked, Depends()]


@router.get("/search")
def search(
    request: Request, site: TheSite, asked: TheSearch, k: Annotated[int, Query(ge=1, le=MOST_HITS)] = HITS
) -> Response:
    listing, depth = site.library.listing(), COUNTED if k <= COUNTED else MOST_HITS
    best: Hits | None = None
    hits, wider, error, status = best, {}, None, 200
    try:
        if listing.cards and asked.q.strip():
            # Every page of hits is cut from one ranking, so that asking for more reorders none.
            hits = best = site.index.search(asked.q, k=depth, **asked.options())
            if asked.rerank:
                hits = site.index.search(asked.q, k=k, rerank=True, **asked.options())
            for field in asked.ticked:
                wider[field] = site.index.search(asked.q, k=depth, **asked.options(without=field))
    except LastroError as failure:
        status, error, _ = explain(failure)
    copies = {copies_of(hit) for each in (best or (), *wider.values()) for hit in each}
    try:
        own, of_copies = _own_values(site), {slugs: _own_values(site, slugs) for slugs in copies if slugs}
        lacks_filters = False
    except StoreError:  # the search's own outcome stands
        own, of_copies, lacks_filters = {name: [] for name in site.settings.metadata.names}, {}, True
    has_more = best is not None and (len(best) > k or len(best) == depth < MOST_HITS)
    return page(
        request,
        "search.html",
        status,
        asked=asked,
        modes=MODES,
        is_empty=not listing.cards,
        facets=Facets(listing, own, asked.ticked, language_of(request), of_copies).counted(best, wider),
        counted=depth,
        hits=hits,
        cards=HitCards(listing, asked.q),
        k=k,
        is_continued=k > HITS,
        more=min(k + HITS, MOST_HITS) if has_more else None,
        has_key=_has_key(site),
        error=error,
        lacks_filters=lacks_filters,
    )


@router.get("/search/values")
def values(request: Request, site: TheSite, asked: TheSearch, field: str, named: str) -> Response:
    """A filter's values by name, for the page's script to put among those that it offers."""
    own = _own_values(site) if field in site.settings.metadata.names else {}
    options = Facets(site.library.listing(), own, asked.ticked, language_of(request), {}).named(field, named)
    return page(request, "search_values.html", field=field, options=options, most=VALUES_FOUND)


@router.get("/search/answer")
def offer(request: Request, site: TheSite, asked: TheSearch) -> Response:
    """Spends nothing: it gives the answer if that is paid for already, and else its price."""
    return _answer(request, site, asked, dry_run=True)


@router.post("/search/answer")
def answer(request: Request, site: TheSite, _editor: Editor, asked: TheSearch) -> Response:
    return _answer(request, site, asked, dry_run=False)


def _answer(request: Request, site: Site, asked: Asked, dry_run: bool) -> Response:
    answered = site.index.ask(
        asked.q, rerank=asked.rerank, budget=Spending.of_requests(), dry_run=dry_run, **asked.options()
    )
    return page(
        request,
        "answer.html",
        answer=answered,
        cards=HitCards(site.library.listing(), asked.q),
        has_key=_has_key(site),
    )


def _has_key(site: Site) -> bool:
    return model_for(site.settings, ROLE).ready


def _own_values(site: Site, slugs: tuple[str, ...] = ()) -> dict[str, list[str]]:
    """By each of the user's own fields, its values in these documents, or else in all."""
    # `Index.facets` would test each passage's role, which takes several times as long in a large vault.
    among = of_documents(slugs or None)
    return {
        name: list(map(str, site.index._store.count_by(name, among, ALL_VALUES)))
        for name in site.settings.metadata.names
    }
