from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import Base

from photosorter.photos.decode import decode
from photosorter.photos.metadata.description import DateSource
from photosorter.photos.metadata.exif import find_tags
from photosorter.photos.metadata.name_dates import date_in, tells_date
from photosorter.photos.metadata.times import written_time
from tests.photos.drawing import exif, saved, scene, xmp

THEN, THAT_DAY = datetime(2019, 7, 14, 10, 20, 30), datetime(2019, 7, 14, 12)
IN_UTC = datetime.fromtimestamp(THEN.replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    ("text", "time"),
    [
        (b"2019:07:14 10:20:30\0", THEN),
        ("2019-07-14T10:20:30+02:00", THEN),
        ("2019/07/14 10.20.30", THEN),
        ("2019: 7:14 10:20:30", THEN),
        ("20190714 102030", THEN),
        ("2019:07:14 10:20:30.25Z", THEN.replace(microsecond=250_000)),
        ("2019-07-14T10:20-05:00", THEN.replace(second=0)),
        ("2019:07:14 24:20:30", THEN.replace(hour=0)),
        ("2019:07:14", THAT_DAY),
        ("2019:07:14   :  :  ", THAT_DAY),
        *((each, None) for each in ("2019", "2019-07", "2019-11", "    :  :     :  :  ", 7, None)),
        *((f"{each} 00:00:00", None) for each in ("0000:00:00", "1970:01:01", "2165:01:01")),
        ("2002:12:08 12:00:00", None),
    ],
)
def test_times_are_read_as_firmware_writes_them(text, time):
    assert written_time(text) == time


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "AVIF", "HEIF"])
def test_xmp_gives_the_date_only_where_exif_has_none(kind):
    packet = xmp(photoshop_DateCreated="2019-07-14T10:20:30")
    for written, expected in ("0000:00:00 00:00:00", 2019), ("2021:01:02 03:04:05", 2021):
        data = saved(scene(), kind, exif=exif(taken=written), xmp=packet)
        assert decode(data, 32).description.dated.time.year == expected


@pytest.mark.parametrize(("other", "counts"), [(Base.Make, True), (Base.Software, False)])
def test_the_time_of_saving_counts_for_a_camera_and_not_for_an_editor(other, counts):
    tags = Image.Exif()
    tags[Base.DateTime], tags[other] = "2019:07:14 10:20:30", "Some"
    dated = decode(saved(scene(), "JPEG", exif=tags), 32).description.dated
    assert dated == ((DateSource.SAVED, THEN) if counts else None)


def test_orf_and_cr3_files_have_dates():
    assert find_tags(b"MMOR" + exif(taken="2019:07:14 10:20:30")[10:]).description.dated[1] == THEN
    shot = Image.Exif()
    shot[Base.DateTimeOriginal] = "2019:07:14 10:20:30"
    cr3 = b"\0\0\0\x18ftypcrx ....CMT1" + exif()[6:] + b"....CMT2" + shot.tobytes()[6:]
    found = find_tags(cr3 + xmp(xmp_Rating=5)).description
    assert (found.dated, found.rating) == ((DateSource.EXIF, THEN), 5)


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("IMG-20190714-WA0001", THAT_DAY),
        ("WhatsApp Image 2019-07-14 at 10.20.30 (1)", THEN),
        ("WhatsApp Bild 2019-07-14 um 10.20.30_4f2a9c1e", THEN),
        ("signal-2019-07-14-102030_002", THEN),
        ("signal-2019-07-14-10-20-30-123", THEN),
        ("photo_12_2019-07-14_10-20-30", THEN),
        ("photo_12@14-07-2019_10-20-30", THEN),
        ("20190714_102030(0)", THEN),
        ("IMG20190714102030", THEN),
        ("PXL_20190714_102030000.MP", IN_UTC),
        ("FB_IMG_1563099630000", IN_UTC),
        ("mmexport1563099630000", IN_UTC),
        ("Screenshot_20190714-102030_Chrome", THEN),
        ("Screenshot 2019-07-14 at 1.20.30\u202fPM", THEN.replace(hour=13)),
        ("Screen Shot 2019-07-14 at 12.20.30 AM", THEN.replace(hour=0)),
        ("스크린샷 2019-07-14 오후 1.20.30", THEN.replace(hour=13)),
        *((each, THAT_DAY) for each in ("14.07.2019", "07-14-2019", "2019年7月14日", "२०१९-७-१४")),
        *((each, THAT_DAY) for each in ("14 July 2019", "Rex, Jul 14th, 2019", "14. Juli 2019")),
        *((each, THAT_DAY) for each in ("14 de julio de 2019", "14 июля 2019", "2019. július 14")),
        *((each, None) for each in ("IMG_2019", "01-02-2019", "July 2019", "14 listopada 2019")),
        *((each, None) for each in ("2007_000027", "20191345", "received_1015201907141234")),
        ("a20190714-0000-4abc-8def-0123456789ab", None),
        ("f3a9c20190714e5b7d0c1a2b3c4d5e6f", None),
        ("1563099630_a1b2c3d4e5_o", None),
    ],
)
def test_a_name_gives_a_date_only_beyond_doubt(name, time):
    assert date_in(name) == time
    assert tells_date(name) or not time


@pytest.mark.parametrize(
    "name",
    [
        *("Summer 2019", "14 juillet", "Jul14", "14 Temmuz", "7月14日", "十二月三日", "14 जुलाई"),
        *(
            "14 Ιουλίου",
            "14 ביולי",
            "14 ก.ค. 2562",
            "14072019",
            "190714",
            "1398-04-23",
            "14 tháng 7",
        ),
    ],
)
def test_part_of_a_date_in_any_language_tells_it(name):
    assert tells_date(name)


@pytest.mark.parametrize("name", ["IMG_2019", "DSC01234", "cat.12", "dog-03", "Rex at the beach"])
def test_other_names_tell_no_date(name):
    assert not tells_date(name)


@given(st.text("0129 .-_:T²٣年pm", max_size=30) | st.text(max_size=20))
def test_any_text_gives_a_date_or_none(text):
    assert tells_date(text) or not date_in(text)
    assert isinstance(written_time(text), datetime | None)
