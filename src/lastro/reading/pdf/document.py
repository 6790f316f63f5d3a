"""The steps from a file's pages to its text, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lastro.errors import InputError
from lastro.messages import Message
from lastro.model import Doubt, PageStart, Removed, Text
from lastro.reading import markup
from lastro.reading.hyphens import Vocabulary
from lastro.reading.pdf.checking import checked_columns
from lastro.reading.pdf.columns import gutters_of
from lastro.reading.pdf.contents import mark_contents
from lastro.reading.pdf.continuation import with_tables_joined
from lastro.reading.pdf.endnotes import move_endnotes
from lastro.reading.pdf.footnotes import lift_footnotes
from lastro.reading.pdf.furniture import strip_furniture
from lastro.reading.pdf.headings import mark_headings
from lastro.reading.pdf.layout import Block, Column, Line, Note, Page, Span, line_of, usual_size
from lastro.reading.pdf.leftovers import kept_furniture, kept_headers, lost_text
from lastro.reading.pdf.paragraphs import paragraphs_of
from lastro.reading.pdf.quotations import mark_quotations
from lastro.reading.pdf.source import read_source
from lastro.reading.pdf.spans import settle_raised
from lastro.reading.pdf.stamps import first_pages, opens_stamp
from lastro.reading.pdf.tables import with_tables
from lastro.reading.pdf.titles import plausible, title_of
from lastro.reading.pdf.writing import pieces_of


def read_document(data: bytes, name: str) -> Text:
    source = read_source(data, name)
    body_size = _body_size(source.pages)
    whole = [_to_scale(page, body_size) for page in source.pages]
    pages, removed = strip_furniture(whole, body_size)
    firsts = first_pages(removed)
    doubts = [
        *source.doubts,
        *kept_furniture(pages, removed),
        *kept_headers(pages),
        *lost_text(whole, pages, removed),
    ]
    items = _lines_and_tables(pages, body_size, doubts)
    blocks = paragraphs_of(with_tables_joined(items, firsts), body_size, firsts)
    removed += (
        Removed(markup.line(settle_raised(text)), "running_header", page)
        for block in blocks
        for text, page in block.repeats
    )
    blocks = mark_headings(blocks, source.bookmarks, body_size)
    mark_quotations(blocks, body_size)
    lines = [line for block in blocks for line in block.lines]
    notes = [text for line in lines for note in line.notes for text, _ in note.lines]
    vocabulary = Vocabulary([*(line.text for line in lines), *notes])
    doubts += _guessed_hyphens(blocks, vocabulary)
    body, page_starts = markup.assemble(
        piece for block in move_endnotes(blocks) for piece in pieces_of(block, vocabulary)
    )
    if not body:
        cause = Message("reading.pdf_only_headers", warnings=source.warnings)
        raise InputError(name, cause, Message("reading.scan_again"))
    struck = (
        Removed(markup.line(text), "struck_out", page.number) for page in source.pages for text in page.struck
    )
    scrawl = (Removed(text, "scrawl", page.number) for page in source.pages for text in page.scrawl)
    read = Text(
        body,
        page_starts,
        (*removed, *struck, *scrawl, *source.hidden),
        tuple(source.warnings),
        author=plausible(source.author),
        doubts=tuple(sorted(set(doubts))),
        document_starts=_offsets(firsts, page_starts),
    )
    return replace(read, title=title_of(source.title, blocks, body_size, read))


def _guessed_hyphens(blocks: Sequence[Block], vocabulary: Vocabulary) -> Iterator[Doubt]:
    pairs = (pair for block in blocks if block.kind != "table" for pair in pairwise(block.lines))
    pages = (above.page for above, below in pairs if vocabulary.is_unsure(above.text, below.text))
    return (Doubt(page, Message("reading.doubt_hyphen")) for page in pages)


def _offsets(pages: set[int], page_starts: Sequence[PageStart]) -> tuple[int, ...]:
    """Where the text first reaches each of the pages, or the next that has any."""
    found = (next((start.offset for start in page_starts if start.page >= page), 0) for page in pages)
    return tuple(sorted(set(found) - {0}))


def _body_size(pages: Sequence[Page]) -> float:
    """The size of the main text. Notes and quotations may outweigh it, but they are smaller."""
    spans = [span for page in pages for span in page.spans if not opens_stamp(span.text)]
    usual = usual_size(spans)
    larger = [span for span in spans if 1.06 * usual < span.size < 1.6 * usual and not span.bold]
    rival = usual_size(larger)
    prose = sum(len(span.text) for span in larger if span.size == rival and len(span.text) > 45)
    return rival if prose > 0.2 * sum(len(span.text) for span in spans) else usual or 10.0


def _to_scale(page: Page, body_size: float) -> Page:
    """OCR measures type a little differently on each page."""
    usual = usual_size(page.spans)
    if not page.scanned or not 0.75 < usual / body_size < 1.3:
        return page
    return replace(page, spans=[replace(span, size=span.size / usual * body_size) for span in page.spans])


def _lines_and_tables(pages: Sequence[Page], body_size: float, doubts: list[Doubt]) -> Iterator[Line | Block]:
    """Adds to `doubts` the pages whose lines may be out of order."""
    last_note: Note | None = None
    in_contents = False
    gutters: list[float] = []
    for unread in pages:
        page, columns, signs = checked_columns(replace(unread, gutters=gutters))
        gutters = gutters_of(columns)
        doubts += signs
        in_contents = mark_contents([line for column in columns for line in column], in_contents)
        columns, last_note = lift_footnotes(columns, page, body_size, last_note)
        if columns:
            columns[-1][-1].notes += (Note(None, [(text, page.number)]) for text in page.asides)
        elif page.asides:
            aside = Span(" ".join(page.asides), 0, 0, 0, body_size, False, 0)
            columns = [[line_of([aside], Column(page.number, 0, 0, 0))]]
        for column in columns:
            yield from with_tables(column, page.rules) if page.way == "layout" else column
