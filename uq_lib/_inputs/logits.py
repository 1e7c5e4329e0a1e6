"""Logits: the log-odds of one event, or a logit for each class."""

import math
from typing import Any

import numpy as np

from uq_lib._inputs.arrays import (
    Floats,
    Ints,
    as_floats,
    as_numbers,
    first_of,
    one_column,
    require_finite,
    same_length,
)
from uq_lib._inputs.labels import Classes, as_labels, require_classes
from uq_lib._inputs.messages import warn
from uq_lib._inputs.rounding import to_double


def as_logit_array(value: Any, name: str, *, has_classes: bool = True) -> Floats:
    """Logits of any shape, with the classes along the last axis, or else log-odds.

    A logit of -inf is a class of probability 0. Log-odds may be infinite either way.
    """
    z = as_floats(as_numbers(value, name))
    low, high = require_finite(z, name, allow_infinite=True)
    if has_classes and (math.isinf(low) or math.isinf(high)):
        top = z.max(axis=-1)
        if np.isinf(top).any():
            raise ValueError(
                f"{name} needs a finite largest logit in every row, but that is "
                f"{first_of(top, np.isinf(top))}. Use -inf only to rule out some of the classes."
            )
    if has_classes and low >= 0 and high <= 1 and np.allclose(z.sum(axis=-1), 1, atol=0.02):
        warn(f"Each row of {name} sums to 1, as probabilities do. Pass their np.log as logits.")
    return z


def as_logits(value: Any, name: str, classes: Classes = None) -> Floats:
    """Log-odds as float64 of shape (n,), or one logit per class, shape (n, K)."""
    array = as_numbers(value, name)
    if array.ndim > 2:
        raise ValueError(
            f"{name} must have shape (n,) or (n, K), but has shape {array.shape}. Move the class "
            "axis last and give each pixel or token a row: np.moveaxis(z, axis, -1).reshape(-1, K)."
        )
    require_classes(value, name, classes)
    if array.ndim == 2 and array.shape[1] > 1:
        return as_logit_array(array, name)
    return to_double(as_logit_array(one_column(array, name), name, has_classes=False))


def as_labelled_logits(
    logits: Any, labels: Any, classes: Classes = None, names: tuple[str, str] = ("logits", "labels")
) -> tuple[Floats, Ints]:
    """The result of ``as_logits``, and as many class indices."""
    z = as_logits(logits, names[0], classes)
    y = as_labels(labels, names[1], 2 if z.ndim == 1 else z.shape[1], classes)
    same_length(**dict(zip(names, (z, y), strict=True)))
    if z.ndim == 1 and len(z) >= 30 and z[:30].min() >= 0 and 0 <= z.min() < z.max() <= 1:
        warn(
            f"All of {names[0]} lie between 0 and 1, as probabilities do. If they are, pass "
            "scipy.special.logit of them."
        )
    return z, y


def require_possible(z: Floats, y: Ints) -> None:
    """Refuse to fit a map to logits that give the true class a probability of 0."""
    true = np.where(y == 1, z, -z) if z.ndim == 1 else z[np.arange(len(y)), y]
    if (impossible := true == -np.inf).any():
        raise ValueError(
            f"The logits give the true class a probability of 0 in {impossible.sum()} row(s) "
            f"(first: class {first_of(y, impossible)}), and no scaling can raise that. Check the "
            "labels, or clip the probabilities away from 0 and 1 before taking logarithms."
        )


def log_odds(z: Floats, name: str) -> Floats:
    """The log-odds of class 1 as float64, shape (n,), from the result of ``as_logits``."""
    if z.ndim == 2 and z.shape[1] > 2:
        raise ValueError(
            f"{name} has {z.shape[1]} columns, but this method is for two classes. "
            "Use TemperatureScaler, or pass one class's log-odds against the rest."
        )
    with np.errstate(over="ignore"):
        return z if z.ndim == 1 else z[:, 1].astype(np.float64) - z[:, 0]


def as_log_odds(value: Any, name: str, classes: Classes = None) -> Floats:
    """The log-odds of class 1, from one column or from two logits."""
    return log_odds(as_logits(value, name, classes), name)


def class_logits(z: Floats) -> Floats:
    """A logit for each class, from the result of ``as_logits``."""
    return z if z.ndim == 2 else np.vstack([np.minimum(-z, 0), np.minimum(z, 0)]).T
