"""Manage: one document's name, folder, privacy and versions, and its removal or erasure."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, Json
from starlette.responses import FileResponse

from lastro.errors import LastroError
from lastro.messages import Message, message_of
from lastro.pipeline.commands.restore import versions_of
from lastro.pipeline.commands.status import DocumentStatus, document_statuses
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.plan import Preview
from lastro.pipeline.review import managing
from lastro.pipeline.review.corrections import NotFoundError
from lastro.pipeline.review.managing import Holding, holding_named
from lastro.pipeline.review.sending import withheld_and_choices
from lastro.pipeline.stages.editions.updates import Shelf, StatuteUpdate
from lastro.web.envelope import reply
from lastro.web.pages.runs import plain_words, require_no_run_on
from lastro.web.pages.uploads import Line
from lastro.web.rendering import page
from lastro.web.runs import Order
from lastro.web.site import Editor, Site, TheSite

router = APIRouter()


class Named(BaseModel):
    # A document's slug, or a chat export's name.
    name: str


class Titling(Named):
    title: Annotated[Line, Field(min_length=1)]
    author: Line = ""


class Moving(Named):
    folder: Line
    file_name: Line


class Restoring(Named):
    # With none, what was removed or deleted comes back as it was.
    number: int | None = None


class Erasable(BaseModel):
    name: str = ""
    # In place of a name, a file of `sources/` that is in no document.
    file: str = ""


class Erasing(Erasable):
    agreed: Json[Preview]


@router.get("/manage/{name}")
def manage(request: Request, site: TheSite, name: str) -> Response:
    holding = holding_named(site.vault, name)
    withheld, choices = withheld_and_choices(site.settings, holding)
    manifest = holding.manifest if holding.state == "live" else None
    listing, troubles = site.library.listing(), []
    try:
        status, updates = _standing(site, holding) if manifest else (None, [])
    except LastroError as error:  # a store that is down leaves the actions to show
        status, updates, troubles = None, [], [message_of(error)]
    return page(
        request,
        "manage.html",
        holding=holding,
        path=holding.source and PurePosixPath(holding.source),
        siblings=len(listing.by_source.get(holding.source or "", ())),
        folders=site.library.shelves().folders,
        status=status,
        updates=updates,
        troubles=troubles,
        cards=listing.by_slug,
        withheld=withheld,
        choices=choices,
        versions=versions_of(site.settings, holding.name)[::-1],
        pays_for_vectors=bool(site.settings.embedding.endpoint),
        budget=site.settings.llm.budget,
        plain=plain_words(request, site),
    )


@router.get("/manage/{name}/versions/{number}")
def download(site: TheSite, _editor: Editor, name: str, number: int) -> Response:
    """Only a document's: a raw chat never leaves its folder."""
    holding = holding_named(site.vault, name)
    for version in versions_of(site.settings, holding.name) if holding.manifest else ():
        if version.number == number and (path := site.vault.root / version.path).is_file():
            return FileResponse(path, filename=version.name, media_type="application/octet-stream")
    raise NotFoundError(Message("library.changed_meanwhile"))


@router.post("/actions/retitle")
def retitle(request: Request, site: TheSite, editor: Editor, body: Titling) -> Response:
    """A run takes it to the index, as the title is embedded with each passage."""
    holding = _idle(site, body.name)
    managing.retitle(site.settings, holding.name, body.title, body.author, editor.name)
    site.runner.start(Order(job="index", sources=(holding.source or "",), by=editor.name))
    return reply(request, {})


@router.post("/actions/plan-move")
def plan_move(request: Request, site: TheSite, _editor: Editor, body: Moving) -> Response:
    plan = managing.plan_move(site.vault, body.name, body.folder, body.file_name)
    return page(request, "move.html", plan=plan, asked=body)


@router.post("/actions/move")
def move(request: Request, site: TheSite, editor: Editor, body: Moving) -> Response:
    name = _idle(site, body.name).name
    return _done(request, site, managing.move(site.settings, name, body.folder, body.file_name, editor.name))


@router.post("/actions/restore")
def restore(request: Request, site: TheSite, _editor: Editor, body: Restoring) -> Response:
    return _done(request, site, managing.restore(site.settings, _idle(site, body.name).name, body.number))


@router.post("/actions/remove")
def remove(request: Request, site: TheSite, _editor: Editor, body: Named) -> Response:
    return _done(request, site, managing.remove(site.settings, _idle(site, body.name).name))


@router.post("/actions/plan-erasure")
def plan_erasure(request: Request, site: TheSite, _editor: Editor, body: Erasable) -> Response:
    plan = managing.plan_erasure(site.settings, _erasure_name(site, body))
    return page(
        request,
        "erasure.html",
        plan=plan,
        asked=body,
        agreed=plan.model_copy(update={"notes": []}).model_dump_json(),
        holding=body.name and holding_named(site.vault, body.name),
        plain=plain_words(request, site),
    )


@router.post("/actions/erase")
def erase(request: Request, site: TheSite, editor: Editor, body: Erasing) -> Response:
    report = managing.erase(site.settings, _erasure_name(site, body), body.agreed, editor.name)
    if report.failures:  # it must not be announced as erased
        raise LastroError(" ".join(map(plain_words(request, site).failure, report.failures)))
    return reply(request, {})


def _standing(site: Site, holding: Holding) -> tuple[DocumentStatus | None, list[StatuteUpdate]]:
    copies = site.library.listing().copies_of([holding.name])
    with Workspace(site.settings) as workspace:
        status = next(iter(document_statuses(workspace, [holding.name], copies)), None)
        return status, Shelf(workspace, copies).updates(holding.name)


def _idle(site: Site, name: str) -> Holding:
    holding = holding_named(site.vault, name)
    require_no_run_on(site, holding.source)
    return holding


def _erasure_name(site: Site, asked: Erasable) -> str:
    if asked.name:
        return managing.erasure_name(site.vault, _idle(site, asked.name))
    if asked.file not in site.library.shelves().waiting:
        raise NotFoundError(Message("library.changed_meanwhile"))
    require_no_run_on(site, asked.file)
    return str(site.vault.sources / asked.file)


def _done(request: Request, site: Site, report: Report) -> Response:
    return reply(request, {"warnings": list(map(plain_words(request, site).failure, report.failures))})
