"""Masks search hits for an assistant, whose model runs at a vendor like any other."""

import re
import threading
from dataclasses import asdict, replace
from typing import Any

from lastro.model import Hit
from lastro.pipeline.quoting import sources_of
from lastro.privacy.findings import Finding
from lastro.privacy.gate import Gate
from lastro.privacy.sources import Source
from lastro.vault.folder import Vault

# A search cannot wait for the scan of whole books. Of a longer text, only so much is scanned of its opening,
# of its end, and of each side of the hit.
LONGEST_SCANNED = 200_000
SCANNED_CHARS = 10_000
# The fields that name a file or a document. One that holds a person's name becomes a single token.
NAMING = ("document", "source", "also_in", "livro_arquivo_original", "knowledge_id", "chunk_id")


class MaskedHits:
    """One session's tokens: a value keeps its token, and a query or a filter may use it."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._gate = Gate()
        self._lock = threading.Lock()

    def restore(self, given: Any) -> Any:
        """A query or filters, with the values in place of the tokens."""
        with self._lock:
            return self._gate.restore(given)

    def mask(self, hit: Hit) -> dict[str, Any]:
        """The hit's fields. Its offsets still count in the text as it is in the vault."""
        vault = self._vault
        sources = sources_of(vault, vault.last_manifest(hit.document))()
        with self._lock:
            self._gate.use(_near(hit, source) for source in sources)
            return {name: self._masked(name, value) for name, value in asdict(hit).items()}

    def _masked(self, field: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._masked(name, item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._masked(field, item) for item in value]
        if not isinstance(value, str):
            return value
        if field not in NAMING:
            return self._gate.mask(value)
        words = " ".join(re.findall(r"[^\W_]+", value)).title()
        if self._gate.finds(words) or self._gate.finds(value):
            return self._gate.tokens.hide(value, [Finding(0, len(value), "ARQUIVO")])
        return value


def _near(hit: Hit, source: Source) -> Source:
    if len(text := source.text) <= LONGEST_SCANNED:
        return source
    at = max(text.find(hit.text), 0)
    around = text[max(at - SCANNED_CHARS, 0) : at + len(hit.text) + SCANNED_CHARS]
    return replace(source, text="\n\n".join([text[:SCANNED_CHARS], around, text[-SCANNED_CHARS:]]))
