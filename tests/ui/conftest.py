import os
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from photosorter.library.core import Library
from photosorter.library.runtime.progress import quietly
from photosorter.ui.shell.view_list import ViewList
from tests import drawn
from tests.ui.driver import Driver


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    """Drawn photos, and a cache that knows them, so that each test need not run the network."""
    home = tmp_path_factory.mktemp("analysed")
    made = drawn.fill(home / "photos", cat=14, dog=14, scene=10)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOSORTER_CACHE", str(home / "cache"))
        patch.setenv("PHOTOSORTER_CONFIG", str(home / "config"))
        with Library(home / "photos", catalogue=home / "catalogue.db") as library:
            library.scan()
            rows = library.table.to_learn_from().tolist()
            library.learner.looks.take(rows, quietly)
    return home, made


@pytest.fixture
def folder(analysed, tmp_path):
    shutil.copytree(analysed[0] / "cache", os.environ["PHOTOSORTER_CACHE"])
    return Path(shutil.copytree(analysed[0] / "photos", tmp_path / "photos"))


@pytest.fixture
def cats(analysed, folder):
    return [folder / path.name for path in analysed[1]["cat"]]


@pytest.fixture
def dogs(analysed, folder):
    return [folder / path.name for path in analysed[1]["dog"]]


@pytest.fixture
def scenes(analysed, folder):
    return [folder / path.name for path in analysed[1]["scene"]]


@pytest.fixture
def driver(qapp, qtbot, caplog, request, monkeypatch):
    """Fails a test that leaves a thread or a window behind, or meets an unexpected error."""
    if "covers" not in request.node.name:  # centring them would be most of each test's time
        monkeypatch.setattr(ViewList, "_centre_covers", lambda _: None)
    threads = set(threading.enumerate())
    driver = Driver(qapp)
    driver.application.settings.setValue("stack", False)
    yield driver
    driver.close()
    unexpected = [r for r in caplog.get_records("call") if r.name == "photosorter" and r.exc_info]
    assert bool(unexpected) == ("unexpected_error" in request.node.name), unexpected[:1]
    assert set(threading.enumerate()) <= threads
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def owner(driver, folder):
    driver.open(folder)
    return driver


@pytest.fixture
def taught(owner, cats, dogs):
    """The owner has answered five cats and five dogs."""
    for key, examples in (("1", cats), ("2", dogs)):
        owner.select(*examples[:5])
        owner.key(key)
    owner.key("Esc")
    return owner
