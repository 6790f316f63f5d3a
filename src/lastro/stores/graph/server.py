"""The graph on a Neo4j server, whose database may hold the user's own data too.

Our nodes have the extra label `Lastro`, and our edges the property `lastro`. Nothing else is changed.
One node names the vault that owns them.
"""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, Self

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from neo4j.graph import Node, Path, Relationship

from lastro.messages import Message, cause_of, foreign
from lastro.settings import Settings
from lastro.stores.graph.contract import GraphUnavailableError, QueryError, Row, Subgraph
from lastro.stores.graph.cypher import reading_only
from lastro.stores.graph.rows import batched, edge_batches, marks_of, node_batches, subgraphs_of
from lastro.stores.graph.schema import EDGES, NODES, OWNED, SHARED
from lastro.stores.graph.server_owner import OWNER_LABEL, GraphOwner, Transaction

CONNECT_SECONDS = 5
# A server that kept us waiting counts as down for this long, so that a run does not wait at each batch.
SILENT_SECONDS = 30

# The constraint is on our own label: one on `Document` would bind the user's nodes too.
_SCHEMA = [
    "CREATE CONSTRAINT lastro_key IF NOT EXISTS FOR (n:Lastro) REQUIRE n.key IS UNIQUE",
    "CREATE INDEX lastro_document IF NOT EXISTS FOR (n:Lastro) ON (n.document)",
    *(
        f"CREATE INDEX lastro_{label.lower()} IF NOT EXISTS FOR (n:`{label}`) ON (n.id)"
        for label in NODES
        if label != "Element"
    ),
]
_OURS = "{lastro: true}"
_WANTED = "MATCH (n:Lastro) WHERE n.document IN $documents"
_BLANK = dict.fromkeys(name for columns in NODES.values() for name in columns if name != "key")
_EMPTY = f"SET n += $blank REMOVE n{''.join(f':`{label}`' for label in NODES)}"


class ServerGraph:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.graph
        self._owner = GraphOwner(settings)
        # During a rebuild, the documents that it has written.
        self._rebuilt: set[str] | None = None
        self._driver: neo4j.Driver | None = None
        self._connecting = Lock()
        self._silence, self._silent_until = "", 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._connecting:
            if self._driver:
                self._driver.close()
            self._driver = None

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        cypher, parameters = reading_only(cypher, parameters)
        with self._reading() as transaction:
            try:
                return _rows(transaction, cypher, parameters)
            except Neo4jError as error:
                if ".Statement." not in (error.code or ""):
                    raise
                raise QueryError(f"The graph refused the query: {error.message}") from error

    def marks(self, documents: Sequence[str] | None = None) -> dict[str, str | None]:
        match = "MATCH (n:Lastro) WHERE n.document IS NOT NULL" if documents is None else _WANTED
        with self._reading() as transaction:
            rows = _rows(
                transaction,
                f"{match} RETURN n.document AS document, max(n.fingerprint) AS fingerprint, "
                f"max(n.size) AS written, sum(1 + COUNT {{ (n)-[{_OURS}]->() }}) AS size",
                {"documents": list(documents or ())},
            )
        return marks_of([row | {"size": row["written"]} for row in rows], rows)

    def read(self, documents: Sequence[str]) -> dict[str, Subgraph]:
        wanted = {"documents": list(documents)}
        columns = (
            "n.document AS document, a.key AS source, type(r) AS type, r AS edge, m.key AS target, "
            "CASE WHEN m.document IS NULL THEN m END AS node"
        )
        with self._reading() as transaction:
            nodes = _rows(transaction, f"{_WANTED} RETURN n.document AS document, n AS node", wanted)
            edges = _rows(
                transaction,
                f"{_WANTED} WITH n, n AS a MATCH (a)-[r {_OURS}]->(m) RETURN {columns} UNION ALL {_WANTED} "
                f"MATCH (n)-[{_OURS}]->(a:Article)-[r {_OURS}]->(m) RETURN DISTINCT {columns}",
                wanted,
            )
        nodes += [row for row in edges if row["node"]]
        for row in nodes:  # without the properties that the user added
            row["node"] = {
                name: value for name, value in row["node"].items() if name in _BLANK or name == "key"
            }
        return subgraphs_of(documents, nodes, edges)

    def replace(self, subgraphs: Sequence[Subgraph]) -> None:
        if subgraphs:
            self._write(lambda transaction: _replace(transaction, subgraphs))
            if self._rebuilt is not None:
                self._rebuilt.update(subgraph.document for subgraph in subgraphs)

    def delete(self, documents: Sequence[str]) -> None:
        self.replace([Subgraph(document) for document in documents])

    def claim(self) -> None:
        self._write(lambda _: None)

    @contextmanager
    def rebuilding(self) -> Iterator[Self]:
        """In place, a transaction at a time: Community has one database, and the user's edges must stay."""
        self.claim()
        rebuilt: set[str] = set()
        self._rebuilt = rebuilt
        try:
            yield self
        finally:
            self._rebuilt = None
        self.purge(rebuilt)

    def purge(self, keep: Collection[str]) -> None:
        for slug in self.marks().keys() - set(keep):
            self.delete([slug])
        self._write(_tidy)

    def drop(self) -> None:
        """In steps, as a whole graph may not fit in a transaction."""
        self.claim()
        with self._session(neo4j.WRITE_ACCESS) as session:
            for statement in (
                f"MATCH (:Lastro)-[r {_OURS}]->() CALL (r) {{ DELETE r }} IN TRANSACTIONS",
                "MATCH (n:Lastro) WHERE NOT EXISTS { (n)--() } CALL (n) { DELETE n } IN TRANSACTIONS",
                f"MATCH (n:Lastro) {_EMPTY}",
            ):
                session.run(statement, blank=_BLANK).consume()

    def _write(self, work: Callable[[Transaction], None]) -> None:
        def in_turn(transaction: Transaction) -> None:
            # The key stays locked until the commit. One writer might sweep what another is linking.
            _rows(transaction, "MERGE (turn:Lastro {key: 'writer'}) DELETE turn")
            self._owner.admit(transaction, writing=True)
            work(transaction)

        with self._session(neo4j.WRITE_ACCESS) as session:
            _constrain(session)
            session.execute_write(in_turn)

    @contextmanager
    def _reading(self) -> Iterator[neo4j.Transaction]:
        """With no retries: whoever reads can go on without the graph, and should not wait for it."""
        with self._session(neo4j.READ_ACCESS) as session, session.begin_transaction() as transaction:
            self._owner.admit(transaction, writing=False)
            yield transaction

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        began = time.monotonic()
        if began < self._silent_until:
            raise GraphUnavailableError(self._silence)
        try:
            driver = self._connect()
            with driver.session(database=self._settings.database, default_access_mode=mode) as session:
                yield session
        except (Neo4jError, DriverError, OSError, ValueError) as error:
            message = self._explain(error)
            if not isinstance(error, Neo4jError) and (now := time.monotonic()) - began >= CONNECT_SECONDS:
                self._silence, self._silent_until = message, now + SILENT_SECONDS
            raise GraphUnavailableError(message) from error

    def _connect(self) -> neo4j.Driver:
        settings = self._settings
        with self._connecting:
            self._driver = self._driver or neo4j.GraphDatabase.driver(
                str(settings.uri),
                auth=(settings.user, settings.password.get_secret_value()) if settings.password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                # A connection from before the server's restart is replaced, and not reported as its fault.
                liveness_check_timeout=0,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            return self._driver

    def _explain(self, error: Exception) -> str:
        uri = self._settings.uri
        if isinstance(error, AuthError):
            return Message("stores.neo4j_login_refused", uri=uri)
        if isinstance(error, Neo4jError):
            return Message("stores.neo4j_refused", uri=uri, cause=foreign(str(error.message).rstrip(".")))
        cause = str(error).partition("\n")[0].partition(" (resolved to")[0].rstrip(".:")
        return Message("stores.neo4j_unreachable", uri=uri, cause=foreign(cause, cause_of(error)))


def _rows(transaction: Transaction, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
    records = transaction.run(cypher, dict(parameters or {}))
    return [{name: _plain(value) for name, value in dict(record).items()} for record in records]


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return {"nodes": _plain(value.nodes), "edges": _plain(value.relationships)}
    if isinstance(value, Node | Relationship):
        return {name: item for name, item in dict(value).items() if name != "lastro"}
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _constrain(session: neo4j.Session) -> None:
    present = session.run("SHOW INDEXES YIELD name WHERE name STARTS WITH 'lastro_' RETURN name").value()
    if missing := [statement for statement in _SCHEMA if statement.split()[2] not in present]:
        session.execute_write(lambda transaction: [_rows(transaction, statement) for statement in missing])
        session.run("CALL db.awaitIndexes()").consume()


def _replace(transaction: Transaction, subgraphs: Sequence[Subgraph]) -> None:
    """Nodes that remain are updated and not made again, so what the user attached to them stays."""
    wanted = {"documents": [subgraph.document for subgraph in subgraphs]}
    before = [row["key"] for row in _rows(transaction, f"{_WANTED} RETURN n.key AS key", wanted)]
    if before:
        _rows(transaction, f"{_WANTED} MATCH (n)-[r {_OURS}]->() DELETE r", wanted)
        kept = {node.key for subgraph in subgraphs for node in subgraph.nodes}
        _retire(transaction, [key for key in before if key not in kept])
    for label, rows in node_batches(subgraphs):
        _rows(
            transaction,
            f"UNWIND $rows AS row MERGE (n:Lastro {{key: row.key}}) SET n:`{label}`, n += row",
            {"rows": rows},
        )
    for start, type, _, rows in edge_batches(subgraphs):
        values = "".join(f" SET r.{name} = row.{name}" for name in EDGES[type].columns)
        _rows(
            transaction,
            "UNWIND $rows AS row MATCH (a:Lastro {key: row.source}) MATCH (b:Lastro {key: row.target}) "
            f"{'CREATE' if start in OWNED else 'MERGE'} (a)-[r:{type} {_OURS}]->(b){values}",
            {"rows": rows},
        )
    if before:
        _sweep(transaction)


def _tidy(transaction: Transaction) -> None:
    """Deletes what of ours belongs to no document, which replacing each document does not reach."""
    _rows(
        transaction,
        f"MATCH (n:Lastro)-[r {_OURS}]->(m) WHERE n.document IS NULL AND NOT "
        "coalesce(n:Article AND m:Law AND type(r) = 'PART_OF' AND n.law = m.id, false) DELETE r",
    )
    _sweep(transaction)
    labels = " OR ".join(f"n:`{label}`" for label in (*SHARED, OWNER_LABEL))
    loose = f"MATCH (n:Lastro) WHERE n.document IS NULL AND NOT ({labels}) RETURN n.key AS key"
    _retire(transaction, [row["key"] for row in _rows(transaction, loose)])


def _sweep(transaction: Transaction) -> None:
    for label in SHARED:
        unused = f"MATCH (n:`{label}`:Lastro) WHERE NOT EXISTS {{ ()-[{_OURS}]->(n) }} RETURN n.key AS key"
        _retire(transaction, [row["key"] for row in _rows(transaction, unused)])


def _retire(transaction: Transaction, keys: list[str]) -> None:
    """Deletes these nodes. One that the user's own edge needs keeps only its key, until it returns."""
    named = "UNWIND $keys AS key MATCH (n:Lastro {key: key})"
    for batch in batched(keys):
        for action in (
            f"MATCH (n)-[r {_OURS}]->() DELETE r",
            "WHERE NOT EXISTS { (n)--() } DELETE n",
            _EMPTY,
        ):
            _rows(transaction, f"{named} {action}", {"keys": batch, "blank": _BLANK})
