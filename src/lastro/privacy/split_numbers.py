"""Finds a number that someone sent in several messages, none of which would give it away alone."""

import re
from collections.abc import Iterator

from lastro.privacy.findings import Finding
from lastro.privacy.public_numbers import digits_of

_BARE_TURN = re.compile(r"(?m)\n(?P<speaker>[^:\n]{1,12}): (?P<number>[./-]?\d[\d ./-]{0,20}[\dx])$")
_LAST_NUMBER = re.compile(r"(?<![\d§])\d[\d ()./-]{0,24}$")
# As many as a telephone has.
_LEAST_DIGITS = 8


def split_numbers(covered: str) -> Iterator[Finding]:
    """`covered` is a chat's folded text, one turn a line, without its public numbers."""
    end = 0
    for turn in _BARE_TURN.finditer(covered):
        line = covered.rfind("\n", 0, turn.start()) + 1
        if turn.start() < end or not covered.startswith(f"{turn['speaker']}: ", line):
            continue
        if not (first := _LAST_NUMBER.search(covered, max(line, turn.start() - 25), turn.start())):
            continue
        spans, end = [first.span()], turn.start()
        while (rest := _BARE_TURN.match(covered, end)) and rest["speaker"] == turn["speaker"]:
            spans.append(rest.span("number"))
            end = rest.end()
        if sum(len(digits_of(covered[start:stop])) for start, stop in spans) >= _LEAST_DIGITS:
            yield from (Finding(*span, "NUMERO") for span in spans)
