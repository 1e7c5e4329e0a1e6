"""Split predictive uncertainty into noise (aleatoric) and disagreement (epistemic).

Both splits take the predictions of :math:`M` *members*. A member can be a dropout pass, a network
of an ensemble, a tree of a forest or a draw from a posterior. For a model that writes its answers,
:func:`semantic_entropy` measures the disagreement between samples.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from uq_lib import _inputs as check
from uq_lib._inputs import Floats

__all__ = [
    "MemberPredictor",
    "UncertaintySplit",
    "entropy",
    "entropy_split",
    "semantic_entropy",
    "variance_split",
]


def _entropy(p: Floats, axis: int = -1) -> Floats:
    """H(p) = -Σ p ln p over the classes. A lone probability stands for (1 - p, p)."""
    entr = scipy.special.entr  # entr(p) = -p ln p, and entr(0) = 0
    if p.ndim == 1:
        return entr(p) + entr(1 - p)
    return (entr(p) + entr(1 - p) if p.shape[axis] == 1 else entr(p)).sum(axis)


def _split(members: Iterable[Floats], axis: int = -1) -> "UncertaintySplit":
    """The entropy split from two running sums, so that only one member is in memory at a time."""
    M, sum_p, sum_H = 0, np.zeros(1), np.zeros(1)
    for p_m in members:
        M, sum_p, sum_H = M + 1, sum_p + p_m, sum_H + _entropy(p_m, axis)
    mean = sum_p / M
    total = _entropy(mean, axis)
    aleatoric = np.minimum(sum_H / M, total)  # rounding must not make the difference negative
    return UncertaintySplit(mean, total, aleatoric, epistemic=total - aleatoric)


@dataclass(frozen=True, eq=False)
class UncertaintySplit:
    """A prediction and its uncertainty for each row, with ``total = aleatoric + epistemic``."""

    mean: Floats
    """The members' average prediction."""
    total: Floats
    """The uncertainty of the members' pooled forecast."""
    aleatoric: Floats
    """The part that the average member puts down to noise."""
    epistemic: Floats
    """The part that comes from disagreement between members."""


def entropy(y_prob: ArrayLike) -> Floats:
    r"""The entropy of each row in nats, :math:`H(p) = -\sum_k p_k \ln p_k`.

    Parameters
    ----------
    y_prob : array of shape (n,) or (n, K)
        The probability of class 1, or of every class. A single column stands for two classes.

    Examples
    --------
    >>> entropy([0.5, 0.9, 1.0]).round(4)
    array([0.6931, 0.3251, 0.    ])
    """
    return _entropy(check.as_class_probabilities(y_prob, "y_prob").astype(np.float64, copy=False))


def entropy_split(
    predictions: ArrayLike | Iterator[ArrayLike],
    *,
    from_logits: bool = False,
    class_axis: int | None = None,
) -> UncertaintySplit:
    r"""Split the entropy of the members' mean probabilities :math:`\bar p`, in nats.

    .. math::

        \underbrace{H(\bar p)}_{\text{total}}
        = \underbrace{\frac1M \sum_m H(p_m)}_{\text{aleatoric}}
        + \underbrace{\frac1M \sum_m \mathrm{KL}(p_m \,\|\, \bar p)}_{\text{epistemic}}

    The epistemic part is the mutual information between the outcome and the choice of member.

    Parameters
    ----------
    predictions : array of shape (M, n), (M, n, 1) or (M, n, ..., K)
        Each member's probability of class 1, or of every class. A generator that yields one
        member at a time saves the memory of the stack.
    from_logits : bool
        Read the predictions as logits, which may be -inf. They become probabilities before they
        are averaged.
    class_axis : int, optional
        Where the classes are in the stack: 2 for shape (M, n, K, H, W), and -1 if they are last.
        Logits cannot show this, so name it for those of sequences and images.

    Returns
    -------
    UncertaintySplit
        The mean has the shape of one member's predictions; the three parts have no class axis.

    Examples
    --------
    Two members give one row the probabilities 0.99 and 0.8.

    >>> split = entropy_split([[0.99], [0.8]])
    >>> split.total.round(4), split.aleatoric.round(4), split.epistemic.round(4)
    (array([0.3359]), array([0.2782]), array([0.0577]))
    """
    if not isinstance(predictions, Iterator):
        stack = check.as_array(predictions, "predictions", allow_infinite=True)
        _require_members(stack, "predictions")
        predictions = iter(stack)
    if class_axis is not None and class_axis > 0:
        class_axis -= 1  # a single member has no axis for the members
    members = _probabilities(predictions, "predictions", from_logits, class_axis)
    return _split(members, class_axis or -1)


def variance_split(means: ArrayLike, variances: ArrayLike) -> UncertaintySplit:
    r"""Split the variance of the members' pooled forecast, by the law of total variance.

    .. math::

        \operatorname{Var}(y \mid x)
        = \underbrace{\frac1M \sum_m \sigma_m^2}_{\text{aleatoric}}
        + \underbrace{\frac1M \sum_m (\mu_m - \bar\mu)^2}_{\text{epistemic}}

    Parameters
    ----------
    means : array of shape (M, n, ...)
        Each member's predicted mean.
    variances : array of the same shape, or one number
        Each member's predicted noise variance (not its standard deviation). Members that
        predict no variance can share one, such as the mean squared error on held-out rows.

    Returns
    -------
    UncertaintySplit
        Four arrays of shape (n, ...).

    Examples
    --------
    >>> split = variance_split(means=[[1.0], [5.0]], variances=[[2.0], [4.0]])
    >>> split.mean, split.total, split.aleatoric, split.epistemic
    (array([3.]), array([7.]), array([3.]), array([4.]))
    """
    mu, noise = check.as_array(means, "means"), check.as_array(variances, "variances")
    _require_members(mu, "means")
    if noise.shape not in ((), mu.shape):
        raise ValueError(
            f"variances must be one number or have the shape of means, {mu.shape}, "
            f"but has shape {noise.shape}."
        )
    if noise.min() < 0:
        raise ValueError(
            f"variances must be zero or more, but holds {noise.min()}. "
            "If these are log-variances, apply np.exp first."
        )
    aleatoric = np.broadcast_to(noise, mu.shape).mean(axis=0, dtype=np.float64)
    epistemic = mu.var(axis=0, dtype=np.float64)
    mean = mu.mean(axis=0, dtype=np.float64)
    return UncertaintySplit(mean, aleatoric + epistemic, aleatoric, epistemic)


class MemberPredictor(ABC):
    """The base of every predictor with members. A subclass writes one method, :meth:`members`.

    Attributes
    ----------
    from_logits : bool
        Whether the members' outputs are logits. A single output is read as that of class 1.
    class_axis : int, optional
        Where the classes are in one member's output: 1 for shape (n, K, H, W), and -1 if they are
        last. Logits cannot show this, so name it for those of sequences and images.

    Examples
    --------
    A logistic model, with three draws from the posterior of its slope:

    >>> class Draws(MemberPredictor):
    ...     from_logits = True
    ...     def members(self, x):
    ...         for slope in [0.5, 1.0, 1.5]:
    ...             yield slope * np.asarray(x)
    >>> Draws().mutual_information([0.0, 2.0]).round(3)
    array([0.   , 0.035])
    """

    from_logits: bool = False
    class_axis: int | None = None

    @abstractmethod
    def members(self, x: Any) -> Iterable[ArrayLike]:
        """Yield each member's output for the rows ``x``, of shape (n, ...)."""

    def predict(self, x: Any) -> tuple[Floats, Floats, Floats]:
        """The members' mean prediction, their standard deviation, and all their predictions.

        With ``from_logits=True`` these are of probabilities. Otherwise they are of the outputs as
        they come, which suits regression too. Only this method needs memory for every member.

        Returns
        -------
        mean, std : arrays of shape (n, ...)
            Shaped like one member's output.
        members : array of shape (M, n, ...)
            The predictions behind them.
        """
        if self.from_logits:
            members = np.stack(list(self._probabilities(x)))
        else:
            members = np.stack(list(_alike(self.members(x), _OUTPUT, allow_infinite=False)))
        return members.mean(axis=0), members.std(axis=0), members

    def decompose(self, x: Any) -> UncertaintySplit:
        """A classifier's mean probabilities, with total, aleatoric and epistemic entropy.

        All four come from one set of members, in memory that does not grow with their number.
        See :func:`~uq_lib.uncertainty.entropy_split`.
        """
        return _split(self._probabilities(x), self.class_axis or -1)

    def predictive_entropy(self, x: Any) -> Floats:
        """A classifier's total uncertainty in nats: the entropy of the mean probabilities."""
        return self.decompose(x).total

    def mutual_information(self, x: Any) -> Floats:
        """A classifier's epistemic uncertainty in nats: total less the members' mean entropy."""
        return self.decompose(x).epistemic

    def _probabilities(self, x: Any) -> Iterator[Floats]:
        return _probabilities(self.members(x), _OUTPUT, self.from_logits, self.class_axis)


_OUTPUT = "a member's output"
_ADVICE = "If these are logits, pass from_logits=True."


def _require_members(stack: Floats, name: str) -> None:
    if stack.ndim < 2:
        raise ValueError(
            f"{name} must have shape (members, rows, ...), but has shape {stack.shape}. "
            "Stack the members' predictions with np.stack, even if there is only one row."
        )


def _alike(members: Iterable[ArrayLike], name: str, allow_infinite: bool) -> Iterator[Floats]:
    """A float64 copy of each member. There must be at least one, and all of one shape."""
    shape = None
    for member in members:
        values = np.array(check.as_array(member, name, allow_infinite=allow_infinite), float)
        shape = shape or values.shape
        if values.shape != shape or not shape:
            raise ValueError(
                "Every member must give the same shape, with one prediction for each row, but "
                f"there are shapes {shape} and {values.shape}."
            )
        yield values
    if shape is None:
        raise ValueError("There are no members. A generator can be used only once.")


def _class_axis(shape: tuple[int, ...], axis: int | None, from_logits: bool) -> int:
    """The axis that the caller named, or the last one where that is safe."""
    if axis is None and from_logits and len(shape) > 2 and max(shape[1:]) > 1:
        raise ValueError(
            f"Logits of shape {shape} do not show which axis holds the classes. "
            "Name it with class_axis, which is -1 for the last."
        )
    if axis is not None and not 0 < abs(axis) < len(shape):
        raise ValueError(
            f"class_axis must name an axis after the rows, but each member has shape {shape}."
        )
    return axis or -1


def _probabilities(
    members: Iterable[ArrayLike], name: str, from_logits: bool, axis: int | None
) -> Iterator[Floats]:
    """Each member's checked probabilities, in the shape of its output."""
    for m, values in enumerate(_alike(members, name, allow_infinite=True)):
        if m == 0:
            last = _class_axis(values.shape, axis, from_logits)
        values = np.moveaxis(values, last, -1)
        several_classes = values.ndim > 1 and values.shape[-1] > 1
        if from_logits and several_classes:
            p = scipy.special.softmax(check.as_logit_array(values, name), axis=-1)
        elif from_logits:
            p = scipy.special.expit(values)
        else:
            p = check.as_fractions(values, name, advice=_ADVICE)
            if several_classes:
                advice = f"{_ADVICE} If the classes are not last, pass class_axis."
                check.require_rows_sum_to_one(p, name, advice=advice)
        yield np.moveaxis(p, -1, last)


def semantic_entropy(meanings: Iterable[Iterable[Hashable]]) -> Floats:
    r"""The entropy in nats of each question's sampled answers, grouped by what they mean.

    If a share :math:`f_c` of the samples has the meaning :math:`c`, it is
    :math:`-\sum_c f_c \ln f_c`, the *discrete* semantic entropy. It needs no token probabilities.
    With :math:`M` samples it is at most :math:`\ln M`, so give each question the same number.

    Parameters
    ----------
    meanings : a row for each question
        A label for each sample, such as a string or a cluster's number. Samples mean the same
        if their labels are equal, so tidy or cluster free text first.

    Examples
    --------
    >>> semantic_entropy([["Peru", "Peru", "Peru", "Peru"], ["Peru", "Chile", "Peru", "Cuba"]])
    array([0.        , 1.03972077])
    """
    counts = [np.array(sorted(Counter(row).values())) for row in _rows_of_labels(meanings)]
    return np.array([scipy.special.entr(count / count.sum()).sum() for count in counts])


def _rows_of_labels(meanings: object) -> Iterator[NDArray[Any]]:
    import pandas as pd

    for i, given in enumerate(np.atleast_1d(np.asarray(meanings, dtype=object))):
        row = np.asarray(given, dtype=object)
        if row.ndim != 1 or not row.size:
            raise ValueError(
                f"Row {i} of meanings is {given!r}. Pass a list of labels for each question, "
                'as in [["Peru", "Chile"]].'
            )
        if pd.isna(row).any():
            raise ValueError(f"Row {i} of meanings has a missing label. Give every sample one.")
        yield check.from_tensor(list(row))
