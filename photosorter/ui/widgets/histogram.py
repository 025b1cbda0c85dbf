"""How sure the app is of every photo for one album, with the cut and the unsure band."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import cuts
from photosorter.library.model.sorting import Sorting
from photosorter.ui.widgets import theme

BINS, PLOT, LINE = 32, 110, 18


class Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts = np.zeros((3, BINS), np.intp)
        """Answered yes, answered no, and not answered."""
        self._cuts, self._album = cuts(0), 1
        self.setAccessibleName(self.tr("How sure each photo is"))
        self.setFixedHeight(PLOT + 2 * LINE + 8)

    def show_album(self, sorting: Sorting, album: int, strictness: float) -> None:
        column, seen = sorting.column(album), sorting.shown & sorting.judged
        bins = np.minimum(sorting.scores[:, column][seen] * BINS, BINS - 1).astype(int)
        yes = sorting.answers[:, column][seen] == Answer.YES
        kinds = np.where(sorting.settled[:, column][seen], ~yes, 2)
        self.counts = np.bincount(kinds * BINS + bins, minlength=3 * BINS).reshape(3, BINS)
        self._cuts, self._album = cuts(strictness), album
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = theme.colours(), self.width()
        inks = theme.album_colour(self._album).lighter(115), QColor(colours.text), QColor("#9a9da4")
        unsure, sure = (cut * width for cut in self._cuts)
        # Logarithmic, so that a single answer shows beside thousands of other photos.
        tops = np.log1p(self.counts.cumsum(axis=0))
        tops *= (PLOT - 6) / max(tops.max(), 1)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(unsure, 0, sure - unsure, PLOT), QColor(colours.tint))
            for kind in (2, 1, 0):
                for place in np.flatnonzero(self.counts[kind]).tolist():
                    height = tops[kind, place]
                    bar = QRectF(place * width / BINS, PLOT - height, width / BINS - 1, height)
                    painter.fillRect(bar, inks[kind])
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawLine(QLineF(sure, 0, sure, PLOT))
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(QColor(colours.faint))
            edges, centre = (0, unsure, sure, width), Qt.AlignmentFlag.AlignCenter
            for place, text in enumerate((self.tr("out"), self.tr("unsure"), self.tr("in"))):
                band = QRectF(edges[place], PLOT, edges[place + 1] - edges[place], LINE)
                painter.drawText(band, centre | Qt.TextFlag.TextDontClip, text)
            x, y = 0.0, PLOT + LINE + 8
            keys = self.tr("Your yes"), self.tr("Your no"), self.tr("Not answered")
            for ink, text in zip(inks, keys, strict=True):
                painter.fillRect(QRectF(x, y + 5, 8, 8), ink)
                painter.drawText(
                    QRectF(x + 12, y, width, LINE), Qt.AlignmentFlag.AlignVCenter, text
                )
                x += 24 + painter.fontMetrics().horizontalAdvance(text)
