from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photosorter.share.formats.shaping import in_shape
from tests.share.studio import album, opened, tree

sides = st.integers(1, 400)


@given(sides, sides, st.sampled_from([1.0, 0.8]), st.sampled_from([None, 400]))
def test_any_picture_gets_its_exact_shape(width, height, shape, side):
    tall, wide, _ = in_shape(np.zeros((height, width, 3), np.uint8), shape, side).shape
    assert wide == tall if shape == 1 else abs(wide - tall * shape) <= 1
    assert 0 < max(wide, tall) <= (side or 500)


def test_a_subject_too_wide_for_a_square_stays_whole_on_a_border(studio):
    picture = Image.new("RGB", (300, 100), "blue")
    for left in (0, 290):
        picture.paste("red", (left, 0, left + 10, 100))
    studio.export(album([studio.photo("a.png", picture, shape=1.0)]))
    copy = opened(tree(studio.out)["Cats/a.jpg"])
    assert copy.size == (300, 300)
    assert [copy.getpixel((x, 150))[0] > 200 for x in (3, 150, 296)] == [True, False, True]


def test_a_copy_is_turned_before_it_is_cropped_and_again_when_the_turn_changes(studio):
    picture = Image.new("RGB", (300, 200), "blue")
    picture.paste("red", (0, 0, 60, 60))
    item = studio.photo("a.png", picture)
    studio.export(album([item]))
    studio.export(album([replace(item, turn=1, width=200, height=300, crop=(0.5, 0, 1, 0.5))]))
    copy = opened(tree(studio.out)["Cats/a.jpg"])
    assert copy.size == (100, 150) and copy.getpixel((90, 10))[0] > 200
