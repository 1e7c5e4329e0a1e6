"""Draw the charts of a report."""

import itertools
import warnings

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from uq_lib.auditing.page.charts import IntervalChart, LineChart
from uq_lib.plotting import _render
from uq_lib.plotting.figures import legend_below
from uq_lib.plotting.style import BLUE, COLORS, GREY, INK, RED, STYLE, plain

WIDTH = 4.2  # inches: still legible when shrunk to a phone
LINE_LENGTH = 22


def _short(name: str) -> str:
    """A label of at most two lines, each cut in the middle if it is long."""
    lines = [" ".join(line.split()) for line in name.split("\n", 1)]
    cut = [line if len(line) <= LINE_LENGTH else f"{line[:11]}…{line[-10:]}" for line in lines]
    return plain("\n".join(cut))


def _intervals(ax: Axes, chart: IntervalChart) -> None:
    position = np.arange(len(chart.names))
    if chart.tolerance is not None:
        left = chart.centre - chart.tolerance
        ax.barh(position, 2 * chart.tolerance, 1, left, color=GREY, alpha=0.25, label="Tolerance")
    ax.use_sticky_edges = False
    for rows, color, marker, label in [
        (chart.flagged, RED, "s", chart.legend[0]),
        (~chart.flagged, BLUE, "o", chart.legend[1]),
    ]:
        if rows.any():
            ax.hlines(position[rows], chart.low[rows], chart.high[rows], color=color)
            ax.plot(chart.value[rows], position[rows], marker, color=color, label=plain(label))
    ax.axvline(chart.centre, color=INK, linewidth=1)
    ax.set_yticks(position, [_short(name) for name in chart.names])
    ax.set_ylim(len(position) - 0.5, -0.5)
    ax.locator_params(axis="x", nbins=5)


def _lines(ax: Axes, chart: LineChart) -> None:
    colors = itertools.cycle(COLORS)
    for curve in chart.curves:
        x, y, label = curve.x, curve.y, plain(curve.label)
        match curve.style:
            case "dashed":
                ax.plot(x, y, "--", color=INK, linewidth=1, label=label)
            case "shade":
                ax.stairs(y, x, fill=True, color=GREY, alpha=0.3, label=label)
            case "bars":
                ax.stairs(y, x, fill=True, color=BLUE, alpha=0.6, label=label)
            case "band":
                low = 0 if curve.low is None else curve.low
                ax.vlines(x, low, y, color=BLUE, alpha=0.3, linewidth=6, label=label)
            case _:
                shape = "o-" if curve.style == "points" else "-"
                ax.plot(x, y, shape, color=next(colors), label=label)
    ax.set_ylabel(plain(chart.ylabel))
    for axis in chart.percent:
        getattr(ax, f"{axis}axis").set_major_formatter(PercentFormatter(1))


def chart_html(chart: IntervalChart | LineChart, salt: str) -> str:
    """A chart as inline SVG, the same whatever matplotlib style is in use."""
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # a browser sets the text
        figure = Figure(figsize=(WIDTH, 2.9), layout="constrained")
        ax = figure.add_subplot()
        if isinstance(chart, IntervalChart):
            row = 0.36 if any("\n" in name for name in chart.names) else 0.22
            figure.set_figheight(0.7 + 0.15 * chart.xlabel.count("\n") + row * len(chart.names))
            _intervals(ax, chart)
        else:
            _lines(ax, chart)
        ax.set_xlabel(plain(chart.xlabel))
        legend_below(ax)
        return _render.to_html(_render.side_by_side([_render.inline_svg(figure, salt)], chart.alt))
