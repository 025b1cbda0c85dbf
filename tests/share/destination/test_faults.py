import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from photosorter.errors import Cancelled, PhotoSorterError
from photosorter.share.write import write
from tests.share.studio import MemoryLedger, Studio, album, members, opened, tree


def contents(folder):
    """As `tree`, but with ZIPs opened, since their bytes include the time."""
    return {n: members(folder / n) if n.endswith(".zip") else d for n, d in tree(folder).items()}


def moments_of(studio, run, folder, monkeypatch):
    """What a kill would leave just before and after each change to the disk's names."""
    moments = []

    def keep():
        moment = Studio(studio.source, folder / str(len(moments)), MemoryLedger())
        shutil.copytree(studio.out, moment.out)
        moment.ledger.rows = dict(studio.ledger.rows)
        moments.append(moment)

    def watched(change):
        def call(*arguments, **keywords):
            keep()
            change(*arguments, **keywords)
            keep()

        return call

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        run(studio)
    return moments


@pytest.mark.parametrize("update", [False, True])
def test_the_next_run_completes_an_export_killed_at_any_moment(
    studio, tmp_path, monkeypatch, update
):
    a, b, c, d = (studio.photo(name) for name in ("a.jpg", "b.png", "c.png", "d.jpg"))
    if update:
        studio.export(album([a, b, c, d], name="Old"), album([a], name="Gone", id=2), size=50)

    def run(where):
        albums = album([a, b], [d]), album([], [a], name="Gone", id=2)
        assert where.export(*albums, zip=True, gallery=True).failed == []

    moments = moments_of(studio, run, tmp_path, monkeypatch)
    assert len(moments) > 10
    for moment in moments:
        for name, data in tree(moment.out).items():
            if name.endswith((".jpg", ".png")):
                opened(data).load()
        run(moment)
        assert contents(moment.out) == contents(studio.out)
        assert not list(moment.out.rglob("*.part"))


def test_a_killed_batch_is_completed_in_the_same_folders(studio, tmp_path, monkeypatch):
    photos = studio.photos("ab")

    def run(where):
        where.export(album(photos), album(photos, name="Dogs", id=2), batch="2027-01-02", zip=True)

    for moment in moments_of(studio, run, tmp_path, monkeypatch):
        run(moment)
        assert contents(moment.out) == contents(studio.out)


def test_cancelling_keeps_what_was_done(studio):
    cats = album(studio.photos("abcd"))

    def progress(done, total):
        if done == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        studio.write(studio.plan(cats), progress)
    assert not list(studio.out.rglob("*.part"))
    assert studio.export(cats).written == 1


def test_a_full_disk_is_one_clear_line_and_leaves_no_part(studio, monkeypatch):
    cats = album(studio.photos("ab"))
    studio.export(album(cats.items[:1]))

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with (
        monkeypatch.context() as patch,
        pytest.raises(PhotoSorterError, match="out: no space left"),
    ):
        patch.setattr(os, "fsync", full)
        studio.export(cats)
    assert len(os.listdir(studio.out / "Cats")) == 2
    assert studio.export(cats).written == 1


@pytest.mark.parametrize("below", ["", "more"])
def test_a_destination_that_cannot_be_a_folder_is_refused(studio, below):
    cats = album(studio.photos("a"))
    studio.out = studio.source / "a.jpg" / below
    with pytest.raises(PhotoSorterError, match="Cannot export to"):
        studio.export(cats)


def test_a_missing_photo_fails_alone_in_a_pool_and_progress_ends(studio):
    photos = studio.photos(range(20))
    os.remove(photos[3].source)
    seen = []
    with ThreadPoolExecutor(2) as pool:

        def imap(function, items):
            return (
                each.result() for each in as_completed([pool.submit(function, i) for i in items])
            )

        planned = studio.plan(album(photos), zip=True, gallery=True)
        outcome = write(
            planned, studio.ledger, studio.safeguards, imap, lambda *step: seen.append(step)
        )
    assert (outcome.written, [source for source, _ in outcome.failed]) == (19, [photos[3].source])
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == ((0, 60), (60, 60))
