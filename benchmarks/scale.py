"""Measures how the everyday commands grow from a usual vault to one ten times its size.

    .venv/bin/python benchmarks/scale.py [--chunks N]

The books are made up, and their vectors are random: embedding costs the same for each passage, and ingest.py
measures it. Prints Markdown, and exits with 1 if a command's time outgrows the vault, or its heap grows.
"""

import argparse
import json

from enrichment import build_vault
from ingest import run_lastro, say
from paid_runs import conclude, work_folder

TIMES = 10
CHUNK_CHARACTERS = 2_400
# Over what linear growth would give.
SLACK = 1.3
FLAT = 1.3


def commands_on(vault, chunks):
    say(f"{chunks:,} chunks")
    return {
        "`ingest`": build_vault(vault, chunks, CHUNK_CHARACTERS),
        "`ingest` again": run_lastro(vault, "ingest"),
        "`status`": run_lastro(vault, "status"),
        "`search`, cold": run_lastro(vault, "search", "multa por atraso na entrega do imóvel"),
        "`check`": run_lastro(vault, "check", "--json"),
    }


def print_runs(runs):
    found = json.loads(runs["`check`"].output)
    print(f"{found['chunks']:,} chunks, {found['points']:,} passages:\n")
    print("| Command | Wall, s | CPU, s | Heap, MB | With mapped files, MB |\n|---|--:|--:|--:|--:|")
    for name, run in runs.items():
        memory = f"{run.peak_heap_bytes / 1e6:,.0f} | {run.peak_bytes / 1e6:,.0f}"
        print(f"| {name} | {run.seconds:.1f} | {run.cpu_seconds:.1f} | {memory} |")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chunks", type=int, default=3_150, help="of the smaller vault")
    chunks = parser.parse_args().chunks
    with work_folder() as work:
        print_runs(small := commands_on(work / "small", chunks))
        print_runs(large := commands_on(work / "large", chunks * TIMES))
    growth = {name: large[name].cpu_seconds / small[name].cpu_seconds for name in small}
    heap = {name: large[name].peak_heap_bytes / small[name].peak_heap_bytes for name in small}
    measures = (("CPU time", growth, TIMES * SLACK), ("Heap", heap, FLAT))
    conclude(
        [
            (f"{measure} of {name}", f"× {x:.1f}", f"≤ × {most:g}", x <= most)
            for measure, ratios, most in measures
            for name, x in ratios.items()
        ]
    )


if __name__ == "__main__":
    main()
