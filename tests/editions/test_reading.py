"""What a statute or a book says of its own date and wording."""

import pytest

from lastro.citations import load_reference
from lastro.editions import books, statutes
from lastro.editions.articles import REVOKED, article_from
from lastro.editions.dates import is_after, when_of
from lastro.editions.notes import notes_in
from lastro.settings import Settings


@pytest.fixture
def reference(tmp_path):
    return load_reference(Settings(vault=tmp_path))


@pytest.mark.parametrize(
    ("written", "when"),
    [
        ("9/6/2016", "2016-06-09"),
        ("1º de março de 2020", "2020-03-01"),
        ("Março de 2020", "2020-03"),
        (20260824, "2026-08-24"),
        (2016, "2016"),
        ("31/02/2020", None),
        ("13/2020", None),
        (None, None),
    ],
)
def test_a_date_is_as_exact_as_it_is_written(written, when):
    assert when_of(written) == when


def test_a_year_is_neither_before_nor_after_one_of_its_days():
    assert [is_after(one, "2015-06-01") for one in ("2014", "2015", "2016", "2015-06-01")] == [
        False,
        None,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("(Redação dada pela Lei nº 200, de 2015)", [("reworded", "2015")]),
        ("(Incluído pela Lei Complementar n. 12/98)", [("added", "1998")]),
        ("(Revogado pela Lei n º 9.008, de 21.3.1995)", [("revoked", "1995-03-21")]),
        (
            "(Parágrafo acrescido pela Lei nº 1, de 2-8-2004, "
            "e com nova redação dada pela Lei nº 2, de 3-9-2014.)",
            [("added", "2004-08-02"), ("reworded", "2014-09-03")],
        ),
        ("[^3]: Artigo com redação dada pela Lei nº 7, de 2011.", [("reworded", "2011")]),
        ("X - a feira. - Incisos IX e X incluídos pela Lei nº 14.181 de 2021", [("added", "2021")]),
        ("Art. 2º Vale o prazo alterado pela Lei nº 7, de 2011.", []),
        ("O preço (incluídos os juros de 2010) é devido.", []),
    ],
)
def test_notes_are_read_in_each_editors_form(text, told):
    assert [(note.change, note.signed) for note in notes_in(text, None)] == told


def test_the_reference_gives_a_federal_notes_day(reference):
    (note,) = notes_in("(Redação dada pela Lei nº 13.105, de 2015)", reference)
    assert (note.signed, note.effective) == ("2015-03-16", "2016-03-18")


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("Art. 7o - A assembléia decide em 30 (trinta) dias.\n§ 1o O co-herdeiro paga 1,5%.", True),
        (
            "Art. 7º A assembleia decide em trinta dias. (Vide Lei nº 1, de 2020) Vigência\n"
            "§ 1º O coerdeiro paga 1,5%.\n§ 2º (VETADO)",
            True,
        ),
        ("Art. 7º A assembleia decide em trinta dias.\n§ 1º O coerdeiro paga 15%.", False),
        ("Art. 7º A assembleia não decide em trinta dias.\n§ 1º O coerdeiro paga 1,5%.", False),
        (
            "Art. 7º A assembleia decide em trinta dias.\n§ 1º O coerdeiro paga 1,5%. "
            "(Revogado pela Lei nº 1, de 2020)",
            False,
        ),
    ],
)
def test_layout_and_notes_are_no_change_of_wording(other, is_same):
    ours = "Art. 7º A assembleia decide em trinta dias.\n§ 1º O coerdeiro paga 1,5%."
    assert (article_from("", ours, "", None).wording == article_from("", other, "", None).wording) == is_same


def test_a_run_of_revoked_articles_has_no_wording():
    assert (
        article_from("", "Art. 20. a 29. (Revogados pela Lei nº 1, de 2009) Vigência", "", None).wording
        == REVOKED
    )


def test_a_code_that_goes_by_its_name_is_not_taken_for_its_successor(reference):
    old = "Art. 1º Este Código regula os direitos. (Redação dada pelo Decreto nº 3.725, de 15.1.1919)"
    assert (
        statutes.federal_law("lei-10406", {}, "Art. 1º Toda pessoa é capaz.", reference) == "lei-10406-2002"
    )
    assert statutes.federal_law("lei-10406", {}, old, reference) is None
    assert statutes.federal_law("lei-3071", {}, old, reference) == "lei-3071-1916"


@pytest.mark.parametrize(
    ("opening", "when"),
    [
        ("Atualizada até 9/6/2016.", "2016-06-09"),
        ("Texto atualizado até a Lei nº 13.000, de 2014", "2014"),
        ("Última atualização: março de 2021", "2021-03"),
        ("Dispõe sobre as feiras.", None),
    ],
)
def test_a_copy_may_state_its_date(opening, when):
    assert statutes.updated_to("", opening, "", None) == when


def test_a_books_front_matter_gives_its_edition_year_and_volume():
    front = books.front_matter(
        "# Obrigações\n\nVolume II\n\n4ª edição\n\nSão Paulo, 2019\n\nSILVA, Rui. Contratos. 9. ed. 2021."
    )
    assert (books.edition_in(front), books.year_in(front)) == (4, "2019")
    same = books.work_of("Obrigações, vol. 2 - 5ª ed. rev. e atual.", "PRADO, Ana", [])
    assert (
        books.work_of("Obrigações", "Ana Prado", front)
        == same
        != books.work_of("Obrigações", "Ana Prado", [])
    )


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (
            "PREFEITURA MUNICIPAL DE SÃO JOSÉ - SC",
            "A Câmara Municipal de São José aprovou e eu sanciono:",
            True,
        ),
        (
            "O Prefeito do Município de Itu, Estado de São Paulo,",
            "O Prefeito do Município de Itu faz saber:",
            True,
        ),
        (
            "O Prefeito do Município de Itu, Estado de São Paulo,",
            "O Governador do Estado de São Paulo:",
            False,
        ),
        ("Câmara de Vereadores de São José do Norte", "Câmara de Vereadores de São José do Sul", False),
        ("O Congresso Nacional decreta:", "Institui a feira.\nO Presidente da República faço saber:", True),
        ("Dispõe sobre as feiras livres.", "Texto compilado.\nDispõe sobre as feiras livres.", True),
        ("Dispõe sobre as feiras livres.", "Dispõe sobre o transporte escolar.", False),
        ("", "", True),
    ],
)
def test_laws_of_one_number_and_date_are_told_apart_by_who_enacted_them(one, other, is_same):
    facts = {"tipo_norma": "lei", "numero_norma": "100", "data_norma": "2010-05-05"}
    first, second = (statutes.other_law(facts, "", opening, "") for opening in (one, other))
    assert first
    assert (first == second) == is_same
