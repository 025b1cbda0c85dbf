"""What the owner brushes over a photo to show where its subject is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stroke:
    subject: bool  # False marks background
    radius: float  # as a share of the picture's long side
    points: tuple[tuple[float, float], ...]  # (x, y) as shares of its width and height
