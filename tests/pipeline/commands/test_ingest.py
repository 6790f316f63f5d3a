import json
import shutil

import pytest

from tests.user import LEASE, SAMPLES, SMALL_CHUNKS, User, book, done, fields

EVERY_STAGE = {"read": 1, "chunk": 1, "verify": 1, "embed": 1, "load_qdrant": 1, "load_graph": 1}


def test_a_hit_names_its_document_and_place_and_points_into_the_text(user):
    source = user.write("in/locacao.md", LEASE)
    assert done(user.ingest(source)) == EVERY_STAGE

    hit = user.search("multa por sair antes do prazo")[0]

    assert (hit["document"], hit["source"]) == ("locacao", "locacao.md")
    assert "SEGUNDA" in hit["title"]
    assert "bicicletas" not in hit["text"]
    assert user.run("text", source).out[hit["start"] : hit["end"]] == hit["text"]
    assert hit["metadata"]["livro_titulo"] == "Contrato de Locação"


def test_the_vault_gets_a_copy_the_full_text_an_index_and_chunk_files(user):
    source = user.write("in/locacao.md", LEASE)
    user.ingest(source, "--author", "Imobiliária")

    folder = user.vault / "chunks" / "locacao"
    (chunk,) = user.chunk_files("locacao")
    assert (user.sources / "locacao.md").read_text() == LEASE
    assert (folder / "_RAW_FULL.md").read_text() == user.run("text", source).out
    assert chunk.name.startswith("001-")
    assert chunk.name in (folder / "_INDEX.md").read_text()
    assert (
        fields(chunk).items()
        >= {
            "tipo": "contrato",
            "livro_arquivo_original": "locacao.md",
            "chunk_numero": 1,
            "chunk_total": 1,
            "autor": "Imobiliária",
            "tags": [],
            "status_enriquecimento": "pendente",
        }.items()
    )


def test_the_samples_ingest_whole_and_a_pdf_hit_has_its_pages(user):
    user.ingest(SAMPLES)
    (pdf,) = SAMPLES.glob("*.pdf")

    assert user.check()["documents"] == 3
    hits = user.search("prazo", "--filter", f"source={pdf.name}")
    assert hits
    assert all(hit["pages"] for hit in hits)


def test_a_rerun_does_nothing_and_changes_nothing(user, embedded):
    source = user.write("in/locacao.md", LEASE)
    user.ingest(source)
    before = user.files()
    embedded.clear()

    assert done(user.ingest(source)) == done(user.ingest()) == {}
    assert done(user.ingest("--force")) == EVERY_STAGE
    assert (user.files(), embedded) == (before, [])


def test_two_fresh_vaults_get_the_same_files_and_ids(user, tmp_path):
    other = User(tmp_path / "other")
    for each in (user, other):
        each.drop("manual.md", book(6))
        each.ingest()

    assert user.files() == other.files()
    assert user.points() == other.points()


def test_what_a_source_lost_remains_only_in_its_kept_version(user):
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(40))
    user.ingest()
    assert len(user.chunk_files("manual")) == 40

    user.drop("manual.md", book(25))
    user.ingest()

    assert len(user.chunk_files("manual")) == 25
    assert len({payload["chunk_id"] for payload in user.points().values()}) == 25
    assert {name.split("/")[0] for name, content in user.files().items() if b"marco30" in content} == {
        "versions"
    }
    assert (user.find("marco30"), user.find("marco24")) == ([], ["manual"])


def test_an_insertion_renumbers_the_chunks_but_embeds_only_what_it_touches(user, embedded):
    user.configure(SMALL_CHUNKS)
    user.drop("manual.md", book(12))
    user.ingest()
    before = {
        fields(path)["knowledge_id"]: fields(path)["chunk_numero"] for path in user.chunk_files("manual")
    }
    embedded.clear()

    preface = "## Apresentação\n\n" + "Este manual trata de garantias e de prazos. " * 9
    user.drop("manual.md", book(12).replace("## Capítulo 1 ", f"{preface}\n\n## Capítulo 1 "))
    user.ingest()

    after = {
        fields(path)["knowledge_id"]: fields(path)["chunk_numero"] for path in user.chunk_files("manual")
    }
    kept = before.keys() & after.keys()
    assert len(kept) == 11
    assert all(after[key] == before[key] + 1 for key in kept)
    new = [
        path.read_text() for path in user.chunk_files("manual") if fields(path)["knowledge_id"] not in kept
    ]
    assert any("Este manual trata" in text for text in embedded)
    assert all(text.partition("\n")[2] in "".join(new) for text in embedded)
    user.check()


def test_choices_hold_in_later_runs_until_others_are_made(user):
    source = user.drop("a.md", LEASE)
    user.ingest(source, "--title", "Galpão", "--author", "Jurídico", "--strategy", "structural")
    user.drop("a.md", LEASE.replace("# Contrato de Locação", "# Outro Contrato"))
    user.ingest()
    assert (user.status()["a"]["title"], user.status()["a"]["author"]) == ("Galpão", "Jurídico")

    user.ingest(source, "--title", "Depósito")
    assert "Depósito" in user.search("bicicletas")[0]["metadata"]["prefix"]


def test_a_title_for_many_files_is_refused(user):
    for name in "ab":
        user.write(f"in/{name}.md", LEASE)
    assert "one source" in user.run("ingest", user.home / "in", "--title", "X", code=2).err


def test_bad_files_are_named_and_the_rest_goes_on(user):
    user.write("in/bom.md", LEASE)
    bad = {
        "vazio.txt": b"",
        "cortado.pdf": b"%PDF-1.7\n1 0 obj",
        "falso.docx": b"\x89PNG\r\n",
        "velho.doc": b"x",
    }
    for name, content in bad.items():
        user.write(f"in/{name}", content)
    for litter in ("~$bom.docx", ".DS_Store", ".git/notas.md"):
        user.write(f"in/{litter}", b"\0")
    user.write("in/capa.psd", b"8BPS")

    report = user.ingest(user.home / "in", user.home / "ausente.pdf", code=1)

    assert len(report["failures"]) == len(bad) + 1
    assert all(name in " ".join(report["failures"]) for name in [*bad, "ausente.pdf"])
    assert "capa.psd" in " ".join(report["notes"])
    assert [path.name for path in user.sources.iterdir()] == ["bom.md"]
    assert user.find("bicicletas") == ["bom"]


def test_an_update_that_cannot_be_read_leaves_the_old_version(user):
    source = user.write("in/locacao.md", LEASE)
    user.ingest(source)
    source.write_text("")

    user.ingest(source, code=1)

    assert user.find("bicicletas") == ["locacao"]
    assert (user.sources / "locacao.md").read_text() == LEASE


def test_a_folder_that_holds_the_vault_does_not_feed_it_its_own_files(user):
    user.write("a.md", LEASE)
    user.ingest(user.home)
    user.ingest(user.home)
    user.ingest(user.vault)
    assert list(user.status()) == ["a"]


def records(*texts):
    return "".join(json.dumps({"_id": key, "text": text, "tema": "x"}) + "\n" for key, text in texts)


def test_each_json_line_is_a_document_that_follows_its_line(user):
    user.drop("faq.jsonl", records(("A/1", "Não."), ("a-1", "Sim, com procuração."), (7, "Só no cartório.")))
    user.ingest()
    assert user.search("procuração")[0]["metadata"].items() >= {"_id": "a-1", "tema": "x"}.items()
    assert len(user.status()) == 3

    user.drop("faq.jsonl", records((7, "Só no cartório."), ("a-1", "Sim, com alvará.")))
    report = user.ingest()

    assert (done(report)["chunk"], report["deleted"]) == (1, ["faq-a-1"])
    assert (user.find("procuração"), user.find("alvará")) == ([], ["faq-a-1-2"])
    user.check()


def test_a_broken_json_line_fails_each_time_and_deletes_nothing(user):
    user.drop("faq.jsonl", records(("a", "Só no cartório."), ("b", "Com alvará.")))
    user.ingest()
    user.drop("faq.jsonl", records(("a", "Só no cartório.")) + '{"_id": "b", \n')

    for _ in range(2):
        assert "line 2" in user.ingest(code=1)["failures"][0]
    assert user.find("alvará") == ["faq-b"]


@pytest.mark.parametrize("command", ["rebuild", "ingest"])
def test_the_index_comes_back_when_the_derived_folder_is_deleted(user, command):
    user.drop("manual.md", book(5))
    user.ingest()
    points, files = user.points(), user.files()
    shutil.rmtree(user.vault / ".lastro")
    user.check(code=1)

    user.run(command)

    assert (user.points(), user.files()) == (points, files)


def test_a_vault_of_a_newer_format_is_refused_untouched(user):
    user.drop("a.md", LEASE)
    user.write("vault/records/vault.json", '{"format": 99}')
    before = sorted(user.vault.rglob("*"))

    assert "Upgrade" in user.run("ingest", code=2).err
    assert sorted(user.vault.rglob("*")) == before


def test_another_model_is_refused_with_the_cure_and_a_mistyped_one_costs_no_index(user):
    user.drop("a.md", LEASE)
    user.ingest()
    (user.home / "empty").mkdir()
    user.configure(f'[embedding]\nmodel = "{user.home / "empty"}"')

    for command in (["ingest"], ["search", "prazo"], ["check"]):
        assert "lastro rebuild" in user.run(*command, code=2).err
    assert user.run("rebuild", code=None).code != 0

    user.configure("")
    assert user.find("bicicletas") == ["a"]


def test_a_stray_chunk_file_in_sources_hides_no_other_file(user):
    user.drop("001-nota.md", "---\nknowledge_id: nota\nchunk_numero: 1\n---\n\nA anticrese é rara.")
    user.drop("locacao.md", LEASE)
    assert user.ingest()["documents"] == ["001-nota", "locacao"]
