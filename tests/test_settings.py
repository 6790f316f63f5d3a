import pytest

from lastro.errors import UsageError
from lastro.settings import load_settings


def test_the_vault_is_the_flag_else_the_variable_else_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_settings().vault == tmp_path / "vault"
    monkeypatch.setenv("VAULT_PATH", "a")
    assert (load_settings().vault, load_settings("b").vault) == (tmp_path / "a", tmp_path / "b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_environment_beats_the_file_however_that_was_saved(tmp_path, monkeypatch, encoding):
    (tmp_path / "lastro.toml").write_bytes('# coleção\r\n[qdrant]\r\ncollection = "a"\r\n'.encode(encoding))
    assert load_settings(tmp_path).qdrant.collection == "a"
    monkeypatch.setenv("LASTRO_COLLECTION", "b")
    assert load_settings(tmp_path).qdrant.collection == "b"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[chunking", "cannot be read as TOML"),
        ("[qdrant]\ncollection = “segredo”", "straight quotation marks"),
        ('[embedding]\nmodel = "C:\\Users\\segredo"\n', "path with /"),
        ("[llm]\nbudget = 12,5\n", "with a point"),
        ("[context]\nenabled = True", "small letters"),
        ("[chunking]\nstrategy = fixed", "in quotation marks"),
        ("budget = 3", "did you mean llm.budget"),
        ("[Chunking]\nchunk_tokens\xa0=\xa0800", "did you mean chunking"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        ("[chunking]\nsize = 3", "chunking.size: no such setting"),
        ("[search]\ndense_weight = 2", "search.dense_weight: input should be less"),
        ('[qdrant]\napi_key = "segredo"', "set QDRANT_API_KEY"),
    ],
)
def test_a_wrong_setting_names_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "lastro.toml").write_text(content)
    with pytest.raises(UsageError, match=f"lastro.toml: .*{cause}") as caught:
        load_settings(tmp_path)
    assert "segredo" not in str(caught.value)


def test_the_suffix_that_notepad_adds_does_not_hide_the_file(tmp_path):
    (tmp_path / "lastro.toml.txt").write_text("[llm]\nbudget = 1")
    with pytest.raises(UsageError, match=r"Rename it to lastro\.toml"):
        load_settings(tmp_path)


def test_a_key_is_not_shown_with_the_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("QDRANT_API_KEY", "segredo")
    settings = load_settings(tmp_path)
    assert settings.qdrant.api_key.get_secret_value() == "segredo"
    assert "segredo" not in repr(settings) + settings.model_dump_json()
