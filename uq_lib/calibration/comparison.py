"""Try the three recalibration methods on one split of held-out rows."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, Ints
from uq_lib._stats import top_log_odds
from uq_lib.calibration.diagnostics import CalibrationDiagnostics
from uq_lib.calibration.isotonic import IsotonicCalibrator
from uq_lib.calibration.platt import HUGE, PlattScaler
from uq_lib.calibration.temperature import TemperatureScaler
from uq_lib.scores import brier_score, log_loss

if TYPE_CHECKING:
    from pandas import DataFrame


class RecalibrationComparison:
    """Fit Platt, temperature and isotonic maps on some rows, and judge them on the rest.

    With three classes or more, what is judged is the confidence in the likeliest class. The
    temperature is fitted to all the logits, and the other two maps to that confidence alone.

    Parameters
    ----------
    logits : array of shape (n,) or (n, K)
        From rows that the model was not trained on.
    labels : array of shape (n,)
    cal_fraction : float
        The share of rows used for fitting.
    classes : list, optional
        The class of each column, as in scikit-learn's ``model.classes_``. For one column it is
        (negative, positive). Labels are then these names.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> z = rng.normal(0, 2, 20_000)
    >>> y = rng.random(20_000) < scipy.special.expit(z)
    >>> round(RecalibrationComparison(3 * z, y).run()["temperature_T"])
    3
    """

    def __init__(
        self,
        logits: ArrayLike,
        labels: ArrayLike,
        cal_fraction: float = 0.5,
        *,
        classes: ArrayLike | None = None,
    ) -> None:
        z, y = check.as_labelled_logits(logits, labels, check.as_classes(classes))
        check.require_possible(z, y)
        self.logits = (z if check.n_columns(z) > 2 else check.log_odds(z, "logits")).copy()
        self.labels = y.copy()
        self.cal_fraction = check.as_fraction(cal_fraction, "cal_fraction")
        if int(len(z) * self.cal_fraction) == 0:
            raise ValueError(
                f"cal_fraction={cal_fraction} of {len(z)} row(s) leaves none to fit on. "
                "Pass more rows, or raise it."
            )

    def _forecasts(self, seed: int) -> tuple[Ints, dict[str, Floats], dict[str, Any]]:
        """The test rows' outcomes, each method's log-odds of them, and the fitted parameters."""
        order = np.random.RandomState(seed).permutation(len(self.labels))
        cal, test = np.split(order, [int(len(order) * self.cal_fraction)])
        z, y = self.logits, self.labels
        T = check.fitted(TemperatureScaler().fit(z[cal], y[cal]).temperature)
        tempered = z[test] / T
        if z.ndim == 2:
            y = (z.argmax(axis=1) == y).astype(int)
            z, tempered = top_log_odds(z), top_log_odds(tempered)
        platt, isotonic = (
            PlattScaler().fit(z[cal], y[cal]),
            IsotonicCalibrator().fit(z[cal], y[cal]),
        )
        log_odds = {
            "uncalibrated": z[test],
            "platt": check.fitted(platt.a) * z[test].clip(-HUGE, HUGE) + check.fitted(platt.b),
            "temperature": tempered,
            "isotonic": scipy.special.logit(isotonic.calibrate(z[test])),
        }
        return y[test], log_odds, {"temperature_T": T, "platt_a": platt.a, "platt_b": platt.b}

    def run(self, seed: int = 42) -> dict[str, Any]:
        """Split the rows by ``seed``, fit and judge.

        Returns
        -------
        dict
            A :meth:`CalibrationDiagnostics.summary` under "uncalibrated", "platt",
            "temperature" and "isotonic"; and "temperature_T", "platt_a" and "platt_b".
        """
        y, log_odds, fits = self._forecasts(seed)
        return {
            name: CalibrationDiagnostics(y, scipy.special.expit(z)).summary()
            for name, z in log_odds.items()
        } | fits

    def table(self, seed: int = 42) -> "DataFrame":
        """The same split as a table: each method's ECE, noise floor, Brier score and log loss."""
        import pandas as pd

        y, log_odds, _ = self._forecasts(seed)
        rows = {}
        for name, z in log_odds.items():
            bins = CalibrationDiagnostics(y, scipy.special.expit(z))
            nll = log_loss(y, check.class_logits(z), from_logits=True)  # p may round to 1
            rows[name] = bins.ece, bins.noise_floor(), brier_score(y, bins.y_prob), nll
        columns = ["ece", "noise_floor", "brier", "log_loss"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)
