"""The grid that takes answers: chips on the photo under the pointer, and dragging."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QListView

from photosorter.learn.albums.answers import Answer
from photosorter.library.model.table import Mask
from photosorter.ui.pages.dragging import DraggedPhotos, start_drag
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Look
from photosorter.ui.widgets.controls import number
from photosorter.ui.widgets.grid import PhotoGrid

CHIP_HEIGHT = 26
MORE = "…"


def _lines(rects: list[QRectF]) -> int:
    return len({rect.top() for rect in rects})


class AnswerGrid(PhotoGrid):
    opened = Signal(int)
    unstacked = Signal(int)
    pointer_left = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, side: int) -> None:
        super().__init__(session, thumbnails, name, side)
        self.belongs: Mask | None = None
        """Photos that have left the view stay in their places, faded."""
        self.stacks: dict[int, list[int]] = {}
        """The other shots of a burst, which lie under its row and share its answers."""
        self.exclusive = False
        """Whether a chip corrects a photo's album, where it would otherwise add a second."""
        self._pointer: QPoint | None = None
        self._pressed: QPoint | None = None
        self._last_chip: Badge | None = None
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def with_stacks(self, rows: list[int]) -> list[int]:
        under = self.stacks.keys() & rows if self.stacks else ()
        return rows + [shot for top in under for shot in self.stacks[top]]

    def chips(self, place: int) -> list[tuple[Badge, QRectF]]:
        """One for each album that fits, and None. A click on the middle must still select."""
        row, sorting = int(self.rows[place]), self.session.sorting
        if self.session.table.problem(row):
            return []
        frame = self.tile(place).adjusted(6, 6, -6, -6)
        answers = sorting.answers[row]
        albums = [
            Badge(album.name, Look.ANSWER if answer == Answer.YES else Look.BUTTON, album.id)
            for album, answer in zip(sorting.albums, answers, strict=True)
        ]
        refused = bool(albums) and (answers == Answer.NO).all()
        chips = [*albums, Badge(self.tr("None"), Look.ANSWER if refused else Look.BUTTON)]
        most_lines = max(2, (frame.height() / 2 + badges.GAP) // (CHIP_HEIGHT + badges.GAP))
        rects = badges.flow(chips, frame, signs=False)
        # Long names are shortened first, and then albums make way for a menu.
        cramped = partial(badges.flow, signs=False, widest=(frame.width() - badges.GAP) / 2)
        if _lines(rects) > most_lines:
            rects = cramped(chips, frame)
        while _lines(rects) > most_lines and albums:
            albums.pop()
            chips = [*albums, Badge(MORE, Look.BUTTON), chips[-1]]
            rects = cramped(chips, frame)
        placed = []
        for chip, rect in zip(chips, rects, strict=True):
            line = [other for other in rects if other.top() == rect.top()]
            spare = (frame.right() - line[-1].right()) / len(line)
            lines_below = (rects[-1].top() - rect.top()) / (badges.HEIGHT + badges.GAP)
            top = frame.bottom() - CHIP_HEIGHT - lines_below * (CHIP_HEIGHT + badges.GAP)
            left = rect.left() + spare * line.index(rect)
            placed.append((chip, QRectF(left, top, rect.width() + spare, CHIP_HEIGHT)))
        return placed

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        left = self.belongs is not None and not self.belongs[row]
        painter.setOpacity(0.3 if left else 1)
        self.paint_photo(painter, row, rect)
        painter.setOpacity(1)
        shown = badges.badges_of(self.session, row)
        if row in self.stacks:
            shown.insert(0, self._stack_badge(row))
        badges.draw_all(painter, shown, rect.adjusted(6, 6, -6, -6))
        if self._pointer is not None and rect.contains(self._pointer):
            for chip, place in self.chips(self.indexAt(self._pointer).row()):
                badges.draw(painter, chip, place, signs=False)
                if place.contains(self._pointer):
                    painter.setPen(QPen(QColor("#1f2023"), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(place, 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, plain = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        self._last_chip = chip = self._chip_at(point) if plain else None
        self._pressed, row = None, self.row_at(point)
        if row is not None and chip:
            self.setFocus()
            self._answer(row, chip, point)
        elif plain and row is not None and self._on_stack_badge(row, point):
            self.unstacked.emit(row)
        elif plain and not event.modifiers() and self._is_selected(point):
            self._pressed = point  # it may become a drag of the whole selection
        else:
            self._pressed = point if plain and row is not None else None
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed is not None and event.buttons() & Qt.MouseButton.LeftButton:
            if (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
                row, self._pressed = self.row_at(self._pressed), None
                self._point_at(None)
                if row is not None:
                    rows = self.selected().tolist()
                    dragged = DraggedPhotos(self.session, self.with_stacks(rows), rows)
                    start_drag(self, dragged, self.thumbnails.get(row, 96))
        elif not event.buttons():
            self._point_at(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and not event.modifiers():
            if (row := self.row_at(pressed)) is not None:
                self.go_to(row)
        elif not self._last_chip:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        chip, row = self._chip_at(point), self.row_at(point)
        if chip and not (self._last_chip and chip.text == self._last_chip.text):
            self.mousePressEvent(event)
        elif not chip and row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()  # the chips stay with the pointer, so the pixels cannot be reused

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
            self.pointer_left.emit()
        if isinstance(event, QHelpEvent):  # from lower on a photo, a tool tip would hide its chips
            tile = self.tile(self.indexAt(event.pos()).row())
            if event.pos().y() > tile.top() + tile.height() / 4:
                return True
        return super().viewportEvent(event)

    def _point_at(self, point: QPoint | None) -> None:
        for each in (self._pointer, point):
            if each is not None:
                self.viewport().update(self.visualRect(self.indexAt(each)))
        self._pointer = point
        on_chip = point is not None and self._chip_at(point)
        shape = Qt.CursorShape.PointingHandCursor if on_chip else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)

    def _is_selected(self, point: QPoint) -> bool:
        return self.selectionModel().isSelected(self.indexAt(point))

    def _chip_at(self, point: QPoint) -> Badge | None:
        index = self.indexAt(point)
        chips = self.chips(index.row()) if index.isValid() else []
        return next((chip for chip, rect in chips if rect.contains(point)), None)

    def _stack_badge(self, row: int) -> Badge:
        return Badge(number(len(self.stacks[row]) + 1), Look.NOTE, glyph="stack")

    def _on_stack_badge(self, row: int, point: QPoint) -> bool:
        frame = self.tile(self.indexAt(point).row()).adjusted(6, 6, -6, -6)
        return row in self.stacks and badges.flow([self._stack_badge(row)], frame)[0].contains(
            point
        )

    def _answer(self, row: int, chip: Badge, point: QPoint) -> None:
        album, was_on = chip.album, chip.look is Look.ANSWER
        rows = self.with_stacks(self.selected().tolist() if self._is_selected(point) else [row])
        if album is not None and self.exclusive and not was_on:
            self.session.edit(lambda editor: editor.choose(rows, album))
        elif album is not None:
            self.session.edit(lambda editor: editor.toggle(rows, album, like=row))
        elif chip.text == MORE:
            if not self._is_selected(point):
                self.go_to(row)
            self.customContextMenuRequested.emit(point)
        else:
            self.session.edit(lambda editor: (editor.clear if was_on else editor.in_none)(rows))
