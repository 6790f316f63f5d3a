import http.client
import json
import signal
import socket
import time

import httpx
import pytest
from starlette.testclient import TestClient

from tests.web.visitors import data_of, error_of

VERIFY = {"text": "Súmula 7/STJ"}
KEY = "uma-chave-longa-e-aleatoria"


def test_only_a_program_or_our_own_page_may_post(user, client_for):
    client = client_for(user)
    cases = [
        ({}, 200),
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Origin": "https://lastro.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Content-Type": "application/JSON; charset=utf-8"}, 200),
        ({"Origin": "https://outro.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://["}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "outro.example", "Origin": "http://outro.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "localhost.outro.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({"Content-Type": ""}, 415),
    ]
    for headers, status in cases:
        response = client.post("/v1/verify", json=VERIFY, headers=headers)
        assert response.status_code == status, headers
        assert data_of(response) if status == 200 else error_of(response)
        assert "default-src 'none'" in response.headers["content-security-policy"]
    assert error_of(client.get("/search", headers={"Host": "outro.example"})) == (403, "forbidden")


def test_with_a_key_everything_but_health_needs_it_or_its_session(user, client_for, monkeypatch):
    monkeypatch.setenv("LASTRO_API_KEY", KEY)
    client = client_for(user, "lastro.example")
    for header in ("", "Bearer", "Bearer errada", f"Basic {KEY}"):
        response = client.post("/v1/verify", json=VERIFY, headers={"Authorization": header})
        assert (error_of(response), response.headers["www-authenticate"]) == ((401, "unauthorized"), "Bearer")
    paths = ("/", "/docs", "/openapi.json", "/runs", "/documents/a/pages/1", "/health", "/static/logo.svg")
    assert [client.get(path).status_code for path in paths] == [401] * 5 + [200] * 2
    assert data_of(client.post("/v1/verify", json=VERIFY, headers={"Authorization": f"Bearer {KEY}"}))

    assert client.get("/review", headers={"Accept": "text/html"}).url.path == "/login"
    assert error_of(client.post("/login", json={"key": "errada"}))[0] == 401
    cookie = client.post("/login", json={"key": KEY}).headers["set-cookie"]
    assert (KEY in cookie, "HttpOnly" in cookie, client.get("/review").status_code) == (False, True, 200)
    with monkeypatch.context() as later:
        tomorrow = time.time() + 24 * 3600
        later.setattr("lastro.web.access.time", type("Clock", (), {"time": lambda: tomorrow}))
        assert client.get("/review").status_code == 401
    monkeypatch.setenv("LASTRO_API_KEY", "outra-chave")
    assert client_for(user).get("/review", headers={"Cookie": cookie.partition(";")[0]}).status_code == 401
    client.post("/logout", json={})
    assert client.get("/review").status_code == 401


def test_an_address_that_guesses_waits_but_not_for_repeating_one_stale_key(user, client_for, monkeypatch):
    monkeypatch.setenv("LASTRO_API_KEY", KEY)
    client = client_for(user)
    neighbour = TestClient(client.app, client=("192.0.2.7", 1))

    def bearer(key, path="/runs", sender=client):
        return sender.get(path, headers={"Authorization": f"Bearer {key}"}).status_code

    assert {bearer("antiga") for _ in range(20)} == {401}
    assert bearer(KEY) == 200
    assert {client.post("/login", json={"key": f"palpite {n}"}).status_code for n in range(9)} == {401}

    refused = client.post("/login", json={"key": KEY})
    assert error_of(refused) == (429, "too_many_requests")
    assert 0 < int(refused.headers["retry-after"]) <= 60
    assert (bearer(KEY), bearer(KEY, "/health"), bearer(KEY, sender=neighbour)) == (429, 200, 200)
    later = time.monotonic() + 60
    monkeypatch.setattr("lastro.web.login_throttle.time", type("Clock", (), {"monotonic": lambda: later}))
    assert bearer(KEY) == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "lastro.example"])
def test_serve_binds_nothing_but_loopback_without_a_key(user, host, monkeypatch):
    monkeypatch.setattr("lastro.web.serving._listener", lambda *_: pytest.fail("it went on to bind"))
    assert "LASTRO_API_KEY" in user.run("serve", f"--host={host}", code=2).err


def test_serve_names_a_port_that_is_taken(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in user.run("serve", "--port", taken.getsockname()[1], code=2).err


def test_serve_refuses_a_large_request_before_it_has_all_come_and_stops_cleanly(user):
    user.configure("[server]\nmax_request_mb = 0.01\nmax_upload_mb = 0.02\n")
    as_json = "Content-Type: application/json"
    chunks = "Transfer-Encoding: chunked\r\n\r\n" + f"{6000:x}\r\n{' ' * 6000}\r\n" * 4
    unfinished = [
        ("/v1/verify", f"{as_json}\r\nContent-Length: 1000000000\r\n\r\n"),
        ("/v1/verify", f"{as_json}\r\n{chunks}"),
        ("/actions/uploads", f"X-File-Name: a.txt\r\nContent-Type: application/octet-stream\r\n{chunks}"),
    ]
    with user.start("serve", "--port", 0, "--json") as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            port = url.removeprefix("http://127.0.0.1:")
            for path, rest in unfinished:
                with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
                    connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{rest}".encode())
                    response = http.client.HTTPResponse(connection)
                    response.begin()
                    assert (response.status, b"raise server.max_" in response.read()) == (413, True)
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                assert error_of(client.post("/v1/verify", json={"text": "a" * 20_000_000})) == (
                    413,
                    "too_large",
                )
                user.configure("")
                assert data_of(client.post("/v1/verify", json={"text": "a " * 20_000}))
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (0, "")
    assert list(user.sources.glob(".uploads/*")) == []
