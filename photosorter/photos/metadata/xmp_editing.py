"""Adding keywords and five stars to an XMP sidecar, and taking them out again.

The sidecar itself notes what was added, so the note moves with it and is never out of step.
"""

import re
from collections.abc import Iterable, Sequence

from lxml import etree

from photosorter.message import Message
from photosorter.photos.metadata.xmp import NAMESPACES, Packet, parse_tree, tidy_keywords
from photosorter.photos.read import Unreadable

# Each program takes the first of these lists that it finds, in an order of its own, and Immich
# never the flat one. So a keyword goes into all three: each with its container and its separator.
_FLAT = "dc:subject"
_LISTS = {
    _FLAT: ("rdf:Bag", ""),
    "lr:hierarchicalSubject": ("rdf:Bag", "|"),
    "digiKam:TagsList": ("rdf:Seq", "/"),
}
_RATING, _ADDED, _RATING_BEFORE = "xmp:Rating", "photosorter:Added", "photosorter:RatingBefore"
_UNRATED = "none"
_SEPARATORS = str.maketrans("/|", "\N{DIVISION SLASH}\N{BROKEN BAR}")
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_NEW = f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
 </rdf:RDF>
</x:xmpmeta>""".encode()


def keyword_for(album: str) -> str:
    """A name with nothing in it that another program would split into a hierarchy."""
    return "".join(tidy_keywords([_NOT_XML.sub(" ", album).translate(_SEPARATORS)]))


def added_keywords(packet: Packet) -> tuple[str, ...]:
    return tidy_keywords(packet.texts(_ADDED))


def keyword_paths(packets: Iterable[Packet], keywords: Iterable[str]) -> list[tuple[str, ...]]:
    """Each of these keywords with those above it, as the packets have them."""
    paths = [
        tidy_keywords(entry.split(separator))
        for packet in packets
        for name, (_, separator) in _LISTS.items()
        for entry in packet.texts(name)
        if separator and entry.strip(f"{separator} ")
    ]
    wanted = dict.fromkeys(keywords)
    paths = [path for path in paths if path and path[-1] in wanted]
    placed = {part for path in paths for part in path}
    return list(dict.fromkeys(paths + [(word,) for word in wanted if word not in placed]))


class EditedSidecar:
    def __init__(self, data: bytes = b"") -> None:
        """Raises `Unreadable` for anything that could not be written back whole."""
        data = data or _NEW
        self._root, self._declared = parse_tree(data), data.lstrip().startswith(b"<?xml")
        rdf = next(self._root.iter(_tag("rdf:RDF")), None)
        if rdf is None or self._root.getroottree().docinfo.internalDTD is not None:
            raise Unreadable(Message.tr("not XMP"))
        self._rdf = rdf

    @property
    def packet(self) -> Packet:
        return Packet(self._root)

    def data(self) -> bytes:
        tree = self._root.getroottree()
        return etree.tostring(tree, encoding="UTF-8", xml_declaration=self._declared) + b"\n"

    def lacks_a_list(self) -> bool:
        return not all(any(self.packet.texts(name)) for name in _LISTS)

    def set_keywords(self, keywords: Sequence[str], others: Sequence[tuple[str, ...]] = ()) -> None:
        """Make these the added ones.

        A list that is new starts with the `others`, the paths of the photo's other keywords,
        because it would hide them from a program that reads one list only.
        """
        gone = set(added_keywords(self.packet)).difference(keywords)
        for name, (container, separator) in _LISTS.items():
            entries = [entry for entry in self.packet.texts(name) if entry]
            if keywords and not entries:
                entries = [separator.join(path) if separator else path[-1] for path in others]
                entries = list(dict.fromkeys(_NOT_XML.sub(" ", entry) for entry in entries))
            entries = [entry for entry in entries if gone.isdisjoint(tidy_keywords([entry]))]
            entries += [word for word in keywords if word not in tidy_keywords(entries)]
            self._set_list(name, container, entries)
        self._set_list(_ADDED, "rdf:Bag", keywords)

    def set_favourite(self, favourite: bool) -> bool:
        """Give five stars, or give back the stars that it had before. True if that is a change."""
        packet = self.packet
        has_five, before = packet.number(_RATING) == 5, packet.text(_RATING_BEFORE)
        if favourite and not has_five:
            self._set_text(_RATING_BEFORE, packet.text(_RATING) or _UNRATED)
            self._set_text(_RATING, "5")
            return True
        if before and not favourite:
            self._set_text(_RATING_BEFORE, "")
            if has_five:  # otherwise the owner has rated it since
                self._set_text(_RATING, "" if before == _UNRATED else before)
            return True
        return False

    def _set_text(self, name: str, text: str) -> None:
        holders = [each for each in self._descriptions() if _tag(name) in each.attrib]
        if text and holders:
            holders[-1].set(_tag(name), text)
        elif text:
            self._element(name).text = text
        else:
            self._remove(name)

    def _set_list(self, name: str, container: str, entries: Sequence[str]) -> None:
        if list(entries) == [entry for entry in self.packet.texts(name) if entry]:
            return
        if not entries:
            self._remove(name)
            return
        for description in self._descriptions():  # a lone keyword may be an attribute
            description.attrib.pop(_tag(name), "")
        element = self._element(name)
        items = element.find("*")
        if items is None:
            element.text, items = None, etree.SubElement(element, _tag(container))
        old = {item.text: item for item in items.iterfind(_tag("rdf:li"))}
        items[:] = [each for each in items if each.tag != _tag("rdf:li")]
        for entry in entries:
            if entry in old:
                items.append(old.pop(entry))
            else:
                etree.SubElement(items, _tag("rdf:li")).text = entry
        etree.indent(element, " ", level=3)

    def _element(self, name: str) -> etree._Element:
        """The one that readers take, or a new one."""
        if found := [e for each in self._descriptions() for e in each.iterfind(_tag(name))]:
            return found[-1]
        description = next(iter(self._descriptions()), None)
        if description is None:
            description = _append(self._rdf, "rdf:Description", 2)
            description.set(_tag("rdf:about"), "")
        return _append(description, name, 3)

    def _remove(self, name: str) -> None:
        for description in self._descriptions():
            description.attrib.pop(_tag(name), "")
            for element in description.findall(_tag(name)):
                if (earlier := element.getprevious()) is not None:
                    earlier.tail = element.tail
                description.remove(element)

    def _descriptions(self) -> list[etree._Element]:
        return self._rdf.findall(_tag("rdf:Description"))


def _append(parent: etree._Element, name: str, depth: int) -> etree._Element:
    if len(parent):
        parent[-1].tail = "\n" + " " * depth
    else:
        parent.text = "\n" + " " * depth
    prefix = name.partition(":")[0]
    element = etree.SubElement(parent, _tag(name), nsmap={prefix: NAMESPACES[prefix]})
    element.tail = "\n" + " " * (depth - 1)
    return element


def _tag(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"
