"""The running application: one window at a time, its theme, and what happens on an error."""

import gc
import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from typing import NoReturn

from PySide6.QtCore import (
    QMessageLogContext,
    QObject,
    QSettings,
    Qt,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication, QMessageBox

from photosorter.errors import PhotoSorterError
from photosorter.library.core import Library
from photosorter.library.runtime import configuration, recovery
from photosorter.resource_files import RESOURCES
from photosorter.ui.session.bridge import Bridge
from photosorter.ui.shell.preflight import NO_DISPLAY
from photosorter.ui.shell.window import Window
from photosorter.ui.translation import install_language, translated
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import message

log = logging.getLogger("photosorter")


class Application(QObject):
    finished = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__()
        self._app = app
        self.window: Window | None = None
        self._error: QMessageBox | None = None
        self._notice: QMessageBox | None = None  # has no window to own it
        configuration.config_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log_file = configuration.config_folder() / "photosorter.log"
        ini = str(configuration.config_folder() / "window.ini")
        self.settings = QSettings(ini, QSettings.Format.IniFormat, self)
        app.setWindowIcon(theme.app_icon())
        app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def start(self, folders: Sequence[str], features: str | None = None) -> None:
        """Without folders, on those that were open when the window was last closed."""
        self.open(folders or json.loads(str(self.settings.value("last", "[]"))), features)

    def open(self, folders: Sequence[str], features: str | None = None) -> None:
        try:
            method = features or configuration.Preferences.load().features
            library = Library(*folders, features=method, gives_way=True)
        except recovery.CatalogueDamaged as damaged:
            self._offer_backup(damaged, partial(self.open, folders, features))
            return
        except PhotoSorterError as error:
            close = {self.tr("Quit"): self.finished.emit}
            self._notice = message(
                None, self.tr("Photo Sorter cannot start."), translated(error), close
            )
            return
        self.window = window = Window(library, self.settings)
        window.session.bridge.failed.connect(self.report)
        window.appearance_changed.connect(self._apply_theme)
        window.library_changed.connect(self._wind_down, Qt.ConnectionType.QueuedConnection)
        window.closed.connect(self.finished)
        window.show()

    def close(self, *, wait: bool = True) -> None:
        if window := self.window:
            self.window = None
            window.closed.disconnect(self.finished)
            window.close()
            # Its parts refer to each other, and are too old for the usual collections.
            window.destroyed.connect(lambda: QTimer.singleShot(0, gc.collect))
            window.deleteLater()
            window.session.stop()
            window.session.close(wait=wait)

    def report(self, error: BaseException) -> None:
        if isinstance(error, recovery.CatalogueDamaged) and self.window:
            self._reopen(error)
            return
        expected = isinstance(error, PhotoSorterError)
        log.error("%s", error, exc_info=None if expected else error)
        if self._error:  # one at a time, since an error in painting repeats
            return
        detail = self.tr("Your answers are saved. The details are in {log}")
        self._error = (
            message(self.window, translated(error))
            if expected
            else message(
                self.window, self.tr("Something went wrong."), detail.format(log=self.log_file)
            )
        )
        self._error.finished.connect(lambda: setattr(self, "_error", None))

    def _wind_down(self) -> None:
        """Before reopening. A worker may need seconds for its photo, so a lane waits for it."""
        if not (window := self.window) or window.session.bridge.closing:
            return
        window.setEnabled(False)
        window.session.stop()
        lane = Bridge(window).lane("winding down")

        def go_on(error: object) -> None:
            lane.close(wait=True)
            if self.window is window:
                self._reopen()  # which closes it once more, and so meets any error again

        lane.run(partial(window.session.close, wait=True), go_on, go_on)

    def _reopen(self, damaged: recovery.CatalogueDamaged | None = None) -> None:
        folders = self.window.session.library.folders if self.window else []
        try:
            with suppress(recovery.CatalogueDamaged):
                self.close()
        finally:  # a backup that fails must not leave the owner without a window
            if damaged:
                self._offer_backup(damaged, partial(self.open, folders))
            else:
                self.open(folders)

    def _apply_theme(self) -> None:
        theme.apply(self._app, str(self.settings.value("appearance", "")))

    def _offer_backup(self, damaged: recovery.CatalogueDamaged, go_on: Callable[[], None]) -> None:
        def restore(*, empty: bool) -> None:
            recovery.restore(damaged.path, empty=empty)
            go_on()

        choices: dict[str, Callable[[], object] | None] = {}
        if damaged.backed_up:
            text = self.tr("Use the backup of {when}").format(when=f"{damaged.backed_up:%F %R}")
            choices[text] = partial(restore, empty=False)
        choices[self.tr("Start afresh")] = partial(restore, empty=True)
        choices[self.tr("Quit")] = self.finished.emit
        detail = self.tr("It will be kept, set aside, next to {path}. Your photos are unharmed.")
        title = self.tr("The catalogue of your albums and answers is damaged.")
        if damaged.missing:
            title = self.tr("The catalogue of your albums and answers is missing.")
            detail = self.tr("It was at {path}. If that is on a drive, plug it in and start again.")
        self._notice = message(None, title, detail.format(path=damaged.path), choices)


def prepare(app: QApplication) -> None:
    """Set Qt up, and the interpreter for a GUI thread that has busy neighbours."""
    app.setApplicationName("Photo Sorter")
    app.setDesktopFileName("photosorter")
    app.setStyle("Fusion")
    app.setQuitOnLastWindowClosed(False)
    install_language(app, str(RESOURCES / "translations"))
    sys.setswitchinterval(0.0001)  # a repaint gives the GIL up, and must win it back, many times
    # The collector would destroy Qt objects on whichever thread set it off, and a full pass over
    # a large library stalls everything. So it runs here, on young objects.
    gc.disable()
    gc.freeze()
    timer = QTimer(app, interval=250)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()


def _qt_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    log.warning("Qt: %s", text)
    if kind == QtMsgType.QtFatalMsg and "platform plugin" in text:
        print(f"photosorter: {NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)


def run(folders: Sequence[str], features: str | None) -> NoReturn:
    log.addHandler(logging.NullHandler())
    qInstallMessageHandler(_qt_message)
    app = QApplication(["photosorter"])
    prepare(app)
    application = Application(app)
    handler = RotatingFileHandler(application.log_file, "a", 10**6, 1, "utf-8", True, "replace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    sys.excepthook = lambda kind, error, trace: application.report(error)
    signal.signal(signal.SIGINT, lambda *_: app.exit())
    application.finished.connect(app.exit)
    application.start(folders, features)
    app.exec()
    application.close(wait=False)
    # Every answer is on disk. A worker may be stuck on a drive that is gone: do not wait for it.
    os._exit(0)
