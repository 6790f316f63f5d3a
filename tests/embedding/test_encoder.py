from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lastro.embedding import load_encoder, model_dimensions
from lastro.settings import EmbeddingSettings
from lastro.settings.embedding import DEFAULT_MODEL, FAST_MODEL, FIRST_MODEL
from tests.embedding import modern
from tests.embedding.models import MAX_TOKENS, WIDTH, WORDS, reference_states, write_json, write_model

TEXTS = ["", "multa", "o prazo de rescisão .", "rescisão de prazo o .", " ".join(WORDS + WORDS[:10])]


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}, lambda x: x.mean(0)),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, lambda x: x.sum(0) / len(x) ** 0.5),
        ({"pooling_mode_cls_token": True}, lambda x: x[0]),
        ({"pooling_mode_max_tokens": True}, lambda x: x.max(0)),
        ({"pooling_mode": "cls"}, lambda x: x[0]),
    ],
)
def test_vectors_match_a_plain_forward_pass_pooled_as_the_model_asks(folder, tiny, config, pool):
    write_json(folder / "1_Pooling/config.json", config)
    vectors = load_encoder(tiny).encode(TEXTS)
    expected = [unit(pool(reference_states(folder, text))) for text in TEXTS]
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors - expected, axis=1).max() < 0.04


def test_half_precision_weights_saved_under_a_prefix_give_the_same_vectors(tiny, tmp_path):
    other = write_model(tmp_path / "other", prefix="bert.", dtype=np.float16)
    vectors = load_encoder(EmbeddingSettings(model=str(other))).encode(TEXTS)
    np.testing.assert_allclose(vectors, load_encoder(tiny).encode(TEXTS), atol=0.02)


def test_a_vector_does_not_depend_on_other_texts_or_threads(tiny):
    together = load_encoder(tiny).encode(TEXTS * 8)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: load_encoder(tiny).encode([text])[0], TEXTS * 8))
    np.testing.assert_array_equal(together, alone)


def test_a_long_text_is_read_up_to_the_window(tiny):
    long, full, short = load_encoder(tiny).encode(["lei " * n for n in (999, MAX_TOKENS - 2, MAX_TOKENS - 3)])
    assert np.array_equal(long, full)
    assert not np.array_equal(long, short)


def test_a_long_query_keeps_its_end(tiny):
    encoder, end = load_encoder(tiny), "lei " * (MAX_TOKENS - 3) + "multa"
    assert np.array_equal(encoder.encode_query("prazo " * 999 + end), encoder.encode([end])[0])


@pytest.mark.parametrize("pooling", ["cls", "mean"])
@pytest.mark.parametrize("changes", [{}, {"hidden_activation": "gelu", "global_attn_every_n_layers": 2}])
def test_a_modernbert_in_bfloat16_matches_a_plain_forward_pass(tmp_path, machine_cache, pooling, changes):
    folder = modern.write_model(tmp_path / "modern", pooling, **changes)
    # The longest is attended to in blocks, the last of which is not full.
    texts = [" ".join(np.random.default_rng(n).choice(WORDS, n)) for n in (0, 3, 20, 201)]
    states = [modern.reference_states(folder, text) for text in texts]
    expected = [unit(each[0] if pooling == "cls" else each.mean(0)) for each in states]
    vectors = load_encoder(EmbeddingSettings(model=str(folder))).encode(texts)
    assert np.linalg.norm(vectors - expected, axis=1).max() < 0.07


def test_no_texts_give_no_rows(tiny):
    assert load_encoder(tiny).encode([]).shape == (0, WIDTH)
    assert model_dimensions(tiny) == WIDTH


def test_a_process_loads_a_model_once(tiny):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(load_encoder, [tiny] * 4))) == 1


SENTENCES = [
    "O inquilino deve pagar o aluguel todo mês.",
    "Cabe ao locatário o pagamento mensal da locação.",
    "O recurso especial não foi conhecido pelo tribunal.",
]


# The expected values below are sentence-transformers', in full precision.
@pytest.mark.parametrize(
    ("model", "cosines"),
    [(DEFAULT_MODEL, [0.911, 0.672]), (FAST_MODEL, [0.865, 0.522]), (FIRST_MODEL, [0.530, -0.111])],
)
def test_the_real_models_put_paraphrases_together(model, cosines):
    encoder = load_encoder(EmbeddingSettings(model=model))
    query, paraphrase, unrelated = vectors = encoder.encode(SENTENCES)
    assert encoder.dimensions == model_dimensions(EmbeddingSettings(model=model))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert [query @ paraphrase, query @ unrelated] == pytest.approx(cosines, abs=0.03)


@pytest.mark.parametrize(
    ("model", "thousandths"),
    [
        (DEFAULT_MODEL, [-52, 4, -17, -17, 13, 6, 56, -12, 20, -15, 29, -16, 70, 14, -5, -13]),
        (FAST_MODEL, [-21, 91, 21, -8, 57, -49, 56, 26, 40, -38, -2, 17, 18, 40, 29, 6]),
    ],
)
def test_the_real_models_read_400_tokens_as_in_full_precision(model, thousandths):
    text = " ".join(f"Cláusula {number}. {SENTENCES[number % 3]}" for number in range(1, 25))
    vector = load_encoder(EmbeddingSettings(model=model)).encode_query(text)[: len(thousandths)]
    # The error of each number, in a unit vector whose cosine to the right one is 0.995.
    assert np.sqrt(np.mean((vector - np.divide(thousandths, 1000)) ** 2)) < np.sqrt(2 * 0.005 / 384)
