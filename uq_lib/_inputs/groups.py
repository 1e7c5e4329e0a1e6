"""Each row's group, which may be named by text, a number or a date."""

import contextlib
import datetime
import re
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np

from uq_lib._inputs.arrays import Ints, from_tensor, one_column
from uq_lib._inputs.rounding import to_double


def as_groups(
    value: Any,
    name: str,
    if_missing: str = "Give those rows a group of their own, as in "
    "groups.astype(object).fillna('missing').",
) -> tuple[list[Hashable], Ints]:
    """The distinct names in sorted order, and each row's position in that list."""
    import pandas as pd

    value = from_tensor(value)
    array = np.asarray(value, dtype=None if hasattr(value, "dtype") else object)
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass one name per row.")
    array = one_column(array, name)
    try:
        codes, distinct = pd.factorize(to_double(array) if array.dtype == np.float32 else array)
    except TypeError as error:
        raise ValueError(f"{name} must hold one name or number per row: {error}") from error
    if codes.min() < 0:
        raise ValueError(f"{name} has missing values. {if_missing}")
    names = [_plain(group) for group in distinct]
    try:
        order = sorted(range(len(names)), key=lambda i: names[i])
    except TypeError:  # a mixture of text and numbers
        order = sorted(range(len(names)), key=lambda i: str(names[i]))
    return [names[i] for i in order], np.argsort(order)[codes]


def _plain(group: Any) -> Any:
    """A NumPy scalar as Python's own. In nanoseconds, item() would give a bare integer."""
    if isinstance(group, np.datetime64):
        return str(group)
    if isinstance(group, np.timedelta64):
        return group.astype("m8[us]").item()
    return group.item() if isinstance(group, np.generic) else group


def _moment(group: Hashable) -> Hashable:
    """One form for a date, whatever type and time unit it came in. Other names stay."""
    written = group.isoformat() if isinstance(group, datetime.date) else group
    if isinstance(written, str) and re.fullmatch(r"\d{4}-\d\d(-\d\d(T[\d:.]+)?)?", written):
        with contextlib.suppress(ValueError):  # the season 2019-20 is no date
            return np.datetime64(written, "us")
    return group


def find_groups(names: list[Hashable], known: Collection[Hashable]) -> list[int]:
    """The position of each name among the known groups, or -1."""
    position = {name: index for index, name in enumerate(known)}
    if not all(name in position for name in names):
        position = {_moment(name): index for name, index in position.items()} | position
    return [position.get(name if name in position else _moment(name), -1) for name in names]
