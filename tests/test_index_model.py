import json
import shutil

import pytest

import lastro
from lastro.embedding import load_encoder
from lastro.search import index_model
from lastro.settings import EmbeddingSettings
from lastro.settings.embedding import DEFAULT_MODEL, FIRST_MODEL
from lastro.stores.embedded import EmbeddedStore
from tests.two_models import dense_scores, ingest_as_an_earlier_version, ingest_notes, model_of
from tests.user import done


def vector_by(model):
    return pytest.approx(load_encoder(EmbeddingSettings(model=model)).encode(["multa"])[0].tolist())


def test_a_vault_keeps_its_model_with_no_setting_and_without_its_derived_files(user, two_models, monkeypatch):
    ingest_as_an_earlier_version(user, monkeypatch, two_models[0])

    assert done(user.ingest()) == {}
    assert lastro.encode_query("multa", user.vault).dense == vector_by(two_models[0])
    with lastro.Index(user.vault) as index:
        before = dense_scores(index)

    shutil.rmtree(user.vault / ".lastro")
    assert lastro.encode_query("multa", user.vault).dense == vector_by(two_models[0])
    user.ingest()
    with lastro.Index(user.vault) as index:
        assert dense_scores(index) == before


def test_an_earlier_vault_whose_vectors_were_pending_keeps_the_default_of_its_day(user):
    assert model_of(user) == DEFAULT_MODEL
    user.write("vault/records/vault.json", json.dumps({"format": 1, "embedding_model": None}))
    assert model_of(user) == FIRST_MODEL


def test_a_machine_without_the_vault_learns_the_model_from_the_server(qdrant, user, two_models, tmp_path):
    user.configure(f'[embedding]\nmodel = "{two_models[1]}"')
    ingest_notes(user)

    assert lastro.encode_query("multa", tmp_path / "none").dense == vector_by(two_models[1])
    with lastro.Index(tmp_path / "none") as remote, lastro.Index(user.vault) as local:
        assert dense_scores(remote) == dense_scores(local)


def test_old_points_have_the_collections_model_else_the_first(
    qdrant, user, two_models, tmp_path, monkeypatch
):
    ingest_as_an_earlier_version(user, monkeypatch, two_models[0])
    assert lastro.encode_query("multa", tmp_path / "none").dense == vector_by(two_models[0])

    qdrant.client.update_collection("lastro", metadata={"lastro": None})
    monkeypatch.setattr(index_model, "FIRST_MODEL", two_models[1])
    assert lastro.encode_query("multa", tmp_path / "none").dense == vector_by(two_models[1])
    monkeypatch.setenv("LASTRO_EMBEDDING_MODEL", "fast")
    with pytest.raises(lastro.UsageError):
        lastro.encode_query("multa", tmp_path / "none")


def test_naming_another_model_than_the_index_has_is_refused(qdrant, user, two_models, tmp_path, monkeypatch):
    monkeypatch.setenv("LASTRO_EMBEDDING_MODEL", two_models[0])
    ingest_notes(user)
    monkeypatch.setenv("LASTRO_EMBEDDING_MODEL", two_models[1])
    with pytest.raises(lastro.UsageError, match=f"indexed with {two_models[0]}"):
        lastro.encode_query("multa", tmp_path / "none")


def test_a_search_that_a_rebuild_overtakes_is_made_again_with_the_new_model(user, two_models):
    def overtaken(store, vector, *rest):
        monkeypatch.undo()
        user.configure(f'[embedding]\nmodel = "{two_models[1]}"')
        user.run("rebuild")
        return store.nearest(vector, *rest)

    user.configure(f'[embedding]\nmodel = "{two_models[0]}"')
    ingest_notes(user)
    with lastro.Index(user.vault) as index:
        before = dense_scores(index)
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.setattr(EmbeddedStore, "nearest", overtaken)
            during = dense_scores(index)
    with lastro.Index(user.vault) as index:
        assert during == dense_scores(index) != before


def test_a_vault_that_git_brought_with_another_model_neither_queries_nor_fills_the_old_index_wrongly(
    user, two_models, monkeypatch
):
    ingest_as_an_earlier_version(user, monkeypatch, two_models[0])
    shutil.copytree(user.vault / ".lastro", user.home / "derived")
    with monkeypatch.context() as patch:
        patch.setenv("LASTRO_EMBEDDING_MODEL", two_models[1])
        user.run("rebuild")
    shutil.rmtree(user.vault / ".lastro")
    shutil.copytree(user.home / "derived", user.vault / ".lastro")

    assert lastro.encode_query("multa", user.vault).dense == vector_by(two_models[0])
    assert "lastro rebuild" in user.run("ingest", code=1).err
    user.run("rebuild")
    assert lastro.encode_query("multa", user.vault).dense == vector_by(two_models[1])
