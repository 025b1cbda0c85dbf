"""The cache may be damaged or deleted at any moment."""

import os
import random
import shutil
import stat

import pytest

from photosorter.library.core import Library
from photosorter.library.runtime import configuration
from photosorter.store.cache import FILE_NAME
from tests.library.owner import run, save


@pytest.fixture
def folder(tmp_path):
    photos = [save(tmp_path / f"photos/{seed}.jpg", seed=seed) for seed in range(4)]
    run("label", photos[0], "--album", "Cats")
    return tmp_path / "photos"


def test_whichever_page_is_damaged_the_cache_rebuilds_itself(folder):
    expected, file = run("sort", folder), configuration.cache_folder() / FILE_NAME
    sound, chance = file.read_bytes(), random.Random(0)
    for start in (100, *range(0, len(sound), 4096)):
        file.write_bytes(sound[:start] + chance.randbytes(4096) + sound[start + 4096 :])
        assert run("sort", folder) == expected, start


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete open files")
def test_the_cache_may_vanish_under_an_open_library(folder):
    with Library(folder, features="pixels") as library:
        library.scan()
        shutil.rmtree(configuration.cache_folder())
        assert library.sort().judged.sum() == 4


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_cache(folder):
    with Library(folder, features="pixels") as library:
        library.scan()
        for file in (library.cache.folder, *library.cache.folder.glob(f"{FILE_NAME}*")):
            assert not stat.S_IMODE(file.stat().st_mode) & 0o077, file
