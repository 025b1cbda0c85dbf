"""The list of folders, views and albums, with their counts. Photos can be dropped on it."""

import os
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDragEnterEvent, QDragMoveEvent, QDropEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from photosorter.library.model.views import Kind, View
from photosorter.ui.pages.dragging import DraggedPhotos
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, draw_filling
from photosorter.ui.translation import readable
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import (
    button,
    column,
    empty,
    label,
    number,
    panel,
    row,
    squeezable,
    tip,
)
from photosorter.ui.widgets.grid import Index


@dataclass(frozen=True)
class Line:
    view: View
    text: str
    count: int | None = None
    glyph: str = ""
    key: str = ""
    apart: bool = False
    """Starts a section."""


class _Painter(QStyledItemDelegate):
    def __init__(self, views: "ViewList") -> None:
        super().__init__(views)
        self._views = views

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._views.lines[index.row()]
        return QSize(100, (32 if line.glyph else 44) + 14 * line.apart)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        views, colours = self._views, theme.colours()
        line = views.lines[index.row()]
        rect = QRectF(option.rect).adjusted(1, 1 + 14 * line.apart, -1, -1)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        target = line.view == views.drop_target
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if chosen or target or option.state & QStyle.StateFlag.State_MouseOver:
            ringed = target or (chosen and views.hasFocus())
            painter.setPen(QPen(QColor(colours.accent), 1) if ringed else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint if chosen or target else colours.raised))
            painter.drawRoundedRect(rect, 8, 8)
        if line.view.album is None:
            spot = QRectF(rect.left() + 14, rect.center().y() - 9, 18, 18)
            theme.draw_glyph(painter, line.glyph, spot, colours.accent if chosen else colours.faint)
        else:
            self._cover(
                painter, line, line.view.album, QRectF(rect.left() + 6, rect.top() + 4, 34, 34)
            )
        count = "" if line.count is None else number(line.count)
        words, middle = rect.adjusted(48, 0, -10, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setFont(option.font)
        painter.setPen(QColor(colours.faint))
        painter.drawText(words, middle | Qt.AlignmentFlag.AlignRight, count)
        room = int(words.width()) - option.fontMetrics.horizontalAdvance(count) - 8
        painter.setPen(QColor(colours.text))
        name = option.fontMetrics.elidedText(line.text, Qt.TextElideMode.ElideRight, room)
        painter.drawText(words, middle, name)

    def _cover(self, painter: QPainter, line: Line, album: int, rect: QRectF) -> None:
        views, colour = self._views, theme.album_colour(album)
        cover = views.session.tally.covers.get(album)
        pixmap = None if cover is None else views.thumbnails.get(cover, 70)
        painter.setPen(Qt.PenStyle.NoPen)
        if pixmap and cover is not None:
            draw_filling(painter, pixmap, rect, 7, views.focuses.get((album, cover), (0.5, 0.5)))
            rect = QRectF(rect.right() - 12, rect.bottom() - 13, 15, 15)
        painter.setBrush(colour)
        painter.drawRoundedRect(rect, 7, 7)
        font = painter.font()
        font.setPixelSize(10 if pixmap else 15)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor("white"))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, line.key)


class ViewList(QListWidget):
    chosen = Signal(object)
    """The `View` that the owner went to."""
    dropped = Signal(object, object)
    """A `View`, and the rows that were dropped on it."""

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session, self.thumbnails = session, thumbnails
        self.lines: list[Line] = []
        self.drop_target: View | None = None
        self.focuses: dict[tuple[int, int], tuple[float, float]] = {}
        self._marked: View | None = None
        self._covers = session.bridge.lane("cover", awaited=False)
        self.setAccessibleName(self.tr("Views and albums"))
        self.setItemDelegate(_Painter(self))
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.currentRowChanged.connect(self._choose)
        session.changed.connect(self._fill)
        session.learned.connect(self._centre_covers)
        thumbnails.arrived.connect(self.viewport().update)
        self._fill()

    def mark(self, view: View | None) -> None:
        self._marked = view
        kinds = [(line.view.kind, line.view.album) for line in self.lines]
        wanted = (view.kind, view.album) if view else None
        self.blockSignals(True)
        self.setCurrentRow(kinds.index(wanted) if wanted and wanted in kinds else -1)
        self.blockSignals(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        event.setAccepted(isinstance(dragged, DraggedPhotos) and dragged.session is self.session)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        view = self.lines[index.row()].view if index.isValid() else None
        takes = view is not None and view.kind in (Kind.ALBUM, Kind.NO_ALBUM, Kind.NEVER_SHARE)
        self._aim(view if takes else None)
        event.setAccepted(takes)

    def dragLeaveEvent(self, event: object) -> None:
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        view, dragged = self.drop_target, event.mimeData()
        self._aim(None)
        if view and isinstance(dragged, DraggedPhotos):
            self.dropped.emit(view, dragged.rows)
            event.accept()

    def _choose(self, place: int) -> None:
        if place >= 0:
            self.chosen.emit(self.lines[place].view)

    def _aim(self, view: View | None) -> None:
        self.drop_target = view
        self.viewport().update()

    def _fill(self) -> None:
        session = self.session

        def line(kind: Kind, text: str, glyph: str, *, apart: bool = False) -> Line:
            return Line(View(kind), text, session.tally.views.get(View(kind)), glyph, apart=apart)

        lines = [
            line(Kind.ALL, self.tr("All photos"), "all"),
            line(Kind.REVIEW, self.tr("To review"), "review"),
            line(Kind.GROUPS, self.tr("Groups"), "groups"),
        ]
        for place, album in enumerate(session.albums, 1):
            view, key = View(Kind.ALBUM, album.id), str(place) if place < 10 else ""
            lines.append(Line(view, album.name, session.tally.views[view], "", key, place == 1))
        lines.append(line(Kind.NO_ALBUM, self.tr("No album"), "none", apart=True))
        survey, slips = session.library.scanner.survey, tuple(sorted(session.slips))
        skipped = len(survey.skipped) + len(session.table.problems()) + survey.videos
        rare = (
            line(Kind.NEVER_SHARE, self.tr("Never share"), "lock"),
            Line(View(Kind.SLIPS, rows=slips), self.tr("Possible slips"), len(slips), "alert"),
            Line(View(Kind.SKIPPED), self.tr("Skipped"), skipped, "skipped"),
        )
        marked = self._marked.kind if self._marked else None
        lines += [each for each in rare if each.count or each.view.kind is marked]
        if lines == self.lines:
            self.viewport().update()
            return
        self.blockSignals(True)
        while self.count() > len(lines):
            self.takeItem(self.count() - 1)
        self.lines = lines
        while self.count() < len(lines):
            self.addItem(QListWidgetItem())
        for place, each in enumerate(lines):
            self.item(place).setText(f"{each.text} {'' if each.count is None else each.count}")
        self.scheduleDelayedItemsLayout()
        self.mark(self._marked)

    def _centre_covers(self) -> None:
        session, subjects = self.session, self.session.library.subjects
        missing = [each for each in session.tally.covers.items() if each not in self.focuses]
        if not missing or self._covers.pending or not subjects.available:
            return
        if session.scanning.stage or session.scanning.stopped or session.learning:
            return
        (album, cover), sorting = missing[0], session.sorting

        def done(focus: tuple[float, float]) -> None:
            self.focuses[album, cover] = focus
            self.viewport().update()
            self._centre_covers()

        self._covers.run(lambda: subjects.finder(sorting, [album]).focus(cover, album), done)


class Sidebar(QWidget):
    add_folder = Signal()
    close_folder = Signal(str)
    add_album = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session = session
        self._listed: list[tuple[str, bool]] = []
        self._folders = column(gap=0)
        self.views = ViewList(session, thumbnails)
        more = column(
            button(self.tr("New album"), self.add_album.emit, "row", glyph="plus"),
            button(self.tr("Add a folder"), self.add_folder.emit, "row", glyph="folder"),
            gap=0,
        )
        panel("sidebar", column(self._folders, self.views, more, margin=10), self)
        self.setMinimumWidth(190)
        session.scanning.reported.connect(self._list_folders)

    def _list_folders(self) -> None:
        library = self._session.library
        listed = [(f, f in library.scanner.survey.unreachable) for f in library.folders]
        if listed == self._listed:
            return
        self._listed = listed
        empty(self._folders)
        for folder, unplugged in listed:
            name = squeezable(label(readable(os.path.basename(folder) or folder), "heading"))
            name.setToolTip(tip(readable(folder)))
            words = column(name, gap=0)
            if unplugged:
                words.addWidget(label(self.tr("Not connected"), "warning"))
            close = partial(self.close_folder.emit, folder)
            cross = button("", close, "quiet", glyph="close", name=self.tr("Close this folder"))
            self._folders.addWidget(panel("", row(10, words, None, cross, gap=0)))
