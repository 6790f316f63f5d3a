import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastro.embedding.keywords import passage_keywords, terms
from lastro.model import Passage, Unit
from tests.search.typed import query_keywords

INFLECTIONS = """
    cláusula/cláusulas penal/penais real/reais ação/ações obrigação/obrigações execução/execuções
    tabelião/tabeliães órgão/órgãos cidadão/cidadãos pensão/pensões imóvel/imóveis aluguel/aluguéis
    fiel/fiéis tributável/tributáveis fungível/fungíveis cível/cíveis nível/níveis útil/úteis hábil/hábeis
    civil/civis mercantil/mercantis lençol/lençóis azul/azuis bem/bens item/itens comum/comuns
    credor/credores mulher/mulheres hectare/hectares juiz/juízes mês/meses país/países lei/leis réu/réus
    ato/atos mãe/mães júri/júris hipótese/hipóteses português/portugueses falência/falências
    instância/instâncias locatário/locatária/locatários provisório/provisória herança/heranças
    indenização/indenizar/indenizável pagar/pagará/pagarão artigo/art./arts.
""".split()  # noqa: SIM905


def unaccented(text):
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def weights(text, prefix="[Contexto: Manual]"):
    passage = Passage(text, 0, len(text), prefix, Unit(0, len(text), ()))
    return dict(zip(*passage_keywords(passage, text), strict=True))


def weight(word, text, **options):
    return weights(text, **options).get(query_keywords(word).indices[0], 0)


@pytest.mark.parametrize("forms", INFLECTIONS)
def test_a_word_is_one_term_in_any_inflection_case_or_accents(forms):
    spellings = [
        spell(form)
        for form in forms.split("/")
        for spell in (str, str.upper, unaccented, lambda word: unicodedata.normalize("NFD", word))
    ]
    [stem] = {tuple(terms(spelling)) for spelling in spellings}
    assert len(stem) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ("cláusula penal", "clausula penal", "CLÁUSULAS PENAIS", "da **cláusula** penal,"),
        ("8.078", "8078"),
        ("Lei nº 8.078/90", "lei 8078/90", "Lei n. 8.078/90", "LEI N.º 8078⁄90", "Lei no 8.078/90"),
        ("art. 5º", "art. 5o", "art. 5", "Art.5°", "artigo 5.º", "ART. 5O", "art. 05"),
        ("3ª Turma", "3a turma", "3 turma"),
        ("R$ 1.000.000,50", "r$1000000,50"),
        ("art. 54-A", "art. 54A", "artigo 54-a"),
        ("obrigação", "obriga\u00adção"),
        ("fiança", "ﬁança"),
    ],
)
def test_spellings_of_one_query_give_one_vector(spellings):
    first, *others = map(query_keywords, spellings)
    assert first.indices
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("6.1", "61"),
        ("27,5", "275"),
        ("art. 54-A", "art. 54"),
        ("art. 54-A", "art. 54-B"),
        ("lei", "leal"),
        ("mãe", "mão"),
        ("móvel", "imóvel"),
        ("locador", "locatário"),
        ("bem de família", "família"),
        ("estado civil", "civil"),
        ("sem justa causa", "justa causa"),
    ],
)
def test_different_things_stay_different(one, other):
    assert query_keywords(one) != query_keywords(other)


def test_stop_words_and_punctuation_give_an_empty_vector():
    assert query_keywords("O que é, e de quem são?!") == ([], [])


def test_indices_never_change_between_runs_or_machines():
    assert query_keywords("multa").indices == [605211639]


def test_repeating_a_word_adds_less_and_less():
    once, twice, thrice = (weight("multa", "multa " * n + "prazo " * (3 - n)) for n in (1, 2, 3))
    assert 0 < thrice - twice < twice - once < once


def test_a_word_weighs_more_in_a_short_passage():
    assert weight("multa", "multa diária") > weight("multa", "multa diária " + "prazo legal " * 30)


def test_the_rest_of_the_unit_counts_for_less_and_other_units_for_nothing():
    chunk = "Art. 1º Cabe multa:\n\nI - no atraso.\n\nArt. 2º Cabe juro."
    start, end = chunk.index("I - "), chunk.index("\n\nArt. 2")
    vector = passage_keywords(Passage(chunk[start:end], start, end, "", Unit(0, end, ())), chunk)
    indexed = dict(zip(*vector, strict=True))
    own, of_unit, foreign = (
        indexed.get(query_keywords(w).indices[0], 0) for w in ("atraso", "multa", "juro")
    )
    assert own > of_unit > foreign == 0


def test_the_prefix_is_indexed_without_its_label():
    prefix = "[Contexto: Contrato de Locação]"
    assert weight("locação", "O prazo é de um ano.", prefix=prefix) > 0
    assert weight("contexto", "O prazo é de um ano.", prefix=prefix) == 0


@given(st.text(st.characters()))
def test_any_text_gives_a_vector_that_qdrant_accepts(text):
    indices, values = query_keywords(text)
    assert indices == sorted(set(indices))
    assert all(0 <= index < 2**32 for index in indices)
    assert len(values) == len(indices)
    assert all(value > 0 for value in weights(text).values())
