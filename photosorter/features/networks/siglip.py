"""SigLIP's two towers as int8 ONNX graphs. They put pictures and English text in one space.

A tower is a chain of small graphs, one for each layer. ONNX Runtime holds the GIL while it loads a
graph, so one large graph would freeze the window, and would need twice its size while loading.
"""

import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.features.networks.graph import RUNTIME, Floats, Graph, start
from photosorter.features.weights import Weights
from photosorter.photos.pixels import Pixels

REPOSITORY, REVISION = "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
TENSORS = Weights(
    REPOSITORY,
    REVISION,
    sha256="2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    size=812_672_320,
)
WORD_PIECES = Weights(
    REPOSITORY,
    REVISION,
    sha256="1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
    size=798_330,
    file="spiece.model",
)
VERSION = 1
"""Raise it whenever the graphs or their vectors change, so that old ones are not used."""
SIDE, PATCH, WIDTH, HEADS, LAYERS = 224, 16, 768, 12, 12
TOKENS, END = 64, 1
SCALE, BIAS = 117.33, -12.932
"""As trained: `SCALE` times a picture's and a text's cosine, plus `BIAS`, is their log odds."""

Tensors = Callable[[str], Floats]
"""Reads one of the published tensors by its name."""


def compile_pictures(tensor: Tensors) -> Iterator[bytes]:
    graph, name = Graph(), "vision_model.embeddings"
    # Colour normalisation is folded into the patch embedding, so the input is plain bytes.
    kernel, bias = _pair(tensor, f"{name}.patch_embedding")
    kernel = kernel.transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    places = tensor(f"{name}.position_embedding.weight") + bias - kernel.sum(axis=1)
    x = graph.as_float(graph.input("x", np.uint8, [1, "count", PATCH * PATCH * 3]))
    x = graph.op("MatMul", x, graph.constant(kernel.T / 127.5))
    yield graph.model(graph.op("Add", x, graph.constant(places)))
    yield from _layers(tensor, "vision_model")

    # One learned query attends to all the patches.
    (graph, x), name = _begin(), "vision_model.head"
    x = graph.norm(x, *_pair(tensor, "vision_model.post_layernorm"))
    weights = np.split(tensor(f"{name}.attention.in_proj_weight"), 3)
    biases = np.split(tensor(f"{name}.attention.in_proj_bias"), 3)
    query = graph.constant(tensor(f"{name}.probe") @ weights[0].T + biases[0])
    keys, values = (graph.dense_in_blocks(x, weights[n], biases[n]) for n in (1, 2))
    x = graph.op("MultiHeadAttention", query, keys, values, num_heads=HEADS, domain=RUNTIME)
    x = graph.dense_in_blocks(x, *_pair(tensor, f"{name}.attention.out_proj"))
    yield graph.model(_perceptron(graph, tensor, x, f"{name}.layernorm", f"{name}.mlp"))


def compile_texts(tensor: Tensors) -> Iterator[bytes]:
    graph, name = Graph(), "text_model.embeddings"
    table = tensor(f"{name}.token_embedding.weight")
    step = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-9) / 127
    tokens = graph.input("x", np.int64, ["texts", TOKENS])
    x = graph.op("Gather", graph.constant(np.round(table / step), np.int8), tokens)
    x = graph.op("Mul", graph.as_float(x), graph.op("Gather", graph.constant(step), tokens))
    places = graph.constant(tensor(f"{name}.position_embedding.weight"))
    del table
    yield graph.model(graph.op("Add", x, places))
    yield from _layers(tensor, "text_model")

    graph, x = _begin()
    last = graph.op("Gather", x, graph.constant([TOKENS - 1], np.int64), axis=1)
    last = graph.norm(last, *_pair(tensor, "text_model.final_layer_norm"))
    yield graph.model(graph.dense_in_blocks(last, *_pair(tensor, "text_model.head")))


def _layers(tensor: Tensors, tower: str) -> Iterator[bytes]:
    for layer in (f"{tower}.encoder.layers.{index}" for index in range(LAYERS)):
        graph, x = _begin()
        three = [_pair(tensor, f"{layer}.self_attn.{name}_proj") for name in "qkv"]
        normed = graph.norm(x, *_pair(tensor, f"{layer}.layer_norm1"))
        joined = graph.dense(normed, *map(np.concatenate, zip(*three, strict=True)))
        mixed = graph.self_attention(joined, HEADS)
        x = graph.op("Add", x, graph.dense(mixed, *_pair(tensor, f"{layer}.self_attn.out_proj")))
        yield graph.model(_perceptron(graph, tensor, x, f"{layer}.layer_norm2", f"{layer}.mlp"))


def _perceptron(graph: Graph, tensor: Tensors, x: str, norm: str, name: str) -> str:
    hidden = graph.dense(graph.norm(x, *_pair(tensor, norm)), *_pair(tensor, f"{name}.fc1"))
    hidden = graph.op("FastGelu", hidden, domain=RUNTIME)
    # A few of these activations are hundreds of times the size of the rest.
    return graph.op("Add", x, graph.dense_in_blocks(hidden, *_pair(tensor, f"{name}.fc2")))


def _begin() -> tuple[Graph, str]:
    graph = Graph()
    return graph, graph.input("x", np.float32, [1, "count", WIDTH])


def _pair(tensor: Tensors, name: str) -> tuple[Floats, Floats]:
    return tensor(f"{name}.weight"), tensor(f"{name}.bias")


class _Tower:
    """Any number of threads may use it at once."""

    def __init__(self, graphs: Iterable[bytes]) -> None:
        self._sessions = [start(graph, chained=True) for graph in graphs]

    def _run(self, x: NDArray[Any]) -> Floats:
        for session in self._sessions:
            x = session.run(None, {"x": x})[0]
        return np.asarray(x.ravel() / np.linalg.norm(x), np.float32)


class PictureTower(_Tower):
    def encode(self, pixels: Pixels) -> Floats:
        """(768,), of length 1. The picture is squeezed into a square, as it was in training."""
        from PIL import Image

        square = np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        cells = square.reshape(SIDE // PATCH, PATCH, SIDE // PATCH, -1).swapaxes(1, 2)
        return self._run(cells.reshape(1, -1, PATCH * PATCH * 3))


class TextTower(_Tower):
    def __init__(self, graphs: Iterable[bytes], word_pieces: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(graphs)
        self._pieces = SentencePieceProcessor(model_proto=word_pieces.read_bytes())

    def tokens(self, text: str) -> Sequence[int]:
        """Always `TOKENS` of them: a longer text loses its end."""
        plain = text.lower().translate(str.maketrans("", "", string.punctuation))
        found = self._pieces.encode(" ".join(plain.split()).encode(errors="ignore"))[: TOKENS - 1]
        return [*found, *[END] * (TOKENS - len(found))]

    def encode(self, text: str) -> Floats:
        """(768,), of length 1."""
        return self._run(np.array([self.tokens(text)], np.int64))
