"""The main window: it composes the parts, and opens folders."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from photosorter.library.analysis.analyser import adopt_weights
from photosorter.library.core import Library
from photosorter.library.model.views import Kind, View
from photosorter.library.runtime import configuration
from photosorter.ui.pages.dragging import OURS
from photosorter.ui.session.session import Session
from photosorter.ui.shell.commands import Commands
from photosorter.ui.shell.menus import FileCommands, Menus
from photosorter.ui.shell.preferences import PreferencesDialog
from photosorter.ui.shell.search_offer import SearchOffer
from photosorter.ui.shell.status import Status
from photosorter.ui.shell.welcome import Welcome
from photosorter.ui.shell.workspace import Workspace
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import message
from photosorter.ui.widgets.keys import NumberKeys

if TYPE_CHECKING:
    from photosorter.ui.exchange.import_dialog import ImportDialog
    from photosorter.ui.exchange.tag_dialog import TagDialog

MOST_RECENT = 6


class Window(QMainWindow):
    appearance_changed = Signal()
    library_changed = Signal()
    closed = Signal()

    def __init__(self, library: Library, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.session = session = Session(library, self)
        self._lane = session.bridge.lane("weights")
        self.welcome = Welcome(knows_kinds=session.knows_kinds)
        self.workspace = Workspace(session, settings)
        self.status = Status(session, self.workspace.contents)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self._stack.addWidget(self.workspace)
        self.setCentralWidget(self._stack)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        workspace, sidebar = self.workspace, self.workspace.sidebar
        self.commands = commands = Commands(session, workspace.page, self)
        files = FileCommands(
            self.browse,
            partial(self.browse, add=True),
            partial(self.open_folders, []),
            self.edit_preferences,
            lambda: self.import_dialog.begin(),
            lambda: self.tag_dialog.begin(),
        )
        self.menus = Menus(self, workspace, session, commands, files)
        keys = NumberKeys(self)
        keys.pressed.connect(commands.press_number)
        for widget in (workspace, workspace.browser.grid, sidebar.views, sidebar.folders):
            widget.installEventFilter(keys)
        commands.said.connect(self.status.say)
        workspace.browser.confirmed.connect(commands.confirm)
        sidebar.views.dropped.connect(commands.drop)
        sidebar.add_album.connect(commands.add_album)
        sidebar.add_folder.connect(files.add_folder)
        sidebar.views.album_moved.connect(commands.move_album)
        sidebar.folders.album_wanted.connect(commands.add_album_of)
        sidebar.folders.left_out.connect(commands.leave_out)
        workspace.groups.album_wanted.connect(partial(commands.add_album, show=True))
        workspace.browser.hint.album_wanted.connect(
            lambda: commands.add_album_for(workspace.browser.view)
        )
        commands.album_filled.connect(workspace.browser.search.finish)
        commands.album_filled.connect(workspace.go)
        sidebar.folders.closed.connect(self._close_folder)
        self.welcome.browse.connect(self.browse)
        self.welcome.opened.connect(self.open_folders)
        session.scanning.weights_missing.connect(self._offer_other_ways)
        SearchOffer(session.searching, self)
        self.resize(1240, 680)
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.open_folders(library.folders)

    @cached_property
    def import_dialog(self) -> "ImportDialog":
        from photosorter.ui.exchange.import_dialog import ImportDialog

        dialog = ImportDialog(self.session, self)
        dialog.said.connect(self.commands.said)
        return dialog

    @cached_property
    def tag_dialog(self) -> "TagDialog":
        from photosorter.ui.exchange.tag_dialog import TagDialog

        return TagDialog(self.session, self)

    def open_folders(self, folders: Sequence[str]) -> None:
        """Show these folders as one library; none goes back to the welcome page."""
        self.session.scanning.open(folders)
        folders = self.session.library.folders
        recent: list[list[str]] = json.loads(str(self._settings.value("recent", "[]")))
        self._settings.setValue("last", json.dumps(folders))
        if folders:
            recent = [folders, *(each for each in recent if each != folders)][:MOST_RECENT]
            self._settings.setValue("recent", json.dumps(recent))
        self.welcome.show_recent(recent)
        self._stack.setCurrentWidget(self.workspace if folders else self.welcome)
        self.status.setVisible(bool(folders))
        names = readable(", ".join(os.path.basename(each) or each for each in folders))
        self.setWindowTitle(f"{names} - Photo Sorter" if names else "Photo Sorter")
        self.workspace.browser.filters.clear()
        self.workspace.go(View(Kind.ALL))
        (self.workspace.page() if folders else self.welcome).setFocus()

    def browse(self, *, add: bool = False) -> None:
        start = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        if folder := QFileDialog.getExistingDirectory(self, self.tr("Choose a folder"), start):
            self.open_folders([*self.session.library.folders * add, folder])

    def edit_preferences(self) -> None:
        dialog = PreferencesDialog(self.session, self._settings, self)
        dialog.appearance_changed.connect(self.appearance_changed)
        dialog.library_changed.connect(self.library_changed)
        dialog.open()

    def take_weights_from(self, folder: str) -> None:
        self._lane.run(
            partial(adopt_weights, self.session.library.analyser.method.name, folder),
            lambda _: self.session.scanning.start(),
            lambda error: self._offer_other_ways(translated(error)),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        event.setAccepted(not dragged.hasFormat(OURS) and dragged.hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        opened = self.session.library.folders
        if folders := [path for path in paths if os.path.isdir(path)]:
            self.open_folders([*opened, *folders])
        elif paths and opened:
            self.workspace.find_similar(os.path.abspath(paths[0]))
        elif paths:
            self.open_folders([os.path.dirname(paths[0])])
        event.setDropAction(Qt.DropAction.CopyAction)
        # After a move, the program that they came from would delete the files.
        event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        self._settings.sync()
        self.hide()
        self.closed.emit()

    def _close_folder(self, folder: str) -> None:
        self.open_folders([each for each in self.session.library.folders if each != folder])

    def _offer_other_ways(self, why: str) -> None:
        detail = self.tr(
            "{why}\n\nYou can try again, or choose a folder that holds a copy of the download. "
            "You can also go on without it, using the codebook. That needs far more examples, "
            "hundreds for each album, and still gets many photos wrong."
        )
        message(
            self,
            self.tr("Photo Sorter needs one download to recognise photos."),
            detail.format(why=why),
            {
                self.tr("Try again"): self.session.scanning.start,
                self.tr("Choose a folder…"): self._browse_for_weights,
                self.tr("Use the codebook"): self._use_codebook,
                self.tr("Not now"): None,
            },
        )

    def _browse_for_weights(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self.tr("Folder with the download")):
            self.take_weights_from(folder)

    def _use_codebook(self) -> None:
        replace(configuration.Preferences.load(), features="codebook").save()
        self.library_changed.emit()
