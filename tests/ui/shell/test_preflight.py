import os
import subprocess
import sys
from pathlib import Path

import pytest

from photosorter.ui.shell.preflight import DEBIAN_PACKAGES, NO_DISPLAY

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="checks Linux only")


def python(*arguments, **desktop):
    ours = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return subprocess.run(
        [sys.executable, *arguments],
        env={name: value for name, value in os.environ.items() if name not in ours} | desktop,
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def unused_display():
    return next(
        f":{number}"
        for number in range(900, 1000)
        if not os.path.exists(f"/tmp/.X{number}-lock")
        and not os.path.exists(f"/tmp/.X11-unix/X{number}")
    )


@pytest.fixture
def without(tmp_path):
    """The environment in which a system library cannot load: an empty file hides it."""

    def environment(library):
        (tmp_path / library).touch()
        return {"LD_LIBRARY_PATH": str(tmp_path)}

    return environment


def test_no_display_is_explained_in_one_line():
    app = python("-m", "photosorter")
    assert (app.returncode, app.stderr) == (1, f"photosorter: {NO_DISPLAY}\n")


def test_a_display_that_does_not_answer_is_explained_instead_of_aborting(unused_display):
    app = python("-m", "photosorter", DISPLAY=unused_display)
    if DEBIAN_PACKAGES in app.stderr:
        pytest.skip("needs Qt's libraries for X11")
    assert (app.returncode, app.stderr) == (1, f"photosorter: {NO_DISPLAY}\n")


@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_missing_library_is_named_with_what_to_install(library, without, unused_display):
    app = python("-m", "photosorter", DISPLAY=unused_display, **without(library))
    assert app.returncode == 1
    (line,) = app.stderr.splitlines()
    assert library in line
    assert f"apt install {DEBIAN_PACKAGES}" in line


def test_commands_need_neither_a_display_nor_those_libraries(without, tmp_path):
    hidden = without("libEGL.so.1")
    scan = python("-m", "photosorter", "scan", tmp_path, "--features", "pixels", **hidden)
    assert (scan.returncode, scan.stderr) == (0, "")


def test_the_tests_also_say_what_to_install(without):
    tests = python("-m", "pytest", "--collect-only", __file__, **without("libEGL.so.1"))
    assert tests.returncode == pytest.ExitCode.USAGE_ERROR
    assert f"apt install {DEBIAN_PACKAGES}" in tests.stderr
    assert "Traceback" not in tests.stdout + tests.stderr
