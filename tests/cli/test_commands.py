import os
import subprocess
import sys

import pytest

from tests.user import LEASE, SAMPLES


@pytest.fixture
def lease(user):
    user.drop("locacao.md", LEASE)
    user.ingest()


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_chunks_are_slices_of_the_text_and_nothing_is_stored(user, sample):
    text = user.run("text", sample).out
    chunks = user.run("chunk", sample, "--json").lines

    assert all(text[chunk["start"] : chunk["end"]] == chunk["text"] for chunk in chunks)
    assert sum(len(chunk["text"].split()) for chunk in chunks) == len(text.split())
    assert all(chunk["prefix"].startswith("[Contexto: ") and chunk["title"] for chunk in chunks)
    assert all(bool(chunk["pages"]) == (sample.suffix == ".pdf") for chunk in chunks)
    assert not user.vault.exists()


@pytest.mark.parametrize("command", ["text", "chunk"])
def test_an_unreadable_file_is_an_error_on_stderr(user, command):
    result = user.run(command, user.write("vazio.txt", ""), "--json", code=1)
    assert (result.out, "vazio.txt" in result.err) == ("", True)


@pytest.mark.usefixtures("lease")
def test_queries_get_a_line_each_and_a_bad_one_stops_no_other(user):
    queries = user.write(
        "q.jsonl",
        '{"_id": 1, "text": "bicicletas"}\n\n{"_id": "b"}\n{"_id": "c", "text": "CLÁUSULAS PENAIS"}\n'
        + "[" * 100_000,
    )

    result = user.run("search", "--queries", queries, "-k", 1, "--json", code=1)

    first, second = result.lines
    assert (first["query_id"], second["query_id"]) == ("1", "c")
    assert list(first["hits"][0]) == [
        "document",
        "source",
        "title",
        "text",
        "passage",
        "score",
        "pages",
        "start",
        "end",
        "metadata",
        "id",
        "reference",
    ]
    assert "cláusula penal" in second["hits"][0]["text"]
    assert all(line in result.err for line in ("line 3", "line 5"))


@pytest.mark.usefixtures("lease")
def test_hits_are_shown_with_their_source_for_a_query_typed_in_latin_1(user):
    shown = user.run("search", os.fsdecode("galpão".encode("latin-1")), "--mode", "keyword").out
    assert all(part in shown for part in ("1. ", "PRIMEIRA", "locacao.md", "guardar"))


@pytest.mark.usefixtures("lease")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "prazo", "--filter", "cor=azul"], "livro_titulo"),
        (["search", "prazo", "--filter", "cor"], "FIELD=VALUE"),
        (["search", " "], "empty"),
        (["search"], "either a query"),
        (["search", "prazo", "-k", "0"], "from 1 up"),
        (["search", "--queries", "ausente.jsonl"], "ausente.jsonl"),
        (["ingest", "--strategy", "magica"], "structural"),
    ],
)
def test_wrong_usage_exits_with_2_and_says_what_would_do(user, arguments, message):
    result = user.run(*arguments, "--json", code=2)
    assert message in result.err
    assert result.out == ""


@pytest.mark.parametrize("command", ["ingest", "enrich", "coverage", "remove", "conversations", "verify"])
def test_an_unset_variable_means_neither_all_documents_nor_the_working_folder(user, command):
    assert "it is empty" in user.run(command, "", code=2).err


@pytest.mark.parametrize("arguments", [["search", "prazo"], ["check"], ["rebuild"], ["remove", "a"]])
def test_an_empty_vault_says_to_ingest_and_is_not_created(user, arguments):
    assert "lastro ingest" in user.run(*arguments, code=1).err
    assert not user.vault.exists()


def test_help_loads_no_heavy_library():
    code = "import sys, lastro.cli; lastro.cli.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "onnxruntime", "airflow"} & set(loaded.split())
