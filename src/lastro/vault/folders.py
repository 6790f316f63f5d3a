"""Tells which folders of `sources/` a document lies in."""

import unicodedata
from pathlib import Path, PurePosixPath

from lastro.folders import with_parents
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault


def folder_of(vault: Vault, manifest: Manifest) -> str:
    """The document's own folder; empty at the top of `sources/`. An archive is its members' folder."""
    if manifest.conversation:
        return vault.conversations.name
    if manifest.adopted:
        book = Path(manifest.origin or "")
        parts = book.relative_to(vault.sources).parts if book.is_relative_to(vault.sources) else ()
    else:
        parts = PurePosixPath(f"{manifest.source}/{manifest.member or ''}").parent.parts
    return unicodedata.normalize("NFC", "/".join(parts))


def folders_of(vault: Vault, manifest: Manifest) -> list[str]:
    """Its own folder and those above it, which is what `View.shows` takes."""
    return with_parents(folder_of(vault, manifest))
