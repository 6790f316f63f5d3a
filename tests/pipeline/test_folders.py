import io
import unicodedata
import zipfile

import pytest

import lastro
from lastro.pipeline.views import points
from lastro.stores.contract import IN_FOLDERS
from tests.llm.server import LlmServer
from tests.pipeline.stages.conversations.replies import export, pairs_for
from tests.user import LEASE, book, done

FIELDS = """
[metadata]
filters = ["Número do Caso"]
[metadata.sources."clientes"]
cliente = "Diversos"
[metadata.sources.'Clientes\\Acme\\']
cliente = "Acme Ltda"
ano = 2020
[metadata.sources."clientes/acme/c.md"]
cliente = ["Acme Ltda", "Construções Beta"]
"""


def listed(user, folders=None, **filters):
    with lastro.Index(user.vault, folders=folders) as index:
        return [each.document for each in index.documents(filters=filters).documents]


def test_a_folder_is_found_however_it_is_typed_and_wherever_its_files_came_from(user):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("peças/b.md", book(1, "B"))
    user.drop(unicodedata.normalize("NFD", "Ações/a.md"), book(1, "A"))
    user.drop("Ações/autos.zip", archive.getvalue())
    user.drop("Ações/livro/001-um.md", "---\nlivro_titulo: Livro\nchunk_numero: 1\n---\nA posse se prova.")
    user.drop("acme/c.md", "---\nfolder: Ações\nin_folders: [Ações]\n---\n" + book(1, "C"))
    user.drop("ACME/d.md", book(1, "D"))
    user.write("fora/beta/e.md", book(1, "E"))
    user.write("fora/beta/2024/g.md", book(1, "G"))
    user.write("fora/f.md", book(1, "F"))
    user.ingest(user.sources, user.home / "fora")

    for typed in "Ações", "acoes/", "sources\\AÇÕES", str(user.sources / "Ações"):
        assert listed(user, folder=typed) == ["a", "autos-b", "livro"], typed
    assert listed(user, folder="Ações/autos.zip/peças") == ["autos-b"]
    assert listed(user, folder="beta") == ["e", "g"]
    if (user.sources / "acme/d.md").exists():
        return  # this disk ignores case
    assert (listed(user, folder="acme"), listed(user, ["ACME"])) == (["c"], ["d"])


def test_a_file_saved_for_two_clients_follows_each_of_their_folders_with_no_embedding(user, monkeypatch):
    for client in "acme", "beta":
        user.drop(f"{client}/locacao.md", LEASE)
    user.ingest()
    assert (listed(user, ["acme"]), listed(user, ["beta"])) == (["locacao"], ["locacao-2"])

    (user.sources / "acme").rename(user.sources / "zeta")
    assert "embed" not in done(user.ingest())
    assert [listed(user, [each]) for each in ("acme", "beta", "zeta")] == [[], ["locacao-2"], ["locacao"]]

    (user.sources / "zeta/locacao.md").unlink()
    user.ingest("--allow-deletions")
    assert (listed(user, ["zeta"]), user.find("bicicletas", "--filter", "folder=beta")) == ([], ["locacao-2"])


def test_points_stored_with_no_folders_are_in_no_limited_view_until_the_next_run(user, monkeypatch):
    user.drop("acme/locacao.md", LEASE)
    with monkeypatch.context() as older:
        older.setattr(points, "IN_FOLDERS", "unknown_then")
        user.ingest()
    (user.vault / ".lastro/state.sqlite").unlink()  # as an upgrade voids it
    assert not any(IN_FOLDERS in payload for payload in user.points().values())
    assert (listed(user), listed(user, ["acme"])) == (["locacao"], [])

    assert done(user.ingest()) == {"load_qdrant": 1}
    assert listed(user, ["acme"]) == ["locacao"]


def test_chats_follow_their_folder_for_free_and_the_index_never_holds_its_name(user, monkeypatch):
    user.configure("[coverage]\nenabled = false")
    user.drop("conversations/Conceição/2024/suporte.csv", export(1))
    with LlmServer(pairs_for) as server:
        for variable, value in server.environment("openai").items():
            monkeypatch.setenv(variable, value)
        user.ingest()
        assert listed(user, ["conversations/Conceição"]) == listed(user, folder="conversations") != []
        assert "Concei" not in str(user.points())

        (user.sources / "conversations/Conceição").rename(user.sources / "conversations/beta")
        user.ingest()
        assert len(server.requests) == 1
    assert (listed(user, ["conversations/Conceição"]), len(listed(user, folder="conversations/beta"))) == (
        [],
        1,
    )


def test_a_copy_from_outside_is_never_put_by_chance_in_a_folder_that_a_key_sees(user):
    user.drop("contrato.md", book(1, "A"))
    (user.sources / "leis").mkdir()
    user.run("keys", "add", "acme", "--folder", "leis")
    user.ingest(user.write("downloads/leis/contrato.md", LEASE))
    user.write("beta/leis/acordo.md", book(1, "B"))
    user.ingest(user.home / "beta")
    assert (len(listed(user)), listed(user, ["leis"])) == (2, [])


def test_a_named_field_comes_from_the_frontmatter_or_else_from_the_deepest_path(user):
    user.drop("clientes/acme/a.md", "---\ntags: []\nNúmero do caso: 12\n---\n" + book(1, "A"))
    user.drop("clientes/acme/b.md", "---\nCliente: CONSTRUÇÕES BETA\nano: 1999\n---\n" + book(1, "B"))
    user.drop("clientes/acme/c.md", '---\nnumero_do_caso: "12"\n---\n' + book(1, "C"))
    user.drop("clientes/d.md", book(1, "D"))
    user.ingest()
    assert "metadata.filters" in user.run("search", "prazo", "--filter", "cliente=x", code=2).err

    user.configure(FIELDS)
    assert "embed" not in done(user.ingest())

    assert listed(user, cliente="acme ltda") == listed(user, ano=2020) == ["a", "c"]
    assert listed(user, cliente="construcoes beta") == ["b", "c"]
    assert listed(user, numero_do_caso=12) == listed(user, **{"Número do Caso": "12"}) == ["a", "c"]
    assert user.find("marco0", "--filter", "cliente=Diversos") == ["d"]
    assert listed(user, cliente="Construções Beta", numero_do_caso=12) == ["c"]
    user.run("rebuild")
    with lastro.Index(user.vault, folders="clientes/acme") as index:
        assert set(index.facets()["cliente"]) == {"Acme Ltda", "Construções Beta", "CONSTRUÇÕES BETA"}
    assert user.check()["problems"] == []


def test_a_field_cannot_take_a_name_that_lastro_writes(user):
    user.configure('[metadata]\nfilters = ["Title"]')
    with pytest.raises(lastro.UsageError, match="`title` is a field that Lastro itself writes"):
        lastro.Index(user.vault)
