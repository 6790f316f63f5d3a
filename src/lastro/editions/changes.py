"""Lists the articles in which two texts of a statute differ."""

from collections.abc import Mapping
from typing import NamedTuple

from lastro.editions.articles import REVOKED


class Changes(NamedTuple):
    """The articles' keys, in the order of the text."""

    changed: tuple[str, ...]
    added: tuple[str, ...]
    revoked: tuple[str, ...]
    # The later text lacks them, and does not say why.
    missing: tuple[str, ...]


def compare(old: Mapping[str, str], new: Mapping[str, str], was_excerpt: bool, is_excerpt: bool) -> Changes:
    """Each text is its articles' `wording` by their key. What an excerpt lacks is no change."""
    before, after = ({key for key, wording in text.items() if wording != REVOKED} for text in (old, new))
    return Changes(
        changed=tuple(key for key in new if key in before and key in after and old[key] != new[key]),
        added=tuple(
            key for key in new if key in after and key not in before and (key in old or not was_excerpt)
        ),
        revoked=tuple(key for key in new if key in before and key not in after),
        missing=tuple(key for key in old if key in before and key not in new and not is_excerpt),
    )
