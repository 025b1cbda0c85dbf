"""XMP as other programs write it."""

from pathlib import Path
from xml.etree import ElementTree

LISTS = ("subject", "hierarchicalSubject", "TagsList")


def packet(*keywords, rating=3, more=""):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in keywords)
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <!-- a note -->
  <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:darktable="http://darktable.sf.net/"
    xmlns:digiKam="http://www.digikam.org/ns/1.0/" xmp:Rating="{rating}" darktable:history_end="7">
   <dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>{more}
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""


def sidecar_of(photo):
    return Path(f"{photo}.xmp")


def write_sidecar(photo, text, encoding="utf-8"):
    sidecar_of(photo).write_text(text, encoding)


def embed(jpeg, text):
    data, segment = jpeg.read_bytes(), b"http://ns.adobe.com/xap/1.0/\0" + text.encode()
    jpeg.write_bytes(data[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + data[2:])


def lists(photo):
    tree = ElementTree.parse(sidecar_of(photo))
    return [[item.text for item in tree.iterfind(f".//{{*}}{name}//{{*}}li")] for name in LISTS]
