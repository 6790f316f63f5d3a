"""The pages' two languages: which one a browser wants, their words, and how each writes a number."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from starlette.requests import Request

from lastro.messages import LANGUAGES, Message, number_in, translated

_PREFERENCE = re.compile(r"(?:^|,)\s*(en|pt)\b[\w-]*\s*(?:;\s*q\s*=\s*([01](?:\.\d+)?))?", re.IGNORECASE)


@dataclass(frozen=True)
class Language:
    code: str

    def __call__(self, key: str, **values: Any) -> str:
        """The words for `table.key`. With `n`, the singular or the plural, which a `|` parts."""
        table, _, name = key.partition(".")
        forms = str(_words()[table][name][LANGUAGES.index(self.code)]).split("|")
        values = {name: self.say(value) for name, value in values.items()}
        if "n" in values:
            return forms[0 if values["n"] == 1 else -1].format(**values | {"n": self.number(values["n"])})
        return forms[0].format(**values)

    def name(self, table: str, value: object) -> str:
        """What a stage, a field or a value is called; as it is, if we have no word for it."""
        return self(f"{table}.{value}") if self.has(table, value) else str(self.say(value))

    def has(self, table: str, key: object) -> bool:
        return key in _words().get(table, ())

    def say(self, value: object) -> object:
        """A message in this language, and anything else as it is."""
        return translated(value, self.code) if isinstance(value, Message) else value

    def number(self, value: float, digits: int = 0) -> str:
        return number_in(self.code, value, f",.{digits}f")

    def money(self, dollars: float) -> str:
        amount = self.number(dollars, 4 if 0 < dollars < 0.1 else 2)
        return f"US$\u00a0{amount}" if self.code == "pt" else f"${amount}"


def language_for(accept_language: str) -> Language:
    wanted = [(float(weight or 1), code.lower()) for code, weight in _PREFERENCE.findall(accept_language)]
    weight, code = max(wanted, key=lambda each: each[0], default=(0, "en"))
    return Language(code if weight else "en")


def language_of(request: Request) -> Language:
    return language_for(request.headers.get("accept-language", ""))


@cache
def _words() -> dict[str, dict[str, list[str]]]:
    """By table and key: those of `words.toml`, which the pages share, and each page's own, in `words/`."""
    here, words = Path(__file__).parent, dict[str, dict[str, list[str]]]()
    for file in (here / "words.toml", *sorted(here.glob("words/*.toml"))):
        for table, pairs in tomllib.loads(file.read_text(encoding="utf-8")).items():
            words.setdefault(table, {}).update(pairs)
    return words
