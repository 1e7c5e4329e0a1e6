import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from uq_lib.conformal import SmallCalibrationWarning, SplitConformalClassifier, coverage_band

every_score = pytest.mark.parametrize("score", ["lac", "aps", "raps"])


def draw(rng, n, n_classes=5, votes=None):
    """Probabilities and labels drawn from them. With ``votes``, classes and rows often tie."""
    probs = rng.dirichlet(np.ones(n_classes), n)
    if votes:
        probs = rng.multinomial(votes, probs) / votes
    return probs, rng.multinomial(1, probs).argmax(axis=1)


def covered(mask, y):
    return mask[np.arange(len(y)), y]


def test_a_calibration_row_is_in_its_own_set():
    sets = SplitConformalClassifier(0.1).calibrate([[0.7, 0.3]] * 9, [1] * 9)
    assert sets.predict_sets([[0.7, 0.3]]) == [[0, 1]]


@every_score
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_never_loses_a_tied_row(score, dtype):
    probs, y = draw(np.random.default_rng(0), 100, n_classes=30)
    for row, label in zip(probs.astype(dtype), y, strict=True):
        sets = SplitConformalClassifier(0.1, score=score, randomized=False)
        assert label in sets.calibrate([row] * 9, [label] * 9).predict_sets([row])[0]


@pytest.mark.parametrize(
    ("score", "expected"),
    [("lac", [0.5, 0.8, 0.8, 0.9]), ("aps", [0.5, 0.9, 0.9, 1]), ("raps", [0.5, 1.9, 1.9, 3])],
)
def test_scores_by_hand_with_tied_classes(score, expected):
    sets = SplitConformalClassifier(0.5, score=score, randomized=False, penalty=1, free_classes=2)
    sets.calibrate([[0.5, 0.2, 0.2, 0.1]] * 4, [0, 1, 2, 3])
    assert sets.cal_scores == pytest.approx(expected)


@every_score
@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("alpha", [0.05, 0.3, 0.7])
def test_sets_follow_the_definition(score, by_class, alpha):
    probs, y = draw(np.random.default_rng(1), 600, votes=16)  # sixteenths add up exactly
    at_least = probs[:, None, :] >= probs[:, :, None]
    aps = (at_least * probs[:, None, :]).sum(axis=2) + 1e-6 * (probs == 0)
    raps = aps + 0.125 * np.maximum(at_least.sum(axis=2) - 2, 0)
    expected = {"lac": 1 - probs, "aps": aps, "raps": raps}[score]
    sets = SplitConformalClassifier(
        alpha, score=score, by_class=by_class, randomized=False, penalty=0.125, free_classes=2
    ).calibrate(probs[:300], y[:300])
    q = list(sets.thresholds.values()) if by_class else sets.threshold
    assert np.array_equal(sets.predict_mask(probs), expected <= q)


@every_score
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_exactly_k_calibration_rows_are_in_their_own_sets(score, dtype):
    probs, y = draw(np.random.default_rng(2), 999, n_classes=100)
    u = None if score == "lac" else np.random.default_rng(3).random(999)
    sets = SplitConformalClassifier(0.2, score=score).calibrate(probs.astype(dtype), y, uniforms=u)
    assert covered(sets.predict_mask(probs.astype(dtype), uniforms=u), y).sum() == 800


@every_score
@pytest.mark.parametrize(("n", "alpha", "k"), [(1, 0.5, 1), (10, 0.25, 9)])
@pytest.mark.parametrize("votes", [None, 2])
def test_coverage_at_tiny_n_is_k_over_n_plus_1_or_more_with_ties(score, n, alpha, k, votes):
    rng, coverages = np.random.default_rng(3), []
    for seed in range(500):
        probs, y = draw(rng, n + 50, n_classes=3, votes=votes)
        probs = probs.astype(np.float32)
        sets = SplitConformalClassifier(alpha, score=score, seed=seed).calibrate(probs[:n], y[:n])
        coverages.append(covered(sets.predict_mask(probs[n:]), y[n:]).mean())
    excess, error = np.mean(coverages) - k / (n + 1), np.std(coverages) / np.sqrt(500)
    assert excess > -3.5 * error
    assert (votes and score == "lac") or excess < 3.5 * error


@every_score
@pytest.mark.parametrize("columns", [slice(None), 1])
def test_a_tree_calibrated_in_float64_gives_the_same_sets_in_float32(score, columns):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(900, 3))
        y = X[:, 0] + rng.normal(size=900) > 0
        tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X[:300], y[:300])
        probs = tree.predict_proba(X[300:])[:, columns]
        sets = SplitConformalClassifier(0.2, score=score, randomized=False).calibrate(
            probs, y[300:]
        )
        assert sets.predict_sets(probs.astype(np.float32)) == sets.predict_sets(probs)


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.filterwarnings("ignore::uq_lib.conformal.SmallCalibrationWarning")
def test_a_class_of_probability_zero_enters_only_if_calibration_calls_for_it(by_class):
    sets = SplitConformalClassifier(score="aps", randomized=False, by_class=by_class)
    sure = np.repeat(np.eye(3), 20, axis=0)
    assert sets.calibrate(sure, sure.argmax(axis=1)).predict_sets([[1, 0, 0]]) == [[0]]
    assert sets.calibrate(sure, [0, 1, 2] * 20).predict_sets([[1, 0, 0]]) == [[0, 1, 2]]


def test_the_allowance_for_rounding_does_not_swamp_a_tiny_cut_off():
    sets = SplitConformalClassifier().calibrate([[1 - 1e-9, 1e-9, 0]] * 9, [1] * 9)
    assert sets.predict_sets([[1, 1e-9, 1e-10]]) == [[0, 1]]


@pytest.mark.parametrize(
    "change", [("penalty", 1), ("score", "lac"), ("by_class", True), ("randomized", False)]
)
def test_a_changed_setting_needs_a_new_calibration(change):
    probs, y = draw(np.random.default_rng(0), 200)
    sets = SplitConformalClassifier(score="raps", seed=0).calibrate(probs, y)
    setattr(sets, *change)
    with pytest.raises(RuntimeError, match=f"{change[0]} was changed"):
        sets.predict_sets(probs)
    fresh = SplitConformalClassifier(**dict([("score", "raps"), change]), seed=0).calibrate(
        probs, y
    )
    assert sets.calibrate(probs, y).predict_sets(probs) == fresh.predict_sets(probs)


def test_one_row_of_two_classes_is_not_read_as_two_rows():
    sets = SplitConformalClassifier(0.5).calibrate([[0.3, 0.7]], [1])
    with pytest.raises(ValueError, match="even for a single row"):
        sets.predict_sets([0.3, 0.7])
    assert sets.predict_sets([0.9, 0.7]) == [[1], [1]]


def test_randomised_aps_covers_easy_and_hard_rows_alike_under_the_true_model():
    probs, y = draw(np.random.default_rng(4), 40_000, n_classes=3)
    sets = SplitConformalClassifier(0.2, score="aps", seed=0).calibrate(probs[:20_000], y[:20_000])
    hit, easy = covered(sets.predict_mask(probs), y), probs.max(axis=1) > 0.75
    assert [hit[easy].mean(), hit[~easy].mean()] == pytest.approx([0.8, 0.8], abs=0.015)


@every_score
@pytest.mark.parametrize("votes", [None, 4])
def test_sets_are_nested_in_alpha(score, votes):
    probs, y = draw(np.random.default_rng(5), 400, votes=votes)
    masks = [
        SplitConformalClassifier(alpha, score=score, seed=7)
        .calibrate(probs[:200], y[:200])
        .predict_mask(probs[200:])
        for alpha in np.linspace(0.01, 0.99, 25)
    ]
    assert (np.diff(np.array(masks, dtype=int), axis=0) <= 0).all()
    assert masks[0].sum() > masks[-1].sum()


@every_score
@pytest.mark.parametrize("seed", range(5))
def test_row_order_and_memory_layout_do_not_matter(score, seed):
    rng = np.random.default_rng(seed)
    (probs, y), (test, _), order = draw(rng, 100), draw(rng, 100), rng.permutation(100)
    sets = SplitConformalClassifier(score=score, randomized=False).calibrate(probs, y)
    shuffled = SplitConformalClassifier(score=score, randomized=False).calibrate(
        probs[order], y[order]
    )
    assert sets.threshold == shuffled.threshold
    assert np.array_equal(sets.predict_mask(test)[order], shuffled.predict_mask(test[order]))
    assert sets.predict_sets(test) == sets.predict_sets(pd.DataFrame(test))


@every_score
def test_each_group_and_class_gets_its_own_guarantee(score):
    rng = np.random.default_rng(7)
    probs, y = draw(rng, 12_000, n_classes=3)
    groups = rng.choice(["good", "poor"], 12_000, p=[0.8, 0.2])
    y = np.where(groups == "poor", rng.integers(3, size=12_000), y)
    cal = np.arange(12_000) < 6000
    pooled = SplitConformalClassifier(score=score, seed=0).calibrate(probs[cal], y[cal])
    assert covered(pooled.predict_mask(probs), y)[groups == "poor"].mean() < 0.8

    sets = SplitConformalClassifier(score=score, by_class=True, seed=0)
    sets.calibrate(probs[cal], y[cal], groups=groups[cal])
    hit = covered(sets.predict_mask(probs, groups=groups), y)
    assert len(sets.thresholds) == 6
    for group, label in sets.thresholds:
        cell = (groups == group) & (y == label)
        n_cal, n_test = (cell & cal).sum(), (cell & ~cal).sum()
        low, high = coverage_band(0.1, n_cal=n_cal, n_test=n_test, level=0.999)
        assert low <= hit[cell & ~cal].mean() <= high


@every_score
def test_small_and_unseen_groups_get_every_class(score):
    sets = SplitConformalClassifier(score=score, randomized=False)
    with pytest.warns(SmallCalibrationWarning, match=r"'B' \(has 3\)"):
        sets.calibrate([[0.8, 0.2, 0]] * 22, [0] * 22, groups=["A"] * 19 + ["B"] * 3)
    with pytest.warns(SmallCalibrationWarning, match="'C'"):
        result = sets.predict_sets([[0.8, 0.2, 0]] * 3, groups=["C", "A", "B"])
    assert result == [[0, 1, 2], [0], [0, 1, 2]]


def test_classes_missing_from_calibration_are_in_every_set():
    with pytest.warns(SmallCalibrationWarning, match=r"each class.* 1 \(has 0\).* and 9 more"):
        sets = SplitConformalClassifier(by_class=True).calibrate(np.eye(15)[[0] * 9], [0] * 9)
    assert sets.predict_sets(np.eye(15)[[1]]) == [list(range(1, 15))]


def test_weights_move_the_threshold_row_by_row():
    sets = SplitConformalClassifier(0.5).calibrate([0.9, 0.5, 0.2], [1, 1, 1], weights=[4, 1, 1])
    assert sets.predict_sets([0.7, 0.7], weights=[1, 5]) == [[], [0, 1]]


def test_the_summary_by_hand():
    sets = SplitConformalClassifier(0.5).calibrate([[0.6, 0.4, 0]], [1])
    assert sets.evaluate_coverage([[1, 0, 0], [0.5, 0.5, 0], [1 / 3] * 3], [0, 1, 2]) == {
        "empirical_coverage": 2 / 3,
        "target_coverage": 0.5,
        "mean_set_size": 1,
        "median_set_size": 1,
        "max_set_size": 2,
        "empty_sets": 1,
        "singleton_sets": 1,
        "n_test": 3,
    }


@every_score
def test_a_large_input_is_neither_copied_nor_changed(score):
    probs, y = draw(np.random.default_rng(8), 2000, n_classes=1000)
    probs = probs.astype(np.float32)
    probs.flags.writeable = False
    tracemalloc.start()
    SplitConformalClassifier(score=score).calibrate(probs, y).predict_mask(probs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.6 * probs.nbytes


@pytest.mark.parametrize(
    "option", [{"alpha": 1}, {"score": "top"}, {"penalty": -1}, {"free_classes": 0.5}, {"seed": -1}]
)
def test_bad_options_are_refused(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        SplitConformalClassifier(**option)


def test_misuse_is_refused():
    sets = SplitConformalClassifier(0.5)
    with pytest.raises(RuntimeError, match="calibrate"):
        sets.predict_sets([[0.5, 0.5]])
    with pytest.raises(ValueError, match=r"cal_probs.*logits"):
        sets.calibrate([[2.0, -1.0]], [0])
    with pytest.raises(ValueError, match="cal_labels"):
        sets.calibrate([[0.5, 0.5]], [-1])
    sets.calibrate([[0.5, 0.3, 0.2]], [0])
    with pytest.raises(ValueError, match="even for a single row"):
        sets.predict_sets([0.5, 0.3, 0.2])
    with pytest.raises(ValueError, match="test_labels has 2"):
        sets.evaluate_coverage([[0.5, 0.3, 0.2]], [0, 1])


@pytest.mark.parametrize("n_classes", [100, 101, 300])
@pytest.mark.parametrize("alpha", [0.01, 0.1, 0.7, 0.9])
def test_sets_of_many_classes_follow_the_definition_however_large(n_classes, alpha):
    rng = np.random.default_rng(0)
    sets = SplitConformalClassifier(alpha, score="aps", randomized=False)
    sets.calibrate(*draw(rng, 1000, n_classes))
    probs, _ = draw(rng, 40, n_classes)
    scores = np.array([(p >= p[:, None]) @ p for p in probs])
    assert np.array_equal(sets.predict_mask(probs), scores <= sets.threshold)
