"""Every class that takes labels and a column for each class can be told what the columns are."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import softmax

import uq_lib as uq
from uq_lib import calibration, conformal, decisions
from uq_lib.scores import log_loss
from uq_lib.uncertainty import semantic_entropy

RNG = np.random.default_rng(0)
Z = RNG.normal(0, 3, (200, 2))
Y = np.argmax(Z / 2 + RNG.gumbel(size=Z.shape), axis=1)
P, DOUBT, GROUPS = softmax(Z, axis=1), RNG.random(200), np.arange(200) % 2
Policy = uq.AbstentionPolicy

# Each takes the labels, a function that may give the columns headers, and classes=.
USES = {
    "temperature": lambda y, t, **c: uq.TemperatureScaler(**c).fit(t(Z), y).calibrate(Z),
    "platt": lambda y, t, **c: uq.PlattScaler(**c).fit(Z, y).calibrate(t(Z)),
    "groups": lambda y, t, **c: (
        calibration.GroupCalibrator(**c).fit(t(Z), y, GROUPS).calibrate(Z, GROUPS)
    ),
    "comparison": lambda y, t, **c: uq.RecalibrationComparison(t(Z), y, **c).table(),
    "diagnostics": lambda y, t, **c: uq.CalibrationDiagnostics(y, t(P), **c).ece,
    "sets": lambda y, t, **c: (
        uq.SplitConformalClassifier(by_class=True, **c)
        .calibrate(P, y)
        .evaluate_coverage(t(P), y)["mean_set_size"]
    ),
    "online": lambda y, t, **c: uq.AdaptiveConformalClassifier(**c).calibrate(P, y).run(t(P), y),
    "evaluator": lambda y, t, **c: conformal.PredictionSetEvaluator(t(P > 0.3), y, **c).covered,
    "policy": lambda y, t, **c: Policy.for_accuracy(P, y, DOUBT, 0.7, **c).evaluate(t(P), y, DOUBT)[
        "accuracy"
    ],
    "guarantee": lambda y, t, **c: Policy.with_risk_guarantee(t(P), y, DOUBT, 0.5, **c).evaluate(
        P, y, DOUBT
    )["accuracy"],
    "area": lambda y, t, **c: Policy.accuracy_coverage_area(t(P), y, DOUBT, **c),
    "models": lambda y, t, **c: decisions.ModelComparison(y, {"a": t(P)}, **c).metrics,
}
every_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@every_use
@pytest.mark.parametrize("classes", [["no", "maybe"], [1, 0], [5, -1], [True, False]])
def test_names_in_any_order_give_the_result_of_column_numbers(use, classes):
    labels = pd.Series(np.take(classes, Y))
    assert np.array_equal(use(labels, np.asarray, classes=classes), use(Y, np.asarray))


@every_use
def test_what_could_swap_the_columns_is_refused(use):
    labels, classes = np.take(["b", "a"], Y), ["b", "a"]
    with pytest.raises(ValueError, match="list them in classes="):
        use(labels, np.asarray)
    with pytest.raises(ValueError, match="same order"):
        use(labels, lambda table: pd.DataFrame(table, columns=["a", "b"]), classes=classes)
    with pytest.raises(ValueError, match="holds 'a', but the classes are 'b' and 'A'"):
        use(labels, np.asarray, classes=["b", "A"])
    with pytest.raises(ValueError, match="one for each column"):
        use(labels, np.asarray, classes=["b", "a", "c"])


def test_one_column_is_about_the_second_name():
    calibrator = uq.IsotonicCalibrator(classes=["legit", "fraud"])
    assert calibrator.fit([1, 2], ["legit", "fraud"]).calibrate([1, 2]).tolist() == [0, 1]
    with pytest.raises(ValueError, match="headed 'legit'"):
        calibrator.fit(pd.Series([2, 1], name="legit"), ["legit", "fraud"])
    with pytest.raises(ValueError, match="holds 0 and 1, but the classes"):
        calibrator.fit([1, 2], [0, 1])


def test_sets_and_thresholds_come_back_by_name():
    sets = uq.SplitConformalClassifier(0.5, by_class=True, classes=["dog", "cat"])
    sets.calibrate([[0.75, 0.25], [0.5, 0.5]], ["dog", "cat"])
    assert sets.thresholds == {"dog": 0.25, "cat": 0.5}
    assert sets.predict_sets([[0.9, 0.1], [0.6, 0.4], [0.1, 0.9]]) == [["dog"], [], ["cat"]]
    online = uq.AdaptiveConformalClassifier(classes=["dog", "cat"])
    with pytest.raises(ValueError, match="same order"):
        online.predict_set(pd.Series({"cat": 0.9, "dog": 0.1}))
    assert online.predict_set(pd.Series({"dog": 0.1, "cat": 0.9})) == ["cat"]
    online.update([0.1, 0.9], "dog")
    assert online.coverage_history == [False]


def test_rankings_in_two_series_are_matched_by_name():
    metric, utility = pd.Series({"a": 1, "b": 2, "c": 3}), pd.Series({"c": 9, "a": 7, "b": 8})
    assert decisions.rank_alignment(metric, utility, higher_is_better=True) == pytest.approx((1, 1))
    with pytest.raises(ValueError, match="same models"):
        decisions.rank_alignment(metric, utility.rename({"c": "d"}), higher_is_better=True)


@every_use
def test_class_numbers_out_of_order_are_refused(use):
    with pytest.raises(ValueError, match="same order"):
        use(Y, lambda table: pd.DataFrame(table, columns=[1, 0]))


def test_columns_in_another_order_than_were_fitted_are_refused():
    p, z = (pd.DataFrame(table, columns=["p_a", "p_b"]) for table in (P, Z))
    swapped = ["p_b", "p_a"]
    for call in [
        lambda: uq.SplitConformalClassifier().calibrate(p, Y).predict_sets(p[swapped]),
        lambda: uq.AdaptiveConformalClassifier().calibrate(p, Y).predict_set(p[swapped].iloc[0]),
        lambda: uq.PlattScaler().fit(z, Y).calibrate(z[swapped]),
        lambda: calibration.GroupCalibrator().fit(z, Y, GROUPS).calibrate(z[swapped], GROUPS),
        lambda: calibration.shift_base_rate(pd.DataFrame({1: [0.7], 0: [0.3]}), 0.7, 0.1),
        lambda: log_loss(Y, pd.DataFrame(P, columns=[1, 0])),
    ]:
        with pytest.raises(ValueError, match="same order"):
            call()


def test_a_list_of_tensors_holds_their_values():
    table = calibration.calibration_by_group(Y, P, list(torch.tensor(GROUPS)))
    assert table.n.to_dict() == {0: 100, 1: 100}
    assert semantic_entropy([list(torch.tensor([1, 1, 1]))]).tolist() == [0]


def test_sets_of_both_classes_are_not_read_as_a_mask():
    with pytest.raises(ValueError, match="predict_sets"):
        conformal.PredictionSetEvaluator([[0, 1]] * 4, [0, 0, 0, 1])
