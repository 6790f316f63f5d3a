"""The choices that the pages offer on whether a document may be sent to an LLM."""

from typing import Literal

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.pipeline.commands.run_stage import conversations_alone
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.review.locking import is_free, require_free
from lastro.pipeline.review.managing import Holding, holding_named
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.conversations.stage import Choices
from lastro.pipeline.stages.read.choices import allow_sealed, make_private, record_choices
from lastro.pipeline.views.withholding import Reason, Withholding, privacy_switch
from lastro.settings import Settings
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault

Choice = Literal["private", "not_private", "allow", "withhold"]


def choices_for(withholding: Withholding, manifest: Manifest) -> list[Choice]:
    """What a glob in `privacy.private` matches is undone only there."""
    reason = withholding.reason(manifest)
    if manifest.conversation or reason == "chat":
        return []
    if reason == "private":
        undone = Withholding(withholding.settings, privacy_switch(False))
        return [] if undone.reason(manifest) == "private" else ["not_private"]
    if withholding.verdict(manifest) == "sealed":
        return ["allow" if reason else "withhold"]
    return ["private"]


def withheld_and_choices(settings: Settings, holding: Holding) -> tuple[Reason | None, list[Choice]]:
    """Why a document or a chat export is not sent, and what a person may choose instead."""
    withholding = Withholding(settings)
    if holding.state != "live":
        return None, []
    if holding.manifest:
        return withholding.reason(holding.manifest), choices_for(withholding, holding.manifest)
    own = next(export.switches for export in Exports(withholding.vault) if export.name == holding.name)
    paths = [withholding.vault.sources / holding.source] if holding.source else []
    is_private, stays = (
        each.is_private(each.combined(own, paths))
        for each in (withholding, Withholding(settings, privacy_switch(False)))
    )
    choices: list[Choice] = [] if stays or not paths else ["not_private" if is_private else "private"]
    return "private" if is_private else None, choices


def choose(settings: Settings, name: str, choice: Choice) -> None:
    """Records the choice for a document or a chat export. The next run does any sending."""
    vault = Vault(settings)
    holding = holding_named(vault, name)
    if choice not in withheld_and_choices(settings, holding)[1]:
        raise UsageError(Message("web.choice_not_open", slug=name))
    source, is_private = (
        holding.manifest.source if holding.manifest else holding.source or "",
        choice == "private",
    )
    if is_private:
        # That needs no lock, and stops a run that is under way. The next run does the rest.
        record_choices(vault, [vault.sources / source], privacy_switch(True))
        if not is_free(vault):
            return
    else:
        require_free(vault)
    if choice in ("allow", "withhold"):
        allow_sealed(settings, [name], choice == "allow")
    elif holding.manifest:
        make_private(settings, source, is_private)
    else:
        choices, free = Choices(switches=privacy_switch(is_private)), RunOptions(limit=0, budget=0)
        conversations_alone(settings, vault.sources / source, choices, free, dry_run=False)
