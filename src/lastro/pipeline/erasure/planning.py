"""Makes an erasure's plan and preview. It changes nothing, and refuses what could not be finished."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from uuid import uuid4

from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.engine.report import a_few
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.files import Files, within
from lastro.pipeline.erasure.places.logs import clear_logs
from lastro.pipeline.erasure.places.replies import Sorting
from lastro.pipeline.erasure.plan import Plan, Preview
from lastro.pipeline.erasure.survey import Survey
from lastro.pipeline.erasure.targets import Scope
from lastro.pipeline.erasure.traces import Traces
from lastro.pipeline.sources.availability import is_missing, obstacle_to
from lastro.pipeline.sources.cutting import items_in
from lastro.pipeline.sources.erasure_record import Erasure
from lastro.pipeline.stages.conversations.vertex import outputs
from lastro.vault.naming import digest
from lastro.vault.vault import now


def plan_for(workspace: Workspace, names: Sequence[str], by: str | None = None) -> tuple[Plan, Preview]:
    """Returns the plan for erasing `names`, and its preview. The caller holds the vault's lock."""
    vault = workspace.vault
    scope = Scope(vault, names)
    _require_available(scope)
    survey = Survey(workspace, scope)
    traces, files = survey.traces, Files(scope)
    cuts = [files.cut_of(file) for file in scope.shared.values()]
    sources, uploads = files.sources(), files.uploads(traces)
    rewritten = [vault.root / name for each in cuts for name in each.files]
    for path in (*sources, *uploads, *rewritten, *files.versions):
        _require_changeable(path)
    sorting = Sorting(vault, traces, survey.going, survey.staying, survey.is_known)
    if earlier := sorting.payers & traces.forgotten:  # drafts of it, deleted before versions were kept
        return plan_for(workspace, [*names, *sorted(earlier)], by)
    sheet_rows, own = survey.sheet_rows(), [*files.copies(traces), *files.own()]
    rows = {
        (scope.all_exports[file.history].label, item.number)
        for file in scope.shared.values()
        if file.history in scope.all_exports and file.path
        for item in items_in(file.path.read_bytes(), file.path.suffix.lower(), file.shape)
        if item.key in file.keys
    }
    documents = sorted(
        slug for slug in scope.slugs if slug in scope.entries or slug in names or slug in scope.logged_slugs
    )
    counts = {
        "documents": len(documents),
        "sources": len(sources) + len(rewritten),
        "versions": len(files.versions),
        "files of chunks, pairs and edits": sum(
            len(list(path.rglob("*.md"))) for path in own if path.is_dir()
        ),
        "paid replies": len(sorting.replies),
        "sheets of claims": len(sorting.sheets),
        "evaluation rows": sum(map(len, sheet_rows.values())),
        "waiting uploads": len(uploads),
        "log lines": clear_logs(vault, traces, rows, dry_run=True),
    }
    counts = {kind: count for kind, count in counts.items() if count}
    owners = set()
    for path, label in sorting.cleaned.items():
        if traces.has_words_in(path.read_text(errors="replace")):
            owners |= survey.sharers[path.stem] | ({label.removeprefix("chunks/")} & scope.entries.keys())
    plain_files = {within(vault, [path])[0]: path for path in sources if path.is_file()}
    plan = Plan(
        record=Erasure(
            id=uuid4().hex[:12], erased_at=now(), by=by, counts=counts, marks=tuple(sorted(survey.marks))
        ),
        traces=traces,
        cuts=tuple(cuts),
        delete=within(vault, [*sources, *uploads, *own, *files.versions, *sorting.replies, *sorting.sheets]),
        sources={name: digest(path.read_bytes()) for name, path in plain_files.items()},
        clean=dict(zip(within(vault, sorting.cleaned), sorting.cleaned.values(), strict=True)),
        sheet_rows=dict(zip(within(vault, sheet_rows), sheet_rows.values(), strict=True)),
        rows=tuple(sorted(rows)),
        reload=tuple(sorted(owners)),
    )
    notes = [*survey.notes, *_notes_on_originals(scope, [*sources, *rewritten])]
    if files.holders:
        notes.append(Message("erasure.same_bytes", names=a_few(files.holders)))
    notes += _notes_on_the_rest(scope, traces, plan.reload)
    return plan, Preview(
        documents=documents,
        exports=sorted(scope.exports),
        deleted=list(within(vault, sources)),
        rewritten=list(within(vault, [*rewritten, *sheet_rows])),
        counts=counts,
        notes=notes,
    )


def _require_available(scope: Scope) -> None:
    """Raises InputError if a source is unreachable, as on an unmounted share: it would come back later."""
    vault = scope.vault
    chats = scope.exports or any(file.shape for file in scope.shared.values())
    for path in filter(is_missing, {*_live_sources(scope), *([vault.conversations] if chats else [])}):
        obstacle = obstacle_to(vault, path)
        if obstacle and (obstacle != path or path == vault.conversations):
            raise InputError(str(obstacle), Message("erasure.unavailable"), Message("erasure.make_available"))


def _live_sources(scope: Scope) -> set[Path]:
    entries = (entry for slug, entry in scope.entries.items() if slug in scope.slugs)
    return {entry.path for entry in entries if entry.path and not entry.deleted}


def _require_changeable(path: Path) -> None:
    inner = [] if path.is_symlink() or not path.is_dir() else [Path(top) for top, _, _ in os.walk(path)]
    for folder in (path.parent, *inner):
        if not os.access(folder, os.W_OK | os.X_OK):
            cause = Message("erasure.read_only", name=path.name)
            cure = Message("erasure.make_writable")
            raise InputError(str(folder), cause, cure)


def _notes_on_originals(scope: Scope, sources: Sequence[Path]) -> Iterator[str]:
    vault = scope.vault
    for path in sources:
        links = [path] if path.is_symlink() else [each for each in path.rglob("*") if each.is_symlink()]
        for link in links:
            yield Message("erasure.only_the_link", link=link, target=link.resolve())
        if not links and not (real := path.resolve()).is_relative_to(vault.root.resolve()):
            yield Message("erasure.linked_folder", path=path, real=real)
    if absent := [str(path) for path in sorted(filter(is_missing, _live_sources(scope)))]:
        yield Message("erasure.absent", names=a_few(absent))
    origins = {vault.last_manifest(slug).origin for slug in scope.slugs if slug in scope.entries}
    outside = sorted(
        each for each in origins if each and Path(each).exists() and not Path(each).is_relative_to(vault.root)
    )
    if outside:
        yield Message("erasure.originals_stay", names=a_few(outside))
    chats = [scope.all_exports[name] for name in (*scope.exports, *scope.shared) if name in scope.all_exports]
    if copied := [export.name for export in chats if export.origin]:
        yield Message("erasure.exports_copied", names=a_few(copied))


def _notes_on_the_rest(scope: Scope, traces: Traces, shared_with: Sequence[str]) -> Iterator[str]:
    vault = scope.vault
    chats = scope.exports or any(file.shape for file in scope.shared.values())
    if shared_with:
        yield Message("erasure.shared_replies", names=a_few(shared_with))
    if chats and (exported := outputs(vault)):
        yield Message("erasure.vertex", names=a_few(list(map(str, exported))))
    for slug in sorted(traces.forgotten):
        if any(
            traces.is_quoted_in(path.read_text(errors="replace")) for path in vault.kept.glob(f"{slug}/*.md")
        ):
            yield Message("erasure.kept_edits", slug=slug)
    settings = [vault.root / "lastro.toml", *vault.root.glob("prompts/*"), *vault.root.glob("*.*")]
    for path in filter(Path.is_file, dict.fromkeys(settings)):
        if path not in outputs(vault) and traces.is_named_in(path.read_text(errors="replace")):
            yield Message("erasure.own_file", path=path)
    yield Message("erasure.out_of_reach")
