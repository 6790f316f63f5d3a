"""Finds a model's quotation in its source, and widens it to all that limits its sense."""

import re
from itertools import pairwise
from typing import NamedTuple

from lastro.accents import fold
from lastro.answers.faults import StatementError
from lastro.chunking.labels import subdivision_of
from lastro.chunking.sentences import sentence_starts
from lastro.citations.quotations.words import NEGATIONS
from lastro.coverage.quotes import quote_span
from lastro.embedding.keywords import terms
from lastro.messages import Message

Span = tuple[int, int]

# A quotation with fewer words that count would be found in any source.
FEWEST_TERMS = 3
# In words: `Nenhum consumidor inadimplente será` denies as `não será` does.
DENIAL_REACH = 4
# With the words by which a law denies without saying `não`.
_DENIAL = re.compile(
    rf"\b(?:{'|'.join(sorted(NEGATIONS - {'sem'}))}"
    r"|(?:vedad|proibid|defes|nul|ilicit|abusiv|indevid)[oa]s?(?<!defesa)|ved(?:a|am)|proib(?:e|em)"
    r"|inexist\w+|descabe\w*|incabive\w+|inadmissive\w+|impossive\w+)\b"
)
_DENIED_NEXT = re.compile(r"[^,;:(]*?\bnao\b")
# A `Não.` that answers the question denies nothing that follows it.
_BARE_NO = re.compile(r"^nao[.,;:!]")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\n(?=[|#>*-])|(?<=[;:])\n")
_HEADING = re.compile(r"(?m)^#{1,6} .*")
_NOTE = re.compile(r"\s*\([^()]*\)")
# These count as words in `O aluguel é de R$ 900`. The number of `Art. 49` does not.
_AMOUNT = re.compile(r"R\$|%|(?<=[a-zà-ú$] )\d")
_ALLOWS = re.compile(r"pode(?:m|ra|rao)?|licito|facultado|permitido")
_WORD = re.compile(r"[^\W_]+")
# From the outermost.
_LEVELS = ("paragraph", "subclause", "inciso", "alinea", "item")


class Located(NamedTuple):
    # The words that introduce the list, if it is an item of one, and then its whole sentences.
    spans: list[Span]
    # The words that the model chose, and the offsets of the denials outside them that govern them.
    chosen: Span
    denials: list[int]


def locate(quote: str, text: str) -> Located:
    """Raises StatementError unless the text has the quotation, unbroken and long enough to tell something."""
    if not (found := quote_span(quote, text)):
        raise StatementError(Message("answers.quotation_not_found"), quote)
    start, end = found
    paragraphs = _paragraphs(text)
    cuts = [cut for first, last in paragraphs for cut in (first, *sentence_starts(text, first, last))]
    opening = max(cut for cut in [0, *cuts] if cut <= start)
    closing = len(text[: min(cut for cut in [*cuts, len(text)] if cut >= end)].rstrip())
    leads = _lead_ins(text, paragraphs, opening)
    body = _HEADING.sub(lambda line: " " * len(line[0]), text)[start:end]
    is_whole_item = bool(leads) and len(content_terms(body)) >= len(content_terms(text[opening:closing])) > 0
    if len(content_terms(body)) + len(_AMOUNT.findall(body)) < FEWEST_TERMS and not is_whole_item:
        raise StatementError(Message("answers.quotation_too_short"), quote)
    folded = fold(text)
    if NEGATIONS.intersection(_WORD.findall(folded, opening, start)[-1:]):
        raise StatementError(Message("answers.quotation_cut"), quote)
    denials = [
        each.start() for span in (*leads, (opening, start)) for each in _DENIAL.finditer(folded, *span)
    ]
    denials += [each.end() - 1 for each in [_DENIED_NEXT.match(folded, end, closing)] if each]
    return Located([*leads, (opening, closing)], found, denials)


def content_terms(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 2 and term.isalpha() and term != "artig"}


def denies(text: str) -> bool:
    return bool(_DENIAL.search(fold(text)))


def reverses(statement: str, quoted: str) -> bool:
    """Whether one denies words that the other simply affirms."""
    statement = _BARE_NO.sub("", fold(statement))
    is_reversed = _affirms_denied(statement, quoted) or _affirms_denied(quoted, statement)
    return is_reversed or _forbids_allowed(statement, quoted)


def _forbids_allowed(statement: str, quoted: str) -> bool:
    """`É vedado ao consumidor desistir`, of a quotation by which he `pode desistir`."""
    words, others = _WORD.findall(statement), _WORD.findall(fold(quoted))
    allowed = ([verb] for word, verb in pairwise(others) if _ALLOWS.fullmatch(word) and verb.endswith("r"))
    return not denies(quoted) and any(
        _polarities(verb, words) == {False} for verb in allowed if verb != ["ser"]
    )


def _affirms_denied(affirming: str, denying: str) -> bool:
    words, others = _WORD.findall(fold(affirming)), _WORD.findall(fold(denying))
    pairs, other_pairs = set(pairwise(words)), set(pairwise(others))
    for at in (at for at, word in enumerate(others) if word == "nao"):
        # The same words on both sides of it, and it alone is gone.
        joined = tuple(others[max(at - 1, 0) : at] + others[at + 1 : at + 2])
        if joined in pairs and joined not in other_pairs:
            return True
        for denied in (others[at + 1 : at + 2], others[at + 1 : at + 3]):
            is_telling = len("".join(denied)) > len("se")
            if is_telling and _polarities(denied, words) == {True} and _polarities(denied, others) == {False}:
                return True
    return False


def _polarities(run: list[str], words: list[str]) -> set[bool]:
    """For each place where the words have the run, whether no denial comes shortly before it."""
    places = (at for at in range(len(words)) if words[at : at + len(run)] == run)
    leads = (words[max(at - DENIAL_REACH, 0) : at] for at in places)
    return {not denies(" ".join(lead)) and lead[-1:] != ["sem"] for lead in leads}


def _paragraphs(text: str) -> list[Span]:
    breaks = list(_PARAGRAPH_BREAK.finditer(text))
    starts, ends = [0, *(each.end() for each in breaks)], [*(each.start() for each in breaks), len(text)]
    return list(zip(starts, ends, strict=True))


def _lead_ins(text: str, paragraphs: list[Span], at: int) -> list[Span]:
    """`É vedado ao fornecedor:` for one of its incisos; for an alínea, the inciso as well."""
    above = [(start, end) for start, end in paragraphs if start <= at]
    level, leads = _level(text[slice(*above[-1])]), []
    for start, end in reversed(above[:-1]):
        if level < _LEVELS.index("subclause"):
            break
        if (own := _level(text[start:end])) < level:
            if not _NOTE.sub("", text[start:end]).rstrip("*_ ").endswith(":"):
                break
            leads.append((start, end))
            level = own
    return leads[::-1]


def _level(paragraph: str) -> int:
    if part := subdivision_of(paragraph.lstrip("> *_")):
        return _LEVELS.index(part.kind)
    return len(_LEVELS) if paragraph.startswith(("- ", "* ")) else -1
