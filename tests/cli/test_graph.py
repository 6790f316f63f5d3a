import io
import shutil

from lastro.settings import load_settings
from lastro.stores.graph import open_graph
from tests.stores.graph.subgraphs import decision
from tests.user import LEASE

CITING = "MATCH (d:Document)-[c:CITA]->(:Article {id: $article}) RETURN d.id AS id, c.ids AS ids LIMIT $most"
GIVEN = ("--param", "article=lei-13105:art-1022", "--param", "most=5")


def test_a_query_prints_a_table_or_json(user, monkeypatch):
    (user.vault / ".lastro").mkdir(parents=True)
    with open_graph(load_settings(user.vault)) as graph:
        graph.replace([decision("a")])

    assert user.run("graph", CITING, *GIVEN).out == 'id  ids\na   ["1022"]\n'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"\ufeff{CITING};\r\n".encode())))
    assert user.run("graph", "-", *GIVEN, "--json").json == [{"id": "a", "ids": ["1022"]}]
    assert user.run("graph", CITING, *GIVEN, "--param", "article=cf:art-5").out == "No rows.\n"
    assert "$article" in user.run("graph", CITING, code=2).err
    assert user.run("graph", "RETURN 0.0 / 0.0 AS x", "--json").out == '[{"x": null}]\n'


def test_a_graph_that_was_not_loaded_does_not_answer_that_there_is_nothing(user):
    assert "the vault is empty" in user.run("graph", CITING, *GIVEN, code=1).err
    user.ingest(user.write("lease.md", LEASE))
    shutil.rmtree(user.vault / ".lastro" / "graph")
    assert "the graph is empty" in user.run("graph", CITING, *GIVEN, code=1).err
