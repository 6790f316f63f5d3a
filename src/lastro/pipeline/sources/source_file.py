"""A file that a run was given: its digest, which the state index may know, and its bytes and text."""

from functools import cached_property
from pathlib import Path
from typing import Any, cast

from lastro.errors import InputError, system_cause
from lastro.limits import require_within_limits
from lastro.messages import Message, code_of, codes_of, restored
from lastro.model import Text
from lastro.pipeline.engine.state import Entry, StateIndex
from lastro.pipeline.sources.discovery import Found
from lastro.pipeline.sources.erased_items import without_erased
from lastro.reading import read_file
from lastro.reading.archives import ARCHIVE
from lastro.reading.files import is_no_document
from lastro.reading.formats import PICTURE
from lastro.vault.naming import digest
from lastro.vault.vault import Vault

_DIGEST, _CONTENT = Entry("digest", str), Entry("content", tuple[str, bool])
# How many texts a file gave, and the codes of its errors.
_Summary = tuple[int, list[dict[str, Any]]]
_SUMMARY = Entry("summary", tuple[int, list[dict[str, Any]]])
_SLOW_SUFFIXES = {ARCHIVE, *PICTURE.suffixes}
# The causes that lie in the machine or in the settings, and not in the file.
_PASSING = {
    f"reading.{name}"
    for name in (
        *("over_memory_cap", "over_time_cap", "out_of_memory", "reader_crashed", "reader_not_started"),
        *("reader_missing", "pdf_needs_ocr", "picture_needs_ocr", "pdf_no_text"),
    )
}


class SourceFile:
    """A source file, opened only if its hash is not cached and parsed only if its text is asked for.

    Raises InputError if it cannot be read.
    """

    def __init__(self, vault: Vault, found: Found, state: StateIndex | None) -> None:
        self.found = found
        # Once it is read, the members of an archive that are no documents.
        self.passed_over: list[str] = []
        self._vault, self._state = vault, state
        self._data: bytes | None = None
        # `is_cut`: the file holds erased records too, which `data` and `hash` leave out.
        self.hash, self.is_cut = state.of_file(_CONTENT, found.path, self._read) if state else self._read()

    @property
    def data(self) -> bytes:
        if self._data is None and self._read()[0] != self.hash:
            self._data = None
            raise InputError(
                str(self.found.path), Message("sources.changed_while_read"), Message("sources.run_again")
            )
        return self._data or b""

    @cached_property
    def results(self) -> list[Text | InputError]:
        if self._is_slow and not self._summary[0]:
            return [*self.errors]
        return self._results

    @cached_property
    def errors(self) -> list[InputError]:
        if not self._is_slow or "_results" in self.__dict__:
            return [result for result in self._results if isinstance(result, InputError)]
        return list(map(_restored, self._summary[1]))

    @property
    def lasting_errors(self) -> list[InputError]:
        """The errors of an archive's members, if reading them again would give the same. Else empty."""
        return self.errors if self._is_slow and _lasts(self._summary) else []

    @property
    def is_at_fault(self) -> bool:
        """Whether its errors lie in the file, and not in the machine or in the settings."""
        return _PASSING.isdisjoint(code_of(error.cause) for error in self.errors)

    @property
    def is_no_document(self) -> bool:
        """Whether it is a photograph, or an archive of no documents, that was only met in a folder."""
        if self.found.named or not self._is_slow or self._summary[0]:
            return False
        return all(map(is_no_document, self.errors))

    @cached_property
    def texts(self) -> list[Text]:
        return [result for result in self.results if isinstance(result, Text)]

    @cached_property
    def _results(self) -> list[Text | InputError]:
        settings = self._vault.settings.reading
        return list(read_file(self.found.path, None, self.data, settings, self.passed_over))

    @property
    def _is_slow(self) -> bool:
        """Whether to remember its errors: OCR of every photograph, on every run, would take too long."""
        return self.found.path.suffix.lower() in _SLOW_SUFFIXES

    @cached_property
    def _summary(self) -> _Summary:
        def compute() -> _Summary:
            errors = [each.message for each in self._results if isinstance(each, InputError)]
            return len(self._results) - len(errors), codes_of(errors)

        return self._state.of_file(_SUMMARY, self.found.path, compute, _lasts) if self._state else compute()

    def _read(self) -> tuple[str, bool]:
        whole = _content(self.found.path)
        self._data = without_erased(self._vault, whole, self.found.path)
        return digest(self._data), self._data != whole


def _lasts(summary: _Summary) -> bool:
    return _PASSING.isdisjoint(code_of(_restored(error).cause) for error in summary[1])


def _restored(stored: dict[str, Any]) -> InputError:
    return InputError(**cast("Message", restored("", stored)).params)


def digest_of(path: Path, state: StateIndex | None) -> str | None:
    """Hashes a file, cached in `state`. None if it is unreadable, which the read stage reports."""

    def compute() -> str:
        return digest(_content(path))

    try:
        return state.of_file(_DIGEST, path, compute) if state else compute()
    except InputError:
        return None


def _content(path: Path) -> bytes:
    try:
        str(path).encode()
        if not path.is_file():
            raise InputError(str(path), Message("sources.not_regular"), Message("sources.replace_it"))
        require_within_limits(path, str(path))
        return path.read_bytes()
    except UnicodeEncodeError as error:
        raise InputError(
            ascii(str(path)), Message("sources.name_not_utf8"), Message("sources.rename_it")
        ) from error
    except OSError as error:
        raise InputError(
            str(path),
            Message("files.cannot_open", cause=system_cause(error)),
            Message("sources.check_permissions"),
        ) from error
