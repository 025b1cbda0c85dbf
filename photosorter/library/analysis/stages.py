"""The analyses that a scan makes of each photo. Each is stored, and made again, by itself."""

from collections.abc import Callable
from dataclasses import dataclass

from photosorter.library.analysis.reading import SMALL, ReadPhoto
from photosorter.library.model.local_clock import as_seconds
from photosorter.photos import traits
from photosorter.photos.decode import Picture
from photosorter.photos.formats.jpeg import to_jpeg
from photosorter.photos.framing import as_text
from photosorter.photos.pixels import Wanted
from photosorter.store.records import NO_RATING, StageKey, StageResult, Traits

THUMBNAIL_QUALITY = 75


@dataclass(frozen=True)
class Stage:
    key: StageKey
    """Its name ends in a version. Raise that whenever the same file would give another result."""
    size: Wanted
    """Of the picture that it is given."""
    run: Callable[[ReadPhoto, Picture], StageResult]


def _traits(photo: ReadPhoto, picture: Picture) -> Traits:
    dated, rating = picture.description.dated, picture.description.rating
    video = photo.video
    seconds = as_seconds(dated.time) if dated else None
    return Traits(
        width=picture.width,
        height=picture.height,
        camera_time=seconds if picture.taken else None,
        sharpness=traits.sharpness(picture.pixels),
        fingerprint=photo.fingerprint(),
        sketch=traits.sketch(picture.pixels),
        dated=seconds,
        date_source=int(dated.source) if dated else 0,
        rating=NO_RATING if rating is None else rating,
        keywords="\n".join(picture.description.keywords),
        framings=as_text(photo.framings),
        cropped=picture.cropped,
        shows_too_much=picture.shows_too_much,
        duration=video.survey.duration if video else 0,
        moment=(video and video.moment) or 0,
        plays_anywhere=bool(video and video.survey.plays_anywhere),
    )


def _thumbnail(photo: ReadPhoto, picture: Picture) -> bytes:
    return to_jpeg(picture.pixels, THUMBNAIL_QUALITY)


TRAITS = Stage(StageKey("traits", "traits-1"), SMALL, _traits)
THUMBNAIL = Stage(StageKey("thumbnails", "thumbnail-1"), SMALL, _thumbnail)
