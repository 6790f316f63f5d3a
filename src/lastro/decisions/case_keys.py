"""The keys by which a query finds a case's holding, however its number is written."""

import re

# After a key: for the unit that sums the decision up, the rest of a long ementa, and the court's other words.
HEADNOTE, REST_OF_HEADNOTE, HOLDING = RANKS = (":headnote", ":headnote-rest", ":holding")
# In place of a class: for a decision whose class is not known, and for any decision.
NO_CLASS, ANY_CLASS = "unknown", "any"


def case_key(case_class: str, number: str) -> str:
    """`resp-1583083`. The labour and electoral courts drop a number's leading zeros."""
    return f"{case_class}-{re.sub(r'[^0-9]', '', number).lstrip('0')}"


def class_and_number(id: str) -> tuple[str, str]:
    """Of a cited case's id, without its appeals."""
    case_class, *number = re.split(r"-(?=\d)", id.partition(":")[0], maxsplit=1)
    return case_class, "".join(number)
