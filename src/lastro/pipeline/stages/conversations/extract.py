"""What the paid runner needs to turn one export's conversations into pairs."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from lastro.errors import InputError
from lastro.llm import Answer, Spending
from lastro.messages import Message, message_of
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.state import Entry
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.known_summaries import KnownSummaries, Saved
from lastro.pipeline.paid.options import Backoff
from lastro.pipeline.paid.progress import Progress
from lastro.pipeline.paid.summary import Summary, summarise
from lastro.pipeline.paid.totals import StageLabels
from lastro.pipeline.paid.work import Items, JobWork, Takes, Withheld
from lastro.pipeline.sources.exports import CONVERSATIONS, Export, Exports
from lastro.pipeline.stages.conversations.pair_writer import write_pairs
from lastro.pipeline.stages.conversations.plan import Row, RowPlan, RowPlanner, rows_of, shared_terms
from lastro.pipeline.views.withholding import Withholding
from lastro.privacy.rare_terms import SharedTerms
from lastro.vault.choices import Switches, load_choices

LABELS = StageLabels(
    CONVERSATIONS,
    Message("paid.conversations_are"),
    Message("common.conversations"),
    Message("paid.read"),
    target="FILE",
    failed=Message("paid.not_read"),
)
# Rows are written in groups, as a disk confirms a group about as fast as one row.
ROWS_A_GROUP = 200

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rows:
    """Some of an export's rows, each with its raw text."""

    # The export's name.
    slug: str
    rows: Sequence[tuple[Row, str]]


class ExportWork(JobWork[Rows, RowPlan]):
    """Reads the export as a stream, so that memory stays flat. `chosen` is as for `Withholding`."""

    write_every_seconds = 2

    def __init__(
        self,
        workspace: Workspace,
        export: Export,
        path: Path,
        *,
        refresh_stale: bool = False,
        chosen: Switches | None = None,
    ) -> None:
        super().__init__(workspace)
        self.withholding = Withholding(workspace.settings, chosen)
        self._export, self._path = export, path
        self._planner = RowPlanner(workspace.settings, export, refresh_stale)
        self.task = self._planner.task
        self._progress = Progress()
        # By label, the rows that were sent and may yet be written. The file need not be read again for them.
        self._out: dict[str, tuple[Row, str]] = {}

    def row_numbers(self, report: Report) -> dict[str, int]:
        """The row of each conversation, by slug. Reports those that cannot be read."""
        log.info("%s", Message("progress.reading_export", file=self._export.label))
        return {row.slug: row.number for row, _ in self._rows(lambda error: report.fail(message_of(error)))}

    def groups(self) -> Iterator[Rows]:
        return self._grouped(self._rows())

    def summary(self) -> Summary:
        """It has free work also if a row is unreadable, or the vault does not yet follow the file."""
        exports, errors = Exports(self.workspace.vault), list[InputError]()
        gone = set(exports.slugs_of(self._export))

        def rows() -> Iterator[tuple[Row, str]]:
            for row, text in self._rows(errors.append):
                gone.discard(row.slug)
                yield row, text

        summary = summarise(self, self._grouped(rows()), Backoff(self.settings))
        behind = bool(errors or gone) or self._export not in exports
        return summary.model_copy(update={"has_free_work": summary.has_free_work or behind})

    def known_summary(self) -> Summary | None:
        """From the state index, if nothing that it rests on has changed."""
        known, entry = self._in_the_index()
        saved = entry and self.workspace.state.recall_file(entry, self._path)
        return saved.summary if saved and known.holds(saved) else None

    def indexed_summary(self) -> Summary:
        """As `summary`, but the file is read only if the state index does not know it."""
        known, entry = self._in_the_index()
        if not entry:
            return self.summary()
        state = self.workspace.state
        return state.of_file(entry, self._path, lambda: known.to_save(self.summary()), known.holds).summary

    def _in_the_index(self) -> tuple[KnownSummaries, Entry[Saved] | None]:
        """No entry if the export is not yet recorded as it is, or a file of it is too new to trust."""
        vault, export = self.workspace.vault, self._export
        known, exports = KnownSummaries(self.workspace, LABELS.name, [self.task.role]), Exports(vault)
        pairs = export in exports and self.workspace.state.stamp_of_documents(exports.slugs_of(export))
        choices = load_choices(vault).model_dump_json()
        return known, known.entry(export.model_dump_json(), pairs, choices) if pairs else None

    def plan(self, group: Rows, since: str | None, takes: Takes) -> list[RowPlan]:
        return [self._planner.plan(row, text, since) for row, text in group.rows if takes(row.slug)]

    def writes(self, plan: RowPlan) -> bool:
        return bool(plan.results) or plan.misplaced

    def save(self, _group: Rows, plans: Sequence[RowPlan], _since: str | None, report: Report) -> bool:
        ready = [
            replace(plan, suspects=frozenset(t for t in plan.suspects if t not in self._shared_terms))
            for plan in plans
            if plan.results
        ]
        for note in write_pairs(self.workspace.vault, self._export, ready) if ready else ():
            report.note(note)
        return bool(ready)

    def open_to_send(self, items: Items) -> Iterator[AbstractContextManager[list[Rows]]]:
        waiting = (each for each in self._rows() if each[0].slug in items[self._export.name])
        return (nullcontext([group]) for group in self._grouped(waiting))

    def open_to_write(self, items: Items) -> Iterator[AbstractContextManager[list[Rows]]]:
        return (nullcontext([group]) for group in self._grouped(list(self._out.values()) if items else ()))

    def item_withheld(self, plan: RowPlan) -> Withheld | None:
        return self._withheld(plan.row)

    def guard(self, _group: Rows, plan: RowPlan) -> Callable[[], Withheld | None]:
        return partial(self._withheld, plan.row)

    def progress(self, items: int) -> AbstractContextManager[None]:
        return self._progress.of(self._export.label, items)

    def send(
        self, plans: Iterator[RowPlan], spending: Spending, report: Report
    ) -> Generator[Answer, None, None]:
        with closing(super().send(map(self._leaving, plans), spending, report)) as answers:
            for answer in answers:
                # A row with a part unanswered cannot be written in this run.
                lost = None if answer.result else self._out.pop(answer.job.label, None)
                if lost and answer.state == "failed":
                    self._progress.failed(answer.job.label, answer.error)
                    self._log(lost[0], success=False, error=answer.error)
                yield answer

    def on_done(self, plan: RowPlan) -> None:
        self._out.pop(plan.label, None)
        if plan.results:
            pairs = sum(len(result.value["pairs"]) for result in plan.results)
            self._progress.done(plan.label, pairs)
            self._log(plan.row, success=True, pairs=pairs)

    def _leaving(self, plan: RowPlan) -> RowPlan:
        self._out[plan.label] = plan.row, plan.text
        self._progress.sent(plan.label)
        return plan

    def _rows(self, on_error: Callable[[InputError], None] = lambda _: None) -> Iterator[tuple[Row, str]]:
        for item in rows_of(self._export, self._path):
            if isinstance(item, InputError):
                on_error(item)
            else:
                yield item

    def _grouped(self, rows: Iterable[tuple[Row, str]]) -> Iterator[Rows]:
        left = iter(rows)
        while group := list(islice(left, ROWS_A_GROUP)):
            yield Rows(self._export.name, group)

    def _withheld(self, row: Row) -> Withheld | None:
        """A row is off if it is a copy of a chat that was switched off in another export."""
        export = self._export
        switches = self.withholding.combined(export.all_switches, [self._path], row.key)
        if self.withholding.is_private(switches):
            return Withheld(export.name, "private")
        is_off = export.enabled is not False and not switches.get(CONVERSATIONS, True)
        return Withheld(export.name, "off") if is_off else None

    @cached_property
    def _shared_terms(self) -> SharedTerms:
        return shared_terms(self._export, self._path)

    def _log(self, row: Row, **facts: object) -> None:
        entry = {"file": self._export.label, "row": row.number, "model": self._planner.model.name, **facts}
        self.workspace.vault.append_log("conversations_log.jsonl", entry)
