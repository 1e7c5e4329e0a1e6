"""Notice rows that are copies of each other, which would make every test too sure of itself."""

import numpy as np

from uq_lib._inputs import Bools, Floats, Ints


def _run_starts(keys: list[Floats | Ints]) -> Ints:
    """Where each run of rows that agree in every key begins."""
    changes: Bools = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.append(True, changes))


def count_copies(
    forecast: list[Floats | Ints], rest: list[Floats | Ints], event: Ints, p: Floats
) -> float:
    """How many rows carry the evidence of one independent row: 1 unless rows look repeated.

    The rows are sorted by the ``forecast`` keys and then by the ``rest``. Tied forecasts alone
    are no sign, as every tree gives them. There are two signs: each distinct row occurs a
    multiple of some small number of times, or tied rows share their outcome far more often
    than rows with neighbouring forecasts do.
    """
    counts = np.diff(_run_starts(forecast + rest), append=len(p))
    multiple = int(np.gcd.reduce(counts))
    if len(counts) < 20 or multiple >= 10:  # tables of round counts are written by hand
        multiple = 1

    starts = _run_starts(forecast)
    size = np.diff(starts, append=len(p))
    mixed = np.add.reduceat(event, starts) % size > 0
    unlike_next = np.diff(event[starts], append=event[starts[-1]]) != 0
    n_unlike = np.count_nonzero(unlike_next & (size > 1))
    if n_unlike < 15 or np.count_nonzero(mixed) > n_unlike / 5:
        return multiple
    # A run of m copies adds m * m times a row's variance to a total, and m other rows add m times.
    variance = size * p[starts] * (1 - p[starts]) + 1e-12
    copies = np.where(mixed, 1, np.minimum(size, np.quantile(size[size > 1], 0.95)))
    return max(float(np.average(copies, weights=variance)), multiple)
