import os
import time

from tests.user import edit, fields
from tests.web.visitors import Page, correction, data_of, error_of


def form_of(client, slug):
    return Page(client.get(f"/documents/{slug}")).forms("correct")[0][1]


def flags(client, tab, document="parecer"):
    return Page(client.get(f"/review?tab={tab}&document={document}"))


def found(client, query, **filters):
    body = {"query": query, "mode": "keyword", "filters": filters}
    return data_of(client.post("/v1/search", json=body))["hits"]


def test_a_correction_reaches_both_stores_and_survives_a_forced_run(client, office):
    (path,), form = office.chunk_files("parecer"), form_of(client, "parecer")
    blocks = path.read_text().count("^blk-")
    text = form.fields["_text"].replace("9999", "479").replace("anticrese", "enfiteuse")
    typed = {"tags": "urgente, a: b # c,", "fontes_normativas": "CPC/73, art. 535", "ramo": "", "_text": text}
    assert data_of(client.post("/actions/correct", json=correction(form, **typed))) == {"warnings": []}

    for _ in ("at once", "after the run"):
        (hit,) = found(client, "enfiteuse", tags="a: b # c")
        assert (hit["start"], found(client, "anticrese")) == (None, [])
        assert [fields(path)[name] for name in ("tags", "fontes_normativas", "ramo")] == [
            ["urgente", "a: b # c"],
            ["CPC/73, art. 535"],
            None,
        ]
        assert (flags(client, "invalid").all("flag"), flags(client, "norm").all("flag")) == ([], [])
        assert path.read_text().count("^blk-") == blocks == 2
        office.check()
        office.ingest("--force")


def test_a_correction_never_overwrites_an_edit_made_meanwhile(client, office):
    (path,), form = office.chunk_files("parecer"), form_of(client, "parecer")
    edit(path, "tags: []", "tags: [da_ana]  # conferido")
    edit(path, "O banco", "A financeira")
    before = office.files()
    refused = [
        (correction(form, tags="minha"), 409),
        (correction(form, _text="Outro texto.", ramo="penal"), 409),
        (correction(form, ramo="penal") | {"seen": {}}, 409),
        (correction(form, utilidade="altíssima"), 400),
        (correction(form, ramo="penal") | {"values": {"knowledge_id": "x"}}, 400),
        (correction(form, ramo="penal") | {"chunk": "ausente"}, 404),
        (correction(form, ramo="penal") | {"document": "../vault"}, 404),
    ]
    for body, status in refused:
        assert error_of(client.post("/actions/correct", json=body))[0] == status, body
    assert office.files() == before

    data_of(client.post("/actions/correct", json=correction(form, ramo="direito_penal")))
    assert all(kept in path.read_text() for kept in ("# conferido", "A financeira", "direito_penal"))


def test_a_dismissed_flag_leaves_the_list_and_the_hits_until_it_is_restored(client, office):
    def press(tab):
        address, form = flags(client, tab).forms("dismiss")[0]
        body = dict(form.fields) | {"keys": form.xpath(".//input[@name='keys']/@value")}
        data_of(client.post(address, json=body))

    def counts():
        return [
            len(flags(client, tab).all("flag"))
            for tab in ("invalid", "outdated", "norm", "claim", "dismissed")
        ]

    assert "For the same reason: 536" in flags(client, "outdated").texts("flag")[0]
    for tab in ("outdated", "claim", "norm"):
        press(tab)
    office.ingest("--force")
    assert counts() == [1, 0, 0, 0, 3]
    assert found(client, "anticrese")[0]["metadata"]["revoked_law"] == "no"
    assert Page(client.get("/documents/parecer")).root.xpath("//a[@class='cited outdated']")

    press("dismissed")
    assert counts() == [1, 1, 0, 0, 2]
    assert found(client, "anticrese")[0]["metadata"]["revoked_law"] == "yes"


def test_a_held_back_pair_is_indexed_as_a_person_released_it(client, office):
    ((address, form),) = flags(client, "held", "suporte").forms("release")
    body = dict(form.fields) | {"text": form.fields["text"].replace("[removido]", "o escritório")}
    assert error_of(client.post(address, json=body | {"seen": "outra"}))[0] == 409
    assert found(client, "laudêmio") == []

    data_of(client.post(address, json=body))
    for _ in ("at once", "after the run"):
        assert "Ligue para o escritório" in found(client, "laudêmio")[0]["text"]
        assert (list(office.vault.glob("held_back/*/*")), flags(client, "held", "").all("flag")) == ([], [])
        office.ingest()
    office.check()


def test_a_failure_stands_until_its_file_changes_or_a_person_dismisses_it(user, client_for):
    client, broken = client_for(user), user.drop("quebrado.pdf", "%PDF-1.4")
    user.drop("vazio.txt", "")
    user.ingest(code=1)
    user.ingest(user.write("outra.md", "Uma nota."))
    listed = flags(client, "failure", "").texts("flag")
    assert ["quebrado.pdf: " in listed[0], "vazio.txt: " in listed[1]] == [True, True]

    os.utime(broken, (time.time() + 5,) * 2)
    ((address, form),) = flags(client, "failure", "").forms("dismiss-failure")
    data_of(client.post(address, json=dict(form.fields)))
    assert flags(client, "failure", "").all("flag") == []

    user.ingest(user.drop("notas.jsonl", '{"_id": "1", "text": "Uma nota."}\n{oi\n'), code=1)
    user.ingest(user.home / "outra.md")
    assert "notas.jsonl, line 2: " in flags(client, "failure", "").texts("flag")[0]
