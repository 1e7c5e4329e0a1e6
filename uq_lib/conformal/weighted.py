"""The weighted conformal quantile, which keeps the guarantee under covariate shift."""

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.conformal._warnings import warn_too_small


class WeightedScores:
    """Calibration scores in rising order, each with the weight of all scores up to it."""

    def __init__(self, scores: Floats, weights: ArrayLike) -> None:
        w = check.as_positive_vector(weights, "weights", allow_zero=True)
        check.same_length(scores=scores, weights=w)
        if not w.any():
            raise ValueError("weights are all zero. Give at least one calibration row some weight.")
        order = np.argsort(scores)
        self.unit = w.max()  # in this unit equal weights are exactly 1, and no sum overflows
        self.scores = np.append(scores[order], np.inf)
        self.weight_up_to = np.cumsum(w[order] / self.unit)

    def thresholds(self, alpha: float, test_weights: Floats) -> Floats:
        """The first score by which 1 − α of the weight is reached, the test row's included."""
        needed = (1 - check.as_alpha(alpha)) * (self.weight_up_to[-1] + test_weights / self.unit)
        position = np.searchsorted(self.weight_up_to, needed * (1 - 1e-13))  # forgive rounding
        if n_infinite := np.count_nonzero(position == len(self.weight_up_to)):
            warn_too_small(
                f"{n_infinite} of {len(needed)} test rows carry more than alpha={alpha} of the "
                "total weight, so their threshold is infinite. Add calibration rows like them."
            )
        return self.scores[position]


def weighted_conformal_quantile(
    scores: ArrayLike, alpha: float, *, weights: ArrayLike, test_weights: ArrayLike
) -> Floats:
    r"""One threshold per test row, valid under covariate shift.

    The threshold at :math:`x` is the smallest score :math:`q` for which

    .. math:: \sum_i w(x_i) \, \mathbb{1}[s_i \le q]
              \ge (1 - \alpha) \Big( \sum_i w(x_i) + w(x) \Big).

    If there is none it is infinite, with a :class:`SmallCalibrationWarning`. Equal weights
    give :func:`conformal_quantile`. The guarantee needs the true density ratio, and the law
    of y given x must not have changed.

    Parameters
    ----------
    scores : array of shape (n,)
        Nonconformity scores of the calibration rows.
    alpha : float
        The share of misses to allow.
    weights : array of shape (n,)
        :math:`w(x_i)`: the density of the test features over that of the calibration
        features, up to a constant factor.
    test_weights : array of shape (m,)
        The same function, with the same factor, at the test rows.

    Examples
    --------
    >>> weighted_conformal_quantile([1, 2, 3], 0.5, weights=[4, 1, 1], test_weights=[1, 5])
    array([1., 3.])
    """
    s = check.as_vector(scores, "scores", allow_infinite=True)
    w_test = check.as_positive_vector(test_weights, "test_weights", allow_zero=True)
    return WeightedScores(s, weights).thresholds(alpha, w_test)
