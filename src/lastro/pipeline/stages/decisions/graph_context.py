"""What the graph knows of a decision, by queries that both stores answer alike."""

import math
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from lastro.stores.graph import GraphStore, Row

MOST_RELATED = 10
LISTS = ("criterios", "dispositivos", "precedentes", "legislacao", "related_decisions")

_DECISION = "MATCH (d:Document {key: $key})"
_CITED = "RETURN n.id AS id, n.name AS name, e.verdict AS verdict, e.ids AS ids"
_CRITERIA = f"{_DECISION}-[e:USA_CRITERIO]->(n:Criterion) RETURN n.id AS id, e.text AS name"
_ARTICLES = f"{_DECISION}-[e:CITA]->(n:Article) {_CITED}"
_SUMULAS = f"{_DECISION}-[e:CITA_PRECEDENTE]->(n:Sumula) {_CITED}"
_PRECEDENTS = f"{_DECISION}-[e:CITA_PRECEDENTE]->(n:Precedent) {_CITED}"
_CASES = f"{_DECISION}-[e:CITA_PRECEDENTE]->(n:`Case`) {_CITED}"
_LAWS = f"{_DECISION}-[e:APLICA]->(n:Law) RETURN n.id AS id, n.name AS name, e.articles AS articles"
_SHARING = f"""{_DECISION}-[:USA_CRITERIO]->(c:Criterion)
    WITH c MATCH (other:Document)-[:USA_CRITERIO]->(c) WHERE other.key <> $key
    RETURN c.id AS criterion, other.id AS id, other.title AS title"""
_DECISIONS = "MATCH (d:Document) WHERE d.kind = 'decision' RETURN d.id AS id"


def context_of(graph: GraphStore, slug: str, among: Collection[str] | None = None) -> dict[str, list[Row]]:
    """Each of `LISTS`, as if there were no documents but `among`.

    Raises `GraphUnavailableError` if the graph is down.
    """
    key = {"key": f"Document/{slug}/{slug}"}

    def rows(query: str) -> list[Row]:
        return sorted(map(_with_sorted_lists, graph.query(query, key)), key=lambda row: str(row["id"]))

    def in_view(documents: list[Row]) -> list[Row]:
        return [row for row in documents if among is None or row["id"] in among]

    criteria = rows(_CRITERIA)
    related = []
    if criteria:
        decisions = len(in_view(graph.query(_DECISIONS)))
        related = _related({row["id"]: row["name"] for row in criteria}, in_view(rows(_SHARING)), decisions)
    precedents = rows(_SUMULAS) + rows(_PRECEDENTS) + rows(_CASES)
    lists = (criteria, rows(_ARTICLES), precedents, rows(_LAWS), related)
    return dict(zip(LISTS, lists, strict=True))


def _with_sorted_lists(row: Row) -> Row:
    """One store gives null for an empty list."""
    return {
        name: sorted(value or []) if name in ("ids", "articles") else value for name, value in row.items()
    }


def _related(names: dict[str, str], sharing: list[Row], decisions: int) -> list[dict[str, Any]]:
    """A score of 1 shares all the criteria. One that `n` of `N` decisions use weighs `ln(1 + N / n)`."""
    users = dict.fromkeys(names, 1)
    shared: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in sharing:
        users[row["criterion"]] += 1
        shared[row["id"], row["title"]].append(row["criterion"])
    weight = {criterion: math.log1p(max(decisions, count) / count) for criterion, count in users.items()}
    scores = {
        other: round(math.fsum(map(weight.__getitem__, criteria)) / math.fsum(weight.values()), 4)
        for other, criteria in shared.items()
    }
    return [
        {
            "document_id": other[0],
            "title": other[1],
            "score": scores[other],
            "shared_criteria": [names[c] for c in sorted(shared[other], key=lambda c: (-weight[c], c))],
        }
        for other in sorted(scores, key=lambda other: (-scores[other], other))[:MOST_RELATED]
    ]
