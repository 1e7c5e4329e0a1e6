"""Isotonic regression: as a recalibrator, and as a way to split a score without choosing bins."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib.scores import brier_score, log_loss


def isotonic_fit(s: Floats, y: Ints, w: Floats) -> tuple[Floats, Floats]:
    """The corners (s, g(s)) of the non-decreasing g that minimises Σ w (y − g(s))²."""
    distinct, position = np.unique(s, return_inverse=True)
    counts = np.bincount(position, w)
    rates = np.bincount(position, w * y) / counts  # tied scores must share one value
    pooled = scipy.optimize.isotonic_regression(rates, weights=counts)  # pool adjacent violators
    ends = np.union1d(pooled.blocks[:-1], pooled.blocks[1:] - 1)  # of each flat run
    return distinct[ends], np.clip(pooled.x[ends], 0, 1)


def _as_scores(scores: ArrayLike, classes: check.Classes) -> Floats:
    """An infinite logit ranks first or last. Keep it finite, so that differences are."""
    check.require_classes(scores, "scores", classes)
    return check.as_vector(scores, "scores", allow_infinite=True).clip(-1e300, 1e300)


class IsotonicCalibrator:
    r"""Recalibrate with the non-decreasing map :math:`g` that minimises :math:`\sum (y - g(s))^2`.

    The map is flat over runs of scores, straight between runs, and constant beyond the scores
    it was fitted on. It therefore makes ties, and it can output exactly 0 or 1.

    Parameters
    ----------
    classes : list, optional
        The names of the two classes, (negative, positive). Labels are then these names.

    Examples
    --------
    >>> calibrator = IsotonicCalibrator().fit([0.1, 0.2, 0.3, 0.4], [0, 1, 0, 1])
    >>> calibrator.calibrate([0.1, 0.25, 0.9])
    array([0. , 0.5, 1. ])
    """

    classes: check.Classes = None

    def __init__(self, *, classes: ArrayLike | None = None) -> None:
        self.classes = check.as_classes(classes)
        self._knots: tuple[Floats, Floats] | None = None

    def fit(
        self, scores: ArrayLike, labels: ArrayLike, *, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit on held-out rows. ``scores`` may be probabilities, logits or any other ranking.

        A row with a ``sample_weight`` of 3 counts as three rows, and one with 0 as none.
        """
        s, y = _as_scores(scores, self.classes), check.as_labels(labels, "labels", 2, self.classes)
        check.same_length(scores=s, labels=y)
        self._knots = isotonic_fit(*check.weighted_rows(sample_weight, s, y))
        return self

    def calibrate(self, scores: ArrayLike) -> Floats:
        """Probabilities, shape (n,), for scores of the kind that ``fit`` was given."""
        x, g = check.fitted(self._knots)
        s = np.clip(_as_scores(scores, self.classes), x[0], x[-1])
        left = np.searchsorted(x, s, side="right") - 1
        right = np.minimum(left + 1, len(x) - 1)
        # np.interp would form a slope, which overflows between knots as close as 0 and 1e-320.
        along = np.divide(s - x[left], x[right] - x[left], out=np.zeros_like(s), where=right > left)
        return g[left] + along * (g[right] - g[left])

    @property
    def iso(self) -> Any:
        """The fitted map as a scikit-learn ``IsotonicRegression``. Needs scikit-learn."""
        from sklearn.isotonic import IsotonicRegression

        return IsotonicRegression(out_of_bounds="clip").fit(*check.fitted(self._knots))


@dataclass(frozen=True)
class ScoreDecomposition:
    """A mean score in three parts: ``score = miscalibration - discrimination + uncertainty``.

    Attributes
    ----------
    score : float
        The forecasts' own score.
    miscalibration : float
        What the best non-decreasing recalibration would save on these rows.
    discrimination : float
        How far the recalibrated forecasts beat the base rate.
    uncertainty : float
        The score of always forecasting the base rate.
    """

    score: float
    miscalibration: float
    discrimination: float
    uncertainty: float


def score_decomposition(
    y_true: ArrayLike, y_prob: ArrayLike, *, score: str = "brier"
) -> ScoreDecomposition:
    r"""Split a proper score by an isotonic fit: the CORP method (Dimitriadis et al., 2021).

    With :math:`S` the mean score, :math:`g(p)` the recalibrated forecasts and :math:`\bar y`
    the base rate,

    .. math:: S(p) = [S(p) - S(g(p))] - [S(\bar y) - S(g(p))] + S(\bar y).

    The fit uses the rows that it scores, so even a calibrated model shows some miscalibration.

    Parameters
    ----------
    y_true, y_prob : arrays of shape (n,)
        Outcomes, and the probability of a 1.
    score : {"brier", "log"}

    Examples
    --------
    >>> score_decomposition([0, 1], [0.25, 0.75])
    ScoreDecomposition(score=0.0625, miscalibration=0.0625, discrimination=0.25, uncertainty=0.25)
    """
    S = brier_score if check.one_of(score, "score", ("brier", "log")) == "brier" else log_loss
    y, p = check.as_binary_forecast(y_true, y_prob)
    original = S(y, p)
    recalibrated = S(y, IsotonicCalibrator().fit(p, y).calibrate(p))
    base_rate = S(y, np.full(len(y), y.mean()))
    return ScoreDecomposition(
        score=original,
        miscalibration=max(original - recalibrated, 0.0),  # rounding can leave -1e-17
        discrimination=max(base_rate - recalibrated, 0.0),
        uncertainty=base_rate,
    )
