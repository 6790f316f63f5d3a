"""The command that measures answers on the user's questions."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lastro.cli.options import Commands, add_api_key, add_limits, keyed, limits_of
from lastro.cli.output import columns, show, show_error, show_json
from lastro.cli.values import pathname, positive

if TYPE_CHECKING:
    from lastro.evaluation.answers import Evaluation
    from lastro.settings import Settings


def add_commands(measure: Commands) -> None:
    parser = measure("answers", evaluate, "ask your questions, and score the answers and their sources")
    parser.add_argument("questions", type=pathname, metavar="QUESTIONS", help="as for `eval retrieval`")
    parser.add_argument("-k", type=positive, default=8, metavar="N", help="how many hits (default: 8)")
    add_limits(parser)
    add_api_key(parser)


def evaluate(settings: Settings, arguments: Namespace) -> int:
    from lastro.asking.gathering import ROLE
    from lastro.evaluation import answers

    settings = keyed(settings, ROLE, arguments)
    result = answers.evaluate(
        settings, arguments.questions, limits_of(arguments), arguments.k, arguments.dry_run
    )
    if arguments.json:
        show_json({"ok": not result.errors, **result.model_dump()})
    else:
        show(_lines(result))
    for error in result.errors:
        show_error(error)
    return 1 if result.errors else 0


def _lines(result: Evaluation) -> Iterator[str]:
    yield from columns(
        [
            [name.replace("_", " "), mean, f"{mean.questions} questions"]
            for name, mean in result.metrics.items()
        ]
    )
    if result.dry_run:
        yield f"It would take {result.calls} calls, about ${result.cost:.4f}, and more for any repair."
    else:
        statuses = ", ".join(f"{n} {status.replace('_', ' ')}" for status, n in result.statuses.items())
        yield f"{statuses or 'No question was asked'}; {result.calls} calls, ${result.cost:.4f}"
    yield from (f"Not entailed, in {row.id}: {text}" for row in result.questions for text in row.unfaithful)
    yield from result.notes
