"""Finds lay and forensic terms in a query, and gives the words that statutes use for them.

Stems alone would take `venda da casa` for `venda casada`, and `negativa` for `negativação`. So only a verb,
which the glossary writes in the infinitive, matches by its stem; other words match in any gender and number.
The query's words are inflected and looked up, so the table is never stemmed.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lastro.accents import to_ascii
from lastro.bundled import bundled
from lastro.embedding.keywords import INVISIBLE, ORDINAL_MARK, STOP_WORDS, plain_spelling, terms
from lastro.errors import InputError
from lastro.files.tables import read_table
from lastro.messages import Message
from lastro.settings import Settings

FILE = "reference/glossario.csv"
# In place of a wording: the term adds nothing, and still hides the shorter terms within it.
NO_WORDING = "-"
# How many other words, stop words aside, may stand among those of a term that has a verb.
SLACK = 3

_WORD = re.compile(rf"[^\W_][\w{INVISIBLE}]*")
_SENTENCE_END = re.compile(r"[.;?!]\s")
_BETWEEN_TERMS = re.compile(r"[|,;\n]")
_INFINITIVES = ("ar", "er", "ir")
_NEGATIONS = ("nao", "nunca", "sem")
# An ending in a query, and those that the same word may have in the glossary. A masculine there stands for
# the feminine too, but not the other way round: `casa` must not match `caso`.
_INFLECTIONS = {
    "": ("s",), "s": ("",), "a": ("o", "os"), "as": ("o", "os"), "ora": ("or",), "oras": ("or",),
    "ao": ("oes", "aes"), "oes": ("ao",), "aes": ("ao",), "m": ("ns",), "ns": ("m",),
    "r": ("res",), "res": ("r",), "z": ("zes",), "zes": ("z",), "es": ("eses",), "eses": ("es",),
    "l": ("is",), "is": ("l", "il"), "eis": ("il",),
}  # fmt: skip
# The forms of common verbs that do not have the stem of their infinitive.
_IRREGULAR = {
    form: infinitive
    for infinitive, forms in {
        "abrir": "aberto aberta",
        "cair": "cai caiu caem cairam caindo",
        "dar": "dou dao dei deu deram dava dando",
        "dizer": "digo disse disseram",
        "fazer": "faco fiz fez fizeram fizer feito feita",
        "morrer": "morto morta",
        "pedir": "peco",
        "perder": "perco",
        "querer": "quer quis quiseram quiser",
        "sair": "sai saio saiu saem sairam saindo",
        "subir": "sobe sobem",
        "usar": "uso usa usam usei usou usaram usava usando",
        "vir": "vem veio vieram",
    }.items()
    for form in forms.split()
}

# The words of a term that count, in plain spelling.
Term = tuple[str, ...]


@dataclass(frozen=True)
class Expansion:
    # As the query typed it.
    term: str
    # The legal words. Where there are several wordings, `; ` parts them.
    wording: str


class _Entry(NamedTuple):
    term: Term
    wording: str
    # The cell `somente_com`: if it has terms, one must be in the query too.
    only_with: str


class _Query:
    """A query's words that count, and where each spelling that the glossary may have for them stands."""

    def __init__(self, text: str) -> None:
        self._text = unicodedata.normalize("NFC", text)
        self._words = [word for word in _WORD.finditer(self._text) if _spelling(word[0])]
        self.places: dict[str, list[int]] = {}
        for place, word in enumerate(self._words):
            for form in _forms(word[0]):
                self.places.setdefault(form, []).append(place)

    def find(self, term: Term) -> Iterator[frozenset[int]]:
        """The places of the term's words, at each occurrence. With a verb, they may come in any order."""
        if not all(map(self.places.__contains__, term)):
            return
        has_verb = any(word.endswith(_INFINITIVES) for word in term)
        reach = len(term) - 1 + SLACK
        for first in self.places[term[0]]:
            taken = [first]
            for before, word in pairwise(term):
                after = taken[-1] + 1
                near = range(max(taken) - reach, min(taken) + reach + 1) if has_verb else [after]
                if before in _NEGATIONS:  # `pagou e não recebeu` is not `não pagar`
                    near = [place for place in near if place in (after, after + 1)]
                if not (free := [place for place in near if place not in taken and self._has(word, place)]):
                    break
                taken.append(min(free, key=lambda place: abs(place - after)))
            if len(taken) == len(term) and not _SENTENCE_END.search(self.typed(taken)):
                yield frozenset(taken)

    def typed(self, places: Collection[int]) -> str:
        return self._text[self._words[min(places)].start() : self._words[max(places)].end()]

    def _has(self, form: str, place: int) -> bool:
        return 0 <= place < len(self._words) and form in _forms(self._words[place][0])


def expansions(query: str, settings: Settings) -> list[Expansion]:
    """The legal wording of each of the query's terms, in their order, but for a term within a longer one.

    Raises `InputError` if the vault's own glossary has a fault.
    """
    words, own = _Query(query), _own_entries(settings.vault / FILE)
    found = _matches(words, (entry for form in words.places for entry in own.get(form, ())))
    # The vault's own row replaces the bundled ones for the same words.
    found = _matches(words, _bundled().entries(words.places.keys())) | found
    covering = defaultdict(list)
    for places in found:
        for place in places:
            covering[place].append(places)
    by_wording: dict[str, Expansion] = {}
    for places in sorted(found, key=sorted):
        if not any(places < other for other in covering[min(places)]):
            for wording in sorted(found[places] - {NO_WORDING}):
                by_wording.setdefault(wording, Expansion(words.typed(places), wording))
    return list(by_wording.values())


def _matches(query: _Query, entries: Iterable[_Entry]) -> dict[frozenset[int], set[str]]:
    found: dict[frozenset[int], set[str]] = {}
    for term, wording, only_with in entries:
        occurrences = list(query.find(term))
        if occurrences and (not only_with or any(any(query.find(other)) for other in _terms_in(only_with))):
            for places in occurrences:
                found.setdefault(places, set()).add(wording)
    return found


@lru_cache(maxsize=20_000)
def _spelling(word: str) -> str:
    """Empty for a stop word."""
    plain = plain_spelling(ORDINAL_MARK.sub("", word))
    return "" if plain in STOP_WORDS else plain


@lru_cache(maxsize=4096)
def _forms(word: str) -> frozenset[str]:
    """The spellings under which the glossary may have this word of a query."""
    plain = _spelling(word)
    forms = {plain, _IRREGULAR.get(plain, plain)} | {
        plain.removesuffix(ending) + other
        for ending, others in _INFLECTIONS.items()
        if plain.endswith(ending) and len(plain) > 2
        for other in others
    }
    # The stemmer keeps the spelling of `paguei` and `fiquei`, and drops the last vowel of `financiar`.
    for stem in terms(re.sub("quei$", "cou", re.sub("guei$", "gou", plain))):
        if len(stem) > 1:
            forms |= {stem + ending for ending in (*_INFINITIVES, "ear", *["iar"] * stem.endswith("c"))}
    return frozenset(forms)


@lru_cache(maxsize=4096)
def _terms_in(cell: str) -> list[Term]:
    return [_term(each) for each in _BETWEEN_TERMS.split(cell) if each.strip()]


def _term(text: str) -> Term:
    return tuple(filter(None, map(_spelling, _WORD.findall(unicodedata.normalize("NFC", text)))))


class _Bundled:
    """The bundled table, by the first word of each term. A row is parsed when a query first needs it.

    A test keeps the file plain enough for this: three cells a row, and no quotes.
    """

    def __init__(self) -> None:
        self._lines = (bundled("include") / FILE).read_bytes().splitlines()[1:]
        column = b"\n".join([line.partition(b";")[0] for line in self._lines]).decode()
        self._cells = to_ascii(column).lower().replace("-", " ").split("\n")
        self._rows: dict[str, list[int]] = defaultdict(list)
        self._parsed: dict[str, list[_Entry]] = {}
        for number, cell in enumerate(self._cells):
            for term in cell.split("|"):
                first = term.partition(" ")[0]
                self._rows[_term(term)[0] if first in STOP_WORDS else first].append(number)

    def entries(self, first_words: Set[str]) -> Iterator[_Entry]:
        for word in first_words & self._rows.keys():
            if word not in self._parsed:
                self._parsed[word] = list(self._parse(word))
            yield from self._parsed[word]

    def _parse(self, word: str) -> Iterator[_Entry]:
        for number in set(self._rows[word]):
            _, wording, only_with = self._lines[number].decode().split(";")
            for text in self._cells[number].split("|"):
                if word in text and (term := _term(text))[0] == word:
                    yield _Entry(term, wording.replace("|", "; "), only_with)


@cache
def _bundled() -> _Bundled:
    return _Bundled()


def _own_entries(path: Path) -> dict[str, list[_Entry]]:
    if not path.exists():
        return {}
    stat = path.stat()
    return _read_own(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=8)
def _read_own(path: Path, _state: tuple[int, ...]) -> dict[str, list[_Entry]]:
    """A vault's entries by their first word. `_state` has the file read again when it changes."""
    entries: dict[str, list[_Entry]] = {}
    for row in read_table(path, required=("termos", "redacao"), optional=("somente_com",)):
        if row.cells["termos"].startswith("#"):
            continue
        where = Message("common.line", name=path, number=row.number)
        own, only_with = _terms_in(row.cells["termos"]), row.cells["somente_com"]
        if not own:
            raise InputError(where, Message("glossary.no_term"), Message("glossary.write_term"))
        if not all(own + _terms_in(only_with)):
            raise InputError(where, Message("glossary.only_stop_words"), Message("glossary.write_longer"))
        wordings = (" ".join(each.split()) for each in re.split(r"[|\n]", row.cells["redacao"]))
        if not (wording := "; ".join(filter(None, wordings))):
            raise InputError(where, Message("glossary.no_wording"), Message("glossary.write_wording"))
        if row.beyond:
            cause = Message("glossary.cell_beyond", cell=row.beyond[0][:60])
            raise InputError(where, cause, Message("glossary.use_bars"))
        for term in own:
            entries.setdefault(term[0], []).append(_Entry(term, wording, only_with))
    return entries
