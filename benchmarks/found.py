"""Measures `found`, by asking each labelled set's questions of its own documents and of the other sets'.

    python benchmarks/found.py FOLDER [--work DIR]

FOLDER and the work folder are as for retrieval.py, whose vaults it shares.
Prints Markdown, and exits with 1 if a target is missed.
"""

import json
import sys
from collections import defaultdict

from retrieval import SETS, ingested, labels_of, parser_for

import lastro

NAMES = ("irpf-faq", "oab-2fase", "taxqa-statutes")
# The second's questions are among the first's, and its statutes are what the first's answers rest on.
ONE_SUBJECT = {"irpf-faq", "taxqa-statutes"}
LEAST_NOT_YES, MOST_NO = 0.85, 0.05


def questions_of(labels):
    """Each question's text, with the ids of its answers. Those of `oab-2fase` are the ids of articles."""
    answers = defaultdict(list)
    if (labels / "qrels.tsv").is_file():
        for query, answer, _ in map(str.split, (labels / "qrels.tsv").read_text("utf-8").splitlines()):
            answers[query].append(answer)
    queries = map(json.loads, (labels / "queries.jsonl").read_text("utf-8").splitlines())
    return [(query["text"], answers[query["_id"]]) for query in queries]


def print_row(asked, held, verdicts):
    """Returns the shares of `yes` and of `no`."""
    yes, doubtful, no = (verdicts.count(name) / len(verdicts) for name in ("yes", "doubtful", "no"))
    print(f"| {asked} | `{held}` | {len(verdicts)} | {yes:.0%} | {doubtful:.0%} | {no:.0%} |", flush=True)
    return yes, no


def measure(questions, vaults):
    missed = False
    print("| Questions | Documents | Asked | `yes` | `doubtful` | `no` |\n|---|---|--:|--:|--:|--:|")
    for held, vault in vaults.items():
        with lastro.Index(vault) as index:
            provisions = index.facets(["provision"], limit=10**6)["provision"].keys()
            for asked, labelled in questions.items():
                verdicts = [(index.search(text, k=3).found, answers) for text, answers in labelled]
                yes, no = print_row(f"`{asked}`", held, [found for found, _ in verdicts])
                lacked = [found for found, answers in verdicts if provisions.isdisjoint(answers)]
                if asked != held and len(lacked) < len(verdicts):
                    yes, no = print_row("Those whose articles the documents lack", held, lacked)
                if asked == held:
                    missed |= no > MOST_NO
                elif {asked, held} != ONE_SUBJECT:
                    missed |= 1 - yes < LEAST_NOT_YES
    return int(missed)


def main():
    arguments = parser_for(__doc__).parse_args()
    questions, vaults = {}, {}
    for one in (one for one in SETS if one.name in NAMES):
        labels = labels_of(one, arguments.folder, arguments.work)
        questions[one.name] = questions_of(labels)
        vaults[one.name] = ingested(one, labels, arguments.work, "default")
    return measure(questions, vaults)


if __name__ == "__main__":
    sys.exit(main())
