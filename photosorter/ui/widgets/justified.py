"""Whole photos in lines that fill the width, under headings. Arrays keep any length quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Places = NDArray[np.intp]

GAP, HEADING = 6, 38
# Short sections share a line, this far apart, and each is at least as wide as its heading needs.
APART, NARROWEST = 22, 150
# A section's last line may grow by this much to fill the width. Beyond that it stays short.
STRETCH = 1.25
# The line before it shrinks by up to this much, if that saves a stray photo a line of its own.
SHRINK = 1.33


class Section(NamedTuple):
    """The photos from `start` to the next section's. One without a title only starts a line."""

    start: int
    title: str = ""
    year: int | None = None
    joins: bool = True
    """Whether it may share a line with its neighbours, if it is short."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    """A photo is named by its place in the order. Every photo has half a `GAP` around it."""

    starts: Places
    """The first place of each line, and last the number of photos."""
    tops: Numbers
    """Of each line."""
    heights: Numbers
    lefts: Numbers
    """Of each photo."""
    widths: Numbers
    sections: Sequence[Section]
    headings: Numbers
    """(sections, 4): a `Box` for each."""

    @property
    def height(self) -> int:
        return int(self.tops[-1] + self.heights[-1]) + GAP if len(self.tops) else 0

    def box(self, place: int) -> Box:
        line = self.line_of(place)
        sides = self.lefts[place], self.tops[line], self.widths[place], self.heights[line]
        return Box(*map(float, sides))

    def line_of(self, place: int) -> int:
        return int(self.starts.searchsorted(place, "right")) - 1

    def line_at(self, y: float) -> int:
        """A heading counts as part of the line below it."""
        line = max(int(self.tops.searchsorted(y + GAP / 2, "right")) - 1, 0)
        below = y > self.tops[line] + self.heights[line] + GAP / 2
        return min(line + int(below), len(self.tops) - 1)

    def nearest(self, x: float, line: int) -> int:
        first, end = self.starts[line : line + 2].tolist()
        lefts = self.lefts[first:end]
        away = np.maximum(lefts - x, x - lefts - self.widths[first:end])
        return int(first + away.argmin())

    def between(self, top: float, bottom: float) -> range:
        if not len(self.tops):
            return range(0)
        return range(self.starts[self.line_at(top)], self.starts[self.line_at(bottom) + 1])

    def section_at(self, y: float) -> Section | None:
        """The titled section that the line at this height starts in."""
        first = self.between(y, y).start
        return next((s for s in reversed(self.sections) if s.start <= first and s.title), None)


def justify(aspects: Numbers, sections: Sequence[Section], width: float, height: float) -> Layout:
    """`aspects` are widths over heights, and lines come as near to `height` as they can."""
    count = len(aspects)
    sections = [each for each in sections if each.start < count]
    if count and (not sections or sections[0].start):
        sections.insert(0, Section(0))
    bounds = np.array([*(each.start for each in sections), count], np.intp)
    sums = np.concatenate([[0], np.cumsum(aspects)])
    # A run is the part of one section on one line.
    runs = _break(sums * height + GAP * np.arange(count + 1), bounds, width)
    sizes, spans, firsts = np.diff(runs), np.diff(sums[runs]), runs.searchsorted(bounds)
    heights = np.maximum((width - GAP * sizes) / spans, 1)
    short = np.zeros(len(sizes), bool)
    short[firsts[1:] - 1] = heights[firsts[1:] - 1] > STRETCH * height
    heights[short] = height
    firsts, alone = firsts[:-1], np.diff(firsts) == 1
    titled = np.array([bool(each.title) for each in sections], bool)
    joins = np.array([each.joins for each in sections], bool) & titled & alone & short[firsts]
    taken = np.maximum(spans[firsts] * height + GAP * sizes[firsts], NARROWEST)
    indents, above = np.zeros(len(sizes)), np.zeros(len(sizes))
    indents[firsts] = _share_lines(np.where(joins, taken, np.inf), width)
    above[firsts] = HEADING * titled
    leads = indents == 0
    tops = np.cumsum((above + heights + GAP) * leads) - heights - GAP / 2
    run = np.repeat(np.arange(len(sizes)), sizes)
    scale, first = heights[run], runs[run]
    lefts = (sums[:-1] - sums[first]) * scale + GAP * (np.arange(count) - first + 0.5)
    lefts += indents[run]
    # Whole pixels keep pictures sharp, and gaps even.
    lefts, rights, tops = np.floor(lefts), np.floor(lefts + aspects * scale), np.floor(tops)
    headings = np.stack(
        [
            lefts[bounds[:-1]],
            tops[firsts] - above[firsts],
            np.where(joins, taken + APART, width) - GAP,
            above[firsts],
        ],
        axis=1,
    )
    starts = np.append(runs[:-1][leads], count)
    heights = np.floor(heights[leads])
    return Layout(starts, tops[leads], heights, lefts, rights - lefts, sections, headings)


def _break(edges: Numbers, bounds: Places, width: float) -> Places:
    """Where lines start, given where each photo would in one endless line."""
    places = np.arange(len(edges) - 1)
    over = np.minimum(edges.searchsorted(edges[:-1] + width), len(places))
    # Of the two ends that are nearest to the width, the one that needs the less scaling.
    squeeze = (edges[over] - edges[:-1]) * (edges[over - 1] - edges[:-1]) > width**2
    last = np.repeat(bounds[1:], np.diff(bounds))
    all_fit = edges[last] - edges[:-1] <= SHRINK * width
    ends = np.where(all_fit, last, np.clip(over - squeeze, places + 1, last)).data
    starts, start, count = [0], 0, len(places)
    while start < count:
        starts.append(start := ends[start])
    return np.fromiter(starts, np.intp, len(starts))


def _share_lines(widths: Numbers, width: float) -> list[float]:
    """How far from the left each section starts: beside the last one, if both fit."""
    indents, used = [], np.inf
    for own in widths.tolist():
        indents.append(used + APART if used + APART + own <= width else 0.0)
        used = indents[-1] + own
    return indents
