"""The commands that show what would be made of a file."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from lastro.cli.flags import Commands, add_strategy
from lastro.cli.output import pages_label, show, show_error, show_json
from lastro.cli.values import pathname
from lastro.errors import InputError

if TYPE_CHECKING:
    from lastro.pipeline.preview import ChunkPreview
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    parser = command("text", text, "show the text extracted from a file, and store nothing")
    parser.add_argument("file", type=pathname, metavar="FILE")
    parser = command("chunk", chunk, "show the chunks of a file, and store nothing")
    parser.add_argument("file", type=pathname, metavar="FILE")
    add_strategy(parser)


def text(_settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.preview import texts_of

    failed = False
    for result in texts_of(arguments.file):
        if isinstance(result, InputError):
            show_error(result)
            failed = True
            continue
        for warning in result.warnings:
            print(f"warning: {arguments.file.name}: {warning}", file=sys.stderr)
        if arguments.json:
            fields = asdict(result)
            show_json({"text": fields.pop("body"), **fields})
        else:
            # As it is, since offsets count in it. Each record of a file counts from its own first character.
            print(
                result.body if result.record_id is None else f"<!-- {result.record_id} -->\n{result.body}\n"
            )
    return int(failed)


def chunk(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.preview import chunks_of

    failed = False
    explained = set()
    for result in chunks_of(settings, arguments.file, arguments.strategy):
        if isinstance(result, InputError):
            show_error(result)
            failed = True
            continue
        if result.cut_because and (choice := _choice(result)) not in explained:
            explained.add(choice)
            print(choice, file=sys.stderr)
        if arguments.json:
            show_json(asdict(result))
        else:
            role = "" if result.role == "body" else f", {result.role}"
            facts = f"{len(result.text)} characters{pages_label(result.pages)}{role}"
            show([f"──── {result.title} ({facts})", result.text, ""])
    return int(failed)


def _choice(preview: ChunkPreview) -> str:
    return f"{preview.strategy}: cut by {' and '.join(preview.cut_by)}, as {preview.cut_because}."
