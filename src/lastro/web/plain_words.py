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
_IN_CHUNKS = re.compile(r"chunks/([^/]+)(?:/([^/]+))?")
_CHUNK_FILE = re.compile(r"(\d{3,6})-[^/]*\.md")
# All the ways in which a reply's JSON is wrong are one to a lawyer.
_BAD_JSON = (
    "wrote_invalid_json",
    "no_json",
    "several_json",
    "json_not_closed",
    "json_invalid",
    "json_impossible",
)
_WORDED_AS = {f"llm.{name}": "llm.reply_not_valid" for name in _BAD_JSON}
_COMMAND = re.compile(r"`lastro |(?<![\w-])--[a-z]")


class PlainWords:
    """Calls a document by its title, a chunk by its number, and a file by its path within `sources/`."""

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
            return self._reworded(value)
        if isinstance(value, list):
            return list(map(self._titled, value))
        return self._named(value) if isinstance(value, str) else value

    def _reworded(self, message: Message) -> str:
        """One that points to a folder or to a reply's fields has other words on the pages."""
        params = {name: self._titled(each) for name, each in message.params.items()}
        key = _WORDED_AS.get(message.code, message.code).replace(".", "_")
        if self._language.has("reworded", key):
            if "file" in params:
                params["file"] = self._chunk(message.params["file"])
            return self._language(f"reworded.{key}", **params)
        return Message(message.code, map(self._titled, message.notes), **params)

    def _named(self, text: str) -> str:
        """A slug, or a path within `chunks/`. Any other text stays."""
        place = _IN_CHUNKS.fullmatch(text)
        slug, file = place.groups() if place else (text, None)
        if not (card := self._cards.get(slug)):
            return text
        # Copies of one statute have the same title.
        title = f"“{shorten(card.title, TITLE_CHARS, placeholder='…')}” ({card.source})"
        return f"{title}, {self._chunk(file)}" if file else title

    def _chunk(self, file: str) -> str:
        """By the number that its card has, unless a person gave the file another name."""
        numbered = _CHUNK_FILE.fullmatch(file)
        return self._language("reworded.chunk", number=int(numbered[1])) if numbered else file
