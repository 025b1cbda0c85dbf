"""Whatever was exported before, and however, an export ends in the state that it promises."""

import os
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.share.studio import CAMERA, Studio, album, members, stamps, tree

NAMES = ["a/IMG.jpg", "b/img.png", "IMG (2).jpg", "IMG-20190714-WA1.jpg"]
switches = dict.fromkeys(("keep_date", "numbered", "zip", "gallery"), st.booleans())
fates = st.sampled_from(["in", "in", "withdrawn", "not chosen", "missing"])
exports = st.tuples(
    st.lists(fates, min_size=len(NAMES), max_size=len(NAMES)),
    st.sampled_from(["Cats", "cats", "Pets"]),
    st.fixed_dictionaries(switches),
)


@given(st.lists(exports, min_size=3, max_size=5))
def test_any_run_of_exports_keeps_one_safe_copy_of_each_photo(tmp_path_factory, history):
    folder = tmp_path_factory.mktemp("history")
    studio = Studio(folder / "photos", folder / "out")
    photos = [studio.photo(name) for name in NAMES]
    photos[-1] = replace(photos[-1], taken=None)  # its name alone tells the date
    sent = set()
    for fate, name, options in history:
        by = {f: [p for p, its in zip(photos, fate, strict=True) if its == f] for f in fate}
        missing = [replace(p, source=f"{p.source}.gone/{NAMES[0]}") for p in by.get("missing", [])]
        cats = album(by.get("in", []) + missing, by.get("withdrawn", []), name)
        studio.export(cats, **options)
        sent = (sent | {photo.photo for photo in by.get("in", [])}) - cats.withdrawn.keys()

        files = tree(studio.out)
        copies = {path for path in files if path.count("/") == 1 and "index" not in path}
        assert len(copies) == len(sent)
        assert len(list(studio.out.glob("*"))) == bool(sent) * (1 + options["zip"])
        if options["zip"] and sent:
            assert members(studio.out / f"{name}.zip").keys() == files.keys() - {f"{name}.zip"}
        assert not any(CAMERA in data for data in files.values())
        if not options["keep_date"]:
            assert not any("20190714" in path or b"2019:" in data for path, data in files.items())
        if options["numbered"]:
            assert all(os.path.basename(path).startswith("Photo ") for path in copies)

        before = stamps(studio.out)
        studio.export(cats, **options)
        assert stamps(studio.out) == before
