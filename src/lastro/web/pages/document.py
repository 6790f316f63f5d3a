"""Document: the outline, the text with its boundaries, the PDF's page, metadata, citations and claims."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from lastro.errors import InputError
from lastro.files.opening import content_of
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.chunk_details import Inspected, inspect
from lastro.pipeline.review.corrections import TEXT, NotFoundError, document_named, version_of
from lastro.pipeline.review.sending import Choice, choices_for, choose
from lastro.pipeline.views.page_flags import warnings_of
from lastro.pipeline.views.withholding import Withholding
from lastro.reading.archives import Archive
from lastro.reading.isolation import isolated
from lastro.vault.documents import Document
from lastro.vault.manifest import UnitEntry
from lastro.web.envelope import reply
from lastro.web.field_forms import Input, inputs_for
from lastro.web.marking import Paragraph, Span, citation_spans, paragraphs
from lastro.web.outline import outline_of
from lastro.web.rendering import page, paginate
from lastro.web.site import Editor, TheSite

CHUNKS_SHOWN = 8

router = APIRouter()


class Sending(BaseModel):
    slug: str
    choice: Choice


@dataclass(frozen=True)
class Shown:
    chunk: Inspected
    units: list[tuple[UnitEntry, list[Paragraph]]]
    inputs: list[Input]
    text_version: str


@router.get("/documents/{slug}")
def show(request: Request, site: TheSite, slug: str, p: int = 1, chunk: str = "") -> Response:
    """With `chunk`, the page that has that chunk."""
    with Workspace(site.settings) as workspace:
        document = document_named(workspace.vault, slug)
        manifest = document.manifest
        ids = [entry.id for entry in manifest.chunks]
        paged = paginate(ids, ids.index(chunk) // CHUNKS_SHOWN + 1 if chunk in ids else p, CHUNKS_SHOWN)
        chunks = inspect(workspace, document, paged.items)
    pdf_pages = (
        max((mark.page for mark in manifest.extraction.page_starts), default=0) if _pdf(document) else 0
    )
    flags, _ = site.library.flags([slug])  # a chunk whose claims cannot be read says so itself
    return page(
        request,
        "document.html",
        manifest=manifest,
        warnings=warnings_of(manifest),
        paged=paged,
        chunks=[_shown(each, bool(manifest.conversation)) for each in chunks],
        missing=[entry.file for entry in document.missing],
        outline=outline_of(manifest.chunks),
        flags=[flag for flag in flags if not flag.dismissed],
        pdf_pages=pdf_pages,
        withheld=(withholding := Withholding(site.settings)).reason(manifest),
        choices=choices_for(withholding, manifest),
    )


@router.post("/actions/sending")
def choose_sending(request: Request, site: TheSite, _editor: Editor, body: Sending) -> Response:
    """Records whether the document may be sent to an LLM. The next run does the sending."""
    choose(site.settings, body.slug, body.choice)
    return reply(request, {})


@router.get("/documents/{slug}/pages/{number}")
def pdf_page(site: TheSite, slug: str, number: int, chunk: str = "") -> Response:
    from lastro.web.pdf_pages import page_picture

    document = document_named(site.vault, slug)
    if not (path := _pdf(document)):
        raise NotFoundError(Message("web.no_pdf", slug=slug))
    entries = tuple(entry for entry in document.manifest.chunks if entry.id == chunk)
    words = "".join(file.body for file in Document(site.vault, document.manifest.but(chunks=entries)).files)
    member = document.manifest.member
    pdf = Archive(content_of(path), path.name).find(member) if member else str(path)
    if pdf is None:
        raise NotFoundError(Message("web.no_pdf", slug=slug))
    job = pdf, path.name, number, words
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


def _shown(chunk: Inspected, is_pair: bool) -> Shown:
    spans = [
        *(Span(passage.start, passage.end, "passage", n) for n, passage in enumerate(chunk.passages, 1)),
        *citation_spans(chunk.citations),
    ]
    units = [(unit, paragraphs(chunk.file.body, unit.start, unit.end, spans)) for unit in chunk.units]
    return Shown(chunk, units, inputs_for(chunk.file, is_pair), version_of(chunk.file, TEXT))
