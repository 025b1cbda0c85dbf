import os
import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from photosorter.library.core import Library
from photosorter.library.model import views
from photosorter.library.model.query import Query, matching
from photosorter.library.model.views import Kind, Order, View
from photosorter.store.records import Marks
from tests.library.owner import save

TAKEN = {
    "trip/a.jpg": "2023:06:30 23:59:59",
    "trip/day two/b.jpg": "2023:07:01 00:00:00",
    "trips/c.jpg": "2023:07:31 23:59:59",
    "d.jpg": "2023:08:01 00:00:00",
}


@pytest.fixture
def library(tmp_path):
    root = tmp_path / "photos"
    for seed, (name, taken) in enumerate(TAKEN.items()):
        save(root / name, seed=seed, taken=taken)
    (root / "copies").mkdir()
    shutil.copy(root / "d.jpg", root / "copies" / "d.jpg")
    with Library(root, features="pixels") as opened:
        opened.scan()
        yield opened


def row(library, name):
    return library.row(os.path.join(library.folders[0], name))


def found(library, sorting=None, **conditions):
    if "folder" in conditions:
        conditions["folder"] = os.path.join(library.folders[0], conditions["folder"])
    asked = matching(library.table, sorting or library.sorting(), Query(**conditions))
    return "".join(sorted(library.table.paths[each][-5] for each in np.flatnonzero(asked)))


def test_dates_include_the_whole_of_the_first_and_last_day(library):
    assert found(library, since=date(2023, 7, 1), until=date(2023, 7, 31)) == "bc"
    assert found(library, until=date.max) == found(library, since=date.min) == "abcd"


def test_a_folder_takes_in_those_below_it_but_not_those_named_alike(library):
    assert found(library, folder="trip") == "ab"
    assert found(library, folder="nowhere") == ""
    assert found(library, folder="trip", since=date(2023, 7, 1)) == "b"


def test_a_photo_is_found_through_any_of_its_identical_files(library):
    assert found(library, folder="copies") == "d"
    for name in ("d.jpg", "copies/d.jpg"):
        assert found(library, rows=(row(library, name),)) == "d"
    assert found(library, rows=()) == ""


def test_a_photo_may_be_in_any_of_the_albums(library):
    one = library.editor.add_album("One", [row(library, "trip/a.jpg")])
    two = library.editor.add_album("Two", [row(library, "d.jpg")])
    assert found(library, albums=(one.id,)) == "a"
    assert found(library, albums=(one.id, two.id, 99)) == "ad"


def test_the_owners_word_on_a_favourite_outranks_its_stars(library):
    said = {"trip/a.jpg": True, "trips/c.jpg": False}
    table = library.table
    table.set_marks({table.digests[row(library, n)]: Marks(favourite=said[n]) for n in said})
    sorting = library.sorting()
    assert found(library, sorting, favourites=True) == "a"
    assert found(library, replace(sorting, starred=sorting.shown), favourites=True) == "abd"


def test_a_view_and_its_count_are_narrowed_alike(library):
    table, sorting, query = library.table, library.sorting(), Query(since=date(2023, 7, 15))
    rows = views.arrange(table, sorting, View(Kind.ALL, query=query), Order.OLDEST)
    assert [table.paths[each][-5] for each in rows] == ["c", "d"]
    assert views.tally(table, sorting, query).views[View(Kind.ALL)] == 2
