"""Comparing and undoing a correction, and what Review offers for kept edits, pairs, norms and seals."""

import pytest

from tests.llm.server import LlmServer
from tests.user import LEASE, edit, fields
from tests.web.visitors import Page, any_model, correction, data_of, error_of


def correct(client, slug, old="", new="", **values):
    address, form = Page(client.get(f"/documents/{slug}")).forms("correct")[0]
    text = {"_text": form.fields["_text"].replace(old, new)} if old else {}
    data_of(client.post(address, json=correction(form, **text, **values)))


def press(client, page, action):
    address, form = Page(client.get(page)).forms(action)[0]
    return client.post(address, json=dict(form.fields))


def differences(client, page):
    """Those in the first list of changes."""
    changes = Page(client.get(page)).all("changes")[0]
    return changes.xpath(".//del/text()"), changes.xpath(".//ins/text()")


def test_a_correction_is_compared_by_word_and_undone_with_nothing_paid_again(client, office, monkeypatch):
    (path,), page = office.chunk_files("parecer"), "/documents/parecer"
    before, points = fields(path), office.points()
    correct(client, "parecer", "O banco responde", "A financeira responde", ramo="penal", secao="corpo")
    removed, added = differences(client, page)
    assert (removed[0], added) == ("O banco", ["A financeira", "penal", "Body"])

    with LlmServer(any_model) as server:
        for variable, value in (server.environment("minimax") | server.environment("openai")).items():
            monkeypatch.setenv(variable, value)
        assert office.ingest()["paid"]["coverage"]["calls"] > 0
        address, stale = Page(client.get(page)).forms("undo")[0]
        for _ in ("the text", "a field that the LLM set", "one that it did not"):
            data_of(press(client, page, "undo"))
        assert error_of(client.post(address, json=dict(stale.fields)))[0] == 409
        assert [stage["calls"] for stage in office.ingest()["paid"].values() if stage["calls"]] == []

    assert (fields(path), Page(client.get(page)).all("changes")) == (before, [])
    assert office.points() == points
    office.drop("parecer.md", "# Outro parecer\n\nNada do anterior.")
    office.ingest()
    assert list(office.vault.glob("kept/*/*")) == []


def test_a_pair_is_compared_with_what_the_llm_wrote(client, office):
    (slug,) = (path.stem for path in office.vault.glob("records/documents/suporte*"))
    page = f"/documents/{slug}"
    original = Page(client.get(page)).forms("correct")[0][1].fields["_text"]
    correct(client, slug, original, f"{original} Fim.")
    assert differences(client, page) == ([], ["Fim."])
    data_of(press(client, page, "undo"))
    assert Page(client.get(page)).forms("correct")[0][1].fields["_text"] == original


@pytest.fixture
def lease(user, client_for):
    user.drop("locacao.md", LEASE)
    user.ingest()
    return client_for(user)


def test_a_kept_edit_is_applied_to_the_new_version_without_undoing_that(lease, user):
    correct(lease, "locacao", "três aluguéis", "dois aluguéis")
    user.drop("locacao.md", LEASE.replace("bicicletas", "motocicletas"))
    user.ingest()
    assert differences(lease, "/review") == (["três"], ["dois"])
    address, form = Page(lease.get("/review")).forms("apply-kept")[0]
    for change, status in (({"seen": "x"}, 409), ({"name": "kept/../sources/locacao.md"}, 404)):
        for action in (address, "/actions/discard-kept"):
            assert error_of(lease.post(action, json=dict(form.fields) | change))[0] == status

    data_of(lease.post(address, json=dict(form.fields)))
    for _ in ("at once", "after the run"):
        assert [user.find(word) for word in ("dois", "motocicletas", "três")] == [["locacao"]] * 2 + [[]]
        assert (Page(lease.get("/review?tab=kept")).all("flag"), user.check()["kept_aside"]) == ([], [])
        user.ingest("--force")


def test_the_part_of_a_kept_edit_that_has_no_place_stays_until_it_is_discarded(lease, user):
    correct(lease, "locacao", "três aluguéis", "dois aluguéis")
    correct(lease, "locacao", "do galpão", "do depósito")
    user.drop("locacao.md", LEASE.partition("CLÁUSULA SEGUNDA")[0])
    user.ingest()
    assert differences(lease, "/review") == (["galpão"], ["depósito"])
    data_of(press(lease, "/review", "apply-kept"))
    (left,) = Page(lease.get("/review")).texts("flag")
    assert ("no clear place" in left, "dois aluguéis" in left) == (True, True)

    data_of(press(lease, "/review", "discard-kept"))
    user.ingest("--force")
    assert (user.find("depósito"), list(user.vault.glob("kept/*/*"))) == (["locacao"], [])


def test_an_edit_that_no_run_saw_is_offered_whole_with_a_warning(lease, user):
    edit(user.chunk_files("locacao")[0], "três", "dois")
    source = user.drop("locacao.md", LEASE.replace("bicicletas", "motocicletas"))
    user.ingest()
    assert differences(lease, "/review") == (["motocicletas", "três"], ["bicicletas", "dois"])
    assert "may undo what the new version changed" in lease.get("/review").text

    user.run("remove", source.stem)
    page = Page(lease.get("/review"))
    assert ("no longer in the library" in page.texts("flag")[0], page.forms("apply-kept")) == (True, [])


def test_a_rejected_pair_stays_out_and_off_the_list_through_reruns(client, office):
    def counts():
        tabs = [len(Page(client.get(f"/review?tab={tab}")).all("flag")) for tab in ("held", "dismissed")]
        return tabs, office.run("status", "--json").json["exports"][0]["held_back"]

    data_of(press(client, "/review?tab=held", "reject"))
    for path in office.vault.glob("knowledge_base_rag/*/*/00_*.md"):
        path.unlink()  # so that the run writes the conversation again
    assert "held back" not in str(office.ingest()["notes"])
    assert (counts(), office.find("laudêmio")) == (([0, 1], 0), [])
    office.check()
    data_of(press(client, "/review?tab=dismissed", "reject"))
    assert counts() == ([1, 0], 1)


def test_a_norm_is_blamed_on_who_named_it_and_its_link_opens_the_form_there(client):
    def flags():
        return Page(client.get("/review?tab=norm&document=parecer"))

    (named,) = flags().texts("cited")
    correct(client, "parecer", fontes_normativas=f"{named}; Lei 8.245/91")
    assert [text.partition(".")[0] for text in flags().texts("reason")] == [
        "The LLM named this norm",
        "A person typed this norm",
    ]
    opened = Page(client.get(flags().root.xpath("//a[.='Open and correct']/@href")[0]))
    assert opened.root.xpath("//details[@open]//*[@data-wanted]/@name") == ["fontes_normativas"]


def test_a_sealed_document_is_listed_until_it_is_allowed(lease, user):
    user.drop("autos.md", "# Ação de alimentos\n\nSEGREDO DE JUSTIÇA\n\nO réu foi citado.")
    user.ingest()
    (listed,) = Page(lease.get("/review")).texts("flag")
    assert listed.startswith("Ação de alimentos")
    data_of(press(lease, "/review", "sending"))
    assert Page(lease.get("/review?tab=sealed")).all("flag") == []
