"""The grid that takes answers: chips on the photo under the pointer, and dragging."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QListView, QToolTip

from photosorter.learn.albums.answers import Answer
from photosorter.library.model.table import Mask
from photosorter.ui.pages.dragging import DraggedPhotos, start_drag
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.controls import number, tip
from photosorter.ui.widgets.grid import PhotoGrid

CHIP_HEIGHT, INSET = 24, 5
# Chips cover at most this share of a photo's height, and so do badges, beyond their first line.
MOST_COVERED = 1 / 3
# In lines that are set lower than this, badges keep only their signs and their albums' numbers.
SMALL = 105
RESTED_MS = 5000
MORE = "…"


def _inside(tile: QRectF) -> QRectF:
    return tile.adjusted(INSET, INSET, -INSET, -INSET)


def _heart(tile: QRectF) -> QRectF:
    frame, side = _inside(tile), badges.HEIGHT
    return QRectF(frame.right() - side, frame.top(), side, side)


def _as_sign(badge: Badge, key: str = "") -> Badge:
    if badge.brief is not None or (badge.album is None and badge.tone is Tone.ANSWER):
        return badge
    return replace(badge, brief=key + "?" * (badge.tone is Tone.UNSURE))


def _fit(chips: list[Badge], frame: QRectF) -> tuple[list[Badge], list[QRectF]]:
    """None becomes a sign first, then names are cut, give way to keys, and at last to a menu."""
    most_lines = max(1, frame.height() * MOST_COVERED // CHIP_HEIGHT)
    *albums, none = chips
    shortened = [replace(c, brief=f"{c.text[:7]}…") if len(c.text) > 9 else c for c in albums]
    keyed = [replace(chip, brief=str(key)) for key, chip in enumerate(albums[:9], 1)]
    none, more = replace(none, brief="", glyph="none"), Badge(MORE, Tone.BUTTON)
    ways = [(chips, 1.0), ([*albums, none], 1.0), (chips, most_lines)]
    ways += [([*some, none], most_lines) for some in (shortened, keyed) if len(some) == len(albums)]
    ways += [([*keyed[:count], more, none], most_lines) for count in range(len(keyed), -1, -1)]
    for way, lines in ways:
        rects = badges.flow(way, frame, signs=False)
        if len({rect.top() for rect in rects}) <= lines:
            return way, rects
    return [], []


class AnswerGrid(PhotoGrid):
    opened = Signal(int)
    unstacked = Signal(int)
    pointer_left = Signal()
    """Or has lain still for so long that nobody is aiming it."""

    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, height: int) -> None:
        super().__init__(session, thumbnails, name, height)
        self.album: int | None = None
        """The album that all of the photos are in, so that none needs to say so."""
        self.belongs: Mask | None = None
        """Photos that have left the view stay in their places, faded."""
        self.stacks: dict[int, list[int]] = {}
        """The other shots of a burst, which lie under its row and share its answers."""
        self.exclusive = False
        """Whether a chip corrects a photo's album, where it would otherwise add a second."""
        self._pointer: QPoint | None = None
        self._pressed: QPoint | None = None
        self._last_chip: Badge | None = None
        self._on_control = False
        self._aiming = QTimer(self, singleShot=True, interval=RESTED_MS)
        self._aiming.timeout.connect(self.pointer_left)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def pointed_at(self) -> bool:
        """Whether a click may be on its way, so that no photo must move."""
        if QApplication.mouseButtons() or QApplication.activePopupWidget():
            return True
        point = self._pointer
        return point is not None and (self._aiming.isActive() or self._is_control(point))

    def with_stacks(self, rows: list[int]) -> list[int]:
        under = self.stacks.keys() & rows if self.stacks else ()
        return rows + [shot for top in under for shot in self.stacks[top]]

    def chips(self, place: int) -> list[tuple[Badge, QRectF]]:
        """One for each album that fits, and None. A click on the middle must still select."""
        row, sorting = int(self.rows[place]), self.session.sorting
        if self.session.table.problem(row):
            return []
        frame = _inside(self.tile(place))
        answers = sorting.answers[row]
        chips = [
            Badge(album.name, Tone.ANSWER if answer == Answer.YES else Tone.BUTTON, album.id)
            for album, answer in zip(sorting.albums, answers, strict=True)
        ]
        refused = bool(chips) and (answers == Answer.NO).all()
        chips.append(Badge(self.tr("None"), Tone.ANSWER if refused else Tone.BUTTON))
        chips, rects = _fit(chips, frame)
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
        pointer = self._pointer if self._pointer and rect.contains(self._pointer) else None
        frame, liked = _inside(rect), bool(self.session.sorting.favourite[row])
        if liked or pointer:
            badges.draw_heart(painter, _heart(rect), full=liked)
            frame.setRight(_heart(rect).left() - badges.GAP)
        frame.setHeight(max(frame.height() * MOST_COVERED, badges.HEIGHT))
        shown = self.badges(row)
        if self.line_height() < SMALL or frame.width() < SMALL * 2 / 3:
            keys = {album.id: str(key) for key, album in enumerate(self.session.albums[:9], 1)}
            shown = [_as_sign(badge, keys.get(badge.album or 0, "")) for badge in shown]
        badges.draw_all(painter, shown, frame)
        if pointer:
            for chip, place in self.chips(self.indexAt(pointer).row()):
                badges.draw(painter, chip, place, signs=False)
                if place.contains(pointer):
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(QPen(QColor("#1f2023"), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(place, 6, 6)

    def badges(self, row: int) -> list[Badge]:
        """Without what goes without saying: the open album's name, and the album around another."""
        every, inside = badges.badges_of(self.session, row), self.session.sorting.inside
        sure = {each.album for each in every if each.tone is not Tone.UNSURE}
        around = {inside.get(album) for album in (*sure, self.album) if album} - {None, self.album}
        shown = [self._stack_badge(row)] if row in self.stacks else []
        for badge in every:
            if badge.album is None or badge.album not in (self.album, *around):
                shown.append(badge)
            elif badge.album == self.album and badge.tone is not Tone.GUESS:
                shown.insert(row in self.stacks, _as_sign(badge))
        return shown

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, plain = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        self._last_chip = chip = self._chip_at(point) if plain else None
        self._pressed, row = None, self.row_at(point)
        self._on_control = plain and self._is_control(point)
        self._aiming.start()
        if row is not None and chip:
            self.setFocus()
            self._answer(row, chip, point)
        elif row is not None and self._on_control:
            rows, liked = self._meant(row, point), bool(self.session.sorting.favourite[row])
            self.session.edit(lambda editor: editor.favourite(rows, not liked))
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
        elif not self._on_control:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        chip, row = self._chip_at(point), self.row_at(point)
        if chip and not (self._last_chip and chip.text == self._last_chip.text):
            self.mousePressEvent(event)
        elif chip or self._on_heart(point):
            return
        elif row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
            self.pointer_left.emit()
        if isinstance(event, QHelpEvent):  # from lower on a photo, a tool tip would hide its chips
            tile, chip = self.tile(self.indexAt(event.pos()).row()), self._chip_at(event.pos())
            if chip and chip.brief is not None:
                QToolTip.showText(event.globalPos(), tip(chip.text), self)
            if event.pos().y() > tile.top() + tile.height() / 4:
                return True
        return super().viewportEvent(event)

    def _point_at(self, point: QPoint | None) -> None:
        for each in (self._pointer, point):
            if each is not None:
                self.viewport().update(self.visualRect(self.indexAt(each)))
        self._pointer = point
        (self._aiming.stop if point is None else self._aiming.start)()
        on_chip = point is not None and self._is_control(point)
        shape = Qt.CursorShape.PointingHandCursor if on_chip else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)

    def _is_selected(self, point: QPoint) -> bool:
        return self.selectionModel().isSelected(self.indexAt(point))

    def _chip_at(self, point: QPoint) -> Badge | None:
        index = self.indexAt(point)
        chips = self.chips(index.row()) if index.isValid() else []
        return next((chip for chip, rect in chips if rect.contains(point)), None)

    def _is_control(self, point: QPoint) -> bool:
        return bool(self._chip_at(point)) or self._on_heart(point)

    def _on_heart(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        return index.isValid() and _heart(self.tile(index.row())).contains(point)

    def _meant(self, row: int, point: QPoint) -> list[int]:
        """A control on a selected photo is for the whole selection."""
        return self.selected().tolist() if self._is_selected(point) else [row]

    def _stack_badge(self, row: int) -> Badge:
        count = number(len(self.stacks[row]) + 1)
        return Badge(count, Tone.NOTE, glyph="stack", brief=count)

    def _on_stack_badge(self, row: int, point: QPoint) -> bool:
        frame = _inside(self.tile(self.indexAt(point).row()))
        return row in self.stacks and badges.flow([self._stack_badge(row)], frame)[0].contains(
            point
        )

    def _answer(self, row: int, chip: Badge, point: QPoint) -> None:
        album, was_on = chip.album, chip.tone is Tone.ANSWER
        rows = self.with_stacks(self._meant(row, point))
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
