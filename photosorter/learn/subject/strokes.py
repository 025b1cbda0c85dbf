"""What the owner brushes over a photo to show where its subject is."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Stroke:
    subject: bool  # False marks background
    radius: float  # as a share of the picture's long side
    points: tuple[tuple[float, float], ...]  # (x, y) as shares of its width and height

    def turned(self, quarters: int) -> Self:
        """The same stroke on the picture after this many clockwise quarter turns."""
        points = self.points
        for _ in range(quarters % 4):
            points = tuple((round(1 - y, 6), x) for x, y in points)
        return replace(self, points=points)
