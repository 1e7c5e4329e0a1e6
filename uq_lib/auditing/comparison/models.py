"""Compare models by the usual metrics and by utility, and ask whether the two agree."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib._stats import rows_by_group
from uq_lib.auditing.comparison import wording
from uq_lib.auditing.comparison.differences import Difference, PairedModels
from uq_lib.auditing.page import Finding
from uq_lib.auditing.statistics.rows import as_outcomes
from uq_lib.calibration import CalibrationDiagnostics, top_label
from uq_lib.decisions.abstention import is_correct
from uq_lib.decisions.comparison import rank_alignment
from uq_lib.decisions.priors import CostPrior
from uq_lib.decisions.utility import prior_weighted_utility
from uq_lib.scores import brier_score, log_loss

if TYPE_CHECKING:
    import pandas as pd

HIGHER_IS_BETTER = {"NLL": False, "Brier": False, "ECE": False, "Accuracy": True, "Utility": True}


def _as_models(forecasts: object, classes: check.Classes) -> dict[str, Floats]:
    """Each model's (n, K) probabilities, with errors that name the model."""
    if not hasattr(forecasts, "items") or not (items := list(forecasts.items())):
        raise ValueError("forecasts must map names to probabilities, as in {'forest': p}.")
    checked = {
        name: check.as_class_probabilities(p, f"forecasts[{name!r}]", classes) for name, p in items
    }
    shapes = {name: probs.shape for name, probs in checked.items()}
    if len(set(shapes.values())) > 1:
        raise ValueError(f"forecasts must cover the same rows and classes, but has {shapes}.")
    return checked


def _diagnose(y: Ints, probs: Floats, n_bins: int) -> CalibrationDiagnostics:
    outcome, p = (y, probs[:, 1]) if probs.shape[1] == 2 else top_label(y, probs)
    return CalibrationDiagnostics(outcome, p, n_bins)


class ModelComparison:
    """Score several models on the same rows. It shows itself as a table.

    :meth:`verdict` says which model is better and whether by more than chance, and
    :meth:`to_html` writes a page that also says where.

    Parameters
    ----------
    y_true : array of shape (n,)
        Class indices, or the names in ``classes``.
    forecasts : dict or DataFrame
        Each model's name, and its probabilities of shape (n,) or (n, K).
    prior : CostPrior, optional
        The prior of :func:`prior_weighted_utility`. With one, utility decides which model is
        better. Without one, the Brier score decides, and there is no ``Utility`` column.
    groups : array of shape (n,), optional
        A name for each row, not derived from its outcome. Each group is compared as well.
    classes : list, optional
        The class of each column, the same for every model, as in :func:`~uq_lib.auditing.audit`.
    n_bins : int
        For the ECE: that of class 1 with two classes, and of the top label with more.

    Attributes
    ----------
    metrics : DataFrame
        A row for each model, with ``NLL``, ``Brier``, ``ECE``, ``Accuracy`` and ``Utility``.

    Examples
    --------
    >>> from uq_lib.decisions import UniformPrior
    >>> forecasts = {"timid": [0.4, 0.4, 0.6, 0.6], "bold": [0.1, 0.6, 0.9, 0.9]}
    >>> comparison = ModelComparison([0, 0, 1, 1], forecasts, UniformPrior(0.7, 0.85))
    >>> comparison.rankings()["Accuracy"], comparison.rankings()["Utility"]
    ('timid > bold', 'bold > timid')
    >>> ModelComparison([0, 0, 1, 1], forecasts).verdict().headline
    '“bold” scores best on these rows, but its lead over “timid” could be chance.'
    """

    def __init__(
        self,
        y_true: ArrayLike,
        forecasts: Mapping[str, ArrayLike],
        prior: CostPrior | None = None,
        *,
        n_bins: int = 15,
        groups: ArrayLike | None = None,
        classes: ArrayLike | None = None,
    ) -> None:
        import pandas as pd

        names = check.as_classes(classes)
        models = _as_models(forecasts, names)
        first = next(iter(models.values()))
        y = as_outcomes(y_true, names, first.shape[1])
        check.same_length(y_true=y, forecasts=first)
        self._diagnostics = {name: _diagnose(y, probs, n_bins) for name, probs in models.items()}
        rows = [
            {
                "NLL": log_loss(y, probs),
                "Brier": brier_score(y, probs),
                "ECE": self._diagnostics[name].ece,
                "Accuracy": is_correct(probs, y).mean(),
            }
            for name, probs in models.items()
        ]
        self.metrics = pd.DataFrame(rows, index=list(models))
        if prior is not None:
            self.metrics["Utility"] = [prior_weighted_utility(y, p, prior) for p in models.values()]
        parts = None if groups is None else rows_by_group(groups, y_true=y)
        self._paired = PairedModels(
            y.copy(), {m: p.copy() for m, p in models.items()}, prior, parts
        )

    @cached_property
    def _differences(self) -> list[Difference]:
        return self._paired.differences()

    def differences(self) -> "pd.DataFrame":
        """The best model's ``gain`` over each ``rival``, in an interval from ``low`` to ``high``.

        ``better`` names the model that is ahead by more than chance, and is missing if neither is.
        The chance of naming one wrongly is at most about 5% for all rows (``by == "all"``),
        however many models there are. The two leading models are then compared in each ``part``:
        bands of their mean forecast, and groups. Those share another 5%. The intervals cover the
        sampling of independent test rows, not the training of the models.
        """
        import pandas as pd

        return pd.DataFrame([vars(d) | {"better": d.better} for d in self._differences])

    def verdict(self) -> Finding:
        """Which model is better, in words.

        Its ``status`` is ``"ok"`` if one beats all others by more than chance, ``"unknown"`` if
        the rows cannot tell, and ``"note"`` if the two leaders score alike whatever the outcomes.
        """
        return wording.verdict(self._paired, self._differences)

    def to_html(
        self, path: str | os.PathLike[str] | None = None, *, overwrite: bool = False
    ) -> str:
        """The verdict and its evidence as one web page, which is also written to ``path`` if given.

        A file that exists raises ``FileExistsError``, unless ``overwrite`` is true.
        """
        page = wording.page(self._paired, self._differences, self.table)
        return page.to_html(path, overwrite=overwrite)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """``metrics``, with each ECE beside the noise floor that a calibrated model would score."""
        table = self.metrics.copy()
        floors = [diagnostics.noise_floor() for diagnostics in self._diagnostics.values()]
        table.insert(list(table).index("ECE") + 1, "ECE floor", floors)
        return table

    def ranks(self) -> "pd.DataFrame":
        """Each model's place under each metric. The best is 1, and tied models share a place."""
        signs = [-1 if HIGHER_IS_BETTER[name] else 1 for name in self.metrics.columns]
        return self.metrics.mul(signs).rank(method="min").astype(int)

    def rankings(self) -> dict[str, str]:
        """For each metric, the models from best to worst, as in ``"B > A = C"``."""
        return {
            str(name): " > ".join(
                " = ".join(map(str, tied.index)) for _, tied in places.groupby(places)
            )
            for name, places in self.ranks().items()
        }

    def alignment(self, utility: ArrayLike | Mapping[str, float] | None = None) -> "pd.DataFrame":
        """Each metric's :func:`rank_alignment` with a utility.

        By default that is the ``Utility`` column, whose agreement with itself proves nothing. For
        a real test, pass the utilities that the models earned on other rows: by name in a dict or
        Series, or in the models' order.
        """
        import pandas as pd

        if utility is None and "Utility" not in self.metrics:
            raise ValueError(
                "There is no utility to align with. Pass one, or compare with a prior."
            )
        target: Any = self.metrics["Utility"] if utility is None else utility
        if hasattr(target, "keys"):
            if missing := [model for model in self.metrics.index if model not in target]:
                raise ValueError(f"utility has no value for {missing[0]!r}. Name every model.")
            target = [target[model] for model in self.metrics.index]
        rows = [
            rank_alignment(self.metrics[name], target, higher_is_better=HIGHER_IS_BETTER[name])
            for name in self.metrics.columns
        ]
        return pd.DataFrame(rows, index=self.metrics.columns, columns=["Spearman", "Kendall"])

    def __repr__(self) -> str:
        return self.table.to_string(float_format="{:.4f}".format)

    def _repr_html_(self) -> str:
        table = self.table.to_html(float_format="{:.4f}".format, border=0)  # names are escaped
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'
