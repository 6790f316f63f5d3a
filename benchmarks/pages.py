"""Measures the Library, Search and Review pages on a large vault, beside the same pages on samples/.

    .venv/bin/python benchmarks/pages.py [--chunk-characters N] [--keep FOLDER]

The large vault's documents are made up, and their vectors are random. A page's time is the server's CPU time,
with the requests that the page's script makes as it loads. Prints Markdown, and exits with 1 if a page takes
more than three times as long on the large vault.
"""

import argparse
import random
import shutil
import statistics
import sys
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path

from enrichment import CHUNKS_A_BOOK, SHORT_CHUNK, WITH_RANDOM_VECTORS
from ingest import ENVIRONMENT, run_lastro, say
from measuring import measure
from paid_runs import SAMPLES, conclude, sentences_of, work_folder
from starlette.testclient import TestClient

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.web.visitors import Page, correction, data_of

DOCUMENTS, CHUNKS, BOOKS, CLIENTS = 2_000, 31_500, 10, 40
# One chunk in so many has a citation for Review to list.
FLAGGED = 25
FAULTS = ("Aplica-se a Súmula 9999/STJ.", "Cabem embargos pelo art. 535 do CPC/73.")
PAGES = {"Library": "/", "Search": "/search?q={}", "Review": "/review"}
QUERIES = (
    "multa por devolver o imóvel",
    "redução da cláusula penal",
    "reajuste do aluguel",
    "boa-fé objetiva",
    "quem paga as benfeitorias",
)
MOST = 3
# The pages trust no cache of files that changed within the last second.
SETTLING_SECONDS = 1.5


def build_large(vault, characters):
    """A few books, and many short documents in the clients' folders. Each section is one chunk."""
    sentences, chance = sentences_of([]), random.Random(0)
    each, spare = divmod(CHUNKS - BOOKS * CHUNKS_A_BOOK, DOCUMENTS - BOOKS)
    sizes = [CHUNKS_A_BOOK] * BOOKS + [each + (n < spare) for n in range(DOCUMENTS - BOOKS)]
    for number, size in enumerate(sizes, 1):
        name, folder = (
            ("Tratado", "livros") if number <= BOOKS else ("Parecer", f"cliente-{number % CLIENTS}")
        )
        lines = [f"# {name} {number}"]
        for section in range(size):
            body = chance.choice(FAULTS) if chance.randrange(FLAGGED) == 0 else ""
            while len(body) < characters:
                body += " " + chance.choice(sentences)
            lines += [f"## Tema {section + 1}", body[:characters].strip() + "."]
        path = vault / "sources" / folder / f"{name.lower()}-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(lines), encoding="utf-8")
    (vault / "lastro.toml").write_text(f"[chunking]\nchunk_tokens = {characters // 3}\n")
    measure([sys.executable, "-c", WITH_RANDOM_VECTORS, "ingest", "--vault", vault], ENVIRONMENT)


def build_small(vault):
    shutil.copytree(SAMPLES, vault / "sources")
    run_lastro(vault, "ingest")


class Server:
    """Each vault's is in a process of its own, so that both start cold."""

    client = None

    @classmethod
    def start(cls, vault):
        """As `lastro serve` does. Gives the time that its reading ahead took."""
        app = standalone_app(load_settings(vault))
        cls.client, start = TestClient(app, "http://localhost").__enter__(), time.process_time()
        app.state.site.read_ahead().join()
        return time.process_time() - start

    @classmethod
    def load(cls, address):
        start = time.process_time()
        page = Page(cls.client.get(address)).root
        for part in page.xpath("//*[@data-partial or @id='answer'][@data-from]"):
            cls.client.get(part.get("data-from")).raise_for_status()
        return time.process_time() - start

    @classmethod
    def correct(cls, slug):
        """A correction of the text, which rewrites the document's manifest and its points."""
        _, form = Page(cls.client.get(f"/documents/{slug}")).forms("/actions/correct")[0]
        text = f"{form.fields['_text'].partition(' Nota ')[0]} Nota {uuid.uuid4().hex[:6]}."
        data_of(cls.client.post("/actions/correct", json=correction(form, _text=text)))

    @classmethod
    def stop(cls):
        cls.client.__exit__(None, None, None)


def compare(small, large):
    """Yields a row for each page and kind of load. The two servers take turns."""
    spawn = get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as one, ProcessPoolExecutor(1, spawn) as two:

        def on_both(action, first, second=None):
            return one.submit(action, first).result(), two.submit(action, second or first).result()

        def after_a_correction(address):
            on_both(Server.correct, "contrato-de-locacao", f"parecer-{DOCUMENTS}")
            time.sleep(SETTLING_SECONDS)
            return on_both(Server.load, address)

        few, many = on_both(Server.start, small, large)
        print(f"A server that starts reads ahead for {many:.2f} s, against {few:.2f} s.\n")
        for name, address in PAGES.items():
            addresses = [address.format(query) for query in QUERIES]
            yield row(f"{name}, first", [on_both(Server.load, address.format("contrato"))])
            yield row(f"{name}, warm", [on_both(Server.load, each) for each in addresses * 3])
            yield row(f"{name}, after a correction", map(after_a_correction, addresses[:3]))
        for process in (one, two):
            process.submit(Server.stop).result()


def row(name, pairs):
    few, many = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    return name, f"{many:,.0f} ms against {few:,.0f}: × {many / few:.1f}", f"≤ × {MOST}", many <= MOST * few


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chunk-characters", type=int, default=SHORT_CHUNK)
    parser.add_argument("--keep", type=Path, help="build the vaults here, or use those that are here")
    arguments = parser.parse_args()
    with nullcontext(arguments.keep) if arguments.keep else work_folder() as work:
        small, large = work / "small", work / "large"
        if not large.exists():
            say(f"Building a vault of {DOCUMENTS:,} documents")
            build_large(large, arguments.chunk_characters)
        if not small.exists():
            build_small(small)
        conclude(list(compare(small, large)))


if __name__ == "__main__":
    main()
