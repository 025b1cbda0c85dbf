"""How a second shot of a burst, or a copy, differs from the first."""

import cv2
import numpy as np

from photosorter.photos.traits import sketch


def sketches(pictures):
    return np.stack([np.frombuffer(sketch(picture), np.uint8) for picture in pictures])


def moved(picture, random, share):
    """The camera moves by `share` of the frame in any direction, and turns a little."""
    height, width = picture.shape[:2]
    heading = random.uniform(0, 2 * np.pi)
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-50, 50) * share, 1)
    matrix[:, 2] += share * width * np.cos(heading), share * height * np.sin(heading)
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def blurred(picture, random):
    return cv2.GaussianBlur(picture, (0, 0), random.uniform(0.8, 2))


def exposed(picture, random):
    return cv2.convertScaleAbs(picture, alpha=random.choice([0.73, 1.37]))


def recompressed(picture, random):
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(30, 60))]
    return cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)


def halved(picture, random):
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


CHANGES = {
    "Moved by 2% of the frame": lambda picture, random: moved(picture, random, 0.02),
    "Moved by 5%": lambda picture, random: moved(picture, random, 0.05),
    "Blurred": blurred,
    "One stop brighter or darker": exposed,
    "Saved again at JPEG quality 30 to 60": recompressed,
    "Half the size": halved,
    "Moved by 2%, blurred and a stop off": lambda picture, random: exposed(
        blurred(moved(picture, random, 0.02), random), random
    ),
}
