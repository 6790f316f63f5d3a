"""Document: the outline, the text with its boundaries, the PDF's page, metadata, citations and claims."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from lastro.errors import InputError, StoreError
from lastro.files.opening import content_of
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.chunk_details import Inspected, common_facts, inspect, precedents_of
from lastro.pipeline.review.corrections import NotFoundError, document_named
from lastro.pipeline.review.sending import Choice, choices_for, choose
from lastro.pipeline.stages.editions.updates import Shelf
from lastro.pipeline.views.page_flags import warnings_of
from lastro.pipeline.views.withholding import Withholding
from lastro.reading.archives import Archive
from lastro.reading.isolation import isolated
from lastro.search.citing import cited_among
from lastro.vault.documents import Document
from lastro.web import addresses, field_forms
from lastro.web.cards import cards_of
from lastro.web.envelope import reply
from lastro.web.landing import Sought, landing_in
from lastro.web.marking import plain
from lastro.web.outline import outline_of
from lastro.web.rendering import page, paginate
from lastro.web.site import Editor, Site, TheSite
from lastro.web.terms import spelled

CHUNKS_SHOWN = 8

log = logging.getLogger(__name__)
router = APIRouter()


class Sending(BaseModel):
    slug: str
    choice: Choice


@router.get("/documents/{slug}")
def show(
    request: Request, site: TheSite, slug: str, sought: Annotated[Sought, Depends()], p: int = 1
) -> Response:
    listing = site.library.listing()
    with Workspace(site.settings) as workspace:
        document = document_named(workspace.vault, slug)
        manifest = document.manifest
        ids, wanted = [entry.id for entry in manifest.chunks], sought.chunk_in(manifest)
        paged = paginate(ids, ids.index(wanted) // CHUNKS_SHOWN + 1 if wanted in ids else p, CHUNKS_SHOWN)
        chunks = inspect(workspace, document, paged.items)
        copies = listing.copies_of([slug])
        standing = Shelf(workspace, copies).standing(slug)
    landing = next((landing_in(c, manifest, sought) for c in chunks if c.file.entry.id == wanted), None)
    pdf_pages = (
        max((mark.page for mark in manifest.extraction.page_starts), default=0) if _pdf(document) else 0
    )
    # A chunk whose claims cannot be read says so itself.
    flags = [flag for flag in site.library.flags([slug])[0] if not flag.dismissed]
    return page(
        request,
        "document.html",
        manifest=manifest,
        facts=common_facts(document),
        warnings=warnings_of(manifest),
        standing=standing,
        copies=[listing.by_slug[other] for other in copies if other != slug],
        paged=paged,
        cards=cards_of(document, chunks, landing, sought.q),
        sought=sought,
        landing=landing,
        missing=len(document.missing),
        outline=outline_of(document.files, paged.items),
        flags=flags,
        flag_counts=Counter(flag.kind for flag in flags),
        precedents=len(precedents_of(manifest)) if manifest.kind == "decision" else 0,
        uncited=_uncited(site, chunks),
        pdf_pages=pdf_pages,
        withheld=(withholding := Withholding(site.settings)).reason(manifest),
        choices=choices_for(withholding, manifest),
        addresses=addresses,
        plain=plain,
        field_forms=field_forms,
        spelled=spelled,
    )


@router.post("/actions/sending")
def choose_sending(request: Request, site: TheSite, _editor: Editor, body: Sending) -> Response:
    """Records whether the document may be sent to an LLM. The next run does the sending."""
    choose(site.settings, body.slug, body.choice)
    return reply(request, {})


@router.get("/documents/{slug}/pages/{number}")
def pdf_page(
    site: TheSite, slug: str, number: int, chunk: str = "", start: int = 0, end: int | None = None
) -> Response:
    """The chunk's words from `start` to `end` are highlighted."""
    from lastro.web.pdf_pages import page_picture

    document = document_named(site.vault, slug)
    if not (path := _pdf(document)):
        raise NotFoundError(Message("web.no_pdf", slug=slug))
    entries = tuple(entry for entry in document.manifest.chunks if entry.id == chunk)
    files = Document(site.vault, document.manifest.but(chunks=entries)).files
    member = document.manifest.member
    pdf = Archive(content_of(path), path.name).find(member) if member else str(path)
    if pdf is None:
        raise NotFoundError(Message("web.no_pdf", slug=slug))
    job = pdf, path.name, number, "".join(file.body[start:end] for file in files)
    (picture,) = isolated(page_picture, job, path.name, site.settings.reading, pdf_bytes=path.stat().st_size)
    if isinstance(picture, InputError):
        raise picture
    if picture is None:
        raise NotFoundError(Message("web.no_such_page", name=path.name, number=number))
    return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=300"})


def _pdf(document: Document) -> Path | None:
    """The PDF that it was read from, or the archive that holds that."""
    manifest = document.manifest
    path = document.vault.sources / manifest.source
    if not (manifest.is_cut_here and manifest.extraction.page_starts and path.is_file()):
        return None
    if manifest.member:
        return path if manifest.member.lower().endswith(".pdf") else None
    with path.open("rb") as file:
        return path if b"%PDF" in file.read(1024) else None


def _uncited(site: Site, chunks: Sequence[Inspected]) -> set[str]:
    """The chunks' own articles that nothing in the library cites."""
    ids = {own.id for chunk in chunks for own in chunk.provisions if own.id}
    try:
        return ids - cited_among(site.index._store, ids) if ids else ids
    except StoreError as error:
        log.warning("Every article gets its link, whose page gives this error: %s", error)
        return set()
