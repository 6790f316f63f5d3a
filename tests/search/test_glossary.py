import unicodedata

import pytest

from lastro.bundled import bundled
from lastro.citations.reference import load_reference
from lastro.errors import InputError
from lastro.files.tables import read_table
from lastro.search.glossary import FILE, NO_WORDING, Expansion, expansions
from lastro.settings import load_settings
from tests.files.test_forms import forms_of

HEADER = "termos;redacao;somente_com\n"


@pytest.fixture
def settings(tmp_path):
    return load_settings(tmp_path)


def own(settings, content):
    (path := settings.vault / FILE).parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return settings


def typed(query, settings):
    return list(dict.fromkeys(each.term for each in expansions(query, settings)))


@pytest.mark.parametrize(
    ("query", "term", "words"),
    [
        ("O que é venda casada?", "venda casada", "condicionar o fornecimento"),
        ("VENDAS CASADAS", "VENDAS CASADAS", "condicionar o fornecimento"),
        ("negativacoes", "negativacoes", "proteção ao crédito"),
        ("ela foi negativada", "negativada", "proteção ao crédito"),
        ("meu nome ficou sujo", "nome ficou sujo", "proteção ao crédito"),
        ("sujaram o meu nome", "sujaram o meu nome", "proteção ao crédito"),
        ("me mandaram embora", "mandaram embora", "despedida"),
        ("paguei adiantado a prestação", "paguei adiantado", "liquidação antecipada"),
        ("o chefe me deu as contas", "deu as contas", "despedida"),
        ("quem recebe o 13º salário", "13º salário", "gratificação"),
        ("escala 12x36", "12x36", "trinta e seis horas"),
        ("vale refeição", "vale refeição", "auxílio-alimentação"),
        (unicodedata.normalize("NFD", "o patrão"), "patrão", "empregador"),
        ("o inqui\u00adlino", "inqui\u00adlino", "locatário"),
    ],
)
def test_a_term_is_found_however_it_is_typed(settings, query, term, words):
    assert any(each.term == term and words in each.wording for each in expansions(query, settings))


@pytest.mark.parametrize(
    "query",
    [
        "",
        "de para ?",
        "o prazo das férias",
        "resposta negativa",
        "venda de pessoa casada",
        "no caso de venda",
        "sem prejuízo da obrigação de pagar",
        "vamos falar de matéria-prima",
        "Qual é o nome? Sujo de lama",
        "o nome que consta no velho livro todo sujo",
    ],
)
def test_words_that_only_resemble_a_term_add_nothing(settings, query):
    assert expansions(query, settings) == []


def test_a_stem_in_common_does_not_make_a_noun_match(settings):
    assert not any("condicionar" in each.wording for each in expansions("venda da casa", settings))


def test_a_term_with_another_sense_needs_its_company(settings):
    assert typed("a firma me deve férias", settings) == ["firma"]
    assert typed("a firma do tabelião", settings) == []


def test_a_negation_belongs_to_the_word_after_it(settings):
    own(settings, HEADER + "não zerar;um\n")
    assert typed("não quis zerar", settings) == ["não quis zerar"]
    assert typed("zerou e não avisou", settings) == []


def test_the_longer_term_hides_the_shorter_only_where_it_stands(settings):
    own(settings, HEADER + "zeca;um\nzeca roxo;dois\nroxo claro;três\n")
    assert typed("zeca roxo claro", settings) == ["zeca roxo", "roxo claro"]
    assert typed("zeca roxo ou zeca", settings) == ["zeca roxo", "zeca"]


def test_a_wording_is_given_once(settings):
    assert typed("Serasa ou SPC, " * 500, settings) == ["Serasa"]


def test_a_vault_adds_replaces_and_turns_off_terms(settings):
    rows = "# Ours\nO Galpão Azul, barracão;imóvel locado | armazém\npatrão;tomador\ninquilino;-\n"
    assert expansions("patrões, inquilinos e galpões azuis", own(settings, HEADER + rows)) == [
        Expansion("patrões", "tomador"),
        Expansion("galpões azuis", "imóvel locado; armazém"),
    ]


def test_a_vaults_table_reads_the_same_in_every_form(tmp_path):
    rows = ["Redação", "Termos", "Autor"], ["imóvel locado; armazém", "barracão | zeca", "Ana"]
    for number, (form, content) in enumerate(forms_of(*rows).items()):
        (vault := tmp_path / str(number)).mkdir()
        found = expansions("o barracão", own(load_settings(vault), content))
        assert found == [Expansion("barracão", "imóvel locado; armazém")], form


def test_an_edit_counts_from_the_next_query(settings):
    assert typed("zeca", own(settings, "termos;redacao\nzeca;um\n")) == ["zeca"]
    assert typed("zeca", own(settings, HEADER + "zeca;um;roxo\n")) == []
    assert typed("roxo e zeca", settings) == ["zeca"]


def test_an_edit_outdates_no_verdict(settings):
    before = load_reference(settings).fingerprint
    assert load_reference(own(settings, HEADER + "zeca;um\n")).fingerprint == before


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (";empregador", "`termos` is empty"),
        ("zeca;", "`redacao` is empty"),
        ("zeca | de que;um", "only words that a search ignores"),
        ("zeca;um;para", "only words that a search ignores"),
        ("zeca;um;;dois", "`dois` stands to the right"),
    ],
)
def test_a_bad_row_is_named(settings, row, cause):
    with pytest.raises(InputError, match=rf"glossario\.csv.*3.*{cause}"):
        expansions("multa", own(settings, f"{HEADER}bom;certo\n{row}\n"))


def test_every_bundled_term_finds_its_own_row(settings):
    """The bundled table is indexed by a short cut, which this compares with a full reading."""
    for row in read_table(bundled("include") / FILE, required=("termos", "redacao", "somente_com")):
        wording, company = row.cells["redacao"].replace("|", "; "), row.cells["somente_com"].split("|")[0]
        assert wording, row
        for term in row.cells["termos"].split("|"):
            found = expansions(f"{term}. {company}", settings)
            assert (wording in [each.wording for each in found]) == (wording != NO_WORDING), term
