"""Arranges a text's blocks into sections, each under the places that enclose it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from lastro.captions import CNJ_NUMBER, GAZETTE, case_of, epigraph_of, is_letterhead
from lastro.chunking.blocks import Block, blocks_of
from lastro.chunking.bundles import Document, documents_of
from lastro.chunking.decisions import with_parts_apart
from lastro.chunking.displaced import with_labels_first
from lastro.chunking.labels import has_label
from lastro.chunking.nesting import Places, nested
from lastro.chunking.openings import openings_of
from lastro.chunking.petitions import is_petition
from lastro.chunking.places import PROVISIONS, Place
from lastro.chunking.roles import listings_of
from lastro.model import Role

# A division's notes and subtitles, which do not yet make a text of its own.
_MOST_SUBTITLES = 4
# A case of a list is one unit, whatever its parts, up to this length.
_LONGEST_LISTED = 2000
# The links that stand beside a federal act's summary. Printed, they may be in larger type than its text.
_SIDE_LINKS = re.compile(
    r"\(?(?:Mensagem de [Vv]eto|Vigência|Texto compilado|Vide|Conversão d|Exposição de [Mm]otivos"
    r"|Produção de ef|Regulamento(?! [a-z]))"
)
# Under a court's resolution, the case in which it was passed: `INSTRUÇÃO Nº 131 - CLASSE 19`.
_PASSED_IN = re.compile(rf"[^\d]{{5,60}}(?:{CNJ_NUMBER}|[\d.]+ [-–—] (?i:classe) \d)")


@dataclass(frozen=True)
class Section:
    """An article, a clause or the text under a heading, together with the headings that lead up to it."""

    blocks: Sequence[Block]
    places: Places
    role: Role = "body"

    @property
    def start(self) -> int:
        return self.blocks[0].start

    @property
    def end(self) -> int:
        return self.blocks[-1].end

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(place.name for place in self.places)

    @property
    def provision(self) -> Place | None:
        """The article or clause that this is, or that it comments on."""
        return next((place for place in self.places if place.kind in PROVISIONS), None)


# It is most of the work of chunking, and telling a document's kind needs it again at once.
@lru_cache(maxsize=1)
def outline_of(text: str, starts: tuple[int, ...] = ()) -> Sequence[Section]:
    """Sections, in order, that hold every block of the text. `starts` are `Text.document_starts`."""
    blocks = blocks_of(text)
    if not (documents := documents_of(text, blocks, starts)):
        return tuple(_sections(text, blocks))
    sections = _sections(text, blocks[: documents[0].first])
    for document, stop in zip(documents, [*(one.first for one in documents[1:]), len(blocks)], strict=True):
        sections += _sections_of(document, text, blocks[document.first : stop])
    return tuple(sections)


def _sections_of(document: Document, text: str, blocks: list[Block]) -> list[Section]:
    """Each lies under the document's name, which stands for the headings that open the document."""
    # Blocks are counted in each document; the offset keeps those of two documents from being equal.
    shift = blocks[0].start
    whole = Place("document", document.name, shift, shift)
    if document.listed and blocks[-1].end - shift <= _LONGEST_LISTED:
        return [Section(blocks, (whole,))]
    sections: list[Section] = []
    for section in _sections(text, blocks, is_named=True):
        places = (replace(one, block=one.block + shift, body=one.body + shift) for one in section.places)
        sections.append(replace(section, places=(whole, *places)))
    return sections


def _masthead(blocks: list[Block], *, is_named: bool) -> set[int]:
    """The headings above the first sentence that name no place: a letterhead, or a title that is named."""
    above = list(takewhile(_may_head, blocks))
    if is_named:
        return set(range(len(above)))
    if not any(epigraph_of(block.wording) or case_of(block.wording) for block in above):
        return set()
    framed = [f" - {act[0]} - " for block in above if (act := epigraph_of(block.wording))]
    is_resolution = any(act.lower().startswith(" - resolu") for act in framed)
    return {
        index
        for index, block in enumerate(above)
        if is_letterhead(block.wording)
        or _SIDE_LINKS.match(block.wording)
        or (is_resolution and _PASSED_IN.match(block.wording))
        or any(act in block.wording for act in framed)
    }


def _may_head(block: Block) -> bool:
    """A gazette's masthead, with its day written out, only reads like a sentence."""
    return bool(GAZETTE.match(block.wording)) or not (block.is_prose or has_label(block.wording))


def _sections(text: str, blocks: list[Block], *, is_named: bool = False) -> list[Section]:
    if not blocks:
        return []
    blocks = with_labels_first(text, blocks)
    if not is_petition(blocks):
        blocks = with_parts_apart(text, blocks)
    listings = list(listings_of(text, blocks))
    skipped = {index for listing in listings for index in range(listing.first, listing.stop)}
    masthead = _masthead(blocks, is_named=is_named)
    openings = [
        place
        for place in openings_of(text, blocks, skipped)
        if place.kind != "heading" or place.block not in masthead or place.body == place.block
    ]
    starts: dict[int, tuple[Places, Role]] = {0: ((), "body")}
    starts |= {places[-1].block: (places, "body") for places in nested(openings)}
    body_starts = sorted(starts)
    for first, stop, role, name in listings:
        around, _ = starts[body_starts[bisect_right(body_starts, first) - 1]]
        listing = (Place("listing", name, first, first + 1),)
        starts[first] = (listing, role)
        if stop < len(blocks):
            # Text may follow with no heading. It is neither an entry nor a part of the article before.
            after = (
                listing
                if role == "bibliography"
                else tuple(one for one in around if one.kind == "heading" and one.level == 1)
            )
            starts.setdefault(stop, (after, "body"))
    return _with_headings_attached(blocks, starts)


def _with_headings_attached(blocks: list[Block], starts: dict[int, tuple[Places, Role]]) -> list[Section]:
    """A heading with no text of its own goes with what follows; at the very end, with what precedes."""
    sections: list[Section] = []
    indexes = sorted(starts)
    first = 0
    for index, stop in zip(indexes, [*indexes[1:], len(blocks)], strict=False):
        places, role = starts[index]
        bare = role == "body" and _is_bare(blocks, index, stop, places)
        if not bare or (stop == len(blocks) and (not sections or sections[-1].role != "body")):
            sections.append(Section(blocks[first:stop], places, role))
            first = stop
    if first < len(blocks):
        last = sections.pop()
        sections.append(Section([*last.blocks, *blocks[first:]], last.places, last.role))
    return sections


def _is_bare(blocks: list[Block], first: int, stop: int, places: Places) -> bool:
    if not places or places[-1].block != first:
        return False
    if places[-1].kind in PROVISIONS:
        return False
    rest = blocks[places[-1].body : stop]
    if places[-1].kind == "division":
        return len(rest) <= _MOST_SUBTITLES and all(
            not block.title or block.looks_like_title for block in rest
        )
    return all(not block.title for block in rest)
