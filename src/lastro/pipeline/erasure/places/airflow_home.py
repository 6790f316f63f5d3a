"""Takes the erased documents out of the logs and the run history of the vault's own Airflow."""

import sqlite3
from contextlib import closing
from pathlib import Path

from lastro.disk_space import delete_tree
from lastro.errors import StoreError
from lastro.messages import Message
from lastro.pipeline.erasure.traces import Traces

# By table, the columns that hold what a form said or a task reported. A deleted run takes its tasks along.
_HISTORY = {
    "dag_run": ("conf", "run_id"),
    "dag_run_note": ("content",),
    "task_instance": ("rendered_map_index",),
    "task_instance_history": ("rendered_map_index",),
    "task_instance_note": ("content",),
    "rendered_task_instance_fields": ("rendered_fields",),
    "xcom": ("value",),
    "asset_event": ("extra", "source_run_id"),
    "log": ("extra", "run_id"),
}
LOCK_WAIT_SECONDS = 120


def clear_airflow(home: Path, traces: Traces) -> None:
    """It may be running meanwhile."""
    for folder in list(home.glob("logs/*/run_id=*")):
        if traces.is_named_in(folder.name.removeprefix("run_id=")):
            delete_tree(folder)
    for path in home.glob("logs/**/*"):
        if path.is_file() and not path.is_symlink():
            _clear_log(path, traces)
    if (database := home / "airflow.db").exists():
        try:
            _clear_history(database, traces)
        except sqlite3.DatabaseError as error:
            raise StoreError(Message("erasure.history_not_cleared", name=database, error=error)) from error


def _clear_log(path: Path, traces: Traces) -> None:
    """In place, as the process that has it open would go on writing to a file that was replaced."""
    with path.open("r+b") as file:
        lines = file.readlines()
        kept = [line for line in lines if not traces.is_in(line.decode(errors="replace"))]
        if kept != lines:
            file.seek(0)
            file.writelines(kept)
            file.truncate()


def _clear_history(path: Path, traces: Traces) -> None:
    def names(value: object) -> bool:
        return traces.is_named_in(
            value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")
        )

    with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)) as database:
        database.create_function("names", 1, names)
        database.execute("PRAGMA foreign_keys = ON")
        with database:
            for table, columns in _HISTORY.items():
                present = {
                    name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])
                }
                for column in present.intersection(columns):
                    database.execute(f'DELETE FROM "{table}" WHERE names("{column}")')
        # Deleted rows stay in the free pages and in the write-ahead log.
        database.execute("VACUUM")
        if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("it is in use")
