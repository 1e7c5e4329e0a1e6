"""The same work done by other libraries. Each is imported when it is first called."""

from typing import Any

import numpy as np

from uq_lib._inputs import Bools, Floats, Ints
from uq_lib.calibration.isotonic import isotonic_fit


def calibration_curve(y: Ints, p: Floats, *, n_bins: int) -> Any:
    from sklearn.calibration import calibration_curve

    return calibration_curve(y, p, n_bins=n_bins)


def relplot_ece(y: Ints, p: Floats, *, n_bins: int) -> float:
    from relplot.metrics import binnedECE

    return binnedECE(p, y, nbins=n_bins)


def logistic_regression(z: Floats, y: Ints, *, solver: str) -> tuple[float, float]:
    """Slope and intercept, with no penalty."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=np.inf, solver=solver).fit(z[:, None], y)
    return model.coef_.item(), model.intercept_.item()


def temperature(z: Floats, y: Ints) -> float:
    """The fit inside ``CalibratedClassifierCV(method="temperature")``, without its folds."""
    from sklearn.calibration import _TemperatureScaling

    return 1 / float(_TemperatureScaling().fit(z, y).beta_)


def mapie_sets(
    cal_probs: Floats, cal_y: Ints, test_probs: Floats, test_y: Ints, *, score: str, alpha: float
) -> tuple[Floats, Bools]:
    """The calibration scores, and the sets as a mask.

    MAPIE takes a model, not predictions. This model hands over a stored matrix, so that MAPIE is
    charged for no inference, copy or wide table of features. A row's one feature names its split.
    """
    from mapie.classification import SplitConformalClassifier
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Stored(ClassifierMixin, BaseEstimator):
        def fit(self, X: Floats, y: Ints) -> "Stored":
            self.classes_ = np.arange(cal_probs.shape[1])
            return self

        def predict_proba(self, X: Floats) -> Floats:
            return (test_probs if X[0, 0] else cal_probs)[: len(X)]

        def predict(self, X: Floats) -> Ints:
            return np.zeros(len(X), dtype=int)  # the sets do not depend on it

    cal_X, test_X = np.zeros((len(cal_y), 1)), np.ones((len(test_y), 1))
    model = SplitConformalClassifier(Stored().fit(cal_X, cal_y), 1 - alpha, score, random_state=0)
    model.conformalize(cal_X, cal_y)
    _, sets = model.predict_set(test_X, {"include_last_label": "randomized"})
    return model.conformity_scores[:, 0], sets[:, :, 0]


def mapie_auarc(p: Floats, y: Ints, uncertainty: Floats) -> float:
    from mapie.metrics.uncertainty import auarc

    return auarc((p > 0.5) == y, -uncertainty)


def utility_cost_by_cost(y: Ints, p: Floats, costs: Floats) -> Floats:
    """U(c) from its definition: at each cost, decide every row and average the losses."""
    event = y == 1
    return np.array(
        [-np.mean(c * ((p > c) & ~event) + (1 - c) * ((p <= c) & event)) for c in costs]
    )


def venn_by_definition(s: Floats, y: Ints, new_scores: Floats) -> Floats:
    """Add each new row with each label, fit isotonic regression, and read it at that row."""

    def refit(score: float, label: int) -> float:
        corners, g = isotonic_fit(np.append(s, score), np.append(y, label), np.ones(len(s) + 1))
        return float(g[np.searchsorted(corners, score)])

    return np.array([[refit(score, k) for k in (0, 1)] for score in new_scores])


def venn_sorting_once(s: Floats, y: Ints, new_scores: Floats) -> Floats:
    """Two isotonic fits for each new row. The scores, which have no ties, are sorted only once."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(s)
    labels, places = y[order].astype(float), np.searchsorted(s[order], new_scores)
    return np.array(
        [[isotonic_regression(np.insert(labels, i, k)).x[i] for k in (0, 1)] for i in places]
    )
