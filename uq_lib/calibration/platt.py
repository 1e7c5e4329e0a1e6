"""Platt scaling: a logistic regression on the logit."""

from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._blocks import row_blocks
from uq_lib._inputs import Floats, Ints

HUGE = 1e30  # a larger logit says no more than this one, and its square could overflow
SAMPLE = 20_000  # rows whose best line starts the search on a larger table


def loss(line: Floats, z: Floats, y: Floats, w: Floats) -> float:
    """The log loss of p = σ(s), summed with weights w. Here s = a z + b, and ``line`` is (a, b)."""
    s = line[0] * z + line[1]
    return float(np.sum(w * (y * np.logaddexp(0, -s) + (1 - y) * np.logaddexp(0, s))))


def derivatives(line: Floats, z: Floats, y: Floats, w: Floats) -> Floats:
    """That loss's gradient, Σ w (p − y)(z, 1), above the two rows of its Hessian."""
    with np.errstate(over="ignore"):  # 1 / (1 + inf) is 0, as it should be
        p = 1 / (1 + np.exp(-line[0] * z - line[1]))
    error, v = w * (p - y), w * p * (1 - p)
    vz = v * z
    return np.array([[error @ z, error.sum()], [vz @ z, vz.sum()], [vz.sum(), v.sum()]])


def newton(line: Floats, z: Floats, y: Floats, w: Floats, max_iter: int) -> tuple[Floats, bool]:
    """Newton's method from ``line``, for z in [−1, 1]. Also says whether it settled."""
    for _ in range(max_iter):
        total = np.sum([derivatives(line, z[i], y[i], w[i]) for i in row_blocks(len(z), 2)], axis=0)
        gradient, hessian = total[0], total[1:]
        units = np.sqrt(np.diag(hessian)) + 1e-150  # the step is H⁻¹ g, solved in balanced units
        step = np.linalg.lstsq(hessian / np.outer(units, units), gradient / units)[0] / units
        # A step that moves no s by more than 1 is sure to lower the loss. A longer one is tried.
        while np.abs(step).sum() > 1 and (
            loss(line - step, z, y, w) > loss(line, z, y, w) * (1 + 1e-12)
        ):
            step /= 2
        line = line - step
        if np.all(np.abs(step) <= 1e-4 * (np.abs(line) + 0.1)):
            return line, True  # the error that remains is about this step squared
    return line, False


class PlattScaler:
    r"""Recalibrate a binary model as :math:`\sigma(a z + b)`, with the log loss least.

    If the labels are of one class, or a cut on :math:`z` separates them, no finite fit is best.
    ``fit`` then warns and uses Platt's softened labels, :math:`(n_1 + 1) / (n_1 + 2)` for a 1
    and :math:`1 / (n_0 + 2)` for a 0, which always have one.

    Huge and infinite logits on the right side do not disturb the fit. An infinite logit on the
    wrong side is named and refused.

    Parameters
    ----------
    classes : list, optional
        The names of the two classes, (negative, positive). Labels are then these names.

    Attributes
    ----------
    a, b : float
        Slope and intercept. None before ``fit``.

    Examples
    --------
    >>> scaler = PlattScaler().fit([10] * 4 + [-10] * 4, [1, 1, 1, 0, 0, 0, 0, 1])
    >>> scaler.calibrate([10, -10]).round(4)
    array([0.75, 0.25])
    """

    _n_columns: int | None = None
    _headers: check.Classes = None
    classes: check.Classes = None

    def __init__(self, *, classes: ArrayLike | None = None) -> None:
        self.classes = check.as_classes(classes)
        self.a: float | None = None
        self.b: float | None = None

    def fit(
        self,
        logits: ArrayLike,
        labels: ArrayLike,
        *,
        max_iter: int = 1000,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Fit on held-out log-odds, shape (n,) or two logits a row, and their labels.

        A row with a ``sample_weight`` of 3 counts as three rows, and one with 0 as none.
        """
        given, events = check.as_labelled_logits(logits, labels, self.classes)
        given, events, w = check.weighted_rows(sample_weight, given, events)
        z = _finite(check.log_odds(given, "logits"), events)
        y = _targets(z, events, w)
        self.a, self.b = _best_line(z, y, w, check.as_count(max_iter, "max_iter"))
        self._n_columns, self._headers = check.n_columns(given), check.headers_of(logits)
        return self

    def calibrate(self, logits: ArrayLike) -> Floats:
        """The probability of the second class, shape (n,)."""
        a, b = check.fitted(self.a), check.fitted(self.b)
        z = check.as_log_odds(logits, "logits", self.classes).clip(-HUGE, HUGE)
        check.require_columns(logits, "logits", self._n_columns)
        check.require_order(logits, "logits", self._headers)
        return scipy.special.expit(a * z + b)

    def __repr__(self) -> str:
        return "PlattScaler()" if self.a is None else f"PlattScaler(a={self.a:.4g}, b={self.b:.4g})"


def _best_line(z: Floats, y: Floats, w: Floats, max_iter: int) -> tuple[float, float]:
    """Run Newton's method on x = (z − center) / scale, whose numbers are of a comfortable size."""
    some = slice(None, None, max(1, len(z) // SAMPLE))
    center = float(z[some][np.abs(z[some]).argmin()])
    scale = float(max(z.max() - center, center - z.min())) or 1.0
    x = (z - center) / scale
    line = np.array([0.0, scipy.special.logit(np.average(y, weights=w))])
    if some.step > 1 and _classes_overlap(z[some], y[some]):
        line, _ = newton(line, x[some].copy(), y[some].copy(), w[some], max_iter)
    line, settled = newton(line, x, y, w, max_iter)
    if not settled:
        check.warn(f"Platt scaling had not settled at max_iter={max_iter}.")
    return float(line[0] / scale), float(line[1] - line[0] / scale * center)


def _finite(z: Floats, y: Ints) -> Floats:
    if max(-z.min(), z.max()) <= HUGE:
        return z
    check.require_possible(z, y)
    return z.clip(-HUGE, HUGE)


def _targets(z: Floats, y: Ints, w: Floats) -> Floats:
    """The labels or, with a warning, Platt's softened ones if no finite line is best."""
    overlap = _classes_overlap(z[:SAMPLE], y[:SAMPLE]) or _classes_overlap(z, y)
    if overlap or (np.ptp(z) == 0 and np.ptp(y) > 0):  # equal logits are best fitted by the rate
        return y.astype(float)
    check.warn(
        "Platt scaling has no finite optimum: the labels are of one class, or the logits "
        "separate them. Softened labels were used. Fit on more held-out rows."
    )
    n_1, n_0 = np.sum(w * y), np.sum(w * (1 - y))
    return np.where(y == 1, (n_1 + 1) / (n_1 + 2), 1 / (n_0 + 2))


def _classes_overlap(z: Floats, y: Floats | Ints) -> bool:
    """Whether no cut on z separates the two classes."""
    zeros, ones = z[y == 0], z[y == 1]
    return bool(len(zeros) and len(ones) and zeros.max() > ones.min() and ones.max() > zeros.min())
