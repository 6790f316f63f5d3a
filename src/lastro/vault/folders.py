"""Tells which folders of `sources/` a document lies in, and which folder a person means."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath

from lastro.accents import caseless
from lastro.errors import UsageError
from lastro.folders import View, folder_name, with_parents
from lastro.messages import Message
from lastro.vault.manifest import Manifest
from lastro.vault.naming import fingerprint
from lastro.vault.vault import CHATS, Vault

# A folder of chats is often named after a customer, so the records and the index hold only its digest.
_DIGESTED = re.compile(rf"{CHATS}(?:/#[0-9a-f]{{32}})+")


def folder_of(vault: Vault, manifest: Manifest) -> str:
    """The document's own folder; empty at the top of `sources/`. An archive is its members' folder."""
    if manifest.conversation:
        return CHATS
    if manifest.adopted:
        book = Path(manifest.origin or "")
        parts = book.relative_to(vault.sources).parts if book.is_relative_to(vault.sources) else ()
    else:
        parts = PurePosixPath(f"{manifest.source}/{manifest.member or ''}").parent.parts
    return unicodedata.normalize("NFC", "/".join(parts))


def folders_of(vault: Vault, manifest: Manifest) -> list[str]:
    """Its own folder and those above it, which is what `View.shows` takes."""
    chat = manifest.conversation
    return with_parents(_digested(chat.folders) if chat else folder_of(vault, manifest))


def is_digested(folder: str) -> bool:
    return bool(_DIGESTED.fullmatch(folder))


def as_recorded(folder: str) -> list[str]:
    """The names that `folders_of` may give this folder."""
    top, _, below = folder.partition("/")
    if top != CHATS or not below or is_digested(folder):
        return [folder]
    # A digest is of the disk's spelling, and a Mac may decompose accents.
    spellings = dict.fromkeys([below, unicodedata.normalize("NFD", below)])
    return [_digested([fingerprint(path) for path in with_parents(each)]) for each in spellings]


def view_of(folders: Iterable[object] | None) -> View:
    """The view of these folders, as people type them. None is the whole vault."""
    names = View.of(folders).folders
    return View.of(None if names is None else [each for name in names for each in as_recorded(name)])


def readings_of(folder: str) -> list[str]:
    """The folder as typed, and then without what leads to `sources/`, as in a path that was pasted."""
    parts = folder.split("/")
    return [folder, *("/".join(parts[n:]) for n in range(1, len(parts)) if parts[n - 1] == "sources")]


def spelled_like(typed: str, names: Collection[str]) -> list[str]:
    """The name itself if it is there, and else those that differ only in case, accents or spacing."""
    return [typed] if typed in names else [name for name in names if loosely(name) == loosely(typed)]


def loosely(name: str) -> str:
    return " ".join(caseless(name).split())


def existing_folder(vault: Vault, typed: object) -> str:
    """The one folder on disk that a person means. Raises UsageError if there is none, or several."""
    name = folder_name(typed)
    for reading in readings_of(name):
        if found := _on_disk(vault.sources, reading.split("/")):
            if len(found) > 1:
                raise UsageError(Message("folders.several", name=name, choices=sorted(found)))
            return found[0]
    raise UsageError(Message("folders.no_such_folder", name=name, sources=vault.sources))


def _on_disk(parent: Path, parts: Sequence[str]) -> list[str]:
    listed = parent.iterdir() if parent.is_dir() else ()
    children = {unicodedata.normalize("NFC", child.name): child for child in listed}
    found = []
    for name in spelled_like(parts[0], children):
        if not children[name].is_dir():
            found += ["/".join([name, *parts[1:]])] if name.lower().endswith(".zip") else []
        elif parts[1:]:
            found += [f"{name}/{below}" for below in _on_disk(children[name], parts[1:])]
        else:
            found.append(name)
    return found


def _digested(digests: Iterable[str]) -> str:
    return "/#".join([CHATS, *digests])
