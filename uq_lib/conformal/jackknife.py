"""Jackknife+ and CV+: intervals for which every row both trains and calibrates."""

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._blocks import row_blocks
from uq_lib._inputs import Floats, Ints, as_alpha
from uq_lib._inputs.rounding import to_double
from uq_lib.conformal._warnings import warn_too_small
from uq_lib.conformal.split import conformal_rank, rows_needed


def plus_interval(R: Floats, mu: Floats, k: int) -> Floats:
    """From the k-th largest of μ₋ᵢ(x) − Rᵢ to the k-th smallest of μ₋ᵢ(x) + Rᵢ.

    ``mu`` has a row for each x and a column for each i.
    """
    n = len(R)
    lower = np.partition(mu - R, n - k, axis=1)[:, n - k]
    upper = np.partition(mu + R, k - 1, axis=1)[:, k - 1]
    return np.column_stack([lower, upper])


def cv_plus_intervals(
    residuals: ArrayLike,
    test_predictions: ArrayLike,
    alpha: float,
    *,
    folds: ArrayLike | None = None,
) -> Floats:
    r"""Jackknife+ or CV+ intervals, shape (m, 2) (Barber et al., 2021).

    With :math:`k = \lceil (1 - \alpha)(n + 1) \rceil`, the upper end is the k-th smallest of
    :math:`\mu_{-i}(x) + R_i`, and the lower end the k-th largest of :math:`\mu_{-i}(x) - R_i`.
    For exchangeable rows, and a fit that ignores their order, jackknife+ covers with
    probability at least :math:`1 - 2\alpha`. CV+ with random folds of equal size covers at
    least :math:`1 - 2\alpha - \sqrt{2/n}`. Both usually cover about :math:`1 - \alpha`.

    If :math:`k > n` the intervals are infinite, with a :class:`SmallCalibrationWarning`. Ends
    that cross, which needs :math:`\alpha > 1/2`, become their midpoint. Inputs in float32 or half
    precision widen the interval by their rounding error, so that a tied outcome stays inside.

    Parameters
    ----------
    residuals : array of shape (n,)
        :math:`R_i = |y_i - \mu_{-i}(x_i)|`, where :math:`\mu_{-i}` was fitted without row i's fold.
    test_predictions : array of shape (folds, m)
        Row f holds the predictions of the model that was fitted without fold f.
    alpha : float
        The share of misses to aim at.
    folds : array of shape (n,), optional
        Each row's fold, counted from 0. Leave it out for jackknife+, where row i is fold i.

    Examples
    --------
    >>> cv_plus_intervals([1, 2, 3, 4], [[10], [20]], 0.4, folds=[0, 0, 1, 1])
    array([[ 9., 23.]])
    """
    R, mu, fold = _as_inputs(residuals, test_predictions, folds)
    (n,), m, alpha = R.shape, mu.shape[1], as_alpha(alpha)
    k = conformal_rank(n, alpha)
    if k > n:
        warn_too_small(
            f"alpha={alpha} needs at least {rows_needed(alpha)} rows, but got {n}. "
            "The intervals are infinite. Add rows or raise alpha."
        )
        return np.tile([-np.inf, np.inf], (m, 1))
    # Rounding can leave μ + |y − μ| just short of y, which would lose all tied outcomes at once.
    R = np.where(R > 0, np.nextafter(R, np.inf), R)
    ends = np.vstack(
        [plus_interval(R, to_double(mu[:, x]).T[:, fold], k) for x in row_blocks(m, n)]
    )
    if spacing := check.spacing([residuals, test_predictions]):  # and more so in low precision
        size = np.abs(ends).max(axis=1) + np.abs(mu).max(axis=0)
        ends += np.outer(2 * spacing * size, [-1, 1])
    crossed = ends[:, 0] > ends[:, 1]
    ends[crossed] = ends[crossed].mean(axis=1, keepdims=True)
    return ends


def _as_inputs(
    residuals: ArrayLike, test_predictions: ArrayLike, folds: ArrayLike | None
) -> tuple[Floats, Floats, Ints]:
    R = check.as_vector(residuals, "residuals")
    if R.min() < 0:
        raise ValueError(f"residuals holds {R.min()}. Pass their sizes, np.abs(y - prediction).")
    mu = check.as_array(test_predictions, "test_predictions")
    if folds is None:
        fold, n_folds = np.arange(len(R)), len(R)
    else:
        numbers = check.as_vector(folds, "folds")
        check.same_length(residuals=R, folds=numbers)
        used, fold = np.unique(numbers, return_inverse=True)
        if not np.array_equal(used, np.arange(n_folds := len(used))):
            raise ValueError(
                f"folds must be numbered 0, 1, 2, ... with none empty, but its {n_folds} "
                f"value(s) run from {used[0]:g} to {used[-1]:g}."
            )
    if mu.ndim != 2 or len(mu) != n_folds:
        raise ValueError(
            f"test_predictions must have shape ({n_folds}, m), a row for each fold's model and a "
            f"column for each test row, but has shape {mu.shape}."
            + " Pass folds= unless each row was left out alone."
            * (folds is None)
        )
    return R, mu, fold
