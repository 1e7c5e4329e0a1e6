"""Prediction intervals for regression.

Every method here starts from a band [lower, upper] and moves both ends out by q times a scale.
A point prediction is a band of no width.
"""

from collections.abc import Hashable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib._inputs.rounding import SINGLE
from uq_lib.conformal.evaluation import PredictionIntervalEvaluator
from uq_lib.conformal.split import ConformalPredictor, require_at_both_ends


def band_scores(lower: Floats, upper: Floats, y: Floats, scale: Floats | float = 1.0) -> Floats:
    """s = max(lower - y, y - upper) / scale: how far the band must grow to reach y."""
    s = np.maximum(lower - y, y - upper) / scale
    # Rounding can leave upper + (y - upper) just short of y. Where outcomes tie, that would lose
    # every tied row at once, so raise such a score until its own interval does reach y.
    with np.errstate(invalid="ignore"):  # a band with no ends gives NaN, and is never short
        while (short := (y < lower - s * scale) | (y > upper + s * scale)).any():
            s[short] = np.nextafter(s[short], np.inf)
    return s


def widen(lower: Floats, upper: Floats, margin: Floats) -> Floats:
    """Rows of (lower - margin, upper + margin). A band whose ends cross becomes its midpoint."""
    band = np.column_stack([lower, upper])
    intervals = band + np.where(np.isfinite(band), np.outer(margin, [-1, 1]), 0)
    crossed = intervals[:, 0] > intervals[:, 1]
    intervals[crossed] = band[crossed].mean(axis=1, keepdims=True)
    return intervals


def _rounding(lower: Floats, upper: Floats, margin: Floats) -> Floats:
    """How far float32 can move an end.

    It is added if only one of calibration and prediction was given float32, since the same
    prediction can then differ in its last digits, and lose every tied row.
    """
    sizes = np.nan_to_num(np.abs([lower, upper, margin]), posinf=0)
    return 2 * SINGLE * (sizes[:2].max(axis=0) + sizes[2])


def _as_band(lower: ArrayLike, upper: ArrayLike, part: str) -> tuple[Floats, Floats]:
    low = check.as_vector(lower, f"{part}_lower", allow_infinite=True)
    high = check.as_vector(upper, f"{part}_upper", allow_infinite=True)
    check.same_length(**{f"{part}_lower": low, f"{part}_upper": high})
    if low.max() == np.inf or high.min() == -np.inf:
        raise ValueError(
            f"Only {part}_lower can be -inf, and only {part}_upper can be inf. Check their order."
        )
    return low, high


def _as_scale(scale: ArrayLike | None, predictions: Floats) -> Floats | float:
    if scale is None:
        return 1.0
    sigma = check.as_positive_vector(scale, "scale")
    check.same_length(predictions=predictions, scale=sigma)
    return sigma


class SplitConformalRegressor(ConformalPredictor):
    r"""Intervals :math:`\mu(x) \pm \hat q \, \sigma(x)` with coverage at least :math:`1 - \alpha`.

    The score is :math:`s = |y - \mu(x)| / \sigma(x)`, and :math:`\hat q` is its
    :func:`conformal_quantile`. Without a ``scale``, :math:`\sigma = 1` and every interval has
    the same width. Outcomes that tie with an end stay covered, also if predictions arrive as
    float32 at one end and float64 at the other.

    Parameters
    ----------
    alpha : float
        The share of misses to allow.

    Examples
    --------
    >>> regressor = SplitConformalRegressor(alpha=0.1).calibrate([0] * 19, range(1, 20))
    >>> regressor.predict_intervals([100.0])
    array([[ 82., 118.]])
    """

    _scaled = _single = False  # whether calibration was given a scale, and float32

    @property
    def cal_residuals(self) -> Floats | None:
        """The calibration scores."""
        return self.cal_scores

    def calibrate(
        self,
        cal_predictions: ArrayLike,
        cal_targets: ArrayLike,
        *,
        scale: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        r"""Find the threshold from held-out rows.

        Parameters
        ----------
        cal_predictions, cal_targets : array of shape (n,)
            The predictions :math:`\mu(x)` and the outcomes.
        scale : array of shape (n,), optional
            A predicted spread :math:`\sigma(x) > 0`, from a model that did not see these rows.
        groups, weights : array of shape (n,), optional
            As in :meth:`SplitConformal.calibrate`. A group that is too small or unseen gets
            infinite intervals, and a :class:`SmallCalibrationWarning`.
        """
        mu = check.as_vector(cal_predictions, "cal_predictions")
        y = check.as_vector(cal_targets, "cal_targets")
        check.same_length(cal_predictions=mu, cal_targets=y)
        self._calibrate(band_scores(mu, mu, y, _as_scale(scale, mu)), groups, weights)
        self._scaled, self._single = scale is not None, check.spacing([cal_predictions, scale]) > 0
        return self

    def predict_intervals(
        self,
        test_predictions: ArrayLike,
        *,
        scale: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Floats:
        """Rows of (lower, upper), shape (n, 2).

        Pass the test rows' ``scale``, ``groups`` or ``weights`` if :meth:`calibrate` had them.
        """
        mu = check.as_vector(test_predictions, "test_predictions")
        q_hat = self.threshold_for(len(mu), groups=groups, weights=weights)[:, 0]
        require_at_both_ends("scale", self._scaled, scale is not None)
        margin = q_hat * _as_scale(scale, mu)
        if (check.spacing([test_predictions, scale]) > 0) != self._single:
            margin = margin + _rounding(mu, mu, margin)
        return widen(mu, mu, margin)

    def evaluate_coverage(
        self,
        test_predictions: ArrayLike,
        test_targets: ArrayLike,
        *,
        scale: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> dict[str, float | None]:
        """Coverage and width on test rows. :class:`PredictionIntervalEvaluator` tells more.

        The keys are ``empirical_coverage``, ``target_coverage``, ``mean_width``,
        ``median_width`` and ``threshold``.
        """
        bounds = self.predict_intervals(
            test_predictions, scale=scale, groups=groups, weights=weights
        )
        y = check.as_vector(test_targets, "test_targets")
        check.same_length(test_predictions=bounds, test_targets=y)
        metrics = PredictionIntervalEvaluator(bounds, y).overall_metrics()
        return {
            "empirical_coverage": metrics["coverage"],
            "target_coverage": 1 - self.alpha,
            "mean_width": metrics["mean_width"],
            "median_width": metrics["median_width"],
            "threshold": self.threshold,
        }


class ConformalizedQuantileRegressor(ConformalPredictor):
    r"""Correct a band of predicted quantiles so that it covers at least :math:`1 - \alpha`.

    For a band :math:`[l(x), u(x)]` the score is :math:`s = \max(l - y, \; y - u)` and the
    interval is :math:`[l - \hat q, \; u + \hat q]`. A negative :math:`\hat q` narrows a band
    that was too cautious. If the ends then cross, the interval is the band's midpoint.

    Parameters
    ----------
    alpha : float
        The share of misses to allow.

    Attributes
    ----------
    cal_scores : array of shape (n,)
        The score of each calibration row. None before calibration.

    Examples
    --------
    >>> cqr = ConformalizedQuantileRegressor(alpha=0.25).calibrate([0] * 3, [4] * 3, [2, 5, -1])
    >>> cqr.predict_intervals([10.0], [20.0])
    array([[ 9., 21.]])
    """

    _single = False  # whether calibration was given float32

    @property
    def correction(self) -> float | None:
        """The one threshold. None before calibration, and with groups or weights."""
        return self.threshold

    @property
    def corrections(self) -> dict[Hashable, float]:
        """The correction of each group."""
        return self.thresholds

    def calibrate(
        self,
        cal_lower: ArrayLike,
        cal_upper: ArrayLike,
        cal_targets: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        r"""Find the correction from held-out rows.

        Parameters
        ----------
        cal_lower, cal_upper : array of shape (n,)
            Predicted quantiles, usually at :math:`\alpha / 2` and :math:`1 - \alpha / 2`.
            They may cross, as separately fitted quantiles sometimes do. For a bound on one side
            only, fill the other with ``-inf`` or ``inf``.
        cal_targets : array of shape (n,)
            The outcomes.
        groups, weights : array of shape (n,), optional
            As in :meth:`SplitConformal.calibrate`.
        """
        lower, upper = _as_band(cal_lower, cal_upper, "cal")
        y = check.as_vector(cal_targets, "cal_targets")
        check.same_length(cal_lower=lower, cal_targets=y)
        self._calibrate(band_scores(lower, upper, y), groups, weights)
        self._single = check.spacing([cal_lower, cal_upper]) > 0
        return self

    def predict_intervals(
        self,
        test_lower: ArrayLike,
        test_upper: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Floats:
        """Rows of (lower, upper), shape (n, 2).

        Pass the test rows' ``groups`` or ``weights`` if :meth:`calibrate` was given them.
        """
        lower, upper = _as_band(test_lower, test_upper, "test")
        q_hat = self.threshold_for(len(lower), groups=groups, weights=weights)[:, 0]
        if (check.spacing([test_lower, test_upper]) > 0) != self._single:
            q_hat = q_hat + _rounding(lower, upper, q_hat)
        return widen(lower, upper, q_hat)
