import json
from types import SimpleNamespace

import pytest

import lastro
from lastro.citations.official import OfficialWording
from lastro.errors import ModelUnavailableError
from lastro.langchain import LastroRetriever
from lastro.messages import translated
from lastro.pipeline.views.showing import search_shown
from lastro.pipeline.views.withholding import Withholding
from lastro.search import query
from lastro.settings import load_settings
from tests.user import SAMPLES, User

CODE = """# Lei nº 8.078, de 11 de setembro de 1990

Art. 48. O que o fornecedor declara por escrito o obriga.

Art. 49. Quem compra fora da loja pode desistir do contrato em sete dias.
"""


@pytest.fixture(autouse=True)
def topic_model():
    """These tests have the real model."""


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("found"))
    user.drop("cdc.md", CODE)
    user.drop("licoes.md", next(SAMPLES.rglob("licoes-de-contratos.md")).read_text())
    user.drop("nota.md", "# Nota\n\nA justa causa está no art. 482 da CLT, e o REsp 1.583.083/RS não a cita.")
    user.ingest()
    return user


@pytest.fixture(scope="module")
def index(firm):
    with lastro.Index(firm.vault) as index:
        yield index


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "dense"])
@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("o juiz pode reduzir a cláusula penal?", "yes"),
        ("posso desistir do contrato em sete dias?", "yes"),
        ("fornecedor", "yes"),
        ("receita de bolo de cenoura", "no"),
        ("qual o prazo para registrar uma aeronave estrangeira?", "no"),
    ],
)
def test_a_search_tells_whether_the_library_answers(index, question, found, mode):
    assert index.search(question, mode=mode).found == found
    assert index.search(question, mode=mode, k=1, max_chars=50).found == found


def test_the_reason_names_the_words_that_are_missing_but_not_to_a_model(firm, index):
    reason = index.search("prazo para Zebedeu registrar aeronave").reason
    assert "Zebedeu, registrar, aeronave" in translated(reason, "pt")
    with firm.store() as store:
        shown = search_shown(
            store, Withholding(load_settings(firm.vault)), "prazo para Zebedeu registrar aeronave"
        )
    assert (shown.reason.code, "Zebedeu" in shown.reason) == (reason.code, False)


@pytest.mark.parametrize(
    ("question", "found", "absent"),
    [
        ("art. 49 do CDC", "yes", []),
        ("art. 49 da CLT", "no", ["decreto-lei-5452:art-49"]),
        ("o que diz o art. 49, § 1º, da CLT?", "no", ["decreto-lei-5452:art-49"]),
        ("art. 50 do CDC", "no", ["lei-8078:art-50"]),
        ("art 49a cdc", "no", ["lei-8078:art-49-a"]),
        ("lgpd", "no", ["lei-13709"]),
        ("o juiz pode reduzir a cláusula penal pela Lei Maria da Penha?", "doubtful", ["lei-11340"]),
        ("Súmula 331 do TST", "no", ["sumula-tst-331"]),
        ("REsp 1.234.567/SP", "no", ["resp-1234567"]),
        ("art. 482 da CLT", "doubtful", ["decreto-lei-5452:art-482"]),
        ("REsp 1.583.083", "doubtful", ["resp-1583083"]),
        ("arts. 49 e 50 do CDC", "doubtful", ["lei-8078:art-50"]),
        (
            "o juiz pode reduzir a cláusula penal pelo art. 49 da CLT?",
            "doubtful",
            ["decreto-lei-5452:art-49"],
        ),
    ],
)
def test_a_citation_that_the_library_lacks_is_said_to_be_absent(index, question, found, absent):
    hits = index.search(question)
    assert (hits.found, [one.id for one in hits.absent]) == (found, absent)
    assert all(one.text in hits.reason for one in hits.absent)


def test_an_absent_article_does_not_bring_its_namesake(index):
    assert "cdc" not in {hit.document for hit in index.search("art. 49 da CLT")}


def test_a_common_word_is_not_taken_for_a_laws_name(index):
    assert index.search("constituição em mora do devedor").absent == []


def test_what_is_later_than_the_day_is_said_to_be_so(firm, index):
    (absent,) = index.search("art. 49 do CDC", as_of="31/12/1985").absent
    assert (absent.warning.code, absent.wording) == ("current.not_yet", None)
    shown = firm.run("search", "art. 49 do CDC", "--as-of", "31/12/1985", "--lang", "pt").out
    assert all(
        part in shown for part in ("Não encontrado.", "Ainda não existia na data da pesquisa: é de 11")
    )


def test_what_a_filter_leaves_out_is_not_absent(index):
    assert index.search("art. 49 do CDC", filters={"kind": "book"}).absent == []


def test_an_absent_citation_comes_with_its_official_wording_and_its_warning(firm, index, monkeypatch):
    official = SimpleNamespace(text="Texto de exemplo.", origin="https://example.org/sumula")
    monkeypatch.setattr(OfficialWording, "wordings", lambda _, id: [official] * (id == "sumula-stj-469"))
    (absent,) = index.search("Súmula 469 do STJ").absent
    assert (absent.wording, absent.origin, "cancel" in absent.warning) == (
        official.text,
        official.origin,
        True,
    )
    shown = firm.run("search", "Súmula 469 do STJ").out
    assert all(part in shown for part in ("Not found.", "Texto de exemplo.", "warning: Súmula 469"))


def test_programs_are_told_too(firm):
    line = json.loads(firm.run("search", "art. 49 da CLT", "--json").out)
    assert (line["found"], line["code"], line["absent"][0]["text"]) == (
        "no",
        "search.cited_absent",
        "art. 49 da CLT",
    )
    retriever = LastroRetriever(vault=firm.vault)
    assert {one.metadata["found"] for one in retriever.invoke("receita de bolo de cenoura")} == {"no"}
    retriever.close()


def test_the_reason_says_when_the_search_fell_back_on_keywords(index, monkeypatch):
    def unavailable(settings):
        raise ModelUnavailableError("No model.")

    assert "keywords alone" not in index.search("multa").reason
    monkeypatch.setattr(query, "load_encoder", unavailable)
    monkeypatch.setattr(query, "_failures", {})
    assert "keywords alone" in index.search("multa").reason
