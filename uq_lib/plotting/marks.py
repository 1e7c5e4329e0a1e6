"""What an explorer can draw. A mark holds data; its outline is all that a slider changes."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from uq_lib._inputs import Floats
from uq_lib.plotting.style import BLUE, INK

FAR = 3000.0  # points; anything further off the axes than this is drawn at this distance


def _columns(*values: ArrayLike) -> list[Floats]:
    arrays = [np.atleast_1d(np.asarray(value, dtype=float)) for value in values]
    shapes = [array.shape for array in arrays]
    if any(len(shape) > 1 for shape in shapes) or len(set(shapes) - {(1,)}) > 1:
        raise ValueError(f"A mark needs flat arrays of one length, but got shapes {shapes}.")
    return list(np.broadcast_arrays(*arrays))


def _on_page(ax: Axes, x: Floats, y: Floats) -> Floats:
    """Data coordinates as points on the page. Infinity lands far off the axes; NaN stays NaN."""
    xy = np.clip(np.column_stack([x, y]), -1e100, 1e100)
    scaled = np.nan_to_num(ax.transScale.transform(xy))
    points = (ax.transLimits + ax.transAxes).transform(scaled)
    points[np.isnan(xy).any(axis=1)] = np.nan
    return np.clip(points, -FAR, FAR)


def _unbroken_runs(points: Floats) -> list[Floats]:
    """Split rows of points wherever one holds a NaN."""
    missing = np.isnan(points).any(axis=1)
    pieces = np.split(points, np.flatnonzero(missing))
    return [run for piece in pieces if len(run := piece[~np.isnan(piece).any(axis=1)])]


@dataclass(eq=False)
class Mark(ABC):
    """The options that all marks share. They must not change as a slider moves."""

    _: KW_ONLY
    label: str | None = None
    color: str = BLUE
    opacity: float = 1.0

    @abstractmethod
    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        """The x and y values that automatic axis limits should take in."""

    @abstractmethod
    def _outline(self, ax: Axes) -> list[Floats]:
        """Runs of connected points, in page coordinates."""

    def _style(self) -> dict[str, Any]:
        return {"facecolor": self.color, "alpha": self.opacity, "linewidth": 0}

    def _legend_handle(self) -> Artist:
        return Patch(**self._style())


@dataclass(eq=False, kw_only=True)
class _Stroke(Mark):
    width: float = 1.8
    linestyle: str = "-"

    def _style(self) -> dict[str, Any]:
        line = {"linewidth": self.width, "linestyle": self.linestyle, "joinstyle": "round"}
        return {"edgecolor": self.color, "alpha": self.opacity, "fill": False, **line}

    def _legend_handle(self) -> Artist:
        style: dict[str, Any] = {"lw": self.width, "ls": self.linestyle, "alpha": self.opacity}
        return Line2D([], [], color=self.color, **style)


@dataclass(eq=False)
class Line(_Stroke):
    """A line through points, broken at each NaN.

    Like every mark, it takes the keywords ``label`` (for the legend), ``color`` and
    ``opacity``. Lines also take ``width`` and a matplotlib ``linestyle``.
    """

    x: ArrayLike
    y: ArrayLike

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, self.y

    def _outline(self, ax: Axes) -> list[Floats]:
        return _unbroken_runs(_on_page(ax, *_columns(self.x, self.y)))


@dataclass(eq=False, kw_only=True)
class _Rule(_Stroke):
    color: str = INK
    width: float = 1.1
    linestyle: str = "--"


@dataclass(eq=False)
class VLine(_Rule):
    """A vertical line across the panel at ``x``."""

    x: float

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, []

    def _outline(self, ax: Axes) -> list[Floats]:
        return Line(self.x, ax.get_ylim())._outline(ax)


@dataclass(eq=False)
class HLine(_Rule):
    """A horizontal line across the panel at ``y``."""

    y: float

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return [], self.y

    def _outline(self, ax: Axes) -> list[Floats]:
        return Line(ax.get_xlim(), self.y)._outline(ax)


@dataclass(eq=False)
class Points(Mark):
    """Dots, ``size`` points across. Their number may change from one state to the next."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    size: float = 5.5

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, self.y

    def _outline(self, ax: Axes) -> list[Floats]:
        # A dot is a very short stroke with round ends, which takes few bytes to describe.
        centers = _on_page(ax, *_columns(self.x, self.y))
        centers = centers[~np.isnan(centers).any(axis=1)]
        return list(centers[:, None, :] + np.array([[0, 0], [0.1, 0]]))

    def _style(self) -> dict[str, Any]:
        dot = {"linewidth": self.size, "capstyle": "round", "fill": False}
        return {"edgecolor": self.color, "alpha": self.opacity, **dot}

    def _legend_handle(self) -> Artist:
        return Line2D([], [], color=self.color, ls="", marker="o", ms=max(self.size, 4), mew=0)


@dataclass(eq=False)
class Band(Mark):
    """The area between two curves, broken at each NaN. An infinite side runs off the panel."""

    x: ArrayLike
    lower: ArrayLike
    upper: ArrayLike
    _: KW_ONLY
    opacity: float = 0.25

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, np.append(self.lower, self.upper)

    def _outline(self, ax: Axes) -> list[Floats]:
        x, lower, upper = _columns(self.x, self.lower, self.upper)
        sides = np.hstack([_on_page(ax, x, lower), _on_page(ax, x, upper)])
        return [np.vstack([run[:, :2], run[::-1, 2:]]) for run in _unbroken_runs(sides)]


@dataclass(eq=False)
class Bars(Mark):
    """Bars centred on ``x`` that reach from ``bottom`` to ``top``."""

    x: ArrayLike
    top: ArrayLike
    _: KW_ONLY
    width: ArrayLike = 0.8
    bottom: ArrayLike = 0.0
    opacity: float = 0.8

    def _corners(self) -> tuple[Floats, Floats]:
        x, top, width, bottom = _columns(self.x, self.top, self.width, self.bottom)
        left, right = x - width / 2, x + width / 2
        return np.c_[left, left, right, right].ravel(), np.c_[bottom, top, top, bottom].ravel()

    def _extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self._corners()

    def _outline(self, ax: Axes) -> list[Floats]:
        bars = _on_page(ax, *self._corners()).reshape(-1, 4, 2)
        return list(bars[np.abs(bars[:, 1, 1] - bars[:, 0, 1]) > 0])  # neither flat nor NaN


@dataclass(eq=False)
class Heatmap:
    """A map of ``values`` that fills its panel, with a colour bar from 0 to ``vmax``.

    Row 0 of ``values`` is at the bottom. The panel must give its ``xlim`` and ``ylim``. For a
    photograph, pass ``cmap="gray"`` and ``colorbar=False``.
    """

    values: ArrayLike
    _: KW_ONLY
    vmax: float
    label: str = ""
    cmap: str = "Purples"
    colorbar: bool = True
