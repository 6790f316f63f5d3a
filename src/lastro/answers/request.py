"""What the model is shown of the sources, and the form of its reply."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from lastro.answers.evidence import Evidence, one_line
from lastro.llm.jobs import Json
from lastro.llm.schemas import list_of, object_of
from lastro.messages import translated
from lastro.prompt_text import escape_tags

_TEXT = {"type": "string"}
SCHEMA = object_of(afirmacoes=list_of(trechos=list_of(fonte={"type": "integer"}, trecho=_TEXT), texto=_TEXT))
MOST_STATEMENTS = 20
MOST_QUOTATIONS = 6


def inert(text: str) -> str:
    return escape_tags(text, "fonte|origem|aviso|texto|pergunta|resposta|problema")


def sources_shown(sources: Sequence[Evidence]) -> str:
    return "\n".join(line for source in sources for line in _lines(source))


def _lines(evidence: Evidence) -> Iterator[str]:
    yield f'<fonte n="{evidence.source.number}">'
    yield f"<origem>{inert(evidence.heading)}</origem>"
    yield from (f"<aviso>{inert(translated(warning, 'pt'))}</aviso>" for warning in evidence.warnings)
    for start, end, warning in evidence.stretches():
        yield f'<texto aviso="{translated(warning, "pt")}">' if warning else "<texto>"
        yield inert(evidence.text[start:end].strip())
        yield "</texto>"
    yield "</fonte>"


def drafts_in(reply: Json) -> list[Json]:
    """The reply's statements, well formed but unchecked. Whatever else it says is dropped."""
    items = reply.get("afirmacoes")
    if not isinstance(items, list):
        raise ValueError('falta a lista "afirmacoes"')
    drafts = (item if isinstance(item, dict) else {"texto": item} for item in items[:MOST_STATEMENTS])
    return [{"trechos": _quotes(item.get("trechos")), "texto": _line(item.get("texto"))} for item in drafts]


def _quotes(items: object) -> list[Json]:
    listed = items if isinstance(items, list) else [items]
    return [
        {"fonte": _number(item.get("fonte")), "trecho": _line(item.get("trecho"))}
        for item in listed[:MOST_QUOTATIONS]
        if isinstance(item, dict)
    ]


def _number(value: object) -> int:
    """0, which numbers no source, for anything else."""
    return int(found[1]) if (found := re.fullmatch(r"\W*([0-9]{1,4})(?:\.0)?\W*", str(value))) else 0


def _line(value: object) -> str:
    """An invisible character could hide a number or a name from the checks, and not from the reader."""
    text = one_line(unicodedata.normalize("NFC", value)) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, text))
