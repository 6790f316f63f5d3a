import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.web.marking import Span, excerpt, paragraphs, plain, plain_parts

BITS = ["a", "çé", " ", "\n", "\n\n", "|", "# ", "> ", "**", "*", "`", "[^1]", ":", "\\", "-", "<b>"]


def shown(text, spans=()):
    return [
        (each.kind, [["".join(piece.text for piece in cell) for cell in row] for row in each.rows])
        for each in paragraphs(text, 0, len(text), spans)
    ]


def test_markdown_is_shown_as_what_it_means():
    text = (
        "## Título\nUm **termo**\\*[^1]\n\n[^1]: Nota.\n\n> Citado\n> assim\n\n|a|b \\| c|\n|---|---|\n|1|2"
    )
    assert shown(text) == [
        ("heading", [["Título"]]),
        ("text", [["Um termo*1"]]),
        ("note", [["1 Nota."]]),
        ("quote", [["Citado\nassim"]]),
        ("table", [["a", "b | c"], ["1", "2"]]),
    ]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a máxima *pacta sunt servanda*.", "a máxima pacta sunt servanda."),
        ("***Art. 1º*** __Fica__ _revogado_ o **§ 2º do *caput***", "Art. 1º Fica revogado o § 2º do caput"),
        ("**Prazo de\ndez dias:**conte `assim`", "Prazo de\ndez dias:conte assim"),
        ("* um *item*\n  * outro", "• um item\n  • outro"),
        ("[(Vide Lei 1)](https://example.org/a_b_c) e [sic](grifei)", "(Vide Lei 1) e [sic](grifei)"),
        *((text, text) for text in ("CPF ***.456.789-**", "2*3*4 (*) e (*)", "a_b_c ____ de ____", "*nota")),
    ],
)
def test_inline_markdown_is_hidden_and_other_asterisks_stay(written, read):
    assert plain(written) == read


def test_an_excerpt_keeps_the_emphasis_that_it_cuts():
    text = "Antes.\n\nÉ **vedado sublocar** o imóvel.\n\nDepois."
    (only,) = excerpt(text, text.index("sublocar"), text.index(" imóvel"), [])
    assert [(piece.text, list(piece.marks)) for piece in only.rows[0][0]] == [
        ("sublocar", ["strong"]),
        (" o", []),
    ]


@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join), st.integers(0, 40), st.integers(0, 40))
def test_no_word_is_lost_and_a_span_marks_exactly_its_own(text, start, end):
    found = paragraphs(text, 0, len(text), [Span(start, end, "match")])
    pieces = [piece for each in found for row in each.rows for cell in row for piece in cell]

    def letters(some):
        return re.findall(r"\w", "".join(some))

    assert letters(piece.text for piece in pieces) == letters(text)
    assert letters(piece.text for piece in pieces if "match" in piece.marks) == letters(text[start:end])


@pytest.mark.parametrize("opening", ["", "> ", "## "])
def test_the_words_around_a_citation_lose_their_markdown(opening):
    assert plain_parts(f"{opening}Vale a **", "Súmula 7", "**, *sim*.") == ["Vale a ", "Súmula 7", ", sim."]
