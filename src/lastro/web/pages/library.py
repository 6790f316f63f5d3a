"""Library: the documents by folder, each with its progress, cost and flags; and the reference data's age."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fastapi import APIRouter, Request, Response

from lastro.accents import fold
from lastro.citations import load_reference
from lastro.citations.reference_status import age_in_words
from lastro.errors import InputError, LastroError
from lastro.folders import with_parents
from lastro.messages import message_of
from lastro.pipeline.commands.status import DocumentStatus, document_statuses
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.library import Listing
from lastro.pipeline.review.managing import holding_named, set_aside
from lastro.pipeline.stages.conversations.status import ExportStatus
from lastro.pipeline.views.spending import spent
from lastro.web.pages.runs import MOST_FILES, plain_words, runs_shown
from lastro.web.rendering import page, paginate
from lastro.web.site import Site, TheSite

DOCUMENTS_SHOWN = 20
# Of the folders, and of the files that were not read.
NAMES_SHOWN = 60
# Progress may take reading every chunk. With more than these, the page comes first and then asks for it.
CHUNKS_READ_AT_ONCE = 400

router = APIRouter()


@dataclass
class Survey:
    """The slow part of the Library page: progress, flags and spending, which need more than manifests."""

    statuses: dict[str, DocumentStatus] = field(default_factory=dict)
    exports: list[ExportStatus] = field(default_factory=list)
    # By document, its open flags by kind.
    flags: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    to_review: int = 0
    spent: float = 0
    troubles: list[str] = field(default_factory=list)


@router.get("/")
def library(
    request: Request, site: TheSite, q: str = "", folder: str = "", p: int = 1, progress: bool = False
) -> Response:
    listing, words = site.library.listing(), fold(q).split()
    cards = listing.by_folder.get(folder, [])
    found = [card for card in cards if all(word in card.words for word in words)] if words else cards
    paged = paginate(found, p, DOCUMENTS_SHOWN)
    progress |= listing.chunks <= CHUNKS_READ_AT_ONCE
    survey = _survey(site, listing, [card.slug for card in paged.items]) if progress else Survey()
    below = (name for name in listing.by_folder if name and name.rpartition("/")[0] == folder)
    try:
        reference: list[str] = [*age_in_words(load_reference(site.settings))]
    except InputError as error:
        reference = [message_of(error)]
    return page(
        request,
        "library.html",
        q=q,
        folder=folder,
        trail=with_parents(folder),
        subfolders={name: len(listing.by_folder[name]) for name in sorted(below, key=fold)},
        shelves=site.library.shelves(),
        names_shown=NAMES_SHOWN,
        most_files=MOST_FILES,
        paged=paged,
        progress=progress,
        survey=survey,
        listing=listing,
        is_empty=not (listing.cards or survey.exports),
        damaged=dict.fromkeys(listing.damaged + survey.troubles),
        reference=reference,
        budget=site.settings.llm.budget,
        runs=runs_shown(site),
        plain=plain_words(request, site),
    )


@router.get("/removed")
def removed(request: Request, site: TheSite, p: int = 1) -> Response:
    vault, cards = site.vault, site.library.listing().by_slug.values()
    paged = paginate(set_aside(vault, [card.slug for card in cards if card.removed]), p, DOCUMENTS_SHOWN)
    return page(request, "removed.html", paged=paged, holdings=[holding_named(vault, n) for n in paged.items])


def _survey(site: Site, listing: Listing, slugs: list[str]) -> Survey:
    """A store that is down, or a damaged record, leaves the rest to show."""
    survey = Survey(flags=site.library.open_flags(slugs))
    flags, troubles = site.library.all_flags()
    survey.to_review, survey.troubles = sum(not flag.dismissed for flag in flags), list(troubles)
    try:
        with Workspace(site.settings) as workspace:
            survey.spent = spent(workspace).total
            statuses = document_statuses(workspace, slugs, listing.copies_of(slugs))
        survey.statuses = {status.slug: status for status in statuses}
        survey.exports = [export for export in site.library.exports() if not export.removed]
    except LastroError as error:
        survey.troubles.append(message_of(error))
    return survey
