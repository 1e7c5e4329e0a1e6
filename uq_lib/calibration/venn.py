"""Venn–Abers: two isotonic fits, whose gap shows how little the calibration rows settle.

By its definition, each test row needs two new fits. But adjacent violators may be pooled in any
order. So we pool the rows to the left of each place once, and those to its right once. A test row
then only has to absorb the neighbours that it violates.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib._inputs.rounding import through_single


def venn_abers(cal_scores: ArrayLike, cal_labels: ArrayLike, test_scores: ArrayLike) -> Floats:
    """The pair (p₀, p₁) of each test row, shape (m, 2) (Vovk and Petej, 2014).

    p₀ is the isotonic fit at the test row when it joins the calibration rows with label 0, and
    p₁ when it joins them with label 1. If the rows are exchangeable, the one that belongs to
    the true label is perfectly calibrated, on average over calibration sets of any size.
    The pair is not a confidence interval for the row's true probability. Where one number is
    needed, ``p1 / (1 - p0 + p1)`` is the usual choice. It is never 0 or 1, and has no guarantee.

    Parameters
    ----------
    cal_scores, cal_labels : arrays of shape (n,)
        Held-out rows: probabilities, logits or any other ranking, and labels of 0 or 1.
    test_scores : array of shape (m,)
        Scores of the same kind.

    Examples
    --------
    >>> venn_abers([1, 2, 3, 4], [0, 1, 0, 1], [2.5, 5]).round(3)
    array([[0.333, 0.667],
           [0.5  , 1.   ]])
    """
    s = check.as_vector(cal_scores, "cal_scores", allow_infinite=True)
    test = check.as_vector(test_scores, "test_scores", allow_infinite=True)
    y = check.as_labels(cal_labels, "cal_labels")
    check.same_length(cal_scores=s, cal_labels=y)
    if check.spacing([cal_scores, test_scores]):  # a tie must stay one in either precision
        s, test = through_single(s), through_single(test)
    return _pairs(s, y, test)


class Run(NamedTuple):
    """Rows that share one fitted value, and the next such run further from the test row."""

    ones: int
    size: int
    beyond: "Run | None"


def _pairs(s: Floats, y: Ints, test: Floats) -> Floats:
    distinct, position, counts = np.unique(s, return_inverse=True, return_counts=True)
    groups = list(zip(np.bincount(position, y).astype(int).tolist(), counts.tolist(), strict=True))
    below, above = _pooled(groups, 1), _pooled(reversed(groups), -1)[::-1]
    # Place 2i is just below the i-th distinct score, and place 2i + 1 is a tie with it.
    place = np.searchsorted(distinct, test, "left") + np.searchsorted(distinct, test, "right")
    places, row_to_place = np.unique(place, return_inverse=True)
    found = []
    for i, tied in (divmod(each, 2) for each in places.tolist()):
        ones, size = groups[i] if tied else (0, 0)
        found.append([_absorb(ones + k, size + 1, below[i], above[i + tied]) for k in (0, 1)])
    return np.array(found)[row_to_place]


def _pooled(groups: Iterable[tuple[int, int]], sign: int) -> list[Run | None]:
    """The last run of the monotone fit to the first i groups, for each i. It rises by ``sign``."""
    last: list[Run | None] = [None]
    for ones, size in groups:
        run = last[-1]
        while run and sign * (run.ones * size - ones * run.size) >= 0:
            ones, size, run = ones + run.ones, size + run.size, run.beyond
        last.append(Run(ones, size, run))
    return last


def _absorb(ones: int, size: int, left: Run | None, right: Run | None) -> float:
    """The rate of a run, after it absorbs higher runs on its left and lower on its right."""
    while True:
        if left and left.ones * size > ones * left.size:
            ones, size, left = ones + left.ones, size + left.size, left.beyond
        elif right and right.ones * size < ones * right.size:
            ones, size, right = ones + right.ones, size + right.size, right.beyond
        else:
            return ones / size
