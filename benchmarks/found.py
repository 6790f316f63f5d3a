"""Measures `found`, by asking each labelled set's questions of its own documents and of the other sets'.

    python benchmarks/found.py FOLDER [--work DIR] [--fit]

FOLDER and the work folder are as for retrieval.py, whose vaults it shares. `--fit` prints the rule's weights
instead, from the tuning half of two sets and their documents. `taxqa-statutes` has no part in them.
Prints Markdown, and exits with 1 if a target is missed.
"""

import json
import sys
from collections import Counter
from unittest.mock import patch

import numpy as np
from retrieval import SETS, ingested, labels_of, parser_for

import lastro
from lastro.search import found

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


def fit(questions, vaults):
    """A logistic regression in which each pairing of questions and documents weighs the same."""
    rows, own, weights = [], [], []
    signs_of = found.signs_of
    with patch.object(found, "signs_of", lambda *given: rows.append(signs_of(*given)) or rows[-1]):
        for held in NAMES[:2]:
            with lastro.Index(vaults[held]) as index:
                for asked in NAMES[:2]:
                    before = len(rows)
                    for text in questions[asked][::2]:
                        index.search(text, k=3)
                    count = len(rows) - before
                    own += [asked == held] * count
                    weights += [1 / count] * count
    for name, unused in (("WEIGHTS", ()), ("WEIGHTS_WITHOUT_DENSE", ("meaning",))):
        signs = np.array(rows) * [field not in unused for field in found.Signs._fields]
        print(name, "=", found.Signs(*_regression(signs, np.array(own), np.array(weights)).round(2).tolist()))
    return 0


def _regression(signs, labels, weights):
    """By Newton's method."""
    coefficients = np.zeros(signs.shape[1])
    ridge = 1e-4 * np.eye(len(coefficients))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-signs @ coefficients))
        slope = signs.T @ (weights * (labels - chances)) - ridge @ coefficients
        coefficients += np.linalg.solve(
            (signs.T * (weights * chances * (1 - chances))) @ signs + ridge, slope
        )
    return coefficients


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--fit", action="store_true", help="print the weights that fit two of the sets")
    arguments = parser.parse_args()
    labels = {one: labels_of(one, arguments.folder, arguments.work) for one in SETS if one.name in NAMES}
    questions = {one.name: questions_of(folder) for one, folder in labels.items()}
    vaults = {one.name: ingested(one, folder, arguments.work, "default") for one, folder in labels.items()}
    return (fit if arguments.fit else measure)(questions, vaults)


if __name__ == "__main__":
    sys.exit(main())
