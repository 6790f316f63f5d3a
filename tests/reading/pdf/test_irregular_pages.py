"""Pages whose columns have no running sentences, or whose furniture is not where it usually is."""

from dataclasses import replace

import pytest
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import stringWidth

from lastro.reading.pdf.columns import columns_of
from lastro.reading.pdf.furniture import strip_furniture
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
    rule,
)

BODIES = [LEASE, SURETY, PENALTY, DEPOSIT]
NAMES = [
    f"{first} {last}"
    for first in ("Ana Paula", "Bruno Luís", "Célia Maria", "Davi José", "Elisa Rosa", "Fábio Nuno")
    for last in ("Alves", "Braga", "Costa", "Dias", "Esteves", "Faria", "Gomes", "Horta", "Lins", "Melo")
]
PARTIES = [f"Recorrente Interessado {name}" for name in NAMES]


def words(text):
    return [word for word in text.body.split() if word.strip("#>|-")]


def justified(y, text, x=72, width=200, size=9):
    parts = text.split()
    widths = [stringWidth(part, "Helvetica", size) for part in parts]
    gap = (width - sum(widths)) / (len(parts) - 1)
    starts = [x + sum(widths[:index]) + gap * index for index in range(len(parts))]
    return [draw for start, part in zip(starts, parts, strict=True) for draw in at(y, part, start, size)]


def in_two_columns(texts, leadings, pitch=215):
    """Drawn from the top down, so that the order of drawing tells nothing."""
    half = len(texts) // 2
    placed = [
        (90 + index % half * leadings[index // half], 72 + pitch * (index // half), text)
        for index, text in enumerate(texts)
    ]
    return [draw for y, x, text in sorted(placed) for draw in at(y, text, x, size=10)]


def test_columns_of_names_are_read_one_after_the_other():
    text = read(in_two_columns(PARTIES, (18, 21)))
    assert words(text) == " ".join(PARTIES).split()
    assert not text.doubts


def test_two_unruled_halves_in_step_may_be_columns_or_a_table_and_are_doubted():
    text = read(in_two_columns([f"Desembargadora {name}" for name in NAMES], (12, 12), pitch=170))
    assert reasons(text) == [(1, "reading.doubt_columns")]
    assert f"| Desembargadora {NAMES[1]} | Desembargadora {NAMES[31]} |" in text.body


def test_a_lone_footer_follows_both_columns():
    page = at(800, "Lista das partes e interessados", size=8) + in_two_columns(PARTIES, (21, 18))
    assert words(read(page)) == " ".join([*PARTIES, "Lista das partes e interessados"]).split()


def test_a_last_column_of_one_line_is_read_last():
    page = prose(90, LEASE, width=45) + at(90, "Versão 2", x=330)
    assert words(read(page)) == f"{LEASE} Versão 2".split()


def test_justified_capitals_in_a_narrow_column_are_no_table():
    texts = ["AS MULTAS FIXADAS EM", "JUÍZO DE EXECUÇÃO", "CORREM DESDE LOGO", "ATÉ O PAGAMENTO"]
    page = [draw for row, text in enumerate(texts) for draw in justified(90 + 12 * row, text, width=150)]
    assert words(read(page)) == " ".join(texts).split()


def test_the_rules_of_a_page_that_is_wrapped_in_a_form_are_seen():
    def wrapped(canvas):
        canvas.beginForm("page")
        for draw in rule(80, right=500) + prose(100, LEASE) + prose(700, SURETY):
            draw(canvas)
        canvas.endForm()
        canvas.doForm("page")

    (page,) = read_source(pdf([wrapped]), "autos.pdf").pages
    assert [round(found.y) for found in page.rules] == [80]


def test_the_text_may_begin_right_under_the_stamp_of_the_stf():
    page = at(22, "Inteiro Teor do Acórdão - Página 1 de 1", x=380, size=9) + at(60, "II - o fiador;")
    assert paragraphs(read(page + prose(90, LEASE))) == ["II - o fiador;", LEASE]


def test_a_letterhead_above_the_parties_is_no_caption():
    head = lines(50, ["PREFEITURA DE ITAOCA", "Procuradoria do Município"], leading=13)
    text = read(head + prose(100, LEASE, SURETY), head + prose(100, "RECORRENTE : UNIÃO", PENALTY))
    assert paragraphs(text) == [LEASE, SURETY, "RECORRENTE : UNIÃO", PENALTY]


def test_a_footer_in_the_type_of_the_text_that_ends_in_the_page_number_is_removed():
    pages = [prose(90, body) + at(770, f"Voto nº 7419 - {n}") for n, body in enumerate(BODIES[:2], 1)]
    assert paragraphs(read(*pages)) == BODIES[:2]


def test_the_sheet_number_and_the_side_stamp_of_a_single_page_are_removed():
    def stamp(canvas):
        canvas.rotate(90)
        canvas.drawString(200, 20 - A4[0], "Assinado por ANA LINS em 02/03/2021.")

    page = at(22, "fls. 503", x=530, size=9) + prose(48, LEASE, SURETY, leading=22) + [stamp]
    assert words(read(page)) == f"{LEASE} {SURETY}".split()


def test_margin_numbers_are_removed_from_justified_capitals():
    texts = [f"RECORRENTE : ASSOCIAÇÃO DOS MORADORES DA QUADRA {block} E" for block in range(21, 29)]
    page = [
        draw
        for row, text in enumerate(texts, 1)
        for draw in at(90 + 14 * row, str(row), x=45, size=9) + justified(90 + 14 * row, text, width=305)
    ]
    assert words(read(page)) == " ".join(texts).split()


@pytest.mark.parametrize(
    ("heads", "removed"),
    [
        (("Prado & Lins Advogados", "Prado & Lins Advogades"), 2),
        (("PORTARIA Nº 12 DA PRESIDÊNCIA", "PORTARIA Nº 13 DA PRESIDÊNCIA"), 0),
    ],
)
def test_the_header_of_a_small_scan_is_matched_with_that_of_a_typed_page(heads, removed):
    typed = at(54, heads[0]) + prose(100, LEASE, SURETY)
    small = at(200, heads[1], x=160, size=7) + prose(225, PENALTY, DEPOSIT, x=160, size=7, leading=9)
    first, second = read_source(pdf(typed, small), "autos.pdf").pages
    _, records = strip_furniture([first, replace(second, scanned=True)], 11)
    assert [record.text for record in records] == list(heads[:removed])


def test_a_lone_letterhead_over_the_second_column_comes_first():
    page = at(50, "Prado & Lins Advogados", x=340, size=10) + in_two_columns(PARTIES, (21, 18))
    assert words(read(page)) == " ".join(["Prado & Lins Advogados", *PARTIES]).split()


def test_margin_numbers_that_are_drawn_apart_are_removed_from_a_list():
    numbers = lines(90, map(str, range(1, 9)), x=45, size=9)
    assert words(read(lines(90, NAMES[:8]) + numbers)) == " ".join(NAMES[:8]).split()


def test_a_clause_that_begins_at_the_foot_of_the_first_column_is_no_footer():
    page = at(728, "8.1. Também recorrem", size=10) + in_two_columns(PARTIES, (21, 18))
    assert words(read(page)) == " ".join([*PARTIES[:30], "8.1. Também recorrem", *PARTIES[30:]]).split()


def test_three_unruled_parts_in_step_are_doubted():
    page = [
        draw
        for index, name in enumerate(NAMES)
        for draw in at(90 + index // 3 * 12, f"Juiz {name}", 72 + index % 3 * 150, size=9)
    ]
    assert reasons(read(page)) == [(1, "reading.doubt_columns")]


def test_a_last_column_that_is_only_a_number_ends_the_sentence_before_it():
    bodies = [LEASE, SURETY, "Isto vale a contar de"]
    page = prose(90, *bodies, width=40) + at(90, "26.9.2008", x=330)
    assert words(read(page)) == " ".join([*bodies, "26.9.2008"]).split()


def test_a_short_page_that_is_read_across_is_doubted_and_never_read_from_the_bottom_up():
    left = [
        "ficam ressalvadas todas as regras expres-",
        "samente previstas neste termo.",
        "Elegem as partes o foro da sede",
    ]
    page = at(114, left[2]) + at(102, left[1]) + at(90, left[0]) + at(90, "da Contratada.", x=330)
    text = read(page)
    assert text.body.startswith("ficam ressalvadas")
    assert "expressamente" in text.body or reasons(text) == [(1, "reading.doubt_columns")]


def test_justified_lines_that_all_fall_apart_stay_whole_and_in_order():
    texts = [f"RECORRENTE : ASSOCIAÇÃO {name.upper()} DE" for name in NAMES[:40:10]]
    page = [
        draw
        for row, text in reversed(list(enumerate(texts)))
        for draw in justified(90 + 30 * row, text, width=330) + at(102 + 30 * row, "RÁDIO E TV", size=9)
    ]
    (column,) = columns_of(read_source(pdf(page), "autos.pdf").pages[0])
    assert [[span.text for span in line.spans] for line in column[::2]] == [[text] for text in texts]


def test_a_last_column_of_two_lines_follows_a_list_of_names():
    page = [
        draw
        for row, text in enumerate(PARTIES[:30])
        for draw in at(90 + 18 * row, text, size=10)
        + (at(90 + 12 * row, PARTIES[30 + row], 287, size=10) if row < 2 else [])
    ]
    assert words(read(page)) == " ".join(PARTIES[:32]).split()


def test_a_sentence_that_opens_two_pages_is_no_header():
    penalty = "Pena de multa de um a seis aluguéis, a critério do juiz."
    pages = [
        at(40, "Prefeitura de Itaoca", size=8) + at(80, penalty) + prose(120, body) for body in BODIES[:2]
    ]
    assert paragraphs(read(*pages)) == [penalty, LEASE, penalty, SURETY]


def test_low_columns_of_names_that_are_out_of_step_are_read_in_turn():
    text = read(in_two_columns(PARTIES[:26], (13, 16)))
    assert (words(text), reasons(text)) == (" ".join(PARTIES[:26]).split(), [])


def test_too_few_such_names_to_be_sure_are_doubted():
    assert reasons(read(in_two_columns(PARTIES[:12], (13, 16)))) == [(1, "reading.doubt_columns")]


def test_a_line_that_an_edit_drew_last_does_not_cut_the_columns():
    page = in_two_columns(PARTIES, (18, 21))
    assert words(read([*page[:12], *page[13:], page[12]])) == " ".join(PARTIES).split()


def test_a_short_last_page_has_the_columns_of_the_one_before():
    last = lines(90, ["Testemunhas", "Gil Paz"], size=10) + at(90, "Fim da lista", 287, 10)
    text = read(in_two_columns(PARTIES, (18, 21)), last)
    assert words(text)[-6:] == ["Testemunhas", "Gil", "Paz", "Fim", "da", "lista"]
