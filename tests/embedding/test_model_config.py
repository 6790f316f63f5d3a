import pytest

from lastro.embedding import load_encoder, load_tokenizer
from lastro.errors import ModelUnavailableError
from tests.embedding import modern
from tests.embedding.models import CONFIG, POSITIONS, write_json


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", CONFIG | {"model_type": "mpnet"}, "model_type is 'mpnet'"),
        ("config.json", CONFIG | {"hidden_act": "relu"}, "hidden_act is 'relu'"),
        ("config.json", CONFIG | {"position_embedding_type": "relative_key"}, "relative_key"),
        ("config.json", CONFIG | {"hidden_size": None}, "no valid hidden_size"),
        ("config.json", CONFIG | {"num_hidden_layers": 3}, "no tensor encoder.layer.2"),
        ("config.json", modern.CONFIG | {"mlp_bias": True}, "mlp_bias is True"),
        ("config.json", modern.CONFIG | {"rope_scaling": {"factor": 2}}, "rope_scaling is"),
        ("1_Pooling/config.json", {"pooling_mode_lasttoken": True}, "pooling is lasttoken"),
        ("1_Pooling/config.json", {"pooling_mode": ["cls", "max"]}, r"pooling is cls \+ max"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}], "Dense module"),
    ],
)
def test_a_model_that_would_be_computed_wrongly_is_refused(folder, tiny, file, content, cause):
    write_json(folder / file, content)
    with pytest.raises(ModelUnavailableError, match=cause):
        load_encoder(tiny)


@pytest.mark.parametrize(
    "name", ["config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"]
)
@pytest.mark.parametrize("kept", [None, 0, 0.01, 0.9])
def test_a_missing_or_cut_file_is_named(folder, tiny, name, kept):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if kept is not None:
        (folder / name).write_bytes(content[: int(len(content) * kept)])
    with pytest.raises(ModelUnavailableError, match=name):
        load_encoder(tiny)


@pytest.mark.parametrize(
    ("sentence_config", "tokenizer_config", "window"),
    [
        ({"max_seq_length": 10}, {"model_max_length": 30}, 8),
        ({}, {"model_max_length": 30}, 28),
        ({}, {"model_max_length": 10**30}, POSITIONS - 2),
        ({}, {}, POSITIONS - 2),
    ],
)
def test_the_window_is_the_models_own(folder, tiny, sentence_config, tokenizer_config, window):
    write_json(folder / "sentence_bert_config.json", sentence_config)
    write_json(folder / "tokenizer_config.json", tokenizer_config)
    assert load_tokenizer(tiny).window == window
