"""The command that shows the vault's embedding model, and switches it."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from lastro.cli.options import Commands
from lastro.cli.output import show, show_json
from lastro.cli.reports import show_report
from lastro.cli.values import dollars, filled, positive

if TYPE_CHECKING:
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    action = Commands(command("model", current, "show the vault's embedding model"), "actions", "ACTION")
    parser = action("switch", switch, "embed the vault with another model, while search keeps answering")
    add = parser.add_argument
    add(
        "name",
        type=filled,
        metavar="NAME",
        help="default, fast, a name on Hugging Face, a folder, openai:MODEL or compatible:MODEL",
    )
    add("--dimensions", type=positive, metavar="N", help="ask an endpoint for vectors of this length")
    add("--query-prompt", metavar="TEXT", help="what an endpoint's model expects before a query")
    add("--document-prompt", metavar="TEXT", help="what it expects before a document")
    add("--dry-run", action="store_true", help="make no call and no change; show the work and the cost")
    add("--budget", type=dollars, metavar="USD", help="hard cap on this run's cost (default: 5)")


def current(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands.model import model_status

    status = model_status(settings)
    if arguments.json:
        show_json(status.model_dump())
    else:
        show(filter(None, [status.model, status.advice]))
    return 0


def switch(settings: Settings, arguments: Namespace) -> int:
    from lastro.llm import Spending
    from lastro.pipeline.commands import model
    from lastro.settings.embedding import ENDPOINT_OPTIONS, full_name

    name = full_name(arguments.name, **{option: getattr(arguments, option) for option in ENDPOINT_OPTIONS})
    return show_report(model.switch(settings, name, Spending(arguments.budget), arguments.dry_run), arguments)
