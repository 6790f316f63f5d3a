"""Turns the folder and the file name that a person typed into a safe place in `sources/`."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.views.withholding import Withholding
from lastro.reading import is_litter
from lastro.reading.chunk_folders import is_chunk_folder
from lastro.vault.folders import spelled_like
from lastro.vault.keys import Keys
from lastro.vault.vault import Vault

# A file system's 255, less room for ` (2)`.
NAME_BYTES = 245
DEEPEST = 16


def plain_name(typed: str, shorten: bool = False) -> str:
    """The name of one file or folder. Raises InputError for a path, and for what no run would read.

    With `shorten`, one that is too long loses its middle: Windows counts characters, where we count bytes.
    """
    name = unicodedata.normalize("NFC", typed).strip()
    if re.search(r"[/\\\x00-\x1f\x7f\ud800-\udfff]", name) or name in ("", ".", ".."):
        raise InputError(repr(name), Message("web.odd_file_name"), Message("library.choose_another_name"))
    if len(name.encode()) > NAME_BYTES:
        if not shorten:
            raise InputError(name, Message("library.name_too_long"), Message("library.choose_another_name"))
        half, encoded = (NAME_BYTES - len("…".encode())) // 2, name.encode()
        name = "…".join(part.decode(errors="ignore") for part in (encoded[:half], encoded[-half:]))
    if is_litter(Path(name)):
        raise InputError(name, Message("library.litter"), Message("library.rename_if_document"))
    return name


def folder_for(vault: Vault, typed: str, conversations: bool = False) -> Path:
    """The folder, which need not exist, for a document or for a chat export.

    `Clientes` is the `clientes` that is there already, as keys and privacy go by the exact spelling.
    """
    parts = [part for part in typed.replace("\\", "/").split("/") if part.strip()]
    if len(parts) > DEEPEST:
        raise InputError(typed, Message("library.too_deep"), Message("library.choose_another_folder"))
    folder = vault.conversations if conversations else vault.sources
    for name in map(plain_name, parts):
        listed = folder.iterdir() if folder.is_dir() else ()
        children = {unicodedata.normalize("NFC", child.name): child for child in listed}
        alike = spelled_like(name, children)
        folder = children[alike[0]] if len(alike) == 1 else folder / name
        if folder == vault.conversations:
            raise InputError(
                name, Message("library.only_for_chats"), Message("library.choose_another_folder")
            )
        if (folder.exists() or folder.is_symlink()) and (not folder.is_dir() or is_chunk_folder(folder)):
            raise InputError(name, Message("library.not_a_folder"), Message("library.choose_another_folder"))
    return folder


def within_sources(vault: Vault, path: Path) -> str:
    """Empty for `sources/` itself."""
    return "/".join(path.relative_to(vault.sources).parts)


def is_private_at(withholding: Withholding, path: Path) -> bool:
    """Whether any file would be private there, by a choice for its path or by a glob."""
    return withholding.is_private(withholding.combined({}, [path]))


def keys_that_see(vault: Vault, folders: Iterable[str]) -> set[str]:
    """The names of the limited API keys that see a document which lies in these folders."""
    folders = list(folders)
    return {key.name for key in Keys(vault) if key.view.shows(folders)}
