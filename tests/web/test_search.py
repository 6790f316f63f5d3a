import threading

import pytest

from tests.asking.conftest import CDC
from tests.asking.test_interfaces import Viewers
from tests.filings.conftest import worded  # noqa: F401
from tests.filings.wording import TEXTS
from tests.qdrant_stand_in import Refusal
from tests.user import LEASE
from tests.web.desk import HONEST, QUESTION
from tests.web.visitors import Page

PORTUGUESE = {"Accept-Language": "pt-BR"}


@pytest.fixture
def search(firm, client_for):
    client = client_for(firm)

    def search(q, *f, path="/search", status=200, **more):
        return Page(client.get(path, params={"q": q, "f": f, **more}, headers=PORTUGUESE), status)

    return search


def counts(page):
    """By each filter that is offered, its count, or an empty text."""
    boxes = page.root.xpath("//input[@name='f']")
    return {box.get("value"): "".join(box.xpath("../small/text()")) for box in boxes}


def ticked(page):
    return page.root.xpath("//input[@name='f'][@checked]/@value")


def test_a_hit_marks_its_matches_and_explains_its_rank(client):
    page = Page(client.get("/search?q=clausulas+penais&f=kind:contract"))
    assert page.all("hit")[0].xpath(".//mark/text()") == ["CLÁUSULA", "cláusula", "penal"]
    assert "Words1.00" in page.texts("score")[:2]
    cited = Page(client.get("/search?q=art.+535+do+CPC/73")).texts("hit")[0]
    assert ("It cites what the query cites" in cited, "Relies on revoked law" in cited) == (True, True)


def test_a_hit_names_its_copies_and_its_reference_with_no_markdown(search):
    page = search("segredo do alambique")
    (hit,) = page.all("hit")
    assert "*" not in hit.text_content()
    assert hit.xpath(".//em/mark/text()") == ["segredo"]
    assert hit.xpath(".//button/@data-copy") == ["Contrato Beta, cláusula segunda"]
    assert page.texts("elsewhere") == ["Também em 1 outro documento: Contrato Acme (clientes/acme)"]
    assert page.all("elsewhere")[0].xpath("a/@href")[0].endswith("f=document%3Asigilo")


def test_hits_that_do_not_answer_are_folded_away_and_no_answer_is_offered(search):
    page = search("receita de bolo de cenoura com prazo de forno")
    assert "não tem resposta" in page.texts("verdict")[0]
    assert "cenoura" in page.texts("verdict")[0]
    assert page.root.xpath("//details[not(@open)]//li") == page.all("hit") != []
    assert page.root.xpath("//*[@id='answer']") + page.all("unanswered") == []
    assert search("prazo para desistir do contrato").all("verdict") == []


@pytest.mark.usefixtures("worded")
def test_a_citation_that_the_library_lacks_comes_with_its_official_wording(search):
    (lacking,), (invented,) = (search(f"Súmula {n} do STJ").texts("absent") for n in (297, 9999))
    assert lacking.startswith(f"Não consta da biblioteca: Súmula 297 do STJ {TEXTS['sumula-stj-297']}")
    assert "não existe a de número 9999" in invented


def test_a_hit_tells_of_the_glossary_and_of_who_cites_it(search):
    assert "“inquilino” também foi buscado como “locatário”" in " ".join(search("inquilino").texts("why"))
    article = next(hit for hit in search("recuo do freguês").texts("hit") if "CDC, art. 49" in hit)
    assert "Citado a respeito disso em: Parecer" in article


def test_the_counts_follow_the_query_and_foretell_the_hits(search):
    for query in ("segredo do alambique", "prazo do contrato"):
        offered = {name: int(n) for name, n in counts(search(query)).items() if n}
        assert {"folder:clientes", "folder:clientes/acme", "nome_do_cliente:ACME"} <= set(offered)
        for name in offered:
            assert len(search(query, name, k=50).all("hit")) == offered[name], name
    assert counts(search("segredo do alambique"))["folder:leis"] == ""
    assert set(counts(search("")).values()) == {""}


def test_a_fields_own_filter_does_not_narrow_its_counts(search):
    whole, narrowed = counts(search("prazo")), counts(search("prazo", "kind:statute"))
    assert int(narrowed["kind:contract"]) == int(whole["kind:contract"]) > 0
    assert (int(whole["folder:clientes"]) > 0, narrowed["folder:clientes"]) == (True, "")


def test_filters_that_find_nothing_stay_ticked_among_the_others(search):
    page = search("aluguel", "kind:statute", "nome_do_cliente:beta", "tags:ausente", as_of="2015-12-31")
    assert (page.all("hit"), page.texts("verdict")[0][:19]) == ([], "Nada foi encontrado")
    assert ticked(page) == ["nome_do_cliente:beta", "kind:statute", "tags:ausente"]
    assert {"kind:contract", "folder:leis", "nome_do_cliente:ACME"} <= set(counts(page))
    assert "nome_do_cliente:Beta" not in counts(page)
    assert page.root.xpath("//legend/text()")[1:3] == ["Pasta", "Nome do cliente"]
    assert page.root.xpath("//input[@name='as_of']/@value") == ["2015-12-31"]
    refused = search("aluguel", "cor:azul", status=400)
    assert ("`cor`" in refused.texts("notice")[0], ticked(refused)) == (True, ["cor:azul"])


def test_a_date_leaves_out_what_did_not_exist(search):
    found = [len(search("desistir", "kind:statute", as_of=day).all("hit")) for day in ("1985-01-01", "")]
    assert found == [0, 1]


def test_any_document_folder_or_own_value_is_found_by_name(search):
    def named(field, typed, *f):
        return list(counts(search("", *f, path="/search/values", field=field, named=typed)))

    assert len(named("document", "nota")) == 14
    assert named("document", "ACME locacao") == ["document:locacao"]
    assert named("document", "acme", "document:locacao") == ["document:sigilo"]
    assert (named("folder", "bet"), named("nome_do_cliente", "acm")) == (
        ["folder:clientes/beta"],
        ["nome_do_cliente:ACME"],
    )


@pytest.mark.parametrize("fault", [Refusal(500, "Timeout"), Refusal(429, "Slow down", "30"), None])
def test_filters_that_fail_or_hang_lose_no_hits(user, qdrant, client_for, monkeypatch, fault):
    user.configure('[metadata]\nfilters = ["cliente"]\n')
    user.drop("locacao.md", LEASE)
    user.ingest()
    monkeypatch.setattr("lastro.stores.server.FACET_SECONDS", 1)
    answered, asked = threading.Event(), []

    def before(request):
        if request.endswith("/facet"):
            asked.append(request)
            if fault:
                raise fault
            answered.wait(30)

    qdrant.before = before
    page = Page(client_for(user).get("/search?q=aluguel"))
    answered.set()
    assert page.all("hit")
    assert (len(asked), "filters could not be loaded" in page.texts("notice")[0]) == (1, True)


def test_an_earlier_copy_leads_to_the_later_and_a_private_one_is_named_apart(user, answering, client_for):
    user.configure(f'[embedding]\nmodel = "{user.home}"\n[privacy]\nprivate = ["sigilo.md"]\n')
    for year, text in ((2015, CDC.replace("7 dias", "5 dias")), (2024, CDC)):
        user.drop(f"cdc-{year}.md", f"---\natualizado_ate: {year}-01-01\n---\n{text}")
    user.drop("sigilo.md", "# Sigilo\n\nO consumidor pode desistir do contrato de consórcio.")
    user.ingest("--no-enrich", "--no-coverage")
    client = client_for(user)
    page = Page(
        client.get(
            "/search", params={"q": QUESTION, "as_of": "2016-01-01", "f": "kind:statute"}, headers=PORTUGUESE
        )
    )
    assert "Versão superada" in page.texts("badges")[0]
    assert page.all("elsewhere")[0].xpath("a/@href")[0].endswith("document%3Acdc-2024")

    answer = Page(client.post("/search/answer", params={"q": QUESTION}, headers=PORTUGUESE))
    assert answer.texts("sources")[1] == "Sigilo"
    assert "A resposta não a considera" in answer.texts("notice")[0]
    only = Page(client.get("/search/answer", params={"q": QUESTION, "f": "document:sigilo"}))
    assert (only.forms("answer"), "only private or sealed" in only.texts("muted")[0]) == ([], True)


def test_with_no_key_no_answer_is_offered(search):
    for path in ("/search", "/search/answer"):
        page = search("prazo para desistir do contrato", path=path)
        assert page.root.xpath("//*[@id='answer'] | //form[@data-post]") == []
        assert "configure a chave" in page.texts("unanswered")[0]


def test_only_an_editors_post_pays_for_an_answer_which_is_then_free(firm, answering, client_for):
    address, editor = "/search/answer?q=prazo+para+desistir+do+contrato", PORTUGUESE | {"editor": "1"}
    client = client_for(firm)
    client.app.state.site.gate = Viewers()
    offer = Page(client.get(address, headers=editor))
    assert "dados pessoais mascarados" in offer.texts("offer")[0]
    assert Page(client.get(address)).forms("answer") == []
    ((action, _),) = offer.forms("answer")
    for headers in ({}, editor | {"Sec-Fetch-Site": "cross-site"}):
        assert client.post(action, headers=headers).status_code == 403
    assert answering.requests == []

    paid, saved = Page(client.post(action, headers=editor)), Page(client.get(address, headers=PORTUGUESE))
    assert len(answering.requests) == 2
    for page, cost in ((paid, "ao custo de US$"), (saved, "nada custou")):
        assert page.texts("said") == [HONEST[0]]
        assert page.root.xpath("//figcaption/a/text()") == ["CDC, art. 49"]
        assert "1 afirmação não passou" in page.texts("left-out")[0]
        assert ("em um ano" in page.texts("answer")[0], cost in page.texts("answer")[0]) == (False, True)
