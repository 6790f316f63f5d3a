"""Gives the part of the graph around one node, as far as the documents in view account for it."""

from collections.abc import Collection, Iterator

from lastro.model import GraphEdge, Surroundings
from lastro.stores.graph import GraphStore, Row
from lastro.stores.graph.schema import EDGES, NODES, OWNED, SHARED

# An agent wrote these, and it may look things up in any folder.
_WRITTEN_WITH_THE_VAULT = ("Claim", "Element")
_INTERNAL = ("fingerprint", "size", "lastro")


def surroundings(
    graph: GraphStore, id: str, limit: int, documents: Collection[str] | None
) -> Surroundings | None:
    """The nodes with this id, their edges, and the nodes at the other ends. `documents` None is all.

    A law, a case or a concept is a node only because some document leads to it. So one to which none in view
    leads is not there, and nor is such an article of a law.
    """
    if documents is not None and not documents:
        return None
    walk = _Walk(graph, limit + 1, documents)
    nodes: dict[str, Row] = {}
    edges: list[GraphEdge] = []
    truncated = False
    for centre in walk.nodes_with(id):
        links = list(walk.links_of(centre))
        if centre["type"] in SHARED and not any(edge.end == centre["key"] for edge, _ in links):
            continue
        kept = links[: limit - len(edges)]
        truncated |= len(kept) < len(links)
        edges += [edge for edge, _ in kept]
        nodes |= {node["key"]: _shown(node) for node in (centre, *(other for _, other in kept))}
    return Surroundings(list(nodes.values()), edges, truncated) if nodes else None


class _Walk:
    """Only the schema's names go into a query's text. What a caller gives is a parameter."""

    def __init__(self, graph: GraphStore, limit: int, documents: Collection[str] | None) -> None:
        self._graph, self._limit = graph, limit
        self._documents = None if documents is None else sorted(documents)
        self._labels = [name for name in NODES if documents is None or name not in _WRITTEN_WITH_THE_VAULT]

    def nodes_with(self, id: str) -> list[Row]:
        return [row["n"] for row in self._rows("MATCH (n) WHERE n.id = $id AND", self._labels, id=id)]

    def links_of(self, centre: Row) -> Iterator[tuple[GraphEdge, Row]]:
        """Each edge, with the node at its other end."""
        for type, edge in EDGES.items():
            ends = [end for start, end in edge.ends if start == centre["type"]]
            for row in self._linked(centre, f"-[e:{type}]->", ends):
                yield GraphEdge(type, centre["key"], row["n"]["key"], _shown(row["e"])), row["n"]
            starts = [start for start, end in edge.ends if end == centre["type"]]
            for row in self._linked(centre, f"<-[e:{type}]-", starts):
                yield GraphEdge(type, row["n"]["key"], centre["key"], _shown(row["e"])), row["n"]

    def _linked(self, centre: Row, edge: str, labels: list[str]) -> list[Row]:
        found = f"MATCH (:`{centre['type']}` {{key: $key}}){edge}(n)"
        if self._documents is not None and centre["type"] == "Law" and labels == ["Article"]:
            found += " MATCH (x)-[]->(n) WHERE x.document IN $documents WITH DISTINCT n, e"
        return self._rows(f"{found} WHERE", labels, "n, e", key=centre["key"])

    def _rows(self, opening: str, labels: list[str], columns: str = "n", **parameters: str) -> list[Row]:
        """Completes a query's condition, so that `n` is in view and has one of the labels."""
        if not (labels := [label for label in labels if label in self._labels]):
            return []
        query = f"{opening} n.type IN $labels"
        if self._documents is not None and not OWNED.keys().isdisjoint(labels):
            query += " AND (n.document IS NULL OR n.document IN $documents)"
        query += f" RETURN {columns}, n.key AS place ORDER BY place LIMIT {self._limit:d}"
        return self._graph.query(query, {"labels": labels, "documents": self._documents, **parameters})


def _shown(properties: Row) -> Row:
    return {name: value for name, value in properties.items() if value is not None and name not in _INTERNAL}
