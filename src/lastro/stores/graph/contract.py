"""What every graph store does, and the values that go in and out of one."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from lastro.errors import StoreError, UsageError
from lastro.stores.graph.schema import OWNED

Row = dict[str, Any]


class GraphUnavailableError(StoreError):
    """The graph is down: it cannot be reached, opened or written, or it is another vault's.

    What needs no graph goes on.
    """


class QueryError(UsageError):
    """The graph is up, and refused a query: it is wrong, or it would write."""


class Node(NamedTuple):
    label: str
    key: str


class Edge(NamedTuple):
    type: str
    start: Node
    end: Node


@dataclass(frozen=True)
class Subgraph:
    """One document's part of the graph, with the shared nodes that it leads to. A null is left out."""

    document: str
    nodes: dict[Node, Row] = field(default_factory=dict)
    edges: dict[Edge, Row] = field(default_factory=dict)

    def add(self, label: str, id: str, key: str | None = None, **properties: Any) -> Node:
        """`key` tells apart nodes of one id: a person may copy a block, with its id, to another chunk."""
        owner = {"document": self.document} if label in OWNED else {}
        node = Node(label, "/".join((label, *owner.values(), key or id)))
        self.nodes[node] = {"key": node.key, "id": id, "type": label, **owner, **_present(properties)}
        return node

    def link(self, start: Node, type: str, end: Node, **properties: Any) -> None:
        self.edges[Edge(type, start, end)] = _present(properties)

    def seal(self, fingerprint: str) -> None:
        """Records what it was made from, and how many nodes are its own and edges leave those."""
        size = sum(node.label in OWNED for node in (*self.nodes, *(edge.start for edge in self.edges)))
        document = next(node for node in self.nodes if node.label == "Document")
        self.nodes[document] |= {"fingerprint": fingerprint, "size": size}


def _present(properties: Mapping[str, Any]) -> Row:
    return {name: value for name, value in properties.items() if value is not None}


class GraphStore(Protocol):
    """Threads may share one. Any method may raise `GraphUnavailableError`."""

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """The rows of one query that only reads. A graph that was never written is an empty one.

        A node or an edge comes as a dict of its properties. Raises `QueryError` if the query is refused.
        """

    def marks(self, documents: Sequence[str] | None = None) -> dict[str, str | None]:
        """The fingerprint of each of these documents that it holds; None where only a part is left."""

    def read(self, documents: Sequence[str]) -> dict[str, Subgraph]:
        """What it holds of each of these documents."""

    def replace(self, subgraphs: Sequence[Subgraph]) -> None:
        """Makes each the whole of its document. Shared nodes that no edge leads to any more are deleted.

        A failure or a crash leaves the graph as it was.
        """

    def delete(self, documents: Sequence[str]) -> None: ...

    def drop(self) -> None:
        """Deletes all that Lastro wrote."""

    def claim(self) -> None:
        """Records the vault as the graph's owner, and clears what a killed rebuild left.

        This, `rebuilding` and `purge` need the vault locked.
        """

    def rebuilding(self) -> AbstractContextManager["GraphStore"]:
        """A graph to `replace` every document in. Unless the block raises, all else is then deleted.

        Meanwhile, and after a failure, this graph holds a whole version of each document.
        """

    def purge(self, keep: Collection[str]) -> None:
        """Leaves only these documents. The embedded graph keeps no byte of any other; a server's logs do."""

    def close(self) -> None: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...
