"""The graph store: embedded in the vault, or Neo4j. `schema.py` says what it holds."""

from lastro.settings import Settings
from lastro.stores.graph.contract import (
    Edge,
    GraphStore,
    GraphUnavailableError,
    Node,
    QueryError,
    Row,
    Subgraph,
)

__all__ = [
    "Edge",
    "GraphStore",
    "GraphUnavailableError",
    "Node",
    "QueryError",
    "Row",
    "Subgraph",
    "embedded_graph",
    "open_graph",
]


def open_graph(settings: Settings) -> GraphStore:
    """The graph that the settings name. Opening it reads and creates nothing; close it, or use `with`."""
    if settings.graph.uri:
        from lastro.stores.graph.server import ServerGraph

        return ServerGraph(settings)

    return embedded_graph(settings)


def embedded_graph(settings: Settings) -> GraphStore:
    """The graph in the vault's own folder, even if the settings name a server."""
    from lastro.stores.graph.embedded import EmbeddedGraph

    return EmbeddedGraph(settings.derived / "graph", settings.graph.memory_mb)
