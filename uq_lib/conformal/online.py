"""Sets and intervals for a stream, whose long-run coverage holds however the stream drifts."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Bools, Floats
from uq_lib.conformal.intervals import band_scores, widen
from uq_lib.conformal.sets import CAL, lac_score
from uq_lib.conformal.tracking import Tracker

FIRST_STEPS = 20


def _one_value(value: ArrayLike, name: str) -> Floats:
    array = check.as_array(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}. Use run().")
    return check.as_vector(array.reshape(1), name)


class AdaptiveConformalClassifier(Tracker):
    r"""Prediction sets :math:`\{y : 1 - p_y \le q_t\}` that adapt after every outcome.

    Let :math:`\mathrm{err}_t` be 1 if step t missed and 0 if not. One of two rules follows.

    ``"threshold"`` (quantile tracking)
        :math:`q_{t+1} = q_t + \gamma (\mathrm{err}_t - \alpha)`. If the scores and
        :math:`q_1` lie in :math:`[0, S]`, the miss rate after N steps is within
        :math:`(S + \gamma) / (\gamma N)` of :math:`\alpha`. Here S is 1.
    ``"level"`` (adaptive conformal inference)
        :math:`\alpha_{t+1} = \alpha_t - \gamma (\mathrm{err}_t - \alpha)`, and :math:`q_t` is
        the conformal quantile of past scores at level :math:`\alpha_t`. The miss rate is within
        :math:`(\max(\alpha, 1 - \alpha) + \gamma) / (\gamma N)` of :math:`\alpha`.

    Both bounds hold for every sequence. They say nothing about any single step. With a ``delay``
    of d, the :math:`\gamma` in each numerator becomes :math:`d \gamma`.

    Each call of :meth:`predict_set` issues the set of a new step. Each :meth:`update` scores the
    oldest step that has no outcome yet, by the set that it was given.

    Parameters
    ----------
    alpha : float
        The long-run share of misses.
    gamma : float
        The step size. Zero turns the feedback off, and the guarantee with it.
    initial_threshold : float
        Where the threshold rule starts, unless :meth:`calibrate` is called. The level rule
        starts with every class until it has seen enough scores.
    rule : {"threshold", "level"}
        What to move.
    window : int, optional
        The number of recent scores that the level rule keeps. By default it keeps them all.
    delay : int
        The outcome of step t can first change the set of step t + ``delay``: 24 for an hourly
        forecast made a day ahead. At most this many sets can await their outcomes.
    classes : list, optional
        The class of each column, as in :class:`SplitConformalClassifier`.

    Attributes
    ----------
    threshold, level : float
        :math:`q_t` and :math:`\alpha_t` after all the outcomes so far. Neither is clipped.
    coverage_history, threshold_history, level_history : list
        For each past step, whether it covered, and the threshold and level that it used.

    Examples
    --------
    >>> online = AdaptiveConformalClassifier(alpha=0.25, gamma=0.5)
    >>> online.predict_set([0.75, 0.25])
    [0]
    >>> online.update([0.75, 0.25], true_label=1)
    >>> online.threshold, online.predict_set([0.75, 0.25])
    (0.875, [0, 1])
    """

    _n_columns: int | None = None
    _headers: check.Classes = None
    classes: check.Classes = None

    def __init__(
        self,
        alpha: float = 0.1,
        gamma: float = 0.01,
        initial_threshold: float = 0.5,
        *,
        rule: str = "threshold",
        window: int | None = None,
        delay: int = 1,
        classes: ArrayLike | None = None,
    ) -> None:
        super().__init__(alpha, gamma, initial_threshold, rule=rule, window=window, delay=delay)
        self.classes = check.as_classes(classes)

    def calibrate(self, cal_probs: ArrayLike, cal_labels: ArrayLike) -> Self:
        """Start afresh from the split conformal threshold of held-out rows, oldest first."""
        y, p = check.as_class_forecast(cal_labels, cal_probs, self.classes, CAL)
        self._start_from(lac_score(p[np.arange(len(y)), y]))
        self._n_columns, self._headers = check.n_columns(cal_probs), check.headers_of(cal_probs)
        return self

    def predict_set(self, probs: ArrayLike) -> list[Hashable]:
        """Issue the set of the next case, whose probabilities have shape (K,)."""
        p = self._one_row(probs)
        names = self.classes or range(p.shape[1])
        return [names[k] for k in np.flatnonzero(lac_score(p) <= self._issue(p))]

    def update(self, probs: ArrayLike, true_label: Any) -> None:
        """Learn from the outcome of the oldest case, whose probabilities these were."""
        p, label = self._one_row(probs), np.ravel(check.from_tensor(true_label))
        y = check.as_labels(label, "true_label", p.shape[1], self.classes)
        check.same_length(probs=p, true_label=y)
        self._update(p, lac_score(p[0, y]).item())

    def run(self, probs: ArrayLike, labels: ArrayLike) -> Bools:
        """Predict and update row by row, and return the sets as booleans of shape (n, K).

        Each row's set uses only the labels from at least ``delay`` rows before it.
        """
        p = self._rows(probs)
        y = check.as_labels(labels, "labels", p.shape[1], self.classes)
        check.same_length(probs=p, labels=y)
        return lac_score(p) <= self._run(lac_score(p[np.arange(len(y)), y]))[:, None]

    def _rows(self, probs: ArrayLike) -> Floats:
        checked = check.as_class_probabilities(probs, "probs", self.classes)
        check.require_columns(probs, "probs", self._n_columns, probabilities=True)
        check.require_order(probs, "probs", self._headers)
        return checked

    def _one_row(self, probs: Any) -> Floats:
        """One case's probabilities as shape (1, K). A lone number is the probability of class 1."""
        row = np.atleast_2d(check.as_fractions(probs, "probs"))
        if len(row) != 1:
            raise ValueError(f"probs must describe one case, but has shape {row.shape}. Use run().")
        table = probs.to_frame().T if hasattr(probs, "to_frame") else probs  # keep a row's headers
        return self._rows(table if hasattr(table, "columns") else row)


def _residuals(
    predictions: ArrayLike, targets: ArrayLike, prefix: str = ""
) -> tuple[Floats, Floats]:
    """The checked predictions, and their absolute residuals."""
    mu = check.as_vector(predictions, f"{prefix}predictions")
    y = check.as_vector(targets, f"{prefix}targets")
    check.same_length(**{f"{prefix}predictions": mu, f"{prefix}targets": y})
    return mu, band_scores(mu, mu, y)


class AdaptiveConformalRegressor(Tracker):
    r"""Intervals :math:`\mu(x_t) \pm q_t` that adapt after every outcome.

    The score is :math:`|y - \mu(x)|`. The parameters, attributes, rules and bounds are those of
    :class:`AdaptiveConformalClassifier`, but for ``classes``. Under the threshold rule ``gamma``
    is in the units of y, so set it to a fraction of a typical residual: a warning says if it is
    far from that. The level rule has no units, but can give infinite intervals.
    When :math:`q_t < 0` the interval is empty: it is returned as the single point
    :math:`\mu(x_t)`, and the step counts as a miss.

    Examples
    --------
    >>> online = AdaptiveConformalRegressor(alpha=0.25, gamma=4, initial_threshold=2)
    >>> online.run(predictions=[10, 10, 10], targets=[15, 15, 15])
    array([[ 8., 12.],
           [ 5., 15.],
           [ 6., 14.]])
    """

    def calibrate(self, cal_predictions: ArrayLike, cal_targets: ArrayLike) -> Self:
        """Start afresh from the split conformal threshold of held-out rows, oldest first."""
        _, scores = _residuals(cal_predictions, cal_targets, prefix="cal_")
        self._start_from(scores)
        self._check_step(self.threshold)
        return self

    def _check_step(self, residual: float) -> None:
        """Warn if gamma is out of all proportion to a typical large residual."""
        ratio = self.gamma / residual if residual > 0 else 0
        if self.rule == "threshold" and ratio > 0 and not 1 / 500 < ratio < 10:
            check.warn(
                f"gamma={self.gamma:g} is far too {'small' if ratio < 1 else 'large'} a step for "
                f"residuals of about {residual:.3g}, so the intervals cannot follow them. Try "
                f"gamma={residual / 10:.2g}, or rule='level'."
            )

    def _check_first_steps(self, scores: Floats) -> None:
        """One that was never calibrated shows a step that is too small only by missing."""
        if len(self.coverage_history) - len(scores) < FIRST_STEPS <= len(self.coverage_history):
            mostly_missed = np.mean(self.coverage_history[:FIRST_STEPS]) < (1 - self.alpha) / 2
            self._check_step(float(np.median(scores)) if mostly_missed else 0)

    def predict_interval(self, prediction: float) -> tuple[float, float]:
        """Issue the (lower, upper) ends for the next case."""
        mu = _one_value(prediction, "prediction")
        lower, upper = widen(mu, mu, np.array([self._issue(mu)]))[0]
        return float(lower), float(upper)

    def update(self, prediction: float, target: float) -> None:
        """Learn from the outcome of the oldest case, whose prediction this was."""
        mu, score = _residuals(_one_value(prediction, "prediction"), _one_value(target, "target"))
        self._update(mu, score.item())
        self._check_first_steps(score)

    def run(self, predictions: ArrayLike, targets: ArrayLike) -> Floats:
        """Predict and update row by row, and return the intervals, shape (n, 2).

        Each row's interval uses only the outcomes from at least ``delay`` rows before it.
        """
        mu, scores = _residuals(predictions, targets)
        intervals = widen(mu, mu, self._run(scores))
        self._check_first_steps(scores)
        return intervals
