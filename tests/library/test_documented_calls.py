"""Programs written from docs/api.md keep working, with the imports and calls that it shows."""

import pytest

from photosorter.errors import Cancelled, PhotoSorterError
from photosorter.library.choice import Choice, choose
from photosorter.library.core import Library
from photosorter.library.export import export, plan_export, write_export
from photosorter.share.options import Options


def test_every_part_in_the_table(folder, tmp_path, network_ready):
    with Library(folder, features="network", catalogue=tmp_path / "own.db") as library:
        assert (library.scan(), library.skipped()) == (18, [])
        cats, dogs = ([library.row(p) for p in sorted(folder.glob(k))] for k in ("cat*", "dog*"))
        assert library.table.paths[cats[0]] == str(folder / "cat-00.jpg")
        editor = library.editor
        album = editor.add_album("Cats", cats[:2])
        editor.choose([cats[2]], album.id)
        editor.also([cats[3]], album.id)
        editor.reject(dogs[:2], album.id)
        editor.in_none([dogs[2]])
        editor.clear([cats[3]])
        editor.never_share([cats[0]])
        assert editor.undo() == editor.redo()
        assert library.catalogue.album("Cats") in library.catalogue.albums()

        sorting = library.sort()
        assert sorting.scores.shape == sorting.verdicts.shape == (18, len(sorting.albums))
        assert sorting.members(album.id)[cats[:3]].all()
        assert set(library.learner.questions(sorting.albums, 3)).isdisjoint(cats[:3])
        assert library.learner.slips(sorting.albums) == {}
        assert set(library.likeness.similar(cats[0], 3)[0]) <= set(cats)
        assert sum(map(len, library.likeness.groups())) == 18
        finder = library.subjects.finder(sorting, [album.id])
        assert all(0 < share < 1 for share in finder.focus(cats[1], album.id))
        assert library.pictures.small(cats[0]).shape[2] == 3
        assert library.pictures.large(cats[0], 1000).shape == (300, 400, 3)


def test_an_export_in_steps_can_be_stopped_and_planned_again(library, folder, tmp_path):
    library.scan()
    cats = [library.row(path) for path in sorted(folder.glob("cat*"))]
    album = library.editor.add_album("Cats", cats)
    choice, options = Choice(albums=(album.id,), rows=tuple(cats)), Options(size=100, zip=True)
    sorting = library.sort()
    rows = choose(library, sorting, choice).rows
    planned = plan_export(library, sorting, rows, tmp_path / "out", choice, options)

    def stop(phase, done, total):
        if done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_export(library, planned, stop)
    with pytest.raises(PhotoSorterError, match="export again"):
        write_export(library, planned)
    assert export(library, tmp_path / "out", choice, options).written == 4
