"""Measure calibration: reliability diagrams, ECE, and what chance alone would give."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._blocks import row_blocks
from uq_lib._inputs import Floats, Ints
from uq_lib._inputs.rounding import to_double
from uq_lib.calibration._binning import bin_edges, bin_index

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def bin_totals(y: Ints, p: Floats, b: Ints, n_bins: int) -> Floats:
    """For each bin b: its rows n_b, its expected events n_b p̄_b, and its events n_b ȳ_b."""
    n_b = np.bincount(b, minlength=n_bins)
    expected = np.bincount(b, weights=p, minlength=n_bins)
    events = np.bincount(b, weights=y, minlength=n_bins)
    return np.array([n_b, expected, events])


def expected_calibration_error(n_b: Ints, expected: Floats, events: Floats) -> Floats:
    """ECE = Σ_b (n_b / n) |ȳ_b − p̄_b|, over the bins that hold rows."""
    y_bar, p_bar = events / n_b, expected / n_b
    return np.sum(n_b / n_b.sum() * np.abs(y_bar - p_bar), axis=-1)


class CalibrationDiagnostics:
    r"""Compare yes-or-no forecasts with what happened, bin by bin.

    Bin :math:`b` has :math:`n_b` rows, mean forecast :math:`\bar p_b` and event rate
    :math:`\bar y_b`. The expected and the maximum calibration error are

    .. math::

        \mathrm{ECE} = \sum_b \frac{n_b}{n} \left| \bar y_b - \bar p_b \right|, \qquad
        \mathrm{MCE} = \max_b \left| \bar y_b - \bar p_b \right|.

    Parameters
    ----------
    y_true : array of shape (n,)
        Outcomes, 0 or 1.
    y_prob : array of shape (n,) or (n, 2)
        The probability of a 1. For more classes, see :func:`top_label`.
    n_bins : int
        Bins hold their left edge, and the last holds both. A forecast that misses an edge only
        by rounding, in float32 too, counts as on it.
    strategy : {"uniform", "quantile"}
        Equal widths, or equal counts. Tied forecasts share the bin in which the middle one of
        them falls, which can leave others empty.
    classes : list, optional
        The names of the two classes, (negative, positive). Labels are then these names.

    Attributes
    ----------
    ece, mce : float
    bin_edges : array of shape (n_bins + 1,)
    bin_counts, bin_mean_predicted, bin_mean_observed : arrays of shape (n_bins,)
        The means are NaN in an empty bin.

    Examples
    --------
    >>> diagnostics = CalibrationDiagnostics([1, 0], [0.92, 1.0], n_bins=10)
    >>> round(diagnostics.ece, 2)
    0.46
    """

    n_bins, strategy = check.SetOnce[int](), check.SetOnce[str]()

    def __init__(
        self,
        y_true: ArrayLike,
        y_prob: ArrayLike,
        n_bins: int = 15,
        strategy: str = "uniform",
        *,
        classes: ArrayLike | None = None,
    ) -> None:
        y, p = check.as_binary_forecast(y_true, y_prob, check.as_classes(classes))
        self._happened, self.y_prob = y.astype(bool), p.copy()
        self.n_bins = check.as_count(n_bins, "n_bins")
        self.strategy = check.one_of(strategy, "strategy", ("uniform", "quantile"))
        self.bin_edges = bin_edges(p, self.n_bins, strategy)
        totals = np.zeros((3, self.n_bins))
        for rows in row_blocks(len(p)):
            totals += bin_totals(y[rows], p[rows], self._bin_of(p[rows]), self.n_bins)

        n_b, self._expected, events = totals
        self.bin_counts: Ints = n_b.astype(int)
        self.bin_mean_predicted: Floats = self._expected / np.where(n_b > 0, n_b, np.nan)
        self.bin_mean_observed: Floats = events / np.where(n_b > 0, n_b, np.nan)
        self.ece = float(self._ece(events[n_b > 0]))
        self.mce = float(np.nanmax(np.abs(self.bin_mean_observed - self.bin_mean_predicted)))

    @cached_property
    def y_true(self) -> Floats:
        """The outcomes, as 0.0 and 1.0."""
        return self._happened.astype(float)

    def _bin_of(self, p: Floats) -> Ints:
        return bin_index(p, self.bin_edges, self.strategy)

    def _ece(self, events: Floats) -> Floats:
        filled = np.flatnonzero(self.bin_counts)
        return expected_calibration_error(self.bin_counts[filled], self._expected[filled], events)

    def _calibrated_events(self, n_draws: int, seed: int) -> Floats:
        """Each filled bin's events if the forecasts were true, a row for each draw.

        Tossing a coin for every row would be slow on a large table. Rows of one bin whose
        forecasts agree to within 0.01 are tossed together, as one binomial draw at their mean.
        """
        p, b = self.y_prob, self._bin_of(self.y_prob)
        cell = b + (p * 100).astype(np.intp)  # both terms rise with p, so no two cells collide
        totals = np.array([np.bincount(cell, weights) for weights in (None, p, b)])
        n, sum_of_p, sum_of_b = totals[:, totals[0] > 0]
        shape = len(n), check.as_count(n_draws, "n_draws")
        rng = np.random.default_rng(seed)
        events = rng.binomial(n.astype(int)[:, None], (sum_of_p / n)[:, None], shape)
        first_of_bin = np.unique(sum_of_b / n, return_index=True)[1]
        return np.add.reduceat(events, first_of_bin).T

    def noise_floor(
        self, *, quantile: float | None = None, n_draws: int = 1000, seed: int = 0
    ) -> float:
        """The ECE that a calibrated model would score, with these forecasts and bins.

        Outcomes are drawn ``n_draws`` times from the forecasts themselves. The result is the
        mean of their ECEs, or the given ``quantile``. A calibrated model lands above the mean
        nearly half of the time, so use ``quantile=0.95`` or :meth:`p_value` to raise an alarm.

        Examples
        --------
        >>> round(CalibrationDiagnostics([0, 1] * 50, [0.5] * 100).noise_floor(), 2)
        0.04
        """
        eces = self._ece(self._calibrated_events(n_draws, seed))
        if quantile is None:
            return float(eces.mean())
        return float(np.quantile(eces, check.as_fraction(quantile, "quantile")))

    def p_value(self, *, n_draws: int = 1000, seed: int = 0) -> float:
        """The chance that a calibrated model scores an ECE at least this large.

        It assumes independent rows that were not used to fit the forecasts, and it is never
        smaller than ``1 / (n_draws + 1)``.
        """
        eces = self._ece(self._calibrated_events(n_draws, seed))
        return float((1 + np.sum(eces >= self.ece - 1e-12)) / (1 + n_draws))

    def consistency_band(self, level: float = 0.9, *, n_draws: int = 1000, seed: int = 0) -> Floats:
        """For each bin, the range in which a calibrated model's event rate usually falls.

        The band is for one bin at a time: at a ``level`` of 0.9, up to one bin in ten falls
        outside by chance.

        Returns
        -------
        array of shape (n_bins, 2)
            Lower and upper ends, NaN for an empty bin.
        """
        tail = (1 - check.as_fraction(level, "level")) / 2
        filled, band = self.bin_counts > 0, np.full((self.n_bins, 2), np.nan)
        rates = self._calibrated_events(n_draws, seed) / self.bin_counts[filled]
        band[filled] = np.quantile(rates, [tail, 1 - tail], axis=0, method="nearest").T
        return band

    def summary(self) -> dict[str, float]:
        """ECE and MCE, with the counts and the overall means behind them."""
        event_rate = float(self._happened.mean())
        return {
            "ece": self.ece,
            "mce": self.mce,
            "n_samples": len(self.y_prob),
            "n_bins_nonempty": int(np.count_nonzero(self.bin_counts)),
            "mean_predicted": float(self.y_prob.mean()),
            "mean_observed": event_rate,
            "prevalence": event_rate,
        }

    def plot(
        self, ax: "Axes | None" = None, label: str = "Model", *, color: str | None = None
    ) -> "Axes":
        """Draw the reliability diagram, with each bin's count and 90% consistency band."""
        from uq_lib.plotting.calibration import reliability_diagram

        return reliability_diagram(self, ax, label=label, color=color)

    def __repr__(self) -> str:
        return (
            f"CalibrationDiagnostics(n={len(self.y_prob)}, n_bins={self.n_bins}, "
            f"strategy={self.strategy!r}, ece={self.ece:.4f}, mce={self.mce:.4f})"
        )


def top_label(y_true: ArrayLike, y_prob: ArrayLike) -> tuple[Ints, Floats]:
    """Turn class probabilities into a yes-or-no forecast: is the likeliest class right?

    Returns
    -------
    correct : array of shape (n,)
        1 where it is right. Of tied classes, the first is taken.
    confidence : array of shape (n,)
        Its probability.

    Examples
    --------
    >>> top_label([2, 1], [[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]])
    (array([1, 0]), array([0.7, 0.5]))
    """
    y, probs = check.as_class_forecast(y_true, y_prob)
    return (probs.argmax(axis=1) == y).astype(int), to_double(probs.max(axis=1))


def top_label_ece(
    y_true: ArrayLike, y_prob: ArrayLike, *, n_bins: int = 15, strategy: str = "uniform"
) -> float:
    """The ECE of the confidence in the likeliest class.

    Even with two classes, this differs from the ECE of the probability of class 1.

    Examples
    --------
    >>> round(top_label_ece([1, 1], [0.2, 0.8], n_bins=10), 2)
    0.3
    """
    return CalibrationDiagnostics(*top_label(y_true, y_prob), n_bins, strategy).ece


def classwise_ece(
    y_true: ArrayLike, y_prob: ArrayLike, *, n_bins: int = 15, strategy: str = "uniform"
) -> float:
    """The mean over classes k of the ECE of the forecast "the class is k".

    Examples
    --------
    >>> round(classwise_ece([0, 0], [[0.6, 0.3, 0.1], [0.6, 0.3, 0.1]]), 4)
    0.2667
    """
    y, probs = check.as_class_forecast(y_true, y_prob)
    eces = [CalibrationDiagnostics(y == k, p, n_bins, strategy).ece for k, p in enumerate(probs.T)]
    return float(np.mean(eces))
