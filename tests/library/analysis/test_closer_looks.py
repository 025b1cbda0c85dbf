import numpy as np

from photosorter.learn.albums.closer import Look
from photosorter.learn.vectors import unit
from photosorter.library.core import Library
from photosorter.library.runtime.progress import quietly
from tests.drawn import draw


def test_zooming_in_on_a_small_cat_sees_a_cat_and_is_kept_for_next_time(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    scene, cat = draw("scene", 1, (800, 600)), draw("cat", 1)
    scene.paste(cat.resize((300, 225)), (450, 320))
    scene.save(photos / "far.jpg")
    cat.save(photos / "near.jpg")
    with Library(photos) as library:
        library.scan()
        far, near = (library.table.paths.index(str(photos / f"{n}.jpg")) for n in ("far", "near"))
        loaded, looks = library.learner.loaded(), library.learner.looks
        wholes = dict(zip(loaded.rows.tolist(), unit(loaded.wholes), strict=True))
        wanted = [Look(far, part) for part in range(5)]
        assert looks.recall(wanted) == wanted
        looks.take(wanted, quietly)
        seen = np.stack([looks.seen(look) for look in wanted])
        assert (unit(seen[1:, 0]) @ wholes[near]).max() > wholes[far] @ wholes[near] + 0.1
    with Library(photos) as library:
        library.scan()
        far, looks = library.table.paths.index(str(photos / "far.jpg")), library.learner.looks
        assert looks.recall([Look(far, part) for part in range(5)]) == []
        assert np.array_equal(looks.seen(Look(far, 2)), seen[2])
