"""A change that the system does not allow leaves the vault as it was, and blocks no other."""

import errno
import itertools
import json
import os
from pathlib import Path

import pytest

from lastro.vault.transaction import Transaction, recover
from lastro.vault.writing import WriteRefusedError, write_atomically
from tests.pipeline.mortality import Death, dying_after
from tests.vault.permissions import read_only

BEFORE = {"a/1/x.md": "x", "a/2/y.md": "y", "b/old.md": "old", "c/d/gone.md": "gone", "records/m": "1"}
AFTER = {"a/2/x.md": "x", "a/1/y.md": "y", "b/old.md": "new", "e/f/new.md": "new", "records/m": "2"}


def filled(root, files=BEFORE):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def files_in(root):
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*") if path.is_file()}


def staging(root):
    return root / "records" / ".staging"


def change(root, also=None):
    changes = Transaction(root, staging(root))
    changes.move_folder(root / "a/1", root / "a/2")
    changes.move_folder(root / "a/2", root / "a/1")
    changes.write(root / "b/old.md", "new", over="old")
    changes.write(root / "e/f/new.md", "new")
    changes.write(root / "records/m", "2")
    changes.delete(root / "c/d/gone.md")
    if also:
        changes.write(root / also, "")
    changes.commit()


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("b/old.md/z.md", "in the way"),
        ("c/d", "in the way"),
        ("b/" + "n" * 300, "shorter"),
        (f"{'n' * 300}/z.md", "shorter"),
    ],
    ids=["a file for a folder", "a folder for a file", "a long name", "a long folder"],
)
def test_an_impossible_path_is_refused(tmp_path, name, cure):
    with pytest.raises(WriteRefusedError, match=cure):
        change(filled(tmp_path), name)
    assert files_in(tmp_path) == BEFORE
    change(tmp_path)
    assert files_in(tmp_path) == AFTER


@pytest.mark.parametrize("folder", ["a", "b", "c/d", "records"])
def test_a_read_only_folder_is_named(tmp_path, folder):
    with read_only(filled(tmp_path) / folder), pytest.raises(WriteRefusedError) as refusal:
        change(tmp_path)
    assert refusal.value.name.startswith(str(tmp_path / folder))
    assert files_in(tmp_path) == BEFORE


def refuse_step(number, patch):
    """One rename or deletion fails, as for a file that another program holds open."""
    steps = itertools.count()
    for name in ("replace", "unlink"):

        def step(path, *arguments, original=getattr(Path, name), **keywords):  # noqa: B008
            if path.name != "plan.json" and next(steps) == number:
                raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
            return original(path, *arguments, **keywords)

        patch.setattr(Path, name, step)


def test_a_failure_at_any_step_is_undone(tmp_path):
    for number in itertools.count():
        root = filled(tmp_path / str(number))
        with pytest.MonkeyPatch.context() as patch:
            refuse_step(number, patch)
            try:
                change(root)
                break
            except WriteRefusedError:
                assert files_in(root) == BEFORE
                assert not (root / "e").exists()
    assert (number, files_in(root)) == (9, AFTER)


def test_a_crash_while_undoing_ends_in_all_or_nothing(tmp_path):
    for steps in itertools.count():
        root = filled(tmp_path / str(steps))
        with pytest.MonkeyPatch.context() as patch:
            refuse_step(8, patch)
            dying_after(steps, patch)
            with pytest.raises((Death, WriteRefusedError)) as end:
                change(root)
        recover(root, staging(root))
        files = {name: text for name, text in files_in(root).items() if ".drafts/" not in name}
        assert files in (BEFORE, AFTER), steps
        if end.type is not Death:
            break
    assert steps > 15


@pytest.mark.parametrize(
    "plan", ["", "<<<<<<< HEAD", "[]", "{}", json.dumps({"move": [], "write": ["../out"], "delete": []})]
)
def test_a_damaged_plan_is_set_aside_with_its_files(tmp_path, plan, caplog):
    root = filled(
        tmp_path / "vault", BEFORE | {"records/.staging/plan.json": plan, "records/.staging/0/z": "z"}
    )
    change_folder = "records/unfinished/change"
    recover(root, staging(root))
    change(root)
    assert files_in(root) == AFTER | {f"{change_folder}/plan.json": plan, f"{change_folder}/0/z": "z"}
    assert change_folder in caplog.text


def test_a_folder_that_was_on_its_way_goes_back_when_its_plan_is_set_aside(tmp_path):
    plan = json.dumps({"move": [["a/1", "b/old.md/1"]], "write": [], "delete": []})
    left = {"plan.json": plan, "lifted": "", "moved-0/x.md": "x"}
    filled(staging(filled(tmp_path, {"b/old.md": "old"})), left)
    recover(tmp_path, staging(tmp_path))
    assert (files_in(tmp_path)["a/1/x.md"], staging(tmp_path).exists()) == ("x", False)


def test_a_file_with_the_longest_name_can_be_written(tmp_path):
    write_atomically(path := tmp_path / ("ç" * 127), b"x")
    assert list(tmp_path.iterdir()) == [path]
