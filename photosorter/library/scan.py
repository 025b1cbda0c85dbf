"""Bringing the table, and the cache, up to date with the open folders."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from photosorter.errors import PhotoSorterError
from photosorter.library import identity
from photosorter.library.analyser import Analyser
from photosorter.library.guard import CRASHES, Guard
from photosorter.library.labelling import keep_pictures, keep_traces
from photosorter.library.pool import Pool
from photosorter.library.progress import Progress, Stage
from photosorter.library.table import PhotoTable
from photosorter.photos.find import Listing, PhotoFile, Skipped, find_photos
from photosorter.photos.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Finding, Known

# A kill loses at most this much work; saving more often costs more transactions.
SAVE_SECONDS = 0.25


@dataclass
class Survey:
    """What the last scan saw, besides photos."""

    skipped: list[Skipped] = field(default_factory=list)
    videos: int = 0
    folders: list[str] = field(default_factory=list)
    stand_ins: dict[str, str] = field(default_factory=dict)
    unreachable: dict[str, str] = field(default_factory=dict)
    """Open folders that could not be read, such as an unplugged drive, and why."""


@dataclass
class Scanner:
    table: PhotoTable
    catalogue: Catalogue
    cache: Cache
    analyser: Analyser
    guard: Guard
    pool: Pool
    survey: Survey = field(default_factory=Survey)
    _recalled: set[str] = field(default_factory=set)

    def recall(self, roots: Sequence[str]) -> bool:
        """Show the folders as the cache remembers them, before any is walked. True if news."""
        table, before = self.table, self._recalled
        inside = tuple(os.path.join(root, "") for root in roots)
        table.remove(
            [row for path, row in table.row_of_path.items() if not path.startswith(inside)]
        )
        self._recalled = {root for root in self._recalled if root in roots and os.path.isdir(root)}
        for root in roots:
            if root in self._recalled or not os.path.isdir(root):
                continue
            self._recalled.add(root)
            stored = [f for f in self.cache.files_under(root) if f[0] not in table.row_of_path]
            with table.lock:
                rows = table.add(stored)
                read = [index for index, each in enumerate(stored) if each[6]]
                same = table.identify([rows[i] for i in read], [stored[i][4] for i in read])
                table.describe(same, [stored[i][6:] for i in read])
                for row, each in zip(rows, stored, strict=True):
                    if each[5]:
                        table.fail(row, each[5])
            if self.analyser.method.fitting is None:
                self._note_encoded()
            self.reload_marks()
        return self._recalled != before

    def scan(self, roots: Sequence[str], progress: Progress) -> int:
        """Returns how many photos it analysed."""
        table = self.table
        self.recall(roots)
        listing = self._walk(roots, progress)
        vanished = self._match(listing)
        readable = [table.paths[row] for row in np.flatnonzero(table.readable()).tolist()]
        progress(Stage.FINDING, len(readable), len(readable))
        self.analyser.fit(readable, self.pool, progress)
        encoded = self._note_encoded()
        succession = identity.Succession(table, self.catalogue, listing.stand_ins)
        waiting = ~table.columns["analysed"][table.columns["same"]] & table.readable()
        waiting[[row for row in table.retry if table.columns["present"][row]]] = True
        succession.pass_answers_on(np.flatnonzero(table.readable() & ~waiting).tolist())
        self.reload_marks()
        rows = np.flatnonzero(waiting)
        newest_first = rows[np.argsort(-table.columns["mtime_ns"][rows], kind="stable")].tolist()
        new = 0
        if readable:
            before = len(encoded)
            self._analyse(newest_first, encoded, succession, progress)
            new = len(encoded) - before
        identity.settle(table, self.catalogue, self.cache)
        self.reload_marks()
        if readable:
            self.gather_examples(progress)
        if vanished:
            self.cache.forget_photos(vanished)
            self._note_encoded()
        return new

    def gather_examples(self, progress: Progress) -> None:
        """Give a row and a vector to each answered photo, wherever its file is or was."""
        table, key = self.table, self.analyser.key
        marks, known = self.catalogue.marks(), self.catalogue.known()
        here = set(table.columns["same"][table.readable()].tolist())
        present = {each.photo for each in known if table.row_of_digest.get(each.digest) in here}
        answered = (e for e in known if (m := marks.get(e.digest)) and (m.yes or m.no))
        away = {each.photo: each for each in answered if each.photo not in present}.values()
        with table.lock:
            strangers = [each for each in away if each.digest not in table.row_of_digest]
            added = table.add([PhotoFile(e.path, 0, 0, 0) for e in strangers], present=False)
            table.identify(added, [each.digest for each in strangers])
            table.columns["example"] = False
            table.columns["example"][[table.row_of_digest[each.digest] for each in away]] = True
        if not away:
            return
        encoded = self._note_encoded()

        def encode(example: Known) -> None:
            digest, path = example.digest, example.path
            if picture := self.catalogue.picture(digest):
                self.cache.save_vector(key, digest, self.analyser.encode(from_jpeg(picture)))
                return
            found = self.analyser.analyse(PhotoFile(path, 0, 0, 0), encoded)
            if isinstance(found, Finding) and found.digest == digest:
                self.cache.save(key, [found])
                keep_traces(self.catalogue, self.cache, {digest: path})
                keep_pictures(self.catalogue, self.cache, [digest], at_least=0)

        if missing := [each for each in away if each.digest not in encoded]:
            self.analyser.encoder(progress)
            for done, _ in enumerate(self.pool.imap(encode, missing), 1):
                progress(Stage.ANALYSING, done, len(missing))
            self._note_encoded()

    def _walk(self, roots: Sequence[str], progress: Progress) -> Listing:
        whole, unreachable = Listing(), {}

        def keep_going() -> bool:
            progress(Stage.FINDING, 0, 0)
            return False

        for root in roots:
            try:
                listing = find_photos(root, keep_going)
            except PhotoSorterError as error:
                unreachable[root] = str(error)
                continue
            whole.photos += listing.photos
            whole.skipped += listing.skipped
            whole.folders += listing.folders
            whole.stand_ins |= listing.stand_ins
            whole.videos += listing.videos
        self.survey = Survey(
            whole.skipped, whole.videos, whole.folders, whole.stand_ins, unreachable
        )
        return whole

    def _match(self, listing: Listing) -> list[bytes]:
        """Make the table's files those of the listing. Returns the digests that left it."""
        table = self.table
        files = {file.path: file for file in listing.photos}
        sizes, mtimes, ctimes = (table.columns[name].tolist() for name in PhotoFile._fields[1:])
        gone = [
            row
            for path, row in table.row_of_path.items()
            if files.get(path) != (path, sizes[row], mtimes[row], ctimes[row])
        ]
        culprits = [files[path] for path in self.guard.culprits() if path in files]
        with table.lock:
            table.remove(gone)
            table.add([file for path, file in files.items() if path not in table.row_of_path])
            for file in culprits:
                table.fail(table.row_of_path[file.path], CRASHES)
        if culprits:
            self.cache.save(self.analyser.key, [Finding(*f, None, CRASHES) for f in culprits])
        # What is missing from a folder that is unplugged, or shows nothing, may well come back.
        folders = tuple(os.path.join(folder, "") for folder in self.survey.unreachable)
        gone = [row for row in gone if files and not table.paths[row].startswith(folders)]
        if gone:
            self.cache.forget_files(table.paths[row] for row in gone)
        return [digest for row in gone if (digest := table.digests[row])]

    def _analyse(
        self,
        rows: list[int],
        encoded: set[bytes],
        succession: identity.Succession,
        progress: Progress,
    ) -> None:
        if not rows:
            return
        table, analyser = self.table, self.analyser
        analyser.encoder(progress)
        progress(Stage.ANALYSING, 0, len(rows))

        def urgent_first() -> Iterator[int]:
            left = dict.fromkeys(rows)
            for row in rows:
                for each in (*(table.urgent.popleft() for _ in range(len(table.urgent))), row):
                    if each in left:
                        del left[each]
                        yield each

        def work(row: int) -> tuple[int, Finding | Unreadable]:
            return row, analyser.analyse(table.file(row), encoded)

        unsaved: dict[int, Finding] = {}
        saved_at = time.monotonic()
        try:
            for done, (row, found) in enumerate(self.pool.imap(work, urgent_first()), 1):
                if isinstance(found, Unreadable):
                    table.fail(row, found.reason, passing=True)
                else:
                    unsaved[row] = found
                if time.monotonic() - saved_at > SAVE_SECONDS:
                    self._save(unsaved, encoded, succession)
                    unsaved, saved_at = {}, time.monotonic()
                progress(Stage.ANALYSING, done, len(rows))
        finally:
            self._save(unsaved, encoded, succession)

    def _save(
        self, findings: dict[int, Finding], encoded: set[bytes], succession: identity.Succession
    ) -> None:
        table = self.table
        self.cache.save(self.analyser.key, list(findings.values()))
        read = {}
        for row, found in findings.items():
            if found.problem:
                table.recover(row)
                table.fail(row, found.problem)
            elif found.digest and found.traits:
                table.recover(row)
                read[row] = found.digest, found.traits
        digests = [digest for digest, _ in read.values()]
        same = table.identify(list(read), digests)
        table.describe(same, [traits for _, traits in read.values()])
        # Before they count as analysed, so that no guess can export a photo marked never to share.
        if succession.pass_answers_on(list(read)):
            self.reload_marks()
        encoded.update(digests)
        with table.lock:
            table.columns["analysed"][same] = True

    def _note_encoded(self) -> set[bytes]:
        table = self.table
        encoded = self.cache.encoded(self.analyser.key)
        with table.lock:
            table.columns["analysed"] = [digest in encoded for digest in table.digests]
        return encoded

    def reload_marks(self) -> bool:
        """Take the catalogue's word for every answer. True if that changed any."""
        with self.table.lock:
            return self.table.replace_marks(self.catalogue.marks())
