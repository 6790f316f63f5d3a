"""Refuses a choice about one document that names no source, and so would be written on every document."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.pipeline.engine.report import Request, a_few
from lastro.pipeline.views.withholding import SEND
from lastro.vault.manifest import Manifest
from lastro.vault.vault import Vault

STRATEGY = "strategy"


def require_source(vault: Vault, request: Request) -> None:
    if request.paths:
        return
    if request.title or request.author:
        raise UsageError(
            Message("setup.title_needs_source" if request.title else "setup.author_needs_source")
        )
    if choices := request.switches | ({STRATEGY: request.strategy} if request.strategy else {}):
        require_no_exceptions(vault.manifests(), choices)


def require_no_exceptions(manifests: Iterable[Manifest], choices: Mapping[str, object]) -> None:
    """Raises UsageError if a choice for the whole vault would undo one made for only some documents."""
    # By choice and by whether they are conversations, the documents with each value.
    groups: dict[tuple[str, bool], dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for manifest in manifests:
        own = {STRATEGY: manifest.chosen_strategy, **manifest.switches}
        # Making all of them private is never refused.
        for name in (name for name in choices if (name, choices[name]) != (SEND, False)):
            groups[name, bool(manifest.conversation)][own.get(name)].append(manifest.file_name)
    for (name, _), values in groups.items():
        flag = "no-private" if name == SEND else name
        undone = [
            file for value, files in values.items() if value not in (None, choices[name]) for file in files
        ]
        if undone and len(values) > 1:
            raise UsageError(
                Message("setup.choice_needs_source", flag=flag, files=a_few(sorted(set(undone))))
            )
