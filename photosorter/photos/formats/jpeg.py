"""Pixels to and from bare JPEG, for thumbnails and copies. The GIL is released meanwhile."""

import numpy as np
import simplejpeg

from photosorter.message import Message
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import Unreadable


def to_jpeg(pixels: Pixels, quality: int) -> bytes:
    """A JPEG of (h, w, 3) RGB pixels, with no metadata beyond its JFIF header."""
    try:
        return bytes(
            simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), quality, colorsubsampling="420")
        )
    except ValueError as error:
        reason = Message.tr("cannot be saved as a JPEG: {cause}", cause=str(error))
        raise Unreadable(reason) from error


def from_jpeg(data: bytes) -> Pixels:
    """The (h, w, 3) RGB pixels of something that `to_jpeg` made."""
    try:
        return np.asarray(simplejpeg.decode_jpeg(data), np.uint8)
    except ValueError as error:
        raise Unreadable(Message.tr("its stored thumbnail is damaged"), passing=True) from error
