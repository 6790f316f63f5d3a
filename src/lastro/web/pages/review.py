"""Review: what a person should look at, and the corrections that this page and the Document page save."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field

from lastro.pipeline.engine.past_failures import dismiss_failure, standing_failures
from lastro.pipeline.engine.report import Report
from lastro.pipeline.review import corrections, kept
from lastro.pipeline.review.flags import FlagKind
from lastro.pipeline.review.locking import require_free
from lastro.pipeline.review.worklist import by_tab
from lastro.settings import Settings
from lastro.vault.naming import fingerprint
from lastro.web import addresses, comparing, field_forms
from lastro.web.envelope import reply
from lastro.web.language import language_of
from lastro.web.marking import plain_parts
from lastro.web.plain_words import PlainWords
from lastro.web.rendering import page, paginate
from lastro.web.site import Editor, Site, TheSite

Tab = Literal[FlagKind, "kept", "sealed", "failure", "dismissed"]
TABS: tuple[Tab, ...] = get_args(Tab)
ITEMS_SHOWN = 25

router = APIRouter()


class OfChunk(BaseModel):
    document: str
    chunk: str

    @property
    def place(self) -> corrections.Place:
        return corrections.Place(self.document, self.chunk)


class Correction(OfChunk):
    values: dict[str, str] = Field(min_length=1)
    # For each of the values, the version that the page showed.
    seen: dict[str, str]


class Undoing(OfChunk):
    field: str
    seen: str


class Release(OfChunk):
    text: str
    seen: str


class Rejection(OfChunk):
    rejected: bool = True


class Dismissal(OfChunk):
    keys: list[str] = Field(min_length=1)
    dismissed: bool = True


class OfKept(BaseModel):
    name: str
    seen: str


class Versions(BaseModel):
    old: str
    new: str


@router.get("/review")
def review(
    request: Request, site: TheSite, tab: Tab | None = None, document: str = "", p: int = 1
) -> Response:
    """With no tab, the first that has something. `document` may also name a chat export."""
    vault, listing = site.vault, site.library.listing()
    (sealed, unjudged), kept_files = site.worklist.sealed(), vault.kept_files()
    if document:
        slugs = {card.slug for card in listing.by_slug.values() if document in (card.slug, card.export)}
        found, damaged = site.library.flags(sorted(slugs))
        flags, failures, sealed = by_tab(found), [], [slug for slug in sealed if slug in slugs]
        kept_files = [name for name in kept_files if PurePosixPath(name).parent.name in slugs]
    else:
        (flags, unreadable), failures = site.worklist.flags(), standing_failures(vault)
        damaged = list(dict.fromkeys([*listing.damaged, *unreadable, *unjudged]))
    lists: dict[str, Sequence[object]] = {
        **flags,
        "kept": kept_files,
        "sealed": sealed,
        "failure": [*damaged, *failures],
    }
    shown = tab or next((each for each in TABS[:-1] if lists.get(each)), TABS[0])
    paged = paginate(lists.get(shown, ()), p, ITEMS_SHOWN)
    return page(
        request,
        "review.html",
        tabs={each: len(lists.get(each, ())) for each in TABS},
        tab=shown,
        paged=paged,
        items=kept.kept_edits(vault, list(map(str, paged.items))) if shown == "kept" else paged.items,
        document=document,
        cards=listing.by_slug,
        plain=PlainWords(language_of(request), vault, listing.by_slug),
        plain_parts=plain_parts,
        text_version=fingerprint,
        addresses=addresses,
        comparing=comparing,
        field_forms=field_forms,
    )


@router.post("/actions/correct")
def correct(request: Request, site: TheSite, editor: Editor, body: Correction) -> Response:
    values = field_forms.values_from(body.values)
    report = corrections.correct(_when_free(site), body.place, values, body.seen, editor.name)
    return _saved(request, site, report)


@router.post("/actions/undo")
def undo(request: Request, site: TheSite, editor: Editor, body: Undoing) -> Response:
    report = corrections.undo(_when_free(site), body.place, body.field, body.seen, editor.name)
    return _saved(request, site, report)


@router.post("/actions/compare")
def compare(request: Request, _site: TheSite, _editor: Editor, body: Versions) -> Response:
    """What a person typed, against what someone else saved meanwhile. It changes nothing."""
    return page(request, "comparison.html", stretches=comparing.compared(body.old, body.new))


@router.post("/actions/release")
def release(request: Request, site: TheSite, editor: Editor, body: Release) -> Response:
    report = corrections.release(_when_free(site), body.place, body.text, body.seen, editor.name)
    return _saved(request, site, report)


@router.post("/actions/reject")
def reject(request: Request, site: TheSite, editor: Editor, body: Rejection) -> Response:
    return _saved(request, site, corrections.reject(_when_free(site), body.place, body.rejected, editor.name))


@router.post("/actions/dismiss")
def dismiss(request: Request, site: TheSite, editor: Editor, body: Dismissal) -> Response:
    report = corrections.dismiss(_when_free(site), body.place, body.keys, body.dismissed, editor.name)
    return _saved(request, site, report)


@router.post("/actions/apply-kept")
def apply_kept(request: Request, site: TheSite, editor: Editor, body: OfKept) -> Response:
    return _saved(request, site, kept.apply(_when_free(site), body.name, body.seen, editor.name))


@router.post("/actions/discard-kept")
def discard_kept(request: Request, site: TheSite, editor: Editor, body: OfKept) -> Response:
    kept.discard(_when_free(site), body.name, body.seen, editor.name)
    return _saved(request, site, Report())


@router.post("/actions/dismiss-failure")
def set_aside(
    request: Request, site: TheSite, editor: Editor, key: Annotated[str, Body(embed=True, max_length=64)]
) -> Response:
    dismiss_failure(site.vault, key, editor.name)
    return _saved(request, site, Report())


def _when_free(site: Site) -> Settings:
    require_free(site.vault)
    return site.settings


def _saved(request: Request, site: Site, report: Report) -> Response:
    # An edit may leave the manifest as it was, and the whole vault's flags would then not notice it.
    site.library.flags(report.documents)
    return reply(request, {"warnings": list(map(language_of(request).say, report.failures))})
