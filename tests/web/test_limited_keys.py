import asyncio
import shutil

import pytest
from mcp.client import Client
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import lastro
from benchmarks import folders
from benchmarks.folders import CANARIES, MASTER_KEY, OTHER, bearer, probe, routes_of, send
from lastro.settings import load_settings
from lastro.web.access import unauthorized
from lastro.web.app import create_app
from lastro.web.site import InView, Site, TheSite
from tests.user import User
from tests.web.visitors import data_of, error_of

WITHOUT_DOCUMENTS = {
    f"{method} {path}" for method in ("GET", "HEAD") for path in ("/health", "/openapi.json")
}


class Firm:
    def __init__(self, user, key, client):
        self.user, self.key, self.client = user, key, client

    def post(self, path, key=None, **body):
        return self.client.post(path, json=body, headers=bearer(key or self.key))


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    key = folders.fill(user := User(tmp_path_factory.mktemp("firm")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LASTRO_API_KEY", MASTER_KEY)
        with folders.client_of(user) as client:
            yield Firm(user, key, client)


@pytest.fixture(scope="module")
def requests(firm):
    return folders.requests_for(firm.client)


def test_every_route_refuses_a_limited_key_or_is_tried_and_tells_nothing_of_another_folder(firm, requests):
    outcomes = probe(firm.client, firm.key, requests)

    assert [each for each in outcomes if each.canaries] == []
    assert {each.route for each in outcomes if each.statuses != {403}} == {*requests, *WITHOUT_DOCUMENTS}
    assert all(200 in each.statuses for each in outcomes if each.route in requests)


def test_the_same_requests_reach_every_canary_with_the_servers_key(firm, requests):
    outcomes = [folders.outcome_of(firm.client, MASTER_KEY, *each) for each in requests.items()]

    assert {place for each in outcomes for place in each.canaries} == set(CANARIES)
    assert [each.route for each in outcomes if not each.canaries] == ["POST /v1/encode"]


def test_a_new_route_refuses_a_limited_key_unless_it_takes_the_view_alone(firm):
    def careless():
        return "zimbro"

    def halfway(scope: InView, site: TheSite):
        return "zimbro"

    with folders.client_of(firm.user) as client:
        for route in careless, halfway:
            client.app.get(f"/v1/{route.__name__}")(route)
            assert client.get(f"/v1/{route.__name__}", headers=bearer(MASTER_KEY)).json() == "zimbro"
            assert client.get(f"/v1/{route.__name__}", headers=bearer(firm.key)).status_code == 403
        assert "GET /v1/careless" in routes_of(client.app)


def test_copies_are_one_hit_only_where_both_are_in_view(firm):
    def first(key):
        return data_of(firm.post("/v1/search", key, query="guardar bicicletas", k=1))["hits"][0]

    assert len(first(MASTER_KEY)["metadata"]["also_in"]) == 1
    assert first(firm.key)["document"] == "locacao"
    assert "also_in" not in first(firm.key)["metadata"]


def test_a_key_is_not_stored_opens_no_session_and_ends_when_it_is_revoked(firm):
    key = firm.user.run("keys", "add", "Beta", "--folder", "sources\\LEIS\\", "--json").json["key"]
    assert not any(key[-32:].encode() in data for data in firm.user.files().values())
    listed = firm.user.run("keys", "list", "--json").json["keys"]
    assert (listed[0]["name"], listed[0]["folders"]) == ("Beta", ["leis"])
    assert [each["document"] for each in data_of(firm.post("/v1/documents", key))["documents"]] == ["lei"]
    assert firm.client.post("/login", json={"key": key}).status_code == 401
    assert "already" in firm.user.run("keys", "add", "beta", "--folder", "leis", code=2).err
    assert "no folder" in firm.user.run("keys", "add", "gama", "--folder", "lei", code=2).err

    firm.user.run("keys", "revoke", "beta")

    assert error_of(firm.post("/v1/documents", key)) == (401, "unauthorized")
    assert firm.post("/v1/documents").status_code == 200


def test_a_server_that_needs_no_key_refuses_a_limited_one(firm, client_for, monkeypatch):
    monkeypatch.delenv("LASTRO_API_KEY", raising=False)
    response = client_for(firm.user).post("/v1/documents", json={}, headers=bearer(firm.key))
    assert response.status_code == 401
    assert "LASTRO_API_KEY" in response.text


def test_a_key_works_under_a_prefix_and_beside_another_login_as_in_airflow(firm):
    class OtherLogin:
        async def admit(self, request, path):
            raise unauthorized("Log in.")

    site = Site(lambda: load_settings(firm.user.vault), OtherLogin(), None)
    client = TestClient(Starlette(routes=[Mount("/lastro", create_app(site))]), headers=bearer(firm.key))
    try:
        assert data_of(client.post("/lastro/v1/documents", json={}))["total"] == 4
        assert client.get("/lastro/docs").status_code == 403
    finally:
        site.close()


def test_an_assistant_is_limited_as_a_key_is(firm, monkeypatch):
    async def talk(server):
        async with Client(server) as client:
            hits = await client.call_tool("search", {"query": "multa de três aluguéis", "k": 50})
            verified = await client.call_tool("verify", {"text": folders.QUOTATION})
            assert "cliente" in str(await client.list_tools())
            said.append(f"{hits.structured_content} {verified.structured_content}".lower())

    said = []
    monkeypatch.setattr(MCPServer, "run", lambda server: asyncio.run(talk(server)))
    firm.user.run("mcp", "--folder", "Clientes/Acme/")
    firm.user.run("mcp", "--folder", OTHER)

    assert "cláusula penal" in said[0]
    assert [word for word in CANARIES.values() if word in said[0]] == []
    assert "zimbro" in said[1]
    assert "marfim" in said[1]


def test_the_documents_come_a_page_at_a_time(firm):
    pages = [data_of(firm.post("/v1/documents", limit=3))]
    pages.append(data_of(firm.post("/v1/documents", limit=3, after=pages[0]["next"])))

    assert [(len(page["documents"]), page["total"]) for page in pages] == [(3, 4), (1, 4)]
    assert pages[1]["next"] is None
    places = {each["folder"] for page in pages for each in page["documents"]}
    assert places == {"clientes/acme", "leis", "conversations"}


def test_the_graph_around_an_id_is_cut_at_the_limit(firm):
    whole = data_of(firm.post("/v1/graph", MASTER_KEY, id="lei-13105:art-1022"))
    cut = data_of(firm.post("/v1/graph", MASTER_KEY, id="lei-13105:art-1022", limit=1))

    assert {node["type"] for node in whole["nodes"]} == {"Article", "Law", "Document", "Chunk"}
    assert (whole["truncated"], cut["truncated"], len(cut["edges"]), len(cut["nodes"])) == (False, True, 1, 2)


def test_python_is_limited_as_a_key_is(firm):
    assert "marfim" in str(lastro.verify(folders.QUOTATION, vault=firm.user.vault))
    assert "marfim" not in str(lastro.verify(folders.QUOTATION, vault=firm.user.vault, folders=["leis"]))
    with lastro.Index(firm.user.vault, folders=["clientes/acme"]) as index:
        assert index.documents().total == index.within(["clientes"]).documents().total == 2
        assert index.within([OTHER]).documents().total == 0


def test_a_limited_key_gets_the_very_same_replies_once_the_other_folders_are_gone(firm, requests):
    """It empties those folders, so it comes last."""

    def replies():
        for route, bodies in requests.items():
            for body in bodies:
                reply = send(firm.client, firm.key, route, body).json()
                yield route, body, (reply.get("data") or reply["error"]) | {"verified_at": None}

    before = list(replies())
    for folder in OTHER, "conversations/acme-2":
        shutil.rmtree(firm.user.sources / folder)
    assert len(firm.user.ingest("--allow-deletions")["deleted"]) == 6

    for was, now in zip(before, replies(), strict=True):
        assert was == now
