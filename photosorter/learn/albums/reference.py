"""What assorted photos look like, so that "none of these" is known in any folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from photosorter.learn.albums.judge import Judge
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, unit
from photosorter.resource_files import RESOURCES

FILE = RESOURCES / "reference.safetensors"


@dataclass(frozen=True)
class Projection:
    """Centres vectors, and keeps the directions in which a sample of them varies most."""

    centre: Floats
    axes: Floats
    spread: Floats
    """The sample's variance along each axis, once projected."""

    @classmethod
    def fit(cls, sample: Floats, width: int) -> "Projection":
        centre = sample.sum(axis=0) / max(len(sample), 1)
        apart = sample - centre
        axes = np.ascontiguousarray(np.linalg.eigh(apart.T @ apart)[1][:, ::-1][:, :width])
        return cls(centre, axes, np.square(unit(apart @ axes)).sum(axis=0) / max(len(sample), 1))

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.centre) @ self.axes)

    def marks(self, projected: Floats) -> Floats:
        """With less of the directions in which all photos vary, since those say little."""
        return np.asarray(
            projected / (self.spread / self.spread.mean() + TUNING.common), np.float32
        )


@dataclass(frozen=True)
class Reference:
    wholes: Projection
    regions: Projection
    pets: Floats
    """(2, width): the average cat and the average dog, as projected wholes."""
    thing_judge: Judge
    pet_judge: Judge

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Reference":
        def part(name: str) -> dict[str, Floats]:
            return {k.partition(".")[2]: v for k, v in arrays.items() if k.startswith(f"{name}.")}

        projections = Projection(**part("wholes")), Projection(**part("regions"))
        return cls(*projections, arrays["pets"], Judge(part("thing")), Judge(part("pet")))

    def arrays(self) -> dict[str, Floats]:
        parts = {"wholes": vars(self.wholes), "regions": vars(self.regions)}
        named = parts | {"thing": {**self.thing_judge.parameters}}
        named |= {"pet": {**self.pet_judge.parameters}}
        flat = {f"{name}.{key}": each[key] for name, each in named.items() for key in each}
        return flat | {"pets": self.pets}


@cache
def shipped_reference() -> Reference:
    from safetensors.numpy import load

    return Reference.from_arrays(load(FILE.read_bytes()))
