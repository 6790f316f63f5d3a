"""Holds each statement against the sources that it names. Only code judges, so a check costs nothing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from lastro.accents import fold
from lastro.answers.evidence import Evidence
from lastro.answers.faults import StatementError
from lastro.answers.figures import Figure, bears_out, figures_in
from lastro.answers.quoting import Located, content_terms, denies, locate, reverses
from lastro.answers.results import Quotation, Statement
from lastro.citations import Citation, broader_ids
from lastro.citations.article_parts import parts_of
from lastro.citations.find.courts import courts_between
from lastro.citations.ids import SEPARATOR, UNKNOWN_LAW
from lastro.citations.law_names import LawNames
from lastro.citations.quotations.words import LAW, Word, words_in
from lastro.citations.series import SERIES
from lastro.coverage.quotes import quote_span
from lastro.llm.jobs import Json
from lastro.messages import Message, about
from lastro.privacy.dictionary import dictionary
from lastro.privacy.tokens import UNKNOWN

# A statement shares at least so many words with its quotations, or it is about something else.
FEWEST_SHARED_TERMS = 2
LONGEST_STATEMENT = 1_500

_QUOTED = re.compile(r"[“\"«„]([^“”\"«»„]+)(?:[”\"»“]|$)|(?<!\w)[‘'`]([^‘’'`]+)[’'`](?!\w)")
_ADDRESS = re.compile(r"(?i)(?:://|www\.|\]\(|</?[a-z])\S*|\.(?:com|org|net|br)\b\S*")
# The model's own marks, which would pass for those that the answer gives.
_MARK = re.compile(r"(?i) ?[\[(](?:fontes? )\d[\d, e]{0,20}[\])]| ?\[\d[\d, ]{0,20}\]")
_AUTHORITY = re.compile(r"\b(jurisprud|doutrin|precedente|tribuna(?=is))\w*")
_ROMAN = re.compile(r"[ivxlc]+")
# Lawyers write these with a capital, and they name nobody in particular.
_COMMON_NOUNS = re.compile(
    r"leis?|codigo|artigo|paragrafo|inciso|clausula|sumula|tema|tribunal|corte|justica|poder|judiciario"
    r"|estado|administracao|publica|direito|ministr[oa]|min|relatora?|rel|juiza?|contrato|recurso|especial"
)


@dataclass(frozen=True)
class Checked:
    statements: list[Statement] = field(default_factory=list)
    # By the statement's place in the reply, from 1.
    faults: dict[int, StatementError] = field(default_factory=dict)


class Checker:
    """Checks the replies about one set of sources. `verify` judges a text's citations."""

    def __init__(
        self, sources: Sequence[Evidence], verify: Callable[[str], Sequence[Citation]], names: LawNames
    ) -> None:
        self._sources = {each.source.number: each for each in sources}
        self._verify, self._names = verify, names

    def check(self, drafts: Sequence[Json]) -> Checked:
        checked = Checked()
        for number, draft in enumerate(drafts, 1):
            try:
                if (statement := self._statement(draft)) not in checked.statements:
                    checked.statements.append(statement)
            except StatementError as fault:
                checked.faults[number] = fault
        return checked

    def _statement(self, draft: Json) -> Statement:
        text = _MARK.sub("", draft["texto"]).strip()
        if not (text and draft["trechos"]) or len(text) > LONGEST_STATEMENT:
            raise StatementError(Message("answers.no_quotation"))
        quotations = self._quotations(text, draft["trechos"])
        sources = [self._sources[number] for number in dict.fromkeys(each.source for each in quotations)]
        quoted = "\n\n".join(each.text for each in quotations)
        known = "\n\n".join(part for source in sources for part in (source.heading, source.text))
        _check_quoted_spans(text, sources)
        citations = self._citations(text, sources, quotations)
        self._check_figures(text, quoted, sources, citations)
        self._check_names(text, known, citations)
        _check_authorities(text, known, sources)
        own = content_terms(text)
        if len(own & content_terms(quoted)) < min(FEWEST_SHARED_TERMS, max(len(own), 1)):
            raise StatementError(Message("answers.unrelated"))
        if reverses(text, quoted):
            raise StatementError(Message("answers.negation_differs"))
        warnings = [warning for quotation in quotations for warning in quotation.warnings]
        warnings += [about(each.text, each.reason) for each in citations if each.is_flagged]
        hits = (each.source.hit for each in sources)
        if len({hit.document for hit in hits if hit.metadata.get("kind") == "contract"}) > 1:
            warnings.append(Message("answers.several_contracts"))
        return Statement(text, quotations, [c.to_json() for c in citations], list(dict.fromkeys(warnings)))

    def _quotations(self, statement: str, quotes: Sequence[Json]) -> list[Quotation]:
        located: dict[int, list[Located]] = defaultdict(list)
        for quote in quotes:
            if not (source := self._sources.get(quote["fonte"])):
                raise StatementError(Message("answers.no_such_source"), str(quote["fonte"]))
            located[quote["fonte"]].append(locate(quote["trecho"], source.text))
        quotations = []
        for number, own in located.items():
            source = self._sources[number]
            for at in () if denies(statement) else (at for each in own for at in each.denials):
                if not any(start <= at < end for start, end in (each.chosen for each in own)):
                    raise StatementError(Message("answers.quotation_cut"), _line_at(source.text, at))
            spans = _joined([span for each in own for span in each.spans], source.text)
            quotations += [source.quotation(*span) for span in spans]
        return quotations

    def _citations(
        self, text: str, sources: Sequence[Evidence], quotations: Sequence[Quotation]
    ) -> Sequence[Citation]:
        """A real citation that the sources neither are nor cite would lend them another's authority."""
        citations = self._verify(text)
        held = [id for source in sources for id in self._ids_of(source, quotations)] if citations else []
        for citation in citations:
            if citation.verdict == "invalid" or citation.suspect:
                raise StatementError(Message("answers.citation_refuted"), citation.text)
            if not all(_is_among(id, held) for id in citation.parts or [citation.id]):
                raise StatementError(Message("answers.citation_not_in_sources"), citation.text)
        return citations

    def _ids_of(self, source: Evidence, quotations: Sequence[Quotation]) -> Iterator[str]:
        """What a source is, with each part of it that is quoted, and what it cites."""
        fields = source.source.hit.metadata
        own = [*fields.get("provision", ())[:1], *(each.id for each in self._verify(source.heading))]
        # The later units of a long article open with a paragraph, and the first line is taken for the caput.
        text = f"caput\n{source.text}"
        quoted = [each.text for each in quotations if each.source == source.source.number]
        spans = [found.span() for each in quoted for found in re.finditer(re.escape(each), text)]
        parts = [
            part.id or "caput"
            for part in parts_of(text)
            if any(start < part.end and part.start < end for start, end in spans)
        ]
        yield from own
        yield from (f"{id}{SEPARATOR}{part}" for id in own for part in parts)
        # Those on record were read with the whole document, which tells the law of a bare `art. 82`.
        for cited in fields.get("citations", ()):
            if quote_span(cited["text"], source.text):
                yield from (cited["id"], *cited.get("parts", ()))
        yield from (id for each in self._verify(source.text) for id in (each.id, *each.parts))

    def _check_figures(
        self, text: str, quoted: str, sources: Sequence[Evidence], citations: Sequence[Citation]
    ) -> None:
        """A measure must be in the quotations, as one article may set several deadlines."""
        in_quotations = self._figures(quoted)
        in_headings = [each for source in sources for each in self._figures(source.heading)]
        anywhere = in_headings + [each for source in sources for each in self._figures(source.text)]
        cited = {each for citation in citations for each in self._figures(citation.text)}
        for figure in self._figures(text):
            if figure.unit == "place" or (not figure.unit and figure in cited):
                is_borne_out = bears_out(anywhere, figure._replace(unit="place"))
            else:
                is_borne_out = bears_out(in_quotations + ([] if figure.unit else in_headings), figure)
            if not is_borne_out:
                raise StatementError(Message("answers.figure_not_quoted"), figure.written)

    def _check_names(self, text: str, known: str, citations: Sequence[Citation]) -> None:
        """A court, a law, an author or an address is an authority too, though `verify` takes it for none."""
        if UNKNOWN in text:
            raise StatementError(Message("answers.name_not_in_sources"), UNKNOWN)
        for address in _ADDRESS.findall(text):
            if address.rstrip(".,;)") not in known:
                raise StatementError(Message("answers.name_not_in_sources"), address)
        courts = courts_between(fold(text), 0, len(text))
        known_courts = [each.court for each in courts_between(fold(known), 0, len(known))]
        for court in courts:
            if not any(each.startswith(court.court) for each in known_courts):
                raise StatementError(Message("answers.name_not_in_sources"), text[court.start : court.end])
        keys = {word.key for word in self._words(known)}
        keys |= {LAW + citation.id.partition(SEPARATOR)[0] for citation in citations}
        stems = content_terms(known)
        for word in words_in(text, [(court.start, court.end) for court in courts], self._names):
            written = text[word.start : word.end]
            if word.key not in keys and _is_name(text, word) and not content_terms(written) & stems:
                raise StatementError(Message("answers.name_not_in_sources"), written)

    def _figures(self, text: str) -> list[Figure]:
        return list(figures_in(text, self._words(text)))

    def _words(self, text: str) -> list[Word]:
        return words_in(text, (), self._names)


def _check_quoted_spans(text: str, sources: Sequence[Evidence]) -> None:
    for marked in _QUOTED.finditer(text):
        words = marked[1] or marked[2]
        if not any(quote_span(words, part) for each in sources for part in (each.text, each.heading)):
            raise StatementError(Message("answers.quotation_not_found"), words)


def _check_authorities(text: str, known: str, sources: Sequence[Evidence]) -> None:
    """A statute or a contract does not tell what the courts or the writers hold."""
    about = [each.source.hit.metadata for each in sources]
    if any(one.get("kind") not in ("statute", "contract") for one in about):
        return
    if any(id.startswith(SERIES) for one in about for id in one.get("provision", ())):
        return
    for authority in _AUTHORITY.finditer(fold(text)):
        if authority[1] not in fold(known):
            raise StatementError(Message("answers.name_not_in_sources"), text[slice(*authority.span())])


def _is_name(text: str, word: Word) -> bool:
    if word.key.startswith(LAW):
        return text[word.start].isupper()
    if not text[word.start].isupper() or _COMMON_NOUNS.fullmatch(word.key):
        return False
    opens_sentence = text[: word.start].rstrip(' "“(*')[-1:] in ("", ".", "!", "?", ":")
    if opens_sentence and not _ROMAN.fullmatch(word.key):
        return not word.key[0].isdigit() and word.key not in dictionary("pt")
    return not opens_sentence


def _is_among(id: str, held: Sequence[str]) -> bool:
    """An article with no law, and a súmula with no court, are those of the sources."""
    wider = {each for one in held for each in broader_ids(one)}
    if id.startswith(UNKNOWN_LAW):
        return any(each.partition(SEPARATOR)[2] == id.partition(SEPARATOR)[2] for each in wider)
    return id in wider or any(re.sub(r"-[a-z]+(?=-\d)", "", each) == id for each in wider)


def _joined(spans: Sequence[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """In the text's order. Those that overlap, or have only blanks between them, are one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _line_at(text: str, offset: int) -> str:
    """Whole, as the masker might miss half a name."""
    return text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
