"""Makes two ranking sets from court decisions. Both are small, and only compare one system with another.

`headnotes` is made by rule. A headnote (ementa) opens with catchwords in capitals. Its prose is a document,
and the catchwords are its two queries: all of them, and the three middle phrases. Nobody judged the others.

`rulings` has the same headnotes, and excerpts of the decisions. Its queries and their grades, in rulings.tsv,
are model-labelled: by reading every document, with no search run. They name documents by their order here.
"""

import csv
import json
import re
from itertools import cycle
from pathlib import Path

CAPITALS = r"[A-ZÀ-Ý][^a-zß-ÿ]{80,900}?\."
HEADNOTE = re.compile(rf"({CAPITALS}) (?:(?:1|I) ?[.)–-] ?)?(?=[A-ZÀ-Ý](?: ?[a-zß-ÿ]))")
# The citation that closes a quoted headnote, or the judgment that follows the decision's own.
CLOSING = re.compile(r"[(\[][^()]*\b(?:Rel|DJe?|DEJT|julgado)|A ?C ?Ó ?R ?D ?Ã ?O|Vistos,|[A-ZÀ-Ý. ]{60}")
LEAST_PHRASES = 4
PROSE_CHARS = range(200, 3_000)
EXCERPT_CHARS = (1_500, 3_000, 6_000)
GRADES = {"answers": 2, "related": 1}


def headnotes(text):
    """Each headnote's catchwords and prose."""
    for found in HEADNOTE.finditer(text):
        phrases = [phrase for phrase in re.split(r"\. | [-–] ", found[1].rstrip(".")) if len(phrase) > 5]
        closing = CLOSING.search(text, found.end())
        if closing and len(phrases) >= LEAST_PHRASES and closing.start() - found.end() in PROSE_CHARS:
            yield [phrase.lower() for phrase in phrases], text[found.end() : closing.start()].strip()


def excerpts(texts):
    """Whole sentences from the middle of a decision, or from two places in a long one."""
    lengths = cycle(EXCERPT_CHARS)
    for text in (text for text in texts if len(text) >= 8_000):
        for share in (0.35, 0.7) if len(text) > 20_000 else (0.5,):
            start = text.find(". ", int(len(text) * share)) + 2
            yield text[start : text.rfind(". ", start, start + next(lengths)) + 1]


def catchword_queries(catchwords):
    for number, phrases in enumerate(catchwords):
        middle = len(phrases) // 2
        for name, words in (("long", phrases), ("short", phrases[middle - 1 : middle + 2])):
            yield f"{name}{number}", ", ".join(words), {f"d{number}": 1}


def labelled_queries():
    with Path(__file__).with_name("rulings.tsv").open(encoding="utf-8") as lines:
        for number, row in enumerate(csv.DictReader(lines, delimiter="\t", restval="")):
            grades = {id: grade for column, grade in GRADES.items() for id in row[column].split()}
            yield f"q{number}", row["query"], grades


def write_set(name, decisions, out):
    """In BEIR's form."""
    texts = [" ".join(file.read_text(encoding="utf-8").split()) for file in sorted(decisions.glob("*.txt"))]
    distinct = {}
    for phrases, prose in (found for text in texts for found in headnotes(text)):
        distinct.setdefault(re.sub(r"\W", "", prose.lower())[:80], (phrases, prose))
    corpus = {f"d{number}": prose for number, (_, prose) in enumerate(distinct.values())}
    if name == "headnotes":
        queries = list(catchword_queries(phrases for phrases, _ in distinct.values()))
    else:
        corpus |= {f"e{number}": excerpt for number, excerpt in enumerate(excerpts(texts))}
        queries = list(labelled_queries())
    judgements = [f"{query}\t{id}\t{grade}" for query, _, grades in queries for id, grade in grades.items()]
    files = {
        "corpus.jsonl": [json.dumps({"_id": id, "text": text}) for id, text in corpus.items()],
        "queries.jsonl": [json.dumps({"_id": id, "text": text}) for id, text, _ in queries],
        "qrels.tsv": ["query-id\tcorpus-id\tscore", *judgements],
    }
    out.mkdir(parents=True, exist_ok=True)
    for file, lines in files.items():
        (out / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
