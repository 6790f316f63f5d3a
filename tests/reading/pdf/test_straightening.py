from dataclasses import replace

import pytest

from lastro.reading.pdf import straightening
from tests.reading.pdf.files import SURETY, needs_tesseract, pasted, picture_of, prose, read, reasons


@needs_tesseract
@pytest.mark.parametrize("always", [False, True])
def test_a_line_that_tesseract_passes_over_is_read_apart_or_doubted(monkeypatch, always):
    recognise = straightening.recognise

    def skipping(picture, dpi, as_one_block):
        found = recognise(picture, dpi, as_one_block)
        skipped = {word.y for word in found.words if word.text == "fiador" and (always or not as_one_block)}
        return replace(found, words=[word for word in found.words if word.y not in skipped])

    monkeypatch.setattr(straightening, "recognise", skipping)
    text = read(pasted(picture_of(prose(100, SURETY, width=40), (60, 80, 300, 190)), 60, 200))
    assert (text.body == SURETY, reasons(text)) == (
        (False, [(1, "reading.doubt_ink_unread")]) if always else (True, [])
    )


@needs_tesseract
def test_a_word_that_tesseract_drops_from_its_line_is_read_again(monkeypatch):
    recognise = straightening.recognise

    def dropping(picture, dpi, as_one_block):
        found = recognise(picture, dpi, as_one_block)
        return replace(found, words=[w for w in found.words if as_one_block or w.text != "denunciada"])

    monkeypatch.setattr(straightening, "recognise", dropping)
    text = read(pasted(picture_of(prose(100, SURETY, width=60), (60, 80, 420, 170)), 60, 200))
    assert (text.body, reasons(text)) == (SURETY, [])


@needs_tesseract
@pytest.mark.parametrize(
    ("short", "doubts"), [("." * 12, []), ("2. (...)", [(1, "reading.doubt_ink_unread")])]
)
def test_a_short_line_that_tesseract_passes_over_is_kept_or_doubted(monkeypatch, short, doubts):
    recognise = straightening.recognise

    def skipping(picture, dpi, as_one_block):
        found = recognise(picture, dpi, as_one_block)
        worded = {word.y for word in found.words if len(word.text) > 4 and word.text in SURETY}
        return replace(found, words=[word for word in found.words if word.y in worded])

    monkeypatch.setattr(straightening, "recognise", skipping)
    page = prose(100, SURETY, short, SURETY, width=70)
    text = read(pasted(picture_of(page, (60, 80, 480, 240)), 60, 200))
    assert (short in text.body, reasons(text)) == (not doubts, doubts)
