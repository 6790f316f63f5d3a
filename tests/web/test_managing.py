"""What the Manage page does to a whole document."""

import pytest

from lastro.pipeline.views.withholding import Withholding
from lastro.settings import load_settings
from lastro.vault.presence import at_work
from lastro.vault.vault import Vault
from tests.editions.laws import OF_2015, OF_2020, law
from tests.pipeline.erasure.bytes import holding
from tests.pipeline.test_versions import records
from tests.user import LEASE, SMALL_CHUNKS, book, edit, fields
from tests.web.librarian import PORTUGUESE, act, add, offer, settled, states_of, submit
from tests.web.visitors import Page, data_of, error_of


def manage(client, name):
    return Page(client.get(f"/manage/{name}"))


def moved(client, name, **typed):
    """The words of the move's plan, once it is confirmed."""
    plan = Page(submit(client, manage(client, name), "plan-move", **typed))
    assert data_of(submit(client, plan, "move")) == {"warnings": []}
    return " ".join(plan.root.text_content().split())


def erased(client, page):
    plan = Page(submit(client, page, "plan-erasure"))
    data_of(submit(client, plan, "erase"))
    return plan


def test_no_change_pays_again_or_loses_an_edit(user, librarian, model):
    user.configure(f'{SMALL_CHUNKS}[chunking.sources]\n"beta/*" = "fixed"\n')
    user.drop("acme/manual.md", book(3))
    (user.sources / "beta").mkdir()
    user.ingest()
    for client in ("acme", "beta"):
        user.run("keys", "add", client, "--folder", client)
    edit(user.chunk_files("manual")[0], "tags: []", "tags: [da_ana]")
    paid = len(model.requests)

    said = moved(librarian, "manual", folder="Beta/2024", file_name="guia")
    assert "acme/manual.md becomes beta/2024/guia.md." in said
    assert ("key beta will now see it" in said, "key acme will no longer see it" in said) == (True, True)
    assert [user.find("marco0", "--filter", f"folder={each}") for each in ("acme", "beta")] == [
        [],
        ["manual"],
    ]

    data_of(submit(librarian, manage(librarian, "manual"), "retitle", title="Guia <b>", author="Ana"))
    assert states_of(settled(librarian)) == ["done"]
    assert user.search("marco0")[0]["metadata"]["livro_titulo"] == "Guia <b>"

    data_of(submit(librarian, manage(librarian, "manual"), "remove"))
    assert (user.points(), Page(librarian.get("/removed")).texts("name")) == (
        {},
        ["Guia <b>beta/2024/guia.md"],
    )
    data_of(submit(librarian, manage(librarian, "manual"), "restore"))

    user.ingest()
    assert (len(model.requests), fields(user.chunk_files("manual")[0])["tags"]) == (paid, ["da_ana"])
    assert user.check()["problems"] == []


@pytest.mark.parametrize("rule", ["folder", "glob"])
def test_what_is_private_by_its_place_stays_so_wherever_it_goes(user, librarian, model, rule):
    user.drop("familia/locacao.md", LEASE)
    user.ingest("--budget", "0")
    if rule == "glob":  # which no run has seen yet
        user.configure('[privacy]\nprivate = ["familia"]\n')
    else:
        user.ingest(user.sources / "familia", "--private")

    assert "It stays private." in moved(librarian, "locacao", folder="", file_name="aberto.md")
    add(librarian, {"novo.txt": "Outro texto, sobre colheitadeiras."}, replaces="locacao")
    data_of(act(librarian, "restore", name="locacao", number=1))
    assert (user.ingest()["withheld"], model.requests) == ({"locacao": "private"}, [])

    data_of(submit(librarian, manage(librarian, "locacao"), "sending"))
    data_of(submit(librarian, manage(librarian, "locacao"), "process"))
    assert (states_of(settled(librarian))[0], len(model.requests)) == ("done", 1)


def test_a_move_never_overwrites_and_takes_a_files_records_along_as_they_are(user, librarian):
    user.drop("r.jsonl", records(0, 1, 2))
    user.drop("b/r.jsonl", records(7))
    user.ingest()
    slugs = [slug for slug, each in user.status().items() if each["source"] == "r.jsonl"]
    user.run("remove", slugs[0])
    for folder, status in (("b", 422), ("", 400), ("../fora", 422)):
        assert error_of(act(librarian, "move", name=slugs[1], folder=folder, file_name="r"))[0] == status
    assert "All its 3 documents" in moved(librarian, slugs[1], folder="c")
    user.ingest()
    assert sorted(each["source"] for each in user.status().values()) == [
        "b/r.jsonl",
        "c/r.jsonl",
        "c/r.jsonl",
    ]


def test_an_erasure_shows_its_plan_in_portuguese_and_leaves_nothing_of_its_runs(user, librarian):
    user.drop("zebedeu/outro.md", "# Outro\n\nNada a ver.")
    add(
        librarian,
        {"locacao.md": LEASE, "acordo.md": "# Acordo de Anacleto\n\nO Anacleto paga."},
        folder="acordo",
    )
    plan = Page(librarian.post("/actions/plan-erasure", json={"name": "acordo"}, headers=PORTUGUESE))
    assert [each.text for each in plan.all("plan")[0]][:2] == ["O arquivo acordo/acordo.md", "Documentos: 1"]
    assert plan.texts("muted")[-1].startswith("Ficam fora de alcance")
    assert user.find("Anacleto") == ["acordo"]

    data_of(submit(librarian, plan, "erase"))
    assert (holding(user.vault, "Anacleto", "acordo.md"), list(user.status())) == ([], ["locacao"])
    assert error_of(librarian.get("/manage/acordo"))[0] == 404

    assert "zebedeu/outro.md" in erased(librarian, Page(librarian.get("/"))).texts("plan")[0]
    assert error_of(act(librarian, "plan-erasure", file="acordo"))[0] == 404
    assert [path.name for path in user.sources.rglob("*.md")] == ["locacao.md"]


def test_a_chat_export_is_made_private_and_back_removed_brought_back_and_erased(office, client):
    (slug,) = Vault(load_settings(office.vault)).slugs("suporte--")
    for reason in ("private", None):
        data_of(submit(client, manage(client, "suporte"), "sending"))
        withholding = Withholding(load_settings(office.vault))
        assert withholding.reason(withholding.vault.manifest(slug)) == reason
    data_of(submit(client, manage(client, "suporte"), "remove"))
    assert Page(client.get("/removed")).texts("name") == ["suporte.csv"]
    data_of(submit(client, manage(client, "suporte"), "restore"))
    assert "1 of 1 conversations" in client.get("/").text
    assert error_of(client.get("/manage/suporte/versions/1"))[0] == 404
    erased(client, manage(client, "suporte"))
    assert "suporte" not in client.get("/").text


def test_a_busy_vault_refuses_a_change_at_once_but_takes_being_private(user, librarian, monkeypatch):
    monkeypatch.setattr("lastro.pipeline.review.locking.PATIENCE_SECONDS", 0.01)
    user.drop("locacao.md", LEASE)
    user.ingest()
    page, vault = manage(librarian, "locacao"), Vault(load_settings(user.vault))
    plan, estimate = (
        Page(submit(librarian, page, "plan-erasure")),
        offer(librarian, {"a.md": "b"}, replaces="locacao"),
    )
    before = user.files()
    with vault.locked():
        refused = [submit(librarian, page, action) for action in ("retitle", "remove", "plan-erasure")]
        refused += [act(librarian, "move", name="locacao", folder="a", file_name="b")]
        refused += [act(librarian, "restore", name="locacao", number=1), submit(librarian, estimate, "start")]
    with at_work(vault.derived):
        refused += [submit(librarian, plan, "erase")]
    assert ({each.json()["error"]["message"][:26] for each in refused}, user.files()) == (
        {"A run is using the library"},
        before,
    )
    with vault.locked():
        data_of(submit(librarian, page, "sending"))
    assert user.status()["locacao"]["withheld"] == "private"


def test_a_superseded_copy_and_what_an_update_changed_are_shown(user, librarian):
    user.drop("antiga.md", law(OF_2015))
    user.drop("nova.md", law(OF_2020))
    user.ingest()
    assert Page(librarian.get("/?q=antiga")).texts("badge")[-1] == "Superseded"
    assert (
        "is superseded by “Lei nº 100, de 5 de maio de 2010” (nova.md)"
        in manage(librarian, "antiga").texts("notice")[0]
    )
    changes = [" ".join(each.text_content().split()) for each in manage(librarian, "nova").all("changes")[0]]
    assert changes == ["Changed Art. 2", "Added Art. 4-A", "Revoked Art. 4"]


def test_a_deleted_document_with_a_folders_name_is_listed_and_erased_alone(user, librarian):
    gone = user.drop("acme.md", "# Acordo\n\nO Anacleto paga.")
    user.drop("acme/locacao.md", LEASE)
    user.ingest()
    gone.unlink()
    user.ingest()
    assert Page(librarian.get("/removed")).texts("name") == ["Acordoacme.md"]
    assert "Anacleto" in librarian.get("/manage/acme/versions/1").text
    erased(librarian, manage(librarian, "acme"))
    assert (holding(user.vault, "Anacleto"), list(user.status())) == ([], ["locacao"])
