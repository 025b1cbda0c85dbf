import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.learn.subject.crop import crop_box, focus

ROWS, COLUMNS = 18, 24


def mask_of(*boxes, value=1.0):
    """Boxes are (left, top, right, bottom) in patches."""
    mask = np.zeros((ROWS, COLUMNS), np.float32)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = value
    return mask


def holds(crop, box):
    shares = np.divide(box, (COLUMNS, ROWS) * 2)
    return all(crop[:2] <= shares[:2] + 1e-9) and all(crop[2:] >= shares[2:] - 1e-9)


def span(cells):
    return st.lists(st.integers(0, cells), min_size=2, max_size=2, unique=True).map(sorted)


sides = st.integers(1, 9000)


@given(span(COLUMNS), span(ROWS), sides, sides, st.sampled_from([None, 1, 0.8]))
def test_a_crop_is_inside_the_picture_and_never_cuts_the_subject(x, y, width, height, aspect):
    box = (x[0], y[0], x[1], y[1])
    crop = crop_box([mask_of(box)], width, height, aspect) or (0, 0, 1, 1)
    assert holds(crop, box)
    assert min(crop) >= 0 and max(crop) <= 1


def test_a_crop_is_close_but_keeps_a_margin():
    crop = crop_box([mask_of((8, 6, 16, 12))], 4000, 3000, None)
    assert holds(crop, (7.5, 5.5, 16.5, 12.5))
    assert not holds(crop, (6, 6, 16, 12))


@pytest.mark.parametrize("aspect", [1, 0.8])
@pytest.mark.parametrize("box", [(0, 0, 4, 3), (20, 2, 24, 18), (5, 7, 18, 11)])
def test_a_shape_is_exact_where_the_subject_fits(box, aspect):
    left, top, right, bottom = crop_box([mask_of(box)], 4000, 3000, aspect)
    assert (right - left) * 4000 / ((bottom - top) * 3000) == pytest.approx(aspect)


def test_a_subject_too_wide_for_a_square_gets_the_nearest_shape():
    left, top, right, bottom = crop_box([mask_of((2, 6, 22, 12))], 4000, 3000, 1)
    assert (top, bottom) == (0, 1)
    assert 20 / 24 < right - left < 21 / 24


def test_two_pets_are_both_kept_but_a_speck_is_not():
    big, small, speck = (2, 6, 10, 14), (14, 10, 16, 12), (23, 0, 24, 1)
    crop = crop_box([mask_of(big, small, speck)], 4000, 3000, None)
    assert holds(crop, big) and holds(crop, small) and not holds(crop, speck)


def test_another_albums_subject_is_kept_but_cannot_start_a_crop():
    cat, dog = (2, 6, 6, 10), (12, 8, 16, 12)
    crop = crop_box([mask_of(cat), mask_of(dog)], 4000, 3000, None)
    assert holds(crop, cat) and holds(crop, dog)
    assert crop_box([mask_of(), mask_of(dog)], 4000, 3000, None) is None


def test_a_faint_tail_stays_with_its_body():
    tail = (10, 8, 15, 9)
    assert holds(crop_box([mask_of((4, 6, 10, 12)) + mask_of(tail, value=0.4)], 40, 30, None), tail)


@pytest.mark.parametrize(
    "mask",
    [
        mask_of(),
        mask_of((4, 4, 9, 9), value=0.6),
        mask_of((4, 4, 5, 5)),
        mask_of((2, 2, 14, 14), value=0.5) + mask_of((5, 5, 7, 7), value=0.4),
    ],
)
def test_a_doubtful_mask_leaves_the_photo_whole_and_centred(mask):
    assert crop_box([mask], 4000, 3000, 1) is None
    assert focus(mask) == (0.5, 0.5)


def test_focus_is_the_middle_of_the_subject():
    assert focus(mask_of((16, 0, 20, 6))) == pytest.approx((18 / 24, 3 / 18))


@pytest.mark.parametrize("aspect", [None, 1.0])
def test_a_person_stays_whole_however_small_and_faint(aspect):
    pet, face, body = (2, 10, 8, 16), (13, 3, 14, 4), (12, 3, 15, 12)
    people = np.maximum(mask_of(face, value=0.7), mask_of(body, (22, 0, 24, 2), value=0.3))
    assert not holds(crop_box([mask_of(pet)], 400, 300, aspect), body)
    crop = crop_box([mask_of(pet)], 400, 300, aspect, people)
    assert holds(crop, pet) and holds(crop, body) and crop[2] < 0.9
