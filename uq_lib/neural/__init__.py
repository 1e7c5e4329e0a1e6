"""Small neural networks, and the uncertainty of any torch model. Needs PyTorch."""

try:
    import torch  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ImportError(
        "uq_lib.neural needs PyTorch, which is not installed. Run: pip install torch. "
        "The rest of uq_lib works without it."
    ) from error

from uq_lib.neural._running import predict_logits
from uq_lib.neural.dropout import MCDropoutPredictor
from uq_lib.neural.ensembles import (
    DeepEnsemblePredictor,
    HeteroscedasticEnsemble,
    train_ensemble,
    train_heteroscedastic_ensemble,
)
from uq_lib.neural.last_layer_laplace import LaplaceClassifier, LaplaceRegressor
from uq_lib.neural.training import train_classifier, train_regressor

__all__ = [
    "DeepEnsemblePredictor",
    "HeteroscedasticEnsemble",
    "LaplaceClassifier",
    "LaplaceRegressor",
    "MCDropoutPredictor",
    "predict_logits",
    "train_classifier",
    "train_ensemble",
    "train_heteroscedastic_ensemble",
    "train_regressor",
]
