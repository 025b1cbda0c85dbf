"""The picture that `evaluate --plot` saves: score histograms, and what a learner saw."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from photosorter.errors import PhotoSorterError

Array = NDArray[Any]

WIDTH, MARGIN, PANEL, TILE_ROW, BINS = 1600, 110, 620, 540, 60
# More panels than this would make a picture too tall to read.
MOST_ALBUMS = 24
INK, FAINT, RULE, PAPER = "#20242b", "#666d78", "#e4e7eb", "#ffffff"
# Blue and orange stay distinct with every common kind of colour blindness.
BLUE, ORANGE = (33, 102, 172), (217, 110, 20)


def draw(
    path: Path,
    albums: Sequence[str],
    scores: Array,
    truth: Array,
    pictures: Sequence[tuple[str, Array]] = (),
    weights: Array | None = None,
) -> None:
    """Save the plot, in the format that the name's ending says.

    `scores` is (photos, albums) and `truth` (photos,), each photo's real album. `pictures` are
    grey, with titles, and share one scale. `weights` is a picture that is positive where
    brightness speaks for the first album.
    """
    if len(albums) > MOST_ALBUMS:
        raise PhotoSorterError(f"A plot shows at most {MOST_ALBUMS} albums, not {len(albums)}.")
    if len(albums) == 2:
        title = f"Score for {albums[0]} against {albums[1]}"
        parts = [_histograms(title, albums, (scores[:, 0] - scores[:, 1]) / 2, truth == 0)]
    else:
        parts = [
            _histograms(f"Score for {name}", (name, "the rest"), scores[:, album], truth == album)
            for album, name in enumerate(albums)
        ]
    if pictures or weights is not None:
        parts.append(_tiles(pictures, weights))
    try:
        Image.fromarray(np.vstack([np.asarray(part) for part in parts])).save(path)
    except (OSError, ValueError) as error:
        raise PhotoSorterError(f"Could not save the plot as {path}: {error}") from error


def _histograms(title: str, names: Sequence[str], scores: Array, inside: Array) -> Image.Image:
    image = Image.new("RGB", (WIDTH, PANEL), PAPER)
    pen = ImageDraw.Draw(image, "RGBA")
    left, right, top, bottom = MARGIN, WIDTH - MARGIN, 150, PANEL - 70
    known = np.isfinite(scores)
    edges = np.histogram_bin_edges(np.append(scores[known].astype(float), 0), BINS)
    counts = [np.histogram(scores[known & side], edges)[0] for side in (inside, ~inside)]
    tallest = max(np.max(counts), 5) * 1.05

    def x(score: float) -> float:
        return float(np.interp(score, edges[[0, -1]], (left, right)))

    def y(count: float) -> float:
        return bottom - (bottom - top) * float(count / tallest)

    _write(pen, (left, 50), title, "lm", 34, INK, right - left)
    _write(pen, (left - 14, top - 24), "photos", "rm")
    for tick in _ticks(0, tallest, 5):
        pen.line((left, y(tick), right, y(tick)), RULE, 2)
        _write(pen, (left - 14, y(tick)), f"{tick:g}", "rm")
    for tick in _ticks(edges[0], edges[-1], 10):
        pen.line((x(tick), bottom, x(tick), bottom + 8), FAINT, 2)
        _write(pen, (x(tick), bottom + 30), f"{tick:g}", "mm")
    key = float(left)
    for name, heights, colour in zip(names, counts, (BLUE, ORANGE), strict=True):
        for start, end, height in zip(edges, edges[1:], heights, strict=False):
            if height:
                pen.rectangle((x(start) + 1, y(height), x(end) - 2, bottom), (*colour, 170))
        pen.rectangle((key, 90, key + 22, 112), (*colour, 170))
        key += 80 + _write(pen, (key + 32, 101), f"{name} ({heights.sum():,})", "lm", 24, INK)
    pen.line((left, bottom, right, bottom), FAINT, 2)
    for dash in range(top, bottom, 20):
        pen.line((x(0), dash, x(0), dash + 10), INK, 2)
    return image


def _tiles(pictures: Sequence[tuple[str, Array]], weights: Array | None) -> Image.Image:
    image = Image.new("RGB", (WIDTH, TILE_ROW), PAPER)
    pen = ImageDraw.Draw(image)
    tiles = []
    if pictures:
        span = min(p.min() for _, p in pictures), max(p.max() for _, p in pictures)
        tiles = [(title, np.interp(picture, span, (0, 255))) for title, picture in pictures]
    if weights is not None:
        reach = float(np.abs(weights).max()) or 1
        tiles.append(("Weights", _diverging(weights / reach)))
    slot = (WIDTH - 2 * MARGIN) // len(tiles)
    edge, top = min(384, slot * 9 // 10), 70
    for place, (title, tile) in enumerate(tiles):
        left = MARGIN + place * slot + (slot - edge) // 2
        _write(pen, (left + edge / 2, top - 30), title, "mm", 26, INK, edge)
        picture = Image.fromarray(tile.round().astype(np.uint8))
        image.paste(picture.resize((edge, edge), Image.Resampling.NEAREST), (left, top))
        pen.rectangle((left - 1, top - 1, left + edge, top + edge), outline=FAINT)
    if weights is not None:
        scale = _diverging(np.tile(np.linspace(-1, 1, edge), (16, 1)))
        image.paste(Image.fromarray(scale.astype(np.uint8)), (left, top + edge + 14))
        for share, anchor in enumerate(("lm", "mm", "rm")):
            label = f"{reach * (share - 1):.2g}"
            _write(pen, (left + edge * share / 2, top + edge + 50), label, anchor)
    return image


def _diverging(values: Array) -> Array:
    """From orange at -1, through white at 0, to blue at 1."""
    stops = np.array([ORANGE, (255, 255, 255), BLUE]).T
    return np.stack([np.interp(values, (-1, 0, 1), channel) for channel in stops], axis=-1)


def _ticks(low: float, high: float, most: int) -> Array:
    """Round numbers from `low` to `high`."""
    rough = (high - low) / most
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[steps >= rough][0]
    return np.asarray(np.arange(int(np.ceil(low / step)), int(np.floor(high / step)) + 1) * step)


def _write(
    pen: ImageDraw.ImageDraw,
    place: tuple[float, float],
    text: str,
    anchor: str,
    size: int = 22,
    colour: str = FAINT,
    room: int = WIDTH // 3,
) -> float:
    """Write one line, smaller if it would not fit its `room`, and return its width."""
    text = " ".join(text.encode(errors="replace").decode().split())
    wanted = pen.textlength(text, ImageFont.load_default(size))
    font = ImageFont.load_default(max(size * min(1, room / max(wanted, 1)), 6))
    pen.text(place, text, colour, font, anchor)
    return pen.textlength(text, font)
