import numpy as np

from photosorter.features.networks.pooling import PARTS, pool


def cosines(parts, vector):
    return parts @ vector / np.linalg.norm(parts, axis=-1) / np.linalg.norm(vector)


def test_a_small_subject_gets_a_region_and_the_class_token_stays_first():
    chance = np.random.default_rng(0)
    whole, lawn, pet = chance.normal(size=(3, 384)).astype(np.float32)
    patches = lawn + 0.5 * chance.normal(size=(11, 11, 384)).astype(np.float32)
    patches[:2, :2] += pet - lawn
    parts = pool(whole, patches)
    assert (parts.shape, parts.dtype) == ((PARTS, 384), np.int8)
    assert cosines(parts[0], whole) > 0.999
    assert cosines(parts[1:], pet).max() > 0.9


def test_a_blank_picture_still_has_a_region():
    token = np.arange(384, dtype=np.float32)
    assert cosines(pool(token, np.tile(token, (11, 11, 1)))[1], token) > 0.999
