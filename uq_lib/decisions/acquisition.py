"""Active learning: spend a budget of labels on the rows that a model is least sure about."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib.decisions.abstention import is_correct
from uq_lib.uncertainty import entropy_split

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

STRATEGIES = ("mutual_information", "entropy", "margin")
Trainer: TypeAlias = Callable[[Floats, Ints, int], Callable[[Floats], ArrayLike]]


def _as_members(value: ArrayLike, name: str) -> Floats:
    """Probabilities of shape (M, n, K). One column p becomes (1 - p, p)."""
    probs = check.as_fractions(value, name)
    if probs.ndim not in (2, 3):
        raise ValueError(
            f"{name} must have shape (members, n, K), or (members, n) for two classes, but has "
            f"shape {probs.shape}. For a single model, pass [probabilities]."
        )
    return np.stack([check.as_class_probabilities(member, name) for member in probs])


@dataclass
class UncertaintyActiveLearner:
    """Choose the next rows to label from a pool of unlabelled ones.

    Parameters
    ----------
    batch_size : int
        How many rows to choose at a time.
    strategy : {"mutual_information", "entropy", "margin"}
        The first two take the largest values. The margin, the gap between the two most probable
        classes, is small when a model is unsure, so that strategy takes the smallest.

    Examples
    --------
    >>> learner = UncertaintyActiveLearner(batch_size=1, strategy="margin")
    >>> learner.select([0.05, 0.9], pool_indices=[10, 11])
    array([10])
    """

    batch_size: int = 100
    strategy: str = "mutual_information"

    def __post_init__(self) -> None:
        check.as_count(self.batch_size, "batch_size")
        check.one_of(self.strategy, "strategy", STRATEGIES)

    def score(self, member_probs: ArrayLike) -> Floats:
        """Compute this strategy's value for each row, ready for :meth:`select`.

        Parameters
        ----------
        member_probs : array of shape (M, n, K) or (M, n)
            Each member's probabilities of every class, or of class 1.

        Examples
        --------
        >>> UncertaintyActiveLearner().score([[0.99], [0.8]]).round(4)
        array([0.0577])
        """
        members = _as_members(member_probs, "member_probs")
        if self.strategy == "margin":
            second, first = np.partition(members.mean(axis=0), -2, axis=1)[:, -2:].T
            return np.asarray(first - second)
        if self.strategy == "entropy":
            return entropy_split(members).total
        if len(members) < 2:
            raise ValueError(
                "member_probs has one member, whose mutual information is always zero. "
                "Pass several members, or use the strategy 'entropy' or 'margin'."
            )
        return entropy_split(members).epistemic

    def select(self, pool_uncertainties: ArrayLike, pool_indices: ArrayLike) -> NDArray[Any]:
        """Return the chosen entries of ``pool_indices``, the most uncertain first.

        Ties go to the earlier row. A pool smaller than the batch is returned whole.
        """
        self.__post_init__()  # the fields may have been changed since
        values = check.as_vector(pool_uncertainties, "pool_uncertainties")
        indices = np.atleast_1d(pool_indices)
        check.same_length(pool_uncertainties=values, pool_indices=indices)
        if self.strategy == "margin" and values.min() < 0:
            raise ValueError(
                f"pool_uncertainties holds {values.min()}, but a margin is never negative. "
                "Pass the largest probability minus the second largest."
            )
        sureness = values if self.strategy == "margin" else -values
        return indices[np.argsort(sureness, kind="stable")[: self.batch_size]]

    @staticmethod
    def evaluate_acquisition(
        selected_uncertainties: ArrayLike, pool_uncertainties: ArrayLike
    ) -> dict[str, float]:
        """Compare the chosen rows' uncertainty with the pool's.

        This shows that the selection ran, not that it helped: for that, use
        :func:`active_learning_curves`.

        Returns
        -------
        dict
            ``mean_selected_uncertainty``, ``mean_pool_uncertainty`` and ``uncertainty_ratio``,
            which is NaN if the pool's mean is zero.
        """
        selected = float(check.as_vector(selected_uncertainties, "selected_uncertainties").mean())
        pool = float(check.as_vector(pool_uncertainties, "pool_uncertainties").mean())
        return {
            "mean_selected_uncertainty": selected,
            "mean_pool_uncertainty": pool,
            "uncertainty_ratio": selected / pool if pool else np.nan,
        }


def _mean_and_error(runs: Floats) -> tuple[Floats, Floats]:
    """The mean over the first axis and its standard error, which is NaN for a single run."""
    if len(runs) == 1:
        return runs[0], np.full_like(runs[0], np.nan)
    return runs.mean(axis=0), runs.std(axis=0, ddof=1) / np.sqrt(len(runs))


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """The result of :func:`active_learning_curves`.

    Attributes
    ----------
    n_labels : array of shape (rounds + 1,)
        The number of labelled rows at each fit.
    accuracies : dict
        For ``"random"`` and each strategy, test accuracy of shape (seeds, rounds + 1).
    labeled : dict
        For each of them, the pool's rows in the order they were labelled, one row per seed.
    """

    n_labels: Ints
    accuracies: dict[str, Floats]
    labeled: dict[str, Ints]

    def summary(self, after_round: int | None = None) -> "pd.DataFrame":
        """Accuracy after one round (by default the last), and its gain over random choice.

        The gain is taken seed by seed. Its standard error covers the variation between seeds,
        not the sampling of the pool and the test rows.
        """
        import pandas as pd

        last = len(self.n_labels) - 1
        at = last if after_round is None else check.as_count(after_round, "after_round", minimum=0)
        if at > last:
            raise ValueError(f"after_round must be at most {last}, but is {at}.")
        runs = np.column_stack([curves[:, at] for curves in self.accuracies.values()])
        gain, error = _mean_and_error(runs - self.accuracies["random"][:, [at]])
        columns = {"accuracy": runs.mean(axis=0), "gain over random": gain, "standard error": error}
        return pd.DataFrame(columns, index=list(self.accuracies))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each mean curve, in a band of one standard error either side."""
        from uq_lib.plotting.decisions import draw_learning_curves

        bands = {name: _mean_and_error(runs) for name, runs in self.accuracies.items()}
        return draw_learning_curves(self.n_labels, bands, ax)


def _predict_members(predict: Callable[[Floats], ArrayLike], X: Floats) -> Floats:
    members = _as_members(predict(X), "The result of predict")
    if members.shape[1] != len(X):
        raise ValueError(
            f"predict was given {len(X)} rows, but returned {len(members)} members' probabilities "
            f"for {members.shape[1]}. Put members first; for one model, return [probabilities]."
        )
    return members


def _label_and_retrain(
    train: Trainer,
    pool: tuple[Floats, Ints],
    test: tuple[Floats, Ints],
    n_labels: Ints,
    strategy: str,
    seed: int,
) -> tuple[list[float], Ints]:
    """One run: its test accuracy at each size, and the rows that it labelled."""
    (X, y), (X_test, y_test) = pool, test
    labeled, waiting = np.split(np.random.default_rng(seed).permutation(len(y)), [n_labels[0]])
    accuracies = []
    for batch_size in np.diff(n_labels, append=n_labels[-1]):
        predict = train(X[labeled], y[labeled], seed)
        test_probs = _predict_members(predict, X_test).mean(axis=0)
        accuracies.append(float(is_correct(test_probs, y_test).mean()))
        chosen = waiting[:batch_size]  # the pool was shuffled, so this is a random batch
        if batch_size and strategy != "random":
            learner = UncertaintyActiveLearner(int(batch_size), strategy)
            chosen = learner.select(learner.score(_predict_members(predict, X[waiting])), waiting)
        labeled, waiting = np.append(labeled, chosen), waiting[~np.isin(waiting, chosen)]
    return accuracies, labeled


def _as_table(X: ArrayLike, y: ArrayLike, part: str) -> tuple[Floats, Ints]:
    features = np.atleast_1d(check.as_array(X, f"X_{part}"))
    n_classes = max(2, int(check.as_vector(y, f"y_{part}").max()) + 1)
    labels = check.as_labels(y, f"y_{part}", n_classes)
    check.same_length(**{f"X_{part}": features, f"y_{part}": labels})
    return features, labels


def active_learning_curves(
    train: Trainer,
    X_pool: ArrayLike,
    y_pool: ArrayLike,
    X_test: ArrayLike,
    y_test: ArrayLike,
    *,
    strategies: Sequence[str] = STRATEGIES,
    n_initial: int = 100,
    batch_size: int = 100,
    n_rounds: int = 5,
    seeds: Iterable[int] = (0, 1, 2, 3, 4),
) -> LearningCurves:
    """Label, retrain and test, round after round, beside a control that labels at random.

    Under one seed, every strategy starts from the same random rows. A label reaches ``train``
    only after its row has been chosen.

    Parameters
    ----------
    train : callable
        ``train(X, y, seed)`` fits a new model and returns a function ``predict(X)``, which gives
        the members' probabilities: shape (M, n, K), or (M, n) for two classes. All K classes
        need a column, even those that have no label yet.
    X_pool, y_pool : arrays
        The rows that can be labelled, and their class indices.
    X_test, y_test : arrays
        Other rows, on which accuracy is measured.
    strategies : sequence of str
        See :class:`UncertaintyActiveLearner`. ``"random"`` is always added.
    n_initial, batch_size, n_rounds : int
        The first random labels, the labels added in each round, and the number of rounds.
    seeds : iterable of int
        One run of every strategy for each.

    Examples
    --------
    >>> def train(X, y, seed):  # one member, with its boundary midway between the classes
    ...     cut = (X[y == 0].max() + X[y == 1].min()) / 2
    ...     return lambda X: [1 / (1 + np.exp(cut - X))]
    >>> x = np.linspace(-1, 1, 200)
    >>> curves = active_learning_curves(
    ...     train, x, x > 0, x + 0.001, x > 0, strategies=["margin"], n_initial=10, batch_size=2
    ... )
    >>> float(curves.summary().loc["margin", "accuracy"])
    1.0
    """
    pool, test = _as_table(X_pool, y_pool, "pool"), _as_table(X_test, y_test, "test")
    names = ["random", *([strategies] if isinstance(strategies, str) else strategies)]
    names = [check.one_of(name, "strategies", ("random", *STRATEGIES)) for name in names]
    if not isinstance(seeds, Iterable):
        raise ValueError(f"seeds must list the seeds, as in seeds=range(5), but is {seeds!r}.")
    seeds = [check.as_count(seed, "seeds", minimum=0) for seed in seeds]
    if not seeds:
        raise ValueError("seeds is empty. Pass at least one, as in seeds=range(5).")
    rounds = np.arange(check.as_count(n_rounds, "n_rounds") + 1)
    batch_size = check.as_count(batch_size, "batch_size")
    n_labels = check.as_count(n_initial, "n_initial") + batch_size * rounds
    if n_labels[-1] > len(pool[1]):
        raise ValueError(
            f"n_initial + n_rounds * batch_size is {n_labels[-1]}, but the pool has only "
            f"{len(pool[1])} rows. Ask for fewer labels."
        )
    accuracies, labeled = {}, {}
    for name in dict.fromkeys(names):
        runs = [_label_and_retrain(train, pool, test, n_labels, name, seed) for seed in seeds]
        accuracies[name], labeled[name] = map(np.array, zip(*runs, strict=True))
    return LearningCurves(n_labels, accuracies, labeled)
