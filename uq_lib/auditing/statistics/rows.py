"""The reader's predictions, checked and shuffled once for every part of the audit."""

import re
from collections.abc import Hashable
from typing import Any, ClassVar

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib.auditing.page.words import counted, percent, quoted
from uq_lib.auditing.statistics.gaps import ROUNDING, Gaps, rarer
from uq_lib.auditing.statistics.periods import period_ranks
from uq_lib.auditing.statistics.repeats import count_copies
from uq_lib.calibration import top_label

MIN_ROWS = 10  # of a group to be tested, and of an outcome for a normal approximation


class Rows:
    """What both audits test: a forecast ``p`` of an ``event`` in each row, in a random order.

    ``fit`` and ``test`` slice the two halves, and ``order`` holds each row's position in the
    reader's arrays. ``group`` indexes ``group_names``, which ``periods`` may rank in time.
    ``terms`` are what a cell sums over its rows, for :meth:`gaps`.
    """

    subject: ClassVar[str]
    difference: ClassVar[str]  # what a gap is, for an axis
    classes: list[Hashable] | None = None
    rounding = 0.0  # how far each forecast may have been moved

    def __init__(
        self,
        event: Ints,
        p: Floats,
        forecast: list[Floats | Ints],
        outcome: list[Floats | Ints],
        groups: ArrayLike | None,
        name: str | None,
        tolerance: float,
        seed: int,
    ) -> None:
        if not isinstance(name, str | None):
            raise ValueError(f"name must be text, to head the report, but is {name!r}.")
        self.n, self.name = len(p), name
        self.tolerance = check.as_fraction(tolerance, "tolerance")
        self.seed = check.as_count(seed, "seed", minimum=0)
        self.group_names: list[Hashable] = []
        self.periods: Ints | None = None
        group: Ints = np.zeros(self.n, dtype=np.intp)
        if groups is not None:
            self.group_names, group = check.as_groups(groups, "groups")
            check.same_length(y_true=p, groups=group)
            self.periods = period_ranks(groups, self.group_names, group)

        # Sorting before the shuffle makes the report the same however the rows were ordered.
        by_key = np.lexsort([*forecast, *outcome, group][::-1])
        self.copies = count_copies(
            [key[by_key] for key in forecast],
            [key[by_key] for key in (*outcome, group)],
            event[by_key],
            p[by_key],
        )
        self.order = order = np.random.default_rng(self.seed).permutation(by_key)
        self.event, self.p, self.group = event[order], p[order].astype(float), group[order]
        self.fit, self.test = slice(0, self.n // 2), slice(self.n // 2, self.n)
        self.terms: list[Floats | Ints] = [self.p, self.event]
        self.base_rate = float(rarer(self.p.mean(), self.event.mean()))

    def gaps(
        self,
        sums: ArrayLike,
        miss: ArrayLike,
        base_rate: ArrayLike | None = None,
        summed: ArrayLike = 1,
    ) -> Gaps:
        """Test cells, whose forecast adds up ``summed`` probabilities. See :meth:`Gaps.measure`."""
        rate = self.base_rate if base_rate is None else base_rate
        return Gaps.measure(
            sums, miss, self.tolerance, rate, self.copies, np.multiply(summed, self.rounding)
        )

    def group_label(self, code: int) -> str:
        """A group's name as text. A date loses its midnight."""
        return re.sub(r"(?<=-\d\d)[T ]00:00[:.0]*$", "", str(self.group_names[code]))

    def group_name(self, code: int) -> str:
        """A group's name, for use in a sentence."""
        return quoted(self.group_label(code))

    def size(self) -> str:
        groups = f" in {counted(len(self.group_names), 'group')}" if self.group_names else ""
        return counted(self.n, "row") + groups

    def describe(self) -> str:
        """What was audited."""
        raise NotImplementedError

    def compare(self, cell: Gaps) -> str:
        """A clause that sets a cell's forecast beside what happened."""
        raise NotImplementedError


def _rounding(probs: Floats) -> float:
    """Half of the last decimal place, if there are at most four. It is at most that of two."""
    for scale in (100, 1000, 10_000):
        if np.allclose(probs, np.round(probs * scale) / scale, rtol=0, atol=ROUNDING):
            return 0.5 / scale
    return 0.0


def as_outcomes(y_true: ArrayLike, classes: check.Classes, n_classes: int) -> Ints:
    """Each label's column. Unless the classes are named by numbers, a number is a column."""
    numeric = np.asarray(check.from_tensor(y_true)).dtype.kind in "biuf"
    if numeric and not any(re.fullmatch(r"[-\d.]+|True|False", str(c)) for c in classes or []):
        if (check.as_vector(y_true, "y_true") % 1).any():
            raise ValueError(
                "y_true must hold classes, but holds fractions. Check that the arguments are in "
                "the right order. For an outcome that is a quantity, use audit_regression."
            )
        classes = None
    return check.as_labels(y_true, "y_true", n_classes, classes)


class ClassRows(Rows):
    """Labels ``y`` and class probabilities ``probs``.

    The event is "it is class 1" for two classes, and "the likeliest class is right" for more.
    """

    subject, difference = "probabilities", "Observed − forecast"

    def __init__(self, y_true: ArrayLike, y_prob: ArrayLike, classes: Any, **options: Any) -> None:
        self.classes = check.as_classes(classes)
        probs = check.as_class_probabilities(y_prob, "y_prob", self.classes)
        self.n_classes, self.one_column = probs.shape[1], check.n_columns(y_prob) == 1
        y = as_outcomes(y_true, self.classes, self.n_classes)
        check.same_length(y_true=y, y_prob=probs)
        self.binary = self.n_classes == 2
        event, p = (y, probs[:, 1]) if self.binary else top_label(y, probs)
        p_true = probs[np.arange(len(y)), y]
        super().__init__(event, p, [p], [y] if self.binary else [p_true, y], **options)
        self.y, self.probs, self.p_true = y[self.order], probs[self.order], p_true[self.order]
        if not p_true.all():  # one event at a rounded 0 would otherwise be proof of a fault
            self.rounding = _rounding(self.probs[:1000])
        self.class_counts = np.bincount(y, minlength=self.n_classes)
        self.one_class = np.count_nonzero(self.class_counts) == 1

    def class_name(self, k: int) -> str:
        """A class's name, for use in a sentence."""
        named = self.classes and isinstance(self.classes[k], str)
        label = self.classes[k] if self.classes else k
        return quoted(label) if named else f"class {label}"

    def describe(self) -> str:
        what = f"{self.class_name(1)}, as against {self.class_name(0)}"
        if not self.binary:
            what = f"each of {self.n_classes:,} classes"
        return f"{self.size()}. The model forecasts the probability of {what}."

    def compare(self, cell: Gaps, k: int | None = None) -> str:
        """Or, given ``k``, a forecast of that class."""
        forecast, observed = percent(float(cell.forecast)), percent(float(cell.observed))
        if k is None and not self.binary:
            return f"the model was {forecast} sure on average, and was right {observed} of the time"
        name = self.class_name(1 if k is None else k)
        return f"{name} was forecast at {forecast} on average, and occurred {observed} of the time"


class IntervalRows(Rows):
    """Outcomes ``y`` and intervals ``bounds``. The event is that the interval holds the outcome.

    ``normal`` is the mean and the variance, if the intervals were made from those.
    """

    subject, difference = "intervals", "Coverage − target"

    def __init__(
        self,
        y_true: ArrayLike,
        intervals: ArrayLike | None,
        mean: ArrayLike | None,
        variance: ArrayLike | None,
        alpha: float,
        **options: Any,
    ) -> None:
        y, normal = check.as_vector(y_true, "y_true"), None
        if intervals is not None and mean is None and variance is None:
            bounds = check.as_intervals(intervals, "intervals")
            check.same_length(y_true=y, intervals=bounds)
        elif intervals is None and mean is not None and variance is not None:
            if np.ndim(check.from_tensor(variance)) == 0:
                variance = np.full(len(y), check.from_tensor(variance))
            normal = check.as_vector(mean, "mean"), check.as_positive_vector(variance, "variance")
            check.same_length(y_true=y, mean=normal[0], variance=normal[1])
            reach = -scipy.special.ndtri(alpha / 2) * np.sqrt(normal[1])
            bounds = np.column_stack([normal[0] - reach, normal[0] + reach])
        else:
            raise ValueError(
                "Pass either intervals, or both mean and variance. For point predictions alone, "
                "first make intervals with SplitConformalRegressor."
            )
        lower, upper = bounds.T
        if (np.isinf(lower) & (lower == upper)).any():
            raise ValueError("intervals has a row with both ends at the same infinity. Drop it.")
        covered = ((lower <= y) & (y <= upper)).astype(int)
        super().__init__(covered, np.full(len(y), 1 - alpha), [lower, upper], [y], **options)
        self.alpha, self.target = alpha, f"{100 * (1 - alpha):.6g}%"
        self.y, self.bounds = y[self.order], bounds[self.order]
        self.normal = normal and (normal[0][self.order], normal[1][self.order])
        self.lower, self.upper = self.bounds.T
        self.width, self.finite = self.upper - self.lower, bool(np.isfinite(bounds).all())
        # To three digits, so that equal widths are not told apart by rounding errors.
        ordinary = (self.width > 0) & np.isfinite(self.width)
        unit = 10 ** np.floor(np.log10(np.where(ordinary, self.width, 1)) + 1e-4)
        self.rounded_width = np.round(self.width / unit, 2) * unit
        self.on_end = (self.y == self.lower) | (self.y == self.upper)
        if self.on_end.any():
            self.terms.append(self.on_end.astype(int))

    def describe(self) -> str:
        source = ", made from a normal forecast," if self.normal else ""
        return (
            f"{self.size()}. Each has an interval{source} that should hold the outcome "
            f"{self.target} of the time."
        )

    def compare(self, cell: Gaps) -> str:
        return (
            f"the intervals held the outcome {percent(float(cell.observed))} of the time, against "
            f"a target of {self.target}"
        )
