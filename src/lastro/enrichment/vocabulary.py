"""Maps the spellings and synonyms of a legal term to one term, so that a filter works across books."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from lastro.bundled import bundled
from lastro.enrichment.spelling import BETWEEN_TERMS, bare, means_nothing, snake_case, stem
from lastro.errors import InputError
from lastro.files.tables import read_table
from lastro.messages import Message
from lastro.settings import Settings
from lastro.vault.naming import fingerprint

FILE = "reference/vocabulary.csv"
# Raise it when the rules of matching change, so that what was filed under the old ones is mapped again.
_RULES_VERSION = 1

# Each field that holds terms, and the list that it takes them from.
_LIST_OF = {
    "categoria": "categoria",
    "tipo_contratual": "tipo_contratual",
    "objeto_especifico": "instituto",
    "instituto": "instituto",
    "sub_instituto": "instituto",
    "fase": "fase",
    "ramo": "ramo",
    "tipo_conteudo": "tipo_conteudo",
    "jurisdicao_estrangeira": "jurisdicao_estrangeira",
}
_LIST_NAMED = {bare(field): name for field, name in _LIST_OF.items()}
# Words that only repeat the field's name: `contrato_de_locacao`, `fase_de_execucao`.
_REDUNDANT = {"tipo_contratual": re.compile("^contratos?_de_"), "fase": re.compile("^fase_(?:d[aeo]_)?")}

# For each list, the term that each snake_case spelling stands for. A term stands for itself.
Spellings = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Vocabulary:
    spellings: Spellings

    @cached_property
    def fingerprint(self) -> str:
        """Changes with what is mapped to what, and not with the files' order or form."""
        return fingerprint(_RULES_VERSION, self.spellings)

    def canonical(self, field: str, value: str) -> str:
        """The one term for this spelling. An unknown term is kept, in snake_case."""
        if field not in _LIST_OF or not (spelling := snake_case(value)):
            return value
        return self._term(_LIST_OF[field], spelling) or spelling

    def apply(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The frontmatter with its terms mapped, and all else as it was."""
        return {field: self._mapped(field, value) for field, value in fields.items()}

    def spellings_of(self, field: str, term: str) -> list[str]:
        """The term and its synonyms. A person's own tag has those of the institute that it names."""
        name = _LIST_OF.get(field, "instituto")
        listed = self._term(name, snake_case(term))
        return list(dict.fromkeys([term, *(self._synonyms[name, listed] if listed else ())]))

    def unknown(self, fields: Mapping[str, Any]) -> list[tuple[str, str]]:
        """Each field and term of this frontmatter that the vocabulary lacks."""
        found = (
            (field, snake_case(item))
            for field, value in fields.items()
            if field in _LIST_OF
            for item in (value if isinstance(value, list | tuple) else [value])
            if isinstance(item, str) and not means_nothing(item)
        )
        return [
            (field, term) for field, term in dict.fromkeys(found) if not self._term(_LIST_OF[field], term)
        ]

    def _mapped(self, field: str, value: Any) -> Any:
        if isinstance(value, str):
            return self.canonical(field, value)
        if field not in _LIST_OF or not isinstance(value, list | tuple):
            return value
        items: list[Any] = []
        for item in value:
            term = self.canonical(field, item) if isinstance(item, str) else item
            if not isinstance(term, str) or term not in items:
                items.append(term)
        return items

    def _term(self, name: str, spelling: str) -> str | None:
        term = self.spellings[name].get(spelling) or self._stems[name].get(stem(spelling))
        if not term and name in _REDUNDANT and (shorter := _REDUNDANT[name].sub("", spelling)) != spelling:
            term = self.spellings[name].get(shorter) or self._stems[name].get(stem(shorter))
        return term

    @cached_property
    def _synonyms(self) -> dict[tuple[str, str], list[str]]:
        synonyms: dict[tuple[str, str], list[str]] = {}
        for name, spellings in self.spellings.items():
            for spelling, term in sorted(spellings.items()):
                synonyms.setdefault((name, term), []).append(spelling)
        return synonyms

    @cached_property
    def _stems(self) -> dict[str, dict[str, str | None]]:
        """Finds a term whatever its number and connectives; None where two terms differ only in those."""
        stems: dict[str, dict[str, str | None]] = {name: {} for name in self.spellings}
        for name, spellings in self.spellings.items():
            for spelling, term in spellings.items():
                if stems[name].setdefault(key := stem(spelling), term) != term:
                    stems[name][key] = None
        return stems


def load_vocabulary(settings: Settings) -> Vocabulary:
    """The bundled vocabulary, under the vault's own. Raises `InputError` if a file has a fault."""
    own = settings.vault / FILE
    paths = [bundled("include") / FILE, *([own] if own.exists() else [])]
    return _load(tuple((path, _state(path)) for path in paths))


def _state(path: Path) -> tuple[int, ...]:
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


@lru_cache(maxsize=8)
def _load(files: tuple[tuple[Path, tuple[int, ...]], ...]) -> Vocabulary:
    spellings: Spellings = {name: {} for name in _LIST_OF.values()}
    for path, _ in files:
        newer = _read(path)
        # A kind of contract is an institute too.
        newer["instituto"] = _overlaid(newer["tipo_contratual"], newer["instituto"])
        spellings = {name: _overlaid(older, newer[name]) for name, older in spellings.items()}
    return Vocabulary(spellings)


def _overlaid(older: dict[str, str], newer: dict[str, str]) -> dict[str, str]:
    """The newer wins. A term that it turns into a synonym takes its own synonyms along."""
    return {spelling: newer.get(term, term) for spelling, term in older.items()} | newer


def _read(path: Path) -> Spellings:
    spellings: Spellings = {name: {} for name in _LIST_OF.values()}
    lines: dict[tuple[str, str], int] = {}
    for line, name, term, synonyms in _entries(path):
        for spelling in (term, *synonyms):
            first = lines.setdefault((name, spelling), line)
            if (other := spellings[name].setdefault(spelling, term)) != term:
                cause = Message(
                    "files.spelling_twice", spelling=spelling, term=term, other=other, first=first
                )
                raise InputError(
                    Message("common.line", name=path, number=line), cause, Message("files.keep_in_one")
                )
    return spellings


def _entries(path: Path) -> Iterator[tuple[int, str, str, list[str]]]:
    """Each line's number, list, term and synonyms."""
    for row in read_table(path, required=("campo", "termo", "sinonimos")):
        where, field = Message("common.line", name=path, number=row.number), row.cells["campo"]
        if field.startswith("#"):
            continue
        if not (name := _LIST_NAMED.get(bare(field))):
            cause = (
                Message("files.field_without_terms", field=field[:60])
                if field
                else Message("files.field_empty")
            )
            raise InputError(where, cause, Message("files.use_one_of", fields=list(_LIST_OF)))
        if not (term := snake_case(row.cells["termo"])):
            raise InputError(where, Message("files.term_empty"), Message("files.write_term"))
        synonyms = BETWEEN_TERMS.split(",".join((row.cells["sinonimos"], *row.beyond)))
        yield row.number, name, term, list(filter(None, map(snake_case, synonyms)))
