"""Reads the picture of a page with the Tesseract program."""

import os
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from lastro.messages import Message, foreign, message_of
from lastro.reading.pdf.layout import Word, usual_size
from lastro.reading.pdf.lookalikes import NUMBERED, mended

_SECONDS_PER_PAGE = 300
_UNSURE = 60
_MEANINGFUL = re.compile(r"\w{3}|\d|^[IVXLC]+\b")
_SPECKS = {"|", "'", "‘", "’", "´", "`", "~", "¦"}
_LINES = {"ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat"}


class OcrError(Exception):
    """Tesseract is installed, but did not read the page."""


@dataclass(frozen=True)
class Recognition:
    words: list[Word] = field(default_factory=list)
    doubtful: bool = False
    # Of two readings of a picture, the higher is the better: its characters, weighted by confidence.
    score: float = 0
    # Text that runs up or down the page, such as a stamp that was scanned with it.
    asides: list[str] = field(default_factory=list)
    scrawl: list[str] = field(default_factory=list)


class _Line(NamedTuple):
    words: list[Word]
    # Tesseract's confidence in each word, from 0 to 100.
    trusts: list[float]
    turned: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def sure_words(self) -> int:
        pairs = zip(self.words, self.trusts, strict=True)
        return sum(len(word.text) > 3 and trust > 80 for word, trust in pairs)


def ocr_available() -> bool:
    """Whether Tesseract is on the path and knows Portuguese."""
    if not shutil.which("tesseract"):
        return False
    try:
        return b"por" in _tesseract(["--list-langs"]).split()
    except OcrError:
        return False


def recognise(picture: bytes, dpi: int, as_one_block: bool = False) -> Recognition:
    """The words of a page, given as a PGM image. `as_one_block` skips the search for columns and figures."""
    # The variable, rather than the `hocr` preset, which a bare folder of language data lacks.
    options = ["stdin", "stdout", "-l", "por", "--dpi", str(dpi), "-c", "tessedit_create_hocr=1"]
    try:
        page = ElementTree.fromstring(_tesseract([*options, "--psm", "6" if as_one_block else "3"], picture))
    except ElementTree.ParseError as error:
        raise OcrError(Message("reading.not_hocr", error=error)) from error
    found = [_line(element, 72 / dpi) for element in page.iter() if element.get("class") in _LINES]
    level = [line for line in found if line.words and not line.turned]
    usual = usual_size(word for line in level for word in line.words)
    kept = [line for line in level if not _is_scrawl(line, usual)]
    words = list(_mended(kept))
    trusts = [trust for line in kept for trust in line.trusts]
    # In a photograph or an ornament, Tesseract sees a few scraps of words.
    if sum(line.sure_words for line in kept) < 5 and _confidence(level) < 70:
        return Recognition(doubtful=bool(level))
    scrawl = [line for line in level if _is_scrawl(line, usual)]
    unsure = _unsure_letters(words, trusts)
    letters = sum(len(word.text) for word in words)
    # A signature is a few letters; more is handwriting, or print that was lost.
    lost = sum(len(word.text) for line in scrawl for word in line.words)
    is_lost = lost > max(0.1 * letters, 25) or any(_is_among(line, kept, usual) for line in scrawl)
    return Recognition(
        _with_even_sizes(words),
        doubtful=unsure > max(0.015 * letters, 10) or _confidence(kept) < 85 or is_lost,
        score=sum(len(word.text) * (trust - 50) / 50 for word, trust in zip(words, trusts, strict=True)),
        asides=_asides([line for line in found if line.turned and _confidence([line]) >= 70]),
        scrawl=[line.text for line in scrawl],
    )


def _line(element: ElementTree.Element, scale: float) -> _Line:
    found = [(word, text) for word in element if (text := "".join("".join(word.itertext()).split()))]
    # The edge of the paper, or a speck. Before a dash or after `inciso`, a stroke is a numeral.
    if len(found) > 1 and found[0][1] in _SPECKS and found[1][1][0].isalnum():
        del found[0]
    if len(found) > 2 and found[-1][1] in _SPECKS and not NUMBERED.fullmatch(found[-2][1]):
        del found[-1]
    facts = _facts(element)
    left, top, right, bottom = facts["bbox"]
    slope, offset = facts.get("baseline", (0, 0))
    baseline = (bottom + offset + slope * (right - left) / 2) * scale
    size = max(facts.get("x_size", [bottom - top])[0], 1) * scale
    turned = "textangle" in facts or (len(found) > 1 and bottom - top > 2 * (right - left))
    line = _Line([], [], turned)
    for word, text in found:
        facts = _facts(word)
        line.words.append(Word(text, facts["bbox"][0] * scale, facts["bbox"][2] * scale, baseline, size))
        line.trusts.extend(facts["x_wconf"])
    return line._replace(words=_with_spaces_closed(line.words))


def _with_spaces_closed(words: list[Word]) -> list[Word]:
    """A typewriter's spaces, or a justified line's, are as wide as a gutter; but they are all alike."""
    gaps = [after.left - word.right for word, after in pairwise(words)]
    if len(gaps) < 3:
        return words
    widest = min(1.8 * sorted(gaps)[len(gaps) // 4], 2.8 * words[0].size)
    return [
        word._replace(right=word.right + gap - 0.5 * word.size) if 0.5 * word.size < gap <= widest else word
        for word, gap in zip(words, [*gaps, 0], strict=True)
    ]


def _unsure_letters(words: list[Word], trusts: list[float]) -> float:
    """Counted by the room that they take, since a word that is misread often loses letters too."""
    widths = [(word.right - word.left) / max(len(word.text), 1) for word in words]
    usual = max(statistics.median(widths or [0]), 0.1)
    unsure = (word for word, trust in zip(words, trusts, strict=True) if trust < _UNSURE)
    return sum(max(len(word.text), (word.right - word.left) / usual) for word in unsure)


def _confidence(lines: list[_Line]) -> float:
    return statistics.fmean([trust for line in lines for trust in line.trusts] or [0])


def _is_scrawl(line: _Line, usual: float) -> bool:
    """What Tesseract makes of a signature, a seal or a stain."""
    if line.sure_words or re.search(r"\d[.,/-]\d\d", line.text):
        return False
    is_large = line.words[0].size > 1.6 * usual
    return _confidence([line]) < (75 if is_large else 50) or (is_large and not _MEANINGFUL.search(line.text))


def _is_among(scrawl: _Line, lines: list[_Line], usual: float) -> bool:
    """Whether it stands as a line of the text does: at its margin or indent, with others above and below."""
    first = scrawl.words[0]
    starts = [line.words[0] for line in lines]
    steps = [start.y - first.y for start in starts if abs(start.y - first.y) < 6 * usual]
    is_flush = sum(abs(start.left - first.left) < usual / 2 for start in starts) > 1
    return first.size < 1.6 * usual and is_flush and min(steps, default=0) < 0 < max(steps, default=0)


def _asides(lines: list[_Line]) -> list[str]:
    return [" ".join(line.text for line in lines)] if any(line.sure_words for line in lines) else []


def _mended(lines: list[_Line]) -> Iterator[Word]:
    texts = mended(["\t".join(word.text for word in line.words) for line in lines])
    for line, wording in zip(lines, texts, strict=True):
        for word, text in zip(line.words, wording.split("\t"), strict=True):
            yield word._replace(text=text.strip())


def _with_even_sizes(words: list[Word]) -> list[Word]:
    """A size measured from pixels wavers from line to line, which must not read as a change of style."""
    usual = statistics.median(word.size for word in words) if words else 0
    return [
        word._replace(size=round(usual if 0.87 < word.size / usual < 1.3 else word.size, 1)) for word in words
    ]


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    facts = (fact.split() for fact in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in facts}


def _tesseract(arguments: list[str], picture: bytes = b"") -> bytes:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            check=True,
            timeout=_SECONDS_PER_PAGE,
            # Its threads cost more than they gain on a small machine.
            env={"OMP_THREAD_LIMIT": "1", **os.environ},
        ).stdout
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").split())[-200:]
        raise OcrError(foreign(said, Message("reading.exit_status", returncode=error.returncode))) from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise OcrError(message_of(error)) from error
