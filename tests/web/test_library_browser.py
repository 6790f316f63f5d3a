"""A document's whole life on the Library's pages, in Chromium, with no mouse."""

import os

from playwright.sync_api import expect

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.pipeline.erasure.bytes import holding
from tests.user import LEASE, edit, fields
from tests.web.librarian import start_quickly
from tests.web.visitors import chromium, serving, tab_in

MOST_TABS = 80
LONG_TITLE = "Inconstitucionalissimamente" * 15


class Keyboard:
    def __init__(self, tab):
        self._tab = tab

    def reach(self, control):
        """Presses Tab until the control has the focus, which fails if no key leads to it."""
        expect(control).to_be_attached()
        self._tab.wait_for_load_state()
        for _ in range(MOST_TABS):
            if control.evaluate("control => control === document.activeElement"):
                return
            self._tab.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def press(self, control, key="Enter"):
        self.reach(control)
        self._tab.keyboard.press(key)

    def type(self, control, text):
        self.press(control, "Control+a")
        self._tab.keyboard.insert_text(text)

    def choose(self, control, files):
        with self._tab.expect_file_chooser() as chooser:
            self.press(control, "Space")
        chooser.value.set_files(files)


def drop(tab, files):
    """As the system does when files or folders are dragged onto the page."""
    session = tab.context.new_cdp_session(tab)
    data = {"items": [], "files": list(map(os.fspath, files)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 200, "data": data})


def test_a_document_goes_from_upload_to_erasure_by_keyboard(user, model, monkeypatch):
    start_quickly(monkeypatch)
    folder = user.write("Acme/2024/locacao.md", f"{LEASE}\nO fiador é Anacleto Zebedeu.").parents[1]
    user.write("Acme/quebrado.pdf", "%PDF-1.4")
    user.write("Acme/nota.md", "# Nota\n\nSobre o laudêmio.")
    newer = user.write("aditivo.md", LEASE.replace("bicicletas", "patinetes"))
    with chromium() as browser, serving(standalone_app(load_settings(user.vault))) as url:
        tab, complaints = tab_in(browser, locale="pt-BR", base_url=url), []
        tab.on("pageerror", lambda error: complaints.append(error.message))
        keys, toast, last_run = Keyboard(tab), tab.locator("#toast"), tab.locator("#runs li").first

        def button(name):
            return tab.get_by_role("button", name=name)

        def manage():
            keys.press(tab.get_by_role("link", name="Gerenciar: " + user.status()["locacao"]["title"][:20]))

        tab.goto("/")
        keys.type(tab.get_by_label("Pasta de destino"), "clientes")
        keys.choose(tab.get_by_label("Enviar pasta"), folder)
        expect(tab.locator(".estimate")).to_be_focused()
        expect(tab.locator(".estimate h2")).to_have_text("Estimativa: é possível usar 2 de 3 arquivos")
        keys.type(tab.get_by_label("Gastar no máximo"), "0")
        keys.press(button("Iniciar"))
        expect(tab.locator("#announcement")).to_contain_text("Parada pelo orçamento")
        expect(tab.locator("#runs")).to_be_focused()
        keys.type(last_run.get_by_label("Gastar no máximo"), "0,50")
        keys.press(button("Retomar"))
        expect(last_run).to_have_attribute("data-state", "done")
        expect(tab.get_by_role("row", name="Contrato de Locação")).to_contain_text("Completo")
        edit(user.chunk_files("locacao")[0], "tags: []", "tags: [da_ana]")

        drop(tab, [folder, newer])
        expect(tab.locator(".arrivals .badge")).to_have_text(
            ["Fica de fora", "Já existe", "Já existe", "Novo"]
        )
        expect(tab.locator(".arrivals")).to_contain_text("Acme/2024/locacao.md")
        keys.press(button("Descartar"))
        expect(toast).to_contain_text("Envio descartado")

        manage()
        keys.type(tab.get_by_role("textbox", name="Título"), LONG_TITLE)
        keys.press(button("Renomear").first)
        expect(last_run).to_contain_text("locacao.md")
        expect(tab.locator("#runs")).to_have_attribute("data-active", "0")
        for width, tallest in ((1280, 110), (360, 220)):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.evaluate("() => document.documentElement.scrollWidth") <= width
            assert tab.get_by_role("row", name=LONG_TITLE[:30]).bounding_box()["height"] < tallest

        manage()
        keys.press(button("Tornar o arquivo privado"))
        expect(tab.locator("#privacy")).to_be_focused()
        assert tab.evaluate("() => document.documentElement.scrollWidth") <= 360
        keys.type(tab.get_by_role("combobox", name="Pasta"), "arquivo morto")
        keys.press(button("Mover ou renomear"))
        expect(tab.locator("#move")).to_contain_text("Ele continua privado.")
        keys.press(button("Confirmar"))
        expect(toast).to_have_text("Arquivo movido.")

        keys.choose(tab.get_by_label("Substituir por nova versão"), newer)
        keys.press(button("Iniciar"))
        expect(last_run).to_contain_text("arquivo morto/locacao.md")
        expect(last_run).to_have_attribute("data-state", "done")
        assert user.find("patinetes") == ["locacao"]

        manage()
        keys.press(button("Restaurar: Versão 1"))
        expect(toast).to_have_text("A versão 1 está em uso.")
        keys.press(tab.get_by_text("Remover…"))
        keys.press(button("Remover da biblioteca"))
        expect(toast).to_have_text("Removido.")
        assert user.find("bicicletas") == []
        keys.press(button("Trazer de volta"))
        expect(toast).to_have_text("De volta à biblioteca.")
        assert (user.find("bicicletas"), fields(user.chunk_files("locacao")[0])["tags"]) == (
            ["locacao"],
            ["da_ana"],
        )
        assert sum("CLÁUSULA" in prompt for prompt in model.prompts) == 1

        keys.press(button("Ver o que seria apagado"))
        keys.press(button("Desistir"))
        expect(button("Ver o que seria apagado")).to_be_focused()
        tab.keyboard.press("Enter")
        expect(tab.locator(".plan")).to_contain_text("O arquivo arquivo morto/locacao.md")
        keys.press(tab.get_by_label("Entendo que não será possível"), "Space")
        keys.press(button("Apagar de vez"))
        expect(toast).to_have_text("Apagado de vez.")
        expect(tab.locator("td.name a")).to_have_text(["Nota"])
        browser.close()

    assert (holding(user.vault, "Anacleto", "patinetes", LONG_TITLE[:27]), complaints) == ([], [])
