"""Probabilities: of one event, or of each class."""

from typing import Any

import numpy as np

from uq_lib._inputs.arrays import (
    Floats,
    Ints,
    as_floats,
    as_numbers,
    first_of,
    n_columns,
    one_column,
    require_finite,
    same_length,
)
from uq_lib._inputs.labels import Classes, as_labels, require_classes
from uq_lib._inputs.rounding import sum_tolerance, to_double

ROW_SUM_TOLERANCE = 5e-3  # half-precision softmax outputs miss 1 by up to 0.004
OVERSHOOT = 1e-6  # how far rounding may take a probability below 0 or above 1
LOGITS_ADVICE = "If these are logits, apply a sigmoid or softmax first."
RANGE_ADVICE = (
    "Apply a sigmoid or softmax to logits, and np.exp to log-probabilities. Divide percentages by "
    "100. Class labels and a regressor's output are not probabilities: check the arguments' order."
)


def as_fractions(value: Any, name: str, *, advice: str = RANGE_ADVICE) -> Floats:
    """Floats of any shape, each between 0 and 1."""
    array = as_floats(as_numbers(value, name))
    low, high = require_finite(array, name, allow_infinite=True)
    if low < -OVERSHOOT or high > 1 + OVERSHOOT:
        found = first_of(array, (array < -OVERSHOOT) | (array > 1 + OVERSHOOT))
        raise ValueError(f"{name} must lie between 0 and 1, but holds {found}. {advice}")
    return array if low >= 0 and high <= 1 else np.asarray(array.clip(0, 1))


def require_rows_sum_to_one(probs: Floats, name: str, *, advice: str = LOGITS_ADVICE) -> None:
    """Refuse class probabilities that do not add up along the last axis, but for rounding."""
    totals = probs @ np.ones(probs.shape[-1], dtype=probs.dtype)
    wrong = np.abs(totals - 1) > ROW_SUM_TOLERANCE
    if wrong.any():
        wrong[wrong] = np.abs(totals[wrong] - 1) > sum_tolerance(probs[wrong])
    if wrong.any():
        raise ValueError(
            f"The class probabilities in {name} must sum to 1, but sum to "
            f"{first_of(totals, wrong)}. Pass a column for every class, and one row for each case. "
            + advice
        )


def as_class_probabilities(value: Any, name: str, classes: Classes = None) -> Floats:
    """Class probabilities, shape (n, K). A single column p becomes the two columns (1 - p, p)."""
    array = as_fractions(value, name)
    require_classes(value, name, classes)
    if array.ndim == 2 and array.shape[1] > 1:
        require_rows_sum_to_one(array, name)
        return array
    p = to_double(one_column(array, name))
    return np.column_stack([1 - p, p])


def as_probabilities(value: Any, name: str) -> Floats:
    """The probability of class 1 as float64, shape (n,), from one column or from two."""
    array = as_fractions(value, name)
    if array.ndim == 2 and array.shape[1] == 2:
        require_rows_sum_to_one(array, name)
        array = array[:, 1]
    elif array.ndim == 2 and array.shape[1] > 2:
        raise ValueError(
            f"{name} has {array.shape[1]} columns, but a yes-or-no forecast is needed here. "
            "Pass one class's column, or use uq_lib.calibration.top_label."
        )
    return to_double(one_column(array, name))


def require_columns(
    value: Any, name: str, fitted_on: int | None, *, probabilities: bool = False
) -> None:
    """Refuse forecasts of other classes than were fitted, and one row that looks like a column."""
    if fitted_on is None or (found := n_columns(value)) == fitted_on:
        return
    array = as_numbers(value, name)
    could_be_a_row = array.shape == (2,) and (not probabilities or abs(array.sum() - 1) < 0.011)
    if max(found, fitted_on) > 2 or could_be_a_row:
        shape = "(n,)" if fitted_on == 1 else f"(n, {fitted_on})"
        raise ValueError(
            f"{name} has shape {array.shape}, but the held-out rows had shape {shape}. "
            f"Pass the same columns, as shape {shape}, even for a single row."
        )


def as_binary_forecast(y_true: Any, y_prob: Any, classes: Classes = None) -> tuple[Ints, Floats]:
    """Outcomes of 0 or 1, and as many probabilities of a 1."""
    y, p = as_labels(y_true, "y_true", 2, classes), as_probabilities(y_prob, "y_prob")
    require_classes(y_prob, "y_prob", classes)
    same_length(y_true=y, y_prob=p)
    return y, p


def as_class_forecast(
    y_true: Any, y_prob: Any, classes: Classes = None, names: tuple[str, str] = ("y_true", "y_prob")
) -> tuple[Ints, Floats]:
    """Class indices, and as many rows of class probabilities."""
    probs = as_class_probabilities(y_prob, names[1], classes)
    y = as_labels(y_true, names[0], probs.shape[1], classes)
    same_length(**{names[0]: y, names[1]: probs})
    return y, probs
