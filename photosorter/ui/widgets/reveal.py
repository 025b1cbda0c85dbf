"""Showing a file in the system's file manager."""

import os
import sys

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices


def reveal(path: str) -> None:
    selecting = {"darwin": ("open", ["-R", path]), "win32": ("explorer", ["/select,", path])}
    if command := selecting.get(sys.platform):
        QProcess.startDetached(*command)
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(os.path.dirname(path)))
