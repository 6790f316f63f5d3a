from lastro.embedding.cache import VectorCache
from lastro.embedding.dense import dense_vectors, texts_to_embed
from lastro.model import Passage, Unit


def test_a_passage_leans_to_its_topic_and_waits_for_both_vectors(tmp_path):
    pairs = [("texto", "tema"), ("texto", ""), ("texto", "outro"), ("outro", "tema")]
    passages = [Passage(text, 0, 5, "", Unit(0, 5, ()), topic) for text, topic in pairs]
    with VectorCache(tmp_path / "vectors.sqlite", "model") as cache:
        cache.put(["texto", "tema"], [[1, 0], [0, 1]])
        assert dense_vectors(passages, cache) == [[1, 0.25], [1, 0], None, None]


def test_the_passages_of_a_span_share_its_vector_and_nothing_else_is_embedded(tmp_path):
    passages = [Passage(text, 0, 5, "", Unit(0, 5, ()), "tema", "tema\num dois") for text in ("um", "dois")]
    assert set(texts_to_embed(passages)) == {"tema\num dois"}
    with VectorCache(tmp_path / "vectors.sqlite", "model") as cache:
        cache.put(["tema", "tema\num dois"], [[1, 0], [0, 1]])
        assert dense_vectors(passages, cache) == [[0, 1], [0, 1]]
