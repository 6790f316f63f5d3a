"""Shows a term, which is stored as `clausula_penal`, as a person writes it."""

import re
from collections import Counter
from functools import cache

from lastro.accents import fold
from lastro.bundled import bundled
from lastro.enrichment import vocabulary
from lastro.search import glossary

_TERM = re.compile(r"[a-z0-9_]+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_ENDING = re.compile(r"(?<=\w\w)c(ao|oes)$")


def spelled(term: str) -> str:
    """With spaces, and with the accents that the glossary and the vocabulary's synonyms give its words."""
    if not _TERM.fullmatch(term):
        return term.replace("_", " ")
    return " ".join(_spellings().get(word) or _with_ending(word) for word in term.split("_"))


def _with_ending(word: str) -> str:
    return _ENDING.sub(lambda ending: "ção" if ending[1] == "ao" else "ções", word)


@cache
def _spellings() -> dict[str, str]:
    """By word without accents, its commonest spelling."""
    terms, entries = ((bundled("include") / each.FILE).read_text("utf-8") for each in (vocabulary, glossary))
    synonyms = " ".join(line.rpartition(";")[2] for line in terms.splitlines())
    counts = Counter(_WORD.findall(f"{synonyms} {entries}".lower()))
    return {fold(word): word for word, _ in reversed(counts.most_common())}
