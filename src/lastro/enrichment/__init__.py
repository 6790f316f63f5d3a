"""Legal metadata for a chunk: what to ask a model, how to read its reply, and the terms to file it under."""

from lastro.enrichment.fields import FIELDS, JSON_SCHEMA
from lastro.enrichment.parts import combine
from lastro.enrichment.prompt import enrichment_prompt, requests_for
from lastro.enrichment.reply import validate_reply
from lastro.enrichment.tags import tag_spellings
from lastro.enrichment.vocabulary import Vocabulary, load_vocabulary

__all__ = [
    "FIELDS",
    "JSON_SCHEMA",
    "Vocabulary",
    "combine",
    "enrichment_prompt",
    "load_vocabulary",
    "requests_for",
    "tag_spellings",
    "validate_reply",
]
