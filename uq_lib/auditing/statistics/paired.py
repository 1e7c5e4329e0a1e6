"""An interval for the mean of a gain that each row gives one model over another."""

import numpy as np
import scipy

from uq_lib._inputs import Floats


def _upper_end(gains: Floats, largest: float, tail: float) -> float:
    values = np.append(gains, largest)
    n, deviations = len(values), values - values.mean()
    if np.ptp(values) == 0:
        return largest
    sd = deviations.std()
    skew = np.mean((deviations / sd) ** 3) * 2 * np.sqrt(n + 1) / (n + 2)
    end = scipy.stats.pearson3.ppf(1 - tail, skew, values.mean(), sd / np.sqrt(n + 1))
    return float(min(end, largest))


def mean_interval(gains: Floats, possible: Floats, error: float) -> tuple[float, float]:
    """An interval for the mean gain that allows for outcomes too rare to have been seen.

    Each end is a quantile of the Bayesian bootstrap, found from its first three moments, after one
    row is added with the most extreme ``possible`` gain on that side. For gains of two values
    this approximates the Clopper–Pearson interval, and with many rows the t interval.
    """
    low = -_upper_end(-gains, -possible.min(), error / 2)
    return low, _upper_end(gains, possible.max(), error / 2)
