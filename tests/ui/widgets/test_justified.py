import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.ui.widgets.justified import GAP, SHRINK, STRETCH, Section, justify

shapes = st.lists(st.floats(0.5, 4), min_size=1, max_size=60).map(np.array)
starts = st.sets(st.integers(0, 70), max_size=12).map(sorted)
widths = st.integers(200, 2500)


def overlap(a, b):
    return all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))


@given(shapes, starts, widths, st.integers(90, 380))
def test_photos_keep_their_shapes_their_order_and_their_distance(aspects, starts, width, height):
    layout = justify(aspects, [Section(start, "May") for start in starts], width, height)
    boxes = [layout.box(place) for place in range(len(aspects))]
    for place, (box, aspect) in enumerate(zip(boxes, aspects, strict=True)):
        assert box.width == pytest.approx(box.height * aspect, abs=aspect + 1)
        assert 0 <= box.left < box.left + box.width <= width
        assert 0 <= box.top < box.top + box.height <= layout.height
        line = layout.line_at(box.top + box.height / 2)
        assert layout.nearest(box.left + box.width / 2, line) == place
    assert boxes == sorted(boxes, key=lambda box: (box.top, box.left))
    every = boxes + [heading for heading in layout.headings.tolist() if heading[3]]
    assert not any(overlap(a, b) for i, a in enumerate(every) for b in every[:i])


@given(shapes, widths)
def test_every_line_but_the_last_fills_the_width(aspects, width):
    layout = justify(aspects, [], width, 150)
    for box in map(layout.box, layout.starts[1:-1] - 1):
        assert box.left + box.width == pytest.approx(width - GAP / 2, abs=1)


@given(shapes, shapes, starts, widths)
def test_a_new_section_at_the_end_moves_no_photo(old, new, starts, width):
    sections = [Section(start, "May") for start in starts if start < len(old)]
    before = justify(old, sections, width, 150)
    added = [*sections, Section(len(old), "Just added", joins=False)]
    after = justify(np.concatenate([old, new]), added, width, 150)
    assert all(before.box(place) == after.box(place) for place in range(len(old)))


def test_short_months_share_a_line_and_a_stray_photo_joins_the_one_before():
    months = [Section(0, "May"), Section(1, "April"), Section(3, "March")]
    layout = justify(np.full(9, 4 / 3), months, 1000, 150)
    assert layout.starts.tolist() == [0, 3, 9]
    assert all(150 / SHRINK - GAP < height <= 150 * STRETCH for height in layout.heights)


def test_no_photos_take_no_room():
    layout = justify(np.zeros(0), [Section(0, "May")], 800, 150)
    assert (layout.height, layout.between(0, 500), layout.section_at(0)) == (0, range(0), None)
