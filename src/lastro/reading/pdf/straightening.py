"""Turns a picture upright for OCR, and tries other turns and segmentations until one reads well."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from lastro.reading.pdf.graphics import Box
from lastro.reading.pdf.layout import Word, usual_size
from lastro.reading.pdf.ocr import Recognition, recognise
from lastro.reading.pdf.strays import strays_of
from lastro.reading.pdf.textlines import Mask, Print, find_print, ink_of

# In degrees. Tesseract copes with less, and turning a picture blurs it.
_LEAST_SKEW = 0.4
# From the resolution of OCR to that at which lines are found.
_REDUCTION = 3

_Pixels = tuple[int, int, int, int]


@dataclass(frozen=True)
class Reading:
    """The words stand in the picture as it was turned, whose size this gives in points."""

    recognition: Recognition
    width: float
    height: float
    # Whether lines of print were seen for which there are no words.
    incomplete: bool

    @property
    def is_good(self) -> bool:
        return bool(self.recognition.words) and not self.recognition.doubtful and not self.incomplete


class Layout(NamedTuple):
    """What is known of a picture before it is read. `length` is that of all its lines, in points."""

    found: Print
    length: float
    upside_down: bool
    # Whether it is plainly a document, and so worth several tries.
    is_print: bool
    speckled: bool


def read_upright(picture: Image.Image, dpi: int, layout: Layout) -> Reading:
    """The best reading. A sound scan takes one run of Tesseract, and none takes more than seven."""
    if layout.speckled:
        picture = picture.filter(ImageFilter.MedianFilter(3))

    def upright(source: Image.Image, turn: int) -> Image.Image:
        turned = source.rotate(turn, expand=True)
        if abs(skew := layout.found.skew) < _LEAST_SKEW or not layout.is_print:
            return turned
        return turned.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor=paper_of(turned))

    def best_turn(source: Image.Image, turns: Iterable[int]) -> tuple[Recognition, Image.Image, int]:
        tries = []
        for turn in turns:
            sheet = upright(source, turn)
            tries.append((found := _recognise(sheet, dpi), sheet, turn))
            # Text that is the wrong way up never has so many sure letters: one in every 25 points.
            if (found.words and not found.doubtful) or found.score > layout.length / 25:
                break
        return max(tries, key=lambda each: each[0].score)

    best, sheet, turn = best_turn(picture, _turns(layout))
    missed = _missed(sheet, dpi, best, layout)
    if layout.is_print and (best.doubtful or len(missed) > len(layout.found.lines) / 5):
        other, cleaned, _ = best_turn(_cleaned(picture), [turn] if best.words else islice(_turns(layout), 2))
        if other.score > 1.02 * best.score:
            best, sheet = other, cleaned
            missed = _missed(sheet, dpi, best, layout)
    if missed:
        best = _with_lines(best, _recognise(_only(sheet, missed), dpi, as_one_block=True))
        missed = _missed(sheet, dpi, best, layout)
    best, has_strays = _with_strays(best, sheet, dpi) if layout.is_print else (best, False)
    return Reading(best, sheet.width * 72 / dpi, sheet.height * 72 / dpi, bool(missed) or has_strays)


def paper_of(picture: Image.Image) -> int:
    return int(np.median(np.asarray(picture)[::16, ::16]))


def _recognise(sheet: Image.Image, dpi: int, as_one_block: bool = False) -> Recognition:
    return recognise(b"P5 %d %d 255\n" % sheet.size + sheet.tobytes(), dpi, as_one_block)


def _missed(sheet: Image.Image, dpi: int, recognition: Recognition, layout: Layout) -> list[_Pixels]:
    """The lines of print that have no words. Tesseract skips some in silence, as if they were figures."""
    if not layout.is_print:
        return []
    ink = ink_of(np.asarray(sheet.reduce(_REDUCTION)))
    found = find_print(ink)
    if found.sideways or not found.lines:
        return []
    scale = 72 / dpi * _REDUCTION
    usual = statistics.median(line.thickness for line in found.lines)
    missed: list[_Pixels] = []
    # A short or a thick one may be a logo or a signature.
    for line in (line for line in found.lines if line.length > 16 * usual and line.thickness < 1.4 * usual):
        left, right, y = line.left * scale, line.right * scale, line.y * scale
        row = (word for word in recognition.words if abs(word.y - y - usual * scale / 2) < usual * scale)
        if sum(max(min(word.right, right) - max(word.left, left), 0) for word in row) < 0.4 * (right - left):
            box = line.left - 2 * usual, line.y - 1.2 * usual, line.right + 2 * usual, line.y + 1.1 * usual
            start, top, end, bottom = (round(edge * _REDUCTION) for edge in box)
            missed.append((start, top, end, bottom))
    for box in _uncovered(ink, recognition.words, scale, usual):
        start, top, end, bottom = (round(edge * dpi / 72) for edge in box)
        x, y = (start + end) / 2, (top + bottom) / 2
        if not any(a < x < c and b < y < d for a, b, c, d in missed):
            missed.append((start, top, end, bottom))
    return missed


def _uncovered(ink: Mask, words: list[Word], scale: float, usual: float) -> Iterator[Box]:
    """The lines amid the text with print that no word covers, such as one word or a short line, in points."""
    rest = ink.copy()
    for word in words:
        edges = word.left - 1, word.y - 0.85 * word.size, word.right + 1, word.y + 0.25 * word.size
        start, top, end, bottom = (max(round(edge / scale), 0) for edge in edges)
        rest[top:bottom, start:end] = False
    found, size = find_print(rest), usual_size(words)
    for line in found.lines if not found.sideways else ():
        left, right, y = line.left * scale, line.right * scale, (line.y + line.thickness / 2) * scale
        near = [w for w in words if abs(w.y - y) < 3 * size and w.left < right and left < w.right]
        beside = [w for w in words if abs(w.y - y) < size / 2]
        for word in sorted(beside, key=lambda word: abs(word.left - left)):
            if word.left < right + 2 * size and left - 2 * size < word.right:
                left, right = min(left, word.left), max(right, word.right)
        is_amid = any(w.y < y for w in near) and any(w.y > y for w in near)
        # Capitals are thicker than the usual line, and a signature thicker still.
        if line.thickness < 1.8 * usual and (is_amid or right - left > line.length * scale + size):
            yield left - size / 2, y - 0.9 * size, right + size / 2, y + 0.3 * size


def _with_strays(recognition: Recognition, sheet: Image.Image, dpi: int) -> tuple[Recognition, bool]:
    """With the short lines that were passed over, and whether any is still unread."""
    picture, size = np.asarray(sheet), usual_size(recognition.words)
    dotted, boxes = [], []
    for (left, top, right, bottom), dots in strays_of(picture, dpi, recognition.words):
        if dots:
            dotted.append(Word("." * dots, left, right, bottom, size))
        else:
            box = left - size / 2, top - size / 5, right + size / 2, bottom + size / 5
            start, top, end, bottom = (round(edge * dpi / 72) for edge in box)
            boxes.append((start, top, end, bottom))
    recognition = _with_lines(recognition, Recognition(dotted))
    if not boxes:
        return recognition, False
    recognition = _with_lines(recognition, _recognise(_only(sheet, boxes), dpi, as_one_block=True))
    return recognition, any(strays_of(picture, dpi, recognition.words))


def _only(sheet: Image.Image, boxes: list[_Pixels]) -> Image.Image:
    blank = Image.new("L", sheet.size, paper_of(sheet))
    for box in boxes:
        blank.paste(sheet.crop(box), box[:2])
    return blank


def _with_lines(recognition: Recognition, more: Recognition) -> Recognition:
    """Each further line takes the place of the scraps that were read in it, after the line above it."""
    words, size = recognition.words, usual_size(recognition.words or more.words)
    for y, group in groupby(more.words, key=lambda word: word.y):
        line = [word._replace(size=size) for word in group]
        left, right = line[0].left, line[-1].right
        words = [w for w in words if not (abs(w.y - y) < size / 2 and w.left < right and left < w.right)]
        above = [(w.y, n) for n, w in enumerate(words) if w.y < y and w.left < right and left < w.right]
        height, place = max(above, default=(None, -1))
        while place + 1 < len(words) and words[place + 1].y == height:
            place += 1
        words = [*words[: place + 1], *line, *words[place + 1 :]]
    return replace(
        recognition, words=words, doubtful=recognition.doubtful or (more.doubtful and bool(more.words))
    )


def _turns(layout: Layout) -> Iterator[int]:
    """Degrees anticlockwise, the likeliest first."""
    if not layout.is_print:
        yield 0
        return
    likeliest = (270 if layout.found.sideways else 0) + 180 * layout.upside_down
    yield from (likeliest % 360, (likeliest + 180) % 360)
    if layout.found.sideways:
        yield 0


def _cleaned(picture: Image.Image) -> Image.Image:
    """Without specks, and on white paper: Tesseract has one threshold for a page, which a shadow defeats."""
    smooth = picture.filter(ImageFilter.BoxBlur(1))
    paper = smooth.reduce(16).filter(ImageFilter.MaxFilter(5)).resize(picture.size, Image.Resampling.BILINEAR)
    ratio = np.asarray(smooth, np.float32) / np.maximum(np.asarray(paper), 1)
    return Image.fromarray(np.minimum(ratio * 270, 255).astype(np.uint8))
