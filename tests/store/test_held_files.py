"""A virus scanner looks at every database that was just closed."""

from contextlib import closing
from pathlib import Path

import pytest

from photosorter.errors import PhotoSorterError
from photosorter.library.runtime import configuration
from photosorter.store.cache import FILE_NAME, Cache
from photosorter.store.catalogue import Catalogue
from tests.holding import hold
from tests.library.owner import run


def backed_up(name):
    with closing(Catalogue(Path(f"{configuration.catalogue_file()}.backup"))) as backup:
        return backup.album(name) is not None


def test_a_backup_waits_for_the_one_that_it_replaces(monkeypatch):
    run("album", "Birds")
    with hold(f"{configuration.catalogue_file()}.backup", monkeypatch, tries=2):
        run("album", "Boats")
    assert backed_up("Boats")


def test_clearing_the_cache_waits_and_then_says_what_is_wrong(tmp_path, monkeypatch):
    with closing(Cache(tmp_path)) as cache:
        cache.save_state("kept", b"so far")
        with (
            hold(tmp_path / FILE_NAME, monkeypatch),
            pytest.raises(PhotoSorterError, match="Could not clear the cache"),
        ):
            cache.clear()
        assert cache.state("kept") == (b"so far", 0)
        with hold(tmp_path / FILE_NAME, monkeypatch, tries=2):
            cache.clear()
        assert cache.state("kept") is None
