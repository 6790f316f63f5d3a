"""Maps a safetensors file into memory, so that only the rows that are read are ever loaded."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# As BERT and ModernBERT name it.
WORD_TABLES = ("embeddings.word_embeddings.weight", "embeddings.tok_embeddings.weight")
# numpy has no bfloat16, whose bits are the upper half of a float32's.
FLOATS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4", "F64": "<f8"}
LENGTH_BYTES = 8
MAX_HEADER_BYTES = 100_000_000


class Weights:
    """A network's tensors, named as in a bare BERT or in its head. Raises `ValueError` on a damaged file.

    The `safetensors` package copies a whole tensor out, and the word table alone is 384 MB.
    """

    def __init__(self, file: Path) -> None:
        content = np.memmap(file, dtype=np.uint8, mode="r").view(np.ndarray)
        length = int.from_bytes(content[:LENGTH_BYTES].tobytes(), "little")
        if length > min(len(content), MAX_HEADER_BYTES):
            raise ValueError("it is not in the safetensors format")
        self._data = content[LENGTH_BYTES + length :]
        self._header: dict[str, Any] = json.loads(content[LENGTH_BYTES : LENGTH_BYTES + length].tobytes())
        self.word_table = next((name for name in self._header if name.endswith(WORD_TABLES)), WORD_TABLES[0])
        # A network saved with a head has its tensors under a prefix such as "bert.".
        self._prefix = self.word_table.partition("embeddings.")[0]

    def floats(self, name: str) -> NDArray[np.float32]:
        return as_floats(self.stored(name))

    def stored(self, name: str) -> NDArray[Any]:
        """The tensor as it is on disk. `as_floats` reads it, or some of its rows."""
        if (entry := self._header.get(self._prefix + name) or self._header.get(name)) is None:
            raise ValueError(f"it has no tensor {name}")
        if entry["dtype"] not in FLOATS:
            raise ValueError(f"its numbers are {entry['dtype']}, and only {', '.join(FLOATS)} are supported")
        start, end = entry["data_offsets"]
        if end > len(self._data):
            raise ValueError("it is cut short")
        return self._data[start:end].view(FLOATS[entry["dtype"]]).reshape(entry["shape"])


def as_floats(stored: NDArray[Any]) -> NDArray[np.float32]:
    if stored.dtype == FLOATS["BF16"]:
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32, copy=False)
