"""The coverage stage: chunks → claims, each scored against its source, and markers in the chunk files."""

from lastro.claims import Block, Claim
from lastro.pipeline.coverage.scored import scored_blocks, scores_fingerprint
from lastro.pipeline.coverage.stage import COVERAGE

__all__ = ["COVERAGE", "Block", "Claim", "scored_blocks", "scores_fingerprint"]
