"""Times a warm query at 31,500 chunks beside one at 3,150, and measures what quantisation misses.

    python benchmarks/query_scale.py FOLDER [--work DIR]

FOLDER is as for retrieval.py. Two of its sets are embedded, and mixed_store.py makes both stores from them.
The stores take turns, so that a busy machine slows both. Prints Markdown, and exits with 1 if a target is
missed.
"""

import json
import sys
import time
from itertools import islice
from statistics import mean, median
from unittest.mock import patch

from mixed_store import mixed_points, read_units
from paid_runs import conclude
from retrieval import parser_for, python

import lastro
from lastro.embedding import load_encoder
from lastro.search.filters import selection_for
from lastro.settings import load_settings
from lastro.stores import open_store, shard

# The passages of scale.py's 3,150 and 31,500 chunks.
SIZES = (22_747, 227_656)
QUERIES = {"irpf-faq": 60, "oab-2fase": 30}
POINTS_A_LOAD = 2_000
# More than the store answers before it reads its payloads ahead.
WARM_UP = 15
DEPTH = 200
MAX_RATIO = 2
MIN_RECALL = 0.98


def build(folder, work):
    """The two vaults, each of which is only a store. One that is there from the last run is kept."""
    vaults, units = [work / f"mixed-{size}" for size in SIZES], []
    for vault, size in zip(vaults, SIZES, strict=True):
        if vault.exists():
            continue
        units = units or [unit for name in QUERIES for unit in real_units(folder, work, name)]
        points, unfinished = mixed_points(units, size), vault.with_suffix(".unfinished")
        with open_store(load_settings(unfinished)) as store:
            store.create(len(units[0][0].dense))
            while load := list(islice(points, POINTS_A_LOAD)):
                store.upsert(load)
                store.optimize()
        unfinished.rename(vault)
    return vaults


def real_units(folder, work, name):
    vault = work / f"{name}-default"
    python("-m", "lastro", "ingest", folder / name / "corpus.jsonl", "--vault", vault)
    return read_units(vault / ".lastro" / "qdrant" / "lastro" / "shard")


def queries_of(folder, name):
    lines = (folder / name / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines[:: len(lines) // QUERIES[name]][: QUERIES[name]]]


def timed(index, query):
    clock, cpu = time.perf_counter(), time.process_time()
    hits = index.search(query)
    seconds = time.perf_counter() - clock, time.process_time() - cpu
    if len(hits) != 10 or not any({"dense", "citation"} & hit.metadata["why"].keys() for hit in hits):
        sys.exit(f"No hybrid answer for {query!r}.")
    return seconds


def warm(vaults, queries):
    """For each vault, the median seconds on the clock and on the CPU. They take turns at going first."""
    with lastro.Index(vaults[0]) as small, lastro.Index(vaults[1]) as large:
        times = {small: [], large: []}
        for number, query in enumerate(
            [f"prazo do imposto {'anual ' * n}" for n in range(WARM_UP)] + queries
        ):
            for index in (small, large) if number % 2 else (large, small):
                times[index].append(timed(index, query))
    return [[median(column) for column in zip(*side[WARM_UP:], strict=True)] for side in times.values()]


def recalls(store, vectors, among):
    """For each vector, the share of its matches that score as well as the last match of a scan."""
    with patch.object(shard, "EXACT_UP_TO", sys.maxsize):
        scans = [store.nearest(vector, among, DEPTH) for vector in vectors]
    return [
        sum(match.score >= scan[-1].score for match in store.nearest(vector, among, DEPTH)) / len(scan)
        for vector, scan in zip(vectors, scans, strict=True)
    ]


def recall_rows(vault, queries):
    settings = load_settings(vault)
    vectors = [list(map(float, load_encoder(settings.embedding).encode_query(query))) for query in queries]
    with open_store(settings) as store:
        documents = sorted(store.count_by_document())
        for name, filters, asked in (
            ("no filter", {}, vectors),
            ("three quarters of the documents", {"document": documents[len(documents) // 4 :]}, vectors[::4]),
            ("a tenth of them", {"document": documents[::10]}, vectors[::4]),
        ):
            found = recalls(store, asked, selection_for(filters))
            result = f"{mean(found):.3f} (least {min(found):.2f})"
            yield f"Recall at {DEPTH}, {name}", result, f"≥ {MIN_RECALL}", mean(found) >= MIN_RECALL


def main():
    arguments = parser_for(__doc__).parse_args()
    vaults, rows = build(arguments.folder, arguments.work), []
    queries = {name: queries_of(arguments.folder, name) for name in QUERIES}
    print("Medians in ms on the clock, and on the CPU in brackets.\n")
    print("| Queries |", *(f"{size:,} passages |" for size in SIZES), "\n|---|--:|--:|")
    for name, asked in queries.items():
        small, large = sides = warm(vaults, asked)
        print(f"| `{name}` |", *(f"{clock * 1000:.1f} ({cpu * 1000:.1f}) |" for clock, cpu in sides))
        ratio = f"× {large[0] / small[0]:.2f} ({large[1] / small[1]:.2f})"
        rows.append((f"A warm query, `{name}`", ratio, f"≤ × {MAX_RATIO}", large[0] <= MAX_RATIO * small[0]))
    print(flush=True)
    conclude([*rows, *recall_rows(vaults[1], [query for asked in queries.values() for query in asked])])


if __name__ == "__main__":
    main()
