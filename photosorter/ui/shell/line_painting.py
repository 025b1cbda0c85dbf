"""The look that the lines of the sidebar's lists share."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from photosorter.ui.widgets import theme


def paint_ground(
    painter: QPainter, rect: QRectF, *, chosen: bool, ringed: bool, pointed: bool
) -> None:
    colours = theme.colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(colours.accent), 1) if ringed else Qt.PenStyle.NoPen)
    painter.setBrush(
        QColor(colours.tint if chosen else colours.raised if pointed else "transparent")
    )
    painter.drawRoundedRect(rect, 8, 8)


def paint_words(painter: QPainter, rect: QRectF, name: str, end: str, ink: QColor) -> None:
    """The name is shortened to leave room for a count, or a note, at the `end`."""
    rect, middle = rect.adjusted(0, 0, -10, 0), Qt.AlignmentFlag.AlignVCenter
    metrics = painter.fontMetrics()
    painter.setPen(QColor(theme.colours().faint))
    painter.drawText(rect, middle | Qt.AlignmentFlag.AlignRight, end)
    room = int(rect.width()) - metrics.horizontalAdvance(end) - 8
    painter.setPen(ink)
    painter.drawText(rect, middle, metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
