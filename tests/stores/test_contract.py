"""What every adapter must do. Set LASTRO_TEST_QDRANT_URL to run it on a real server too."""

import os
import uuid
from contextlib import contextmanager

import pytest
from qdrant_client import QdrantClient

from lastro.errors import StoreError
from lastro.settings import QdrantSettings, Settings
from lastro.stores import FILTER_FIELDS, Selection, contract, open_store, server
from lastro.stores.server import ServerStore
from lastro.stores.server_client import Connection
from tests.stores.points import DIMENSIONS, keywords, point, point_id

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect", "ignore:Local mode performs")
SERVER = os.environ.get("LASTRO_TEST_QDRANT_URL")
ALL = Selection()


@pytest.fixture(scope="module", params=["embedded", "local mode", "server"])
def adapter(request):
    if request.param == "server" and not SERVER:
        pytest.skip("LASTRO_TEST_QDRANT_URL names no server")
    return request.param


@contextmanager
def opened(adapter, vault):
    qdrant = QdrantSettings(url=SERVER if adapter == "server" else None, collection=f"test-{uuid.uuid4()}")
    if adapter == "local mode":
        store = ServerStore(Connection(QdrantClient(":memory:"), "memory"), qdrant.collection)
    else:
        store = open_store(Settings(vault=vault, qdrant=qdrant))
    with store:
        yield store
        store.drop()


@pytest.fixture
def uncreated(adapter, tmp_path):
    with opened(adapter, tmp_path) as store:
        yield store


@pytest.fixture(scope="module")
def created(adapter, tmp_path_factory):
    with opened(adapter, tmp_path_factory.mktemp("vault")) as store:
        store.create(DIMENSIONS)
        yield store


@pytest.fixture
def store(created):
    """An empty collection. Emptying one is far quicker than making one."""
    yield created
    created.delete(map(point_id, range(2 * contract.IDS_PER_REQUEST + 2)))


def numbers(matches):
    return [uuid.UUID(match.id).int - 1 for match in matches]


def test_a_missing_collection_reads_as_empty_and_is_not_created(uncreated, tmp_path):
    assert uncreated.is_empty()
    assert not uncreated.has_dense()
    assert (
        uncreated.count_by_document() == uncreated.points_of("a") == uncreated.payloads([point_id(0)]) == {}
    )
    assert uncreated.count_without_dense() == 0
    assert uncreated.nearest(keywords(1), ALL, 5) == uncreated.nearest([1, 0, 0, 0], ALL, 5) == []
    uncreated.delete([point_id(0)])
    uncreated.delete_document("a")
    uncreated.flush()
    uncreated.optimize()
    uncreated.drop()
    with pytest.raises(StoreError, match="does not exist"):
        uncreated.upsert([point(0)])
    assert not uncreated.exists()
    assert list(tmp_path.iterdir()) == []


def test_creating_again_keeps_the_points_and_refuses_other_dimensions(store):
    assert store.is_empty()
    store.upsert([point(0)])
    store.create(DIMENSIONS)
    with pytest.raises(StoreError, match=r"4 dimensions.* 8\. Run `lastro rebuild`"):
        store.create(8)
    with pytest.raises(StoreError, match="lastro rebuild"):
        store.nearest([1.0] * 8, ALL, 1)
    assert not store.is_empty()
    assert store.count_by_document() == {"a": 1}


def test_a_dropped_collection_can_be_made_with_other_dimensions(uncreated):
    store = uncreated
    store.create(DIMENSIONS)
    store.upsert([point(0)])
    store.drop()
    assert not store.exists()
    store.create(2)
    store.upsert([point(1, "b", dense=(0, 1))])
    assert store.count_by_document() == {"b": 1}


def test_payloads_come_back_whole_or_by_field(store):
    payload = {"text": "§ 1º ação 🙂", "pages": [1, 2], "start": None, "edited": False, "x": {"y": [1.5]}}
    store.upsert([point(0, **payload), point(1, "b")])
    assert store.points_of("a") == {point_id(0): {"document": "a", **payload}}
    assert store.points_of("a", ["pages", "absent"]) == {point_id(0): {"pages": [1, 2]}}
    assert store.points_of("a", []) == {point_id(0): {}}
    assert store.payloads([point_id(1), point_id(9)]) == {point_id(1): {"document": "b"}}


def test_an_upsert_replaces_the_whole_point(store):
    store.upsert([point(1, dense=None)])
    assert not store.has_dense()
    store.upsert([point(0, tags=["old"])])
    assert store.has_dense()
    assert store.count_without_dense() == 1
    store.upsert([point(0, "b", dense=None, terms=[2]), point(1)])
    assert store.points_of("b") == {point_id(0): {"document": "b"}}
    assert store.count_without_dense() == 1
    assert numbers(store.nearest([1, 0, 0, 0], ALL, 5)) == numbers(store.nearest(keywords(1), ALL, 5)) == [1]


def test_deleting_takes_only_what_it_names(store):
    store.upsert([point(0), point(1), point(2, "b"), point(3, "ab")])
    store.delete([])
    store.delete(iter([point_id(0), point_id(99)]))
    store.delete_document("b")
    assert store.count_by_document() == {"a": 1, "ab": 1}


def test_counts_and_listings_are_exact_past_one_page(store):
    many = contract.IDS_PER_REQUEST + 1
    store.upsert(point(number, f"d{number}" if number < many else "big") for number in range(2 * many))
    assert store.count_by_document() == {"big": many} | {f"d{number}": 1 for number in range(many)}
    assert len(store.points_of("big", [])) == many


def test_dense_vectors_rank_by_cosine(store):
    store.upsert([point(0, dense=(0, 1, 0, 0)), point(1, dense=(3, 4, 0, 0)), point(2), point(3, dense=None)])
    matches = store.nearest([2, 0, 0, 0], ALL, 10)
    assert numbers(matches) == [2, 1, 0]
    assert [match.score for match in matches] == pytest.approx([1, 0.6, 0], abs=1e-3)


def test_a_rare_keyword_outweighs_a_common_one(store):
    store.upsert([point(0, terms=[2**32 - 1]), point(1, terms=[]), *(point(n) for n in range(2, 6))])
    matches = store.nearest(keywords(1, 2**32 - 1), ALL, 10)
    assert len(matches) == 5
    assert numbers(matches)[0] == 0


def test_keyword_scores_forget_deleted_and_overwritten_points(store, adapter):
    lasting = [point(0, terms=[1, 2]), point(1, terms=[2]), point(2, terms=[2])]
    store.upsert(lasting)
    [before] = store.nearest(keywords(1), ALL, 10)
    store.upsert([point(1), *(point(number, "b") for number in range(3, 40))])
    store.upsert(lasting)
    store.delete([point_id(3)])
    store.delete_document("b")
    assert numbers(store.nearest(keywords(1), ALL, 10)) == [0]
    if adapter == "server":  # it may count deleted points until it compacts them
        with store.rebuilding() as aside:
            aside.create(DIMENSIONS)
            aside.upsert(lasting)
    assert store.nearest(keywords(1), ALL, 10) == [(before.id, pytest.approx(before.score))]


def test_a_rebuilt_collection_answers_only_once_it_is_whole(uncreated):
    def rebuild(number, before):
        with uncreated.rebuilding() as aside:
            aside.create(DIMENSIONS)
            aside.upsert([point(number, terms=[1])])
            assert numbers(uncreated.nearest(keywords(1), ALL, 10)) == before
            if number == 9:
                raise InterruptedError

    rebuild(1, before=[])
    with pytest.raises(InterruptedError):
        rebuild(9, before=[1])
    rebuild(2, before=[1])
    assert numbers(uncreated.nearest(keywords(1), ALL, 10)) == [2]


def test_a_purge_leaves_the_named_documents_as_they_were(store):
    store.upsert([point(0, "a", terms=[1], note="shown"), point(1, "b", terms=[1]), point(2, "a", terms=[])])
    before = store.points_of("a")
    store.purge({"a"})
    assert store.points_of("a") == before
    assert numbers(store.nearest(keywords(1), ALL, 10)) == [0]
    store.purge(set())
    assert store.is_empty()


def test_selections_narrow_both_kinds_of_search(store):
    store.upsert([point(0, tags=["x", "y"], ano=2002), point(1, "b", tags=["y"], role="toc"), point(2, "c")])
    for selection, expected in [
        (Selection({"tags": ["y"]}), [0, 1]),
        (Selection({"tags": ["y"], "ano": [1990, 2002]}), [0]),
        (Selection({"document": ["b", "c"]}), [1, 2]),
        (Selection(none_of={"role": ["toc"]}), [0, 2]),
        (Selection({"autor": ["nobody"]}), []),
    ]:
        assert sorted(numbers(store.nearest(keywords(1), selection, 10))) == expected
        assert sorted(numbers(store.nearest([1, 0, 0, 0], selection, 10))) == expected


def test_points_are_counted_without_the_deleted_and_the_overwritten(store):
    store.upsert([point(0), point(1), point(2, "b"), point(3, "b")])
    store.upsert([point(1, "b")])
    store.delete([point_id(3)])
    selections = ALL, Selection({"document": ["b"]}), Selection({"document": ["c"]})
    assert [store.count_points(among) for among in selections] == [3, 2, 0]


def test_every_filter_field_filters(store):
    values = {contract.STORED_AS.get(name, name): kind(7) for name, kind in FILTER_FIELDS.items()}
    store.upsert([point(0, **values), point(1)])
    for name, value in values.items():
        assert numbers(store.nearest(keywords(1), Selection({name: [value]}), 10)) == [0]


def test_more_than_one_request_can_carry_is_loaded_in_batches(store):
    points = [point(number, text="ç" * 100_000) for number in range(60)]
    assert max(map(len, server._batches(points))) * len(r"\u00e7") * 100_000 <= server.BATCH_BYTES
    store.upsert(iter(points))
    assert store.count_by_document() == {"a": 60}


def test_first_ids_are_the_lowest_of_the_selection(store):
    store.upsert([point(number, "ab"[number % 2]) for number in (5, 2, 3, 0, 1)])
    assert store.first_ids(Selection({"document": ["b"]}), 2) == [point_id(1), point_id(3)]
    assert store.first_ids(ALL, 9) == [point_id(number) for number in (0, 1, 2, 3, 5)]
    assert store.first_ids(Selection({"document": ["c"]}), 9) == []


def test_chunks_are_counted_once_and_values_by_point(store):
    chunks = [("x", ["civil", "mora"]), ("x", ["civil"]), ("y", ["civil"]), ("z", ["penal"])]
    store.upsert([point(n, chunk_id=chunk, tags=tags, ano=2002) for n, (chunk, tags) in enumerate(chunks)])
    store.delete([point_id(3)])
    assert [store.count_chunks(Selection({"tags": [tag]})) for tag in ("civil", "mora", "penal")] == [2, 1, 0]
    assert store.count_by("tags", ALL, 9) == {"civil": 3, "mora": 1}
    assert store.count_by("tags", ALL, 1) == {"civil": 3}
    assert store.count_by("ano", Selection({"chunk_id": ["x"]}), 9) == {2002: 2}


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ([("coverage_score", "gte", 0.7)], [1, 2]),
        ([("coverage_score", "gt", 0), ("coverage_score", "lt", 1)], [1]),
        ([("coverage_score", "lte", 0.7)], [0, 1]),
        ([("ano", "gte", 2002.0)], [2, 3]),
    ],
)
def test_bounds_leave_out_what_lacks_the_number(store, bounds, expected):
    store.upsert([point(n, coverage_score=score, ano=2000 + n) for n, score in enumerate([0, 0.7, 1, None])])
    among = Selection(within=[contract.Bound(*bound) for bound in bounds])
    assert sorted(numbers(store.nearest(keywords(1), among, 9))) == expected


def test_points_are_counted_for_the_documents_that_are_asked_for(store):
    store.upsert([point(number, "abc"[number % 3]) for number in range(4)])
    assert store.count_by_document(["a", "c", "absent"]) == {"a": 2, "c": 1}
    assert store.count_by_document([]) == {}


def test_a_field_that_no_point_has_selects_and_counts_nothing(store):
    store.upsert([point(0)])
    among = Selection({"fase": ["x"]})
    assert store.nearest([1, 0, 0, 0], among, 5) == store.first_ids(among, 5) == []
    assert store.count_by("fase", ALL, 5) == store.count_by("document", among, 5) == {}


def test_points_are_known_to_wait_for_their_dense_vector_as_writes_come(store):
    ids = [point_id(number) for number in range(3)]
    store.upsert([point(0)])
    assert store.without_dense(ids) == store.without_dense(ids) == set()
    store.upsert([point(1, dense=None), point(5, dense=None)])
    assert store.without_dense(ids) == store.without_dense(ids) == {ids[1]}
