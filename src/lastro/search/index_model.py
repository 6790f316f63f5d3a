"""Tells which model made a collection's dense vectors, so that no query is encoded by another.

Two models' vectors can have the same length, and then a wrong one fails silently. So each point names its
model, and that decides: not the settings, which a long-lived process read before a switch.
"""

import logging
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from lastro.errors import StoreError, UsageError
from lastro.messages import Message
from lastro.settings import Settings, load_settings
from lastro.settings.embedding import FIRST_MODEL, SHORT_NAMES
from lastro.stores import VectorStore
from lastro.stores.contract import MODEL_FIELD
from lastro.vault.vault import Vault

Options = ParamSpec("Options")
Result = TypeVar("Result")

log = logging.getLogger(__name__)


def model_of_index(store: VectorStore, settings: Settings) -> str | None:
    """None if the collection has no dense vector."""
    if (sample := store.dense_sample()) is None:
        return None
    if recorded := sample.get(MODEL_FIELD) or Vault(settings).first_model:
        return str(recorded)
    # The version that loaded it had the model from the settings too, but could not run the newer kinds.
    named = settings.embedding
    could_run = named.is_chosen and not named.endpoint and named.model not in SHORT_NAMES.values()
    return named.model if could_run else FIRST_MODEL


def for_queries(settings: Settings, indexed: str | None) -> Settings:
    """The settings with the index's model. Raises UsageError if a person has named another."""
    if indexed in (None, settings.embedding.model):
        return settings
    if settings.embedding.is_chosen:
        named = load_settings(settings.vault).embedding  # a switch may have changed the file since
        switching = Vault(settings).next_model in (named.model, indexed)
        if named.is_chosen and named.model != indexed and not switching:
            raise UsageError(
                Message("vault.other_model", root=settings.vault, recorded=indexed, model=named.model)
            )
    return settings.with_model(indexed)


def for_own_queries(store: VectorStore, settings: Settings) -> Settings:
    """As `for_queries`, for a program that may send its vectors to a collection that is not in sight."""
    vault = Vault(settings)
    indexed = model_of_index(store, settings) or vault.model
    if not (indexed or vault.exists or settings.embedding.is_chosen):
        _warn_of_no_index(settings.vault)
        indexed = FIRST_MODEL
    return for_queries(settings, indexed)


@cache
def _warn_of_no_index(vault: Path) -> None:
    log.warning("%s", Message("models.no_index_in_sight", root=vault, model=FIRST_MODEL))


def following_the_index(
    search: Callable[Concatenate[VectorStore, Settings, Options], Result],
) -> Callable[Concatenate[VectorStore, Settings, Options], Result]:
    """Gives a search the index's model in its settings, and repeats it if that changed meanwhile."""

    @wraps(search)
    def followed(
        store: VectorStore, settings: Settings, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> Result:
        indexed = model_of_index(store, settings)
        while True:
            used = indexed
            try:
                result = search(store, for_queries(settings, used), *args, **kwargs)
            except StoreError:  # as when the new vectors have another length
                if (indexed := model_of_index(store, settings)) == used:
                    raise
            else:
                if (indexed := model_of_index(store, settings)) == used:
                    return result

    return followed
