"""Telling that two files show one picture or one moment, whatever the feature method.

A *miniature* is a photo in grey, (height, width) uint8, `SIDE` pixels along its longer side.
Sketches find the few pairs that are worth a look, and miniatures then decide.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.likeness.bursts import BURST_SECONDS, Sketches
from photosorter.learn.vectors import Floats, unit
from photosorter.opencv import cv2

Miniature = NDArray[np.uint8]

SIDE = 96
# The least correlation of layouts for a look. Lower finds more crops, and costs more looks.
WORTH_A_LOOK = 0.9
MOST_LOOKS = 4  # at one photo, for its layout and again for its time
MOST_NAMESAKES = 50  # more photos than this share a name only if it says nothing, like "photo"
# The least correlations of detail. Lower ones hold back more twins, and then unrelated photos.
SAME_PICTURE, SAME_MOMENT = 0.7, 0.5
# Of light and dark alone, for a burst whose detail has moved. Looser than a stack's.
SAME_SCENE = 0.9
# How much of a picture's width a crop may keep.
ZOOMS = tuple(0.95**step for step in range(16))
MIRRORED = 4  # the pose after the four quarter turns

# A private photo is looked for in each pose, cut down to its middle, and cut square.
_VIEWS = (*((pose, ZOOMS[:3]) for pose in range(MIRRORED + 1)), (0, ZOOMS[2:6]), (0, ZOOMS[:1]))
_MIDDLE = 0.85
_WORD_END = re.compile(r".$|[^\W_](?=[\W_])")
_GREY = np.array([0.299, 0.587, 0.114], np.float32)
_CELLS, _WAVES = 8, 7
_BLOCK = 512  # its square is few enough correlations to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Secret:
    """A photo that is never shared."""

    picture: Miniature
    layouts: Floats
    """(views, waves)"""
    taken: float
    said: int
    """When the owner marked it."""
    name: str
    """Its file's, in lower case and without the extension."""

    @classmethod
    def of(cls, picture: Miniature, taken: float | None, said: int, name: str = "") -> Self:
        height, width = picture.shape
        whole = _cells(picture)
        views = [_posed(whole, pose) for pose in range(MIRRORED + 1)]
        for tall, wide in (height * _MIDDLE, width * _MIDDLE), (min(height, width),) * 2:
            top, left = int((height - tall) / 2), int((width - wide) / 2)
            views.append(_cells(picture[top : height - top, left : width - left]))
        layouts = _layouts(np.array(views, np.float32).reshape(len(views), -1))
        return cls(picture, layouts, np.nan if taken is None else taken, said, name)


@dataclass(frozen=True)
class Comparison:
    """One way in which a photo may be a twin."""

    secret: Secret
    pose: int
    zooms: Sequence[float]
    moments_apart: bool = False

    def finds(self, picture: Miniature) -> bool:
        pair = picture, _posed(self.secret.picture, self.pose)
        if self.moments_apart and _scene(pair[0]) @ _scene(pair[1]) >= SAME_SCENE:
            return True
        details = [_detail(each) for each in pair]
        return any(
            _fit(part, whole, zoom)
            >= (SAME_MOMENT if self.moments_apart and zoom == 1 else SAME_PICTURE)
            for zoom in self.zooms
            for part, whole in zip(pair, reversed(details), strict=True)
        )


def miniature(pixels: NDArray[np.uint8]) -> Miniature:
    return _scaled(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), SIDE / max(pixels.shape[:2]))


def comparisons(
    sketches: Sketches, taken: NDArray[np.floating], secrets: Sequence[Secret]
) -> Iterator[tuple[int, list[Comparison]]]:
    """The photos that are worth a look, for their layouts or their times (NaN where unknown).

    An edit keeps its capture time, so a photo of the very same second may be any crop.
    """
    secrets = sorted(secrets, key=lambda each: (np.isnan(each.taken), each.taken))
    times = np.array([each.taken for each in secrets])
    theirs = np.array([each.layouts for each in secrets])
    ours = _layouts(sketches.reshape(-1, _CELLS**2, 3) @ _GREY)
    firsts = np.searchsorted(times, taken - BURST_SECONDS)
    ends = np.where(np.isnan(taken), 0, np.searchsorted(times, taken + BURST_SECONDS, "right"))
    by_layout = _best(ours, theirs.reshape(-1, ours.shape[1])) >= WORTH_A_LOOK
    for photo in np.flatnonzero(by_layout | (firsts < ends)).tolist():
        found = []
        if by_layout[photo]:
            alike = theirs.reshape(-1, ours.shape[1]) @ ours[photo]
            views = np.flatnonzero(alike >= WORTH_A_LOOK)
            for each in views[np.argsort(-alike[views])][:MOST_LOOKS].tolist():
                secret, view = divmod(each, len(_VIEWS))
                found.append(Comparison(secrets[secret], *_VIEWS[view]))
        near = np.arange(firsts[photo], ends[photo])
        alike, apart = theirs[near, 0] @ ours[photo], times[near] != taken[photo]
        for place in np.lexsort((-alike, apart))[:MOST_LOOKS].tolist():
            found.append(
                Comparison(secrets[near[place]], 0, ZOOMS[:1] if apart[place] else ZOOMS, True)
            )
        if found:
            yield photo, found


def namesakes(
    names: Sequence[str], taken: NDArray[np.floating], secrets: Sequence[Secret]
) -> Iterator[tuple[int, list[Comparison]]]:
    """Without times to go by, a photo with a secret's name, or that and more, may be any crop."""
    named, photos = defaultdict(list), defaultdict(list)
    for secret in secrets:
        named[secret.name].append(secret)
    for photo, name in enumerate(names):
        for end in _WORD_END.finditer(name):
            if (start := name[: end.end()]) in named:
                photos[start].append(photo)
    for name, some in photos.items():
        for photo in some if len(some) <= MOST_NAMESAKES else ():
            undated = [each for each in named[name] if np.isnan(each.taken + taken[photo])]
            if undated:
                yield photo, [Comparison(each, 0, ZOOMS) for each in undated[:MOST_LOOKS]]


def _best(ours: Floats, theirs: Floats) -> Floats:
    """Each of our layouts' greatest correlation with any of theirs."""
    best = np.full(len(ours), -1, np.float32)
    for start in range(0, len(ours), _BLOCK):
        some, so_far = ours[start : start + _BLOCK].T.copy(), best[start : start + _BLOCK]
        for first in range(0, len(theirs), _BLOCK):
            np.maximum(so_far, (theirs[first : first + _BLOCK] @ some).max(axis=0), out=so_far)
    return best


def _posed(picture: Miniature, pose: int) -> Miniature:
    return np.ascontiguousarray(picture[:, ::-1] if pose == MIRRORED else np.rot90(picture, pose))


def _fit(part: Miniature, whole: Floats, zoom: float) -> float:
    """How well the middle of a picture, shrunk to a share of another's detail, fits in that."""
    scale = zoom * min(whole.shape[0] / part.shape[0], whole.shape[1] / part.shape[1])
    detail = _detail(_scaled(part, scale))
    top, left = (round(side * 0.1) for side in detail.shape)
    middle = detail[top : detail.shape[0] - top, left : detail.shape[1] - left]
    if middle.std() < 1e-3:  # a blank would fit anything
        return 0.0
    return float(cv2.matchTemplate(whole, middle, cv2.TM_CCOEFF_NORMED).max())


def _scene(picture: Miniature) -> Floats:
    cells = _cells(picture).ravel()
    return unit(cells - cells.mean())


def _detail(picture: Miniature) -> Floats:
    """Without the broad light and dark, which unrelated photos share, and at even contrast."""
    grey = picture.astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), 1) - cv2.GaussianBlur(grey, (0, 0), 2.5)
    return np.asarray(detail / (cv2.blur(np.abs(detail), (9, 9)) + 0.5), np.float32)


def _scaled(picture: NDArray[Any], scale: float) -> Miniature:
    height, width = (max(1, round(side * scale)) for side in picture.shape)
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def _cells(picture: Miniature) -> Miniature:
    return np.asarray(cv2.resize(picture, (_CELLS,) * 2, interpolation=cv2.INTER_AREA), np.uint8)


def _layouts(cells: Floats) -> Floats:
    return unit((cells - cells.mean(axis=1, keepdims=True)) @ _waves())


@cache
def _waves() -> Floats:
    """(cells, waves): the broadest cosine waves. Finer ones are fainter, so they count more."""
    line = np.cos(np.outer(np.arange(_CELLS), np.arange(_CELLS) + 0.5) * np.pi / _CELLS)
    line /= np.linalg.norm(line, axis=1, keepdims=True)
    pairs = [(a, b) for a in range(_WAVES) for b in range(_WAVES - a) if a or b]
    waves = [np.outer(line[a], line[b]).ravel() * np.hypot(a, b) for a, b in pairs]
    return np.array(waves, np.float32).T
