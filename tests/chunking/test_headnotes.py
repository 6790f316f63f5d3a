import re

import pytest

from lastro.chunking import chunk_text
from lastro.settings import ChunkingSettings

HEADNOTE = """DIREITO CIVIL. COMODATO. BENFEITORIAS. RECURSO DESPROVIDO.

I. CASO EM EXAME

1. Apelação contra sentença que negou a retenção de um galpão emprestado.

II. QUESTÃO EM DISCUSSÃO

2. Saber se a pintura do galpão é benfeitoria necessária.

III. RAZÕES DE DECIDIR

3. A pintura é despesa de uso, que o comodatário não recobra.

IV. DISPOSITIVO E TESE

4. Recurso desprovido."""
JUDGMENT = "I - RELATÓRIO\n\nPede.\n\nII - FUNDAMENTAÇÃO\n\nTem razão.\n\nIII - DISPOSITIVO\n\nDefiro."


def units(text, strategy="auto"):
    [chunk] = chunk_text(text, ChunkingSettings(strategy=strategy))
    return [(unit.path, chunk.text[unit.start : unit.end]) for unit in chunk.units]


def test_a_headnote_in_the_standard_form_is_one_unit():
    assert len(units(HEADNOTE, "structural")) == 5
    assert units(HEADNOTE) == [((), HEADNOTE)]


@pytest.mark.parametrize("marks", ["", "## "])
def test_it_stays_apart_from_the_rest_of_its_decision(marks):
    headnote, report = f"{marks}EMENTA\n\n{HEADNOTE}", f"{marks}RELATÓRIO\n\nCuida-se de apelação."
    assert units(f"{headnote}\n\n{report}") == [(("EMENTA",), headnote), (("RELATÓRIO",), report)]


def test_the_parts_of_a_judgment_stay_units():
    assert len(units(JUDGMENT)) == 3


def test_two_headnotes_stay_two():
    parts = re.sub(r"(?m)^(?=[IV]+\. )", "### ", HEADNOTE.partition("\n\n")[2])
    both = [f"## Apelação {number}\n\n{parts}" for number in (111, 222)]
    assert units("\n\n".join(both)) == [(("Apelação 111",), both[0]), (("Apelação 222",), both[1])]
