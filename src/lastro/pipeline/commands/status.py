"""`lastro status`: each document's progress through the stages. It loads no model and changes no document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from pydantic import BaseModel

from lastro.model import Kind
from lastro.pipeline.commands.model import model_status
from lastro.pipeline.commands.survey import ShownWithholding, Standing, standings
from lastro.pipeline.engine.report import MessageText
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.catalog import Catalog
from lastro.pipeline.sources.discovery import discover
from lastro.pipeline.sources.exports import SEPARATOR, Exports
from lastro.pipeline.sources.source_file import digest_of
from lastro.pipeline.stages.conversations.status import ExportStatus, export_statuses
from lastro.pipeline.stages.editions.updates import Shelf
from lastro.pipeline.stages.enrichment import ENRICH
from lastro.pipeline.stages.qdrant.endpoint import sends_to_vendor
from lastro.pipeline.stages.read.stage import READ
from lastro.pipeline.views.page_flags import open_doubts, warnings_of
from lastro.pipeline.views.spending import spent
from lastro.pipeline.views.withholding import Reason, Withholding
from lastro.settings import Settings
from lastro.stages import names_in
from lastro.vault.versions import Versions

Progress = Literal["done", "pending", "off"]
_IN_ORDER = names_in()


class DocumentStatus(BaseModel):
    slug: str
    title: str
    author: str | None
    source: str
    kind: Kind
    strategy: str | None
    # The strategies that made the cuts, and why.
    cut_by: tuple[str, ...]
    cut_because: str | None
    adopted: bool
    chunks: int
    points: int
    stages: dict[str, Progress]
    # Why nothing of it is sent to an LLM.
    withheld: Reason | None = None
    # For the same reason it is not sent to the embeddings endpoint.
    keywords_only: bool = False
    # Chunks that are `completo`, `lixo` or `pendente`; and how many of the first are `stale`.
    enrichment: dict[str, int]
    # By paid stage, the items that another prompt or model made.
    stale: dict[str, int]
    # By paid stage, the pending items that keep failing, and that routine runs leave for later.
    deferred: dict[str, int] = {}
    # What its LLM calls have cost, in USD.
    cost: float
    edited: list[str]
    # Characters that reading left out of the text, by reason.
    left_out: dict[str, int]
    # Chunks that cite something invalid, outdated or suspect, or whose norms by the LLM are flagged.
    flagged: dict[str, int]
    warnings: list[MessageText]
    # The pages that may be misread, less those that a person has dismissed; and those with hidden text.
    doubtful_pages: list[int] = []
    hidden_pages: list[int] = []
    # The later copy of its statute, or edition of its book. `copies` says that, and any doubt, in words.
    superseded_by: str | None = None
    copies: list[MessageText] = []


class Status(BaseModel):
    vault: str
    embedding_model: str | None = None
    # What the owner may want to do about the model.
    model_advice: MessageText | None = None
    documents: list[DocumentStatus] = []
    exports: list[ExportStatus] = []
    removed: list[str] = []
    # The documents and chat exports that `restore` can bring back.
    deleted: list[str] = []
    # The disk space used by the stored versions of the sources.
    versions_bytes: int = 0
    # In `sources/`, but in no document: new, or unreadable.
    not_ingested: list[str] = []
    kept_aside: list[str] = []
    # By field, the terms that the vocabulary lacks, with their chunks counted, the commonest first.
    unknown_terms: dict[str, dict[str, int]] = {}
    spent: float = 0


def status(settings: Settings) -> Status:
    """Returns the status of the whole vault. It takes no lock, so that it answers during a run."""
    with Workspace(settings) as workspace:
        vault = workspace.vault
        result = Status(vault=str(vault.root), embedding_model=vault.model, kept_aside=vault.kept_files())
        result.model_advice = model_status(settings).advice
        catalog, slugs = Catalog(vault, ()), []
        for head in workspace.state.heads():
            catalog.add(head)
            if head.removed:
                result.removed.append(head.slug)
            elif not head.conversation:
                slugs.append(head.slug)
        unknown: Counter[tuple[str, str]] = Counter()
        for standing, document in _statuses(workspace, slugs):
            result.documents.append(document)
            unknown.update({(field, term): chunks for field, term, chunks in standing.contents.unknown_terms})
        for (field, term), chunks in unknown.most_common():
            result.unknown_terms.setdefault(field, {})[term] = chunks
        result.exports = export_statuses(workspace)
        result.deleted = [slug for slug in vault.deleted_slugs() if SEPARATOR not in slug]
        result.deleted += [export.name for export in Exports(vault).deleted()]
        result.versions_bytes = Versions(vault).size() + Versions(vault, chats=True).size()
        result.spent = spent(workspace).total
        if vault.sources.is_dir():
            files = (
                found.path for found in discover(vault, [vault.sources]).found if not found.path.is_dir()
            )
            result.not_ingested = [
                str(catalog.within_sources(path)) for path in files if not catalog.at(path)
            ]
    return result


def document_statuses(
    workspace: Workspace, slugs: Sequence[str], copies: Sequence[str]
) -> list[DocumentStatus]:
    """Returns the status of these documents only, for one page of a large vault's list.

    `copies` has all the documents that are of the same statutes or books as they, and them too.
    """
    return [document for _, document in _statuses(workspace, slugs, copies)]


def _statuses(
    workspace: Workspace, slugs: Sequence[str], copies: Sequence[str] | None = None
) -> Iterator[tuple[Standing, DocumentStatus]]:
    withholding, costs = ShownWithholding(workspace.settings), spent(workspace).documents
    points = workspace.store.count_by_document(slugs) if slugs else {}
    # One file can hold thousands of documents.
    source_hash = cache(lambda source: digest_of(workspace.vault.sources / source, workspace.state))
    shelf = cache(lambda: Shelf(workspace, copies))
    for standing in standings(workspace, slugs):
        head = standing.head
        is_read = head.adopted or source_hash(head.source) == head.extraction.source_hash
        stages = {READ: _progress(not is_read), **_stages(standing, withholding)}
        described = _describe(standing, stages, points.get(head.slug, 0), costs.get(head.slug, 0))
        described.keywords_only = bool(standing.withheld) and sends_to_vendor(workspace.settings)
        if head.editions:
            described.superseded_by, described.copies = shelf().standing(head.slug)
        yield standing, described


def _progress(is_pending: bool, is_on: bool = True) -> Progress:
    return "done" if not is_pending else "pending" if is_on else "off"


def _stages(standing: Standing, withholding: Withholding) -> dict[str, Progress]:
    """The state of each stage that applies to the document, in the order in which they run."""
    stages = {name: _progress(due) for name, due in standing.outdated.items()}
    for stage, summary in standing.summaries.items():
        is_on = not standing.withheld and stage.is_on(
            withholding, standing.head, stage.enabled(withholding.settings)
        )
        stages[stage.name] = _progress(bool(summary.shown.get("pending")), is_on)
    return {name: stages[name] for name in _IN_ORDER if name in stages}


def _describe(standing: Standing, stages: dict[str, Progress], points: int, cost: float) -> DocumentStatus:
    head, contents = standing.head, standing.contents
    counts = {stage.name: Counter(summary.shown) for stage, summary in standing.summaries.items()}
    left_out: Counter[str] = Counter()
    for removed in head.extraction.removed:
        left_out[removed.reason] += len(removed.text)
    for hidden in head.extraction.hidden:
        left_out["hidden"] += hidden.characters
    return DocumentStatus(
        slug=head.slug,
        title=head.title,
        author=head.author,
        source=head.source,
        kind=head.kind,
        strategy=head.strategy,
        cut_by=head.cut_by,
        cut_because=head.cut_because,
        adopted=head.adopted,
        chunks=contents.chunks,
        points=points,
        stages=stages,
        withheld=standing.withheld,
        enrichment={name: count for name, count in counts.get(ENRICH, {}).items() if name != "pending"},
        stale={stage: each["stale"] for stage, each in counts.items() if each["stale"]},
        deferred={stage: each["deferred"] for stage, each in counts.items() if each["deferred"]},
        cost=cost,
        edited=contents.edited,
        left_out=left_out,
        flagged=contents.flagged,
        warnings=warnings_of(head),
        doubtful_pages=sorted({doubt.page for doubt in open_doubts(head)}),
        hidden_pages=[hidden.page for hidden in head.extraction.hidden if hidden.page],
    )
