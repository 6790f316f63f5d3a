"""The table of formats, and the check that a file's content is what its name says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module

from lastro.errors import InputError
from lastro.model import Text


@dataclass(frozen=True)
class Format:
    label: str
    suffixes: tuple[str, ...]
    # Named rather than imported, so that a parser loads only when a file needs it.
    module: str
    function: str

    def read(self, data: bytes, name: str) -> Text | Iterable[Text | InputError]:
        reader = getattr(import_module(f"lastro.reading.{self.module}"), self.function)
        found: Text | Iterable[Text | InputError] = reader(data, name)
        return found


FORMATS = (
    PDF := Format("a PDF", (".pdf",), "pdf", "read_pdf"),
    DOCX := Format("a Word document", (".docx",), "word", "read_docx"),
    HTML := Format("a web page", (".html", ".htm", ".xhtml"), "html", "read_html"),
    MARKDOWN := Format("Markdown", (".md", ".markdown", ".qmd", ".rmd"), "markdown", "read_markdown"),
    Format("plain text", (".txt", ".text"), "plain", "read_plain"),
    Format("JSON Lines", (".jsonl", ".ndjson"), "records", "read_records"),
    Format("the STJ's JSON", (".json",), "stj", "read_decisions"),
)
_BY_SUFFIX = {suffix: format_ for format_ in FORMATS for suffix in format_.suffixes}
SUFFIXES: frozenset[str] = frozenset(_BY_SUFFIX)

_SAVE_AS_DOCX = "Open it in Word or LibreOffice, and save it as .docx"
_SAVE_AS_PDF = "Save it as PDF, which is read by OCR"
_UNPACK = "Unpack it, and ingest the documents inside"
_CURES = {
    ".doc .docm .dot .dotx .odt .rtf .wpd .pages": _SAVE_AS_DOCX,
    ".csv .tsv .xls .xlsx .ods": (
        "Chat exports belong in sources/conversations/; write other rows as JSON Lines with _id and text"
    ),
    ".png .jpg .jpeg .tif .tiff .gif .bmp .webp .heic": _SAVE_AS_PDF,
    ".zip .rar .7z .gz .tar .tgz": _UNPACK,
}
# How a file begins -> what it is, and the cure.
_FOREIGN = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): ("a picture", _SAVE_AS_PDF),
    (b"{\\rtf",): ("an RTF document", _SAVE_AS_DOCX),
    (b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf"): ("a compressed archive", _UNPACK),
}
_OLE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_WEB_PAGE = re.compile(rb"(?:\s|<\?xml[^>]*>|<!--[^>]*>)*+<(?:!doctype\s+html|html|head|body)\b", re.I)


def format_of(data: bytes, suffix: str, name: str) -> Format:
    """The format that the suffix names, provided that the content agrees."""
    named = _BY_SUFFIX.get(suffix)
    if named is None:
        cure = next((cure for suffixes, cure in _CURES.items() if suffix in suffixes.split()), None)
        cause = f"{suffix} files are not supported" if suffix else "its name has no suffix to tell its format"
        raise InputError(name, cause, cure or f"Convert it to one of {', '.join(sorted(SUFFIXES))}")
    _refuse_foreign(data, name)
    evident = _evident_format(data, named)
    if evident is not None and evident is not named:
        cure = f"Rename it to end in {evident.suffixes[0]}"
        if evident is HTML:
            cure += ", or download it again if a site sent its own page in place of the document"
        raise InputError(name, f"it is {evident.label}, though its name ends in {suffix}", cure)
    if evident is None and named in (PDF, DOCX):
        cause = f"it is not {named.label}, though its name ends in {suffix}"
        raise InputError(name, cause, "Give it the suffix of its real format, or get the file again")
    return named


def refuse_packed(data: bytes, name: str) -> None:
    """A PDF's own syntax would pass for a text, in which nothing is then found."""
    _refuse_foreign(data, name)
    if (evident := _evident_format(data, MARKDOWN)) and evident is not HTML:
        cure = f"Give it as a file whose name ends in {evident.suffixes[0]}"
        raise InputError(name, f"it is {evident.label}, not plain text", cure)


def _evident_format(data: bytes, named: Format) -> Format | None:
    # A PDF may have other bytes before its signature, but a text may merely mention it.
    if data.lstrip().startswith(b"%PDF-") or (named is PDF and b"%PDF-" in data[:1024]):
        return PDF
    if data.startswith(_ZIP):
        return DOCX
    opening = data[:2048].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    return HTML if _WEB_PAGE.match(opening) else None


def _refuse_foreign(data: bytes, name: str) -> None:
    for signatures, (label, cure) in _FOREIGN.items():
        if data.startswith(signatures):
            raise InputError(name, f"it is {label}, whatever its name says", cure)
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(name, "it is encrypted with a password", "Save a copy without the password")
        cause = "it is an old Office file (.doc), or one encrypted with a password"
        raise InputError(name, cause, f"{_SAVE_AS_DOCX} with no password")
    if data.startswith(_ZIP) and b"word/" not in data:
        if b"opendocument" in data[:128]:
            raise InputError(name, "it is an OpenDocument file, whatever its name says", _SAVE_AS_DOCX)
        cause = "it is a ZIP archive with no Word document in it, or one cut short"
        raise InputError(name, cause, "Get the file again, or unpack it and ingest the documents inside")
