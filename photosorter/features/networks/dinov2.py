"""DINOv2-small as an int8 ONNX graph, built straight from its published tensors."""

import math

import numpy as np

from photosorter.features.method import Floats
from photosorter.features.networks.graph import RUNTIME, Graph, start
from photosorter.photos.pixels import Pixels

PATCH, WIDTH, HEADS, LAYERS, TRAINED_GRID = 14, 384, 6, 12, 37
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def compile_graph(tensors: dict[str, Floats]) -> bytes:
    graph = Graph()
    op, constant, dense = graph.op, graph.constant, graph.dense

    def pair(name: str) -> tuple[Floats, Floats]:
        return tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def norm(x: str, name: str) -> str:
        return graph.norm(x, *pair(name))

    def add_scaled(x: str, branch: str, name: str, scale: str) -> str:
        (weight, bias), gain = pair(name), tensors[f"{scale}.lambda1"]
        return op("Add", x, dense(branch, weight * gain[:, None], bias * gain))

    # Colour normalisation is folded into the patch embedding, so the input is plain bytes.
    kernel, bias = pair("embeddings.patch_embeddings.projection")
    folded = kernel.transpose(0, 2, 3, 1) / DEVIATION
    patches = graph.as_float(graph.input("patches", np.uint8, [1, "count", PATCH * PATCH * 3]))
    x = op("MatMul", patches, constant(folded.reshape(WIDTH, -1).T / 255))
    x = op("Add", x, constant(bias - (folded * MEAN).sum(axis=(1, 2, 3))))
    x = op("Add", x, graph.input("places", np.float32, [1, "count", WIDTH]))
    first = tensors["embeddings.cls_token"] + tensors["embeddings.position_embeddings"][0, 0]
    x = op("Concat", constant(first), x, axis=1)
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        three = [pair(f"{layer}.attention.attention.{name}") for name in ("query", "key", "value")]
        joined = dense(norm(x, f"{layer}.norm1"), *map(np.concatenate, zip(*three, strict=True)))
        mixed = graph.self_attention(joined, HEADS)
        x = add_scaled(x, mixed, f"{layer}.attention.output.dense", f"{layer}.layer_scale1")
        hidden = dense(norm(x, f"{layer}.norm2"), *pair(f"{layer}.mlp.fc1"))
        hidden = op("FastGelu", hidden, domain=RUNTIME)  # differs far less than int8 rounding does
        x = add_scaled(x, hidden, f"{layer}.mlp.fc2", f"{layer}.layer_scale2")
    places = tensors["embeddings.position_embeddings"][0, 1:].astype("<f4")
    return places.tobytes() + graph.model(norm(x, "layernorm"))


def grid_for(height: int, width: int, patches: int) -> tuple[int, int]:
    """Rows and columns of at most `patches` cells that are as square as the picture allows."""
    aspect = min(max(height, width) / min(height, width), 3)
    short = round(math.sqrt(patches / aspect))
    return (short, patches // short) if height <= width else (patches // short, short)


def resized(pixels: Pixels, height: int, width: int) -> Pixels:
    from photosorter.opencv import cv2

    how = cv2.INTER_AREA if pixels.shape[1] > width else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=how), np.uint8)


class Dinov2:
    """Runs what `compile_graph` made: the trained position table, then the ONNX model."""

    def __init__(self, compiled: bytes) -> None:
        table = np.frombuffer(compiled, "<f4", TRAINED_GRID**2 * WIDTH)
        self._table = table.reshape(TRAINED_GRID, TRAINED_GRID, WIDTH).transpose(2, 0, 1).copy()
        self._places: dict[tuple[int, int], Floats] = {}
        self._session = start(compiled[table.nbytes :])

    def tokens(self, pixels: Pixels, patches: int) -> tuple[Floats, Floats]:
        """The class token, (384,), and the patch tokens of the whole picture, (rows, cols, 384)."""
        from photosorter.opencv import cv2

        rows, columns = grid = grid_for(pixels.shape[0], pixels.shape[1], patches)
        if grid not in self._places:
            planes = [cv2.resize(p, grid[::-1], interpolation=cv2.INTER_CUBIC) for p in self._table]
            self._places[grid] = np.stack(planes, axis=-1).reshape(1, -1, WIDTH).astype(np.float32)
        small = resized(pixels, rows * PATCH, columns * PATCH).reshape(rows, PATCH, columns, -1)
        cells = small.swapaxes(1, 2).reshape(1, rows * columns, -1)
        tokens = self._session.run(None, {"patches": cells, "places": self._places[grid]})[0][0]
        return tokens[0], tokens[1:].reshape(rows, columns, WIDTH)
