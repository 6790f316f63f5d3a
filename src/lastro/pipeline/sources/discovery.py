"""Finds the files and the chunk folders that a request names."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from lastro.errors import InputError, system_cause
from lastro.messages import Message
from lastro.pipeline.sources.availability import is_missing
from lastro.reading import SUFFIXES, is_litter, looks_like_chat
from lastro.reading.attachments import attachments_among
from lastro.reading.chunk_folders import is_chunk_folder
from lastro.reading.lexml import looks_like_lexml
from lastro.reading.stj import looks_like_decisions
from lastro.vault.conflicts import is_conflicted_copy
from lastro.vault.vault import Vault

# Document formats that cannot be read. They are picked up anyway, so that they fail and are not silently
# lost.
UNREADABLE_DOCUMENTS = frozenset({".pages", ".wpd"})


@dataclass(frozen=True)
class Found:
    """A source file, or a chunk folder. `named` is false for one that was met in a folder."""

    path: Path
    named: bool
    # Its folder below the one that was named. A copy in `sources/` goes in a folder of the same name.
    subfolder: str = field(default="", compare=False)


@dataclass
class Discovery:
    found: list[Found] = field(default_factory=list)
    exports: list[Found] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    # Files of no format that we read.
    passed_over: list[Path] = field(default_factory=list)
    conflicted_copies: list[Path] = field(default_factory=list)


def discover(vault: Vault, paths: Sequence[Path]) -> Discovery:
    discovery = Discovery()
    for path in dict.fromkeys(located(vault, path) for path in paths):
        if not path.exists():
            discovery.errors.append(
                InputError(str(path), Message("sources.not_found"), Message("sources.check_path"))
            )
        elif path.is_dir():
            _walk(vault, path, discovery)
        elif not is_litter(path):
            is_export = path.is_relative_to(vault.conversations)
            (discovery.exports if is_export else discovery.found).append(Found(path, named=True))
    discovery.found, discovery.exports = _once_each(discovery.found), _once_each(discovery.exports)
    return discovery


def _once_each(found: Sequence[Found]) -> list[Found]:
    named = {each.path for each in found if each.named}
    subfolders = {each.path: each.subfolder for each in found if not each.named}
    paths = dict.fromkeys(each.path for each in found)
    return [Found(path, path in named, subfolders.get(path, "")) for path in paths]


def located(vault: Vault, path: Path) -> Path:
    """Returns the path's canonical form. Links are resolved, except for a path within `sources/`."""
    absolute = Path(os.path.normpath(path.expanduser().absolute()))
    if absolute.is_relative_to(vault.sources):
        return absolute
    real, sources = absolute.resolve(), vault.sources.resolve()
    return vault.sources / real.relative_to(sources) if real.is_relative_to(sources) else real


def matches_glob(path: str, glob: str) -> bool:
    """A glob with no `/` matches the file's name, and any other the end of its path. Case does not count."""
    path, glob = (unicodedata.normalize("NFC", text).replace("\\", "/").lower() for text in (path, glob))
    if "/" not in glob:
        return fnmatchcase(path.rpartition("/")[2], glob)
    glob = glob.removeprefix("./").lstrip("/").replace("**/", "*") + ("*" if glob.endswith("/") else "")
    return fnmatchcase(f"/{path}", f"*/{glob}")


def _walk(vault: Vault, top: Path, discovery: Discovery) -> None:
    before = len(discovery.found)
    for folder, names in _folders(vault, top, discovery):
        chats = folder.is_relative_to(vault.conversations)
        if not chats and folder != vault.sources and is_chunk_folder(folder):
            discovery.found.append(Found(folder, named=folder == top))
            continue
        for path in (folder / name for name in sorted(names)):
            if is_litter(path) or path in vault.own_paths:
                continue
            if chats and is_missing(path):  # a broken link, which the search for deleted exports reports
                discovery.passed_over.append(path)
            elif chats:
                discovery.exports.append(Found(path, named=False))
            elif is_conflicted_copy(path):
                discovery.conflicted_copies.append(path)
            # Reading refuses a chat that is out of its place, and gives the cure.
            elif _is_document(path) or looks_like_chat(path):
                discovery.found.append(Found(path, False, "/".join(folder.relative_to(top).parts)))
            else:
                discovery.passed_over.append(path)
    attachments = attachments_among([each.path for each in discovery.found[before:]])
    discovery.found[before:] = [each for each in discovery.found[before:] if each.path not in attachments]
    discovery.passed_over += sorted(attachments)


def _is_document(path: Path) -> bool:
    """Whether a file in a folder is to be read. Most JSON and XML is program data, so each is looked at."""
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return looks_like_lexml(path)
    return looks_like_decisions(path) if suffix == ".json" else suffix in SUFFIXES | UNREADABLE_DOCUMENTS


def _folders(vault: Vault, top: Path, discovery: Discovery) -> Iterator[tuple[Path, list[str]]]:
    def unreadable(error: OSError) -> None:
        cause = Message("sources.cannot_list", cause=system_cause(error))
        discovery.errors.append(InputError(str(error.filename), cause, Message("sources.check_permissions")))

    seen: set[Path] = set()  # links can lead back to a folder above
    for name, subfolders, files in os.walk(top, onerror=unreadable, followlinks=True):
        folder = Path(name)
        if (real := folder.resolve()) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(sub for sub in subfolders if _is_searched(vault, folder / sub))
        yield folder, files


def _is_searched(vault: Vault, folder: Path) -> bool:
    a_vault = (folder / "records" / "vault.json").exists()
    return not (is_litter(folder) or folder in vault.own_paths or a_vault)
