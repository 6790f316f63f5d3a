"""The commands that look after the vault and the machine."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from lastro.cli.options import Commands
from lastro.cli.output import columns, room, show, show_json
from lastro.cli.reports import show_report
from lastro.cli.values import filled

if TYPE_CHECKING:
    from lastro.pipeline.commands.status import DocumentStatus
    from lastro.settings import Settings

TERMS_SHOWN = 10
WITHHELD = {
    "private": "private: nothing is sent",
    "sealed": "sealed: nothing is sent until `lastro allow {slug}`",
    "chat": "a raw chat: nothing is sent, and it belongs in sources/conversations/",
}


def add_commands(command: Commands) -> None:
    command("status", status, "show how far each document has come")
    command("check", check, "prove that no text is lost and that the stores agree with the vault")
    command("rebuild", rebuild, "make the stores anew from the vault")
    parser = command("remove", remove, "take documents out of the vault and the stores, to stay out")
    parser.add_argument("slugs", nargs="+", type=filled, metavar="SLUG")
    parser = command("doctor", doctor, "try the keys, models, stores and programs, and give each cure")
    parser.add_argument(
        "--call", action="store_true", help="send each LLM that has a key one short, paid request"
    )


def status(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands import status as progress
    from lastro.pipeline.engine.report import a_few

    result = progress.status(settings)
    if arguments.json:
        show_json(result.model_dump())
        return 0
    rows = [
        (doc.slug, doc.kind, "+".join(doc.cut_by) or "-", doc.chunks, doc.points, _state(doc), doc.title)
        for doc in result.documents
    ]
    if rows:
        show(columns([("document", "kind", "cut by", "chunks", "passages", "state", "title"), *rows]))
    elif not result.exports:
        show([f"{result.vault} has no documents. Add one with `lastro ingest PATH`."])
    for export in result.exports:
        counts = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in export if type(n) is int and n)
        state = "removed" if export.removed else counts or "none that can be read"
        show([f"conversations of {export.name} ({export.source}): {state}"])
    show(f"{doc.slug}: {warning}" for doc in result.documents for warning in doc.warnings)
    show(dict.fromkeys(note for doc in result.documents for note in doc.copies))
    show(
        f"{doc.slug}: cut by {doc.cut_by[0]}, as {doc.cut_because}"
        for doc in result.documents
        if doc.cut_by and doc.strategy not in ("auto", *doc.cut_by)
    )
    for field, terms in result.unknown_terms.items():
        more = f" and {len(terms) - TERMS_SHOWN} more (see --json)" if len(terms) > TERMS_SHOWN else ""
        show([f"{field} not in the vocabulary: {', '.join(list(terms)[:TERMS_SHOWN])}{more}"])
    show([f"spent on LLM calls: ${result.spent:.4f}"] if result.spent else [])
    show(f"not ingested: sources/{source}" for source in result.not_ingested)
    show(f"removed: {slug}" for slug in result.removed)
    show([f"deleted, and kept for `lastro restore`: {a_few(result.deleted)}"] if result.deleted else [])
    show(f"kept aside: {path}" for path in result.kept_aside)
    show(
        [f"kept versions of the sources take {room(result.versions_bytes)}"] if result.versions_bytes else []
    )
    show([result.model_advice] if result.model_advice else [])
    return 0


def check(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands import check as checking

    findings = checking.check(settings)
    if arguments.json:
        show_json({"ok": not findings.problems, **findings.model_dump()})
    else:
        show(f"edited: {path}" for path in findings.edited)
        show(f"kept aside: {path}" for path in findings.kept_aside)
        show(findings.notes)
        show(f"problem: {problem}" for problem in findings.problems)
        verdict = (
            f"{len(findings.problems)} problems"
            if findings.problems
            else "all accounted for, and the stores agree"
        )
        show(
            [
                f"Checked {findings.documents} documents, {findings.chunks} chunks and "
                f"{findings.points} points: {verdict}."
            ]
        )
    return 1 if findings.problems else 0


def rebuild(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands import rebuild as rebuilding

    return show_report(rebuilding.rebuild(settings), arguments)


def remove(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.stages import removal

    return show_report(removal.remove(settings, arguments.slugs), arguments)


def doctor(settings: Settings, arguments: Namespace) -> int:
    from lastro.pipeline.commands.doctor import examine

    findings = list(examine(settings, arguments.call))
    ok = all(finding.state != "problem" for finding in findings)
    if arguments.json:
        show_json({"ok": ok, "checks": [finding.model_dump() for finding in findings]})
    else:
        show(columns([(finding.state, finding.subject, finding.message) for finding in findings]))
    return 0 if ok else 1


def _state(document: DocumentStatus) -> str:
    pending = [stage for stage, state in document.stages.items() if state == "pending"]
    marks = [f"pending: {', '.join(pending)}" if pending else "done"]
    marks += [WITHHELD[document.withheld].format(slug=document.slug)] if document.withheld else []
    marks += ["not embedded: found by keywords"] if document.keywords_only else []
    marks += [f"{count} stale ({stage})" for stage, count in document.stale.items()]
    marks += [
        f"{count} deferred after failures (`lastro {stage} {document.slug}` tries now)"
        for stage, count in document.deferred.items()
    ]
    marks += [f"{chunks} flagged ({why})" for why, chunks in document.flagged.items()]
    marks += ["superseded"] if document.superseded_by else []
    marks += ["adopted"] if document.adopted else []
    marks += [f"{len(document.edited)} edited"] if document.edited else []
    return "; ".join(marks)
