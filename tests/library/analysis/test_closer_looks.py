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
        odds, missing = looks.recall(rows)
        assert np.isnan(odds).all()
        looks.take(missing.tolist(), quietly)
        odds, missing = looks.recall(rows)
        assert (odds[0].argmax(), len(missing)) == (Head.CATS, 0)
    with Library(tmp_path) as library:
        library.scan()
        assert np.array_equal(library.learner.looks.recall(np.array([library.row(cat)]))[0], odds)
