"""Portuguese BM25 as sparse vectors.

A passage's vector holds BM25's term frequencies, and Qdrant multiplies them by the inverse document
frequency at query time. So a vector depends on its own unit alone, and never on the rest of the corpus.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import pairwise

import Stemmer

from lastro.accents import strip_accents
from lastro.model import KeywordVector, Passage

# Raise it with any change to the vectors, so that indexed documents are loaded again.
KEYWORDS_VERSION = 4

SATURATION = 1.2  # BM25's k1. Its b is 1
# BM25+'s delta: what a word gets for being there at all, so that having more of the query's words wins.
PRESENCE = 0.3
# A word elsewhere in the passage's unit counts for this much: an inciso's subject is often in the caput.
UNIT_WEIGHT = 0.3
PREFIX_WEIGHT = 2
TYPICAL_LENGTH = 60  # in terms so weighted; stands for the corpus's average
# Two words in a row, such as "ganho de capital", are also a term. They share a bounded number of indices,
# since Qdrant keeps a list in memory for each, and a large corpus has millions of pairs.
PAIR_WEIGHT = 0.2
PAIR_INDICES = 2**18
# What the words of a tag share. A word of the passage itself has about 1.3, and a tag is a whole chunk's.
TAG_WEIGHT = 0.8

# Without accents. "Bem" and "estado" are nouns in law, and "não" and "sem" turn a rule round: they count.
STOP_WORDS = frozenset(
    """
    a o as os um uma uns umas ao aos de do da dos das dum duma em no na nos nas num numa por pelo pela pelos
    pelas para pra com e ou mas nem que se como quando onde qual quais quem porque pois ja tambem so muito
    eu tu ele ela vos eles elas voce voces me te lhe lhes lo la los las meu minha meus minhas seu sua seus
    suas nosso nossa nossos nossas dele dela deles delas nele nela neles nelas cujo cuja cujos cujas
    este esta estes estas isto esse essa esses essas isso aquele aquela aqueles aquelas aquilo
    deste desta destes destas disto desse dessa desses dessas disso daquele daquela daqueles daquelas
    neste nesta nestes nestas nisto nesse nessa nesses nessas nisso naquele naquela naqueles naquelas
    ser sou sao era eram foi foram for forem fosse fossem seja sejam sera serao seria seriam sendo sido
    estar estou estao estava estavam esteja estejam estiver estiverem
    ter tenho tem tinha tinham teve tenha tenham tiver tiverem tera terao tendo
    haver ha havia houve haja houver
    """.split()  # noqa: SIM905
)

INVISIBLE = "\u00ad\u200b\u200c\u200d"  # the soft hyphen and zero-width marks, which part no word
# "5º", "5.º", "5°", "5o", "5ª" and "5a" are all 5.
ORDINAL_MARK = re.compile(r"(?<=\d)(?:\.?[ºª°]s?|[oOa]\b)")
NUMBER_SIGN = re.compile(r"\b[nN](?:\.?[º°]s?|\.(?= ?\d))")
THOUSANDS_DOT = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
LEADING_ZEROS = re.compile(r"^0+(?=\d)")
TOKEN = re.compile(
    r"""
    \d+ (?:[.,]\d+)*      # "6.1" and "27,5" are one number each
    (?:-?[a-z]\b)?        # and article "54-A" is not 54
    | [^\W\d_]+
    """,
    re.VERBOSE,
)

# Words whose ending misleads the rules below.
IRREGULAR = {
    "arts": "artigo", "art": "artigo", "maes": "mae", "pais": "pais", "mais": "mais", "demais": "demais",
    "seis": "seis", "dois": "dois", "juris": "juri", "taxis": "taxi", "alibis": "alibi", "herois": "heroi",
    "males": "mal", "consules": "consul",
}  # fmt: skip

# Snowball leaves most Portuguese plurals apart from their singular. The first rule that fits is used.
SINGULAR = (
    (r"(?<=.)(?:oes|aes)", "ao"),  # ações, tabeliães
    (r"(?<=..)ais", "al"),  # penais
    (r"(?<=..[ai]v)eis", "el"),  # tributáveis
    (r"(?<=..[ai]v)el", "el"),
    (r"(?<=..)(?:eis|el)", "il"),  # without its accent, -eis may be from -el or -il: imóveis, úteis
    (r"(?<=..)ois", "ol"),  # lençóis
    (r"(?<=..)uis", "ul"),  # azuis
    (r"(?<=.[^aeiou])is", "il"),  # civis
    (r"(?<=..)ns", "m"),  # bens
    (r"(?<=.[aeiou])res?", "r"),  # mulheres; hectare and hectares
    (r"(?<=...)eses?", "e"),  # português and portugueses; hipótese and hipóteses
    (r"(?<=..[aeiou])s", ""),  # leis, atos
)

# Snowball knows these suffixes only with their accents. Giving them back to every word, however it was
# typed, makes the stem a function of the unaccented spelling.
ACCENTED = (
    (r"cao", "ção"),
    (r"ao", "ão"),
    (r"encia", "ência"),
    (r"ancia", "ância"),
    (r"avel", "ável"),
    (r"ivel", "ível"),
    (r"ari[oa]", "ário"),  # or locatária would be read as a verb
    (r"ori[oa]", "ório"),
)


def passage_keywords(passage: Passage, chunk_text: str, tags: Iterable[str] = ()) -> KeywordVector:
    """The vector that is indexed for a passage of this chunk, which has these spellings of its tags."""
    in_unit = _counts(chunk_text[passage.unit.start : passage.unit.end])
    counts = {term: UNIT_WEIGHT * count for term, count in in_unit.items()}
    own = terms(passage.text)
    for term in own:  # counted once already, as part of the unit
        counts[term] = counts.get(term, 0) + 1 - UNIT_WEIGHT
    for term, count in _counts(passage.prefix.removeprefix("[Contexto:")).items():
        counts[term] = counts.get(term, 0) + PREFIX_WEIGHT * count
    damping = SATURATION * sum(counts.values()) / TYPICAL_LENGTH
    words = {term: PRESENCE + count * (SATURATION + 1) / (count + damping) for term, count in counts.items()}
    pairs = dict.fromkeys(pairwise(own), 1.0)
    tagged: dict[str, float] = {}
    for tag in map(_tag_terms, tags):
        tagged |= {term: max(tagged.get(term, 0), TAG_WEIGHT / len(tag)) for term in tag}
        pairs |= dict.fromkeys(pairwise(tag), 1.0)
    words |= {term: words.get(term, 0) + weight for term, weight in tagged.items()}
    return keyword_vector(words, pairs)


def terms(text: str) -> list[str]:
    """The words that count, in order, blind to case, accents, inflection and the spelling of numbers."""
    text = THOUSANDS_DOT.sub("", NUMBER_SIGN.sub(" ", ORDINAL_MARK.sub(" ", text)))
    return [_stem(word) for word in TOKEN.findall(plain_spelling(text)) if word not in STOP_WORDS]


@lru_cache(maxsize=16)  # the passages of a unit come one after another
def _counts(text: str) -> Mapping[str, int]:
    return Counter(terms(text))


@lru_cache(maxsize=4096)
def _tag_terms(tag: str) -> tuple[str, ...]:
    return tuple(terms(tag))


def plain_spelling(text: str) -> str:
    """As terms are spelled: in lower case, with no accents."""
    return strip_accents(text, INVISIBLE).casefold()


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    if word[0].isdigit():
        return LEADING_ZEROS.sub("", word).replace("-", "")
    singular = IRREGULAR.get(word) or _change_ending(word, SINGULAR)
    # A stemmer cannot be shared between threads, and is cheap to make.
    return plain_spelling(Stemmer.Stemmer("portuguese", 0).stemWord(_change_ending(singular, ACCENTED)))


def _change_ending(word: str, rules: tuple[tuple[str, str], ...]) -> str:
    for ending, replacement in _compiled(rules):
        if found := ending.search(word):
            return word[: found.start()] + replacement
    return word


@cache
def _compiled(rules: tuple[tuple[str, str], ...]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(ending + "$"), replacement) for ending, replacement in rules]


def keyword_vector(weights: Mapping[str, float], pairs: Mapping[tuple[str, str], float]) -> KeywordVector:
    """From the weight of each term, and of each two in a row."""
    # Qdrant refuses a repeated index, which two terms with one hash would give.
    by_index = {zlib.crc32(" ".join(pair).encode()) % PAIR_INDICES: weight for pair, weight in pairs.items()}
    by_index |= {zlib.crc32(term.encode()): weight for term, weight in weights.items()}
    indices = sorted(by_index)
    return KeywordVector(indices, [by_index[index] for index in indices])
