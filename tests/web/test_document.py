"""The Document page: where it opens, its outline, what it tells of a unit, and its graphs."""

from dataclasses import replace
from itertools import combinations

import pytest

import lastro
from lastro.errors import StoreError
from lastro.web.addresses import address_of
from lastro.web.star import narrow_star, wide_star
from tests.reading.pdf.files import pdf, prose
from tests.user import SMALL_CHUNKS, book, edit, sentence
from tests.web.visitors import SCRIPT, Page, correction, data_of, error_of

PORTUGUESE = {"Accept-Language": "pt-BR"}
CLAUSES = {
    "PRIMEIRA — DO OBJETO": "O locador cede o galpão, que serve apenas para guardar bicicletas.",
    "SEGUNDA — DO PREÇO": "O aluguel vence no quinto dia de cada mês, e paga-se por boleto.",
    "TERCEIRA — DA MULTA": "Quem rescindir antes do prazo paga a multa de três aluguéis.",
}
CONTRACT = pdf(*(prose(100, f"CLÁUSULA {name}", text) for name, text in CLAUSES.items()))
DECISION = "\n\n".join(
    [
        "RECURSO ESPECIAL Nº 1.234.567 - SP (2020/0000001-1)",
        "RELATORA : MINISTRA NANCY ANDRIGHI",
        "EMENTA",
        "CONSUMIDOR. ARREPENDIMENTO. Aplica-se a Súmula 297/STJ. Recurso especial provido.",
        "ACÓRDÃO",
        "Vistos, relatados e discutidos estes autos, acordam os Ministros da Terceira Turma do Superior "
        "Tribunal de Justiça, por unanimidade, dar provimento ao recurso especial.",
        "RELATÓRIO",
        "Alega o recorrente que a anticrese é nula.",
        "VOTO",
        *(" ".join(sentence(f"{n}-{i}") for i in range(4)) for n in range(4)),
        "Incide o art. 49, parágrafo único, do CDC, como na Súmula 297/STJ e na Súmula 9999/STJ.",
    ]
)
STATUTE = """# LEI Nº 8.078, DE 11 DE SETEMBRO DE 1990

Dispõe sobre a proteção do consumidor.

Art. 48. As declarações de vontade vinculam o fornecedor.

Art. 49. O consumidor pode desistir do contrato, no prazo de sete dias.

Art. 50. A garantia contratual é complementar à legal.
"""


def opened(client, user, word):
    """The hit's pages, and the marked unit, marked words and PDF page of the page that it leads to."""
    with lastro.Index(user.vault) as index:
        hit = next(hit for hit in index.search(word, k=30, mode="keyword") if word in hit.text)
    page = Page(client.get(address_of(hit, word)))
    (unit,) = page.all("sought")
    shown = page.root.xpath("//aside[@id='original']//input/@value")
    return hit.pages, page.texts("sought")[0], unit.xpath(".//mark/text()"), shown


def outline(client, slug):
    links = Page(client.get(f"/documents/{slug}")).root.xpath("//details/nav//a")
    return [link.text.strip() for link in links]


def test_a_hit_opens_at_its_clause_and_page_before_and_after_a_correction(user, client_for):
    user.drop("contrato.pdf", CONTRACT)
    user.ingest()
    client, names = client_for(user), [f"CLÁUSULA {name}" for name in CLAUSES]
    with lastro.Index(user.vault) as index:
        (hit,) = index.search("boleto", k=1, mode="keyword")
    start = hit.start + hit.text.index("quinto dia")
    assert Page(client.get(address_of(hit, words=(start, start + 10)))).texts("best") == ["quinto dia"]
    ((address, form),) = Page(client.get("/documents/contrato")).forms("correct")
    longer = form.fields["_text"].replace("bicicletas", f"bicicletas. {sentence(1)} {sentence(2)}")

    for _ in ("as it was read", "corrected"):
        for number, word in enumerate(("galpão", "boleto", "rescindir"), 1):
            pages, text, marks, shown = opened(client, user, word)
            assert (pages, marks, shown) == ([number], [word], [str(number)])
            assert text.startswith(names[number - 1])
        assert outline(client, "contrato") == names
        client.post(address, json=correction(form, _text=longer))
    assert "Edited by a person" in client.get("/documents/contrato").text
    recut = replace(hit, id="other", passage="other")
    assert Page(client.get(address_of(recut))).texts("sought")[0].startswith(names[1])
    user.check()


def test_a_hit_far_into_a_book_opens_there_and_a_stale_link_says_so(user, client_for):
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(20))
    user.ingest()
    client = client_for(user)
    assert opened(client, user, "marco18")[1].startswith("Capítulo 19")
    stale = Page(client.get("/documents/manual?chunk=manual-0&unit=x&at=-5"))
    assert "no longer has the place" in stale.root.get_element_by_id("sought").text


@pytest.fixture
def court(user, client_for):
    user.configure(SMALL_CHUNKS)
    user.drop("resp.txt", DECISION)
    user.drop("cdc.md", STATUTE)
    user.drop("nota.md", f"# Nota {SCRIPT}\n\nVeja o art. 49 do CDC e o REsp 1.234.567/SP.")
    user.ingest()
    return client_for(user)


def test_a_decision_shows_each_section_once_with_its_facts_and_whose_words_they_are(court):
    page = Page(court.get("/documents/resp", headers=PORTUGUESE))
    assert [heading.text for heading in page.root.xpath("//article//h2")].count("VOTO") > 1
    assert outline(court, "resp") == ["EMENTA", "ACÓRDÃO", "RELATÓRIO", "VOTO"]
    assert "RelatorNancy Andrighi" in page.texts("facts")[0]
    (report,) = (text for text in page.texts("part") if "anticrese" in text)
    assert report.startswith("Relatório do caso")


def test_the_graphs_lead_from_an_article_to_what_cites_it_and_on_to_precedents(court, user, monkeypatch):
    def neighbours(address):
        page = Page(court.get(address))
        links = page.root.xpath("//ul[@class='neighbours']/li/a[1]")
        for svg in page.root.xpath("//svg"):
            assert svg.xpath("a[g[contains(@class, 'node')]]/@href") == [link.get("href") for link in links]
        return {link.text: link.get("href") for link in links}

    # The graph store is off: its folder is a file.
    (graph := user.vault / ".lastro/graph").rename(user.home / "graph")
    graph.write_text("")
    statute = Page(court.get("/documents/cdc"))
    (article,) = (link.get("href") for link in statute.all("citing"))
    assert statute.texts("about").count("Not cited in the library") == 2
    citing = neighbours(article)
    note = citing.pop(f"Nota {SCRIPT}")
    (decision,) = citing.values()
    assert "art. 49" in Page(court.get(decision)).texts("best")[0]

    precedents = neighbours("/documents/resp/precedents")
    assert list(precedents) == ["Súmula 297 STJ", "Súmula 9999 STJ"]
    assert len(neighbours(precedents["Súmula 297 STJ"])) == 1
    assert list(neighbours("/citations/resp-1234567")) == [f"Nota {SCRIPT}"]
    assert Page(court.get(note)).all("sought")
    assert error_of(court.get("/citations/a%20b")) == (404, "not_found")
    assert Page(court.get("/citations/sumula-")).all("empty")

    def down(*_):
        raise StoreError("down")

    monkeypatch.setattr("lastro.web.pages.document.cited_among", down)
    assert len(Page(court.get("/documents/cdc")).all("citing")) == 3


@pytest.mark.parametrize("layout", [wide_star, narrow_star])
@pytest.mark.parametrize("count", [1, 2, 15, 16])
def test_no_node_of_a_graph_covers_another_or_leaves_the_picture(layout, count):
    star = layout("W" * 300, ["Título comprido " * 20] * count)
    boxes = [star.centre, *star.nodes]
    for a, b in combinations(boxes, 2):
        assert a.x + a.width < b.x or b.x + b.width < a.x or a.y + a.height < b.y or b.y + b.height < a.y
    for box in boxes:
        assert 0 <= box.x <= star.width - box.width
        assert all(0 <= box.y < y < box.y + box.height <= star.height for _, y in box.lines)


def test_a_chunk_that_is_out_of_search_says_so(user, client_for):
    user.drop("cdc.md", STATUTE.replace("sete dias", "cinco dias"))
    user.drop("cdc-novo.md", STATUTE.replace("dias.", "dias. (Redação dada pela Lei nº 14.181, de 2021)"))
    user.drop("nota.md", "Uma nota sobre o laudêmio.")
    user.ingest()
    client = client_for(user)

    def told(slug):
        return " ".join(Page(client.get(f"/documents/{slug}")).texts("unsearched"))

    assert (told("nota"), told("cdc-novo"), "later copy" in told("cdc")) == ("", "", True)
    assert Page(client.get("/documents/cdc")).all("copies")[0][0].get("href") == "/documents/cdc-novo"
    ((address, form),) = Page(client.get("/documents/nota")).forms("correct")
    data_of(client.post(address, json=correction(form, secao="paratexto")))
    assert ("not searched" in told("nota"), user.find("laudêmio")) == (True, [])
    edit(user.chunk_files("nota")[0], "Uma nota sobre o laudêmio.", "")
    assert "deleted its text" in told("nota")


def test_the_library_and_the_document_count_the_same_flags(client):
    row = Page(client.get("/?q=parecer")).root.xpath("//a[contains(@href, 'document=parecer')]/text()")
    page = Page(client.get("/documents/parecer"))
    head = page.all("document-head")[0].xpath(".//a[contains(@class, 'badge')]/text()")
    cards = page.root.xpath("//summary/span[@class != 'badge']/text()")
    assert sorted(row) == sorted(head) == sorted(cards)
    assert len(row) == 4


def test_a_long_outline_lists_only_the_articles_near_the_page(user, client_for, monkeypatch):
    chapters = (f"## Capítulo {n}\n\nArt. {n}0. {sentence(n) * 5}\n\nArt. {n}1. Fim." for n in range(1, 10))
    user.configure(SMALL_CHUNKS)
    user.drop("lei.md", "# Lei\n\n" + "\n\n".join(chapters))
    user.ingest()
    client = client_for(user)
    assert {"Art. 10", "Art. 91"} <= set(outline(client, "lei"))
    monkeypatch.setattr("lastro.web.outline.MOST_LISTED", 5)
    assert [name in outline(client, "lei") for name in ("Art. 10", "Capítulo 9", "Art. 91")] == [
        True,
        True,
        False,
    ]
