"""What it means for one album to lie inside another. Albums are named by their columns here."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.store.records import Album

Pairs = list[tuple[int, int]]
"""An album and the one around it, with the innermost albums first."""


def nested(albums: Sequence[Album], learned: Mapping[int, int]) -> dict[int, int]:
    """For each album id that lies inside another, that one's. The owner's word comes first."""
    ids = {album.id for album in albums}
    inside = {each.id: each.inside for each in albums if each.inside and each.inside in ids}
    for album in albums:
        around = learned.get(album.id)
        if album.inside is None and around in ids and album.id not in _outwards(inside, around):
            inside[album.id] = around
    return inside


def pairs_of(albums: Sequence[Album], inside: Mapping[int, int]) -> Pairs:
    column = {album.id: number for number, album in enumerate(albums)}
    order = sorted(inside, key=lambda album: -len(_outwards(inside, album)))
    return [(column[album], column[inside[album]]) for album in order]


def pass_on_answers(answers: NDArray[np.int8], settled: NDArray[np.bool_], pairs: Pairs) -> None:
    """In place. A photo of Rex is a photo of a dog, unless the owner has said that it is not."""
    chosen = answers == Answer.YES
    for inner, outer in pairs:
        raised = (answers[:, inner] == Answer.YES) & (answers[:, outer] != Answer.NO)
        answers[raised, outer], settled[raised, outer] = Answer.YES, True
    for inner, outer in reversed(pairs):
        # Choosing Dogs before there was a Rex says nothing about Rex.
        open_ = chosen[:, outer] & ~settled[:, inner]
        answers[open_, inner] = Answer.NONE
        barred = (answers[:, outer] < 0) & settled[:, outer] & ~settled[:, inner]
        answers[barred, inner], settled[barred, inner] = Answer.IMPLIED_NO, True


def pass_on_verdicts(verdicts: NDArray[np.int8], answers: NDArray[np.int8], pairs: Pairs) -> None:
    """In place. What is guessed to be Rex is guessed to be in Dogs too."""
    for inner, outer in pairs:
        most = np.where(answers[:, outer] == Answer.NONE, verdicts[:, inner], Verdict.OUT)
        verdicts[:, outer] = np.maximum(verdicts[:, outer], most)


def _outwards(inside: Mapping[int, int], album: int) -> list[int]:
    chain = [album]
    while chain[-1] in inside:
        chain.append(inside[chain[-1]])
    return chain
