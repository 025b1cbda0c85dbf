import re
from urllib.parse import unquote
from zipfile import ZipFile

import pytest

from tests.share.studio import TAKEN, album, members, tree


@pytest.mark.parametrize("gallery", [False, True])
@pytest.mark.parametrize("limit", [20_000, 23_000, 40_000])
def test_parts_fit_the_limit_and_each_stands_alone(studio, limit, gallery):
    photos = studio.photos(f"{'猫' * 24} #{number}" for number in range(20))
    cats = album(photos, name="<&>" * 30)
    assert studio.export(cats, zip=True, zip_limit=limit, gallery=gallery).warnings == []
    parts, sent = sorted(studio.out.glob("*.zip")), []
    assert len(parts) > 1
    for part in parts:
        assert part.stat().st_size <= limit
        inside = {n.removeprefix(f"{part.stem}/"): data for n, data in members(part).items()}
        sent += [name for name in inside if "猫" in name]
        if gallery:
            html = inside.pop("index.html").decode()
            assert f"Part {re.search('[0-9]+ of [0-9]+$', part.stem)[0]} ·" in html
            links = re.findall(r'(?:href|src)="([^"]+\.jpg)"', html)
            assert set(map(unquote, links)) == set(inside)
    assert len(sent) == len(set(sent)) == 20


def test_parts_go_when_the_limit_does(studio):
    cats = album(studio.photos("ab"))
    outcome = studio.export(cats, zip=True, zip_limit=100)
    assert outcome.warnings[0] == "Cats 1 of 2.zip is over the size limit: a.jpg alone is too big"
    studio.export(cats, zip=True)
    assert studio.files() == {"Cats/a.jpg", "Cats/b.jpg", "Cats.zip"}


def test_an_album_tells_nothing_of_another_or_of_the_owners_paths(studio):
    a, b = studio.photos(["a", "rex"])
    studio.export(album([a]), album([a, b], name="Dogs", id=2), zip=True, gallery=True)
    cats = repr({name: data for name, data in tree(studio.out).items() if name.startswith("Cats")})
    assert not [word for word in ("Dogs", "rex.jpg", "my photos", "deep/") if word in cats]


def test_file_times_do_not_tell_when_a_photo_was_taken(studio):
    studio.export(album(studio.photos("a")), zip=True, gallery=True, keep_date=False)
    with ZipFile(studio.out / "Cats.zip") as archive:
        assert min(member.date_time[0] for member in archive.infolist()) > TAKEN.year
