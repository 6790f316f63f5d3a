"""Counts tokens with no model, so that passages can be cut while it is unavailable."""

import re

PIECE = re.compile(
    r"""
      [a-zà-ÿ]{1,4}             # lower-case letters, which a vocabulary knows in long runs
    | [A-ZÀ-Þ][a-zà-ÿ]{1,2}     # the start of a capitalised word
    | [A-Z]{1,2} | [0-9]{1,2}   # capitals and digits, which it knows in short ones
    | (?<!\S)(?=[^\w\s])        # the space before a symbol is often a token of its own
    | \S
    """,
    re.VERBOSE,
)


class EstimatingTokenizer:
    """Counts tokens with no model. It errs high on Portuguese, so passages fit the default model's window."""

    name = "estimate"
    window = 126
    by_unit = False

    def count(self, text: str) -> int:
        return len(PIECE.findall(text))


class EndpointTokenizer(EstimatingTokenizer):
    """An endpoint's tokenizer is not known. Its texts are paid for by content, so this must never change."""

    name = "endpoint"
    # What the smallest of the usual models read.
    window = 510
    by_unit = True


ESTIMATING_TOKENIZER = EstimatingTokenizer()
ENDPOINT_TOKENIZER = EndpointTokenizer()
