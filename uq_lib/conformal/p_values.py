"""Conformal p-values, which turn any score into a test of whether a row is an outlier."""

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats


def conformal_p_values(cal_scores: ArrayLike, test_scores: ArrayLike) -> Floats:
    r"""For each test score :math:`s`, its rank from the top among the calibration scores.

    .. math:: p = \frac{1 + \#\{i : s_i \ge s\}}{n + 1}

    If a test row is exchangeable with the calibration rows, :math:`P(p \le \alpha) \le \alpha`.
    No p-value is below :math:`1 / (n + 1)`. To flag many rows with a false discovery rate of at
    most ``q``, take those with ``scipy.stats.false_discovery_control(p) <= q``.

    Parameters
    ----------
    cal_scores : array of shape (n,)
        Scores of ordinary rows, which were not used to build the score. Higher is stranger, so
        negate a score that is high for ordinary rows, such as scikit-learn's ``score_samples``.
    test_scores : array of shape (m,)
        The same score for the rows to be tested.

    Examples
    --------
    >>> conformal_p_values([1, 2, 2, 3], [2, 2.5, 9])
    array([0.8, 0.4, 0.2])
    """
    s_cal = np.sort(check.as_vector(cal_scores, "cal_scores", allow_infinite=True))
    s = check.as_vector(test_scores, "test_scores", allow_infinite=True)
    n = len(s_cal)
    at_least_s = n - np.searchsorted(s_cal, s, side="left")
    return (1 + at_least_s) / (n + 1)
