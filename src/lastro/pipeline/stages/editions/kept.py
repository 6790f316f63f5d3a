"""Reads the kept versions of a statute's file."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lastro.chunking import cut_text
from lastro.citations import Reference
from lastro.errors import InputError
from lastro.messages import Message, message_of
from lastro.pipeline.engine.state import Entry
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.views.statute_texts import Piece, StatuteText, is_text_of, statute_text
from lastro.settings import ChunkingSettings, Settings
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault
from lastro.vault.versions import Version, Versions

# The headings and the text of each unit, by the member of an archive that it is in.
_Units = dict[str, list[tuple[tuple[str, ...], str]]]
_UNITS = Entry("kept units", _Units)

log = logging.getLogger(__name__)


class KeptText(NamedTuple):
    number: int
    text: StatuteText


def kept_versions(vault: Vault, manifest: Manifest) -> list[Version]:
    """Those that are not in use, in the order in which they last were. None but for a statute."""
    if manifest.kind != "statute" or manifest.is_record or not manifest.is_cut_here:
        return []
    try:
        versions = Versions(vault).history(manifest.history_name).versions
    except InputError as error:
        log.debug("The read stage reports it, and the present text is still verified: %s", error)
        return []
    return [one for one in versions if one.content != manifest.extraction.source_hash]


def kept_texts(
    workspace: Workspace, manifest: Manifest, law: str | None, reference: Reference, dating: Reference | None
) -> list[KeptText]:
    """Of the versions that are the same law. `dating` is as for `statute_text`."""

    def texts() -> Iterator[KeptText]:
        for version in kept_versions(workspace.vault, manifest):
            path = Versions(workspace.vault).path_of(version)
            units = workspace.state.of_file(_UNITS, path, partial(_units, path, workspace.settings), bool)
            pieces = [Piece(*unit) for unit in units.get(manifest.member or "", ())]
            title = version.title or manifest.first_title or manifest.title
            if pieces and is_text_of(law, title, pieces, reference):
                yield KeptText(version.number, statute_text(title, pieces, law, dating))

    return list(texts())


def _units(path: Path, settings: Settings) -> _Units:
    from lastro.reading import read_file

    units: _Units = {}
    for text in read_file(path, settings=settings.reading):
        if isinstance(text, InputError):
            log.warning("%s", Message("current.version_unread", error=message_of(text)))
            continue
        chunks = cut_text(text.body, ChunkingSettings(strategy="structural")).chunks
        units[text.member or ""] = [(u.path, c.text[u.start : u.end]) for c in chunks for u in c.units]
    return units
