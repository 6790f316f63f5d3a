"""Asks PDFium for a page's objects, and for its rules, borders and strokes."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lastro.reading.pdf import calls
from lastro.reading.pdf.layout import Border, Rule

# In points. PDFium counts a line's width twice.
THIN = 3
# Taller than a figure is.
_PAGE_TALL = 520

# Left, bottom, right and top in the file's coordinates; left, top, right and bottom in a frame's.
Box = tuple[float, float, float, float]


class Frame(NamedTuple):
    """Turns the file's coordinates into those of a reader who holds the text upright."""

    cos: float
    sin: float
    left: float = 0
    top: float = 0

    @classmethod
    def at(cls, angle: int, page: Box) -> "Frame":
        turn = cls(round(math.cos(math.radians(angle)), 6), round(math.sin(math.radians(angle)), 6))
        left, top, _, _ = turn.box(*page)
        return turn._replace(left=left, top=top)

    def point(self, x: float, y: float) -> tuple[float, float]:
        cos, sin, left, top = self
        return x * cos + y * sin - left, x * sin - y * cos - top

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Left, top, right and bottom."""
        cos, sin, margin, head = self
        if not sin:
            x0, x1, y0, y1 = (
                left * cos - margin,
                right * cos - margin,
                -top * cos - head,
                -bottom * cos - head,
            )
            return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
        xs, ys = zip(*(self.point(x, y) for x in (left, right) for y in (bottom, top)), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def in_file(self, left: float, top: float, right: float, bottom: float) -> Box:
        """The inverse of `box`."""
        turn = Frame(self.cos, self.sin)
        return turn.box(left + self.left, top + self.top, right + self.left, bottom + self.top)


class Shape(NamedTuple):
    """A path, a picture, a shading or a form. `form` is the rank of the form that holds it, or -1."""

    handle: Any
    kind: int
    box: Box
    rank: int
    form: int


class Annotation(NamedTuple):
    """`areas` are the lines that it marks, or else its whole rectangle."""

    position: int
    kind: int
    areas: list[Box]


class Scene(NamedTuple):
    """A page's objects, ranked in the order of painting."""

    # The rank and the form of each text object, by its address.
    texts: dict[int, tuple[int, int]]
    shapes: list[Shape]
    annotations: list[Annotation]
    # The ranks of the forms that are drawn from the page's own corner, as a figure is not.
    unmoved: set[int]


def scene_of(page: pdfium.PdfPage) -> Scene:
    """Inside forms too, since a program that joins or stamps files wraps each page in one."""
    scene = Scene({}, [], list(_annotations(page)), set())
    bounds = [ctypes.c_float() for _ in range(4)]

    def add(objects: list[int], form: int, placing: pdfium.PdfMatrix | None) -> None:
        for address in objects:
            kind, rank = calls.object_type(address), len(scene.texts) + len(scene.shapes)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                scene.texts[address] = rank, form
                continue
            drawn = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
            if raw.FPDFPageObj_GetBounds(drawn, *bounds):
                box = bounds[0].value, bounds[1].value, bounds[2].value, bounds[3].value
                scene.shapes.append(Shape(drawn, kind, placing.on_rect(*box) if placing else box, rank, form))
                if kind == raw.FPDF_PAGEOBJ_FORM:
                    matrix = raw.FS_MATRIX()
                    raw.FPDFPageObj_GetMatrix(drawn, matrix)
                    own = pdfium.PdfMatrix.from_raw(matrix)
                    if not placing and abs(own.e) + abs(own.f) < 1:
                        scene.unmoved.add(rank)
                    add(_contents(drawn), rank, own.multiply(placing) if placing else own)

    own = calls.address(page.raw)
    add([calls.page_object(own, n) for n in range(raw.FPDFPage_CountObjects(page))], -1, None)
    return scene


def graphics_of(scene: Scene, frame: Frame) -> tuple[list[Rule], list[Border]]:
    rules: list[Rule] = []
    borders: list[Border] = []
    own = _page_forms(scene)
    for _, kind, box, _, form in scene.shapes:
        if form not in own or kind != raw.FPDF_PAGEOBJ_PATH:
            continue
        left, top, right, bottom = frame.box(*box)
        if right - left > 15:
            edges = (top, bottom) if bottom - top > 4 else ((top + bottom) / 2,)
            rules += (Rule(left, right, edge) for edge in edges)
        elif right - left < 4 and bottom - top > 6:
            borders.append(Border((left + right) / 2, top, bottom))
    return list(dict.fromkeys(rules)), list(dict.fromkeys(borders))


def _page_forms(scene: Scene) -> set[int]:
    """The page itself, and the forms that wrap it, with only stamps outside. Other forms are figures."""
    counts = Counter(form for _, form in scene.texts.values())
    main = {form for form, count in counts.items() if count >= 0.3 * len(scene.texts)}
    tall = (shape.rank for shape in scene.shapes if shape.box[3] - shape.box[1] > _PAGE_TALL)
    return {-1} if -1 in main else {-1, *(main & scene.unmoved.union(tall))}


def strokes_of(scene: Scene, frame: Frame) -> list[Rule]:
    paths = (frame.box(*shape.box) for shape in scene.shapes if shape.kind == raw.FPDF_PAGEOBJ_PATH)
    boxes = [box for box in paths if box[3] - box[1] <= THIN < box[2] - box[0]]
    marks = (mark for mark in scene.annotations if mark.kind == raw.FPDF_ANNOT_STRIKEOUT)
    boxes += (frame.box(*area) for mark in marks for area in mark.areas)
    return [Rule(left, right, (top + bottom) / 2) for left, top, right, bottom in boxes]


def _annotations(page: pdfium.PdfPage) -> Iterator[Annotation]:
    quad, rect = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        mark = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(mark)
            if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
                continue
            areas: list[Box] = []
            while raw.FPDFAnnot_GetAttachmentPoints(mark, len(areas), quad):
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                areas.append((min(xs), min(ys), max(xs), max(ys)))
            if not areas and raw.FPDFAnnot_GetRect(mark, rect):
                (left, right), (bottom, top) = (
                    sorted((rect.left, rect.right)),
                    sorted((rect.bottom, rect.top)),
                )
                areas.append((left, bottom, right, top))
            yield Annotation(index, kind, areas)
        finally:
            raw.FPDFPage_CloseAnnot(mark)


def _contents(form: Any) -> list[int]:
    return [calls.form_object(form, index) for index in range(raw.FPDFFormObj_CountObjects(form))]
