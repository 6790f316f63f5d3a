"""The commands that update and add to what citations are checked against."""

from __future__ import annotations

from argparse import BooleanOptionalAction, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from lastro.cli.options import Commands
from lastro.cli.output import columns, show, show_error, show_json
from lastro.cli.values import pathname
from lastro.messages import codes_of

if TYPE_CHECKING:
    from lastro.settings import Settings

# The STJ's panels, as its open-data portal names them.
_ORDINALS = ("primeira", "segunda", "terceira", "quarta", "quinta", "sexta")
PANELS = ("corte-especial", *(f"{n}-secao" for n in _ORDINALS[:3]), *(f"{n}-turma" for n in _ORDINALS))


def add_commands(command: Commands) -> None:
    reference = command("reference", None, "update or add to the data that citations are checked against")
    subcommand = Commands(reference)
    updating = subcommand("update", update_reference, "download the official wording and refresh the tables")
    updating.add_argument(
        "--from",
        dest="source",
        type=pathname,
        metavar="DIR",
        help="read the datasets from this folder or archive, with no network",
    )
    updating.add_argument("--latest", action="store_true", help="take their newest commits, not the pinned")
    updating.add_argument(
        "--feeds",
        action=BooleanOptionalAction,
        help="ask the STJ for its temas and the Senate for new laws (default: yes, unless --from)",
    )
    updating.add_argument(
        "--espelhos",
        nargs="*",
        choices=PANELS,
        metavar="PANEL",
        help="also the STJ's records of decisions, which are large: of all its panels, or as terceira-turma",
    )
    subcommand("status", reference_status, "say which data is in use, and how old it is")
    importing = subcommand(
        "import", import_reference, "add the STJ's open-data records to the vault's case list"
    )
    importing.add_argument(
        "paths", nargs="+", type=pathname, metavar="PATH", help="JSON or ZIP files, or folders"
    )


def update_reference(settings: Settings, arguments: Namespace) -> int:
    from lastro.citations import load_reference
    from lastro.citations.reference_status import age_in_words, status_of
    from lastro.citations.update.updating import Request, update
    from lastro.pipeline.commands.update_reference import described, summary_of, touched_by
    from lastro.pipeline.engine.report import Report

    panels = () if arguments.espelhos is None else arguments.espelhos or PANELS
    updated, report = update(Request(arguments.source, arguments.latest, arguments.feeds, panels)), Report()
    if not arguments.json:
        show(summary_of(updated))
    reference = load_reference(settings)
    touched = touched_by(settings, updated, report) if updated.changed else []
    if arguments.json:
        summary = [*summary_of(updated), *described(touched), *report.notes]
        show_json(
            {
                "changed": updated.changed,
                "changes": asdict(updated.changes),
                "documents": list(map(asdict, touched)),
                "notes": [*updated.notes, *report.notes],
                "failures": report.failures,
                "summary": summary,
                "codes": codes_of([*summary, *report.failures]),
                **status_of(reference),
            }
        )
    else:
        show([*age_in_words(reference), *described(touched), *report.notes])
    for failure in report.failures:
        show_error(failure)
    return int(bool(report.failures))


def reference_status(settings: Settings, arguments: Namespace) -> int:
    from lastro.citations import load_reference
    from lastro.citations.reference_status import age_in_words, status_of

    status = status_of(reference := load_reference(settings))
    if arguments.json:
        show_json(status)
        return 0
    series = [(table, *day) for table, days in status["series"].items() for day in days.items()]
    show([*age_in_words(reference), "", *columns([("Table", "Series", "Current to"), *series])])
    if sources := [(name, *(cell or "" for cell in one.values())) for name, one in status["sources"].items()]:
        header = ("Source", "Copy", "Commit", "Current to")
        show(["", *columns([header, *sources]), "", f"Kept in {status['folder']}"])
    return 0


def import_reference(settings: Settings, arguments: Namespace) -> int:
    from lastro.citations.importing import import_cases

    imported = import_cases(settings, arguments.paths)
    if arguments.json:
        show_json(asdict(imported))
    else:
        skipped = f", {imported.skipped} skipped for want of a class or a number" if imported.skipped else ""
        show(
            [
                f"{imported.records} records read{skipped}.",
                f"The list has {imported.total} decisions, {imported.added} new.",
            ]
        )
    return 0
