"""Marks the stored documents whose source cannot be read now, and whose earlier text stays in the index."""

from collections.abc import Sequence

from lastro.messages import Message, code_of, codes_of
from lastro.pipeline.engine.report import Report, a_few
from lastro.pipeline.sources.catalog import Catalog, Listing
from lastro.pipeline.sources.source_file import SourceFile
from lastro.vault.manifest import Extraction, StoredDoubt

OUTDATED = "runs.earlier_text_stays"


def mark_unread(catalog: Catalog, source: SourceFile, known: Sequence[Listing], report: Report) -> None:
    """Adds a warning to each that the file no longer gives, and tells the run of them."""
    ids = {text.record_id for text in source.texts}
    unread = [each.slug for each in known if each.record_id not in ids and not (each.deleted or each.removed)]
    if not unread or not source.errors:
        return
    vault = catalog.vault
    with vault.transaction() as transaction:
        for manifest in vault.manifests(unread):
            if (extraction := _marked(manifest.extraction, source)) != manifest.extraction:
                vault.save(manifest.but(extraction=extraction), transaction)
    report.note(Message("runs.earlier_text_kept", file=source.found.path.name, slugs=a_few(unread)))


def _marked(extraction: Extraction, source: SourceFile) -> Extraction:
    is_same_file = extraction.source_hash == source.hash
    if OUTDATED in map(code_of, extraction.messages) or (is_same_file and not source.is_at_fault):
        return extraction
    warnings = [*extraction.messages, Message(OUTDATED)]
    # An older reader took this very file for sound, so none of its pages can be vouched for.
    why = Message("reading.doubt_refused_now")
    pages = sorted({start.page for start in extraction.page_starts}) if is_same_file else []
    doubts = [
        *extraction.doubts,
        *(StoredDoubt(page=page, reason=why, coded=why.to_json()) for page in pages),
    ]
    return extraction.but(
        warnings=tuple(warnings),
        warning_codes=tuple(codes_of(warnings)),
        doubts=tuple(sorted(doubts, key=lambda doubt: doubt.page)),
    )
