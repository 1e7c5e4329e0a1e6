"""Read any torch model as a linear layer on features, and refuse one that is not."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, SequentialSampler

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib._inputs.rounding import SINGLE
from uq_lib.neural._running import Forward, Output, require_module

ADVICE = "If another nn.Linear makes the predictions, pass it as layer=."
TOLERANCE = 0.02  # enough for a model that computes in half precision


def probabilities(logits: Floats) -> Floats:
    """The softmax of several logits, or the sigmoid of one."""
    return scipy.special.softmax(logits, 1) if logits.shape[1] > 1 else scipy.special.expit(logits)


@dataclass(frozen=True)
class LastLayer:
    """One pass over some rows. A bias is a last column of ``W``, with a column of 1 in ``phi``."""

    phi: Floats
    W: Floats
    z: Floats  # what the layer returned
    outputs: Floats  # what the model returned
    y: Any  # the outcomes, if any were given
    layer: nn.Linear
    forward: Forward  # the model with some of the rows

    def require_logits(self) -> None:
        """Refuse a model whose predictions are not the layer's logits or their probabilities."""
        p, readings = probabilities(self.z), (probabilities(self.outputs), self.outputs)
        if p.shape != self.outputs.shape or all(abs(p - q).max() > TOLERANCE for q in readings):
            raise ValueError(
                "The model's output is not its last linear layer's logits, nor their softmax or "
                f"sigmoid. Remove what follows that layer, such as a temperature. {ADVICE}"
            )

    def scale_of_mean(self) -> float:
        """The factor between the layer's first output and a regressor's mean."""
        if self.outputs.shape[1] > 2:
            raise ValueError(
                "The model must return the mean, or the mean and the log-variance, of one outcome, "
                f"but returns {self.outputs.shape[1]} columns."
            )
        z, mean = self.z[:, 0], self.outputs[:, 0]
        if np.array_equal(z, mean):
            return 1.0
        step = 16 * (1 + abs(z).max())  # move that output, and see how far the mean moves
        shift = step * torch.eye(1, self.layer.out_features).to(self.layer.weight)
        before = self.forward.evaluate(first=1).flat[0]
        with self.layer.register_forward_hook(lambda _, __, z: z + shift[0]):
            scale = (self.forward.evaluate(first=1).flat[0] - before) / float(shift[0, 0])
        allowed = TOLERANCE * np.ptp(mean) + 2 * SINGLE * abs(mean).max()
        if not scale or np.ptp(mean - scale * z) > allowed:
            raise ValueError(
                "The model's mean is not the first output of its last linear layer, scaled and "
                f"shifted. Remove what follows that layer, such as a ReLU or a sigmoid. {ADVICE}"
            )
        return float(scale)

    def noise(self, variance: float | None) -> Floats:
        """A regressor's noise variance for each row: the one given, or else its own."""
        return np.exp(self.outputs[:, 1]) if variance is None else np.full(len(self.z), variance)


def _linear_layers(model: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}


def last_layer(model: nn.Module, given: nn.Linear | None) -> nn.Linear:
    """The layer that was given; or else the only one, or the last of an ``nn.Sequential``."""
    require_module(model, "model")
    layers = _linear_layers(model)
    if given is not None:
        if given not in layers.values():
            raise ValueError(
                f"layer must be one of the model's own nn.Linear layers, not {given!r}."
            )
        return given
    if not layers:
        raise ValueError(
            "The model has no nn.Linear layer, so it has no last layer to treat. If it is "
            "TorchScript, pass the model as it was before."
        )
    while type(model).forward is nn.Sequential.forward:
        model = [child for child in model.children() if _linear_layers(child)][-1]
    if len(candidates := list(_linear_layers(model).values())) > 1:
        names = [repr(name) for name, layer in layers.items() if layer in candidates]
        raise ValueError(
            f"The model has several linear layers, such as {check.listing(names[-5:])}. Pass the "
            "one that gives the logits or the mean, as in layer=model.get_submodule(name)."
        )
    return candidates[0]


def checksum(model: nn.Module) -> int:
    """A number that changes with any weight or running statistic, on whatever device."""
    total = 0
    for value in model.state_dict().values():
        if isinstance(value, Tensor):
            total = zlib.crc32(_copy(value.to_dense()).tobytes(), total)
    return total


def _copy(tensor: Tensor) -> Floats:
    return tensor.detach().to("cpu", torch.float64, copy=True).numpy()


def weights_of(layer: nn.Linear) -> Floats:
    """W, with any bias as its last column."""
    return np.column_stack([_copy(part) for part in (layer.weight, layer.bias) if part is not None])


def require_rows_in_order(x: Any, advice: str) -> None:
    """Refuse a ``DataLoader`` that may shuffle its rows, or leave some out."""
    if isinstance(x, DataLoader) and not (
        isinstance(x.sampler, SequentialSampler) and x.batch_size and not x.drop_last
    ):
        raise ValueError(
            f"This DataLoader may give its rows shuffled, or not all of them. {advice}"
        )


def _batches(x: Any) -> Iterator[tuple[Any, Any]]:
    """Inputs, each with any outcomes that came with them. Anything but a loader is one batch."""
    if not isinstance(x, DataLoader):
        yield x, None
        return
    for batch in x:
        inputs, *rest = batch if isinstance(batch, list | tuple) else [batch]
        if len(rest) > 1 or (rest and check.n_columns(rest[0]) > 1):
            raise ValueError(
                "A DataLoader must yield inputs, or (inputs, y) with one outcome for each row. "
                "Put several inputs in a dict."
            )
        yield inputs, check.from_tensor(rest[0]) if rest else None


def read_last_layer(
    model: nn.Module, layer: nn.Linear, x: Any, y: Any, name: str, batch_size: int, output: Output
) -> LastLayer:
    """Run the model in evaluation mode, and note what enters and leaves the layer."""
    features, results, outputs, outcomes = [], [], [], []
    if y is not None:
        require_rows_in_order(x, "Have it yield (inputs, y), and leave y out.")

    def note(_: nn.Module, args: tuple[Tensor, ...], kwargs: dict[str, Tensor], z: Tensor) -> None:
        (x,) = (*args, *kwargs.values())
        features.append(_copy(x).reshape(-1, x.shape[-1]))
        results.append(_copy(z).reshape(-1, z.shape[-1]))

    with torch.random.fork_rng([]):  # a DataLoader draws from the global generator
        for inputs, outcome in _batches(x):
            forward = Forward(model, inputs, name, batch_size, output, logits=False)
            with layer.register_forward_hook(note, with_kwargs=True):
                outputs.append(forward.evaluate().reshape(forward.n_rows, -1))
            outcomes += [] if outcome is None else [outcome]
    if not outputs:
        raise ValueError(f"{name} is empty. Pass at least one row.")
    n = sum(map(len, outputs))
    if (found := sum(map(len, features))) != n:
        raise ValueError(
            f"The last linear layer must get one vector for each of the {n} rows, but got {found}. "
            f"Pool tokens or pixels before that layer. {ADVICE}"
        )
    phi, W = np.concatenate(features), weights_of(layer)
    if layer.bias is not None:
        phi = np.column_stack([phi, np.ones(n)])
    y = np.concatenate(outcomes) if y is None and outcomes else y
    return LastLayer(phi, W, np.concatenate(results), np.concatenate(outputs), y, layer, forward)
