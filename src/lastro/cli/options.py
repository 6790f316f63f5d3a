"""What several commands share: how one is declared, and the common flags with what they stand for."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from lastro.cli.values import dollars, filled, positive

if TYPE_CHECKING:
    from lastro.pipeline.paid.options import RunOptions
    from lastro.settings import Settings


class Commands:
    """The subcommands of a parser. A handler gives the exit code."""

    def __init__(self, parser: ArgumentParser, title: str = "commands", metavar: str = "COMMAND") -> None:
        self._subparsers = parser.add_subparsers(
            title=title, metavar=metavar, required=not parser.get_default("handler")
        )

    def __call__(
        self, name: str, handler: Callable[[Settings, Namespace], int] | None, summary: str
    ) -> ArgumentParser:
        """Adds a command. One with no handler needs a subcommand."""
        description = f"{summary[0].upper()}{summary[1:]}."
        parser: ArgumentParser = self._subparsers.add_parser(name, help=summary, description=description)
        parser.set_defaults(handler=handler)
        add_common(parser)
        return parser


def add_common(parser: ArgumentParser) -> None:
    """Adds `--vault` and `--json`. They have no default here, so they work before or after the command."""
    parser.add_argument(
        "--vault", default=SUPPRESS, metavar="DIR", help="(default: VAULT_PATH, else ./vault)"
    )
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON on stdout")


def add_replacing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--replace", metavar="SLUG", help="take the file as a new version of this one, whatever its text"
    )
    parser.add_argument(
        "--allow-deletions",
        action="store_true",
        help="follow deletions even if most of the files, records or conversations are gone",
    )


def add_folders(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--folder",
        action="append",
        type=filled,
        required=required,
        metavar="FOLDER",
        help="show only this folder of sources/, with its subfolders; repeat it for several",
    )


def add_strategy(parser: ArgumentParser) -> None:
    parser.add_argument("--strategy", metavar="S", help="how to chunk (default: the settings')")


def add_private(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--private",
        action=BooleanOptionalAction,
        help="send no LLM anything of these paths, or of what comes under them later; or undo that",
    )


def add_limits(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="make no call and no change; show the cost")
    parser.add_argument("--limit", type=positive, metavar="N", help="send at most so many items to an LLM")
    parser.add_argument(
        "--workers",
        type=positive,
        metavar="N",
        help="calls at once (default: enough to reach the rate limit)",
    )
    parser.add_argument(
        "--budget", type=dollars, metavar="USD", help="hard cap on this run's cost (default: 5)"
    )


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="pay again for everything; people's edits stay")
    parser.add_argument(
        "--refresh-stale", action="store_true", help="pay again for what another prompt or model made"
    )
    add_limits(parser)
    add_api_key(parser)


def add_api_key(parser: ArgumentParser) -> None:
    parser.add_argument("--api-key", metavar="KEY", help="the provider's key, in place of its variable")


def limits_of(arguments: Namespace) -> RunOptions:
    from lastro.pipeline.paid.options import RunOptions

    return RunOptions(limit=arguments.limit, workers=arguments.workers, budget=arguments.budget)


def run_options_of(arguments: Namespace) -> RunOptions:
    """The limits, with `--force` and `--refresh-stale`, which only a paid stage's own command has."""
    return limits_of(arguments).model_copy(
        update={"force": arguments.force, "refresh_stale": arguments.refresh_stale}
    )


def keyed(settings: Settings, role: str, arguments: Namespace) -> Settings:
    """The settings with `--api-key` set for this role's provider only, so that no other vendor gets it."""
    from lastro.llm import with_api_key

    return with_api_key(settings, role, arguments.api_key or "")
