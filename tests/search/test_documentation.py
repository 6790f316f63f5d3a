import re
from pathlib import Path

import qdrant_client

from lastro import api
from lastro.stores.contract import FILTER_FIELDS, RANGE_FIELDS

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_for_qdrant_client_finds_the_right_passage(
    add, client, store, monkeypatch, capsys, tmp_path
):
    add("lease", "O fiador responde.", unit=1)
    add("lease", "O prazo é de um ano.\n\nO atraso do aluguel gera multa.", unit=2)
    add("lease", "Multa por atraso no aluguel, 3.", unit=3, role="toc")
    monkeypatch.setenv("VAULT_PATH", str(tmp_path))
    monkeypatch.setenv("QDRANT_URL", "http://127.0.0.1")
    monkeypatch.setattr(qdrant_client, "QdrantClient", lambda url, api_key: client)
    monkeypatch.setattr(api, "open_store", lambda settings: store)
    monkeypatch.setattr(store, "close", lambda: None)
    [example] = re.findall(r"```python\n(.*?)```", (DOCS / "qdrant.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "lease | Cláusula 2 | O atraso do aluguel gera multa."
    assert len(lines) == 3


def test_every_filter_field_is_documented():
    section = (DOCS / "search.md").read_text("utf-8").partition("## Filters")[2].partition("\n## ")[0]
    table = "".join(line for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)`", table)) == {*FILTER_FIELDS, *RANGE_FIELDS}
