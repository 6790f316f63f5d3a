"""Finds the files that a person asks to verify, and reads each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from lastro.errors import InputError
from lastro.files.opening import content_of, unopened
from lastro.filings.filing import Filing
from lastro.limits import require_parts_within_limits, require_size_within_limits
from lastro.messages import Message
from lastro.reading.verbatim import text_as_it_is
from lastro.settings import Settings

# These are verified as they are, so that a span points into the user's own file.
PLAIN_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".qmd", ".rmd")


@dataclass(frozen=True)
class Opened:
    # One, unless the file holds records.
    filings: Sequence[Filing | InputError]
    # The very bytes that were read, for a report that is a copy of them. Empty for a plain text.
    content: bytes = b""


@dataclass(frozen=True)
class Listing:
    files: list[Path]
    # Of no format that can be read.
    passed_over: list[Path]
    errors: list[InputError]


def listed(settings: Settings, folder: Path) -> Listing:
    """The documents in and below a folder, as `lastro ingest` finds them, by paths that begin as it does."""
    from lastro.pipeline.sources.discovery import discover, located
    from lastro.vault.vault import Vault

    vault = Vault(settings)
    found, top = discover(vault, [folder]), located(vault, folder)
    files = list(found.conflicted_copies)
    for path in (each.path for each in found.found):
        files += path.glob("*.md") if path.is_dir() else [path]
    others = [*found.passed_over, *(each.path for each in found.exports)]
    if not (files or found.errors):
        found.errors.append(InputError(str(folder), Message("verify.no_files"), Message("verify.name_files")))
    files, others = ([folder / path.relative_to(top) for path in sorted(each)] for each in (files, others))
    return Listing(files, others, found.errors)


def opened(settings: Settings, path: Path) -> Opened:
    """Errors are among the filings, so that the rest of the batch goes on."""
    try:
        if path.suffix.lower() in PLAIN_SUFFIXES:
            with path.open("rb") as stream:
                return opened_stream(stream, str(path), path)
        content = content_of(path)
    except OSError as error:
        return Opened([unopened(str(path), error)])
    except InputError as error:
        return Opened([error])
    return Opened(list(read_filings(settings, content, path)), content)


def opened_content(settings: Settings, content: bytes, path: Path) -> Iterator[Filing | InputError]:
    """As `opened`, of an upload that is on no disk. Raises InputError if it is over a limit."""
    name, suffix = str(path), path.suffix.lower()
    if suffix in PLAIN_SUFFIXES:
        return iter(opened_stream(BytesIO(content), name, path).filings)
    require_size_within_limits(len(content), suffix, name)
    require_parts_within_limits(BytesIO(content), name)
    return read_filings(settings, content, path)


def opened_stream(stream: BinaryIO, name: str, path: Path | None = None) -> Opened:
    try:
        return Opened([Filing(text_as_it_is(stream, name), path)])
    except InputError as error:
        return Opened([error])


def read_filings(settings: Settings, content: bytes, path: Path) -> Iterator[Filing | InputError]:
    """A petition may be mostly a transcribed chat, which an index refuses. Here nothing of it is kept."""
    from lastro.reading.files import read_content
    from lastro.reading.notices import doubt_warnings

    for text in read_content(content, path.suffix.lower(), str(path), settings.reading):
        if isinstance(text, InputError):
            yield text
        else:
            warned = replace(text, warnings=(*text.warnings, *doubt_warnings(text.doubts)))
            yield Filing(warned, path, verbatim=False)
