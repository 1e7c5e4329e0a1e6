"""A report's figures, as data. ``drawing`` draws them, and only when a page is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from uq_lib._inputs import Bools, Floats


@dataclass(frozen=True)
class IntervalChart:
    """A row for each name: a value with its interval, over a band of ``centre ± tolerance``."""

    names: Sequence[str]
    value: Floats
    low: Floats
    high: Floats
    flagged: Bools
    xlabel: str
    alt: str
    tolerance: Floats | None = None
    centre: float = 0
    legend: tuple[str, str] = ("Alarm", "No alarm")


@dataclass(frozen=True)
class Curve:
    """One series. A "band" runs from ``low`` up to ``y``. "shade" and "bars" take edges as x."""

    label: str
    x: Floats
    y: Floats
    style: Literal["line", "points", "dashed", "shade", "bars", "band"] = "line"
    low: Floats | None = None


@dataclass(frozen=True)
class LineChart:
    """Curves on one pair of axes. ``percent`` names the axes that show shares: "x", "y" or both."""

    curves: Sequence[Curve]
    xlabel: str
    ylabel: str
    alt: str
    percent: str = ""
