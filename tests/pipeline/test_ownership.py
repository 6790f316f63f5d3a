"""A collection on a server, and a Neo4j database, serve one vault, and no other vault touches them."""

import json
import shutil

import pytest
from qdrant_client import models

import lastro
from lastro.stores import server_collection
from tests.qdrant_stand_in import READ_ONLY_KEY, Refusal
from tests.user import LEASE, SMALL_CHUNKS, User, book, done

NDA = "# Acordo\n\nA parte guarda sigilo sobre a fórmula do xarope.\n"
COMMANDS = (["ingest"], ["search", "galpão"], ["check"], ["rebuild"], ["remove", "contrato"])
DOCUMENTS = "MATCH (d:Document) RETURN d.id AS id, d.title AS title ORDER BY id"


@pytest.fixture
def user(user):
    user.drop("contrato.md", LEASE)
    return user


@pytest.fixture
def other(tmp_path):
    """Another client's vault, whose document has the same name."""
    other = User(tmp_path / "other")
    other.drop("contrato.md", NDA)
    return other


def record_of(qdrant):
    return qdrant.client.get_collection("lastro").config.metadata["lastro"]


def header_of(user):
    return json.loads((user.vault / "records/vault.json").read_text())


def make_format_1(user):
    model = header_of(user)["embedding_model"]
    user.write("vault/records/vault.json", json.dumps({"format": 1, "embedding_model": model}))


def unmark(qdrant):
    qdrant.client.update_collection("lastro", metadata={"lastro": None})


def assert_refused(qdrant, user, cause):
    qdrant.writes.clear()
    for command in COMMANDS:
        result = user.run(*command, code=1)
        assert cause in result.err
        assert "LASTRO_COLLECTION" in result.err
        assert "bicicletas" not in result.out
    assert qdrant.writes == []


def test_a_second_vault_is_refused_until_it_names_its_own_collection(qdrant, user, other):
    user.ingest()
    header = header_of(user)
    assert record_of(qdrant)["vault"] == header["id"]
    assert record_of(qdrant)["embedding_model"] == header["embedding_model"] is not None

    assert "another vault" in other.run("search", "galpão", code=1).err
    assert_refused(qdrant, other, f"belongs to another vault (last seen at {user.vault})")

    other.configure('[qdrant]\ncollection = "other"\n')
    other.ingest()
    assert (other.find("xarope"), other.find("galpão"), user.find("xarope")) == (["contrato"], [], [])
    user.check()


def test_another_programs_collection_is_left_alone(qdrant, user):
    dense = models.VectorParams(size=384, distance=models.Distance.COSINE)
    qdrant.client.create_collection("lastro", dense)
    assert_refused(qdrant, user, "was made by another program")

    # Even one of our shape, unless it is empty.
    qdrant.client.delete_collection("lastro")
    qdrant.client.create_collection("lastro", {"dense": dense}, {"keywords": models.SparseVectorParams()})
    qdrant.client.upsert("lastro", [models.PointStruct(id=1, vector={}, payload={"sku": 7})])
    assert_refused(qdrant, user, "holds documents that are not this vault's")
    qdrant.client.delete("lastro", [1])
    user.ingest()
    assert record_of(qdrant)["vault"] == header_of(user)["id"]


def test_a_vault_that_is_moved_or_restored_keeps_its_collection_and_a_copy_does_not(qdrant, user, tmp_path):
    user.ingest()
    copy, moved = User(tmp_path / "copy"), User(tmp_path / "moved")
    shutil.copytree(user.vault, copy.vault, ignore=shutil.ignore_patterns(".lastro"))
    assert_refused(qdrant, copy, f"belongs to the vault at {user.vault}, of which this one is a copy")

    # The same folder by another path, and then at a path where the first is not seen, as in a container.
    (tmp_path / "link").symlink_to(tmp_path)
    assert User(tmp_path / "link").find("galpão") == ["contrato"]
    shutil.move(user.vault, moved.vault)
    moved.drop("acordo.md", NDA)
    moved.ingest()
    assert "is a copy" in copy.run("rebuild", code=1).err

    # The copy is now an older backup of a vault that is lost.
    shutil.rmtree(moved.vault)
    assert any("lacks. Run `lastro rebuild`" in problem for problem in copy.check(code=1)["problems"])
    copy.run("rebuild")
    assert copy.check()["documents"] == 1


def test_a_program_that_only_searches_needs_no_vault_and_no_right_to_write(
    qdrant, user, tmp_path, monkeypatch
):
    user.ingest()
    monkeypatch.setenv("QDRANT_API_KEY", READ_ONLY_KEY)
    monkeypatch.setattr(server_collection, "TRUSTED_SECONDS", 0)
    with lastro.Index(tmp_path / "none") as index:
        assert "galpão" in index.search("galpão")[0].text
        unmark(qdrant)
        assert index.search("galpão")
    make_format_1(user)
    assert user.find("galpão") == ["contrato"]
    user.check()
    assert not (tmp_path / "none").exists()


def test_a_collection_with_no_owner_goes_to_the_vault_whose_text_it_holds(qdrant, user, other, tmp_path):
    user.ingest()
    unmark(qdrant)
    make_format_1(user)
    assert "not this vault's" in other.run("search", "galpão", code=1).err
    assert_refused(qdrant, other, "holds documents that are not this vault's")

    # Though this very run replaces every chunk.
    user.drop("contrato.md", LEASE.replace("três", "quatro"))
    user.ingest()
    assert record_of(qdrant)["vault"] == header_of(user)["id"]

    # Its backup from before it had an id, put back in its place.
    make_format_1(user)
    assert user.find("quatro") == ["contrato"]
    user.run("rebuild")
    assert record_of(qdrant)["vault"] == header_of(user)["id"]
    make_format_1(other)
    assert "another vault" in other.run("rebuild", code=1).err


def test_a_few_strays_are_never_served_and_many_mean_that_two_vaults_share_it(qdrant, user):
    def add_strays(count):
        [model], _ = qdrant.client.scroll("lastro", limit=1, with_vectors=True)
        payload = model.payload | {"document": "alheio", "chunk_id": "alheio-1"}
        points = [models.PointStruct(id=n, vector=model.vector, payload=payload) for n in range(count)]
        qdrant.client.upsert("lastro", points)

    def served():
        with lastro.Index(user.vault) as index:
            return set(index.facets(["document"])["document"]) | {
                slug
                for hit in index.search("prazo", k=100)
                for slug in (hit.document, *hit.metadata.get("also_in", ()))
            }

    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(6))
    user.ingest()
    unmark(qdrant)
    add_strays(20)
    assert_refused(qdrant, user, "holds documents that are not this vault's")

    qdrant.client.delete("lastro", list(range(2, 20)))
    assert served() == {"contrato", "manual"}
    user.check()
    assert done(user.ingest()) == {}
    assert served() == {"contrato", "manual"}
    assert "alheio: Qdrant has 2 points" in user.check(code=1)["problems"][0]
    user.run("rebuild")
    user.check()


@pytest.mark.parametrize("why", ["old server", "key for points only"])
def test_a_collection_that_cannot_take_a_record_is_judged_by_its_contents(qdrant, user, other, why):
    def forbid(request):
        if request.startswith("PATCH"):
            raise Refusal(403, "Forbidden")

    user.ingest()
    unmark(qdrant)
    if why == "old server":
        qdrant.keeps_metadata = False
        user.run("rebuild")
    else:
        qdrant.before = forbid
    user.drop("manual.md", book(1))
    user.ingest()
    assert user.find("marco0") == ["manual"]
    assert "not this vault's" in other.run("ingest", code=1).err


def test_a_neo4j_database_serves_one_vault(neo4j, user, other, tmp_path):
    def assert_graph_refused(cause):
        for command in (["ingest"], ["graph", DOCUMENTS], ["check"], ["rebuild"]):
            result = other.run(*command, code=1)
            said = result.out + result.err
            assert cause in said
            assert "unset NEO4J_URI" in said
            assert "Locação" not in said
        assert neo4j.run(DOCUMENTS) == [{"id": "contrato", "title": "Contrato de Locação"}]

    def assert_owned_by(user):
        header = header_of(user)
        [found] = neo4j.run("MATCH (n:LastroVault) RETURN n.vault AS id, n.embedding_model AS model")
        assert found == {"id": header["id"], "model": header["embedding_model"]}

    user.ingest()
    assert_owned_by(user)
    assert_graph_refused("belongs to another vault")
    assert other.find("xarope") == ["contrato"]

    neo4j.run("MATCH (n:LastroVault) DELETE n")
    make_format_1(user)
    assert_graph_refused("holds documents that are not this vault's")
    user.check()
    assert done(user.ingest()) == {}
    assert_owned_by(user)

    copy = User(tmp_path / "copy")
    shutil.copytree(user.vault, copy.vault, ignore=shutil.ignore_patterns(".lastro"))
    assert "is a copy" in copy.run("graph", DOCUMENTS, code=1).err
    shutil.rmtree(user.vault)
    copy.run("rebuild")
    copy.check()
