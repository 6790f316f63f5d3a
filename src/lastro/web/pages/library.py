"""Library: each document's progress, cost and flags; and an upload, from its estimate to its run."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated

import anyio
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, StringConstraints
from starlette.concurrency import run_in_threadpool

from lastro.accents import fold
from lastro.amounts import AMOUNT_PATTERN
from lastro.errors import LastroError
from lastro.llm import model_for, total_spent
from lastro.llm.models import endpoint_for
from lastro.messages import message_of
from lastro.pipeline.commands.status import DocumentStatus, document_statuses
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review import uploads
from lastro.pipeline.review.library import Listing
from lastro.pipeline.stages.conversations.status import ExportStatus, export_statuses
from lastro.pipeline.stages.read.choices import record_choices
from lastro.pipeline.views.withholding import privacy_switch
from lastro.settings import Settings
from lastro.settings.llm import Amount
from lastro.stages import ALL_PAID
from lastro.web.envelope import reply
from lastro.web.guards import UPLOADS
from lastro.web.local_runs import estimate
from lastro.web.outgoing import outgoing_of
from lastro.web.rendering import page, paginate
from lastro.web.runs import Order
from lastro.web.site import Editor, Site, TheSite

DOCUMENTS_SHOWN = 20
# Progress takes reading every chunk. With more than these, the page comes first and then asks for it.
CHUNKS_READ_AT_ONCE = 400

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[^\x00-\x1f]*$")]

router = APIRouter()


class Start(BaseModel):
    conversations: bool = False
    # The slug of the document, or the name of the export, that it is a new version of.
    replace: Line = ""
    budget: Amount
    private: bool = False
    allow_sealed: bool = False
    title: Line = ""
    author: Line = ""


@dataclass
class Survey:
    """The slow part of the Library page: progress, flags and spending, which need more than manifests."""

    statuses: dict[str, DocumentStatus] = field(default_factory=dict)
    exports: list[ExportStatus] = field(default_factory=list)
    # By document, its open flags by kind.
    flags: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    to_review: int = 0
    spent: float = 0
    waiting: list[str] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)


@router.get("/")
def library(request: Request, site: TheSite, q: str = "", p: int = 1, progress: bool = False) -> Response:
    listing, words = site.library.listing(), fold(q).split()
    documents = [card for card in listing.cards if not card.export]
    named = ((fold(f"{card.title} {card.author or ''} {card.source}"), card) for card in documents)
    found = sorted(
        (each for each in named if all(word in each[0] for word in words)), key=lambda each: each[0]
    )
    paged = paginate([card for _, card in found], p, DOCUMENTS_SHOWN)
    chunks = sum(card.chunks for card in listing.cards)
    progress |= chunks <= CHUNKS_READ_AT_ONCE
    survey = _survey(site, listing, [card.slug for card in paged.items]) if progress else Survey()
    return page(
        request,
        "library.html",
        q=q,
        paged=paged,
        progress=progress,
        survey=survey,
        documents=len(documents),
        is_empty=not (listing.cards or survey.exports),
        chunks=chunks,
        damaged=dict.fromkeys(listing.damaged + survey.troubles),
        runs=site.runner.recent(),
    )


@router.get("/runs")
def runs(request: Request, site: TheSite) -> Response:
    """The list of runs as an HTML fragment, which the page polls while a run is unfinished."""
    return page(request, "runs.html", runs=site.runner.recent())


@router.post(UPLOADS)
async def upload(
    request: Request, site: TheSite, _editor: Editor, name: str, conversations: bool = False
) -> Response:
    """The body is the file. The reply is its estimate, with the form that starts it."""
    waiting = await run_in_threadpool(lambda: uploads.new_upload(site.vault, name))
    try:
        async with await anyio.open_file(waiting.path, "wb") as file:
            async for part in request.stream():
                await file.write(part)
        return await run_in_threadpool(_estimated, request, site, waiting, conversations)
    except BaseException:
        waiting.discard()
        raise


@router.post("/actions/start/{upload_id}")
def start(request: Request, site: TheSite, editor: Editor, upload_id: str, body: Start) -> Response:
    path = uploads.accept(
        site.vault, uploads.upload_with(site.vault, upload_id), body.conversations, body.replace or None
    )
    if body.private:
        record_choices(site.vault, [path], privacy_switch(True))
    site.runner.start(
        Order(
            path,
            body.conversations,
            body.budget,
            body.title or None,
            body.author or None,
            editor.name,
            body.allow_sealed and not body.conversations,
        )
    )
    return reply(request, {"source": path.relative_to(site.vault.sources).as_posix()})


@router.post("/actions/discard/{upload_id}")
def discard(request: Request, site: TheSite, _editor: Editor, upload_id: str) -> Response:
    uploads.upload_with(site.vault, upload_id).discard()
    return reply(request, {})


def _survey(site: Site, listing: Listing, slugs: list[str]) -> Survey:
    """A store that is down, or a damaged record, leaves the rest to show."""
    survey = Survey(spent=total_spent(site.settings), waiting=site.library.shelves().waiting)
    flags, survey.troubles = site.library.flags(card.slug for card in listing.cards if card.may_have_flags)
    for flag in (flag for flag in flags if not flag.dismissed):
        survey.flags[flag.slug][flag.kind] += 1
        survey.to_review += 1
    try:
        with Workspace(site.settings) as workspace:
            survey.statuses = {status.slug: status for status in document_statuses(workspace, slugs)}
            survey.exports = [export for export in export_statuses(workspace) if not export.removed]
    except LastroError as error:
        survey.troubles.append(message_of(error))
    return survey


def _cost_if_allowed(site: Site, waiting: uploads.Upload) -> float:
    report = estimate(site.settings.vault, waiting, conversations=False, allow_sealed=True)
    return sum(forecast.cost for forecast in report.estimates.values())


def _estimated(request: Request, site: Site, waiting: uploads.Upload, conversations: bool) -> Response:
    settings = site.settings
    with ThreadPoolExecutor(1) as beside:
        outgoing = beside.submit(outgoing_of, settings.vault, waiting.path, conversations)
        report = estimate(settings.vault, waiting, conversations)
    estimates = {stage: forecast for stage, forecast in report.estimates.items() if forecast.calls}
    usable = bool(report.estimates if conversations else report.documents)
    if not usable:
        waiting.discard()
    namesakes = uploads.namesakes(site.vault, waiting, conversations) if usable else []
    return page(
        request,
        "estimate.html",
        upload=waiting,
        usable=usable,
        conversations=conversations,
        report=report,
        estimates=estimates,
        outgoing=outgoing.result(),
        withheld=sorted(set(report.withheld.values())),
        cost_if_allowed=_cost_if_allowed(site, waiting) if "sealed" in report.withheld.values() else 0,
        keyless=[s for s in estimates if not _is_ready(settings, s)],
        total=sum(forecast.cost for forecast in estimates.values()),
        budget=settings.llm.budget,
        amount_pattern=AMOUNT_PATTERN,
        namesakes=namesakes,
        losses={
            each.slug: estimate(settings.vault, waiting, conversations, each.slug).deleted
            for each in namesakes
            if each.holds_many
        },
    )


def _is_ready(settings: Settings, stage: str) -> bool:
    if stage not in ALL_PAID:
        return endpoint_for(settings).ready
    return all(model_for(settings, role).ready for role in ALL_PAID[stage].roles)
