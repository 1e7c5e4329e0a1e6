import numpy as np
import pytest
import scipy

from uq_lib.conformal import (
    ConformalizedQuantileRegressor,
    SmallCalibrationWarning,
    SplitConformalRegressor,
)


def inside(intervals, y):
    return (intervals[:, 0] <= y) & (y <= intervals[:, 1])


def intervals_by(method, alpha, mu, sigma, y, n, groups=None):
    """Calibrate on the first n rows and predict the rest."""
    cal, test = ({}, {}) if groups is None else ({"groups": groups[:n]}, {"groups": groups[n:]})
    if method == "cqr":
        low, high = mu - sigma, mu + sigma
        cqr = ConformalizedQuantileRegressor(alpha).calibrate(low[:n], high[:n], y[:n], **cal)
        return cqr.predict_intervals(low[n:], high[n:], **test)
    if method == "scaled":
        cal["scale"], test["scale"] = sigma[:n], sigma[n:]
    regressor = SplitConformalRegressor(alpha).calibrate(mu[:n], y[:n], **cal)
    return regressor.predict_intervals(mu[n:], **test)


every_method = pytest.mark.parametrize("method", ["plain", "scaled", "cqr"])


def test_a_column_of_predictions_is_not_broadcast():
    y = np.arange(10.0)
    assert SplitConformalRegressor(0.1).calibrate(y[:, None], y).threshold == 0


def test_small_and_unseen_groups_get_infinite_intervals_and_are_named():
    regressor, y = SplitConformalRegressor(0.1), [*range(1, 20), 1, 2, 3]
    with pytest.warns(SmallCalibrationWarning, match=r"at least 9 .*'B' \(has 3\)"):
        regressor.calibrate([0] * 22, y, groups=["A"] * 19 + ["B"] * 3)
    with pytest.warns(SmallCalibrationWarning, match="group 'C'"):
        intervals = regressor.predict_intervals([0, 0, 0], groups=["A", "B", "C"])
    assert intervals.tolist() == [[-18, 18], [-np.inf, np.inf], [-np.inf, np.inf]]
    assert regressor.thresholds == {"A": 18, "B": np.inf}


def test_a_crossed_band_becomes_its_midpoint():
    cqr = ConformalizedQuantileRegressor(0.1).calibrate([-5] * 9, [5] * 9, [0] * 9)
    assert cqr.correction == -5
    assert cqr.predict_intervals([0, 0], [2, 12]).tolist() == [[1, 1], [5, 7]]


def test_scaled_residuals_by_hand():
    regressor = SplitConformalRegressor(0.5).calibrate([0, 0, 0], [1, -8, 30], scale=[1, 4, 10])
    assert regressor.cal_residuals.tolist() == [1, 2, 3]
    assert regressor.evaluate_coverage([0, 0], [3, 3], scale=[1, 5]) == {
        "empirical_coverage": 0.5,
        "target_coverage": 0.5,
        "mean_width": 12,
        "median_width": 12,
        "threshold": 2,
    }


@every_method
def test_rounding_never_loses_a_tied_row(method):
    for row in np.random.default_rng(0).uniform(0.1, 9, (300, 3)).round(1):
        mu, sigma, y = np.tile(row, (10, 1)).T
        assert inside(intervals_by(method, 0.1, mu, sigma, y, 9), y[9:]).all()


@every_method
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_coverage_is_k_over_n_plus_1_in_each_group(method, dtype):
    rng, coverages = np.random.default_rng(1), []
    groups = np.repeat([0, 1, 0, 1], [4, 20, 50, 50])
    for _ in range(500):
        mu, sigma = rng.uniform(0.5, 2, (2, 124)).astype(dtype)
        y = (rng.standard_t(2, 124) * (1 + 9 * groups)).astype(dtype)
        hit = inside(intervals_by(method, 0.25, mu, sigma, y, 24, groups), y[24:])
        coverages.append([hit[:50].mean(), hit[50:].mean()])
    error = np.std(coverages, axis=0) / np.sqrt(500)
    assert (abs(np.mean(coverages, axis=0) - [4 / 5, 16 / 21]) < 3.5 * error).all()


def test_coverage_of_one_calibration_set_follows_the_beta_law():
    rng = np.random.default_rng(2)
    coverages = [  # a uniform residual falls below q with probability q
        SplitConformalRegressor(0.1).calibrate(np.zeros(29), rng.random(29)).threshold
        for _ in range(1500)
    ]
    assert scipy.stats.kstest(coverages, scipy.stats.beta(27, 3).cdf).pvalue > 0.01
    assert scipy.stats.kstest(coverages, scipy.stats.beta(26, 4).cdf).pvalue < 1e-6


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_intervals_are_nested_in_alpha_and_ignore_row_order(method, seed):
    rng = np.random.default_rng(seed)
    data = rng.uniform(0.1, 3, (3, 100))
    nest = np.array([intervals_by(method, a, *data, 50) for a in np.linspace(0.02, 0.98, 20)])
    assert (np.diff(nest[..., 0], axis=0) >= 0).all()
    assert (np.diff(nest[..., 1], axis=0) <= 0).all()
    order = rng.permutation(50)
    shuffled = data[:, np.concatenate([order, 50 + order])]
    assert np.array_equal(intervals_by(method, 0.02, *shuffled, 50), nest[0, order])


@pytest.mark.filterwarnings("ignore::uq_lib.conformal.SmallCalibrationWarning")
def test_true_weights_restore_coverage_under_covariate_shift():
    rng, plain, weighted = np.random.default_rng(3), [], []
    for _ in range(300):
        x, x_new, zeros = rng.normal(0, 1, 200), rng.normal(1, 1, 200), np.zeros(200)
        y, y_new = rng.normal(0, np.exp(x)), rng.normal(0, np.exp(x_new))
        regressor = SplitConformalRegressor(0.2).calibrate(zeros, y)
        plain.append(inside(regressor.predict_intervals(zeros), y_new).mean())
        regressor.calibrate(zeros, y, weights=np.exp(x))
        intervals = regressor.predict_intervals(zeros, weights=np.exp(x_new))
        weighted.append(inside(intervals, y_new).mean())
    assert np.mean(plain) < 0.65
    assert 0.79 < np.mean(weighted) < 0.83


@pytest.mark.parametrize("option", ["scale", "groups", "weights"])
def test_an_option_must_be_given_at_both_ends_and_for_every_row(option):
    regressor = SplitConformalRegressor(0.5).calibrate([0, 0], [1, 2])
    with pytest.raises(ValueError, match=f"{option} was passed for the test rows only"):
        regressor.predict_intervals([0], **{option: [1]})
    with pytest.raises(ValueError, match=f"{option} has 1"):
        regressor.calibrate([0, 0], [1, 2], **{option: [1]})
    regressor.calibrate([0, 0], [1, 2], **{option: [1, 1]})
    with pytest.raises(ValueError, match=f"pass {option}="):
        regressor.predict_intervals([0])
    with pytest.raises(ValueError, match=f"{option} has 2"):
        regressor.predict_intervals([0], **{option: [1, 1]})


def test_misuse_is_refused():
    with pytest.raises(RuntimeError, match="calibrate"):
        ConformalizedQuantileRegressor().predict_intervals([0], [1])
    with pytest.raises(ValueError, match="scale must be above zero"):
        SplitConformalRegressor().calibrate([0], [1], scale=[0])
    with pytest.raises(ValueError, match="cannot be combined"):
        SplitConformalRegressor().calibrate([0], [1], groups=["a"], weights=[1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_one_sided_band_by_hand(dtype):
    none, y = np.full(9, np.inf), np.arange(1.0, 10)
    above = ConformalizedQuantileRegressor(0.2).calibrate(-none, np.full(9, 3.0), y)
    found = above.predict_intervals(-none[:1].astype(dtype), np.array([10], dtype))
    assert found == pytest.approx(np.array([[-np.inf, 15]]))
    below = ConformalizedQuantileRegressor(0.2).calibrate(np.full(9, 3.0), none, y)
    assert below.predict_intervals([10], [np.inf]).tolist() == [[9, np.inf]]
    endless = ConformalizedQuantileRegressor(0.2).calibrate(-none, none, y)
    assert endless.predict_intervals([-np.inf], [np.inf]).tolist() == [[-np.inf, np.inf]]
    with pytest.raises(ValueError, match="Only test_lower can be -inf"):
        above.predict_intervals([np.inf], [10])
