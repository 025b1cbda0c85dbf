"""The method that needs no download: dense SIFT and colour, as a Fisher vector of learned words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from photosorter.features.classic import visual_words
from photosorter.features.method import Encoder, Fitting, Floats, Method, Vector
from photosorter.photos.pixels import Pixels

if TYPE_CHECKING:
    from photosorter.opencv import cv2

# In pixels: the square that the photo is squashed to, the step between points, and one of SIFT's
# 4 x 4 cells. Time grows with the points and the cells' area; accuracy only slowly.
SCALES = ((160, 9, 4), (112, 6, 3), (72, 4, 3))
# Subjects tend to be near the middle: a point's weight falls off with this deviation, as a share
# of the side, and the corners past the reach are not worth their time.
FOCUS, REACH = 0.33, 0.52
# How much these count beside SIFT: the mean and the deviation of Y, Cr and Cb around a point;
# then its distance from the middle line, its height, and its scale.
COLOUR_GAINS = np.array([0.35, 2.8, 2.8, 2.1, 7, 7], np.float32) / 255
PLACE_GAINS = np.array([1.2, 0.8, 0.5], np.float32)
DESCRIPTOR = 128 + len(COLOUR_GAINS) + len(PLACE_GAINS)
# The vector has 2 x WORDS x AXES numbers. Three times as many gained about a point of accuracy.
WORDS, AXES = 16, 32
# What the words are learned from. More of any takes longer and changes them little.
PHOTOS, PER_PHOTO, REFINEMENTS = 200, 150, 8
# Keeps a word that only flat sky matches from having no spread at all.
LEAST_VARIANCE = 1e-5

# Where each of SIFT's numbers (row, column, direction) goes in the mirror image of its patch.
_MIRRORED = np.arange(128).reshape(4, 4, 8)[:, ::-1, (4 - np.arange(8)) % 8].ravel()
_RIGHTWARDS = np.tile(np.array([1, 1, 0, -1, -1, -1, 0, 1], np.float32), 16)


@dataclass(frozen=True)
class _Grid:
    side: int
    cell: int
    points: "list[cv2.KeyPoint]"
    where: tuple[Vector, Vector]
    """The points' rows and columns."""
    places: Floats
    weights: Floats


@cache
def _grid(side: int, step: int, cell: int) -> _Grid:
    from photosorter.opencv import cv2

    line = np.arange(cell, side - cell, step)
    line += (side - 1 - line[-1] - line[0]) // 2
    offsets = np.stack(np.meshgrid(line, line, indexing="ij")).reshape(2, -1)
    rows, columns = offsets[:, np.hypot(*(offsets / side - 0.5)) < REACH]
    down, across = rows / side - 0.5, columns / side - 0.5
    places = np.stack([np.abs(across), down, np.full_like(down, np.log(side / 100))], axis=1)
    # OpenCV makes a cell one and a half times a point's size.
    points = [cv2.KeyPoint(float(x), float(y), cell / 1.5, 0) for y, x in np.c_[rows, columns]]
    weights = np.exp(-(down**2 + across**2) / (2 * FOCUS**2)).astype(np.float32)
    return _Grid(side, cell, points, (rows, columns), places.astype(np.float32), weights)


def descriptors(pixels: Pixels) -> Floats:
    """One for each point of each scale, whatever the picture: (points, DESCRIPTOR)."""
    from photosorter.opencv import cv2

    # The points bring their own scale, so SIFT needs no pyramid, and blur would only lose fur.
    sift = cv2.SIFT.create(nOctaveLayers=1, sigma=0.6)
    small: cv2.typing.MatLike = pixels
    found = []
    for grid in (_grid(*scale) for scale in SCALES):
        small = cv2.resize(small, (grid.side, grid.side), interpolation=cv2.INTER_AREA)
        colours = cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb)
        edges = np.asarray(sift.compute(colours[..., 0], grid.points)[1], np.float32)
        around = (2 * grid.cell + 1,) * 2
        mean = cv2.boxFilter(colours, cv2.CV_32F, around)[grid.where]
        square = cv2.sqrBoxFilter(colours, cv2.CV_32F, around)[grid.where]
        colour = np.hstack([mean, np.sqrt(np.maximum(square - mean * mean, 0))])
        found.append(np.hstack([_root(edges), colour * COLOUR_GAINS, grid.places * PLACE_GAINS]))
    return np.concatenate(found, dtype=np.float32)


def _root(edges: Floats) -> Floats:
    """RootSIFT, mirrored to face one way, so that a left and a right ear are one word."""
    rooted = np.sqrt(edges / (edges.sum(axis=1, keepdims=True) + 1))
    leftwards = rooted @ _RIGHTWARDS < 0
    rooted[leftwards] = rooted[leftwards][:, _MIRRORED]
    return np.asarray(rooted)


@dataclass(frozen=True)
class _Words:
    """Each word is a Gaussian: (WORDS, AXES) means and variances, and (WORDS, 1) shares."""

    means: Floats
    variances: Floats
    shares: Floats

    def membership(self, points: Floats) -> Floats:
        """How much each point belongs to each word: (WORDS, points), each column adding to 1."""
        precision = 1 / self.variances
        offset = (self.means**2 * precision + np.log(self.variances)).sum(axis=1, keepdims=True)
        fit = (self.means * precision) @ points.T - (precision / 2) @ np.square(points).T
        fit += np.log(self.shares) - offset / 2
        # The floor keeps out denormal numbers, which are many times slower to multiply.
        odds = np.exp(np.maximum(fit - fit.max(axis=0), -30))
        return np.asarray(odds / odds.sum(axis=0))

    @classmethod
    def of(cls, points: Floats, membership: Floats) -> "_Words":
        counts = membership.sum(axis=1, keepdims=True) + 1e-3
        means = membership @ points / counts
        variances = np.maximum(membership @ np.square(points) / counts - means**2, 0)
        return cls(means, variances + LEAST_VARIANCE, counts / counts.sum())

    def fisher(self, points: Floats, weights: Floats) -> Floats:
        """How the points around each word differ from it in mean and spread: (2, WORDS, AXES)."""
        membership = self.membership(points) * weights
        count, total = membership.sum(axis=1, keepdims=True), membership @ points
        squares = membership @ np.square(points) - self.means * (2 * total - self.means * count)
        shift = (total - self.means * count) / np.sqrt(self.variances)
        spread = (squares / self.variances - count) / 2**0.5
        return np.asarray(np.stack([shift, spread]) / np.sqrt(self.shares))


def fit(described: Iterable[Floats]) -> bytes:
    """The descriptors' main axes, and k-means words on them, refined into Gaussians."""
    found = visual_words.gather(described, DESCRIPTOR)
    centre = found.mean(axis=0)
    found -= centre
    axes = np.linalg.eigh(found.T @ found)[1][:, -AXES:]
    points = found @ axes
    nearest = visual_words.nearest_words(points, visual_words.learn_words(points, WORDS))
    book = _Words.of(points, np.eye(WORDS, dtype=np.float32)[:, nearest])
    for _ in range(REFINEMENTS):
        book = _Words.of(points, book.membership(points))
    return visual_words.pack(centre=centre, axes=axes, **vars(book))


def load(state: bytes) -> Encoder:
    arrays = visual_words.unpack(state)
    centre, axes = arrays.pop("centre"), arrays.pop("axes")
    book = _Words(**arrays)
    weights = np.concatenate([_grid(*scale).weights for scale in SCALES])

    def encode(pixels: Pixels) -> Vector:
        vector = book.fisher((descriptors(pixels) - centre) @ axes, weights).reshape(1, -1)
        # The root keeps one repeated texture, such as a carpet, from drowning out the rest.
        rooted = np.sign(vector) * np.sqrt(np.abs(vector))
        return np.asarray(rooted / (np.linalg.norm(rooted) + 1e-9), np.float16)

    return Encoder(encode)


CODEBOOK = Method(
    name="codebook",
    version=2,
    side=320,
    dtype="float16",
    parts=1,
    load=load,
    fitting=Fitting(PHOTOS, lambda pixels: visual_words.some(descriptors(pixels), PER_PHOTO), fit),
)
