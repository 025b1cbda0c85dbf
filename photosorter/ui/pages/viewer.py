"""The large view: step through a view's photos, answer for them, and mark subjects."""

import os
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from photosorter.learn.albums.answers import Answer
from photosorter.library.model.table import Rows
from photosorter.ui.pages.answer_bar import AnswerBar
from photosorter.ui.pages.marking import MarkingCanvas
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.translation import readable
from photosorter.ui.widgets import dates, theme
from photosorter.ui.widgets.canvas import WHEEL_NOTCH
from photosorter.ui.widgets.controls import (
    button,
    column,
    combo,
    data_size,
    label,
    number,
    panel,
    row,
    squeezable,
    tip,
)

# While a subject is marked, the canvas takes the arrows for its brush.
STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
BRUSHES = Qt.Key.Key_S, Qt.Key.Key_B


class Viewer(Page):
    closed = Signal()
    why_toggled = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session)
        self._rows: Rows = np.zeros(0, np.intp)
        self._place = 0
        self.canvas, self.answers = MarkingCanvas(session, thumbnails), AnswerBar(session)
        self._name, self._count = squeezable(label(role="heading")), label(role="faint")
        self.details = squeezable(label(role="faint"))
        self.heart = button("", self.toggle_favourite, "quiet", name=self.tr("Favourite (H)"))
        self.zoom = button(
            "", self.canvas.toggle_zoom, "quiet", glyph="zoom", name=self.tr("Zoom (Z)")
        )
        self.mark_button = button(self.tr("Mark subject"), self._toggle_marking, "quiet")
        self.mark_button.setCheckable(True)
        self._whose = combo(self.tr("Album whose subject is marked"), {})
        self._whose.activated.connect(lambda: self.canvas.mark(self._whose.currentData()))
        self._brushes = brushes = QButtonGroup(self)
        for text, subject in ((self.tr("Subject"), True), (self.tr("Background"), False)):
            brush = button(text, partial(setattr, self.canvas, "brushing_subject", subject))
            brush.setCheckable(True)
            brush.setChecked(subject)
            brushes.addButton(brush)
        tools = row(
            squeezable(
                label(
                    self.tr("Brush the subject, then the background: drag, or Shift+arrows."),
                    "faint",
                )
            ),
            *(None, self._whose, *brushes.buttons()),
            button(self.tr("Clear"), partial(self.canvas.save, None), "quiet"),
        )
        self._bars = QStackedWidget()
        self._bars.addWidget(panel("", row(self.answers)))
        self._bars.addWidget(panel("", tools))
        earlier, later = (
            button("", partial(self.step, way), "quiet", glyph=glyph, name=name)
            for way, glyph, name in (
                (-1, "back", self.tr("Previous")),
                (1, "next", self.tr("Next")),
            )
        )
        turns = [
            button("", partial(self.turn, quarters), "quiet", glyph=glyph, name=name)
            for quarters, glyph, name in (
                (-1, "turn-left", self.tr("Turn left (Shift+T)")),
                (1, "turn-right", self.tr("Turn right (T)")),
            )
        ]
        for tool in (self.zoom, *turns, self.heart):
            tool.setIconSize(QSize(20, 20))
        header = row(
            *(button(self.tr("Back"), self.closed.emit, glyph="back"), 12, self._name, None),
            *(self.zoom, *turns, self.heart),
            *(12, self.mark_button),
            button(self.tr("Why?"), self.why_toggled.emit, "quiet"),
            gap=2,
        )
        below = row(self.details, None, earlier, self._count, later, gap=4)
        layout = column(header, self.canvas, below, self._bars, margin=(14, 12, 14, 12))
        layout.setStretch(1, 1)
        panel("page", layout, self)
        self.mark_button.setVisible(session.library.subjects.available)
        self.setFocusProxy(self.canvas)
        self.answers.pressed.connect(self._toggle)
        session.changed.connect(self._describe)
        self.canvas.zoomed.connect(self._show_zoom)

    def open(self, rows: Rows, at: int, album: int | None) -> None:
        self._rows, self.album = rows, album
        self.canvas.zoom_to(1)
        self._place = int(np.flatnonzero(rows == at)[0])
        self.mark_button.setChecked(False)
        self._toggle_marking()
        self.step(0)

    def targets(self) -> list[int]:
        return [] if self.canvas.row is None else [self.canvas.row]

    def step(self, way: int) -> None:
        self._place = place = min(max(self._place + way, 0), len(self._rows) - 1)
        shown = int(self._rows[place])
        near = [p for p in (place + 1, place - 1, place + 2) if 0 <= p < len(self._rows)]
        self.canvas.show_row(shown, self._rows[near].tolist())
        self.canvas.follow()
        self._name.setText(readable(os.path.basename(self.session.table.paths[shown])))
        count = self.tr("{place} of {count}")
        self._count.setText(count.format(place=number(place + 1), count=number(len(self._rows))))
        self._describe()
        self.moved.emit()

    def zoom_by(self, steps: int) -> None:
        self.canvas.zoom_to(self.canvas.zoom * WHEEL_NOTCH ** (2 * steps))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if way := STEPS.get(key):
            self.step(way)
        elif key in BRUSHES and self.canvas.album is not None:
            self._brushes.buttons()[BRUSHES.index(key)].click()
        elif key == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _toggle(self, album: int | None) -> None:
        rows = self.targets()
        if album is not None:
            self.session.edit(lambda editor: editor.toggle(rows, album, like=rows[0]))
        elif self.answers.buttons[None].isChecked():
            self.answer(None)
        else:
            self.session.edit(lambda editor: editor.clear(rows))

    def _describe(self) -> None:
        session, table, shown = self.session, self.session.table, self.canvas.row
        if shown is None:
            return
        answers, albums = session.sorting.answers[shown], session.albums
        chosen = [a.id for a, said in zip(albums, answers, strict=True) if said == Answer.YES]
        self.answers.show_checked([None] if (answers == Answer.NO).all() else chosen)
        liked = session.sorting.favourite[shown]
        self.heart.setIcon(theme.glyph_icon(*(("hearted", theme.HEART) if liked else ("heart",))))
        (width, height), folder = table.size(shown), os.path.dirname(table.paths[shown])
        within = session.library.relative(folder)
        facts = (
            dates.taken(table, shown),
            f"{width} \N{MULTIPLICATION SIGN} {height}" if width else "",
            data_size(table.file(shown).size),
            readable(os.path.basename(folder) if within == "." else within),
        )
        self.details.setText("   ·   ".join(filter(None, facts)))
        self.details.setToolTip(tip(readable(table.paths[shown])))

    def _show_zoom(self) -> None:
        canvas = self.canvas
        zoomed = canvas.zoom > 1 and canvas.full_zoom()
        self.zoom.setText(f"{canvas.zoom / canvas.full_zoom():.0%}" if zoomed else "")

    def _toggle_marking(self) -> None:
        session, shown = self.session, self.canvas.row
        marking = self.mark_button.isChecked() and bool(session.albums) and shown is not None
        self._whose.clear()
        if marking:
            for album in session.albums:
                self._whose.addItem(album.name, album.id)
            likeliest = int(session.sorting.verdicts[shown].argmax())
            self._whose.setCurrentIndex(
                session.sorting.column(self.album) if self.album else likeliest
            )
        self._bars.setCurrentIndex(int(marking))
        self.canvas.mark(self._whose.currentData())
