"""What runs next, and what a library lets go of."""

import gc
import weakref
from dataclasses import replace

from photosorter.learn.albums import closer
from photosorter.learn.albums.tuning import TUNING
from photosorter.library.analysis import learning
from photosorter.library.core import Library
from photosorter.library.runtime.progress import quietly
from photosorter.library.scheduler import Job
from tests.library.owner import save


def drive(scheduler, after=lambda job: None):
    done = []
    while job := scheduler.start():
        scheduler.work(job, quietly)
        after(job)
        scheduler.finish(job)
        done.append(job)
    return done


def teach(library, folder):
    library.scan()
    for kind in ("cat", "dog"):
        library.editor.add_album(kind, [library.row(folder / f"{kind}-0{n}.jpg") for n in (0, 1)])


def test_closer_looks_in_rounds_end_in_the_same_guesses_as_all_at_once(
    folder, network_ready, monkeypatch
):
    monkeypatch.setattr(closer, "TUNING", replace(TUNING, doubt=(-20, 20)))  # drawings leave none
    with Library(folder) as library:
        teach(library, folder)
        scheduler = library.scheduler(looks_a_round=3)
        scheduler.want(Job.SCAN)
        done = drive(scheduler)
        assert done[:4] == [Job.SCAN, Job.LEARN, Job.LOOK_CLOSER, Job.LEARN]
        assert done.count(Job.LOOK_CLOSER) > 2
        in_rounds = library.sorting().scores
        library.cache.forget_vectors(f"{library.analyser.key}-closer")
        paths = library.table.paths
    with Library(folder) as library:
        assert (library.sort().scores[list(map(library.row, paths))] == in_rounds).all()


def test_a_job_that_is_wanted_while_it_runs_runs_once_more(library):
    scheduler = library.scheduler()
    scheduler.want(Job.LEARN)
    assert scheduler.start() is Job.LEARN
    for _ in range(3):
        scheduler.want(Job.LEARN)
    assert scheduler.start() is None
    scheduler.finish(Job.LEARN)
    assert drive(scheduler) == [Job.LEARN]


def test_closer_looks_wait_for_a_busy_scan_and_give_way_to_an_answer(library):
    scheduler = library.scheduler()
    scheduler.analysing = True
    scheduler.want(Job.LOOK_CLOSER)
    assert scheduler.start() is None
    scheduler.analysing = False
    assert scheduler.start() is Job.LOOK_CLOSER
    scheduler.want(Job.LEARN)
    assert (scheduler.start(), scheduler.running) == (Job.LEARN, {Job.LEARN})


def test_a_cache_that_keeps_getting_lost_is_filled_again_once(library):
    scheduler = library.scheduler()
    scheduler.want(Job.SCAN)
    done = drive(scheduler, lambda job: job is Job.LEARN and library.cache.clear())
    assert done == [Job.SCAN, Job.LEARN] * 2


def test_no_scan_starts_after_the_owner_stopped_it(library):
    scheduler = library.scheduler()
    scheduler.scans_stopped = True
    library.cache.clear()
    scheduler.want(Job.SCAN)
    scheduler.want(Job.LEARN)
    assert drive(scheduler) == [Job.LEARN]


def test_questions_are_asked_while_a_scan_adds_photos(library, folder, monkeypatch):
    teach(library, folder)
    guess = learning.guess

    def guess_as_a_photo_arrives(*given, **named):
        save(folder / "new.jpg", "flower")
        library.scan()
        return guess(*given, **named)

    monkeypatch.setattr(learning, "PATIENCE", 0)
    monkeypatch.setattr(learning, "guess", guess_as_a_photo_arrives)
    assert len(library.learner.questions(library.catalogue.albums(), 3)) == 3


def test_a_closed_library_is_freed_without_the_collector(folder):
    """The window collects only young objects, so whatever is in a cycle would stay for good."""
    gc.disable()
    try:
        with Library(folder, features="pixels") as library:
            teach(library, folder)
            library.sort()
            analyser, encoder = map(weakref.ref, (library.analyser, library.analyser.encoder()))
        assert encoder() is None
        del library
        assert analyser() is None
    finally:
        gc.enable()
