"""What a search weighs beside the typed words: a case's question, the glossary, tags and citing texts."""

import re

import pytest

from lastro.search import search
from lastro.search.weighing import weigh
from lastro.settings import Settings
from tests.user import User

CASE = (
    "Joana alugou um galpão, reformou o telhado, trocou o portão e pintou as paredes. O galpão tinha "
    "goteiras no telhado, e o portão emperrava. Meses depois, mudou-se para outra cidade com a família."
)
CODE = """# Lei nº 8.078, de 11 de setembro de 1990

Art. 42. A cobrança de débitos não pode humilhar quem deve.

Art. 43. O consumidor terá acesso aos bancos de dados e cadastros que existam sobre ele.

Art. 44. Os órgãos públicos divulgarão as reclamações fundamentadas.
"""
FAR = "Esse assunto ocupou a doutrina por muitos anos, sem que houvesse consenso algum. " * 25
BOOK = f"""# Lições de consumo

## O borrão cadastral

O borrão cadastral exige aviso prévio, como manda o art. 43 do CDC.

{FAR}

Outra coisa é o art. 44 do CDC.
"""


@pytest.mark.parametrize(
    "ask", ["Cabe a fiança? Justifique.", "\ncabe a fiança?", "Explique se cabe cobrar a fiança. Justifique."]
)
def test_the_question_after_a_long_case_counts_most(add, store, settings, ask):
    add("story", "O galpão e o portão.")
    add("answer", "A fiança cabe.")
    add("other", "O comodato.")
    assert search(store, settings, f"{CASE} {ask}", mode="keyword")[0].document == "answer"


@pytest.mark.parametrize(
    "text", ["Cabe a fiança? Justifique.", CASE.replace(". O", "; o").replace(". M", "; m")]
)
def test_a_short_query_or_a_single_sentence_weighs_its_words_alike(settings, text):
    assert set(weigh(text, settings).weights.values()) == {1}


def test_a_citations_court_and_class_are_no_lay_terms(tmp_path):
    settings = Settings(vault=tmp_path)
    assert weigh("o STJ admite REsp?", settings).added
    assert not weigh("Súmula 7 do STJ, Súmula 5/STJ e REsp nº 1.234", settings).added


def test_a_text_with_the_very_term_comes_before_its_legal_wording(add, store, tmp_path):
    add("law", "Os bancos de dados e cadastros relativos a consumidores são públicos.")
    add("book", "Ter o nome sujo impede o consumidor de comprar a prazo.")
    add("other", "O nome do fiador.")
    hits = search(store, Settings(vault=tmp_path), "nome sujo", mode="keyword")
    assert [hit.document for hit in hits] == ["book", "law", "other"]


def test_a_later_part_of_an_article_brings_its_caput(add, store, settings):
    article = {"provision": ["lei-1:art-9", "lei-1"], "kind": "statute"}
    add("law", "Art. 9º São deveres do guarda.", 0, start=0, title="Art. 9º > caput e § 1º", **article)
    add("law", "§ 2º Rondar o pátio.", 1, start=100, title="Art. 9º > §§ 2º a 4º", **article)
    add("law", "§ 5º Trancar o portão.", 2, start=200, title="Art. 9º > § 5º", **article)
    hits = search(store, settings, "trancar portão", mode="keyword")
    assert [hit.title for hit in hits] == ["Art. 9º > § 5º", "Art. 9º > caput e § 1º"]


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("evidence"))
    user.drop("leis/cdc.md", CODE)
    user.drop("livros/licoes.md", BOOK)
    user.ingest()
    return user


def articles(user, query, *options):
    hits = user.search(query, "--mode", "keyword", *options)
    return {hit["metadata"]["provision"][0]: hit for hit in hits if hit["metadata"]["provision"]}


def test_a_lay_term_finds_its_legal_wording_and_the_hit_says_so(firm):
    why = articles(firm, "nome sujo", "--filter", "folder=leis")["lei-8078:art-43"]["metadata"]["why"]
    assert [one["term"] for one in why["added"]] == ["nome sujo"]
    assert {"bancos", "cadastros"} <= set(why["words"])
    assert "glossary: nome sujo → bancos de dados" in firm.run("search", "nome sujo", "--mode", "keyword").out
    firm.configure("[search]\nglossary = false\n")
    assert not articles(firm, "nome sujo")
    firm.configure("")


@pytest.mark.parametrize("options", [(), ("--filter", "kind=statute")])
def test_a_book_lends_its_words_to_the_article_that_it_cites_beside_them(firm, options):
    found = articles(firm, "borrão exige aviso", *options)
    assert list(found) == ["lei-8078:art-43"]
    assert [one["document"] for one in found["lei-8078:art-43"]["metadata"]["why"]["lent_by"]] == ["licoes"]


def test_the_book_stays_above_what_it_lends_to(firm):
    assert [hit["document"] for hit in firm.search("borrão", "--mode", "keyword")] == ["licoes", "cdc"]


def test_a_book_out_of_view_lends_nothing(firm):
    assert not articles(firm, "borrão", "--filter", "folder=leis")
    with firm.store() as store:
        settings = Settings(vault=firm.vault)
        hits = search(store, settings, "borrão", mode="keyword", is_shown=lambda slug: slug != "licoes")
    assert [hit.document for hit in hits] == ["licoes"]


def test_tags_and_their_synonyms_find_a_chunk_with_no_new_embedding_and_loans_go_with_their_book(
    firm, embedded
):
    assert not firm.search("pena convencional", "--mode", "keyword")
    (file,) = firm.chunk_files("cdc")
    file.write_text(re.sub(r"(?m)^tags:.*(?:\n *- .*)*", "tags: [Cláusula Penal]", file.read_text(), count=1))
    (firm.sources / "livros" / "licoes.md").unlink()
    firm.configure("[search]\nglossary = false\n")
    firm.ingest()
    assert not embedded
    for spelling in ("cláusulas penais", "pena convencional"):
        assert firm.search(spelling, "--mode", "keyword")[0]["metadata"]["why"]["tags"] == ["Cláusula Penal"]
    assert not articles(firm, "borrão")
