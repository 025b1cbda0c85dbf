"""Where matches stop and where to look next, on made-up photos of twenty kinds."""

import numpy as np

from photosorter.learn.words import candidates
from photosorter.learn.words.matches import ALONE, CLEAR, odds_of_matching


def library(size, kinds=20):
    chance = np.random.default_rng(0)
    kind = chance.integers(kinds, size=size)
    return kind, chance.normal(size=(kinds, 96))[kind] + chance.normal(size=(size, 96)), chance


def test_a_weak_match_counts_only_if_it_looks_like_clear_ones():
    kind, wholes, _ = library(400)
    odds = np.where(kind == 0, -2, -14).astype(np.float32)
    alike, unlike = np.flatnonzero(kind == 0)[0], np.flatnonzero(kind == 1)[0]
    odds[[alike, unlike]] = CLEAR - 2
    assert np.array_equal(odds_of_matching(odds, wholes) > 0, kind == 0)


def test_weak_matches_do_not_vouch_for_each_other():
    kind, wholes, _ = library(400)
    odds = np.where(kind == 0, CLEAR - 1.5, -14).astype(np.float32)
    assert not (odds_of_matching(odds, wholes) > 0).any()


def test_a_lone_match_is_shown_by_a_search_but_not_taken_by_an_album():
    _, wholes, _ = library(100)
    odds = np.full(100, np.nan, np.float32)
    odds[7] = CLEAR + 1
    assert np.flatnonzero(odds_of_matching(odds, wholes) > 0).tolist() == [7]
    assert odds_of_matching(odds, wholes, ALONE)[7] < 0


def looked_at(wholes, truth, wanted):
    odds = np.full(len(truth), np.nan, np.float32)
    for rows in candidates.rounds(wholes, odds, wanted):
        assert np.isnan(odds[rows]).all() and len(set(rows)) == len(rows)
        odds[rows] = truth[rows]
    return ~np.isnan(odds)


def test_the_likeliest_are_looked_at_until_the_matches_stop():
    kind, wholes, chance = library(4000)
    truth = np.where(kind == 3, -2, -14) + chance.normal(size=len(kind))
    wanted = np.arange(len(kind)) % 2 == 0
    seen = looked_at(wholes, truth, wanted)
    assert seen[wanted & (kind == 3)].mean() > 0.95
    assert seen.sum() < 400 and not seen[~wanted].any()


def test_a_search_for_what_is_absent_ends_soon_even_among_identical_photos():
    seen = looked_at(np.ones((1000, 8)), np.full(1000, -14), np.ones(1000, bool))
    assert seen.sum() == candidates.SAMPLE + candidates.PATIENCE * candidates.ROUND
