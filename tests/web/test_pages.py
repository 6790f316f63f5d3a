import io
import re

from PIL import Image

from tests.llm.server import LlmServer
from tests.user import LEASE, SMALL_CHUNKS, book, edit
from tests.web.visitors import SCRIPT, Page, error_of

PORTUGUESE = {"Accept-Language": "pt-BR,pt;q=0.9,en;q=0.8"}
TABS = ("invalid", "outdated", "norm", "claim", "held", "kept", "sealed", "failure", "dismissed")


def test_every_page_comes_in_both_languages_and_links_only_to_this_server(client, office):
    slugs = [path.stem for path in office.vault.glob("records/documents/*.json")]
    paths = ["/", "/search", "/search?q=anticrese+prazo", "/verify", "/docs"]
    paths += [*(f"/documents/{slug}" for slug in slugs), *(f"/review?tab={tab}" for tab in TABS)]
    for path in paths:
        for headers, language, library in (({}, "en", "Library"), (PORTUGUESE, "pt-BR", "Biblioteca")):
            root = Page(client.get(path, headers=headers)).root
            assert (root.get("lang"), root.xpath("//header/nav/a/text()")[0]) == (language, library)
            assert [link for *_, link, _ in root.iterlinks() if not re.match("/(?!/)|#", link)] == []
            assert root.xpath("//script[not(@src)] | //*[@style]") == []


def test_the_library_shows_progress_cost_and_flags(client, office):
    office.drop("novo.md", "# Novo")
    page = Page(client.get("/"))
    rows = {
        row[0][0].get("href"): " ".join(row.text_content().split()) for row in page.root.xpath("//tbody/tr")
    }
    opinion, decision = (
        rows["/documents/parecer"],
        next(row for href, row in rows.items() if "acordaos" in href),
    )
    assert (
        f"Complete 1 ${office.status()['parecer']['cost']:.4f} 1 outdated 1 invalid 1 norm 1 weak claim"
        in opinion
    )
    assert "Searchable · pending: digests" in decision
    assert "1 of 1 conversations" in rows["/search?f=source%3Asuporte.csv"]
    assert "novo.md" in page.texts("unread")[0]
    assert Page(client.get("/?q=LOCACAO")).texts("name")[0].startswith("Contrato de Locação")


def test_a_document_shows_boundaries_citations_and_claims_and_its_text_as_text(client, office):
    page = Page(client.get("/documents/parecer"))
    cited = {link.text: link.get("class") for link in page.all("cited")}
    assert (cited["Súmula 9999/STJ"], cited["Súmula 297/STJ"]) == ("cited invalid", "cited valid")
    assert all(page.root.get_element_by_id(link.get("href")[1:]) is not None for link in page.all("cited"))
    assert SCRIPT in page.texts("unit")[0]
    assert page.texts("omitted") == ["Omits: salvo se intempestivos"]
    assert "Coverage0.30" in page.texts("claimed")[0]

    page = Page(client.get("/documents/guia"))
    points = [point for point in office.points().values() if point["document"] == "guia"]
    passages = {
        (chunk, span.get("title")) for chunk in page.all("chunk") for span in chunk.find_class("passage")
    }
    units = {(point["chunk_id"], point["unit"]) for point in points}
    assert (len(passages), len(page.all("unit"))) == (len(points), len(units))


def test_a_pdf_page_is_drawn_with_the_words_of_its_chunk_highlighted(client):
    first, *_, last = (chunk.get("id") for chunk in Page(client.get("/documents/guia")).all("chunk"))

    def yellow(chunk):
        picture = Image.open(io.BytesIO(client.get(f"/documents/guia/pages/1?chunk={chunk}").content))
        return sum(n for n, (red, _, blue) in picture.getcolors(10**6) if red - blue > 50) / picture.width**2

    assert (yellow(first) > 0.1, yellow(last)) == (True, 0)
    for path in (
        "guia/pages/0",
        "guia/pages/9",
        "parecer/pages/1",
        "ausente",
        "..%2Fvault",
        "%2E%2E",
        "a%00",
    ):
        assert error_of(client.get(f"/documents/{path}")) == (404, "not_found")
    assert Page(client.get("/documents/ausente", headers={"Accept": "text/html"}), 404).all("empty")


def test_long_lists_come_a_page_at_a_time(user, client_for, monkeypatch):
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(10))
    user.drop("notas.jsonl", "".join(f'{{"_id": "n{n}", "text": "Nota {n}."}}\n' for n in range(21)))
    user.ingest()
    client = client_for(user)
    assert [len(Page(client.get(f"/?p={p}")).all("name")) for p in (1, 2, 99)] == [20, 2, 2]

    first = Page(client.get("/documents/manual"))
    links = first.root.xpath("//details/nav//a[starts-with(., 'Capítulo')]/@href")
    later = Page(client.get(links[-1]))
    assert (len(links), len(first.all("chunk")), later.texts("ordinal")) == (10, 8, ["9", "10"])

    monkeypatch.setattr("lastro.web.pages.library.CHUNKS_READ_AT_ONCE", 5)
    quick = Page(client.get("/"))
    whole = Page(client.get(quick.root.get_element_by_id("documents").get("data-from")))
    assert (len(quick.all("stages")), len(whole.all("stages"))) == (0, 20)


def test_damaged_files_are_named_and_the_rest_still_shows(client, office):
    edit(office.chunk_files("parecer")[0], "tags: []", "tags: [")
    office.chunk_files("guia")[0].unlink()
    (office.vault / "records/documents/locacao.json").write_text("{")
    assert "not valid YAML" in Page(client.get("/documents/parecer")).texts("notice")[0]
    assert "missing" in Page(client.get("/documents/guia")).texts("notice")[0]
    assert "locacao.json" in Page(client.get("/review?tab=failure")).texts("flag")[0]
    assert Page(client.get("/?q=parecer")).texts("name")[0].startswith("Parecer")


def test_the_library_and_status_say_what_waits_after_failures(user, client_for, monkeypatch):
    user.drop("locacao.md", LEASE)
    with LlmServer(lambda _: "Não sei.") as server:
        for variable, value in server.environment("minimax").items():
            monkeypatch.setenv(variable, value)
        for _ in range(2):
            user.ingest("--no-coverage", code=1)
        assert "1 deferred after failures" in Page(client_for(user).get("/")).texts("badges")[0]
        assert "`lastro enrich locacao` tries now" in user.run("status").out
