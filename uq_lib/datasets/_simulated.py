"""Simulated data, for which the true probability or the true noise is known.

The seed chooses the rows and their outcomes. It never changes the truth.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from uq_lib import _inputs as check
from uq_lib._inputs import Floats
from uq_lib.datasets._dataset import Dataset, from_tables, seeded_generator

Columns = Mapping[str, NDArray[Any]]

CREDIT_GROUPS = ("majority", "young", "low income", "rural")
POPULATION_SHARES = (0.50, 0.20, 0.15, 0.15)
SAMPLED_SHARES = (0.91, 0.03, 0.03, 0.03)
CURVE_RANGE = (-4.0, 4.0)
CURVE_GAP = (-2.0, -0.5)


def _simulated(name: str, features: Columns, y: NDArray[Any], others: Columns) -> Dataset:
    import pandas as pd

    credit = "Simulated by uq_lib; no row is a real observation. Licence: MIT."
    frame = pd.DataFrame({**features, **others})
    return from_tables(name, frame, frame[list(features)], y, credit)


def _draw_applicants(group: NDArray[np.str_], rng: np.random.Generator) -> Columns:
    """Features that agree with each row's group, so that the group can be read from them."""
    n = len(group)
    young, low_income, rural = (group == name for name in CREDIT_GROUPS[1:])
    age = np.where(young, rng.integers(18, 25, n), 25 + np.floor(50 * rng.beta(2, 3, n)))
    income = np.where(low_income, rng.uniform(10, 24.9, n), 25 + rng.gamma(2.5, 14, n))
    return {
        "age": age.astype(int),
        "income": income.round(1),
        "rural": rural.astype(int),
        "debt_ratio": rng.beta(2, 4, n).round(3),
        "utilization": rng.beta(2, 2.5, n).round(3),
        "late_payments": rng.poisson(0.7, n),
        "years_employed": ((age - 17) * rng.beta(1.5, 3.5, n)).round(1),
        "loan_amount": rng.lognormal(2.3, 0.5, n).round(1),
    }


def _default_logit(x: Columns) -> Floats:
    debt, utilization, late = x["debt_ratio"] - 1 / 3, x["utilization"] - 0.45, x["late_payments"]
    shared = -2.3 + 3.5 * debt + 2.5 * utilization + 0.7 * late + 4 * debt * utilization
    shared += 0.6 * np.log(x["loan_amount"] / 10) - 0.04 * x["years_employed"]
    young = (x["age"] < 25) * (1.1 - 0.6 * late + 2 * utilization)
    low_income = (x["income"] < 25) * (1.1 + 3 * debt)
    rural = x["rural"] * (0.9 - 3.5 * utilization)
    return shared + young + low_income + rural


def simulate_credit(n: int, *, seed: int, representative: bool = False) -> Dataset:
    """Simulated loans in which three groups are under-sampled. ``y`` is ``default``.

    The features are ``age``, ``income`` and ``loan_amount`` (in thousands), ``rural`` (0 or 1),
    ``debt_ratio``, ``utilization`` (the share of a credit limit in use), ``late_payments`` and
    ``years_employed``. ``frame`` adds ``true_probability`` and ``group``. The groups do not
    overlap, and each of the small ones has a higher risk that follows a rule of its own. These
    rules are invented, and say nothing about real people.

    ================ ================ ====== ========== ===============================
    ``group``        Who              Sample Population What differs
    ================ ================ ====== ========== ===============================
    ``"majority"``   everyone else    91%    50%        nothing
    ``"young"``      age under 25     3%     20%        late payments say little
    ``"low income"`` income under 25  3%     15%        debt matters more
    ``"rural"``      ``rural`` is 1   3%     15%        high utilisation is no warning
    ================ ================ ====== ========== ===============================

    Parameters
    ----------
    n : int
        The number of rows.
    seed : int
        Chooses the rows. Use different seeds for independent samples.
    representative : bool
        If True, draw the groups in their population shares. The risk at given features is the
        same either way.

    Examples
    --------
    >>> simulate_credit(1000, seed=0)
    <Dataset 'Simulated credit': 1,000 rows, 8 features>
    """
    n, rng = check.as_count(n, "n"), seeded_generator(seed)
    group = rng.choice(CREDIT_GROUPS, n, p=POPULATION_SHARES if representative else SAMPLED_SHARES)
    features = _draw_applicants(group, rng)
    q = scipy.special.expit(_default_logit(features))
    y = rng.binomial(1, q)
    others = {"group": group, "true_probability": q, "default": y}
    return _simulated("Simulated credit", features, y, others)


def _click_logit(user: Floats, item: Floats, context: Floats) -> Floats:
    appeal = item[:, :6] @ np.array([1.0, -0.8, 0.6, -0.4, 0.3, -0.2])
    habit = user[:, :4] @ np.array([0.8, -0.6, 0.4, -0.2])
    match = 0.6 * np.sum(user[:, :3] * item[:, :3], axis=1)
    timing = 0.8 * np.sin(2 * context[:, 0]) - 0.6 * np.abs(context[:, 1])
    return -0.8 + appeal + habit + match + timing


def simulate_clicks(n: int, *, seed: int) -> Dataset:
    """Simulated recommendations. ``y`` is ``click``: 1 if the user clicked on the item.

    The 40 features are independent standard normals: ``user_0`` to ``user_15``, ``item_0`` to
    ``item_15`` and ``context_0`` to ``context_7``. The true logit adds linear terms, products of
    user and item features, and curved terms in the context. Twelve features matter; the other 28
    are there for a model to overfit. ``frame`` adds ``true_probability``.

    Parameters
    ----------
    n : int
        The number of rows.
    seed : int
        Chooses the rows. Use different seeds for independent samples.

    Examples
    --------
    >>> simulate_clicks(1000, seed=0)
    <Dataset 'Simulated clicks': 1,000 rows, 40 features>
    """
    n, rng = check.as_count(n, "n"), seeded_generator(seed)
    widths = {"user": 16, "item": 16, "context": 8}
    blocks = {name: rng.standard_normal((n, width)) for name, width in widths.items()}
    q = scipy.special.expit(_click_logit(**blocks))
    y = rng.binomial(1, q)
    features = {f"{name}_{j}": blocks[name][:, j] for name in widths for j in range(widths[name])}
    return _simulated("Simulated clicks", features, y, {"true_probability": q, "click": y})


def curve_mean(x: ArrayLike) -> Floats:
    r"""The true mean of :func:`simulate_curve`, :math:`\mu(x) = \sin(1.5 x) + x / 4`.

    Parameters
    ----------
    x : array of shape (n,) or (n, 1)
        Any positions, in the gap or beyond the data too. The result has shape (n,).

    Examples
    --------
    >>> curve_mean([0.0, 1.0]).round(3)
    array([0.   , 1.247])
    """
    x = check.as_vector(x, "x")
    return np.sin(1.5 * x) + x / 4


def curve_sd(x: ArrayLike) -> Floats:
    r"""The true noise of :func:`simulate_curve`, :math:`\sigma(x) = 0.1 + 0.5 / (1 + e^{3 - 2x})`.

    Parameters
    ----------
    x : array of shape (n,) or (n, 1)
        Any positions, in the gap or beyond the data too. The result has shape (n,).

    Examples
    --------
    >>> curve_sd([-4.0, 1.5, 4.0]).round(2)
    array([0.1 , 0.35, 0.6 ])
    """
    return 0.1 + 0.5 * scipy.special.expit(2 * check.as_vector(x, "x") - 3)


def simulate_curve(n: int, *, seed: int, fill_gap: bool = False) -> Dataset:
    r"""A simulated curve with uneven noise and a gap: :math:`y = \mu(x) + \sigma(x) \epsilon`.

    The one feature, ``x``, is uniform from -4 to 4, except for a gap from -2 to -0.5 that hides a
    trough. The noise :math:`\epsilon` is standard normal, and :math:`\sigma(x)` rises from 0.1
    on the left to 0.6 on the right. So data is scarce in one place and noisy in another.
    ``frame`` has ``x``, ``y``, ``true_mean`` (:func:`curve_mean`) and ``true_sd``
    (:func:`curve_sd`).

    Parameters
    ----------
    n : int
        The number of rows.
    seed : int
        Chooses the rows. Use different seeds for independent samples.
    fill_gap : bool
        If True, draw ``x`` from the whole range.

    Examples
    --------
    >>> simulate_curve(200, seed=0)
    <Dataset 'Simulated curve': 200 rows, 1 feature>
    """
    n, rng = check.as_count(n, "n"), seeded_generator(seed)
    gap_width = 0.0 if fill_gap else CURVE_GAP[1] - CURVE_GAP[0]
    x = rng.uniform(CURVE_RANGE[0], CURVE_RANGE[1] - gap_width, n)
    x[x > CURVE_GAP[0]] += gap_width
    mean, sd = curve_mean(x), curve_sd(x)
    y = rng.normal(mean, sd)
    return _simulated("Simulated curve", {"x": x}, y, {"y": y, "true_mean": mean, "true_sd": sd})
