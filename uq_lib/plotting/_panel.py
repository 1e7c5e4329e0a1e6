"""Draw one panel of an explorer once, and describe each mark in every state as a short string."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any
from xml.etree.ElementTree import Element

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, NullFormatter
from matplotlib.transforms import Affine2D
from PIL import Image

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.plotting import _render
from uq_lib.plotting.figures import draw_legend
from uq_lib.plotting.marks import Heatmap, Mark
from uq_lib.plotting.style import plain

Marks = Sequence[Mark | Heatmap]
HEATMAP_SHADES = 48


@dataclass(frozen=True)
class Panel:
    """The fixed axes of one panel of an :class:`Explorer`.

    Parameters
    ----------
    xlabel, ylabel, title : str
        Plain text.
    xlim, ylim : (float, float), optional
        By default the limits take in every state of the sliders.
    xscale, yscale : {"linear", "log"}
    xticks, yticks : dict, optional
        Tick positions and their labels.
    """

    xlabel: str
    ylabel: str
    _: KW_ONLY
    title: str = ""
    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    xscale: str = "linear"
    yscale: str = "linear"
    xticks: dict[float, str] | None = None
    yticks: dict[float, str] | None = None


def _set_up_axes(ax: Axes, panel: Panel, marks: Sequence[Mark]) -> None:
    ax.set(xlabel=plain(panel.xlabel), ylabel=plain(panel.ylabel), title=plain(panel.title))
    ax.set(xscale=panel.xscale, yscale=panel.yscale)
    if marks and (panel.xlim is None or panel.ylim is None):
        extents = [mark._extent() for mark in marks]
        x, y = (np.concatenate([np.ravel(e[side]) for e in extents]) for side in (0, 1))
        ax.update_datalim(np.column_stack([x, np.ones(len(x))]), updatey=False)
        ax.update_datalim(np.column_stack([np.ones(len(y)), y]), updatex=False)
        ax.autoscale_view()
    for axis, ticks in ((ax.xaxis, panel.xticks), (ax.yaxis, panel.yticks)):
        if axis.get_scale() == "log":
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
            axis.set_minor_formatter(NullFormatter())
        if ticks is not None:
            axis.set_ticks(list(ticks), labels=[plain(label) for label in ticks.values()])
    ax.set(xlim=panel.xlim or ax.get_xlim(), ylim=panel.ylim or ax.get_ylim())


def _as_path(runs: list[Floats]) -> Path:
    return Path.make_compound_path(*map(Path, runs))


def _path_data(runs: list[Floats], page_height: float) -> str:
    """The ``d`` attribute of an SVG path, as steps from point to point, to a tenth of a point."""
    parts = []
    for run in runs:
        if len(run) > 128:
            run = np.asarray(Path(run).cleaned(simplify=True).vertices)[:-1]
        tenths = np.rint((run * [1, -1] + [0, page_height]) * 10).astype(int)
        steps = (np.diff(tenths, axis=0).ravel() / 10).tolist()
        start = f"M{tenths[0, 0] / 10:g} {tenths[0, 1] / 10:g}"
        parts.append(start + ("l" + " ".join(f"{step:g}" for step in steps) if steps else ""))
    return "".join(parts).replace(" -", "-").replace(" 0.", " .").replace("-0.", "-.")


def _image_data(heatmap: Heatmap) -> str:
    """The ``href`` of an SVG image: a tiny PNG, which the browser enlarges smoothly."""
    level = np.clip(check.as_array(heatmap.values, "values") / heatmap.vmax, 0, 1)
    image = Image.fromarray(np.rint(level[::-1] * (HEATMAP_SHADES - 1)).astype(np.uint8))
    shades = mpl.colormaps[heatmap.cmap](np.linspace(0, 1, HEATMAP_SHADES), bytes=True)
    image.putpalette(shades[:, :3].tobytes())
    return "data:image/png;base64," + _render.encode_png(image)


class DrawnPanel:
    """A panel's figure in its starting state, with axes that suit all ``states``."""

    def __init__(
        self, panel: Panel, start: Marks, states: Sequence[Marks], size: tuple[float, float]
    ) -> None:
        self.figure = Figure(figsize=size, dpi=_render.POINTS_PER_INCH, layout="constrained")
        self._ax, self._start = self.figure.add_subplot(), start
        _set_up_axes(self._ax, panel, [m for marks in states for m in marks if isinstance(m, Mark)])
        for index, mark in enumerate(start):
            if isinstance(mark, Heatmap):
                self._add_heatmap(mark, panel, gid=f"mark{index}")
        named = [mark for mark in start if isinstance(mark, Mark) and mark.label]
        handles = [mark._legend_handle() for mark in named]
        draw_legend(self.figure, handles, [plain(mark.label) for mark in named])
        # From here on the axes must not move, or the outlines would no longer fit them.
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        in_points = Affine2D().scale(1 / _render.POINTS_PER_INCH) + self.figure.dpi_scale_trans
        for index, mark in enumerate(start):
            if isinstance(mark, Mark):
                # A mark that starts empty still needs an element, for later states to fill.
                runs = mark._outline(self._ax) or [np.array([[0.0, 0.0], [1.0, 1.0]])]
                style: dict[str, Any] = {"gid": f"mark{index}", "snap": False, **mark._style()}
                self._ax.add_artist(PathPatch(_as_path(runs), transform=in_points, **style))

    def _add_heatmap(self, heatmap: Heatmap, panel: Panel, gid: str) -> None:
        if panel.xlim is None or panel.ylim is None or np.ndim(heatmap.values) != 2:
            raise ValueError("A Heatmap needs a 2-D array, and a Panel with both xlim and ylim.")
        image = self._ax.imshow(
            heatmap.values,
            heatmap.cmap,
            vmin=0,
            vmax=check.as_number(heatmap.vmax, "vmax", positive=True),
            extent=(*panel.xlim, *panel.ylim),
            origin="lower",
            aspect="auto",
            interpolation="bilinear",
            gid=gid,
        )
        self._ax.grid(False)
        if heatmap.colorbar:
            self.figure.colorbar(image, location="bottom", label=plain(heatmap.label))

    def describe(self, mark: Mark | Heatmap) -> str:
        """The value that makes this mark's SVG element show it."""
        if isinstance(mark, Heatmap):
            return _image_data(mark)
        return _path_data(mark._outline(self._ax), self.figure.bbox.height)

    def svg(self, salt: str) -> tuple[Element, list[Element]]:
        """The ``<svg>``, and within it the element of each mark."""
        svg = _render.inline_svg(self.figure, salt)
        elements = []
        for index, mark in enumerate(self._start):
            if isinstance(mark, Heatmap):
                (element,) = (
                    e for e in svg.iter("image") if e.get("id", "").endswith(f"mark{index}")
                )
                box, page_height = self._ax.bbox, self.figure.bbox.height
                place = {"x": box.x0, "y": page_height - box.y1}
                place |= {"width": box.width, "height": box.height}
                element.attrib = {key: f"{value:.1f}" for key, value in place.items()}
                element.set("preserveAspectRatio", "none")
            else:
                (element,) = svg.findall(f".//g[@data-gid='mark{index}']/path")
            elements.append(element)
        return svg, elements
