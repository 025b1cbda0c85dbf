"""The Preferences dialog."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from photosorter.features import METHODS
from photosorter.library.runtime import configuration
from photosorter.library.runtime.pool import MOST_WORKERS
from photosorter.ui.session.session import Session
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import (
    button,
    column,
    combo,
    data_size,
    fields,
    label,
    panel,
    row,
)


class PreferencesDialog(QDialog):
    appearance_changed = Signal()
    library_changed = Signal()
    """The saved preferences now call for another library."""

    def __init__(self, session: Session, settings: QSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("Preferences"))
        self._session, self._settings = session, settings
        self._saved = replace(
            configuration.Preferences.load(), features=session.library.analyser.method.name
        )
        self._catalogue = self._saved.catalogue
        themes = {
            self.tr("Like the system"): "",
            self.tr("Light"): "light",
            self.tr("Dark"): "dark",
        }
        self.appearance = combo(self.tr("Appearance"), themes)
        self.appearance.setCurrentIndex(self.appearance.findData(settings.value("appearance", "")))
        offers = {translated(each.offer): name for name, each in METHODS.items() if each.offer}
        self.method = combo(self.tr("Recognition"), offers)
        self.method.setCurrentIndex(self.method.findData(self._saved.features))
        self.workers = QSpinBox(maximum=MOST_WORKERS, value=self._saved.workers)
        self.workers.setSpecialValueText(self.tr("One for each core"))
        self.cache_size = label(data_size(session.library.cache.size()))
        self.clear = button(self.tr("Clear"), self._clear)
        self._where = label(readable(str(configuration.catalogue_file())), wrap=True)
        change = button(self.tr("Change…"), self._browse)
        change.setEnabled(not os.environ.get("PHOTOSORTER_CATALOG"))
        self.workers.setAccessibleName(self.tr("Photos at a time"))
        cache, catalogue = (
            panel("", row(self.cache_size, None, self.clear)),
            panel("", row(self._where, change)),
        )
        self._where.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        cache.setAccessibleName(self.tr("Cache"))
        catalogue.setAccessibleName(self.tr("Catalogue"))
        form = fields(
            *(self.appearance, self.method, self.workers, cache),
            label(self.tr("Thumbnails and analysis. Clearing it loses no answers."), "faint"),
            catalogue,
            label(self.tr("Your albums and answers. Keep it in your backups."), "faint"),
        )
        save = button(self.tr("OK"), self.accept, "primary")
        buttons = row(None, button(self.tr("Cancel"), self.reject), save)
        heading = label(self.windowTitle(), "heading")
        self.setLayout(column(heading, form, buttons, margin=20, gap=16))
        save.setDefault(True)

    def choose_catalogue(self, folder: Path) -> None:
        """A catalogue that is there already is used; otherwise ours is copied there."""
        self._catalogue = str(folder / "catalogue.db")
        self._where.setText(readable(self._catalogue))

    def accept(self) -> None:
        if self.appearance.currentData() != self._settings.value("appearance", ""):
            self._settings.setValue("appearance", self.appearance.currentData())
            self.appearance_changed.emit()
        method = self.method.currentData() or self._saved.features
        chosen = configuration.Preferences(method, self.workers.value(), self._catalogue)
        if chosen.catalogue != self._saved.catalogue and not Path(chosen.catalogue).exists():
            self.setEnabled(False)
            copy = partial(self._session.library.catalogue.copy_to, Path(chosen.catalogue))
            lane = self._session.bridge.lane("moving the catalogue")
            lane.run(copy, lambda _: self._save(chosen), self._fail)
        else:
            self._save(chosen)

    def reject(self) -> None:
        if self.isEnabled():  # otherwise the catalogue is being copied
            super().reject()

    def _fail(self, error: Exception) -> None:
        self.setEnabled(True)
        self._session.bridge.failed.emit(error)

    def _save(self, chosen: configuration.Preferences) -> None:
        super().accept()
        if chosen != self._saved:
            chosen.save()
            self.library_changed.emit()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self.tr("Keep the catalogue in")):
            self.choose_catalogue(Path(folder))

    def _clear(self) -> None:
        self._session.scanning.clear_cache()
        self.cache_size.setText(data_size(0))
