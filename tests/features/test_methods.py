"""What every feature method promises, and what is particular to the ones that need no network."""

import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photosorter.errors import PhotoSorterError
from photosorter.features import METHODS, method_named
from photosorter.features.classic import surf
from photosorter.features.classic.codebook import CODEBOOK
from photosorter.features.classic.pixels import PIXELS
from photosorter.features.classic.surf import SURF
from photosorter.features.networks.cnn import CNN
from photosorter.features.networks.network import NETWORK
from photosorter.learn.albums.baselines import logistic
from photosorter.photos.decode import decode
from tests.features.networks.reference import picture

PICTURES = [picture(seed, 120, 160) for seed in range(6)]
FLAT = np.full((90, 120, 3), 200, np.uint8)
WITH_SURF = pytest.mark.skipif(not find_spec("mahotas"), reason="needs the surf extra")
FITTED = pytest.mark.parametrize(
    "method", [CODEBOOK, pytest.param(SURF, marks=WITH_SURF)], ids=lambda method: method.name
)


def fitted(method, pictures):
    return method.fitting.fit(map(method.fitting.describe, pictures))


@pytest.fixture(scope="module")
def encoders(tensors_of, network):
    learned = (CODEBOOK, SURF) if find_spec("mahotas") else (CODEBOOK,)
    return {
        NETWORK.name: network,
        CNN.name: CNN.load(CNN.compile(tensors_of(CNN))),
        PIXELS.name: PIXELS.load(b""),
    } | {method.name: method.load(fitted(method, PICTURES)) for method in learned}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[WITH_SURF] * (n == SURF.name)) for n in METHODS]
)
@settings(max_examples=8)
@given(height=st.integers(1, 384), width=st.integers(1, 384), flat=st.booleans())
def test_a_picture_of_any_shape_gets_a_vector_as_declared(encoders, name, height, width, flat):
    levels = 1 if flat else 256
    pixels = np.random.default_rng(0).integers(levels, size=(height, width, 3), dtype=np.uint8)
    vector = encoders[name].encode(pixels)
    method = method_named(name)
    assert (name, len(vector), vector.dtype) == (method.name, method.parts, method.dtype)
    assert vector.shape[1] <= 1024 and np.isfinite(vector).all()


def test_listing_the_methods_imports_no_heavy_library():
    heavy = {"cv2", "mahotas", "onnx", "onnxruntime", "scipy", "sklearn"}
    script = f"import sys, photosorter.features; sys.exit(len({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@FITTED
def test_the_same_photos_in_any_order_give_the_same_words(method):
    assert fitted(method, PICTURES) == fitted(method, PICTURES[::-1])
    assert fitted(method, PICTURES) != fitted(method, PICTURES[1:])


@FITTED
@pytest.mark.parametrize("sample", [[], [FLAT], [FLAT[:1, :1]], PICTURES[:1]], ids=len)
def test_words_can_be_learned_from_next_to_nothing(method, sample):
    vectors = [method.load(fitted(method, sample)).encode(each) for each in (FLAT, PICTURES[1])]
    assert np.isfinite(vectors).all() and not np.array_equal(*vectors)


def test_the_codebook_sees_a_mirror_image_as_the_same_subject(encoders):
    encode = encoders[CODEBOOK.name].encode
    plain = np.vstack([encode(each) for each in PICTURES]).astype(float)
    mirrored = np.vstack([encode(each[:, ::-1].copy()) for each in PICTURES])
    assert (np.diag(plain @ mirrored.T) > 0.6).all()
    assert ((plain @ mirrored.T).argmax(axis=1) == range(len(PICTURES))).all()


def test_the_codebook_tells_cats_from_dogs_better_than_pixels(shared_photos):
    paths = [sorted((shared_photos / kind).iterdir())[:150] for kind in ("cats", "dogs")]
    photos = [decode(path.read_bytes(), CODEBOOK.side).pixels for path in paths[0] + paths[1]]
    truth, tested = np.arange(300) // 150, np.arange(300) % 5 < 2

    def accuracy(method, state):
        vectors = np.vstack(list(map(method.load(state).encode, photos)))
        scores = logistic(vectors, np.where(tested, -1, truth), 2)
        return (scores.argmax(axis=1) == truth)[tested].mean()

    assert accuracy(CODEBOOK, fitted(CODEBOOK, photos[::8])) > accuracy(PIXELS, b"") + 0.1


@WITH_SURF
def test_surf_counts_each_interest_point_once(encoders):
    counts = encoders[SURF.name].encode(PICTURES[0])
    assert counts.shape == (1, 300)
    assert counts.sum() == len(surf.descriptors(PICTURES[0])) > 0


def test_surf_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "mahotas.features", None)
    for attempt in (lambda: SURF.fitting.describe(FLAT), lambda: SURF.load(b"")):
        with pytest.raises(PhotoSorterError, match=r'pip install "\.\[surf\]"'):
            attempt()


def test_pixels_are_the_picture_in_grey_row_by_row():
    top_white = np.zeros((64, 128, 3), np.uint8)
    top_white[:32] = 255
    assert PIXELS.load(b"").encode(top_white).tolist() == [[1] * 512 + [0] * 512]


def test_the_cnn_has_a_descriptor_for_each_place(encoders):
    pixels = np.full((240, 320, 3), 128, np.uint8)
    before = encoders[CNN.name].patches(pixels)
    pixels[150:210, 30:110] = PICTURES[0][:60, :80]
    change = np.linalg.norm(encoders[CNN.name].patches(pixels) - before, axis=2)
    row, column = np.unravel_index(change.argmax(), change.shape)
    assert row > change.shape[0] / 2 and column < change.shape[1] / 2
