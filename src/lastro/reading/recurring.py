"""Takes headers, footers and stamps out of a plain text that does not show where its pages end."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lastro.reading.draft import Draft
from lastro.reading.labels import opens_item, opens_provision
from lastro.reading.pdf.stamps import opens_stamp
from lastro.reading.pdf.wording import ends_sentence, hangs
from lastro.reading.wrapping import Line

_FEWEST = 3
# In lines: the most that a header and a footer have together, and the least and most that a page has.
_TALLEST, _SHORTEST_PAGE, _LONGEST_PAGE = 12, 10, 150
_DIGITS = re.compile(r"\d+")
_ENDS_IN_CASE = re.compile(r"(\d{1,7}-\d\d\.\d{4}\.\d\.\d\d\.\d{4}).{0,8}$")
_SMALL_WORD = re.compile(r"(?<!\S)[a-zà-ÿ]{4,}(?![\w@./-])")


def without_recurring(lines: list[Line], draft: Draft) -> list[Line]:
    """Furniture is a run of lines that comes back page after page, and that is a stamp or cuts sentences."""
    filled = [index for index, line in enumerate(lines) if line.text]
    if len(filled) < 2 * _SHORTEST_PAGE:
        return lines
    texts = [lines[index].text for index in filled]
    furniture = _furniture(texts)
    kept: list[Line | None] = [*lines]
    for first, stop in _runs(furniture):
        for at in filled[first:stop]:
            text, page = lines[at]
            draft.remove(text, "page_number" if text.isdigit() else "running_header", page)
            kept[at] = None
        if _cuts_sentence(texts, first, stop) or (first and stop < len(texts) and hangs(texts[first - 1])):
            kept[filled[first - 1] + 1 : filled[stop]] = [None] * (filled[stop] - filled[first - 1] - 1)
        else:
            # A title at the top of a page is no sequel to a signature at the foot of the one before.
            kept[filled[first]] = Line("")
    return [line for line in kept if line is not None]


def _furniture(texts: Sequence[str]) -> set[int]:
    forms = list(map(_form, texts))
    places: dict[str, list[int]] = defaultdict(list)
    for at, form in enumerate(forms):
        places[form].append(at)
    recurring = [found for form, found in places.items() if len(found) >= _FEWEST and 8 <= len(form) < 250]
    taken: set[int] = set()
    for found in recurring:
        if opens_stamp(texts[found[0]]):
            taken.update(at for block in _blocks(texts, forms, found) for at in block)
    for found in recurring:
        if not _is_header(texts, found):
            continue
        blocks = list(_blocks(texts, forms, found))
        if any(_is_prose(texts[at]) for block in blocks for at in block if at not in taken):
            continue
        own = taken.union(*blocks)
        cutting = [run for run in _runs(own) if _cuts_sentence(texts, *run)]
        cuts = [any(first <= at < stop for first, stop in cutting) for at in found]
        if sum(cuts) >= max(2, len(found) / 5):
            # The first may be all that names the document.
            taken.update(at for block in blocks[not cuts[0] :] for at in block)
    return taken


def _form(text: str) -> str:
    """What a line has in common with its like on other pages. OCR spares little but a case's number."""
    if len(text) < 70 and (case := _ENDS_IN_CASE.search(text.replace(" ", ""))):
        return text[:2] + case[1]
    return _DIGITS.sub("0", text)


def _is_header(texts: Sequence[str], found: Sequence[int]) -> bool:
    """Whether the lines may be one header: a page apart, and alike but for a number that counts the pages."""
    steps = sorted(after - before for before, after in pairwise(found))
    short, long = steps[len(steps) // 4], steps[3 * len(steps) // 4]
    is_paced = short >= _SHORTEST_PAGE and long <= min(2.5 * short, _LONGEST_PAGE)
    if not is_paced or _is_prose(texts[found[0]]):
        return False
    wordings = [texts[at] for at in found]
    # `SÚMULA 7` counts too, but has nothing else to it.
    counts = len(wordings[0].split()) > 3
    return Counter(wordings).most_common(1)[0][1] > len(found) / 2 or counts


def _is_prose(text: str) -> bool:
    if text.isdigit() or "://" in text or "@" in text:
        return False
    is_unit = opens_provision(text) or (opens_item(text) and text[0] not in "-–—") or text[0] in "|#>"
    return (
        is_unit
        or text[0].islower()
        or (hangs(text) and not text[-1].isupper())
        or len(_SMALL_WORD.findall(text)) > 1
    )


def _blocks(texts: Sequence[str], forms: Sequence[str], found: Sequence[int]) -> Iterator[range]:
    """Each of the lines, with the lines above and below it that nearly all the others have there too."""
    above, below = (_company(texts, forms, found, step) for step in (-1, 1))
    for at in found:
        first, stop = at, at + 1
        while first > 0 and at - first < len(above) and forms[first - 1] == above[at - first]:
            first -= 1
        while stop < len(forms) and stop - at <= len(below) and forms[stop] == below[stop - at - 1]:
            stop += 1
        yield range(first, stop)


def _company(texts: Sequence[str], forms: Sequence[str], found: Sequence[int], step: int) -> list[str]:
    company: list[str] = []
    for distance in range(1, _TALLEST):
        near = [at + step * distance for at in found if 0 <= at + step * distance < len(forms)]
        form, count = next(iter(Counter(forms[at] for at in near).most_common(1)), ("", 0))
        if count < max(_FEWEST, 0.75 * len(found)):
            return company
        text = next(texts[at] for at in near if forms[at] == form)
        # One order after another may end in the same words, right above its stamp.
        if opens_provision(text) or (step < 0 and ends_sentence(text) and not opens_stamp(text)):
            return company
        company.append(form)
    # So much in common is a form that was filled in many times.
    return []


def _runs(indexes: set[int]) -> list[tuple[int, int]]:
    firsts = sorted(at for at in indexes if at - 1 not in indexes)
    stops = sorted(at + 1 for at in indexes if at + 1 not in indexes)
    return list(zip(firsts, stops, strict=True))


def _cuts_sentence(texts: Sequence[str], first: int, stop: int) -> bool:
    if first == 0 or stop == len(texts):
        return False
    before, after = texts[first - 1], texts[stop]
    return not ends_sentence(before) and after[0].islower() and not opens_item(after)
