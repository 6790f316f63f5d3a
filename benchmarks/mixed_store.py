"""Fills a store of any size from the points of a real vault, without embedding anything.

Each unit is a mixture of two real ones that lie near each other in the vault. Its passages join the first
half of a passage of one to the second half of a passage of the other, and have the keyword vectors of that
text. They share one dense vector: the two real ones added about the mean of their neighbourhood, and scaled
so that the mixtures are as spread about that mean as the real vectors are.
"""

import random
import uuid
from itertools import cycle, groupby

import numpy as np
import qdrant_edge as edge

from lastro.embedding.keywords import passage_keywords
from lastro.model import Passage, Point, Unit
from lastro.stores.shard import point_of

# Units on either side, among which a unit's partner is drawn.
NEIGHBOURS = 50


def read_units(shard_folder):
    """The points of each unit, in the order of the files and of their text."""
    shard = edge.EdgeShard.load(str(shard_folder))
    request = edge.ScrollRequest(None, shard.info().points_count, None, True, ["dense"])
    points = [point_of(record) for record in shard.scroll(request)[0]]
    shard.close()

    def place(point):
        payload = point.payload
        return payload["source"], payload["document"], payload["start"], payload["first_point"]

    points.sort(key=lambda point: (place(point), point.payload["passage_start"]))
    return [list(unit) for _, unit in groupby(points, place)]


def mixed_points(units, passages):
    """About so many points. Each file keeps its share, and is gone through as often as that takes."""
    chance, vectors = random.Random(0), np.array([unit[0].dense for unit in units])
    times, owed = passages / sum(map(len, units)), 0
    for _, numbers in groupby(range(len(units)), lambda number: units[number][0].payload["source"]):
        numbers = list(numbers)
        owed += times * sum(len(units[number]) for number in numbers)
        for count, number in enumerate(cycle(numbers)):
            if owed <= 0:
                break
            near = range(max(0, number - NEIGHBOURS), min(len(units), number + NEIGHBOURS + 1))
            other = chance.choice([one for one in near if one != number])
            mean = vectors[near].mean(axis=0)
            dense = mean + (vectors[number] + vectors[other] - 2 * mean) / 2**0.5
            yield from _mixed(units[number], units[other], dense.tolist(), count // len(numbers))
            owed -= len(units[number])


def _mixed(unit, other, dense, edition):
    texts = []
    for first, second in zip(unit, cycle(other)):
        head, tail = first.payload["passage"].split(), second.payload["passage"].split()
        texts.append(" ".join(head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]))
    whole, start = "\n\n".join(texts), 0
    ids = [str(uuid.uuid5(uuid.UUID(point.id), str(edition))) for point in unit]
    for id, text, point in zip(ids, texts, unit, strict=True):
        real = point.payload
        passage = Passage(text, start, start + len(text), real["prefix"], Unit(0, len(whole), ()))
        payload = real | {name: f"{real[name]}-{edition}" for name in ("document", "chunk_id")}
        payload |= {"passage": text, "text": whole, "end": real["start"] + len(whole)}
        payload |= {"passage_start": start, "first_point": ids[0]}
        yield Point(id, dense, passage_keywords(passage, whole), payload)
        start = passage.end + 2
