"""The graph on Ladybug, in a file of the vault."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from lastro.stores.graph.contract import QueryError, Row, Subgraph
from lastro.stores.graph.cypher import reading_only
from lastro.stores.graph.embedded_file import GraphFile, Session, is_lack_of_memory
from lastro.stores.graph.rows import edge_batches, marks_of, node_batches, subgraphs_of
from lastro.stores.graph.schema import EDGES, NODES, OWNED, SHARED

# About what a book with its claims has, which is what one write is known to fit in the engine's memory.
ROWS_A_COPY = 10_000
# How the engine's message starts when the fault is not the query's.
_STORE_FAULTS = ("IO exception", "Storage exception", "Buffer manager exception")
_ENDS = [(start, type, end) for type, edge in EDGES.items() for start, end in edge.ends]
_OWNED_ENDS = [(start, type, end) for start, type, end in _ENDS if start in OWNED]
_STARTS = sorted({start for start, _, _ in _OWNED_ENDS})
# What is read from a row is cast, which gives a type to a column that is null in all of them.
_EACH = "UNWIND $rows AS row"


class EmbeddedGraph:
    """Each call opens the file and closes it, so between calls it holds no memory and no lock."""

    def __init__(self, folder: Path, memory_mb: int) -> None:
        self._file = GraphFile(folder, memory_mb)
        self._memory_mb = memory_mb

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        pass

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        cypher, parameters = reading_only(cypher, parameters)
        with self._reading() as session:
            try:
                return session.run(cypher, parameters)
            except (RuntimeError, ValueError, TypeError) as error:
                if is_lack_of_memory(error) or str(error).startswith(_STORE_FAULTS):
                    raise
                raise QueryError(f"The graph refused the query: {error}") from error

    def marks(self, documents: Sequence[str] | None = None) -> dict[str, str | None]:
        if not self._file.path.exists():
            return {}
        patterns = [f"(n:{label})" for label in OWNED] + [f"(n:{label})-[]->()" for label in _STARTS]
        counted = "n.document AS document, count(*) AS size"
        with self._reading() as session:
            heads = [row["n"] for row in _select(session, documents, "(n:Document)", "n")]
            return marks_of(
                heads, (row for each in patterns for row in _select(session, documents, each, counted))
            )

    def read(self, documents: Sequence[str]) -> dict[str, Subgraph]:
        paths = [(f"(n:{start})-[r:{type}]->(m:`{end}`)", "n", type, end) for start, type, end in _OWNED_ENDS]
        paths.append(("(n)-[]->(a:Article)-[r:PART_OF]->(m:Law)", "a", "PART_OF", "Law"))
        nodes: list[Row] = []
        edges: list[Row] = []
        with self._reading() as session:
            for label in OWNED:
                nodes += _select(session, documents, f"(n:{label})", "n.document AS document, n AS node")
            for path, source, type, end in paths:
                columns = f"n.document AS document, {source}.key AS source, '{type}' AS type, r AS edge"
                target = "m.key AS target, m AS node" if end in SHARED else "m.key AS target"
                found = _select(session, documents, path, f"{columns}, {target}")
                edges += found
                nodes += found if end in SHARED else []
        return subgraphs_of(documents, nodes, edges)

    def replace(self, subgraphs: Sequence[Subgraph]) -> None:
        if not subgraphs:
            return
        with self._file.writing() as session:
            replaced = _delete(session, [subgraph.document for subgraph in subgraphs])
            for label, rows in node_batches(subgraphs):
                _write_nodes(session, label, rows)
            for start, type, end, rows in edge_batches(subgraphs):
                _write_edges(session, start, type, end, rows)
            if replaced:
                _sweep(session)

    def delete(self, documents: Sequence[str]) -> None:
        if documents and self._file.path.exists():
            with self._file.writing() as session:
                if _delete(session, documents):
                    _sweep(session)

    def drop(self) -> None:
        self._file.delete()

    def claim(self) -> None:
        """It lies inside the vault, so it needs no record of its owner."""
        self._file.clear_leftovers()

    @contextmanager
    def rebuilding(self) -> Iterator["EmbeddedGraph"]:
        with self._file.replacing() as folder:
            yield EmbeddedGraph(folder, self._memory_mb)

    def purge(self, keep: Collection[str]) -> None:
        """The engine only flags a deleted row, so the others are copied to a new file."""
        with self.rebuilding() as aside:
            with self._reading() as session:
                heads = _select(session, None, "(n:Document)", "n.document AS slug, n.size AS size")
            for slugs in _in_copies({row["slug"]: row["size"] for row in heads if row["slug"] in keep}):
                aside.replace(list(self.read(slugs).values()))

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        with self._file.guarded(), self._file.reading() as session:
            yield session


def _in_copies(sizes: Mapping[str, int | None]) -> Iterator[list[str]]:
    """The documents in groups of about `ROWS_A_COPY` nodes and edges."""
    group: list[str] = []
    total = 0
    for slug, size in sizes.items():
        if group and total + (size or 0) > ROWS_A_COPY:
            yield group
            group, total = [], 0
        group.append(slug)
        total += size or 0
    if group:
        yield group


def _select(session: Session, documents: Sequence[str] | None, pattern: str, columns: str) -> list[Row]:
    """The matches whose `n` is of these documents. A join is five times as fast as `IN` a long list."""
    if documents is None:
        return session.run(f"MATCH {pattern} RETURN {columns}")
    joined = f"UNWIND $documents AS slug MATCH {pattern} WHERE n.document = slug RETURN {columns}"
    return session.run(joined, {"documents": sorted(set(documents))}) if documents else []


def _delete(session: Session, documents: Sequence[str]) -> bool:
    """Says whether anything of them was there."""
    found = False
    for label in OWNED:
        if present := _select(session, documents, f"(n:{label})", "DISTINCT n.document AS slug"):
            slugs = {"slugs": [row["slug"] for row in present]}
            session.run(f"MATCH (n:{label}) WHERE n.document IN $slugs DETACH DELETE n", slugs)
            found = True
    return found


def _write_nodes(session: Session, label: str, rows: list[Row]) -> None:
    """By CREATE, as COPY takes 14 MB for each table of nodes."""
    values = {name: f"CAST(row.{name} AS {type})" for name, type in NODES[label].items()}
    if label in SHARED:
        keys = {"keys": [row["key"] for row in rows]}
        found = session.run(f"MATCH (n:`{label}`) WHERE n.key IN $keys RETURN n", keys)
        present = {row["n"]["key"]: dict.fromkeys(values) | row["n"] for row in found}
        changes = ", ".join(f"n.{name} = {value}" for name, value in values.items() if name != "key")
        if changed := [row for row in rows if present.get(row["key"], row) != row]:
            session.run(f"{_EACH} MATCH (n:`{label}` {{key: row.key}}) SET {changes}", {"rows": changed})
        rows = [row for row in rows if row["key"] not in present]
    if rows:
        properties = ", ".join(f"{name}: {value}" for name, value in values.items())
        session.run(f"{_EACH} CREATE (:`{label}` {{{properties}}})", {"rows": rows})


def _write_edges(session: Session, start: str, type: str, end: str, rows: list[Row]) -> None:
    """By COPY, as CREATE takes 8 MB for each table of edges."""
    if start in SHARED:
        found = session.run(
            f"MATCH (a:`{start}`)-[:{type}]->(b:`{end}`) WHERE a.key IN $keys RETURN a.key AS a, b.key AS b",
            {"keys": [row["source"] for row in rows]},
        )
        present = {(row["a"], row["b"]) for row in found}
        rows = [row for row in rows if (row["source"], row["target"]) not in present]
    if rows:
        columns = {"source": "STRING", "target": "STRING", **EDGES[type].columns}
        values = ", ".join(f"CAST(row.{name} AS {kind}) AS {name}" for name, kind in columns.items())
        session.run(
            f"COPY {type} FROM ({_EACH} RETURN {values}) (from='{start}', to='{end}')", {"rows": rows}
        )


def _sweep(session: Session) -> None:
    for label in SHARED:
        session.run(f"MATCH (n:`{label}`) WHERE NOT EXISTS {{ MATCH ()-[]->(n) }} DETACH DELETE n")
