import av
import numpy as np
import pytest

from photosorter.knowledge import Head, odds_in, with_odds
from photosorter.library.analysis.footage import best_of
from photosorter.library.choice import Choice
from photosorter.library.core import Library
from photosorter.library.export import export
from photosorter.library.sharing.dragged_copies import DraggedCopies
from tests.drawn import draw
from tests.filming import alike, film
from tests.library.owner import answered, private, rows, run, save, set_time

SIZE = 200, 150


def clip(path, *shots, **settings):
    return film(path, [draw(kind, seed, SIZE) for kind, seed in shots], **settings)


def frame(content, **odds):
    parts = np.zeros((2, 8), np.int8)
    parts[0, content] = 100
    return with_odds(parts, np.array([odds.get(head.name.lower(), -8) for head in Head]))


def test_the_clearest_frame_of_the_main_pet_stands_for_a_video():
    frames = [frame(0, people=3), frame(1, dogs=2), frame(2, dogs=3), frame(3, cats=3.5)]
    best, vector = best_of(frames)
    assert best == 2 and odds_in(vector)[:3].tolist() == [-8, 3, 3]
    assert odds_in(best_of([*frames, frame(4, cats=6), *frames[1:3]])[1])[Head.CATS] == 6


def test_without_a_pet_a_typical_frame_stands_for_it():
    assert best_of([frame(0), frame(1), frame(1), frame(2, cats=-3)])[0] == 1


def test_a_pet_that_comes_late_is_on_the_tile_whatever_method_came_first(tmp_path, network_ready):
    path = clip(tmp_path / "a.mp4", ("scene", 1), ("flower", 2), ("scene", 3), ("dog", 4))
    for features in ("pixels", "network"):
        with Library(tmp_path, features=features) as library:
            library.scan()
            row = library.row(path)
            pictures = library.pictures.small(row), library.pictures.large(row, 1000)
            assert alike(*pictures)
    assert alike(pictures[0], draw("dog", 4, SIZE))


def test_photos_are_analysed_first(tmp_path):
    set_time(clip(tmp_path / "a.mp4", ("cat", 1)), 2e9)
    for seed in range(3):
        save(tmp_path / f"{seed}.jpg", seed=seed)
    with Library(tmp_path, features="pixels") as library:
        order, imap = [], library.pool.imap
        library.pool.imap = lambda work, jobs: imap(work, (order.append(j[0]) or j for j in jobs))
        library.scan()
        assert len(order) == 4 and order[-1] == library.row(tmp_path / "a.mp4")


def test_a_video_is_known_by_its_contents_and_dated_like_a_photo(tmp_path):
    tags = {"com.apple.quicktime.creationdate": "2019-07-14T23:30:05-0700"}
    muxing = {"movflags": "use_metadata_tags"}
    clip(tmp_path / "VID_20200102_030405.mov", ("cat", 1), tags=tags, muxing=muxing)
    clip(tmp_path / "VID_20210102_030405.mp4", ("cat", 2))
    clip(tmp_path / "misnamed.jpg", ("cat", 3), container="mp4")
    save(tmp_path / "still.jpg").rename(tmp_path / "still.mp4")
    found = list(rows(tmp_path).values())
    assert [row["video"] for row in found] == [True, True, True, False]
    assert [row["taken"] for row in found[:2]] == ["2019-07-14T23:30:05", "2021-01-02T03:04:05"]
    assert found[2]["approximate"]


def test_answers_outlast_new_tags_and_a_new_name(tmp_path):
    path = clip(tmp_path / "a.mp4", ("cat", 1), ("cat", 2))
    run("label", path, "--album", "Mine")
    assert answered(tmp_path) == {"a.mp4": ["Mine"]}
    with av.open(str(path)) as old, av.open(str(tmp_path / "b.mov"), "w") as new:
        new.metadata["title"] = "Ours"
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in (each for each in old.demux(video=0) if each.size):
            packet.stream = stream
            new.mux(packet)
    path.unlink()
    assert answered(tmp_path) == {"b.mov": ["Mine"]}


def test_a_live_photos_clip_stays_private_when_its_still_is_gone(tmp_path):
    still, live = save(tmp_path / "IMG_1.JPG"), clip(tmp_path / "IMG_1.MOV", ("dog", 1))
    run("label", live, "--never-share")
    assert private(tmp_path) == set(rows(tmp_path)) == {still.name}
    still.unlink()
    assert private(tmp_path) == {live.name}


def test_a_chats_copy_of_a_private_video_is_held_back_whatever_its_tile(tmp_path):
    shots = [draw(kind, 1, SIZE) for kind in ("dog", "scene", "flower", "cat")]
    secret = film(tmp_path / "secret.mov", shots)
    with Library(tmp_path, features="pixels") as library:
        library.scan()
        tile = int(library.table.moments([library.row(secret)])[0])
    # A sharper picture in another second takes the copy's tile.
    shots[tile - 1] = np.random.default_rng(0).integers(0, 256, (150, 200, 3), np.uint8)
    film(tmp_path / "chat.mp4", shots, "mpeg4", None)
    clip(tmp_path / "other.mp4", *(("cat", seed) for seed in range(5, 9)))
    run("label", tmp_path, "--album", "All")
    run("label", secret, "--never-share")
    assert [path for path, row in rows(tmp_path).items() if row["held_back"]] == ["chat.mp4"]


@pytest.mark.parametrize("crop", [None, "square"])
def test_a_video_leaves_only_while_it_is_asked_for(tmp_path, crop, network_ready):
    folder, out = tmp_path / "photos", tmp_path / "out"
    save(folder / "a.jpg")
    path = clip(folder / "b.mov", ("cat", 1))
    run("label", folder, "--album", "Cats")
    with Library(folder, features="network" if crop else "pixels") as library:
        for videos in (False, True, False):
            assert not export(library, out, Choice(videos=videos, crop=crop)).failed
            assert {each.name for each in out.glob("Cats/[!.]*")} - {"a.jpg"} == (
                {"b.mp4"} if videos else set()
            )
        assert DraggedCopies(library, library.sorting(), [library.row(path)]).write() == []
