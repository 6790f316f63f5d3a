"""The choices that the pages offer on whether a document may be sent to an LLM."""

from typing import Literal

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.pipeline.review.corrections import document_named
from lastro.pipeline.review.locking import is_free, require_free
from lastro.pipeline.stages.read.choices import allow_sealed, make_private, record_choices
from lastro.pipeline.views.withholding import Withholding, privacy_switch
from lastro.settings import Settings
from lastro.vault.manifest import Manifest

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


def choose(settings: Settings, slug: str, choice: Choice) -> None:
    """Records the choice. The next run does any sending."""
    withholding = Withholding(settings)
    vault = withholding.vault
    manifest = document_named(vault, slug).manifest
    if choice not in choices_for(withholding, manifest):
        raise UsageError(Message("web.choice_not_open", slug=slug))
    if choice == "private":
        # That needs no lock, and stops a run that is under way. The next run copies it to the manifest.
        record_choices(vault, [vault.sources / manifest.source], privacy_switch(True))
        if is_free(vault):
            make_private(settings, manifest.source, True)
        return
    require_free(vault)
    if choice == "not_private":
        make_private(settings, manifest.source, False)
    else:
        allow_sealed(settings, [slug], choice == "allow")
