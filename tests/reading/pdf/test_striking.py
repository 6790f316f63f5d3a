import io

import pypdfium2
import pytest
from reportlab.lib.pagesizes import A4

from lastro.errors import InputError
from lastro.reading.pdf import read_pdf
from tests.reading.documents import removals
from tests.reading.pdf.files import LEASE, at, paragraphs, pdf, read, rule, styled, typeset

OLD, NEW = "Art. 2º A multa é de vinte por cento.", "Art. 2º A multa é de dois por cento."


def test_struck_wording_is_left_out_recorded_and_announced():
    text = typeset(
        styled(f"Art. 1<strike>º</strike> Em <strike>trinta dias corridos</strike> dez <u>dias</u>: {LEASE}"),
        styled(f"<strike>{OLD} {LEASE}</strike>"),
        styled(NEW),
    )
    assert paragraphs(text) == [f"Art. 1º Em dez dias: {LEASE}", NEW]
    assert removals(text) == [("struck_out", "trinta dias corridos"), ("struck_out", f"{OLD} {LEASE}")]
    assert text.warnings == ("Struck-through wording was left out (page 1).",)


def test_it_is_found_on_a_page_that_another_program_has_wrapped_and_scaled():
    source = pypdfium2.PdfDocument(pdf(at(100, OLD) + rule(97, right=255) + at(120, NEW)))
    joined, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    form, page = source.page_as_xobject(0, joined).as_pageobject(), joined.new_page(*A4)
    form.transform(pypdfium2.PdfMatrix().scale(0.9, 0.9).translate(20, 30))
    page.insert_obj(form)
    page.gen_content()
    joined.save(file)
    assert read_pdf(file.getvalue(), "a.pdf").body == NEW


def test_a_reviewers_strike_out_mark_counts():
    top = A4[1] - 91

    def mark(canvas):
        canvas.highlightAnnotation("", (72, top - 12, 255, top))

    # The same length, so that the file's offsets hold.
    data = pdf([*at(100, OLD), mark, *at(120, NEW)])
    assert OLD in read_pdf(data, "a.pdf").body
    assert read_pdf(data.replace(b"/Highlight", b"/StrikeOut"), "a.pdf").body == NEW


def test_a_rule_that_merely_crosses_words_removes_nothing_and_is_reported():
    text = read(at(100, OLD) + rule(97, left=20, right=580))
    assert text.body == OLD
    assert "whether it is in force (page 1)" in text.warnings[0]


def test_a_file_with_nothing_in_force_is_refused():
    with pytest.raises(InputError, match="all of its text is struck out"):
        typeset(styled(f"<strike>{OLD}</strike>"))
