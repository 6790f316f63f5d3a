"""The pages' scripts and styles, in Chromium, under `lastro serve`."""

import re

from playwright.sync_api import expect

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.user import edit, fields
from tests.web.visitors import SCRIPT, chromium, serving, tab_in

KEY = "uma-chave-longa-e-aleatoria"


def test_a_lawyer_logs_in_and_works_by_keyboard_in_portuguese(office, monkeypatch):
    monkeypatch.setenv("LASTRO_API_KEY", KEY)
    with chromium() as browser, serving(standalone_app(load_settings(office.vault))) as url:
        tab = tab_in(browser, locale="pt-BR", base_url=url)
        addresses, complaints = [], []
        tab.on("request", lambda request: addresses.append(request.url))
        tab.on("pageerror", lambda error: complaints.append(error.message))
        tab.on(
            "console", lambda message: re.search("40[19]", message.text) or complaints.append(message.text)
        )

        def type_and_press(text, key="Enter"):
            tab.wait_for_load_state()
            tab.keyboard.insert_text(text)
            tab.keyboard.press(key)

        tab.goto("/")
        tab.get_by_label("Chave do servidor").focus()
        type_and_press(KEY)
        expect(tab.get_by_role("heading", level=1)).to_have_text("Biblioteca")

        tab.goto("/verify")
        tab.get_by_label("Texto a verificar").focus()
        type_and_press("Veja a Súmula 9999/STJ.", "Control+Enter")
        expect(tab.locator("a.cited.invalid")).to_have_text("Súmula 9999/STJ")

        tab.goto("/search?q=prazo")
        tab.keyboard.press("/")
        with tab.expect_navigation():
            type_and_press("anticrese")
        with tab.expect_navigation():
            tab.get_by_role("checkbox", name="Parecer").press("Space")
        expect(tab.get_by_role("checkbox", name="Parecer")).to_be_focused()
        expect(tab.locator(".hit")).to_contain_text(SCRIPT)
        tab.locator(".hit h2 a").press("Enter")
        expect(tab.locator(".unit")).to_contain_text(SCRIPT)
        expect(tab).to_have_title("Parecer sobre embargos · Lastro")

        (path,) = office.chunk_files("parecer")
        edit(path, "tags: []", "tags: [da_ana]")
        tab.get_by_text("Corrigir", exact=True).press("Enter")
        tab.get_by_label("Etiquetas").focus()
        type_and_press("urgente")
        expect(tab.get_by_role("alert")).to_contain_text("nada foi salvo")
        assert fields(path)["tags"] == ["da_ana"]

        tab.goto("/review?tab=outdated&document=parecer")
        tab.get_by_role("button", name="Dispensar").press("Enter")
        expect(tab.get_by_text("Nada a revisar aqui")).to_be_visible()

        tab.goto("/documents/guia")
        tab.locator(".outline a").last.press("Enter")
        expect(tab.locator("#original input")).to_have_value("3")
        assert (
            tab.locator("#original img").evaluate("img => img.decode().then(() => img.naturalWidth)") > 1000
        )

        # The session expires while a form is being filled in.
        tab.goto("/manage/parecer#privacy")
        (title := tab.get_by_role("textbox", name="Título")).fill("Outro título")
        tab.context.clear_cookies()
        title.press("Enter")
        tab.get_by_label("Chave do servidor").focus()
        type_and_press(KEY)
        expect(title).to_have_value("Outro título")
        assert tab.url == f"{url}/manage/parecer#privacy"
        browser.close()

    assert ([address for address in addresses if not address.startswith(url)], complaints) == ([], [])
