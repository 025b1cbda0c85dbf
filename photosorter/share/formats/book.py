"""An album as a PDF photo book: one file that opens anywhere, with a page for each photo."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pydyf

from photosorter.message import Message
from photosorter.photos.formats.jpeg import to_jpeg
from photosorter.share.destination.album_folder import AlbumFolder
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import printable
from photosorter.share.destination.recipe import Recipe
from photosorter.share.formats.bundles import Bundles
from photosorter.share.formats.gallery import Map, day, pixels_of, summary

BOOK = "book"  # the kind of its recipe
# A part is put together in memory, and a phone must open it. This many is about 100 MB.
MOST_PAGES = 400
# Sharper than a phone's screen, and good enough for a print at home.
_SIDE, _QUALITY = 1600, 80
# In points. Pages are as wide as A4 and as tall as their photos, so that they fill a phone.
_WIDTH, _MARGIN, _CAPTION, _GAP = 595, 18, 20, 4
_INNER = _WIDTH - 2 * _MARGIN
_TALLEST = 3 * _INNER
_INK, _QUIET = (0.14, 0.13, 0.12), (0.42, 0.4, 0.37)
# All that the fonts built into every PDF reader can draw.
_ALPHABET = "cp1252"

Frame = tuple[float, float, float, float]  # left, bottom, width, height


@dataclass(frozen=True)
class _Picture:
    jpeg: bytes
    width: int
    height: int
    taken: datetime | None


def update(
    folder: AlbumFolder, title: str, copies: Sequence[Entry], imap: Map, step: Callable[[], None]
) -> list[Message]:
    """Make the book beside the folder hold exactly these copies. Returns lines for the owner."""
    count = math.ceil(len(copies) / MOST_PAGES)
    books = Bundles(folder, BOOK, ".pdf", count)

    def fill(part: Sequence[Entry], number: int, file: BinaryIO) -> None:
        pictures = {}
        for copy, picture in imap(partial(_picture, folder.path), part):
            pictures[copy] = picture
            step()
        pages = [picture for copy in part if (picture := pictures[copy])]
        _Book(printable(title), books.part(number), pages).pdf.write(file)

    for index in range(count):
        part = copies[index * len(copies) // count : (index + 1) * len(copies) // count]
        made_from = title, count, [(copy.digest, copy.recipe) for copy in part]
        if not books.put(index + 1, made_from, partial(fill, part, index + 1))[1]:
            for _ in part:
                step()
    return books.finish()


def _picture(folder: Path, copy: Entry) -> tuple[Entry, _Picture | None]:
    """Runs on a worker. New pixels, so that even an exact copy's page tells no location."""
    pixels = pixels_of(folder, copy, _SIDE)
    if pixels is None:
        return copy, None
    height, width = pixels.shape[:2]
    return copy, _Picture(to_jpeg(pixels, _QUALITY), width, height, Recipe.parse(copy.recipe).date)


class _Book:
    def __init__(self, title: str, part: str, pictures: Sequence[_Picture]) -> None:
        self.pdf = pydyf.PDF()
        self.pdf.info["Title"] = pydyf.String(title)
        self._pictures = pictures
        self._images = [self._add(_image(picture)) for picture in pictures]
        self._fonts = pydyf.Dictionary(
            {"Plain": self._add(_font("Helvetica")), "Bold": self._add(_font("Helvetica-Bold"))}
        )
        self._cover(title, summary([picture.taken for picture in pictures], part))
        for index in range(len(pictures)):
            self._photo_page(index)

    def _cover(self, title: str, about: str) -> None:
        count = len(self._pictures)
        across = min(3, math.isqrt(count))
        page, shown = pydyf.Stream(), [n * count // across**2 for n in range(across**2)]
        for place, index in enumerate(shown):
            step = (_INNER + _GAP) / across
            line, column = divmod(place, across)
            left, bottom = _MARGIN + column * step, _MARGIN + (across - 1 - line) * step
            self._fill(page, index, (left, bottom, step - _GAP, step - _GAP))
        top = _MARGIN + _INNER
        if title.encode(_ALPHABET, "ignore").decode(_ALPHABET) == title:
            # No letter is wider than the font's size, and an average one is about 0.6 of it.
            _write(page, title, "Bold", min(40, _INNER / (0.75 * len(title))), top + 52, _INK)
        _write(page, about, "Plain", 16, top + 24, _QUIET)
        self._add_page(page, top + 120, shown)

    def _photo_page(self, index: int) -> None:
        picture, page = self._pictures[index], pydyf.Stream()
        scale = min(_INNER / picture.width, _TALLEST / picture.height)
        width, height = picture.width * scale, picture.height * scale
        bottom = _MARGIN + (_CAPTION if picture.taken else 0)
        self._fill(page, index, ((_WIDTH - width) / 2, bottom, width, height))
        if picture.taken:
            _write(page, day(picture.taken), "Plain", 13, _MARGIN - 2, _QUIET)
        self._add_page(page, bottom + height + _MARGIN, [index])

    def _fill(self, page: pydyf.Stream, index: int, frame: Frame) -> None:
        """With the middle of a picture."""
        picture, (left, bottom, width, height) = self._pictures[index], frame
        scale = max(width / picture.width, height / picture.height)
        wide, tall = picture.width * scale, picture.height * scale
        page.push_state()
        page.rectangle(*frame)
        page.clip()
        page.end()
        page.set_matrix(wide, 0, 0, tall, left - (wide - width) / 2, bottom - (tall - height) / 2)
        page.draw_x_object(f"P{index}")
        page.pop_state()

    def _add_page(self, content: pydyf.Stream, height: float, shown: Sequence[int]) -> None:
        images = pydyf.Dictionary({f"P{index}": self._images[index] for index in shown})
        page = {
            "Type": "/Page",
            "Parent": self.pdf.pages.reference,
            "MediaBox": pydyf.Array([0, 0, _WIDTH, height]),
            "Contents": self._add(content),
            "Resources": pydyf.Dictionary({"Font": self._fonts, "XObject": images}),
        }
        self.pdf.add_page(pydyf.Dictionary(page))

    def _add(self, part: pydyf.Object) -> bytes:
        self.pdf.add_object(part)
        return bytes(part.reference)


def _image(picture: _Picture) -> pydyf.Stream:
    kind = {"Type": "/XObject", "Subtype": "/Image", "Filter": "/DCTDecode"}
    colour = {"ColorSpace": "/DeviceRGB", "BitsPerComponent": 8}
    size = {"Width": picture.width, "Height": picture.height}
    return pydyf.Stream([picture.jpeg], kind | colour | size)


def _font(name: str) -> pydyf.Dictionary:
    kind = {"Type": "/Font", "Subtype": "/Type1", "Encoding": "/WinAnsiEncoding"}
    return pydyf.Dictionary(kind | {"BaseFont": f"/{name}"})


def _write(
    page: pydyf.Stream, text: str, font: str, size: float, height: float, colour: tuple[float, ...]
) -> None:
    page.begin_text()
    page.set_color_rgb(*colour)
    page.set_font_size(font, size)
    page.move_text_to(_MARGIN, height)
    page.show_text_string(text.encode(_ALPHABET))
    page.end_text()
