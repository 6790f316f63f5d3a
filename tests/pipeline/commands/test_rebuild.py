"""A rebuild makes each store aside and then switches, so search answers whenever and however it ends."""

import os
import shutil
from itertools import count
from pathlib import Path

import pytest
from qdrant_client import models

import lastro
from lastro.errors import ModelUnavailableError, StoreError
from lastro.pipeline.engine import workspace as workspaces
from lastro.settings import load_settings
from lastro.stores import Selection, open_store, server_collection
from lastro.stores.embedded import EmbeddedStore
from lastro.stores.graph import GraphUnavailableError, open_graph
from lastro.stores.graph.embedded import EmbeddedGraph
from lastro.vault.vault import Vault
from tests.qdrant_stand_in import Refusal
from tests.stores.points import DIMENSIONS, keywords, point, point_id
from tests.user import LEASE, done, edit

DOCUMENTS = "MATCH (d:Document) RETURN d.id AS id"


@pytest.fixture
def user(user):
    user.drop("contrato.md", f"{LEASE}\nAplica-se o art. 412 do Código Civil.\n")
    return user


def answers(store):
    return [match.id for match in store.nearest(keywords(1), Selection(), 10)]


def rebuild_with(store, number):
    with store.rebuilding() as aside:
        aside.create(DIMENSIONS)
        aside.upsert([point(number, terms=[1])])


def test_on_a_server_search_answers_before_each_of_its_requests(qdrant, user):
    def search_first(request):
        if request.startswith(("PUT", "DELETE", "POST /collections/aliases")) and "/index" not in request:
            found.append("galpão" in index.search("galpão", mode="keyword")[0].text)

    user.ingest()
    found = []
    with lastro.Index(user.vault) as index:
        qdrant.before = search_first
        for _ in ("a collection becomes an alias", "the alias moves"):
            user.run("rebuild")
            assert qdrant.aliases.keys() == {"lastro"}
            assert qdrant.collections == {qdrant.aliases["lastro"]}
    assert len(found) > 6
    assert all(found)
    assert qdrant.client.count("lastro").count == user.check()["points"]
    assert done(user.ingest()) == {}


def test_it_keeps_what_the_user_set_on_the_collection(qdrant, user):
    def settings():
        info = qdrant.client.get_collection("lastro")
        return info.config.model_dump(), info.payload_schema

    dense = models.VectorParams(size=384, distance=models.Distance.COSINE, on_disk=True, datatype="float16")
    sparse = models.SparseVectorParams(modifier="idf", index=models.SparseIndexParams(on_disk=True))
    qdrant.client.create_collection(
        "lastro",
        {"dense": dense},
        {"keywords": sparse},
        shard_number=6,
        replication_factor=3,
        write_consistency_factor=2,
        on_disk_payload=False,
        hnsw_config=models.HnswConfigDiff(m=48),
        optimizers_config=models.OptimizersConfigDiff(indexing_threshold=123),
        wal_config=models.WalConfigDiff(wal_capacity_mb=8),
        quantization_config=models.ScalarQuantization(scalar={"type": "int8", "always_ram": True}),
        strict_mode_config=models.StrictModeConfig(enabled=True, read_rate_limit=9_000),
        metadata={"team": "legal"},
    )
    qdrant.client.update_collection("lastro", collection_params={"read_fan_out_factor": 2})
    qdrant.client.create_payload_index(
        "lastro", "passage", models.TextIndexParams(type="text", lowercase=False)
    )
    alias = models.CreateAlias(collection_name="lastro", alias_name="production")
    qdrant.client.update_collection_aliases([models.CreateAliasOperation(create_alias=alias)])
    user.ingest()
    before = settings()
    assert before[0]["params"]["replication_factor"] == 3

    user.run("rebuild")

    assert settings() == before
    assert qdrant.aliases == dict.fromkeys(["lastro", "production"], *qdrant.collections)


@pytest.mark.parametrize("is_alias", [False, True])
def test_a_server_lost_at_any_write_keeps_a_whole_index_and_is_tidied_later(
    qdrant, user, monkeypatch, is_alias
):
    """Nothing more reaches the server, as when the run is killed."""

    def cut(request):
        if len(qdrant.writes) >= allowed:
            raise Refusal(503, "Gone")

    settings, seen = load_settings(user.vault), set()
    monkeypatch.setattr(server_collection, "INDEXES", {})  # each is a request
    with Vault(settings).locked(), open_store(settings) as reader:
        for allowed in count(1):  # noqa: B007
            with open_store(settings) as store:
                store.drop()
                if is_alias:
                    rebuild_with(store, 1)
                else:
                    store.create(DIMENSIONS)
                    store.upsert([point(1, terms=[1])])
                qdrant.before, qdrant.writes = cut, []
                try:
                    rebuild_with(store, 2)
                    break
                except StoreError:
                    qdrant.before = lambda request: None
            seen.update(found := answers(reader))
            assert len(found) == 1
            with open_store(settings) as store:
                store.claim()
                assert len(answers(store)) == qdrant.client.count("lastro").count == 1
            assert len(qdrant.collections) == 1
            assert qdrant.aliases.keys() <= {"lastro"}
    assert seen == {point_id(1), point_id(2)}


def test_an_embedded_store_killed_at_any_step_of_the_switch_is_whole(tmp_path, monkeypatch):
    """The files are as a kill would leave them before each rename."""

    def copy_first(source, target):
        if (folder in source.parents and source.parent.name != "aside") or target.name == "next":
            copies.append(tmp_path / f"killed-{len(copies)}")
            shutil.copytree(folder, copies[-1], copy_function=os.link)
        return rename(source, target)

    folder, copies, rename = tmp_path / "store", [], Path.rename
    with EmbeddedStore(folder) as store:
        rebuild_with(store, 1)
        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", copy_first)
            rebuild_with(store, 2)
    for copy, number in zip(copies, [1, 2, 2], strict=True):
        with EmbeddedStore(copy) as store:
            assert answers(store) == [point_id(number)]
            store.claim()
        assert {path.name for path in copy.iterdir()} == {"shard", "locks"}


def test_a_failed_rebuild_leaves_the_old_stores_and_vouches_for_nothing_new(user, monkeypatch):
    def failing(kind, method, error):
        def then_fail(*arguments):
            original(*arguments)
            raise error

        original = getattr(kind, method)
        with monkeypatch.context() as patch:
            patch.setattr(kind, method, then_fail)
            return user.run("rebuild", code=1)

    def unavailable(_settings):
        raise ModelUnavailableError("No model.")

    user.ingest()
    edit(user.chunk_files("contrato")[0], "bicicletas", "patinetes")
    failing(EmbeddedStore, "optimize", StoreError("It broke."))
    assert (user.find("bicicletas"), user.find("patinetes")) == (["contrato"], [])
    assert done(user.ingest())["load_qdrant"] == 1

    graph = next((user.vault / ".lastro/graph").glob("*.lbug"))
    before = graph.read_bytes()
    failing(EmbeddedGraph, "replace", GraphUnavailableError("It broke."))
    assert list(graph.parent.iterdir()) == [graph]
    assert graph.read_bytes() == before

    (user.vault / ".lastro/vectors.sqlite").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(workspaces, "load_tokenizer", unavailable)
        assert "The old index stays" in user.run("rebuild", code=1).err
    assert user.search("veículo leve", "--mode", "dense")
    assert user.check()["notes"] == []


def test_neo4j_holds_each_document_throughout_and_loses_only_what_is_not_the_vaults(neo4j, user):
    user.ingest()
    everything = "MATCH (n) OPTIONAL MATCH (n)-[r]->(m) RETURN n.key, type(r), m.key ORDER BY n.key, m.key"
    before = neo4j.run(everything)
    neo4j.run(
        "MATCH (a:Article), (l:Law) CREATE (l)-[:PART_OF {lastro: true}]->(a), "
        "(:Lastro:Document {key: 'Document/old/old', id: 'old', document: 'old'}), "
        "(:Lastro:Concept {key: 'Concept/loose'}), (:Lastro {key: 'Chunk/old/emptied'})"
    )
    with open_graph(load_settings(user.vault)) as graph, pytest.raises(InterruptedError), graph.rebuilding():
        raise InterruptedError
    assert {"id": "contrato"} in neo4j.run(DOCUMENTS)

    user.run("rebuild")

    assert neo4j.run(everything) == before
