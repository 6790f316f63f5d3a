"""Reads the datasets from a folder or an archive, with no network."""

import lzma
import os
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from lastro.citations.update.pins import LARGEST_FILE, REPOSITORIES, Files, Repository
from lastro.errors import InputError
from lastro.files.opening import content_of, unopened
from lastro.messages import Message, foreign

ARCHIVE = "datasets.tar.xz"
# How far from the given folder the repositories may be.
_LEVELS_BELOW = 3


def read_local(path: Path) -> Files:
    """`path` is the archive, the folder that it was unpacked in, or a folder above or inside that."""
    try:
        path.stat()
        if path.is_file():
            return _whole(path, dict(_archived(path)))
        path = path.resolve()
        found = {repository: _data_folder(path, repository) for repository in REPOSITORIES}
        if not any(found.values()) and (path / ARCHIVE).is_file():
            return read_local(path / ARCHIVE)
        # Given one repository, or a folder in it, the other is looked for beside it.
        for repository, folder in list(found.items()):
            if folder:
                root = folder.parents[len(PurePosixPath(repository.folder).parts)]
                found = {other: known or _data_folder(root, other) for other, known in found.items()}
        files = {
            f"{repository.name}/{file.name}": content_of(file)
            for repository, folder in found.items()
            for file in (sorted(folder.iterdir()) if folder else ())
            if repository.reads(file.name)
        }
    except OSError as error:
        raise unopened(str(error.filename or path), error) from error
    return _whole(path, files)


def _data_folder(top: Path, repository: Repository) -> Path | None:
    """A clone may have any name, so it is known by its files."""
    sign = next(name for name in repository.checksums if name.startswith("sumulas_"))
    parts = PurePosixPath(repository.folder).parts
    inside = [top.joinpath(*parts[count:]) for count in range(1, len(parts) + 1)]
    for folder in (top / repository.name / repository.folder, *inside):
        if (folder / sign).is_file():
            return folder
    for root, subfolders, _ in os.walk(top):
        if os.access(Path(root, repository.folder, sign), os.F_OK):
            return Path(root, repository.folder)
        is_deep = len(Path(root).parts) - len(top.parts) >= _LEVELS_BELOW
        subfolders[:] = [] if is_deep else sorted(name for name in subfolders if not name.startswith("."))
    return None


def _archived(path: Path) -> Iterator[tuple[str, bytes]]:
    """Nothing is unpacked to the disk, so a member's path can do no harm."""
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                for repository in REPOSITORIES:
                    if repository.reads(name) and f"/{member.name}".endswith(f"/{repository.folder}{name}"):
                        if member.size > LARGEST_FILE:
                            raise tarfile.ReadError(Message("reference.too_large", mb=LARGEST_FILE >> 20))
                        if member.isfile() and (stream := archive.extractfile(member)):
                            yield f"{repository.name}/{name}", stream.read()
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = Message("reference.bad_archive", error=foreign(str(error).partition(":\n")[0]))
        raise InputError(str(path), cause, Message("reference.name_the_datasets")) from error


def _whole(path: Path, files: Files) -> Files:
    for repository in REPOSITORIES:
        if not any(name.startswith(f"{repository.name}/") for name in files):
            cause = Message("reference.dataset_absent", dataset=f"{repository.owner}/{repository.name}")
            raise InputError(str(path), cause, Message("reference.name_the_datasets"))
    return files
