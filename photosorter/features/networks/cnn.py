"""MobileNetV3-large, for slow computers and small downloads."""

from itertools import count, takewhile

import numpy as np

from photosorter.features.method import Encoder, Floats, Method, Vector
from photosorter.features.networks.dinov2 import DEVIATION, MEAN, grid_for, resized
from photosorter.features.networks.graph import Graph, start
from photosorter.features.weights import Weights
from photosorter.photos.pixels import Pixels

# Pixels to one cell of the last feature map.
CELL = 32
# Time grows with the number of cells, and so does what can be seen of a small pet.
WHOLE, OUTLINE = 49, 300
HALVING_STAGES, FIRST_HARD_SWISH_STAGE, STAGES = (1, 2, 3, 5), 3, 6


def compile_graph(tensors: dict[str, Floats]) -> bytes:
    """From pixels, (1, height, width, 3), to the last feature map, (1, 960, rows, columns)."""
    graph = Graph()
    op, constant = graph.op, graph.constant

    def convolve(x: str, name: str, norm: str | None = None, stride: int = 1) -> str:
        weight = tensors[f"{name}.weight"]
        if norm is None:
            bias = tensors[f"{name}.bias"]
        else:
            gain = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
            bias = tensors[f"{norm}.bias"] - tensors[f"{norm}.running_mean"] * gain
            weight = weight * gain[:, None, None, None]
        return op(
            "Conv",
            x,
            constant(weight),
            constant(bias),
            strides=[stride] * 2,
            pads=[weight.shape[2] // 2] * 4,
            group=len(weight) if weight.shape[1] == 1 else 1,
        )

    def excite(x: str, name: str) -> str:
        squeezed = op("Relu", convolve(op("GlobalAveragePool", x), f"{name}.conv_reduce"))
        return op(
            "Mul", x, op("HardSigmoid", convolve(squeezed, f"{name}.conv_expand"), alpha=1 / 6)
        )

    def bottleneck(x: str, name: str, activation: str, stride: int) -> str:
        x = op(activation, convolve(x, f"{name}.conv_pw", f"{name}.bn1"))
        x = op(activation, convolve(x, f"{name}.conv_dw", f"{name}.bn2", stride))
        if f"{name}.se.conv_reduce.weight" in tensors:
            x = excite(x, f"{name}.se")
        return convolve(x, f"{name}.conv_pwl", f"{name}.bn3")

    x = graph.as_float(
        op(
            "Transpose",
            graph.input("pixels", np.uint8, [1, "height", "width", 3]),
            perm=[0, 3, 1, 2],
        )
    )
    x = op("Sub", x, constant(255 * MEAN[:, None, None]))
    x = op("Mul", x, constant(1 / (255 * DEVIATION[:, None, None])))
    x = op("HardSwish", convolve(x, "conv_stem", "bn1", 2))
    spread = op("Relu", convolve(x, "blocks.0.0.conv_dw", "blocks.0.0.bn1"))
    x = op("Add", x, convolve(spread, "blocks.0.0.conv_pw", "blocks.0.0.bn2"))
    for stage in range(1, STAGES):
        activation = "HardSwish" if stage >= FIRST_HARD_SWISH_STAGE else "Relu"
        x = bottleneck(x, f"blocks.{stage}.0", activation, 2 if stage in HALVING_STAGES else 1)
        names = (f"blocks.{stage}.{index}" for index in count(1))
        for name in takewhile(lambda name: f"{name}.bn1.bias" in tensors, names):
            x = op("Add", x, bottleneck(x, name, activation, 1))
    return graph.model(op("HardSwish", convolve(x, "blocks.6.0.conv", "blocks.6.0.bn1")))


def load(compiled: bytes) -> Encoder:
    session = start(compiled)

    def run(pixels: Pixels, cells: int) -> Floats:
        rows, columns = grid_for(pixels.shape[0], pixels.shape[1], cells)
        small = resized(pixels, rows * CELL, columns * CELL)
        planes: Floats = session.run(None, {"pixels": small[None]})[0][0]
        return planes.transpose(1, 2, 0)

    def encode(pixels: Pixels) -> Vector:
        # The root keeps a few strong channels, such as one breed's, from deciding every likeness.
        found = np.maximum(run(pixels, WHOLE).mean(axis=(0, 1)), 0)
        return np.asarray(np.sqrt(found)[None], np.float16)

    return Encoder(encode, patches=lambda pixels: run(pixels, OUTLINE))


CNN = Method(
    name="cnn",
    version=3,
    side=320,
    dtype="float16",
    parts=1,
    load=load,
    weights=Weights(
        repository="timm/mobilenetv3_large_100.ra_in1k",
        revision="96f46a1c52932f27492dff66c72378eb99b443a7",
        sha256="f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
        size=22_058_321,
    ),
    compile=compile_graph,
)
