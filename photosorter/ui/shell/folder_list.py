"""The tree of the open folders, and the menu of what can be done with one."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QSizePolicy, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from photosorter.library.model.folder_tree import Folder
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import Session
from photosorter.ui.shell.line_painting import paint_ground, paint_words
from photosorter.ui.translation import readable
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import number, tip
from photosorter.ui.widgets.justified_view import Index
from photosorter.ui.widgets.reveal import reveal

HEIGHT, INDENT, MENU_WIDTH = 28, 14, 34
_PLACE = Qt.ItemDataRole.UserRole


class FolderList(QTreeWidget):
    chosen = Signal(str)
    album_wanted = Signal(str)
    left_out = Signal(str, bool)
    closed = Signal(str)

    def __init__(self, session: Session, contents: Contents) -> None:
        super().__init__()
        self._session, self._contents = session, contents
        self._folders: list[Folder] = []
        """Those that have an item. A folder's children get theirs when it is first unfolded."""
        self._marked: str | None = None
        self.setAccessibleName(self.tr("Folders"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the photos
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(INDENT)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(3 * HEIGHT)
        self.customContextMenuRequested.connect(self._pop_up)
        self.itemExpanded.connect(lambda item: self._list(item, self.folder_of(item).children))
        self.itemClicked.connect(self._choose)
        contents.changed.connect(self._fill)
        session.scanning.advanced.connect(self.viewport().update)

    def folder_of(self, item: QTreeWidgetItem) -> Folder:
        return self._folders[int(item.data(0, _PLACE))]

    def every_item(self, under: QTreeWidgetItem | None = None) -> Iterator[QTreeWidgetItem]:
        under = under or self.invisibleRootItem()
        for child in filter(None, map(under.child, range(under.childCount()))):
            yield child
            yield from self.every_item(child)

    def mark(self, folder: str | None) -> None:
        self._marked = folder
        self.viewport().update()

    def note(self, folder: Folder) -> str:
        """What is said of a folder in the place of its count."""
        if folder.path in self._session.library.scanner.survey.unreachable:
            return self.tr("Not connected")
        return self.tr("Left out") if folder.left_out else ""

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, colours = self.itemFromIndex(index), theme.colours()
        folder, rect = self.folder_of(item), QRectF(self._line(item)).adjusted(1, 1, -1, -1)
        pointed = rect.contains(self.viewport().mapFromGlobal(self.cursor().pos()))
        pointed, ringed = (
            pointed and self.underMouse(),
            self.hasFocus() and item is self.currentItem(),
        )
        paint_ground(
            painter, rect, chosen=folder.path == self._marked, ringed=ringed, pointed=pointed
        )
        left = self.visualItemRect(item).left()
        if folder.children:
            spot = QRectF(left - INDENT + 1, rect.center().y() - 6, 12, 12)
            theme.draw_glyph(painter, "down" if item.isExpanded() else "right", spot, colours.faint)
        note, spot = self.note(folder), QRectF(left, rect.center().y() - 8, 16, 16)
        theme.draw_glyph(
            painter, "folder", spot, colours.line if folder.left_out else colours.faint
        )
        words = QRectF(rect)
        words.setLeft(spot.right() + 7)
        if pointed:
            words.setRight(rect.right() - MENU_WIDTH + 14)
            spot.moveRight(rect.right() - 9)
            theme.draw_glyph(painter, "more", spot, colours.text)
        painter.setFont(self.font())
        ink = QColor(colours.faint if note else colours.text)
        end = "" if pointed else note or number(folder.count)
        paint_words(painter, words, readable(folder.name), end, ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and point.x() > self.viewport().width() - MENU_WIDTH
        ):
            self._pop_up(point)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentItem()
        super().keyPressEvent(event)
        pressed = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if (item := self.currentItem()) and (pressed or item is not before):
            self._choose(item)

    def _line(self, item: QTreeWidgetItem) -> QRect:
        return QRect(0, self.visualItemRect(item).top(), self.viewport().width(), HEIGHT)

    def _choose(self, item: QTreeWidgetItem) -> None:
        if (folder := self.folder_of(item)).left_out:
            self._pop_up(self._line(item).center())
        else:
            self.chosen.emit(folder.path)

    def _pop_up(self, point: QPoint) -> None:
        if not (item := self.itemAt(point)):
            return
        folder, menu = self.folder_of(item), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        path = folder.path
        if folder.left_out:
            menu.addAction(
                self.tr("Bring this folder back"), partial(self.left_out.emit, path, False)
            )
        else:
            make = partial(self.album_wanted.emit, path)
            menu.addAction(self.tr("Make an album of this folder…"), make).setEnabled(
                folder.count > 0
            )
        if item.parent() is None:
            menu.addAction(self.tr("Close this folder"), partial(self.closed.emit, path))
        elif not folder.left_out:
            menu.addAction(
                self.tr("Leave this folder out"), partial(self.left_out.emit, path, True)
            )
        menu.addSeparator()
        menu.addAction(self.tr("Show in file manager"), partial(reveal, path))
        menu.popup(self.viewport().mapToGlobal(point))

    def _fill(self) -> None:
        before = {self.folder_of(item).path: item.isExpanded() for item in self.every_item()}
        current = self.folder_of(at).path if (at := self.currentItem()) else None
        scroll = self.verticalScrollBar().value()
        self.clear()
        self._folders = []
        self._list(self.invisibleRootItem(), self._contents.folders)
        for item in self.every_item():
            path = self.folder_of(item).path
            item.setExpanded(before.get(path, item.parent() is None))
            if path == current:
                self.setCurrentItem(item)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll)

    def _list(self, parent: QTreeWidgetItem, folders: Sequence[Folder]) -> None:
        for folder in () if parent.childCount() else folders:
            spoken = f"{readable(folder.name)} {self.note(folder) or folder.count}"
            item = QTreeWidgetItem([spoken])
            item.setData(0, _PLACE, len(self._folders))
            item.setToolTip(0, tip(readable(folder.path)))
            item.setSizeHint(0, QSize(100, HEIGHT))
            if folder.children:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self._folders.append(folder)
            parent.addChild(item)
