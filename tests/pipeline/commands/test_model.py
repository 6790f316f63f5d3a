import pytest

import lastro
from lastro.embedding.encoder import Encoder
from lastro.errors import StoreError
from lastro.llm import Spending
from lastro.pipeline.commands import ingest, model
from lastro.settings import load_settings
from lastro.vault.vault import Vault
from tests.two_models import dense_scores, header_of, ingest_as_an_earlier_version, ingest_notes, model_of
from tests.user import done


@pytest.fixture
def old(user, two_models, monkeypatch):
    """A vault of the first of the two models, with no setting."""
    ingest_as_an_earlier_version(user, monkeypatch, two_models[0])
    return user


@pytest.fixture
def encoded(monkeypatch):
    """Each text of a document that a model reads, with that model."""
    pairs, encode = [], Encoder.encode

    def recording(self, texts):
        pairs.extend((self, text) for text in texts)
        return encode(self, texts)

    monkeypatch.setattr(Encoder, "encode", recording)
    return pairs


def scores_of(user):
    with lastro.Index(user.vault) as index:
        return dense_scores(index)


def models_in(user):
    return {payload.get("embedding_model") for payload in user.points().values()}


def in_the_last_phase(monkeypatch, action):
    """Acts once a switch has embedded all that it found, and before it takes the vault's lock."""
    working, entered = model._working, []

    def interposed(*arguments):
        entered.append(True)
        if len(entered) == 3:
            action()
        return working(*arguments)

    monkeypatch.setattr(model, "_working", interposed)


@pytest.mark.parametrize("on_a_server", [False, True])
def test_an_open_index_answers_during_a_switch_and_follows_it(
    user, two_models, request, monkeypatch, on_a_server
):
    if on_a_server:
        request.getfixturevalue("qdrant")
    user.configure(f'# Ours.\n[embedding]\nmodel = "{two_models[0]}"  # for now\n')
    ingest_notes(user)
    chunks, during = user.chunk_files("multa")[0].read_bytes(), []

    with lastro.Index(user.vault) as index:
        before = dense_scores(index)
        in_the_last_phase(monkeypatch, lambda: during.extend([dense_scores(index), scores_of(user)]))
        user.run("model", "switch", two_models[1])

        assert during == [before, before]
        assert dense_scores(index) == scores_of(user) != before

    assert user.run("model").out.split() == [two_models[1]]
    assert (user.vault / "lastro.toml").read_text().endswith(f'"{two_models[1]}"  # for now\n')
    assert user.chunk_files("multa")[0].read_bytes() == chunks
    assert models_in(user) == {two_models[1]}
    assert done(user.ingest()) == {}
    user.check()


def test_a_switch_that_dies_after_the_new_index_is_in_place_searches_rightly_and_resumes(
    old, two_models, monkeypatch, encoded
):
    def die(*_):
        raise StoreError("Killed.")

    with monkeypatch.context() as patch:
        patch.setattr(Vault, "record_model", die)
        old.run("model", "switch", two_models[1], code=1)
    meanwhile = scores_of(old)
    assert "resumes it" in old.run("status").out
    encoded.clear()

    old.run("model", "switch", two_models[1])

    assert encoded == []
    assert scores_of(old) == meanwhile
    assert (model_of(old), header_of(old)["next_model"]) == (two_models[1], None)


def test_what_is_ingested_or_erased_during_a_switch_stays_so_and_nothing_is_embedded_twice(
    old, two_models, monkeypatch, encoded
):
    def meanwhile():
        old.drop("lei.txt", "a lei de juros")
        old.ingest()
        old.run("erase", "fiador", "--yes")

    in_the_last_phase(monkeypatch, meanwhile)
    old.run("model", "switch", two_models[1])

    assert len(encoded) == len(set(encoded))
    assert {document for document, _ in scores_of(old)} == {"lei", "multa", "prazo"}
    assert models_in(old) == {two_models[1]}
    old.check()


def test_an_ingest_that_a_switch_overtakes_goes_on_with_the_new_model(old, two_models, monkeypatch):
    prepare = ingest._prepare

    def overtaken(workspace, request):
        discovery = prepare(workspace, request)
        model.switch(load_settings(old.vault), two_models[1], Spending())
        return discovery

    old.drop("lei.txt", "a lei de juros")
    monkeypatch.setattr(ingest, "_prepare", overtaken)
    old.ingest()

    assert "lei" in dict(scores_of(old))
    assert models_in(old) == {two_models[1]}


def test_a_dry_run_a_wrong_name_and_a_contrary_variable_change_nothing(old, two_models, monkeypatch):
    before = old.files(), scores_of(old)
    (empty := old.home / "empty").mkdir()

    assert "3 chunks of 3 documents" in old.run("model", "switch", "fast", "--dry-run").out
    assert "keeps" in old.run("model", "switch", empty, code=1).err
    assert "needs a model named" in old.run("model", "switch", "fast", "--dimensions", 8, code=2).err
    assert "already" in old.run("model", "switch", two_models[0]).out
    monkeypatch.setenv("LASTRO_EMBEDDING_MODEL", two_models[0])
    assert "Unset it" in old.run("model", "switch", two_models[1], code=2).err

    assert (old.files(), scores_of(old)) == before


def test_a_new_vault_can_be_given_its_model_first(user, two_models):
    user.run("model", "switch", two_models[1])
    ingest_notes(user)
    assert models_in(user) == {two_models[1]}


def test_only_a_vault_of_the_first_default_is_told_of_a_better_model(old, two_models, monkeypatch):
    assert "better" not in old.run("status").out
    monkeypatch.setattr(model, "FIRST_MODEL", two_models[0])
    assert old.run("status").out.count("lastro model switch default") == 1
    old.configure(f'[embedding]\nmodel = "{two_models[0]}"')
    assert "better" not in old.run("status").out
