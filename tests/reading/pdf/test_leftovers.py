"""Headers and footers that no exact copy on another page gives away."""

from dataclasses import replace

import pytest

from lastro.reading.pdf.furniture import strip_furniture
from lastro.reading.pdf.leftovers import kept_furniture, kept_headers
from lastro.reading.pdf.source import read_source
from tests.reading.pdf.files import (
    DEPOSIT,
    LEASE,
    PENALTY,
    SURETY,
    at,
    lines,
    paragraphs,
    pdf,
    prose,
    read,
    reasons,
)

BODY = prose(130, LEASE, SURETY, PENALTY)


def with_last_scanned(*pages):
    *typed, last = read_source(pdf(*pages), "a.pdf").pages
    kept, removed = strip_furniture([*typed, replace(last, scanned=True)], 11)
    return [span.text for span in kept[-1].spans], [doubt.page for doubt in kept_furniture(kept, removed)]


@pytest.mark.parametrize(
    ("y", "printed", "misread"),
    [
        (50, "17ª Câmara de Direito Privado", "172 Câmara de Direito Privado"),
        (790, "1234567-32.2021.8.26.0248 - lauda 1", "1234567-32.2021.8:26.0248 - lauda 2"),
    ],
)
def test_furniture_that_ocr_read_a_little_otherwise_is_removed(y, printed, misread):
    texts, doubted = with_last_scanned(at(y, printed, size=8) + BODY, at(y, misread) + prose(130, DEPOSIT))
    assert (" ".join(texts), doubted) == (DEPOSIT, [])


def test_furniture_that_ocr_spoilt_is_doubted():
    typed = [
        at(50, "Conselho das Balsas do Rio Claro", size=8) + prose(130, body) for body in (LEASE, SURETY)
    ]
    texts, doubted = with_last_scanned(
        *typed, at(90, "Consclho dus Bolsos do Rlo Clato") + prose(130, DEPOSIT)
    )
    assert (texts[0], doubted) == ("Consclho dus Bolsos do Rlo Clato", [3])


def test_a_single_page_loses_its_letterhead_and_its_address():
    header = ["PREFEITURA MUNICIPAL DE PEDRA LISA", "Secretaria de Obras"]
    footer = ["Rua das Flores, 12, Centro - CEP 01310-100", "Telefone (11) 3000-1234"]
    text = read(lines(45, header) + BODY + lines(785, footer, size=8, leading=10))
    assert paragraphs(text) == [LEASE, SURETY, PENALTY]
    assert sorted(part.text for part in text.removed) == sorted(header + footer)


@pytest.mark.parametrize(
    ("y", "line"),
    [
        (45, "CONTRATO DE LOCAÇÃO Nº 12"),
        (45, "Diário Oficial do Município"),
        (790, "1 Veja-se www.exemplo.org, de 2020"),
        (790, "O prazo de 30 dias conta-se da entrega das chaves."),
    ],
)
def test_a_single_page_keeps_its_title_its_masthead_and_its_small_print(y, line):
    assert not read(at(y, line, size=8) + BODY).removed


def test_a_letterhead_ends_at_the_first_wide_gap():
    text = read(at(45, "PODER JUDICIÁRIO") + at(100, "Casa Civil") + BODY)
    assert [part.text for part in text.removed] == ["PODER JUDICIÁRIO"]


def test_pages_that_end_in_the_same_lines_at_different_heights_keep_them():
    ending = ["Bela. Ana Lins", "AUTUAÇÃO"]
    pages = [lines(650 + 14 * n, [f"Parte {n}{k} e outros" for k in "abcd"] + ending) for n in range(3)]
    assert read(*pages).body.count("AUTUAÇÃO") == 3


def test_certificates_on_one_form_keep_their_first_lines():
    form = [
        "Secretária",
        "Bela. Ana Lins",
        "AUTUAÇÃO",
        "RECORRENTE : UNIÃO",
        "RECORRIDO : OS MESMOS",
        "Pauta",
    ]
    pages = [lines(63, form, leading=23) + prose(220, body) for body in (LEASE, SURETY, PENALTY)]
    assert read(*pages).body.count("Bela. Ana Lins") == 3


@pytest.mark.parametrize(("size", "doubted"), [(11, [1, 2, 3]), (8, [])])
def test_a_removed_line_is_doubted_if_it_is_set_like_the_text(size, doubted):
    bodies = [(LEASE, SURETY, PENALTY), (SURETY, PENALTY, DEPOSIT), (PENALTY, DEPOSIT, LEASE)]
    text = read(*(at(90, "Relatora Ana Lins", size=size) + prose(118, *body) for body in bodies))
    assert reasons(text) == [(page, "reading.doubt_lost_line") for page in doubted]


def test_a_line_that_still_tops_every_page_is_doubted():
    pages = [at(70, "Conselho das Balsas") + prose(130, body) for body in (LEASE, SURETY)]
    assert [doubt.page for doubt in kept_headers(read_source(pdf(*pages), "a.pdf").pages)] == [1, 2]
    assert not read(*pages).doubts
