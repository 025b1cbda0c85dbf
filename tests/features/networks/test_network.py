"""The hand-built networks against what their publishers' code gives: see reference.py."""

import json
import platform
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.features.networks.cnn import CNN
from photosorter.features.networks.dinov2 import PATCH, TRAINED_GRID, WIDTH, Dinov2, grid_for
from tests.features.networks.reference import FILE, picture_of

REFERENCE = json.loads(FILE.read_text())
EMULATED = """
import sys
from pathlib import Path
import numpy as np
from numpy._core._multiarray_umath import __cpu_features__ as features
from photosorter.features.networks.dinov2 import Dinov2

assert features["AVX2"] and not features["AVX512VNNI"]
folder = Path(sys.argv[1])
network = Dinov2((folder / "compiled").read_bytes())
np.save(folder / "token.npy", network.tokens(np.load(folder / "picture.npy"), int(sys.argv[2]))[0])
"""


def cosine(vector, case):
    one, other = np.asarray(vector, float), np.array(case["vector"], float)
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@pytest.fixture(scope="module")
def dinov2(compiled_network):
    return Dinov2(compiled_network)


@pytest.mark.parametrize("case", REFERENCE["network"], ids=lambda case: str(case["size"]))
def test_the_class_token_matches_the_reference(dinov2, case):
    whole, patches = dinov2.tokens(picture_of(case), case["cells"])
    assert [PATCH * cells for cells in patches.shape[:2]] == case["size"]
    assert cosine(whole, case) >= 0.98
    assert all(cosine(whole, other) < 0.95 for other in REFERENCE["network"] if other != case)


@pytest.mark.skipif(
    not shutil.which("qemu-x86_64") or platform.machine() != "x86_64",
    reason="needs an x86-64 computer with qemu-x86_64 (Debian's qemu-user)",
)
def test_the_class_token_matches_on_a_processor_without_vnni(compiled_network, tmp_path):
    case = REFERENCE["network"][-1]
    (tmp_path / "compiled").write_bytes(compiled_network)
    np.save(tmp_path / "picture.npy", picture_of(case))
    python = ["qemu-x86_64", "-cpu", "Haswell", sys.executable]
    subprocess.run([*python, "-c", EMULATED, tmp_path, str(case["cells"])], check=True)
    assert cosine(np.load(tmp_path / "token.npy"), case) >= 0.98


def test_no_weight_can_overflow_a_processor_without_vnni(compiled_network):
    """Ordinary pictures seldom reach the overflow, so the emulated run alone could miss it."""
    model = onnx.load_from_string(compiled_network[TRAINED_GRID**2 * WIDTH * 4 :])
    arrays = map(onnx.numpy_helper.to_array, model.graph.initializer)
    widest = max(max(int(a.max()), -int(a.min())) for a in arrays if a.dtype == np.int8)
    assert 2 * 255 * widest < 2**15


def test_the_cnn_matches_the_reference(tensors_of):
    encoder = CNN.load(CNN.compile(tensors_of(CNN)))
    for case in REFERENCE["cnn"]:
        squared = encoder.encode(picture_of(case))[0].astype(float) ** 2
        assert cosine(squared, {"vector": np.maximum(case["vector"], 0)}) >= 0.999


@given(st.integers(1, 20_000), st.integers(1, 20_000), st.integers(16, 500))
def test_any_shape_gets_a_grid_that_nearly_spends_its_patches(height, width, patches):
    rows, columns = grid_for(height, width, patches)
    assert 0.75 * patches <= rows * columns <= patches
    if height != width:
        assert grid_for(width, height, patches) == (columns, rows)
