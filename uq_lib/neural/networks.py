"""The small networks that the book trains. Each takes raw features and standardises them."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from uq_lib import _inputs as check
from uq_lib._inputs import Floats

MIN_VARIANCE = 1e-6
FAR = 1e4  # this many standard deviations from zero, float32 blurs a thousandth of one


class _Scaled(nn.Module):
    """Remember each column's mean and standard deviation. A constant column gets scale 1.

    If a column lies far from zero, as timestamps do, the means are kept and applied in float64.
    """

    center: Tensor
    scale: Tensor

    def __init__(self, values: Floats) -> None:
        super().__init__()
        values = values.astype(np.float64, copy=False)
        center, varies = values.mean(axis=0), np.ptp(values, axis=0) > 0
        scale = np.where(varies, values.std(axis=0), 1.0)
        dtype = torch.float64 if (varies & (abs(center) > FAR * scale)).any() else torch.float32
        self.register_buffer("center", torch.tensor(center, dtype=dtype))
        self.register_buffer("scale", torch.tensor(scale, dtype=torch.float32))


class Standardize(_Scaled):
    """Subtract the training rows' mean from each feature and divide by their spread."""

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim != 2 or x.shape[1] != len(self.center):
            raise ValueError(
                f"X must have the {len(self.center)} columns that the network was trained on, "
                f"but a batch of it has shape {tuple(x.shape)}."
            )
        return ((x.to(self.center.dtype) - self.center) / self.scale).to(self.scale.dtype)


def perceptron(X: Floats, hidden: Sequence[int], n_outputs: int, dropout: float) -> nn.Sequential:
    """Standardise, apply Linear, ReLU and Dropout for each hidden width, then a last Linear."""
    if not isinstance(hidden, Iterable):
        raise ValueError(f"hidden must list the layers' widths, as in (64, 64), but is {hidden!r}.")
    widths = [check.as_count(width, "Each width in hidden") for width in hidden]
    if check.as_fraction(dropout, "dropout", closed=True) == 1:
        raise ValueError("dropout must be below 1, or no unit would ever be kept.")
    network = nn.Sequential(Standardize(X))
    n_inputs = X.shape[1]
    for width in widths:
        network.extend([nn.Linear(n_inputs, width), nn.ReLU()])
        if dropout > 0:
            network.append(nn.Dropout(dropout))
        n_inputs = width
    return network.append(nn.Linear(n_inputs, n_outputs))


class GaussianHead(_Scaled):
    """Turn two raw outputs into a mean and a log-variance in the units of the outcome.

    The variance is ``softplus(raw) + MIN_VARIANCE`` times that of the training outcomes. The
    floor keeps the loss finite when a row is fitted exactly, and softplus, unlike exp, grows
    only linearly far from the data.
    """

    def forward(self, raw: Tensor) -> Tensor:
        mean = self.center + self.scale * raw[:, 0].to(self.center.dtype)
        log_variance = relative_variance(raw[:, 1]).log() + 2 * self.scale.log()
        return torch.stack([mean, log_variance], dim=1)


def relative_variance(raw: Tensor) -> Tensor:
    """A variance, as a multiple of that of the training outcomes, from a raw output."""
    return nn.functional.softplus(raw) + MIN_VARIANCE
