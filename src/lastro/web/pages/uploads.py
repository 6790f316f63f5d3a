"""Adding files: each is uploaded, all are priced together, and one run takes those that are accepted."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

import anyio
from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field, Json, StringConstraints
from starlette.concurrency import run_in_threadpool

from lastro.errors import InputError, LastroError, UsageError
from lastro.folders import with_parents
from lastro.llm import model_for
from lastro.llm.models import endpoint_for
from lastro.messages import Message, about, message_of
from lastro.pipeline.engine.report import Report
from lastro.pipeline.review import managing, uploads
from lastro.pipeline.review.corrections import NotFoundError
from lastro.pipeline.review.locking import require_free
from lastro.pipeline.review.places import folder_for, is_private_at, keys_that_see, within_sources
from lastro.pipeline.review.upload_estimate import Asked, FileEstimate, Question, UploadEstimate
from lastro.pipeline.review.uploads import Arrival, Upload
from lastro.pipeline.views.withholding import Withholding
from lastro.reading.attachments import is_page_asset
from lastro.settings import Settings
from lastro.settings.llm import Amount
from lastro.stages import ALL_PAID
from lastro.vault.folders import as_recorded
from lastro.vault.vault import Vault
from lastro.web.envelope import reply
from lastro.web.guards import UPLOADS
from lastro.web.language import language_of
from lastro.web.local_runs import estimate
from lastro.web.outgoing import SentText, outgoing_of
from lastro.web.pages.runs import MOST_FILES
from lastro.web.rendering import page
from lastro.web.runs import Order
from lastro.web.schemas import FileName
from lastro.web.site import Editor, TheSite

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[^\x00-\x1f]*$")]

router = APIRouter()


class Sent(BaseModel):
    """A file that the browser was given."""

    # With its folders, below what the person chose or dropped.
    path: str
    # The upload's id; or else what the browser was told when the upload was refused.
    id: str = ""
    refusal: str = ""

    @property
    def subfolder(self) -> str:
        return self.path.rpartition("/")[0]


class Decision(Sent):
    action: Literal["add", "skip", "replace"] = "add"
    # The slug of the document, or the name of the export, that it is a new version of.
    replaces: str = ""


class Destination(BaseModel):
    folder: Line = ""
    conversations: bool = False

    def folder_of(self, vault: Vault, file: Sent) -> Path:
        return folder_for(vault, f"{self.folder}/{file.subfolder}", self.conversations)


class Batch(Destination):
    files: list[Sent] = Field(min_length=1, max_length=MOST_FILES)
    # For a single file, the document or export that it is a new version of.
    replaces: str = ""


class Start(Destination):
    # Each is the value of one control of the form.
    files: list[Json[Decision]] = Field(min_length=1, max_length=MOST_FILES)
    budget: Amount
    private: bool = False
    # These are for a single file.
    allow_sealed: bool = False
    title: Line = ""
    author: Line = ""


@dataclass
class Row:
    """One file of the estimate."""

    file: Sent
    estimate: FileEstimate
    arrival: Arrival | None = None


@router.post(UPLOADS)
async def upload(request: Request, site: TheSite, _editor: Editor, name: FileName) -> Response:
    """The body is the file."""
    waiting = await run_in_threadpool(lambda: uploads.new_upload(site.vault, name))
    try:
        async with await anyio.open_file(waiting.path, "wb") as file:
            async for part in request.stream():
                await file.write(part)
    except BaseException:
        waiting.discard()
        raise
    return reply(request, {"id": waiting.id})


@router.post("/actions/estimate")
def price(request: Request, site: TheSite, _editor: Editor, body: Batch) -> Response:
    """The estimate as an HTML fragment, with each file's outcome and the form that starts them."""
    settings, vault = site.settings, site.vault
    replaced = managing.holding_named(vault, body.replaces) if body.replaces else None
    if replaced and len(body.files) > 1:
        raise UsageError(Message("library.one_replaces"))
    destination = folder_for(vault, body.folder, body.conversations)
    rows, placed = _placed(vault, body)
    found = uploads.arrivals(vault, site.library, list(placed.values()), body.conversations)
    arrived = dict(zip(placed, found, strict=True))
    asked = [_asked(vault, each, replaced) for each in found if replaced or not each.is_redundant]
    priced, outgoing, previewed = _priced(settings, asked, body.conversations)
    for number, arrival in arrived.items():
        row = rows[number]
        # A file that is there already is not read again.
        row.estimate = priced.files.get(arrival.upload.path, FileEstimate(usable=True))
        if row.estimate.usable:
            row.arrival = arrival
        else:
            arrival.upload.discard()
    usable = [row.arrival for row in rows if row.arrival]
    folders = {within_sources(vault, each.target.parent) for each in usable}
    recorded = (name for folder in folders for each in as_recorded(folder) for name in with_parents(each))
    stages = {stage: forecast for stage, forecast in priced.stages.items() if forecast.calls}
    return page(
        request,
        "estimate.html",
        batch=body,
        replaced=replaced,
        destination=within_sources(vault, destination),
        rows=rows,
        usable=usable,
        priced=priced,
        estimates=stages,
        outgoing=outgoing,
        previewed=previewed,
        conversations=body.conversations,
        keyless=[stage for stage in stages if not _is_ready(settings, stage)],
        keys=[] if replaced else sorted(keys_that_see(vault, recorded)),
        budget=settings.llm.budget,
    )


@router.post("/actions/start")
def start(request: Request, site: TheSite, editor: Editor, body: Start) -> Response:
    """Puts the accepted files in place, and starts one run for them all. One that fails stops no other."""
    vault, sources, failures = site.vault, [], []
    waiting = [(file, uploads.upload_with(vault, file.id)) for file in body.files]
    if any(file.action == "replace" for file in body.files):
        require_free(vault)
    for file, each in waiting:
        try:
            if path := _taken(vault, body, file, each):
                sources.append(within_sources(vault, path))
        except LastroError as error:
            if len(waiting) == 1:
                raise
            failures.append(about(file.path, error))
    if sources:
        order = Order(
            job="conversations" if body.conversations else "documents",
            sources=tuple(dict.fromkeys(sources)),
            budget=body.budget,
            by=editor.name,
        )
        own = {"title": body.title or None, "author": body.author or None, "allow_sealed": body.allow_sealed}
        is_single = len(waiting) == 1 and not body.conversations
        site.runner.start(order.model_copy(update=own if is_single else {}))
    said = [Message("library.added", n=len(sources)) if sources else Message("library.none_added"), *failures]
    return reply(request, {"sources": sources, "warnings": list(map(language_of(request).say, said))})


@router.post("/actions/discard")
def discard(
    request: Request, site: TheSite, _editor: Editor, ids: Annotated[list[str], Body(embed=True)]
) -> Response:
    for upload_id in ids:
        with suppress(NotFoundError):  # it is gone, as was asked
            uploads.upload_with(site.vault, upload_id).discard()
    return reply(request, {})


def _placed(vault: Vault, batch: Batch) -> tuple[list[Row], dict[int, tuple[Upload, Path]]]:
    """A row for each file; and by row, the upload and the folder of those that have a place to go to."""
    rows, placed = [], {}
    for number, file in enumerate(batch.files):
        failure = file.refusal
        if not failure:
            waiting = uploads.upload_with(vault, file.id)
            try:
                if is_page_asset(PurePosixPath(file.path)):
                    raise InputError(
                        waiting.path.name, Message("library.page_asset"), Message("library.send_alone")
                    )
                placed[number] = waiting, batch.folder_of(vault, file)
            except InputError as error:
                failure = message_of(error)
                waiting.discard()
        rows.append(Row(file, FileEstimate(report=Report(failures=[failure] if failure else []))))
    return rows, placed


def _asked(vault: Vault, arrival: Arrival, replaced: managing.Holding | None) -> Asked:
    path = arrival.upload.path
    if not replaced:
        many = [each.slug for each in arrival.namesakes if each.slug and each.holds_many]
        return Asked(path=path, private=arrival.is_private, may_replace=many)
    withholding, manifest = Withholding(vault.settings), replaced.manifest
    private = (
        withholding.reason(manifest) == "private"
        if manifest
        else is_private_at(withholding, vault.sources / (replaced.source or ""))
    )
    many = [] if replaced.has_own_title else [replaced.name]
    return Asked(path=path, private=private, replaces=replaced.name, may_replace=many)


def _priced(
    settings: Settings, asked: list[Asked], conversations: bool
) -> tuple[UploadEstimate, SentText, str]:
    """The estimate; and what would be sent of the first file that is not private, with its name."""
    if not asked:
        return UploadEstimate(), SentText(), ""
    first = next((each.path for each in asked if not each.private), None)
    with ThreadPoolExecutor(1) as beside:
        outgoing = beside.submit(outgoing_of, settings.vault, first, conversations) if first else None
        priced = estimate(Question(vault=settings.vault, conversations=conversations, files=asked))
    return priced, outgoing.result() if outgoing else SentText(), first.name if first else ""


def _taken(vault: Vault, start: Start, file: Decision, waiting: Upload) -> Path | None:
    if file.action == "add":
        return uploads.accept(vault, waiting, start.folder_of(vault, file), start.private)
    is_version = file.action == "replace"
    path = (
        managing.replace(vault.settings, file.replaces, waiting.path, start.private) if is_version else None
    )
    waiting.discard()
    return path


def _is_ready(settings: Settings, stage: str) -> bool:
    if stage not in ALL_PAID:
        return endpoint_for(settings).ready
    return all(model_for(settings, role).ready for role in ALL_PAID[stage].roles)
