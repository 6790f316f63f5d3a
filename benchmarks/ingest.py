"""Measures `lastro ingest` beside LangChain + sentence-transformers + qdrant-client, on the same text.

    .venv/bin/python benchmarks/ingest.py CORPUS_PATH... [--against CHECKOUT]

With `--against`, it also sets the fast model beside the `lastro` in that checkout's `.venv`.
Prints Markdown, and exits with 1 if a target is missed. Run it on a quiet machine.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measuring import CommandError, Run, measure

from lastro.embedding import load_encoder
from lastro.settings import EmbeddingSettings

HERE = Path(__file__).resolve().parent
LASTRO = Path(sys.executable).with_name("lastro")
PEER_VENV = HERE / ".venv"
MODEL = EmbeddingSettings()
CPU_INFO = Path("/proc/cpuinfo")
VNNI = CPU_INFO.is_file() and "vnni" in CPU_INFO.read_text(encoding="utf-8")

MIN_SPEEDUP = 5 if VNNI else 3
MIN_FAST_SPEEDUP = 1.6
MAX_RERUN_SHARE = 0.05
MAX_PEAK_BYTES = 1.5e9
MIN_MEAN_COSINE = 0.99

# Default settings only: no server of the user's is written to, and no LLM is paid.
SETTING = re.compile(r"(ANTHROPIC|OPENAI|MINIMAX|GROQ|QDRANT|NEO4J)_|LASTRO_(?!CACHE$)")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not SETTING.match(name)}


@dataclass(frozen=True)
class Results:
    characters: dict[Path, int]
    from_files: Run
    rerun: Run
    from_text: Run
    peer: Run
    largest: dict[str, Run]
    fast: Run | None
    other: Run | None


def say(message):
    print(message, file=sys.stderr, flush=True)


def install_peer():
    python, requirements = PEER_VENV / "bin" / "python", HERE / "requirements.txt"
    installed = PEER_VENV / "requirements.txt"
    if not installed.is_file() or installed.read_bytes() != requirements.read_bytes():
        say(f"Installing the peer in {PEER_VENV}")
        subprocess.run([sys.executable, "-m", "venv", PEER_VENV], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qr", requirements], check=True, stdout=sys.stderr)
        installed.write_bytes(requirements.read_bytes())


def run_lastro(vault, *arguments, program=LASTRO, **variables):
    return measure([program, *arguments, "--vault", vault], ENVIRONMENT | variables)


def run_peer(texts, store, **variables):
    command = [PEER_VENV / "bin" / "python", HERE / "ingest_peer.py", MODEL.model, texts, store]
    return measure(command, ENVIRONMENT | variables)


def extract(files, folder):
    """Saves each file's text for the peer, and returns its length."""
    folder.mkdir()
    characters = {}
    for number, file in enumerate(files):
        text = run_lastro(folder.with_name("unused"), "text", file).output
        (folder / f"{file.stem}-{number}.md").write_text(text, encoding="utf-8")
        characters[file] = len(text)
    return characters


def warm_up(work):
    """Neither side is timed while it downloads the model or compiles its Python."""
    texts = work / "warm-up"
    texts.mkdir()
    (texts / "lease.md").write_text("O locatário pagará o aluguel até o quinto dia útil.", encoding="utf-8")
    run_lastro(work / "warm-up-vault", "ingest", texts / "lease.md")
    run_peer(texts, work / "warm-up-store")


def ingest(vault, files, **variables):
    """An ingest without the model also succeeds, and fast: so one counts only if dense search then works."""
    run = run_lastro(vault, "ingest", *files, **variables)
    found = run_lastro(vault, "search", "prazo", "--mode", "dense", "--json", **variables)
    if not json.loads(found.output)["hits"]:
        raise CommandError(f"{vault} has no dense vectors after its ingest.")
    return run


def ingest_largest(characters, work):
    """By length of text and by size of file, each building the model, which takes the most memory."""
    books = {max(characters, key=characters.get), max(characters, key=lambda file: file.stat().st_size)}
    runs = {}
    for number, book in enumerate(sorted(books)):
        runs[f"`{book.name}` alone, building the model"] = ingest(
            work / f"cold-{number}", [book], LASTRO_CACHE=str(work / f"cache-{number}")
        )
    return runs


def ingest_text(name, work, **variables):
    run_lastro(work / f"warm-up-{name}", "ingest", work / "warm-up", **variables)
    return ingest(work / name, sorted((work / "texts").iterdir()), **variables)


def run_all(files, work, checkout):
    say("Extracting the text, and warming up")
    texts = work / "texts"
    characters = extract(files, texts)
    warm_up(work)
    say("Lastro, from the files")
    from_files = ingest(work / "files", files)
    rerun = run_lastro(work / "files", "ingest", *files)
    say("Lastro, from the text")
    from_text = ingest(work / "text", sorted(texts.iterdir()))
    say("The peer, from the text")
    # Offline, so that it does not wait for the hub to confirm what is cached.
    peer = run_peer(texts, work / "peer", HF_HUB_OFFLINE="1")
    fast = other = None
    if checkout:
        say("The fast model, and the other checkout")
        fast = ingest_text("fast", work, LASTRO_EMBEDDING_MODEL="fast")
        other = ingest_text("other", work, program=checkout / ".venv" / "bin" / "lastro")
    say("Lastro, on the largest book")
    return Results(
        characters, from_files, rerun, from_text, peer, ingest_largest(characters, work), fast, other
    )


def print_runs(results, peer):
    runs = {
        "Lastro, from the files": results.from_files,
        "Lastro, again with nothing changed": results.rerun,
        "Lastro, from the extracted text": results.from_text,
        "Peer, from the extracted text": results.peer,
        "Lastro with the fast model, from the extracted text": results.fast,
        "The other checkout, from the extracted text": results.other,
    } | {f"Lastro, {name}": run for name, run in results.largest.items()}
    print(f"{len(results.characters)} files, {sum(results.characters.values()):,} characters.", end=" ")
    machine = f"{platform.machine()} {'with' if VNNI else 'without'} VNNI"
    print(f"{os.cpu_count()} cores, {machine}, Python {platform.python_version()}.\n")
    print("| Whole process | Wall, s | CPU, s | Peak memory, MB |\n|---|--:|--:|--:|")
    for name, run in runs.items():
        if run:
            print(f"| {name} | {run.seconds:.1f} | {run.cpu_seconds:.1f} | {run.peak_bytes / 1e6:,.0f} |")
    working = sum(peer["seconds"].values())
    stages = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in peer["seconds"].items())
    print(
        f"\nWithout its imports and model load, the peer took {working:.1f} s for {peer['passages']:,} "
        f"passages ({stages}): {working / results.from_text.seconds:.2f} times Lastro's whole process on "
        f"the text, and {working / results.from_files.seconds:.2f} times on the files.\n"
    )


def print_targets(results, sample):
    """Returns whether all were met."""
    cosines = (load_encoder(MODEL).encode(sample["texts"]) * sample["vectors"]).sum(axis=1)
    share = results.rerun.seconds / results.from_files.seconds
    peak = max(run.peak_bytes for run in results.largest.values())
    speedups = {
        "Speed-up on the same text": results.peer.seconds / results.from_text.seconds,
        "Speed-up when Lastro also reads the files": results.peer.seconds / results.from_files.seconds,
    }
    rows = [
        *((name, f"{x:.2f}", f"≥ {MIN_SPEEDUP}", x >= MIN_SPEEDUP) for name, x in speedups.items()),
        ("Rerun, of the first run", f"{share:.1%}", f"≤ {MAX_RERUN_SHARE:.0%}", share <= MAX_RERUN_SHARE),
        ("Largest book, GB", f"{peak / 1e9:.2f}", f"< {MAX_PEAK_BYTES / 1e9}", peak < MAX_PEAK_BYTES),
        (
            f"Mean cosine to the peer's vectors, of {len(cosines)}",
            f"{cosines.mean():.4f} (least {cosines.min():.4f})",
            f"≥ {MIN_MEAN_COSINE}",
            cosines.mean() >= MIN_MEAN_COSINE,
        ),
    ]
    if results.fast:
        gain = results.other.seconds / results.fast.seconds
        name = "Speed-up of the fast model over the other checkout"
        rows.append((name, f"{gain:.2f}", f"≥ {MIN_FAST_SPEEDUP}", gain >= MIN_FAST_SPEEDUP))
    print("| Measure | Result | Target | Met |\n|---|--:|--:|---|")
    for name, result, target, met in rows:
        print(f"| {name} | {result} | {target} | {'yes' if met else '**no**'} |")
    return all(met for *_, met in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path, metavar="CORPUS_PATH", help="a document, or a folder")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="such as 'LICENSE*'")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="an earlier version, installed")
    arguments = parser.parse_args()
    files = []
    for path in arguments.paths:
        found = [file.resolve() for file in [path, *sorted(path.rglob("*"))] if file.is_file()]
        if not found:
            parser.error(f"{path}: no file there")
        files += [file for file in found if not any(map(file.match, [".*", *arguments.exclude]))]
    if not files:
        parser.error("every file is excluded")
    install_peer()
    # Beside the code, not in /tmp, which may be memory: both stores must write to a real disk.
    (HERE / ".work").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HERE / ".work") as work:
        try:
            results = run_all(list(dict.fromkeys(files)), Path(work), arguments.against)
        except CommandError as error:
            sys.exit(str(error))
    peer = json.loads(results.peer.output)
    print_runs(results, peer)
    sys.exit(0 if print_targets(results, peer["sample"]) else 1)


if __name__ == "__main__":
    main()
