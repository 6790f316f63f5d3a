"""Reads a model's configuration files, and refuses what the encoder would compute wrongly."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, NonNegativeInt, PositiveFloat, PositiveInt, RootModel, ValidationError

from lastro.embedding.files import damaged, find, unavailable
from lastro.errors import why_refused
from lastro.messages import Message

Pooling = Literal["mean", "cls", "max"]
Parsed = TypeVar("Parsed", bound=BaseModel)

# sentence-transformers has named each mode in two ways. Vectors are scaled to unit length, so dividing
# the sum by the square root of the length gives the same as the mean.
POOLINGS: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
}
SUPPORTED_MODULES = {"Transformer", "Pooling", "Normalize"}
# Where a model could read more. Attention costs the square of the length, and one vector says less of more.
UNIT_TOKENS = 512
QUERY_TOKENS = 1024


class Shape(BaseModel, frozen=True):
    """The sizes of a BERT network, named as in `config.json`."""

    hidden_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    max_position_embeddings: PositiveInt
    layer_norm_eps: PositiveFloat = 1e-12
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"

    @property
    def first_position(self) -> int:
        return 0

    @property
    def positions(self) -> int:
        """The most tokens that the network reads."""
        return self.max_position_embeddings - self.first_position


class RobertaShape(Shape, frozen=True):
    """The same network, whose positions are counted from just past the padding token's id."""

    pad_token_id: NonNegativeInt = 1

    @property
    def first_position(self) -> int:
        return self.pad_token_id + 1


class ModernShape(Shape, frozen=True):
    """The sizes of a ModernBERT network."""

    global_attn_every_n_layers: PositiveInt
    local_attention: PositiveInt
    global_rope_theta: PositiveFloat
    local_rope_theta: PositiveFloat
    norm_eps: PositiveFloat = 1e-5
    hidden_activation: Literal["gelu", "silu"] = "gelu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    norm_bias: Literal[False] = False
    rope_scaling: None = None

    @property
    def reach(self) -> int:
        """How far to each side a token attends, in a local layer."""
        return self.local_attention // 2

    def is_local(self, layer: int) -> bool:
        return layer % self.global_attn_every_n_layers != 0

    @property
    def positions(self) -> int:
        return min(self.max_position_embeddings, QUERY_TOKENS)


FAMILIES: dict[str, type[Shape]] = {"bert": Shape, "xlm-roberta": RobertaShape, "modernbert": ModernShape}


class _Input(BaseModel):
    max_seq_length: PositiveInt | None = None
    model_max_length: PositiveFloat | None = None
    do_lower_case: bool = False


class _Prompts(BaseModel):
    prompts: dict[str, str] = {}
    default_prompt_name: str | None = None

    def first_of(self, *names: str) -> str:
        found = (self.prompts.get(name) for name in (*names, self.default_prompt_name or ""))
        return next(filter(None, found), "")


class _Module(BaseModel):
    type: str
    path: str


class _Modules(RootModel[list[_Module]]):
    pass


class _Fields(RootModel[dict[str, Any]]):
    pass


@dataclass(frozen=True)
class Description:
    model: str
    shape: Shape
    pooling: Pooling
    # Special tokens included.
    max_tokens: int
    lowercase: bool
    # What the model was trained to find before each kind of text, such as "query: ".
    query_prompt: str = ""
    document_prompt: str = ""

    @property
    def by_unit(self) -> bool:
        """Whether it is given whole units. BERT models learnt from short texts, and do better on passages."""
        return isinstance(self.shape, ModernShape)


def describe(model: str) -> Description:
    """What the model is. Needs only its small files."""
    shape = _shape(model, FAMILIES)
    reading = _read(model, "sentence_bert_config.json", _Input) or _Input()
    limit = reading.max_seq_length or _tokenizer_limit(model) or shape.positions
    max_tokens = int(min(limit, shape.positions))
    # Older networks get none: the vectors that vaults hold of them have no prompt, and new ones must match.
    modern = isinstance(shape, ModernShape)
    saved = _read(model, "config_sentence_transformers.json", _Prompts) if modern else None
    prompts = (
        (saved.first_of("query"), saved.first_of("document", "passage", "corpus")) if saved else ("", "")
    )
    return Description(
        model, shape, _pooling(model, any(prompts)), max_tokens, reading.do_lower_case, *prompts
    )


def describe_cross_encoder(model: str) -> Description:
    """What a reranker is. Its head reads the first token's state."""
    shape = _shape(model, {"xlm-roberta": RobertaShape})
    return Description(model, shape, "cls", shape.positions, False)


def _shape(model: str, families: Mapping[str, type[Shape]]) -> Shape:
    config = _fields(model, "config.json")
    family = str(config.get("model_type", next(iter(families))))
    if family not in families:
        raise unavailable(
            model, Message("model_files.other_family", family=family, supported=list(map(repr, families)))
        )
    try:
        return families[family].model_validate(config)
    except ValidationError as error:
        fault = error.errors()[0]
        key = fault["loc"][0]
        if fault["type"] in ("literal_error", "none_required"):
            raise unavailable(
                model, Message("model_files.unsupported_value", key=key, value=repr(fault["input"]))
            ) from error
        raise unavailable(model, Message("model_files.bad_config", key=key)) from error


def _tokenizer_limit(model: str) -> float | None:
    """Recent versions of sentence-transformers save the window with the tokenizer."""
    return (_read(model, "tokenizer_config.json", _Input) or _Input()).model_max_length


def _pooling(model: str, prompted: bool) -> Pooling:
    modules = _read(model, "modules.json", _Modules) or _Modules([])
    folders = {module.type.rpartition(".")[2]: module.path for module in modules.root}
    if others := sorted(folders.keys() - SUPPORTED_MODULES):
        raise unavailable(model, Message("model_files.unsupported_module", module=others[0]))
    config = _fields(model, f"{folders.get('Pooling', '1_Pooling')}/config.json")
    flag = "pooling_mode_"
    named = config.get("pooling_mode") or [
        key.removeprefix(flag) for key, chosen in config.items() if key.startswith(flag) and chosen
    ]
    mode = " + ".join(map(str, named)) if isinstance(named, list) else str(named)
    if mode not in POOLINGS:
        raise unavailable(model, Message("model_files.unsupported_pooling", mode=mode or "none"))
    if prompted and POOLINGS[mode] != "cls" and not config.get("include_prompt", True):
        raise unavailable(model, Message("model_files.pooling_without_prompt"))
    return POOLINGS[mode]


def _fields(model: str, name: str) -> dict[str, Any]:
    if (fields := _read(model, name, _Fields)) is None:
        raise unavailable(model, Message("model_files.lacks", name=name))
    return fields.root


def _read(model: str, name: str, form: type[Parsed]) -> Parsed | None:
    if (file := find(model, name)) is None:
        return None
    try:
        return form.model_validate_json(file.read_bytes())
    except OSError as error:
        raise damaged(model, file, error) from error
    except ValidationError as error:
        raise damaged(model, file, ValueError(why_refused(error.errors()[0]))) from error
