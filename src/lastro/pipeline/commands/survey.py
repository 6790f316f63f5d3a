"""Works out how far each document has come, and opens only those that the state index does not know."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from pydantic import BaseModel

from lastro.enrichment import load_vocabulary
from lastro.errors import LastroError
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import known_current, outdated_among
from lastro.pipeline.engine.state import Entry
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.stage import PaidStage
from lastro.pipeline.paid.summary import Summary
from lastro.pipeline.sources.housekeeping import folder_state, newly_unsound_records
from lastro.pipeline.sources.source_file import digest_of
from lastro.pipeline.stages.conversations.status import export_statuses
from lastro.pipeline.views.citation_fields import FLAGGED, LISTS
from lastro.pipeline.views.spending import spent
from lastro.pipeline.views.withholding import Reason, Withholding
from lastro.stages import AFTER_READING, CONVERSATIONS, LAST, PAID, load
from lastro.vault.documents import Document
from lastro.vault.manifest import Manifest, ManifestHead

# The reasons for which a chunk waits for a person, and the fields that tell of them.
FLAGS: dict[str, str] = {
    **{grade: LISTS[grade] for grade in FLAGGED},
    "norms": "fontes_sinalizadas",
}

log = logging.getLogger(__name__)


class Contents(BaseModel):
    """Counts and summaries of a document's chunk files."""

    chunks: int
    held_back: int
    # The names of those whose body a person has changed.
    edited: list[str]
    # Chunks, by reason.
    flagged: dict[str, int]
    # The field, the term, and the number of chunks, for each term that the vocabulary lacks.
    unknown_terms: list[tuple[str, str, int]]


@dataclass(frozen=True)
class Standing:
    """How far one document has come."""

    head: ManifestHead
    contents: Contents
    withheld: Reason | None
    # Maps each stage that calls no LLM, in running order, to whether it has work.
    outdated: dict[str, bool]
    # Of each paid stage that applies to it, whether or not that is turned on.
    summaries: dict[PaidStage, Summary]


class ShownWithholding(Withholding):
    """Works out a document's switches once, though each stage asks. For showing, never for sending."""

    @cached_property
    def _switches(self) -> dict[str, dict[str, bool]]:
        return {}

    def switches(self, manifest: Manifest) -> dict[str, bool]:
        if manifest.slug not in self._switches:
            self._switches[manifest.slug] = super().switches(manifest)
        return self._switches[manifest.slug]


_CONTENTS = Entry("contents", Contents)


def standings(workspace: Workspace, slugs: Sequence[str]) -> Iterator[Standing]:
    """Yields each document's progress, skipping those deleted or removed. It takes no lock."""
    state, free = workspace.state, load((*AFTER_READING, *LAST))
    withholding = ShownWithholding(workspace.settings, state=state)
    current = {stage.name: known_current(workspace, [stage], slugs) for stage in free}
    summarisers = {stage: stage.indexed_summariser(workspace) for stage in load(PAID)}

    def of_batch(batch: Sequence[str]) -> Iterator[Standing]:
        heads = [head for head in state.heads(batch) if not head.removed]
        opened = cache(state.open)
        outdated = {}
        for stage in free:
            unknown = [opened(head.slug) for head in heads if head.slug not in current[stage.name]]
            outdated[stage.name] = {document.slug for document in outdated_among(workspace, stage, unknown)}
        for head in heads:
            yield Standing(
                head,
                contents_of(workspace, head.slug, opened),
                withholding.reason(head),
                {name: head.slug in due for name, due in outdated.items()},
                {
                    stage: summarise(head.slug, opened, exact=stage.is_due(withholding, head))
                    for stage, summarise in summarisers.items()
                    if stage.applies(head)
                },
            )

    for batch in workspace.batches(slugs):
        while True:
            present = [slug for slug in batch if workspace.vault.manifest_path(slug).exists()]
            try:
                yield from list(of_batch(present))
                break
            except FileNotFoundError:  # another run may have deleted one of them meanwhile
                if all(workspace.vault.manifest_path(slug).exists() for slug in present):
                    raise


def contents_of(workspace: Workspace, slug: str, opened: Callable[[str], Document] | None = None) -> Contents:
    def compute(document: Document) -> Contents:
        vocabulary, files = load_vocabulary(workspace.settings), document.files
        unknown = Counter(term for file in files for term in vocabulary.unknown(file.readable_fields))
        return Contents(
            chunks=len(document.manifest.chunks),
            held_back=sum(file.awaits_review for file in files),
            edited=[file.path.name for file in files if file.edited],
            flagged=Counter(
                name for file in files for name, field in FLAGS.items() if file.readable_fields.get(field)
            ),
            unknown_terms=[(*term, chunks) for term, chunks in unknown.items()],
        )

    return workspace.state.of_document(_CONTENTS, slug, compute, opened)


def refresh_index(workspace: Workspace, report: Report) -> None:
    """Updates the state index at the end of a run, so that the next need not open the same documents."""
    state, has_called = workspace.state, any(paid.calls for paid in report.paid.values())
    # A reply or a failure outdates the summaries of other documents too.
    slugs = state.opened | {s for s in report.documents if has_called or not state.recall(_CONTENTS, s)}
    if not slugs and not has_called:
        return
    try:
        for standing in standings(workspace, sorted(slugs)):
            folder_state(workspace, standing.head.slug)
            if standing.head.is_cut_here:
                digest_of(workspace.vault.sources / standing.head.source, state)
        if CONVERSATIONS.name in report.paid:
            export_statuses(workspace)
        spent(workspace)
        newly_unsound_records(workspace.vault)
    except (LastroError, OSError) as error:  # whatever stage needs that file or store reports it
        log.debug("The state index is left for the next run to bring up to date: %s", error)
