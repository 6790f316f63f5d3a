"""Finds the data that `lastro reference update` last built, and says how old it is.

Each update builds a folder that never changes afterwards, and then replaces `current.json`, which names it.
"""

import hashlib
import json
import logging
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from lastro.errors import InputError
from lastro.messages import Message
from lastro.user_cache import reference_folder

# Raise it when older code would misread the folder, or this code an older folder.
FORMAT = 1

# By table, then by series. A table that is not divided has the one series `all`.
Dates = dict[str, dict[str, date]]

log = logging.getLogger(__name__)


class Origin(NamedTuple):
    """Where a dataset or a feed came from."""

    # `pinned`, `latest`, `local` (a copy that differs from the pinned one) or `feed`.
    kind: str
    commit: str | None
    # ISO: the newest date that its own files give.
    current_to: str


@dataclass(frozen=True)
class Downloaded:
    folder: Path
    # Of the wording, the tables and their dates: of all that a verdict can depend on.
    fingerprint: str
    # The SHA-256 of each file in the folder.
    files: dict[str, str]
    # Only of the tables that differ from the bundled ones, in their rows or their dates.
    dates: Dates
    # The size of each bundled table at the time, by which an upgrade's corrections are noticed.
    merged_with: dict[str, int]
    wording_date: date
    # How many statutes, articles, súmulas and temas have their wording here.
    counts: dict[str, int]
    origins: dict[str, Origin]

    def damaged_files(self) -> list[str]:
        """It reads them all, so it is for a repair or a diagnosis."""
        found = checksums_in(self.folder)
        return [name for name, checksum in self.files.items() if found.get(name) != checksum]

    def to_bytes(self) -> bytes:
        fields = asdict(self) | {"format": FORMAT, "folder": self.folder.name}
        return json.dumps(fields, default=date.isoformat, indent=1).encode()


@dataclass(frozen=True)
class Age:
    """How old the data is that a verification used."""

    tables: date
    # None if it was never downloaded.
    wording: date | None
    # A table of several series is as old as the oldest.
    by_table: dict[str, date]

    def to_json(self) -> dict[str, Any]:
        return {
            "tables": self.tables.isoformat(),
            "wording": self.wording.isoformat() if self.wording else None,
            "by_table": {name: day.isoformat() for name, day in self.by_table.items()},
        }


def pointer_file() -> Path:
    return reference_folder() / "current.json"


def pointer() -> bytes:
    """The content of `current.json`, which changes whenever the data does. Empty if there is none."""
    try:
        return pointer_file().read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise damaged(pointer_file(), error) from error


def read_downloaded() -> Downloaded | None:
    if not (content := pointer()):
        return None
    try:
        fields = json.loads(content)
        if fields["format"] != FORMAT:
            log.warning("%s", Message("reference.other_format", folder=reference_folder()))
            return None
        (folder := reference_folder() / fields["folder"]).stat()
        return Downloaded(
            folder=folder,
            dates={
                table: {series: date.fromisoformat(day) for series, day in days.items()}
                for table, days in fields["dates"].items()
            },
            wording_date=date.fromisoformat(fields["wording_date"]),
            origins={name: Origin(*origin) for name, origin in fields["origins"].items()},
            **{name: fields[name] for name in ("fingerprint", "files", "merged_with", "counts")},
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(pointer_file(), error) from error


def checksums_in(folder: Path) -> dict[str, str]:
    def of(file: Path) -> str:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    return {file.name: of(file) for file in sorted(folder.glob("*")) if file.is_file()}


def damaged(file: Path, error: object) -> InputError:
    return InputError(str(file), Message("reference.damaged", error=error), Message("reference.update_again"))
