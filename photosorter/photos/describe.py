"""All that is noted about a photo, inside its file and beside it, without decoding its pixels."""

from collections.abc import Iterable

from photosorter.photos.decode import embedded_description
from photosorter.photos.finding.sidecars import Sidecar
from photosorter.photos.metadata.description import Description, merged
from photosorter.photos.metadata.sidecars import around
from photosorter.photos.read import read


def describe(path: str, sidecars: Iterable[Sidecar]) -> Description:
    """`sidecars` are the photo's, from a listing. Raises `Unreadable` for the photo alone."""
    return merged(around(path, sidecars)[0], embedded_description(read(path)))
