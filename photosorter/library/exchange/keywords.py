"""The keywords that the owner gave a photo: all that it has, less those that `tag` wrote."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from photosorter.photos.decode import embedded_description
from photosorter.photos.finding.sidecars import Sidecar
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.kinds import container_of, extension_of
from photosorter.photos.metadata.sidecars import MAX_BYTES, around
from photosorter.photos.metadata.xmp import Packet, parse_tree
from photosorter.photos.metadata.xmp_editing import added_keywords
from photosorter.photos.read import Unreadable, identified, read
from photosorter.store.album_rows import folded
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue


class OwnersKeywords:
    """For any thread."""

    def __init__(self, catalogue: Catalogue, cache: Cache) -> None:
        self._cache, self._written = cache, catalogue.tagged.keywords()

    def of(
        self, file: PhotoFile, sidecars: Iterable[Sidecar]
    ) -> tuple[list[str], dict[str, Unreadable]]:
        """Also returns why any of these files could not be read."""
        sidecars = list(sidecars)
        beside, problems = around(file.path, sidecars)
        try:
            photo, inside = self._embedded(file)
        except Unreadable as error:
            return [], {file.path: error}
        if not (words := dict.fromkeys((*beside.keywords, *inside))):
            return [], problems
        ours = {*self._written.get(photo, ()), *self._written.get(file.path, ())}
        ours.update(word for packet in packets(sidecars) for word in added_keywords(packet))
        ours = set(map(folded, ours))
        return [word for word in words if folded(word) not in ours], problems

    def _embedded(self, file: PhotoFile) -> tuple[bytes, Iterable[str]]:
        seen = self._cache.file(*file)
        if seen and seen.problem:
            raise Unreadable(seen.problem)
        if seen and seen.digest and (traits := self._cache.traits(seen.digest)):
            return seen.digest, traits.keywords.splitlines()
        digest, data = identified(file.path)
        return digest, () if container_of(data) else embedded_description(data).keywords


def packets(sidecars: Iterable[Sidecar]) -> Iterator[Packet]:
    """Of those that are sound XMP."""
    for sidecar in sidecars:
        if extension_of(sidecar.path) == "xmp" and sidecar.size <= MAX_BYTES:
            with suppress(Unreadable):
                yield Packet(parse_tree(read(sidecar.path)))
