"""Each command, for programs and for people."""

import os
import sys
import zipfile

import pytest
from PIL import Image

from photosorter import cli
from photosorter.library.runtime import configuration
from tests.drawn import draw
from tests.filming import film
from tests.library.owner import answered, private, run, save, say


@pytest.fixture
def photo(tmp_path):
    return save(tmp_path / "one/IMG_1.jpg", taken="2020:05:01 12:00:00")


def test_scan_counts_photos_and_says_what_it_left(photo):
    photo.with_name("empty.jpg").touch()
    film(photo.with_name("film.mp4"), [draw("dog", 0, (64, 48))])
    skipped = [{"path": "empty.jpg", "reason": "an empty file"}]
    assert run("scan", photo.parent) == {"photos": 2, "new": 2, "skipped": skipped, "videos": 1}
    assert say("scan", photo.parent).splitlines() == [
        "1 photo and 1 video, 0 newly analysed.",
        "Skipped empty.jpg: an empty file",
    ]


def test_label_has_every_kind_of_answer(photo):
    for how, albums in [
        (("--album", "Cats", "--album", "Garden"), ["Cats", "Garden"]),
        (("--also", "dogs"), ["Cats", "Dogs", "Garden"]),
        (("--not", "Cats"), ["Dogs", "Garden"]),
        (("--album", "Cats"), ["Cats"]),
        (("--none",), []),
    ]:
        assert run("label", photo, *how) == {"photos": 1, "skipped": []}
        assert answered(photo.parent) == {photo.name: albums}
    assert say("label", photo.parent, "--never-share") == "Saved for 1 photo.\n"
    run("label", photo, "--clear")
    assert (answered(photo.parent), private(photo.parent)) == ({}, {photo.name})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_text_are_printed_safely(photo):
    odd = photo.rename(photo.with_name(os.fsdecode(b"caf\xe9\x1b[2J.jpg")))
    run("label", odd, "--album", "猫")
    assert answered(odd.parent) == {odd.name: ["猫"]}
    assert say("sort", odd.parent).splitlines()[0] == "caf\\udce9\\x1b[2J.jpg\t猫 (answered)"


def test_an_empty_folder_is_no_failure(photo, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    for words in ("sort", empty), ("ask", empty), ("similar", photo, empty):
        assert run(*words)["photos"] == []
    assert "No album holds a photo yet" in say("export", empty, tmp_path / "out")


def test_ask_wants_only_what_is_unanswered(folder):
    assert len(say("ask", folder).splitlines()) == 5
    run("label", *folder.glob("cat*"), "--album", "Cats")
    asked = [each["path"] for each in run("ask", folder, "-n", 3)["photos"]]
    assert len(set(asked)) == 3
    assert not any(path.startswith("cat") for path in asked)
    run("label", folder, "--none")
    assert say("ask", folder) == "There is nothing left to ask.\n"


@pytest.mark.parametrize("code", ["none", "pca"])
def test_similar_finds_a_copy_from_outside_first(folder, tmp_path, code):
    outside = save(tmp_path / "outside.jpg", "dog", 2)
    words = "similar", outside, folder, "--reduce", code
    found = run(*words, "-n", 17, "--within", 2)["photos"]
    distances = [each["distance"] for each in found]
    assert (found[0]["path"], len(found), sorted(distances)) == ("dog-02.jpg", 17, distances)
    near = say(*words, "-n", 17, "--within", distances[-1] / 2).split()[1::2]
    assert near == [each["path"] for each in found if each["distance"] < distances[-1] / 2]


@pytest.fixture
def labelled(folder):
    for path in list(folder.iterdir()):
        os.renames(path, folder / path.name.partition("-")[0] / path.name)
    return folder


@pytest.mark.parametrize("learner", ["auto", "logistic", "means"])
def test_evaluate_tests_what_it_did_not_answer(labelled, learner):
    words = "evaluate", labelled, "--learner", learner, "--seed", 3
    result = run(*words, "--clicks", 2)
    assert [album["support"] for album in result["albums"].values()] == [4, 4, 4]
    assert result["accuracy"] == sum(result["confusion"][n][n] for n in range(3)) / 12
    assert run(*words, "--train", 0.34) == result
    assert not configuration.catalogue_file().exists()


def test_evaluate_sees_a_photo_moved_between_albums_and_plots(labelled, tmp_path):
    assert "on 15 photos, from 3 answers" in say("evaluate", labelled, "--clicks", 1)
    os.renames(labelled / "cat/cat-00.jpg", labelled / "dog/cat-00.jpg")
    result = run("evaluate", labelled, "--clicks", 1, "--plot", tmp_path / "plot.png")
    assert [album["support"] for album in result["albums"].values()] == [4, 6, 5]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_export_passes_each_option_on(photo, tmp_path):
    run("label", photo, "--album", "Cats")
    out = tmp_path / "out"

    def copy(*how):
        (file,) = run("export", photo.parent, out, *how)["files"]
        return out / file["path"]

    assert "Would write 1" in say("export", photo.parent, out, "--dry-run")
    with Image.open(copy("--size", 100)) as small:
        assert small.size == (100, 75)
    assert b"2020:05:01" in copy("--preset", "small").read_bytes()
    plain = copy("--no-date", "--numbered", "--preset", "full")
    assert (plain.name, b"2020:05:01" in plain.read_bytes()) == ("Photo 0001.jpg", False)
    assert copy("--originals").read_bytes() == photo.read_bytes()
    assert "keep their location" in say("export", photo.parent, out, "--preset", "originals")
    for packed in "--zip", "--mail":
        copy(packed, "--gallery")
        with zipfile.ZipFile(out / "Cats.zip") as archive:
            assert any(name.endswith("index.html") for name in archive.namelist())


def test_restore_is_offered_for_a_damaged_catalogue(photo, capsys):
    run("label", photo, "--album", "Cats")
    configuration.catalogue_file().write_bytes(b"rubbish" * 999)
    assert cli.run(["label", str(photo), "--none"]) == 1
    assert "`photosorter restore`" in capsys.readouterr().err
    assert os.path.exists(run("restore")["set_aside"])
    assert answered(photo.parent) == {photo.name: ["Cats"]}
    assert say("restore", "--empty").startswith("Started afresh")
    assert answered(photo.parent) == {}


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("scan nowhere", 1, "nowhere"),
        ("scan one --features magic", 1, "no method"),
        ("scan one --weights one", 1, "model.safetensors"),
        ("sotr one", 1, "neither a folder nor a command"),
        ("label one", 2, "required"),
        ("label one --none --clear", 2, "not allowed"),
        ("label gone\n.jpg --none", 1, "gone\\n.jpg"),
        ("label notes.txt --none", 1, "not a photo"),
        ("label one --album=", 1, "name"),
        ("ask one -n 0", 2, "must be from 1"),
        ("export one out --album Birds", 1, "Cats, Dogs"),
        ("export one out --since yesterday", 2, "not a date"),
        ("export one out --originals --no-date", 1, "exact copies"),
        ("export one out --features pixels --since 2021-01-01 --until 2020-01-01", 1, "later"),
        ("export one out --features pixels --only notes.txt", 1, "not a photo in"),
        ("export one out --features pixels --crop free", 1, "cannot find subjects"),
        ("export one notes.txt --features pixels", 1, "Cannot export"),
        ("similar notes.txt one --features pixels", 1, "notes.txt"),
        ("similar one/IMG_1.jpg one --features pixels --reduce magic", 1, "pca"),
        ("evaluate one --clicks 1 --features pixels", 1, "two subfolders"),
        ("evaluate one --train nan", 2, "must be from"),
    ],
)
def test_a_failure_is_one_line(photo, tmp_path, monkeypatch, capsys, command, status, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("vet on Tuesday")
    run("label", photo, "--album", "Cats")
    with pytest.raises(SystemExit) as stopped:
        sys.exit(cli.run([*command.split(" "), "--json"]))
    out, err = capsys.readouterr()
    assert (stopped.value.code, out, err.count("\n")) == (status, "", 1)
    assert cause in err


@pytest.mark.parametrize("text", ["{", "[]", '{"workers": "2"}', '{"workers": -1}'])
def test_broken_preferences_are_named(photo, capsys, text):
    configuration.Preferences().save()
    (configuration.config_folder() / "preferences.json").write_text(text)
    assert cli.run(["scan", str(photo.parent)]) == 1
    assert "preferences.json" in capsys.readouterr().err
