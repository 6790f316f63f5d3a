"""Writes the commands' part of docs/cli.md from the parser: `make docs`."""

import argparse
from pathlib import Path

from lastro.cli.parser import build_parser

PAGE = Path(__file__).resolve().parents[2] / "docs" / "cli.md"
MARK = "<!-- `make docs` writes the rest from the parser. -->\n"
COMMON = {"help", "vault", "json"}


def commands(parser, summary=""):
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    if not groups or parser.get_default("handler"):
        yield parser, summary
    for group in groups:
        for choice in group._choices_actions:
            yield from commands(group.choices[choice.dest], choice.help)


def spelling(action):
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    if not action.option_strings:
        return {"?": f"[{value}]", "*": f"[{value}…]", "+": f"{value}…"}.get(action.nargs, value)
    return ", ".join(action.option_strings) + ("" if action.nargs == 0 else f" {value}")


def section(parser, summary):
    actions = [action for action in parser._actions if action.dest not in COMMON]
    usage = " ".join([parser.prog, *(spelling(action) for action in actions if not action.option_strings)])
    rows = [f"`{spelling(action)}`\t{action.help}".replace("|", "\\|") for action in actions if action.help]
    table = ["| | |", "|---|---|", *(f"| {row} |".replace("\t", " | ") for row in rows), ""] if rows else []
    return "\n".join([f"## `{usage}`", "", f"{summary[0].upper()}{summary[1:]}.", "", *table])


def page():
    opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return opening + MARK + "".join(f"\n{section(*command)}" for command in commands(build_parser()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
