"""Turns the verifier's ids into the graph's laws, articles, precedents and cases, and the edges to them."""

import re
from collections import defaultdict
from collections.abc import Iterable

from lastro.citations import Reference
from lastro.citations.ids import SEPARATOR
from lastro.citations.norms import NUMBERED_PRECEDENTS
from lastro.citations.tables import BINDING
from lastro.stores.graph import Node, Subgraph

_WORST_FIRST = ("invalid", "outdated", "unverified", "valid")
_NOUNS = {
    "sumula": "Súmula",
    "tema": "Tema",
    "oj": "OJ",
    "pn": "Precedente Normativo",
    "enunciado": "Enunciado",
}


def cite(
    graph: Subgraph, source: Node, citations: Iterable[tuple[str, str, str]], reference: Reference
) -> None:
    """Adds one edge to each thing cited, with its worst verdict. An inciso counts as its article.

    Each citation is its kind, its id and its verdict.
    """
    by_node: dict[Node, list[tuple[str, str]]] = defaultdict(list)
    for kind, id, verdict in citations:
        if kind == "processos":
            by_node[_case_node(graph, id)].append((id, verdict))
        elif not reference.is_loose_name(id):
            by_node[cited_node(graph, id, reference)].append((id, verdict))
    for node, cited in by_node.items():
        worst = min((verdict for _, verdict in cited), key=_WORST_FIRST.index)
        edge = "CITA" if node.label in ("Article", "Law") else "CITA_PRECEDENTE"
        graph.link(source, edge, node, ids=sorted({id for id, _ in cited}), verdict=worst)


def cited_node(graph: Subgraph, id: str, reference: Reference) -> Node:
    """Adds and returns the node of a law, an article, a súmula, a tema or the like.

    A node's properties follow from its id alone, as the order in which documents load must not matter.
    """
    whole, *parts = id.split(SEPARATOR)
    if whole.startswith(NUMBERED_PRECEDENTS):
        label = "Sumula" if whole.startswith("sumula-") else "Precedent"
        return graph.add(label, whole, name=norm_name(whole, reference))
    law = graph.add("Law", whole, name=norm_name(whole, reference))
    if not parts:
        return law
    number, name = parts[0].removeprefix("art-").upper(), norm_name(id, reference)
    article = graph.add("Article", f"{whole}{SEPARATOR}{parts[0]}", name=name, law=whole, article=number)
    graph.link(article, "PART_OF", law)
    return article


def norm_name(id: str, reference: Reference) -> str:
    """Of a law, an article, a súmula, a tema or the like."""
    whole, *parts = id.split(SEPARATOR)
    if whole.startswith(NUMBERED_PRECEDENTS):
        noun, *series, number = whole.split("-")
        words = ["Vinculante", number] if series == [BINDING] else [number, *map(str.upper, series)]
        return " ".join([_NOUNS[noun], *words])
    law = reference.laws[whole].label if whole in reference.laws else whole
    return f"{law}, art. {_dotted(parts[0].removeprefix('art-').upper())}" if parts else law


def _case_node(graph: Subgraph, id: str) -> Node:
    return graph.add("Case", id.partition(SEPARATOR)[0], name=case_name(id))


def case_name(id: str) -> str:
    """Without its appeals."""
    case_class, _, number = id.partition(SEPARATOR)[0].partition("-")
    # Some courts number their cases in several parts.
    shown = _dotted(number) if number.isdecimal() else number
    return number if case_class == "cnj" else f"{case_class.upper().replace('RESP', 'REsp')} {shown}"


def _dotted(number: str) -> str:
    return re.sub(r"(?<=\d)(?=(?:\d{3})+\b)", ".", number)
