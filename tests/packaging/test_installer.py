"""The Linux download's script, around a stand-in for the frozen program."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "Zoë's home"


def run(script, home, *arguments):
    places = {"HOME": str(home), "PATH": os.defpath}
    return subprocess.run(["sh", script, *arguments], env=places, capture_output=True).returncode


def install(home, program):
    unpacked = home.parent / "unpacked"
    shutil.copytree(PACKAGING, unpacked, dirs_exist_ok=True)
    (unpacked / "photosorter").write_text(f"#!/bin/sh\n{program}\n")
    (unpacked / "photosorter").chmod(0o755)
    return run(unpacked / "install.sh", home)


def started_from_the_menu(home):
    entry = (home / ".local/share/applications/photosorter.desktop").read_text("utf-8")
    (line,) = (line for line in entry.splitlines() if line.startswith("Exec="))
    return subprocess.check_output(shlex.split(line.removeprefix("Exec="))[:1], text=True).strip()


def test_an_upgrade_replaces_the_app_only_if_the_new_one_starts(home):
    assert install(home, "echo first") == 0
    assert install(home, "exit 1") != 0
    assert started_from_the_menu(home) == "first"
    assert install(home, "echo second") == 0
    assert started_from_the_menu(home) == "second"
    assert subprocess.check_output([home / ".local/bin/photosorter"]) == b"second\n"


@pytest.mark.parametrize(
    "others", [".local/share/photosorter/catalogue.db", ".local/bin/photosorter"]
)
def test_uninstalling_removes_only_what_was_installed(home, others):
    (home / others).parent.mkdir(parents=True)
    (home / others).write_text("mine")
    assert install(home, "echo app") == 0
    assert run(home / ".local/lib/photosorter-app/install.sh", home, "--uninstall") == 0
    assert [path for path in home.rglob("*") if not path.is_dir()] == [home / others]
    assert (home / others).read_text() == "mine"
