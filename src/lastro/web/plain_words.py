"""Rewords a run's messages for one who has the pages and no terminal."""

import re
from collections.abc import Iterable, Mapping
from textwrap import shorten
from typing import Any

from lastro.messages import Message
from lastro.pipeline.review.library import Card
from lastro.vault.vault import Vault
from lastro.web.language import Language

TITLE_CHARS = 80
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-ZÀ-Ý`-])")
_COMMAND = re.compile(r"`lastro |(?<![\w-])--[a-z]")


class PlainWords:
    """Calls a document by its title, and a file by its path within `sources/`."""

    def __init__(self, language: Language, vault: Vault, cards: Mapping[str, Card]) -> None:
        self._language, self._cards = language, cards
        self._prefix = re.compile(rf"{re.escape(f'{vault.root}/')}(?:sources/)?|(?<![\w/])sources/(?=\w)")

    def failure(self, message: str) -> str:
        return self._prefix.sub("", str(self._language.say(self._titled(message))))

    def notes(self, messages: Iterable[str]) -> list[str]:
        """Less the sentences that tell of a command, for each of which the pages have a button."""
        sentences = (_SENTENCE_END.split(self.failure(message)) for message in messages)
        kept = (" ".join(each for each in note if not _COMMAND.search(each)) for note in sentences)
        return list(dict.fromkeys(filter(None, kept)))

    def _titled(self, value: Any) -> Any:
        if isinstance(value, Message):
            params = {name: self._titled(each) for name, each in value.params.items()}
            return Message(value.code, map(self._titled, value.notes), **params)
        if isinstance(value, list):
            return list(map(self._titled, value))
        if isinstance(value, str) and (card := self._cards.get(value)):
            # Copies of one statute have the same title.
            return f"“{shorten(card.title, TITLE_CHARS, placeholder='…')}” ({card.source})"
        return value
