"""An owner's hands: real clicks and keys on the real window."""

import time
import warnings
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu, QMessageBox

from photosorter.ui.shell.app import Application
from photosorter.ui.widgets import badges

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the window never got there"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.001)
    return result


def files_dragged(*paths):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return dragged


class Driver:
    def __init__(self, app):
        self.application = Application(app)

    def __getattr__(self, name):
        return getattr(self.window.workspace, name)

    @property
    def window(self):
        return self.application.window

    @property
    def session(self):
        return self.window.session

    @property
    def grid(self):
        return self.browser.grid

    def open(self, *folders, features=None, settle=True):
        self.close()
        self.application.open([str(folder) for folder in folders], features)
        if self.window:
            self.activate()
            if settle:
                self.settle()

    def activate(self):
        self.window.activateWindow()
        wait(lambda: self.window.isActiveWindow() or QApplication.activeModalWidget())

    def close(self):
        self.application.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        for _ in range(3):  # painting what arrived may ask for more
            QApplication.processEvents()
            wait(lambda: self.session.bridge.idle)

    def row(self, path):
        return self.session.library.row(path)

    def place(self, path, grid=None):
        return int(np.flatnonzero((grid or self.grid).rows == self.row(path))[0])

    def shown(self, grid=None):
        return [Path(self.session.table.paths[row]) for row in (grid or self.grid).rows]

    def badges(self, path):
        return [(b.text, b.tone.name) for b in badges.badges_of(self.session, self.row(path))]

    def answers(self, path):
        return [text for text, look in self.badges(path) if look == "ANSWER"]

    def point(self, path, grid=None):
        grid = grid or self.grid
        grid.scrollTo(grid.model().index(self.place(path, grid), 0))
        return grid.tile(self.place(path, grid)).center().toPoint()

    def click(self, path, modifier=PLAIN, grid=None):
        QTest.mouseClick((grid or self.grid).viewport(), LEFT, modifier, self.point(path, grid))
        self.settle()

    def select(self, first, *more):
        self.click(first)
        for path in more:
            self.click(path, Qt.KeyboardModifier.ControlModifier)

    def chip(self, path, text, grid=None):
        grid = grid or self.grid
        QTest.mouseMove(grid.viewport(), self.point(path, grid))
        (rect,) = (r for chip, r in grid.chips(self.place(path, grid)) if chip.text == text)
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, rect.center().toPoint())
        self.settle()

    def key(self, keys):
        QTest.keySequence(wait(QApplication.focusWidget, 5), keys)  # Qt crashes on None
        self.settle()

    def sidebar_point(self, text):
        views = self.sidebar.views
        place = [line.text for line in views.lines].index(text)
        return views.visualRect(views.model().index(place, 0)).center()

    def go(self, text):
        QTest.mouseClick(self.sidebar.views.viewport(), LEFT, PLAIN, self.sidebar_point(text))
        self.settle()

    def count(self, text):
        return next((line.count for line in self.sidebar.views.lines if line.text == text), None)

    def buttons(self, text, within=None):
        found = (within or self.window).findChildren(QAbstractButton)
        return [each for each in found if each.isVisible() and each.text().strip() == text]

    def press(self, text, within=None, settle=True):
        pressed = wait(lambda: [each for each in self.buttons(text, within) if each.isEnabled()])[0]
        QTest.mouseClick(pressed, LEFT, PLAIN, pressed.rect().adjusted(4, 4, 0, 0).topLeft())
        if settle:
            self.settle()

    def dialog(self, kind=QMessageBox):
        def found():
            every = QApplication.topLevelWidgets()
            return [each for each in every if isinstance(each, kind) and each.isVisible()]

        return wait(found)[0]

    def choose(self, text):
        """Press a message box's button."""
        self.press(text, self.dialog(), settle=False)
        QApplication.processEvents()
        self.activate()
        self.settle()

    def type_name(self, name):
        dialog = self.dialog(QDialog)
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()
        self.activate()
        self.settle()

    def pick(self, menu, *texts):
        """Open a menu, and choose an entry through its submenus."""
        for text in texts:
            menu.aboutToShow.emit()
            named = {each.text().split("\t")[0].replace("&", ""): each for each in menu.actions()}
            opened, menu = menu, QMenu.menuInAction(named[text])  # `.menu()` may delete it
        assert named[text].isEnabled()
        named[text].trigger()
        opened.close()
        self.settle()

    def folder_item(self, path):
        tree = self.sidebar.folders
        return next(e for e in tree.every_item() if tree.folder_of(e).path == str(path))

    def folder_menu(self, path, text):
        tree = self.sidebar.folders
        line = tree.visualItemRect(self.folder_item(path))
        QTest.mouseClick(tree.viewport(), LEFT, PLAIN, QPoint(line.right() - 9, line.center().y()))
        self.pick(wait(QApplication.activePopupWidget), text)
        if not QApplication.activeModalWidget():
            self.activate()  # there is no window manager to give the keys back

    def drop(self, dragged, widget, point):
        how = (Qt.DropAction.CopyAction, dragged, LEFT, PLAIN)
        # Newer versions of Qt prefer a QPointF, which older ones do not take.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            QApplication.sendEvent(widget, QDragEnterEvent(point, *how))
            QApplication.sendEvent(widget, QDragMoveEvent(point, *how))
        QApplication.sendEvent(widget, QDropEvent(QPointF(point), *how))
        self.settle()
