"""Labels are taken as they are, and the report speaks of them by name."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from uq_lib import audit
from uq_lib.decisions import ModelComparison

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 3))
Y = (RNG.random(600) < expit(X[:, 0])).astype(int)
P = expit(X[:, 0])


@pytest.mark.parametrize("names", [("good", "bad"), (2, 1), (1, -1), (1, 0), (True, False)])
def test_a_fitted_models_classes_line_the_labels_up_with_its_columns(names):
    labels = np.array(names)[Y]
    model = LogisticRegression().fit(X, labels)
    probs = model.predict_proba(X)
    report = audit(labels, probs, classes=model.classes_)
    assert report.metrics["auc"] == pytest.approx(roc_auc_score(labels, probs[:, 1]))
    assert report.metrics["auc"] > 0.7 and report.classes == sorted(names)
    comparison = ModelComparison(labels, {"fitted": probs}, classes=model.classes_)
    assert comparison.metrics.NLL["fitted"] == pytest.approx(log_loss(labels, probs))


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical])
def test_one_column_is_the_probability_of_the_second_name(kind):
    report = audit(kind([["good", "bad"][y] for y in Y]), P, classes=("good", "bad"))
    assert report.metrics["brier"] == pytest.approx(brier_score_loss(Y, P))
    assert "probability of “bad”, as against “good”" in " ".join(str(report).split())
    assert "class 1" not in str(report.to_dict())


def test_many_classes_are_named_in_sentences_and_tables():
    rng, names = np.random.default_rng(1), ["fox", "cat", "dog"]
    z = rng.normal(size=(3000, 3))
    y, probs = (z + rng.gumbel(size=z.shape)).argmax(axis=1), softmax(z + np.array([0, 1, 0]), 1)
    report = audit(np.array(names)[y], probs, classes=names)
    assert report.table("classes").gap.idxmin() == "cat"
    assert "“cat”" in report.findings["classes"].headline
    assert audit(y, probs, classes=names).findings == report.findings


@pytest.mark.parametrize(
    ("y", "p", "classes", "message"),
    [
        (["a", "b"], [0.1, 0.2], None, "list them in classes="),
        (["a", "B"], [0.1, 0.2], ["a", "b"], "holds 'B', but the classes are 'a' and 'b'"),
        (["a", None], [0.1, 0.2], ["a", "b"], "missing values"),
        ([0, 1], [0.1, 0.2], [1, 2], "holds 0, but the classes are 1 and 2"),
        ([1, 2], [0.1, 0.2], None, "list them in classes="),
        ([1.5, 2], [0.1, 0.2], None, "audit_regression"),
        ([1, np.nan], [0.1, 0.2], None, r"fill them in\.$"),
        (["a"], [0.1], ["a"], "two or more different names"),
        (["a"], [0.1], ["a", "b", "c"], "needs 2 different names"),
        (["a"], [0.1], {"a", "b"}, "in the order of the columns"),
        (["a"], pd.DataFrame({"b": [0.1], "a": [0.9]}), ["a", "b"], "same order"),
    ],
)
def test_labels_that_might_meet_the_wrong_column_are_refused(y, p, classes, message):
    with pytest.raises(ValueError, match=message):
        audit(y, p, classes=classes)
    with pytest.raises(ValueError, match=message):
        ModelComparison(y, {"model": p}, classes=classes)
