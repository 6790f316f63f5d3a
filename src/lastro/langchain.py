"""A vault's search, as a LangChain retriever."""

import logging
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any, Literal

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor
from pydantic import PrivateAttr, model_validator

from lastro.api import Index
from lastro.model import Hit

OPTIONS = ("k", "filters", "mode", "max_chars", "rerank", "as_of")

log = logging.getLogger(__name__)


class LastroRetriever(BaseRetriever):
    """A LangChain retriever over a vault.

    >>> retriever = LastroRetriever(vault="vault", k=3)
    >>> documents = retriever.invoke("o juiz pode reduzir a multa?")
    >>> documents[0].metadata["source"]
    'licoes-de-contratos.md'
    >>> retriever.close()

    A document's `page_content` is the hit's text, with personal data unmasked. Its `metadata` has the rest.

    Args:
        vault, folders: As for `Index`.
        k, filters, mode, max_chars, rerank, as_of: As for `Index.search`. `invoke` takes them too.

    Raises:
        LastroError: As `Index` and its `search` do.
    """

    vault: Path | None = None
    folders: list[str] | None = None
    k: int = 10
    filters: dict[str, Any] | None = None
    mode: Literal["hybrid", "dense", "keyword"] = "hybrid"
    max_chars: int | None = None
    rerank: bool = False
    as_of: date | str | None = None
    _index: Index = PrivateAttr()

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, given: Any) -> Any:
        _warn_of_unknown(given if isinstance(given, dict) else (), cls.model_fields)
        return given

    def model_post_init(self, context: Any, /) -> None:
        super().model_post_init(context)
        self._index = Index(self.vault, folders=self.folders)

    def close(self) -> None:
        self._index.close()

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        _warn_of_unknown(options, (*OPTIONS, "verbose"))
        chosen = {name: options.get(name, getattr(self, name)) for name in OPTIONS}
        hits = self._index.search(query, **chosen)
        return [_document(hit, found=hits.found, found_reason=str(hits.reason)) for hit in hits]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        """LangChain's own would drop the options."""
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), **options
        )


def _warn_of_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    """Other retrievers take `filter` or `search_kwargs`, which LangChain would drop in silence."""
    if unknown := sorted({*given} - {*known}):
        log.warning(
            "LastroRetriever ignores %s. Its options are: %s.", ", ".join(unknown), ", ".join(OPTIONS)
        )


def _document(hit: Hit, **of_the_search: str) -> Document:
    fields = asdict(hit)
    return Document(fields.pop("text"), metadata=fields.pop("metadata") | fields | of_the_search)
