"""Review: one photo at a time, the one whose answer teaches most, and one key an answer."""

from collections import deque
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent

from photosorter.library.model import views
from photosorter.library.model.views import Kind, View
from photosorter.ui.pages.answer_bar import AnswerBar, key_icon
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets.canvas import Canvas
from photosorter.ui.widgets.controls import button, column, label, number, panel, row, squeezable

# Questions are chosen a little ahead, so that the next photo is decoded before it is wanted.
AHEAD = 3
# The albums have settled when this many answers together moved at most this share of them.
STILL_ANSWERS, STILL_SHARE = 6, 0.01


class Review(Page):
    exported = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session)
        self._lane = session.bridge.lane("ask")
        self._coming: list[int] = []
        self._seen: list[int] = []
        self._returning: list[int] = []
        self._picked: set[int] | None = None
        """The albums ticked so far, while the owner names several."""
        self._before: deque[views.Membership] = deque(maxlen=STILL_ANSWERS)
        self._still = False
        self.status = squeezable(label(role="faint"))
        self.both = button("", self._both, "answer", name=self.tr("In more than one album"))
        self.both.setIcon(key_icon("B"))
        self.canvas, self.answers = Canvas(session, thumbnails), AnswerBar(session, self.both)
        self._back = button(self.tr("Back"), self.back, "quiet", glyph="back")
        self._skip = button(self.tr("Skip"), self._advance, "quiet", glyph="next")
        self._skip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        header = row(
            *(label(self.tr("Which album?"), "title"), 6, self.status, None),
            button(self.tr("Export…"), self.exported.emit, "primary"),
        )
        bar = row(self._back, self.answers, self._skip)
        panel("page", column(header, self.canvas, bar, margin=(18, 14, 16, 14), gap=12), self)
        self.setFocusProxy(self.canvas)
        self.answers.pressed.connect(self.answer)
        session.learned.connect(self._caught_up)
        session.changed.connect(self._describe)

    def targets(self) -> list[int]:
        return [] if self.canvas.row is None else [self.canvas.row]

    def answer(self, album: int | None, also: bool = False) -> None:
        if album is not None and (also or self._picked is not None):
            self._picked = (self._picked or set()) ^ {album}
            self._describe()
        else:
            self._give(() if album is None else (album,))

    def back(self) -> None:
        if self._seen:
            self._returning += self.targets()
            self._show(self._seen.pop())

    def showEvent(self, event: QShowEvent) -> None:
        self._caught_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # what was skipped may be asked again on the next visit
            self._coming, self._seen, self._returning = [], [], []
            self._lane.cancel()
            self._show(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        action = {
            keys.Key_Left: self.back,
            keys.Key_Right: self._advance,
            keys.Key_S: self._advance,
            keys.Key_B: self._both,
        }.get(keys(event.key()))
        if action:
            action()
        else:
            super().keyPressEvent(event)

    def _both(self) -> None:
        albums = tuple(album.id for album in self.session.albums)
        if self._picked:
            self._give(tuple(self._picked))
        elif len(albums) == 2:
            self._give(albums)
        else:
            self._picked = set() if self._picked is None else None
            self._describe()

    def _give(self, albums: tuple[int, ...]) -> None:
        if rows := self.targets():
            self._before.append(views.Membership.of(self.session.sorting))
            self.session.edit(lambda e: e.choose(rows, *albums) if albums else e.in_none(rows))
            self._advance()
        self._describe()

    def _advance(self) -> None:
        self._seen += self.targets()
        waiting = self._returning or self._coming
        self._show(waiting.pop(-1 if self._returning else 0) if waiting else None)
        if len(self._coming) < AHEAD - 1:
            self._ask()

    def _show(self, shown: int | None) -> None:
        self._picked = None
        self.canvas.show_row(shown, [*self._coming[:2], *self._seen[-1:]])
        self._describe()
        self.moved.emit()

    def _caught_up(self) -> None:
        if not self.isVisible():
            return
        session = self.session
        if len(self._before) == STILL_ANSWERS:
            sorted_ = sum(n for view, n in session.tally.views.items() if view.kind is Kind.ALBUM)
            self._still = 0 < sorted_ >= views.moved(self._before[0], session.sorting) / STILL_SHARE
        self._ask()

    def _ask(self) -> None:
        passed = [*self._seen, *self._returning, *self.targets()]
        ask = partial(self.session.library.learner.questions, self.session.albums, AHEAD, passed)
        self._lane.latest(ask, self._asked)
        self._describe()

    def _asked(self, rows: list[int]) -> None:
        known, taken = len(self.session.sorting.shown), {*self._seen, *self.targets()}
        self._coming = [each for each in rows if each < known and each not in taken]
        if self.canvas.row is None:
            self._show(self._coming.pop(0) if self._coming else None)
        else:
            self.canvas.show_row(self.canvas.row, [*self._coming[:2], *self._seen[-1:]])

    def _describe(self) -> None:
        session, shown = self.session, self.canvas.row
        unsure = session.tally.views[View(Kind.REVIEW)]
        if self._picked is not None:
            status = self.tr("Choose every album that it belongs in, then Done.")
        elif self._still:
            status = self.tr("More answers have stopped changing the albums. You can export now.")
        elif unsure:
            status = self.tr("{count} unsure").format(count=number(unsure))
        elif any(session.sorting.guessing(album.id) for album in session.albums):
            status = self.tr("Nothing is unsure. These answers only double-check.")
        else:
            status = self.tr("A few answers are enough to start the albums.")
        self.status.setText(status)
        several = self.tr("Both") if len(session.albums) == 2 else self.tr("Several")
        self.both.setText(" " + (several if self._picked is None else self.tr("Done")))
        self.both.setVisible(len(session.albums) > 1)
        said = set() if shown is None else session.table.marks(shown).yes
        self.answers.show_checked(said if self._picked is None else self._picked)
        for each in (self.answers, self._skip):
            each.setEnabled(shown is not None)
        self._back.setEnabled(bool(self._seen))
        waiting = self._lane.pending or session.scanning.phase
        self.canvas.placeholder = (
            self.tr("Choosing a photo…") if waiting else self.tr("There is nothing left to ask.")
        )
