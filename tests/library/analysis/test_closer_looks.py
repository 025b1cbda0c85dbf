import numpy as np

from photosorter.knowledge import Head
from photosorter.library.core import Library
from photosorter.library.runtime.progress import quietly
from tests.drawn import fill


def test_a_closer_look_sees_the_cat_and_is_kept_for_next_time(tmp_path):
    (cat,) = fill(tmp_path, cat=1, scene=1)["cat"]
    with Library(tmp_path) as library:
        library.scan()
        rows, looks = np.array([library.row(cat)]), library.learner.looks
        found, _, missing = looks.recall(rows)
        assert (len(found), missing.tolist()) == (0, rows.tolist())
        looks.take(missing.tolist(), quietly)
        _, seen, missing = looks.recall(rows)
        assert (seen.known[0].argmax(), len(missing)) == (Head.CATS, 0)
    with Library(tmp_path) as library:
        library.scan()
        _, again, _ = library.learner.looks.recall(np.array([library.row(cat)]))
        assert np.array_equal(again.points, seen.points)
