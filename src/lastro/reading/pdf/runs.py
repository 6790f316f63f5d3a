"""Asks PDFium for a page's characters, and cuts them into words with their place and style."""

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from lastro.reading.pdf import calls
from lastro.reading.pdf.graphics import Frame
from lastro.reading.pdf.layout import LOWER, RAISE, Word

# PDFium puts this in place of a hyphen that ends a line, and leaves out the line break.
_LINE_END_HYPHEN = "\x02"
# TeX's ligatures have codes that Python counts as white space.
_WORD = re.compile(r"(?:[^\s\x02]+|[\x1c-\x1e](?=[a-zà-ÿ]))+\x02?|\x02")
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|negrit|-(?:bd|medi(?:tal)?$)|cmbx|sfbx", re.IGNORECASE)
_LIGATURES = frozenset(("fi", "fl", "ff", "ffi", "ffl", "ft", "ti", "tt", "tf", "tti"))
_FORCE_BOLD_FLAG = 1 << 18
_CLEANED = str.maketrans(
    {_LINE_END_HYPHEN: "-", "\0": "\ufffd", "\ufffe": "\ufffd", RAISE: "\ufffd", LOWER: "\ufffd"}
)


class Style(NamedTuple):
    size: float
    bold: bool
    font: str
    angle: int
    # PDF's rendering mode: filled, stroked, invisible.
    mode: int
    # Whether its glyphs are pressed to no width.
    squeezed: bool


class Run(NamedTuple):
    """A word's characters, by PDFium's indices, and the address of the text object that draws them."""

    start: int
    end: int
    style: Style
    owner: int


class Characters:
    """The text of a page, one character for each of PDFium's indices."""

    def __init__(self, textpage: Any) -> None:
        self.textpage, self._address = textpage, calls.address(textpage)
        self.text = _text(textpage)
        self._fonts: dict[int, tuple[str, bool]] = {}
        self._styles: dict[tuple[object, ...], Style] = {}
        self._matrix = raw.FS_MATRIX()

    def runs(self) -> Iterator[Run]:
        """The words, cut wherever their style may change. Most are in one text object, and cost two calls."""
        styles: dict[int, Style] = {}
        textpage, owner = self._address, calls.text_object

        def style_at(index: int, address: int) -> Style:
            return styles.setdefault(address, self._style(index, address))

        for match in _WORD.finditer(self.text):
            start, end = match.span()
            first = owner(textpage, start)
            if end - start > 1 and first != owner(textpage, end - 1):
                for index in range(start + 1, end):
                    if (address := owner(textpage, index)) != first:
                        yield Run(start, index, styles.get(first) or style_at(start, first), first)
                        start, first = index, address
            yield Run(start, end, styles.get(first) or style_at(start, first), first)

    def words(self, runs: list[Run], frame: Frame) -> list[Word]:
        x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        textpage, text, (cos, sin, margin, top) = self._address, self.text, frame
        at_x, at_y, at_box = map(ctypes.addressof, (x, y, box))
        words, is_level = [], cos == 1
        for start, end, style, _ in runs:
            calls.origin(textpage, start, at_x, at_y)
            calls.loose_box(textpage, end - 1, at_box)
            # `Frame.point`, written out because this runs for every word of a book.
            left, baseline = x.value * cos + y.value * sin - margin, x.value * sin - y.value * cos - top
            if is_level:
                right = box.right - margin
            else:
                right = max(box.left * cos + box.bottom * sin, box.right * cos + box.top * sin) - margin
            # PDFium adds a line break at each change of baseline, so only a true space counts.
            spaced = text[start - 1 : start] in (" ", "\t", "\xa0")
            # The glyphs of a Type 3 font have a scale of their own, which only their box shows.
            size = style.size if style.size > 2 else max(round(abs(box.top - box.bottom)), 1)
            wording = text[start:end]
            if not wording.isprintable():
                wording = _wording(wording)
            words.append(
                Word(
                    wording,
                    left,
                    right if right > left else left,
                    baseline,
                    size,
                    style.bold,
                    style.font,
                    spaced,
                )
            )
        return _with_ligatures_in_place(words, runs)

    def wording(self, runs: list[Run]) -> str:
        """The runs as one line."""
        parts, end = [], -1
        for run in runs:
            parts.append(" " * (run.start != end) + self.text[run.start : run.end])
            end = run.end
        return _wording("".join(parts)).strip()

    def _style(self, index: int, drawn: int) -> Style:
        matrix = self._matrix
        calls.matrix(self._address, index, ctypes.addressof(matrix))
        address, mode = calls.font(drawn), calls.render_mode(drawn)
        nominal = calls.font_size(self._address, index)
        key = address, mode, nominal, matrix.a, matrix.b, matrix.c, matrix.d
        if key not in self._styles:
            font, bold = self._font(address, index)
            width = math.hypot(matrix.a, matrix.b)
            height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (width or 1)
            # To the nearest ten degrees, since the text layer of a scan leans as the paper did.
            angle = round(math.degrees(math.atan2(matrix.b * nominal, matrix.a * nominal)) / 10) * 10 % 360
            bold = bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
            size = max(round(abs(nominal) * height, 1), 0.1)
            self._styles[key] = Style(size, bold, font, angle, mode, width < 0.12 * height)
        return self._styles[key]

    def _font(self, address: int, index: int) -> tuple[str, bool]:
        if address not in self._fonts:
            buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
            raw.FPDFText_GetFontInfo(self.textpage, index, buffer, len(buffer), flags)
            name = buffer.value.decode("latin-1")
            self._fonts[address] = name, bool(_BOLD_NAME.search(name) or flags.value & _FORCE_BOLD_FLAG)
        return self._fonts[address]


def _with_ligatures_in_place(words: list[Word], runs: list[Run]) -> list[Word]:
    """PDFium misplaces a ligature that is spelt out within a form, as in Chromium's translucent text."""
    for index in [index for index, word in enumerate(words) if word.text in _LIGATURES]:
        word, run = words[index], runs[index]
        before = words[index - 1] if index and runs[index - 1].end == run.start else None
        if before and before.text.endswith("-") and word.left < before.left:
            # The last syllable of a word that the line above breaks.
            continue
        after = words[index + 1] if index + 1 < len(runs) and runs[index + 1].start == run.end else None
        if host := before or after:
            width = 0.3 * host.size * len(word.text)
            left = host.right if before else host.left - width
            if abs(word.y - host.y) > host.size or abs(word.left - left) > host.size:
                right = after.left if after and after.y == host.y else left + width
                words[index] = host._replace(text=word.text, left=left, right=right, spaced=word.spaced)
    return words


def utf16(getter: Any, *arguments: object) -> str:
    """A string from PDFium. The library's own wrappers raise on one that is badly encoded."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, getter.argtypes[-2]), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def _text(textpage: Any) -> str:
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
    # A character beyond the basic plane may come as two halves.
    whole = characters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.translate(_CLEANED)
