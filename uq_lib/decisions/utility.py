r"""Judge probabilities by the yes-or-no decisions they lead to.

A false positive costs :math:`c` and a false negative :math:`1 - c`, so the best rule is to act
when :math:`p > c`. Utility is minus the mean cost: higher is better, and 0 is perfect.
"""

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._blocks import row_blocks
from uq_lib._inputs import Bools, Floats, Ints
from uq_lib._inputs.rounding import tie_allowance
from uq_lib.decisions.priors import CostPrior, as_costs, as_prior


def bayes_threshold(false_positive_cost: float, false_negative_cost: float) -> float:
    r"""The probability above which acting is cheaper, on average, than not acting.

    .. math:: c = \frac{C_{FP}}{C_{FP} + C_{FN}}

    Parameters
    ----------
    false_positive_cost : float
        What is lost by acting when the outcome is 0, compared with not acting.
    false_negative_cost : float
        What is lost by not acting when the outcome is 1, in the same units.

    Examples
    --------
    >>> bayes_threshold(false_positive_cost=100, false_negative_cost=400)
    0.2
    """
    c_fp = check.as_number(false_positive_cost, "false_positive_cost")
    c_fn = check.as_number(false_negative_cost, "false_negative_cost")
    if min(c_fp, c_fn) < 0 or c_fp + c_fn == 0:
        raise ValueError(
            "false_positive_cost and false_negative_cost must be zero or more, and not both zero, "
            f"but are {c_fp} and {c_fn}. Write a loss as a positive number."
        )
    return c_fp / (c_fp + c_fn)


def _count_actions(p: Floats, thresholds: Floats, act_on_tie: bool) -> Ints:
    """How many of the forecasts lie above each threshold."""
    p, allowance = np.sort(p).astype(np.float64), tie_allowance(thresholds)
    if act_on_tie:
        return len(p) - np.searchsorted(p, thresholds - allowance, side="left")
    return len(p) - np.searchsorted(p, thresholds + allowance, side="right")


def _binary_problems(y_true: ArrayLike, y_prob: ArrayLike) -> tuple[Ints, Floats, Ints]:
    """Labels, one column of probabilities per yes-or-no question, and each column's class."""
    y, probs = check.as_class_forecast(y_true, y_prob)
    if probs.shape[1] == 2:
        return y, probs[:, 1:], np.array([1])
    return y, probs, np.arange(probs.shape[1])


def utility_by_cost(y_true: ArrayLike, y_prob: ArrayLike, costs: ArrayLike) -> Floats:
    r"""The utility of acting when :math:`p > c`, at each cost ratio :math:`c`.

    .. math:: U(c) = -\frac{c \, \mathrm{FP}(c) + (1 - c) \, \mathrm{FN}(c)}{n}

    FP and FN count false positives and false negatives. A plot of :math:`-U(c)` against
    :math:`c` is a Murphy diagram (Ehm, Gneiting, Jordan and Krüger, 2016).

    Parameters
    ----------
    y_true : array of shape (n,)
        Class indices.
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of every class, as in :func:`prior_weighted_utility`.
    costs : array of shape (J,)
        Cost ratios between 0 and 1.

    Returns
    -------
    array of shape (J,)

    Examples
    --------
    >>> utility_by_cost([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], costs=[0.2, 0.5])
    array([-0.05 , -0.125])
    """
    y, probs, classes = _binary_problems(y_true, y_prob)
    c = as_costs(costs, "costs")
    loss = np.zeros(len(c))
    for k, p in zip(classes, probs.T, strict=True):
        false_positives = _count_actions(p[y != k], c, act_on_tie=False)
        false_negatives = np.sum(y == k) - _count_actions(p[y == k], c, act_on_tie=False)
        loss += c * false_positives + (1 - c) * false_negatives
    return 0.0 - loss / probs.size  # subtracting from zero never gives -0.0


def net_benefit(y_true: ArrayLike, y_prob: ArrayLike, thresholds: ArrayLike) -> Floats:
    r"""The decision curve: true positives per row, less false positives at their exchange rate.

    .. math:: \mathrm{NB}(t) = \frac{\mathrm{TP}}{n} - \frac{\mathrm{FP}}{n} \frac{t}{1 - t}

    Following Vickers and Elkin's (2006) decision curve analysis, a row is treated when
    :math:`p \ge t`. Treating nobody scores 0. For treating everybody, pass probabilities of 1.

    Parameters
    ----------
    y_true : array of shape (n,)
        Outcomes, 0 or 1.
    y_prob : array of shape (n,)
        The probability of a 1.
    thresholds : array of shape (J,)
        At least 0 and below 1.

    Returns
    -------
    array of shape (J,)

    Examples
    --------
    >>> net_benefit([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], thresholds=[0.2, 0.5])
    array([0.4375, 0.25  ])
    """
    y, p = check.as_binary_forecast(y_true, y_prob)
    t = as_costs(thresholds, "thresholds")
    if t.max() == 1:
        raise ValueError("thresholds holds 1, where t / (1 - t) is infinite. Stop below 1.")
    true_positives = _count_actions(p[y == 1], t, act_on_tie=True)
    false_positives = _count_actions(p[y == 0], t, act_on_tie=True)
    return (true_positives - false_positives * t / (1 - t)) / len(y)


def _losses(happened: Bools, p: Floats, prior: CostPrior) -> Floats:
    """S(p, y) for each entry. Only the integral that the outcome calls for is computed."""
    loss = np.empty(p.shape)
    if happened.any():
        loss[happened] = prior.false_negative_loss(p[happened])
    if not happened.all():
        loss[~happened] = prior.false_positive_loss(p[~happened])
    return loss


def utility_by_row(y_true: ArrayLike, y_prob: ArrayLike, prior: CostPrior) -> Floats:
    """Each row's term in :func:`prior_weighted_utility`, for standard errors and subgroups.

    Examples
    --------
    >>> from uq_lib.decisions import UniformPrior
    >>> utility_by_row([0, 1], [0.5, 1.0], UniformPrior(0, 1))
    array([-0.125,  0.   ])
    """
    y, probs, classes = _binary_problems(y_true, y_prob)
    prior = as_prior(prior)
    loss = np.empty(len(y))
    for rows in row_blocks(*probs.shape):
        loss[rows] = _losses(y[rows, None] == classes, probs[rows], prior).mean(axis=1)
    return 0.0 - loss


def prior_weighted_utility(y_true: ArrayLike, y_prob: ArrayLike, prior: CostPrior) -> float:
    r"""The utility of the decisions a model leads to, averaged over a prior on their cost ratio.

    .. math:: \int U(c) \, d\pi(c) = -\frac1n \sum_i S(p_i, y_i),

    .. math:: S(p, 0) = \int_{c < p} c \, d\pi, \qquad S(p, 1) = \int_{c \ge p} (1 - c) \, d\pi

    The integrals are exact: no cost is drawn at random. :math:`S` is a proper score, and strictly
    proper if the prior gives weight to every interval. This is the negative of the loss of
    Schneider, Rochussen, Stiller and Fortuin (2026), so higher is better and 0 is perfect.

    Parameters
    ----------
    y_true : array of shape (n,)
        Class indices.
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of every class. Two columns are one decision, about
        class 1. With three or more, each class is set against the rest and the K utilities
        are averaged.
    prior : CostPrior
        What is believed about the cost ratio :math:`c`.

    Examples
    --------
    >>> from uq_lib.decisions import BetaPrior
    >>> round(prior_weighted_utility([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], BetaPrior(2, 10)), 4)
    -0.0517
    """
    return float(utility_by_row(y_true, y_prob, prior).mean())
