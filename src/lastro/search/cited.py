"""Finds what a query cites: the article itself, and the units that cite it, however either spells it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lastro.citations import Citation, Reference, broader_ids, find_in_query, load_reference, verify_text
from lastro.citations.ids import UNKNOWN_LAW
from lastro.citations.series import SERIES
from lastro.decisions.case_keys import ANY_CLASS, NO_CLASS, RANKS, case_key, class_and_number
from lastro.embedding.keywords import terms
from lastro.settings import Settings
from lastro.stores import Selection
from lastro.stores.contract import HOLDING_OF

# Of a law that is asked for as a whole, which would otherwise crowd out all that cites it.
UNITS_OF_A_LAW = 3
# With more words than this beside its citations, a query is a question that only mentions them.
WORDS_BESIDE = 2
UNITS_OF_A_CASE = 3
# A number so long is one case's whatever its class, and one of fewer digits than the second may be a law's.
_UNIQUE_DIGITS, _BARE_DIGITS = 10, 6
_NUMBER = re.compile(r"\d{1,3}(?: \d{3}(?![\d.,/-]\d|\d)){1,2}|\d+(?:[./-]\d+)*")
_A_CASE = re.compile(r"\b(?:processo|autos|caso|ac[óo]rd[ãa]o|recurso)(?: n\W{0,2}[ºo]?)? *$", re.IGNORECASE)


@dataclass(frozen=True)
class Tier:
    """A group of units that rank above all ordinary hits. `most` limits how many."""

    field: str
    among: Selection
    most: int | None = None


@dataclass(frozen=True)
class Cited:
    """A query and its citations. `is_bare` if it says little else."""

    query: str
    citations: Sequence[Citation] = ()
    is_bare: bool = False


def cited_in(query: str, settings: Settings) -> Cited:
    if not re.search(r"\d", query):
        return _named_laws(query, load_reference(settings))
    citations = find_in_query(query, load_reference(settings))
    # An article of no known law is another article in each text that cites one so.
    citations = [citation for citation in citations if not citation.id.startswith(UNKNOWN_LAW)]
    cited = {position for citation in citations for position in range(citation.start, citation.end)}
    beside = "".join(" " if position in cited else character for position, character in enumerate(query))
    return Cited(query, citations, bool(citations) and len(set(terms(beside))) <= WORDS_BESIDE)


def _named_laws(query: str, reference: Reference) -> Cited:
    """With no number, a name counts if it is the whole query or plainly a law's.

    That of `constituição em mora` is neither.
    """
    laws = [one for one in find_in_query(query, reference) if one.kind == "legislacao"]
    laws = [one for one in laws if not one.id.startswith(UNKNOWN_LAW)]
    if len(laws) == 1 and not terms(query[: laws[0].start] + query[laws[0].end :]):
        return Cited(query, laws, is_bare=True)
    plain = {one.id for one in verify_text(query, reference).citations} if laws else set()
    return Cited(query, [one for one in laws if one.id in plain])


def tiers_for(cited: Cited, among: Selection) -> list[Tier]:
    """The groups that come first: a case's holding, the provisions, and for a bare citation what cites it."""
    ids = list(dict.fromkeys(citation.id for citation in cited.citations))
    articles = list(map(provision_of, ids))
    laws = [id for id, article in zip(ids, articles, strict=True) if not article]
    wanted: list[tuple[str, list[str], int | None]] = [("provision", list(filter(None, articles)), None)]
    if cited.is_bare:
        wider = [article for article in articles if article and article not in ids]
        wanted += [("provision", laws, UNITS_OF_A_LAW), ("cites", ids, None), ("cites", wider, None)]
    holdings = _case_tiers(cited.query, cited.citations, among)
    if holdings and not {"voice", "unit_voice"} & among.any_of.keys():
        # A case's own certificates cite it, and say nothing of it.
        among = replace(among, none_of={**among.none_of, "unit_voice": ["formal"]})
    return holdings + [
        Tier(field, among.having(field, values), most)
        for field, values, most in wanted
        if values and field not in among.any_of
    ]


def _case_tiers(query: str, citations: Sequence[Citation], among: Selection) -> list[Tier]:
    """The ementa of each case that the query names, and then the best of the court's own words in it."""
    if not (cases := _cases_in(query, citations)):
        return []
    keys = sorted({key for case in cases for key in case})
    most = UNITS_OF_A_CASE * len(cases)
    return [Tier("case", among.having(HOLDING_OF, [key + rank for key in keys]), most) for rank in RANKS]


def holding_keys(query: str, case: Citation) -> list[str]:
    """What the units of the query's cited case are filed under."""
    cases = _cases_in(query[: case.end], [case])
    return [key + rank for keys in cases[-1:] for key in keys for rank in RANKS]


def _cases_in(query: str, citations: Sequence[Citation]) -> list[list[str]]:
    """The keys of each case. Only a short number needs its class, or a word that says it is a case's."""
    cases = []
    for number in _NUMBER.finditer(query):
        digits = re.sub(r"\D", "", number[0])
        around = [one for one in citations if one.start < number.end() and number.start() < one.end]
        named = next((one for one in around if one.kind == "processos"), None)
        if named and len(digits) < _UNIQUE_DIGITS:
            case_class, cited = class_and_number(named.id)
            cases.append([case_key(one, n) for one in (case_class, NO_CLASS) for n in (digits, cited)])
        elif named or (
            not around
            and not query[: number.start()].rstrip().endswith("$")
            and (len(digits) >= _BARE_DIGITS or _A_CASE.search(query[: number.start()][-30:]))
        ):
            cases.append([case_key(ANY_CLASS, digits)])
    return cases


def provision_of(id: str) -> str | None:
    """The article, the súmula or the tema that is cited, in whole or in part."""
    if id.startswith(SERIES):
        return id
    return next((broader for broader in broader_ids(id) if re.search(r":art-[^:]+$", broader)), None)
