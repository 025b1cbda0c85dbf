"""The frozen app, for Linux, Windows and macOS. `build.py` runs this, after making its inputs."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_submodules

from photosorter import __version__
from photosorter.resource_files import RESOURCES

HERE = Path(CONF["specpath"])
INPUTS = Path(CONF["workpath"]).parent / "inputs"

# Each is imported somewhere by a library, on a path that the app never takes.
UNUSED_MODULES = [
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtOpenGL"),
    *("hf_xet", "fsspec", "onnx.reference"),
    *("setuptools", "tkinter", "readline", "pytest", "mypy", "rich", "pygments"),
]
UNUSED_FILES = [
    "PySide6/*translations/*",
    "PySide6/Qt/translations/*",
    "PySide6/opengl32sw.dll",
    "cv2/data/*",
    "onnxruntime/capi/libonnxruntime.*",  # for C programs: Python's module holds its own copy
]
QT_PLUGINS = [
    *(f"platforms/*{name}.*" for name in ("xcb", "wayland*", "windows", "cocoa", "offscreen")),
    "iconengines/*svg*",
    "imageformats/*svg*",
    "imageformats/*jpeg*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "platformthemes/*xdgdesktopportal*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
]


def is_used(name):
    path = Path(name)
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return any(map(path.match, QT_PLUGINS))
    return not any(map(path.match, UNUSED_FILES))


def unneeded_qt_libraries(binaries):
    """The names of those that only the plugins left out had asked for."""
    libraries = {
        Path(name).name: source
        for name, source, _ in binaries
        if Path(name).name.startswith(("libQt6", "Qt6"))
    }
    users = [
        source
        for name, source, _ in binaries
        if name.startswith("PySide6") and Path(name).name not in libraries
    ]
    while users:
        needed = {Path(name).name for name, _ in get_imports(users.pop())}
        users += [libraries.pop(name) for name in needed & libraries.keys()]
    return set(libraries)


app = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=collect_submodules("photosorter"),  # commands are imported by name
    datas=[(str(RESOURCES), "photosorter/resources"), (str(INPUTS / "licences"), "licences")],
    excludes=UNUSED_MODULES,
)
if sys.platform.startswith("linux"):
    # Graphics drivers, fonts and certificates work only with the system's own libraries.
    app.exclude_system_libraries()
dropped = {Path(name).name for name, _, _ in app.binaries if not is_used(name)}
binaries = [entry for entry in app.binaries if is_used(entry[0])]
dropped |= unneeded_qt_libraries(binaries)
files = [  # by bare name, so that the links to a dropped library go too
    entry
    for entry in binaries + app.datas
    if is_used(entry[0]) and Path(entry[0]).name not in dropped
]
code = PYZ(app.pure)


def program(name, *, console):
    icon = str(INPUTS / "photosorter.ico") if sys.platform == "win32" else None
    return EXE(code, app.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# Only on Windows must a program choose between having a window and printing to a terminal.
programs = [program("photosorter", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("Photo Sorter", console=False))
folder = COLLECT(*programs, files, name="photosorter")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Photo Sorter.app",
        icon=str(INPUTS / "photosorter.icns"),
        bundle_identifier="org.photosorter.PhotoSorter",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
