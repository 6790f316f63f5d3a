"""Measures retrieval on labelled sets, through the command line and with the sets' own scorer.

    python benchmarks/retrieval.py FOLDER [--work DIR] [--only SET]... [--variant NAME]... [--ablation]

FOLDER holds `score.py`, `irpf-faq/`, `taxqa-statutes/`, `oab-2fase/` and `lener-br/`. Prints a Markdown
table, and exits with 1 if a target is missed. Each figure is followed by that of the held-out half: every
second question, from the second, on which no weight was tuned.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from decision_sets import write_set


@dataclass(frozen=True)
class LabelledSet:
    name: str
    documents: str
    search_options: tuple[str, ...]
    measure: str
    figure: str
    targets: dict[str, float] = field(default_factory=dict)  # by variant


@dataclass(frozen=True)
class Variant:
    options: tuple[str, ...] = ()
    settings: str = ""
    vault: str = "default"  # variants that index the same text share one


SETS = (
    LabelledSet(
        "irpf-faq", "corpus.jsonl", ("-k", "10"), "ranking", "ndcg@10", {"default": 0.75, "rerank": 0.78}
    ),
    LabelledSet(
        "taxqa-statutes",
        "documents",
        ("-k", "50", "--max-chars", "10000"),
        "context",
        "context_recall",
        {"default": 0.54},
    ),
    LabelledSet("oab-2fase", "corpus.jsonl", ("-k", "10"), "ranking", "ndcg@10", {"default": 0.52}),
    LabelledSet("headnotes", "corpus.jsonl", ("-k", "10"), "ranking", "ndcg@10"),
    LabelledSet("rulings", "corpus.jsonl", ("-k", "10"), "ranking", "ndcg@10"),
)
VARIANTS = {
    "default": Variant(),
    "rerank": Variant(("--rerank",)),
    "keyword": Variant(("--mode", "keyword")),
    "dense": Variant(("--mode", "dense")),
    "no-glossary": Variant(settings="[search]\nglossary = false\n"),
    "no-parent-child": Variant(settings="[chunking]\nparent_child = false\n"),
    "no-prefix": Variant(settings="[chunking]\nprefix = false\n", vault="no-prefix"),
}


def python(*arguments: str | Path) -> bytes:
    """The program's output. Its progress and its errors go to the terminal."""
    # The embedded store, and no key: these documents must not reach a server in use, or be paid for.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("QDRANT_URL", "NEO4J_URI", "LASTRO_LLM") and not name.endswith("_API_KEY")
    }
    done = subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode:
        sys.exit(f"python {' '.join(map(str, arguments))} exited with {done.returncode}.")
    return done.stdout


def labels_of(labelled: LabelledSet, folder: Path, work: Path) -> Path:
    if labelled.name not in ("headnotes", "rulings"):
        return folder / labelled.name
    write_set(labelled.name, folder / "lener-br" / "documents", work / labelled.name)
    return work / labelled.name


def ingested(labelled: LabelledSet, labels: Path, work: Path, name: str) -> Path:
    """The vault of a set, with a variant's settings."""
    variant = VARIANTS[name]
    vault = work / f"{labelled.name}-{variant.vault}"
    vault.mkdir(parents=True, exist_ok=True)
    (vault / "lastro.toml").write_text(variant.settings, encoding="utf-8")
    python("-m", "lastro", "ingest", labels / labelled.documents, "--vault", vault)
    return vault


def run_lastro(labelled: LabelledSet, labels: Path, work: Path, name: str) -> Path:
    """The file of hits."""
    variant = VARIANTS[name]
    vault, run = ingested(labelled, labels, work, name), work / f"{labelled.name}-{name}.jsonl"
    search = ("-m", "lastro", "search", "--vault", vault, "--json")
    # Fails without the model, where a hybrid search would go on and be scored on keywords alone.
    python(*search, "--mode", "dense", "imposto")
    run.write_bytes(
        python(*search, "--queries", labels / "queries.jsonl", *labelled.search_options, *variant.options)
    )
    return run


def scored(labelled: LabelledSet, folder: Path, labels: Path, run: Path) -> tuple[float, float]:
    """The figure of all the questions, and of the held-out half."""
    with tempfile.TemporaryDirectory() as scratch:
        whole, half = (
            json.loads(python(folder / "score.py", labelled.measure, where, run))[labelled.figure]
            for where in (labels, held_out(labels, Path(scratch)))
        )
    return whole, half


def held_out(labels: Path, copy: Path) -> Path:
    """A copy of the set that has the labels of those questions alone."""
    queries = (labels / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    kept = {json.loads(line)["_id"] for line in queries[1::2]} | {"query-id"}
    if (labels / "qrels.tsv").is_file():
        name, query_of = "qrels.tsv", lambda line: line.partition("\t")[0]
    else:
        name, query_of = "spans.jsonl", lambda line: json.loads(line)["query_id"]
        shutil.copytree(labels / "documents", copy / "documents")
    lines = (labels / name).read_text(encoding="utf-8").splitlines(keepends=True)
    (copy / name).write_text("".join(line for line in lines if query_of(line) in kept), encoding="utf-8")
    return copy


def print_heading(sets: list[LabelledSet]) -> None:
    print("| |", *(f"`{labelled.name}`, {labelled.figure} |" for labelled in sets))
    print("|---|" + "--:|" * len(sets))


def print_row(name: str, figures: list[tuple[float, float]]) -> None:
    print(f"| {name} |", *(f"{whole:.3f} ({half:.3f}) |" for whole, half in figures), flush=True)


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=_with_scorer, help="the labelled sets and their scorer")
    work = Path(__file__).resolve().parent / ".work" / "retrieval"
    parser.add_argument("--work", type=Path, default=work, help="keeps vaults and vectors for the next run")
    parser.add_argument("--only", action="append", choices=[labelled.name for labelled in SETS])
    return parser


def _with_scorer(name: str) -> Path:
    if not Path(name, "score.py").is_file():
        raise argparse.ArgumentTypeError(f"{name} has no score.py. Name the folder of the labelled sets.")
    return Path(name)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--variant", action="append", choices=VARIANTS, help="(default: default)")
    parser.add_argument("--ablation", action="store_true", help="every variant")
    arguments = parser.parse_args()
    folder, work = arguments.folder, arguments.work
    sets = [labelled for labelled in SETS if labelled.name in (arguments.only or [labelled.name])]
    missed = []
    print_heading(sets)
    for name in VARIANTS if arguments.ablation else arguments.variant or ["default"]:
        figures = []
        for labelled in sets:
            labels = labels_of(labelled, folder, work)
            figures.append(scored(labelled, folder, labels, run_lastro(labelled, labels, work, name)))
            if figures[-1][0] < (target := labelled.targets.get(name, 0)):
                missed.append(f"{labelled.name}, {name}: below {target}")
        print_row(name, figures)
    for miss in missed:
        print(miss, file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
