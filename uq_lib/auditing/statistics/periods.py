"""Recognise groups that are periods of time, to keep them in order."""

import re
from collections.abc import Hashable
from datetime import datetime
from typing import Any

import numpy as np

from uq_lib._inputs import Ints

# Matched against a name's numbers and the first three letters of its words. Only the order is
# used, so a quarter may be read as a month, and a week as a day.
FORMATS = (
    *("%Y", "%Y%m", "%Y %m", "%m %Y", "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"),
    *("%b", "%b %Y", "%b %y", "%Y %b", "%d %b %Y", "%b %d %Y"),
    *("q %m", "q %m %Y", "%Y q %m", "w %j", "%Y w %j", "wee %j", "mon %j", "day %j"),
)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def _sort_keys(names: list[Hashable]) -> list[Any] | None:
    texts = [str(name).lower() for name in names]
    if all(re.match(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return texts
    texts = [" ".join(map("".join, re.findall(r"([a-z]{1,3})[a-z]*|(\d+)", t))) for t in texts]
    if set(texts) <= set(WEEKDAYS):
        return [WEEKDAYS.index(text) for text in texts]
    for form in FORMATS:
        try:
            dates = [datetime.strptime(text, form) for text in texts]
        except ValueError:
            continue
        if all(1900 <= date.year <= 2100 for date in dates):
            return dates
    return None


def period_ranks(groups: Any, names: list[Hashable], codes: Ints) -> Ints | None:
    """Each group's place in time, or in an ordered pandas category. None for other groups."""
    if getattr(getattr(groups, "dtype", None), "ordered", False):
        ranks = np.zeros(len(names), dtype=np.intp)
        ranks[codes] = getattr(groups, "cat", groups).codes
        return ranks
    keys = _sort_keys(names)
    return None if keys is None else np.unique(keys, return_inverse=True)[1]
