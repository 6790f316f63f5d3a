"""Dense search in stores too large to be searched exactly, which here is a few thousand points."""

import numpy as np
import pytest
import qdrant_edge as edge

from lastro.settings import Settings, load_settings
from lastro.stores import Match, Selection, hnsw, open_store, shard
from tests.stores.points import point, point_id

SIZE = 24
UNITS = 700
COPIES = 190
CHANCE = np.random.default_rng(0)
# Units of one to seven passages with one vector, and then a clause that many contracts repeat.
VECTORS = np.repeat(CHANCE.normal(size=(UNITS + 1, SIZE)), [*CHANCE.integers(1, 8, UNITS), COPIES], axis=0)
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)
QUERIES = [query for query in CHANCE.normal(size=(40, SIZE)) if query @ VECTORS[-1] < 0]


@pytest.fixture(scope="module", autouse=True)
def small_limits():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shard, "SEGMENT_KB", 32)
        patch.setattr(shard, "EXACT_UP_TO", 1_000)
        yield


def fill(store):
    store.create(SIZE)
    store.upsert(point(n, f"d{n // 300}", vector.tolist()) for n, vector in enumerate(VECTORS))
    store.optimize()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with open_store(Settings(vault=tmp_path_factory.mktemp("vault"))) as store:
        fill(store)
        yield store


def recall(store, among, selected):
    shares = []
    for query in QUERIES:
        scores = VECTORS[selected] @ query
        best = {point_id(n) for n in selected[scores >= np.sort(scores)[-200] - 0.005].tolist()}
        shares.append(sum(match.id in best for match in store.nearest(query.tolist(), among, 200)) / 200)
    return np.mean(shares)


@pytest.mark.parametrize("documents", [range(10), range(2, 10), range(4, 5)])
def test_the_quantised_search_finds_what_the_exact_one_finds_though_passages_share_vectors(store, documents):
    selected = np.array([n for n in range(len(VECTORS)) if n // 300 in documents])
    assert recall(store, Selection({"document": [f"d{n}" for n in documents]}), selected) >= 0.98


def test_every_copy_of_a_much_repeated_text_is_found_and_so_is_what_lies_beyond(store):
    matches = store.nearest(VECTORS[-1].tolist(), Selection(), 200)
    assert [match.score for match in matches] == pytest.approx(
        sorted(VECTORS @ VECTORS[-1], reverse=True)[:200], abs=0.002
    )


def test_a_small_store_is_searched_exactly(store, monkeypatch):
    def scores():
        return [match.score for match in store.nearest(QUERIES[0].tolist(), Selection(), 200)]

    monkeypatch.setattr(shard, "RESCORING", edge.QuantizationSearchParams(rescore=False))
    exact = pytest.approx(sorted(VECTORS @ QUERIES[0] / np.linalg.norm(QUERIES[0]))[:-201:-1], abs=0.001)
    assert scores() != exact
    monkeypatch.setattr(shard, "EXACT_UP_TO", len(VECTORS))
    assert scores() == exact


def test_a_shard_made_without_quantization_gets_it_and_keeps_its_points(tmp_path, monkeypatch):
    def is_quantised():
        return any(tmp_path.glob(".lastro/qdrant/lastro/shard/segments/*/vector_storage-dense/quantized*"))

    with monkeypatch.context() as released, open_store(Settings(vault=tmp_path)) as store:
        released.setattr(edge, "ScalarQuantizationConfig", lambda *_, **__: None)
        fill(store)
    with open_store(Settings(vault=tmp_path)) as store:
        before = store.count_by_document(), store.points_of("d3")
        assert (is_quantised(), recall(store, Selection(), np.arange(len(VECTORS)))) == (False, 1)
        store.optimize()
        assert is_quantised()
        assert (store.count_by_document(), store.points_of("d3")) == before
        assert recall(store, Selection(), np.arange(len(VECTORS))) >= 0.98


@pytest.mark.parametrize(("copies", "widths"), [(hnsw.LINKS - 1, [400]), (hnsw.LINKS, [400, None])])
def test_a_search_of_the_graph_that_meets_many_copies_is_repeated_as_a_scan(copies, widths):
    def search(width):
        asked.append(width)
        return [Match(point_id(n), 1 - max(n + 1, copies) / 1000) for n in range(200)]

    asked = []
    hnsw.nearest_dense(search, 10**6, 200)
    assert asked == widths


@pytest.mark.parametrize(
    ("exact_up_to", "strict_mode", "limit", "asked"),
    [
        (3, {}, 2, [{"exact": True}]),
        (2, {}, 2, [{"hnsw_ef": 400}]),
        (2, {}, 5, [{"hnsw_ef": 400}, {"exact": True}]),
        (2, {}, 800, [{"exact": True}]),
        (2, {"search_max_hnsw_ef": 256, "search_allow_exact": False}, 5, [{"hnsw_ef": 256}, {}]),
    ],
)
def test_a_server_scans_a_small_collection_or_for_a_short_list_if_it_may(
    qdrant, tmp_path, monkeypatch, exact_up_to, strict_mode, limit, asked
):
    monkeypatch.setattr(hnsw, "EXACT_UP_TO", exact_up_to)
    with open_store(load_settings(tmp_path)) as store:
        store.create(SIZE)
        store.upsert(point(n, dense=VECTORS[10 * n].tolist()) for n in range(3))
    settings = qdrant.settings["lastro"]
    assert settings["hnsw_config"]["m"] == hnsw.LINKS
    settings["strict_mode_config"] = {"enabled": True, **strict_mode}
    with open_store(load_settings(tmp_path)) as store:
        assert store.nearest(VECTORS[0].tolist(), Selection(), limit)[0].id == point_id(0)
    assert [query.params.model_dump(exclude_defaults=True) for query in qdrant.queries] == asked
