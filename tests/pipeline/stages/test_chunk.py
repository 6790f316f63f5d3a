"""Which strategy cuts a source, and what the vault makes of each."""

import json

import pytest

from lastro.embedding.encoder import Encoder
from lastro.errors import ModelUnavailableError
from lastro.pipeline.stages.chunk import chunking_for
from lastro.settings import ChunkingSettings, Settings
from tests.user import LEASE, SMALL_CHUNKS, done, sentence

PROSE = " ".join(sentence(n) for n in range(14))


def manifest(user, slug):
    return json.loads((user.vault / "records" / "documents" / f"{slug}.json").read_text())


@pytest.mark.parametrize(
    ("glob", "matches"),
    [
        ("*.docx", True),
        ("LOCAÇÃO*", True),
        ("contratos/*", True),
        ("contratos/", True),
        ("sources/contratos/**/*.docx", True),
        ("contratos\\2024\\*", True),
        ("*contratos*", False),
        ("tratos/*", False),
        ("*.pdf", False),
    ],
)
def test_a_glob_matches_the_name_or_the_end_of_the_path(tmp_path, glob, matches):
    settings = Settings(vault=tmp_path, chunking=ChunkingSettings(sources={glob: "fixed", "*": "sentence"}))
    paths = ["sources/contratos/2024/Locac\u0327a\u0303o.docx"]
    assert chunking_for(settings, None, paths).strategy == ("fixed" if matches else "sentence")
    assert chunking_for(settings, "structural", paths).strategy == "structural"


def test_each_source_gets_its_strategy_and_check_accepts_the_overlap(user):
    sources = '[chunking.sources]\n"atas/*" = "fixed"\n"ensaio.txt" = "semantic"\n'
    user.configure(SMALL_CHUNKS + sources)
    minutes = user.drop("atas/ata.txt", PROSE)
    user.drop("ensaio.txt", PROSE)
    lease = user.drop("locacao.md", LEASE)
    user.ingest()

    assert {slug: status["strategy"] for slug, status in user.status().items()} == {
        "ata": "fixed",
        "ensaio": "semantic",
        "locacao": "auto",
    }
    chunks = manifest(user, "ata")["chunks"]
    assert chunks[1]["start"] < chunks[0]["end"]
    shown = user.run("chunk", minutes, "--json").lines
    assert [(c["start"], c["end"]) for c in shown] == [(c["start"], c["end"]) for c in chunks]
    assert user.check()["ok"]
    recorded = manifest(user, "locacao")
    assert recorded["cut_by"] == ["structural"]
    assert "2 clauses" in recorded["cut_because"]
    assert recorded["cut_because"] in user.run("chunk", lease).err

    user.configure(SMALL_CHUNKS + "fixed_overlap = 0.2\n" + sources)
    assert done(user.ingest())["chunk"] == 1


def test_semantic_embeds_again_only_round_an_edit(user, monkeypatch, embedded):
    source = user.drop("ensaio.txt", PROSE)
    user.ingest(source, "--strategy", "semantic")
    embedded.clear()
    windows, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: windows.extend(texts) or encode(self, texts))
    user.drop("ensaio.txt", PROSE.replace(sentence(7), sentence(99)))
    user.ingest()
    assert len(windows) - len(embedded) == 3


def test_semantic_without_its_model_still_indexes_and_says_what_it_did(user):
    user.configure(f'[embedding]\nmodel = "{user.home / "absent"}"\n')
    report = user.ingest(user.drop("ensaio.txt", f"{PROSE} Marco."), "--strategy", "semantic")
    assert any("Cut by `sentence`" in note for note in report["notes"])
    assert manifest(user, "ensaio")["cut_by"] == ["sentence"]
    assert user.find("Marco") == ["ensaio"]


def test_the_same_text_keeps_its_cuts_whether_or_not_the_model_is_there(user, monkeypatch):
    def absent(*_):
        raise ModelUnavailableError("No model.")

    def ingest(*flags, model):
        with monkeypatch.context() as patch:
            if not model:
                patch.setattr("lastro.pipeline.stages.chunk._vectors", absent)
            user.ingest(*flags)
        return manifest(user, "ensaio")["cut_by"]

    source = user.drop("ensaio.txt", PROSE)
    assert ingest("--strategy", "semantic", model=False) == ["sentence"]
    source.rename(source.with_stem("outro"))
    assert ingest(model=True) == ["sentence"]
    assert ingest("--force", model=True) == ["semantic"]
    user.chunk_files("ensaio")[0].unlink()
    assert ingest(model=False) == ["semantic"]
    user.check()


def test_another_model_leaves_semantic_cuts_as_they_are(user, two_models):
    user.configure(SMALL_CHUNKS)
    user.ingest(user.drop("ensaio.txt", PROSE), "--strategy", "semantic")
    before = manifest(user, "ensaio")
    assert (before["cut_by"], len(before["chunks"]) > 1) == (["semantic"], True)
    user.run("model", "switch", two_models[0])
    user.chunk_files("ensaio")[0].unlink()
    assert done(user.ingest())["chunk"] == 1
    assert [chunk["id"] for chunk in manifest(user, "ensaio")["chunks"]] == [
        c["id"] for c in before["chunks"]
    ]


def test_a_wrong_strategy_for_a_glob_is_refused_before_anything_is_written(user):
    user.configure('[chunking.sources]\n"*.pdf" = "magica"\n')
    assert 'chunking.sources."*.pdf": magica' in user.run("ingest", user.write("a.md", LEASE), code=2).err
    assert not user.files()
