"""Imported by the process that `tests.forks` forks from, so that no fork spends its time starting up."""

import gc
import tempfile
from importlib import import_module

from lastro.citations import load_reference, verify_text
from lastro.embedding import load_encoder, load_tokenizer
from lastro.embedding.vocabulary_excerpt import MOST_WORK
from lastro.enrichment import load_vocabulary
from lastro.privacy.lexicon import lexicon
from lastro.settings import load_settings

LIBRARIES = (
    "anthropic.resources.messages openai.resources.chat httpcore2 h2.connection pandas ladybug markdown_it "
    "lastro.cli lastro.pipeline.commands.ingest lastro.reading.markdown "
    "lastro.stores.embedded lastro.stores.graph.embedded"
)
for name in LIBRARIES.split():
    import_module(name)
lexicon()
with tempfile.TemporaryDirectory() as folder:
    settings = load_settings(folder)
    load_encoder(settings.embedding)
    load_tokenizer(settings.embedding).count("a " * MOST_WORK)  # which loads the full vocabulary
    load_vocabulary(settings)
    verify_text("art. 5 do Código Civil, Súmula 7 do STJ", load_reference(settings))
gc.freeze()  # or each fork's collector would copy all of it, page by page
