"""Measures how often a lay question finds its article of the CDC, the CC or the CLT among the first hits.

    python benchmarks/lay_questions.py FILE... [--unseen] [--work DIR]

The files are the three codes. The questions are model-labelled, and were written apart from the glossary.
Tune on those of lay_tuning.tsv only. Prints Markdown, and exits with 1 if the target is missed.
"""

import argparse
import json
import sys
from pathlib import Path

from retrieval import python

HERE = Path(__file__).resolve().parent
TOP = 5
TARGET = 0.8
CODES = {"lei-8078": "CDC", "lei-10406": "CC", "decreto-lei-5452": "CLT"}
VARIANTS = {"By default": "", "Without the glossary": "[search]\nglossary = false\n"}


def read_questions(file):
    """Each question with the ids of the articles that answer it."""
    lines = file.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {question: articles.split() for question, articles in rows}


def answered(questions, vault):
    """The questions that have one of their articles among the first hits."""
    queries = vault.with_name("queries.jsonl")
    lines = (json.dumps({"_id": question, "text": question}) + "\n" for question in questions)
    queries.write_text("".join(lines), encoding="utf-8")
    run = python("-m", "lastro", "search", "--vault", vault, "--json", "-k", str(TOP), "--queries", queries)
    return {
        question
        for (question, articles), line in zip(questions.items(), run.splitlines(), strict=True)
        for hit in json.loads(line)["hits"]
        if set(articles) & set(hit["metadata"].get("provision", ()))
    }


def print_row(name, questions, found):
    by_code = [
        [question in found for question, articles in questions.items() if articles[0].startswith(f"{code}:")]
        for code in CODES
    ]
    cells = (f"{sum(marks)} of {len(marks)} |" for marks in by_code)
    print(f"| {name} |", *cells, f"{len(found) / len(questions):.0%} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="the three codes, or their folder")
    parser.add_argument("--unseen", action="store_true", help="ask the questions that nothing was tuned on")
    parser.add_argument("--work", type=Path, default=HERE / ".work" / "lay", help="keeps the vault")
    arguments = parser.parse_args()
    questions = read_questions(HERE / ("lay_unseen.tsv" if arguments.unseen else "lay_tuning.tsv"))
    vault = arguments.work / "vault"
    vault.mkdir(parents=True, exist_ok=True)
    settings = vault / "lastro.toml"
    settings.write_text("", encoding="utf-8")
    python("-m", "lastro", "ingest", *arguments.files, "--vault", vault)
    # Fails without the model, where a hybrid search would go on and be scored on keywords alone.
    python("-m", "lastro", "search", "--vault", vault, "--mode", "dense", "prazo")
    print(f"| The article is in the top {TOP} |", *(f"{name} |" for name in CODES.values()), "All |")
    print("|---|" + "--:|" * (len(CODES) + 1))
    found = {}
    for name, variant in VARIANTS.items():
        settings.write_text(variant, encoding="utf-8")
        found[name] = answered(questions, vault)
        print_row(name, questions, found[name])
    return int(len(found["By default"]) < TARGET * len(questions))


if __name__ == "__main__":
    sys.exit(main())
