"""Likeness in terms of rows. How well it works is tested in learn."""

import shutil

import numpy as np

from tests.drawn import draw
from tests.library.owner import run, save


def test_near_copies_are_the_other_shots_of_the_same_moments(library, folder):
    for kind in ("cat", "scene"):
        draw(kind, 0).resize((320, 240)).save(folder / f"small {kind}.jpg")
    library.scan()
    picked = np.array([library.row(folder / f"{kind}-00.jpg") for kind in ("cat", "scene")])
    found = {library.relative(library.table.paths[r]) for r in library.likeness.near_copies(picked)}
    assert {"small cat.jpg", "small scene.jpg"} <= found
    assert not found & {"cat-00.jpg", "scene-00.jpg", "dog-00.jpg"}


def test_an_example_from_elsewhere_explains_guesses_but_is_never_listed(library, folder, tmp_path):
    run("label", away := save(tmp_path / "away.jpg", "cat", 0), "--album", "Cats")
    shutil.copy(folder / "cat-01.jpg", folder / "twin.jpg")
    sorting, likeness = library.sort(), library.likeness
    shown, cat = np.flatnonzero(sorting.shown).tolist(), library.row(folder / "cat-00.jpg")
    assert sorted(likeness.similar(cat, 99, 2, "none")[0].tolist()) == shown
    assert sorted(np.concatenate(likeness.groups()).tolist()) == shown
    (example,) = likeness.nearest_examples(cat, sorting.answered, 5)
    assert library.table.paths[example] == str(away)
    assert library.pictures.small(example).shape == (150, 200, 3)


def test_nothing_looks_like_a_copy_once_the_cache_was_cleared(library):
    library.sort()
    library.cache.clear()
    assert library.likeness.near_copies(np.array([0])) == []
    assert not library.likeness.find_bursts()
