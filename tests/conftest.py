"""What every test may rely on: private places for state, and the real weights."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from photosorter.features import weights
from photosorter.features.networks.network import NETWORK
from photosorter.library.runtime import configuration
from photosorter.library.search import model

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where Qt finds no font while it is off the screen
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
# Downloaded once for all runs, to where the app itself keeps them.
MODELS = configuration.models_folder()
os.environ["PHOTOSORTER_MODELS"] = str(MODELS)
SHARED_PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "photos"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_places(tmp_path_factory, monkeypatch):
    """No test sees the catalogue, cache or preferences of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PHOTOSORTER_CATALOG", str(home / "catalogue.db"))
    monkeypatch.setenv("PHOTOSORTER_CACHE", str(home / "cache"))
    monkeypatch.setenv("PHOTOSORTER_CONFIG", str(home / "config"))


@pytest.fixture(scope="session")
def shared_photos():
    if not SHARED_PHOTOS.is_dir():
        pytest.skip("needs real photos in ../shared/photos")
    return SHARED_PHOTOS


@pytest.fixture(scope="session")
def tensors_of():
    """A method's real weights."""
    return lambda method: weights.read(method.weights, MODELS, lambda done, total: None)


@pytest.fixture(scope="session")
def compiled_network(tensors_of):
    return NETWORK.compile(tensors_of(NETWORK))


@pytest.fixture(scope="session")
def network(compiled_network):
    """The default method's `Encoder`."""
    return NETWORK.load(compiled_network)


@pytest.fixture(scope="session")
def search_model():
    """SigLIP is among the `MODELS`."""
    if not model.at_hand():
        model.download(lambda phase, done, total: None)


@pytest.fixture
def no_search_model(tmp_path, monkeypatch, compiled_network):
    """Only the default method's weights are there. Returns their folder."""
    (home := tmp_path / "models").mkdir()
    shutil.copyfile(NETWORK.weights.path(MODELS), NETWORK.weights.path(home))
    monkeypatch.setenv("PHOTOSORTER_MODELS", str(home))
    return home
