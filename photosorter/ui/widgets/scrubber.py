"""The timeline's scroll bar: it shows the years, and names the month that it would go to."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import label
from photosorter.ui.widgets.justified_view import JustifiedView

# Of the handle and a year's label, and the room that both need at either end.
HANDLE, YEAR, END = 28, 16, 16
LINGER_MS = 900


class Scrubber(QScrollBar):
    def __init__(self, view: JustifiedView) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._view = view
        self._grip = 0.0
        """How far from its middle the handle was taken."""
        self.setObjectName("scrubber")
        self.setAccessibleName(self.tr("Timeline"))
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.bubble = label(role="bubble")
        self.bubble.setParent(view)
        self.bubble.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.bubble.hide()
        self._linger = QTimer(self, singleShot=True, interval=LINGER_MS)
        self._linger.timeout.connect(self.bubble.hide)
        self.actionTriggered.connect(self._name_position)
        view.laid_out.connect(self.update)

    def years(self) -> dict[int, QRectF]:
        """Where each year is written: as near its start as there is room, and within its span."""
        starts = {
            year: self._y_of(min(top, self.maximum())) for year, top in self._starts().items()
        }
        written, free = {}, 0.0
        for (year, start), end in zip(
            starts.items(), [*starts.values(), self.height() - END][1:], strict=True
        ):
            if (y := max(start, free)) <= end:
                written[year], free = QRectF(0, y - YEAR / 2, self.width() - 14, YEAR), y + YEAR
        return written

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, x = theme.colours(), self.width() - 7
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.page))
            if not self.maximum():
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(QColor(colours.faint))
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            for year, rect in self.years().items():
                painter.drawText(rect, flags, str(year))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.line))
            tops = self._view.placed.headings[1:, 1].clip(max=self.maximum()).tolist()
            for y in {round(self._y_of(top) / 6) * 6 for top in tops}:
                painter.drawEllipse(QPointF(x, y), 1.5, 1.5)
            painter.setBrush(QColor(colours.accent))
            middle = self._y_of(self.value())
            painter.drawRoundedRect(QRectF(x - 3, middle - HANDLE / 2, 6, HANDLE), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        away = point.y() - self._y_of(self.value())
        year = next((y for y, rect in self.years().items() if rect.contains(point)), None)
        self._grip = away if abs(away) <= HANDLE / 2 and year is None else 0
        self.mouseMoveEvent(event)
        if year is not None and event.button() == Qt.MouseButton.LeftButton:
            self.setValue(self._starts()[year])
            self._name(self.value())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().y() - self._grip - END) / max(self.height() - 2 * END, 1)
        value = round(min(max(share, 0), 1) * self.maximum())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.setValue(value)
        self._linger.stop()
        self._name(value)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = 0

    def leaveEvent(self, event: QEvent) -> None:
        self.bubble.hide()

    def _starts(self) -> dict[int, int]:
        """How far down the timeline each year begins."""
        placed, starts = self._view.placed, dict[int, int]()
        for section, top in zip(placed.sections, placed.headings[:, 1].tolist(), strict=True):
            if section.year is not None:
                starts.setdefault(section.year, int(top))
        return starts

    def _y_of(self, value: float) -> float:
        return END + value / max(self.maximum(), 1) * (self.height() - 2 * END)

    def _name_position(self) -> None:
        """In a long month the heading is out of sight, so the wheel names the month too."""
        self._name(self.sliderPosition())
        self._linger.start()

    def _name(self, value: int) -> None:
        section, bubble = self._view.placed.section_at(value), self.bubble
        bubble.setVisible(bool(section and self.maximum()))
        if section:
            bubble.setText(section.title)
            bubble.adjustSize()
            right = self._view.viewport().geometry().right()
            bubble.move(right - bubble.width(), round(self._y_of(value)) - bubble.height() // 2)
            bubble.raise_()
