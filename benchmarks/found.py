"""Measures `found`, by asking each labelled set's questions of its own documents and of the other sets'.

    python benchmarks/found.py FOLDER [--work DIR]

FOLDER and the work folder are as for retrieval.py, whose vaults it shares.
Prints Markdown, and exits with 1 if a target is missed.
"""

import json
import sys
from collections import Counter

from retrieval import SETS, ingested, labels_of, parser_for

import lastro

NAMES = ("irpf-faq", "oab-2fase", "taxqa-statutes")
# The second's questions are among the first's, and its statutes are what the first's answers rest on.
ONE_SUBJECT = {"irpf-faq", "taxqa-statutes"}
LEAST_NOT_YES, MOST_NO = 0.85, 0.05


def questions_of(labels):
    return [json.loads(line)["text"] for line in (labels / "queries.jsonl").read_text("utf-8").splitlines()]


def measure(questions, vaults):
    missed = False
    print("| Questions | Documents | `yes` | `doubtful` | `no` |\n|---|---|--:|--:|--:|")
    for held, vault in vaults.items():
        with lastro.Index(vault) as index:
            for asked, texts in questions.items():
                counts = Counter(index.search(text, k=3).found for text in texts)
                yes, doubtful, no = (counts[name] / len(texts) for name in ("yes", "doubtful", "no"))
                print(f"| `{asked}` | `{held}` | {yes:.0%} | {doubtful:.0%} | {no:.0%} |", flush=True)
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
