"""Label shift: the classes become more or less common, and each still looks as it did."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Classes, Floats

MAX_ROUNDS = 2000


def shifted(p: Floats, old: Floats, new: Floats) -> Floats:
    """p′(k | x) ∝ p(k | x) π′_k / π_k, where π holds the old class rates and π′ the new."""
    weighted = p * (new / old)
    return weighted / weighted.sum(axis=1, keepdims=True)


def likeliest_rates(p: Floats, old: Floats) -> tuple[Floats, bool]:
    """The π′ that maximises the mean of ln Σ_k p(k | x) π′_k / π_k. Also says if it settled.

    The gradient of that mean is the factor by which a round of EM multiplies each rate. EM itself
    can need tens of thousands of rounds, so L-BFGS follows the gradient, on v with π′ = v².
    """
    ratios = p / old

    def loss(v: Floats) -> tuple[float, Floats]:
        likelihoods = ratios @ v**2
        em_factor = (1 / likelihoods) @ ratios / len(p)
        # With the term Σ v², the least loss has rates that sum to 1.
        return v @ v - np.log(likelihoods).mean(), 2 * v * (1 - em_factor)

    options: Any = {"ftol": 0, "gtol": 1e-10, "maxiter": MAX_ROUNDS}
    v = scipy.optimize.minimize(loss, np.sqrt(old), jac=True, method="L-BFGS-B", options=options).x
    return v**2 / (v @ v), bool(np.abs(loss(v)[1]).max() < 1e-6)


def shift_base_rate(
    y_prob: ArrayLike, old: Any, new: Any, *, classes: ArrayLike | None = None
) -> Floats:
    r"""Move forecasts made at one base rate to another.

    For two classes the odds are multiplied by the ratio of the new prior odds to the old:

    .. math:: \frac{p'}{1 - p'} = \frac{p}{1 - p} \cdot \frac{\pi' / (1 - \pi')}{\pi / (1 - \pi)}.

    Forecasts that were calibrated at the old rate are calibrated at the new one, provided that
    only the classes' shares changed, as they do under random undersampling.

    Parameters
    ----------
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of each class. One column gives a result of shape (n,).
    old, new : float, array of shape (K,), Series or dict
        The rate of class 1, or of each class: where the model was fitted or last calibrated,
        and where it is to be used. A new rate may be 0 or 1, but an old one may not.
        A Series, such as ``value_counts(normalize=True)`` gives, or a dict is read by its keys.
    classes : list, optional
        The class of each column, if those keys are not the columns' numbers. A single column or
        rate is then that of the second name.

    Examples
    --------
    >>> shift_base_rate([0.5, 0.8], old=0.5, new=0.1).round(4)
    array([0.1   , 0.3077])
    """
    names = check.as_classes(classes)
    p, before = _as_forecasts(y_prob, old, names)
    after = _as_rates(new, "new", len(before), names)
    if (impossible := p @ after == 0).any():
        raise ValueError(
            f"Row {impossible.argmax()} of y_prob is certain of classes whose new rate is 0. "
            "Give those classes a small rate above 0."
        )
    result = shifted(p, before, after)
    return result[:, 1] if check.n_columns(y_prob) == 1 else result


def estimate_base_rate(y_prob: ArrayLike, old: Any, *, classes: ArrayLike | None = None) -> Any:
    """Estimate the base rate of rows that have no labels (Saerens et al., 2002).

    The estimate is the rate of greatest likelihood, to which EM converges. It equals the mean of
    the forecasts once they are shifted to it. It relies on two things that it cannot check:
    the forecasts are calibrated at the old rate, and only the classes' shares have changed.
    It can be exactly 0 or 1, or very close, when the rows are few or the model is weak.

    Parameters
    ----------
    y_prob : array of shape (n,) or (n, K)
        The model's forecasts for the new rows, not yet shifted.
    old : float, array of shape (K,), Series or dict
        The rate of class 1, or of each class, in the rows that the model was calibrated on.
        The result has the same form.
    classes : list, optional
        As in :func:`shift_base_rate`.

    Examples
    --------
    >>> round(estimate_base_rate([0.8] * 32 + [0.2] * 68, old=0.5), 6)
    0.2
    """
    names = check.as_classes(classes)
    p, before = _as_forecasts(y_prob, old, names)
    rates, settled = likeliest_rates(p, before)
    if np.ptp(p, axis=0).max() < 1e-9:
        check.warn("Every row has the same forecast, so the rows say nothing of the base rate.")
    elif not settled:
        check.warn(
            f"The estimate had not settled after {MAX_ROUNDS:,} rounds. The forecasts barely "
            "tell some of the classes apart, so do not rely on it."
        )
    if hasattr(old, "keys"):
        keys = sorted(old.keys(), key=(names or [*range(len(rates))]).index)
        by_class = dict(zip(keys, rates.tolist(), strict=True))
        return by_class if isinstance(old, dict) else type(old)(by_class)
    return float(rates[1]) if np.size(old) == 1 else rates


def _as_forecasts(y_prob: ArrayLike, old: Any, classes: Classes) -> tuple[Floats, Floats]:
    p = check.as_class_probabilities(y_prob, "y_prob", classes).astype(np.float64)
    rates = _as_rates(old, "old", p.shape[1], classes)
    if not rates.all():
        raise ValueError(
            f"old gives class {(classes or range(len(rates)))[rates.argmin()]!r} a rate of 0. "
            "A model that never saw a class cannot be shifted to one where it occurs."
        )
    return p, rates


def _as_rates(value: Any, name: str, n_classes: int, classes: Classes) -> Floats:
    if hasattr(value, "columns"):
        raise ValueError(
            f"{name} is a table. Pass one of its columns, with the classes as its index."
        )
    if hasattr(value, "keys"):  # a class that is left out never occurred
        by_key, columns = dict(value.items()), classes or range(n_classes)
        if len(by_key) < len(value) or not set(by_key) <= set(columns):
            raise ValueError(
                f"The keys of {name} are {check.listing([*map(repr, value.keys())])}, but the "
                f"classes are {check.listing([*map(repr, columns)])}. Give each class one rate, "
                "and name the columns of y_prob with classes=."
            )
        value = [by_key.get(k, 0) for k in columns]
    advice = "Write 10% as 0.1, and divide counts by their total."
    rates = check.as_vector(np.ravel(check.as_fractions(value, name, advice=advice)), name)
    if len(rates) == 1 and n_classes == 2:
        return np.array([1 - rates[0], rates[0]])
    if len(rates) != n_classes:
        raise ValueError(
            f"{name} must hold a rate for each of the {n_classes} classes of y_prob, "
            f"but holds {len(rates)}."
        )
    check.require_rows_sum_to_one(rates[None], name, advice=advice)
    return rates / rates.sum()
