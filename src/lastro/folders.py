"""The folders of `sources/`: how one is spelled, and which of them a caller may see."""

import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from lastro.errors import UsageError
from lastro.messages import Message


def folder_name(typed: object) -> str:
    """A folder's path within `sources/` as the index has it: `clientes/acme`, however it was typed."""
    path = os.fspath(typed) if isinstance(typed, os.PathLike) else typed
    text = (
        unicodedata.normalize("NFC", path.encode(errors="replace").decode()) if isinstance(path, str) else ""
    )
    parts = [part for part in text.replace("\\", "/").split("/") if part not in ("", ".")]
    if not "".join(parts).strip() or ".." in parts:
        raise UsageError(Message("folders.not_a_folder", value=repr(typed)))
    return "/".join(parts)


def with_parents(folder: str) -> list[str]:
    """`a/b` gives `a` and `a/b`."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


@dataclass(frozen=True)
class View:
    """What a caller may see: the whole vault, or some folders with their subfolders.

    ```python
    view = View.of(["clientes/acme", "leis"])
    view.shows(folders_of(vault, manifest))
    ```
    """

    # None is the whole vault. An empty tuple is nothing.
    folders: tuple[str, ...] | None = None

    @classmethod
    def of(cls, folders: Iterable[object] | None) -> "View":
        if folders is None:
            return cls()
        typed = [folders] if isinstance(folders, str | os.PathLike) else folders
        return cls(tuple(sorted({folder_name(folder) for folder in typed})))

    @property
    def is_limited(self) -> bool:
        return self.folders is not None

    def shows(self, folders: Iterable[str]) -> bool:
        """Whether a document is in view, given all the folders that it lies in."""
        return self.folders is None or not set(self.folders).isdisjoint(folders)

    def narrowed(self, other: "View") -> "View":
        """What both show."""
        if self.folders is None or other.folders is None:
            return other if self.folders is None else self
        own = (folder for folder in self.folders if other.shows(with_parents(folder)))
        theirs = (folder for folder in other.folders if self.shows(with_parents(folder)))
        return View(tuple(sorted({*own, *theirs})))


WHOLE_VAULT = View()
