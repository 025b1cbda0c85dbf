"""Each stage is stored by itself, and gets the picture that it asks for."""

from dataclasses import replace

import numpy as np
import pytest

from photosorter.features.classic import pixels
from photosorter.features.method import Encoder
from photosorter.library.analysis import analyser
from photosorter.library.core import Library
from photosorter.store import cache
from tests.drawn import draw
from tests.library.owner import rows, run, save


@pytest.fixture
def encoded(monkeypatch):
    """The shape of each picture that the `pixels` method is given."""
    shapes = []
    encoder = Encoder(lambda picture: shapes.append(picture.shape[:2]) or pixels.encode(picture))
    monkeypatch.setattr(pixels, "PIXELS", replace(pixels.PIXELS, load=lambda _: encoder))
    return shapes


@pytest.mark.parametrize(("side", "given"), [(320, 384), (518, 518), (None, 1000)])
def test_a_method_gets_the_size_that_it_asks_for(tmp_path, encoded, side, given):
    pixels.PIXELS = replace(pixels.PIXELS, side=side)
    (tmp_path / "photos").mkdir()
    draw("cat", 0, (1000, 500)).save(tmp_path / "photos/a.png")
    with Library(tmp_path / "photos", features="pixels") as library:
        library.scan()
        assert encoded == [(given // 2, given)]
        assert library.pictures.small(0).shape == (192, 384, 3)


def newer(monkeypatch, name, run):
    stage = getattr(analyser, name)
    monkeypatch.setattr(analyser, name, replace(stage, key=stage.key._replace(name="new"), run=run))


def test_a_changed_stage_runs_again_and_leaves_the_others_alone(folder, encoded, monkeypatch):
    run("scan", folder)
    traits = analyser.TRAITS.run
    newer(monkeypatch, "TRAITS", lambda *given: traits(*given)._replace(width=7))
    monkeypatch.setattr(analyser, "THUMBNAIL", replace(analyser.THUMBNAIL, run=None))
    with Library(folder, features="pixels") as library:
        assert (library.scan(), library.scan()) == (18, 0)
        assert (library.table.sizes(np.arange(18))[:, 0] == 7).all()
    assert len(encoded) == 18


def test_a_new_trait_costs_no_vector(folder, encoded, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setitem(cache.SCHEMA, "traits", cache.SCHEMA["traits"].replace("sketch", "other"))
        run("scan", folder)
    with Library(folder, features="pixels") as library:
        assert library.scan() == len(library.cache.sketches()) == len(encoded) == 18


def test_an_example_that_is_away_still_teaches_after_a_stage_changed(folder, tmp_path, monkeypatch):
    example = save(tmp_path / "old/cat.jpg", seed=30)
    run("scan", example.parent)
    run("label", example, "--album", "Cats")
    before = rows(folder)
    example.unlink()
    newer(monkeypatch, "TRAITS", analyser.TRAITS.run)
    assert rows(folder) == before
    with Library(folder, features="pixels") as library:
        library.scan()
        assert len(library.learner.loaded().rows) == 19


@pytest.mark.parametrize("quarters", range(4))
def test_a_turned_photo_is_turned_in_every_picture_and_size(library, quarters):
    library.scan()
    small, large = library.pictures.small(0), library.pictures.large(0, 2000)
    library.editor.turn([0], quarters)
    assert np.array_equal(library.pictures.small(0), np.rot90(small, -quarters))
    assert np.array_equal(library.pictures.large(0, 2000), large := np.rot90(large, -quarters))
    assert library.table.size(0) == large.shape[1::-1]
    assert library.table.aspects([0])[0] == large.shape[1] / large.shape[0]
