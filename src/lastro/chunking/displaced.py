"""Finds the articles whose label a converter of PDFs left at the end of a paragraph."""

import re
from dataclasses import replace
from itertools import pairwise

from lastro.chunking.blocks import Block, split_blocks
from lastro.chunking.labels import article_of, subdivision_of

_LAST_WORDS = re.compile(r"(?<=[.:;)] )Art\. ?\d{1,4}(?:\.\d{3})?[º°o]?(?:-[A-Z])?\.?$")


def with_labels_first(text: str, blocks: list[Block]) -> list[Block]:
    """The blocks, worded as if each such label opened its article. The text itself does not change."""
    ends = {
        index: found[0]
        for index, block in enumerate(blocks)
        if block.form == "text" and not block.quoted and (found := _LAST_WORDS.search(block.ending))
    }
    if not ends:
        return blocks
    labels = (article_of(ends.get(index, block.wording)) for index, block in enumerate(blocks))
    numbers = {index: label.number[0] for index, label in enumerate(labels) if label}
    # Notes on a law also end a sentence with the article that it rests on, but seldom with the very next.
    counted = {
        index
        for before, after in pairwise(numbers)
        if numbers[after] == numbers[before] + 1
        for index in (before, after)
    }
    if len(counted & ends.keys()) < 0.8 * len(ends):
        return blocks
    worded: list[Block] = []
    for index, block in enumerate(blocks):
        if not (label := ends.get(index)):
            worded.append(block)
        elif article_of(block.wording) or subdivision_of(block.wording):
            # The paragraph has a label of its own, so this one is that of the next.
            worded += split_blocks(text, [block], [text.rfind("Art.", block.start, block.end)])
        else:
            ending = block.ending.removesuffix(label).rstrip()
            worded.append(
                replace(block, wording=f"{label} {block.wording.removesuffix(label)}", ending=ending)
            )
    return worded
