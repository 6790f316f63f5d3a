"""The commands that list, compare and bring back the kept versions of a source."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from lastro.cli.options import Commands
from lastro.cli.output import columns, room, show, show_json
from lastro.cli.reports import show_report
from lastro.cli.values import filled

if TYPE_CHECKING:
    from lastro.settings import Settings


def add_commands(command: Commands) -> None:
    parser = command("versions", versions, "list the kept versions of a document or a chat export")
    parser.add_argument("slug", type=filled, metavar="SLUG")
    parser = command(
        "changes", changes, "list the articles that a statute's update changed, and who cites them"
    )
    parser.add_argument("slug", type=filled, metavar="SLUG")
    parser = command("restore", restore, "bring back a version, or a deleted document, with no LLM call")
    parser.add_argument("slug", type=filled, metavar="SLUG")
    parser.add_argument(
        "number", type=int, nargs="?", metavar="VERSION", help="its number (default: undo the last change)"
    )


def versions(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands.restore import versions_of

    kept = versions_of(settings, arguments.slug)
    if arguments.json:
        show_json({"slug": arguments.slug, "versions": [version.model_dump() for version in kept]})
    elif kept:
        rows = (
            (
                f"{each.number}{' (in use)' * each.in_use}",
                each.kept_at[:16].replace("T", " "),
                f"{each.name}{' (text only)' * each.text_only}",
                room(each.size),
                each.title or "-",
                each.path,
            )
            for each in kept
        )
        show(columns([("version", "kept (UTC)", "file", "size", "title", "kept in"), *rows]))
    else:
        show([f"{arguments.slug} has no kept version yet."])
    return 0


def changes(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands.changes import changes_of

    updates = changes_of(settings, arguments.slug)
    if arguments.json:
        show_json({"slug": arguments.slug, "updates": [update.model_dump() for update in updates]})
        return 0
    for update in updates:
        before = update.earlier_document or f"its version {update.earlier_version}"
        show([f"{update.document}, compared with {before}:"])
        rows = [
            (f"art. {one.article}", one.change, ", ".join(one.cited_by) or "-") for one in update.articles
        ]
        show(columns([("article", "change", "cited by"), *rows]) if rows else ["no article changed"])
    show([] if updates else [f"{arguments.slug} is not a statute with an earlier version or copy."])
    return 0


def restore(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands import restore as restoring

    return show_report(restoring.restore(settings, arguments.slug, arguments.number), arguments)
