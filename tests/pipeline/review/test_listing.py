import time

from lastro.pipeline.engine import stamps
from lastro.pipeline.review import library
from lastro.settings import load_settings
from tests.user import LEASE, edit
from tests.web.visitors import OPINION


def test_an_unchanged_vault_is_listed_without_a_look_at_any_document(user, monkeypatch):
    monkeypatch.setattr(library, "SECOND", 0)
    user.drop("acme/locacao.md", LEASE)
    user.drop("parecer.md", OPINION)
    user.ingest()
    own, looked, row = library.Library(load_settings(user.vault)), [], stamps._row
    monkeypatch.setattr(stamps, "_row", lambda path, *more: looked.append(path) or row(path, *more))

    def seen():
        time.sleep(0.02)  # a tick of the file system's clock
        looked.clear()
        return sorted(own.listing().by_slug), own.shelves().waiting, len(own.all_flags()[0])

    assert seen() == seen() == (["locacao", "parecer"], [], 2)
    assert [path for path in looked if path.endswith((".json", ".md"))] == []

    user.drop("acme/novo.md", "# Novo")
    edit(user.chunk_files("parecer")[0], "Súmula 9999", "Súmula 7")
    assert own.flags(["parecer"])[0] == []
    assert seen() == (["locacao", "parecer"], ["acme/novo.md"], 0)
    user.ingest()
    assert seen() == (["locacao", "novo", "parecer"], [], 1)
