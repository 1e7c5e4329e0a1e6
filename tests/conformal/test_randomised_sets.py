"""APS and RAPS draw a new u for each row, which makes their coverage exact whatever the model."""

import copy
import os
import pickle

import numpy as np
import pytest
from scipy.special import softmax

from uq_lib.conformal import SplitConformalClassifier, coverage_band

pytestmark = pytest.mark.filterwarnings("error")
both_scores = pytest.mark.parametrize("score", ["aps", "raps"])
ROW = np.array([0.7, 0.2, 0.1])


def assert_exact(covered, alpha, n_cal):
    """Within the band that a correct method leaves once in a million runs."""
    low, high = coverage_band(alpha, n_cal=n_cal, n_test=len(covered), level=1 - 1e-6)
    assert low <= np.mean(covered) <= high


def hits(sets, probs, y):
    return sets.predict_mask(probs)[np.arange(len(y)), y]


@both_scores
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("sharpness", [1, 25, 100, 1000])
def test_a_confident_model_is_covered_exactly_at_every_confidence(score, dtype, sharpness):
    rng = np.random.default_rng(0)
    z = sharpness * rng.normal(size=(40_000, 10))
    probs, y = softmax(z, axis=1).astype(dtype), np.argmax(z + rng.gumbel(size=z.shape), axis=1)
    sets = SplitConformalClassifier(0.1, score=score, seed=0).calibrate(probs[:20_000], y[:20_000])
    covered = hits(sets, probs[20_000:], y[20_000:])
    assert_exact(covered, 0.1, 20_000)
    if score == "aps":
        for quarter in np.split(np.argsort(probs[20_000:].max(axis=1)), 4):
            assert_exact(covered[quarter], 0.1, 20_000)


@both_scores
@pytest.mark.parametrize("seed", [None, 0])  # 0 also drew the labels
@pytest.mark.parametrize("row", [ROW, [1 / 3] * 3, [0.4, 0.4, 0.2], [1, 0, 0]])
def test_equal_rows_and_tied_classes_are_covered_exactly(score, seed, row):
    probs, y = np.tile(row, (20_000, 1)), np.random.default_rng(0).choice(3, 20_000, p=row)
    sets = SplitConformalClassifier(0.2, score=score, seed=seed).calibrate(probs, y)
    assert_exact(hits(sets, probs, np.random.default_rng(1).permutation(y)), 0.2, 20_000)


@pytest.mark.parametrize("seed", [None, 0])
@pytest.mark.parametrize("served_by", ["itself", "a pickle", "a copy"])
def test_one_request_at_a_time_is_covered_exactly(seed, served_by):
    y = np.random.default_rng(0).choice(3, 6000, p=ROW)
    sets = SplitConformalClassifier(0.2, score="aps", seed=seed).calibrate([ROW] * 5000, y[:5000])
    stored = pickle.dumps(sets)
    load = {
        "itself": lambda: sets,
        "a pickle": lambda: pickle.loads(stored),
        "a copy": lambda: copy.deepcopy(sets),
    }[served_by]
    assert_exact([label in load().predict_sets([ROW])[0] for label in y[5000:]], 0.2, 5000)


def test_a_forked_process_does_not_replay_the_seed(monkeypatch):
    def served_by(process):
        sets = SplitConformalClassifier(0.2, score="aps", seed=0).calibrate([ROW] * 99, [1] * 99)
        with monkeypatch.context() as patch:
            patch.setattr(os, "getpid", lambda: process)
            return sets.predict_sets([ROW] * 300)

    assert served_by(os.getpid()) == served_by(os.getpid())
    assert served_by(-1) != served_by(-1)


def test_a_seed_repeats_a_run_and_the_default_does_not():
    y = np.random.default_rng(0).choice(3, 300, p=ROW)

    def run(sets):
        sets.calibrate([ROW] * 300, y)
        return [sets.threshold, sets.predict_sets([ROW] * 300), sets.predict_sets([ROW] * 300)]

    seeded, default = (SplitConformalClassifier(0.2, score="aps", **o) for o in ({"seed": 3}, {}))
    assert run(seeded) == run(seeded) != run(SplitConformalClassifier(0.2, score="aps", seed=4))
    assert run(seeded)[1] != run(seeded)[2]
    assert default.seed is None and run(default) != run(default)


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("penalty", [0, 0.05])
@pytest.mark.parametrize("votes", [None, 12])
def test_sets_follow_the_formula_for_a_given_u(by_class, penalty, votes):
    rng = np.random.default_rng(0)
    p, u, y = rng.dirichlet(np.ones(8), 800), rng.random((800, 1)), rng.integers(8, size=800)
    p = rng.multinomial(votes, p) / votes if votes else p
    p_j, p_y = p[:, None, :], p[:, :, None]
    s = (p_j * (p_j > p_y)).sum(2) + u * (p_j * (p_j == p_y)).sum(2) + 1e-6 * (p == 0)
    s += penalty * np.maximum((p_j >= p_y).sum(2) - 2, 0)
    sets = SplitConformalClassifier(
        0.6, score="raps", penalty=penalty, free_classes=2, by_class=by_class
    ).calibrate(p[:400], y[:400], uniforms=u[:400])
    assert sets.cal_scores == pytest.approx(s[np.arange(400), y[:400]], abs=1e-12)
    q = np.array(list(sets.thresholds.values()) if by_class else sets.threshold)
    assert np.array_equal(sets.predict_mask(p, uniforms=u), s <= q + 1e-12)
