"""The stage table: which stages there are, in the order in which they run.

The commands and their flags, the DAGs, the settings' switches and LLM roles, `status`, the estimate and the
pages all derive from it. It holds only data, so that `--help` and DAG parsing import no stage.

>>> names_in(CHATS)
['conversations', 'embed', 'load_qdrant', 'coverage', 'update_qdrant', 'load_graph']
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from lastro.errors import UsageError
from lastro.messages import Message

# The two pipelines, by the ids of their DAGs. `lastro ingest` and `lastro_sync` run every stage.
BOOKS, CHATS = "lastro_ingest_book", "lastro_ingest_conversations"
# Airflow's assets.
INDEX, GRAPH = "lastro_index", "lastro_graph"


@dataclass(frozen=True)
class Row:
    """A stage that costs nothing but time.

    >>> row("verify").load().name
    'verify'
    """

    # Its task in the DAGs, its line in a report, and its key under `[stage]` in `web/words.toml`.
    name: str
    # `module:NAME` under `lastro.pipeline.stages`. None for the two stages that take in files.
    implementation: str | None
    # What it does, as the help and the DAGs' pages say it.
    summary: str
    pipelines: tuple[str, ...] = (BOOKS,)
    # The asset that its task updates.
    asset: str | None = None
    # Whether the DAGs give it a `plan_` task, and map it over batches.
    batched: bool = False

    @property
    def first_task(self) -> str:
        """The id of its task in the DAGs, or of the one that plans its batches."""
        return f"plan_{self.name}" if self.batched else self.name

    def load(self) -> Any:
        """Imports its `Stage`, or its `PaidStage`."""
        return resolve_name(f"lastro.pipeline.stages.{self.implementation}")


@dataclass(frozen=True, kw_only=True)
class PaidRow(Row):
    """A stage that calls an LLM. Its name is also its command, and its flag of `lastro ingest`."""

    batched: bool = True
    # What its switch is called in a form and in the help.
    title: str
    # What the form has beside that.
    portuguese_title: str = ""
    # Its LLM roles, with their default providers. Each is a setting of `[llm]`. `--api-key` is for the first.
    providers: Mapping[str, str]
    # The default of `enabled` in its table of the settings.
    enabled: bool = True
    # The names of that table and of its switch in a form, where they are not the stage's own.
    table: str | None = None
    form_field: str | None = None

    @property
    def roles(self) -> tuple[str, ...]:
        """All that it calls. Whatever is about a chat goes only to the model that has read the chat."""
        chats = CONVERSATIONS.providers if CHATS in self.pipelines else {}
        return tuple({**self.providers, **chats})


READ = Row("read", None, "extract the text, with its headings, tables, footnotes and pages")
CHUNK = Row("chunk", "chunk:CHUNK", "cut the text at articles, clauses and sections, and write the chunks")
# What makes a document searchable once it is cut.
AFTER_CHUNKING = (
    Row("verify", "verify:VERIFY", "find each chunk's citations, and say whether they are real and in force"),
    Row(
        "embed",
        "qdrant.embed:EMBED",
        "compute the vectors of the passages that have none",
        (BOOKS, CHATS),
        batched=True,
    ),
    Row(
        "load_qdrant",
        "qdrant.load:LOAD",
        "make the index agree with the vault, which makes the text searchable",
        (BOOKS, CHATS),
        INDEX,
    ),
)
CONVERSATIONS = PaidRow(
    "conversations",
    None,
    "mask personal data, and have an LLM write each new conversation's questions and answers",
    (CHATS,),
    title="Extraction of chat exports",
    portuguese_title="Extração de conversas",
    providers={"conversations": "openai"},
    form_field="extract",
)
# Only for a run that has loaded its other documents already.
LOAD_PAIRS = Row("load_pairs", "qdrant.load:LOAD_PAIRS", "embed and index the new pairs", (), INDEX)
# The paid stages on documents. They share a run's budget, so the most expensive comes last.
PAID = (
    PaidRow(
        "enrich",
        "enrichment:ENRICHMENT",
        "have an LLM tag the chunks with legal metadata",
        title="Enrichment",
        portuguese_title="Enriquecimento",
        providers={"enrichment": "minimax"},
        table="enrichment",
    ),
    PaidRow(
        "digests",
        "decisions:DIGESTS",
        "have an LLM sum up each decision's facts and thesis",
        title="Digests of decisions",
        portuguese_title="Resumos de decisões",
        providers={"digests": "groq"},
    ),
    PaidRow(
        "context",
        "context:CONTEXT",
        "have an LLM write a sentence of context for each chunk",
        title="Sentence of context",
        portuguese_title="Frase de contexto",
        providers={"context": "minimax"},
        enabled=False,
    ),
    PaidRow(
        "coverage",
        "coverage:COVERAGE",
        "have an LLM extract claims, and score each against its source",
        (BOOKS, CHATS),
        title="Claims and coverage",
        portuguese_title="Afirmações e cobertura",
        providers={"coverage": "minimax", "claims": "minimax"},
    ),
)
# What takes the paid stages' output to the index.
AFTER_PAYING = (
    Row("verify_tags", "verify:VERIFY_TAGS", "judge the norms and citations that an LLM has written"),
    Row(
        "update_qdrant",
        "qdrant.load:UPDATE",
        "add what the LLMs wrote to the index; tags need no new vector",
        (BOOKS, CHATS),
        INDEX,
    ),
)
LAST = (Row("load_graph", "graph:LOAD_GRAPH", "make the graph agree with the vault", (BOOKS, CHATS), GRAPH),)

STAGES = (READ, CHUNK, *AFTER_CHUNKING, CONVERSATIONS, LOAD_PAIRS, *PAID, *AFTER_PAYING, *LAST)

AFTER_READING = (CHUNK, *AFTER_CHUNKING)
# What takes a person's edit of a chunk file to the stores.
AFTER_EDIT = (*AFTER_CHUNKING, *LAST)
# By name, every stage that calls an LLM.
ALL_PAID = {stage.name: stage for stage in STAGES if isinstance(stage, PaidRow)}
# Every LLM role, with its default provider. `questions` drafts those of `lastro eval retrieval`,
# `judge` is for `lastro verify --judge`, and `answers` for `lastro ask`.
ROLES = {
    **{role: name for stage in (*PAID, CONVERSATIONS) for role, name in stage.providers.items()},
    "questions": "minimax",
    "judge": "minimax",
    "answers": "minimax",
}


def row(name: str) -> Row:
    if found := next((stage for stage in STAGES if stage.name == name), None):
        return found
    raise UsageError(Message("setup.no_such_stage", name=name, stages=list(names_in())))


def load(rows: Iterable[Row]) -> list[Any]:
    """Imports these stages, in order to run them."""
    return [stage.load() for stage in rows]


def names_in(pipeline: str | None = None) -> list[str]:
    """The stages of a pipeline, in order. With none, all of them."""
    return in_order(stage.name for stage in STAGES if pipeline is None or pipeline in stage.pipelines)


def in_order(names: Iterable[str]) -> list[str]:
    """As in the table. But where no document is read, the chats come first: they are all that there is."""
    rows = sorted(map(row, names), key=STAGES.index)
    if READ not in rows:
        rows.sort(key=lambda stage: stage is not CONVERSATIONS)
    return [stage.name for stage in rows]
