import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, LeaveOneOut

from uq_lib.conformal import SmallCalibrationWarning, cv_plus_intervals


def test_by_hand():
    def interval(alpha):
        return cv_plus_intervals([1, 2, 3, 4], [[10], [20]], alpha, folds=[0, 0, 1, 1]).tolist()

    assert (interval(0.4), interval(0.2)) == ([[9, 23]], [[8, 24]])
    assert interval(0.8) == [[14, 14]]  # from 17 down to 11
    with pytest.warns(SmallCalibrationWarning, match="at least 9 rows"):
        assert interval(0.1) == [[-np.inf, np.inf]]


@pytest.mark.parametrize(
    ("n", "alpha"), [(1, "0.5"), (4, "0.2"), (9, "0.3"), (149, "0.18"), (3000, "0.1")]
)
def test_equals_the_definition_with_ties_and_exact_ranks(n, alpha):
    rng = np.random.default_rng(n)
    R, mu = rng.integers(0, n + 2, n), rng.integers(0, 9, (n, 30))
    k = math.ceil((1 - Fraction(alpha)) * (n + 1))
    expected = [[sorted(x - R)[n - k], sorted(x + R)[k - 1]] for x in mu.T]
    assert cv_plus_intervals(R, mu, float(alpha)) == pytest.approx(np.array(expected))


@pytest.mark.slow
@pytest.mark.parametrize("cv", [KFold(5, shuffle=True, random_state=0), LeaveOneOut()])
@pytest.mark.parametrize("n", [33, 40])
def test_agrees_with_mapie(cv, n):
    from mapie.regression import CrossConformalRegressor

    rng = np.random.default_rng(n)
    X, new = rng.normal(size=(n, 3)), rng.normal(size=(7, 3))
    y = X.sum(axis=1) + rng.normal(size=n)
    R, folds, mu = np.empty(n), np.empty(n), []
    for fold, (kept, held) in enumerate(cv.split(X)):
        model = Ridge().fit(X[kept], y[kept])
        R[held], folds[held] = np.abs(y[held] - model.predict(X[held])), fold
        mu.append(model.predict(new))
    mapie = CrossConformalRegressor(Ridge(), confidence_level=0.9, method="plus", cv=cv)
    _, theirs = mapie.fit_conformalize(X, y).predict_interval(new)
    assert cv_plus_intervals(R, mu, 0.1, folds=folds) == pytest.approx(theirs[:, :, 0])


def test_jackknife_plus_covers_where_the_jackknife_does_not():
    """Least squares on as many features as rows, the unstable case of Barber et al."""
    rng, n, plus, plain = np.random.default_rng(0), 19, [], []
    kept = ~np.eye(n, dtype=bool)
    for _ in range(80):
        X, y = rng.normal(size=(n + 50, n)), rng.normal(size=n + 50)
        fits = np.array([np.linalg.lstsq(X[:n][rows], y[:n][rows])[0] for rows in kept])
        R = np.abs(y[:n] - np.sum(fits * X[:n], axis=1))
        low, high = cv_plus_intervals(R, fits @ X[n:].T, 0.1).T
        plus.append(np.mean((low <= y[n:]) & (y[n:] <= high)))
        errors = np.abs(y[n:] - X[n:] @ np.linalg.solve(X[:n], y[:n]))
        plain.append(np.mean(errors <= np.sort(R)[17]))
    assert np.mean(plain) < 0.7 and np.mean(plus) >= 0.8


def test_cv_plus_covers_with_skewed_noise():
    rng, folds, covered = np.random.default_rng(0), np.arange(20) % 4, []
    for _ in range(400):
        y, new = rng.exponential(size=20), rng.exponential(size=50)
        mu = np.array([y[folds != fold].mean() for fold in range(4)])
        ((low, high),) = cv_plus_intervals(np.abs(y - mu[folds]), mu[:, None], 0.2, folds=folds)
        covered.append(np.mean((low <= new) & (new <= high)))
    assert np.mean(covered) == pytest.approx(17 / 21, abs=0.025)


def test_rounding_does_not_lose_a_tied_outcome():
    for mu, y in np.random.default_rng(0).normal(size=(300, 2)).round(1):
        ((low, high),) = cv_plus_intervals([abs(y - mu)] * 9, [[mu]] * 9, 0.1)
        assert low <= y <= high


@pytest.mark.parametrize(
    ("R", "mu", "folds", "cause"),
    [
        ([1, -2], [[0], [0]], None, "np.abs"),
        ([1, 2, 3], [[0], [0]], None, "Pass folds="),
        ([1, 2, 3], [[0, 0]] * 5, [0, 1, 1], r"shape \(2, m\)"),
        ([1, 2, 3], [0, 0], [0, 1, 1], r"shape \(2, m\)"),
        ([1, 2, 3], [[0], [0]], [1, 2, 2], "numbered 0, 1, 2"),
        ([1, 2, 3], [[0], [0]], [0, 1], "same number of rows"),
        ([1, 2], [[0], [np.nan]], None, "NaN"),
    ],
)
def test_bad_input_is_named(R, mu, folds, cause):
    with pytest.raises(ValueError, match=cause):
        cv_plus_intervals(R, mu, 0.4, folds=folds)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(
    ("y", "mu"), [(7, 1 / 3), (-7, 1 / 3), (0, 1 / 7), (1 / 3, 700), (0.7, 0.1)]
)
def test_rounding_in_any_precision_loses_no_tied_outcome(dtype, y, mu):
    y, mu = np.full(20, y, dtype), np.full((20, 1), mu, dtype)
    ((lower, upper),) = cv_plus_intervals(np.abs(y - mu[:, 0]), mu, 0.1)
    assert lower <= float(y[0]) <= upper
    assert upper - lower == pytest.approx(2 * abs(float(y[0]) - float(mu[0, 0])), rel=0.01)
