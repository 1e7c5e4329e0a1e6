"""Sort forecasts into bins. A bin holds its left edge, and the last one holds 1 as well."""

import numpy as np

from uq_lib._inputs import Floats, Ints
from uq_lib._inputs.rounding import TIE


def bin_edges(p: Floats, n_bins: int, strategy: str) -> Floats:
    """Edges from 0 to 1, for bins of equal width ("uniform") or equal counts ("quantile")."""
    edges = np.arange(n_bins + 1) / n_bins
    if strategy == "uniform":
        return edges
    p, rank = np.sort(p), edges[1:-1] * (len(p) - 1)
    cuts = np.quantile(p, edges[1:-1])
    # A cut that falls among tied forecasts leaves them all on the side where most of them lie,
    # or, if that is even, on the side of 0.5. Swapping the classes then mirrors the bins.
    first, last = np.searchsorted(p, cuts, "left"), np.searchsorted(p, cuts, "right") - 1
    below = (first < last) & ((first + last) / 2 + 1e-6 * np.sign(0.5 - cuts) < rank)
    edges[1:-1] = np.where(below, np.nextafter(cuts, np.inf), cuts)
    return np.maximum.accumulate(edges)


def bin_index(p: Floats, edges: Floats, strategy: str) -> Ints:
    """For each forecast, the b with ``edges[b] <= p < edges[b + 1]``."""
    if strategy == "quantile":
        return np.searchsorted(edges[1:-1], p, side="right")
    # A forecast within rounding of an edge, as 1 - 0.9 is of 0.1, counts as on it.
    n_bins = len(edges) - 1
    return np.minimum((p + TIE) * n_bins, n_bins - 1).astype(np.intp)
