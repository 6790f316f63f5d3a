"""Asks PDFium for what a page has beside its text: rules, borders, pictures and strokes."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lastro.reading.pdf.layout import Border, Rule

# In points. PDFium counts a line's width twice.
_THIN = 3

# From an object's bounds to its left, top, right and bottom on the upright page.
_Placing = Callable[[float, float, float, float], tuple[float, float, float, float]]


class Frame(NamedTuple):
    """Turns the file's coordinates into those of a reader who holds the text upright."""

    cos: float
    sin: float
    left: float = 0
    top: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin - self.left, x * self.sin - y * self.cos - self.top

    def box(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        (x0, y0), (x1, y1) = self.point(left, bottom), self.point(right, top)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def graphics_of(page: pdfium.PdfPage, frame: Frame) -> tuple[list[Rule], list[Border], float, int]:
    """The rules, the borders, the area of the pictures and the number of shapes."""
    rules: list[Rule] = []
    borders: list[Border] = []
    pictured, shapes = 0.0, 0
    bounds = [ctypes.c_float() for _ in range(4)]
    for drawn in _objects(page):
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(drawn, *bounds):
            continue
        left, top, right, bottom = frame.box(*(bound.value for bound in bounds))
        if _holds_picture(drawn):
            pictured += (right - left) * (bottom - top)
            continue
        shapes += max(raw.FPDFFormObj_CountObjects(drawn), raw.FPDFPath_CountSegments(drawn) // 20, 1)
        if kind == raw.FPDF_PAGEOBJ_PATH and right - left > 15:
            edges = (top, bottom) if bottom - top > 4 else ((top + bottom) / 2,)
            rules += (Rule(left, right, edge) for edge in edges)
        elif kind == raw.FPDF_PAGEOBJ_PATH and right - left < 4 and bottom - top > 6:
            borders.append(Border((left + right) / 2, top, bottom))
    return rules, borders, pictured, shapes


def strokes_of(page: pdfium.PdfPage, frame: Frame) -> list[Rule]:
    return [*_strokes(_objects(page), frame.box), *_strike_marks(page, frame)]


def _objects(page: pdfium.PdfPage) -> list[Any]:
    return [raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw))]


def _strokes(objects: list[Any], place: _Placing) -> Iterator[Rule]:
    """Inside forms too, since a program that joins or stamps files wraps each page in one."""
    bounds = [ctypes.c_float() for _ in range(4)]
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = [raw.FPDFFormObj_GetObject(drawn, n) for n in range(raw.FPDFFormObj_CountObjects(drawn))]
            yield from _strokes(inner, _within(drawn, place))
        elif kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(drawn, *bounds):
            left, top, right, bottom = place(*(bound.value for bound in bounds))
            if bottom - top <= _THIN < right - left:
                yield Rule(left, right, (top + bottom) / 2)


def _within(form: Any, place: _Placing) -> _Placing:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(form, matrix)
    return lambda *box: place(*pdfium.PdfMatrix.from_raw(matrix).on_rect(*box))


def _strike_marks(page: pdfium.PdfPage, frame: Frame) -> Iterator[Rule]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        mark = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            is_strike = raw.FPDFAnnot_GetSubtype(mark) == raw.FPDF_ANNOT_STRIKEOUT
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(mark) if is_strike else 0):
                raw.FPDFAnnot_GetAttachmentPoints(mark, line, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                left, top, right, bottom = frame.box(min(xs), min(ys), max(xs), max(ys))
                yield Rule(left, right, (top + bottom) / 2)
        finally:
            raw.FPDFPage_CloseAnnot(mark)


def _holds_picture(drawn: Any) -> bool:
    kind = raw.FPDFPageObj_GetType(drawn)
    if kind != raw.FPDF_PAGEOBJ_FORM:
        return bool(kind == raw.FPDF_PAGEOBJ_IMAGE)
    count = raw.FPDFFormObj_CountObjects(drawn)
    return any(_holds_picture(raw.FPDFFormObj_GetObject(drawn, index)) for index in range(count))
