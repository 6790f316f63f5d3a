"""A document's sections as a tree, each once and by its own name, however it was cut into chunks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from lastro.pipeline.review.chunk_details import shown_units
from lastro.vault.documents import ChunkFile

MOST_LISTED = 500


@dataclass
class Heading:
    # Empty for text that is under no heading.
    title: str
    # Where it begins: the chunk, its place in the document from 1, the offset in it, and the page.
    chunk: str
    number: int
    start: int
    page: int | None
    # All that hold some of it.
    chunks: set[str] = field(default_factory=set)
    children: list["Heading"] = field(default_factory=list)


def outline_of(files: Sequence[ChunkFile], shown: Collection[str]) -> list[Heading]:
    """Of a code's thousands of articles, only those beside the chunks that are `shown` are listed."""
    units = [(number, file, unit) for number, file in enumerate(files, 1) for unit in shown_units(file)]
    paths = [unit.path for _, _, unit in units]
    # A title that stands over all the rest is the page's own.
    while paths and paths[0] and len({path[:1] for path in paths}) == 1:
        paths = [path[1:] for path in paths]
    headings: list[Heading] = []
    for (number, file, unit), path in zip(units, paths, strict=True):
        siblings, chunk = headings, file.entry.id
        for title in path or ("",):
            if not (siblings and siblings[-1].title == title and (title or siblings[-1].chunk == chunk)):
                siblings.append(Heading(title, chunk, number, unit.start, min(unit.pages, default=None)))
            siblings[-1].chunks.add(chunk)
            siblings = siblings[-1].children
    return _pruned(headings, shown) if len(units) > MOST_LISTED else headings


def _pruned(headings: list[Heading], shown: Collection[str]) -> list[Heading]:
    for heading in headings:
        is_wanted = not heading.chunks.isdisjoint(shown) or any(child.children for child in heading.children)
        heading.children = _pruned(heading.children, shown) if is_wanted else []
    return headings
