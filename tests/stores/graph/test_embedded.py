import subprocess
import sys
import time
from pathlib import Path

import pytest

from lastro.stores.graph import GraphUnavailableError
from lastro.stores.graph.embedded import EmbeddedGraph
from lastro.stores.graph.schema import SCHEMA_VERSION
from tests.crashes.quota import files_of_at_most
from tests.stores.graph.subgraphs import contents, decision, union

WRITER = """
import itertools, pathlib, sys
from lastro.stores.graph.embedded import EmbeddedGraph
from tests.stores.graph.subgraphs import decision
from tests.crashes.quota import files_of_at_most
for turn in itertools.count():
    EmbeddedGraph(pathlib.Path(sys.argv[1]), 64).replace([decision("a", claims=50, mark=str(turn))])
"""
COUNTING = "MATCH (:Claim {document: 'a'})-[:OMITS]->(e:Element) RETURN count(e) AS elements"


def test_readers_see_whole_versions_while_other_processes_write_and_are_killed(tmp_path):
    folder = tmp_path / "graph"
    graph = EmbeddedGraph(folder, 64)
    graph.replace([decision("a", claims=50)])

    for delay in (0.05, 0.3):
        command = [sys.executable, "-c", WRITER, str(folder)]
        with subprocess.Popen(command, cwd=Path(__file__).parents[3]) as writer:
            try:
                before = graph.marks()
                while graph.marks() == before:
                    assert (graph.query(COUNTING), writer.poll()) == ([{"elements": 50}], None)
                time.sleep(delay)
            finally:
                writer.kill()
        assert graph.read(["a"])["a"] == decision("a", claims=50, mark=graph.marks()["a"])
        graph.replace([decision("a", claims=50)])

    assert contents(graph) == union(decision("a", claims=50))
    assert [path.name for path in folder.rglob("*") if path.is_file()] == [f"graph-{SCHEMA_VERSION}.lbug"]


def test_a_query_that_needs_more_memory_names_the_setting(tmp_path):
    graph = EmbeddedGraph(tmp_path / "graph", 64)
    graph.replace([decision("a")])
    with pytest.raises(GraphUnavailableError, match=r"Raise graph\.memory_mb"):
        graph.query("UNWIND range(1, 3000) AS a UNWIND range(1, 3000) AS b RETURN a, b ORDER BY b")


def test_a_copy_that_does_not_fit_on_the_disk_is_deleted_and_the_graph_stays(tmp_path):
    graph = EmbeddedGraph(tmp_path / "graph", 64)
    graph.replace([decision("a")])

    with pytest.raises(GraphUnavailableError, match="the disk is full"), files_of_at_most(100_000):
        graph.replace([decision("b")])

    assert list(graph.marks()) == ["a"]
    assert [path.name for path in (tmp_path / "graph").iterdir()] == [f"graph-{SCHEMA_VERSION}.lbug"]
