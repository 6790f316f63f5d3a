"""Runs one DAG to its end in a real Airflow, with no server."""

import json
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lastro.deployment.database import migrate
from lastro.deployment.home import dag_ids, open_home
from lastro.deployment.processes import children
from lastro.errors import UsageError
from lastro.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DagRun:
    succeeded: bool
    # Airflow's state for each task, in the DAG file's order: success, skipped, failed or upstream_failed.
    tasks: Mapping[str, str]
    # Airflow's whole output, until the next run.
    log: Path


def run_dag(settings: Settings, dag_id: str, form: Mapping[str, object] | None = None) -> DagRun:
    """`form` holds the trigger form's values. What the tasks log to `lastro` is logged here as they go."""
    if dag_id not in (known := dag_ids()):
        raise UsageError(f"{dag_id}: no such DAG. Choose from {', '.join(known)}.")
    with open_home(settings) as home, children(home.environment()) as started:
        migrate(home, started)
        receiver, sender = os.pipe()
        with os.fdopen(receiver, encoding="utf-8") as events:
            try:
                runner = started.start(
                    "lastro.deployment.runner",
                    *(dag_id, json.dumps(dict(form or {})), str(sender)),
                    log=home.log("run"),
                    pass_fds=[sender],
                )
            finally:
                os.close(sender)
            for event in map(json.loads, events):
                match event:
                    case {"level": level, "message": message}:
                        log.log(level, "%s", message)
                    case {"refused": reason}:
                        raise UsageError(f"{dag_id}: {reason}")
                    case {"succeeded": succeeded, "tasks": tasks}:
                        runner.process.wait()
                        return DagRun(succeeded, tasks, runner.log)
        runner.process.wait()
        raise runner.failure()
