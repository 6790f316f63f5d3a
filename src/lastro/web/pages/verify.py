"""Verify: a pasted text, with each citation judged in place."""

from collections import Counter

from fastapi import APIRouter, Request, Response

from lastro.web.api import verified
from lastro.web.marking import SEVERITY, citation_spans, pieces
from lastro.web.rendering import page
from lastro.web.schemas import KINDS, VerifyRequest
from lastro.web.site import TheSite

MOST_LISTED = 500

router = APIRouter()


@router.get("/verify")
def form(request: Request) -> Response:
    return page(request, "verify.html", kinds=KINDS)


@router.post("/verify")
def judged(request: Request, site: TheSite, body: VerifyRequest) -> Response:
    """Only the result, for the page's script to put under the form."""
    result = verified(site.settings, body)
    citations = sorted(result.citations, key=lambda citation: -SEVERITY.index(citation.verdict))
    return page(
        request,
        "verified.html",
        pieces=pieces(body.text, 0, len(body.text), citation_spans(citations)),
        citations=citations[:MOST_LISTED],
        counts=Counter(citation.verdict for citation in citations),
        metrics=result.metrics,
    )
