"""A video among the photos: one of a few frames from all through it stands for it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from photosorter.features.method import Vector
from photosorter.knowledge import PETS, Head, odds_in
from photosorter.learn.vectors import sigmoid, unit
from photosorter.photos import traits
from photosorter.photos.decode import Picture
from photosorter.photos.metadata.description import Description
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import digest, opened
from photosorter.photos.video import picture_at

if TYPE_CHECKING:
    from photosorter.photos.video.stills import Still

# Log odds. A frame this likely to show a pet is preferred to one that is typical of the video.
_MAYBE = -1
# A second kind of pet counts, though it is not on the tile, when some frame is this sure of it.
_SURE = 4


class Survey(NamedTuple):
    duration: float
    size: tuple[int, int]
    description: Description
    plays_anywhere: bool
    stills: "list[Still]"


class Footage:
    """It opens the file when it is first asked. All that it is asked raises `Unreadable`."""

    def __init__(self, path: str, side: int) -> None:
        self._path, self._side = path, side
        self.moment: float | None = None
        """Of the frame that stands for it. Unless it is set or chosen, that is the sharpest."""
        self.vector: Vector | None = None

    @cached_property
    def survey(self) -> Survey:
        from photosorter.photos.video.copying import plays_anywhere
        from photosorter.photos.video.file import open_video
        from photosorter.photos.video.stills import spread

        with opened(self._path) as file, open_video(file) as video:
            duration = video.duration()
            stills = spread(video, duration, self._side)
            return Survey(duration, video.size, video.description(), plays_anywhere(video), stills)

    def choose(self, encode: Callable[[Pixels], Vector]) -> None:
        """Set `moment` and `vector`, by a method with built-in knowledge."""
        stills = self.survey.stills
        best, self.vector = best_of([encode(each.pixels) for each in stills])
        self.moment = stills[best].moment

    def picture(self, side: int) -> Picture:
        survey = self.survey
        if self.moment is None:
            self.moment = max(survey.stills, key=lambda each: traits.sharpness(each.pixels)).moment
        pixels = dict(survey.stills).get(self.moment) if side == self._side else None
        if pixels is None:
            pixels = picture_at(self._path, self.moment, side)
        return Picture(pixels, *survey.size, survey.description)

    def fingerprint(self) -> bytes:
        """It outlasts new tags, and is the same whichever frame is chosen."""
        return digest(b"".join(each.pixels.tobytes() for each in self.survey.stills))


def best_of(vectors: Sequence[Vector]) -> tuple[int, Vector]:
    """Which of a video's frames stands for it, and the video's vector.

    That is the frame's, but a person in any frame is in the video, and so is a second pet.
    """
    stacked = np.stack(vectors)
    odds = odds_in(stacked)
    pet = PETS[int(sigmoid(odds[:, PETS]).sum(axis=0).argmax())]
    if odds[:, pet].max() > _MAYBE:
        best = int(odds[:, pet].argmax())
    else:
        wholes = unit(stacked[:, 0].astype(np.float32))
        best = int((wholes @ wholes.sum(axis=0)).argmax())
    vector = stacked[best].copy()
    for head in (Head.PEOPLE, *(each for each in PETS if odds[:, each].max() >= _SURE)):
        vector[-1, head] = stacked[:, -1, head].max()
    return best, vector
