"""The export dialog's choices: for whom, what to send, and in what form."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QDate, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from photosorter.library.choice import Choice
from photosorter.library.model.query import EVERYTHING, Query
from photosorter.library.sharing.friends import LONGEST_NAME, Friend, friends
from photosorter.share.options import MAIL_LIMIT, PRESETS, Options
from photosorter.ui.session.session import Session
from photosorter.ui.translation import readable
from photosorter.ui.widgets.controls import (
    button,
    column,
    combo,
    empty,
    label,
    literal,
    panel,
    row,
    tab_through,
    tip,
)
from photosorter.ui.widgets.dates import date_field, date_in

NEW_FRIEND = "new"


class ExportForm(QWidget):
    """Every export starts from the safe defaults, or from a friend's usual choices."""

    changed = Signal()

    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__()
        self._session, self._settings = session, settings
        self._selection: tuple[int, ...] = ()
        self._filter = EVERYTHING
        self.friend = combo(self.tr("For whom"), {})
        self.friend.currentIndexChanged.connect(self._turn_to_friend)
        self.name = QLineEdit(placeholderText=self.tr("Their name"), maxLength=LONGEST_NAME)
        self.name.setAccessibleName(self.tr("The new friend's name"))
        self.name.textChanged.connect(self._changed)
        self.albums: dict[int, QCheckBox] = {}
        self._album_list = QGridLayout()
        self._album_list.setContentsMargins(0, 0, 0, 0)
        self._album_area = QScrollArea(widgetResizable=True)
        self._album_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._album_area.setWidget(panel("side", self._album_list))
        self.which = self._combo(self.tr("Which photos"), {})
        self.since = date_field(self.tr("First day"), date.today())
        self.until = date_field(self.tr("Last day"), date.today())
        for field in (self.since, self.until):
            field.dateChanged.connect(self._changed)
        self._dates = panel("", row(self.since, label(self.tr("to")), self.until))
        self.best = self._box(self.tr("Only the best"))
        self.best.setToolTip(tip(self.tr("Favourites first, then sharp and varied photos")))
        self.best_count = QSpinBox(minimum=1, maximum=10_000, value=20)
        self.best_count.setAccessibleName(self.tr("How many of the best"))
        self.best_count.valueChanged.connect(self._changed)
        self.bursts = self._box(self.tr("Only the best of each burst"))
        self.no_people = self._box(self.tr("Leave out photos with people"))
        self.exclusive = self._box(self.tr("Leave out photos also in another album"))
        self.unsure = self._box(self.tr("Include unsure photos"))
        self.videos = self._box(self.tr("Include videos"))
        self.videos.setToolTip(
            tip(self.tr("They go whole, with their sound. Watch them before you send them."))
        )
        self.preset = self._combo(self.tr("Size"), {})
        self._safe = label(self.tr("Copies have no location or camera details."), "faint")
        self.warning = label(
            self.tr("Exact copies are uncropped, and tell where each was taken."), "warning"
        )
        self.crop = self._combo(
            self.tr("Crop to subject"),
            {
                self.tr("Whole photos"): None,
                self.tr("Crop to subject"): "free",
                self.tr("Crop to subject, square"): "square",
                self.tr("Crop to subject, 4:5"): "4:5",
            },
        )
        self.crop.setToolTip(
            tip(self.tr("People stay whole. What does not fit a shape gets a blurred border."))
        )
        self.numbered = self._box(self.tr("Numbered names"))
        self.no_date = self._box(self.tr("Leave the date out"))
        self.zip, self.mail = self._box(self.tr("ZIP")), self._box(self.tr("In parts, for mail"))
        self.gallery, self.book = self._box(self.tr("Gallery page")), self._box(self.tr("PDF book"))
        self.book.setToolTip(tip(self.tr("One file for each album, which opens on any phone")))
        self.place = button("", self._browse, "", glyph="folder", name=self.tr("Destination"))
        """The dialog shows it beside its own buttons."""
        self.set_destination(self._usual_destination())
        layout = column(
            *(row(self.friend, self.name), 4, label(self.tr("Photos"), "heading")),
            *(self._album_area, self.which, self._dates, row(self.best, self.best_count, None)),
            *(self.bursts, self.no_people, self.exclusive, self.unsure, self.videos, 6),
            *(label(self.tr("Copies"), "heading"), self.preset, self._safe, self.warning),
            *(self.crop, row(self.numbered, self.no_date), 6),
            label(self.tr("Also make"), "heading"),
            *(row(self.zip, self.mail), row(self.gallery, self.book), None),
            margin=(0, 0, 6, 0),
            gap=6,
        )
        panel("side", layout, self)

    def reset(self, query: Query, selection: list[int], friend: str | None) -> None:
        """Start from what the window shows, or from what is new to a friend."""
        self.blockSignals(True)
        self._selection = tuple(selection)
        self._filter = replace(query, albums=None, unsure=False)
        self._list_albums(query.albums)
        self._list_ways()
        self.name.clear()
        self.friend.blockSignals(True)
        self.friend.clear()
        self.friend.addItem(self.tr("For anyone"))
        for each in friends(self._session.library):
            self.friend.addItem(self.tr("For {name}").format(name=each.name), each)
            if each.name == friend:
                self.friend.setCurrentIndex(self.friend.count() - 1)
        self.friend.addItem(self.tr("For a new friend…"), NEW_FRIEND)
        self.friend.blockSignals(False)
        for box in (self.best, self.bursts, self.exclusive, self.unsure, self.videos):
            box.setChecked(False)
        self._show(Choice(), Options(), self._usual_destination())
        self._turn_to_friend()
        self.blockSignals(False)

    def set_destination(self, destination: Path) -> None:
        self.destination = destination
        text = readable(str(destination))
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideLeft, 220)
        self.place.setText(literal(f" {short}"))
        self.place.setToolTip(tip(text))
        self.changed.emit()

    def remember(self) -> None:
        if not self.choice().friend:  # theirs is kept with them
            self._settings.setValue("destination", str(self.destination))

    def choice(self) -> Choice:
        ways: dict[str, dict[str, Any]] = {
            "all": {},
            "new": {"only_new": True},
            "favourites": {"favourites": True},
            "filter": vars(self._filter),
            "dates": {"since": date_in(self.since), "until": date_in(self.until)},
            "selection": {"rows": self._selection},
        }
        friend = self.friend.currentData()
        typed = self.name.text().strip() if friend == NEW_FRIEND else ""
        return replace(
            Choice(**ways[self.which.currentData()]),
            albums=tuple(album for album, box in self.albums.items() if box.isChecked()),
            best=self.best_count.value() if self.best.isChecked() else None,
            best_of_bursts=self.bursts.isChecked(),
            exclusive=self.exclusive.isChecked(),
            without_people=self.no_people.isChecked(),
            unsure=self.unsure.isChecked(),
            videos=self.videos.isChecked(),
            crop=self.crop.currentData(),
            friend=friend.name if isinstance(friend, Friend) else typed or None,
        )

    def options(self) -> Options:
        return replace(
            cast(Options, self.preset.currentData()),
            keep_date=not self.no_date.isChecked(),
            numbered=self.numbered.isChecked(),
            zip=self.zip.isChecked(),
            zip_limit=MAIL_LIMIT if self.zip.isChecked() and self.mail.isChecked() else None,
            gallery=self.gallery.isChecked(),
            book=self.book.isChecked(),
        )

    def _list_albums(self, ticked: tuple[int, ...] | None) -> None:
        empty(self._album_list)
        self.albums = {}
        for place, album in enumerate(self._session.albums):
            name = self.fontMetrics().elidedText(album.name, Qt.TextElideMode.ElideRight, 110)
            self.albums[album.id] = box = self._box(literal(name))
            box.setToolTip(tip(album.name))
            box.setChecked(ticked is None or album.id in ticked)
            self._album_list.addWidget(box, *divmod(place, 2))
        lines = min((len(self.albums) + 1) // 2, 3.5)  # half a line shows that there are more
        self._album_area.setFixedHeight(round(lines * (self.best.sizeHint().height() + 6)))
        tab_through(self.name, *self.albums.values(), self.which)

    def _list_ways(self) -> None:
        ways = {
            "all": self.tr("All of each album"),
            "new": self.tr("Only what was not sent before"),
            "favourites": self.tr("Only favourites"),
            "dates": self.tr("Taken between two dates"),
        }
        if self._filter != EVERYTHING:
            ways["filter"] = self.tr("What the filter shows")
        if self._selection:
            ways["selection"] = self.tr("Only the selected photos")
        _refill(self.which, {text: way for way, text in ways.items()})
        start = "selection" if len(self._selection) > 1 else "filter"
        self.which.setCurrentIndex(max(self.which.findData(start), 0))
        today = date.today()
        self.since.setDate(QDate(*(self._filter.since or today.replace(day=1)).timetuple()[:3]))
        self.until.setDate(QDate(*(self._filter.until or today).timetuple()[:3]))

    def _turn_to_friend(self) -> None:
        friend, blocked = self.friend.currentData(), self.blockSignals(True)
        if isinstance(friend, Friend):
            self._show(friend.choice, friend.options, friend.destination)
            if self.which.currentData() == "all":  # otherwise the owner has picked what to send
                self.which.setCurrentIndex(self.which.findData("new"))
                for album, box in self.albums.items():
                    box.setChecked(album in (friend.choice.albums or ()))
        self.blockSignals(blocked)
        self._changed()
        if friend == NEW_FRIEND:
            self.name.setFocus()

    def _show(self, choice: Choice, options: Options, destination: Path) -> None:
        sizes = {
            self.tr("Share (2048 px)"): PRESETS["share"],
            self.tr("Small, for messages and mail"): PRESETS["small"],
            self.tr("Full size"): PRESETS["full"],
            self.tr("Originals, with their location data"): PRESETS["originals"],
        }
        if (usual := Options(size=options.size)) not in sizes.values():
            sizes[self.tr("{size} px").format(size=options.size)] = usual
        _refill(self.preset, sizes)
        self.preset.setCurrentIndex(list(sizes.values()).index(usual))
        self.crop.setCurrentIndex(max(self.crop.findData(choice.crop), 0))
        for box, ticked in (
            (self.no_people, choice.without_people),
            (self.numbered, options.numbered),
            (self.no_date, not options.keep_date),
            (self.zip, options.zip),
            (self.mail, options.zip_limit is not None),
            (self.gallery, options.gallery),
            (self.book, options.book),
        ):
            box.setChecked(ticked)
        self.set_destination(destination)

    def _usual_destination(self) -> Path:
        home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)
        # Not Pictures, Desktop or Documents, which many systems send to a cloud unasked.
        usual = Path(home, self.tr("Photo Sorter albums"))
        return Path(str(self._settings.value("destination", str(usual))))

    def _changed(self) -> None:
        exact = bool(self.preset.count()) and self.preset.currentData().originals
        if exact:
            self.crop.setCurrentIndex(0)
            self.no_date.setChecked(False)
        self._safe.setVisible(not exact)
        self.warning.setVisible(exact)
        self.crop.setEnabled(not exact and self._session.library.subjects.available)
        sees_people = self._session.library.analyser.method.knows
        self.no_people.setEnabled(sees_people or self.no_people.isChecked())  # as a friend has it
        self.no_date.setEnabled(not exact)
        self.mail.setEnabled(self.zip.isChecked())
        self.best_count.setEnabled(self.best.isChecked())
        self._dates.setVisible(self.which.currentData() == "dates")
        self.name.setVisible(self.friend.currentData() == NEW_FRIEND)
        self.changed.emit()

    def _browse(self) -> None:
        start = next(p for p in (self.destination, *self.destination.parents) if p.exists())
        if chosen := QFileDialog.getExistingDirectory(self, self.tr("Save albums in"), str(start)):
            self.set_destination(Path(chosen))

    def _box(self, text: str) -> QCheckBox:
        box = QCheckBox(text)
        box.clicked.connect(self._changed)
        return box

    def _combo(self, name: str, choices: dict[str, object]) -> QComboBox:
        made = combo(name, choices)
        made.currentIndexChanged.connect(self._changed)
        return made


def _refill(box: QComboBox, choices: dict[str, Any]) -> None:
    box.blockSignals(True)
    box.clear()
    for text, value in choices.items():
        box.addItem(text, value)
    box.blockSignals(False)
