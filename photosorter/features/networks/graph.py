"""Writing an ONNX graph node by node, and running one on a single thread."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from photosorter.errors import PhotoSorterError
from photosorter.message import Message

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's fused operators."""
# Without VNNI, the processor adds pairs of products in 16 bits: wider weights would overflow.
WEIGHT_LIMIT = 64
HEAD_WIDTH = 64

Floats = NDArray[np.float32]
_NEEDS_VISUAL_CPP = Message.tr(
    "Photo Sorter needs Microsoft's Visual C++ runtime, which is missing or too old. Install it "
    "from https://aka.ms/vc14/vc_redist.x64.exe and start Photo Sorter again."
)


class Graph:
    """Each call adds a node or a constant and returns the name of its value."""

    def __init__(self) -> None:
        import onnx

        self._onnx = onnx
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, dtype: DTypeLike, shape: list[int | str]) -> str:
        kind = self._onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(self._onnx.helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, values: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, outputs: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"n{len(self._nodes)}.{index}" for index in range(outputs)]
        self._nodes.append(self._onnx.helper.make_node(kind, inputs, names, **attributes))
        return names

    def as_float(self, value: str) -> str:
        return self.op("Cast", value, to=self._onnx.TensorProto.FLOAT)

    def dense(self, x: str, weight: Floats, bias: Floats) -> str:
        """A linear layer in int8, with one scale for all of its input. `weight` is (out, in)."""
        step = np.maximum(np.abs(weight).max(axis=1), 1e-9) / WEIGHT_LIMIT
        whole, scale = self.constant(np.round(weight.T / step), np.int8), self.constant(step)
        return self.op(
            "DynamicQuantizeMatMul", x, whole, scale, "", self.constant(bias), domain=RUNTIME
        )

    def dense_in_blocks(self, x: str, weight: Floats, bias: Floats, block: int = 128) -> str:
        """Slower than `dense`, but each block has its own scale, so outliers spoil little."""
        outputs, inputs = weight.shape
        blocks = weight.reshape(outputs, -1, block)
        step = np.maximum(np.abs(blocks).max(axis=2), 1e-9) / 127
        whole = self.constant(np.round(blocks / step[..., None]) + 128, np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": block, "accuracy_level": 4}
        product = self.op("MatMulNBits", x, whole, self.constant(step), domain=RUNTIME, **shape)
        return self.op("Add", product, self.constant(bias))

    def norm(self, x: str, weight: Floats, bias: Floats) -> str:
        gain, shift = self.constant(weight), self.constant(bias)
        return self.op("LayerNormalization", x, gain, shift, epsilon=1e-6)

    def self_attention(self, joined: str, heads: int) -> str:
        """`joined` is (1, tokens, 3 * width): each token's query, key and value side by side.

        For a few hundred tokens these steps are faster than the runtime's `MultiHeadAttention`.
        """
        apart = self.op("Reshape", joined, self.constant([-1, 3 * heads, HEAD_WIDTH], np.int64))
        by_head = self.op("Transpose", apart, perm=[1, 0, 2])
        queries, keys, values = self.ops(3, "Split", by_head, axis=0, num_outputs=3)
        scaled = {"transB": 1, "alpha": HEAD_WIDTH**-0.5}
        shares = self.op("Softmax", self.op("FusedMatMul", queries, keys, domain=RUNTIME, **scaled))
        by_token = self.op("Transpose", self.op("MatMul", shares, values), perm=[1, 0, 2])
        return self.op("Reshape", by_token, self.constant([1, -1, heads * HEAD_WIDTH], np.int64))

    def model(self, *outputs: str) -> bytes:
        helper, kind = self._onnx.helper, self._onnx.TensorProto.FLOAT
        results = [helper.make_tensor_value_info(name, kind, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "features", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )


def start(model: bytes, *, chained: bool = False) -> "InferenceSession":
    """A session that runs on whichever thread calls it, and starts none of its own.

    One that is `chained` with many others keeps no working memory between its runs.
    """
    try:
        import onnxruntime
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        raise PhotoSorterError(_NEEDS_VISUAL_CPP) from error

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = not chained
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
