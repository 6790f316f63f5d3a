"""Tells the number that is printed on each page of a file, from the page numbers that reading took off."""

import re
from collections.abc import Iterable
from itertools import pairwise

from lastro.model import Removed

_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_ROMAN = re.compile(r"[ivxl]{1,7}")
# So many pages in a row may go unnumbered, as a chapter's opening and the blank before it do.
LONGEST_GAP = 4


def printed_pages(removed: Iterable[Removed]) -> dict[int, str]:
    """By a page's place in the file. A number counts only where a page nearby is in step with it."""
    marks = {part.page: part.text.strip() for part in removed if part.reason == "page_number" and part.page}
    printed = {page: mark for page, mark in marks.items() if _ROMAN.fullmatch(mark)}
    numbers = sorted((page, int(found[0])) for page, mark in marks.items() if (found := _NUMBER.search(mark)))
    for (first, number), (last, later) in pairwise(numbers):
        if later - number == last - first <= LONGEST_GAP + 1:
            printed |= {page: str(number + page - first) for page in range(first, last + 1)}
    return printed
