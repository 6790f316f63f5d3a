"""Whatever a run overwrites or deletes, it first keeps, and it says so."""

import json
import os
import shutil

import pytest

from lastro.pipeline.review.corrections import Place, dismiss
from lastro.pipeline.review.flags import flags_of
from lastro.pipeline.sources.resemblance import has_other_parties, is_new_version
from lastro.settings import load_settings
from lastro.vault.documents import Document
from lastro.vault.vault import Vault
from tests.crashes.providers import Providers
from tests.pipeline.stages.conversations.replies import as_csv, chat, export
from tests.user import LEASE, SMALL_CHUNKS, book, done, edit, fields, sentence

NDA = """# Acordo de Confidencialidade

CLÁUSULA PRIMEIRA — DO OBJETO

As partes guardam sigilo sobre as fórmulas e os desenhos trocados durante a negociação.

CLÁUSULA SEGUNDA — DA VIGÊNCIA

O dever dura cinco anos, contados da última reunião.
"""


def records(*numbers, topic="a"):
    lines = ({"_id": n, "text": f"O registro{n}{topic} diz. {sentence(f'{topic}{n}')}"} for n in numbers)
    return "".join(json.dumps(line) + "\n" for line in lines)


def said(report):
    return " ".join(report["notes"])


def versions(user, slug):
    listed = user.run("versions", slug, "--json").json["versions"]
    return [((user.vault / each["path"]).read_text(), each["in_use"]) for each in listed]


@pytest.fixture
def calls(user, monkeypatch):
    """The questions that the LLMs have answered."""
    user.configure(SMALL_CHUNKS)
    with Providers(0) as providers:
        for name, value in providers.variables.items():
            monkeypatch.setenv(name, value)
        yield providers.answered


def test_an_unrelated_file_at_a_used_path_is_another_document_and_each_keeps_its_versions(user):
    path = user.write("Downloads/documento.md", LEASE)
    user.ingest(path, "--no-enrich")
    path.write_text(NDA)
    assert "is not a version of documento" in said(user.ingest(path))

    path.write_text(LEASE.replace("três", "seis").replace("Locação", "Locação Revisto"))
    assert "`lastro restore documento 1`" in said(user.ingest(path))

    status = user.status()
    assert {slug: each["title"] for slug, each in status.items()} == {
        "documento": "Contrato de Locação Revisto",
        "documento-2": "Acordo de Confidencialidade",
    }
    assert status["documento-2"]["stages"]["enrich"] == "off"
    assert (user.find("seis"), user.find("fórmulas")) == (["documento"], ["documento-2"])
    assert versions(user, "documento") == [(LEASE, False), (path.read_text(), True)]
    assert done(user.ingest()) == {}
    kept = sum(each.stat().st_size for each in (user.vault / "versions").iterdir())
    assert (
        user.run("status", "--json").json["versions_bytes"]
        == kept
        == len((LEASE + NDA).encode()) + path.stat().st_size
    )


def test_a_title_that_a_person_chose_outlasts_a_new_version(user):
    path = user.drop("c.md", LEASE)
    user.ingest(path, "--title", "Contrato de Locação")
    edit(path, "# Contrato de Locação", "# Minuta")
    user.ingest()
    assert user.status()["c"]["title"] == "Contrato de Locação"


MARIANA = "Mariana Teixeira Campos, CPF 529.982.247-25"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (MARIANA, "Otávio Brandão Lima, CPF 111.444.777-35", True),
        (MARIANA, MARIANA.replace("-25", "-26").replace("Teixeira", "Teixiera"), False),
        (MARIANA.replace(" Teixeira", ""), MARIANA, False),
        (MARIANA, f"{MARIANA}. FIADOR: Otávio Brandão Lima", False),
        ("a definir", MARIANA, False),
        (
            f"{MARIANA}, da Comarca de Campinas, pelo Índice IPCA",
            f"{MARIANA}, da Comarca de Sorocaba, pelo Índice IGPM",
            False,
        ),
        ("JOSÉ DA SILVA, brasileiro", "JOSÉ DA SILVA FILHO, brasileiro", True),
        ("Padaria Aurora Ltda., com sede aqui", "Oficina Central ME, com sede aqui", True),
        ("Kenji Watanabe, japonês", "Wolfgang Schmitz, alemão", True),
    ],
)
def test_a_template_filled_in_for_someone_else_has_other_parties(first, second, expected):
    for form in ("LOCATÁRIO: {}.\n\n" + LEASE * 30, LEASE * 30 + "\nLOCATÁRIO: {}.\n"):
        assert is_new_version(form.format(first), form.format(second))
        assert has_other_parties(form.format(first), form.format(second)) == expected


def test_two_files_that_change_places_keep_their_documents_and_a_new_guarantor_is_a_version(user):
    landlord = "LOCADOR: Otávio Brandão Lima, CPF 111.444.777-35"
    parties = f"LOCATÁRIA: {MARIANA}.\n\n{landlord}.\n\nFIADOR: Raul Nunes.\n\n"
    one, other = user.drop("a.md", parties + LEASE), user.drop("b.md", LEASE)
    user.ingest()
    edit(user.chunk_files("a")[0], "tags: []", "tags: [acordo]")
    one.write_text(LEASE), other.write_text(parties + LEASE)

    report = user.ingest()
    edit(other, "Raul Nunes", "Célia Prado")
    user.ingest()

    assert (report["deleted"], "kept:" in said(report)) == ([], False)
    assert {slug: each["source"] for slug, each in user.status().items()} == {"a": "b.md", "b": "a.md"}
    assert user.find("Célia", "--filter", "tags=acordo") == ["a"]


def test_a_replacement_of_another_name_stays_in_the_folder_and_says_what_it_displaces(user):
    user.drop("cliente/a.md", LEASE)
    user.ingest()
    signed = user.write("Downloads/assinado.txt", f"{LEASE}\nAssinado.\n")
    for flags in (["--dry-run"], []):
        notes = said(user.ingest(signed, "--replace", "a", *flags))
        assert "sources/cliente/assinado.txt replaces sources/cliente/a.md" in notes
        assert "new version" in notes

    user.run("restore", "a")
    assert [path.name for path in (user.sources / "cliente").iterdir()] == ["a.md"]


def test_a_file_saved_over_another_in_sources_deletes_it_and_it_can_be_restored_beside(user):
    path = user.drop("documento.md", LEASE)
    user.ingest()
    edit(user.chunk_files("documento")[0], "tags: []", "tags: [galpão]")
    path.write_text(NDA)

    assert user.ingest("--dry-run")["deleted"] == user.ingest()["deleted"] == ["documento"]
    assert user.run("status", "--json").json["deleted"] == ["documento"]
    user.run("restore", "documento")

    assert (user.find("bicicletas"), user.find("fórmulas")) == (["documento"], ["documento-2"])
    assert fields(user.chunk_files("documento")[0])["tags"] == ["galpão"]
    assert (user.check()["kept_aside"], done(user.ingest())) == ([], {})


@pytest.mark.parametrize("ingested_between", [False, True])
def test_a_clause_added_to_the_copy_outlasts_the_unchanged_original(user, ingested_between):
    original = user.write("casa/c.md", LEASE)
    user.ingest(original)
    mine = user.drop("c.md", f"{LEASE}\nCLÁUSULA TERCEIRA — DO FORO\n\nVale a arbitragem.\n").read_text()
    if ingested_between:
        user.ingest()

    assert "sources/c.md is newer" in said(user.ingest(original))
    assert ((user.sources / "c.md").read_text(), user.find("arbitragem")) == (mine, ["c"])

    edit(original, "três", "seis")
    assert "your changes to sources/c.md are kept" in said(user.ingest(original))
    assert versions(user, "c") == [(LEASE, False), (mine, False), (original.read_text(), True)]

    user.run("restore", "c")
    user.ingest(original)
    assert user.find("arbitragem") == ["c"]
    user.ingest(original, "--replace", "c")
    assert user.find("arbitragem") == []


@pytest.mark.parametrize("way", ["in sources", "outside", "over two runs"])
def test_a_file_renamed_and_edited_keeps_its_id_choices_corrections_and_paid_results(user, calls, way):
    folder = "casa" if way == "outside" else "vault/sources"
    old = user.write(f"{folder}/minuta.md", book(5))
    user.ingest(old, "--title", "A minha minuta", "--no-coverage")
    first, _, third, *_ = user.chunk_files("minuta")
    edit(first, "marco0", "usucapião")
    edit(third, "tags: []", "# conferido\ntags: [revisto]")
    user.ingest()
    old.unlink()
    if way == "over two runs":
        assert user.ingest()["deleted"] == ["minuta"]
    new = user.write(f"{folder}/minuta_v2.md", book(5).replace("marco2 abre", "marco2 sempre abre"))
    calls.clear()

    named = [new] if way == "outside" else []
    estimate = user.ingest(*named, "--dry-run")
    report = user.ingest(*named)

    assert (report["deleted"], estimate["deleted"], len(calls)) == ([], [], 1)
    assert (estimate["documents"], estimate["estimates"]["enrich"]["calls"]) == (["minuta"], 1)
    ((slug, status),) = user.status().items()
    assert (slug, status["title"], status["source"]) == ("minuta", "A minha minuta", "minuta_v2.md")
    assert user.find("usucapião") == user.find("sempre", "--filter", "tags=revisto") == ["minuta"]
    assert "# conferido\n" in user.chunk_files("minuta")[2].read_text()
    assert [path.name for path in user.sources.iterdir()] == ["minuta_v2.md"]
    assert user.check()["kept_aside"] == []


def test_no_fields_are_said_to_be_kept_where_only_the_text_was_edited(user, calls):
    path = user.drop("manual.md", book(3))
    user.ingest()
    edit(user.chunk_files("manual")[1], "marco1", "usucapião")
    user.ingest()
    path.write_text(book(3).replace("marco1", "evicção"))
    notes = said(user.ingest())
    assert ("is kept aside" in notes, "keeps the fields" in notes) == (True, False)


def test_a_changed_chunk_keeps_corrected_fields_and_its_edited_text_returns_with_its_version(user, calls):
    cited = book(3).replace("O marco1", "Pela Súmula 900 do STJ, o marco1")
    path = user.drop("manual.md", cited)
    user.ingest()
    chunk = user.chunk_files("manual")[1]
    (citation,) = fields(chunk)["citacoes_invalidas"]
    edit(chunk, "tags: []", f"tags: [revisto]\nalertas_dispensados: ['{citation}']")
    edit(chunk, "marco1", "usucapião")
    user.ingest()

    path.write_text(cited.replace("marco1", "evicção").replace("# Manual", "# Manual Novo"))
    calls.clear()
    notes = said(user.ingest())
    assert "keeps the fields that you corrected" in notes
    assert f"your edit of {chunk.name} is kept aside" in notes
    assert (fields(chunk)["tags"], "citacoes_invalidas" in fields(chunk)) == (["revisto"], False)
    assert not any("marco2" in question for question in calls)

    calls.clear()
    user.run("restore", "manual", 1)
    user.ingest()
    assert (calls, user.find("usucapião"), path.read_text()) == ([], ["manual"], cited)
    assert (user.check()["kept_aside"], user.status()["manual"]["title"]) == ([], "Manual")


def test_two_corrected_chunks_that_become_one_both_keep_their_tags(user):
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(2))
    user.ingest()
    for tag, chunk in zip("ab", user.chunk_files("manual"), strict=True):
        edit(chunk, "tags: []", f"tags: [{tag}]\nrevisor: {tag}")
    user.configure("")

    report = user.ingest()

    (chunk,) = user.chunk_files("manual")
    (kept,) = user.check()["kept_aside"]
    assert (sorted(fields(chunk)["tags"]), kept in said(report)) == (["a", "b"], True)
    assert {fields(chunk)["revisor"], fields(user.vault / kept)["revisor"]} == {"a", "b"}


@pytest.mark.parametrize("how", ["broken link", "link to a bare mount point", "bare mount point"])
def test_a_folder_that_is_unavailable_changes_nothing(user, calls, how):
    share = user.home / "rede"
    for name, text in {"pasta/a.md": LEASE, "conversas/s.csv": export(1)}.items():
        user.write(f"rede/{name}", text)
    user.drop("b.md", NDA)
    places = {
        share / "pasta": user.sources / "pasta",
        share / "conversas": user.sources / "conversations/rede",
    }
    for folder, place in places.items():
        place.parent.mkdir(exist_ok=True)
        place.symlink_to(folder) if "link" in how else folder.rename(place)
    user.ingest()
    for place in places.values():
        shutil.rmtree(real := place.resolve())
        if "mount" in how:
            real.mkdir()
            os.utime(real, (0, 0))
    before = user.files()

    failures = user.ingest("--allow-deletions", code=1)["failures"]

    assert [each.partition(":")[0] for each in failures] == list(map(str, places.values()))
    assert (user.files(), user.find("bicicletas")) == (before, ["a"])


def test_a_file_that_loses_most_of_its_records_needs_consent_and_can_be_restored(user):
    path = user.write("casa/r.jsonl", records(*range(8)))
    user.ingest(path, "--no-enrich")
    path.write_text(records(0, 1))
    gone = [f"r-{n}" for n in range(2, 8)]

    assert "lacks 6 of the 8 records" in user.run("ingest", path, code=1).err
    assert (len(user.status()), (user.sources / "r.jsonl").read_text()) == (8, records(*range(8)))
    assert (
        f"would delete   {', '.join(gone)}" in user.run("ingest", path, "--allow-deletions", "--dry-run").out
    )
    assert user.ingest(path, "--allow-deletions")["deleted"] == gone

    user.run("restore", "r-5")
    assert list(user.status()) == [f"r-{n}" for n in range(8)]

    (user.sources / "r.jsonl").unlink()
    assert "8 of its 8 documents are gone" in user.run("ingest", code=1).err
    user.drop("novo.jsonl", records(*range(9)))
    user.ingest()
    status = user.status()
    assert (len(status), "r-7" in status, status["novo-8"]["stages"]["enrich"]) == (9, True, "off")


def test_other_records_under_the_same_ids_are_another_file_and_appending_keeps_one_version(user):
    path = user.write("casa/r.jsonl", records(1, 2))
    user.ingest(path)
    path.write_text(records(1, 2, 3))
    user.ingest(path)
    path.write_text(records(1, 2, topic="b"))
    user.ingest(path)

    assert (user.find("registro1a"), user.find("registro1b")) == (["r-1"], ["r-1-2"])
    assert versions(user, "r-3") == [(records(1, 2, 3), True)]


def test_next_months_export_at_the_same_path_leaves_last_months_conversations(user, calls):
    path = user.write("Downloads/atendimentos.csv", export(1, 2))
    user.run("conversations", path)
    path.write_text(export(3, 4))
    assert "Both stay" in user.run("conversations", path).out
    path.write_text(as_csv([f"{chat(3)}\nCliente: Obrigada, consegui pagar."]))
    user.run("conversations", path)

    names = [[slug.partition("--")[0] for slug in user.find(f"tema{n}")] for n in (1, 2, 3, 4)]
    assert names == [["atendimentos"], ["atendimentos"], ["atendimentos-2"], []]
    calls.clear()
    user.run("restore", "atendimentos-2")
    assert (len(user.find("tema4")), calls) == (1, [])
    user.check()


def test_an_export_is_guarded_followed_and_brought_back_with_its_edits(user, calls):
    user.configure("[coverage]\nenabled = false\n")
    path = user.drop("conversations/s.csv", export(*range(8)))
    user.ingest()
    edit(next((user.vault / "knowledge_base_rag/s/linha_008").glob("00*")), "no portal", "na lotérica")
    path.write_text(export(0, 1))
    assert "lacks 6 of the 8 conversations" in user.run("ingest", code=1).err
    planned = user.ingest("--dry-run", "--allow-deletions")["deleted"]
    assert (user.ingest("--allow-deletions")["deleted"], len(planned)) == (planned, 6)

    path.unlink()
    user.drop("conversations/outro.csv", export(*range(9)))
    calls.clear()
    assert user.ingest()["deleted"] == []

    (slug,) = user.find("lotérica")
    assert (slug.startswith("s--"), len(calls), user.check()["kept_aside"]) == (True, 1, [])


def test_a_source_that_was_never_kept_leaves_its_text_as_a_version(user):
    """As in a vault of the first format, whose file is saved over before any run of this one."""
    path = user.drop("c.md", LEASE)
    user.ingest()
    for folder in ("versions", "records/versions"):
        shutil.rmtree(user.vault / folder)
    edit(path, "três", "seis")
    user.ingest()

    user.run("restore", "c")
    assert (user.find("três"), user.find("seis")) == (["c"], [])


def test_an_adopted_book_keeps_the_files_that_a_new_version_replaces(user):
    def shelf(text):
        user.write("antigo/livro/_INDEX.md", "# Livro\n")
        return user.write("antigo/livro/001-a.md", f"---\nchunk_numero: 1\n---\n\n{text}").parent

    user.ingest(shelf(LEASE))
    folder = shelf(LEASE.replace("três", "seis"))
    assert "`lastro restore livro 1`" in said(user.ingest(folder))
    user.run("restore", "livro")
    user.ingest(folder)
    user.ingest(shelf(NDA))

    assert [user.find(word) for word in ("três", "seis", "fórmulas")] == [["livro"], [], ["livro-2"]]
    user.check()


def test_asking_for_what_was_not_kept_is_a_usage_error(user):
    user.drop("locacao.md", LEASE)
    user.ingest()
    assert "Did you mean locacao?" in user.run("versions", "locaco", code=2).err
    assert "no earlier version" in user.run("restore", "locacao", code=2).err
    assert "no version 7" in user.run("restore", "locacao", 7, code=2).err
    assert "no such document" in user.run("ingest", user.write("x.md", NDA), "--replace", "y", code=2).err


def test_a_dismissed_claim_stays_dismissed_in_the_chunk_that_succeeds_its_own(user, calls):
    def flags():
        document = Document(vault := Vault(settings), vault.manifest("c"))
        return [flag for flag in flags_of(settings, document)[0] if "fiador" in flag.subject]

    path = user.drop("c.md", f"{LEASE}\nO fiador responde, salvo renúncia.\n")
    user.configure("")
    user.ingest()
    settings = load_settings(user.vault)
    (flag,) = flags()
    dismiss(settings, Place("c", flag.chunk), flag.keys, True, None)

    edit(path, "três", "seis")
    user.ingest()

    (later,) = flags()
    assert (later.chunk != flag.chunk, later.dismissed) == (True, True)
    dismiss(settings, Place("c", later.chunk), later.keys, False, None)
    assert not flags()[0].dismissed
