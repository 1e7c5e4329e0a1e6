"""Figures for decisions."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from uq_lib._inputs import Floats, Ints
from uq_lib.plotting.style import BLUE, GREEN, GREY, ORANGE, axes_or_new

# Each strategy keeps its colour and marker, whichever others are drawn beside it.
LOOKS = {
    "random": (GREY, "--"),
    "mutual_information": (BLUE, "o-"),
    "entropy": (ORANGE, "s-"),
    "margin": (GREEN, "^-"),
}


def draw_learning_curves(
    n_labels: Ints, bands: Mapping[str, tuple[Floats, Floats]], ax: Axes | None
) -> Axes:
    """Draw each strategy's mean accuracy, in a band of its standard error."""
    ax = axes_or_new(ax)
    for name, (mean, error) in bands.items():
        color, style = LOOKS[name]
        ax.plot(n_labels, mean, style, color=color, label=name.replace("_", " "))
        ax.fill_between(n_labels, mean - error, mean + error, color=color, alpha=0.2, linewidth=0)
    ax.set(xlabel="Labelled rows", ylabel="Test accuracy")
    ax.legend(loc="lower right")
    return ax
