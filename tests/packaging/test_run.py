"""`run.py` with a real virtual environment, in which pip, pytest and the app only echo."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ECHO = """
import os, sys
print(__spec__.name, *sys.argv[1:])
sys.exit(3 if os.environ.get("FAILING") == __spec__.name else 0)
"""


@pytest.fixture
def clone(tmp_path):
    root = tmp_path / "a clone"
    venv.create(root / ".venv")
    for module in ("pip", "pytest", "photosorter"):
        (next(root.rglob("site-packages")) / f"{module}.py").write_text(ECHO)
    (root / ".venv" / "installed.txt").write_text("an-older-pyproject .")
    (root / "pyproject.toml").write_text("one")
    shutil.copy(Path(__file__).parents[2] / "run.py", root)
    return root


def run(clone, *arguments, pretending="pass"):
    script = f"import runpy, sys; {pretending}; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    command = [sys.executable, "-c", script, clone / "run.py", *arguments]
    return subprocess.run(command, cwd=clone.parent, capture_output=True, text=True)


def test_it_installs_only_when_the_project_has_changed_or_moved(clone):
    first = run(clone, "sort", "my photos")
    assert first.stdout == "photosorter sort my photos\n"
    assert "--editable ." in first.stderr
    assert run(clone).stderr == ""
    (clone / "pyproject.toml").write_text("two")
    assert "--editable ." in run(clone).stderr
    assert "--editable ." in run(clone.rename(clone.with_name("moved"))).stderr


def test_the_tests_get_their_tools_once_and_their_arguments(clone):
    run(clone)
    tests = run(clone, "--test", "-k", "gallery")
    assert tests.stdout == "pytest -k gallery\n"
    assert "--editable .[test]" in tests.stderr
    assert run(clone).stderr == run(clone, "--test").stderr == ""


def test_a_failed_installation_starts_nothing_and_is_tried_again(clone, monkeypatch):
    monkeypatch.setenv("FAILING", "pip")
    failed = run(clone)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Could not install" in failed.stderr
    monkeypatch.delenv("FAILING")
    assert "--editable ." in run(clone).stderr


def test_failing_tests_fail_the_command(clone, monkeypatch):
    monkeypatch.setenv("FAILING", "pytest")
    assert run(clone, "--test").returncode == 3


@pytest.mark.parametrize(
    ("pretending", "advice"),
    [
        ("sys.version_info = (3, 10, 0)", "needs Python 3.11 or later"),
        ("sys.modules['ensurepip'] = None", f"apt install python3.{sys.version_info.minor}-venv"),
    ],
)
def test_an_unfit_python_is_told_what_to_get(clone, pretending, advice):
    shutil.rmtree(clone / ".venv")
    refused = run(clone, pretending=pretending)
    assert refused.returncode == 1
    assert advice in refused.stderr
    assert not (clone / ".venv").exists()
