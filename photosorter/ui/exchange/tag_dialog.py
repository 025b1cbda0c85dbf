"""Showing what would be written to sidecars, and writing it."""

from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from photosorter.library.exchange.tagging import Change, Changes, plan_tags, write_tags
from photosorter.ui.exchange.preview_dialog import PreviewDialog, listing
from photosorter.ui.session.session import Session
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import number, row, tip

MOST_LISTED = 2000


class TagDialog(PreviewDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._plan = Changes()
        self.files = listing(self.tr("Sidecars"), self.tr("Sidecar"), self.tr("Change"))
        self.files.setColumnWidth(1, 370)
        about = self.tr(
            "Saves your albums as keywords, and your favourites as five stars, in small XMP files "
            "beside the photos, which digiKam, darktable and Immich read. The photos are not "
            "changed, and what other programs wrote is kept."
        )
        title, verb = self.tr("Write sidecars"), self.tr("Write")
        self.lay_out(title, about, row(self.files), verb, self._write)

    def begin(self) -> None:
        self.files.clear()
        self.go.setEnabled(False)
        self.cancel.setText(self.tr("Cancel"))
        self.summary.setText(self.tr("Looking at the sidecars…"))
        library, sorting = self.session.library, self.session.sorting
        self.work(lambda progress: plan_tags(library, sorting, progress), self._show_plan)
        self.open()

    def _show_plan(self, plan: Changes) -> None:
        self._plan, new = plan, sum(change.is_new for change in plan.changes)
        self.go.setEnabled(bool(plan.changes))
        text = self.tr("New sidecars: {new}. Changed: {changed}.")
        text = text.format(new=number(new), changed=number(len(plan.changes) - new))
        self._list(plan, text if plan.changes else self.tr("There is nothing to write."))

    def _write(self) -> None:
        self.go.setEnabled(False)
        library, plan = self.session.library, self._plan
        self.work(lambda progress: write_tags(library, plan, progress), self._show_outcome)

    def _show_outcome(self, outcome: Changes) -> None:
        self.cancel.setText(self.tr("Close"))
        self.cancel.setFocus()
        text = self.tr("Done. Sidecars written: {count}.")
        self._list(outcome, text.format(count=number(len(outcome.changes))))

    def _list(self, found: Changes, summary: str) -> None:
        alone = self.tr("Left alone: {reason}")
        lines = [
            (path, alone.format(reason=translated(why))) for path, why in found.failed[:MOST_LISTED]
        ]
        lines += [
            (each.sidecar, self._words(each)) for each in found.changes[: MOST_LISTED - len(lines)]
        ]
        self.files.clear()
        for path, words in lines:
            item = QTreeWidgetItem(
                self.files, [readable(self.session.library.relative(path)), words]
            )
            item.setToolTip(0, tip(readable(path)))
            item.setToolTip(1, tip(words))
        if found.failed:
            summary += " " + self.tr("Left alone: {count}.").format(count=number(len(found.failed)))
        if len(lines) < len(found.failed) + len(found.changes):
            summary += " " + self.tr("The first {count} are listed.").format(
                count=number(len(lines))
            )
        self.summary.setText(summary)

    def _words(self, change: Change) -> str:
        parts = [
            text.format(keywords=", ".join(words))
            for text, words in (
                (self.tr("Add {keywords}."), change.added),
                (self.tr("Remove {keywords}."), change.removed),
            )
            if words
        ]
        if change.favourite is not None:
            give, take = self.tr("Give five stars."), self.tr("Take the five stars back.")
            parts.append(give if change.favourite else take)
        return " ".join(parts)
