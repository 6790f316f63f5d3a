import logging
import unicodedata
from functools import partial

import pytest

from lastro.errors import LastroError, ModelUnavailableError, UsageError
from lastro.model import Hit
from lastro.search import MODES, encode_query, facets, hits, query, search
from lastro.search.ranking import dense_weight
from lastro.search.weighing import weigh
from lastro.settings import Settings
from lastro.settings.embedding import FIRST_MODEL
from lastro.stores import FILTER_FIELDS, open_store


@pytest.fixture
def find(store, settings):
    return partial(search, store, settings)


@pytest.fixture
def no_model(monkeypatch):
    attempts = []

    def fail(settings):
        attempts.append(settings)
        raise ModelUnavailableError("The model cannot be downloaded.")

    monkeypatch.setattr(query, "load_encoder", fail)
    return attempts


def documents(found):
    return [hit.document for hit in found]


def test_a_hit_is_the_whole_unit_at_its_best_passage(add, find):
    text = "A multa é anual.\n\nA multa por atraso é diária.\n\nO foro é o da sede."
    add("a", text, autor="Ana", _id="7")
    [hit] = find("multa por atraso")
    metadata = {"kind": "contract", "role": "body", "chunk_id": "a-1", "prefix": "", "edited": False}
    assert hit == Hit(
        document="a",
        source="a.md",
        title="Cláusula 0",
        text=text,
        passage="A multa por atraso é diária.",
        score=hit.score,
        pages=[1],
        start=100,
        end=100 + len(text),
        metadata=metadata | {"autor": "Ana", "_id": "7", "why": hit.metadata["why"]},
        id=hit.id,
        reference="Cláusula 0, p. 1 do arquivo",
    )
    assert 0 < hit.score <= 1


@pytest.mark.parametrize("words", ["clausula penal", "CLÁUSULAS PENAIS", "cla\u0301usula penal \udcff"])
@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_case_accents_and_plurals_do_not_matter(add, find, words, mode):
    add("a", "Esta cláusula fixa o prazo.")
    add("b", "Incide a cláusula penal desde a mora.")
    add("c", "O crime é matéria penal.")
    assert find(words, mode=mode)[0].document == "b"


def test_each_mode_finds_by_its_own_vectors(add, find):
    add("synonym", "A sanção é devida.")
    add("words", "O aluguel em atraso.")
    add("both", "Cabe penalidade pelo atraso.")
    add("neither", "O fiador e a garantia.")
    assert set(documents(find("multa atraso", mode="keyword"))) == {"words", "both"}
    assert set(documents(find("multa atraso", mode="dense", k=2))) == {"synonym", "both"}
    assert documents(find("multa atraso")) == ["both", "words", "synonym", "neither"]


def test_a_unit_whose_opening_matches_too_comes_first(add, find):
    add("a", "O foro é central.\n\nCabe multa diária.\n\nO atraso é anual.")
    add("b", "O atraso é anual.\n\nCabe multa diária.\n\nO foro é central.")
    assert documents(find("multa diária por atraso", mode="keyword")) == ["b", "a"]


def test_words_in_the_querys_order_count_for_more(add, find):
    add("a", "O capital rende um ganho.")
    add("b", "Rende um ganho de capital.")
    assert documents(find("ganhos de capital", mode="keyword")) == ["b", "a"]


@pytest.mark.parametrize(("max_chars", "marked"), [(None, ["5º", "8.078", "MULTAS"]), (30, ["MULTAS"])])
def test_a_hit_says_why_it_ranked_and_where_its_words_are(add, find, max_chars, marked):
    add("a", "Vale o disposto no 5º item da norma 8.078, de hoje em diante.\n\nCabem MULTAS.")
    add("b", "O fiador responde.")
    hit = find("multa 8078 5", max_chars=max_chars)[0]
    why = hit.metadata["why"]
    assert [hit.text[start:end] for start, end in why["spans"]] == marked
    assert why["words"] == [word.lower() for word in marked]
    assert why["dense"] == 1
    assert hit.score == pytest.approx((0.25 + 0.75 * why["keywords"] + 0.6 * why["opening"]) / 1.6, abs=0.001)


def test_without_parent_child_each_passage_is_a_hit(add, store, tmp_path):
    add("a", "A multa é anual.\n\nO foro é central.\n\nA multa diária dobra.")
    settings = Settings(vault=tmp_path, chunking={"parent_child": False})
    found = search(store, settings, "multa diária", mode="keyword")
    assert [(hit.text, hit.start, hit.end) for hit in found] == [
        ("A multa diária dobra.", 137, 158),
        ("A multa é anual.", 100, 116),
        ("O foro é central.", 118, 135),
    ]


def test_facets_count_what_passes_the_other_filters(add, store):
    add("a", "Um.\n\nDois.", autor="Ana", ano=2002)
    add("b", "Três.", autor="Bia", ano=2002)
    add("c", "Quatro.", autor="Bia", ano=1990)
    add("toc", "Cinco.", autor="Bia", ano=2002, role="toc")
    assert facets(store, ["autor", "ano", "role"], {"ano": 2002}, 9) == {
        "autor": {"Ana": 2, "Bia": 1},
        "ano": {2002: 3, 1990: 1},
        "role": {"body": 3, "toc": 1},
    }
    assert facets(store, None, None, 1)["document"] == {"a": 2}
    with pytest.raises(UsageError, match="no field `author`"):
        facets(store, "author", None, 9)


def test_a_query_of_stop_words_is_left_to_the_dense_vector(add, find):
    add("a", "O que é de quem.")
    assert find("de quem", mode="keyword") == []
    assert documents(find("de quem")) == ["a"]


@pytest.mark.parametrize("mode", MODES)
def test_there_are_k_hits_even_if_one_unit_and_its_copies_fill_the_first_places(add, find, monkeypatch, mode):
    monkeypatch.setattr(hits, "DEPTH", 4)
    add("long", "\n\n".join(["Multa."] * 20))
    for number in range(8):
        add(f"copy{number}", "Multa devida.")
    for number in range(3):
        add("weak", f"Multa do aluguel, em {number} dias úteis.", unit=number)
    assert len({hit.text for hit in find("multa", k=4, mode=mode)}) == 4
    assert len(find("multa", k=10**30, mode=mode)) == 5
    add("code", "Art. 412. O valor da multa.", provision=["lei-10406:art-412"])
    assert find("multa, art. 412 do CC", k=10**30)[0].document == "code"


def test_a_clause_with_more_copies_than_there_are_candidates_still_comes_first(add, find, monkeypatch):
    monkeypatch.setattr(hits, "DEPTH", 4)
    for number in range(6):
        add(f"copy{number}", "Multa por atraso do aluguel.")
        add("synonyms", "Sanção" + " e penalidade" * number, unit=number)
    [hit] = find("multa por atraso", k=1)
    assert (hit.document, len(hit.metadata["also_in"])) == ("copy0", 5)


def test_identical_texts_are_one_hit_that_names_the_other_documents(add, find):
    add("c", "A multa é de dez por cento.", start=None)
    add("a", "A multa é de dez por cento.")
    add("a", "A multa é de dez por cento.", unit=1, start=500)
    add("b", "A multa é de dez por cento.")
    add("d", "A multa é de cem por cento.")
    first, second = find("multa de dez")
    assert (first.document, first.start, first.metadata["also_in"]) == ("a", 100, ["b", "c"])
    assert "also_in" not in second.metadata
    assert find("multa de dez", k=1) == [first]


def test_records_with_different_ids_are_not_copies(add, find):
    add("a", "Não há multa.", _id="1")
    add("b", "Não há multa.", _id="2")
    assert [hit.metadata["_id"] for hit in find("multa")] == ["1", "2"]


def test_ties_go_by_document_and_place(add, find, monkeypatch):
    monkeypatch.setattr(hits, "DEPTH", 3)
    for number, (document, start) in enumerate([("c", 0), ("b", 50), ("d", 0), ("a", 9), ("b", 5)]):
        add(document, f"Multa {number}.", unit=number, start=start)
    assert [(hit.document, hit.start) for hit in find("multa", k=3)] == [("a", 9), ("b", 5), ("b", 50)]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (None, ["a", "b"]),
        ({"role": "toc"}, ["toc"]),
        ({"role": ["body", "bibliography"]}, ["a", "b", "bibliography"]),
        ({"ano": "2002"}, ["a"]),
        ({"ano": ["1990", 2002]}, ["a", "b"]),
        ({"ano": 1990, "tags": "civil"}, []),
        ({"pages": "13"}, ["b"]),
        ({"_id": 7}, ["b"]),
        ({"min_coverage": "0,7"}, ["a"]),
        ({"coverage_score>": 0.7}, []),
        ({"coverage_score >=": 0, "max_coverage": 0.7}, ["a"]),
        ({"ano<": "2002"}, ["b"]),
        ({"autor": unicodedata.normalize("NFD", "José")}, ["a"]),
    ],
)
def test_filters_choose_the_documents(add, find, filters, expected):
    add("a", "Multa um.", ano=2002, tags=["civil", "mora"], autor="José", coverage_score=0.7)
    add("b", "Multa dois.", ano=1990, pages=[12, 13], _id="7")
    add("toc", "Multa, 12.", role="toc", ano=2002)
    add("bibliography", "Da multa, 1990.", role="bibliography")
    assert sorted(documents(find("multa", filters=filters))) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": " \n"}, "query is empty"),
        ({"query": None}, "query is empty"),
        ({"k": 0}, "k is 0"),
        ({"k": "3"}, "k is '3'"),
        ({"max_chars": 0}, "max_chars is 0"),
        ({"mode": "fuzzy"}, "hybrid, dense, keyword"),
        ({"filters": {"author": "Ana"}}, "`author`.*" + ", ".join(FILTER_FIELDS)),
        ({"filters": {"ano": "MMII"}}, "`ano` takes a whole number"),
        ({"filters": {"ano": "9" * 30}}, "`ano` takes a whole number"),
        ({"filters": {"coverage_score": 0.7}}, "takes a bound"),
        ({"filters": {"min_coverage": 70}}, "from 0 to 1"),
        ({"filters": {"min_coverage": "nan"}}, "is a number"),
        ({"filters": {"autor>=": "A"}}, "cannot be compared"),
        ({"filters": {"tags": []}}, "`tags` has no value"),
        ({"filters": {"tags": None}}, "`tags` takes text"),
        ({"filters": {"kind": "lei"}}, "book, statute"),
        ({"filters": "kind=book"}, "map fields to values"),
    ],
)
def test_wrong_arguments_are_named(find, arguments, message):
    with pytest.raises(UsageError, match=message):
        find(**{"query": "multa"} | arguments)


def test_an_empty_vault_says_to_ingest_and_stays_empty(find, settings):
    with pytest.raises(LastroError, match="lastro ingest"):
        find("multa")
    with open_store(settings) as embedded, pytest.raises(LastroError, match="lastro ingest"):
        search(embedded, settings, "multa")
    assert list(settings.vault.iterdir()) == []


def test_without_the_model_hybrid_uses_keywords_and_warns_once(add, find, settings, no_model, caplog):
    add("a", "A multa é diária.")
    add("b", "A sanção é anual.")
    assert [documents(find("multa")) for _ in range(3)] == [["a"]] * 3
    assert encode_query("multa", settings).dense is None
    with pytest.raises(ModelUnavailableError):
        find("multa", mode="dense")
    assert len(no_model) == 1
    [(_, level, message)] = caplog.record_tuples
    assert (level, message) == (
        logging.WARNING,
        "Searching by keywords only. The model cannot be downloaded.",
    )


def test_the_model_is_tried_again_after_a_while(settings, no_model, monkeypatch):
    monkeypatch.setattr(query, "RETRY_SECONDS", 0)
    encode_query("multa", settings)
    encode_query("multa", settings)
    assert len(no_model) == 2


def test_without_dense_vectors_the_model_is_not_even_loaded(add, find, no_model, caplog):
    add("a", "A multa é diária.", dense=False)
    assert documents(find("multa")) == documents(find("multa")) == ["a"]
    with pytest.raises(LastroError, match="No passage has a dense vector"):
        find("multa", mode="dense")
    assert no_model == []
    assert len(caplog.records) == 1


def test_a_passage_that_waits_for_its_dense_vector_is_not_penalised(add, find):
    add("pending", "Multa moratória diária.", dense=False)
    add("embedded", "Multa moratória anual.")
    add("other", "O aluguel e a multa.")
    add("far", "O fiador responde.")
    assert documents(find("multa moratória diária"))[:2] == ["pending", "embedded"]


@pytest.mark.parametrize(
    ("query", "setting", "weight"),
    [
        ("Cabe multa?", 0.25, 0.25),
        ("o que acontece se eu atrasar", 0.25, 0.25),
        ("multa por atraso", 0.25, 1 / 7),
        ("comodato", 1, 1),
        ("comodato", 0, 0),
    ],
)
def test_the_model_counts_for_less_with_search_terms_than_with_a_question(query, setting, weight):
    settings = Settings(vault=".", search={"dense_weight": setting})
    assert dense_weight(weigh(query, settings), settings) == pytest.approx(weight)


def test_the_model_that_was_not_trained_for_search_counts_for_less():
    def weight(model):
        settings = Settings(vault=".", embedding={"model": model})
        return dense_weight(weigh("Cabe multa?", settings), settings)

    assert weight(FIRST_MODEL) == 0.25 < weight("default")


def test_a_frontmatter_may_make_a_list_of_the_id(add, find):
    add("a", "Multa devida.", _id=["1", "2"])
    assert [hit.document for hit in find("multa")] == ["a"]


@pytest.mark.parametrize(
    ("fields", "order"),
    [({"kind": "decision"}, "aba"), ({"_id": "7"}, "aba"), ({"kind": "statute"}, "aab")],
)
def test_another_decision_or_record_comes_before_more_of_the_same(add, find, fields, order):
    add("a", "Multa devida.", **fields)
    add("a", "Multa mantida.", unit=1, **fields)
    add("b", "Multa reduzida pelo juiz.", **fields)
    assert "".join(hit.document for hit in find("multa", mode="keyword")) == order


def test_the_courts_own_words_come_before_what_it_quotes(add, find):
    add("quoting", "Multa diária.", voice="quotation")
    add("holding", "Multa diária devida.", voice="holding")
    assert documents(find("multa diária")) == ["holding", "quoting"]
    either = {"voice": ["holding", "quotation"]}
    assert documents(find("multa diária", filters=either)) == ["quoting", "holding"]
