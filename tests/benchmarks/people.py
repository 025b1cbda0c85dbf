"""How often a pet's crop cuts a person: python -m tests.benchmarks.people PHOTOS

It uses the snapshots in PHOTOS/everyday, and their boxes in everyday.json.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from photosorter.learn.subject.crop import crop_box
from photosorter.library.core import Library
from tests.benchmarks.bench import use_places

WHOLE = 0.9  # of a person's box
OUTSIDE = 20


def cuts(crop, box):
    left, top, right, bottom = box
    across = min(right, crop[2]) - max(left, crop[0])
    down = min(bottom, crop[3]) - max(top, crop[1])
    return max(across, 0) * max(down, 0) < WHOLE * (right - left) * (bottom - top)


def main(photos, work):
    use_places(work)
    things = json.loads((photos / "everyday.json").read_text())
    pets = [name for name, own in things.items() if any(t[0] in ("cat", "dog") for t in own)]
    people = {n: [t[2:] for t in things[n] if t[:2] == ["person", False]] for n in pets}
    tested = [name for name in pets if people[name]]
    taught = [name for name in pets if not people[name]][:OUTSIDE]
    others = [name for name in things if name not in people][:OUTSIDE]
    (folder := work / "photos").mkdir()
    for name in (*tested, *taught, *others):
        shutil.copy(photos / "everyday" / name, folder)
    with Library(folder) as library:
        library.scan()
        album = library.editor.add_album("Pets", [library.row(folder / n) for n in taught]).id
        library.editor.in_none([library.row(folder / name) for name in others])
        finder, ours, blind = library.subjects.finder(library.sort(), [album]), 0, 0
        for name in tested:
            row = library.row(folder / name)
            crop = finder.box(row, album, "free")
            ours += bool(crop) and any(cuts(crop, box) for box in people[name])
            crop = crop_box([finder.mask(row, album)], *library.table.size(row), None)
            blind += bool(crop) and any(cuts(crop, box) for box in people[name])
    print(f"Of {len(tested)} photos, {ours} crops cut a person; {blind} would by the pet alone.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
