import pytest

from lastro.conversations import Pair
from lastro.conversations.second_scan import echoed_terms


@pytest.mark.parametrize(
    ("said", "terms"),
    [
        ("Fale com Vorpagel ou com a Jucilene.", {"vorpagel", "jucilene"}),
        ("O cadastro é 4455.667-1.", {"44556671"}),
        ("Veja https://brivolux.example.org/u/vorpagel", {"vorpagel"}),
        ("Faça o login no app, baixe o boleto e peça o reagendamento do estorno via Pix.", set()),
        ("A DCTFW, a Lei 13.709/2018, R$ 1.234.567,00, 150.000 e 03/2025, até 20/03/2025.", set()),
    ],
)
def test_only_what_is_no_word_and_no_public_number_is_suspect(said, terms):
    pair = Pair("MACRO", "Título", "Como faço?", said, "Geral")
    assert echoed_terms([pair], said) == terms
    assert echoed_terms([pair], "Cliente: oi") == set()
