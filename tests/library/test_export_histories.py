"""Whatever was marked, lost and exported before, an export keeps its promises.

Each photo has a colour of its own, so the pixels tell which photo a file shows.
Set HISTORIES to try more of them.
"""

import io
import os
import random
import re
import shutil
from contextlib import closing
from zipfile import ZipFile

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from photosorter.errors import Cancelled
from photosorter.library.choice import Choice, choose
from photosorter.library.core import Library
from photosorter.library.export import plan_export, write_export
from photosorter.library.runtime import configuration
from photosorter.library.runtime.progress import Phase
from photosorter.library.sharing.records import REFUGE
from photosorter.share.options import Options

COLOURS = np.array([(r, g, b) for r in (50, 205) for g in (50, 205) for b in (50, 205)])
STEPS = 24


def photo_in(image):
    return int(np.abs(COLOURS - np.asarray(image.convert("RGB")).mean((0, 1))).sum(1).argmin())


def files_in(folder):
    """Each visible file's bytes, those inside ZIPs too."""
    found = {}
    for path in (each for each in folder.rglob("[!.]*") if each.is_file()):
        name = path.relative_to(folder).as_posix()
        found[name] = path.read_bytes()
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                found |= {f"{name}!{inner}": archive.read(inner) for inner in archive.namelist()}
    return found


def photos_in(name, data):
    if name.endswith(".pdf"):
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            images = [o for page in pdf for o in page.get_objects() if hasattr(o, "get_bitmap")]
            return {photo_in(image.get_bitmap().to_pil()) for image in images}
    return {photo_in(Image.open(io.BytesIO(data)))} if name.endswith(".jpg") else set()


class Owner:
    def __init__(self, library, home, seed):
        self.library, self.out, self.chance = library, home / "out", random.Random(seed)
        self.here = {n: home / f"photos/IMG_{n}.jpg" for n in range(len(COLOURS))}
        self.secret, self.originals, self.entrusted = set(), set(), set()
        for number in self.here:
            self.shoot(number, number)
        library.scan()
        for number in self.here:
            library.editor.choose([self.row(number)], *self.chance.choice([(1,), (1,), (1, 2)]))

    def shoot(self, number, seed):
        grain = np.random.default_rng(seed).integers(-45, 45, (6, 8, 1))
        image = Image.fromarray((COLOURS[number] + grain).astype(np.uint8)).resize((64, 48))
        image.save(self.here[number])
        self.originals.add(self.here[number].read_bytes())

    def row(self, number):
        return self.library.row(self.here[number])

    def pick(self):
        self.library.scan()
        return self.chance.choice(sorted(self.here))

    def mark(self):
        number = self.pick()
        self.secret ^= {number}
        self.library.editor.never_share([self.row(number)], number in self.secret)

    def answer(self):
        editor, row = self.library.editor, self.row(self.pick())
        self.chance.choice([editor.also, editor.reject])([row], self.chance.choice([1, 2]))

    def lose(self):
        """The file goes, or is saved again with other tags."""
        if self.chance.random() < 0.5:
            path = self.here[self.pick()]
            path.write_bytes(b"\xff\xd8\xff\xfe\0\x03!" + path.read_bytes()[2:])
            self.originals.add(path.read_bytes())
        elif len(self.here) > 3:
            self.here.pop(self.pick()).unlink()

    def tidy(self):
        """The owner deletes a copy or a whole folder, and knows what they are doing."""
        if found := sorted([*self.out.glob("*/*.jpg"), *self.out.glob("*/")]):
            path = self.chance.choice(found)
            (shutil.rmtree if path.is_dir() else os.remove)(path)
            self.entrusted &= set(files_in(self.out).values())

    def export(self):
        def often(share):
            return self.chance.random() < share

        choice = Choice(
            albums=self.chance.choice([None, (1,), (2,)]),
            only_new=often(0.15),
            best=2 if often(0.2) else None,
            exclusive=often(0.15),
            friend="Gran" if often(0.15) else None,
        )
        switches = {name: often(0.45) for name in ("originals", "zip", "gallery", "book")}
        options = Options(numbered=often(0.2), keep_date=often(0.8), **switches)
        sorting = self.library.sort()
        rows = choose(self.library, sorting, choice).rows
        planned = plan_export(self.library, sorting, rows, self.out, choice, options)
        moment, secret = self.chance.choice([0, self.chance.randrange(30)]), set(self.secret)
        interruptions = [self.mark_now, self.stop][: self.chance.randrange(3)]

        def progress(phase, done, total):
            while (phase, done) == (Phase.EXPORTING, moment) and interruptions:
                interruptions.pop(0)()

        try:
            warnings = planned.warnings + write_export(self.library, planned, progress).warnings
        except Cancelled:
            planned, warnings = None, []
        self.check(planned if secret == self.secret else None, warnings)

    def mark_now(self):
        self.secret.add(number := self.chance.choice(sorted(self.here)))
        self.library.editor.never_share([self.row(number)])

    def stop(self):
        raise Cancelled

    def check(self, finished, warnings):
        files = files_in(self.out)
        assert not [name for name, data in files.items() if photos_in(name, data) & self.secret]
        refuge = files_in(configuration.catalogue_file().with_name(REFUGE))
        at_hand = {path.read_bytes() for path in self.here.values()}
        # A copy may have gone while its original was there. Otherwise it must be somewhere.
        assert self.entrusted - at_hand <= {*files.values(), *refuge.values()}
        self.entrusted = self.originals & {*files.values(), *refuge.values()}
        for folder in self.out.glob("*/"):
            assert len({path.read_bytes() in self.originals for path in folder.glob("*.jpg")}) <= 1
        for album in finished.albums if finished else ():
            shown = {copy.path: True for copy in album.copies}
            shown |= {kept.path: kept.packed for kept in album.kept}
            own = f"{album.name}/"
            assert {n for n in files if re.fullmatch(rf"{re.escape(own)}[^/]+jpg", n)} == set(shown)
            archive = f"{album.name}.zip"
            if any(line.startswith(f"{archive} is not this export's") for line in warnings):
                continue  # its folder was deleted, and the owner is told which file to send
            inside = (n.removeprefix(f"{archive}!{own}") for n in files if n.startswith(archive))
            zipped = {name for name in inside if re.fullmatch("[^/]+jpg", name)}
            packed = {name.removeprefix(own) for name in shown if shown[name]}
            assert zipped == (packed if finished.options.zip else set())


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "3"))))
def test_no_destination_holds_a_never_share_photo_and_no_last_copy_is_lost(tmp_path, seed):
    (tmp_path / "photos").mkdir()
    with Library(tmp_path / "photos", features="pixels") as library:
        owner = Owner(library, tmp_path, seed)
        acts = [owner.export, owner.mark, owner.answer, owner.lose, owner.tidy]
        for act in owner.chance.choices(acts, [10, 2, 2, 3, 1], k=STEPS):
            act()
        owner.export()
