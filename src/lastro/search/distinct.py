"""Turns ranked units into hits, of which no two say the same."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lastro.model import Hit
from lastro.search.budget import Found
from lastro.search.ranking import RankedUnit
from lastro.search.references import reference_of
from lastro.settings import Settings
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import IN_FOLDERS, MODEL_FIELD

# A hit's own fields, and those that only the index needs.
NOT_METADATA = frozenset(
    {"document", "source", "title", "text", "passage", "pages", "start", "end"}
    | {"fingerprint", "unit", "passage_start", "first_point", IN_FOLDERS, MODEL_FIELD}
)


def distinct(store: VectorStore, units: list[RankedUnit], k: int, settings: Settings) -> list[Found]:
    """The first `k` different texts. Each names the other documents in which it was found."""
    found: dict[tuple[str, str], Found] = {}
    documents: dict[tuple[str, str], set[str]] = {}
    while units:
        if len(found) < k:
            batch, units = units[: k - len(found)], units[k - len(found) :]
        else:
            # Of the rest, only a text of the same length can be a copy.
            lengths = {None, *(len(one.hit.text) for one in found.values())}
            batch, units = [unit for unit in units if unit.length in lengths], []
        payloads = store.payloads([unit.point for unit in batch])
        for unit in batch:
            if payload := payloads.get(unit.point):
                payload = payload if settings.chunking.parent_child else _passage_alone(payload)
                key = payload.get("likeness") or payload["text"], str(payload.get("_id"))
                documents.setdefault(key, set()).add(payload["document"])
                if key not in found and len(found) < k:
                    found[key] = Found(hit_of(payload, unit.score, unit.why), payload["passage_start"])
    for key, (hit, _) in found.items():
        if "likeness" not in hit.metadata and (others := documents[key] - {hit.document}):
            hit.metadata["also_in"] = sorted(others)
    return list(found.values())


def _passage_alone(payload: dict[str, Any]) -> dict[str, Any]:
    start = None if payload.get("start") is None else payload["start"] + payload["passage_start"]
    end = None if start is None else start + len(payload["passage"])
    return payload | {"text": payload["passage"], "passage_start": 0, "start": start, "end": end}


def count_alike(store: VectorStore, found: list[Found], among: Selection) -> None:
    """Sets `count` on each question-and-answer hit: how many near-identical pairs it stands for."""
    for hit, _ in found:
        if likeness := hit.metadata.get("likeness"):
            hit.metadata["count"] = store.count_chunks(among.having("likeness", [likeness]))


def hit_of(payload: Mapping[str, Any], score: float, why: Mapping[str, object]) -> Hit:
    hit = Hit(
        document=payload["document"],
        source=payload["source"],
        title=payload["title"],
        text=payload["text"],
        passage=payload["passage"],
        score=score,
        pages=payload.get("pages") or [],
        start=payload.get("start"),
        end=payload.get("end"),
        metadata={name: value for name, value in sorted(payload.items()) if name not in NOT_METADATA}
        | {"why": dict(why)},
        id=payload["first_point"],
    )
    return replace(hit, reference=reference_of(hit))
