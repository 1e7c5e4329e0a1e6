"""Keep rounding from deciding a comparison.

Trees and rounded files give many rows the very same number. If its last digit puts it on the
wrong side of a threshold, all of those rows move at once.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

SINGLE = 2.0**-23  # the relative spacing of float32 numbers, 1.2e-7
SPACINGS = {"float32": SINGLE, "float16": 2.0**-10, "bfloat16": 2.0**-7}
TIE = SINGLE / 2  # the most that float32 moves a probability: any closer to a cut is on it


def to_double(array: NDArray[Any]) -> NDArray[np.float64]:
    """As float64. A float32 0.7 is read as the 0.7 that was meant, not as 0.699999988."""
    double = array.astype(np.float64, copy=False)
    if array.dtype != np.float32:
        return double
    with np.errstate(all="ignore"):  # 0 and infinity give NaN, and so stay as they are
        scale = 10 ** (5 - np.floor(np.log10(np.abs(double))))
        six_digits = np.rint(double * scale) / scale
        return np.where(six_digits.astype(np.float32) == array, six_digits, double)


def through_single(values: ArrayLike) -> NDArray[np.float64]:
    """What these numbers become when they are stored as float32."""
    with np.errstate(over="ignore"):
        return to_double(np.asarray(values, dtype=np.float32))


def at_most(values: NDArray[Any], limit: ArrayLike) -> NDArray[np.bool_]:
    """``values <= limit``, where two numbers are equal if one is the other stored as float32."""
    values, limit = np.broadcast_arrays(values, limit)
    result = np.asarray(values <= limit)
    near = ~result & np.isclose(values, limit, rtol=SINGLE, atol=0)
    a, b = values[near], limit[near]
    result[near] = (a == through_single(b)) | (through_single(a) == b)
    return result


def tie_allowance(cuts: NDArray[Any]) -> NDArray[np.float64]:
    """How near a probability must be to each cut to count as on it. Less near 0 and 1."""
    return TIE * np.minimum(1, 1000 * np.minimum(cuts, 1 - cuts))


def sum_tolerance(rows: NDArray[Any]) -> NDArray[np.float64]:
    """How far from 1 each row of probabilities may sum, given the digits that it was stored to."""
    tolerance = np.zeros(len(rows))
    for step in (1e-4, 1e-3, 1e-2):  # each class can be off by half a step
        rounded = (np.abs(rows / step - np.rint(rows / step)) < 1e-3).all(axis=1)
        tolerance[rounded] = min(rows.shape[1] * step / 2, 0.25) + 1e-6
    low_bits = rows.astype(np.float32).view(np.uint32) & 0x1FFF
    half_precision = ~low_bits.any(axis=1)
    return np.maximum(tolerance, 0.04 * half_precision)  # as exp of a bfloat16 logarithm can be
