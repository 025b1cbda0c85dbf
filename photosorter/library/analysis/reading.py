"""A file read once, and decoded once at each size. All of the library's pixels come this way."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from photosorter.library.analysis.footage import Footage
from photosorter.library.identity.fingerprints import fingerprint
from photosorter.photos import traits
from photosorter.photos.decode import Picture, decode
from photosorter.photos.framing import Framings
from photosorter.photos.kinds import container_of, format_of, is_video
from photosorter.photos.pixels import Wanted
from photosorter.photos.read import identified

# The size of thumbnails, which are most of the cache: it keeps a photo under 25 kB there. The
# lower side lets an iPhone's own preview serve.
SMALL = Wanted(320, 384)
FULL = Wanted(sys.maxsize, sys.maxsize)


def size_for(side: int | None) -> Wanted:
    """What to decode for a long side of at least `side`. The small picture serves where it can."""
    if side is None:
        return FULL
    return SMALL if side <= SMALL.least else Wanted(side, side)


class ReadPhoto:
    """Making one and asking for its pictures both raise `Unreadable`. A video gives one frame."""

    def __init__(
        self,
        path: str,
        watching: Callable[[str], AbstractContextManager[object]] = nullcontext,
        framings: Framings = (),
        contents: tuple[bytes, bytes] | None = None,
    ) -> None:
        """Decoding happens inside `watching(path)`: see `crash_guard`.

        `contents` are what `identified` gave, if the file was read ahead.
        """
        self.path = path
        self.digest, self.data = contents or identified(path)
        named_so = is_video(path) and self.data and not format_of(self.data)
        self.video = Footage(path, SMALL.most) if named_so or container_of(self.data) else None
        self.framings = framings
        """Of its sidecars. Set them before asking for a picture."""
        self._watching = watching
        self._pictures: dict[Wanted, Picture] = {}

    def picture(self, size: Wanted = SMALL) -> Picture:
        if size not in self._pictures:
            with self._watching(self.path):
                self._pictures[size] = (
                    self.video.picture(size.most)
                    if self.video
                    else decode(self.data, size.most, size.least, framings=self.framings)
                )
        return self._pictures[size]

    def fingerprint(self) -> bytes:
        """Of all that the file holds, so that a new crop does not make it another photo."""
        picture = self.picture()
        if self.video:
            return fingerprint(self.data, self.video.fingerprint())
        if picture.cropped or self.framings:
            with self._watching(self.path):
                picture = decode(self.data, SMALL.most, SMALL.least, framings=None)
        return fingerprint(self.data, traits.fingerprint(picture))
