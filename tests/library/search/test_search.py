"""Searches and described albums through the commands, with the real model on drawn photos."""

import io
import shutil
import sys

import pytest

from photosorter import cli
from photosorter.features.networks.siglip import VERSION
from photosorter.features.weights import WeightsUnavailable
from photosorter.learn.words import candidates
from photosorter.library.core import Library
from photosorter.library.runtime.progress import quietly
from photosorter.library.scheduler import Job
from photosorter.library.search import model, vocabulary
from photosorter.library.search.index import KEY
from photosorter.library.search.setting import Setting
from photosorter.library.search.words import phrasings
from photosorter.photos.read import digest
from tests.conftest import MODELS
from tests.drawn import fill
from tests.library.owner import rows, run, say
from training.vocabulary import vector_of

NETWORK = "--features", "network"
FLOWER = "a drawing of a flower"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, search_model, compiled_network):
    home = tmp_path_factory.mktemp("indexed")
    fill(home / "photos", cat=3, flower=5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOSORTER_CACHE", str(home / "cache"))
        patch.setenv("PHOTOSORTER_CONFIG", str(home / "config"))
        with Library(home / "photos", catalogue=home / "catalogue.db") as library:
            library.cache.save_state(library.analyser.key, compiled_network)
            library.sort()
            library.finder.index()
    return home


@pytest.fixture
def photos(prepared, tmp_path, monkeypatch):
    monkeypatch.setenv(
        "PHOTOSORTER_CACHE", str(shutil.copytree(prepared / "cache", tmp_path / "c"))
    )
    return shutil.copytree(prepared / "photos", tmp_path / "photos")


def names(folder, kind):
    return {path.name for path in folder.glob(f"{kind}*.jpg")}


def found(*words):
    return [each["path"] for each in run("search", *words)["photos"]]


def members(folder, album):
    return {path for path, row in rows(folder, *NETWORK).items() if album in row["albums"]}


def forget_the_index():
    with Library() as library:
        library.cache.forget_vectors(KEY)


def test_results_stop_where_the_matches_stop_and_names_come_first(photos):
    assert set(found(FLOWER, photos)) == names(photos, "flower")
    assert found("a giraffe", photos) == []
    next(photos.glob("cat*")).rename(photos / "Drawing of flowers.jpg")
    first, second = run("search", FLOWER, photos, "-n", 2)["photos"]
    assert first["path"] == "Drawing of flowers.jpg" and first["score"] >= 1 > second["score"] > 0.5
    run("label", photos / second["path"], "--favourite")
    assert found(FLOWER, photos, "--favourites") == [second["path"]]


@pytest.mark.parametrize("how", [[], ["--quick"]], ids=["whole", "quick"])
def test_results_do_not_depend_on_what_the_cache_held(photos, monkeypatch, how):
    for name, value in {"SAMPLE": 3, "ROUND": 1, "PATIENCE": 0}.items():
        monkeypatch.setattr(candidates, name, value)
    warm = run("search", FLOWER, photos, *how)["photos"]
    forget_the_index()
    assert warm and run("search", FLOWER, photos, *how)["photos"] == warm
    with Library() as library:
        assert len(library.cache.encoded(KEY)) == (3 if how else 8)


@pytest.mark.parametrize("text", [" ", "x" * 301, "cat\udcff"])
def test_a_search_that_is_no_text_is_refused(tmp_path, capsys, text):
    assert cli.run(["search", text, str(tmp_path)]) == 1
    assert "search" in capsys.readouterr().err


def test_a_described_album_fills_itself_and_answers_outrank_it(photos):
    assert run("album", "Blooms", "--describe", FLOWER)["description"] == FLOWER
    flowers, cat = sorted(names(photos, "flower")), min(names(photos, "cat"))
    assert members(photos, "Blooms") == set(flowers)
    run("label", photos / flowers[0], "--not", "Blooms")
    run("label", photos / cat, "--also", "Blooms")
    now = members(photos, "Blooms")
    assert cat in now and flowers[0] not in now
    assert run("album", "Blooms", "--kind", "none")["description"] is None


def test_without_the_model_a_described_album_keeps_its_answers_and_its_export(
    photos, tmp_path, request
):
    run("album", "Garden")
    run("album", "Blooms", "--describe", FLOWER, "--inside", "Garden")
    refused, answered = sorted(names(photos, "flower"))[:2]
    run("label", photos / answered, "--also", "Blooms")
    export = "export", photos, tmp_path / "out", "--album", "Blooms", "--album", "Garden", *NETWORK
    run(*export)
    run("tag", photos, *NETWORK)
    assert len(list((tmp_path / "out").glob("*/*.jpg"))) == 10

    request.getfixturevalue("no_search_model")
    run("label", photos / refused, "--not", "Blooms")
    assert members(photos, "Blooms") == {answered}
    assert "search model" in say("sort", photos, *NETWORK)
    assert "search model" in say(*export)
    assert len(list((tmp_path / "out/Blooms").glob("*.jpg"))) == 4
    assert len(list((tmp_path / "out/Garden").glob("*.jpg"))) == 5
    run("tag", photos, *NETWORK)
    tagged = {path.stem for path in photos.glob("*.xmp") if b"Blooms" in path.read_bytes()}
    assert tagged == names(photos, "flower") - {refused}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_is_asked_once_and_names_are_still_searched(
    photos, no_search_model, monkeypatch
):
    monkeypatch.setattr(sys, "stdin", Terminal("n\n"))
    monkeypatch.setattr(sys, "stderr", told := Terminal())
    for _ in range(2):
        result = run("search", "cats", photos, "--features", "pixels")
        assert {each["path"] for each in result["photos"]} == names(photos, "cat")
        assert result["pictures"] is False
    assert told.getvalue().count("813 MB") == 1 and "English" in told.getvalue()
    assert Setting.load() is Setting.DECLINED and not model.at_hand()


def test_a_damaged_tower_is_not_used_and_a_damaged_download_is_dropped(prepared, no_search_model):
    (sound,) = MODELS.glob(f"*-pictures-{VERSION}.zip")
    with open(shutil.copy(sound, no_search_model), "r+b") as file:
        file.seek(10_000)
        file.write(bytes(64))
    for each in model.FILES:
        each.path(no_search_model).write_bytes(b"damaged")
    with pytest.raises(WeightsUnavailable, match="downloaded again"):
        model.picture_tower()
    assert not model.at_hand()


def test_the_index_gives_way_to_every_other_job_and_goes_on_afterwards(photos):
    forget_the_index()
    for path in sorted(photos.iterdir())[3:]:
        path.unlink()
    with Library(photos) as library:
        scheduler = library.scheduler(looks_a_round=2)
        scheduler.keeps_index = scheduler.index_paused = True
        scheduler.run_to_the_end(Job.SCAN, quietly)
        assert library.finder.indexed() == (0, 3)
        scheduler.index_paused = False
        assert scheduler.start() is Job.INDEX
        scheduler.work(Job.INDEX, quietly)
        assert library.finder.indexed() == (2, 3)
        for urgent in (Job.LEARN, Job.SCAN):
            scheduler.want(urgent)
            assert scheduler.start() is urgent and Job.INDEX not in scheduler.running
            scheduler.want(Job.INDEX)
            assert scheduler.start() is None
        scheduler.finish(Job.SCAN)
        scheduler.finish(Job.LEARN)
        scheduler.run_to_the_end(Job.LEARN, quietly)
        assert library.finder.indexed() == (3, 3)


def test_a_new_description_goes_before_closer_looks(photos):
    run("album", "Blooms", "--describe", FLOWER)
    with Library(photos) as library:
        library.scan()
        scheduler, done = library.scheduler(looks_a_round=2), []
        scheduler.want(Job.LEARN)
        while job := scheduler.start():
            scheduler.work(job, quietly)
            scheduler.finish(job)
            done.append(job)
            if job is Job.LEARN and Job.LOOK_CLOSER not in done:
                scheduler.want(Job.LOOK_CLOSER)
    assert done[:2] == [Job.LEARN, Job.INDEX] and Job.LOOK_CLOSER in done


def test_photos_that_were_met_while_the_cache_was_empty_are_indexed_later(photos):
    for path in sorted(photos.iterdir())[1:]:
        path.unlink()
    with Library(photos) as library:
        library.scan()
        library.cache.clear()
        library.finder.index()
        assert library.finder.indexed() == (0, 1)
        library.scan()
        library.finder.index()
        assert len(library.cache.encoded(KEY)) == 1


def test_the_shipped_vocabulary_is_the_text_tower_s(search_model):
    *_, last = vocabulary.GROUP_NAMES.values()
    assert vocabulary.vectors()[-1] @ vector_of(model.text_tower(), last) > 0.99


def test_the_index_takes_under_a_kilobyte_a_photo(library):
    def size():
        library.cache.close()
        return library.cache.size()

    library.cache.encoded(KEY)
    before = size()
    for number in range(1000):
        library.cache.save_vector(KEY, digest(b"%d" % number), bytes(768))
    assert 768 < (size() - before) / 1000 < 1000


@pytest.mark.parametrize(
    ("text", "one"),
    [("Cars", "a Car"), ("buses", "a bus"), ("horses", "a horse"), ("puppies", "a puppy")]
    + [(same, same) for same in ("grass", "octopus", "two cars")],
)
def test_a_bare_plural_also_asks_for_one(text, one):
    assert phrasings(text) == (text, f"a photo with {one} in it")
