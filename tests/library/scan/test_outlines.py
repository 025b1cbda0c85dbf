import os

import numpy as np
import pytest

from photosorter.library.core import Library
from photosorter.library.scan import outlines
from photosorter.store.cache import Cache
from tests.drawn import draw
from tests.filming import film
from tests.library.owner import run, save
from tests.photos.drawing import xmp


@pytest.fixture(autouse=True)
def any_size(monkeypatch):
    monkeypatch.setattr(outlines, "WORTH_PACKING", 1)


def recalled(folder):
    """All that the table holds before any walk."""
    with Library(folder, features="pixels") as library:
        library.scanner.recall(library.folders)
        table = library.table
        framed = table.framed_otherwise(), [table.framings(r) for r in range(len(table.paths))]
        return table.paths, table.digests, repr(table._columns.tolist()), table.problems(), framed


def has_outline(folder):
    with Library(folder, features="pixels") as library:
        return bool(library.cache.outline(str(folder), outlines._form([])))


def from_rows(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Cache, "outline", lambda *_: None)
        return recalled(folder)


def test_an_outline_gives_the_same_table_as_the_rows(folder, monkeypatch):
    save(folder / "ü/dated.jpg", "dog", 50, "2019:07:14 10:20:30")
    (folder / "ü/dated.jpg.xmp").write_bytes(xmp(tiff_Orientation=6))
    (folder / "copy.jpg").write_bytes((folder / "cat-00.jpg").read_bytes())
    (folder / "broken.jpg").write_text("no")
    film(folder / "film.mp4", [np.asarray(draw("cat", 50, (64, 48)))])
    run("scan", folder)
    assert has_outline(folder)
    table = recalled(folder)
    assert table == from_rows(folder, monkeypatch) and table[3] and any(table[4][1])


@pytest.mark.parametrize("change", ["added", "removed", "left out"])
def test_no_outline_outlives_a_change_that_another_scan_saw(folder, monkeypatch, change):
    inner = save(folder / "inner/a.jpg", seed=50).parent
    save(inner / "b.jpg", seed=51)
    run("scan", folder)
    before = recalled(folder)
    monkeypatch.setattr(outlines, "WORTH_PACKING", 100)
    if change == "added":
        save(inner / "c.jpg", seed=52)
    elif change == "removed":
        os.unlink(inner / "a.jpg")
    else:
        with Library(folder, features="pixels") as library:
            library.catalogue.leave_out(os.path.realpath(inner), True)
    run("scan", inner)
    assert before != recalled(folder) == from_rows(folder, monkeypatch)


def test_a_scan_elsewhere_leaves_it_and_a_change_while_it_is_made_does_not(folder, tmp_path):
    run("scan", folder)
    run("scan", save(tmp_path / "photos too/a.jpg", seed=50).parent)
    assert has_outline(folder)
    with Library(folder, features="pixels") as library:
        cache, root = library.cache, str(folder)
        cache.keep_outline(root, "other", lambda: cache.forget_files([f"{root}{os.sep}a"]) or b"x")
        assert cache.outline(root, "other") is None
