"""Court decisions in the vault: their links, their analysis and their digests."""

from lastro.pipeline.decisions.analysis import analyse
from lastro.pipeline.decisions.extraction import (
    BudgetReachedError,
    DigestFailedError,
    NoKeyError,
    WithheldError,
    digests_of,
)
from lastro.pipeline.decisions.finding import DocumentNotFoundError
from lastro.pipeline.decisions.links import LINKS_VERSION, links_of
from lastro.pipeline.decisions.stage import DIGESTS

__all__ = [
    "DIGESTS",
    "LINKS_VERSION",
    "BudgetReachedError",
    "DigestFailedError",
    "DocumentNotFoundError",
    "NoKeyError",
    "WithheldError",
    "analyse",
    "digests_of",
    "links_of",
]
