"""The one line that says what to do next."""

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QWidget

from photosorter.learn.albums.natures import Scope
from photosorter.library.model.views import Kind, View
from photosorter.library.runtime.progress import Phase
from photosorter.store.records import Album
from photosorter.ui.session.session import Session
from photosorter.ui.widgets.controls import button, label, panel, photos, row, squeezable

ENOUGH = 5


class Hint(QWidget):
    review = Signal()
    album_wanted = Signal()
    """Of the search that is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text = squeezable(label())
        self._button = button(self.tr("Review"), self.review.emit)
        self._words = ""
        self._make = button(self.tr("Make this an album"), self.album_wanted.emit)
        self._get = button(self.tr("Get the search model…"), session.searching.want_model)
        buttons = self._button, self._make, self._get
        panel("hint", row(self.text, None, *buttons, margin=(12, 3, 3, 3)), self)
        self.setFixedHeight(36)  # so that the photos below never shift

    def show_for(self, view: View) -> None:
        searching = self._session.searching
        self._words = view.query.words.text if view.query.words else ""
        about_search = self._about_search(view)
        text, to_review = (about_search, False) if about_search else self._next_step(view)
        self.text.setText(text)
        self._button.setVisible(to_review)
        self._make.setVisible(bool(self._words) and searching.at_hand)
        missing = not searching.at_hand and searching.downloaded is None
        self._get.setVisible(bool(about_search) and missing)

    def _about_search(self, view: View) -> str:
        session, searching = self._session, self._session.searching
        if not self._words:
            album = session.album(view.album)
            if not (album and album.description and session.sorting.waiting(album.id).any()):
                return ""
            if not searching.at_hand:
                return self.tr("Without the search model, this album holds only your answers.")
            text = self.tr("Looking for “{words}”, among the likeliest photos first.")
            return text.format(words=album.description)
        if not searching.at_hand:
            return self.tr("Only names are searched, and not what the photos show.")
        if searching.unfinished or (searching.exploring and not searching.total):  # not yet counted
            return self.tr("The likeliest photos are searched first. More may follow.")
        return self.tr("Results make good examples: select one, and press its album's number.")

    def _next_step(self, view: View) -> tuple[str, bool]:
        session, tally = self._session, self._session.tally
        if view.kind is Kind.SLIPS:
            text = self.tr("These answers differ from those for similar photos. Are they right?")
            return text, False
        if view.kind is Kind.NEVER_SHARE:
            text = self.tr("These photos stay out of every export, and cannot be dragged out.")
            return text, False
        if not session.albums:
            text = self.tr("Start with New album, then click a few photos that belong in it.")
            return text, False
        if (shown := session.album(view.album)) and shown.description:
            text = self.tr("These fit “{words}”. Press Delete on a stray, and the album learns.")
            return text.format(words=shown.description), bool(tally.unsure[shown.id])
        by_clicks = [a for a in session.albums if not (a.description or session.fills_itself(a))]
        if len(by_clicks) == len(session.albums) and not any(tally.examples.values()):
            text = self.tr("Point at a photo and click its album. About five for each is enough.")
            return text, False
        if shown and (text := self._about_album(shown, taught_by_clicks=shown in by_clicks)):
            return text, bool(tally.unsure[shown.id])
        wanting = [album for album in by_clicks if tally.examples[album.id] < ENOUGH]
        begun = [album for album in wanting if tally.examples[album.id] or album.id == view.album]
        unsure = tally.views[View(Kind.REVIEW)]
        if begun:
            text = self.tr("Click {count} more for {album}.")
            count = ENOUGH - tally.examples[begun[0].id]
            return text.format(count=count, album=begun[0].name), False
        if wanting:
            text = self.tr("Now click a few for {album}, or go on without it.")
            return text.format(album=wanting[0].name), bool(unsure)
        phase = session.scanning.phase
        if phase and not (phase is Phase.FINDING and session.sorting.judged.any()):
            return self._while_scanning(), bool(unsure)
        if unsure:
            text = self.tr("Not sure about {photos}. A few quick answers will settle most.")
            return text.format(photos=photos(unsure)), True
        if not session.sorting.answered.any():
            return self.tr(
                "If a photo is in the wrong album, point at it and click the right one."
            ), False
        return self.tr("Look through the albums, then export them."), False

    def _about_album(self, album: Album, *, taught_by_clicks: bool) -> str:
        """What is unusual about the open album, once it has what it needs."""
        session = self._session
        nature = session.sorting.natures.get(album.id)
        if taught_by_clicks and session.tally.examples[album.id] < ENOUGH:
            return ""
        if nature and nature.scope is Scope.PERSON:
            return self.tr(
                "Photo Sorter cannot tell people apart, so confirm the right ones yourself."
            )
        if around := session.album(session.sorting.inside.get(album.id)):
            text = self.tr("{album} is inside {around}, so its photos are in both albums.")
            return text.format(album=album.name, around=around.name)
        return ""

    def _while_scanning(self) -> str:
        names = [album.name for album in self._session.albums if self._session.fills_itself(album)]
        if not names:
            return self.tr("The rest are sorted as they are analysed.")
        text = self.tr("Filling {albums} as the photos are analysed. There is no need to click.")
        return text.format(albums=QLocale().createSeparatedList(names))
