r"""Priors :math:`\pi` over a cost :math:`c` between 0 and 1.

Every utility in this package is built from three partial integrals of the prior, and each prior
here has all three in closed form.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib._inputs.rounding import tie_allowance

COST_ADVICE = "A cost ratio is C_FP / (C_FP + C_FN): see bayes_threshold."


def _points(value: ArrayLike, name: str) -> Floats:
    return check.as_array(value, name, allow_infinite=True).astype(np.float64, copy=False)


class CostPrior(ABC):
    """What is believed about a cost before it is known. Subclass this for a prior of your own."""

    @abstractmethod
    def mass_below(self, t: ArrayLike) -> Floats:
        r"""The probability :math:`\pi(c < t)`."""

    @abstractmethod
    def false_positive_loss(self, p: ArrayLike) -> Floats:
        r"""The loss of forecast :math:`p` when :math:`y = 0`: :math:`\int_{c < p} c \, d\pi`."""

    @abstractmethod
    def false_negative_loss(self, p: ArrayLike) -> Floats:
        r"""The loss when :math:`y = 1`: :math:`\int_{c \ge p} (1 - c) \, d\pi`."""


def as_prior(value: object, name: str = "prior") -> CostPrior:
    """Refuse anything that is not a prior."""
    if not isinstance(value, CostPrior):
        raise ValueError(
            f"{name} must be a BetaPrior, UniformPrior or DiscretePrior, but is {value!r}. "
            "For one known value c, pass DiscretePrior([c])."
        )
    return value


@dataclass(frozen=True)
class BetaPrior(CostPrior):
    r"""A smooth prior, with density proportional to :math:`c^{a-1} (1 - c)^{b-1}`.

    With :math:`I` the regularised incomplete beta function, the two losses are

    .. math:: S(p, 0) = \frac{a}{a + b} I_p(a + 1, b), \qquad
              S(p, 1) = \frac{b}{a + b} I_{1-p}(b + 1, a).

    Parameters
    ----------
    a, b : float
        Both above zero. The mean is :math:`a / (a + b)`, and a larger sum is a narrower prior.

    Examples
    --------
    >>> BetaPrior(1, 1).false_positive_loss([0.5, 1.0])
    array([0.125, 0.5  ])
    """

    a: float
    b: float

    def __post_init__(self) -> None:
        for name in ("a", "b"):
            value = check.as_number(getattr(self, name), name, positive=True)
            object.__setattr__(self, name, value)

    @classmethod
    def from_mean_sd(cls, mean: float, sd: float) -> "BetaPrior":
        """The Beta prior with this centre and this standard deviation.

        Examples
        --------
        >>> BetaPrior.from_mean_sd(0.5, 0.25)
        BetaPrior(a=1.5, b=1.5)
        """
        mean, sd = check.as_fraction(mean, "mean"), check.as_number(sd, "sd", positive=True)
        widest = math.sqrt(mean * (1 - mean))
        if sd >= widest:
            raise ValueError(f"sd must be below {widest:.4g} when the mean is {mean}, but is {sd}.")
        total = (widest / sd) ** 2 - 1
        return cls(mean * total, (1 - mean) * total)

    @property
    def mean(self) -> float:
        """The expected cost."""
        return self.a / (self.a + self.b)

    def density(self, c: ArrayLike) -> Floats:
        """The height of the prior at each cost."""
        return np.asarray(scipy.stats.beta.pdf(_points(c, "c"), self.a, self.b))

    def mass_below(self, t: ArrayLike) -> Floats:
        return scipy.special.betainc(self.a, self.b, _points(t, "t").clip(0, 1))

    def false_positive_loss(self, p: ArrayLike) -> Floats:
        t = _points(p, "p").clip(0, 1)
        return self.mean * scipy.special.betainc(self.a + 1, self.b, t)

    def false_negative_loss(self, p: ArrayLike) -> Floats:
        t = _points(p, "p").clip(0, 1)
        return (1 - self.mean) * scipy.special.betainc(self.b + 1, self.a, 1 - t)


@dataclass(frozen=True)
class UniformPrior(CostPrior):
    r"""Every cost from :math:`l` to :math:`u` is equally likely.

    With :math:`t` the forecast clipped to :math:`[l, u]`, the two losses are

    .. math:: S(p, 0) = \frac{t^2 - l^2}{2 (u - l)}, \qquad
              S(p, 1) = \frac{(1 - t)^2 - (1 - u)^2}{2 (u - l)}.

    Parameters
    ----------
    low, high : float
        The ends :math:`l < u`, between 0 and 1.

    Examples
    --------
    >>> UniformPrior(0.25, 0.75).false_negative_loss([0.0, 0.5, 0.9])
    array([0.5   , 0.1875, 0.    ])
    """

    low: float
    high: float

    def __post_init__(self) -> None:
        for name in ("low", "high"):
            value = check.as_fraction(getattr(self, name), name, closed=True)
            object.__setattr__(self, name, value)
        if self.low >= self.high:
            raise ValueError(
                f"low must be below high, but they are {self.low} and {self.high}. "
                "For one known cost c, use DiscretePrior([c])."
            )

    @property
    def mean(self) -> float:
        """The expected cost."""
        return (self.low + self.high) / 2

    def density(self, c: ArrayLike) -> Floats:
        """The height of the prior at each cost."""
        c = _points(c, "c")
        return ((self.low <= c) & (c <= self.high)) / (self.high - self.low)

    def mass_below(self, t: ArrayLike) -> Floats:
        return (_points(t, "t").clip(self.low, self.high) - self.low) / (self.high - self.low)

    # Each loss is a probability times a mean cost, which stays accurate for a very narrow prior.
    def false_positive_loss(self, p: ArrayLike) -> Floats:
        t = _points(p, "p").clip(self.low, self.high)
        return self.mass_below(t) * (self.low + t) / 2

    def false_negative_loss(self, p: ArrayLike) -> Floats:
        t = _points(p, "p").clip(self.low, self.high)
        return (1 - self.mass_below(t)) * (1 - (t + self.high) / 2)


class DiscretePrior(CostPrior):
    r"""A few possible costs :math:`c_j`, with probabilities :math:`w_j`.

    .. math:: S(p, 0) = \sum_{c_j < p} w_j c_j, \qquad S(p, 1) = \sum_{c_j \ge p} w_j (1 - c_j).

    Parameters
    ----------
    values : array of shape (J,)
        The costs, between 0 and 1. A single value is a cost known for certain.
    weights : array of shape (J,), optional
        How likely each is, on any scale. Equal by default.

    Examples
    --------
    >>> DiscretePrior([0.5, 0.25], weights=[3, 1])
    DiscretePrior(values=[0.25, 0.5 ], weights=[0.25, 0.75])
    """

    def __init__(self, values: ArrayLike, weights: ArrayLike | None = None) -> None:
        costs = as_costs(values, "values")
        w = np.ones_like(costs)
        if weights is not None:
            w = check.as_positive_vector(weights, "weights", allow_zero=True)
        check.same_length(values=costs, weights=w)
        if not w.any():
            raise ValueError("weights are all zero. Give at least one value a positive weight.")
        order = np.argsort(costs)
        w = w[order] / w.max()  # so that huge weights cannot overflow their sum
        self.values: Floats = costs[order]
        self.weights: Floats = w / w.sum()

    def __repr__(self) -> str:
        values, weights = (
            np.array2string(x, separator=", ", threshold=10) for x in (self.values, self.weights)
        )
        return f"DiscretePrior(values={values}, weights={weights})"

    @property
    def mean(self) -> float:
        """The expected cost."""
        return float(self.weights @ self.values)

    def _n_below(self, p: ArrayLike) -> Ints:
        """How many of the costs a forecast exceeds by more than rounding."""
        return np.searchsorted(self.values + tie_allowance(self.values), _points(p, "p"))

    def mass_below(self, t: ArrayLike) -> Floats:
        return np.append(0, np.cumsum(self.weights))[self._n_below(t)]

    def false_positive_loss(self, p: ArrayLike) -> Floats:
        return np.append(0, np.cumsum(self.weights * self.values))[self._n_below(p)]

    def false_negative_loss(self, p: ArrayLike) -> Floats:
        terms = self.weights * (1 - self.values)
        sum_from = np.append(np.cumsum(terms[::-1])[::-1], 0)
        return sum_from[self._n_below(p)]


def as_costs(value: ArrayLike, name: str) -> Floats:
    """One cost ratio or several, shape (J,)."""
    return check.as_vector(np.atleast_1d(check.as_fractions(value, name, advice=COST_ADVICE)), name)
