"""Choosing the folders and keywords that become albums."""

import os
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from photosorter.library.answers.editor import Imported
from photosorter.library.exchange import importing
from photosorter.library.exchange.importing import Source
from photosorter.library.runtime.progress import Progress
from photosorter.photos.finding.walk import Listing, Skipped
from photosorter.store.album_rows import folded, named
from photosorter.ui.exchange.preview_dialog import PreviewDialog, listing
from photosorter.ui.session.session import Session
from photosorter.ui.translation import readable
from photosorter.ui.widgets.controls import number, photos, row, tip

MOST_KEYWORDS, MOST_NAMED = 2000, 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ImportDialog(PreviewDialog):
    said = Signal(str)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent)
        self.folders = listing(self.tr("Folders"), self.tr("Folder"), self.tr("Photos"))
        self.folders.setRootIsDecorated(True)
        self.keywords = listing(self.tr("Keywords"), self.tr("Keyword"), self.tr("Photos"))
        self._sources: list[Source] = []
        self._chosen: dict[int, Source] = {}
        for tree in self.folders, self.keywords:
            tree.setColumnWidth(1, 76)
            tree.headerItem().setTextAlignment(1, _RIGHT)
            tree.itemChanged.connect(self._ticked)
        about = self.tr(
            "Tick the folders and keywords that you have already sorted by. Their photos go in "
            "albums of the same names, and Photo Sorter learns from them. No file is changed."
        )
        preview = row(self.folders, self.keywords, gap=12)
        self.lay_out(self.tr("Import albums"), about, preview, self.tr("Import"), self._import)

    def begin(self) -> None:
        self.folders.clear()
        self._note(self.tr("Reading the keywords…"))
        self._sources, self._chosen = [], {}
        self._sum_up()
        roots = list(self.session.library.folders)

        def find(progress: Progress) -> tuple[list[Listing], list[Source]]:
            left_out = self.session.library.catalogue.left_out()
            found = importing.listings(filter(os.path.isdir, roots), left_out, progress)
            folders = [each for pair in found.items() for each in importing.folders_in(*pair)]
            return list(found.values()), folders

        self.work(find, lambda found: self._show_folders(*found))
        self.open()

    def _show_folders(self, listings: list[Listing], folders: list[Source]) -> None:
        items: dict[str, QTreeWidgetItem] = {}
        for source in folders:
            above = items.get(os.path.dirname(source.folder), self.folders.invisibleRootItem())
            above.addChild(item := self._item(source))
            items[source.folder] = item
        self.folders.expandToDepth(1)
        library = self.session.library
        parts = listings, library.catalogue, library.cache, library.pool
        self.work(
            lambda progress: importing.keywords_in(*parts, progress),
            lambda found: self._show_keywords(*found),
        )

    def _show_keywords(self, keywords: Sequence[Source], skipped: Sequence[Skipped]) -> None:
        if not keywords:
            self._note(self.tr("These photos have no keywords."))
            return
        self.keywords.clear()
        self.keywords.addTopLevelItems([self._item(each) for each in keywords[:MOST_KEYWORDS]])

    def _note(self, text: str) -> None:
        self.keywords.clear()
        QTreeWidgetItem(self.keywords, [text]).setFlags(Qt.ItemFlag.NoItemFlags)

    def _item(self, source: Source) -> QTreeWidgetItem:
        item = QTreeWidgetItem([source.name, number(len(source.files))])
        item.setTextAlignment(1, _RIGHT)
        item.setToolTip(0, tip(readable(source.folder or source.name)))
        item.setCheckState(0, Qt.CheckState.Unchecked)
        item.setData(0, Qt.ItemDataRole.UserRole, len(self._sources))
        self._sources.append(source)
        return item

    def _ticked(self, item: QTreeWidgetItem) -> None:
        place = item.data(0, Qt.ItemDataRole.UserRole)
        if item.checkState(0) == Qt.CheckState.Checked:
            self._chosen[place] = self._sources[place]
        else:
            self._chosen.pop(place, None)
        self._sum_up()

    def _sum_up(self) -> None:
        self.go.setEnabled(bool(self._chosen))
        if not self._chosen:
            self.summary.setText(self.tr("Nothing is ticked yet."))
            return
        names = {}
        for source in self._chosen.values():
            album = named(self.session.albums, source.name)
            new = self.tr("{album} (new)").format(album=source.name)
            names[folded(source.name)] = album.name if album else new
        listed = ", ".join(list(names.values())[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)
        count = len({path for source in self._chosen.values() for path in source.files})
        text = self.tr("Puts {photos} in {albums}.")
        self.summary.setText(text.format(photos=photos(count), albums=listed))

    def _import(self) -> None:
        table, chosen = self.session.table, list(self._chosen.values())
        albums = (
            (each.name, [row for row in map(table.row_at, each.files) if row is not None])
            for each in chosen
        )
        self.session.edit(lambda editor: editor.import_albums(albums), self._announce)
        self.accept()

    def _announce(self, imported: dict[str, Imported]) -> None:
        taken, refused = map(sum, zip(*imported.values(), strict=True))
        text = self.tr("Imported {photos}.").format(photos=photos(taken))
        if refused:
            more = self.tr("Left out {photos} that you said do not belong.")
            text += " " + more.format(photos=photos(refused))
        self.said.emit(text)
