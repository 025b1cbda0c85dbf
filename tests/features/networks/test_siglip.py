"""Both towers against what their publishers' code gives: see siglip_reference.py."""

import json
import os
import platform
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import onnx
import pytest

from photosorter.features.networks.graph import start
from photosorter.features.networks.siglip import BIAS, SCALE, VERSION, WIDTH
from photosorter.library.search import model
from tests.conftest import MODELS
from tests.features.networks.reference import picture_of
from tests.features.networks.siglip_reference import FILE

REFERENCE = json.loads(FILE.read_text())
WITHOUT_VNNI = """
import sys
import numpy as np
from numpy._core._multiarray_umath import __cpu_features__ as features
assert features["AVX2"] and not features["AVX512VNNI"]
"""
ONE_LAYER = """
from photosorter.features.networks.graph import start
with open("layer.onnx", "rb") as file:
    np.save("out.npy", start(file.read()).run(None, {"x": np.load("in.npy")})[0])
"""
BOTH_TOWERS = """
from photosorter.library.search import model
picture = model.picture_tower().encode(np.load("in.npy"))
np.save("out.npy", [picture, model.text_tower().encode(sys.argv[1])])
"""
emulation = pytest.mark.skipif(
    not shutil.which("qemu-x86_64") or platform.machine() != "x86_64",
    reason="needs an x86-64 computer with qemu-x86_64 (Debian's qemu-user)",
)


def cosine(one, other):
    one, other = np.ravel(one).astype(float), np.ravel(other).astype(float)
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


def emulated(script, given, folder, *arguments):
    np.save(folder / "in.npy", given)
    python = ["qemu-x86_64", "-cpu", "Haswell", sys.executable]
    subprocess.run([*python, "-c", WITHOUT_VNNI + script, *arguments], check=True, cwd=folder)
    return np.load(folder / "out.npy")


def graphs(tower):
    (path,) = MODELS.glob(f"*-{tower}-{VERSION}.zip")
    with zipfile.ZipFile(path) as archive:
        return list(map(archive.read, archive.namelist()))


@pytest.fixture(scope="module")
def encoded(search_model):
    """The reference's pictures and texts, as the towers see them."""
    pictures, texts = model.picture_tower(), model.text_tower()
    assert all(texts.tokens(case["text"]) == case["tokens"] for case in REFERENCE["texts"])
    return {
        "pictures": np.array([pictures.encode(picture_of(c)) for c in REFERENCE["pictures"]]),
        "texts": np.array([texts.encode(case["text"]) for case in REFERENCE["texts"]]),
    }


@pytest.mark.parametrize("tower", ["pictures", "texts"])
def test_a_tower_matches_the_reference(encoded, tower):
    alike = np.array([[cosine(v, c["vector"]) for c in REFERENCE[tower]] for v in encoded[tower]])
    assert alike.diagonal().min() >= 0.98
    assert alike[~np.eye(len(alike), dtype=bool)].max() < 0.96


def test_the_log_odds_match_the_reference(encoded):
    odds = SCALE * encoded["pictures"] @ encoded["texts"].T + BIAS
    assert np.abs(odds - REFERENCE["log odds"]).mean() < 0.6


@pytest.mark.parametrize("tower", ["pictures", "texts"])
def test_no_signed_weight_can_overflow_a_processor_without_vnni(encoded, tower):
    for graph in graphs(tower)[1:]:  # the first multiplies no integers
        arrays = map(onnx.numpy_helper.to_array, onnx.load_from_string(graph).graph.initializer)
        for array in (each for each in arrays if each.dtype == np.int8):
            assert 2 * 255 * max(int(array.max()), -int(array.min())) < 2**15


@emulation
def test_a_layer_gives_the_same_on_a_processor_without_vnni(encoded, tmp_path):
    """Every layer of both towers has these operators."""
    (tmp_path / "layer.onnx").write_bytes(layer := graphs("pictures")[6])
    given = np.random.default_rng(0).normal(size=(1, 8, WIDTH)).astype(np.float32)
    native = start(layer).run(None, {"x": given})[0]
    assert cosine(emulated(ONE_LAYER, given, tmp_path) - given, native - given) > 0.999


@emulation
@pytest.mark.skipif(not os.environ.get("SLOW_TESTS"), reason="takes minutes: set SLOW_TESTS=1")
def test_both_towers_match_the_reference_on_a_processor_without_vnni(encoded, tmp_path):
    picture, text = REFERENCE["pictures"][0], REFERENCE["texts"][0]
    vectors = emulated(BOTH_TOWERS, picture_of(picture), tmp_path, text["text"])
    assert cosine(vectors[0], picture["vector"]) >= 0.98
    assert cosine(vectors[1], text["vector"]) >= 0.98
