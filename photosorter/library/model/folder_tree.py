"""The folders that hold photos, each inside its parent."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Folder:
    path: str
    count: int
    """Of the photo files in it and below it."""
    children: tuple["Folder", ...] = ()
    left_out: bool = False

    @property
    def name(self) -> str:
        return os.path.basename(self.path) or self.path

    def holds(self, path: str) -> bool:
        """Whether that is this folder or one below it, and is not left out."""
        here = self.path == path or any(child.holds(path) for child in self.children)
        return here and not self.left_out


def folder_tree(
    roots: Sequence[str], counts: Mapping[str, int], left_out: Collection[str]
) -> tuple[Folder, ...]:
    """`counts` are of the files directly in each folder."""
    from natsort import natsort_keygen, ns

    totals, children = Counter[str](), defaultdict[str, set[str]](set)
    for folder, count in (dict.fromkeys(left_out, 0) | dict(counts)).items():
        totals[folder] += count
        while folder not in roots and (parent := os.path.dirname(folder)) != folder:
            children[parent].add(folder)
            totals[folder := parent] += count
    by_name = natsort_keygen(os.path.basename, alg=ns.IGNORECASE)

    def grow(path: str) -> Folder:
        if path in left_out:
            return Folder(path, 0, left_out=True)
        return Folder(path, totals[path], tuple(map(grow, sorted(children[path], key=by_name))))

    return tuple(map(grow, roots))
