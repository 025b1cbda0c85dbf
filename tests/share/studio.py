"""Drawn photos, a ledger in memory, and exports of them."""

import io
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from PIL import ExifTags, Image

from photosorter.photos.decode import decode
from photosorter.photos.read import digest, digest_file
from photosorter.share.destination.safeguards import Safeguards
from photosorter.share.options import AlbumExport, Item, Options
from photosorter.share.plan import plan
from photosorter.share.write import write
from tests.filming import PLACE, film
from tests.photos.drawing import scene

TAKEN = datetime(2019, 7, 14, 9, 30, 5)
CAMERA = b"SecretCam"


class MemoryLedger:
    def __init__(self):
        self.rows = {}

    def entries(self, destination_id):
        return [entry for key, entry in self.rows.items() if key[0] == destination_id]

    def beside(self, photos):
        holding = {key[0] for key, entry in self.rows.items() if entry.photo in photos}
        found = ((key[0], entry) for key, entry in self.rows.items() if key[0] in holding)
        return [(folder, entry) for folder, entry in found if entry.path.startswith("../")]

    def record(self, destination_id, entries):
        self.rows.update({(destination_id, e.path, e.digest): e for e in entries})

    def forget(self, destination_id, entries):
        for entry in entries:
            self.rows.pop((destination_id, entry.path, entry.digest), None)


def item_of(path, photo=1):
    data = path.read_bytes()
    picture = decode(data, 32)
    size = picture.width, picture.height
    return Item(photo, str(path), digest(data), len(data), *size, picture.taken)


def album(items, withdrawn=(), name="Cats", id=1):
    return AlbumExport(id, name, items, {item.photo: "withdrawn" for item in withdrawn})


def tree(folder):
    """Every visible file under a folder, with its bytes."""
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}


def stamps(folder):
    return {p: (p.stat().st_ino, p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def opened(data):
    return Image.open(io.BytesIO(data))


@dataclass
class Studio:
    source: Path
    out: Path
    ledger: MemoryLedger = field(default_factory=MemoryLedger)
    count: int = 0
    barred: dict = field(default_factory=dict)

    def photo(self, name, image=None, **changes):
        """A photo with a date, a place and a camera's name in it."""
        self.count += 1
        noise = np.random.default_rng(self.count).integers(0, 256, (6, 8, 3), np.uint8)
        image = image or Image.fromarray(noise).resize((96, 72))
        exif = Image.Exif()
        exif[ExifTags.Base.Make] = CAMERA.decode()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{TAKEN:%Y:%m:%d %H:%M:%S}"}
        exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (48.0, 51.0, 30.0)}
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, exif=exif.tobytes())
        return replace(item_of(path, self.count), **changes)

    def video(self, name, seconds=2, size=(128, 96), **settings):
        """With a place and a camera's name in it. Its last second is what stands for it."""
        self.count += 1
        shots = [scene(*size, 10 * self.count + second) for second in range(seconds)]
        tags = {"location": PLACE, "make": CAMERA.decode()}
        path = film(self.source / name, shots, tags=tags, **settings)
        item = Item(
            self.count, str(path), digest_file(str(path)), path.stat().st_size, *size, TAKEN
        )
        return replace(item, duration=seconds, moment=seconds - 1)

    @property
    def safeguards(self):
        def everywhere(digest):
            return map(str, self.source.rglob("*"))

        return Safeguards(lambda: dict(self.barred), everywhere, [], self.refuge)

    @property
    def refuge(self):
        return self.out.with_name(f"{self.out.name} set aside")

    def bar(self, *items):
        self.barred |= {item.photo: "barred" for item in items}

    def photos(self, stems):
        return [self.photo(f"{stem}.jpg") for stem in stems]

    def plan(self, *albums, **options):
        return plan(self.out, albums, Options(**options), self.ledger, self.safeguards)

    def write(self, planned, progress=lambda done, total: None):
        return write(planned, self.ledger, self.safeguards, map, progress)

    def export(self, *albums, **options):
        return self.write(self.plan(*albums, **options))

    def files(self):
        return set(tree(self.out))
