"""Which fields of a chunk a person corrects on its page, and how each goes to a form and comes back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lastro.enrichment.fields import LEVELS, SHAPES, Shape
from lastro.errors import UsageError
from lastro.messages import Message
from lastro.model import Kind
from lastro.pipeline.review.corrections import TEXT, version_of
from lastro.pipeline.review.flags import FLAGGED_NORMS
from lastro.pipeline.views.citation_fields import DISMISSED, LISTS
from lastro.vault.chunk_writer import SECOES
from lastro.vault.documents import ChunkFile
from lastro.vault.pair_files import HELD_BACK, REJECTED
from lastro.web.language import Language
from lastro.web.terms import spelled

OF_A_CHUNK = {"tags": Shape.TERMS, **SHAPES, "secao": Shape.TERM_OR_NULL}
# They settle which of two copies of a statute, or editions of a book, is the later.
DATING: dict[Kind, dict[str, Shape]] = {
    "statute": {"atualizado_ate": Shape.TERM_OR_NULL},
    "book": {"edicao": Shape.TERM_OR_NULL},
}
OF_A_PAIR = {"tags": Shape.TERMS, "category": Shape.TERM}
CHOICES = {name: LEVELS for name, shape in SHAPES.items() if shape is Shape.LEVEL} | {
    "secao": tuple(SECOES.values())
}
# A norm has commas of its own: `CC, art. 476`.
SEPARATORS = {Shape.TERMS: ",", Shape.NORMS: ";"}
# Fields that hold only ids, or what the page already shows in its own words.
SHOWN_OTHERWISE = frozenset(
    {"knowledge_id", "qa_id", "_id", "tipo", "titulo", "livro_titulo", "livro_arquivo_original", "paginas"}
    | {"chunk_numero", "chunk_total", "gerado_por_llm", "citacoes", "risco_pontos", "dispositivos_revogados"}
    | {*LISTS.values(), FLAGGED_NORMS, DISMISSED, HELD_BACK, REJECTED}
)
_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T[\d:+-]+)?")


@dataclass(frozen=True)
class Input:
    name: str
    value: str
    version: str
    separator: str | None
    choices: tuple[str, ...]


def inputs_for(file: ChunkFile, kind: Kind) -> list[Input]:
    inputs = []
    for name, shape in (OF_A_PAIR if kind == "conversation" else OF_A_CHUNK | DATING.get(kind, {})).items():
        value, separator = file.readable_fields.get(name) or "", SEPARATORS.get(shape)
        shown = f"{separator or ','} ".join(map(str, value)) if isinstance(value, list) else str(value)
        inputs.append(
            Input(name, " ".join(shown.split()), version_of(file, name), separator, CHOICES.get(name, ()))
        )
    return inputs


def text_of(value: Any, language: Language) -> str:
    """A field's value, for a person to read."""
    if isinstance(value, list):
        return "; ".join(text_of(item, language) for item in value)
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text_of(item, language)}" for name, item in value.items())
    if isinstance(value, bool):
        return language("choice.yes" if value else "choice.no")
    text = "" if value is None else str(value)
    if day := _DAY.fullmatch(text):
        return day.expand(r"\3/\2/\1" if language.code == "pt" else r"\1-\2-\3")
    return spelled(language.name("choice", text)) if text.isidentifier() else text


def values_from(typed: Mapping[str, str]) -> dict[str, Any]:
    return {name: text if name == TEXT else _value(name, text.strip()) for name, text in typed.items()}


def _value(name: str, text: str) -> Any:
    shapes = OF_A_CHUNK | OF_A_PAIR | DATING["statute"] | DATING["book"]
    if name not in shapes:
        raise UsageError(Message("web.field_not_correctable", field=name, fields=list(shapes)))
    if text and text not in CHOICES.get(name, [text]):
        raise UsageError(Message("web.no_such_choice", field=name, text=text, choices=list(CHOICES[name])))
    if separator := SEPARATORS.get(shapes[name]):
        return list(dict.fromkeys(filter(None, map(str.strip, re.split(f"[{separator};]", text)))))
    return text or (False if shapes[name] is Shape.TERM_OR_FALSE else None)
