"""The files of a conversation's question-and-answer pairs: their names, their frontmatter and their body."""

import re
from collections.abc import Sequence
from typing import Any

from lastro.accents import to_ascii

LINKS_HEADING = "**Links Úteis:**"
HELD_BACK = "held_back"
# A person has read the held-back pair, and it is to stay out.
REJECTED = "rejected"
TITLE_CHARS = 60


def row_folder(row: int) -> str:
    return f"linha_{row:03d}"


def file_name(number: int, pair_type: str, title: str) -> str:
    plain = to_ascii(re.sub("[–—/]", " ", title))
    words = "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:TITLE_CHARS].rstrip("_")
    return f"{number:02d}_{pair_type}_{words or 'Sem_Titulo'}.md"


def body_of(question: str, answer: str, links: Sequence[str]) -> str:
    parts = [f"# {' '.join(question.split())}", answer.strip()]
    if links:
        parts.append("\n".join([LINKS_HEADING, *(f"- {link}" for link in links)]))
    return "\n\n".join(parts)


def question_and_answer(body: str) -> tuple[str, str]:
    heading, _, rest = body.partition("\n")
    return heading.lstrip("# "), rest.partition(LINKS_HEADING)[0].strip()


def is_held_back(fields: dict[str, Any]) -> bool:
    """A person releases a pair by deleting the field, or by emptying it."""
    return bool(fields.get(HELD_BACK) or fields.get(REJECTED))
