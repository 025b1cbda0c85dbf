"""Finding out, before Qt aborts over it, that a Linux desktop lacks something."""

import ctypes
import os
import sys
from importlib import import_module
from pathlib import Path

from photosorter.errors import PhotoSorterError

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 "
    "libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1"
)
FEDORA_PACKAGES = (
    "mesa-libEGL mesa-libGL glib2 dbus-libs fontconfig libX11-xcb libxkbcommon-x11 "
    "xcb-util-cursor xcb-util-image xcb-util-keysyms xcb-util-renderutil xcb-util-wm"
)
NO_DISPLAY = (
    "There is no display to open the window on. Run it from a desktop, or through `ssh -X`, or "
    "install xvfb and use `xvfb-run`. The commands in `photosorter --help` need no display."
)


def check_desktop() -> None:
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if not (platform or wayland or os.environ.get("DISPLAY")):
        raise PhotoSorterError(NO_DISPLAY)
    check_libraries(x11=platform.startswith("xcb") or not (platform or wayland))


def check_libraries(*, x11: bool) -> None:
    """Qt's own libraries, and with `x11` those that it loads to reach an X server."""
    if not sys.platform.startswith("linux"):
        return
    try:
        import_module("PySide6.QtWidgets")
        plugin = Path(sys.modules["PySide6"].__path__[0], "Qt/plugins/platforms/libqxcb.so")
        if x11 and plugin.exists():
            ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as error:
        cause = error.__cause__ or error  # a frozen app wraps the message that names the library
        raise PhotoSorterError(
            f"The window needs system libraries ({cause}). On Debian or Ubuntu run "
            f"`sudo apt install {DEBIAN_PACKAGES}`; on Fedora `sudo dnf install {FEDORA_PACKAGES}`."
        ) from error
