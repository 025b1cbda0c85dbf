import pytest

from tests.share.studio import Studio


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path / "my photos", tmp_path / "deep" / "out")
