"""Every page, in its main states: by axe-core in light and dark, and on a phone with very long titles."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.asking.conftest import CDC
from tests.user import LEASE
from tests.web.desk import QUESTION
from tests.web.librarian import start_quickly
from tests.web.visitors import OPINION, chromium, serving, tab_in

KEY = "uma-chave-longa-e-aleatoria"
WORD = "Inconstitucionalissimamente" * 6
LONG = f"""# {WORD} {"e outras palavras " * 12}

## {WORD}

O usufruto segue a Súmula 9998/STJ e o art. 49 do CDC.
"""
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
# Only these rules depend on the colours.
BY_COLOUR = {"runOnly": ["color-contrast", "link-in-text-block"]}
SERIOUS = """async (options) => {
  const { violations, passes } = await axe.run({ ...options, resultTypes: ["violations"] });
  if (!passes.some(({ id }) => id === "color-contrast")) return ["no contrast was checked"];
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 120))}`);
}"""
# After two frames, by when the page's scripts have answered the new size.
TOO_WIDE = """async () => {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  if (document.documentElement.scrollWidth <= innerWidth) return [];
  const isBeyond = (each) => each.getBoundingClientRect().right > innerWidth;
  const beyond = [...document.querySelectorAll("*")].filter(isBeyond);
  return [`wider than ${innerWidth} px: ${beyond.slice(0, 3).map((each) => each.outerHTML.slice(0, 120))}`];
}"""


def tour(tab, user):
    """Yields the name of each state, once it is on screen."""

    def button(name):
        return tab.get_by_role("button", name=name).first

    def visit(address):
        tab.goto(address, wait_until="load")
        tab.evaluate("() => document.querySelectorAll('main details').forEach((each) => (each.open = true))")
        return address

    tab.goto("/verify")
    tab.get_by_label("Chave do servidor").fill("errada")
    button("Entrar").click()
    expect(tab.get_by_role("alert")).to_be_visible()
    yield "a wrong key"
    tab.get_by_label("Chave do servidor").fill(KEY)
    button("Entrar").click()
    tab.get_by_label("Texto a verificar").fill(OPINION)
    button("Verificar").click()
    expect(tab.locator("a.cited.invalid")).to_be_visible()
    yield "a verified text"

    visit("/")
    tab.locator("#upload [type=file]").first.set_input_files(
        [user.write(f"{WORD}.md", LEASE.replace("bicicletas", "patinetes")), user.write("roto.pdf", "%PDF")]
    )
    expect(tab.locator(".estimate")).to_be_visible()
    yield "the Library, with an estimate"
    tab.get_by_label("Gastar no máximo").first.fill("0")
    button("Iniciar").click()
    expect(tab.locator("#runs li").first).to_have_attribute("data-state", "budget")
    yield "a stopped run"

    (slug,) = user.find("usufruto")
    visit(f"/manage/{slug}")
    button("Ver o que seria apagado").click()
    expect(tab.locator(".plan")).to_be_visible()
    yield "the plan of an erasure"

    visit(f"/search?q={QUESTION}")
    button("Pedir a resposta").click()
    expect(tab.locator(".said")).to_be_visible()
    yield "an answer"

    yield from map(visit, ("/search", "/search?q=usufruto", "/search?q=art. 1.228 do CC"))
    yield from map(visit, (f"/documents/{slug}", "/documents/guia", "/documents/acordaos-901/precedents"))
    yield from map(visit, ("/citations/lei-8078:art-49", "/removed", "/docs", "/nada"))
    yield from map(visit, (f"/review?tab={name}" for name in ("invalid", "claim", "held", "failure")))


def faults_on(tab):
    tab.evaluate(f"() => {{ if (!window.axe) {{ {AXE_SCRIPT} }} }}")
    yield from tab.evaluate(SERIOUS, {})
    tab.emulate_media(color_scheme="dark")
    yield from (f"dark: {fault}" for fault in tab.evaluate(SERIOUS, BY_COLOUR))
    tab.emulate_media(color_scheme="light")
    for size in (PHONE, DESKTOP):
        tab.set_viewport_size(size)
        yield from tab.evaluate(TOO_WIDE)


def test_no_page_has_a_serious_fault_or_outgrows_the_screen(office, answering, monkeypatch):
    office.drop(f"{WORD}/{WORD}.md", LONG)
    office.drop("cdc.md", CDC)
    office.drop(f"{WORD}.txt", "")
    office.ingest("--budget", "0", code=1)
    start_quickly(monkeypatch)
    monkeypatch.setenv("LASTRO_API_KEY", KEY)
    with chromium() as browser, serving(standalone_app(load_settings(office.vault))) as url:
        tab, refused = tab_in(browser, locale="pt-BR", base_url=url, viewport=DESKTOP), []
        tab.on("response", lambda response: response.status < 400 or refused.append(response.url))
        faults = [f"{state}: {fault}" for state in tour(tab, office) for fault in faults_on(tab)]
        browser.close()
    assert not faults, "\n".join(faults)
    assert refused == [f"{url}/login", f"{url}/nada"]
