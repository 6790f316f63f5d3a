"""The plain values that flow through the product: text, chunks, passages, points and hits."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from lastro.messages import code_of

Kind = Literal["book", "statute", "contract", "decision", "conversation", "text"]
Role = Literal["body", "toc", "bibliography", "paratext"]
RemovalReason = Literal[
    "running_header", "page_number", "line_number", "struck_out", "navigation", "hidden", "scrawl"
]
# The frontmatter that tells what a chunk is about. Other tags, such as `categoria`, fit much of any library.
SUBJECT_FIELDS = ("instituto", "sub_instituto", "objeto_especifico", "tipo_contratual", "tags")
# Whether the library answers a query.
Answered = Literal["yes", "doubtful", "no"]
# Whose words a passage of a decision is. `formal` is its caption, signatures and certificates.
Voice = Literal["holding", "report", "quotation", "dissent", "separate_opinion", "formal"]

PATH_SEPARATOR = " > "


@dataclass(frozen=True)
class Removed:
    """Wording of the source that a reader left out of the text, kept so that nothing vanishes."""

    text: str
    reason: RemovalReason
    page: int | None = None


class Doubt(NamedTuple):
    """A page that may have been misread, and the sign of it."""

    page: int
    reason: str


class PageStart(NamedTuple):
    """From this offset on, the text comes from this page of the file, counted from 1."""

    offset: int
    page: int


class VoiceStart(NamedTuple):
    """From this offset on, a decision speaks in this voice."""

    offset: int
    voice: Voice


@dataclass(frozen=True)
class Text:
    """What a reader extracted from one document.

    `body` is Markdown in NFC with `\\n` line ends and no blank edges. A blank line separates paragraphs.
    `#` opens a heading, `|` a table row, `>` a quotation, and `[^1]:` a footnote, which follows the
    paragraph that refers to it. Every offset in the product points into `body`.
    """

    body: str
    # Offsets ascend. Pages need not: a footnote follows its paragraph, which may end on the next page.
    page_starts: tuple[PageStart, ...] = ()
    removed: tuple[Removed, ...] = ()
    warnings: tuple[str, ...] = ()
    title: str | None = None
    author: str | None = None
    # Set where one file holds many documents: the `_id` of a JSON Lines record, or a member's path.
    record_id: str | None = None
    # The source's own fields: a record's other keys, or a Markdown file's frontmatter. JSON values only.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    doubts: tuple[Doubt, ...] = ()
    # In a case file, the offsets at which its stamps show that a document begins. The first is left out.
    document_starts: tuple[int, ...] = ()
    # Its path in a ZIP archive. `record_id` is that too, followed by `#` and the id of a record within it.
    member: str | None = None

    @property
    def is_record(self) -> bool:
        return self.record_id not in (None, self.member)


def pages_between(page_starts: Sequence[PageStart], start: int, end: int) -> list[int]:
    """The pages that the span touches, in order; none for a format without pages."""
    first = max(bisect_right(page_starts, start, key=lambda mark: mark.offset) - 1, 0)
    last = bisect_right(page_starts, max(end - 1, start), key=lambda mark: mark.offset)
    return sorted({mark.page for mark in page_starts[first:last]})


@dataclass(frozen=True)
class Unit:
    """An article, clause or section (or a part of a long one) within a chunk: what a search returns.

    Offsets are relative to the chunk's text. `path` runs from the outermost heading to the unit's own name.
    """

    start: int
    end: int
    path: tuple[str, ...]


@dataclass(frozen=True)
class Chunk:
    """One file of the vault. `text` is exactly `Text.body[start:end]`, and its units cover it, in order."""

    text: str
    start: int
    end: int
    # Ends in the chunk's own name, such as "Arts. 421 a 426". Empty where the text has no structure.
    path: tuple[str, ...]
    units: tuple[Unit, ...]
    role: Role = "body"


@dataclass(frozen=True)
class Passage:
    """The small part of a unit that is embedded and matched. Offsets are relative to the chunk's text."""

    text: str
    start: int
    end: int
    prefix: str
    unit: Unit
    # What the prefix says of the subject: all of it but the number of the article.
    topic: str = ""
    # For a model that reads whole units, the text that gives it its dense vector: the topic, and the unit.
    span: str = ""

    @property
    def indexed(self) -> str:
        """What must fit the model's window."""
        return f"{self.prefix} {self.text}"


class Tokenizer(Protocol):
    """Measures text as the embedding model will."""

    @property
    def name(self) -> str:
        """Tells this tokenizer from others, in fingerprints."""

    @property
    def window(self) -> int:
        """The most tokens of text that the model reads, its special tokens already deducted."""

    @property
    def by_unit(self) -> bool:
        """Whether the model is given whole units, up to its window, in place of passages."""

    def count(self, text: str) -> int:
        """The tokens in the text, with no special ones and no truncation."""


class KeywordVector(NamedTuple):
    """A sparse vector, as Qdrant takes it."""

    indices: list[int]
    values: list[float]


@dataclass(frozen=True)
class Point:
    """One passage in Qdrant. `dense` is None while the embedding model is unavailable."""

    id: str
    dense: Sequence[float] | None
    keywords: KeywordVector
    payload: Mapping[str, Any]


@dataclass(frozen=True)
class Hit:
    """One search result: an article, a clause or a section.

    >>> with lastro.Index("vault") as index:
    ...     (hit,) = index.search("o juiz pode reduzir a multa?", k=1)
    >>> hit.document, hit.metadata["kind"], hit.passage in hit.text
    ('licoes-de-contratos', 'book', True)

    Attributes:
        document, source: The document's slug, and the name of its file.
        title: The path of headings above the text.
        text: What to give an LLM.
        passage: The part of the text that matched best.
        score: From 0 to 1, relative to this query's other candidates. It is no measure of confidence.
        pages: The pages that the text is on; empty for a format without pages.
        start, end: Where the text is in the extracted document; None if a person edited it.
        metadata: The chunk's frontmatter, its citations, and `why` it ranked.
        id: What `Index.unit` takes. It lasts while the chunk's text stays the same.
        reference: How a lawyer cites it, such as `CDC, art. 49`.
    """

    document: str
    source: str
    title: str
    text: str
    passage: str
    score: float
    pages: list[int]
    start: int | None
    end: int | None
    metadata: dict[str, Any]
    id: str = ""
    reference: str = ""


@dataclass(frozen=True)
class Excerpt:
    """A unit or an article that was asked for by its id, with what surrounds it in its document.

    Attributes:
        units: The unit itself. A long article has several.
        before, after: Its neighbours, in the document's order.
        other_documents: The other documents that hold the same article.
    """

    units: list[Hit]
    before: list[Hit]
    after: list[Hit]
    other_documents: list[str]


@dataclass(frozen=True)
class IndexedDocument:
    document: str
    title: str
    source: str
    # Within `sources/`; empty at its top.
    folder: str
    kind: Kind
    passages: int


@dataclass(frozen=True)
class DocumentPage:
    """Some of the indexed documents.

    Attributes:
        total: How many there are on all the pages.
        next: What to give as `after` for the next page; None on the last.
    """

    documents: list[IndexedDocument]
    total: int
    next: str | None


@dataclass(frozen=True)
class GraphEdge:
    type: str
    # The keys of its two nodes.
    start: str
    end: str
    properties: dict[str, Any]


@dataclass(frozen=True)
class Surroundings:
    """A node of the graph, which comes first, with its edges and the nodes at their other ends.

    Attributes:
        truncated: Whether it has more edges than were asked for.
    """

    nodes: list[dict[str, Any]]
    edges: list[GraphEdge]
    truncated: bool


@dataclass(frozen=True)
class Absent:
    """A citation of the query whose text no document in view has.

    Attributes:
        id, text: Its id, such as `lei-8078-1990:art-49`, and how the query spells it.
        wording: The official wording, if `lastro reference update` has downloaded it.
        origin: The address of that wording.
        warning: Why `verify` flags the citation, if it does: it is revoked, or does not exist.
    """

    id: str
    text: str
    wording: str | None = None
    origin: str | None = None
    warning: str | None = None


class Hits(list[Hit]):
    """A search's hits, best first, and whether the library answers the query.

    >>> with lastro.Index("vault") as index:
    ...     index.search("o juiz pode reduzir a multa?").found
    'yes'

    Attributes:
        found: `yes`, `doubtful` or `no`. With `no` the hits are only the least bad.
        reason: Why, in a sentence.
        absent: What the query cites and the library lacks.
    """

    def __init__(
        self, hits: Iterable[Hit], found: Answered, reason: str, absent: Iterable[Absent] = ()
    ) -> None:
        super().__init__(hits)
        self.found, self.reason, self.absent = found, reason, list(absent)

    def to_json(self) -> dict[str, Any]:
        """As `lastro search --json` and the API give it."""
        listed = {"absent": list(map(asdict, self.absent)), "hits": list(map(asdict, self))}
        return {"found": self.found, "reason": str(self.reason), "code": code_of(self.reason), **listed}
