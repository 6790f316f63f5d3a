"""Estimates and runs as processes of their own, so that their memory and crashes are not the server's."""

import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lastro.errors import LastroError, system_cause
from lastro.messages import Message, message_of, restored
from lastro.pipeline.engine.report import Report
from lastro.pipeline.erasure.places.logs import LIBRARY_RUNS
from lastro.pipeline.review import upload_estimate
from lastro.pipeline.review.upload_estimate import Question, UploadEstimate
from lastro.settings import Settings
from lastro.vault.writing import write_atomically
from lastro.web.runs import RUNS_KEPT, Order, Run, ending_of

# How long a cancelled run has to save the replies that are on their way, which are paid for already.
GRACE_SECONDS = 60
INTERRUPTED = 128 + signal.SIGINT

log = logging.getLogger(__name__)


def estimate(question: Question) -> UploadEstimate:
    asked = question.model_dump_json().encode()
    done = subprocess.run(_python(upload_estimate.__name__), input=asked, capture_output=True, check=False)
    if done.returncode:
        log.error("An estimate ended with %s: %s", done.returncode, done.stderr.decode(errors="replace"))
        raise LastroError(Message("library.estimate_crashed"))
    return UploadEstimate.model_validate_json(done.stdout)


class LocalRunner:
    """One run at a time, as each loads the embedding model and uses every core.

    Each has a record on disk. One that a server left unfinished is shown by the next as interrupted.
    """

    def __init__(self, load: Callable[[], Settings]) -> None:
        self._load = load
        self._folder = load().derived / LIBRARY_RUNS
        # The unfinished runs of this server, with their progress.
        self._active: dict[str, Run] = {}
        self._cancelled: set[str] = set()
        self._queue = ThreadPoolExecutor(1, "ingest")
        self._children: dict[str, subprocess.Popen[str]] = {}
        self._stopped = False
        self._lock = threading.Lock()

    def start(self, order: Order) -> None:
        now = datetime.now(UTC)
        run = Run(id=f"{now:%Y%m%d%H%M%S%f}{uuid.uuid4().hex[:8]}", order=order, state="queued", started=now)
        with self._lock:
            self._save(run)
            self._active[run.id] = run
            for record in self._records()[RUNS_KEPT:]:
                if record.stem not in self._active:
                    record.unlink(missing_ok=True)
            self._queue.submit(self._carry_out, run)

    def recent(self) -> list[Run]:
        with self._lock:
            runs = (self._active.get(record.stem) or _ended(record) for record in self._records())
            return list(filter(None, runs))

    def cancel(self, run: Run) -> None:
        with self._lock:
            self._cancelled.add(run.id)
            if child := self._children.get(run.id):
                self._update(run.id, step=Message("library.cancelling"), share=None)
                child.send_signal(signal.SIGINT)
                timer = threading.Timer(GRACE_SECONDS, child.terminate)
                timer.daemon = True
                timer.start()
            elif self._active.pop(run.id, None) or run.is_stopped:
                self._save(run.model_copy(update={"state": "cancelled"}))

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children.values():
                child.terminate()
        self._queue.shutdown(cancel_futures=True)

    def _carry_out(self, run: Run) -> None:
        report = None
        try:
            report = self._report_of(run)
        except (OSError, LastroError) as error:
            cause = system_cause(error) if isinstance(error, OSError) else message_of(error)
            report = Report(failures=[Message("web.run_not_started", error=cause)])
        finally:
            ending: dict[str, Any] = {"state": "cancelled" if run.id in self._cancelled else "interrupted"}
            if report:
                ending["state"], ending["report"] = ending_of(run.order, report)
            with self._lock:
                self._children.pop(run.id, None)
                # An erasure deletes the records that name what it erased.
                if self._active.pop(run.id, None) and self._record(run.id).exists():
                    self._save(run.model_copy(update=ending))

    def _report_of(self, run: Run) -> Report | None:
        """None if it was stopped before its end."""
        settings = self._load()
        command = command_for(settings.vault, _arguments(settings, run.order))
        environment = os.environ | {"LASTRO_LOG_FORMAT": "json"}
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            with self._lock:
                if self._stopped or run.id not in self._active or not self._record(run.id).exists():
                    return None
                child = self._children[run.id] = subprocess.Popen(
                    command, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", env=environment
                )
                self._update(run.id, state="running")
            line = ""
            with child:
                for line in child.stderr or ():
                    step = _logged(line)
                    # What has no code is a library's own line, or a traceback's.
                    if isinstance(step, Message) and run.id not in self._cancelled:
                        self._update(run.id, step=step, share=_share(step))
            output.seek(0)
            try:
                printed = json.loads(output.read())
            except ValueError:
                was_stopped = run.id in self._cancelled or not 0 <= child.returncode < INTERRUPTED
                return None if was_stopped else Report(failures=[_cause(line)])
        if run.order.job == "reference":
            printed = {"notes": printed["summary"], **{key: printed[key] for key in ("failures", "codes")}}
        return Report.model_validate(printed)

    def _update(self, run_id: str, **changes: object) -> None:
        self._active[run_id] = self._active[run_id].model_copy(update=changes)

    def _record(self, run_id: str) -> Path:
        return self._folder / f"{run_id}.json"

    def _records(self) -> list[Path]:
        """The newest first."""
        return sorted(self._folder.glob("[0-9]*.json"), reverse=True)

    def _save(self, run: Run) -> None:
        write_atomically(self._record(run.id), run.model_dump_json(exclude={"step", "share"}).encode())


def command_for(vault: Path, arguments: Sequence[str]) -> list[str]:
    return [*_python("lastro"), *arguments, "--json", f"--vault={vault}"]


def _python(module: str) -> list[str]:
    # With -P, a folder named `lastro` in the working directory is not taken for the package.
    return [sys.executable, "-P", "-m", module]


def _arguments(settings: Settings, order: Order) -> list[str]:
    if order.job == "reference":
        return ["reference", "update", *["--latest"] * (settings.schedule.update_reference == "latest")]
    choices = {"budget": f"{order.budget:f}", "title": order.title, "author": order.author}
    flags = [f"--{name}={value}" for name, value in choices.items() if value]
    paths = (str(settings.vault / "sources" / source) for source in order.sources)
    return ["ingest", *paths, *flags, *["--allow-sealed"] * order.allow_sealed]


def _ended(record: Path) -> Run | None:
    """The run of a record that this server is not at work on."""
    try:
        run = Run.model_validate(json.loads(record.read_bytes()))
    except (FileNotFoundError, ValueError) as error:
        log.warning("%s is passed over: %s", record, error)
        return None
    return run.model_copy(update={"state": "interrupted"}) if run.is_active else run


def _logged(line: str) -> str:
    """The message in a line of the command's stderr."""
    try:
        entry = json.loads(line)
        return restored(entry["text"], entry)
    except (ValueError, LookupError, TypeError):  # a library wrote it, or it is part of a traceback
        return line.strip()


def _cause(last_line: str) -> str:
    """Why a command gave no report. Its own errors are JSON, and anything else is the end of a traceback."""
    if last_line.startswith("{"):
        return _logged(last_line)
    log.error("A run crashed: %s", last_line.strip())
    return Message("library.run_crashed")


def _share(step: str) -> float | None:
    counts = step.params if isinstance(step, Message) else {}
    return counts["done"] / counts["total"] if counts.get("total") and "done" in counts else None
