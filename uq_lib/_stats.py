"""Small statistics that several methods share."""

from collections.abc import Hashable, Sized
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints


def clopper_pearson(
    events: ArrayLike, n: ArrayLike, miss: ArrayLike = 0.05
) -> tuple[Floats, Floats]:
    """The exact interval for an event rate. Each end is wrong with chance at most ``miss / 2``.

    It needs no large sample. If the rows' true probabilities differ, their total varies less
    than a binomial count does, and the interval errs on the wide side.
    """
    ones, tail = np.asarray(events), np.asarray(miss) / 2
    zeros = np.asarray(n) - ones
    low = np.where(ones > 0, scipy.special.betaincinv(ones, zeros + 1, tail), 0.0)
    high = np.where(zeros > 0, 1 - scipy.special.betaincinv(zeros, ones + 1, tail), 1.0)
    return low, high


def rows_by_code(codes: Ints, n_codes: int) -> list[Ints]:
    """The row numbers that hold code 0, those that hold code 1, and so on."""
    ends = np.cumsum(np.bincount(codes, minlength=n_codes))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def rows_by_group(groups: ArrayLike, **same_length: Sized) -> dict[Hashable, Ints]:
    """The row numbers of each group, in the order of the groups' names."""
    names, codes = check.as_groups(groups, "groups")
    check.same_length(**same_length, groups=codes)
    return dict(zip(names, rows_by_code(codes, len(names)), strict=True))


def top_log_odds(logits: Floats) -> Floats:
    """The log-odds of each row's likeliest class against the rest, from logits or from ln p."""
    others = logits.astype(np.float64)
    others[np.arange(len(logits)), logits.argmax(axis=1)] = -np.inf
    return logits.max(axis=1) - scipy.special.logsumexp(others, axis=1)


def widths(intervals: Floats) -> Floats:
    """The width of each row of (lower, upper), which is infinite if either end is."""
    lower, upper = intervals.T
    finite = np.isfinite(intervals).all(axis=1)
    return np.subtract(upper, lower, where=finite, out=np.full(len(lower), np.inf))


def mean_or_rows(by_row: Floats, average: bool) -> Any:
    """The mean score as a float, or else each row's score."""
    return float(by_row.mean()) if average else by_row
