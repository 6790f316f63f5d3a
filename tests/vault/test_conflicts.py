from pathlib import Path

import pytest

from lastro.vault.conflicts import has_markers, is_conflicted_copy, is_unmerged, our_side

MERGE = "a\n<<<<<<< HEAD\nnosso\n=======\ndeles\n>>>>>>> origin/main\nz"


@pytest.mark.parametrize(
    "text",
    [
        MERGE,
        MERGE.replace("=======", "||||||| base\nantigo\n======="),
        "a\n<<<<<<< Updated upstream\ndeles\n=======\nnosso\n>>>>>>> Stashed changes\nz",
        "a\n<<<<<<< HEAD\ndeles\n=======\nnosso\n>>>>>>> 1a2b3c4 (Corrige o prazo)\nz",
        "a\nnosso\n>>>>>>> main\nz",
    ],
)
def test_a_conflict_reads_as_the_file_did_before_it(text):
    assert (has_markers(text), our_side(text)) == (True, "a\nnosso\nz")


@pytest.mark.parametrize("text", ["Título\n=======\n", ">>>>>>> Prezado cliente,", "se a <<<<<<< b"])
def test_ordinary_text_is_no_conflict(text):
    assert (has_markers(text), our_side(text)) == (False, text)


def test_a_source_may_show_a_conflict_as_an_example():
    sources = [MERGE, MERGE.replace("\n", "\r\n"), f"```\n{MERGE}\n```", "<<<<<<< assine aqui"]
    assert list(map(is_unmerged, sources)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("name", "is_copy"),
    [
        ("a (Ana's conflicted copy 2026-01-02).md", True),
        ("a (Cópia em conflito de Ana 2026-01-02).md", True),
        ("a.sync-conflict-20260102-101500-ABCDEFG.md", True),
        ("a_conflict-20260102-101500.md", True),
        ("conflito de competência (cópia).md", False),
    ],
)
def test_a_sync_tool_s_copy_is_known_by_its_name(name, is_copy):
    assert is_conflicted_copy(Path(name)) is is_copy
