"""The Document page's scripts, in Chromium: where it opens, and that nothing typed is lost."""

from playwright.sync_api import expect

import lastro
from lastro.settings import load_settings
from lastro.web.addresses import address_of
from lastro.web.app import standalone_app
from tests.user import fields
from tests.web.visitors import chromium, serving, tab_in


def test_a_lawyer_lands_on_the_unit_and_loses_nothing_that_they_type(office):
    with lastro.Index(office.vault) as index:
        hits = index.search("consumidor prazo", k=50, filters={"document": "guia"})
    hit = max(hits, key=lambda each: each.start)
    first, second, *_ = office.chunk_files("guia")

    with chromium() as browser, serving(standalone_app(load_settings(office.vault))) as url:
        tab, errors = tab_in(browser, locale="pt-BR", base_url=url), []
        tab.on("pageerror", lambda error: errors.append(error.message))
        warnings = []
        tab.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
        cards = tab.locator(".chunk")
        tags, text = cards.nth(0).get_by_label("Etiquetas"), cards.nth(1).locator("textarea")

        tab.goto(address_of(hit))
        expect(tab.locator(".sought")).to_be_focused()
        expect(tab.locator(".best").first).to_be_in_viewport()
        assert int(tab.locator("#original input").input_value()) in hit.pages

        # Another card's save, and leaving the page.
        for number in (0, 1):
            cards.nth(number).get_by_text("Corrigir", exact=True).press("Enter")
        text.fill(typed := f"{text.input_value()} Acréscimo.")
        tags.fill("urgente")
        with tab.expect_event("load"):
            tags.press("Enter")
        expect(cards.nth(0).get_by_text("Corrigir", exact=True)).to_be_focused()
        expect(text).to_have_value(typed)
        assert (fields(first)["tags"], tab.locator(".restored").count()) == (["urgente"], 1)
        tab.get_by_role("link", name="Revisão").press("Enter")
        tab.locator("#drafts a").press("Enter")
        expect(text).to_be_focused()
        assert (warnings, tab.evaluate("() => localStorage.length")) == ([], 0)

        # A failed request, and then someone else's save.
        tab.route("**/actions/correct", lambda route: route.abort(), times=1)
        text.press("Control+Enter")
        expect(tab.get_by_role("alert")).to_contain_text("não respondeu")
        second.write_text(f"{second.read_text().rstrip()} Alheio.\n")
        text.press("Control+Enter")
        expect(tab.get_by_role("alert")).to_contain_text("nada foi salvo")
        tab.reload()
        expect(tab.locator(".restored del")).to_have_text("Alheio")
        expect(text).to_have_value(typed)
        with tab.expect_event("load"):
            text.press("Control+Enter")
        assert "Acréscimo" in second.read_text()
        assert "Acréscimo" not in tab.evaluate("() => JSON.stringify(sessionStorage)")

        tab.goto("/review?tab=invalid&document=parecer")
        tab.get_by_role("link", name="Abrir e corrigir").press("Enter")
        expect(tab.locator("textarea")).to_be_focused()
        assert tab.evaluate(
            "() => (box => box.value.slice(box.selectionStart))(document.activeElement)"
        ).startswith("Súmula 9999")

        tab.set_viewport_size({"width": 390, "height": 700})
        tab.goto(address_of(hit))
        expect(tab.locator(".sought")).to_be_focused()
        (link := tab.locator(".sought [data-page]")).press("Enter")
        expect(tab.locator("#original img")).to_be_in_viewport()
        assert tab.locator("#original img").evaluate("img => img.decode().then(() => img.naturalWidth)")
        tab.keyboard.press("Escape")
        expect(link).to_be_focused()

        # Closing the tab, from any page, with something unsaved.
        cards.first.get_by_text("Corrigir", exact=True).press("Enter")
        tags.fill("por salvar")
        tab.get_by_role("link", name="Verificação").click()
        tab.get_by_label("Texto a verificar").click()
        warnings.clear()
        with tab.expect_event("close"):
            tab.close(run_before_unload=True)
        assert warnings == ["beforeunload"]
        browser.close()
    assert errors == []
