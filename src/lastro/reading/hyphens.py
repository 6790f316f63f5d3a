"""Decides whether a hyphen at the end of a line belongs to the word."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from lastro.accents import fold

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PRONOUNS = {"se", "me", "te", "lhe", "lhes", "nos", "vos", "o", "a", "os", "as"}
_OBJECTS = {"lo", "la", "los", "las"}
# The endings that follow a pronoun set inside its verb: far-se-á, dar-lhe-ia.
_FUTURE = {"á", "ão", "ás", "ei", "emos", "ia", "iam"}
_PREFIXES = {"vice", "pós", "pré", "pró", "recém", "além", "aquém", "grão"}
# One word has such an accent only in its last three syllables: not so técnico-profissional.
_STRESSED = re.compile("[áéíóúâêô]")
_VOWELS = re.compile("[aeiouáéíóúâêôãõ]+")
# No Portuguese word is broken after these, as an acronym or a foreign name may be: TCE-SP, PAY-BACK.
_NO_SYLLABLES = re.compile("[hjkqvwy]$|^[^aeiouáéíóúâêôãõ]+$")
# Among so many wrapped lines, a program that hyphenates has broken a word.
_FEWEST_LINES = 20
# Words that are also how other words begin or end, with no hyphen.
_SOLID_PREFIX = re.compile(
    r"contra|sobre|entre|extra|super|hiper|inter|intra|infra|supra|ultra|ante|anti|semi|auto|m[ai]cro|multi"
    r"|mini|para|agro|socio|tele|foto|video|retro|radio|eletro|hidro|termo|psico|mono|poli|meta|trans|pseudo"
)
_ENDING = re.compile(r"ment(?:e|os?|a[lr]|ais)|i?dades?|dor[ae]s|tório|tiv[ao]s?|ração|ri[ao]s|[çd]ões")
# First halves that also begin plain words, with what must follow for the hyphen to stay.
_COMPOUND = re.compile(
    r"""ex-(?!c[eéêiíulr]|[pt])\w{3}
    | ex-(?:presid|prefeit|propriet|procurad|parceir|patr|titular|tutor|trabalh|client|curador)
    | (?:decretos?-leis?|boa-fé|má-fé)$
    | \w+-(?:feiras?|geral|gerais|primas?|membros?|maternidade|doença|família)$
    | (?:salários?|auxílios?|vales?|seguros?|licenças?|sócios?|quotas?|cotas?)-\w{5,}(?<!mente)$
    | (?:afro|anglo|euro|luso|indo|sino|sul)-\w{3,}(?:eir|an|ic)[ao]s?$
    | bem-(?!ol)\w{3} | mal-[aeiouh] | não-
    | (?:anti|auto|contra|extra|infra|inter|intra|micro|semi|sobre|sub|super|supra|ultra)-h
    | (?:anti|semi)-i | (?:auto|micro)-o | (?:contra|extra|infra|intra|supra|ultra)-a
    | sub-[rb] | (?:inter|super|hiper)-r""",
    re.VERBOSE,
)
# What stands before `se` in a word that is no verb with its pronoun: dis-se, interes-se, hipóte-se, ba-se.
_NOT_A_VERB = re.compile(
    r"""(?:s|[^ae]n|en|p)$ | [áéíóúâêô]\w*[aeiou]$
    | ^(?:ba|fa|fra|qua|te|cri|ca|cau|pe|u|do|clo
        |acu|recu|abu|avi|revi|vi|preci|anali|pesqui|atra|pau|cur|ver)$""",
    re.VERBOSE,
)
_VERBS_IN_S = re.compile(r"(?:^(?:quis|pôs|fez|diz)|pôs)$")


def _is_word(word: str) -> bool:
    # Loaded only for a text that has a broken word.
    from lastro.privacy.dictionary import dictionary

    return fold(word) in dictionary("pt")


def _has_kin(stem: str, rest: str) -> bool:
    """Whether a listed word begins alike, well past the break: `jurisprudência` for `juris-prudencial`."""
    from lastro.privacy.dictionary import dictionary

    return len(rest) > 4 and dictionary("pt").has_start(fold(stem + rest[:4]))


def _halves(above: str, below: str) -> tuple[str, str] | None:
    """The letters before and after the hyphen that ends a line, unless it is in a number or an address."""
    last = above[-80:].rpartition(" ")[2]
    tail = _WORD.match(below)
    if not tail or not last[-2:-1].isalpha() or "://" in last or "www." in last:
        return None
    return _WORD.findall(last)[-1], tail[0]


class Vocabulary:
    """The words that the document has whole, which show how it spells them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        # Each broken word, with its halves put together.
        self._broken: list[str] = []
        self._wrapped_lines = 0
        head = ""
        for line in lines:
            words = _WORD.findall(line.lower())
            ends_broken = line.endswith(("-", "\xad"))
            self._counts.update(words[bool(head) : len(words) - ends_broken])
            self._broken += [head + words[0]] if head and words else []
            self._wrapped_lines += line[:1].islower()
            head = words[-1] if ends_broken and words else ""

    @cached_property
    def _may_hyphenate(self) -> bool:
        """Most word processors break no word, so that each hyphen at a line's end is the word's own."""
        return self._wrapped_lines < _FEWEST_LINES or any(map(self._knows, self._broken))

    def _knows(self, word: str) -> bool:
        return self._counts[word] > 0 or _is_word(word)

    def is_unsure(self, above: str, below: str) -> bool:
        """Whether the word that the lines break could as well be spelt the other way."""
        if not above.endswith("-") or not (halves := _halves(above, below)):
            return False
        return self._settled(*halves) is None and (
            halves[1].lower() == "se"
            or all(
                len(half) > 3 and (_SOLID_PREFIX.fullmatch(half.lower()) or _is_word(half)) for half in halves
            )
        )

    def join(self, above: str, below: str) -> tuple[str, str]:
        """The line above as it should end, and what goes between it and the line below."""
        if above.endswith("\xad"):
            return above[:-1], ""
        last = above[-80:].rpartition(" ")[2]
        if last.endswith(("/", "http:", "https:")) and len(last) > 1:
            return above, ""
        if not last.endswith("-") or not last[-2:-1].isalnum():
            return above, " "
        # Portuguese typesetting may repeat a word's own hyphen on the next line.
        if re.match(r"-\w", below):
            return above[:-1], ""
        if not (halves := _halves(above, below)):
            return above, ""
        settled = self._settled(*halves)
        return (above if (self._are_two_words(*halves) if settled is None else settled) else above[:-1]), ""

    def _settled(self, head: str, tail: str) -> bool | None:
        """Whether the hyphen stays, where the document, the dictionary or a rule tells."""
        in_capitals = head.isupper() and tail.isupper() and len(tail) > 1
        if tail[0].isupper() and not in_capitals:
            return True
        head, tail = head.lower(), tail.lower()
        stem, rest = head.rpartition("-")[2], tail.partition("-")[0]
        hyphenated, solid = self._counts[f"{head}-{tail}"], self._counts[head + tail]
        if hyphenated or solid:
            return hyphenated > solid
        if stem in _PRONOUNS | _OBJECTS and "-" in head and tail in _FUTURE:
            return True
        if tail == "se" and self._may_hyphenate and not self._may_be_verb(stem):
            return False if self._knows(stem + tail) or not self._is_enclitic(stem, tail) else None
        if self._is_enclitic(stem, tail) or head.endswith("-de"):
            return True
        linked = tail.startswith("de-") and tail[3:] not in _PRONOUNS  # mão-de-obra
        if linked or (_STRESSED.search(stem) and len(_VOWELS.findall(rest)) > 2):
            return True
        if self._knows(stem + rest):
            return False
        if _COMPOUND.match(f"{stem}-{rest}") or (
            not self._may_hyphenate and self._knows(rest) and len(rest) > 2
        ):
            return True
        if in_capitals and (_NO_SYLLABLES.search(stem) or not _VOWELS.search(rest)):
            return True
        if stem in _PREFIXES:
            # `pré-dio` and `pró-prio` are plain words.
            return stem not in ("pré", "pró") or len(rest) > 5 or (len(rest) > 3 and self._counts[rest] > 0)
        # Until 2009, many a prefix took a hyphen that the dictionary's words no longer have.
        is_solid = _ENDING.fullmatch(rest) or (not _SOLID_PREFIX.fullmatch(stem) and _has_kin(stem, rest))
        return False if is_solid else None

    def _may_be_verb(self, stem: str) -> bool:
        """Not so the start of `anticre-se`."""
        return stem.endswith(("r", "m", "ndo", "ou")) or self._knows(stem) or self._knows(f"{stem}r")

    def _are_two_words(self, head: str, tail: str) -> bool:
        """Such as `técnico-` and `financeira`. Many a short word is also the start of a long one."""
        stem, rest = head.lower().rpartition("-")[2], tail.lower().partition("-")[0]
        used = min(len(stem), len(rest)) > 3 and self._counts[stem] > 0 and self._counts[rest] > 0
        listed = len(stem) > 4 and len(rest) > 3 and _is_word(stem) and _is_word(rest)
        return (used or listed) and not _SOLID_PREFIX.fullmatch(stem)

    def _is_enclitic(self, verb: str, tail: str) -> bool:
        pronoun, _, ending = tail.partition("-")
        if ending in _FUTURE | {"lhe", "lhes"} and pronoun in _PRONOUNS | _OBJECTS:
            return True
        if pronoun in ("lhe", "lhes"):
            return not re.search(
                r"^(?:deta|ta|enta|co|esco|reco|aco|o|espa|traba|aconse|parti|comparti)$", verb
            )
        if tail in _OBJECTS:
            # The verb loses its r and takes an accent: pagá-lo, vendê-la; but cumpri-lo has none.
            return verb.endswith(("á", "ê", "ô", "í")) or (
                verb.endswith("i")
                and (self._counts[verb + "r"] > 0 or (_is_word(verb + "r") and not _is_word(verb + tail)))
            )
        if tail == "se":
            return bool(_VERBS_IN_S.search(verb)) or not _NOT_A_VERB.search(verb)
        if tail in ("o", "a", "os", "as"):
            # A typesetter leaves no lone vowel on a line, and seldom parts two vowels.
            return len(tail) == 1 or verb.endswith(("ndo", "ou", "eu", "iu")) or self._counts[verb] > 0
        return tail in ("no", "na", "nos", "nas") and verb.endswith(("am", "em", "ão", "õe"))
