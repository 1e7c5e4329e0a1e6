import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.ensemble import RandomForestClassifier

from uq_lib.uncertainty import (
    MemberPredictor,
    entropy,
    entropy_split,
    semantic_entropy,
    variance_split,
)


@pytest.mark.parametrize("y_prob", [[0.9], [[0.9]], [[0.1, 0.9]]])
def test_one_column_stands_for_two_classes(y_prob):
    assert entropy(y_prob) == pytest.approx([0.3251], abs=5e-5)
    assert entropy_split([y_prob]).total == pytest.approx([0.3251], abs=5e-5)


def test_mutual_information_by_hand():
    assert entropy_split([[0.99], [0.8]]).epistemic == pytest.approx([0.0577], abs=5e-5)
    split = entropy_split([[0.5, 0.0], [0.5, 1.0]])  # a fair coin, and a flat contradiction
    assert split.aleatoric == pytest.approx([np.log(2), 0])
    assert split.epistemic == pytest.approx([0, np.log(2)])


@pytest.mark.parametrize("seed", range(10))
def test_the_epistemic_part_is_the_mean_divergence_from_the_mean(seed):
    rng = np.random.default_rng(seed)
    n_members, n_classes = rng.integers(2, 8, size=2)
    probs = rng.dirichlet(np.full(n_classes, 0.3), size=(n_members, 5, 4))
    split = entropy_split(probs)
    divergence = scipy.stats.entropy(probs, probs.mean(axis=0), axis=-1)
    np.testing.assert_allclose(split.epistemic, divergence.mean(axis=0), atol=1e-12)
    np.testing.assert_allclose(split.total, split.aleatoric + split.epistemic)
    assert split.epistemic.max() <= np.log(min(n_members, n_classes))
    from_logits = entropy_split(np.log(probs), from_logits=True, class_axis=-1)
    np.testing.assert_allclose(from_logits.total, split.total)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_members_that_agree_never_give_negative_information(dtype):
    member = np.random.default_rng(0).dirichlet(np.ones(5), size=500).astype(dtype)
    epistemic = entropy_split([member] * 7).epistemic
    assert 0 <= epistemic.min() <= epistemic.max() < 1e-14


def test_huge_logits_are_safe():
    split = entropy_split([[1e9], [-1e9]], from_logits=True)
    assert (split.mean[0], split.aleatoric[0]) == (0.5, 0)


def parts(split):
    return np.array([split.total, split.aleatoric, split.epistemic])


class Given(MemberPredictor):
    """A reader's own sampler, whose members are handed to it."""

    from_logits = True

    def members(self, x):
        yield from x


@pytest.mark.parametrize("seed", range(5))
def test_the_split_ignores_the_order_of_classes_the_precision_and_the_other_rows(seed):
    rng = np.random.default_rng(seed)
    logits = rng.normal(scale=4, size=(6, 7, rng.integers(2, 6)))
    split = Given().decompose(logits)
    swapped = Given().decompose(logits[..., ::-1])
    np.testing.assert_allclose(swapped.mean, split.mean[:, ::-1])
    np.testing.assert_allclose(parts(swapped), parts(split), atol=1e-12)
    np.testing.assert_allclose(parts(Given().decompose(logits.astype("f4"))), parts(split), 0, 1e-6)
    np.testing.assert_allclose(parts(Given().decompose(logits[:, 3:4])), parts(split)[:, 3:4])
    z = logits[..., 1] - logits[..., 0]
    for same in [-z, z[..., None], logits[..., :2]]:
        np.testing.assert_allclose(
            parts(Given().decompose(same)), parts(Given().decompose(z)), atol=1e-12
        )


def test_a_masked_class_counts_for_nothing():
    logits = [[[np.log(3), 0, -np.inf]], [[0, np.log(3), -np.inf]]]
    split = entropy_split(logits, from_logits=True)
    assert split.mean[0] == pytest.approx([0.5, 0.5, 0])
    assert split.aleatoric == pytest.approx(entropy([0.75]))
    assert Given().mutual_information([[-np.inf], [np.inf]]) == pytest.approx([np.log(2)])


@pytest.mark.parametrize("n_classes", [1, 3])
def test_the_class_axis_of_images_is_named_or_refused(n_classes):
    logits = np.random.default_rng(0).normal(size=(4, 2, n_classes, 5, 6))
    pixel = entropy_split(logits[..., 4, 1], from_logits=True)
    predictor = Given()
    for call in [predictor.predict, predictor.decompose]:
        with pytest.raises(ValueError, match="class_axis"):
            call(logits)
    predictor.class_axis = 1
    probs = predictor.predict(logits)[2]
    for split in [
        predictor.decompose(logits),
        entropy_split(logits, from_logits=True, class_axis=2),
        entropy_split(probs, class_axis=-3),
    ]:
        np.testing.assert_allclose(split.mean[..., 4, 1], pixel.mean)
        np.testing.assert_allclose(parts(split)[..., 4, 1], parts(pixel))


def test_logits_of_sequences_need_their_class_axis():
    with pytest.raises(ValueError, match="class_axis"):
        entropy_split(np.zeros((2, 1, 5, 3)), from_logits=True)
    split = entropy_split(np.zeros((2, 1, 5, 3)), from_logits=True, class_axis=-1)
    assert split.total == pytest.approx(np.full((1, 5), np.log(3)))


def test_memory_does_not_grow_with_the_members():
    rng, peaks = np.random.default_rng(0), []
    for n_members in [3, 3, 30]:  # the first run also loads SciPy
        tracemalloc.start()
        Given().decompose(rng.normal(size=(100, 100)) for _ in range(n_members))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_a_sampler_may_reuse_its_array():
    predictor, draw = Given(), np.zeros(1)
    predictor.from_logits = False
    mean, std, _ = predictor.predict(np.add(draw, 2, out=draw) for _ in range(2))
    assert (mean[0], std[0]) == (3, 1)


def test_a_forest_is_an_ensemble():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 2)), rng.integers(3, size=200)
    forest = RandomForestClassifier(10, min_samples_leaf=10, random_state=0).fit(X, y)
    split = entropy_split([tree.predict_proba(X) for tree in forest.estimators_])
    np.testing.assert_allclose(split.mean, forest.predict_proba(X))
    assert split.epistemic.min() > 0


def test_the_total_variance_is_that_of_draws_from_the_mixture():
    rng = np.random.default_rng(0)
    means, variances = rng.normal(size=(4, 3, 2)), rng.uniform(0.1, 2, size=(4, 3, 2))
    member = rng.integers(4, size=100_000)
    draws = rng.normal(means[member], np.sqrt(variances[member]))
    split = variance_split(means, variances)
    np.testing.assert_allclose(split.total, draws.var(axis=0), rtol=0.02)
    np.testing.assert_allclose(split.mean, draws.mean(axis=0), atol=0.02)


def test_a_shared_noise_variance_and_a_large_offset():
    split = variance_split([[1e9 - 1], [1e9 + 1]], 0.25)
    assert (split.aleatoric[0], split.epistemic[0], split.total[0]) == (0.25, 1, 1.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: entropy_split([[-2.0], [3.0]]), "from_logits"),
        (lambda: entropy_split([[[0.2, 0.3]], [[0.1, 0.4]]]), "from_logits"),
        (lambda: entropy_split([0.2, 0.8]), "members, rows"),
        (lambda: entropy_split([[0.2], [np.nan]]), "NaN"),
        (lambda: entropy_split([[0.2], [0.1, 0.3]]), "rectangular"),
        (lambda: entropy_split(iter([])), "no members"),
        (lambda: entropy_split(iter([[0.2], [0.1, 0.3]])), "same shape"),
        (lambda: entropy_split(np.ones((2, 2, 1)), class_axis=1), "after the rows"),
        (lambda: entropy_split(np.full((2, 1, 2, 3, 3), 0.5)), "class_axis"),
        (lambda: entropy_split([[[-np.inf, -np.inf]]], from_logits=True), "inf"),
        (lambda: variance_split([1.0, 2.0], 1.0), "members, rows"),
        (lambda: variance_split(np.ones((2, 2)), np.ones(2)), "shape of means"),
        (lambda: variance_split([[1.0]], [[-1.0]]), "log-variances"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_semantic_entropy_by_hand():
    found = semantic_entropy([["a"], ["a", "b", "c"], ["a", "b", "a", "a"], [1, "1"]])
    assert found == pytest.approx([0, np.log(3), 0.5623, np.log(2)], abs=5e-5)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, lambda rows: pd.Series(rows.tolist())])
def test_semantic_entropy_is_the_entropy_of_each_rows_counts(form):
    labels = np.random.default_rng(0).integers(4, size=(30, 7))
    expected = [scipy.stats.entropy(np.bincount(row)) for row in labels]
    assert semantic_entropy(form(labels)) == pytest.approx(expected)


def test_the_order_of_the_samples_cannot_break_a_tie_in_semantic_entropy():
    rows = np.random.default_rng(0).permuted(np.tile(list("aaaabbbccd"), (50, 1)), axis=1)
    assert len(set(semantic_entropy(rows))) == 1


@pytest.mark.parametrize(
    ("meanings", "message"),
    [
        (["Peru", "Chile"], "Row 0 of meanings is 'Peru'. Pass a list of labels"),
        ("Peru", "a list of labels for each question"),
        ([["Peru"], []], "Row 1"),
        ([["Peru", None]], "missing label"),
        ([[1, np.nan]], "missing label"),
    ],
)
def test_semantic_entropy_names_bad_input(meanings, message):
    with pytest.raises(ValueError, match=message):
        semantic_entropy(meanings)
