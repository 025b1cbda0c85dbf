"""The export dialog's choices: what to send, and in what form."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDate, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QFileDialog, QSpinBox, QWidget

from photosorter.library.choice import Choice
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
    tip,
)


class ExportForm(QWidget):
    """Only the destination is remembered: every export starts from the safe defaults."""

    changed = Signal()

    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__()
        self._session, self._settings = session, settings
        self._selection: tuple[int, ...] = ()
        self.albums: dict[int, QCheckBox] = {}
        self._album_list = column(gap=6)
        self.which = self._combo(
            self.tr("Which photos"),
            {
                self.tr("All of each album"): "all",
                self.tr("Only what is new since the last export"): "new",
                self.tr("Taken between two dates"): "dates",
                self.tr("Only the selected photos"): "selection",
            },
        )
        today = QDate.currentDate()
        self.since = self._day(self.tr("First day"), today.addMonths(-1))
        self.until = self._day(self.tr("Last day"), today)
        self._dates = panel("", row(self.since, label(self.tr("to")), self.until))
        self.preset = self._combo(
            self.tr("Size"),
            {
                self.tr("Share (2048 px)"): "share",
                self.tr("Small, for messages and mail"): "small",
                self.tr("Full size"): "full",
                self.tr("Originals, with their location data"): "originals",
            },
        )
        self._safe = label(
            self.tr("Copies have no location or camera details."), "faint", wrap=True
        )
        unsafe = self.tr("Exact copies. They tell where each photo was taken, and with what.")
        self.warning = label(unsafe, "warning", wrap=True)
        self.crop = self._combo(
            self.tr("Crop to subject"),
            {
                self.tr("Whole photos"): None,
                self.tr("Crop to subject"): "free",
                self.tr("Crop to subject, square"): "square",
                self.tr("Crop to subject, 4:5"): "4:5",
            },
        )
        people = self.tr("Crops follow the album's subject, and may leave people out.")
        self._crop_note = label(people, "faint", wrap=True)
        self.unsure = self._box(self.tr("Include unsure photos"))
        self.exclusive = self._box(self.tr("Leave out photos also in another album"))
        self.bursts = self._box(self.tr("Only the best of each burst"))
        self.best = self._box(self.tr("Only the best"))
        self.best_count = QSpinBox(minimum=1, maximum=10_000, value=20)
        self.best_count.setAccessibleName(self.tr("How many of the best"))
        self.best_count.valueChanged.connect(self._changed)
        self.numbered = self._box(self.tr("Neutral numbered names"))
        self.no_date = self._box(self.tr("Leave the date out"))
        self.gallery = self._box(self.tr("Add a gallery page"))
        self.zip = self._box(self.tr("Add a ZIP of each album"))
        self.mail = self._box(self.tr("Split ZIPs to fit in mail"))
        self.more = button(self.tr("More options"), self._enable, "row", glyph="down")
        self.more.setCheckable(True)
        options = column(
            *(self.unsure, self.exclusive, self.bursts, row(self.best, self.best_count, None)),
            *(self.numbered, self.no_date, self.gallery, self.zip, row(22, self.mail)),
            gap=7,
        )
        self._options = panel("", options)
        self._place = button("", self._browse, "", glyph="folder", name=self.tr("Destination"))
        home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)
        # Not Pictures, Desktop or Documents, which many systems send to a cloud unasked.
        usual = Path(home, self.tr("Photo Sorter albums"))
        self.set_destination(Path(str(settings.value("destination", str(usual)))))
        layout = column(
            *(label(self.tr("Albums"), "heading"), self._album_list, 2, self.which, self._dates, 8),
            *(label(self.tr("Copies"), "heading"), self.preset, self._safe, self.warning),
            *(self.crop, self._crop_note, 8),
            *(label(self.tr("Save in"), "heading"), self._place, 4),
            *(self.more, self._options, None),
            margin=(0, 0, 10, 0),
        )
        panel("side", layout, self)

    def reset(self, album: int | None, selection: list[int]) -> None:
        self.blockSignals(True)
        self._selection = tuple(selection)
        for each in self.findChildren(QComboBox):
            each.setCurrentIndex(0)
        for box in self._options.findChildren(QCheckBox):
            box.setChecked(False)
        last = self.which.count() - 1
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        self.which.setItemData(last, flags.value if selection else 0, Qt.ItemDataRole.UserRole - 1)
        self.which.setCurrentIndex(last if len(selection) > 1 else 0)
        empty(self._album_list)
        self.albums = {}
        for each_album in self._session.albums:
            self.albums[each_album.id] = box = self._box(literal(each_album.name[:36]))
            box.setChecked(album in (None, each_album.id))
            self._album_list.addWidget(box)
        self._enable()
        self.blockSignals(False)

    def set_destination(self, destination: Path) -> None:
        self.destination = destination
        text = readable(str(destination))
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideLeft, 220)
        self._place.setText(literal(f" {short}"))
        self._place.setToolTip(tip(text))
        self.changed.emit()

    def remember(self) -> None:
        self._settings.setValue("destination", str(self.destination))

    def choice(self) -> Choice:
        which = self.which.currentData()
        return Choice(
            albums=tuple(album for album, box in self.albums.items() if box.isChecked()),
            rows=self._selection if which == "selection" else None,
            since=cast(date, self.since.date().toPython()) if which == "dates" else None,
            until=cast(date, self.until.date().toPython()) if which == "dates" else None,
            only_new=which == "new",
            best=self.best_count.value() if self.best.isChecked() else None,
            best_of_bursts=self.bursts.isChecked(),
            exclusive=self.exclusive.isChecked(),
            unsure=self.unsure.isChecked(),
            crop=self.crop.currentData(),
        )

    def options(self) -> Options:
        return replace(
            PRESETS[self.preset.currentData()],
            keep_date=not self.no_date.isChecked(),
            numbered=self.numbered.isChecked(),
            zip=self.zip.isChecked(),
            zip_limit=MAIL_LIMIT if self.zip.isChecked() and self.mail.isChecked() else None,
            gallery=self.gallery.isChecked(),
        )

    def _changed(self) -> None:
        self._enable()
        self.changed.emit()

    def _enable(self) -> None:
        exact = PRESETS[self.preset.currentData()].originals
        if exact:
            self.crop.setCurrentIndex(0)
            self.no_date.setChecked(False)
        self._safe.setVisible(not exact)
        self.warning.setVisible(exact)
        self.crop.setEnabled(not exact and self._session.library.subjects.available)
        self._crop_note.setVisible(self.crop.currentData() is not None)
        self.no_date.setEnabled(not exact)
        self.mail.setEnabled(self.zip.isChecked())
        self.best_count.setEnabled(self.best.isChecked())
        self._dates.setVisible(self.which.currentData() == "dates")
        self._options.setVisible(self.more.isChecked())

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

    def _day(self, name: str, day: QDate) -> QDateEdit:
        made = QDateEdit(day)
        made.setCalendarPopup(True)
        made.setDisplayFormat("yyyy-MM-dd")
        made.setAccessibleName(name)
        made.dateChanged.connect(self._changed)
        return made
