"""Carries the fields that people set in a chunk to those that succeed it in a new version of the text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lastro.vault import frontmatter
from lastro.vault.documents import ChunkFile, with_body
from lastro.vault.likeness import overlap
from lastro.vault.revision import revised

# A chunk succeeds another if either holds this share of the other's wording.
SUCCEEDS = 0.4
# Under the same heading, this is enough.
SUCCEEDS_IN_PLACE = 0.1

_COMMENT = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)


def with_carried_fields(
    new: Sequence[ChunkFile], gone: Sequence[ChunkFile]
) -> tuple[list[ChunkFile], set[str]]:
    """The new files with the edits of those that are gone, and the ids of the gone ones that lost nothing.

    An edit of the text is never carried: it was made to a wording that the source no longer has.
    """
    touched = [file for file in gone if file.touched and not (file.fault or file.entry.digest)]
    files, carried = [], {file.entry.id for file in touched if has_no_edit(file)}
    edited = [file for file in touched if file.entry.id not in carried]
    for file in new:
        shares = ((_share(old, file), old) for old in edited)
        predecessors = [old for share, old in sorted(shares, key=lambda pair: -pair[0]) if share]
        for old in predecessors:
            file = _merged(file, old) if file.touched else _succeeding(file, old)
            formerly = tuple(dict.fromkeys([*file.entry.formerly, *old.entry.formerly, old.entry.id]))
            file = replace(file, entry=file.entry.but(formerly=formerly))
        carried |= {old.entry.id for old in predecessors if _holds_all_of(file, old)}
        files.append(file)
    return files, carried


def has_no_edit(file: ChunkFile) -> bool:
    """A file with no recorded hash passes for touched, and the first release recorded none after scoring."""
    return file.entry.file_hash is None and not (file.edited or their_fields(file) or _comments(file))


def _share(old: ChunkFile, new: ChunkFile) -> float:
    share = max(overlap(old.body, new.body))
    in_place = bool(old.entry.path) and old.entry.path[-1:] == new.entry.path[-1:]
    return share if share >= (SUCCEEDS_IN_PLACE if in_place else SUCCEEDS) else 0


def _succeeding(new: ChunkFile, old: ChunkFile) -> ChunkFile:
    """Gives the new chunk the old one's frontmatter, with its comments, if a person had changed that."""
    if not their_fields(old) and not _comments(old):
        return new
    entry = old.entry.but(body_hash=new.entry.body_hash, file_hash=None)
    return revised(ChunkFile(entry, new.path, with_body(old.text, new.marked_body)), new.entry, new.path)


def _merged(new: ChunkFile, old: ChunkFile) -> ChunkFile:
    """Merges another old chunk's corrections into `new`: lists are joined, and otherwise `new` wins."""
    present, changes = their_fields(new), {}
    for key, value in their_fields(old).items():
        if key not in present:
            changes[key] = value
        elif isinstance(value, list) and isinstance(present[key], list):
            changes[key] = present[key] + [item for item in value if item not in present[key]]
    if not changes:
        return new
    entry = new.entry.but(file_hash=None, set_by_people=tuple(sorted({*new.entry.set_by_people, *changes})))
    return ChunkFile(entry, new.path, frontmatter.rewrite(new.text, str(new.path), changes), new.found)


def _holds_all_of(new: ChunkFile, old: ChunkFile) -> bool:
    def holds(key: str, value: Any) -> bool:
        present = new.fields.get(key)
        if isinstance(value, list) and isinstance(present, list):
            return all(item in present for item in value)
        return bool(present == value)

    fields = their_fields(old).items()
    return not old.edited and all(holds(*field) for field in fields) and _comments(old) <= _comments(new)


def their_fields(file: ChunkFile) -> dict[str, Any]:
    """Returns the fields that a person set, added or changed. One that was deleted maps to None."""
    ours, present = file.entry.written, file.fields
    return {
        key: present.get(key)
        for key in {**ours, **present}
        if key in file.entry.set_by_people or key not in ours or present.get(key) != ours[key]
    }


def _comments(file: ChunkFile) -> set[str]:
    header = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", frontmatter.split(file.text)[0])
    return set(_COMMENT.findall(header))
