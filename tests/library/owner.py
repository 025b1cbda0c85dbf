"""What an owner and their other programs do, for the tests of the library and the commands."""

import io
import json
import os
from contextlib import redirect_stdout

from PIL import Image
from PIL.ExifTags import IFD, Base

from photosorter import cli
from tests.drawn import draw

SCANNING = ("scan", "sort", "ask", "export", "similar", "evaluate", "tag")


def say(*words):
    """What a command prints for people. Where no method is named, the quickest is used."""
    words = list(map(str, words))
    if words[0] in SCANNING and "--features" not in words:
        words += ["--features", "pixels"]
    with redirect_stdout(io.StringIO()) as printed:
        assert cli.run(words) == 0
    return printed.getvalue()


def run(*words):
    return json.loads(say(*words, "--json").encode("ascii"))


def rows(folder, *options):
    return {row["path"]: row for row in run("sort", folder, *options)["photos"]}


def answered(folder):
    """Each answered file's albums."""
    return {path: row["albums"] for path, row in rows(folder).items() if row["answered"]}


def private(folder):
    return {path for path, row in rows(folder).items() if row["never_share"]}


def save(path, kind="cat", seed=0, taken=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    tags = Image.Exif()
    if taken:
        tags[IFD.Exif] = {Base.DateTimeOriginal: taken}
    draw(kind, seed, (200, 150)).save(path, exif=tags.tobytes())
    return path


def retag(path, to=None, note=b"five stars"):
    """The same JPEG picture with a comment added, in place or as another file."""
    data, to = path.read_bytes(), to or path
    to.write_bytes(data[:2] + b"\xff\xfe" + (len(note) + 2).to_bytes(2) + note + data[2:])
    return to


def set_time(path, seconds):
    os.utime(path, (seconds, seconds))
