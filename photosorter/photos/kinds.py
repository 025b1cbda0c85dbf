"""What a file is, by its name or its first bytes."""

import re


def _extensions(names: str) -> frozenset[str]:
    return frozenset(names.split())


PICTURES = _extensions("jpg jpeg jpe jfif mpo heic heif hif avif webp png tif tiff gif bmp")
RAWS = _extensions(
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2"
    " srf srw"
)
VIDEOS = _extensions("3g2 3gp avi m2ts m4v mkv mod mov mp mp4 mpeg mpg mts webm wmv")
LISTED = PICTURES | RAWS | VIDEOS
UNSUPPORTED = _extensions("jxl jp2 jxr psd x3f")
# Never opened. Some do hold a picture, such as a video's poster (thm) or half a download (part).
OTHERS = _extensions(
    "aae crdownload csv db doc docx dop htm html ini json log lrprev lrv m4a md mp3 part pdf pp3"
    " thm tmp txt wav xml xmp zip"
)

HEAD_BYTES = 512
_SIGNATURES = re.compile(
    rb"""
      (?P<JPEG> \xff\xd8\xff )
    | (?P<PNG>  \x89PNG\r\n )
    | (?P<GIF>  GIF8[79]a )
    | (?P<WEBP> RIFF....WEBP )
    | (?P<BMP>  BM....\0\0\0\0....[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0 )
    | (?P<RAW>  II\*\0....CR | IIR[OS] | MMOR | IIU\0 | FUJIFILMCCD | \0MRM | II....HEAPCCDR
              | ....ftypcrx )
    | (?P<TIFF> II[*+]\0 | MM\0[*+] )  # and the RAW formats that are built on it
    | (?P<AVIF> ....ftyp(?: avi[fs] | m[is]f1(?:....){1,6}?avi[fs] ) )
    | (?P<HEIF> ....ftyp(?: hei[cxms] | hev[cxms] | m[is]f1 ) )
    """,
    re.VERBOSE | re.DOTALL,
)
# Each group has the name of FFmpeg's reader for it. None of these readers opens other files.
_CONTAINERS = re.compile(
    rb"""
      (?P<mov>      ....(?: ftyp | moov | mdat | wide | free | skip | pnot ) )
    | (?P<matroska> \x1a\x45\xdf\xa3 )
    | (?P<avi>      RIFF....AVI )
    | (?P<mpegts>   G.{187}G.{187}G | ....G.{191}G.{191}G )
    | (?P<mpeg>     \0\0\x01\xba )
    | (?P<asf>      \x30\x26\xb2\x75\x8e\x66\xcf\x11 )
    """,
    re.VERBOSE | re.DOTALL,
)


def format_of(data: bytes) -> str | None:
    """The picture format that a file starting with these bytes has, if it is one that we read."""
    match = _SIGNATURES.match(data)
    return match.lastgroup if match else None


def container_of(data: bytes) -> str | None:
    """The same for a video."""
    match = None if format_of(data) else _CONTAINERS.match(data)
    return match.lastgroup if match else None


def extension_of(name: str) -> str:
    _, dot, extension = name.rpartition(".")
    return extension.lower() if dot else ""


def is_raw(name: str) -> bool:
    return extension_of(name) in RAWS


def is_video(name: str) -> bool:
    """By its name. Once a file is read, its contents decide."""
    return extension_of(name) in VIDEOS
