"""Proper scoring rules. Lower is better.

A score is *proper* if no forecast has a better expected score than the true distribution
(Gneiting and Raftery, 2007). Each function returns the mean over the rows or, with
``average=False``, the score of each row, for standard errors and subgroups.
"""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib._stats import mean_or_rows, widths

__all__ = [
    "brier_score",
    "gaussian_crps",
    "gaussian_nll",
    "interval_score",
    "log_loss",
    "pinball_loss",
]


def brier_score(y_true: ArrayLike, y_prob: ArrayLike, *, average: bool = True) -> Any:
    r"""Mean squared error of the probabilities, :math:`(p - y)^2`.

    With three classes or more, the squared errors of all classes are summed. Two classes
    give the same score whether passed as one column or as two.

    Parameters
    ----------
    y_true : array of shape (n,)
        Class indices.
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of every class.

    Examples
    --------
    >>> brier_score([1, 0], [0.5, 0.0])
    0.125
    """
    y, probs = check.as_class_forecast(y_true, y_prob)
    if probs.shape[1] == 2:
        return mean_or_rows((probs[:, 1] - y) ** 2, average)
    one_hot = y[:, None] == np.arange(probs.shape[1])
    return mean_or_rows(np.sum((probs - one_hot) ** 2, axis=1, dtype=np.float64), average)


def log_loss(
    y_true: ArrayLike, y_prob: ArrayLike, *, from_logits: bool = False, average: bool = True
) -> Any:
    r"""Negative log-likelihood (NLL) in nats: :math:`-\ln p_y`, for the class that occurred.

    Nothing is clipped, so one outcome that was given probability 0 makes the score infinite.

    Parameters
    ----------
    y_true : array of shape (n,)
        Class indices.
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of every class.
    from_logits : bool
        Read ``y_prob`` as logits. This stays accurate where a probability would round to 0 or 1.
        A logit of -inf is a probability of 0.

    Examples
    --------
    >>> round(log_loss([1, 0], [0.5, 0.5]), 4)
    0.6931
    >>> log_loss([0], [800.0], from_logits=True)
    800.0
    """
    if not from_logits:
        y, probs = check.as_class_forecast(y_true, y_prob)
        with np.errstate(divide="ignore"):
            return mean_or_rows(0 - np.log(probs[np.arange(len(y)), y], dtype=np.float64), average)
    z, y = check.as_labelled_logits(y_prob, y_true, names=("y_prob", "y_true"))
    log_probs = scipy.special.log_softmax(check.class_logits(z), axis=1)
    return mean_or_rows(0 - log_probs[np.arange(len(y)), y].astype(np.float64), average)


def pinball_loss(
    y_true: ArrayLike, quantile: ArrayLike, level: float, *, average: bool = True
) -> Any:
    r"""Score a predicted quantile :math:`q` at level :math:`\tau`.

    The loss is :math:`\tau (y - q)` when the outcome is above the prediction and
    :math:`(1 - \tau)(q - y)` when it is below.

    Examples
    --------
    >>> pinball_loss([10.0], [6.0], level=0.75)
    3.0
    """
    y, q = check.as_vector(y_true, "y_true"), check.as_vector(quantile, "quantile")
    check.same_length(y_true=y, quantile=q)
    tau = check.as_fraction(level, "level")
    return mean_or_rows(np.maximum(tau * (y - q), (1 - tau) * (q - y)), average)


def interval_score(
    y_true: ArrayLike, intervals: ArrayLike, alpha: float, *, average: bool = True
) -> Any:
    r"""Score central :math:`1 - \alpha` intervals: the width, plus a charge for each miss.

    .. math:: (u - l) + \frac{2}{\alpha} (l - y)_+ + \frac{2}{\alpha} (y - u)_+

    Parameters
    ----------
    y_true : array of shape (n,)
        Outcomes.
    intervals : array of shape (n, 2)
        Rows of :math:`(l, u)`. One infinite interval makes the score infinite.
    alpha : float
        The share of misses that the intervals were meant to allow.

    Examples
    --------
    >>> interval_score([3.0], [[0.0, 2.0]], alpha=0.1)
    22.0
    """
    y, bounds = check.as_vector(y_true, "y_true"), check.as_intervals(intervals, "intervals")
    check.same_length(y_true=y, intervals=bounds)
    alpha = check.as_fraction(alpha, "alpha")
    lower, upper = bounds.T
    miss = np.maximum(lower - y, 0) + np.maximum(y - upper, 0)
    return mean_or_rows(widths(bounds) + 2 / alpha * miss, average)


def _standardize(y_true: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> tuple[Floats, Floats]:
    """Return z = (y - mu) / sigma, and sigma."""
    y, mu = check.as_vector(y_true, "y_true"), check.as_vector(mean, "mean")
    sigma = np.sqrt(check.as_positive_vector(variance, "variance"))
    check.same_length(y_true=y, mean=mu, variance=sigma)
    return (y - mu) / sigma, sigma


def gaussian_nll(
    y_true: ArrayLike, mean: ArrayLike, variance: ArrayLike, *, average: bool = True
) -> Any:
    r"""Negative log-density of the outcomes under normal forecasts.

    .. math:: \frac12 \ln(2 \pi \sigma^2) + \frac{(y - \mu)^2}{2 \sigma^2}

    Examples
    --------
    >>> round(gaussian_nll([0.0], mean=[0.0], variance=[1.0]), 4)
    0.9189
    """
    z, sigma = _standardize(y_true, mean, variance)
    return mean_or_rows(np.log(2 * np.pi) / 2 + np.log(sigma) + z**2 / 2, average)


def gaussian_crps(
    y_true: ArrayLike, mean: ArrayLike, variance: ArrayLike, *, average: bool = True
) -> Any:
    r"""Continuous ranked probability score of normal forecasts, in the units of the outcome.

    With :math:`z = (y - \mu) / \sigma`, the integral of
    :math:`(F(t) - \mathbb{1}[y \le t])^2` over :math:`t` comes to

    .. math:: \sigma \left[ z (2 \Phi(z) - 1) + 2 \varphi(z) - 1 / \sqrt{\pi} \right]

    Examples
    --------
    >>> round(gaussian_crps([0.0], mean=[0.0], variance=[1.0]), 4)
    0.2337
    """
    z, sigma = _standardize(y_true, mean, variance)
    cdf, density = scipy.stats.norm.cdf(z), scipy.stats.norm.pdf(z)
    return mean_or_rows(sigma * (z * (2 * cdf - 1) + 2 * density - 1 / np.sqrt(np.pi)), average)
