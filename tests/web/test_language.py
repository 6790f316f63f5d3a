import json
import re

import pytest

import lastro
from lastro.messages import Message, restored
from lastro.pipeline.review.upload_estimate import Asked, Question
from lastro.stages import STAGES
from lastro.web.language import Language, _words, language_for
from lastro.web.local_runs import _logged, _share, estimate
from lastro.web.templating import HERE
from tests.llm.server import LlmServer
from tests.user import LEASE
from tests.web.librarian import offer
from tests.web.visitors import Page

PORTUGUESE = Language("pt")
IN_PORTUGUESE = {"Accept-Language": "pt-BR"}
CITING = """Súmulas 7, 470, 680 e 9999 do STJ; SV 13; Súmula 5. Arts. 3º, III, 476, § 1º, e 5000 do CC;
art. 535 do CPC/73; Lei 8.666/93; Lei 8.078/91; Lei estadual 10.177/98; Lei 99.999/2020; art. 5º da CF.
REsp 1.583.083/RS, Rel. Min. Herman Benjamin; RE 574.706, Rel. Min. Marco Aurélio; Min. Fulano de Tal;
0001234-56.2020.8.26.0100."""


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "pt"),
        ("en-US,pt;q=0.9", "en"),
        ("en;q=0.2, PT;q=0.7", "pt"),
        ("es,pt-PT;q=0.5", "pt"),
        ("pt;q=0", "en"),
        ("de", "en"),
        ("", "en"),
    ],
)
def test_the_browser_chooses_the_language(header, code):
    assert language_for(header).code == code


def test_numbers_and_plurals_are_written_in_each_language():
    assert [PORTUGUESE("count.chunks", n=n) for n in (1, 2046)] == ["1 trecho", "2.046 trechos"]
    assert (PORTUGUESE.money(0.0123), Language("en").money(1234.5)) == ("US$\u00a00,0123", "$1,234.50")


def test_every_word_that_a_page_asks_for_exists_in_both_languages():
    words = _words()
    known = {f"{table}.{key}": pair for table, pairs in words.items() for key, pair in pairs.items()}
    templates = "".join(path.read_text(encoding="utf-8") for path in HERE.glob("templates/*.html"))
    asked = set(re.findall(r"""\bt\(["'](\w+\.\w+)["']""", templates))
    asked |= {f"stage.{stage.name}" for stage in STAGES}
    assert asked - set(known) == set()
    for key, (english, portuguese) in known.items():
        assert sorted(re.findall(r"{\w+}|\|", english)) == sorted(re.findall(r"{\w+}|\|", portuguese)), key


@pytest.mark.parametrize("as_of", [None, "1995-06-30"])
def test_the_reasons_of_verdicts_are_translated(as_of, tmp_path):
    result = lastro.verify(CITING, as_of=as_of, vault=tmp_path)
    cited = [c for kind in ("sumulas", "ministros", "processos", "legislacao") for c in result[kind]]
    assert len({c["reason"] for c in cited}) > 15
    for citation in cited:
        reason = restored("", citation)
        assert reason == citation["reason"]
        assert not re.search(r"\b(the|is|was|of|in|not)\b|\d-\d\d-", PORTUGUESE.say(reason))


def test_a_text_with_no_code_is_shown_as_it_is():
    assert PORTUGUESE.say("Lei 1 is in force.") == "Lei 1 is in force."


def test_a_failed_upload_says_why_in_the_browsers_language(librarian):
    client, name = librarian, "<b>{name}.pdf"
    pages = [offer(client, {name: b"%PDF-1.4"}, headers) for headers in ({}, IN_PORTUGUESE)]
    assert [page.texts("notice") for page in pages] == [
        [f"{name}: the PDF is truncated. Download or export it again."],
        [f"{name}: o PDF está incompleto. Baixe-o ou exporte-o de novo."],
    ]


def test_failures_warnings_and_verdicts_that_the_vault_holds_are_shown_in_portuguese(user, client_for):
    user.drop("vazio.txt", "")
    user.drop("parecer.md", "Cabem embargos \ufffd\ufffd pelo art. 535 do CPC/73.")
    user.ingest(code=1)
    client = client_for(user)
    warning, revoked = (
        "2 caracteres já estavam ilegíveis",
        "A Lei 5.869/1973 (CPC/1973) foi revogada pela Lei",
    )
    for address, words in {
        "/review?tab=failure": ">vazio.txt: o arquivo está vazio.",
        "/review?tab=outdated": revoked,
        "/search?q=embargos&mode=keyword": revoked,
        "/documents/parecer": warning,
        "/": warning,
    }.items():
        assert words in client.get(address, headers=IN_PORTUGUESE).text, address


def test_an_error_of_the_api_stays_in_english_and_comes_with_its_translation(user, client_for):
    body = {"text": "a", "as_of": "ontem"}
    error = client_for(user).post("/v1/verify", json=body, headers=IN_PORTUGUESE).json()["error"]
    assert (error["message"], error["translation"]) == (
        "as_of: 'ontem' is not a date. Write it as 2015-12-31.",
        "as_of: 'ontem' não é uma data. Escreva-a como 31/12/2015.",
    )


def test_an_llms_unusable_reply_is_shown_in_portuguese(user, client_for, monkeypatch):
    user.configure("[coverage]\nenabled = false\n")
    user.drop("locacao.md", LEASE)
    with LlmServer(lambda prompt: "Não sei.") as model:
        for variable, value in model.environment("minimax").items():
            monkeypatch.setenv(variable, value)
        (english,) = user.ingest(code=1)["failures"]
    assert english.endswith(": not enriched: the reply holds no JSON object")
    (shown,) = Page(client_for(user).get("/review?tab=failure", headers=IN_PORTUGUESE)).texts("flag")
    assert ", trecho 1: não foi enriquecido: a resposta do LLM não veio na forma pedida" in shown


def test_a_runs_progress_and_the_error_that_ends_it_come_with_their_codes(user, monkeypatch):
    user.drop("locacao.md", LEASE)
    monkeypatch.setenv("LASTRO_LOG_FORMAT", "json")
    steps = [PORTUGUESE.name("stage", _logged(line)) for line in user.run("ingest").err.splitlines()]
    assert {"Lendo locacao.md", "Carregando locacao no índice"} <= set(steps)
    counted = Message("progress.paid", participle=Message("paid.given_context"), done=1, total=4, cost=0.5)
    assert (counted, PORTUGUESE.say(counted), _share(counted)) == (
        "Given a context 1 of 4, for $0.5000",
        "Contextualizados: 1 de 4, por US$ 0,5000",
        0.25,
    )

    monkeypatch.delenv("LASTRO_LOG_FORMAT")
    header = user.vault / "records/vault.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format": 99}))
    asked = Asked(path=user.write("nota.md", "Uma nota."))
    (failure,) = estimate(Question(vault=user.vault, conversations=False, files=[asked])).report.failures
    assert "o cofre está no formato 99" in PORTUGUESE.say(failure)
