from functools import cache

import pytest
import tokenizers
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lastro.embedding import ESTIMATING_TOKENIZER, load_tokenizer, vocabulary_excerpt
from lastro.embedding.files import require
from lastro.embedding.model_config import describe
from lastro.embedding.tokenizer import ModelTokenizer
from lastro.settings import EmbeddingSettings
from lastro.settings.embedding import FIRST_MODEL
from tests.embedding import modern
from tests.embedding.models import VOCABULARY, write_json

DEFAULT, FIRST = EmbeddingSettings(), EmbeddingSettings(model=FIRST_MODEL)
LEGAL_TEXTS = [
    "O locatário responde pelos danos causados ao imóvel, salvo os decorrentes do uso normal.",
    "CLÁUSULA DÉCIMA SÉTIMA – DAS OBRIGAÇÕES DA CONTRATADA E DA FISCALIZAÇÃO",
    "Art. 1.358-A, § 2º, incisos XVIII e XXIV, alínea “b”, da Lei nº 10.406/2002",
    "| 2023 | R$ 1.903,98 | 7,5% | (a) | – |",
    "AgInt no AREsp 1.234.567/SP, DJe 01/02/2020; autos 0001234-56.2019.8.26.0100",
    "[Contexto: Código Civil, Usucapião] A enfiteuse e a anticrese extinguem-se pela remição.",
]
OTHER_TEXTS = ["договор аренды", "租赁合同", "عقد", "hợp đồng", "β = 0,5 σ", "ﬁm ½", "<mask>", "\ufffd\uf0b7"]


TEXTS = st.lists(st.sampled_from([*LEGAL_TEXTS, *OTHER_TEXTS, " ", "\n"]) | st.text(max_size=8)).map("".join)


@cache
def full(model):
    return tokenizers.Tokenizer.from_file(require(model, "tokenizer.json")).compile()


def assert_as_the_full_vocabulary(tokenizer, text, window):
    encode = full(tokenizer.name).encode
    assert tokenizer.ids(text) == encode(text, padding=None, truncation=tokenizers.Truncation(window)).ids
    assert tokenizer.count(text) == len(encode(text, padding=None, truncation=None)) - 2


@given(TEXTS)
def test_the_abridged_vocabulary_never_changes_a_token(text):
    assert_as_the_full_vocabulary(load_tokenizer(FIRST), text, 128)


@settings(max_examples=15)
@given(TEXTS)
@example("a <|return|> b\xad\xa0\x7f\0 🙂" + " " * 300 + "-" * 300)
def test_an_excerpt_of_the_vocabulary_never_changes_a_token(text):
    tokenizer = ModelTokenizer(describe(DEFAULT.model))
    assert_as_the_full_vocabulary(tokenizer, text, 1024)
    assert tokenizer._full is None


def test_the_full_vocabulary_takes_over_from_the_excerpt():
    tokenizer, text = load_tokenizer(DEFAULT), "\n".join(LEGAL_TEXTS)
    assert_as_the_full_vocabulary(tokenizer, text * (vocabulary_excerpt.MOST_WORK // len(text) + 1), 1024)
    assert tokenizer._full is not None


def test_counting_goes_past_the_window(tiny):
    assert [load_tokenizer(tiny).count("multa " * n) for n in (0, 1, 500)] == [0, 1, 500]


def test_a_models_prompts_open_its_texts_however_long(tmp_path, machine_cache):
    folder = modern.write_model(tmp_path / "modern", "cls", max_position_embeddings=6)
    write_json(folder / "config_sentence_transformers.json", {"prompts": {"query": "lei ", "passage": "de "}})
    tokenizer = load_tokenizer(EmbeddingSettings(model=str(folder)))

    def words(ids):
        return " ".join(VOCABULARY[token] for token in ids[1:-1])

    assert tokenizer.window == 3
    assert words(tokenizer.ids("o a prazo multa juros")) == "de o a prazo"
    assert words(tokenizer.query_ids("o a prazo multa juros")) == "lei prazo multa juros"
    assert words(tokenizer.query_ids("juros")) == "lei juros"


def test_a_lone_surrogate_counts_as_an_unknown_character(tiny):
    assert load_tokenizer(tiny).count("multa \udce7") == 2


def test_text_is_lowercased_if_the_model_asks(folder, tiny):
    write_json(folder / "sentence_bert_config.json", {"do_lower_case": True})
    assert load_tokenizer(tiny).ids("MULTA")[1] == VOCABULARY.index("multa")


@pytest.mark.parametrize("text", LEGAL_TEXTS)
def test_the_estimate_errs_high_but_not_wildly(text):
    for real in map(load_tokenizer, (DEFAULT, FIRST)):
        assert ESTIMATING_TOKENIZER.window <= real.window
        assert real.count(text) <= ESTIMATING_TOKENIZER.count(text) <= 2 * real.count(text)
