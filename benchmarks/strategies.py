"""Compares the chunking strategies on statutes and on text with no structure, and their costs.

    python benchmarks/strategies.py SETS --work DIR [statutes] [unbroken] [cost] [edits]

SETS holds `irpf-faq` and `taxqa-statutes`. Embedding a whole set for each strategy would take long, so each
case is a stated subset. DIR keeps the vectors, the subsets and each case's HTML report.
"""

import argparse
import json
import random
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path

from lastro.chunking import STRATEGIES, chunk_text, passages_of
from lastro.embedding import load_encoder, load_tokenizer
from lastro.embedding.dense import texts_to_embed
from lastro.evaluation.retrieval.comparison import Plan, evaluate
from lastro.evaluation.retrieval.page import write_page
from lastro.evaluation.retrieval.trials import Asking
from lastro.reading.plain import from_plain
from lastro.settings import ChunkingSettings, load_settings

SEED = 0
STATUTE_CHARS = 600_000
ANSWERS = 240
ANSWERS_A_FILE = 40
COST_CHARS = 60_000
EDITS = 100
OTHERS = ["sentence", "fixed", "semantic"]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")


def statutes(sets, folder):
    """The statutes that are cited most for their length, and the questions that cite no other."""
    source = sets / "taxqa-statutes"
    spans = read_lines(source / "spans.jsonl")
    cited = Counter(span["document"] for span in spans)
    chars = {name: len((source / "documents" / name).read_text(encoding="utf-8")) for name in cited}
    kept = []
    for name in sorted(cited, key=lambda name: (chars[name] / cited[name], name)):
        if sum(chars[each] for each in [*kept, name]) <= STATUTE_CHARS:
            kept.append(name)
            shutil.copy(source / "documents" / name, folder / "documents")
    needed = defaultdict(set)
    for span in spans:
        needed[span["query_id"]].add(span["document"])
    write_lines(folder / "spans.jsonl", [span for span in spans if needed[span["query_id"]] <= set(kept)])
    shutil.copy(source / "queries.jsonl", folder)
    return [(Plan(OTHERS), Asking())]


def answers(sets):
    """A seeded draw, in the order of the book that they come from, so that neighbours are on like matters."""
    records = read_lines(sets / "irpf-faq" / "corpus.jsonl")
    drawn = sorted(random.Random(SEED).sample(range(len(records)), ANSWERS))
    return [records[number] for number in drawn]


def unbroken(sets, folder):
    """The answers run together, with nothing to show where one ends. Each question expects its own."""
    rows = (sets / "irpf-faq" / "qrels.tsv").read_text(encoding="utf-8").splitlines()[1:]
    question_of = {answer: question for question, answer, _ in map(str.split, rows)}
    texts, spans = defaultdict(str), []
    for number, record in enumerate(answers(sets)):
        name, body = f"parte-{number // ANSWERS_A_FILE + 1}.txt", from_plain(record["text"]).body
        place = {"document": name, "start": len(texts[name]), "end": len(texts[name]) + len(body)}
        spans.append({"query_id": question_of[record["_id"]], **place})
        texts[name] += f"{body}\n\n"
    for name, text in texts.items():
        (folder / "documents" / name).write_bytes(text.encode())
    write_lines(folder / "spans.jsonl", spans)
    shutil.copy(sets / "irpf-faq" / "queries.jsonl", folder)
    return [(Plan(["structural", *OTHERS]), Asking()), (Plan(["sentence"], [250, 500]), Asking())]


def compare(case, sets, work):
    folder = work / case.__name__
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "documents").mkdir(parents=True)
    for number, (plan, asking) in enumerate(case(sets, folder), 1):
        findings = evaluate(load_settings(work / "vault"), folder, plan, asking)
        write_page(findings, work / f"{case.__name__}-{number}.html")
        print(f"\n{case.__name__}: {findings.questions} questions, by {findings.metric}", *findings.errors)
        for result in findings.variants:
            figures = "  ".join(f"{name} {value}" for name, value in result.metrics.items())
            gain = result.against_current.signed if result.against_current else ""
            print(f"{result.name:<16} {result.chunks:>4} chunks  {figures}  {gain}", flush=True)


def cost(sets, work):
    """CPU seconds to cut one text, and to embed its passages, with no cache."""
    body = "\n\n".join(from_plain(record["text"]).body for record in answers(sets))[:COST_CHARS]
    embedding = load_settings(work / "vault").embedding
    encoder, tokenizer = load_encoder(embedding), load_tokenizer(embedding)
    print(f"\ncost: CPU seconds for {len(body):,} characters")
    for strategy in STRATEGIES:
        settings = ChunkingSettings(strategy=strategy)
        chunk_text(body[:2_000], settings, encoder.encode)  # imports
        began = time.process_time()
        chunks = chunk_text(body, settings, encoder.encode)
        cut = time.process_time()
        passages = [
            p for chunk in chunks for p in passages_of(chunk.text, chunk.units, "IRPF", tokenizer, settings)
        ]
        encoder.encode(list(dict.fromkeys(texts_to_embed(passages))))
        embedded = time.process_time()
        print(f"{strategy:<11} cut {cut - began:6.3f}  embed {embedded - cut:5.2f}  {len(passages)} passages")


def edits(sets, work):
    """How many chunks are new, and so paid for again, after one paragraph is inserted in unbroken text."""
    text = "\n\n".join(from_plain(record["text"]).body for record in answers(sets))
    paragraphs, other = text[:COST_CHARS].split("\n\n"), text[COST_CHARS:].split("\n\n")
    print(f"\nedits: new chunks after each of {EDITS} insertions")
    for strategy in ("auto", "sentence", "fixed"):
        settings, rng, changed = ChunkingSettings(strategy=strategy), random.Random(SEED), []
        before = {chunk.text for chunk in chunk_text("\n\n".join(paragraphs), settings)}
        for place in rng.sample(range(len(paragraphs)), EDITS):
            edited = "\n\n".join([*paragraphs[:place], rng.choice(other), *paragraphs[place:]])
            changed.append(len({chunk.text for chunk in chunk_text(edited, settings)} - before))
        print(f"{strategy:<11} mean {sum(changed) / EDITS:.1f}  most {max(changed)}  of {len(before)}")


def main():
    cases = {case.__name__: case for case in (statutes, unbroken)}
    counts = {"cost": cost, "edits": edits}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("cases", nargs="*", default=[*cases, *counts])
    arguments = parser.parse_intermixed_args()
    for name in arguments.cases:
        if name in counts:
            counts[name](arguments.sets, arguments.work)
        else:
            compare(cases[name], arguments.sets, arguments.work)


if __name__ == "__main__":
    main()
