import pytest

from lastro.model import Point
from lastro.settings import load_settings
from lastro.stores.graph import open_graph
from tests.crashes import changes
from tests.crashes.harness import Run, repeated_calls, sequence
from tests.crashes.holdings import belonging_to, lost
from tests.crashes.state import differences, state_of
from tests.search.typed import query_keywords
from tests.user import LEASE, edit


def test_killed_and_troubled_runs_end_in_the_same_vault_and_stores_as_calm_ones(tmp_path):
    ways = [changes.download, changes.rename_and_edit, changes.edit_unseen, changes.erase]
    counts = sequence(tmp_path, seed=0, changes=len(ways), ways=ways, troubles=2)
    assert counts["struck"] > 0
    assert counts["calls"] > 0


def test_the_comparison_notices_a_file_a_payload_a_vector_and_a_node(user):
    user.drop("a.md", LEASE)
    user.ingest()
    before = state_of(user)
    (one, payload), (other, its_payload) = sorted(user.points().items())[:2]

    edit(user.chunk_files("a")[0], "tags: []", "tags: [x]")
    user.write("vault/records/.litter.tmp", "")
    with user.store() as store:
        changes = {one: payload | {"start": -1}, other: its_payload}
        store.upsert(Point(id, [1.0] * 384, query_keywords("x"), each) for id, each in changes.items())
    with open_graph(load_settings(user.vault)) as graph:
        graph.delete(["a"])

    noticed = " ".join(differences(before, state_of(user)))
    for name in ("chunks/a/001", ".litter", f"point {one}", f"score 8 of {other}", "Chunk/a/", "nodes"):
        assert name in noticed
    assert any(f"score {number} of {other}" in noticed for number in range(8))
    assert f"point {other}" not in noticed


def test_what_is_held_nowhere_but_in_the_stores_counts_as_lost(user):
    user.write("vault/versions/0a.md", "kept")
    user.write("vault/records/versions/documents/a.json", '{"versions": [{"content": "0a"}]}')
    user.write("vault/chunks/b/001.md", "edited")
    user.write("vault/.lastro/index", "indexed")
    given = [b"kept", b"edited", b"indexed"]
    assert (lost(user, given), belonging_to(user, "a", given)) == ([b"indexed"], [b"kept"])


@pytest.mark.parametrize(
    ("code", "first", "second", "repeated"),
    [(-9, "ab", "abc", 2), (-9, "abc", "abc", None), (1, "a", "abc", None), (-9, "", "ab", None)],
)
def test_only_calls_in_flight_at_a_kill_may_be_repeated(code, first, second, repeated):
    calm, *runs = (
        Run(each, each < 0, 1, 1, list(asked)) for each, asked in [(0, "abc"), (code, first), (0, second)]
    )
    if repeated is None:
        with pytest.raises(AssertionError):
            repeated_calls(calm, runs)
    else:
        assert repeated_calls(calm, runs) == repeated
