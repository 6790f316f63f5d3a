"""Refuses a person's action while a run holds the vault, as reading a large scan does for many minutes."""

from lastro.messages import Message
from lastro.pipeline.review.corrections import ConflictError
from lastro.vault.vault import Vault

PATIENCE_SECONDS = 10.0


def is_free(vault: Vault) -> bool:
    return vault.is_free_within(PATIENCE_SECONDS)


def require_free(vault: Vault) -> None:
    if not is_free(vault):
        raise ConflictError(Message("library.busy"))
