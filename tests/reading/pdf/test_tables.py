import pytest
from reportlab.platypus import PageBreak, Spacer, Table

from tests.reading.pdf.files import DEPOSIT, LEASE, SURETY, lines, pages_of, paragraphs, read, styled, typeset

ROWS = [
    ["Garantia", "Prazo", "Valor"],
    ["Caução", "30 dias", "3.000,00"],
    ["Fiança", "", "0,00"],
    ["Seguro", "12 meses", "450,00"],
]
PIPES = """\
| Garantia | Prazo | Valor |
| --- | --- | --- |
| Caução | 30 dias | 3.000,00 |
| Fiança |  | 0,00 |
| Seguro | 12 meses | 450,00 |"""
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


@pytest.mark.parametrize("style", [[], GRID, [("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")]])
def test_a_table_is_a_pipe_table(style):
    text = typeset(
        styled(LEASE, spaceAfter=12), Table(ROWS, colWidths=120, style=style), styled(SURETY, spaceBefore=12)
    )
    assert paragraphs(text) == [LEASE, PIPES, SURETY]


def test_without_borders_a_cell_that_ends_in_a_preposition_goes_on_below():
    rows = [*ROWS[:2], ["Carta do\nBanco Central", "5 dias", "9,00"], ROWS[3]]
    text = typeset(Table(rows, colWidths=120, style=[("VALIGN", (0, 0), (-1, -1), "TOP")]))
    assert "| Carta do Banco Central | 5 dias | 9,00 |" in text.body


def test_bordered_cells_keep_their_wrapped_text():
    rows = [["Dever", "Garantia"], [LEASE, SURETY], ["Nenhum", DEPOSIT]]
    text = typeset(Table([[styled(cell) for cell in row] for row in rows], colWidths=200, style=GRID))
    assert text.body.splitlines()[2:] == [f"| {LEASE} | {SURETY} |", f"| Nenhum | {DEPOSIT} |"]


def test_a_list_with_wide_tabs_is_not_a_table():
    page = lines(100, ["a)", "b)", "c)"]) + lines(
        100, ["pagar o aluguel;", "conservar o imóvel;", "devolver as chaves."], x=110
    )
    assert paragraphs(read(page)) == [
        "a) pagar o aluguel;",
        "b) conservar o imóvel;",
        "c) devolver as chaves.",
    ]


@pytest.mark.parametrize("style", [[], GRID])
@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("room", [40, 58, 94, 112])
def test_a_table_goes_on_in_the_next_page(style, repeated, room):
    rows = [ROWS[0], *([f"Lote {n}", f"{n} dias", f"{n},00"] for n in range(6))]
    table = Table(rows, colWidths=120, style=style, repeatRows=repeated)
    text = typeset(styled(LEASE), Spacer(1, 658 - room), table, styled(SURETY, spaceBefore=12))
    assert [line.strip("| ").split(" | ") for line in paragraphs(text)[1].splitlines()[2:]] == rows[1:]
    assert pages_of(text, "Lote 5") == [2]


def test_a_table_with_a_header_of_its_own_on_the_next_page_is_another():
    other = [["Encargo", "Data", "Total"], *ROWS[1:]]
    text = typeset(
        Table(ROWS, colWidths=120, style=GRID), PageBreak(), Table(other, colWidths=120, style=GRID)
    )
    assert len(paragraphs(text)) == 2


def test_names_and_figures_with_no_rule_between_them_are_rows_of_their_own():
    rows = [["Item", "Taxa"], ["Seguro", "1%"], ["Tributos\nISS\nPIS", "4,2%\n3,6%\n0,6%"], ["Total", "5,2%"]]
    assert "| Tributos | 4,2% |\n| ISS | 3,6% |\n| PIS | 0,6% |" in typeset(Table(rows, style=GRID)).body
