"""A trained operator on pixels as bytes: a signature, a version, a checksum, then plain arrays."""

import struct
import zlib
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.operator.models import Layers, Tree
from photosorter.learn.operator.transform import Operator
from photosorter.learn.operator.window import Window, raw_values

SIGNATURE = b"PSORTOPR"
VERSION = 1
_HEADER = struct.Struct("<8sII")
_DAMAGED = "a damaged operator file; train it again"

Arrays = dict[str, NDArray[Any]]


def dumps(operator: Operator) -> bytes:
    model = operator.model
    if operator.extract is not raw_values or not isinstance(model, Layers | Tree):
        raise ValueError("The format holds only layers or a tree, on raw values")
    shape = (operator.window.height, operator.window.width, operator.channels)
    arrays: Arrays = {"window": np.array(shape, np.int32), "levels": operator.levels}
    if isinstance(model, Tree):
        arrays |= vars(model)
    else:
        arrays |= {f"layer{index}": layer for index, layer in enumerate(model.layers)}
    body = safetensors.numpy.save(arrays)
    return _HEADER.pack(SIGNATURE, VERSION, zlib.crc32(body)) + body


def loads(data: bytes) -> Operator:
    """A failure's message says what the bytes are instead, and can follow a file's name."""
    if len(data) < _HEADER.size or not data.startswith(SIGNATURE):
        raise PhotoSorterError("not an operator file of Photo Sorter")
    _, version, checksum = _HEADER.unpack_from(data)
    if version > VERSION:
        raise PhotoSorterError(
            f"an operator file of format {version}; this Photo Sorter reads up to {VERSION}, "
            "so update it"
        )
    body = data[_HEADER.size :]
    if version < 1 or zlib.crc32(body) != checksum:
        raise PhotoSorterError(_DAMAGED)
    try:
        return _operator(safetensors.numpy.load(body))
    except (safetensors.SafetensorError, PhotoSorterError, LookupError, TypeError, ValueError) as e:
        raise PhotoSorterError(_DAMAGED) from e


def _operator(arrays: Arrays) -> Operator:
    height, width, channels = _take(arrays, "window", np.int32, 3).tolist()
    levels = _take(arrays, "levels", np.uint32, len(arrays["levels"]))
    _require(channels in (1, 3) and len(levels) > 1)
    read = _tree if "children" in arrays else _layers
    model = read(arrays, height * width * channels, len(levels))
    return Operator(Window(height, width), raw_values, model, channels, levels)


def _tree(arrays: Arrays, features: int, classes: int) -> Tree:
    nodes = len(arrays["children"])
    tree = Tree(
        children=_take(arrays, "children", np.int32, nodes, 2),
        feature=_take(arrays, "feature", np.int32, nodes),
        threshold=_take(arrays, "threshold", np.float64, nodes),
        shares=_take(arrays, "shares", np.float32, nodes, classes),
    )
    # Children come after their parent, so every walk from the root ends.
    onward = tree.children.min(axis=1) > np.arange(nodes)
    _require(np.all(onward | (tree.children[:, 0] < 0)) and tree.children.max() < nodes)
    _require(tree.feature.min() >= 0 and tree.feature.max() < features)
    return tree


def _layers(arrays: Arrays, features: int, classes: int) -> Layers:
    layers: list[NDArray[np.float32]] = []
    while (name := f"layer{len(layers)}") in arrays:
        layers.append(_take(arrays, name, np.float32, features + 1, arrays[name].shape[1]))
        features = layers[-1].shape[1]
    _require(layers and features == classes)
    return Layers(tuple(layers))


def _take(arrays: Arrays, name: str, dtype: type, *shape: int) -> NDArray[Any]:
    array = arrays[name]
    _require(array.dtype == dtype and array.shape == shape and np.isfinite(array).all())
    return array


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("The arrays do not fit together")
