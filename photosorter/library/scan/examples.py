"""Answered photos teach wherever their files are: in another folder, unplugged or deleted."""

import os
from contextlib import suppress
from dataclasses import dataclass

from photosorter.library.analysis.analyser import Analyser
from photosorter.library.identity.lasting_records import keep_pictures, keep_traces
from photosorter.library.identity.lineage import digest_at
from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Finding, Known


def file_at(path: str) -> PhotoFile | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return PhotoFile(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class Examples:
    table: PhotoTable
    catalogue: Catalogue
    cache: Cache
    analyser: Analyser
    pool: Pool

    def gather(self, progress: Progress) -> bool:
        """Give a row and a vector to each one outside the open folders. True if there are any."""
        encoded = self.cache.encoded(self.analyser.key)
        away = self._away(encoded)
        self.table.set_examples_away({each.digest: each.path for each in away})
        recalled = self.cache.encoded(self.analyser.recalled_key)
        jobs = []
        for each in away:
            if each.digest not in encoded:
                file = self._file_to_try(each)
                from_picture = not (each.wants_picture or each.digest in recalled)
                if file or from_picture:
                    jobs.append((each, file, from_picture))
        if jobs:
            self.analyser.encoder(progress)
        for done, _ in enumerate(self.pool.imap(lambda job: self._encode(*job), jobs), 1):
            progress(Phase.ANALYSING, done, len(jobs))
        return bool(away)

    def _away(self, encoded: set[bytes]) -> list[Known]:
        table, marks, known = self.table, self.catalogue.marks(), self.catalogue.known()
        here = set(table.same(table.readable().nonzero()[0]).tolist())
        present = {each.photo for each in known if table.row_of(each.digest) in here}
        answered = [e for e in known if (m := marks.get(e.digest)) and (m.yes or m.no)]
        answered.sort(key=lambda each: each.digest in encoded)  # a photo's last digest wins
        return list({e.photo: e for e in answered if e.photo not in present}.values())

    def _file_to_try(self, example: Known) -> PhotoFile | None:
        """Not one that is known to hold something else, to be damaged, or to crash a decoder."""
        file = file_at(example.path)
        seen = self.cache.file(*file) if file else None
        return file if seen is None or seen.digest == example.digest else None

    def _encode(self, example: Known, file: PhotoFile | None, from_picture: bool) -> None:
        """From the file if possible, so that guesses do not depend on what the cache once held."""
        digest, analyser = example.digest, self.analyser
        if file and digest_at(file.path) == digest:
            found = analyser.analyse(file)
            if isinstance(found, Finding):
                self.cache.save([found])
                if found.digest == digest:
                    keep_traces(self.catalogue, self.cache, {digest: file.path})
                    keep_pictures(self.catalogue, self.cache, [digest], at_least=0)
                    return
        if from_picture and (picture := self.catalogue.picture(digest)):
            with suppress(Unreadable):
                vector = analyser.encode(from_jpeg(picture))
                self.cache.save_vector(analyser.recalled_key, digest, vector)
