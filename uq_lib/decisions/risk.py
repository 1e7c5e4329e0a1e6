"""One report of risks, intervals and uncertainties, for the people who must act on them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uq_lib import _inputs as check
from uq_lib._inputs import Bools, Floats
from uq_lib._inputs.rounding import at_most, tie_allowance, to_double
from uq_lib._stats import widths
from uq_lib.conformal import conformal_quantile

if TYPE_CHECKING:
    import pandas as pd

TIERS = ("low", "medium", "high")
ROWS_SHOWN = 5


def _as_uncertainty(value: ArrayLike, name: str) -> Floats:
    """Uncertainties that are zero or more, forgiving the rounding left by a subtraction."""
    array = check.as_vector(value, name)
    rounded_below_zero = (array < 0) & (array > -1e-6)
    return check.as_positive_vector(np.where(rounded_below_zero, 0, array), name, allow_zero=True)


def _readable(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.3g}"


class RiskAssessmentReport:
    """Gather each row's prediction, risk, interval and uncertainties. It shows itself as tables.

    The report checks its input's form, but cannot check that the probabilities are calibrated or
    that the intervals cover: do that first, on labelled rows.

    Parameters
    ----------
    predictions : array of shape (n,)
        Point predictions.
    calibrated_probs : array of shape (n,)
        The probability of the adverse event.
    conformal_intervals : array of shape (n, 2)
        Lower and upper ends, which may be infinite.
    epistemic_uncertainty, aleatoric_uncertainty : arrays of shape (n,)
        The two kinds of uncertainty, in the same units.
    reference_epistemic : array, optional
        The epistemic uncertainty of familiar rows that the model was not trained on. It sets the
        level above which a row is flagged.
    flag_rate : float
        The largest share of familiar rows that should be flagged, on average.

    Attributes
    ----------
    epistemic_threshold : float or None
        The conformal quantile of ``reference_epistemic`` at ``flag_rate``, if that was given.

    Examples
    --------
    >>> report = RiskAssessmentReport(
    ...     [3300, 2600], [0.05, 0.4], [[2500, 4100], [1500, 3700]], [2, 30], [90, 95],
    ...     reference_epistemic=range(1, 20),
    ... )
    >>> report.risk_tier()
    array(['low', 'high'], dtype=object)
    >>> report.summary()["frac_high_epistemic"]
    0.5
    """

    flag_rate = check.SetOnce[float]()

    def __init__(
        self,
        predictions: ArrayLike,
        calibrated_probs: ArrayLike,
        conformal_intervals: ArrayLike,
        epistemic_uncertainty: ArrayLike,
        aleatoric_uncertainty: ArrayLike,
        *,
        reference_epistemic: ArrayLike | None = None,
        flag_rate: float = 0.1,
    ) -> None:
        self.predictions = check.as_vector(predictions, "predictions").copy()
        self.calibrated_probs = check.as_probabilities(calibrated_probs, "calibrated_probs").copy()
        intervals = check.as_intervals(conformal_intervals, "conformal_intervals")
        self.conformal_intervals = intervals.copy()
        self.epistemic_uncertainty = _as_uncertainty(epistemic_uncertainty, "epistemic_uncertainty")
        self.aleatoric_uncertainty = _as_uncertainty(aleatoric_uncertainty, "aleatoric_uncertainty")
        check.same_length(**vars(self))
        self.flag_rate = check.as_fraction(flag_rate, "flag_rate")
        self.epistemic_threshold: float | None = None
        if reference_epistemic is not None:
            reference = _as_uncertainty(reference_epistemic, "reference_epistemic")
            self.epistemic_threshold = conformal_quantile(reference, self.flag_rate)

    def risk_tier(self, thresholds: tuple[float, float] = (0.1, 0.3)) -> NDArray[Any]:
        """Name each risk ``"low"``, ``"medium"`` or ``"high"``. A threshold starts its tier."""
        cuts = check.as_fractions(thresholds, "thresholds", advice="Write 10% as 0.1.")
        if cuts.shape != (2,) or cuts[0] > cuts[1]:
            raise ValueError(f"thresholds must be two rising probabilities, but is {thresholds}.")
        starts = to_double(cuts) - tie_allowance(cuts)
        return np.array(TIERS, dtype=object)[np.digitize(self.calibrated_probs, starts)]

    def flag_high_epistemic(self, threshold: float | None = None) -> Bools:
        """Mark the rows whose epistemic uncertainty is above a threshold.

        By default that is ``epistemic_threshold``. Without reference data, the top ``flag_rate``
        of these very rows is marked, with a warning: that ranks them, but can raise no alarm.
        """
        if threshold is not None:
            return ~at_most(self.epistemic_uncertainty, check.as_number(threshold, "threshold"))
        if self.epistemic_threshold is not None:
            return ~at_most(self.epistemic_uncertainty, self.epistemic_threshold)
        check.warn(
            f"With no threshold and no reference_epistemic, the top {self.flag_rate:.0%} of these "
            "rows is flagged, however familiar or strange they are. Pass one of the two.",
        )
        own_quantile = np.quantile(self.epistemic_uncertainty, 1 - self.flag_rate)
        return np.asarray(self.epistemic_uncertainty > own_quantile)

    def summary(self) -> dict[str, float]:
        """Averages over the rows.

        Returns
        -------
        dict
            ``n_predictions``, ``mean_calibrated_prob``, ``mean_interval_width``,
            ``mean_epistemic``, ``mean_aleatoric`` and ``frac_high_epistemic``. The last is NaN
            without reference data, as there is then nothing to call high.
        """
        known = self.epistemic_threshold is not None
        return {
            "n_predictions": len(self.predictions),
            "mean_calibrated_prob": float(self.calibrated_probs.mean()),
            "mean_interval_width": float(widths(self.conformal_intervals).mean()),
            "mean_epistemic": float(self.epistemic_uncertainty.mean()),
            "mean_aleatoric": float(self.aleatoric_uncertainty.mean()),
            "frac_high_epistemic": float(self.flag_high_epistemic().mean()) if known else np.nan,
        }

    def to_frame(self, thresholds: tuple[float, float] = (0.1, 0.3)) -> "pd.DataFrame":
        """A table with one row per prediction. It has a ``flagged`` column given reference data."""
        import pandas as pd

        columns: dict[str, Any] = {
            "risk": self.calibrated_probs,
            "tier": pd.Categorical(self.risk_tier(thresholds), categories=TIERS, ordered=True),
            "prediction": self.predictions,
            "lower": self.conformal_intervals[:, 0],
            "upper": self.conformal_intervals[:, 1],
            "epistemic": self.epistemic_uncertainty,
            "aleatoric": self.aleatoric_uncertainty,
        }
        if self.epistemic_threshold is not None:
            columns["flagged"] = self.flag_high_epistemic()
        return pd.DataFrame(columns)

    def _findings(self) -> list[str]:
        summary, width = self.summary(), widths(self.conformal_intervals)
        n_infinite = int(np.isinf(width).sum())
        intervals = f"The intervals are {_readable(width.mean())} wide on average."
        if n_infinite:
            intervals = f"Infinite intervals: {n_infinite:,} of {len(width):,}."
        flags = "No reference data was given, so no row is judged unfamiliar."
        if self.epistemic_threshold is not None:
            flags = (
                f"{summary['frac_high_epistemic']:.0%} of rows are flagged as unfamiliar, where "
                f"rows like the reference data would give up to {self.flag_rate:.0%} on average."
            )
        return [
            f"Rows: {len(width):,}. Their mean risk is {summary['mean_calibrated_prob']:.1%}.",
            intervals,
            f"Mean epistemic uncertainty is {_readable(summary['mean_epistemic'])}, and mean "
            f"aleatoric uncertainty is {_readable(summary['mean_aleatoric'])}.",
            flags,
        ]

    def _tables(self) -> dict[str, "pd.DataFrame"]:
        rows = self.to_frame()
        tiers = rows.groupby("tier", observed=True)["risk"].agg(["size", "mean", "sum"])
        tiers.columns = ["rows", "mean risk", "expected events"]
        return {
            "Tiers (medium starts at a risk of 0.1, high at 0.3)": tiers.rename_axis(None),
            "The rows at highest risk": rows.nlargest(ROWS_SHOWN, "risk"),
        }

    def __repr__(self) -> str:
        tables = [
            f"\n{title}\n{table.to_string(float_format=_readable)}"
            for title, table in self._tables().items()
        ]
        return "\n".join(["Risk assessment", *self._findings(), *tables])

    def _repr_html_(self) -> str:
        findings = "".join(f"<li>{finding}</li>" for finding in self._findings())
        tables = "".join(
            f'<p><b>{title}</b></p><div style="overflow-x:auto;margin-bottom:1em" tabindex="0">'
            f"{table.to_html(float_format=_readable, border=0)}</div>"
            for title, table in self._tables().items()
        )
        return f"<div><p><b>Risk assessment</b></p><ul>{findings}</ul>{tables}</div>"
