import jsonschema

from tests.decisions.records import digest_for, long_decision
from tests.llm.server import LlmServer
from tests.web.visitors import Page, data_of, error_of

CITING = "Aplicam-se o art. 535 do CPC/73 e a Súmula 297/STJ."


def as_described(client, path, body):
    """The reply's data, once the reply is known to fit the OpenAPI description."""
    description, response = client.get("/openapi.json").json(), client.post(path, json=body)
    data = data_of(response)
    schema = description["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(response.json(), schema | {"components": description["components"]})
    return data


def test_search_verify_and_enrich_answer_as_their_commands_do(client, office):
    asked = {
        "query": "cláusula penal",
        "k": 2,
        "filters": {"kind": "contract"},
        "mode": "keyword",
        "max_chars": 60,
    }
    flags = ("-k", 2, "--filter", "kind=contract", "--mode", "keyword", "--max-chars", 60)
    hits = as_described(client, "/v1/search", asked)["hits"]
    assert (hits, hits[0]["document"]) == (office.search("cláusula penal", *flags), "locacao")

    then = as_described(client, "/v1/search", asked | {"as_of": "1999-01-01"})["hits"]
    assert hits != then == office.search("cláusula penal", *flags, "--as-of", "1999-01-01")

    verified = as_described(client, "/v1/verify", {"text": CITING})
    printed = office.run("verify", office.write("minuta.txt", CITING), "--json", code=None).json
    assert verified | {"verified_at": ""} == printed | {"verified_at": ""}
    assert verified["legislacao"][0]["verdict"] == "outdated"
    past = as_described(client, "/v1/verify", {"text": CITING, "as_of": "2015-12-31", "check_sumulas": False})
    assert (past["legislacao"][0]["verdict"], past["sumulas"]) == ("valid", [])

    (slug,) = (slug for slug in office.status() if slug.startswith("acordaos"))
    analysis = as_described(client, "/v1/enrich", {"document_id": slug})
    assert (analysis, analysis["kg_available"]) == (office.run("decision", slug, "--json").json, True)


def test_digests_need_a_key_and_are_paid_for_once(user, client_for, monkeypatch):
    client, body = client_for(user), {"text": long_decision(2)}
    refusal = client.post("/v1/factual/extract", json=body)
    assert (error_of(refusal), "GROQ_API_KEY" in refusal.text) == ((503, "unavailable"), True)

    with LlmServer(digest_for) as groq:
        for variable, value in groq.environment("groq").items():
            monkeypatch.setenv(variable, value)
        client = client_for(user)
        first, again = (as_described(client, "/v1/factual/extract", body) for _ in range(2))
    assert (first, len(groq.requests)) == (again, 1)
    assert first["factual_digest"]["bullets"][0]["source_excerpt"] in body["text"]
    assert first["thesis_digest"]["thesis_text"]


def test_every_error_has_one_shape_and_names_its_cause(client, office):
    (office.home / "fora.json").write_text("{}")
    cases = [
        ("/v1/search", {}, 422, "query"),
        ("/v1/search", {"query": "a", "k": 0}, 422, "k:"),
        ("/v1/search", {"query": "a", "k": True}, 422, "k:"),
        ("/v1/search", {"query": "a", "mode": "exact"}, 422, "hybrid"),
        ("/v1/search", {"query": "a", "top_k": 3}, 422, "top_k"),
        ("/v1/search", ["a"], 422, "body"),
        ("/v1/search", {"query": " "}, 400, "query"),
        ("/v1/search", {"query": "a", "filters": {"cor": "azul"}}, 400, "kind"),
        ("/v1/verify", {"text": "a", "as_of": "ontem"}, 422, "as_of"),
        ("/v1/enrich", {"document_id": "ausente"}, 404, "ausente"),
        ("/v1/enrich", {"document_id": "../../../fora"}, 404, "no such document"),
        ("/v1/factual/extract", {"document_id": "ausente"}, 404, "ausente"),
        ("/v1/factual/extract", {}, 422, "either"),
        ("/v1/factual/extract", {"text": "a", "document_id": "b"}, 422, "either"),
        ("/v1/nothing", {}, 404, "Not Found"),
        ("/health", {}, 405, "Method"),
    ]
    for path, body, status, words in cases:
        response = client.post(path, json=body)
        assert (error_of(response)[0], words in response.json()["error"]["message"]) == (status, True), (
            path,
            body,
        )

    as_json = {"Content-Type": "application/json"}
    assert error_of(client.post("/v1/verify", content="{", headers=as_json)) == (422, "invalid_request")
    assert error_of(client.post("/v1/verify", content=b'"\xff', headers=as_json)) == (400, "bad_request")
    assert error_of(client.get("/v1/search", headers={"Accept": "text/html"})) == (405, "method_not_allowed")
    # Half an emoji, as a program that cuts a text by UTF-16 units leaves it.
    cut = client.post("/v1/verify", content=r'{"text": "Súmula 7/STJ \ud83d"}', headers=as_json)
    assert data_of(cut)["metrics"]["valid_count"] == 1


def test_a_server_with_no_vault_verifies_and_says_why_it_cannot_search(user, client_for):
    client = client_for(user)
    assert data_of(client.get("/health"))["status"] == "ok"
    assert data_of(client.post("/v1/verify", json={"text": CITING}))["metrics"]["total_citations"] == 2
    response = client.post("/v1/search", json={"query": "multa"})
    assert (error_of(response), "lastro ingest" in response.text) == ((409, "conflict"), True)
    for path in ("/", "/search?q=multa", "/review"):
        assert Page(client.get(path)).all("empty")
    assert not user.vault.exists()


def test_a_crash_is_logged_under_its_trace_id_and_tells_the_caller_no_more(
    user, client_for, monkeypatch, caplog
):
    monkeypatch.setattr("lastro.filings.verifier.verify_document", lambda *_: {}["segredo"])
    response = client_for(user).post("/v1/verify", json={"text": "a"})
    assert (error_of(response), "segredo" in response.text) == ((500, "internal_error"), False)
    assert (response.headers["x-trace-id"] in caplog.text, "segredo" in caplog.text) == (True, True)


def test_the_documentation_lists_every_route_and_field(user, client_for):
    page = Page((client := client_for(user)).get("/docs"))
    routes = [form.get("data-try") for form in page.root.forms]
    assert routes == list(client.app.openapi()["paths"])
    assert {"/v1/search", "/v1/verify", "/v1/enrich", "/v1/factual/extract", "/health"} < set(routes)
    assert {"max_chars", "as_of", "kg_available"} <= set(page.root.xpath("//dt/text()"))


def test_a_day_is_never_read_as_seconds_into_1970(user, client_for):
    client = client_for(user)

    def verified(day):
        return client.post("/v1/verify", json={"text": "art. 535 do CPC/73", "as_of": day})

    for day in ("2015-12-31", "31/12/2015", "20151231", 20151231, "2015-12-31T23:00:00.000Z"):
        assert data_of(verified(day))["legislacao"][0]["verdict"] == "valid", day
    for day in ("2015", 2015, 0, "", "31/02/2015"):
        assert error_of(refused := verified(day)) == (422, "invalid_request")
        assert "2015-12-31" in refused.json()["error"]["message"]


def test_what_ordinary_clients_send_gets_an_answer_or_its_cure(user, client_for):
    client = client_for(user)

    def search(body):
        return client.post("/v1/search", content=body, headers={"Content-Type": "application/json"})

    assert client.head("/health").status_code == 200
    assert "UTF-8" in search('{"query": "rescisão"}'.encode("latin-1")).json()["error"]["message"]
    nested = "[" * 700 + "]" * 700
    assert error_of(search(f'{{"query": "a", "filters": {{"tags": {nested}}}}}')) == (400, "bad_request")
