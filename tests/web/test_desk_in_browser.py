"""Search and Verify in Chromium, as a lawyer uses them."""

import re

import pytest
from playwright.sync_api import expect

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.filings.conftest import worded  # noqa: F401
from tests.filings.test_comments import comments
from tests.web.desk import HONEST, QUESTION
from tests.web.test_verify import DRAFT
from tests.web.visitors import chromium, eventually, serving, tab_in

MOST_TABS = 80


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
        browser.close()


@pytest.fixture
def tab(browser, firm, answering):
    with serving(standalone_app(load_settings(firm.vault))) as url:
        tab, errors = tab_in(browser, locale="pt-BR", base_url=url), []
        tab.on("pageerror", lambda error: errors.append(error.message))
        yield tab
        tab.context.close()
    assert errors == []


def press(target, key="Enter"):
    """Reaches it with the Tab key alone, and presses a key there."""
    for _ in range(MOST_TABS):
        if target.evaluate("element => element === document.activeElement"):
            return target.page.keyboard.press(key)
        target.page.keyboard.press("Tab")
    return pytest.fail(f"Tab does not reach {target}")


def follow(target, key="Enter"):
    with target.page.expect_navigation():
        press(target, key)


def search(tab, query):
    tab.get_by_role("searchbox").fill(query)
    follow(tab.get_by_role("searchbox"))


def test_a_question_leads_to_its_marked_clause_by_keyboard(tab):
    tab.goto("/search")
    expect(tab.get_by_role("searchbox")).to_be_focused()
    tab.keyboard.type("O inquilino paga multa se devolver o imóvel antes do prazo?")
    follow(tab.get_by_role("searchbox"))
    press(tab.get_by_role("link", name="Ir para os resultados"))
    follow(tab.locator(".hit h2 a").first)
    clause = tab.locator("#sought")
    expect(clause).to_be_focused()
    expect(clause).to_contain_text("CLÁUSULA SEXTA")
    expect(clause).not_to_contain_text("CLÁUSULA SÉTIMA")
    expect(clause.locator(".best mark", has_text="devolver")).to_be_in_viewport()
    assert tab.evaluate("scrollY") > 700


def test_the_box_and_the_filters_match_the_results_after_back_and_forward(tab):
    def state():
        ticked = tab.locator("[name=f]:checked").evaluate_all("boxes => boxes.map(box => box.value)")
        return tab.get_by_role("searchbox").input_value(), ticked, tab.locator(".hit").count()

    tab.goto("/search?q=alambique")
    search(tab, "enfiteuse")
    tab.get_by_label("Procurar um documento").fill("nota 13")
    follow(tab.locator(".named").get_by_role("checkbox", name="Nota 13"), "Space")
    expect(tab.get_by_role("checkbox", name="Nota 13")).to_be_focused()
    states = [state()]
    for move in (tab.go_back, tab.go_back, tab.go_forward):
        move()
        states.append(state())
    whole = ("enfiteuse", [], 10)
    assert states == [("enfiteuse", ["document:notas-n13"], 1), whole, ("alambique", [], 1), whole]

    first = tab.locator(".hit h2").all_inner_texts()
    with tab.expect_navigation():
        tab.get_by_role("link", name="Mais resultados").press("Enter")
    expect(tab.locator(".hit").nth(10)).to_be_focused()
    expect(tab.locator(".hit").nth(10)).to_be_in_viewport()
    assert tab.locator(".hit h2").all_inner_texts()[:10] == first

    tab.set_viewport_size({"width": 390, "height": 700})
    tab.goto("/search?q=enfiteuse")
    filters, hit = (tab.locator(name).first.bounding_box() for name in ("#filters", ".hit"))
    assert filters["y"] + filters["height"] <= hit["y"] < 700


def test_an_answer_is_paid_for_by_its_button_alone_and_its_source_is_copied_and_opened(tab, answering):
    tab.goto("/search")
    search(tab, QUESTION)
    button = tab.get_by_role("button", name="Pedir a resposta")
    expect(button).to_have_accessible_description(re.compile("custa cerca de US"))
    assert answering.requests == []
    press(tab.get_by_role("link", name="Ir para os resultados"))
    press(button)
    expect(tab.locator(".answer")).to_be_focused()
    tab.reload()
    expect(tab.locator(".said")).to_have_text(HONEST[0])
    assert len(answering.requests) == 2

    def pasted():
        expect(tab.locator("#toast")).to_have_text("Referência copiada.")
        tab.get_by_role("searchbox").clear()
        tab.keyboard.press("Control+V")
        return tab.get_by_role("searchbox").input_value()

    tab.locator(".statement .copy").press("Enter")
    assert pasted() == "CDC, art. 49"
    quoted = tab.locator(".statement blockquote").inner_text()
    with tab.expect_navigation():
        tab.locator(".statement a").press("Enter")
    assert "".join(tab.locator("#sought .best").all_inner_texts()) == quoted
    # As over plain http.
    tab.add_init_script("delete Navigator.prototype.clipboard")
    tab.goto("/search?q=alambique")
    tab.locator(".hit .copy").press("Enter")
    expect(tab.locator(".hit .copy")).to_be_focused()
    assert pasted() == "Contrato Beta, cláusula segunda"


@pytest.mark.usefixtures("worded")
def test_a_word_draft_becomes_its_annotated_copy_by_keyboard(tab):
    tab.goto("/verify")
    with tab.expect_file_chooser() as chooser:
        press(tab.get_by_label("Escolher um DOCX ou PDF"), "Space")
    chooser.value.set_files({"name": "Petição.docx", "mimeType": "application/zip", "buffer": DRAFT})
    expect(tab.get_by_role("region", name="Petição.docx: Risco: alto")).to_be_focused()
    expect(tab.locator(".compared mark")).to_have_text(["30", "7"])
    with tab.expect_download() as download:
        press(tab.get_by_role("button", name="Baixar a cópia comentada"))
    assert download.value.suggested_filename == "Petição.verificado.docx"
    *_, misquoted, invented = comments(download.value.path().read_bytes())
    assert ("30 dias" in misquoted[0], "Na fonte:" in misquoted[1]) == (True, True)
    assert invented[0] == "Súmula 9999/STJ"
    press(tab.get_by_role("link", name="parágrafo 3"))
    expect(tab.locator(".draft").get_by_text("Súmula 9999/STJ")).to_be_focused()
    tab.get_by_role("button", name="Colar um texto").press("Enter")
    expect(tab.get_by_label("Texto a verificar")).to_be_focused()
    expect(tab.locator("#verified")).to_be_empty()


def test_a_result_is_never_shown_beside_another_text(tab):
    box, risk, held = tab.get_by_label("Texto a verificar"), tab.locator(".risk h2"), []

    def verify(text):
        box.fill(text)
        box.press("Control+Enter")

    tab.goto("/verify")
    verify("Súmula 7/STJ")
    expect(risk).to_have_text("Risco baixo")
    box.press("1")
    expect(tab.locator("#verified")).to_have_text("O texto ou as opções mudaram. Verifique de novo.")

    tab.route("**/verify", lambda route: route.abort(), times=1)
    verify("Súmula 9999/STJ")
    expect(tab.locator("#verified")).to_have_text("O servidor não respondeu. Tente de novo.")

    tab.route("**/verify", lambda route: held.append(route), times=1)
    verify("Súmula 7/STJ")
    eventually(lambda: tab.title() and held)
    late = held[0].fetch()
    verify("Súmula 9999/STJ")
    expect(risk).to_have_text("Risco alto")
    held[0].fulfill(response=late)
    tab.evaluate("fetch('/health')")
    expect(risk).to_have_text("Risco alto")

    tab.goto("/health")
    tab.go_back()
    assert (box.input_value(), risk.count()) == ("", 0)
