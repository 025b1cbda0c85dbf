import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from photosorter.features.networks.dinov2 import grid_for
from photosorter.features.networks.zoom import zoomed


@given(row=st.integers(0, 7), column=st.integers(0, 11))
def test_the_zoom_holds_a_small_subject_wherever_it_is_despite_a_stray_patch(row, column):
    lawn, pet = np.random.default_rng(0).normal(size=(2, 64)).astype(np.float32)
    patches, pixels = np.tile(lawn, (9, 13, 1)), np.zeros((270, 390, 3), np.uint8)
    patches[row : row + 2, column : column + 2] = patches[(row + 5) % 9, (column + 7) % 13] = pet
    pixels[30 * row : 30 * row + 60, 30 * column : 30 * column + 60] = 1
    crop = zoomed(pixels, patches, np.int8(pet * 30))
    assert crop.sum() == pixels.sum()
    assert crop.size < pixels.size / 4


@given(height=st.integers(1, 400), width=st.integers(1, 400), seed=st.integers(0, 9))
def test_any_picture_gives_some_pixels(height, width, seed):
    patches = np.random.default_rng(seed).normal(size=(*grid_for(height, width, 121), 8))
    region = np.int8(patches[0, 0] * 10 * seed)
    assert zoomed(np.zeros((height, width, 3), np.uint8), np.float32(patches), region).size
