"""Writes a document's new scores, all or none of them, and logs each claim."""

from collections.abc import Sequence

from lastro.claims import Claim
from lastro.pipeline.coverage.marking import Revision
from lastro.pipeline.coverage.scored import blocks_on
from lastro.pipeline.coverage.sheets import sheet_path
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.revision import save_revisions

LOG = "coverage_log.jsonl"


def write_scores(settings: Settings, document: Document, revisions: Sequence[Revision]) -> list[Claim]:
    """Gives the claims that were scored. Raises EditedMeanwhileError, having changed nothing."""
    vault = document.vault
    with vault.transaction() as transaction:
        for revision in revisions:
            if revision.replaced.chunk == revision.file.entry.id:
                transaction.delete(sheet_path(settings, revision.replaced.name))
            transaction.write(sheet_path(settings, revision.sheet.name), revision.sheet.content)
        save_revisions(vault, document.manifest, [revision.file for revision in revisions], transaction)
    scored = [
        (revision.file, block, claim)
        for revision in revisions
        if revision.scored
        for block in blocks_on(revision.sheet, revision.file, settings)
        for claim in block.claims
    ]
    for file, block, claim in scored:
        vault.append_log(
            LOG,
            {
                "claim_id": claim.id,
                "source_id": block.id,
                "file": file.path.relative_to(vault.root).as_posix(),
                "status": claim.status,
                "coverage_score": claim.coverage_score,
                "entailed_score": claim.entailed_score,
                "decontextualization_score": claim.decontextualization_score,
                "omitted_elements": claim.omitted_elements,
            },
        )
    return [claim for _, _, claim in scored]
