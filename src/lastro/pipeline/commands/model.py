"""`lastro model`: tells which embedding model a vault has, and switches it to another.

A switch embeds with no lock on the vault, and then loads a new collection aside, so searches go on.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from lastro.errors import InputError, ModelUnavailableError, UsageError
from lastro.llm import Spending
from lastro.messages import Message, message_of
from lastro.pipeline.commands.ingest import conclude
from lastro.pipeline.commands.rebuild import rebuild_index, require_usable_model
from lastro.pipeline.engine.report import MessageText, Report, a_few
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.stage import Planned
from lastro.pipeline.stages.qdrant.embed import EMBED, embed_unlocked
from lastro.pipeline.stages.qdrant.endpoint import forecast, withheld_mark
from lastro.pipeline.views.withholding import Withholding, name_of
from lastro.search.index_model import model_of_index
from lastro.settings import SETTINGS_FILE, Settings
from lastro.settings.embedding import DEFAULT_MODEL, ENDPOINT_OPTIONS, FIRST_MODEL
from lastro.text_io import as_saved
from lastro.vault.vault import Vault
from lastro.vault.writing import write_atomically


class ModelStatus(BaseModel):
    model: str
    # The model of a switch that is under way, or was cut short.
    switching_to: str | None = None
    # What the owner may want to do about it.
    advice: MessageText | None = None


def model_status(settings: Settings) -> ModelStatus:
    vault, named = Vault(settings), settings.embedding
    model, advice = vault.model or named.model, None
    if vault.next_model:
        advice = Message("models.switch_unfinished", model=vault.next_model, old=model)
    elif model != named.model:
        advice = Message("vault.other_model", root=vault.root, recorded=model, model=named.model)
    elif model == FIRST_MODEL != DEFAULT_MODEL and not named.is_chosen:
        advice = Message("models.better_exists")
    return ModelStatus(model=model, switching_to=vault.next_model, advice=advice)


def switch(settings: Settings, model: str, spending: Spending, dry_run: bool = False) -> Report:
    """Makes `model` the vault's. If that fails or is killed, the old one stays, and the next try resumes."""
    if os.environ.get("LASTRO_EMBEDDING_MODEL", "").strip() and settings.embedding.model != model:
        raise UsageError(Message("models.variable_names_another", named=settings.embedding.model))
    target, report = settings.with_model(model), Report(dry_run=dry_run)
    if _has_it(settings, model):
        if (vault := Vault(settings)).next_model and not dry_run:
            with vault.locked():
                vault.record_model(model)
        report.note(Message("models.already", model=model))
    elif dry_run:
        _estimate(target, spending, report)
    else:
        try:
            _switch(target, spending, report)
        except ModelUnavailableError as error:
            old = model_status(settings).model
            report.fail(Message("models.not_switched", old=old, error=message_of(error)))
    return report


def _has_it(settings: Settings, model: str) -> bool:
    with Workspace(settings) as workspace:
        known = {settings.embedding.model, workspace.vault.model, model_of_index(workspace.store, settings)}
    return known <= {model, None}


def _switch(target: Settings, spending: Spending, report: Report) -> None:
    model = target.embedding.model
    with _working(target, spending, report) as workspace:
        require_usable_model(workspace)
        with workspace.vault.locked():
            workspace.claim_stores()
            workspace.vault.record_next_model(model)
        batches = list(workspace.batches(workspace.vault.slugs()))
    for batch in batches:  # a workspace for each, so that an erasure gets its turn between them
        with _working(target, spending, report) as workspace:
            embed_unlocked(workspace, batch)
    with _working(target, spending, report) as workspace, workspace.vault.locked():
        vault = workspace.vault
        vault.record_next_model(model)  # another switch may have ended meanwhile
        workspace.claim_stores()
        report.documents = [manifest.slug for manifest in vault.manifests() if not manifest.removed]
        rebuild_index(workspace, report)
        _name_in_settings(target)
        vault.record_model(model)
        report.note(Message("models.switched", model=model))
        _note_keywords_only(workspace, report)
        conclude(workspace, "model switch", report)


@contextmanager
def _working(target: Settings, spending: Spending, report: Report) -> Iterator[Workspace]:
    with Workspace(target, spending=spending) as workspace:
        try:
            yield workspace
        finally:
            workspace.report_embedding(report)


def _name_in_settings(target: Settings) -> None:
    """A `lastro.toml` that names a model comes to name the new one. Its comments and layout stay."""
    import tomlkit

    if (file := (target.vault / SETTINGS_FILE).resolve()).is_file():
        tables = tomlkit.parse(as_saved(file.read_bytes()).replace("\xa0", " "))
        if "model" in (table := tables.get("embedding", {})):
            table["model"] = target.embedding.model
            for option in ENDPOINT_OPTIONS:
                table.pop(option, None)
            write_atomically(file, tomlkit.dumps(tables).encode())


def _estimate(target: Settings, spending: Spending, report: Report) -> None:
    chunks = 0

    def planned(workspace: Workspace) -> Iterator[Planned]:
        nonlocal chunks
        for slug in sorted(workspace.present_slugs()):
            try:
                document = workspace.document(slug)
            except InputError as error:
                report.fail(message_of(error))
                continue
            report.documents.append(slug)
            chunks += len(document.manifest.chunks)
            yield document.manifest, document.files

    with Workspace(target, spending=spending) as workspace:
        if endpoint := target.embedding.endpoint:
            report.estimates[EMBED.name] = forecast(workspace, Withholding(target), planned(workspace))
            if cure := workspace.endpoint(target)[0].model.cure:
                report.note(Message("models.cannot_be_called", model=endpoint, cure=cure))
        else:
            for _ in planned(workspace):
                pass
        work = {"model": target.embedding.model, "documents": len(report.documents), "chunks": chunks}
        report.note(Message("models.would_send" if endpoint else "models.would_embed", **work))
        _note_keywords_only(workspace, report)


def _note_keywords_only(workspace: Workspace, report: Report) -> None:
    manifests = workspace.vault.manifests(report.documents if workspace.settings.embedding.endpoint else ())
    if names := sorted({name_of(each) for each in manifests if withheld_mark(workspace.settings, each)}):
        report.note(Message("models.keywords_only", names=a_few(names)))
