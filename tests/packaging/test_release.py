"""What was written against a release, or stored by one, still works."""

import gzip
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import released_program as program
import second_program
from released_program import MU, P3, PRIOR, Y3, P, Y
from scipy.special import expit, softmax

from uq_lib.conformal import SplitConformalClassifier
from uq_lib.decisions import ModelComparison


def read(folder):
    results = json.loads(gzip.decompress((folder / "results.json.gz").read_bytes()))
    return results, pickle.loads(gzip.decompress((folder / "objects.pickle.gz").read_bytes()))


RESULTS, STORED = read(program.FOLDER)
SECOND_RESULTS, SECOND_STORED = read(second_program.FOLDER)


@pytest.fixture(scope="module")
def made():
    return {name: (thing, use) for name, thing, use in program.objects()}


@pytest.fixture(scope="module")
def second_uses():
    uses = {name: use for name, _, use in second_program.objects()}
    return uses | {"two heads": second_program.predicted}


def assert_holds(found, released, where="", values=True, rel=1e-6):
    """All that the release gave is still there. A dictionary or an object may have gained."""
    if isinstance(released, dict):
        assert set(released) <= set(found), where
        for key, value in released.items():
            assert_holds(found[key], value, f"{where}/{key}", values, rel)
    elif values and isinstance(released, list):
        assert len(found) == len(released), where
        for ours, theirs in zip(found, released, strict=True):
            assert_holds(ours, theirs, where, rel=rel)
    elif values and isinstance(released, float):
        assert found == pytest.approx(released, rel=rel, nan_ok=True), where
    elif values:
        assert found == released, where


@pytest.mark.parametrize("name", STORED)
def test_a_program_gets_the_same_results(made, name):
    found, released = program.results(*made[name]), RESULTS[name]
    if "seed" in found["attributes"]:
        found["attributes"]["seed"] = 0  # the default is now None
    # Two corrections: randomised sets draw their numbers otherwise, and the audit's findings are
    # tested and worded otherwise. Their attributes and keys must stay.
    same_use, same_state = "randomised" not in name, not name.startswith(("randomised", "audit"))
    assert_holds(found["attributes"], released["attributes"], values=same_state)
    assert_holds(found["use"], released["use"], values=same_use)


def test_functions_give_the_same_results():
    found = program.plain(program.functions())
    assert_holds(found, {name: RESULTS[name] for name in RESULTS if name not in STORED})


@pytest.mark.parametrize("name", STORED)
def test_a_stored_object_opens_whole_and_can_be_stored_again(made, name):
    opened = pickle.loads(STORED[name])
    again = pickle.loads(pickle.dumps(opened))
    for thing in (opened, again):
        assert_holds(program.results(thing, made[name][1]), RESULTS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", SECOND_STORED)
def test_so_does_one_of_the_second_release(second_uses, name):
    opened = pickle.loads(SECOND_STORED[name])
    for thing in (pickle.loads(pickle.dumps(opened)), opened):
        rel = 1e-6 if "attributes" in SECOND_RESULTS[name] else 1e-3  # networks run in float32
        found = second_program.results(thing, second_uses[name])
        assert_holds(found, SECOND_RESULTS[name], rel=rel)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["verdict", "scores w", "read models", "two heads"])
def test_a_pickle_opens_in_a_program_that_has_imported_nothing(name):
    code = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__module__)"
    command = [sys.executable, "-c", code]
    found = subprocess.check_output(command, input=SECOND_STORED[name], cwd=program.FOLDER.parent)
    assert found.startswith(b"uq_lib.") and b"_migrations" not in found


@pytest.mark.parametrize("stored", [STORED, SECOND_STORED])
def test_old_aps_keeps_its_scoring_until_it_is_calibrated_again(stored):
    sets = pickle.loads(stored["randomised aps"])
    before = sets.predict_sets(P3)
    with pytest.raises(ValueError, match="cal_labels"):
        sets.calibrate(P3, Y3 + 1)
    assert sets.predict_sets(P3) == before
    new = SplitConformalClassifier(0.3, score="aps", seed=0).calibrate(P3, Y3)
    assert sets.calibrate(P3, Y3).predict_sets(P3) == new.predict_sets(P3)
    assert type(sets) is SplitConformalClassifier


def test_the_first_releases_comparison_gives_a_verdict_and_a_page():
    opened = pickle.loads(STORED["models"])
    forecasts = {"a": P, "b": expit(program.Z / 2), "c": MU}
    by_brier = ModelComparison(Y, forecasts)
    assert opened.verdict() == by_brier.verdict()
    assert opened.differences().equals(by_brier.differences())
    assert "Utility" in opened.to_html() and "Judged by Brier score" in opened.to_html()
    np.testing.assert_allclose(opened.metrics, ModelComparison(Y, forecasts, PRIOR).metrics)


def test_one_of_three_classes_shows_what_was_kept():
    """The file holds ModelComparison(Y3, {"a": P3, "b": softmax(Z3 / 2)}, PRIOR)."""
    stored = gzip.decompress((program.FOLDER / "three-classes.pickle.gz").read_bytes())
    opened = pickle.loads(pickle.dumps(pickle.loads(stored)))
    now = ModelComparison(Y3, {"a": P3, "b": softmax(program.Z3 / 2, axis=1)}, PRIOR)
    np.testing.assert_allclose(opened.table, now.table)
    assert opened.verdict().status == "unknown" and opened.differences().empty
    assert f"{now.metrics.Brier['b']:.3f}" in opened.to_html()


def test_a_pickle_of_the_first_release_that_the_second_stored_again():
    stored = (second_program.FOLDER / "stored-again.pickle.gz").read_bytes()
    for name, opened in pickle.loads(gzip.decompress(stored)).items():
        assert opened.predict_mask(P3[60:]).tolist() == RESULTS[name]["use"]


def test_a_stored_threshold_follows_a_new_alpha_or_says_that_it_cannot():
    plain, by_group = (pickle.loads(STORED[name]) for name in ("intervals ", "intervals groups"))
    plain.alpha = by_group.alpha = 0.5
    assert plain.threshold == sorted(plain.cal_residuals)[60]
    with pytest.raises(RuntimeError, match="call calibrate"):
        by_group.predict_intervals([0], scale=[1], groups=["north"])
