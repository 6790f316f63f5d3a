import pytest

from lastro.errors import InputError
from lastro.pipeline.review import uploads
from lastro.pipeline.review.places import folder_for
from lastro.settings import load_settings
from lastro.vault.vault import Vault
from lastro.web.local_runs import LocalRunner
from tests.pipeline.stages.conversations.replies import export
from tests.pipeline.test_versions import records
from tests.user import LEASE
from tests.web.librarian import PORTUGUESE, add, offer, options_of, settled, states_of, submit
from tests.web.visitors import Page, data_of, error_of

LOAN = "# Comodato\n\nEmpresta-se o trator."
GIFT = "# Doação\n\nDoa-se a colheitadeira."


@pytest.fixture
def orders(monkeypatch):
    """The runs that were asked for, of which none is carried out."""
    asked = []
    monkeypatch.setattr(LocalRunner, "start", lambda _, order: asked.append(order))
    return asked


def test_an_upload_is_priced_first_and_paid_for_only_once_it_is_started(user, client_for, model):
    client, lease = client_for(user), f"{LEASE}\nO fiador <b>paga</b>, CPF 529.982.247-25."
    estimate = offer(client, {"-locação.md": lease})
    assert estimate.texts("sent")[0].endswith("aluguéis. O fiador <b>paga</b>, CPF [CPF_1].")
    assert "1 piece of personal data is masked" in estimate.texts("outgoing")[0]
    priced = user.ingest(user.write("-locação.md", lease), "--dry-run")["estimates"]["enrich"]
    assert estimate.texts("number")[-1] == f"${priced['cost']:.4f}"
    assert (user.ingest()["documents"], model.requests) == ([], [])

    for budget in (-1, "1.000", "dez"):
        assert error_of(submit(client, estimate, "start", budget=budget))[0] == 422
    data_of(submit(client, estimate, "start", budget="0,5", title="--Galpão"))
    assert error_of(submit(client, estimate, "start"))[0] == 404

    assert settled(client).texts("badge") == ["Done", "Done"]
    assert (len(model.requests), user.status()["locacao"]["title"]) == (priced["calls"], "--Galpão")


def test_a_folder_keeps_its_subfolders_and_a_bad_file_stops_no_other(user, librarian):
    (user.sources / "clientes").mkdir(parents=True)
    files = {
        "Acme/locacao.md": LEASE,
        "Acme/2024/comodato.md": LOAN,
        "Acme/2024/cópia.md": LOAN,
        "Acme/livro.pdf": "%PDF-1.4",
        "Acme/Thumbs.db": "x",
        "Acme/.git/notas.md": GIFT,
        "Acme/pagina_files/logo.png": "x",
    }
    estimate = offer(librarian, files, PORTUGUESE, folder="Clientes")
    outcomes = {row.findtext(".//b"): row.findtext(".//span") for row in estimate.all("arrivals")[0]}
    assert outcomes == dict.fromkeys(files, "Fica de fora") | {
        "Acme/locacao.md": "Novo",
        "Acme/2024/comodato.md": "Novo",
        "Acme/2024/cópia.md": "Já existe",
    }
    assert estimate.texts("invalid")[1] == "livro.pdf: o PDF está incompleto. Baixe-o ou exporte-o de novo."

    data_of(submit(librarian, estimate, "start"))
    assert states_of(settled(librarian)) == ["done"]
    assert [each["source"] for each in user.status().values()] == [
        "clientes/Acme/2024/comodato.md",
        "clientes/Acme/locacao.md",
    ]
    assert list(user.sources.glob(".uploads/*")) == []
    inside = Page(librarian.get("/?folder=clientes/Acme"))
    assert (len(inside.all("name")), inside.texts("term")) == (2, ["2024 1"])
    assert Page(librarian.get("/?folder=clientes/Acme/2024")).texts("name")[0].startswith("Comodato")


def test_a_file_that_is_there_already_is_told_and_never_overwritten_unasked(user, librarian):
    user.drop("contrato.md", LEASE)
    user.drop("silva/contrato.md", LOAN)
    user.ingest()

    same = offer(librarian, {"outro nome.md": LEASE})
    assert same.texts("notice") == ["The same content is already here: “Contrato de Locação” (contrato.md)."]
    assert data_of(submit(librarian, same, "start"))["sources"] == []
    assert add(librarian, {"Contrato.md": "# Mútuo\n\nEmpresta-se a quantia."}, folder="souza") == [
        "souza/Contrato.md"
    ]
    assert add(librarian, {"contrato.md": "# Fiança\n\nAfiança-se a dívida."}) == ["contrato (2).md"]

    other = offer(librarian, {"contrato.md": GIFT})
    replacing = options_of(other)["Make it the new version of “Comodato” (silva/contrato.md)"]
    astray = replacing.replace("contrato-2", "../outro")
    assert error_of(submit(librarian, other, "start", files=[astray]))[0] == 404
    data_of(submit(librarian, other, "start", files=[replacing]))
    settled(librarian)
    assert [user.find(word) for word in ("bicicletas", "colheitadeira")] == [["contrato"], ["contrato-2"]]
    user.run("restore", "contrato-2")
    assert user.find("trator") == ["contrato-2"]


def test_replacing_a_file_of_records_names_those_that_it_deletes(user, librarian):
    user.drop("r.jsonl", records(*range(8)))
    user.ingest()
    estimate = offer(librarian, {"r.jsonl": records(0, 1)})
    assert "lacks (6): r-2, r-3" in estimate.root.text_content()
    data_of(
        submit(
            librarian, estimate, "start", files=[options_of(estimate)["Make it the new version of r.jsonl"]]
        )
    )
    settled(librarian)
    assert list(user.status()) == ["r-0", "r-1"]


def test_a_sealed_upload_says_so_and_a_person_chooses_what_may_be_sent(user, librarian, orders):
    estimate = offer(librarian, {"guarda.md": f"SEGREDO DE JUSTIÇA\n\n{LEASE}"})
    assert "sealed" in estimate.texts("notice")[0]
    assert {"private", "allow_sealed"} <= set(estimate.forms("start")[0][1].inputs.keys())
    data_of(submit(librarian, estimate, "start", private=True))
    assert user.ingest(user.sources / orders[0].sources[0])["withheld"] == {"guarda": "private"}
    assert "Private" in Page(librarian.get("/")).texts("badge")

    for offered, then in (("not_private", "sealed"), ("allow", None), ("withhold", "sealed")):
        page = Page(librarian.get("/manage/guarda"))
        assert page.forms("sending")[0][1].fields["choice"] == offered
        data_of(submit(librarian, page, "sending"))
        assert user.status()["guarda"]["withheld"] == then


def test_several_sealed_files_are_never_allowed_at_once(librarian, orders):
    estimate = offer(
        librarian, {f"{n}.md": f"SEGREDO DE JUSTIÇA\n\n{text}" for n, text in enumerate([LOAN, GIFT])}
    )
    data_of(submit(librarian, estimate, "start", allow_sealed=True))
    assert (orders[0].sources, orders[0].allow_sealed) == (("0.md", "1.md"), False)


def test_a_private_name_stays_private_when_it_is_numbered_and_costs_nothing(user, librarian, orders, model):
    user.configure('[privacy]\nprivate = ["*-sigiloso.md"]\n')
    user.drop("a-sigiloso.md", LOAN)
    estimate = offer(librarian, {"a-sigiloso.md": LEASE})
    assert (estimate.texts("notice")[0][:8], estimate.texts("number")[-1]) == ("Private:", "$0.00")
    assert data_of(submit(librarian, estimate, "start"))["sources"] == ["a-sigiloso (2).md"]
    assert (user.ingest()["withheld"]["a-sigiloso-2"], model.requests) == ("private", [])


def test_a_file_that_cannot_be_read_is_refused_with_its_cause_and_an_export_is_priced(user, librarian):
    refused = offer(librarian, {"livro.pdf": "%PDF-1.4"})
    assert (refused.texts("notice")[0].startswith("livro.pdf: "), refused.root.xpath("//button")) == (
        True,
        [],
    )

    priced = offer(librarian, {"suporte.csv": export(1, 2)}, conversations=True)
    assert (priced.texts("unverified")[0], priced.texts("number")[4]) == ("no key: stays pending", "2")
    assert "Cliente: Como pago a guia do tema2?" in priced.texts("sent")[0]
    data_of(submit(librarian, priced, "discard"))
    assert [path for path in user.vault.rglob("*") if path.is_file() and ".lastro" not in path.parts] == []


@pytest.mark.parametrize("name", ["", "..", "../a.md", "/tmp/a.md", "a\\b.md", "a\0.md", ".env"])
def test_a_name_is_never_a_path(user, name):
    with pytest.raises(InputError, match="plain name"):
        uploads.new_upload(Vault(load_settings(user.vault)), name)
    assert list(user.home.iterdir()) == []


@pytest.mark.parametrize("folder", ["..", "a/../..", ".uploads", "conversations", "a.md/b", "a\0", "a/" * 20])
def test_a_folder_is_never_outside_the_documents(user, folder):
    user.drop("a.md", LOAN)
    with pytest.raises(InputError, match=r"Choose another|another name"):
        folder_for(Vault(load_settings(user.vault)), folder)


def test_a_name_that_only_windows_can_hold_loses_its_middle(user, librarian):
    name = f"Parecer {'ação ' * 45}final.md"
    add(librarian, {name: LOAN})
    (stored,) = (path.name for path in user.sources.glob("*.md"))
    start, end = stored.split("…")
    assert (name.startswith(start), name.endswith(end), len(stored) > 150) == (True, True, True)
    assert states_of(settled(librarian)) == ["done"]
    with pytest.raises(InputError, match="too long"):
        folder_for(Vault(load_settings(user.vault)), name)
