import re
import subprocess
import sys

import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from lastro.errors import InputError
from lastro.reading.pdf import ocr, ocr_available, read_pdf
from tests.reading.pdf.files import (
    LEASE,
    PENALTY,
    SURETY,
    at,
    needs_tesseract,
    pages_of,
    paragraphs,
    pdf,
    prose,
    read,
    scan,
)


@needs_tesseract
def test_a_scan_in_a_mixed_file_goes_through_the_same_layout():
    scanned = scan(at(40, "Curso de Locações") + prose(100, SURETY, PENALTY))
    text = read(at(40, "Curso de Locações") + prose(100, LEASE), scanned)
    assert paragraphs(text) == [LEASE, SURETY, PENALTY]
    assert pages_of(text, PENALTY) == [2]
    assert text.warnings == ("Read by OCR, which may misread words and numbers (page 2).",)


@needs_tesseract
def test_a_scan_with_a_stamp_of_real_text_is_read():
    text = read(scan(prose(100, SURETY)) + at(820, "Assinado eletronicamente por Marta Alves", size=8))
    assert paragraphs(text) == [SURETY, "Assinado eletronicamente por Marta Alves"]


@pytest.mark.usefixtures("no_tesseract")
def test_a_scan_without_tesseract_is_an_error():
    with pytest.raises(
        InputError,
        match=r"livro.pdf: .*Tesseract with its Portuguese data is not installed.*tesseract-ocr-por",
    ):
        read(scan(prose(100, SURETY)))


def test_tesseract_without_portuguese_is_not_enough(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert not ocr_available()


@pytest.mark.usefixtures("no_tesseract")
def test_a_mixed_file_without_tesseract_names_the_unread_pages():
    scanned = scan(prose(100, SURETY))
    text = read(prose(100, LEASE), scanned, scanned)
    assert text.body == LEASE
    assert text.warnings[0].code == "reading.scans_unread"
    assert "pages 2-3" in text.warnings[0]


def test_asking_for_ocr_does_not_load_pdfium():
    code = "import sys, lastro.reading.pdf as pdf; pdf.ocr_available(); print('pypdfium2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def with_unmapped_glyphs(paragraph):
    """A page that looks right, but whose font names a private-use character for each glyph."""
    registerFont(TTFont("Vera", "Vera.ttf"))
    data = pdf(prose(100, paragraph, font="Vera", width=70), pageCompression=0)
    return re.sub(rb"(<\w\w> <)00(?!20)", rb"\1E0", data)


@needs_tesseract
def test_an_illegible_font_is_read_from_the_picture():
    assert read_pdf(with_unmapped_glyphs(SURETY), "livro.pdf").body == SURETY


@pytest.mark.usefixtures("no_tesseract")
def test_an_illegible_font_without_tesseract_is_flagged():
    (warning,) = read_pdf(with_unmapped_glyphs(SURETY), "livro.pdf").warnings
    assert "illegible" in warning
    assert warning.code == "reading.font_illegible"


@needs_tesseract
def test_the_numerals_of_a_scanned_statute_are_numerals():
    items = ["I - pagar o aluguel;", "II - conservar o imóvel;", "III - devolver as chaves."]
    assert paragraphs(read(scan(prose(100, LEASE, *items))))[1:] == items


@pytest.mark.parametrize(("width", "doubtful"), [(40, False), (260, True)])
def test_an_unsure_scrap_counts_for_the_room_that_it_takes(monkeypatch, width, doubtful):
    words = [("prazo", 120 * n, 100, 96) for n in range(40)] + [("lt", 4800, width, 30)]
    spans = "".join(
        f'<span title="bbox {x} 0 {x + wide} 40; x_wconf {trust}">{text}</span>'
        for text, x, wide, trust in words
    )
    hocr = f'<span class="ocr_line" title="bbox 0 0 5100 40">{spans}</span>'
    monkeypatch.setattr(ocr, "_tesseract", lambda *_: hocr.encode())
    assert ocr.recognise(b"", 300).doubtful == doubtful
