"""Open the Laplace approximations that release bb52deb pickled."""

from typing import Any

import numpy as np
from torch import nn

from uq_lib._migrations.states import on_opening
from uq_lib.neural import LaplaceClassifier, LaplaceRegressor
from uq_lib.neural._last_layer import checksum, weights_of
from uq_lib.neural.last_layer_laplace import Posterior as _Posterior

__all__ = ["LaplaceClassifier", "LaplaceRegressor", "_Posterior"]


@on_opening(LaplaceClassifier)
@on_opening(LaplaceRegressor)
def _upgrade(laplace: Any) -> None:
    """The layer was not kept, but its weights were. If no layer has them, they have changed."""
    state = vars(laplace)
    if "_checksum" in state or state.get("_posterior") is None:
        return
    W = state["_posterior"].W
    for layer in laplace.model.modules() if laplace.layer is None else [laplace.layer]:
        if isinstance(layer, nn.Linear) and np.array_equal(weights_of(layer)[: len(W)], W):
            state |= {"layer": layer, "_checksum": checksum(laplace.model)}
