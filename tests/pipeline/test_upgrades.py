"""What a newer reader or chunker may do to documents that have not changed."""

import json
from dataclasses import replace

import pytest

from lastro.chunking import auto, strategies
from lastro.model import PageStart, Text
from lastro.pipeline.engine import state
from lastro.pipeline.sources import source_file
from lastro.pipeline.stages.read import manifests
from lastro.pipeline.stages.read import source as read
from lastro.reading import read_file
from lastro.reading.pdf import ocr_available
from tests.chunking.test_headnotes import HEADNOTE
from tests.reading.pdf.files import LEASE, SURETY, pdf, prose, scan


@pytest.mark.skipif(not ocr_available(), reason="Tesseract with Portuguese is not installed")
@pytest.mark.parametrize("has_codes", [True, False])
def test_what_ocr_has_read_outlives_a_new_reader_and_the_loss_of_tesseract(
    user, monkeypatch, tmp_path, has_codes
):
    user.drop("misto.pdf", pdf(prose(100, LEASE), scan(prose(100, SURETY))))
    user.ingest()
    if not has_codes:
        manifest = json.loads((path := user.vault / "records/documents/misto.json").read_bytes())
        del manifest["extraction"]["warning_codes"]
        path.write_text(json.dumps(manifest))
    text = user.files()["chunks/misto/_RAW_FULL.md"]
    monkeypatch.setattr(read, "READER_VERSION", read.READER_VERSION + 1)
    monkeypatch.setenv("PATH", str(tmp_path))

    user.ingest()
    assert "the earlier reading stays" in str(user.ingest("--force", code=1))
    assert user.files()["chunks/misto/_RAW_FULL.md"] == text


def test_a_text_that_is_read_anew_gets_its_title_anew_unless_a_person_chose_it(user, monkeypatch):
    def misread(*arguments):
        for text in read_file(*arguments):
            yield replace(text, body=f"# VOTO VOTO\n\n{text.body}", title="VOTO VOTO")

    with monkeypatch.context() as older:
        older.setattr(source_file, "read_file", misread)
        older.setattr(manifests, "READER_VERSION", 1)
        older.setattr(state, "installation", lambda: "older")
        user.ingest(user.drop("minuta.txt", LEASE))
        user.ingest(user.drop("outra.txt", SURETY), "--title", "Fiança")
    user.ingest()
    assert [document["title"] for document in user.status().values()] == ["minuta", "Fiança"]


def test_citations_follow_units_that_change_within_the_same_chunk(user, monkeypatch):
    user.drop("ementa.md", f"{HEADNOTE} Aplica-se o art. 584 do Código Civil.")
    with monkeypatch.context() as older:
        older.setattr(auto, "with_headnotes_whole", tuple)
        older.setattr(strategies, "LAST_CHANGED", {})
        older.setattr(state, "installation", lambda: "older")
        user.ingest()
    user.ingest()

    [hit] = user.search("galpão", "--filter", "cites=lei-10406:art-584")
    assert "CASO EM EXAME" in hit["text"]
    user.check()


def test_the_old_text_of_a_file_that_is_now_refused_is_marked_everywhere(user, monkeypatch):
    def lenient(*_):
        yield Text(LEASE, (PageStart(0, 1),))

    with monkeypatch.context() as older:
        older.setattr(source_file, "read_file", lenient)
        older.setattr(manifests, "READER_VERSION", 1)
        older.setattr(state, "installation", lambda: "older")
        user.ingest(user.drop("minuta.pdf", pdf(prose(100, LEASE))[:-200]))
    assert "stays in the index" in str(user.ingest(code=1))
    assert "can no longer be read" in str(user.status()["minuta"]["warnings"])
    assert [hit["metadata"]["doubtful_pages"] for hit in user.search("locatário")] == [[1]]


def test_a_file_that_was_damaged_is_marked_until_it_is_restored(user):
    whole = pdf(prose(100, LEASE))
    user.ingest(user.drop("minuta.pdf", whole))
    user.drop("minuta.pdf", whole[:-200])
    user.ingest(code=1)
    assert "can no longer be read" in str(user.status()["minuta"]["warnings"])
    user.drop("minuta.pdf", whole)
    user.ingest()
    assert not user.status()["minuta"]["warnings"]
