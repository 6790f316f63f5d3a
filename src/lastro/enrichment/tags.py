"""The words by which a search finds a chunk's tags: each tag, and its synonyms in the vocabulary."""

from collections.abc import Mapping
from typing import Any

from lastro.enrichment.spelling import means_nothing
from lastro.enrichment.vocabulary import Vocabulary
from lastro.model import SUBJECT_FIELDS


def tag_spellings(fields: Mapping[str, Any], vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Each subject tag of a frontmatter that the vocabulary has mapped, with all its spellings."""
    spellings = {}
    for field in reversed(SUBJECT_FIELDS):
        value = fields.get(field)
        for tag in value if isinstance(value, list | tuple) else [value]:
            if isinstance(tag, str) and not means_nothing(tag):
                spellings[tag] = vocabulary.spellings_of(field, tag)
    return spellings
