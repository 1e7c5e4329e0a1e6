"""Temperature scaling: one number that softens or sharpens every forecast."""

from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._blocks import row_blocks
from uq_lib._inputs import Floats, Ints

SAMPLE = 2000  # rows whose best T starts the search on a larger table


def derivatives(beta: float, z: Floats, y: Ints, w: Floats) -> Floats:
    """β L′ and β² L″, for the log loss L(β) = −Σ w ln softmax(β z)_y, where β = 1 / T.

    With s = β z and p = softmax(s), they are Σ w (E_p[s] − s_y) and Σ w Var_p[s]. The factors
    of β free them from the size of the logits.
    """
    s = beta * (z - z.max(axis=1, keepdims=True))  # a shift leaves the softmax as it is
    s_y = s[np.arange(len(y)), y]
    s.clip(-60, 0, out=s)  # exp(−60) is as good as 0, and −inf times 0 would be NaN
    p = np.exp(s)
    p /= p.sum(axis=1, keepdims=True)
    mean = np.vecdot(p, s)
    return np.array([w @ (mean - s_y), w @ (np.vecdot(p * s, s) - mean**2)])


def newton(beta: float, z: Floats, y: Ints, w: Floats, max_iter: int) -> tuple[float, bool]:
    """The β of least log loss, by Newton's method from ``beta``. Also says whether it settled."""
    low, high = 0.0, np.inf  # the loss is convex, so each slope says on which side the best β is
    for _ in range(max_iter):
        blocks = [derivatives(beta, z[i], y[i], w[i]) for i in row_blocks(*z.shape)]
        slope, curvature = np.sum(blocks, axis=0).tolist()
        low, high = (beta, high) if slope < 0 else (low, beta)
        # Newton's step is β − L′ / L″ = β (1 − β L′ / β² L″).
        proposed = beta * (1 - slope / curvature) if curvature > 0 else np.nan
        if abs(proposed / beta - 1) < 1e-4:
            return proposed, True  # the error that remains is about this step squared
        least, most = max(low, beta / 100), min(high, beta * 100)
        middle = least**0.5 * most**0.5  # on a log scale, for when that step goes too far
        beta = proposed if least < proposed < most else middle
    return beta, False


class TemperatureScaler:
    r"""Recalibrate as :math:`\mathrm{softmax}(z / T)`, with the log loss least.

    For binary log-odds this is :math:`\sigma(z / T)`. The predicted class never changes.
    A logit of -inf is a class that is ruled out, and stays so. If it is the true class of a
    held-out row, ``fit`` names it and refuses.

    Two kinds of calibration set have no best :math:`T`, and ``fit`` warns of both. If the model
    makes no mistake, the loss falls as :math:`T \to 0`, and :math:`T` is left at 1. If the logits
    are no better than chance, it falls as :math:`T \to \infty`, and :math:`T` is set so high
    that all classes are about equally likely.

    Parameters
    ----------
    classes : list, optional
        The class of each column, as in scikit-learn's ``model.classes_``. For one column it is
        (negative, positive). Labels are then these names.

    Attributes
    ----------
    temperature : float
        None before ``fit``.

    Examples
    --------
    >>> TemperatureScaler().fit([20, 20, 20, 20], [1, 1, 1, 0])
    TemperatureScaler(T=18.2048)
    """

    _n_columns: int | None = None
    classes: check.Classes = None

    def __init__(self, *, classes: ArrayLike | None = None) -> None:
        self.classes = check.as_classes(classes)
        self.temperature: float | None = None

    def fit(
        self,
        logits: ArrayLike,
        labels: ArrayLike,
        *,
        max_iter: int = 500,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Fit on held-out logits, shape (n,) or (n, K), and their labels.

        A row with a ``sample_weight`` of 3 counts as three rows, and one with 0 as none.
        """
        given, y = check.as_labelled_logits(logits, labels, self.classes)
        given, y, w = check.weighted_rows(sample_weight, given, y)
        check.require_possible(given, y)
        z, max_iter = check.class_logits(given), check.as_count(max_iter, "max_iter")
        T = _without_an_optimum(z, y, w) or _best_temperature(z, y, w, max_iter)
        self.temperature, self._n_columns = T, check.n_columns(given)
        return self

    def calibrate(self, logits: ArrayLike) -> Floats:
        """Probabilities: shape (n,) for binary log-odds, and (n, K) for K logits a row.

        The logits must be of the classes that ``fit`` saw, so one row has shape (1, K).
        """
        T = check.as_number(check.fitted(self.temperature), "temperature", positive=True)
        z = check.as_logits(logits, "logits", self.classes)
        check.require_columns(logits, "logits", self._n_columns)
        with np.errstate(over="ignore"):
            if z.ndim == 1:
                return scipy.special.expit(z / T)
            probs = np.empty_like(z)
            for rows in row_blocks(*z.shape):
                below_top = z[rows] - z[rows].max(axis=1, keepdims=True)
                probs[rows] = scipy.special.softmax(below_top / T, axis=1)
        return probs

    def __repr__(self) -> str:
        shown = "" if self.temperature is None else f"T={self.temperature:.4f}"
        return f"TemperatureScaler({shown})"


def _best_temperature(z: Floats, y: Ints, w: Floats, max_iter: int) -> float:
    beta, some = 1.0, slice(None, None, max(1, len(z) // SAMPLE))
    with np.errstate(over="ignore"):  # a huge negative mask may become -inf
        if some.step > 1:
            start, settled = newton(beta, z[some], y[some], w[some], min(max_iter, 20))
            beta = start if settled else beta  # the sample alone may have no optimum
        beta, settled = newton(beta, z, y, w, max_iter)
    if not settled:
        check.warn(f"T had not settled at max_iter={max_iter}.")
    return 1 / beta


def _without_an_optimum(z: Floats, y: Ints, w: Floats) -> float | None:
    """The T to use, with a warning, if the loss falls all the way to 0 or to infinity."""
    top, true = z.max(axis=1), z[np.arange(len(y)), y].astype(float)
    with np.errstate(over="ignore"):
        average = z.mean(axis=1, dtype=float)
        if (masked := np.isinf(average)).any():
            average[masked] = z[masked].mean(axis=1, dtype=float, where=z[masked] > -np.inf)
        beats_chance = np.average(true - average, weights=w) > 0
    if np.all(true == top):
        T, reason = 1.0, "the model makes no mistake on these rows, so T was left at 1"
    elif not beats_chance:
        spread = top.astype(float) - z.min(axis=1, where=z > -np.inf, initial=np.inf)
        T = 1000 * float(spread.max())
        reason = "the logits are no better than chance, so T was set very high"
    else:
        return None
    check.warn(f"Temperature scaling has no finite optimum: {reason}. Fit on more held-out rows.")
    return T
