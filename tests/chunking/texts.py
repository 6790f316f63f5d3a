"""Builds texts to cut, and reads the result."""

import random
import re

from lastro.chunking import chunk_text
from lastro.settings import ChunkingSettings

VOCABULARY = """contrato obrigação devedor credor prazo pagamento coisa garantia posse dano culpa mora parte
imóvel renda juros multa sentença prova recurso herança doação entrega preço aviso acordo cláusula"""
WORDS = VOCABULARY.split()


class Syllables:
    """A tokenizer that needs no model: up to four letters, or one sign, make a token."""

    name = "syllables"

    def __init__(self, window=126):
        self.window = window
        self.by_unit = False
        self.calls = 0

    def count(self, text):
        self.calls += 1
        return len(re.findall(r"\w{1,4}|\S", text))


def sentence(rng, words=14):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def prose(seed, sentences=3):
    rng = random.Random(seed)
    return " ".join(sentence(rng, rng.randint(8, 20)) for _ in range(sentences))


def text_of(*paragraphs):
    return "\n\n".join(paragraphs)


def chunks_of(body, tokens=1000):
    return chunk_text(body, ChunkingSettings(chunk_tokens=tokens))


def paths_of(body, tokens=1000):
    return [unit.path for chunk in chunks_of(body, tokens) for unit in chunk.units]


def names_of(body):
    return [path[-1] for path in paths_of(body) if path]


def word_counts(texts):
    """Embeds with no model: texts that share no word of the vocabulary are far apart."""
    return [[0.01, *(text.lower().count(word) for word in WORDS)] for text in texts]


def assert_tiles(text, spans, overlap=0):
    """The spans are stripped and in order, and only white space lies outside them."""
    position = 0
    for start, end in spans:
        assert max(position - overlap, 0) <= start < end > position
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()


def units_in(body, starts=()):
    chunks = chunk_text(body, ChunkingSettings(), starts=starts)
    return [(unit.path, chunk.text[unit.start : unit.end]) for chunk in chunks for unit in chunk.units]
