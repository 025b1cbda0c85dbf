"""Build the frozen app from the installed Photo Sorter. See docs/install.md."""

import argparse
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from trim import trim

from photosorter import __version__
from photosorter.resource_files import RESOURCES

HERE = Path(__file__).resolve().parent
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# The Qt and HEIF wheels name these licences without holding their texts.
GNU_TEXTS = [Path("/usr/share/common-licenses", name) for name in ("GPL-2", "GPL-3", "LGPL-3")]


def draw_icons(folder: Path) -> None:
    canvas = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer((RESOURCES / "icon.svg").read_bytes()).render(painter)
    icon = Image.frombytes("RGBA", (1024, 1024), bytes(canvas.constBits()))
    icon.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "photosorter.png")
    icon.save(folder / "photosorter.ico")
    icon.save(folder / "photosorter.icns")


def installed_with(*names: str) -> list[Distribution]:
    """These packages and all that they need."""
    found: dict[str, Distribution] = {}
    waiting = list(names)
    while waiting:
        package = distribution(waiting.pop())
        if package.name not in found:
            found[package.name] = package
            needs = map(Requirement, package.requires or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sorted(found.values(), key=lambda package: package.name.lower())


def gather_licences(folder: Path, packages: list[Distribution]) -> None:
    """A folder for each package, with its licence files and the metadata that names its source."""
    for package in packages:
        home = folder / f"{package.name}-{package.version}"
        for file in package.files or []:
            is_text = file.suffix not in (".py", ".pyc") and LICENCE_FILE.search(file.name)
            if is_text or file.name == "METADATA":
                (home / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), home / file)
    pythons = [
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        *Path(sys.base_prefix).glob("LICENSE*.txt"),  # on Windows
    ]
    shutil.copyfile(next(filter(Path.exists, pythons)), folder / "Python.txt")
    shutil.copy(HERE.parent / "docs" / "licences.md", folder)
    for text in GNU_TEXTS:
        if text.exists():
            shutil.copy(text, folder)
        else:
            print(f"Add the text of the GNU {text.name} before you hand this build on.")


def make_installer(app: Path) -> Path:
    """One file that installs the Linux app. One that ran it would unpack it at every start."""
    installer = app.with_name(f"photosorter-{__version__}-linux-{platform.machine()}.run")
    options = ["--quiet", "--nox11", "--tar-extra", "--owner=0 --group=0", "--complevel", "6"]
    subprocess.run(
        ["makeself", *options, app, installer, "Photo Sorter", "sh", "./install.sh"], check=True
    )
    return installer


def build(destination: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        inputs = Path(work, "inputs")
        inputs.mkdir()
        draw_icons(inputs)
        packages = [*installed_with("photosorter", "mahotas"), distribution("pyinstaller")]
        gather_licences(inputs / "licences", packages)
        places = ["--workpath", work, "--distpath", destination, HERE / "photosorter.spec"]
        subprocess.run([sys.executable, "-P", "-m", "PyInstaller", "-y", *places], check=True)
        app = destination / "photosorter"
        if sys.platform.startswith("linux"):
            trim(app / "_internal")
            shutil.copy(HERE / "photosorter.desktop", app)
            shutil.copy(HERE / "install.sh", app)
            shutil.copy(inputs / "photosorter.png", app)
            installer = make_installer(app)
            print(f"Built {installer}: {installer.stat().st_size / 1e6:.0f} MB")
    size = sum(path.lstat().st_size for path in app.rglob("*"))
    print(f"Built {app}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", nargs="?", type=Path, default=HERE.parent / "dist")
    build(parser.parse_args().destination)
