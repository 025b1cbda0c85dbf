import os
from pathlib import Path

import pytest

from photosorter.library.runtime.configuration import out_of_app_data


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return tmp_path / "AppData" / "Local" / "photosorter"


def fill(folder, answers):
    folder.mkdir(parents=True)
    (folder / "catalogue.db").write_text(answers)


def on_a_new_start(earlier):
    out_of_app_data.cache_clear()
    return out_of_app_data(earlier)


def test_what_windows_held_in_app_data_moves_out_once(earlier, tmp_path):
    assert on_a_new_start(earlier) == tmp_path / ".photosorter"
    fill(earlier, "mine")
    assert (on_a_new_start(earlier) / "catalogue.db").read_text() == "mine"
    assert not earlier.exists()
    fill(earlier, "an older version's, started since")
    assert (on_a_new_start(earlier) / "catalogue.db").read_text() == "mine"


def test_while_it_cannot_be_moved_it_is_used_where_it_is(earlier, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, os.strerror(13))

    fill(earlier, "mine")
    monkeypatch.setattr(Path, "rename", in_use)
    assert on_a_new_start(earlier) == earlier
