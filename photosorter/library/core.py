"""The library: some folders, seen through one catalogue, one cache and one feature method."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from photosorter.errors import PhotoSorterError
from photosorter.features import DEFAULT
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.learning import Learner
from photosorter.library.analysis.likeness import Likeness
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.subjects import Subjects
from photosorter.library.analysis.twins import Twins
from photosorter.library.answers.editor import Editor
from photosorter.library.answers.table_photos import TablePhotos
from photosorter.library.model.sorting import Sorting, lay_out
from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime import configuration
from photosorter.library.runtime.crash_guard import Guard
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Progress, quietly
from photosorter.library.runtime.recovery import open_catalogue
from photosorter.library.scan.scanner import Scanner
from photosorter.library.scheduler import Job, Scheduler
from photosorter.library.search.finder import Finder
from photosorter.library.search.index import WordIndex
from photosorter.library.search.words import Words
from photosorter.photos.finding.walk import Skipped
from photosorter.store.cache import Cache


class Library:
    """Photos are named by their rows in `table`. Use it in a `with` block, or `close` it."""

    def __init__(
        self,
        *folders: str | Path,
        features: str = DEFAULT,
        catalogue: Path | None = None,
        gives_way: bool = False,
    ) -> None:
        """With `gives_way`, the workers leave the processor to a window when it needs it."""
        self.cache = Cache(configuration.cache_folder())
        self.guard = Guard(self.cache.folder)
        self.analyser = Analyser(features, self.cache, self.guard)
        self.pool = Pool(configuration.Preferences.load().workers, gives_way=gives_way)
        self.catalogue = open_catalogue(catalogue or configuration.catalogue_file())
        self.table = table = PhotoTable()
        self.pictures = Pictures(table, self.catalogue, self.cache, self.guard)
        self.editor = Editor(TablePhotos(table), self.catalogue, self.cache)
        self.scanner = Scanner(
            table, self.catalogue, self.cache, self.analyser, self.guard, self.pool, self.editor
        )
        self.twins = Twins(table, self.catalogue, self.cache, self.pictures)
        words = Words(WordIndex(table, self.cache, self.pictures, self.pool), self.cache)
        self.learner = Learner(
            table, self.cache, self.analyser, self.pictures, self.pool, words.described
        )
        self.finder = Finder(table, self.learner, words)
        self.likeness = Likeness(table, self.cache, self.analyser, self.learner)
        self.subjects = Subjects(
            table, self.cache, self.analyser, self.pictures, self.editor.strokes
        )
        self.set_folders(folders)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self, *, wait: bool = True) -> None:
        """A program that is about to exit need not `wait` for the photos still being read."""
        self.pool.close(wait=wait)
        self.guard.stand_down()
        self.analyser.unload()
        self.finder.words.unload()
        try:
            self.editor.keep_examples()
        finally:
            self.cache.close()
            self.catalogue.close()

    def set_folders(self, folders: Iterable[str | Path]) -> None:
        """The next scan takes these. A folder inside another of them adds nothing."""
        paths = dict.fromkeys(os.path.abspath(folder) for folder in folders)
        self.folders = [p for p in paths if not any(str(up) in paths for up in Path(p).parents)]

    def scan(self, progress: Progress = quietly) -> int:
        """Analyse what is new, and say how many photos that was."""
        generation = self.cache.generation
        new = self.scanner.scan(self.folders, progress)
        if self.cache.generation != generation:
            new = self.scanner.scan(self.folders, progress)
        unreachable = self.scanner.survey.unreachable
        if unreachable and len(unreachable) == len(self.folders):
            raise PhotoSorterError(next(iter(unreachable.values())))
        return new

    def sort(self, progress: Progress = quietly) -> Sorting:
        """Scan, learn from the answers so far, and say where every photo stands."""
        self.scheduler().run_to_the_end(Job.SCAN, progress)
        return self.sorting()

    def learn(self, progress: Progress = quietly) -> Sorting:
        """Like `sort`, but with the photos that the last scan found."""
        self.scheduler().run_to_the_end(Job.LEARN, progress)
        return self.sorting()

    def scheduler(self, looks_a_round: int | None = None) -> Scheduler:
        parts = self.learner, self.finder, self.catalogue, self.cache
        return Scheduler(self.scan, *parts, looks_a_round)

    def sorting(self) -> Sorting:
        """The answers as they are now, over the last guesses."""
        return lay_out(self.table, self.catalogue.albums(), self.learner.learned)

    def row(self, path: str | Path) -> int:
        """The row of a file that a scan has found."""
        if (row := self.table.row_at(os.path.abspath(path))) is None:
            raise PhotoSorterError(f"{path} is not a photo in the open folders.")
        return row

    def relative(self, path: str) -> str:
        """A path as seen from its open folder, with forward slashes."""
        for folder in self.folders:
            if path.startswith(inside := os.path.join(folder, "")):
                return path.removeprefix(inside).replace(os.sep, "/")
        return "." if path in self.folders else path

    def skipped(self) -> list[Skipped]:
        failed = [Skipped(self.table.paths[r], why) for r, why in self.table.problems().items()]
        return sorted(self.scanner.survey.skipped + failed)
