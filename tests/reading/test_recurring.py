"""Text that was copied out of a PDF, with its headers and stamps and no sign of its pages."""

import textwrap

import pytest

from tests.chunking.texts import prose
from tests.reading.documents import read

TEXT = prose(1, 120)
LINES = textwrap.wrap(TEXT, 70, break_on_hyphens=False)


def with_furniture(lines, every=20):
    pages = [LINES[at : at + every] for at in range(0, len(LINES), every)]
    return "\n".join(
        line for n, page in enumerate(pages, 1) for line in [*(one.format(n=n) for one in lines), *page]
    )


def test_a_recurring_stamp_goes_with_the_lines_that_always_follow_it():
    stamp = ["Documento assinado eletronicamente por Ana Lins. Em 02/03/2025", "10:15:0{n}.", "Chave 7f3a"]
    text = read("a.txt", with_furniture(stamp))
    assert text.body.split() == TEXT.split()
    assert [part.text for part in text.removed[:3]] == [line.format(n=1) for line in stamp]


def test_a_header_that_cuts_sentences_stays_only_at_the_top():
    text = read("a.txt", with_furniture(["CONSELHO DAS BALSAS", "Segunda Câmara", "{n}"]))
    assert text.body.split() == f"CONSELHO DAS BALSAS Segunda Câmara 1 {TEXT}".split()


def test_a_header_is_known_by_its_case_whatever_ocr_made_of_the_rest():
    source = with_furniture(["Pet n° 12-49.2016.6.00.0000/DF {n}"])
    source = source.replace("/DF 2", "IDF").replace(
        "n° 12-49.2016.6.00.0000/DF 3", "no 12-49.2 016.6.00.0000/DE"
    )
    assert read("a.txt", source).body.count("Pet n") == 1


@pytest.mark.parametrize(
    "line",
    ["nos termos do Decreto nº 12, de 2 de maio de 2001, que", "Art. {n}º Fica aprovado", "SÚMULA {n}"],
)
def test_wording_that_merely_recurs_stays(line):
    assert not read("a.txt", with_furniture([line])).removed


def test_a_name_that_recurs_between_paragraphs_stays():
    paragraphs = ("\n".join(["RECORRENTE : UNIÃO", *textwrap.wrap(prose(n, 12), 70)]) for n in range(5))
    assert not read("a.txt", "\n".join(paragraphs)).removed
