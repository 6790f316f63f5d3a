"""What some uploads would cost together, and whether each can be read.

The pages run this module as a program, with a `Question` on stdin, so that its memory is not the server's.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from lastro.errors import LastroError
from lastro.messages import Message, about, message_of, rewritten
from lastro.pipeline.commands.estimate import price_ingest
from lastro.pipeline.commands.run_stage import conversations_alone
from lastro.pipeline.engine.report import Forecast, Report, Request
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.stages.conversations.stage import Choices
from lastro.pipeline.views.withholding import privacy_switch
from lastro.settings import Settings, load_settings
from lastro.vault.manifest import Manifest


class Asked(BaseModel):
    path: Path
    private: bool = False
    # The document or export that it is to be a version of.
    replaces: str | None = None
    # The files of records or conversations that a person may yet choose to replace with it.
    may_replace: list[str] = []


class Question(BaseModel):
    vault: Path
    conversations: bool
    files: list[Asked]


class FileEstimate(BaseModel):
    # Its failures call the file by its name alone.
    report: Report = Report()
    usable: bool = False
    # By what it would replace, the records or conversations that it lacks.
    losses: dict[str, list[str]] = {}


class UploadEstimate(BaseModel):
    files: dict[Path, FileEstimate] = {}
    stages: dict[str, Forecast] = {}
    # Of a single file that says it is sealed.
    cost_if_allowed: float = 0
    # What concerns no file in particular.
    report: Report = Report()

    def add(self, report: Report) -> None:
        for stage, price in report.estimates.items():
            self.stages[stage] = self.stages[stage].plus(price) if stage in self.stages else price


def estimate_uploads(question: Question) -> UploadEstimate:
    estimate = UploadEstimate(files={each.path: FileEstimate() for each in question.files})
    try:
        settings = load_settings(question.vault)
        (_price_exports if question.conversations else _price_documents)(settings, question.files, estimate)
    except LastroError as error:
        estimate.report.fail(message_of(error))
    return estimate


def _price_documents(settings: Settings, files: Sequence[Asked], estimate: UploadEstimate) -> None:
    manifests: dict[str, Path] = {}

    def note(manifest: Manifest) -> None:
        manifests[manifest.slug] = settings.vault / "sources" / manifest.source

    for private in (False, True):
        if not (group := [each for each in files if each.private == private]):
            continue
        request = Request(
            paths=tuple(each.path for each in group),
            versions_of={each.path: each.replaces for each in group if each.replaces},
            allow_deletions=True,
            switches=privacy_switch(private or None),
        )
        estimate.add(report := price_ingest(settings, request, RunOptions(), note))
        for slug in report.documents:
            own = estimate.files[manifests[slug]]
            own.usable = True
            own.report.documents.append(slug)
            own.report.withheld |= {slug: report.withheld[slug]} if slug in report.withheld else {}
        _share_failures(report, estimate)
    for each in files:
        own = estimate.files[each.path]
        if not (own.usable or own.report.failures):
            own.report.fail(about(each.path.name, Message("library.no_document")))
        for slug in each.may_replace if own.usable else ():
            request = Request(paths=(each.path,), replaces=slug, allow_deletions=True)
            own.losses[slug] = price_ingest(settings, request, RunOptions(limit=0)).deleted
        if len(files) == 1 and "sealed" in own.report.withheld.values():
            request = Request(paths=(each.path,), replaces=each.replaces, allow_sealed=True)
            prices = price_ingest(settings, request, RunOptions()).estimates.values()
            estimate.cost_if_allowed = sum(price.cost for price in prices)


def _price_exports(settings: Settings, files: Sequence[Asked], estimate: UploadEstimate) -> None:
    def priced(asked: Asked, replaces: str | None) -> Report:
        switches = privacy_switch(asked.private or None)
        choices = Choices(switches=switches, insist=True, allow_deletions=True, replaces=replaces)
        return conversations_alone(settings, asked.path, choices, RunOptions(), dry_run=True)

    for each in files:
        own = estimate.files[each.path]
        estimate.add(report := priced(each, each.replaces))
        own.usable, own.report.withheld = bool(report.estimates), report.withheld
        own.report.failures = [rewritten(text, f"{each.path.parent}/", "") for text in report.failures]
        own.losses = {name: priced(each, name).deleted for name in each.may_replace if own.usable}


def _share_failures(report: Report, estimate: UploadEstimate) -> None:
    """Gives each failure to the file that it names. Each upload waits in a folder of its own."""
    for failure in report.failures:
        if path := next((path for path in estimate.files if str(path.parent) in failure), None):
            estimate.files[path].report.fail(rewritten(failure, f"{path.parent}/", ""))
        else:
            estimate.report.fail(failure)


if __name__ == "__main__":
    answer = estimate_uploads(Question.model_validate_json(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(answer.model_dump_json().encode())
