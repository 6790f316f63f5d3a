"""One run of a DAG: what its form asks, and the folder through which its tasks hand on their reports.

So no list of documents, however long, passes through XCom.
"""

import logging
import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from lastro.amounts import amount
from lastro.errors import UsageError
from lastro.messages import Message
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.stages.qdrant.embed_queue import QUEUE_FOLDER
from lastro.pipeline.views.withholding import privacy_switch
from lastro.settings import Settings
from lastro.stages import ALL_PAID, PAID
from lastro.vault.naming import fingerprint
from lastro.vault.vault import Vault
from lastro.vault.writing import write_atomically

# How long a run's files are kept. After that, only the whole run can be cleared, not a task alone.
KEPT_SECONDS = 7 * 24 * 3600
# A list of further sources, which the Library adds to the form so that its files share one run and budget.
MORE_SOURCES = "more_sources"
SWITCHES = ("header", "private", *(stage.form_field or name for name, stage in ALL_PAID.items()))

log = logging.getLogger(__name__)


class Batch(BaseModel, frozen=True):
    """One mapped task's work: some small documents, or a share of a large one or of the chat exports."""

    slugs: tuple[str, ...] = ()
    share: tuple[int, int] = (0, 1)


_BATCHES = TypeAdapter(list[Batch])


class Run:
    """What each task of a DAG run makes anew from the run's id and form.

    ```python
    run = Run(settings, "lastro_sync/manual__2027-01-04", {"budget": "2,50"})
    with run.task("verify") as (workspace, report):
        run_stages(workspace, [VERIFY], run.so_far().documents, report)
    ```
    """

    def __init__(
        self, settings: Settings, run_id: str, form: Mapping[str, Any], budget_id: str | None = None
    ) -> None:
        """Runs with the same `budget_id` spend from one budget. So do the tries of a task."""
        self.settings = settings
        self.form: dict[str, Any] = {
            field: value.strip() or None if isinstance(value, str) else value for field, value in form.items()
        }
        self.form |= {field: form[field] == "on" for field in SWITCHES if form.get(field) in ("on", "off")}
        try:
            budget = None if (typed := self.form.get("budget")) is None else amount(typed)
        except ValueError as error:
            raise UsageError(
                Message("setup.bad_value", problem=error, name=Message("setup.budget"))
            ) from error
        self.options = RunOptions(budget=budget, run_id=budget_id or run_id)
        self.folder = settings.derived / "runs" / fingerprint(run_id)
        self.budget_folder = self.folder.with_name(fingerprint(self.options.run_id))

    @property
    def switches(self) -> dict[str, bool]:
        stages = {stage.name: on for stage in PAID if (on := self.form.get(stage.name)) is not None}
        return stages | privacy_switch(self.form.get("private"))

    def sources(self, folder: Path) -> list[Path]:
        """The files or folders that the form names. One outside the vault is refused."""
        names = [self.form.get("source"), *(self.form.get(MORE_SOURCES) or ())]
        return [self._source(folder, str(name)) for name in names if name]

    def _source(self, folder: Path, source: str) -> Path:
        vault = Vault(self.settings)
        paths = [Path(os.path.normpath(base / source)) for base in (folder, vault.sources, vault.root)]
        allowed = (vault.root, vault.sources.resolve())
        inside = [p for p in paths if "\0" not in source and any(map(p.resolve().is_relative_to, allowed))]
        own = [path.resolve() for path in vault.own_paths]
        inside = [path for path in inside if not any(map(path.resolve().is_relative_to, own))]
        if found := next((path for path in inside if path.exists()), None):
            return found
        if inside and self.form.get(MORE_SOURCES):  # reading reports it, and goes on with the others
            return inside[0]
        cause = Message("setup.no_such_source") if inside else Message("setup.outside_vault")
        raise UsageError(Message("setup.put_in_folder", source=source, cause=cause, folder=folder))

    @contextmanager
    def task(self, name: str) -> Iterator[tuple[Workspace, Report]]:
        """Gives a task its workspace and report, and saves the report if the task gets to its end."""
        report, file = Report(), self.folder / f"{name}.report"
        file.unlink(missing_ok=True)
        with Workspace(self.settings, spending=self.options.spending) as workspace:
            workspace.vault.require_model(self.settings.embedding.model)
            yield workspace, report
            workspace.report_embedding(report)
            workspace.close_store()
        for note in report.notes:
            log.info("%s", note)
        self.save_report(name, report)

    def save_report(self, task: str, report: Report) -> None:
        write_atomically(self.folder / f"{task}.report", report.model_dump_json().encode())

    def save_cause(self, task: str, cause: str) -> None:
        """Why the task will have left no report, should it leave none."""
        write_atomically(self.folder / f"{task}.cause", Report(failures=[cause]).model_dump_json().encode())

    def cause_of(self, task: str) -> str | None:
        """None for a task that never began."""
        file = self.folder / f"{task}.cause"
        return Report.model_validate_json(file.read_bytes()).failures[0] if file.exists() else None

    def save_batches(self, stage: str, batches: Sequence[Batch]) -> None:
        write_atomically(self.folder / f"{stage}.batches", _BATCHES.dump_json(list(batches)))

    def batches_of(self, stage: str) -> list[Batch]:
        file = self.folder / f"{stage}.batches"
        return _BATCHES.validate_json(file.read_bytes()) if file.exists() else []

    def forget_batches(self, stage: str) -> None:
        """Deletes the stage's batches and their reports, as its plan is being made again."""
        for file in list(self.folder.glob(f"{stage}.*")):
            file.unlink(missing_ok=True)

    def report_of(self, task: str) -> Report | None:
        file = self.folder / f"{task}.report"
        return Report.model_validate_json(file.read_bytes()) if file.exists() else None

    def save_outcome(self, whole: Report) -> None:
        write_atomically(self.folder / "outcome.json", whole.model_dump_json().encode())

    def outcome(self) -> Report | None:
        """The whole run's report, once its last task has made it."""
        file = self.folder / "outcome.json"
        return Report.model_validate_json(file.read_bytes()) if file.exists() else None

    def so_far(self) -> Report:
        """The reports of the tasks that have ended, as one."""
        whole = Report()
        for file in sorted(self.folder.glob("*.report")):
            whole.absorb(Report.model_validate_json(file.read_bytes()))
        return whole

    def forget_old_runs(self) -> None:
        for folder in (*self.folder.parent.glob("*/"), *(self.settings.derived / QUEUE_FOLDER).glob("*/")):
            if folder != self.folder and folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)  # another run may be clearing it too
