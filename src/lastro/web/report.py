"""The report on a file, to keep or to send: a commented copy of a Word document, or one HTML page."""

from collections.abc import Sequence
from typing import NamedTuple

from lastro.citations.dates import today
from lastro.errors import InputError
from lastro.filings import Verified
from lastro.filings.explaining import Item, items_of
from lastro.messages import Message
from lastro.web.language import Language
from lastro.web.marking import Paragraph, Piece, item_spans, paragraphs, pieces
from lastro.web.templating import environment_for


class Marked(NamedTuple):
    """A verified text, cut for a template, with its citations marked and listed."""

    result: Verified
    entries: list[Item]
    body: list[Piece] | list[Paragraph]


def marked(result: Verified) -> Marked:
    body, items = result.filing.text.body, items_of(result)
    cut = pieces if result.filing.verbatim else paragraphs
    return Marked(result, items, cut(body, 0, len(body), item_spans(items)))


def report_of(
    results: Sequence[Verified],
    language: str,
    word: bytes | None = None,
    unread: Sequence[InputError] = (),
    name: str | None = None,
) -> bytes:
    """`results` are those of one file's texts, and `unread` its records that could not be read.

    Given `word`, the bytes of the Word document that was verified, the report is a copy of that.
    `name` heads the report on a text that is no file.
    """
    if word is not None:
        from lastro.filings.comments import commented

        return commented(word, results[0], language)
    path = results[0].filing.path
    page = environment_for(Language(language)).get_template("report.html")
    return page.render(
        name=path.name if path else name or Message("verify.standard_input"),
        made=Message("verify.report_made", day=today()),
        texts=list(map(marked, results)),
        unread=[each.message for each in unread],
    ).encode(errors="replace")
