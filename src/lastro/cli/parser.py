"""Gathers the commands. Each module declares its own, beside their handlers.

A handler imports what it needs when it runs, so that `--help` and a usage error load nothing heavy.
"""

from argparse import Action, ArgumentParser
from typing import NoReturn

from lastro.cli import (
    asking,
    claims,
    conversations,
    decisions,
    erasing,
    eval_answers,
    eval_coverage,
    eval_enrichment,
    eval_retrieval,
    graph,
    ingesting,
    keys,
    maintenance,
    model,
    paid_stages,
    previews,
    reference,
    searching,
    servers,
    verifying,
    versions,
)
from lastro.cli.options import Commands, add_common

# In the order of `--help`.
AREAS = (
    ingesting,
    searching,
    asking,
    verifying,
    reference,
    previews,
    paid_stages,
    conversations,
    claims,
    decisions,
    graph,
    maintenance,
    model,
    versions,
    erasing,
    servers,
    keys,
)
MEASURES = (eval_retrieval, eval_answers, eval_enrichment, eval_coverage)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="lastro", description="Turns Brazilian legal documents into a search index for RAG."
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    add_common(parser)
    parser.set_defaults(vault=None, json=False)
    command = Commands(parser)
    for area in AREAS:
        area.add_commands(command)
    measure = Commands(command("eval", None, "measure a stage against labels"), "what to measure", "KIND")
    for area in MEASURES:
        area.add_commands(measure)
    return parser


class _ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"lastro {version('lastro')}")
        parser.exit()
