"""An answer, as every interface gives it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lastro.model import Absent, Answered, Hit

Status = Literal[
    "answered",
    "not_in_sources",  # the model says that the sources do not answer
    "unsupported",  # no statement passed the checks
    "not_found",  # the search found nothing, so no call was made
    "withheld",  # only private or sealed documents match
    "no_key",
    "dry_run",
]


@dataclass(frozen=True)
class Source:
    """A text that an answer may rest on.

    Attributes:
        number: From 1, as the answer's `text` and its quotations refer to it.
        hit: The text, its `reference` and its fields.
        warnings: Why to be careful with it: it is revoked, or a dissent, or on a doubtful page.
        referred_by: The number of the source whose cross-reference brought it; None for a hit of the search.
    """

    number: int
    hit: Hit
    warnings: list[str] = field(default_factory=list)
    referred_by: int | None = None


@dataclass(frozen=True)
class Quotation:
    """Whole sentences of a source, in its own words.

    Attributes:
        source: The source's number.
        start, end: Where it is in the extracted document; None if a person edited the chunk.
        pages: The pages of the file that it is on.
        reference: The source's, narrowed to those pages.
        warnings: Those of the source that bear on these words.
    """

    source: int
    text: str
    start: int | None
    end: int | None
    pages: list[int]
    reference: str
    warnings: list[str]


@dataclass(frozen=True)
class Statement:
    """A model's sentence that passed the checks.

    Attributes:
        quotations: What it rests on; never empty.
        citations: Those in its text, each as `verify` gives it.
        warnings: Those of its quotations, and of its citations that are out of date.
    """

    text: str
    quotations: list[Quotation]
    citations: list[dict[str, Any]]
    warnings: list[str]


@dataclass(frozen=True)
class LeftOut:
    """Why a statement was left out. Its words are not kept, as they may be invented."""

    code: str
    reason: str


@dataclass(frozen=True)
class Answer:
    """A checked answer, or the best passages and why there is none.

    >>> with lastro.Index("vault") as index:
    ...     answer = index.ask("o juiz pode reduzir a multa?")
    >>> answer.status, answer.sources[0].hit.document
    ('no_key', 'licoes-de-contratos')

    Attributes:
        status, reason: `answered`, or why not; and the same in a sentence.
        found, absent: As the search gave them.
        text: The statements, each followed by its sources' numbers, as in `[1]`. Empty unless `answered`.
        left_out: The statements that failed a check, even after one request to repair them.
        sources: What the model was given, or would be.
        withheld: The hits in private and sealed documents, which no model was given.
        notes: What else the reader must know, such as that the search was doubtful.
        model: The one that wrote the statements.
        calls, cost: What this request spent, in USD. Both are 0 for a saved answer.
        estimate: In a dry run, the `calls` and the `cost` that it would take.
    """

    question: str
    status: Status
    reason: str
    found: Answered
    absent: list[Absent] = field(default_factory=list)
    text: str = ""
    statements: list[Statement] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    withheld: list[Hit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    model: str | None = None
    calls: int = 0
    cost: float = 0.0
    estimate: dict[str, Any] | None = None
