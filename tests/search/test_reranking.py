import pytest

from lastro.embedding import reranker
from lastro.errors import ModelUnavailableError
from lastro.search import search
from lastro.settings import Settings


class PrefersFiador:
    def scores(self, query, texts):
        return [8.0 if "fiador" in text else -8.0 for text in texts]


@pytest.fixture
def order(add, store, tmp_path, monkeypatch):
    monkeypatch.setattr(reranker, "load_reranker", lambda model: PrefersFiador())
    add("first", "Multa diária.")
    add("second", "Multa diária do fiador.")
    add("third", "Multa diária fixada em juízo.")
    add("fourth", "Multa de que o fiador se livra com o pagamento integral.")

    def order(query, depth=20, **options):
        settings = Settings(vault=tmp_path, search={"rerank_depth": depth})
        hits = search(store, settings, query, mode="keyword", **options)
        scores = [hit.score for hit in hits]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)
        return [(hit.document, "rerank" in hit.metadata["why"]) for hit in hits]

    return order


def test_the_model_reorders_the_best_hits_and_can_bring_one_from_beyond_k(order):
    assert order("multa diária", k=1) == [("first", False)]
    assert order("multa diária", k=1, rerank=True) == [("second", True)]
    judged = order("multa diária", depth=3, rerank=True)
    assert judged == [("second", True), ("first", True), ("third", True), ("fourth", False)]
    assert order("anticrese", rerank=True) == []


def test_the_article_that_a_query_names_stays_first(add, order):
    add("code", "Nenhum contratante pode exigir.", provision=["lei-10406:art-476"])
    assert order("multa diária do art. 476 do CC", k=2, rerank=True) == [("code", False), ("second", True)]


def test_without_the_reranker_the_search_fails_with_the_cure(add, store, tmp_path):
    add("a", "Multa diária.")
    settings = Settings(vault=tmp_path, search={"reranker": str(tmp_path)})
    with pytest.raises(ModelUnavailableError, match=r"no config\.json\. Search without reranking"):
        search(store, settings, "multa", rerank=True)


def test_the_text_of_a_law_keeps_its_place(add, order):
    add("law", "Multa diária do fiador, em juízo.", kind="statute")
    before = [document for document, _ in order("multa diária")]
    assert order("multa diária", rerank=True)[before.index("law")] == ("law", False)
