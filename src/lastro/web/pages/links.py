"""What cites an article, a súmula or a case, and what a decision cites: a small graph, and a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from lastro.citations import load_reference
from lastro.messages import Message
from lastro.pipeline.review.chunk_details import precedents_of
from lastro.pipeline.review.corrections import NotFoundError, document_named
from lastro.pipeline.stages.graph.citing import case_name, norm_name
from lastro.search.cited import provision_of
from lastro.search.citing import citing_documents, own_text
from lastro.web.addresses import address_of, citing_address, place_address
from lastro.web.rendering import page, paginate
from lastro.web.site import Site, TheSite
from lastro.web.star import narrow_star, wide_star

NODES_DRAWN = 16
NODES_LISTED = 20 * NODES_DRAWN
_ID = re.compile(r"[\w.:-]{1,200}")
_ORDINAL = re.compile(r"(?<=, art\. [1-9])(?![.\d])")

router = APIRouter()


@dataclass(frozen=True)
class Neighbour:
    label: str
    address: str
    # A citing document's kind, or a precedent's verdict.
    kind: str
    # Where the decision cites it.
    place: str = ""


@router.get("/citations/{id}")
def citing(request: Request, site: TheSite, id: str, p: int = 1) -> Response:
    if not _ID.fullmatch(id):
        raise NotFoundError(Message("web.not_found"))
    store, cards = site.index._store, site.library.listing().by_slug
    hit = own_text(store, id)
    # A decision names its own case, while a statute may well cite its own article.
    own = hit.document if hit and not provision_of(id) else None
    neighbours = [
        Neighbour(card.title, place_address(slug, cites=id), card.kind)
        for slug in citing_documents(store, id)
        if (card := cards.get(slug)) and not card.removed and slug != own
    ]
    return _page(request, "citing", _name(site, id), address_of(hit) if hit else None, neighbours, p)


@router.get("/documents/{slug}/precedents")
def precedents(request: Request, site: TheSite, slug: str, p: int = 1) -> Response:
    manifest = document_named(site.vault, slug).manifest
    neighbours = [
        Neighbour(_name(site, id), citing_address(id), grade, place_address(slug, cites=id))
        for id, grade in precedents_of(manifest).items()
    ]
    return _page(request, "precedents", manifest.title, place_address(slug), neighbours, p)


def _name(site: Site, id: str) -> str:
    if not provision_of(id):
        return case_name(id)
    return _ORDINAL.sub("º", norm_name(id, load_reference(site.settings)))


def _page(
    request: Request, view: str, name: str, address: str | None, neighbours: Sequence[Neighbour], number: int
) -> Response:
    """The graph has a page of the neighbours, and the list has many such pages."""
    drawn = paginate(neighbours, number, NODES_DRAWN)
    listed = paginate(neighbours, (drawn.number - 1) * NODES_DRAWN // NODES_LISTED + 1, NODES_LISTED)
    labels = [each.label for each in drawn.items]
    stars: dict[str, Any] = {"wide": wide_star(name, labels), "narrow": narrow_star(name, labels)}
    return page(
        request, "links.html", view=view, name=name, address=address, paged=drawn, listed=listed, stars=stars
    )
