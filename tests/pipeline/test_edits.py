"""An edited chunk's units keep the names and the pages that the whole document gave them."""

import pytest

from lastro.vault.word_diff import changes_between, moved
from tests.reading.pdf.files import pdf, prose
from tests.user import edit

FIRST, SECOND, THIRD = (
    f"CLÁUSULA {name}" for name in ("PRIMEIRA — DO OBJETO", "SEGUNDA — DO PREÇO", "TERCEIRA — DO FORO")
)
TEXTS = (
    "O locador cede o galpão ao locatário.",
    "O aluguel vence no quinto dia.",
    "Fica eleito o foro de Olinda.",
)
NEW = "CLÁUSULA QUARTA — DA FIANÇA"


def test_the_other_clauses_keep_their_pages_whatever_the_edit(user):
    user.drop("a.pdf", pdf(*(prose(100, *page) for page in zip((FIRST, SECOND, THIRD), TEXTS, strict=True))))
    user.ingest()
    (path,) = user.chunk_files("a")
    original = path.read_text()
    as_read = {FIRST: [1], SECOND: [2], THIRD: [3]}
    for old, new, expected in (
        ("o galpão", "o galpão e " + "mais um terreno, " * 20, as_read),
        ("DO PREÇO", "DO ALUGUEL", {FIRST: [1], "CLÁUSULA SEGUNDA — DO ALUGUEL": [2], THIRD: [3]}),
        (f"# {SECOND}\n\n{TEXTS[1]}\n\n", "", {FIRST: [1], THIRD: [3]}),
        (f"# {SECOND}\n\n", "", {FIRST: [1, 2], THIRD: [3]}),
        (TEXTS[2], f"{TEXTS[2]}\n\n# {NEW}\n\nO fiador responde.", as_read | {NEW: [3]}),
    ):
        path.write_text(original)
        edit(path, old, new)
        user.ingest()
        assert {point["title"]: point["pages"] for point in user.points().values()} == expected, new
    user.check()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", "a"),
        ("a b", ""),
        ("R$ 1.000,00 hoje\n\nFim", "R$ 1.500,00  hoje\n\nMeio\n\nFim"),
        ("a\n", "\n\na "),
    ],
)
def test_the_changes_make_the_new_text_of_the_old(old, new):
    changes, made = changes_between(old, new), old
    for old_start, old_end, start, end in reversed(changes):
        made = made[:old_start] + new[start:end] + made[old_end:]
    assert (made, moved(len(old), changes)) == (new, len(new))
