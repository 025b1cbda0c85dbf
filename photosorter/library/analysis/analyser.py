"""One feature method at work: getting it ready, and what it makes of a file."""

import hashlib
import random
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from photosorter.features import method_named, weights
from photosorter.features.method import Encoder
from photosorter.library.analysis.reading import ReadPhoto, size_for
from photosorter.library.analysis.stages import THUMBNAIL, TRAITS, Stage
from photosorter.library.runtime import configuration
from photosorter.library.runtime.crash_guard import Guard
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress, quietly
from photosorter.message import Message
from photosorter.photos.decode import Picture
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.framing import Framings, from_text
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.records import Finding, StageKey, Traits

# A codebook is learned again once the library is this many times what it was learned from.
OUTGROWN = 4


def adopt_weights(name: str, folder: str) -> None:
    """Take a method's weights from a folder, so that they need no download."""
    if wanted := method_named(name).weights:
        weights.adopt(wanted, Path(folder), configuration.models_folder())


class Analyser:
    def __init__(self, name: str, cache: Cache, guard: Guard) -> None:
        self.method = method_named(name)
        self.key = self._name = f"{name}-{self.method.version}"
        """Names the method, its version and its fitted state. Vectors are stored under it."""
        self._cache, self._guard = cache, guard
        self._fitted = b""
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()

    @property
    def closer_key(self) -> str:
        return f"{self.key}-closer"

    @property
    def recalled_key(self) -> str:
        """For examples whose files are away, encoded from the catalogue's small pictures."""
        return f"{self.key}-recalled"

    @property
    def usable(self) -> bool:
        """False while a method that needs fitting has seen no picture."""
        return bool(self._fitted) or self.method.fitting is None

    def encoder(self, progress: Progress = quietly) -> Encoder:
        """Loaded on first use, which downloads the weights if they were never fetched."""
        with self._loading:
            self._encoder = encoder = self._encoder or self.method.load(
                self._fitted or self._compiled(progress)
            )
            return encoder

    def unload(self) -> None:
        """Free the network now, whatever still refers to this. It does not wait for a download."""
        self._encoder = None

    def fit(self, paths: Sequence[str], pool: Pool, progress: Progress) -> None:
        """Have a fitted state that suits these photos, if the method needs one. Sets `key`."""
        fitting = self.method.fitting
        if fitting is None:
            return
        state, seen = self._cache.state(self._name) or (b"", 0)
        if paths and seen < fitting.sample and len(paths) >= OUTGROWN * seen:
            sample = random.Random(0).sample(sorted(paths), min(len(paths), fitting.sample))
            described = {}
            for path, description in pool.imap(self._describe, sample):
                described[path] = description
                progress(Phase.FITTING, len(described), len(sample))
            if usable := [found for path in sample if (found := described[path]) is not None]:
                self._cache.forget_vectors(self._key_for(state))
                state = fitting.fit(usable)
                self._cache.save_state(self._name, state, len(sample))
        if state != self._fitted:
            self._fitted, self.key, self._encoder = state, self._key_for(state), None

    def stages(self) -> list[Stage]:
        """What a scan makes of every photo."""
        vector = Stage(StageKey("vectors", self.key), size_for(self.method.side), self._vector)
        return [TRAITS, THUMBNAIL, vector]

    def finished(self) -> set[bytes]:
        """The photos that need no more analysis."""
        return self._cache.finished([stage.key for stage in self.stages()])

    def analyse(
        self,
        file: PhotoFile,
        framings: Framings = (),
        read: Callable[[], tuple[bytes, bytes]] | None = None,
    ) -> Finding | Unreadable:
        """Run the stages that the cache has no results of. Safe in the pool.

        A failure that may pass is returned, and not made a `Finding`. `read` gives the file
        if it is being read ahead.
        """
        stages = {stage.key: stage for stage in self.stages()}
        try:
            photo = ReadPhoto(file.path, self._guard.watching, contents=read() if read else None)
            identity = photo.digest
            needed = set(self._cache.unfinished(identity, list(stages)))
            if photo.video and self.method.knows and needed:
                needed = set(stages)  # it may choose another frame than an earlier method did
                self._choose_frame(photo)
            traits = None if TRAITS.key in needed else self._cache.traits(identity)
            # A photo's results all show one picture. The scan drops them if its framings change.
            photo.framings = from_text(traits.framings) if traits else framings
            if photo.video and traits:
                photo.video.moment = traits.moment
            results = {
                key: stage.run(photo, photo.picture(stage.size))
                for key, stage in stages.items()
                if key in needed or (stage is TRAITS and not traits)
            }
        except Unreadable as error:
            return error if error.passing else Finding(*file, None, error.reason)
        return Finding(*file, identity, None, traits or cast(Traits, results[TRAITS.key]), results)

    def vector_of(self, path: str) -> NDArray[Any]:
        """Of any file, without storing it. Raises `Unreadable`."""
        photo = ReadPhoto(path, self._guard.watching)
        self._choose_frame(photo)
        return self.unpack(self._vector(photo, photo.picture(size_for(self.method.side))))

    def encode(self, pixels: Pixels) -> bytes:
        return self.encoder().encode(pixels).tobytes()

    def unpack(self, stored: bytes) -> NDArray[Any]:
        return np.frombuffer(stored, self.method.dtype).reshape(self.method.parts, -1)

    def _vector(self, photo: ReadPhoto, picture: Picture) -> bytes:
        if not self.usable:
            reason = Message.tr("could not be read when the codebook was learned")
            raise Unreadable(reason, passing=True)
        if photo.video and photo.video.vector is not None:
            return photo.video.vector.tobytes()
        return self.encode(picture.pixels)

    def _choose_frame(self, photo: ReadPhoto) -> None:
        if photo.video and self.method.knows:
            encoder = self.encoder()
            with self._guard.watching(photo.path):
                photo.video.choose(encoder.encode)

    def _pixels(self, path: str) -> Pixels:
        return ReadPhoto(path, self._guard.watching).picture(size_for(self.method.side)).pixels

    def _describe(self, path: str) -> tuple[str, NDArray[Any] | None]:
        assert self.method.fitting
        try:
            pixels = self._pixels(path)
        except Unreadable:
            return path, None  # the scan that follows says why
        return path, self.method.fitting.describe(pixels)

    def _key_for(self, state: bytes) -> str:
        return f"{self._name}-{hashlib.sha256(state).hexdigest()[:12]}"

    def _compiled(self, progress: Progress) -> bytes:
        method = self.method
        if not (method.weights and method.compile):
            return b""
        if stored := self._cache.state(self._name):
            return stored[0]
        report = partial(progress, Phase.DOWNLOADING)
        compiled = method.compile(
            weights.read(method.weights, configuration.models_folder(), report)
        )
        self._cache.save_state(self._name, compiled)
        return compiled
