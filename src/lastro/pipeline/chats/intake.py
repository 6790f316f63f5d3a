"""The conversations stage as a whole: takes in the exports that a run names, and follows their deletions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lastro.conversations import Shape
from lastro.pipeline.chats.exports import Export, Exports
from lastro.pipeline.chats.extract import WORDING, ExportRun
from lastro.pipeline.chats.rows import CONVERSATIONS
from lastro.pipeline.discovery import Found
from lastro.pipeline.paying import Payment
from lastro.pipeline.removal import erase_documents, refusal_to_delete
from lastro.pipeline.report import PaidResult, Report
from lastro.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Choices:
    """What a run says of its exports. Each holds for them until another run says otherwise."""

    shape: Shape = field(default_factory=Shape)
    # By paid stage, this one among them.
    switches: Mapping[str, bool] = field(default_factory=dict)
    # The stage's own command pays whatever the switches say, and does not back off.
    insist: bool = False


def extract_exports(
    workspace: Workspace, found: Sequence[Found], choices: Choices, payment: Payment, report: Report
) -> list[str]:
    """Gives the documents of these exports, for the free stages to index."""
    exports = Exports(workspace.vault)
    total = report.paid.setdefault(CONVERSATIONS, PaidResult())
    payment = payment if choices.insist else payment.as_routine()
    slugs = []
    for export, path, target in identified(workspace, found, choices, report):
        run = ExportRun(workspace, export, path, payment.after(total), report)
        # A file that gives no conversation at all is not taken in, and costs no earlier version its pairs.
        if rows := run.rows():
            with workspace.vault.locked():
                exports.save(export, copy=(path, target))
            total.add(run.extract(rows, _may_pay(workspace, export, choices) and not total.stopped))
        slugs += exports.slugs_of(export)
    for note in WORDING.notes_on(total):
        report.note(note)
    return slugs


def price_exports(
    workspace: Workspace, found: Sequence[Found], choices: Choices, payment: Payment, report: Report
) -> None:
    payment = payment if choices.insist else payment.as_routine()
    for export, path, _ in identified(workspace, found, choices, report):
        earlier = report.estimates.get(CONVERSATIONS)
        run = ExportRun(
            workspace, export, path, payment.after(PaidResult(done=earlier.chunks if earlier else 0)), report
        )
        if run.rows() and _may_pay(workspace, export, choices):
            report.estimates[CONVERSATIONS] = earlier.plus(run.price()) if earlier else run.price()


def delete_missing_exports(workspace: Workspace, allowed: bool, report: Report) -> None:
    vault = workspace.vault
    exports = Exports(vault)
    with vault.locked():
        known, files = list(exports), exports.files()
        gone = [export for export in known if export.place not in files]
        if not allowed and (refusal := refusal_to_delete(vault.conversations, len(gone), len(known))):
            report.fail(str(refusal))
            return
        for export in gone:
            erase_documents(workspace, exports.slugs_of(export), report)
            exports.path_of(export).unlink()


def _may_pay(workspace: Workspace, export: Export, choices: Choices) -> bool:
    enabled = workspace.settings.conversations.enabled if export.enabled is None else export.enabled
    return enabled or choices.insist


def identified(
    workspace: Workspace, found: Sequence[Found], choices: Choices, report: Report
) -> Iterator[tuple[Export, Path, Path]]:
    """Each export, with the file to read and its place in the vault."""
    exports = Exports(workspace.vault)
    for each in found:
        try:
            export, target = exports.identify(each.path)
        except OSError as error:
            report.fail(
                f"A chat export in {each.path.parent} cannot be opened ({error.strerror}). "
                "Check its permissions."
            )
            continue
        if export.removed and not each.named:
            report.note(f"{export.label} was removed, and stays out. Name it to bring it back.")
            continue
        shape = export.shape.model_copy(update=choices.shape.model_dump(exclude_none=True))
        switches = export.switches | dict(choices.switches)
        enabled = switches.pop(CONVERSATIONS, export.enabled)
        yield export.but(shape=shape, enabled=enabled, switches=switches, removed=False), each.path, target
