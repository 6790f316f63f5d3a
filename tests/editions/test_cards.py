import pytest

from lastro.editions.cards import card_in

SOL = {"local": "Recife", "editora": "Sol", "ano": "2020"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A posse / Ana Prado. – 3. ed. – Recife : Sol, 2020. ISBN", {"autor": "Ana Prado", "edicao": "3"}),
        ("CIP\n\nA posse / Ana\nPrado, Rui Lima. -- Recife: Sol, 2020.", {"autor": "Ana Prado; Rui Lima"}),
        (
            "A posse / coordenação de Ana Prado. - 2ª ed. rev. e atual. - Recife : Sol, 2020. CDU 3",
            {"edicao": "2"},
        ),
    ],
)
def test_a_card_is_read_in_its_usual_spellings(text, expected):
    assert card_in(text) == SOL | expected


@pytest.mark.parametrize(
    "text", ["PRADO, Ana. A posse. Recife: Sol, 2020. ISBN", "Autor / réu – Recife: vara cível, 2020."]
)
def test_a_reference_to_another_book_is_no_card(text):
    assert card_in(text) == {}
