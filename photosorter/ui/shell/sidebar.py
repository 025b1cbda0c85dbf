"""The sidebar: the views and albums above, and the folders below."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from photosorter.ui.export.friends import FriendList
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.shell.folder_list import FolderList
from photosorter.ui.shell.view_list import ViewList
from photosorter.ui.widgets.controls import button, column, label, panel, row


class Sidebar(QWidget):
    add_folder = Signal()
    add_album = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails, contents: Contents) -> None:
        super().__init__()
        self.views = ViewList(session, thumbnails, contents)
        new_album = button(self.tr("New album"), self.add_album.emit, "row", glyph="plus")
        new_album.setObjectName("under-list")
        add = button("", self.add_folder.emit, "quiet", glyph="plus", name=self.tr("Add a folder"))
        self.folders = FolderList(session, contents)
        heading = row(14, label(self.tr("Folders"), "section"), None, add, gap=0)
        self.friends = FriendList(session)
        parts = self.views, new_album, self.friends, 10, heading, self.folders
        layout = column(*parts, margin=10, gap=0)
        panel("sidebar", layout, self)
        self.setMinimumWidth(190)
