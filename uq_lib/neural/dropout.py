r"""Monte Carlo dropout: predict :math:`M` times with dropout left on, and treat passes as members.

Each pass draws new masks, and so new weights :math:`\theta_m`. With :math:`H` for entropy:

>>> from uq_lib.uncertainty import entropy as H
>>> x, predictor = [[1.0, 2.0]], MCDropoutPredictor(nn.Sequential(nn.Dropout(), nn.Softmax(1)))
>>> p = list(predictor.members(x))  # p_m = p(y | x, θ_m), from `_passes` below
>>> total = H(np.mean(p, axis=0))
>>> aleatoric = np.mean([H(p_m) for p_m in p], axis=0)
>>> np.allclose(total - aleatoric, predictor.mutual_information(x))
True
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from torch import nn

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.neural._running import BATCH_SIZE, Forward, Output, dropout_layers, require_module
from uq_lib.neural._state import (
    as_seed,
    drawing_from,
    generators,
    predicting,
    seeded,
    undoing_buffer_changes,
)
from uq_lib.uncertainty import MemberPredictor


def _passes(forward: Forward, M: int, seed: int) -> Iterator[Floats]:
    """Yield p(y | x, θ_m) for m = 1, ..., M. Between passes the model is as it was found."""
    model, masks = forward.model, generators(seed, forward.device)
    dropout_on = _layers_to_switch_on(forward)
    for _ in range(M):
        with (
            drawing_from(masks),
            predicting(model, training=dropout_on),
            undoing_buffer_changes(model),
        ):
            p_m = forward()
        yield p_m


@dataclass(eq=False, repr=False)
class MCDropoutPredictor(MemberPredictor):
    """Treat random dropout masks of one network as the members of an ensemble.

    Every layer runs in training mode, so that dropout is also on inside transformer and recurrent
    layers, except those that keep running statistics, as batch norm does. Afterwards the model
    and torch's generators are as they were, even after an exception. Because it borrows both,
    use it from one thread at a time. A model whose passes cannot differ is refused, such as one
    traced in evaluation mode.

    Parameters
    ----------
    model : torch.nn.Module
        A network trained with dropout. Its inputs are as in :func:`predict_logits`.
    n_samples : int
        The number of passes, :math:`M`.
    from_logits, class_axis
        As in :class:`~uq_lib.uncertainty.MemberPredictor`.
    seed : int
        Fixes the masks, so that every call on the same rows uses the same draws. Each row gets
        masks of its own, which also depend on its position and on ``batch_size``.
    batch_size, output
        As in :func:`predict_logits`.

    Examples
    --------
    >>> from uq_lib.neural import train_classifier
    >>> X, y = [[-2.0], [-1.0], [1.0], [2.0]], [0, 0, 1, 1]
    >>> model = train_classifier(X, y, dropout=0.3, epochs=20)
    >>> split = MCDropoutPredictor(model, n_samples=50, from_logits=True).decompose([[0], [2]])
    >>> bool(split.epistemic[0] > split.epistemic[1])
    True
    """

    model: nn.Module
    n_samples: int = 50
    _: KW_ONLY
    from_logits: bool = False
    seed: int = 0
    batch_size: int = BATCH_SIZE
    output: Output = None
    class_axis: int | None = None

    def __post_init__(self) -> None:
        require_module(self.model, "model")
        check.as_count(self.n_samples, "n_samples")
        check.as_count(self.batch_size, "batch_size")
        as_seed(self.seed)

    def members(self, x: Any) -> Iterator[Floats]:
        """Yield the model's output in each pass."""
        forward = Forward(self.model, x, "x", self.batch_size, self.output, self.from_logits)
        return _passes(forward, self.n_samples, self.seed)


def _layers_to_switch_on(forward: Forward) -> set[nn.Module]:
    """Every layer but those that would learn from the batch, which a trial on two rows finds.

    Looking for ``nn.Dropout`` layers is not enough: attention, recurrent layers and calls of
    ``F.dropout`` all follow the mode of the module that holds them.
    """
    model = forward.model
    layers = {m for m in model.modules() if not (hasattr(m, "running_mean") or type(m) is nn.RReLU)}
    with seeded(0, forward.device):
        with predicting(model):
            forward(first=2)  # lets lazy layers and caches fill
        with predicting(model, training=layers), undoing_buffer_changes(model) as learning:
            forward(first=2)
        with predicting(model, training=layers - learning), undoing_buffer_changes(model):
            _require_dropout(forward)
    return layers - learning


def _require_dropout(forward: Forward) -> None:
    """Refuse a model whose outputs never vary, unless a dropout layer is seen at work.

    That exception is for rows on which the passes agree by chance, as when a sigmoid saturates.
    """
    seen: list[bool] = []
    with ExitStack() as hooks:
        for layer in dropout_layers(forward.model):
            hooks.enter_context(layer.register_forward_hook(lambda *_: seen.append(True)))
        forward(first=2)
    trials = (np.allclose(forward(n), forward(n), atol=0) for n in [2] * 10 + [None] * 2)
    if not seen and all(trials):
        raise ValueError(
            "model has no active dropout, so all passes agree and would claim no epistemic "
            "uncertainty. Train it with a dropout rate above zero, or use DeepEnsemblePredictor."
        )
