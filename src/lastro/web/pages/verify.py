"""Verify: a pasted text or an uploaded draft, with each citation judged in place.

A draft is a client's secret. It is read in memory, and its annotated copy and its report go back within the
same reply, so the server has nothing to keep and no address at which to fetch them.
"""

from base64 import b64encode
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from lastro.citations import Checks
from lastro.citations.results import Kind
from lastro.errors import InputError
from lastro.filings import Filing, Verified, Verifier
from lastro.filings.files import opened_content
from lastro.filings.report_files import PAGE, WORD, report_stem, suffix_for
from lastro.messages import Message
from lastro.settings import Settings
from lastro.web.api import verified
from lastro.web.guards import DRAFTS
from lastro.web.language import language_of
from lastro.web.rendering import page
from lastro.web.report import marked, report_of
from lastro.web.schemas import KINDS, Day, FileName, VerifyRequest
from lastro.web.site import TheSite

MOST_LISTED = 500

router = APIRouter()


class Download(NamedTuple):
    name: str
    base64: str


@router.get("/verify")
def form(request: Request) -> Response:
    return page(request, "verify.html", kinds=KINDS, drafts=DRAFTS)


@router.post("/verify")
def pasted(request: Request, site: TheSite, body: VerifyRequest) -> Response:
    return _result(request, verified(request, site.settings, body))


@router.post(DRAFTS)
async def uploaded(
    request: Request,
    site: TheSite,
    name: FileName,
    skip: Annotated[list[Kind], Query(default_factory=list)],
    as_of: Day | None = None,
) -> Response:
    """The body is the file. `skip` has the kinds of citation to leave out."""
    content, checks = await request.body(), Checks(**{f"check_{kind}": False for kind in skip})

    def judged() -> Response:
        filing = _one_text(site.settings, content, Path(name))
        return _result(request, Verifier(site.settings, as_of, checks).verify(filing), content)

    return await run_in_threadpool(judged)


def _one_text(settings: Settings, content: bytes, path: Path) -> Filing:
    first, *others = islice(opened_content(settings, content, path), 2)
    if others:
        raise InputError(str(path), Message("verify.several_texts"), Message("verify.send_one"))
    if isinstance(first, InputError):
        raise first
    return first


def _result(request: Request, result: Verified, content: bytes = b"") -> Response:
    """Only the result, for the page's script to put under the form."""
    language, path = language_of(request).code, result.filing.path
    name, stem = path.name if path else Message("verify.pasted"), report_stem(path, language)
    files = {PAGE: report_of([result], language, name=name)}
    is_uncommented = False
    if suffix_for(path) == WORD:
        try:
            files[WORD] = report_of([result], language, content)
        except InputError:  # the page says so, and the verdicts stand
            is_uncommented = True
    downloads = {suffix: Download(stem + suffix, b64encode(data).decode()) for suffix, data in files.items()}
    text = marked(result)
    return page(
        request,
        "verified.html",
        name=name,
        text=text,
        entries=text.entries[:MOST_LISTED],
        unlisted=sum(len(item.citations) for item in text.entries[MOST_LISTED:]),
        counts=Counter(citation.grade for item in text.entries for citation in item.citations),
        copy=downloads.get(WORD),
        report=downloads[PAGE],
        is_uncommented=is_uncommented,
    )
