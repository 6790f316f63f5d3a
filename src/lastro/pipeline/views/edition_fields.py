"""What each point records of time: since when its unit exists, and what work it is a copy of."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lastro.editions.choice import Copy
from lastro.stores.contract import CARD, COPY, COPY_OF, HOLDING_OF, SINCE, SINCE_YEAR
from lastro.vault.documents import ChunkFile, text_hash
from lastro.vault.manifest import Edition, Manifest

EDITION = "edition"
# A frontmatter key of one of these names does not reach the payload.
RESERVED = (CARD, COPY, COPY_OF, HOLDING_OF, SINCE, SINCE_YEAR)


class EarlierWording(NamedTuple):
    """An article as a kept version or a struck paragraph has it."""

    # The unit of the chunk that stands in its place, or before it.
    unit: int
    path: tuple[str, ...]
    text: str
    payload: dict[str, Any]


def copy_of(slug: str, edition: Edition) -> Copy:
    return Copy(slug, **edition.model_dump(include=set(Copy._fields)))


def unit_records(file: ChunkFile, units: int) -> list[dict[str, Any]]:
    """What the verify stage recorded of each unit. Nothing, for a body that was edited since."""
    basis = _basis(file)
    records: list[dict[str, Any]] = basis.get("units", [])
    return records if len(records) == units else [{}] * units


def edition_payloads(manifest: Manifest, file: ChunkFile, units: int) -> list[dict[str, Any]]:
    """For each unit. `copy_of` belongs on its first passage alone, so that a look-up reads few points."""
    return [_payload(manifest, _basis(file), record) for record in unit_records(file, units)]


def earlier_wordings(manifest: Manifest, file: ChunkFile) -> Iterator[EarlierWording]:
    basis = _basis(file)
    for record in basis.get("earlier", ()):
        payload = _payload(manifest, basis, record) | {"provision": record["provision"]}
        yield EarlierWording(record["unit"], tuple(record["path"]), record["text"], payload)


def _basis(file: ChunkFile) -> dict[str, Any]:
    annotation = file.entry.annotations.get(EDITION)
    return annotation.basis if annotation and annotation.basis.get("body") == text_hash(file.body) else {}


def _payload(manifest: Manifest, chunk: Mapping[str, Any], unit: Mapping[str, Any]) -> dict[str, Any]:
    payload: dict[str, Any] = {}
    if since := unit.get("since") or chunk.get("since"):
        payload |= {SINCE: since, SINCE_YEAR: int(since[:4])}
    if card := chunk.get("card"):
        payload[CARD] = card
    if cases := unit.get("cases"):
        payload[HOLDING_OF] = cases
    if edition := next((one for one in manifest.editions if one.work == chunk.get("work")), None):
        payload[COPY] = copy_of(manifest.slug, edition).to_json() | unit.get("copy", {})
        keys = [edition.work] * unit.get("opens", False) + [
            f"{edition.work}:{k}" for k in unit.get("keys", ())
        ]
        payload |= {COPY_OF: keys} if keys else {}
    return payload
