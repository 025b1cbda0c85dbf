"""An album's ZIP, whole or in parts that each open on their own."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from photosorter.message import Message
from photosorter.share.destination.album_folder import AlbumFolder
from photosorter.share.destination.earlier_exports import BESIDE, locate
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import printable
from photosorter.share.formats.bundles import Bundles
from photosorter.share.formats.gallery import INDEX, Slide, page
from photosorter.share.steps import Steps

ZIP = "zip"  # the kind of its recipe
# Upper bounds, in bytes, on a member's two headers and on the page's line for a photo, names apart.
_HEADERS, _PAGE_LINE = 160, 400
_CHUNK = 16 << 20
_LONGEST_COUNT = " 99999 of 99999 (99)/"


@dataclass
class _Part:
    size: int
    copies: list[Entry] = field(default_factory=list)


def update(
    folder: AlbumFolder,
    title: str,
    copies: Sequence[Entry],
    slides: Mapping[str, Slide],
    limit: int | None,
    step: Steps,
) -> list[Message]:
    """Make the ZIPs beside the folder hold exactly these copies. Returns lines for the owner."""
    parts = _split(folder, title, copies, slides, limit)
    zips, warnings = Bundles(folder, ZIP, ".zip", len(parts)), []
    for number, part in enumerate(parts, 1):
        stem = zips.stem(number)
        shown = [slides[copy.path] for copy in part.copies if copy.path in slides]
        html = page(title, shown, zips.part(number)) if shown else b""
        pictures = {path: folder.intact[path] for slide in shown for path in slide.pictures}
        members = [*part.copies, *pictures.values()]
        made_from = stem, html, [(member.path, member.digest) for member in members]
        path, filled = zips.put(
            number, made_from, partial(_pack, folder, stem, members, html, step)
        )
        for _ in () if filled else part.copies:
            step()
        if limit and path in folder.intact and folder.intact[path].size > limit:
            warnings.append(
                Message.tr(
                    "{file} is over the size limit: {photo} alone is too big",
                    file=path.removeprefix(BESIDE),
                    photo=part.copies[0].path,
                )
            )
    return zips.finish() + warnings


def _split(
    folder: AlbumFolder,
    title: str,
    copies: Sequence[Entry],
    slides: Mapping[str, Slide],
    limit: int | None,
) -> list[_Part]:
    root = len(os.fsencode(folder.path.name + _LONGEST_COUNT))

    def packed(path: str, size: int) -> int:
        return size + _HEADERS + 2 * (root + len(path.encode()))

    empty = packed("".join(INDEX), _HEADERS + (len(page(title, [])) + _PAGE_LINE if slides else 0))
    parts: list[_Part] = []
    for copy in copies:
        size = packed(copy.path, copy.size)
        if slide := slides.get(copy.path):
            size += sum(packed(path, folder.intact[path].size) for path in slide.pictures)
            size += _PAGE_LINE + 3 * len(copy.path.encode())  # a link may escape every byte
        if not parts or (limit and parts[-1].size + size > limit):
            parts.append(_Part(empty))
        parts[-1].size += size
        parts[-1].copies.append(copy)
    return parts


def _pack(
    folder: AlbumFolder,
    stem: str,
    members: Sequence[Entry],
    html: bytes,
    step: Steps,
    file: BinaryIO,
) -> None:
    root = printable(stem)
    # Photos are stored, not compressed: that would take long and gain nothing.
    with ZipFile(file, "w", strict_timestamps=False) as archive:
        if html:
            info = ZipInfo(f"{root}/{''.join(INDEX)}", time.localtime()[:6])
            info.external_attr = 0o100644 << 16
            archive.writestr(info, html)
        for member in members:
            path = locate(folder.path, member.path)
            info = ZipInfo.from_file(path, f"{root}/{member.path}", strict_timestamps=False)
            with open(path, "rb") as source, archive.open(info, "w") as target:
                while chunk := source.read(_CHUNK):
                    target.write(chunk)
                    if len(chunk) == _CHUNK:
                        step(0)  # so that a long video does not hold up cancelling
            if member.photo is not None:
                step()
