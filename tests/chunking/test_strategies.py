import random
import re
import subprocess
import sys
from itertools import pairwise

import pytest

from lastro.chunking import Cutting, chunk_text, cut_text
from lastro.errors import ModelUnavailableError
from lastro.settings import ChunkingSettings
from tests.chunking.texts import WORDS, prose, text_of, word_counts

CITING = "Diz o art. 5º da Lei n. 8.078, cf. o Min. J. Alves (fls. 12), que a S.A. responde pelo dano {}."


def cut(body, strategy, **options):
    return chunk_text(body, ChunkingSettings(strategy=strategy, **options), word_counts)


def topic(words, sentences):
    """Each sentence has every word, so only a change of topic shifts the embedding."""
    rng = random.Random(1)
    return " ".join(" ".join(rng.sample(words, len(words))).capitalize() + "." for _ in range(sentences))


@pytest.mark.parametrize(
    "body",
    ["A mesma frase se repete. " * 900, text_of(*(prose(n, 4) for n in range(60)))],
    ids=["same", "prose"],
)
def test_fixed_chunks_are_512_tokens_and_repeat_a_tenth_in_whole_words(body):
    chunks = cut(body, "fixed")
    assert 1900 < max(len(chunk.text) for chunk in chunks) <= 2048
    assert chunks[-1].end == len(body.rstrip())
    for before, chunk in pairwise(chunks):
        assert 190 < before.end - chunk.start <= 204
        assert body[chunk.start - 1].isspace()


@pytest.mark.parametrize("strategy", ["sentence", "semantic"])
def test_no_cut_follows_an_abbreviation_or_parts_a_list_from_its_opening(strategy):
    sentences = [CITING.format(word) for word in WORDS]
    listing = "São deveres:\n\nI - pagar;\n\nII - guardar;\n\nIII - devolver."
    body = text_of(" ".join(sentences), *[listing] * 20, "# Posse", prose(1, 4))
    chunks = cut(body, strategy, chunk_tokens=70, semantic_percentile=50)
    assert len(chunks) > 15
    for chunk in chunks[:-2]:
        assert chunk.text.startswith(("Diz o art.", "São deveres", "# Posse"))
    assert any(listing in chunk.text for chunk in chunks)


@pytest.mark.parametrize("threshold", ["percentile", "standard_deviation"])
def test_semantic_chunks_end_where_the_topic_does_and_are_still_cut_to_size(threshold):
    topics = [topic(WORDS[:8], 12), topic(WORDS[8:16], 14), topic(WORDS[16:24], 120)]
    options = {"semantic_threshold": threshold, "semantic_window": 1}
    first, second, *rest = cut(" ".join(topics), "semantic", **options)
    assert [first.text, second.text] == topics[:2]
    assert len(rest) > 1
    assert " ".join(chunk.text for chunk in rest) == topics[2]


def test_semantic_embeds_each_sentence_with_its_neighbours():
    seen = []
    sentences = [CITING.format(word) for word in WORDS[:8]]
    settings = ChunkingSettings(strategy="semantic")
    chunk_text("\n".join(sentences), settings, lambda texts: seen.extend(texts) or word_counts(texts))
    assert seen == [" ".join(sentences[max(n - 1, 0) : n + 2]) for n in range(8)]


def test_semantic_gives_way_to_sentences_without_the_model_and_says_so():
    def unavailable(_texts):
        raise ModelUnavailableError("No network.")

    cutting = cut_text(prose(1, 90), ChunkingSettings(strategy="semantic"), unavailable)
    assert (cutting.chunks, cutting.by) == (cut(prose(1, 90), "sentence"), ("sentence",))
    assert "model" in cutting.because


@pytest.mark.parametrize("strategy", ["sentence", "fixed", "semantic"])
def test_a_chunk_is_named_for_what_it_holds_and_hides_no_text_in_a_table_of_contents(strategy):
    contents = [f"Da Posse {n} ..... {n + 2}" for n in range(1, 7)]
    articles = [f"Art. {n}. {prose(n, 1)}" for n in (421, 422, 423)]
    body = text_of("Sumário", *contents, "CAPÍTULO I", "Da Posse", *articles)
    assert cut(body, "structural")[0].role == "toc"
    (chunk,) = cut(body, strategy, semantic_threshold="standard_deviation")
    assert (chunk.path, chunk.role) == (("CAPÍTULO I — Da Posse", "Arts. 421 a 423"), "body")


def test_an_edit_moves_few_sentence_chunks():
    paragraphs = [prose(n, n % 6 + 1) for n in range(90)]
    before = {chunk.text for chunk in cut(text_of(*paragraphs), "sentence")}
    for index in range(0, 90, 7):
        edited = text_of(*paragraphs[:index], prose(-index - 1, 4), *paragraphs[index:])
        assert 1 <= len({chunk.text for chunk in cut(edited, "sentence")} - before) <= 3


def test_the_default_loads_no_heavy_library():
    program = (
        "import sys; from lastro.chunking import chunk_text; from lastro.settings import ChunkingSettings;"
        "chunk_text('Uma frase qualquer. ' * 900, ChunkingSettings());"
        "print([name for name in sys.modules if name.startswith(('langchain', 'numpy', 'onnx'))])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_auto_is_structural_where_there_is_structure():
    long_article = text_of("Art. 1º São regras:", *(f"§ {n}º {prose(n, 6)}" for n in range(1, 30)))
    table = "| Banca | Preço |\n| --- | --- |\n" + "\n".join(f"| banca {n} | {n},00 |" for n in range(500))
    body = text_of(
        "# Doutrina", prose(1, 50), "# Preços", table, "# Lei", long_article, f"Art. 2º {prose(2)}"
    )
    cutting = cut_text(body, ChunkingSettings())
    assert cutting == Cutting(cut(body, "structural"), ("structural",), "it has 3 headings and 2 articles")


def test_auto_cuts_a_long_stretch_between_sentences_and_says_so():
    body = text_of("# Posse", prose(0, 25), "# Ensaio", *(prose(n, 5) for n in range(1, 40)))
    cutting = cut_text(body, ChunkingSettings())
    assert cutting.by == ("structural", "sentence")
    assert re.search(r"2 headings, and 8\d% of it is in long stretches", cutting.because)
    for chunk in cutting.chunks[1:]:
        assert (chunk.path, chunk.text[-1]) == (("Ensaio",), ".")
