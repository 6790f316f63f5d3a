"""How towns, agencies and their gazettes open and close an act."""

import pytest

from lastro.chunking.prefix import context_prefix
from lastro.reading.titles import evident_title, issue_name
from tests.chunking.texts import names_of, paths_of, prose, text_of, units_in
from tests.reading.pdf.files import BOLD, at, lines, paragraphs, read

ARTICLES = ("Art. 1º A feira abre aos sábados.", "Art. 2º Esta norma entra em vigor amanhã.")


class Words:
    def count(self, text):
        return len(text.split())


@pytest.mark.parametrize(
    "closing",
    [
        ["ANACLETO BRUMA"],
        ["Ministra ODILA TEIXO"],
        ["Rui de Sá Leme", "Diretor de Feiras"],
        ["RUI LEME", "Este conteúdo vale apenas para consulta."],
        ["EDIFÍCIO DA PREFEITURA DE RIO MANSO, ESTADO DO ACRE, AOS 03 DIAS DO MÊS DE ABRIL DE 2025."],
        ["Paço de Rio Manso, aos vinte e um dias do mês de abril do ano de dois mil e dez."],
        ["Rio Manso, 3 de abril de 2.025 - 90º da Emancipação."],
    ],
)
def test_the_closing_is_no_part_of_the_last_article(closing):
    assert names_of(text_of(*ARTICLES, *closing)) == ["Art. 1º", "Art. 2º", "Fecho"]


@pytest.mark.parametrize(
    "rest",
    [
        ["Bancas Fixas", "Art. 3º A banca é paga."],
        ["RUI LEME", "Secretário", "Art. 3º A posse é hoje."],
        ["Preços Anuais", "| Banca | Preço |\n| --- | --- |\n| Fixa | 10 |"],
        ["## Notas Finais", prose(1)],
    ],
)
def test_a_title_or_an_appointee_is_no_signature(rest):
    assert "Fecho" not in names_of(text_of(*ARTICLES, *rest))


def test_what_follows_the_closing_is_in_no_chapter():
    body = text_of("# CAPÍTULO I", *ARTICLES, "Rio Manso, 3 de abril de 2025.", "## Motivos", prose(2))
    assert paths_of(body)[-1] == ("Motivos",)


def test_a_remark_set_as_a_heading_names_no_article():
    body = text_of("### (Atualizada até a Lei nº 9/2025)", *ARTICLES)
    assert paths_of(body)[-1] == ("Art. 2º",)


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("LEI Nº. 45/2.011 - DE 3 DE ABRIL DE 2.011.", "Lei nº 45/2011"),
        ("L E I Nº 45 - EM 3 DE ABRIL DE 2011", "Lei nº 45, de 3 de abril de 2011"),
        ("LEI ORGÂNICA DO MUNICÍPIO DE RIO MANSO", "LEI ORGÂNICA DO MUNICÍPIO DE RIO MANSO"),
    ],
)
def test_a_towns_law_is_titled(opening, title):
    assert evident_title(text_of(opening, *ARTICLES)) == title


def test_a_printed_pages_title_is_not_said_twice():
    name = "PORTARIA Nº 4, DE 3 DE ABRIL DE 2025"
    text = read(lines(100, [name, *ARTICLES], leading=30), title=f"{name} - {name} - DOU")
    assert text.title.upper() == name


def test_an_issue_is_not_numbered_by_its_signatures_stamp():
    headers = [
        "Assinado conforme a MP nº 2.200-2 de 24/08/2001",
        "ISSN 0000-0000 Diário Oficial da Ilha - Seção 1 Nº 14, quinta-feira, 3 de abril de 2025",
    ]
    assert issue_name(headers) == "Diário Oficial da Ilha nº 14, de 3 de abril de 2025"


def test_a_prefix_names_the_act_and_its_year_once():
    name = "DECRETO N.º 7/2025, DE 3 DE ABRIL DE 2025"
    assert context_prefix("Decreto nº 7/2025", [name, "Art. 1º"], Words(), 60) == (
        "[Contexto: Decreto nº 7/2025, Art. 1º]"
    )
    assert context_prefix(name, [], Words(), 60) == "[Contexto: DECRETO N.º 7/2025]"


def test_a_title_stacked_under_its_issuer_is_apart_and_a_signature_is_no_heading():
    stack = ["GABINETE DO PREFEITO", "LEI Nº 12/2025"]
    page = [
        *lines(100, stack, leading=13, font=BOLD),
        *lines(150, ARTICLES, leading=30),
        *at(220, "RUI LEME", font=BOLD),
        *lines(250, ["Prefeito", "Publicado por:"], leading=30),
    ]
    found = paragraphs(read(page))
    assert [one.lstrip("# ") for one in found[:2]] == stack
    assert "RUI LEME" in found


def test_an_extract_with_no_sentence_does_not_take_the_next_act():
    extract = ("EXTRATO DO CONTRATO Nº 3/2025", "OBJETO: PNEUS.", "RUI LEME", "Código Identificador:A1B2")
    act = ("PORTARIA Nº 4, DE 3 DE ABRIL DE 2025", "O Prefeito resolve:", *ARTICLES)
    body = text_of("Diário Oficial da Ilha", *extract, *act)
    assert paths_of(body)[-1] == (act[0], "Art. 2º")


def test_a_gazettes_header_is_removed_in_either_order():
    name, day = "Diário Oficial da Ilha", "quinta-feira, 3 de abril de 2025"
    first = [*at(40, f"1 – Rio Manso, 9 (45) {name} {day}"), *at(100, "Art. 1º A feira abre aos")]
    second = [*at(40, f"{day} {name} Rio Manso, 9 (45) – 2"), *at(100, "sábados e aos domingos.")]
    assert read(first, second).body.strip() == "Art. 1º A feira abre aos sábados e aos domingos."


def test_acts_dated_with_hyphens_are_each_their_own():
    names = ("Resolução SF 8, de 3-4-2025", "Portaria do Diretor, de 3-4-2025", "Resolução SF-9, de 3-4-2025")
    body = text_of(*(line for name in names for line in (name, "O Diretor resolve:", prose(2), *ARTICLES)))
    assert tuple(dict.fromkeys(path[0] for path in paths_of(body))) == names
    assert evident_title(body) is None


@pytest.mark.parametrize(
    "paragraphs",
    [
        ("Art. 1º A feira é livre.", "Abre aos sábados. Art. 2º", "São deveres: Art. 3º", "I - varrer."),
        ("Art. 1º A feira é livre. Art. 2º", "Abre aos sábados.", "Art. 3º Fecha ao meio-dia."),
    ],
)
def test_a_label_that_a_converter_left_at_the_end_of_a_paragraph_opens_its_article(paragraphs):
    units = units_in(text_of(*paragraphs))
    assert [path[-1] for path, _ in units] == ["Art. 1º", "Art. 2º", "Art. 3º"]


def test_notes_that_end_in_the_article_that_they_rest_on_have_no_articles():
    notes = text_of("A lei vale para todos. Art. 5º", "O servidor presta concurso. Art. 37")
    assert not any(path for path, _ in units_in(notes))
