"""The `embedding` table, and which model a vault has when the table names none."""

import json
from pathlib import Path
from typing import Self

from pydantic import field_validator

from lastro.settings.table import Table
from lastro.text_io import as_saved

# The default of the versions that did not always record which model they used.
FIRST_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# For new vaults only.
DEFAULT_MODEL = FIRST_MODEL
FAST_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
SHORT_NAMES = {"default": DEFAULT_MODEL, "fast": FAST_MODEL}
VAULT_HEADER = "records/vault.json"


class EmbeddingSettings(Table):
    # A short name, a name on Hugging Face, or a folder that holds the same files.
    model: str = DEFAULT_MODEL

    @field_validator("model")
    @classmethod
    def _in_full(cls, model: str) -> str:
        return SHORT_NAMES.get(model, model)

    @property
    def is_chosen(self) -> bool:
        """Whether a person named the model. Otherwise it is whichever the vault has."""
        return "model" in self.model_fields_set

    def following(self, model: str) -> Self:
        """The same table, with a model that was recorded and not chosen."""
        return self.model_construct(self.model_fields_set - {"model"}, **dict(self) | {"model": model})


def model_of_vault(root: Path) -> str:
    """The model of the vault's vectors, or the one that it began with: a new default never changes it."""
    try:
        header = json.loads(as_saved((root / VAULT_HEADER).read_bytes()))
        return str(header.get("embedding_model") or header.get("first_model") or FIRST_MODEL)
    except (OSError, ValueError, AttributeError):  # a new vault, or a damaged header, which `Vault` refuses
        return DEFAULT_MODEL
