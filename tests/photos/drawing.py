"""Pictures and files for the tests to read."""

import io

import cv2
import numpy as np
import pillow_heif
from PIL import Image
from PIL.ExifTags import IFD, Base


def scene(width=96, height=64, seed=0):
    """Smooth colours with no symmetry, so that any wrong turn shows."""
    corners = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), np.uint8)
    return cv2.resize(corners, (width, height))


def exif(orientation=1, taken=None, **shot):
    tags = Image.Exif()
    tags[Base.Orientation] = orientation
    if taken:
        shot["DateTimeOriginal"] = taken
    if shot:
        tags[IFD.Exif] = {Base[name]: value for name, value in shot.items()}
    return tags.tobytes()


def saved(picture, kind, **options):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    file = io.BytesIO()
    if kind == "HEIF":
        speed = {"preset": "ultrafast"}
        pillow_heif.from_pillow(image).save(file, quality=80, enc_params=speed, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def difference(pixels, expected):
    assert pixels.shape == expected.shape
    return np.abs(pixels.astype(int) - expected).mean()
