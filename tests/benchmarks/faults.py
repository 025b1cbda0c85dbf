"""Kill real commands at random moments, and check what each kill leaves behind.

python -m tests.benchmarks.faults [KILLS] [SEED]
"""

import io
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from contextlib import closing, redirect_stdout
from itertools import cycle
from pathlib import Path

from PIL import Image

from photosorter import cli
from photosorter.library.runtime import configuration
from photosorter.photos.read import digest_file
from photosorter.store.cache import FILE_NAME
from photosorter.store.catalogue import Catalogue
from tests import drawn

ALBUMS = ("Cats", "Dogs", "Garden")
TIMED_SHARE = 0.08


def complete(words):
    with redirect_stdout(io.StringIO()) as printed:
        assert cli.run([*map(str, words), "--json"]) == 0, words
    return json.loads(printed.getvalue())


def assert_sound(database):
    """On a copy, so that recovering from the kill is left to the next command."""
    with tempfile.TemporaryDirectory() as scratch:
        for ending in ("", "-wal", "-journal"):
            if os.path.exists(f"{database}{ending}"):
                shutil.copyfile(f"{database}{ending}", Path(scratch, f"copy{ending}"))
        with closing(sqlite3.connect(Path(scratch, "copy"))) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)], database


class Trial:
    """One catalogue and folder, and what they must hold. The places come from the environment."""

    def __init__(self, home, seed):
        self.chance, self.folder, self.out = random.Random(seed), home / "photos", home / "out"
        drawings = drawn.fill(self.folder, cat=12, dog=12, scene=12)
        self.photos = [path for paths in drawings.values() for path in paths]
        self.digests = {path: digest_file(path) for path in self.photos}
        self.answers = {}
        self.seconds = {}
        for album, paths in zip(ALBUMS, drawings.values(), strict=True):
            complete(["label", *paths, "--album", album])
            self.answers |= dict.fromkeys(paths, album)

    def attempt(self, command):
        """Run a command, and say whether it was killed before it ended."""
        words, answers = getattr(self, command)()
        originals = {path: path.read_bytes() for path in self.photos}
        killed, printed = self.interrupt(words)
        self.check_files(originals)
        # An answer that was not acknowledged may be saved or not, but never in part.
        assert self.saved_answers() in ([answers] if printed else [answers, self.answers]), words
        result = complete(words)
        self.answers, self.digests = answers, {path: digest_file(path) for path in self.photos}
        assert self.saved_answers() == answers
        if command == "scan":
            assert (result["photos"], result["skipped"]) == (len(self.photos), [])
        if command == "export":
            self.check_export(result)
        return killed

    def label(self):
        paths, album = self.chance.sample(self.photos, 10), self.chance.choice(ALBUMS)
        return ["label", *paths, "--album", album], self.answers | dict.fromkeys(paths, album)

    def scan(self):
        """With the cache lost, or else with photos renamed and their tags rewritten."""
        if self.chance.random() < 0.5:
            shutil.rmtree(configuration.cache_folder(), ignore_errors=True)
        else:
            for index in self.chance.sample(range(len(self.photos)), 12):
                old, comment = self.photos[index], self.chance.randbytes(8)
                new = self.photos[index] = old.with_stem(comment.hex())
                new.write_bytes(b"\xff\xd8\xff\xfe\0\x0a" + comment + old.read_bytes()[2:])
                old.unlink()
                # Until a scan has seen the new file, the answer is still under the old digest.
                self.answers[new] = self.answers.pop(old)
                self.digests[new] = self.digests.pop(old)
        return ["scan", self.folder, "--features", "pixels"], self.answers

    def export(self):
        how = ["--size", self.chance.randrange(200, 400), "--features", "pixels"]
        how += [each for each in ("--zip", "--gallery", "--book") if self.chance.random() < 0.4]
        return ["export", self.folder, self.out, *how], self.answers

    def interrupt(self, words):
        """The moment is drawn from the time that the last such command had the catalogue open."""
        opened = Path(f"{configuration.catalogue_file()}-wal")
        argv = [sys.executable, "-m", "photosorter", *map(str, words)]
        with subprocess.Popen(argv, stdout=subprocess.PIPE) as process:
            while not opened.exists() and process.poll() is None:
                time.sleep(0.001)
            started, usual = time.monotonic(), self.seconds.get(words[0])
            # Otherwise only unusually quick runs would be timed, and late moments never drawn.
            usual = usual if self.chance.random() > TIMED_SHARE else None
            moment, last_open = usual and self.chance.uniform(0, 1.1 * usual), started
            while process.poll() is None and not (moment and time.monotonic() > started + moment):
                last_open = time.monotonic() if opened.exists() else last_open
                time.sleep(0.001)
            killed = process.poll() is None
            process.kill()
            printed = process.communicate()[0]
        if not killed:
            assert process.returncode == 0
            self.seconds[words[0]] = last_open - started
        return killed, printed

    def saved_answers(self):
        with closing(Catalogue(configuration.catalogue_file())) as catalogue:
            names = {frozenset({album.id}): album.name for album in catalogue.albums()}
            marks = catalogue.marks()
        return {path: names[marks[digest].yes] for path, digest in self.digests.items()}

    def check_files(self, originals):
        assert {path: path.read_bytes() for path in self.folder.iterdir()} == originals
        catalogue = configuration.catalogue_file()
        for database in (
            catalogue,
            f"{catalogue}.backup",
            configuration.cache_folder() / FILE_NAME,
        ):
            assert_sound(database)
        for path in self.out.rglob("*"):
            if any(part.startswith(".") for part in path.relative_to(self.out).parts):
                continue
            if path.suffix == ".jpg":
                assert path.read_bytes().endswith(b"\xff\xd9"), path
                with Image.open(path) as picture:
                    picture.load()
            elif path.suffix == ".pdf":
                assert path.read_bytes().rstrip().endswith(b"%%EOF"), path
            elif path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    assert archive.testzip() is None, path

    def check_export(self, result):
        assert not result["failed"]
        files = result["files"]
        assert {self.folder / file["source"]: file["album"] for file in files} == self.answers
        assert {self.out / file["path"] for file in files} == set(self.out.glob("*/*.jpg"))
        assert {path.name for path in self.out.rglob(".*")} == {".photosorter-export"}


def run(home, kills, seed):
    """How many kills each command got. Any fault fails an assertion."""
    trial, counts = Trial(home, seed), Counter()
    for _, command in zip(range(kills), cycle(("label", "scan", "export")), strict=False):
        while not trial.attempt(command):
            pass
        counts[command] += 1
    return counts


def main(kills=200, seed=0):
    with tempfile.TemporaryDirectory() as home:
        for name in ("CATALOG", "CACHE", "CONFIG"):
            os.environ[f"PHOTOSORTER_{name}"] = os.path.join(home, name.lower())
        counts = run(Path(home), kills, seed)
    print(f"No fault in {counts.total()} kills: {dict(counts)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
