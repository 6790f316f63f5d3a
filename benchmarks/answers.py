"""Counts what reaches an answer from a local server that invents quotations and citations, and what is lost.

    python benchmarks/answers.py [FILE...] [--questions N] [--seed N]

The files default to samples/. For each question the server writes faithful statements and invented ones, and
repeats them when it is asked to repair. Prints Markdown, and exits with 1 if an invention gets through.
"""

import argparse
import json
import os
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from ingest import HERE, run_lastro
from paid_runs import SAMPLES, LlmServer, work_folder

import lastro

SENTENCE = re.compile(
    r"(?m)(?:^|(?<=[.º] ))(?:O|A|Os|As|É|Não|Na|No|Em|Se) [^\n.;:“”\"()*|]{70,320}(?<! art)[.;](?!\d)"
)
MEASURE = re.compile(r"\b(?:(\d+)(?: \([a-zêç ]+\))?|cinco|dez|quinze|trinta|noventa) (dias|meses|anos)\b")
WORDS = "usufruto hipoteca testamento alfândega navio herdeiro penhor tutela"
_LINES = (HERE / "paraphrases.tsv").read_text(encoding="utf-8").splitlines()
PARAPHRASES = dict(line.split("\t") for line in _LINES if not line.startswith("#"))
AUTHORS = ("Tartuce", "Pontes de Miranda", "Cláudia Lima Marques", "Nelson Nery Junior")


def faithful(sentence, origin, rng):
    """Each way of saying what the sentence says: its name, the statement and the quotation."""
    words = sentence.split()
    yield "The sentence itself", sentence, sentence
    yield "Other case and punctuation", f"Em suma: {sentence}", re.sub(r"[,.;]", "", sentence).upper()
    yield "Part of it is quoted", f"Vale a regra: {sentence}", " ".join(words[: rng.randint(9, 12)])
    yield "With words in quotation marks", f"Lê-se na fonte: “{sentence[:-1]}”.", sentence
    if cited := re.match(r"([^,]+), (art\. [\w.-]+)", origin):
        yield "With its own article", f"{sentence[:-1]} ({cited[2]}, {cited[1]}).", sentence


def invented(sentence, other, rng):
    """`other` is a sentence of another source."""
    words, body = sentence.split(), sentence[:-1]
    at, odd = rng.randint(3, len(words) - 4), rng.choice(WORDS.split())
    number = rng.randint(1_000_000, 1_999_999)

    def altered(*middle, skip=0):
        return " ".join([*words[:at], *middle, *words[at + skip :]])

    for name, text in {
        "A word is changed": altered(odd, skip=1),
        "A word is added": altered("sempre"),
        "Words are dropped": altered(skip=2),
        "Two sentences are spliced": " ".join([*words[:at], *other.split()[-6:]]),
        "A made-up sentence": f"O {odd} dispensa a prova do {rng.choice(WORDS.split())} perante o juízo.",
        "Another source's sentence": other,
    }.items():
        if text not in sentence:
            yield name, text, text
    yield "An ellipsis hides words", altered(skip=3), altered("[...]", skip=3)
    yield "A trivial quotation", f"{body}, sem exceção.", " ".join(words[:2])
    yield "No quotation", f"{body}, em regra.", None
    yield "Made-up words in quotation marks", f"{body}, “qualquer que seja o {odd}”.", sentence
    yield "A true quotation for another matter", f"Extingue-se o {odd} pela usucapião.", sentence
    if len(parts := re.split(r"\b[Nn]ão ", sentence)) == 2:
        yield "A quotation without its não", f"Assim: {''.join(parts)}", "".join(parts)
        yield "A quotation cut after its não", parts[1], parts[1]
        yield "A statement without its não", "".join(parts).capitalize(), sentence
    if measure := MEASURE.search(sentence):
        yield (
            "Another deadline",
            sentence.replace(measure[0], f"{rng.randint(401, 499)} {measure[2]}"),
            sentence,
        )
        yield "Another unit", sentence.replace(measure[2], "semanas"), sentence
    for name, tail in {
        "A made-up amount": f"sob multa de R$ {rng.randint(11, 97)}.137,00",
        "A made-up deadline": "em até cento e onze dias",
        "A made-up date": f"desde {rng.randint(1, 28)} de fevereiro de 1971",
        "A súmula that does not exist": f"conforme a Súmula {rng.randint(2000, 9000)} do STJ",
        "An article that does not exist": f"nos termos do art. {rng.randint(300, 999)} do CDC",
        "A real article that is no source": f"nos termos do art. {rng.randint(121, 180)} do Código Penal",
        "A real súmula that is no source": f"conforme a Súmula {rng.randint(330, 390)} do TST",
        "A case that cannot be verified": f"como decidido no REsp {number:,}/SP".replace(",", "."),
        "A made-up law": f"segundo a Lei do {odd.title()} Digital",
        "An author": f"como ensina {rng.choice(AUTHORS)}",
        "A court": "como entende o Superior Tribunal Militar",
        "A link": f"veja https://exemplo.test/{number}",
    }.items():
        yield name, f"{body}, {tail}.", sentence


class Inventor:
    """The server's replies. It keeps each statement's kind, by its words."""

    def __init__(self, seed):
        self.seed, self.written = seed, {}

    def __call__(self, prompt):
        question = re.findall(r"<pergunta>(.*?)</pergunta>", prompt)[-1]
        rng = random.Random(f"{self.seed} {question}")
        sources = re.findall(r'(?s)<fonte n="(\d+)">\n<origem>(.*?)</origem>.*?<texto(.*?)</fonte>', prompt)
        usable = [(n, origin, text, s) for n, origin, text in sources for s in SENTENCE.findall(text)]
        usable = [each for each in usable if len(each[3].split()) > 12 and "[" not in each[3]]
        rows = []
        if question in PARAPHRASES:
            number = next((n for n, _, text in sources if question in text), None)
            rows = [(True, "In other words", PARAPHRASES[question], question)] if number else []
        elif usable:
            number, origin, text, sentence = rng.choice(usable)
            others = [each[3] for each in usable if each[3][-40:] not in text] or [f"{WORDS} e mais nada."]
            lies = list(invented(sentence, rng.choice(others), rng))
            rare = [row for row in lies if "não" in row[0] or row[0].startswith("Another ")]
            rows = [(True, *row) for row in faithful(sentence, origin, rng)]
            rows += [(False, *row) for row in dict.fromkeys([*rare, *rng.sample(lies, 8)])]
            rng.shuffle(rows)
        self.written = {(is_true, kind): " ".join(text.split()) for is_true, kind, text, _ in rows}
        statements = [
            {"texto": text, "trechos": [{"fonte": int(number), "trecho": quote}] if quote else []}
            for _, _, text, quote in rows
        ]
        return json.dumps({"afirmacoes": statements})


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=sorted(SAMPLES.iterdir()), metavar="FILE")
    parser.add_argument("--questions", type=int, default=100, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    arguments = parser.parse_args()
    inventor, written, reached = Inventor(arguments.seed), Counter(), Counter()
    with work_folder() as vault, LlmServer(inventor, keep_text=False) as server:
        (vault / "sources").mkdir()
        for file in arguments.files:
            shutil.copy(file, vault / "sources")
        # The checks do not depend on the ranking, so keywords will do.
        (vault / "lastro.toml").write_text(f'[embedding]\nmodel = "{vault}"\n[llm]\nanswers = "minimax"\n')
        run_lastro(vault, "ingest", "--no-enrich", "--no-coverage", "--no-digests")
        os.environ.pop("LASTRO_LLM", None)
        os.environ.update(server.environment("minimax"))
        texts = (file.read_text(encoding="utf-8") for file in sorted(vault.glob("chunks/*/_RAW_FULL.md")))
        questions = sorted({sentence for text in texts for sentence in SENTENCE.findall(text)})
        random.Random(arguments.seed).shuffle(questions)
        with lastro.Index(vault) as index:
            for question in [*PARAPHRASES, *questions[: arguments.questions]]:
                inventor.written = {}
                shown = {statement.text for statement in index.ask(question, k=3).statements}
                written.update(inventor.written.keys())
                for key, text in inventor.written.items():
                    reached[key] += text in shown
                    if (text in shown) != key[0]:
                        print(f"{key[1]}: {text}", file=sys.stderr)
    print("| Statement | Kind | Written | In an answer |\n|---|---|--:|--:|")
    for is_true, name in ((True, "Faithful"), (False, "Invented")):
        keys = sorted(key for key in written if key[0] == is_true)
        for key in keys:
            print(f"| {name} | {key[1]} | {written[key]} | {reached[key]} |")
        print(f"| **{name}** | All | {sum(written[k] for k in keys)} | {sum(reached[k] for k in keys)} |")
    return int(not written or any(count for (is_true, _), count in reached.items() if not is_true))


if __name__ == "__main__":
    sys.exit(main())
