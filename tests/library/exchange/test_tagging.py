"""Albums and favourites go out as sidecars, and nothing else in a photo folder changes."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.library.exchange.tagging import plan_tags, write_tags
from photosorter.library.runtime import configuration
from photosorter.photos.metadata import xmp
from photosorter.photos.metadata.xmp_editing import EditedSidecar, added_keywords, keyword_for
from tests.library.exchange.sidecars import embed, lists, packet, sidecar_of, write_sidecar
from tests.library.owner import run, save, say


@pytest.fixture
def photo(tmp_path):
    made = save(tmp_path / "photos/a.jpg")
    run("label", made, "--album", "Cats")
    return made


def tag(photo, *options):
    return run("tag", photo.parent, *options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def stars(photo):
    return xmp.beside(EditedSidecar(sidecar_of(photo).read_bytes()).packet).rating


def test_it_previews_then_writes_once(photo):
    before = contents(photo.parent)
    assert say("tag", photo.parent, "--dry-run") == "a.jpg.xmp\t+Cats\nWould write 1 sidecar.\n"
    assert contents(photo.parent) == before
    change = {"path": "a.jpg.xmp", "new": True, "added": ["Cats"], "removed": [], "favourite": None}
    assert tag(photo)["sidecars"] == [change]
    assert lists(photo) == [["Cats"]] * 3
    assert contents(photo.parent) == before | {"a.jpg.xmp": sidecar_of(photo).read_bytes()}
    assert tag(photo)["sidecars"] == []


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize("theirs", [[], ["Holiday"]])
def test_exiftool_reads_it_without_a_warning(photo, theirs):
    if theirs:
        write_sidecar(photo, packet(*theirs))
    run("label", photo, "--album", "Tom & <Çö>", "--album", "In/out")
    run("label", photo, "--favourite")
    tag(photo)
    command = ["exiftool", "-j", "-validate", "-warning", "-xmp:all", sidecar_of(photo)]
    (read,) = json.loads(subprocess.check_output(command))
    assert (read["Validate"], read["Rating"]) == ("OK", 5)
    for name in "Subject", "HierarchicalSubject", "TagsList":
        assert read[name] == [*theirs, "Tom & <Çö>", "In\N{DIVISION SLASH}out"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_what_it_wrote_is_taken_out_again(photo, encoding):
    write_sidecar(photo, packet("Été", "dogs"), encoding)
    run("label", photo, "--also", "Dogs")
    run("label", photo, "--favourite")
    tag(photo)
    assert (lists(photo), stars(photo)) == ([["Été", "dogs", "Cats"]] * 3, 5)
    run("label", photo, "--none")
    run("label", photo, "--not-favourite")
    tag(photo)
    assert (lists(photo), stars(photo)) == ([["Été", "dogs"]] * 3, 3)
    text = sidecar_of(photo).read_text("utf-8")
    assert all(kept in text for kept in ('history_end="7"', "<!-- a note -->", "<?xpacket end"))
    assert "photosorter" not in text


def test_a_new_sidecar_hides_none_of_the_photos_own_keywords(photo):
    tree = "<digiKam:TagsList><rdf:Seq><rdf:li>People/Gran</rdf:li></rdf:Seq></digiKam:TagsList>"
    embed(photo, packet("Gran", "Beach", more=tree))
    tag(photo)
    assert lists(photo) == [
        ["Gran", "Beach", "Cats"],
        ["People|Gran", "Beach", "Cats"],
        ["People/Gran", "Beach", "Cats"],
    ]


@pytest.mark.parametrize("since", ["nothing", "new catalogue", "note dropped", "embedded"])
def test_its_own_keywords_never_come_back_as_answers(photo, since, monkeypatch):
    tag(photo)
    if since == "new catalogue":
        monkeypatch.setenv("PHOTOSORTER_CATALOG", f"{configuration.catalogue_file()}.other")
    elif since == "note dropped":
        write_sidecar(photo, packet("Cats"))
    elif since == "embedded":
        sidecar_of(photo).unlink()
        embed(photo, packet("Cats"))
    write_sidecar(save(photo.with_name("b.jpg"), "dog"), packet("Cats"))
    assert run("import", photo.parent)["keywords"] == [{"name": "Cats", "photos": 1}]


@pytest.mark.parametrize(
    "text", [packet("Été")[:300], "<html/>", "plain words", f"<!DOCTYPE x []>{packet('Été')}"]
)
def test_a_sidecar_that_is_not_sound_xmp_is_left_alone(photo, text):
    write_sidecar(photo, text)
    run("label", save(photo.with_name("b.jpg"), "dog"), "--album", "Dogs")
    done = tag(photo)
    assert [[e["path"] for e in done[k]] for k in ("failed", "sidecars")] == [
        ["a.jpg.xmp"],
        ["b.jpg.xmp"],
    ]
    assert sidecar_of(photo).read_text("utf-8") == text


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_links_and_read_only_sidecars_are_left_alone(photo):
    run("label", other := save(photo.with_name("b.jpg"), "dog"), "--album", "Dogs")
    write_sidecar(other, packet("Été"))
    sidecar_of(other).chmod(0o444)
    sidecar_of(photo).symlink_to(photo)
    before = contents(photo.parent)
    assert len(tag(photo)["failed"]) == 2
    assert contents(photo.parent) == before


def test_a_sidecar_is_replaced_whole_or_not_at_all(photo, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write_sidecar(photo, packet("Été"))
    before = contents(photo.parent)
    monkeypatch.setattr(os, "fsync", full)
    assert tag(photo)["failed"][0]["reason"] == "cannot be written: no space left on device"
    assert contents(photo.parent) == before


def test_what_another_program_wrote_since_the_preview_is_kept(library, folder):
    library.scan()
    library.editor.choose([library.row(photo := min(folder.iterdir()))], 1)
    plan = plan_tags(library, library.sorting())
    write_sidecar(photo, packet("Meanwhile"))
    write_tags(library, plan)
    assert lists(photo)[0] == ["Meanwhile", "Cats"]


albums = st.lists(
    st.text(min_size=1, max_size=4).map(keyword_for).filter(bool), unique=True, max_size=3
)


@given(st.lists(st.tuples(albums, st.booleans()), max_size=4))
def test_any_history_of_tags_leaves_what_was_there(history):
    data = packet("Holiday").encode()
    for keywords, favourite in [*history, ([], False)]:
        sidecar = EditedSidecar(data)
        sidecar.set_keywords(keywords, [("Holiday",)])
        sidecar.set_favourite(favourite)
        written = EditedSidecar(data := sidecar.data()).packet
        assert set(added_keywords(written)) == set(keywords)
        said = xmp.beside(written)
        assert (set(said.keywords), said.rating) == ({"Holiday", *keywords}, 5 if favourite else 3)
