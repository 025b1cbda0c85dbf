"""From decoded frames to upright ones of a given size, in everyday colours."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import av
import numpy as np
from av.filter import Graph
from av.filter.context import FilterContext
from av.video.reformatter import Colorspace
from numpy.typing import NDArray

from photosorter.photos.colour import Space, video_to_srgb
from photosorter.photos.video.file import Video

RGB, YUV = "rgb24", "yuv420p"
_DEEP = "rgb48le"  # not a planar format: for those, haldclut mixes up the channels
BT709, BT601, _UNSPECIFIED = int(Colorspace.ITU709), 6, 2
_HALD_LEVEL = 6  # a table of its square, cubed, colours
_TURNS: dict[int, list[tuple[str, ...]]] = {
    1: [],
    2: [("hflip",)],
    3: [("hflip",), ("vflip",)],
    4: [("vflip",)],
    5: [("transpose", "cclock_flip")],
    6: [("transpose", "clock")],
    7: [("transpose", "clock_flip")],
    8: [("transpose", "cclock")],
}


def space_of(video: Video) -> Space:
    return Space(video.codec.color_primaries, video.codec.color_trc)


def matrix_of(video: Video) -> int:
    """Between its YUV and RGB. Where a file does not say, players go by its size."""
    codec = video.codec
    usual = BT709 if codec.width >= 1280 or codec.height > 576 else BT601
    return usual if codec.colorspace == _UNSPECIFIED else codec.colorspace


class Filters:
    """Frames may change their size or format midway. In YUV, they come out as BT.709."""

    def __init__(
        self, video: Video, size: tuple[int, int], form: str, turn: int = 0, threads: int = 1
    ) -> None:
        """`size` is the width and height before any turn."""
        self._video, self._size, self._form, self._threads = video, size, form, threads
        self._turn = turn
        self._graph: Graph | None = None
        self._built_for: object = None

    def through(self, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
        """Time stamps must rise. None asks for what is held back."""
        if frame is not None and frame.colorspace == _UNSPECIFIED:
            frame.colorspace = matrix_of(self._video)
        kind = frame and (frame.width, frame.height, frame.format.name, frame.colorspace)
        if self._graph and kind != self._built_for:
            self._graph.push(None, at=0)
            yield from ready(self._graph)
            self._graph = None
        if frame is not None:
            self._graph, self._built_for = self._graph or self._build(frame), kind
            self._graph.push(frame, at=0)
            yield from ready(self._graph)

    def _build(self, frame: av.VideoFrame) -> Graph:
        graph, space = Graph(), space_of(self._video)
        graph.threads = self._threads
        last = _source(graph, frame)

        def then(*step: str) -> None:
            nonlocal last
            last, before = graph.add(*step), last
            before.link_to(last)

        if frame.interlaced_frame and self._form == YUV:
            then("bwdif", "mode=send_frame:deint=interlaced")
        method = "bicubic" if self._form == YUV else "area"
        scaling = "w={}:h={}:flags={}:".format(*self._size, method)
        if not space.is_plain:
            then("scale", scaling[:-1])
            then("format", _DEEP)
            then("haldclut")
            table = av.VideoFrame.from_ndarray(colour_table(space), _DEEP)
            table.pts, table.time_base = frame.pts, frame.time_base
            source = _source(graph, table)
            source.link_to(last, 0, 1)
            scaling = ""
        then("scale", scaling + ("out_color_matrix=bt709:out_range=tv" * (self._form == YUV)))
        then("format", self._form)
        for step in _TURNS[self._video.orientation(self._turn)]:
            then(*step)
        then("buffersink")
        graph.configure()
        if not space.is_plain:
            source.push(table)
            source.push(None)
        return graph


def _source(graph: Graph, frame: av.VideoFrame) -> FilterContext:
    return graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base=str(frame.time_base),
        colorspace=str(int(frame.colorspace)),
        range=str(int(frame.color_range)),
    )


def ready(graph: Graph) -> Iterator[Any]:
    """The frames that it has finished."""
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            yield graph.pull()


@lru_cache(maxsize=4)
def colour_table(space: Space) -> NDArray[np.uint16]:
    """Every colour in sRGB, laid out as a Hald picture: red changes fastest, and blue slowest."""
    steps, side = _HALD_LEVEL**2, _HALD_LEVEL**3
    levels = np.indices((steps,) * 3)[::-1].reshape(3, side, side).transpose(1, 2, 0) / (steps - 1)
    return np.ascontiguousarray(np.round(video_to_srgb(levels, space) * 65535), np.uint16)
