import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from photosorter.learn.subject.crop import crop_box
from photosorter.learn.subject.masks import learn_subject
from photosorter.learn.subject.strokes import Stroke
from tests.benchmarks import crops

CAT, DOG, BALL, *ROOMS = np.linalg.qr(np.random.default_rng(0).normal(size=(48, 48)))[0]
LEFT, RIGHT, LOW = np.s_[3:8, 2:7], np.s_[3:8, 9:14], np.s_[8:11, 10:14]


def photo(room, *things):
    """Made-up patches, (12, 16, 48): things of one descriptor each, in a room of another."""
    patches = np.tile(ROOMS[room], (12, 16, 1))
    for descriptor, place in things:
        patches[place] = descriptor
    return (patches + np.random.default_rng(room).normal(0, 0.03, patches.shape)).astype("f4")


def dab(place, subject=True):
    rows, columns = place
    middle = ((columns.start + columns.stop) / 32, (rows.start + rows.stop) / 24)
    return Stroke(subject, 0.04, (middle,))


def found(subject, patches, *places):
    mask = subject.mask(patches)
    return [bool(mask[place].mean() > 0.5) for place in places]


def album(*things):
    return [photo(room, *things) for room in range(6)]


def test_before_any_stroke_the_subject_is_what_the_photos_share():
    subject = learn_subject([], album((CAT, LEFT)), [])
    assert found(subject, photo(1, (CAT, RIGHT)), LEFT, RIGHT) == [False, True]


def test_before_any_stroke_what_other_photos_also_show_is_not_the_subject():
    outside = [photo(room, (BALL, LOW)) for room in range(6, 10)]
    subject = learn_subject([], album((CAT, LEFT), (BALL, LOW)), outside)
    assert found(subject, photo(1, (CAT, LEFT), (BALL, LOW)), LEFT, LOW) == [True, False]


def test_one_subject_stroke_outweighs_the_hunch():
    inside = album((CAT, LEFT), (BALL, LOW))
    outside = [photo(room, (BALL, LOW)) for room in range(6, 10)]
    subject = learn_subject([(inside[0], [dab(LOW)])], inside, outside)
    assert found(subject, inside[3], LEFT, LOW) == [False, True]


def test_a_background_stroke_alone_rules_a_thing_out():
    inside = album((CAT, LEFT), (DOG, RIGHT))
    for wrong, expected in ((LEFT, [False, True]), (RIGHT, [True, False])):
        subject = learn_subject([(inside[0], [dab(wrong, subject=False)])], inside, [])
        assert found(subject, inside[3], LEFT, RIGHT) == expected


def test_a_later_stroke_covers_an_earlier_one():
    patches = photo(0, (CAT, LEFT), (DOG, RIGHT))
    strokes = [dab(LEFT), dab(RIGHT), dab(LEFT, subject=False)]
    assert found(learn_subject([(patches, strokes)], [], []), patches, LEFT, RIGHT) == [False, True]


def test_photos_with_nothing_in_common_have_no_subject():
    assert learn_subject([], [], []) is None
    assert learn_subject([], album(), []) is None


shares = st.floats(-0.2, 1.2)
points = st.lists(st.tuples(shares, shares), max_size=3).map(tuple)
strokes = st.lists(st.builds(Stroke, st.booleans(), st.floats(0, 1), points), max_size=3)


@given(strokes, st.integers(1, 12), st.integers(1, 16), st.integers(0, 2))
def test_any_strokes_give_a_valid_mask_or_none(strokes, rows, columns, others):
    patches = photo(0, (CAT, LEFT))[:rows, :columns]
    if subject := learn_subject([(patches, strokes)], album((CAT, LEFT))[:others], []):
        mask = subject.mask(patches)
        assert (mask.shape, mask.dtype) == ((rows, columns), np.float32)
        assert ((mask >= 0) & (mask <= 1)).all()


def test_strokes_on_three_real_photos_carry_to_others(network, shared_photos):
    scenes, _ = crops.build(network, shared_photos, "individuals", seed=1, count=11, empty=0)
    marked = [(scene.patches, crops.strokes(scene.box)) for scene in scenes[:3]]
    subject = learn_subject(marked, [], [])
    boxes = [crop_box([subject.mask(scene.patches)], *crops.FRAME, None) for scene in scenes[3:]]
    assert all(crops.keeps(box, scene.box) for box, scene in zip(boxes, scenes[3:], strict=True))
    assert np.mean([crops.area(box) for box in boxes]) < 0.4


@pytest.fixture(scope="module")
def cats(network, shared_photos):
    """A Cats album's subject with no strokes, and a way to ask it for a crop."""

    def patches(picture):
        return network.patches(np.asarray(ImageOps.contain(picture.convert("RGB"), (384, 384))))

    inside, outside = (
        [patches(Image.open(path)) for path in sorted((shared_photos / kind).iterdir())[:5]]
        for kind in ("cats", "dogs")
    )
    subject = learn_subject([], inside, outside)
    return lambda picture: crop_box([subject.mask(patches(picture))], *picture.size, None)


def test_a_dog_beside_the_cat_stays_in_a_cats_crop(cats, shared_photos):
    scene = crops.backdrop(min((shared_photos / "scenes").iterdir()))
    for kind, x in (("cats", 20), ("dogs", 200)):
        pet = Image.open(sorted((shared_photos / kind).iterdir())[10])
        scene.paste(ImageOps.fit(pet, (130, 130)), (x, 140))
    left, top, right, _ = cats(scene)
    assert left < 50 / 384 and right > 300 / 384 and top > 0.2


def test_a_photo_without_the_subject_is_left_whole(cats, shared_photos):
    scenes = sorted((shared_photos / "scenes").iterdir())[::100]
    assert [cats(crops.backdrop(path)) for path in scenes] == [None] * 4
