"""The audit's one test, and the budget of false alarms that all its uses share.

A *cell* is a set of rows picked without looking at the outcomes: a group, say, or a range of
forecasts. Its *gap* is its true event rate minus its mean forecast. Each cell gets an interval
for its gap, and the chances that the intervals miss add up to no more than the budget. For a
prediction interval, the event is that it holds the outcome, and the forecast is 1 - alpha.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib._inputs import Bools, Floats, Ints
from uq_lib._stats import clopper_pearson
from uq_lib.auditing.page import IntervalChart
from uq_lib.auditing.page.words import points

# Each kind of audit spends 5%. The other checks need no share: they raise an alarm only once one
# of these has found a fault.
FALSE_ALARMS = 0.05
BUDGET = {
    "groups": 0.02,
    # A classifier
    "ece": 0.005,
    "binary_splits": 0.01,
    "bands": 0.004,
    "extremes": 0.003,
    "classes": 0.005,
    "other_classes": 0.002,
    "guessing": 0.001,
    # A regressor
    "coverage": 0.01,
    "widths": 0.006,
    "levels": 0.004,
    "balance": 0.004,
    "distribution": 0.006,
}
LEVEL = 0.99  # of every other interval and bound
RARE = 0.1  # below this rate, the tolerance shrinks in proportion
ROUNDING = 1e-7  # forecasts this close are taken as tied, so that float32 agrees with float64


def mean_and_margin(values: Floats, copies: float, level: float = LEVEL) -> tuple[float, float]:
    """A mean, and the half-width of its interval by the normal approximation."""
    error = values.std(ddof=1) * np.sqrt(copies / len(values))
    return float(values.mean()), float(scipy.special.ndtri((1 + level) / 2) * error)


def share_out(budget: float, sizes: Ints | Floats) -> Floats:
    """Split a budget, half equally and half by size, so many small cells cannot mask a big one."""
    return budget * (1 / len(sizes) + sizes / sizes.sum()) / 2


def rarer(forecast: ArrayLike, observed: ArrayLike) -> Floats:
    """The rate of the rarer outcome, as forecast or as observed, whichever is higher."""
    p, rate = np.asarray(forecast), np.asarray(observed)
    return np.maximum(np.minimum(p, 1 - p), np.minimum(rate, 1 - rate))


def scaled_tolerance(tolerance: float, rate: ArrayLike) -> Floats:
    """The largest gap that does not matter. Two points is little at 50%, and a lot at 1%."""
    return tolerance * np.minimum(1, np.asarray(rate) / RARE)


@dataclass(frozen=True)
class Gaps:
    """For each cell, its gap's interval from ``low`` to ``high``, and the gap that would matter."""

    n: Ints
    forecast: Floats
    observed: Floats
    gap: Floats
    low: Floats
    high: Floats
    tolerance: Floats

    @classmethod
    def measure(
        cls,
        sums: ArrayLike,
        miss: ArrayLike,
        tolerance: float,
        base_rate: ArrayLike,
        copies: float,
        slack: ArrayLike = 0,
    ) -> "Gaps":
        """From each cell's rows, expected events and observed events.

        No tolerance shrinks further than that of ``base_rate`` does. Where rows are repeated,
        ``copies`` of them count as one. A fourth sum counts the events that are borderline, like
        an outcome on the end of its interval. Each may count either way, so the gap is the one
        nearest to zero that they allow. Rounding may have moved a mean forecast by ``slack``.
        """
        n, expected, events, *borderline = np.asarray(sums, dtype=float)
        forecast, observed = np.minimum(expected, n) / np.maximum(n, 1), events / np.maximum(n, 1)

        def gap_of(count: Floats) -> Floats:
            ends = clopper_pearson(count / copies, n / copies, miss)
            return np.array([count / np.maximum(n, 1), *ends]) - forecast

        gap = gap_of(events)
        if borderline:
            gap = np.clip(0, gap_of(events - borderline[0]), gap)
        allowed = scaled_tolerance(tolerance, np.maximum(rarer(forecast, observed), base_rate))
        low, high = gap[1] - np.asarray(slack), gap[2] + np.asarray(slack)
        return cls(n.astype(int), forecast, observed, gap[0], low, high, allowed)

    def __getitem__(self, index: Any) -> "Gaps":
        return Gaps(*(column[index] for column in vars(self).values()))

    @property
    def at_least(self) -> Floats:
        """The smallest size of gap that the interval allows."""
        return np.maximum(np.maximum(self.low, -self.high), 0)

    @property
    def at_most(self) -> Floats:
        """The largest size of gap that the interval allows."""
        return np.maximum(-self.low, self.high)

    @property
    def bounded(self) -> Bools:
        """Whether the whole interval is within the tolerance."""
        return self.at_most <= self.tolerance

    @property
    def severity(self) -> Ints:
        """0 if chance explains the gap; else 1 if it looks small, 2 if large, 3 if surely large."""
        large = np.add(abs(self.gap) > self.tolerance, self.at_least > self.tolerance, dtype=int)
        return (self.at_least > 0) * (1 + large)

    def status(self, bounded: Bools | bool) -> Any:
        """One status for the cells along the last axis.

        ``bounded`` says whether their average gap is known to be within the tolerance.
        """
        worst, bounded = self.severity.max(axis=-1), np.asarray(bounded)
        return np.select(
            [worst == 3, (worst == 1) & bounded, worst > 0, bounded],
            ["problem", "minor", "warning", "ok"],
            "unknown",
        )

    def deciding(self) -> Any:
        """The most severe cell along the last axis, then the one with most events unexplained."""
        return np.lexsort([-self.n * self.at_least, -self.severity])[..., 0]

    def columns(self) -> dict[str, Any]:
        """The cells as the columns of a table."""
        return dict(vars(self))

    def size(self, i: Any) -> str:
        """A sentence on a cell whose interval leaves out zero."""
        return (
            f"Allowing for chance, that gap is between {points(self.at_least[i])} and "
            f"{points(self.at_most[i])} percentage points, and the tolerance is "
            f"{points(self.tolerance[i])}."
        )

    def chart(self, names: Sequence[str], difference: str, alt: str) -> IntervalChart:
        """Each cell's interval against its tolerance, in percentage points."""
        return IntervalChart(
            names,
            100 * self.gap,
            100 * self.low,
            100 * self.high,
            self.at_least > 0,
            f"{difference}\n(percentage points)",
            alt,
            100 * self.tolerance,
            legend=("Real gap", "Could be chance"),
        )
