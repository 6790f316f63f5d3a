"""The plugin, in a real Airflow and a real browser. One start serves all of it."""

import json
import os
import re
import socket
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from lastro.bundled import bundled
from lastro.deployment.home import FIRST_CONFIG
from tests.airflow_home import with_airflow
from tests.user import LEASE, User, fields
from tests.web.visitors import OPINION, SCRIPT, Page, chromium, data_of, error_of, tab_in

PASSWORDS = {"admin": "senha-de-admin", "bia": "senha-de-bia"}
LIBRARY_ACTIONS = (
    "estimate start discard cancel resume process update-reference "
    "retitle plan-move move restore remove plan-erasure erase"
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def airflow(browser, tmp_path_factory):
    """A user, and the address of their `lastro up`, which also has a viewer."""
    user = User(tmp_path_factory.mktemp("airflow"))
    user.drop("parecer.md", OPINION)
    user.write(
        "vault/.lastro/airflow/airflow.cfg", FIRST_CONFIG.replace("admin:admin", "admin:admin,bia:viewer")
    )
    user.write("vault/.lastro/airflow/passwords.json", json.dumps(PASSWORDS))
    with_airflow(user.vault)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # No scheduled run may take the book before the form does.
    with user.start("up", "--port", port, LASTRO_SYNC_SCHEDULE="off", LASTRO_CHECK_SCHEDULE="off") as process:
        try:
            ready = re.search(r"ready at (\S+)", process.stdout.readline())
            assert ready, process.stderr.read()
            yield user, ready[1]
        finally:
            process.terminate()


def test_without_a_login_everything_refuses_and_a_viewer_only_reads(airflow):
    _, url = airflow
    changing = ["/v1/factual/extract", *(f"/actions/{name}" for name in ("correct", "release", "dismiss"))]
    changing += [
        "/actions/dismiss-failure",
        *(f"/actions/{name}" for name in LIBRARY_ACTIONS.split()),
        "/actions/uploads",
    ]
    with httpx.Client(base_url=f"{url}/lastro", trust_env=False, timeout=300) as api:
        for path in ("/", "/search", "/review", "/documents/parecer", "/docs", "/openapi.json", "/health"):
            assert error_of(api.get(path)) == (401, "unauthorized")
        for path in ("/v1/search", "/v1/verify", "/v1/enrich", *changing):
            assert error_of(api.post(path, json={})) == (401, "unauthorized")
        assert error_of(api.get("/health", headers={"Authorization": "Bearer errado"}))[0] == 401

        token = api.post(f"{url}/auth/token", json={"username": "bia", "password": PASSWORDS["bia"]})
        api.headers["Authorization"] = f"Bearer {token.json()['access_token']}"
        assert data_of(api.post("/v1/verify", json={"text": "Súmula 7/STJ"}))["metrics"]["valid_count"] == 1
        assert Page(api.get("/")).all("drop") == []
        for path in changing:
            response = api.post(path)
            assert (error_of(response), "trigger" in response.text) == ((403, "forbidden"), True), path


def test_a_book_goes_from_the_trigger_form_to_the_library_to_a_search_to_a_correction(airflow, browser):
    user, url = airflow
    tab = tab_in(browser, base_url=url, locale="en-US", viewport={"width": 1440, "height": 1000})
    tab.goto("/lastro/")
    tab.locator("[name=username]").fill("admin")
    tab.locator("[name=password]").fill(PASSWORDS["admin"])
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("The library is empty")).to_be_visible()

    tab.goto("/dags/lastro_ingest_book")
    tab.get_by_test_id("trigger-dag-button").click()
    form = tab.get_by_role("dialog")
    form.locator("[name=element_source]").fill("parecer.md")
    form.locator("[name=element_title]").fill("Parecer de Teste")
    form.locator("[name=element_budget]").press_sequentially("0,50")
    # A toggle would show a paid stage as off while it is left to the settings, which have it on.
    toggles = form.locator("[type=checkbox][name^=element_]")
    assert [toggle.get_attribute("name") for toggle in toggles.all()] == [
        "element_force",
        "element_allow_sealed",
    ]
    with tab.expect_response(lambda response: response.request.method == "POST") as triggered:
        form.get_by_test_id("trigger-dag-submit").click()
    assert triggered.value.json()["conf"]["title"] == "Parecer de Teste"
    assert triggered.value.json()["conf"]["budget"] == "0,50"

    tab.goto("/")
    tab.locator("a[href$='plugin/lastro']").click()
    pages = tab.frame_locator("iframe")
    expect(pages.locator("#runs")).to_contain_text("parecer.md")
    expect(pages.get_by_role("row", name="Parecer de Teste")).to_contain_text("Searchable")

    pages.get_by_role("link", name="Search", exact=True).click()
    pages.get_by_role("searchbox", name="Ask a question").fill("anticrese")
    pages.get_by_role("button", name="Search").click()
    expect(pages.locator(".hit mark")).to_have_text("anticrese")
    pages.locator(".hit h2 a").click()
    expect(pages.locator(".unit")).to_contain_text(SCRIPT)
    expect(pages.locator(".unit.sought")).to_be_focused()

    pages.get_by_text("Correct", exact=True).click()
    pages.get_by_label("Tags").fill("urgente")
    pages.get_by_role("button", name="Save the correction").click()
    expect(pages.locator(".term")).to_have_text("urgente")
    assert fields(user.chunk_files("parecer")[0])["tags"] == ["urgente"]
    assert user.find("anticrese", "--filter", "tags=urgente") == ["parecer"]
    assert json.loads((user.vault / "Logs/corrections.jsonl").read_text())["by"] == "admin"

    pages.get_by_role("link", name="Library").click()
    files = [user.write("locacao.md", LEASE), user.write("nota.md", "# Nota\n\nSobre o laudêmio.")]
    pages.get_by_label("Add files").set_input_files(files)
    pages.get_by_label("Spend at most").fill("0,25")
    pages.get_by_role("button", name="Start").click()
    pages.get_by_role("button", name="Cancel: locacao.md and 1 more file").click()
    expect(pages.locator("#runs li").first).to_contain_text("Cancelled")
    pages.get_by_role("button", name="Resume: locacao.md").click()
    expect(pages.locator("#runs li").first).to_have_attribute("data-state", "done")
    assert user.find("laudêmio") == ["nota"]
    runs = tab.request.get("/api/v2/dags/lastro_ingest_book/dagRuns?order_by=id").json()["dag_runs"]
    assert [run["state"] for run in runs[-2:]] == ["failed", "success"]
    assert (runs[-1]["conf"]["budget"], runs[-1]["triggering_user_name"]) == (0.25, "admin")
    assert runs[-1]["conf"]["source"] == str(user.sources / "locacao.md")

    pages.get_by_role("link", name="Manage: Contrato de Locação").click()
    pages.get_by_role("button", name="See what would be erased").click()
    pages.get_by_label("I understand").check()
    pages.get_by_role("button", name="Erase for good").click()
    expect(pages.locator("#toast")).to_have_text("Erased for good.")
    assert sorted(user.status()) == ["nota", "parecer"]

    follows_the_theme_and_the_session_of_airflow(tab, pages)


def follows_the_theme_and_the_session_of_airflow(tab, pages):
    tab.get_by_role("button", name="User").click()
    tab.get_by_role("menuitem", name="Appearance").click()
    tab.get_by_role("menuitemradio", name="Dark").click()
    expect(pages.locator("html")).to_have_css("color-scheme", "dark")

    tab.goto("/plugin/lastro/lastro/search?q=anticrese")
    expect(pages.locator(".hit").first).to_be_visible()
    tab.context.clear_cookies()
    pages.get_by_role("link", name="Review", exact=True).click()
    tab.locator("[name=username]").fill("admin")
    tab.locator("[name=password]").fill(PASSWORDS["admin"])
    tab.keyboard.press("Enter")
    expect(pages.get_by_role("heading", level=1)).to_have_text("Review")
    expect(pages.locator("html")).to_have_css("color-scheme", "dark")


def test_loading_the_plugin_imports_nothing_of_the_app(tmp_path):
    code = "import sys, lastro_plugin; print([name for name in sys.modules if name.startswith('lastro.')])"
    environment = os.environ | {"AIRFLOW_HOME": str(tmp_path), "PYTHONPATH": str(bundled("plugins"))}
    loaded = subprocess.run(
        [sys.executable, "-B", "-c", code], env=environment, capture_output=True, text=True
    )
    assert (loaded.returncode, loaded.stdout.strip()) == (0, "[]")
