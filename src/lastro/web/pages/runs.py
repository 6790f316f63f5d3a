"""The Library's list of runs, and the actions that start, resume and cancel one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel

from lastro.messages import Message
from lastro.pipeline.review.corrections import ConflictError
from lastro.pipeline.review.library import Listing
from lastro.pipeline.review.managing import holding_named
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.sources.source_file import digest_of
from lastro.settings.llm import Amount
from lastro.vault.vault import Vault
from lastro.web.envelope import reply
from lastro.web.language import language_of
from lastro.web.plain_words import PlainWords
from lastro.web.rendering import page
from lastro.web.runs import Order, Run, shown
from lastro.web.site import Editor, Site, TheSite

# A run's files are named on a command line, or in a DAG run's form.
MOST_FILES = 2000

router = APIRouter()


class Resumption(BaseModel):
    run: str
    budget: Amount = 0


class Processing(BaseModel):
    # A document or a chat export. With none, the files that are in no document.
    name: str | None = None
    budget: Amount


@router.get("/runs")
def runs(request: Request, site: TheSite) -> Response:
    """The list of runs as an HTML fragment, which the page polls while a run is unfinished."""
    return page(request, "runs.html", runs=runs_shown(site), plain=plain_words(request, site))


@router.post("/actions/cancel")
def cancel(
    request: Request, site: TheSite, _editor: Editor, run: Annotated[str, Body(embed=True)]
) -> Response:
    if not ((found := _run_with(site, run)).is_active or found.is_stopped):
        raise ConflictError(Message("library.run_changed"))
    site.runner.cancel(found)
    return reply(request, {})


@router.post("/actions/resume")
def resume(request: Request, site: TheSite, editor: Editor, body: Resumption) -> Response:
    """Starts the run's order again, with a new budget. Every stage skips what is done."""
    run, listing = _run_with(site, body.run), site.library.listing()
    if not run.can_resume:
        raise ConflictError(Message("library.run_changed"))
    order = run.order.model_copy(update={"budget": body.budget, "by": editor.name, "resumes": run.id})
    if order.sources:
        # A document that it has read may have been moved since.
        cards = filter(None, map(listing.by_slug.get, run.report.documents))
        read = (card.source for card in cards if not (card.export or card.adopted))
        moved = (name for name in read if not any(Path(name).is_relative_to(each) for each in order.sources))
        sources = _still_wanted(site.vault, listing, [*order.sources, *dict.fromkeys(moved)])
        order = order.model_copy(update={"sources": sources})
        if len(sources) > 1 or _is_read(site.vault, listing, sources[0]):
            # They are in the manifest by now, where a person may have changed them.
            order = order.model_copy(update={"title": None, "author": None, "allow_sealed": False})
    site.runner.start(order)
    return reply(request, {})


@router.post("/actions/process")
def process(request: Request, site: TheSite, editor: Editor, body: Processing) -> Response:
    holding = holding_named(site.vault, body.name) if body.name else None
    named = filter(None, [holding.source]) if holding else site.library.shelves().waiting[:MOST_FILES]
    order = Order(
        job="conversations" if holding and not holding.manifest else "documents",
        sources=_still_wanted(site.vault, site.library.listing(), named),
        budget=body.budget,
        by=editor.name,
    )
    site.runner.start(order)
    return reply(request, {})


@router.post("/actions/update-reference")
def update_reference(request: Request, site: TheSite, editor: Editor) -> Response:
    if not any(run.is_active and run.order.job == "reference" for run in site.runner.recent()):
        site.runner.start(Order(job="reference", by=editor.name))
    return reply(request, {})


def runs_shown(site: Site) -> list[Run]:
    return shown(site.runner.recent())


def plain_words(request: Request, site: Site) -> PlainWords:
    return PlainWords(language_of(request), site.vault, site.library.listing().by_slug)


def require_no_run_on(site: Site, source: str | None) -> None:
    """A run that names a file would miss it once it is moved, and bring it back once it is removed."""
    if any(run.is_active and source in run.order.sources for run in site.runner.recent()):
        raise ConflictError(Message("library.in_a_run"))


def _run_with(site: Site, run_id: str) -> Run:
    for run in runs_shown(site):
        if run.id == run_id:
            return run
    raise ConflictError(Message("library.run_changed"))


def _still_wanted(vault: Vault, listing: Listing, sources: Iterable[str]) -> tuple[str, ...]:
    """Those that are still there, less the ones with something removed, which naming them would restore."""
    exports = Exports(vault)
    files = exports.files()
    removed = {files.get(export.place) for export in exports if export.removed}
    wanted = tuple(
        source
        for source in sources
        if (vault.sources / source).exists() and vault.sources / source not in removed
        if not any(card.removed for card in listing.by_source.get(source, ()))
    )
    if not wanted:
        raise ConflictError(Message("library.nothing_left"))
    return wanted


def _is_read(vault: Vault, listing: Listing, source: str) -> bool:
    cards = listing.by_source.get(source)
    return bool(cards and cards[0].source_hash == digest_of(vault.sources / source, None))
