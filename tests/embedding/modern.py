"""A tiny random ModernBERT in a folder, and a plain numpy forward pass to check the graph against."""

import json
import math

import numpy as np
from ml_dtypes import bfloat16
from safetensors.numpy import save_file

from tests.embedding.models import HEADS, INNER, VOCABULARY, WIDTH, tokenizer_spec, write_json

LAYERS, REACH = 6, 4
CONFIG = {
    "model_type": "modernbert",
    "hidden_activation": "silu",
    "hidden_size": WIDTH,
    "num_attention_heads": HEADS,
    "num_hidden_layers": LAYERS,
    "max_position_embeddings": 8192,
    "global_attn_every_n_layers": 3,
    "local_attention": 2 * REACH,
    "global_rope_theta": 1000.0,
    "local_rope_theta": 10.0,
}


def write_model(folder, pooling, **changes):
    write_json(folder / "config.json", CONFIG | changes)
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": pooling})
    write_json(folder / "tokenizer.json", tokenizer_spec())
    save_file(random_tensors(), folder / "model.safetensors")
    return folder


def random_tensors():
    normal = np.random.default_rng(0).normal
    tensors = {"embeddings.tok_embeddings": normal(size=(len(VOCABULARY), WIDTH))}
    norms = ["embeddings.norm", "final_norm"]
    sizes = {
        "attn.Wqkv": (3 * WIDTH, WIDTH),
        "attn.Wo": (WIDTH, WIDTH),
        "mlp.Wi": (2 * INNER, WIDTH),
        "mlp.Wo": (WIDTH, INNER),
    }
    for layer in range(LAYERS):
        norms += [f"layers.{layer}.mlp_norm", f"layers.{layer}.attn_norm"]
        tensors |= {
            f"layers.{layer}.{name}": normal(0, size[1] ** -0.5, size) for name, size in sizes.items()
        }
    tensors |= {name: normal(1, 0.2, WIDTH) for name in norms}
    return {f"{name}.weight": tensor.astype(bfloat16) for name, tensor in tensors.items()}


def reference_states(folder, text):
    """ModernBERT as its paper describes it, in double precision."""
    config = json.loads((folder / "config.json").read_text())
    tensors = {name.removesuffix(".weight"): value.astype(float) for name, value in random_tensors().items()}
    ids = [VOCABULARY.index(token) for token in ["[CLS]", *text.split(), "[SEP]"]]
    places, size = np.arange(len(ids)), WIDTH // HEADS

    def normalise(x, name):
        return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * tensors[name]

    def rotate(x, theta):
        turn = np.exp(1j * places[:, None, None] / theta ** (np.arange(0, size, 2) / size))
        turned = (x[..., : size // 2] + 1j * x[..., size // 2 :]) * turn
        return np.concatenate([turned.real, turned.imag], axis=-1)

    def attend(x, name, local):
        query, key, value = (x @ tensors[f"{name}.Wqkv"].T).reshape(len(x), 3, HEADS, size).swapaxes(0, 1)
        theta = config["local_rope_theta" if local else "global_rope_theta"]
        attention = np.exp(np.einsum("qhd,khd->hqk", rotate(query, theta), rotate(key, theta)) / size**0.5)
        if local:
            attention *= abs(places[:, None] - places) <= REACH
        attention /= attention.sum(-1, keepdims=True)
        return np.einsum("hqk,khd->qhd", attention, value).reshape(x.shape) @ tensors[f"{name}.Wo"].T

    def activate(x):
        if config["hidden_activation"] == "silu":
            return x / (1 + np.exp(-x))
        return x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2

    x = normalise(tensors["embeddings.tok_embeddings"][ids], "embeddings.norm")
    for layer in range(LAYERS):
        name, local = f"layers.{layer}", layer % config["global_attn_every_n_layers"]
        x = x + attend(normalise(x, f"{name}.attn_norm") if layer else x, f"{name}.attn", local)
        opening, content = np.split(normalise(x, f"{name}.mlp_norm") @ tensors[f"{name}.mlp.Wi"].T, 2, axis=1)
        x = x + (activate(opening) * content) @ tensors[f"{name}.mlp.Wo"].T
    return normalise(x, "final_norm")
