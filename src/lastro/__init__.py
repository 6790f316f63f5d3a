"""Lastro turns Brazilian legal documents into a search index that a RAG application can trust."""

from importlib import import_module
from typing import TYPE_CHECKING

from lastro.answers.results import Answer
from lastro.errors import LastroError, UsageError
from lastro.model import Hit

if TYPE_CHECKING:
    from lastro.api import Index, encode_query, verify

__all__ = ["Answer", "Hit", "Index", "LastroError", "UsageError", "encode_query", "verify"]


def __getattr__(name: str) -> object:
    """Loads the API on first use, which keeps `lastro --help` and DAG parsing quick."""
    if name in __all__:
        return getattr(import_module("lastro.api"), name)
    raise AttributeError(f"module 'lastro' has no attribute {name!r}")
