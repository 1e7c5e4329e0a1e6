"""Laws that hold across the library, on forecasts with ties, as a tree gives, and without."""

import pickle

import numpy as np
import pytest

import uq_lib as uq
from uq_lib import calibration, conformal, decisions, scores

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=[(leaves, seed) for leaves in (0, 7, 10) for seed in range(3)], ids=str)
def draw(request):
    """Labels and probabilities. With ``leaves``, every probability is a multiple of 1 / leaves."""
    leaves, seed = request.param
    rng = np.random.default_rng(seed)

    def draw(n_classes, n=600):
        probs = rng.dirichlet(np.ones(n_classes), n)
        if leaves:
            probs = rng.multinomial(leaves, probs) / leaves
        return rng.multinomial(1, probs).argmax(axis=1), probs

    return draw


def logits(probs):
    with np.errstate(divide="ignore"):
        return np.log(probs)


def measures(y, probs):
    cuts, p = np.arange(1, 70) / 70, probs[:, 1]
    return np.hstack(
        [
            *(uq.CalibrationDiagnostics(y, p, bins).bin_counts for bins in (7, 10, 14)),
            uq.CalibrationDiagnostics(y, probs, 10, "quantile").ece,
            calibration.top_label_ece(y, probs, n_bins=70),
            calibration.classwise_ece(y, probs, n_bins=70),
            uq.net_benefit(y, probs, cuts),
            decisions.utility_by_cost(y, probs, cuts),
            uq.prior_weighted_utility(y, probs, uq.DiscretePrior(cuts)),
            scores.brier_score(y, probs),
            scores.log_loss(y, probs),
            uq.TemperatureScaler().fit(logits(probs), y).calibrate(logits(probs))[:, 1],
            uq.PlattScaler().fit(logits(probs), y).calibrate(logits(probs)),
            uq.IsotonicCalibrator().fit(p, y).calibrate(p),
        ]
    )


def test_float32_measures_and_maps_agree_with_float64(draw):
    y, probs = draw(2)
    assert measures(y, probs.astype("f4")) == pytest.approx(measures(y, probs), abs=1e-5)


def test_the_last_digit_moves_no_bin_and_no_decision(draw):
    y, probs = draw(2)
    p, again, cuts = probs[:, 1], 1 - probs[:, 0], np.arange(1, 70) / 70
    for measure in (
        lambda p: uq.CalibrationDiagnostics(y, p, 70).bin_counts,
        lambda p: uq.net_benefit(y, p, cuts),
        lambda p: decisions.utility_by_cost(y, p, cuts),
    ):
        assert np.array_equal(measure(p), measure(again))


def test_swapping_the_classes_mirrors_the_result(draw):
    y, probs = draw(2)
    p, q, z = probs[:, 1], probs[:, 0], logits(probs)
    for options in [(11, "uniform"), (10, "quantile"), (15, "quantile")]:  # no p is on an edge
        bins = uq.CalibrationDiagnostics(y, p, *options)
        swapped = uq.CalibrationDiagnostics(1 - y, q, *options)
        assert (bins.ece, bins.mce) == pytest.approx((swapped.ece, swapped.mce))
    for kind in (uq.TemperatureScaler, uq.PlattScaler, uq.IsotonicCalibrator):
        odds = z[:, 1] - z[:, 0]
        mirrored = kind().fit(-odds, 1 - y).calibrate(-odds)
        assert kind().fit(odds, y).calibrate(odds) == pytest.approx(1 - mirrored, abs=1e-6)
    utility = uq.prior_weighted_utility(y, p, uq.BetaPrior(2, 5))
    assert utility == pytest.approx(uq.prior_weighted_utility(1 - y, q, uq.BetaPrior(5, 2)))


SETS = [
    {"score": "lac"},
    {"score": "aps"},
    {"score": "raps", "penalty": 0.1},
    {"score": "aps", "randomized": False},
    {"score": "aps", "by_class": True},
]


@pytest.mark.parametrize("options", SETS, ids=lambda options: str(list(options.values())))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_set_depends_only_on_the_row_and_its_u(draw, options, n_classes):
    (y, probs), (_, new) = draw(n_classes), draw(n_classes)
    random = options["score"] != "lac" and "randomized" not in options
    u = np.random.default_rng(9).random(600)

    def calibrated(probs, y):
        return uq.SplitConformalClassifier(0.2, **options, seed=0).calibrate(probs, y)

    def sets_of(predictor, rows=slice(None), probs=new):
        return predictor.predict_mask(probs[rows], uniforms=u[rows] if random else None)

    sets = calibrated(probs, y)
    mask, stored = sets_of(sets), pickle.dumps(sets)
    alone = [sets_of(pickle.loads(stored), [i])[0] for i in range(20)]
    assert np.array_equal(alone, mask[:20])
    assert np.array_equal(sets_of(sets, probs=new.astype("f4")), mask)
    assert np.array_equal(sets_of(calibrated(probs.astype("f4"), y)), mask)
    swapped = calibrated(probs[:, ::-1], n_classes - 1 - y)
    assert np.array_equal(sets_of(swapped, probs=new[:, ::-1])[:, ::-1], mask)


@pytest.mark.parametrize(("first", "second"), [("f8", "f4"), ("f4", "f8")])
def test_intervals_and_abstention_keep_tied_rows_across_precisions(draw, first, second):
    y, probs = draw(2)
    mu = 100 * probs[:, 1] / 3
    a, b, y = mu.astype(first), mu.astype(second), 10.0 * y

    def covered(intervals):
        return uq.PredictionIntervalEvaluator(intervals, y).covered.mean()

    for alpha in (0.1, 0.3, 0.5):
        plain = uq.SplitConformalRegressor(alpha).calibrate(a, y)
        assert covered(plain.predict_intervals(b)) >= covered(plain.predict_intervals(a))
        cqr = uq.ConformalizedQuantileRegressor(alpha).calibrate(a, a + 1, y)
        assert covered(cqr.predict_intervals(b, b + 1)) >= covered(cqr.predict_intervals(a, a + 1))
        own = conformal.SplitConformal(alpha).calibrate(a)
        assert np.array_equal(own.predict_mask(b), own.predict_mask(a))
        policy = uq.AbstentionPolicy.for_coverage(a, alpha)
        assert policy.decide(y, b)["n_accepted"] == policy.decide(y, a)["n_accepted"]
