"""Keeps uploaded files out of every run's sight until a person has seen their cost and accepted them.

Each waits in a hidden folder of `sources/`, as a raw chat may be nowhere else in the vault.
"""

import filecmp
import itertools
import re
import shutil
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from lastro.messages import Message
from lastro.pipeline.review.corrections import NotFoundError
from lastro.pipeline.review.library import Library
from lastro.pipeline.review.places import is_private_at, plain_name, within_sources
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.read.choices import record_choices
from lastro.pipeline.views.withholding import Withholding, privacy_switch
from lastro.vault.folders import loosely
from lastro.vault.gitignore import keep_out_of_git
from lastro.vault.naming import digest
from lastro.vault.vault import Vault
from lastro.vault.writing import refusing

ABANDONED_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Upload:
    path: Path

    @property
    def id(self) -> str:
        return self.path.parent.name

    def discard(self) -> None:
        shutil.rmtree(self.path.parent)


@dataclass(frozen=True)
class Known:
    """A file that the library has, or that came earlier in the same upload."""

    # Its path within `sources/`.
    source: str
    content: str
    # Its first document's slug, or its export's name. None if it has not been read.
    slug: str | None = None
    title: str | None = None
    removed: bool = False
    # Records or conversations, of which a new version may lack some.
    holds_many: bool = False


@dataclass(frozen=True)
class Arrival:
    """An upload beside what is there already."""

    upload: Upload
    # Where it would go if its name is free.
    target: Path
    # The same bytes, under any name.
    copies: list[Known]
    # The same name and other bytes, in any folder.
    namesakes: list[Known]
    # Another copy is of use only in a folder that has none, whose API keys then see it.
    is_redundant: bool
    is_private: bool


def new_upload(vault: Vault, name: str) -> Upload:
    """Validates the name, deletes abandoned uploads, and returns a place for the caller to write to."""
    upload = Upload(vault.uploads / uuid.uuid4().hex / plain_name(name, shorten=True))
    for folder in vault.uploads.glob("*/"):
        with suppress(FileNotFoundError):  # another request has just taken it
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                shutil.rmtree(folder)
    with refusing():
        upload.path.parent.mkdir(parents=True)
    if vault.exists:
        keep_out_of_git(vault.root)
    else:  # a discarded upload must leave nothing in a folder that is no vault yet
        upload.path.with_name(".gitignore").write_text("*\n")
    return upload


def upload_with(vault: Vault, upload_id: str) -> Upload:
    files = (vault.uploads / upload_id).glob("[!.]*") if re.fullmatch("[0-9a-f]{32}", upload_id) else ()
    for path in files:
        return Upload(path)
    raise NotFoundError(Message("web.upload_gone"))


def arrivals(
    vault: Vault, library: Library, placed: Sequence[tuple[Upload, Path]], conversations: bool
) -> list[Arrival]:
    """Compares each upload, which is given with the folder that it is meant for, with the library's files."""
    by_content, by_name = defaultdict[str, list[Known]](list), defaultdict[str, list[Known]](list)

    def note(known: Known) -> None:
        by_content[known.content].append(known)
        by_name[loosely(Path(known.source).name)].append(known)

    uploads = [upload for upload, _ in placed]
    for known in _exports(vault) if conversations else _documents(vault, library, uploads):
        note(known)
    withholding, found = Withholding(vault.settings), []
    for upload, folder in placed:
        content, target = digest(upload.path.read_bytes()), folder / upload.path.name
        copies = list(by_content[content])
        namesakes = [each for each in by_name[loosely(target.name)] if each.content != content]
        is_redundant = any(folder in (vault.sources, (vault.sources / each.source).parent) for each in copies)
        found.append(
            Arrival(upload, target, copies, namesakes, is_redundant, is_private_at(withholding, target))
        )
        by_content[content].append(Known(within_sources(vault, target), content))
    return found


def accept(vault: Vault, upload: Upload, folder: Path, private: bool) -> Path:
    """Moves the upload into the folder, and returns its path: `name (2).pdf` if another file has its name."""
    wanted = folder / upload.path.name
    numbered = (wanted.with_stem(f"{wanted.stem} ({number})") for number in itertools.count(2))

    def is_free(path: Path) -> bool:
        is_same = path.is_file() and filecmp.cmp(path, upload.path, shallow=False)
        return is_same or not (path.exists() or path.is_symlink())

    with refusing(), FileLock(vault.derived / "uploads.lock"):
        target = next(filter(is_free, itertools.chain([wanted], numbered)))
        withholding = Withholding(vault.settings)
        # Before the file is there, or a scheduled run might send it. A glob may match only the first name.
        if private or (is_private_at(withholding, wanted) and not is_private_at(withholding, target)):
            record_choices(vault, [target], privacy_switch(True))
        if not target.exists():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.move(upload.path, target)
    upload.discard()
    return target


def _documents(vault: Vault, library: Library, uploads: Sequence[Upload]) -> Iterator[Known]:
    for source, cards in library.listing().by_source.items():
        first, removed = cards[0], all(card.removed for card in cards)
        if not first.adopted:
            title = None if first.shares_file else first.title
            yield Known(source, first.source_hash, first.slug, title, removed, first.shares_file)
    sizes = {upload.path.stat().st_size for upload in uploads}
    for source in library.shelves().waiting:
        with suppress(OSError):  # a run reports the file that cannot be opened
            path = vault.sources / source
            yield Known(source, digest(path.read_bytes()) if path.stat().st_size in sizes else "")


def _exports(vault: Vault) -> Iterator[Known]:
    exports = Exports(vault)
    recorded = {export.place: export for export in exports}
    for place, path in exports.files().items():
        source, content = within_sources(vault, path), digest(path.read_bytes())
        if export := recorded.get(place):
            yield Known(source, content, export.name, removed=export.removed, holds_many=True)
        else:
            yield Known(source, content)
