"""Searches on a model's behalf, among the documents that it may be shown."""

from collections.abc import Callable
from functools import cache
from typing import Any

from lastro.errors import LastroError
from lastro.messages import Message
from lastro.model import Hit, Hits
from lastro.pipeline.views.withholding import Withholding
from lastro.search import search
from lastro.search.found import without_query_words
from lastro.settings import Settings
from lastro.stores import VectorStore
from lastro.vault.vault import Vault

# How many hits are looked over at a time for further documents to leave out.
_LOOKED_OVER = 100


def require_vault(vault: Vault, store: VectorStore) -> None:
    if not (vault.exists or store.is_empty()):
        raise LastroError(Message("setup.vault_not_here", root=vault.root))


def may_be_shown(withholding: Withholding, slug: str, stage: str | None = None) -> bool:
    """With `stage`, a document for which that stage was turned off is not shown either."""
    return any(
        not withholding.reason(manifest) and (not stage or withholding.switches(manifest).get(stage, True))
        for manifest in withholding.vault.manifests([slug])
    )


def search_shown(
    store: VectorStore, withholding: Withholding, query: str, stage: str | None = None, **options: Any
) -> Hits:
    """Runs `search` without the withheld documents: they use up no places, and no hit names one."""
    is_shown = cache(lambda slug: may_be_shown(withholding, slug, stage))
    return search_among(store, withholding.settings, query, is_shown, **options)


def search_among(
    store: VectorStore, settings: Settings, query: str, is_shown: Callable[[str], bool], **options: Any
) -> Hits:
    """As `search_shown`, for a caller who has the manifests at hand."""
    without: set[str] = set()
    # A withheld copy of a statute or a book must not supersede one that is shown.
    options["is_shown"] = is_shown

    def hidden_among(hits: list[Hit]) -> set[str]:
        slugs = {slug for hit in hits for slug in (hit.document, *hit.metadata.get("also_in", ()))}
        return {slug for slug in slugs if not is_shown(slug)}

    wider: dict[str, Any] = options | {"k": _LOOKED_OVER, "max_chars": None, "rerank": False}
    while hidden := hidden_among(hits := search(store, settings, query, without=without, **options)):
        without |= hidden
        without |= hidden_among(search(store, settings, query, without=without, **wider))
    hits.reason = without_query_words(hits.reason)
    return hits
