import pytest

from lastro.model import Hit, Removed
from lastro.pipeline.views.printed_pages import printed_pages
from lastro.search.references import reference_of

CASE = {
    "kind": "decision",
    "livro_titulo": "RECURSO ESPECIAL Nº 1.583.083 - RS",
    "tribunal": "STJ",
    "processo": "REsp 1.583.083",
    "numero_processo": "1583083",
    "orgao_julgador": "2ª Turma",
    "data_julgamento": "2017-05-04",
}
BOOK = {"kind": "book", "livro_titulo": "A posse"}
ACT = {"kind": "statute", "livro_titulo": "Resolução CNJ nº 35", "tipo_norma": "resolucao"}


@pytest.mark.parametrize(
    ("title", "fields", "expected"),
    [
        ("TÍTULO I > Art. 49", {"provision": ["lei-8078:art-49", "lei-8078"]}, "CDC, art. 49"),
        ("Art. 5º", {"provision": ["cf:art-5"]}, "CF, art. 5º"),
        (
            "ATO DAS DISPOSIÇÕES CONSTITUCIONAIS TRANSITÓRIAS > Art. 10",
            {"provision": ["adct"]},
            "ADCT, art. 10",
        ),
        ("Art. 10", {"provision": ["lei-11788:art-10"], "ano": 2008}, "Lei 11.788/2008, art. 10"),
        ("ANEXO I > Art. 3º", ACT | {"numero_norma": "35"}, "Resolução CNJ nº 35, ANEXO I, art. 3º"),
        ("Súmula 7", {"kind": "book", "provision": ["sumula-stj-7"]}, "Súmula 7 do STJ"),
        (
            "EMENTA",
            CASE | {"relator": "Herman Benjamin"},
            "STJ, REsp 1.583.083/RS, Rel. Min. Herman Benjamin, Segunda Turma, j. 04/05/2017",
        ),
        (
            "VOTO",
            CASE | {"relator": "Juvenal Convocado", "data_julgamento": None, "orgao_julgador": {}},
            "STJ, REsp 1.583.083/RS, Rel. Juvenal Convocado",
        ),
        (
            "CLÁUSULA SEXTA — DA MULTA",
            {"kind": "contract", "livro_titulo": "Locação"},
            "Locação, cláusula sexta",
        ),
        ("1 Noções", BOOK, "A POSSE. [S. l.]: [s. n.], [s. d.]. p. 12-13 do arquivo."),
        (
            "1 Noções",
            BOOK
            | {"autor": "Ana Prado e Rui de Lima Júnior", "edicao": "3ª", "editora": "Sol", "ano": 2020}
            | {"local": "Recife", "printed_pages": ["10", "11"]},
            "PRADO, Ana; LIMA JÚNIOR, Rui de. A posse. 3. ed. Recife: Sol, 2020. p. 10-11.",
        ),
        (
            "1 Noções",
            BOOK | {"autor": "Instituto Sol Nascente", "printed_pages": [None, "11"]},
            "Instituto Sol Nascente. A posse. [S. l.]: [s. n.], [s. d.]. p. 12-13 do arquivo.",
        ),
    ],
)
def test_a_hit_is_cited_as_a_lawyer_would_with_nothing_guessed(title, fields, expected):
    assert reference_of(Hit("a", "a.pdf", title, "", "", 1, [12, 13], 0, 0, fields)) == expected


def test_a_printed_number_counts_where_a_page_nearby_is_in_step():
    marks = {2: "ii", 5: "1", 6: "- 2 -", 9: "5", 10: "2019", 40: "36"}
    printed = printed_pages(Removed(mark, "page_number", page) for page, mark in marks.items())
    assert printed == {2: "ii", 5: "1", 6: "2", 7: "3", 8: "4", 9: "5"}
