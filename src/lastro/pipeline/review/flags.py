"""What a person should look at in a document: bad citations, doubtful norms, claims and pages, and so on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

from lastro.coverage.values import quality_of
from lastro.messages import restored
from lastro.pipeline.stages.coverage import Claim, scored_blocks
from lastro.pipeline.stages.coverage.scores import STAGE as COVERAGE
from lastro.pipeline.stages.coverage.scores import former_ids, sheet_of
from lastro.pipeline.stages.enrichment import ENRICH
from lastro.pipeline.stages.verify import NORMS
from lastro.pipeline.views.citation_fields import DISMISSED, FLAGGED, VERIFIED, grade_of
from lastro.pipeline.views.page_flags import page_flags
from lastro.pipeline.views.points import units_in
from lastro.settings import Settings
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import ChunkEntry, Manifest
from lastro.vault.pair_files import HELD_BACK

FlagKind = Literal["invalid", "outdated", "suspect", "norm", "claim", "held", "page", "hidden"]
FLAGGED_NORMS = "fontes_sinalizadas"
CONTEXT_CHARS = 160


@dataclass(frozen=True)
class Flag:
    kind: FlagKind
    slug: str
    chunk: str
    # The keys that dismiss the flag when they are in the chunk's `alertas_dispensados`.
    keys: tuple[str, ...]
    path: tuple[str, ...]
    subject: str
    reasons: tuple[str, ...]
    # The words on each side of a citation.
    before: str = ""
    after: str = ""
    # Other citations of the chunk that are flagged for the same reason.
    others: tuple[str, ...] = ()
    claim: Claim | None = None
    dismissed: bool = False
    page: int | None = None
    # Where a citation or a claim's paragraph is in the chunk's text.
    start: int | None = None
    # Who named a norm.
    named_by: Literal["llm", "person", "source"] | None = None


class _Cited(NamedTuple):
    start: int
    text: str
    path: tuple[str, ...]


def dismissed_in(file: ChunkFile) -> list[str]:
    keys = file.readable_fields.get(DISMISSED) or []
    return [str(key) for key in (keys if isinstance(keys, list) else [keys])]


def flags_of(settings: Settings, document: Document) -> tuple[list[Flag], list[Path]]:
    """The flags, and the files that they were read from. Only the chunks that may have one are opened."""
    manifest = document.manifest
    entries = (e for e in manifest.chunks if _has_flags(e) or _has_weak_claims(settings, e))
    flagged = Document(document.vault, manifest.but(chunks=tuple(entries)))
    flags, paths, slug = list(_pages(manifest)), [], manifest.slug
    for file in flagged.files:
        found = [
            *_held(slug, file),
            *_citations(slug, file),
            *_norms(slug, file),
            *_claims(settings, slug, file),
        ]
        flags += found
        paths += [file.path] * bool(found)
    return flags, paths


def may_be_flagged(manifest: Manifest) -> bool:
    has_pages = any(page_flags(manifest))
    return has_pages or any(_has_flags(entry) or COVERAGE in entry.annotations for entry in manifest.chunks)


def _has_flags(entry: ChunkEntry) -> bool:
    verified = entry.annotations.get(VERIFIED)
    cited = (c for unit in verified.basis["units"] for c in unit["cites"]) if verified else ()
    bad = any(grade_of(citation) in FLAGGED for citation in cited)
    reviewed = DISMISSED in entry.set_by_people
    return bad or reviewed or entry.held or FLAGGED_NORMS in entry.written


def _has_weak_claims(settings: Settings, entry: ChunkEntry) -> bool:
    """Whether any claim is unscored or weak. It reads only the score sheet, not the text, for speed."""
    if COVERAGE not in entry.annotations:
        return False
    sheet = sheet_of(settings, ChunkFile(entry, Path(entry.file), text=""))
    scores = (claim.scores for block in sheet.blocks for claim in block.claims)
    return any(each is None or quality_of(*each) < settings.coverage.min_quality for each in scores)


def _pages(manifest: Manifest) -> Iterator[Flag]:
    """Each leads to the first chunk from its page on, as a page that was not read is in none."""
    chunks = [entry for entry in manifest.chunks if not entry.digest]
    for flag in page_flags(manifest):
        later = (entry for entry in chunks if max(entry.pages, default=0) >= (flag.page or 0))
        chunk = next((entry.id for entry in chain(later, chunks[-1:])), "")
        yield Flag(
            flag.kind,
            manifest.slug,
            chunk,
            (flag.key,),
            (),
            "",
            flag.reasons,
            dismissed=flag.dismissed,
            page=flag.page,
        )


def _held(slug: str, file: ChunkFile) -> Iterator[Flag]:
    if file.entry.held:
        kinds = tuple(map(str, file.entry.fields.get(HELD_BACK, ())))
        entry = file.entry
        yield Flag("held", slug, entry.id, (), entry.path, file.body, kinds, dismissed=not file.awaits_review)


def _citations(slug: str, file: ChunkFile) -> Iterator[Flag]:
    """Yields flags for invalid, outdated and suspect citations; none if the body was edited since."""
    verified = file.entry.annotations.get(VERIFIED)
    if not verified or verified.basis["body"] != text_hash(file.body):
        return
    # A list of articles of one revoked code is one thing to look at.
    alike: dict[tuple[FlagKind, str, bool], dict[str, _Cited]] = defaultdict(dict)
    dismissed = dismissed_in(file)
    for unit, record in zip(units_in(file), verified.basis["units"], strict=False):
        for cited in (cited for cited in record["cites"] if grade_of(cited) in FLAGGED):
            words = re.compile(rf"(?<!\w){re.escape(cited['text'])}(?!\w)").search(file.body, unit.start)
            start = words.start() if words else max(file.body.find(cited["text"]), 0)
            kind = cast("FlagKind", grade_of(cited))
            group = alike[kind, restored(cited["reason"], cited), cited["id"] in dismissed]
            group.setdefault(cited["id"], _Cited(start, cited["text"], unit.path))
    for (kind, reason, is_dismissed), group in alike.items():
        (start, text, path), *others = sorted(set(group.values()))
        yield Flag(
            kind,
            slug,
            file.entry.id,
            tuple(group),
            path,
            text,
            (reason,),
            before=_lead_in(file.body[:start].rpartition("\n")[2]),
            after=_lead_in(file.body[start + len(text) :].partition("\n")[0][::-1])[::-1],
            others=tuple(other.text for other in others),
            dismissed=is_dismissed,
            start=start,
        )


def _norms(slug: str, file: ChunkFile) -> Iterator[Flag]:
    """Yields flags for doubtful norms. A dismissed one has an empty reason, as `verify` stores none."""
    named, dismissed = file.readable_fields.get(NORMS), dismissed_in(file)
    flagged = (line.rpartition(": ") for line in file.entry.written.get(FLAGGED_NORMS, ()))
    reasons = {norm: "" for norm in dismissed if isinstance(named, list) and norm in named}
    for norm, why in (reasons | {norm: why for norm, _, why in flagged}).items():
        yield Flag(
            "norm",
            slug,
            file.entry.id,
            (norm,),
            file.entry.path,
            norm,
            (why,),
            dismissed=norm in dismissed,
            named_by=_named_by(file.entry, norm),
        )


def _named_by(entry: ChunkEntry, norm: str) -> Literal["llm", "person", "source"]:
    def names(fields: Mapping[str, Any]) -> bool:
        norms = fields.get(NORMS)
        return norm in map(str, norms if isinstance(norms, list) else [norms])

    if (enriched := entry.annotations.get(ENRICH)) and names(enriched.fields):
        return "llm"
    return "source" if names(entry.fields) else "person"


def _claims(settings: Settings, slug: str, file: ChunkFile) -> Iterator[Flag]:
    listed = dismissed_in(file)
    for block, claim in ((each, claim) for each in scored_blocks(settings, file) for claim in each.claims):
        if not claim.linkable:
            keys = tuple(key for key in (claim.id, *former_ids(file, block, claim)) if key in listed)
            yield Flag(
                "claim",
                slug,
                file.entry.id,
                keys or (claim.id,),
                file.entry.path,
                claim.text,
                claim.omitted_elements,
                claim=claim,
                dismissed=bool(keys),
                start=block.start,
            )


def _lead_in(text: str) -> str:
    """The last words of the text."""
    return text if len(text) <= CONTEXT_CHARS else "…" + text[-CONTEXT_CHARS:].partition(" ")[2]
