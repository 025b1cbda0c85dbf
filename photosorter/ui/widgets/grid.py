"""A grid of whole photos that stays quick at any length. Subclasses say what goes on each tile."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QPoint, QRectF, QStringListModel, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QListView

from photosorter.library.model.table import Rows
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, draw_filling, fitted
from photosorter.ui.translation import readable
from photosorter.ui.widgets import badges, dates, theme
from photosorter.ui.widgets.controls import tip
from photosorter.ui.widgets.justified import GAP, Numbers, Section
from photosorter.ui.widgets.justified_view import Index, JustifiedView
from photosorter.ui.widgets.skimming import Skimming, length_of

RADIUS = 6
# A photo that is narrower or wider than this is shown whole inside a tile that is not.
ASPECTS = 0.5, 4
# Thumbnails have whole pixels, so their shapes differ from their photos' by up to this share.
SAME_SHAPE = 0.04
_ONLY = QItemSelectionModel.SelectionFlag.ClearAndSelect


class _Model(QStringListModel):
    """Qt counts the rows itself: a Python `rowCount` would be called for each, at each layout."""

    def __init__(self, grid: "PhotoGrid") -> None:
        super().__init__()
        self._grid = grid

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole and index.isValid():
            return self._grid.describe(int(self._grid.rows[index.row()]))
        if role == Qt.ItemDataRole.ToolTipRole and index.isValid():
            return tip(self._grid.describe(int(self._grid.rows[index.row()])))
        return None


class PhotoGrid(JustifiedView):
    """Tiles keep the shapes that they were given, whatever is learned later, until `reshape`."""

    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, height: int) -> None:
        super().__init__(_Model(self), height)
        self.session, self.thumbnails = session, thumbnails
        self.rows: Rows = np.zeros(0, np.intp)
        self.placeholder = ""
        """Shown while there are no photos."""
        self._by_keys = False
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.skimming = Skimming(self)
        thumbnails.arrived.connect(self.viewport().update)
        session.changed.connect(self.viewport().update)

    def show_rows(self, rows: Rows, sections: Sequence[Section] = ()) -> None:
        """Replace the photos. The selection goes, but the photo that the owner was at stays put."""
        anchor, down = self.anchor()
        found = [] if anchor is None else np.flatnonzero(rows == self.rows[anchor]).tolist()
        self.selectionModel().clear()
        self._replace(rows, self._shapes(rows), sections)
        self.lay_out(next(iter(found), None), down)

    def insert_rows(self, place: int, rows: Rows, title: str | None = None) -> None:
        """At the end they can have a title. They then start a section, and no photo moves."""
        sections = [
            s._replace(start=s.start + len(rows) * (s.start >= place)) for s in self.sections
        ]
        if title is not None:
            sections.append(Section(place, title, joins=False))
        if place < len(self.rows):
            self.selectionModel().clear()
        shapes = np.insert(self.aspects, place, self._shapes(rows))
        self._replace(np.insert(self.rows, place, rows), shapes, sections)
        self.lay_out()

    def misshapen(self) -> bool:
        """Whether a photo in sight has been read or turned since it got its tile."""
        seen = self.in_sight()
        return bool((self._shapes(self.rows[seen]) != self.aspects[seen]).any())

    def reshape(self) -> None:
        anchor = self.anchor()
        self.aspects = self._shapes(self.rows)
        self.lay_out(*anchor)

    def selected(self) -> Rows:
        chosen = np.zeros(len(self.rows), bool)
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.size())):
            chosen[span.top() : span.bottom() + 1] = True
        return self.rows[chosen]

    def current(self) -> int | None:
        index = self.currentIndex()
        return int(self.rows[index.row()]) if index.isValid() else None

    def go_to(self, row: int) -> None:
        for place in np.flatnonzero(self.rows == row)[:1].tolist():
            self.selectionModel().setCurrentIndex(self.model().index(place, 0), _ONLY)

    def show_current(self) -> None:
        self.scrollTo(self.currentIndex())

    def row_at(self, point: QPoint) -> int | None:
        index = self.indexAt(point)
        return int(self.rows[index.row()]) if index.isValid() else None

    def describe(self, row: int) -> str:
        session = self.session
        name = readable(os.path.basename(session.table.paths[row]))
        marks = badges.spoken(badges.badges_of(session, row))
        liked = self.tr("Favourite") if session.sorting.favourite[row] else ""
        seconds = session.table.durations([row]).item()
        video = self.tr("Video, {length}").format(length=length_of(seconds)) if seconds else ""
        return "\n".join(filter(None, (name, video, dates.taken(session.table, row), marks, liked)))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """The focus ring waits for a key, such as the Tab that led here."""
        self._by_keys = True
        self.viewport().update()
        super().keyReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # One call for all tiles: every return to Python has to win the GIL from the workers.
        area, top = QRectF(event.rect()), self.verticalOffset()
        selection, current = self.selectionModel(), self.currentIndex().row()
        with QPainter(self.viewport()) as painter:
            self._paint_headings(painter, area.translated(0, top))
            for place in self.placed.between(top + area.top(), top + area.bottom()):
                rect = self.tile(place)
                if not rect.adjusted(-GAP, -GAP, GAP, GAP).intersects(area):
                    continue
                chosen = selection.isSelected(self.model().index(place, 0))
                self.paint_tile(painter, int(self.rows[place]), rect)
                if chosen or (place == current and self._by_keys and self.hasFocus()):
                    _outline(painter, rect, chosen)
            if not len(self.rows):
                painter.setPen(QColor(theme.colours().faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(24, 0, -24, 0), flags, self.placeholder
                )

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        self.paint_photo(painter, row, rect)
        badges.draw_all(painter, badges.badges_of(self.session, row), rect.adjusted(5, 5, -5, -5))

    def picture(self, row: int, rect: QRectF) -> QPixmap | None:
        return self.thumbnails.get(row, min(rect.width(), rect.height()) * self.devicePixelRatioF())

    def paint_photo(self, painter: QPainter, row: int, rect: QRectF) -> None:
        skimmed = self.skimming.frame(row, rect)
        pixmap = skimmed[1] if skimmed else self.picture(row, rect)
        whole = fitted(pixmap.width(), pixmap.height(), rect) if pixmap else QRectF()
        if whole.width() * whole.height() > (1 - SAME_SHAPE) * rect.width() * rect.height():
            whole = rect
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours().raised))
            painter.drawRoundedRect(rect, RADIUS, RADIUS)
        if pixmap:
            draw_filling(painter, pixmap, whole, RADIUS)
        elif self.thumbnails.failed(row):
            spot = QRectF(0, 0, 36, 36)
            spot.moveCenter(rect.center())
            theme.draw_glyph(painter, "skipped", spot, theme.colours().faint)
        self.skimming.paint(painter, row, rect)

    def _paint_headings(self, painter: QPainter, area: QRectF) -> None:
        boxes, font = self.placed.headings, QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold)
        font.setPixelSize(14)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(theme.colours().text))
        tops, heights = boxes[:, 1], boxes[:, 3]
        for each in np.flatnonzero((tops < area.bottom()) & (tops + heights > area.top())).tolist():
            rect = QRectF(*boxes[each].tolist()).translated(1, -self.verticalOffset() - 8)
            painter.drawText(rect, Qt.AlignmentFlag.AlignBottom, self.placed.sections[each].title)
        painter.restore()

    def _shapes(self, rows: Rows) -> Numbers:
        return self.session.table.aspects(rows).clip(*ASPECTS)

    def _replace(self, rows: Rows, aspects: Numbers, sections: Sequence[Section]) -> None:
        model, more = self.model(), len(rows) - len(self.rows)
        if more < 0:
            model.removeRows(len(rows), -more)
        if more > 0:
            model.insertRows(model.rowCount(), more)
        self.rows, self.aspects, self.sections = rows, aspects, sections


def _outline(painter: QPainter, rect: QRectF, selected: bool) -> None:
    colours = theme.colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if selected:  # a pale line inside keeps the ring clear of any picture
        painter.setPen(QPen(QColor(colours.page), 3))
        painter.drawRoundedRect(rect.adjusted(2, 2, -2, -2), RADIUS - 1, RADIUS - 1)
    style = Qt.PenStyle.SolidLine if selected else Qt.PenStyle.DotLine
    painter.setPen(QPen(QColor(colours.accent), 3.5 if selected else 1.5, style))
    grow = 0.25 if selected else 1.75
    painter.drawRoundedRect(rect.adjusted(-grow, -grow, grow, grow), RADIUS + 1, RADIUS + 1)


class Strip(PhotoGrid):
    """A few photos on one line, all in sight, and no taller than `height`."""

    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, height: int) -> None:
        super().__init__(session, thumbnails, name, height)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("background: transparent")
        self.laid_out.connect(lambda: self.setFixedHeight(self.placed.height))

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        self.paint_photo(painter, row, rect)  # badges would hide photos this small

    def line_height(self) -> float:
        room = self.viewport().width() - GAP * len(self.aspects)
        return min(max(room / max(float(self.aspects.sum()), 1), 1), super().line_height())
