"""Single numbers and named choices, and attributes that must be set."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from uq_lib._inputs.arrays import from_tensor
from uq_lib._inputs.rounding import to_double

Value = TypeVar("Value")


def as_number(value: Any, name: str, *, positive: bool = False) -> float:
    """One finite number."""
    value = from_tensor(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, but is {value!r}.")
    if positive and value <= 0:
        raise ValueError(f"{name} must be above zero, but is {value}.")
    return float(to_double(np.asarray(value)))


def as_fraction(value: Any, name: str, *, closed: bool = False) -> float:
    """One number between 0 and 1, the ends included only if ``closed``."""
    number = as_number(value, name)
    if not (0 <= number <= 1 if closed else 0 < number < 1):
        strictly = "" if closed else "strictly "
        raise ValueError(
            f"{name} must lie {strictly}between 0 and 1, but is {value}. Write 10% as 0.1."
        )
    return number


def as_alpha(alpha: float) -> float:
    """Check a miscoverage level. A float32 0.1 is read as 0.1, not as 0.10000000149."""
    number = as_fraction(alpha, "alpha")
    return float(str(alpha)) if isinstance(alpha, np.floating) else number


def as_count(value: Any, name: str, *, minimum: int = 1) -> int:
    """One whole number, at least ``minimum``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, but is {value!r}.")
    return int(value)


def one_of(value: Any, name: str, choices: Collection[str]) -> str:
    """One of a few named options."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def fitted(value: Value | None, method: str = "fit") -> Value:
    """Something that ``method`` should have set by now."""
    if value is None:
        raise RuntimeError(f"Nothing has been learned yet: call {method}() on held-out rows first.")
    return value


class SetOnce(Generic[Value]):
    """An attribute from which others were computed, so that changing it would only mislead."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, instance: object, value: Value) -> None:
        if self.name in vars(instance):
            kind = type(instance).__name__
            raise AttributeError(f"{self.name} cannot be changed. Make a new {kind} with it.")
        vars(instance)[self.name] = value

    if TYPE_CHECKING:  # with no __get__, Python reads the instance's own dictionary

        def __get__(self, instance: object, owner: type) -> Value: ...
