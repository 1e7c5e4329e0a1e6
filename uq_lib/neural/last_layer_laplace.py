r"""Last-layer Laplace: a normal posterior for the last weights of a trained network.

The network is read as a linear model :math:`W \phi(x)` on fixed features. With a normal prior of
precision :math:`\lambda` on each weight, and :math:`H` for the Hessian of the summed NLL at the
trained weights :math:`\hat W`, the posterior is taken to be

.. math:: W \sim N\big(\hat W,\; (H + \lambda I)^{-1}\big).

The prior of a bias is centred on its trained value, so an offset in the outcome changes nothing.
"""

import copy
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike
from torch import nn

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.neural._last_layer import (
    LastLayer,
    checksum,
    last_layer,
    probabilities,
    read_last_layer,
    require_rows_in_order,
)
from uq_lib.neural._running import BATCH_SIZE, Output
from uq_lib.scores import log_loss
from uq_lib.uncertainty import MemberPredictor, UncertaintySplit

MAX_EXACT_WEIGHTS = 2000
PRECISIONS = np.logspace(-2, 6, 17)
SHAPE_THE_POSTERIOR = ("model", "layer", "output", "prior_precision", "noise_variance")


def _classifier_hessian(phi: Floats, p: Floats) -> Floats:
    """H = Σ_i (diag(p_i) − p_i p_iᵀ) ⊗ φ_i φ_iᵀ. For a single logit, Σ_i p_i (1 − p_i) φ_i φ_iᵀ."""
    K = range(p.shape[1])
    return np.block([[(phi.T * p[:, j] * ((j == k) - p[:, k])) @ phi for k in K] for j in K])


def _regressor_hessian(phi: Floats, sigma2: Floats) -> Floats:
    """H = Σ_i φ_i φ_iᵀ / σ_i²."""
    return (phi.T / sigma2) @ phi


def _best_precision(h: Floats, W: Floats) -> float:
    """The λ of highest evidence. It solves λ ‖W‖² = Σ h / (h + λ), over the eigenvalues h of H."""
    if not (h.any() and W.any()):
        raise ValueError(
            "The evidence cannot choose a prior, because the last layer's weights or the loss's "
            "curvature are all zero. Check that the model is trained, or pass prior_precision."
        )

    def excess(log_precision: float) -> float:
        precision = np.exp(log_precision)
        return float(precision * np.sum(W**2) - np.sum(h / (h + precision)))

    return float(np.exp(scipy.optimize.brentq(excess, -500, np.log(2 * h.size / np.sum(W**2)))))


class Posterior:
    """N(W, (A ⊗ B + λI)⁻¹), kept as eigenvectors and eigenvalues. With B left out, H is A."""

    precision: float

    def __init__(self, W: Floats, A: Floats, B: ArrayLike = 1.0) -> None:
        (a, self.U), (b, self.V) = np.linalg.eigh(A), np.linalg.eigh(np.atleast_2d(B))
        self.h = np.outer(a.clip(0), b.clip(0))  # rounding can take an eigenvalue below zero
        self.W = W

    @property
    def variances(self) -> Floats:
        return 1 / (self.h + self.precision)

    def draws(self, M: int, seed: int) -> Iterator[Floats]:
        rng = np.random.default_rng(seed)
        for _ in range(M):
            step = rng.normal(0, np.sqrt(self.variances))
            yield self.W + (self.U @ step @ self.V.T).reshape(self.W.shape)


@dataclass(eq=False, repr=False)
class _Laplace(MemberPredictor):
    model: nn.Module
    n_samples: int = 100
    _: KW_ONLY
    prior_precision: float | None = None
    seed: int = 0
    layer: nn.Linear | None = None
    batch_size: int = BATCH_SIZE
    output: Output = None
    _posterior: Posterior | None = field(default=None, init=False)
    _checksum: int = field(default=0, init=False)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in SHAPE_THE_POSTERIOR:
            self._posterior = None
        super().__setattr__(name, value)

    def _read(self, x: Any, name: str, y: Any = None) -> LastLayer:
        layer = last_layer(self.model, self.layer)
        return read_last_layer(self.model, layer, x, y, name, self.batch_size, self.output)

    def _fit(self, posterior: Posterior, layer: nn.Linear) -> Self:
        if self.prior_precision is None:
            weights = posterior.W[:, : layer.in_features]  # without the bias
            posterior.precision = _best_precision(posterior.h, weights)
        else:
            precision = check.as_number(self.prior_precision, "prior_precision", positive=True)
            posterior.precision = precision
        self._posterior, self._checksum = posterior, checksum(self.model)
        return self

    def _fitted(self) -> Posterior:
        if self._posterior is None:
            raise RuntimeError(
                "There is no posterior: call fit() on the training rows, and again after you set "
                f"any of {', '.join(name for name in SHAPE_THE_POSTERIOR if hasattr(self, name))}."
            )
        return self._posterior

    def _read_new(self, x: Any) -> LastLayer:
        require_rows_in_order(x, "To predict, use one without shuffle, drop_last or a sampler.")
        self._require_same_weights()
        return self._read(x, "x")

    def _require_same_weights(self) -> None:
        self._fitted()
        if checksum(self.model) != self._checksum:
            raise RuntimeError("The model's weights have changed since fit(). Call it again.")

    def _draws(self, posterior: Posterior) -> Iterator[Floats]:
        M = check.as_count(self.n_samples, "n_samples")
        return posterior.draws(M, check.as_count(self.seed, "seed", minimum=0))

    @property
    def fitted_precision(self) -> float:
        r"""The prior precision :math:`\lambda` now in use."""
        return self._fitted().precision


@dataclass(eq=False, repr=False)
class LaplaceClassifier(_Laplace):
    """Give a trained classifier members, by drawing its last layer from a normal posterior.

    The network is not changed or trained again, and runs once however many members there are.
    The Hessian is exact for up to 2,000 weights. A larger layer gets a Kronecker-factored one,
    which needs memory for the features and the classes but not for their product.

    Parameters
    ----------
    model : torch.nn.Module
        A network whose logits come from an ``nn.Linear`` layer, one vector for each row. A
        softmax, log-softmax or sigmoid may follow.
    n_samples : int
        The number of members, :math:`M`.
    prior_precision : float, optional
        One over the prior variance of each weight and bias. Higher makes the members more alike.
        By default it maximises the evidence. That can leave a network that fits its training
        rows perfectly far too unsure, so call :meth:`tune` if you have held-out rows.
    seed : int
        Fixes the members, which are the same for every row and every call.
    layer : torch.nn.Linear, optional
        The layer that gives the logits. It can be left out if the model has only one linear
        layer, or is an ``nn.Sequential``, whose last is taken.
    batch_size, output
        As in :func:`predict_logits`, and so are the inputs. They may also be a ``DataLoader``
        that yields inputs, or pairs of inputs and outcomes.
    classes : list, optional
        The class of each logit, if the labels for :meth:`tune` are names.

    Examples
    --------
    >>> from uq_lib.neural import train_classifier
    >>> X, y = [[-2.0], [-1.0], [0.0], [1.0], [2.0]], [0, 1, 0, 1, 1]
    >>> laplace = LaplaceClassifier(train_classifier(X, y, hidden=(8,))).fit(X)
    >>> near, far = laplace.mutual_information([[0.5], [-10.0]])
    >>> bool(far > near)
    True
    """

    from_logits = True
    _: KW_ONLY
    classes: ArrayLike | None = None

    def fit(self, X: Any) -> Self:
        """Find the posterior from the training rows. The Hessian does not involve their labels."""
        last = self._read(X, "X")
        last.require_logits()
        phi, p = last.phi, probabilities(last.phi @ last.W.T)
        if last.W.size <= MAX_EXACT_WEIGHTS:
            return self._fit(Posterior(last.W, _classifier_hessian(phi, p)), last.layer)
        factors = np.diag(p.mean(axis=0)) - p.T @ p / len(p), phi.T @ phi
        return self._fit(Posterior(last.W, *factors), last.layer)

    def tune(self, X: Any, y: ArrayLike | None = None) -> Self:
        """After :meth:`fit`, take the prior precision with the lowest log loss on held-out rows.

        It tries 17 values from 0.01 to a million, and runs the network only once.
        """
        self._require_same_weights()
        last, classes = self._read(X, "X", y), check.as_classes(self.classes)
        if last.y is None:
            raise ValueError("tune() needs the labels: pass y, or a DataLoader of (inputs, y).")
        check.require_classes(last.z, "the logits", classes)
        phi, posterior = last.phi, copy.copy(self._fitted())  # a copy of self may share it
        labels = check.as_labels(last.y, "y", max(2, len(posterior.W)), classes)
        check.same_length(X=phi, y=labels)

        def loss(precision: float) -> float:
            posterior.precision = precision
            total = sum(probabilities(phi @ W_m.T) for W_m in self._draws(posterior))
            return log_loss(labels, total / self.n_samples)

        posterior.precision = min(PRECISIONS.tolist(), key=loss)
        self._posterior = posterior
        return self

    def members(self, x: Any) -> Iterator[Floats]:
        """Yield each member's logits."""
        phi = self._read_new(x).phi
        return (phi @ W_m.T for W_m in self._draws(self._fitted()))


@dataclass(eq=False, repr=False)
class LaplaceRegressor(_Laplace):
    r"""Bayesian linear regression on a trained network's features, centred on its own prediction.

    Parameters
    ----------
    model : torch.nn.Module
        A network for one outcome. It returns the mean, or two columns, :math:`\mu` and
        :math:`\ln \sigma^2`, as :func:`train_regressor`'s do. The mean must be the first output
        of an ``nn.Linear`` layer, which may then be scaled and shifted.
    noise_variance : float, optional
        :math:`\sigma^2`, best taken as the mean squared error on held-out rows. By default it is
        the network's own or, if that predicts none, its mean squared error in :meth:`fit`.
    n_samples, prior_precision, seed, layer, batch_size, output
        As in :class:`LaplaceClassifier`.

    Examples
    --------
    One weight, with a prior precision of 1, and rows whose squares add up to 9:

    >>> laplace = LaplaceRegressor(nn.Linear(1, 1, bias=False), prior_precision=1, noise_variance=1)
    >>> laplace.fit([[1.0], [2.0], [2.0]]).decompose([[1.0], [10.0]]).epistemic
    array([ 0.1, 10. ])
    """

    _: KW_ONLY
    noise_variance: float | None = None
    _noise: float | None = field(default=None, init=False)
    _scale: float = field(default=1.0, init=False)

    def fit(self, X: Any, y: ArrayLike | None = None) -> Self:
        """Find the posterior from the training rows. ``y`` serves only to estimate the noise."""
        last = self._read(X, "X", y)
        outcomes = None if last.y is None else _as_one_outcome(last.y, last.phi)
        scale, noise = last.scale_of_mean(), self.noise_variance
        if noise is not None:
            noise = check.as_number(noise, "noise_variance", positive=True)
        elif last.outputs.shape[1] == 1:
            noise = _mean_squared_error(outcomes, last.outputs[:, 0])
        H = _regressor_hessian(scale * last.phi, last.noise(noise))
        self._fit(Posterior(last.W[:1], H), last.layer)
        self._scale, self._noise = scale, noise
        return self

    def members(self, x: Any) -> Iterator[Floats]:
        """Yield each member's mean, without noise, in shape (n,)."""
        last = self._read_new(x)
        phi, mean = self._scale * last.phi, last.outputs[:, 0]
        return (mean + phi @ (W_m[0] - last.W[0]) for W_m in self._draws(self._fitted()))

    def decompose(self, x: Any) -> UncertaintySplit:
        r"""The mean and its *variances*, as from :func:`~uq_lib.uncertainty.variance_split`.

        They need no draws: the epistemic one is :math:`\phi^T (H + \lambda I)^{-1} \phi`.
        """
        last, posterior = self._read_new(x), self._fitted()
        epistemic = (self._scale * last.phi @ posterior.U) ** 2 @ posterior.variances[:, 0]
        aleatoric = last.noise(self._noise)
        return UncertaintySplit(last.outputs[:, 0], aleatoric + epistemic, aleatoric, epistemic)

    def predictive_entropy(self, x: Any) -> Floats:
        """The differential entropy of the normal forecast, in nats."""
        return np.log(2 * np.pi * np.e * self.decompose(x).total) / 2

    def mutual_information(self, x: Any) -> Floats:
        """The entropy of the forecast less that of the noise, in nats."""
        split = self.decompose(x)
        return np.log1p(split.epistemic / split.aleatoric) / 2


def _as_one_outcome(y: ArrayLike, phi: Floats) -> Floats:
    if (n_outcomes := check.n_columns(y)) > 1:
        raise ValueError(
            f"y has {n_outcomes} columns, but LaplaceRegressor is for one outcome. It would read a "
            "second output of the model as a log-variance. Use a network for each outcome."
        )
    outcomes = check.as_vector(y, "y")
    check.same_length(X=phi, y=outcomes)
    return outcomes


def _mean_squared_error(y: Floats | None, mean: Floats) -> float:
    if y is None:
        raise ValueError("The model predicts no variance, so pass y to fit(), or noise_variance.")
    if np.array_equal(y, mean):
        raise ValueError("The model fits y exactly, which shows no noise. Pass noise_variance.")
    return float(np.mean((y - mean) ** 2))
