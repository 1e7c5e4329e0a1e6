"""Warnings, and lists of names for them and for errors."""

import inspect
import warnings
from collections.abc import Sequence

NAMES_SHOWN = 5


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Issue a warning that points at the caller's own line of code."""
    frame, depth = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("uq_lib."):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, category, stacklevel=depth)


def listing(names: Sequence[str]) -> str:
    """The first few names as a phrase, with a count of the rest."""
    shown = list(names[:NAMES_SHOWN])
    if len(names) > NAMES_SHOWN:
        shown.append(f"{len(names) - NAMES_SHOWN:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
