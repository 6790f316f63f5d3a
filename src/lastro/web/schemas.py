"""What the API's routes take and give. The descriptions are its documentation."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import unquote

from fastapi import Header
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)

from lastro.citations import day_given
from lastro.citations.results import Check, Kind, Metrics, Verdict
from lastro.messages import Message
from lastro.model import Absent, Answered, Hit
from lastro.search.hits import Mode

KINDS: tuple[Kind, ...] = get_args(Kind)
MOST_HITS = 1000
# Left to pydantic, `2015` and `20151231` would be so many seconds into 1970.
Day = Annotated[date, BeforeValidator(day_given)]
# It may be a client's name, so it stays out of the address, which access logs hold.
FileName = Annotated[str, Header(alias="X-File-Name"), AfterValidator(lambda name: unquote(name))]


def like(example: dict[str, Any]) -> ConfigDict:
    """A mistyped field is refused: passed over, it would search or verify something else than was meant."""
    return ConfigDict(extra="forbid", json_schema_extra={"examples": [example]})


class SearchRequest(BaseModel):
    model_config = like({"query": "multa por rescisão antecipada", "k": 3, "filters": {"kind": "contract"}})

    query: str = Field(description="A question, some words, or a citation such as `art. 476 do CC`.")
    k: StrictInt = Field(default=10, ge=1, le=MOST_HITS, description="How many hits.")
    filters: dict[str, Any] | None = Field(
        default=None, description="Field to value. A list means any of its values."
    )
    mode: Mode = Field(default="hybrid", description="Match by keywords, by meaning, or by both.")
    rerank: StrictBool = Field(default=False, description="Reorder the best hits with a cross-encoder.")
    max_chars: StrictInt | None = Field(default=None, ge=1, description="Caps the total of the hits' `text`.")
    as_of: Day | None = Field(default=None, description="Search what existed on this day, as it was worded.")


class SearchResult(BaseModel):
    found: Answered = Field(description="Whether the library answers. With `no` the hits are the least bad.")
    reason: str
    code: str = Field(description="Names the reason, as in `search.cited_absent`.")
    absent: list[Absent] = Field(description="What the query cites, and the library lacks the text of.")
    hits: list[Hit] = Field(description="The best first, as `lastro search --json` prints them.")


class AskRequest(BaseModel):
    model_config = like({"question": "Qual é a multa por devolver o imóvel antes do prazo?"})

    question: str
    k: StrictInt = Field(default=8, ge=1, le=100, description="How many hits the model may be given.")
    filters: dict[str, Any] | None = Field(default=None, description="As for a search.")
    as_of: Day | None = Field(default=None, description="Answer by the law of this day.")
    rerank: StrictBool = Field(default=False, description="Choose the hits with a cross-encoder.")
    dry_run: StrictBool = Field(default=False, description="Give the sources and the cost, with no call.")
    refresh_stale: StrictBool = Field(
        default=False, description="Pay again for what another prompt or model answered."
    )


class VerifyRequest(BaseModel):
    model_config = like({"text": "Aplicam-se o art. 535 do CPC/73 e a Súmula 297/STJ."})

    text: str = Field(description="Offsets in the reply count its Unicode code points.")
    check_sumulas: StrictBool = True
    check_ministros: StrictBool = True
    check_processos: StrictBool = True
    check_legislacao: StrictBool = True
    check_temas: StrictBool = True
    check_orientacoes: StrictBool = True
    check_doutrina: StrictBool = True
    judge: StrictBool = Field(
        default=False, description="Pay an LLM to say whether each source supports what the text says of it."
    )
    as_of: Day | None = Field(default=None, description="Judge by this day, and not by today.")


class WordDifference(BaseModel):
    quoted: str
    official: str
    quoted_span: tuple[int, int] = Field(description="Within the quotation's `text`.")
    official_span: tuple[int, int] = Field(description="Within its `official`.")


class ComparedQuotation(BaseModel):
    text: str
    start: int
    end: int
    outcome: Literal["faithful", "altered", "old", "unchecked"]
    official: str | None = Field(description="The passage of the source that it was compared with.")
    origin: str | None = Field(description="The source's address, or its slug in the vault.")
    copied: date | None
    differences: list[WordDifference]


class Support(BaseModel):
    outcome: Literal["supported", "contradicted", "unsupported", "no_claim", "not_judged"]
    claim: str = Field(description="The text's sentences about the source.")
    model: str | None = None
    quote: str | None = Field(default=None, description="The source's own words, which code has found in it.")
    origin: str | None = None


class JudgedCitation(BaseModel, extra="allow"):
    text: str
    start: int
    end: int
    id: str
    verdict: Verdict
    suspect: bool = Field(description="It is `unverified`, and the data speaks against it.")
    checked: list[Check] = Field(description="What was compared with the data.")
    reason: str
    code: str = Field(description="Names the reason, as in `laws.law_revoked`.")
    params: dict[str, Any] = Field(description="The values that the reason mentions.")
    quotations: list[ComparedQuotation] = []
    support: Support | None = Field(default=None, description="Only with `judge`.")


class DataAge(BaseModel):
    tables: date
    wording: date | None = Field(description="Null until `lastro reference update` has downloaded it.")
    by_table: dict[str, date]


@dataclass(frozen=True)
class VerifyMetrics(Metrics):
    data: DataAge
    # Each has `text`, `code` and `params`.
    warnings: list[dict[str, Any]]
    # The outcomes and the cost. None unless it was asked for.
    judge: dict[str, Any] | None


class VerifyResult(BaseModel):
    sumulas: list[JudgedCitation]
    ministros: list[JudgedCitation]
    processos: list[JudgedCitation]
    legislacao: list[JudgedCitation]
    temas: list[JudgedCitation]
    orientacoes: list[JudgedCitation]
    doutrina: list[JudgedCitation]
    verified_at: datetime
    metrics: VerifyMetrics = Field(
        description="The counts, the risk from 0 to 100, what was `switched_off`, and the `data`'s age."
    )


class EnrichRequest(BaseModel):
    model_config = like({"document_id": "REsp 1.583.083"})

    document_id: str = Field(min_length=1, description="A slug, a record's id or a case's number.")


class EnrichResult(BaseModel, extra="allow"):
    document_id: str
    irac: dict[str, list[str]] = Field(
        description="The sentences of issue, rule, application and conclusion."
    )
    features: dict[str, Any] | None
    criterios: list[dict[str, Any]]
    dispositivos: list[dict[str, Any]]
    precedentes: list[dict[str, Any]]
    legislacao: list[dict[str, Any]]
    related_decisions: list[dict[str, Any]]
    kg_available: bool = Field(description="Whether the graph has data on this decision.")


class ExtractRequest(BaseModel):
    model_config = like({"document_id": "REsp 1.583.083"})

    text: str | None = Field(default=None, description="A decision's text.")
    document_id: str | None = Field(default=None, description="Or a decision of the vault.")

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.text is None) == (self.document_id is None):
            raise ValueError(Message("web.text_or_document"))
        return self


class ExtractResult(BaseModel, extra="allow"):
    document_id: str | None
    factual_digest: dict[str, Any] = Field(description="`bullets`, each with its excerpt, and `digest_text`.")
    thesis_digest: dict[str, Any] = Field(description="`thesis_text`, `legal_basis` and `precedents_cited`.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str
