import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit, softmax
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from uq_lib import (
    IsotonicCalibrator,
    PlattScaler,
    RecalibrationComparison,
    TemperatureScaler,
    score_decomposition,
)
from uq_lib.scores import log_loss

pytestmark = pytest.mark.filterwarnings("error")


def binary(n, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(0, 4, n)
    return z, rng.random(n) < expit(0.4 * z - 1)


def multiclass(n, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(0, 5, (n, 5))
    return z, np.argmax(z / 2.5 + rng.gumbel(size=z.shape), axis=1)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [1e-9, 20, 1e9])
def test_temperature_by_hand_at_any_scale(dtype, size):
    for z in (np.full(4, size, dtype), np.tile(np.array([0, size], dtype), (4, 1))):
        scaler = TemperatureScaler().fit(z, [1, 1, 1, 0])
        assert scaler.temperature == pytest.approx(size / np.log(3), rel=1e-6)


@pytest.mark.parametrize("n", [30, 500, 9000])
@pytest.mark.parametrize("make", [binary, multiclass])
def test_temperature_matches_a_direct_search(make, n):
    z, y = make(n)
    best = optimize.minimize_scalar(
        lambda T: log_loss(y, z / T, from_logits=True), bounds=(0.1, 50), options={"xatol": 1e-9}
    )
    scaler = TemperatureScaler().fit(z, y)
    assert scaler.temperature == pytest.approx(best.x, rel=1e-5)
    expected = expit(z / best.x) if z.ndim == 1 else softmax(z / best.x, axis=1)
    assert scaler.calibrate(z) == pytest.approx(expected, abs=1e-5)


def test_a_masked_class_does_not_move_the_temperature():
    z, y = multiclass(300)
    masked = np.column_stack([z, np.full(300, np.finfo("float32").min)]).astype("float32")
    expected = TemperatureScaler().fit(z, y).temperature
    assert TemperatureScaler().fit(masked, y).temperature == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("z", "y", "probability"),
    [
        ([[2, 0]] * 4, [1, 1, 1, 0], 0.5),
        ([-2, -1, 1, 2], [0, 0, 1, 1], expit(-2)),
        ([0, 0], [0, 1], 0.5),
    ],
)
def test_temperature_without_an_optimum_warns_and_stays_finite(z, y, probability):
    with pytest.warns(UserWarning, match="no finite optimum"):
        scaler = TemperatureScaler().fit(z, y)
    assert 0 < scaler.temperature < np.inf
    assert scaler.calibrate(z).flat[0] == pytest.approx(probability, abs=1e-3)


@pytest.mark.parametrize("size", [1e-9, 10, 1e9])
def test_platt_by_hand_at_any_scale(size):
    scaler = PlattScaler().fit([size] * 4 + [-size] * 4, [1, 1, 1, 0, 0, 0, 0, 1])
    assert scaler.a == pytest.approx(np.log(3) / size)
    assert scaler.b == pytest.approx(0, abs=1e-9)
    assert scaler.calibrate([size, -size]) == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("n", [25, 1000, 60_000])
def test_platt_matches_unpenalised_logistic_regression(n):
    z, y = binary(n)
    peer = LogisticRegression(C=np.inf, tol=1e-12, solver="newton-cholesky").fit(z[:, None], y)
    for logits in (z, np.column_stack([np.ones(n), z + 1])):
        scaler = PlattScaler().fit(logits, y)
        assert (scaler.a, scaler.b) == pytest.approx((peer.coef_[0, 0], peer.intercept_[0]))


def test_one_huge_and_correct_logit_changes_neither_fit():
    z, y = binary(200)
    more = np.append(z, 1e9), np.append(y, 1)
    assert PlattScaler().fit(*more).a == pytest.approx(PlattScaler().fit(z, y).a)
    T = TemperatureScaler().fit(z, y).temperature
    assert TemperatureScaler().fit(*more).temperature == pytest.approx(T)


@pytest.mark.parametrize(
    ("z", "y", "expected"),
    [([-1, -1, 1, 1], [0, 0, 1, 1], [0.25, 0.25, 0.75, 0.75]), ([1, 2], [1, 1], [0.75, 0.75])],
)
def test_platt_without_an_optimum_warns_and_softens_the_labels(z, y, expected):
    with pytest.warns(UserWarning, match="no finite optimum"):
        assert PlattScaler().fit(z, y).calibrate(z) == pytest.approx(expected)


def test_platt_on_equal_logits_gives_the_base_rate():
    assert PlattScaler().fit([3] * 4, [1, 0, 0, 0]).calibrate([3, 9]) == pytest.approx([0.25] * 2)


@pytest.mark.parametrize("kind", [PlattScaler, TemperatureScaler])
def test_stopping_early_is_reported(kind):
    with pytest.warns(UserWarning, match="max_iter=1"):
        kind().fit(*binary(100), max_iter=1)


def test_isotonic_matches_scikit_learn_with_ties():
    z, y = binary(500)
    z, new = z.round(1), np.linspace(-20, 20, 999)
    expected = IsotonicRegression(out_of_bounds="clip").fit(z, y).predict(new)
    calibrator = IsotonicCalibrator().fit(z, y)
    assert calibrator.calibrate(new) == pytest.approx(expected)
    assert calibrator.iso.predict(new) == pytest.approx(expected)


def test_isotonic_between_very_close_knots_and_with_one_knot():
    calibrator = IsotonicCalibrator().fit([0, 1e-320, 1], [0, 1, 1])
    assert calibrator.calibrate([5e-321]) == pytest.approx([0.5], abs=0.01)
    assert IsotonicCalibrator().fit([2, 2], [0, 1]).calibrate([0, 5]).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("kind", [PlattScaler, TemperatureScaler, IsotonicCalibrator])
def test_misuse_is_refused(kind):
    with pytest.raises(RuntimeError, match="call fit"):
        kind().calibrate([0.5])
    for z, y in [([0, np.nan], [0, 1]), ([0, 1], [-1, 1]), ([0, 1], [1]), ([], [])]:
        with pytest.raises(ValueError, match=r"logits|scores|labels"):
            kind().fit(z, y)


def test_decomposition_by_hand():
    y, p = [0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4]  # the isotonic fit is (0, 1/2, 1/2, 1)
    parts = score_decomposition(y, p)
    assert vars(parts) == pytest.approx(
        {"score": 0.275, "miscalibration": 0.15, "discrimination": 0.125, "uncertainty": 0.25}
    )
    parts = score_decomposition(y, p, score="log")
    assert parts.discrimination == pytest.approx(np.log(2) / 2)
    assert parts.score == pytest.approx(-np.log(0.9 * 0.2 * 0.7 * 0.4) / 4)
    assert parts.miscalibration == pytest.approx(parts.score - np.log(2) / 2)


def test_comparison_recovers_a_known_distortion_on_unseen_rows():
    comparison = RecalibrationComparison(*binary(20_000), cal_fraction=0.6)
    result, table = comparison.run(), comparison.table()
    assert (result["platt_a"], result["platt_b"]) == pytest.approx((0.4, -1), abs=0.06)
    assert result["platt"]["n_samples"] == 8000
    assert result["platt"]["ece"] < 0.02 < 0.1 < result["temperature"]["ece"]
    assert table["ece"].to_dict() == {name: result[name]["ece"] for name in table.index}


def test_comparison_judges_the_top_label_of_many_classes():
    result = RecalibrationComparison(*multiclass(20_000)).run()
    assert result["temperature_T"] == pytest.approx(2.5, rel=0.05)
    assert result["uncalibrated"]["ece"] > 0.15
    assert max(result[name]["ece"] for name in ("platt", "temperature", "isotonic")) < 0.03


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("n", [30, 5000])
def test_temperature_with_weights_and_masks_matches_a_direct_search(n, scale):
    z, y = multiclass(n)
    z[y != 0, 0] = np.where(np.arange(np.sum(y != 0)) % 2, -np.inf, 0)
    w = np.random.default_rng(0).uniform(size=len(y))
    best = optimize.minimize_scalar(
        lambda T: w @ log_loss(y, z / T, from_logits=True, average=False),
        bounds=(0.1, 50),
        options={"xatol": 1e-9},
    )
    scaler = TemperatureScaler().fit(z * scale, y, sample_weight=w)
    assert scaler.temperature == pytest.approx(best.x * scale)


@pytest.mark.parametrize("copies", [1, 3000])
@pytest.mark.parametrize("mask", [-np.inf, np.finfo(float).min, -1e9])
def test_a_masked_class_by_hand(mask, copies):
    z, y = [[2, 0, mask]] * 4 * copies, [0, 0, 0, 1] * copies
    scaler = TemperatureScaler().fit(z, y)
    assert scaler.temperature == pytest.approx(2 / np.log(3))
    assert scaler.calibrate(z[:1])[0] == pytest.approx([0.75, 0.25, 0])


@pytest.mark.parametrize("huge", [1e20, np.finfo(float).max, np.inf])
@pytest.mark.parametrize("n_huge", [1, 50])
@pytest.mark.parametrize("kind", [PlattScaler, TemperatureScaler, IsotonicCalibrator])
def test_right_logits_of_any_size_leave_the_other_rows_alone(kind, huge, n_huge):
    z = [1] * 4 + [-1] * 4 + [huge] * n_huge + [-huge]
    y = [1, 1, 1, 0, 0, 0, 0, 1] + [1] * n_huge + [0]
    found = kind().fit(z, y).calibrate([1, -1, huge, -huge])
    assert found == pytest.approx([0.75, 0.25, 1, 0], abs=1e-6)


@pytest.mark.parametrize(
    "fit", [PlattScaler().fit, TemperatureScaler().fit, RecalibrationComparison]
)
@pytest.mark.parametrize("z", [[1, -1, -np.inf], [[0, 2], [2, 0], [0, -np.inf]]])
def test_a_true_class_of_probability_zero_is_named(fit, z):
    with pytest.raises(ValueError, match=r"probability of 0.*class 1 in row 2"):
        fit(z, [0, 1, 1])


def test_comparison_takes_the_logarithms_of_a_forests_votes():
    z, y = multiclass(2000)
    probs = softmax(z, axis=1).round(2)
    with np.errstate(divide="ignore"):
        z, y = np.log(probs), np.where(probs[np.arange(2000), y] > 0, y, z.argmax(axis=1))
    table = RecalibrationComparison(z, y).table()
    assert np.isfinite(table["brier"]).all() and table["ece"].idxmax() == "uncalibrated"


@pytest.mark.parametrize("kind", [PlattScaler, TemperatureScaler])
def test_probabilities_in_place_of_logits_are_reported(kind):
    z, _ = binary(200)
    y = z + np.random.default_rng(1).normal(0, 2, 200) > 0
    for probs in (expit(z), np.column_stack([expit(-z), expit(z)])):
        with pytest.warns(UserWarning, match="as probabilities do"):
            kind().fit(probs, y)


@pytest.mark.parametrize(
    ("kind", "fitted", "given"),
    [
        (TemperatureScaler, [2, 0, 0], [2, 0, 0]),
        (TemperatureScaler, [2, 0, 0], [[2], [0], [0]]),
        (TemperatureScaler, [2, 0, 0], [[2, 0]]),
        (TemperatureScaler, [2, 0], [2, 0]),
        (TemperatureScaler, -2, [[2, 0, 0]]),
        (PlattScaler, [2, 0], [2, 0]),
    ],
)
def test_a_shape_that_was_not_fitted_is_refused(kind, fitted, given):
    with pytest.raises(ValueError, match="even for a single row"):
        kind().fit([fitted] * 4, [0, 0, 0, 1]).calibrate(given)


def test_comparison_scores_logits_whose_probabilities_round_to_one():
    table = RecalibrationComparison([50] * 400, [1, 1, 1, 0] * 100).table()
    assert table["log_loss"]["uncalibrated"] == pytest.approx(50 * table["brier"]["uncalibrated"])
