"""Pictures that the project draws itself: cartoon cats, dogs, flowers and landscapes.

The same kind and seed always give the same picture, and different seeds different ones.
"""

import colorsys
import math
import random
from pathlib import Path

from PIL import Image, ImageDraw

INK, PINK, CREAM = "#2b2226", "#f0a3ab", "#fbf4e8"
CAT_COATS = ["#ee9a45", "#9aa0a8", "#55505a", "#f1e3c8", "#c98047", "#bdb5ac", "#f3b870"]
DOG_COATS = ["#d9a05b", "#a5693c", "#ecd6ac", "#c4854a", "#f3ead9", "#8a6a55", "#e2b577"]


class Pen:
    """Draws about a centre, in units of the subject's size, tilted by an angle."""

    def __init__(self, image, x, y, unit, tilt=0.0):
        self._draw = ImageDraw.Draw(image)
        self._centre, self._unit = complex(x, y), unit
        self._turn = complex(math.cos(tilt), math.sin(tilt))

    def _placed(self, points):
        placed = [self._centre + complex(*point) * self._turn * self._unit for point in points]
        return [(point.real, point.imag) for point in placed]

    def shape(self, colour, *points):
        self._draw.polygon(self._placed(points), fill=colour)

    def line(self, colour, width, *points):
        self._draw.line(self._placed(points), colour, round(width * self._unit) or 1, "curve")
        for end in points[0], points[-1]:
            self.oval(colour, *end, width / 2, width / 2)

    def oval(self, colour, x, y, across, down, lean=0.0):
        self.shape(colour, *_arc(x, y, across, down, 0, 360, lean))


def _arc(x, y, across, down, start, end, lean=0.0):
    angles = [math.radians(start + (end - start) * step / 40) for step in range(41)]
    turn = complex(math.cos(lean), math.sin(lean))
    points = [complex(across * math.cos(a), down * math.sin(a)) * turn for a in angles]
    return [(x + point.real, y + point.imag) for point in points]


def _hue(hue, light, strength=0.55):
    return tuple(round(255 * v) for v in colorsys.hls_to_rgb(hue % 1, light, strength))


def _darker(colour, share):
    return tuple(round(v * share) for v in bytes.fromhex(colour[1:]))


def _wash(image, top, bottom):
    fade = Image.linear_gradient("L").resize(image.size)
    image.paste(top, (0, 0, *image.size))
    image.paste(bottom, mask=fade)


def _setting(image, rng):
    """A wall and a floor. Returns pens for the subject's body and head."""
    width, height = image.size
    hue, unit = rng.random(), min(image.size) * rng.uniform(0.22, 0.28)
    _wash(image, _hue(hue, 0.86), _hue(hue + 0.06, 0.72))
    room = Pen(image, 0, 0, 1)
    for _ in range(rng.randint(3, 7)):
        radius = rng.uniform(0.03, 0.11) * height
        spot = rng.random() * width, rng.random() * height * 0.7
        room.oval(_hue(hue + rng.uniform(-0.1, 0.1), 0.88), *spot, radius, radius)
    floor = (0, round(height * rng.uniform(0.72, 0.85)), width, height)
    image.paste(_hue(hue + rng.uniform(0.1, 0.5), 0.6, 0.3), floor)
    x, y = width * rng.uniform(0.36, 0.64), height * rng.uniform(0.42, 0.5)
    return Pen(image, x, y, unit), Pen(image, x, y, unit, rng.uniform(-0.22, 0.22))


def _sitting(body, coat):
    body.oval(_darker(coat, 0.9), 0, 1.65, 0.9, 1.15)
    body.oval(CREAM, 0, 1.45, 0.42, 0.7)


def _cat(image, rng):
    body, head = _setting(image, rng)
    coat, eyes = rng.choice(CAT_COATS), rng.choice(["#9ccc55", "#f2c744", "#7cc4e4"])
    stripe, way = _darker(coat, 0.7), rng.choice([-1, 1])
    body.line(stripe, 0.22, *_arc(way * 0.7, 1.05, way * 0.75, 0.85, 90, -25))
    _sitting(body, coat)
    for side in -1, 1:
        head.shape(coat, (side * 0.98, -0.1), (side * 0.92, -1.35), (side * 0.15, -0.7))
        head.shape(PINK, (side * 0.83, -0.45), (side * 0.82, -1.1), (side * 0.4, -0.7))
    head.oval(coat, 0, 0, 1.05, 0.85)
    for x in -0.2, 0, 0.2:
        head.shape(stripe, (x - 0.07, -0.82), (x + 0.07, -0.82), (x * 0.8, -0.4))
    pupil = rng.uniform(0.05, 0.12)
    for side in -1, 1:
        head.oval(CREAM, side * 0.17, 0.38, 0.25, 0.2)
        head.oval(INK, side * 0.43, -0.08, 0.25, 0.21, -side * 0.25)
        head.oval(eyes, side * 0.43, -0.08, 0.22, 0.18, -side * 0.25)
        head.oval(INK, side * 0.43, -0.08, pupil, 0.17)
        head.oval("white", side * 0.43 + 0.06, -0.15, 0.04, 0.04)
    for side in -1, 1:
        head.line(INK, 0.03, *_arc(side * 0.14, 0.35, 0.14, 0.12, 0, 180))
        for rise in -0.17, 0.03, 0.23:
            head.line(INK, 0.018, (side * 0.45, 0.34 + rise / 4), (side * 1.45, 0.3 + rise))
    head.shape("#e07a88", (-0.12, 0.18), (0.12, 0.18), (0, 0.34))


def _dog(image, rng):
    body, head = _setting(image, rng)
    coat = rng.choice(DOG_COATS)
    ear, droop = _darker(coat, rng.uniform(0.5, 0.7)), rng.uniform(0.15, 0.45)
    _sitting(body, coat)
    body.line(_hue(rng.random(), 0.5, 0.7), 0.17, *_arc(0, 0.8, 0.6, 0.35, 20, 160))
    body.oval("#f5cc4a", 0, 1.3, 0.12, 0.12)
    head.oval(coat, 0, -0.05, 0.85, 0.95)
    if rng.random() < 0.5:
        head.oval(ear, rng.choice([-0.36, 0.36]), -0.27, 0.27, 0.32)
    head.oval(CREAM, 0, -0.1, 0.12, 0.7)
    head.oval(CREAM, 0, 0.45, 0.55, 0.47)
    head.oval(INK, 0, 0.6, 0.27, 0.2)
    head.oval("#ec7c8b", 0, 0.8, 0.17, rng.uniform(0.2, 0.3))
    for side in -1, 1:
        head.oval(CREAM, side * 0.22, 0.44, 0.27, 0.2)
        head.line(INK, 0.035, *_arc(side * 0.22, 0.44, 0.22, 0.19, 0, 180))
        head.oval(ear, side * 0.92, -0.05, 0.3, 0.75, -side * droop)
        head.oval(INK, side * 0.35, -0.25, 0.12, 0.13)
        head.oval("white", side * 0.35 + 0.04, -0.3, 0.04, 0.04)
    head.oval(INK, 0, 0.24, 0.23, 0.17)
    head.oval("#8a8088", -0.06, 0.18, 0.07, 0.035)


def _flower(image, rng):
    stem, head = _setting(image, rng)
    stem.line("#4f9a55", 0.12, (0, 0), (0, 3))
    for side in -1, 1:
        stem.oval("#62b064", side * 0.45, 1.5 + side * 0.15, 0.5, 0.18, -side * 0.6)
    hue, petals = rng.uniform(0.7, 1.15), rng.randint(7, 13)
    for reach, light, offset in (0.7, 0.6, 0), (0.5, 0.74, 0.5):
        for petal in range(petals):
            angle = math.tau * (petal + offset) / petals
            x, y = reach * math.cos(angle), reach * math.sin(angle)
            head.oval(_hue(hue, light, 0.85), x, y, reach * 0.7, reach * 0.3, angle)
    head.oval("#f3bd3a", 0, 0, 0.3, 0.3)


def _scene(image, rng):
    width, height = image.size
    sky, land = rng.uniform(0.52, 0.72), rng.uniform(0.2, 0.45)
    _wash(image, _hue(sky, 0.66, 0.7), _hue(rng.uniform(0.0, 0.14), 0.84, 0.95))
    pen, across = Pen(image, 0, 0, height), width / height
    pen.oval("#fff3c4", rng.uniform(0.1, 0.9) * across, rng.uniform(0.14, 0.3), 0.08, 0.08)
    for _ in range(rng.randint(3, 5)):
        x, top = rng.random() * across, rng.uniform(0.22, 0.42)
        pen.shape(_hue(sky, rng.uniform(0.45, 0.6), 0.22), (x - 0.6, 1), (x, top), (x + 0.6, 1))
        snow = 0.08 * 0.6 / (1 - top)
        pen.shape("white", (x - snow, top + 0.08), (x, top), (x + snow, top + 0.08))
    for level, light in (0.66, 0.55), (0.77, 0.45), (0.88, 0.36):
        phase, wave = rng.uniform(0, 6), rng.uniform(2, 5)
        xs = [across * step / 40 for step in range(41)]
        ridge = [(x, level + 0.04 * math.sin(phase + wave * x)) for x in xs]
        pen.shape(_hue(land, light, 0.38), *ridge, (across, 1), (0, 1))
        for x, y in rng.sample(ridge, rng.randint(1, 4)):
            tall = (level - 0.45) * rng.uniform(0.3, 0.5)
            tree = (x - tall / 3, y + 0.02), (x, y - tall), (x + tall / 3, y + 0.02)
            pen.shape(_hue(land + 0.08, light - 0.16, 0.4), *tree)


KINDS = {"cat": _cat, "dog": _dog, "flower": _flower, "scene": _scene}


def draw(kind: str, seed: int, size: tuple[int, int] = (400, 300)) -> Image.Image:
    # Pillow does not smooth edges, so draw large and reduce.
    image = Image.new("RGB", (size[0] * 2, size[1] * 2))
    KINDS[kind](image, random.Random(f"{kind} {seed}"))
    return image.reduce(2)


def fill(folder: Path, **counts: int) -> dict[str, list[Path]]:
    """Save JPEGs named like cat-00.jpg: `fill(folder, cat=5, dog=5, scene=10)`."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {
        kind: [folder / f"{kind}-{seed:02}.jpg" for seed in range(count)]
        for kind, count in counts.items()
    }
    for kind, of_kind in paths.items():
        for seed, path in enumerate(of_kind):
            draw(kind, seed).save(path, quality=90)
    return paths
