import shutil

import pytest

from photosorter.library.core import Library
from tests.drawn import fill


@pytest.fixture(scope="session")
def drawings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawings")
    fill(folder, cat=6, dog=6, scene=6)
    return folder


@pytest.fixture
def folder(drawings, tmp_path):
    return shutil.copytree(drawings, tmp_path / "photos")


@pytest.fixture
def library(folder):
    with Library(folder, features="pixels") as opened:
        yield opened


@pytest.fixture
def network_ready(compiled_network):
    """The cache holds the compiled network, as it does after any first scan."""
    with Library() as opened:
        opened.cache.save_state(opened.analyser.key, compiled_network)
