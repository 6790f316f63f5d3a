"""An expired session leads to the login, and back. test_in_airflow.py has the same for Airflow's."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.web.visitors import Page

KEY = "uma-chave-longa-e-aleatoria"


@pytest.fixture
def locked(user, client_for, monkeypatch):
    monkeypatch.setenv("LASTRO_API_KEY", KEY)
    return client_for(user)


def way_back(response):
    ((_, form),) = Page(response).forms("/login")
    return form.get("data-then")


def test_the_login_leads_back_to_the_page_that_was_asked_for(locked):
    address = "/documents/a%C3%A7%C3%A3o%3F?q=multa+%26+juros&f=kind%3Abook&f=risco%3Aalto"
    response = locked.get(address, headers={"Accept": "text/html"})
    assert parse_qs(urlsplit(str(response.url)).query) == {"next": [address]}
    assert way_back(response) == address


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/",
        "//a.example",
        "/\\a.example",
        "/\t/a.example",
        " //a.example",
        "javascript:1",
        "",
    ],
)
def test_the_login_leads_to_no_other_site(locked, address):
    assert way_back(locked.get("/login", params={"next": address})) == "/"
