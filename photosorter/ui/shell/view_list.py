"""The list of views and albums. Photos can be dropped on it, and albums on each other."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QMimeData, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from photosorter.library.model.sorting import Sorting
from photosorter.library.model.views import Kind, View
from photosorter.store.records import TOP, Album
from photosorter.ui.pages.dragging import OURS, DraggedPhotos
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, draw_filling
from photosorter.ui.shell.line_painting import paint_ground, paint_words
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import number
from photosorter.ui.widgets.justified_view import Index

INDENT, APART = 18, 10


@dataclass(frozen=True)
class Line:
    view: View
    text: str
    count: int | None = None
    glyph: str = ""
    key: str = ""
    apart: bool = False
    """Starts a section."""
    depth: int = 0
    """How many albums it is inside."""

    @property
    def height(self) -> int:
        return (30 if self.glyph else 42) + APART * self.apart


class DraggedAlbum(QMimeData):
    def __init__(self, album: int) -> None:
        super().__init__()
        self.album = album
        self.setData(OURS, b"")


def nested(
    sorting: Sorting, around: int | None = None, depth: int = 0
) -> Iterator[tuple[Album, int]]:
    """The albums inside one, or all, each followed by those inside it, with their depths."""
    for album in sorting.albums:
        if sorting.inside.get(album.id) == around:
            yield album, depth
            yield from nested(sorting, album.id, depth + 1)


def may_hold(sorting: Sorting, album: int) -> list[Album]:
    """The albums that one can be moved into: not itself, nor any that is inside it."""
    barred = {album, *(each.id for each, _ in nested(sorting, album))}
    return [each for each, _ in nested(sorting) if each.id not in barred]


class _Painter(QStyledItemDelegate):
    def __init__(self, views: "ViewList") -> None:
        super().__init__(views)
        self._views = views

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._views.lines[index.row()].height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        views, colours = self._views, theme.colours()
        line = views.lines[index.row()]
        rect = QRectF(option.rect).adjusted(1, 1 + APART * line.apart, -1, -1)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        target = line.view == views.drop_target
        paint_ground(
            painter,
            rect,
            chosen=chosen or target,
            ringed=target or (chosen and views.hasFocus()),
            pointed=bool(option.state & QStyle.StateFlag.State_MouseOver),
        )
        rect.adjust(INDENT * line.depth, 0, 0, 0)
        if line.view.album is None:
            spot = QRectF(rect.left() + 14, rect.center().y() - 9, 18, 18)
            theme.draw_glyph(painter, line.glyph, spot, colours.accent if chosen else colours.faint)
        else:
            self._cover(
                painter, line, line.view.album, QRectF(rect.left() + 6, rect.top() + 3, 34, 34)
            )
        count = "" if line.count is None else number(line.count)
        painter.setFont(option.font)
        paint_words(painter, rect.adjusted(48, 0, 0, 0), line.text, count, QColor(colours.text))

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
    album_moved = Signal(int, int)
    """An album, and the one that it is now inside, or `TOP`."""

    def __init__(self, session: Session, thumbnails: Thumbnails, contents: Contents) -> None:
        super().__init__()
        self.session, self.thumbnails, self._contents = session, thumbnails, contents
        self._pressed: tuple[QPoint, int] | None = None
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
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.currentRowChanged.connect(self._choose)
        session.changed.connect(self._fill)
        contents.changed.connect(self._fill)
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

    def sizeHint(self) -> QSize:
        return QSize(100, sum(line.height for line in self.lines) + 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        view = self._view_at(point)
        self._pressed = (point, view.album) if view and view.album else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._pressed and event.buttons() & Qt.MouseButton.LeftButton):
            super().mouseMoveEvent(event)
            return
        start, album = self._pressed
        if (
            event.position().toPoint() - start
        ).manhattanLength() > QApplication.startDragDistance():
            self._pressed, drag = None, QDrag(self)
            drag.setMimeData(DraggedAlbum(album))
            drag.setPixmap(self.viewport().grab(self.visualRect(self.indexAt(start))))
            drag.setHotSpot(QPoint(-8, -8))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        ours = isinstance(dragged, DraggedPhotos) and dragged.session is self.session
        event.setAccepted(ours or isinstance(dragged, DraggedAlbum))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        view, dragged = self._view_at(event.position().toPoint()), event.mimeData()
        if view and isinstance(dragged, DraggedAlbum):
            sorting = self.session.sorting
            takes = view.album in [each.id for each in may_hold(sorting, dragged.album)]
            takes |= view.kind is Kind.ALL and dragged.album in sorting.inside
        else:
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
        elif view and isinstance(dragged, DraggedAlbum):
            self.album_moved.emit(dragged.album, view.album or TOP)
            event.accept()

    def _view_at(self, point: QPoint) -> View | None:
        index = self.indexAt(point)
        return self.lines[index.row()].view if index.isValid() else None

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
        for place, (album, depth) in enumerate(nested(session.sorting)):
            view, key = View(Kind.ALBUM, album.id), session.sorting.column(album.id) + 1
            cap, count = str(key) if key < 10 else "", session.tally.views[view]
            lines.append(Line(view, album.name, count, "", cap, place == 0, depth))
        lines.append(line(Kind.NO_ALBUM, self.tr("No album"), "none", apart=True))
        survey, slips = session.library.scanner.survey, tuple(sorted(session.slips))
        skipped = len(survey.skipped) + len(session.table.problems())
        new = self._contents.new
        rare = (
            Line(View(Kind.NEW, rows=new), self.tr("New"), len(new), "new"),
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
        self.updateGeometry()
        self.mark(self._marked)

    def _centre_covers(self) -> None:
        session, subjects = self.session, self.session.library.subjects
        missing = [each for each in session.tally.covers.items() if each not in self.focuses]
        if not missing or self._covers.pending or not subjects.available:
            return
        if session.scanning.phase or session.scanning.stopped or session.learning:
            return
        (album, cover), sorting = missing[0], session.sorting

        def done(focus: tuple[float, float]) -> None:
            self.focuses[album, cover] = focus
            self.viewport().update()
            self._centre_covers()

        self._covers.run(lambda: subjects.cover_focus(sorting, cover, album), done)
