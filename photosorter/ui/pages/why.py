"""The Why panel: an album's scores and its cut, and the examples behind a photo's guess."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QListView, QWidget

from photosorter.learn.albums.guess import cuts
from photosorter.ui.pages.answer_grid import AnswerGrid
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets.controls import (
    button,
    column,
    label,
    panel,
    photos,
    row,
    slider,
    squeezable,
)
from photosorter.ui.widgets.histogram import Histogram
from photosorter.ui.widgets.keys import NumberKeys

NEAREST, STEPS = 4, 20


class Why(QWidget):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session, self._lane = session, session.bridge.lane("why")
        self._row: int | None = None
        self._album: int | None = None
        self._viewed_album: int | None = None
        self._title, self.count = squeezable(label(role="heading")), label(role="faint")
        self.histogram = Histogram()
        self.slider = slider(self.tr("From looser to stricter"), -STEPS, STEPS, 0)
        self.slider.setTracking(False)
        self.reset = button(self.tr("Reset"), partial(self.slider.setValue, 0), "quiet")
        self.particular = QCheckBox(self.tr("One particular pet"))
        self.particular.setToolTip(self.tr("This animal only, and not others of its kind."))
        self._about_album = panel(
            "",
            column(
                row(self._title, None, self.count),
                self.histogram,
                row(
                    label(self.tr("Looser"), "faint"),
                    self.slider,
                    label(self.tr("Stricter"), "faint"),
                ),
                row(self.particular, None, self.reset),
            ),
        )
        self.examples = AnswerGrid(session, thumbnails, self.tr("Nearest examples"), 108)
        self.examples.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.examples.exclusive = True
        keys = NumberKeys(self)
        keys.pressed.connect(self._correct)
        self.examples.installEventFilter(keys)
        layout = column(
            self._about_album,
            label(self.tr("Your answers most like this photo"), "heading", wrap=True),
            self.examples,
            margin=(14, 18, 8, 8),
            gap=10,
        )
        panel("side", layout, self)
        self.setFixedWidth(310)
        self.slider.sliderMoved.connect(self._preview)
        self.slider.valueChanged.connect(lambda value: self._set(strictness=value / STEPS))
        self.particular.clicked.connect(lambda on: self._set(particular=on))
        session.changed.connect(self._show_album)
        session.learned.connect(self._find_examples)

    def follow(self, shown: int | None, album: int | None) -> None:
        if (shown, album) != (self._row, self._viewed_album):
            self._row, self._viewed_album = shown, album
            self._show_album()
            self._find_examples()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_album()
        self._find_examples()

    def _show_album(self) -> None:
        session, sorting = self._session, self._session.sorting
        if not self.isVisible() or self.slider.isSliderDown():
            return
        album = session.album(self._viewed_album)
        if album is None and session.albums:
            at = self._row  # an answer counts before any score
            order = [0] if at is None else np.lexsort((sorting.scores[at], sorting.verdicts[at]))
            album = session.albums[order[-1]]
        self._about_album.setVisible(album is not None)
        if album:
            self._album = album.id
            self._title.setText(self.tr("Why “{album}”?").format(album=album.name))
            self.particular.setChecked(album.particular)
            self.slider.blockSignals(True)
            self.slider.setValue(round(album.strictness * STEPS))
            self.slider.blockSignals(False)
            self._preview(self.slider.value())

    def _preview(self, value: int) -> None:
        sorting, album = self._session.sorting, self._album
        if album is None:
            return
        self.histogram.show_album(sorting, album, value / STEPS)
        self.count.setText(photos(sorting.count_at(album, cuts(value / STEPS)[1])))
        self.reset.setEnabled(value != 0)

    def _set(self, **change: Any) -> None:
        if (album := self._album) is not None:
            self._session.edit(lambda e: e.change_album(album, partial(replace, **change)))

    def _correct(self, digit: int) -> None:
        shown, albums = self.examples.current(), self._session.albums
        if shown is not None and digit == 0:
            self._session.edit(lambda editor: editor.in_none([shown]))
        elif shown is not None and digit <= len(albums):
            self._session.edit(lambda editor: editor.choose([shown], albums[digit - 1].id))

    def _find_examples(self) -> None:
        session, shown = self._session, self._row
        if not self.isVisible() or self.examples.underMouse():
            return
        if shown is None:
            self.examples.placeholder = self.tr("Select a photo to see what its guess rests on.")
            self._lane.cancel()
            self.examples.show_rows(np.zeros(0, np.intp))
            return
        answered = session.sorting.answered

        def show(rows: list[int]) -> None:
            self.examples.placeholder = (
                self.tr("None yet. So far it goes by what Photo Sorter knew from the start.")
                if any(map(session.fills_itself, session.albums))
                else self.tr("There are no answers to compare it with yet.")
            )
            self.examples.show_rows(np.array([r for r in rows if r < len(answered)], np.intp))

        nearest = session.library.likeness.nearest_examples
        self._lane.latest(partial(nearest, shown, answered, NEAREST), show)
