"""Online methods score the set that was issued, however late its outcome comes."""

import pickle

import numpy as np
import pytest

from uq_lib.conformal import AdaptiveConformalClassifier, AdaptiveConformalRegressor

pytestmark = pytest.mark.filterwarnings("ignore:.*far too small")
both_rules = pytest.mark.parametrize("rule", ["threshold", "level"])


def test_a_delay_of_two_by_hand():
    online = AdaptiveConformalRegressor(0.25, 4, 2, delay=2)
    # The first two miss, and each adds 3. The third hits, and takes 1 from the fifth.
    assert online.run([0] * 5, [5] * 5)[:, 1].tolist() == [2, 2, 5, 8, 7]
    assert online.coverage_history == [False, False, True, True, True]


@both_rules
def test_the_history_is_that_of_the_intervals_issued_a_day_at_a_time(rule):
    online, covered = AdaptiveConformalRegressor(0.1, 0.2, 1, rule=rule, delay=24), []
    for outcome in [1, 2] * 30:
        issued = [online.predict_interval(0) for _ in range(24)]
        online = pickle.loads(pickle.dumps(online))  # as a service would overnight
        covered += [lower <= outcome <= upper for lower, upper in issued]
        for _ in issued:
            online.update(0, outcome)
    assert online.coverage_history == covered


def test_predicting_further_ahead_than_the_delay_is_refused():
    online = AdaptiveConformalRegressor(0.1, 0.2, 1)
    online.predict_interval(0)
    with pytest.raises(RuntimeError, match="delay=1"):
        online.predict_interval(0)
    with pytest.raises(RuntimeError, match="await an outcome"):
        online.run([0], [1])
    online.skip()
    assert (online.predict_interval(0), online.coverage_history) == ((-1, 1), [])


def test_an_outcome_out_of_order_is_refused_and_a_lost_one_can_be_skipped():
    online = AdaptiveConformalRegressor(0.25, 4, 2, delay=2)
    online.predict_interval(10), online.predict_interval(20)
    with pytest.raises(ValueError, match=r"forecast 10\.0, not 20\.0"):
        online.update(20, 25)
    online.skip()
    online.update(20, 25)
    assert online.coverage_history == [False]
    assert [online.predict_interval(0)[1] for _ in range(2)] == [2, 5]


@both_rules
@pytest.mark.parametrize("delay", [1, 2, 24])
def test_no_interval_uses_an_outcome_that_was_not_yet_known(rule, delay):
    y = np.random.default_rng(0).exponential(size=300)

    def intervals(y):
        online = AdaptiveConformalRegressor(0.3, 0.05, rule=rule, delay=delay)
        return online.calibrate(np.zeros(100), y[:100]).run(np.zeros(200), y[100:])

    high, low = y.copy(), y.copy()
    high[150:], low[150:] = 100, 0
    assert np.flatnonzero((intervals(high) != intervals(low)).any(axis=1))[0] == 50 + delay


@both_rules
@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_predictions_and_updates_gives_the_sets_of_run(rule, seed):
    rng = np.random.default_rng(seed)
    probs, y = rng.dirichlet(np.ones(3), 120), rng.integers(3, size=120)
    stepwise, batch = (AdaptiveConformalClassifier(0.2, 0.1, rule=rule, delay=5) for _ in range(2))
    issued, t = [], 0
    while t < 120:
        if len(issued) == t or (len(issued) < min(t + 5, 120) and rng.random() < 0.5):
            issued.append(stepwise.predict_set(probs[len(issued)]))
        else:
            stepwise.update(probs[t], y[t])
            t += 1
    masks = np.vstack([batch.run(probs[rows], y[rows]) for rows in np.split(np.arange(120), 40)])
    assert issued == [np.flatnonzero(mask).tolist() for mask in masks]
    assert stepwise.coverage_history == [k in one for k, one in zip(y, issued, strict=True)]


@both_rules
@pytest.mark.parametrize("delay", [3, 24])
def test_the_bound_with_a_delay_holds_at_every_step(rule, delay):
    y = np.repeat(np.tile([1e-9, 1.0], 10), 150)
    online = AdaptiveConformalRegressor(0.1, 0.2, rule=rule, delay=delay)
    online.run(np.zeros(len(y)), y)
    excess = np.cumsum(0.9 - np.array(online.coverage_history))
    assert np.abs(excess).max() <= ((1 if rule == "threshold" else 0.9) + delay * 0.2) / 0.2


@pytest.mark.parametrize("delay", [0, 1.5, None])
def test_a_delay_is_a_positive_whole_number(delay):
    with pytest.raises(ValueError, match="delay"):
        AdaptiveConformalRegressor(delay=delay)
