import pytest

from lastro.reading.hyphens import Vocabulary
from tests.reading.pdf.files import lines, read, reasons


def joined(head, tail, elsewhere=""):
    above, glue = Vocabulary([elsewhere, head, tail]).join(head, tail)
    return above + glue + tail


@pytest.mark.parametrize(
    "broken",
    [
        "obriga-|ção",
        "dis-|se",
        "interes-|se",
        "aque-|le",
        "títu-|lo",
        "hipóte-|se",
        "aná-|lise",
        "ba-|se",
        "ex-|tinção",
        "ex-|ceção",
        "ex-|presso",
        "pré-|dio",
        "pró-|prio",
        "deta-|lhe",
        "pe-|lo",
        "ter-|mos",
        "alu-|no",
        "pos-|se",
        "clas-|se",
        "forne-|cedor",
        "OBRIGA-|ÇÃO",
        "contra-|tante",
        "sub-|sidiário",
        "qua-|se",
        "mal-|dade",
        "catego-|ria",
    ],
)
def test_a_broken_word_is_joined(broken):
    head, tail = broken.split("|")
    assert joined(head, tail) == head[:-1] + tail


@pytest.mark.parametrize(
    "broken",
    [
        "aplica-|se",
        "far-se-|á",
        "far-|se-á",
        "decreto-|lei",
        "ex-|cônjuge",
        "ex-|presidente",
        "pagá-|lo",
        "presume-|se",
        "aplicam-|se",
        "tratando-|se",
        "cabe-|lhe",
        "boa-|fé",
        "vice-|presidente",
        "sub-|rogação",
        "segunda-|feira",
        "Covid-|19",
        "1.240-|A",
        "Procurador-|Geral",
        "considera-|o",
        "pré-|contratual",
    ],
)
def test_a_word_keeps_its_own_hyphen(broken):
    head, tail = broken.split("|")
    assert joined(head, tail) == head + tail


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "expected"),
    [
        ("meio-", "termo", "um meio-termo justo", "meio-termo"),
        ("compen-", "se", "que se compense", "compense"),
        ("obri\xad", "gação", "", "obrigação"),
        ("aplica-", "-se", "", "aplica-se"),
        ("inciso I -", "o prazo", "", "inciso I - o prazo"),
    ],
)
def test_the_rest_of_the_document_and_the_kind_of_dash_decide(head, tail, elsewhere, expected):
    assert joined(head, tail, elsewhere) == expected


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("jurídico-|tributária", "jurídico-tributária"),
        ("valor-|limite", "valor-limite"),
        ("pé-de-|meia", "pé-de-meia"),
        ("pé-|de-meia", "pé-de-meia"),
        ("efetuan-|do-se", "efetuando-se"),
        ("enten-|de-se", "entende-se"),
        ("dando-|se-lhe", "dando-se-lhe"),
        ("reduzi-|los", "reduzi-los"),
        ("esti-|los", "estilos"),
        ("inter-|rompido", "interrompido"),
        ("porta-|rias", "portarias"),
        ("micro-|gerador", "microgerador"),
    ],
)
def test_spelling_decides_a_word_that_the_document_has_only_once(broken, whole):
    assert joined(*broken.split("|")) == whole


@pytest.mark.parametrize("word", ["como-dante", "comi-tente", "juris-prudencial", "mali-ciosamente"])
def test_a_legal_term_that_the_dictionary_lacks_is_no_compound(word):
    head, tail = word.split("-")
    assert joined(f"{head}-", tail) == head + tail


@pytest.mark.parametrize("word", ["TCE-SP", "PAY-BACK", "afro-brasileiras"])
def test_what_no_typesetter_would_break_there_keeps_its_hyphen(word):
    head, tail = word.split("-")
    assert joined(f"{head}-", tail) == word


def test_a_document_that_breaks_no_word_keeps_every_hyphen():
    wrapped = ["o prazo corre da entrega"] * 30 + ["das contra-", "vergas"]
    assert Vocabulary(wrapped).join("das contra-", "vergas") == ("das contra-", "")
    assert Vocabulary(wrapped).join("Cavalcan-", "ti") == ("Cavalcan", "")
    assert not Vocabulary(wrapped).is_unsure("das contra-", "vergas")


def test_a_hyphen_that_could_go_either_way_is_doubted():
    text = read(lines(100, ["A lei trata da obriga-", "ção de reforçar as contra-", "vergas da casa."]))
    assert reasons(text) == [(1, "reading.doubt_hyphen")]


def test_a_noun_that_ends_like_a_pronoun_is_joined_and_doubted():
    text = read(lines(100, ["O credor recebe o imóvel em anticre-", "se e colhe os frutos."]))
    assert ("anticrese" in text.body, reasons(text)) == (True, [(1, "reading.doubt_hyphen")])


def test_a_last_syllable_that_spells_a_ligature_stays_on_its_line():
    assert read(lines(100, ["Assinou o termo Rui Cavalcan-", "ti e mais ninguém."])).body == (
        "Assinou o termo Rui Cavalcanti e mais ninguém."
    )


def test_a_word_is_joined_across_pages_of_different_scales():
    pages = lines(760, ["O locatário responde pela obriga-"]), lines(100, ["ção de pagar."], size=8)
    assert "obrigação" in read(*pages).body
