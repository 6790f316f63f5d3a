"""What the agent can look up: the index, the graph and the web. None shows a chat or a withheld document."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from itertools import islice
from typing import get_args

from lastro.citations import broader_ids, find_in_query, load_reference
from lastro.coverage.agent import Tool
from lastro.coverage.web import NO_SERVICE, web_search
from lastro.embedding.keywords import terms
from lastro.errors import LastroError
from lastro.llm import Result, Results
from lastro.messages import Message
from lastro.model import Kind
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.coverage.scores import STAGE
from lastro.pipeline.views.quoting import Sources, sources_of
from lastro.pipeline.views.showing import may_be_shown, search_shown
from lastro.pipeline.views.withholding import Withholding
from lastro.privacy.gate import Gate, Outgoing
from lastro.settings import Settings
from lastro.stores.graph import Row
from lastro.vault.naming import fingerprint, slugify

MOST_HITS = 3
# For so many hits, as some may be of withheld documents.
CHUNKS_LOOKED_OVER = 200
MOST_CLAIMS = 6
HIT_CHARS = 2000
# After this many failures in a row, a tool is left alone for the rest of the run.
MOST_FAILURES = 3
LONGEST_CONCEPT = 5
NOTHING, UNAVAILABLE = "Nada encontrado.", "Ferramenta indisponível. Avalie sem ela."

_RELATIONS = {"TEXT_OF": "tem o texto de", "CITA": "cita", "CITA_PRECEDENTE": "cita", "ABOUT": "trata de"}
_CHUNKS = """MATCH (d:Document)<-[:PART_OF]-(c:Chunk)-[:{edge}]->(n)
WHERE n.id IN $ids AND d.kind <> 'conversation'
RETURN d.id AS slug, d.title AS document, c.title AS chunk, n.name AS name, c.key AS key
ORDER BY key LIMIT $most"""
_CLAIMS = """MATCH (k:Claim)-[:ORIGINATES_FROM]->(:Block)-[:PART_OF]->(c:Chunk)
WHERE c.key IN $keys AND k.status = 'scored' RETURN k.text AS text ORDER BY text LIMIT 500"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Found:
    text: str
    # The documents that the text quotes.
    slugs: tuple[str, ...] = ()


class Toolbox:
    """A run's tools: those that have something to show, as asking an empty one would waste a call."""

    def __init__(self, workspace: Workspace, report: Report) -> None:
        self._vault, self._report = workspace.vault, report
        self._withholding = Withholding(workspace.settings)
        self._tools: dict[str, tuple[str, Callable[[Outgoing], _Found]]] = {}
        if not (settings := workspace.settings.coverage).tool_rounds:
            return
        self._offer(
            "indice",
            "busca trechos de leis, livros, contratos e decisões do acervo, por assunto ou citação",
            partial(_in_index, workspace),
            lambda: workspace.store.exists() and not workspace.store.is_empty(),
        )
        self._offer(
            "grafo",
            "diz o que o acervo afirma sobre uma citação (art. 476 do CC) ou um instituto (cláusula penal)",
            partial(_in_graph, workspace),
            lambda: workspace.graph.query("MATCH (d:Document) RETURN d.id AS id LIMIT 1"),
        )
        if web := web_search(settings):
            self._offer("web", "busca na internet", partial(_on_web, workspace.settings, web), lambda: True)
        elif settings.web_search:
            report.note(NO_SERVICE)

    def for_dialogue(self, own: Sources) -> tuple[dict[str, Tool], Sources]:
        """The tools for a dialogue about the `own` document, and all documents that it has quoted so far."""
        quoted: dict[str, Sources] = {"": own}

        def look_up(tool: Callable[[Outgoing], _Found], query: str) -> str:
            # The model writes the query, and an earlier run may have saved it with a name in it.
            found = tool(Gate(own()).redact(query))
            # A look-up is remembered, and one of its documents may have been made private since.
            if not all(may_be_shown(self._withholding, slug, STAGE) for slug in found.slugs):
                return NOTHING
            for slug in found.slugs:
                if slug not in quoted:
                    quoted[slug] = sources_of(self._vault, self._vault.manifest(slug))
            return found.text

        tools = {name: Tool(purpose, partial(look_up, tool)) for name, (purpose, tool) in self._tools.items()}
        return tools, lambda: [source for sources in quoted.values() for source in sources()]

    def _offer(
        self, name: str, purpose: str, look_up: Callable[[Outgoing], _Found], filled: Callable[[], object]
    ) -> None:
        try:
            if filled():
                self._tools[name] = purpose, lru_cache(maxsize=256)(_Guarded(name, look_up, self._report))
        except LastroError as error:
            self._report.note(Message("paid.tool_unavailable", tool=name, error=error))


class _Guarded:
    """A look-up whose failure is told to the user and to the model, and costs no score."""

    def __init__(self, name: str, look_up: Callable[[Outgoing], _Found], report: Report) -> None:
        self._name, self._look_up, self._report = name, look_up, report
        self._failures = 0

    def __call__(self, query: Outgoing) -> _Found:
        if self._failures >= MOST_FAILURES:
            return _Found(UNAVAILABLE)
        if not any(map(str.isalnum, query)):
            return _Found(NOTHING)
        log.info("%s", Message("progress.looking_up", tool=self._name, query=query))
        try:
            found = self._look_up(query)
        except (LastroError, OSError) as error:
            self._failures += 1
            self._report.note(Message("paid.lookup_failed", tool=self._name, error=error))
            return _Found(UNAVAILABLE)
        self._failures = 0
        return found if found.text else _Found(NOTHING)


def _in_index(workspace: Workspace, query: str) -> _Found:
    kinds = [kind for kind in get_args(Kind) if kind != "conversation"]
    options = {"k": MOST_HITS, "filters": {"kind": kinds}, "max_chars": HIT_CHARS}
    shown = search_shown(workspace.store, Withholding(workspace.settings), query, STAGE, **options)
    # By its title, as the name of a file or a folder may be a client's, and is no part of the document.
    texts = (f"{workspace.vault.manifest(hit.document).title}, {hit.title}\n{hit.text}" for hit in shown)
    return _Found("\n\n".join(texts), tuple(hit.document for hit in shown))


def _in_graph(workspace: Workspace, query: str) -> _Found:
    parameters = {"ids": _node_ids(workspace.settings, query), "most": CHUNKS_LOOKED_OVER}
    withholding = Withholding(workspace.settings)
    is_shown = cache(lambda row_slug: may_be_shown(withholding, row_slug, STAGE))

    def chunks(edge: str) -> Iterator[Row]:
        found = workspace.graph.query(_CHUNKS.format(edge=edge), parameters)
        return islice((row for row in found if is_shown(row["slug"])), MOST_HITS)

    rows = [row | {"relation": relation} for edge, relation in _RELATIONS.items() for row in chunks(edge)]
    if not rows:
        return _Found("")
    claims = [row["text"] for row in workspace.graph.query(_CLAIMS, {"keys": [row["key"] for row in rows]})]
    words = set(terms(query))
    claims.sort(key=lambda claim: -len(words.intersection(terms(claim))))
    lines = [
        f"{row['document']}, {row['chunk'] or 'trecho'}: {row['relation']} {row['name']}" for row in rows
    ]
    lines += [f"- {claim}" for claim in claims[:MOST_CLAIMS]]
    return _Found("\n".join(lines), tuple(row["slug"] for row in rows))


def _node_ids(settings: Settings, query: str) -> list[str]:
    """What the query cites, and each run of its words, which may be a concept."""
    cited = [citation.id for citation in find_in_query(query, load_reference(settings))]
    articles = [broader for id in cited for broader in broader_ids(id) if ":art-" in broader]
    words = [slugify(word, "x").replace("-", "_") for word in query.split()]
    runs = (
        "_".join(words[n : n + size]) for n in range(len(words)) for size in range(1, LONGEST_CONCEPT + 1)
    )
    return sorted({*cited, *articles, *runs})


def _on_web(settings: Settings, web: Callable[[Outgoing], str], query: Outgoing) -> _Found:
    """A search can cost money too, so its results are saved."""
    results, key = Results(settings, "web"), fingerprint(query)
    if not (result := results.find(key, "1", "web")):
        created_at = datetime.now(UTC).isoformat(timespec="microseconds")
        result = Result(value={"found": web(query)}, model="web", prompt_version="1", created_at=created_at)
        results.save(key, result)
    return _Found(str(result.value["found"]))
