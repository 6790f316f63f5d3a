"""Names and writes a report's file, and never over a file that holds somebody's work.

A report ends in a digest of itself. One that a person has since edited is like any other file.
"""

import io
import zipfile
from itertools import count
from pathlib import Path

from lastro.messages import Message, translated
from lastro.vault.naming import digest
from lastro.vault.writing import refusing, write_atomically

WORD, PAGE = ".docx", ".html"
SUFFIXES = (WORD, PAGE, ".htm")

_SEAL = b"<!-- lastro report %b -->\n"
_SEAL_BYTES = len(_SEAL % digest(b"").encode())


def suffix_for(source: Path | None) -> str:
    return WORD if source and source.suffix.lower() == WORD else PAGE


def report_stem(source: Path | None, language: str) -> str:
    word = translated(Message("verify.report_word"), language)
    return f"{source.stem if suffix_for(source) == WORD else source.name}.{word}" if source else word


def free_path(source: Path | None, folder: Path | None, language: str, taken: set[Path]) -> Path:
    """`a.verified.docx` or `a.pdf.verified.html`, beside the source unless a folder is given."""
    name, suffix = report_stem(source, language), suffix_for(source)
    folder = folder or (source.parent if source else Path())
    paths = (folder / f"{name}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if path.resolve() not in taken and may_replace(path))


def may_replace(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size) or is_untouched_report(path)


def is_untouched_report(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    try:
        content = path.read_bytes()
    except OSError:  # whoever reads it next says so
        return False
    return content == _sealed(content[:-_SEAL_BYTES])


def save_report(path: Path, content: bytes) -> None:
    """Raises WriteRefusedError, as when Word has the last report open."""
    if path.suffix.lower() == WORD:
        # What follows an archive's index must be declared as its comment.
        with zipfile.ZipFile(file := io.BytesIO(content), "a") as archive:
            archive.comment = b" " * _SEAL_BYTES
        content = file.getvalue()[:-_SEAL_BYTES]
    with refusing():
        write_atomically(path, _sealed(content))


def _sealed(content: bytes) -> bytes:
    return content + _SEAL % digest(content).encode()
