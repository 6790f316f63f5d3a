"""Runs one paid stage by its own command, and takes what it wrote to the stores."""

from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.commands.ingest import conclude
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import Redo, RunOptions
from lastro.pipeline.paid.stage import PaidStage
from lastro.pipeline.sources.discovery import Found, discover, located
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.pipeline.stages.conversations.stage import Choices, extract_exports, price_exports
from lastro.pipeline.stages.qdrant.low_memory import index_pairs
from lastro.pipeline.stages.read.choices import hand_down, record_choices
from lastro.pipeline.stages.removal import require_slugs
from lastro.pipeline.views.withholding import Withholding, explain_withheld
from lastro.settings import Settings
from lastro.stages import AFTER_PAYING, LAST, load
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault


def pay_alone(
    settings: Settings, stage: PaidStage, slug: str | None, options: RunOptions, dry_run: bool
) -> Report:
    """Runs a stage, even if the settings disable it, on the document named or on all not switched off.

    Nothing is sent of a private or sealed document, even if it is named.
    """
    withholding = Withholding(settings)

    def wanted(manifest: Manifest) -> bool:
        return not manifest.removed and (
            stage.applies(manifest) if slug else stage.is_on(withholding, manifest, True)
        )

    report = Report(dry_run=dry_run)
    with Workspace(settings, spending=options.spending) as workspace:
        vault = workspace.vault
        vault.require()
        vault.require_model(settings.embedding.model)
        require_slugs(vault, [slug] if slug else [])
        slugs = [each for each in ([slug] if slug else vault.slugs()) if wanted(vault.manifest(each))]
        report.documents = slugs
        if slug and not slugs:
            report.note(Message("setup.stage_not_for_it", slug=slug, stage=stage.name))
        if dry_run:
            since = Redo(vault, stage.name).since(slugs) if options.force else {}
            planned = ((document.manifest, document.files) for document in map(workspace.document, slugs))
            report.estimates[stage.name] = stage.price(
                workspace, planned, options, since, withholding, report
            )
            explain_withheld(report)
        else:
            hand_down(workspace, [], {}, report)
            stage.run(workspace, slugs, options, report, wanted)
            run_stages(workspace, load((*AFTER_PAYING, *LAST)), slugs, report)
            conclude(workspace, stage.name, report)
    return report


def conversations_alone(
    settings: Settings, path: Path, choices: Choices, options: RunOptions, dry_run: bool
) -> Report:
    report = Report(dry_run=dry_run)
    with Workspace(settings, spending=options.spending) as workspace:
        workspace.vault.require_model(settings.embedding.model)
        exports = exports_at(workspace.vault, path)
        if dry_run:
            price_exports(workspace, exports, choices, options, report)
            explain_withheld(report)
        else:
            record_choices(workspace.vault, [path], choices.switches)
            pairs = extract_exports(workspace, exports, choices, options, report)
            index_pairs(workspace, pairs, report)
            run_stages(workspace, load(LAST), pairs, report)
            conclude(workspace, CONVERSATIONS, report)
    return report


def exports_at(vault: Vault, path: Path) -> list[Found]:
    """The chat exports at a path, which is a file anywhere or a folder in `sources/conversations/`."""
    path = located(vault, path)
    if path.is_file():
        return [Found(path, named=True)]
    if path.is_dir() and path.is_relative_to(vault.conversations):
        return discover(vault, [path]).exports
    cause = Message("setup.not_chat_folder") if path.is_dir() else Message("setup.no_such_file")
    raise InputError(str(path), cause, Message("setup.name_export"))
