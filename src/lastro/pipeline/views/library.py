"""A vault's own statutes, súmulas, decisions and books, for `verify` to compare quotations with."""

from collections.abc import Sequence
from functools import cached_property

from lastro.citations.sources import NO_LIBRARY, Book, Library, Wording
from lastro.folders import WHOLE_VAULT, View
from lastro.settings import Settings


def library_of(settings: Settings, *, for_model: bool = False, view: View = WHOLE_VAULT) -> Library:
    """The vault as it is when a text first needs it. Make one for each command or request.

    It takes no lock and writes nothing, and there need be no vault. `for_model` leaves out the private and
    the sealed documents, for a result that an LLM will see.
    """
    return _Unopened(settings, for_model, view) if settings.vault.exists() else NO_LIBRARY


class _Unopened:
    """Most texts quote nothing, and should not wait for the vault's modules to load."""

    def __init__(self, settings: Settings, for_model: bool, view: View) -> None:
        self._settings, self._for_model, self._view = settings, for_model, view

    @cached_property
    def _opened(self) -> Library:
        from lastro.pipeline.views.vault_library import open_library

        return open_library(self._settings, self._for_model, self._view)

    def wordings(self, id: str) -> Sequence[Wording]:
        return self._opened.wordings(id)

    def books(self) -> Sequence[Book]:
        return self._opened.books()

    def text_of(self, book: Book) -> str:
        return self._opened.text_of(book)
