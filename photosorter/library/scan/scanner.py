"""Bringing the table, and the cache, up to date with the open folders."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from photosorter.errors import PhotoSorterError
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.answers.editor import Editor
from photosorter.library.identity import settling
from photosorter.library.identity.lineage import Lineage
from photosorter.library.model.columns import TRAITS
from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime.crash_guard import CRASHES, Guard
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.library.scan import outlines
from photosorter.library.scan.examples import Examples, file_at
from photosorter.library.scan.file_notes import FileNotes
from photosorter.library.scan.read_ahead import Read, read_ahead
from photosorter.photos.finding.walk import LEFT_OUT, Listing, Skipped, find_photos
from photosorter.photos.kinds import is_video
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Finding

# A kill loses at most this much work; saving more often costs more transactions.
SAVE_SECONDS = 0.25


@dataclass
class Survey:
    """What the last scan saw, besides photos."""

    skipped: list[Skipped] = field(default_factory=list)
    folders: dict[str, int] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)
    unreachable: dict[str, str] = field(default_factory=dict)
    """Open folders that could not be read, such as an unplugged drive, and why."""

    @property
    def left_out(self) -> list[str]:
        """The folders that were passed by at the owner's wish."""
        return [each.path for each in self.skipped if each.reason == LEFT_OUT]


@dataclass
class Scanner:
    table: PhotoTable
    catalogue: Catalogue
    cache: Cache
    analyser: Analyser
    guard: Guard
    pool: Pool
    editor: Editor
    survey: Survey = field(default_factory=Survey)
    _recalled: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.notes = FileNotes(self.table, self.cache)

    def recall(self, roots: Sequence[str], listed: Callable[[], object] = lambda: None) -> bool:
        """Show the folders as the cache remembers them, before any is walked. True if news.

        With news, `listed` is called as soon as the table has all that a first screen needs.
        """
        table, before = self.table, self._recalled
        table.keep_only_under(roots)
        self._recalled = {root for root in self._recalled if root in roots and os.path.isdir(root)}
        new = [root for root in roots if root not in self._recalled and os.path.isdir(root)]
        for root in new:
            self._recalled.add(root)
            table.add_remembered(outlines.remembered(self.cache, root, self._left_out_of(root)))
            self.notes.recall(root)
            self.reload_marks()
        if self._recalled != before:
            listed()
        if new and self.analyser.method.fitting is None:
            self._note_finished()
        return self._recalled != before

    def _left_out_of(self, root: str) -> list[str]:
        return [f for f in self.catalogue.left_out() if f.startswith(os.path.join(root, ""))]

    def scan(self, roots: Sequence[str], progress: Progress) -> int:
        """Returns how many photos it analysed."""
        table = self.table
        self.recall(roots)
        listing = self._walk(roots, progress)
        previous = self._match(roots, listing)
        self.survey.skipped += self.notes.update(
            listing.sidecars, partial(progress, Phase.FINDING, 0, 0)
        )
        hopeful = table.hopeful()
        paths = [table.paths[row] for row in hopeful.tolist()]
        progress(Phase.FINDING, len(paths), len(paths))
        self.analyser.fit(paths, self.pool, progress)
        finished = self._note_finished()
        same_shot = partial(settling.same_shot, self.cache)
        known = self.catalogue.known()
        lineage = Lineage(known, listing.stand_ins, previous, same_shot)
        done = table.analysed()
        self.editor.inherit(lineage.heirs(table.traces(np.flatnonzero(done).tolist())))
        self.reload_marks()
        before = len(finished)
        waiting = sorted(hopeful[~done[hopeful]].tolist(), key=lambda r: is_video(table.paths[r]))
        self._analyse(waiting, finished, lineage, progress)
        new = len(finished) - before + self._reframe(lineage, progress)
        settling.settle(table, self.catalogue, self.cache, self.editor.inherit)
        self.reload_marks()
        self.editor.protect(self._private_originals(listing))
        if previous:
            self.cache.forget_photos(previous.values())
            self._note_finished()
        if table.readable().any():
            self.gather_examples(progress)
        for root in roots:
            if table.under(root).sum() >= outlines.WORTH_PACKING:
                outlines.keep_outline(self.cache, root, self._left_out_of(root))
        return new

    def gather_examples(self, progress: Progress) -> None:
        """Take in the answered photos that lie outside the open folders."""
        examples = Examples(self.table, self.catalogue, self.cache, self.analyser, self.pool)
        if examples.gather(progress):
            self._note_finished()

    def _reframe(self, lineage: Lineage, progress: Progress) -> int:
        """Analyse again the photos whose sidecars now turn or crop them in another way."""
        table = self.table
        if rows := table.framed_otherwise():
            self.cache.forget_photos((table.digests[row] or b"" for row in rows), even_if_here=True)
            try:
                self._analyse(rows, self._note_finished(), lineage, progress)
            finally:
                table.renew(rows)
        return len(rows)

    def _private_originals(self, listing: Listing) -> dict[str, bytes]:
        table = self.table
        rows = ((path, table.row_at(shown)) for path, shown in listing.stand_ins.items())
        digests = ((path, table.digests[row]) for path, row in rows if row is not None)
        return {path: d for path, d in digests if d and table.marks_of(d).never_share}

    def _walk(self, roots: Sequence[str], progress: Progress) -> Listing:
        whole, unreachable = Listing(), {}

        def keep_going() -> bool:
            progress(Phase.FINDING, 0, 0)
            return False

        for root in roots:
            try:
                listing = find_photos(root, keep_going, self.catalogue.left_out())
            except PhotoSorterError as error:
                unreachable[root] = error.args[0]
                continue
            whole.photos += listing.photos
            whole.skipped += listing.skipped
            whole.folders |= listing.folders
            whole.stand_ins |= listing.stand_ins
            whole.sidecars |= listing.sidecars
        self.survey = Survey(whole.skipped, whole.folders, whole.stand_ins, unreachable)
        return whole

    def _match(self, roots: Sequence[str], listing: Listing) -> dict[str, bytes]:
        """Make the table's files the listing's. Returns what changed and lost files held."""
        table = self.table
        files = {file.path: file for file in listing.photos}
        culprits = list(filter(None, map(file_at, self.guard.culprits())))
        gone = table.set_files(files, {file.path: CRASHES for file in culprits})
        if culprits:
            self.cache.save([Finding(*f, None, CRASHES) for f in culprits])
        # What is missing from a folder that is unplugged, or shows nothing, may well come back.
        inside = [os.path.join(root, "") for root in roots]
        empty = [root for root in inside if not any(path.startswith(root) for path in files)]
        away = (*empty, *(os.path.join(each.path, "") for each in listing.skipped))
        gone = [row for row in gone if not table.paths[row].startswith(away)]
        if gone:
            crashing = {file.path for file in culprits}
            self.cache.forget_files({table.paths[row] for row in gone} - crashing)
        return {table.paths[row]: digest for row in gone if (digest := table.digests[row])}

    def _analyse(
        self,
        rows: list[int],
        finished: set[bytes],
        lineage: Lineage,
        progress: Progress,
    ) -> None:
        if not rows:
            return
        table, analyser = self.table, self.analyser
        if analyser.usable:
            analyser.encoder(progress)
        progress(Phase.ANALYSING, 0, len(rows))

        def urgent_first() -> Iterator[int]:
            left = dict.fromkeys(rows)
            for row in rows:
                for each in (*table.take_hurried(), row):
                    if each in left:
                        del left[each]
                        yield each

        def work(job: tuple[int, Read]) -> tuple[int, Finding | Unreadable]:
            row, read = job
            return row, analyser.analyse(table.file(row), table.framings(row), read)

        jobs = read_ahead(urgent_first(), table.file, self.pool.workers)
        unsaved: dict[int, Finding] = {}
        saved_at = time.monotonic()
        try:
            for done, (row, found) in enumerate(self.pool.imap(work, jobs), 1):
                if isinstance(found, Unreadable):
                    table.fail(row, found.reason, passing=True)
                else:
                    unsaved[row] = found
                if time.monotonic() - saved_at > SAVE_SECONDS:
                    self._save(unsaved, finished, lineage)
                    unsaved, saved_at = {}, time.monotonic()
                progress(Phase.ANALYSING, done, len(rows))
        finally:
            self._save(unsaved, finished, lineage)

    def _save(self, findings: dict[int, Finding], finished: set[bytes], lineage: Lineage) -> None:
        table = self.table
        self.cache.save(list(findings.values()))
        read = {}
        for row, found in findings.items():
            if found.problem:
                table.fail(row, found.problem)
            elif found.digest and found.traits:
                table.recover(row)
                read[row] = found.digest, found.traits
        digests = [digest for digest, _ in read.values()]
        same = table.identify(list(read), digests)
        table.describe(same, {n: [getattr(t, n) for _, t in read.values()] for n in TRAITS})
        self.notes.read_names(list(read))
        # Before they count as analysed, so that no guess can export a photo marked never to share.
        if self.editor.inherit(lineage.heirs(table.traces(list(read)))):
            self.reload_marks()
        finished.update(digests)
        table.add_analysed(same)

    def _note_finished(self) -> set[bytes]:
        analyser, finished = self.analyser, self.analyser.finished()
        # An example whose file is away cannot be analysed again, so any vector of it must do.
        away = [self.table.digests[row] or b"" for row in self.table.examples_away().nonzero()[0]]
        will_do = self.cache.encoded(analyser.recalled_key)
        if not (finished | will_do).issuperset(away):
            will_do |= self.cache.encoded(analyser.key)
        self.table.set_analysed(finished, will_do)
        return finished

    def reload_marks(self) -> bool:
        """Take the catalogue's word for every answer. True if that changed any."""
        return self.table.replace_marks(self.catalogue.marks)
