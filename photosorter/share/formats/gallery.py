"""An album's page, and the small pictures that it shows. They are made from the copies."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from photosorter.photos.decode import decode
from photosorter.photos.formats.jpeg import to_jpeg
from photosorter.photos.pixels import Pixels, Wanted, shrink
from photosorter.photos.read import Unreadable, digest, read
from photosorter.photos.video import clock, picture_at
from photosorter.resource_files import RESOURCES
from photosorter.share.destination.album_folder import AlbumFolder
from photosorter.share.destination.earlier_exports import listing, locate
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import Names, printable
from photosorter.share.destination.recipe import Recipe
from photosorter.share.formats.render import QUALITY
from photosorter.share.formats.shaping import turned

if TYPE_CHECKING:
    from jinja2 import Template

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

PAGE, PICTURE = "page", "picture"  # kinds of recipe
INDEX = "index", ".html"
# Sharp two across on a phone, yet a screenful weighs less than one photo. A shared copy decodes
# straight to this size.
TILE_SIDE, _TILE_QUALITY = 512, 70
# A copy of no more bytes than this is its own tile: a smaller picture would save little.
LIGHT = 80_000
_VIEW_SIDE = 2048
_STEM = 16  # letters in a picture's name


@dataclass(frozen=True)
class Slide:
    """A photo on the page. Paths are from the album's folder."""

    file: str
    tile: str
    view: str  # the file itself, unless it is an original, which a browser may not be able to show
    taken: datetime | None
    aspect: float = 1  # width over height
    duration: float = 0  # in seconds, for a video

    @property
    def pictures(self) -> list[str]:
        """What the page needs for it besides the file."""
        return [path for path in (self.tile, self.view) if path != self.file]


def page(title: str, slides: Sequence[Slide], part: str = "") -> bytes:
    videos = sum(bool(slide.duration) for slide in slides)
    about = summary([slide.taken for slide in slides], part, videos)
    values = {"title": printable(title), "slides": slides, "about": about}
    return _template().render(values, day=day, clock=clock).encode()


def summary(dates: Sequence[datetime | None], part: str, videos: int = 0) -> str:
    """The line under an album's title, from each photo's date."""
    days = sorted(filter(None, dates))
    months = " to ".join(dict.fromkeys(f"{each:%B %Y}" for each in days[:1] + days[-1:]))
    kinds = {"photo": len(dates) - videos, "video": videos}
    count = " and ".join(f"{n:,} {kind}{'s' * (n != 1)}" for kind, n in kinds.items() if n)
    return " · ".join(filter(None, (part and f"Part {part}", count, months)))


def day(taken: datetime) -> str:
    return f"{taken.day} {taken:%B %Y}"


def pixels_of(album: Path, copy: Entry, side: int) -> Pixels | None:
    """A copy as it is to be shown, or None if an edit left no picture."""
    path, recipe = locate(album, copy.path), Recipe.parse(copy.recipe)
    try:
        if recipe.duration:
            pixels = picture_at(path, recipe.moment, side)
        else:
            framings = recipe.framings_left
            pixels = decode(read(path), side, side * 5 // 8, False, framings).pixels
    except Unreadable:
        return None
    return turned(pixels, _turn(copy))


def update(
    folder: AlbumFolder,
    title: str,
    copies: Sequence[Entry],
    imap: Map,
    step: Callable[[], None],
) -> dict[str, Slide]:
    """Make the folder's gallery show exactly these copies; with none, remove it. Slides by file."""
    earlier = folder.of_kind(PICTURE)
    inner = _pictures_folder(folder.path, earlier)
    names = Names(n for n in listing(folder.path / inner) if f"{inner}/{n}" not in earlier)
    slides, jobs = {}, []
    for copy in copies:
        if light := _as_its_own_tile(folder, copy):
            slides[copy.path] = light
            step()
            continue
        slides[copy.path] = slide = _slide(copy, inner, names)
        made = all(path in earlier for path in slide.pictures)
        was, _, aspect = (earlier[slide.tile].recipe if made else "").rpartition(" ")
        if was == _recipe(copy):
            slides[copy.path] = replace(slide, aspect=float(aspect))
            step()
        else:
            jobs.append((copy, slide))
    if jobs:
        (folder.path / inner).mkdir(exist_ok=True)
    for copy, slide, pictures in imap(partial(_draw, folder.path), jobs):
        slides[copy.path] = slide
        for path, data in zip(slide.pictures, pictures, strict=False):
            with folder.writing(path, f"{_recipe(copy)} {slide.aspect}") as file:
                file.write(data)
        step()
    folder.land()
    slides = {f: s for f, s in slides.items() if all(path in folder.intact for path in s.pictures)}
    wanted = {path for slide in slides.values() for path in slide.pictures}
    if slides:
        name, html = folder.names(PAGE).claim(*INDEX), page(title, list(slides.values()))
        wanted.add(name)
        if name not in folder.intact or folder.intact[name].digest != digest(html):
            with folder.writing(name, PAGE) as file:
                file.write(html)
            folder.land()
    folder.remove((earlier | folder.of_kind(PAGE)).keys() - wanted)
    with suppress(OSError):  # it goes only when empty
        (folder.path / inner).rmdir()
    return slides


def orphans(folder: AlbumFolder) -> list[str]:
    """The pictures of copies that have left the folder."""
    stems = {_stem(entry) for entry in (folder.intact | folder.edited).values() if entry.photo}
    pictures = folder.of_kind(PICTURE)
    return [path for path in pictures if os.path.basename(path)[:_STEM] not in stems]


def _stem(copy: Entry) -> str:
    """Pictures are named after the copy's digest, so a changed copy never shows old ones."""
    return copy.digest.hex()[:_STEM]


def _pictures_folder(album: Path, earlier: Iterable[str]) -> str:
    for path in earlier:
        return path.partition("/")[0]
    # An empty folder of that name is ours, from an export that was cut short.
    taken = (
        each.name
        for each in list(os.scandir(album))
        if not each.is_dir(follow_symlinks=False) or os.listdir(each)
    )
    return Names(taken).claim("gallery")


def _slide(copy: Entry, folder: str, names: Names) -> Slide:
    recipe, stem = Recipe.parse(copy.recipe), _stem(copy)
    tile = f"{folder}/{names.claim(stem, '.jpg')}"
    view = f"{folder}/{names.claim(f'{stem}-large', '.jpg')}" if recipe.original else copy.path
    return Slide(copy.path, tile, view, recipe.date, duration=recipe.duration)


def _turn(copy: Entry) -> int:
    """Other copies are turned already."""
    recipe = Recipe.parse(copy.recipe)
    return recipe.turn if recipe.original else 0


def _recipe(copy: Entry) -> str:
    """Of its pictures. On record, their aspect follows it."""
    recipe = Recipe.parse(copy.recipe)
    framed = f" framed {recipe.framings}" if recipe.framings or recipe.trimmed else ""
    return f"{PICTURE} whole" + " turned" * _turn(copy) + framed


def _as_its_own_tile(folder: AlbumFolder, copy: Entry) -> Slide | None:
    """Only a copy that was rendered here is sure to be an upright JPEG."""
    if copy.size > LIGHT or copy.path not in folder.intact:
        return None
    if (recipe := Recipe.parse(copy.recipe)).original or recipe.duration:
        return None
    with Image.open(locate(folder.path, copy.path), formats=["JPEG"]) as header:
        return Slide(copy.path, copy.path, copy.path, recipe.date, _aspect(*header.size))


def _draw(album: Path, job: tuple[Entry, Slide]) -> tuple[Entry, Slide, list[bytes]]:
    """Runs on a worker. Gives the slide with its aspect, and its `pictures` if there are any."""
    copy, slide = job
    needs_view = slide.view != slide.file
    pixels = pixels_of(album, copy, _VIEW_SIDE if needs_view else TILE_SIDE)
    if pixels is None:
        return copy, slide, []
    tile = to_jpeg(shrink(pixels, Wanted(TILE_SIDE, TILE_SIDE)), _TILE_QUALITY)
    slide = replace(slide, aspect=_aspect(pixels.shape[1], pixels.shape[0]))
    return copy, slide, [tile, to_jpeg(pixels, QUALITY)] if needs_view else [tile]


def _aspect(width: int, height: int) -> float:
    """A panorama's tile shows its middle, or it would be a thin strip."""
    return round(min(max(width / height, 0.5), 3), 3)


@cache
def _template() -> "Template":
    from jinja2 import Environment, FunctionLoader

    def load(name: str) -> str:
        return (RESOURCES / name).read_text("utf-8")

    environment = Environment(loader=FunctionLoader(load), autoescape=True, trim_blocks=True)
    return environment.get_template("gallery.html")
