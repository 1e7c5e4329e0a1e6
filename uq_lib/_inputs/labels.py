"""Which column of the forecasts each label means: its number, or its place in ``classes``."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np

from uq_lib._inputs.arrays import Ints, as_numbers, first_of, n_columns, one_column, require_finite
from uq_lib._inputs.groups import as_groups
from uq_lib._inputs.messages import listing

Classes: TypeAlias = list[Hashable] | None
NAME_THE_COLUMNS = (
    "To keep your own labels, list them in classes=, in the order of the columns: for a single "
    "column, (negative, positive). A function with no classes= takes each label's place in that "
    "list, pd.Index(classes).get_indexer(labels)."
)


def as_classes(classes: Any) -> Classes:
    """The name of each column, if any were given."""
    if classes is None:
        return None
    if isinstance(classes, str | set | dict):
        raise ValueError("classes must be a list of names, in the order of the columns.")
    distinct, codes = as_groups(classes, "classes", "Give every column a name.")
    names = [distinct[code] for code in codes]
    if len(distinct) < max(2, len(names)):
        raise ValueError(
            f"classes needs two or more different names, but is {listing([*map(repr, names)])}."
        )
    return names


def headers_of(forecasts: Any) -> Classes:
    """The headers of a pandas table."""
    return list(forecasts.columns) if hasattr(forecasts, "columns") else None


def require_order(forecasts: Any, name: str, expected: Classes) -> None:
    """Refuse a table whose headers are the expected ones in another order."""
    headers = headers_of(forecasts)
    if headers and expected and headers != expected and set(headers) == set(expected):
        raise ValueError(
            f"The columns of {name} are {headers}, where {expected} is expected. "
            "Put them in the same order."
        )


def require_classes(forecasts: Any, name: str, classes: Classes) -> None:
    """Refuse forecasts that have other columns than ``classes``, or whose own headers disagree."""
    require_order(forecasts, name, classes or [*range(len(headers_of(forecasts) or []))])
    if classes is None:
        return
    if len(classes) != (found := max(2, n_columns(forecasts))):
        raise ValueError(
            f"classes needs {found} different names, one for each column of {name}, but is "
            f"{listing([*map(repr, classes)])}. A single column stands for (negative, positive). "
            f"Pass shape (n, {len(classes)}) even for a single row."
        )
    headers = headers_of(forecasts) or [getattr(forecasts, "name", None)]
    if headers == classes[:1] and isinstance(headers[0], str):
        raise ValueError(
            f"{name} is headed {headers[0]!r}, but a single column must be about the second of "
            f"the classes, {classes[1]!r}. Pass that column, or swap the classes."
        )


def as_labels(value: Any, name: str, n_classes: int = 2, classes: Classes = None) -> Ints:
    """Each label's column, shape (n,). Labels are the names in ``classes``, or else columns."""
    if classes is not None:
        return _places(value, name, classes)
    array = one_column(as_numbers(value, name, NAME_THE_COLUMNS), name)
    low, high = require_finite(array, name)
    fractional = array.dtype.kind == "f" and bool((array != np.floor(array)).any())
    if low < 0 or high >= n_classes or fractional:
        expected = "0 or 1" if n_classes == 2 else f"class indices from 0 to {n_classes - 1}"
        found = first_of(array, ~np.isin(array, np.arange(n_classes)))
        raise ValueError(
            f"{name} must be {expected}, but holds {found}. Check that the arguments are in the "
            f"right order. {'' if fractional else NAME_THE_COLUMNS}".strip()
        )
    return array.astype(np.intp, copy=False)


def _places(labels: Any, name: str, classes: list[Hashable]) -> Ints:
    found, codes = as_groups(labels, name, "Drop those rows from every argument.")
    column = {label: k for k, label in enumerate(classes)}
    if strangers := [repr(label) for label in found if label not in column]:
        raise ValueError(
            f"{name} holds {listing(strangers)}, but the classes are "
            f"{listing([*map(repr, classes)])}. Spell them alike, and give each class a column."
        )
    return np.array([column[label] for label in found])[codes]
