"""Reading XMP, from inside a photo or from a sidecar: keywords, stars, date, turn and crop."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from lxml import etree

from photosorter.message import Message
from photosorter.photos.framing import UNKNOWN_CROP, WHOLE, Framing
from photosorter.photos.metadata import darktable
from photosorter.photos.metadata.description import NOTHING, DateSource, Description, dated
from photosorter.photos.metadata.times import written_time
from photosorter.photos.read import Unreadable

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "darktable": "http://darktable.sf.net/",
    "photosorter": "urn:photosorter:xmp:1/",
}
_PREFIXES = {"{" + uri: prefix for prefix, uri in NAMESPACES.items()}
_RDF = f"{{{NAMESPACES['rdf']}}}"
_DATES = (
    *("exif:DateTimeOriginal", "photoshop:DateCreated"),
    *("xmp:CreateDate", "exif:DateTimeDigitized"),
)
# Lightroom's Transform panel. The crop is measured on the picture as these have bent it.
_BENDS = ("Upright", "Vertical", "Horizontal", "Rotate", "Aspect", "X", "Y")
_MENTIONS_A_CROP = re.compile(rb"""HasCrop\W+True|operation\W+(?:crop|clipping)\b""", re.I)


class Packet:
    """The photo's own properties, by names such as "dc:subject", however they were written.

    Those nested deeper are left out: they belong to snapshots, presets and placed pictures.
    """

    def __init__(self, root: etree._Element) -> None:
        self._texts: dict[str, str] = {}
        self._elements: dict[str, etree._Element] = {}
        for rdf in list(root.iter(f"{_RDF}RDF"))[:1]:
            for description in rdf.iterchildren(f"{_RDF}Description"):
                self._texts |= _fields(description)
                self._elements |= {_name(each.tag): each for each in description.iterfind("*")}

    def text(self, name: str) -> str:
        return self._texts.get(name, "")

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "1")

    def number(self, name: str, default: float = 0.0) -> float:
        """NaN if it is there, and is no number."""
        try:
            return float(self.text(name).replace(",", ".") or default)
        except ValueError:
            return math.nan

    def texts(self, name: str) -> list[str]:
        return [each.text or "" for each in self._items(name)] or [self.text(name)]

    def structures(self, name: str) -> list[dict[str, str]]:
        return [_fields(next(e.iter(f"{_RDF}Description"), e)) for e in self._items(name)]

    def _items(self, name: str) -> list[etree._Element]:
        element = self._elements.get(name)
        return [] if element is None else element.findall(f"*/{_RDF}li")


def parse_tree(data: bytes) -> etree._Element:
    """The root of an XML document. No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(Message.tr("damaged XMP: {cause}", cause=str(error.msg))) from error


def find_packet(data: bytes) -> bytes:
    """The first packet in a file whose structure is not known. Empty if there is none."""
    start = data.find(b"<x:xmpmeta")
    end = data.find(b"</x:xmpmeta>", start) if start >= 0 else -1
    return data[start : end + len(b"</x:xmpmeta>")] if end >= 0 else b""


def embedded(data: bytes) -> Description:
    """What a packet inside a photo says. Which way is up is left to the photo's format."""
    try:
        packet = Packet(parse_tree(data.rstrip(b"\0 \r\n")))
    except Unreadable:
        return NOTHING if b"AlreadyApplied" in data else of_damaged(data)
    # darktable puts its history into what it exports, and never into an original.
    developed = packet.flag("crs:AlreadyApplied") or bool(packet.structures("darktable:history"))
    return replace(_described(packet, [_lightroom_crop(packet)]), developed=developed)


def beside(packet: Packet) -> Description:
    """What a sidecar says."""
    turn = packet.number("tiff:Orientation")
    adobe = _lightroom_crop(packet)._replace(orientation=int(turn) if turn in range(1, 9) else 0)
    history = packet.structures("darktable:history")
    done = packet.number("darktable:history_end", len(history))
    steps = history[: int(done)] if done in range(len(history)) else history
    return _described(packet, [darktable.framing(steps), adobe])


def of_damaged(data: bytes) -> Description:
    """All that can be known from a packet that does not parse: whether it hides a crop."""
    return Description(framings=(UNKNOWN_CROP,)) if _MENTIONS_A_CROP.search(data) else NOTHING


def tidy_keywords(words: Iterable[str]) -> tuple[str, ...]:
    tidy = (unicodedata.normalize("NFC", " ".join(word.split())) for word in words)
    return tuple(dict.fromkeys(filter(None, tidy)))


def _described(packet: Packet, framings: list[Framing]) -> Description:
    stars = packet.number("xmp:Rating", math.nan)
    return Description(
        dated(DateSource.XMP, (written_time(packet.text(name)) for name in _DATES)),
        round(stars) if -1 <= stars <= 5 else None,
        _keywords(packet),
        tuple(each for each in framings if each != Framing()),
    )


def _keywords(packet: Packet) -> tuple[str, ...]:
    paths = [each.split("|") for each in packet.texts("lr:hierarchicalSubject")]
    paths += [each.split("/") for each in packet.texts("digiKam:TagsList")]
    # darktable keeps notes to itself among the keywords, such as "darktable|format|nef".
    notes = {part for path in paths if path[0] == "darktable" for part in path}
    flat = [word for word in packet.texts("dc:subject") if word not in notes]
    return tidy_keywords(flat + [path[-1] for path in paths if path[0] != "darktable"])


def _lightroom_crop(packet: Packet) -> Framing:
    left, top, angle = (packet.number(f"crs:Crop{each}") for each in ("Left", "Top", "Angle"))
    right, bottom = (packet.number(f"crs:Crop{each}", 1) for each in ("Right", "Bottom"))
    box = left, top, right, bottom
    undone = packet.text("crs:HasCrop") and not packet.flag("crs:HasCrop")
    if undone or packet.flag("crs:AlreadyApplied") or (box == WHOLE and not angle):
        return Framing()
    if not (all(-1 <= edge <= 2 for edge in box) and abs(angle) <= 90):
        return UNKNOWN_CROP
    bent = any(packet.number(f"crs:Perspective{each}") for each in _BENDS)
    scaled = packet.number("crs:PerspectiveScale", 100) != 100
    return Framing(box=box, angle=angle, exact=not (bent or scaled))


def _fields(element: etree._Element) -> dict[str, str]:
    """Simple values may be attributes or elements, as the writer likes."""
    found = {_name(name): str(value).strip() for name, value in element.attrib.items()}
    return found | {_name(each.tag): (each.text or "").strip() for each in element.iterfind("*")}


def _name(qualified: object) -> str:
    uri, _, name = str(qualified).partition("}")
    return f"{_PREFIXES.get(uri, '')}:{name}"
