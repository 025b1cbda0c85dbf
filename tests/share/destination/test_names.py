import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.share.destination.names import copy_names, legal
from photosorter.share.options import Item, Options

ILLEGAL = re.compile(
    r'[<>:"/\\|?*\0-\x1f]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.I
)
AWKWARD = [
    "CON",
    "nul .x",
    "..",
    "",
    "a",
    "A",
    "a (2)",
    "caf\xe9",
    "cafe\u0301",
    "caf\udce9",
    "猫" * 99,
]
stems = st.sampled_from(AWKWARD) | st.text(max_size=120)


def items(*names):
    return [Item(n, f"/photos/{name}", b"", 0, 1, 1, None) for n, name in enumerate(names)]


@given(st.lists(stems, max_size=12), st.booleans())
def test_names_are_legal_and_distinct_on_every_system(stems, originals):
    sources = items(*(f"{stem}.JPG" for stem in [*stems, *AWKWARD]))
    names = copy_names(sources, Options(originals=originals))
    assert not [name for name in names if ILLEGAL.search(name) or len(name.encode()) > 100]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(sources)


@given(stems)
def test_an_album_name_is_one_visible_folder(name):
    assert not ILLEGAL.search(legal(name, "Album"))


def test_plain_names_are_kept_and_taken_ones_avoided():
    names = copy_names(items("IMG_1.HEIC", "猫 🐈.png", "b.jpg"), Options(), taken=["B.JPG"])
    assert names == ["IMG_1.jpg", "猫 🐈.jpg", "b (2).jpg"]


def test_originals_keep_their_kind_and_numbers_go_on():
    options = Options(originals=True, numbered=True)
    assert copy_names(items("a.HEIC"), options, ["Photo 0007.jpg"]) == ["Photo 0008.heic"]


@pytest.mark.parametrize(
    "name",
    ["PXL_20240131_1200.jpg", "Photo 31.01.2024.jpg", "FB_IMG_1706702400000.jpg", "3 мая.jpg"],
)
def test_a_name_does_not_tell_a_date_that_is_left_out(name):
    names = copy_names(items(name, "IMG_2024.jpg"), Options(keep_date=False))
    assert names == ["Photo 0001.jpg", "IMG_2024.jpg"]
