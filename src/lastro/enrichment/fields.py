"""The fields that enrichment gives a chunk, and the shape of each one's value."""

from enum import Enum, auto
from typing import Any

LEVELS = ("alta", "media", "baixa")

# A model that rambles must not fill a chunk's frontmatter.
MOST_TERMS = 20
MOST_NORMS = 100
TERM_CHARS = 100
NORM_CHARS = 200
SENTENCE_CHARS = 500


class Shape(Enum):
    TERM = auto()
    TERM_OR_NULL = auto()
    TERM_OR_FALSE = auto()
    TERMS = auto()
    NORMS = auto()
    LEVEL = auto()
    SENTENCE = auto()


SHAPES = {
    "categoria": Shape.TERM,
    "tipo_contratual": Shape.TERM_OR_NULL,
    "objeto_especifico": Shape.TERM_OR_NULL,
    "instituto": Shape.TERMS,
    "sub_instituto": Shape.TERMS,
    "fase": Shape.TERMS,
    "ramo": Shape.TERM,
    "fontes_normativas": Shape.NORMS,
    "tipo_conteudo": Shape.TERMS,
    "utilidade": Shape.LEVEL,
    "confiabilidade": Shape.LEVEL,
    "jurisdicao_estrangeira": Shape.TERM_OR_FALSE,
    "justificativa": Shape.SENTENCE,
}
FIELDS: tuple[str, ...] = tuple(SHAPES)
# Those whose terms become filters and nodes of the graph, which all documents share.
TERM_FIELDS = tuple(field for field, shape in SHAPES.items() if shape not in (Shape.NORMS, Shape.SENTENCE))

_JSON_TYPES: dict[Shape, dict[str, Any]] = {
    Shape.TERM: {"type": "string"},
    Shape.TERM_OR_NULL: {"type": ["string", "null"]},
    Shape.TERM_OR_FALSE: {"anyOf": [{"type": "boolean", "enum": [False]}, {"type": "string"}]},
    Shape.TERMS: {"type": "array", "items": {"type": "string"}},
    Shape.NORMS: {"type": "array", "items": {"type": "string"}},
    Shape.LEVEL: {"type": "string", "enum": list(LEVELS)},
    Shape.SENTENCE: {"type": "string"},
}
# Strict modes want every field required and no other allowed, and some refuse bounds on lengths.
JSON_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {field: _JSON_TYPES[shape] for field, shape in SHAPES.items()},
    "required": list(FIELDS),
    "additionalProperties": False,
}
