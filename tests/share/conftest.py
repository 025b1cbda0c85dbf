import pytest

from photosorter.share.formats import gallery
from tests.share.studio import Studio


@pytest.fixture(autouse=True)
def heavy_copies(monkeypatch):
    """The tests' small pictures stand for real ones, which need tiles in a gallery."""
    monkeypatch.setattr(gallery, "LIGHT", 0)


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path / "my photos", tmp_path / "deep" / "out")
