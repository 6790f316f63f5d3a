"""The read stage as a whole: finds the sources, reads or adopts each, and follows deletions."""

from collections.abc import Generator, Iterable, Iterator

from lastro.errors import InputError, UsageError
from lastro.messages import Message, code_of
from lastro.pipeline.engine.report import Outcome, Report, Request, a_few, failure
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.catalog import Catalog
from lastro.pipeline.sources.discovery import Discovery, discover
from lastro.pipeline.sources.housekeeping import survey, tidied_manifests
from lastro.pipeline.sources.identity import Identifier
from lastro.pipeline.stages.read.adopt import adopt
from lastro.pipeline.stages.read.scope import require_source
from lastro.pipeline.stages.read.source import read_source
from lastro.pipeline.stages.removal import DELETED_IS_KEPT, delete_missing
from lastro.vault.vault import Vault
from lastro.vault.writing import refusing

READ = "read"


def take_in(
    workspace: Workspace, discovery: Discovery, request: Request, report: Report
) -> Generator[list[str], None, None]:
    """Reads the documents found, and lists them in the report. It holds the vault's lock until it ends.

    After each source it yields the documents that are new or changed.
    """
    vault = workspace.vault
    report.result(READ)
    if request.force:
        workspace.state.ignore()
    with vault.locked():
        unusable: set[str] = set()
        catalog = Catalog(vault, tidied_manifests(workspace, report, unusable))
        slugs = []
        for outcomes in _outcomes(workspace, catalog, discovery, request, report):
            for outcome in outcomes:
                report.add(READ, outcome)
            slugs += [outcome.slug for outcome in outcomes if outcome.slug]
            yield [outcome.slug for outcome in outcomes if outcome.slug and outcome.state == "done"]
        with vault.transaction() as transaction:  # so that erasing a client's folder takes these too
            for slug, source in catalog.deleted_in_moved_folders().items():
                vault.save_deleted(vault.last_manifest(slug).at(source), transaction)
        slugs = list(dict.fromkeys(slugs)) if request.paths else catalog.live_slugs()
        report.documents = [slug for slug in slugs if slug not in unusable]
        if request.force:  # for the tasks of a DAG that follow
            workspace.state.forget(report.documents)
        if not request.paths:
            survey(workspace, unusable, report)
    if not report.deleted:  # what one file displaced, another brought back
        report.notes = [note for note in report.notes if code_of(note) != DELETED_IS_KEPT]
    if copies := [path.name for path in discovery.conflicted_copies]:
        report.note(Message("runs.sync_copies_unread", names=a_few(copies)))
    if passed_over := [path.name for path in discovery.passed_over]:
        report.note(Message("runs.not_documents", names=a_few(passed_over)))
    if not (discovery.found or discovery.exports or report.documents or report.failures or report.deleted):
        where = ", ".join(map(str, request.paths or [vault.sources]))
        report.notes.append(Message("runs.nothing_to_ingest", where=where))


def find_sources(vault: Vault, request: Request) -> Discovery:
    require_source(vault, request)
    discovery = discover(vault, request.paths or ([vault.sources] if vault.sources.is_dir() else []))
    if request.title and len(discovery.found) > 1:
        raise UsageError(Message("setup.title_for_one", n=len(discovery.found)))
    if request.replaces and (len(request.paths) != 1 or request.paths[0].is_dir()):
        raise UsageError(Message("setup.one_replaces", slug=request.replaces))
    return discovery


def _catching_faults(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Collects one source's outcomes. An error on a vault file fails this source and no other."""
    had = []
    try:
        with refusing():
            for outcome in outcomes:
                had.append(outcome)
    except InputError as error:
        had.append(failure(None, error))
    return had


def _outcomes(
    workspace: Workspace, catalog: Catalog, discovery: Discovery, request: Request, report: Report
) -> Iterator[list[Outcome]]:
    """Reads or adopts each source and then handles deletions, yielding a list of outcomes for each."""
    yield [failure(None, error) for error in discovery.errors]
    identifier = Identifier(catalog, workspace.state)
    for found in identifier.in_order(discovery.found):
        if found.path.is_dir():
            yield _catching_faults(adopt(workspace, catalog, found, request))
        else:
            outcomes = read_source(workspace, identifier, found, request, report, discovery.passed_over)
            yield _catching_faults(outcomes)
    # A file in a folder that could not be listed is not a deleted one.
    if not request.paths and not discovery.errors:
        yield _catching_faults(delete_missing(workspace, catalog, request.allow_deletions, report))
