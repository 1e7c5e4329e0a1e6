"""Train small networks on the CPU, the same way every time.

Longer runs show a progress bar; set the environment variable ``UQ_LIB_PROGRESS=0`` to hide it.
"""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.neural._progress import with_progress
from uq_lib.neural._state import predicting, seeded
from uq_lib.neural.networks import GaussianHead, perceptron, relative_variance


def _as_features(X: ArrayLike) -> Floats:
    features = check.as_array(X, "X")
    if features.ndim != 2:
        raise ValueError(
            f"X must have shape (rows, features), but has shape {features.shape}. "
            "For a single feature, use X.reshape(-1, 1)."
        )
    return features.copy()  # in row order, whatever layout it came in


def _count_classes(y: ArrayLike) -> int:
    return max(2, int(check.as_vector(y, "y").max()) + 1)


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    if logits.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], labels.to(logits))
    return functional.cross_entropy(logits, labels)


def _gaussian_loss(raw: Tensor, y: Tensor, beta: float) -> Tensor:
    mean, variance = raw[:, 0], relative_variance(raw[:, 1])
    nll = (variance.log() + (y - mean) ** 2 / variance) / 2
    return (variance.detach() ** beta * nll).mean()


def _fit(
    model: nn.Sequential,
    loss: Callable[[Tensor, Tensor], Tensor],
    features: Floats,
    targets: Tensor,
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    weight_decay: float,
    anneal: bool = False,
    on_epoch: Callable[[int, nn.Module], object] | None = None,
) -> None:
    """Adam on shuffled batches. With ``anneal`` the learning rate falls linearly towards zero."""
    check.same_length(X=features, y=targets)
    epochs, batch_size = check.as_count(epochs, "epochs"), check.as_count(batch_size, "batch_size")
    learning_rate = check.as_number(learning_rate, "learning_rate", positive=True)
    if check.as_number(weight_decay, "weight_decay") < 0:
        raise ValueError(f"weight_decay must be zero or more, but is {weight_decay}.")
    if torch.is_inference_mode_enabled():
        raise RuntimeError("Training needs gradients, so call it outside torch.inference_mode.")
    inputs = model[0](torch.from_numpy(features))  # standardised once, and not at every step
    layers = model[1:].float()  # whatever torch's default type has been set to
    adam = torch.optim.Adam(
        model.parameters(), learning_rate, weight_decay=weight_decay, fused=True
    )

    for epoch in with_progress(range(1, epochs + 1), "epoch"):
        if anneal:
            adam.param_groups[0]["lr"] = learning_rate * (1 - (epoch - 1) / epochs)
        with torch.enable_grad():
            for rows in torch.randperm(len(inputs)).split(batch_size):
                adam.zero_grad()
                value = loss(layers(inputs[rows]), targets[rows])
                value.backward()
                adam.step()
        if not value.isfinite():
            raise ValueError(f"Training diverged in epoch {epoch}. Lower learning_rate.")
        if on_epoch is not None:
            with torch.random.fork_rng(devices=[]), predicting(model):
                on_epoch(epoch, model)
    adam.zero_grad()


def train_classifier(
    X: ArrayLike,
    y: ArrayLike,
    *,
    hidden: Sequence[int] = (128, 128),
    dropout: float = 0.0,
    epochs: int = 100,
    weight_decay: float = 0.0,
    seed: int = 0,
    on_epoch: Callable[[int, nn.Module], object] | None = None,
    learning_rate: float = 3e-3,
    batch_size: int = 128,
    n_classes: int | None = None,
) -> nn.Module:
    """Train a ReLU network on the log loss, with Adam.

    Nothing stops training early, so with the defaults it overfits a small table. On one machine
    the same arguments give the same weights, unless ``torch.autocast`` lowers the precision, and
    no global random generator is moved.

    Parameters
    ----------
    X : array of shape (n, d)
        Raw features, on any scale and with any offset. The network standardises them itself.
    y : array of shape (n,)
        Class indices.
    hidden : sequence of int
        The width of each hidden layer.
    dropout : float
        The probability of dropping each hidden unit.
    epochs : int
        The number of passes through the rows.
    weight_decay : float
        Half this number times the sum of squared parameters is added to the mean loss.
    seed : int
        Fixes the first weights, the order of the rows and the dropout masks.
    on_epoch : function, optional
        Called as ``on_epoch(epoch, model)`` after each epoch, counted from 1, with the model in
        evaluation mode.
    learning_rate : float
        Adam's step size.
    batch_size : int
        The number of rows in each step.
    n_classes : int, optional
        Needed only if the last class might be missing from ``y``.

    Returns
    -------
    torch.nn.Module
        In evaluation mode. It outputs logits: one column for two classes, otherwise K.

    Examples
    --------
    >>> from uq_lib.neural import predict_logits
    >>> model = train_classifier([[-2.0], [-1.0], [1.0], [2.0]], [0, 0, 1, 1], epochs=20)
    >>> predict_logits(model, [[-1.5], [1.5]]) > 0
    array([False,  True])
    """
    features = _as_features(X)
    n_classes = _count_classes(y) if n_classes is None else n_classes
    labels = check.as_labels(y, "y", check.as_count(n_classes, "n_classes", minimum=2))
    with seeded(seed):
        model = perceptron(features, hidden, 1 if n_classes == 2 else n_classes, dropout)
        _fit(
            model,
            _cross_entropy,
            features,
            torch.from_numpy(labels.copy()),
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            weight_decay=weight_decay,
            on_epoch=on_epoch,
        )
    return model.eval()


def train_regressor(
    X: ArrayLike,
    y: ArrayLike,
    *,
    hidden: Sequence[int] = (64, 64),
    dropout: float = 0.0,
    epochs: int = 100,
    weight_decay: float = 0.0,
    seed: int = 0,
    learning_rate: float = 1e-2,
    batch_size: int = 128,
    beta: float = 0.5,
) -> nn.Module:
    r"""Train a ReLU network to predict a mean and a noise variance, on the Gaussian NLL.

    .. math:: \frac12 \ln \sigma^2(x) + \frac{(y - \mu(x))^2}{2 \sigma^2(x)}

    For stability the outcome is standardised, the variance has a small floor, and the learning
    rate falls towards zero. The arguments not listed here are those of :func:`train_classifier`.

    Parameters
    ----------
    y : array of shape (n,)
        Outcomes, in any units.
    beta : float
        Each row's loss is weighted by :math:`\sigma^{2\beta}`, held constant in the gradient
        (Seitzer et al., 2022). At 0, the plain NLL, a network can call a region that it fits
        badly noisy and then all but stop learning there. The weight counters that, and leaves
        the best mean and variance at each :math:`x` unchanged.

    Returns
    -------
    torch.nn.Module
        In evaluation mode. Its two columns are :math:`\mu` and :math:`\ln \sigma^2`, in the
        units of ``y``.

    Examples
    --------
    >>> model = train_regressor([[0.0], [0.0]], [10.0, 14.0], epochs=200)
    >>> mean, log_variance = model(torch.zeros(1, 1))[0]
    >>> round(mean.item()), round(log_variance.exp().item())
    (12, 4)
    """
    features, outcomes = _as_features(X), check.as_vector(y, "y")
    head = GaussianHead(outcomes)
    with seeded(seed):
        body = perceptron(features, hidden, 2, dropout)
        _fit(
            body,
            partial(_gaussian_loss, beta=check.as_fraction(beta, "beta", closed=True)),
            features,
            ((torch.from_numpy(outcomes.copy()) - head.center) / head.scale).float(),
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            weight_decay=weight_decay,
            anneal=True,
        )
    return body.append(head).eval()
