"""Recovers the codes of reading warnings in manifests of version 0.1.0, which stored only English.

Such a PDF is not read again to get them: another Tesseract reads other words, which would be paid for again.
The sentences here are that version's, and do not follow the catalogue.
"""

import re

from lastro.messages import Message, foreign

_ON_PAGES = re.compile(r"(?P<what>.+) \(pages? (?P<listed>[0-9, -]+)\)\.", re.DOTALL)
_OCR_FAILED = "Pages were left unread, because Tesseract failed: "
_BY_OPENING = {
    "Read by OCR": "reading.read_by_ocr",
    "OCR had little confidence": "reading.ocr_doubtful",
    "OCR found nothing legible": "reading.nothing_legible",
    "Scans were left unread": "reading.scans_unread",
    "A broken font encoding made": "reading.font_illegible",
    "A broken font encoding was repaired": "reading.font_repaired",
    "A broken font encoding left": "reading.font_garbled",
    "Struck-through wording": "reading.struck_left_out",
    "A line runs through": "reading.maybe_struck",
    "The file is damaged": "reading.pages_damaged",
}


def with_code(warning: str) -> str:
    """Converts a warning about a PDF's pages to a coded Message. Any other is returned unchanged."""
    if not (match := _ON_PAGES.fullmatch(warning)):
        return warning
    what, listed = match.groups()
    pages = Message("reading.page" if listed.isdigit() else "reading.pages", listed=listed)
    if what.startswith(_OCR_FAILED):
        return Message("reading.ocr_failed", error=foreign(what.removeprefix(_OCR_FAILED)), pages=pages)
    code = next((code for opening, code in _BY_OPENING.items() if what.startswith(opening)), None)
    return Message(code, pages=pages) if code else warning
