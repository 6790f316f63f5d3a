"""Asks PDFium for what is drawn on a page: words with their place and style, rules and pictures."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lastro.reading.pdf.graphics import Frame, graphics_of, strokes_of
from lastro.reading.pdf.layout import LOWER, RAISE, Border, Rule, Word

# PDFium puts this in place of a hyphen that ends a line, and leaves out the line break.
_LINE_END_HYPHEN = "\x02"
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|negrit|-(?:bd|medi(?:tal)?$)|cmbx|sfbx", re.IGNORECASE)
_FORCE_BOLD_FLAG = 1 << 18
_STROKED_GLYPHS = raw.FPDF_TEXTRENDERMODE_FILL_STROKE
_CLEANED = str.maketrans(
    {_LINE_END_HYPHEN: "-", "\0": "\ufffd", "\ufffe": "\ufffd", RAISE: "\ufffd", LOWER: "\ufffd"}
)


@dataclass(frozen=True)
class Drawing:
    """One page, turned so that most of its text runs from left to right."""

    height: float
    words: list[Word]
    asides: list[str]
    rules: list[Rule]
    borders: list[Border]
    # The share of the page under pictures.
    pictured: float
    shapes: int
    # The thin horizontal strokes, of any length, and the marks of a reviewer's "strike out" tool.
    strokes: list[Rule]


class _Style(NamedTuple):
    size: float
    bold: bool
    font: str
    angle: int


class _Run(NamedTuple):
    start: int
    end: int
    style: _Style


def read_drawing(page: pdfium.PdfPage) -> Drawing:
    textpage = page.get_textpage()
    try:
        text = _characters(textpage.raw)
        runs = list(_runs(textpage.raw, text))
        angles: Counter[int] = Counter()
        for run in runs:
            angles[run.style.angle] += run.end - run.start
        upright = max((0, 90, 180, 270), key=angles.__getitem__)
        if _is_stamp_only(angles, upright, page):
            upright = page.get_rotation()
        turn = Frame(round(math.cos(math.radians(upright))), round(math.sin(math.radians(upright))))
        left, top, right, bottom = turn.box(*page.get_bbox())
        frame = turn._replace(left=left, top=top)
        words = list(_words(textpage.raw, text, [run for run in runs if run.style.angle == upright], frame))
    finally:
        textpage.close()
    asides = [
        _aside(text, list(group))
        for angle, group in groupby(runs, key=lambda run: run.style.angle)
        if angle != upright
    ]
    rules, borders, pictured, shapes = graphics_of(page, frame)
    strokes = strokes_of(page, frame)
    area = max((right - left) * (bottom - top), 1)
    return Drawing(bottom - top, words, asides, rules, borders, pictured / area, shapes, strokes)


def _is_stamp_only(angles: Counter[int], upright: int, page: pdfium.PdfPage) -> bool:
    """Whether the text is too little to tell which way is up, as on a scan with a stamp down its side."""
    return angles[upright] < 300 and (
        upright != page.get_rotation() and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    )


def _characters(textpage: Any) -> str:
    """One character for each of PDFium's indices."""
    count = max(raw.FPDFText_CountChars(textpage), 0)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(textpage, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * written].decode("utf-16-le", "replace")
    if written == count == len(text):
        # In bulk, a hyphen at a line's end and a glyph with no character look the same.
        return re.sub("\ufffe", lambda match: chr(raw.FPDFText_GetUnicode(textpage, match.start())), text)
    codes = (raw.FPDFText_GetUnicode(textpage, index) for index in range(count))
    return "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])


def _wording(characters: str) -> str:
    if characters.isalnum():
        return characters
    # A character beyond the basic plane may come as two halves.
    whole = characters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.translate(_CLEANED)


def _aside(text: str, runs: list[_Run]) -> str:
    return " ".join(_wording(text[runs[0].start : runs[-1].end]).split())


def _runs(textpage: Any, text: str) -> Iterator[_Run]:
    """The words, cut wherever their style may change. Most are in one text object, and cost two calls."""
    styles: dict[bytes, _Style] = {}
    fonts: dict[bytes, tuple[str, bool]] = {}

    def owner(index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(textpage, index))

    for match in _WORD.finditer(text):
        start, end = match.span()
        first = owner(start)
        owners = [first] if first == owner(end - 1) else [owner(index) for index in range(start, end)]
        for address, group in groupby(owners):
            stop = start + len(list(group)) if len(owners) > 1 else end
            if address not in styles:
                styles[address] = _style(textpage, start, fonts)
            yield _Run(start, stop, styles[address])
            start = stop


def _style(textpage: Any, index: int, fonts: dict[bytes, tuple[str, bool]]) -> _Style:
    drawn = raw.FPDFText_GetTextObject(textpage, index)
    address = bytes(raw.FPDFTextObj_GetFont(drawn))
    if address not in fonts:
        buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
        raw.FPDFText_GetFontInfo(textpage, index, buffer, len(buffer), flags)
        name = buffer.value.decode("latin-1")
        fonts[address] = name, bool(_BOLD_NAME.search(name) or flags.value & _FORCE_BOLD_FLAG)
    font, bold = fonts[address]
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(textpage, index, matrix)
    nominal = raw.FPDFText_GetFontSize(textpage, index)
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    # To the nearest ten degrees, since the text layer of a scan leans as the paper did.
    angle = round(math.degrees(math.atan2(matrix.b * nominal, matrix.a * nominal)) / 10) * 10 % 360
    bold = bold or raw.FPDFTextObj_GetTextRenderMode(drawn) == _STROKED_GLYPHS
    return _Style(max(round(abs(nominal) * height, 1), 0.1), bold, font, angle)


def _words(textpage: Any, text: str, runs: list[_Run], frame: Frame) -> Iterator[Word]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    for start, end, style in runs:
        raw.FPDFText_GetCharOrigin(textpage, start, x, y)
        raw.FPDFText_GetLooseCharBox(textpage, end - 1, box)
        left, baseline = frame.point(x.value, y.value)
        right = max(frame.point(box.left, box.bottom)[0], frame.point(box.right, box.top)[0], left)
        # PDFium adds a line break at each change of baseline, so only a true space counts.
        spaced = text[start - 1 : start] in (" ", "\t", "\xa0")
        # The glyphs of a Type 3 font have a scale of their own, which only their box shows.
        size = style.size if style.size > 2 else max(round(abs(box.top - box.bottom)), 1)
        yield Word(_wording(text[start:end]), left, right, baseline, size, style.bold, style.font, spaced)
