"""The embedded graph's file. It is never changed in place: a writer changes a copy, and renames it.

So readers take no lock and wait for nobody, and a writer that is killed leaves the graph as it was.
"""

import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from filelock import FileLock

from lastro.disk_space import FOR_A_STORE, delete_tree, raise_if_full, require_room
from lastro.errors import DiskFullError
from lastro.messages import Message, cause_of, foreign, message_of
from lastro.stores.graph.contract import GraphUnavailableError, Row
from lastro.stores.graph.schema import EDGES, NODES, SCHEMA_VERSION

# Address space that the engine reserves. Its default, 8 TB, is refused in some containers.
MOST_BYTES = 1 << 36

log = logging.getLogger(__name__)


class Session:
    """An open database. The engine raises `RuntimeError`, whatever went wrong."""

    def __init__(self, path: Path | None, memory_mb: int, read_only: bool = False) -> None:
        import ladybug

        self._database = ladybug.Database(
            path,
            read_only=read_only,
            buffer_pool_size=memory_mb << 20,
            max_db_size=MOST_BYTES,
            # Each thread takes its own share of the memory.
            max_num_threads=1,
        )

    def close(self) -> None:
        self._database.close()

    def run(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """The last statement's rows. A connection keeps each plan with its parameters, so none is reused."""
        import ladybug

        with ladybug.Connection(self._database) as connection:
            results = connection.execute(cypher, dict(parameters or {}))
            result = results[-1] if isinstance(results, list) else results
            names = result.get_column_names()
            return [dict(zip(names, map(_plain, row), strict=True)) for row in result]

    def create_tables(self) -> None:
        statements = []
        for label, columns in NODES.items():
            typed = ", ".join(f"{name} {type}" for name, type in columns.items())
            statements.append(f"CREATE NODE TABLE `{label}`({typed}, PRIMARY KEY (key))")
        for name, edge in EDGES.items():
            parts = [f"FROM `{start}` TO `{end}`" for start, end in edge.ends]
            parts += [f"{column} {type}" for column, type in edge.columns.items()]
            statements.append(f"CREATE REL TABLE {name}({', '.join(parts)})")
        self.run("; ".join(["BEGIN TRANSACTION", *statements, "COMMIT"]))


def _plain(value: Any) -> Any:
    """As Neo4j gives it: a node or an edge is its properties that are set."""
    if isinstance(value, Decimal):  # the sum of integers
        return int(value) if value == int(value) else float(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        nodes, edges = _plain(value["_NODES"]), _plain(value["_RELS"])
        # A path, or else the edges that `[r*]` matched.
        return {"nodes": nodes, "edges": edges} if len(nodes) > len(edges) else edges
    if "_ID" in value:
        return {name: item for name, item in value.items() if name[0] != "_" and item is not None}
    return {name: _plain(item) for name, item in value.items()}


class GraphFile:
    def __init__(self, folder: Path, memory_mb: int) -> None:
        self.path = folder / f"graph-{SCHEMA_VERSION}.lbug"
        self._draft = folder / "draft" / self.path.name
        self._aside = folder / "aside"
        self._lock = folder.with_suffix(".lock")
        self._memory_mb = memory_mb

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self.guarded():
            session = self._open_published()
        try:
            yield session
        finally:
            session.close()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._locked(), self._drafting():
            session = self._open_copy() or self._open_new(self._draft)
            try:
                yield session
                session.run("CHECKPOINT")
            finally:
                session.close()
            self._publish(self._draft)

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """A folder in which to make another graph. It takes this one's place, unless the block raises."""
        self.clear_leftovers()
        made = self._aside / "graph" / self.path.name
        try:
            yield made.parent
            if not made.exists():
                self.delete()
                return
            with self._locked():
                self._publish(made)
        finally:
            self.clear_leftovers()

    def clear_leftovers(self) -> None:
        """Of a writer or a rebuild that was killed. No rebuild may be running."""
        if self._aside.exists() or self._draft.parent.exists():
            with self._locked():
                delete_tree(self._aside)
                delete_tree(self._draft.parent)

    def delete(self) -> None:
        with self._locked():
            delete_tree(self.path.parent)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            try:
                yield
            except OSError as error:
                raise_if_full(self.path, error)
                raise
        except DiskFullError as error:  # the room for its copy may be all that is lacking
            raise GraphUnavailableError(message_of(error)) from error
        except (RuntimeError, OSError, MemoryError, ImportError, UnicodeDecodeError) as error:
            cure = (
                Message("stores.raise_graph_memory")
                if is_lack_of_memory(error)
                else Message("stores.mend_graph")
            )
            raise GraphUnavailableError(
                Message(
                    "stores.graph_unusable",
                    path=self.path,
                    error=foreign(str(error).rstrip(".!"), cause_of(error)),
                    cure=cure,
                )
            ) from error

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """A lock of its own for each call, so that threads wait for each other as processes do."""
        with self.guarded(), FileLock(self._lock):
            yield

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        """A draft that failed is deleted at once: it may be what fills the disk."""
        self._clear_draft()
        require_room(self.path, FOR_A_STORE + (self.path.stat().st_size if self.path.exists() else 0))
        try:
            yield
        except (RuntimeError, OSError) as error:
            raise_if_full(self.path, error)
            raise
        finally:
            shutil.rmtree(self._draft.parent)

    def _publish(self, made: Path) -> None:
        made.replace(self.path)
        for other in self.path.parent.glob("graph-*.lbug*"):
            if other != self.path:
                other.unlink()

    def _open_published(self) -> Session:
        """The engine opens its path more than once, so a file that was replaced meanwhile is opened anew."""
        while (identity := self._identity()) is not None:
            try:
                session = Session(self.path, self._memory_mb, read_only=True)
            except RuntimeError:
                if self._identity() == identity:
                    raise
                continue
            if self._identity() == identity:
                return session
            session.close()
        return self._open_new(None)

    def _identity(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _clear_draft(self) -> None:
        delete_tree(self._draft.parent)
        self._draft.parent.mkdir(parents=True)

    def _open_copy(self) -> Session | None:
        if not self.path.exists():
            return None
        shutil.copyfile(self.path, self._draft)
        with ExitStack() as opened:
            try:
                session = Session(self._draft, self._memory_mb)
                opened.callback(session.close)
                session.run("MATCH (d:Document) RETURN d.id LIMIT 1")
            except RuntimeError as error:
                if is_lack_of_memory(error):
                    raise
                raise_if_full(self.path, error)
                log.warning("%s cannot be opened (%s), so the graph starts anew", self.path, error)
            else:
                opened.pop_all()
                return session
        self._clear_draft()
        return None

    def _open_new(self, path: Path | None) -> Session:
        session = Session(path, self._memory_mb)
        session.create_tables()
        return session


def is_lack_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or "buffer pool is full" in str(error).lower()
