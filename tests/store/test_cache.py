"""The cache may be damaged or deleted at any moment."""

import os
import random
import shutil
import stat

import pytest

from photosorter.errors import PhotoSorterError
from photosorter.library.core import Library
from photosorter.library.runtime import configuration
from photosorter.store.cache import FILE_NAME, Cache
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


@pytest.mark.parametrize("word", [b"mtime_ns", b"sharpness", b"thumbnails", b"PRIMARY"])
def test_a_garbled_word_in_the_schema_is_repaired(folder, word):
    expected, file = run("sort", folder), configuration.cache_folder() / FILE_NAME
    file.write_bytes(file.read_bytes().replace(word, word[::-1]))
    assert run("sort", folder) == expected


def test_a_mistake_in_a_query_deletes_nothing(tmp_path):
    cache = Cache(tmp_path / "own")
    cache.save_state("network", b"compiled")
    with pytest.raises(PhotoSorterError, match="no such column"):
        cache.files_under(str(tmp_path), ["colour"])
    assert (cache.state("network"), cache.generation) == ((b"compiled", 0), 0)
    cache.close()


def test_the_cache_of_an_earlier_version_does_not_linger(folder):
    earlier = [configuration.cache_folder() / name for name in ("cache-1.db", "cache-1.db-wal")]
    for file in earlier:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(b"thumbnails")
    run("scan", folder)
    assert not any(file.exists() for file in earlier)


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
