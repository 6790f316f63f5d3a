"""Finds a text's rare words and long numbers: what may identify someone, though no detector knows it."""

import hashlib
import re
from array import array
from collections.abc import Iterable

from lastro.privacy.findings import Finding
from lastro.privacy.lexicon import lexicon
from lastro.privacy.public_numbers import digits_of, without_public_numbers
from lastro.privacy.scan import Scan

_LONG_NUMBER = re.compile(r"[0-9](?:[./-]?[0-9]){5,}")
# A round sum, a month or a span of years, a law's number and year.
_PLAIN_NUMBER = re.compile(r"[\d.]{1,12}000|(?:[\d.]{1,6}/|(?:19|20)\d\d-)(?:19|20)\d\d|\d{1,4}00-\d{1,4}00")
# A site's name is public. What follows it in an address may not be.
_HOST = re.compile(r"(?:https?://|www\.)[\w.-]{1,100}")
_LONGEST_ACRONYM = 5


def rare_terms(text: str) -> list[tuple[str, Finding]]:
    """Each word that is not of the language and each long number, in folded form, with its place."""
    scan, lists = Scan(_HOST.sub(lambda host: "§" * len(host[0]), text)), lexicon()
    rare = {word for word in lists.unlisted(scan.vocabulary) if not lists.is_ordinary(word)}
    terms = [
        (scan.words[index], Finding(scan.starts[index], scan.end(index), "PALAVRA"))
        for index in scan.where(rare)
        if lists.is_name(scan.words[index]) or not _is_abbreviation(scan.written(index))
    ]
    for number in _LONG_NUMBER.finditer(without_public_numbers(scan.plain)):
        in_address = scan.plain[number.start() - 1 : number.start()] == "/"
        if not (in_address or _PLAIN_NUMBER.fullmatch(number[0])):
            terms.append((digits_of(number[0]), Finding(*number.span(), "NUMERO")))
    return terms


class SharedTerms:
    """The rare terms that occur in more than one of many texts. It keeps 8 bytes for each, and no text."""

    def __init__(self, texts: Iterable[str]) -> None:
        import numpy as np

        seen = array("q")
        for text in texts:
            seen.extend({_hashed(term) for term, _ in rare_terms(text)})
        hashes, counts = np.unique(seen, return_counts=True)
        self._shared = hashes[counts > 1]

    def __contains__(self, term: str) -> bool:
        hashed = _hashed(term)
        place = int(self._shared.searchsorted(hashed))
        return place < len(self._shared) and int(self._shared[place]) == hashed


def _is_abbreviation(word: str) -> bool:
    return len(word) <= 3 or (word.isupper() and len(word) <= _LONGEST_ACRONYM)


def _hashed(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest(), signed=True)
