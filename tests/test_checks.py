import numpy as np
import pandas as pd
import pytest
import torch

from uq_lib import _inputs as check


@pytest.mark.parametrize(
    "value",
    [
        [0.25, 0.5],
        np.array([[0.25], [0.5]], dtype=np.float32),
        [[0.75, 0.25], [0.5, 0.5]],
        pd.Series([0.25, 0.5], index=[9, 0]),
        pd.Series([0.25, 0.5], dtype="Float64"),
        pd.Series([0.25, 0.5], dtype=object),
        pd.DataFrame({"p": [0.25, 0.5]}),
        torch.tensor([0.25, 0.5], requires_grad=True),
        torch.tensor([0.25, 0.5], dtype=torch.bfloat16),
    ],
)
def test_ordinary_containers_give_the_same_probabilities(value):
    p = check.as_probabilities(value, "p")
    assert p.tolist() == [0.25, 0.5]
    assert p.dtype == np.float64


@pytest.mark.parametrize(
    "value", [[True, False], [1.0, 0.0], [[1], [0]], pd.Series([True, False], dtype="boolean")]
)
def test_ordinary_labels(value):
    assert check.as_labels(value, "y").tolist() == [1, 0]


@pytest.mark.parametrize(
    ("convert", "value", "message"),
    [
        (check.as_probabilities, [-2, 3], "between 0 and 1.*-2.0 in row 0.*logits"),
        (check.as_probabilities, [0.2, np.nan], "NaN.*row 1"),
        (check.as_probabilities, [], "empty"),
        (check.as_probabilities, 0.5, "one value per row"),
        (check.as_probabilities, [[0.2, 0.3, 0.5]], "3 columns"),
        (check.as_probabilities, ["0.5"], "numbers.*'0.5'"),
        (check.as_probabilities, [0.5, None], "None"),
        (check.as_probabilities, np.ma.array([0.1, 0.2], mask=[0, 1]), "masked"),
        (check.as_class_probabilities, [[0.2, 0.3]], "sum to 0.5"),
        (check.as_class_probabilities, [[0.2, 0.8], [1.0]], "rectangular"),
        (check.as_labels, [0, -1], "0 or 1.*-1 in row 1"),
        (check.as_labels, [0.5], "0 or 1"),
        (check.as_labels, pd.Series([True, None], dtype="boolean"), "missing"),
        (check.as_vector, [np.inf], "finite"),
        (check.as_positive_vector, [1, 0], "above zero"),
        (check.as_intervals, [[2, 1]], "lower end above"),
        (check.as_groups, ["a", None], "missing"),
        (check.as_groups, pd.Series(["a", None], dtype="string"), "missing"),
        (check.as_groups, [1.0, np.nan], "missing"),
        (check.as_fraction, 10, "Write 10% as 0.1"),
        (check.as_count, 2.5, "whole number"),
        (check.as_number, True, "finite number"),
    ],
)
def test_bad_input_names_the_argument_and_the_cause(convert, value, message):
    with pytest.raises(ValueError, match=message) as error:
        convert(value, "my_argument")
    assert "my_argument" in str(error.value)


def test_groups_keep_their_names_and_types():
    names, codes = check.as_groups(["b", 1, "1", "b"], "groups")
    assert [names[code] for code in codes] == ["b", 1, "1", "b"]
    assert len(names) == 3


def test_unequal_lengths_are_named():
    with pytest.raises(ValueError, match="y_true has 2, y_prob has 1"):
        check.as_binary_forecast([0, 1], [0.5])


@pytest.mark.parametrize("dtype", ["f4", "f8", ">f4", ">f8"])
def test_the_unit_interval_forgives_rounding_and_no_more(dtype):
    zero, one = np.array([0, 1], dtype)
    inside = np.array([-0.0, 0, np.nextafter(zero, one), np.nextafter(one, zero), 1], dtype)
    for values in (inside, inside[::-2], inside[1:], inside[-1]):
        assert np.array_equal(check.as_fractions(values, "p"), values)
    rounded = np.array([np.nextafter(zero, -one), np.nextafter(one, 2 * one)], dtype)
    assert check.as_fractions(rounded, "p").tolist() == [0, 1]
    for outside in (-1e-5, 1 + 1e-5, np.nan, -np.nan, np.inf):
        with pytest.raises(ValueError, match=r"^p "):
            check.as_fractions(np.array([0.5, outside], dtype), "p")


@pytest.mark.parametrize("n_classes", [2, 3, 10, 26])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rows_rounded_to_two_decimals_are_accepted(n_classes, dtype):
    probs = np.random.default_rng(0).dirichlet(np.ones(n_classes), 2000).round(2).astype(dtype)
    assert np.array_equal(check.as_class_probabilities(probs, "p"), probs)


@pytest.mark.parametrize("n_classes", [2, 10, 1000])
def test_exp_of_a_bfloat16_logarithm_is_accepted(n_classes):
    logits = torch.from_numpy(np.random.default_rng(0).normal(size=(200, n_classes)))
    probs = logits.bfloat16().log_softmax(dim=1).exp()
    assert check.as_class_probabilities(probs, "p").shape == (200, n_classes)


def test_a_missing_column_does_not_pass_for_rounding():
    with pytest.raises(ValueError, match="a column for every class"):
        check.as_class_probabilities([[0.98 / 9] * 9], "p")


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ([12.5, 80], "percentages"),
        ([[20, 80]], "percentages"),
        ([-0.04, 0.5, 1.1], "regressor"),
        ([-300, 250_000], "regressor"),
        ([0, 1, 2], "Class labels"),
        ([[-np.inf, 0], [-2.3, -0.1]], "np.exp"),
        ([[-np.inf, 3], [2, -1]], "softmax"),
    ],
)
def test_the_advice_covers_what_was_passed(value, advice):
    with pytest.raises(ValueError, match=advice):
        check.as_class_probabilities(value, "p")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.zeros((2, 3, 4, 4)), "class axis"),
        ([[0, 1.5], [-np.inf, -np.inf]], "-inf in row 1"),
        ([[0, np.inf]], "inf in row 0"),
    ],
)
def test_logits_with_no_meaning_are_refused(value, message):
    with pytest.raises(ValueError, match=message):
        check.as_logits(value, "z")


def test_float32_is_read_as_the_decimal_that_was_meant_and_keeps_its_order():
    meant = [0.7, 0.65, 1e-5, 123.4, -0.1, 0, np.inf]
    assert check.as_vector(np.float32(meant), "x", allow_infinite=True).tolist() == meant
    neighbours = (np.float32(0.7).view(np.int32) + np.arange(-500, 500, dtype=np.int32)).view("f4")
    read = check.as_vector(neighbours, "x")
    assert (np.diff(read) > 0).all() and np.array_equal(read.astype("f4"), neighbours)


DAYS = ["2024-01-01", "2024-02-01"]
FORMS = [
    pd.Series(pd.to_datetime(DAYS)),
    pd.Series(pd.to_datetime(DAYS)).dt.as_unit("ns"),
    list(pd.to_datetime(DAYS)),
    list(pd.to_datetime(DAYS).date),
    list(np.array(DAYS, "M8[ns]")),
    np.array(DAYS, "M8[D]"),
    np.array(DAYS, "M8[M]"),
    DAYS,
]


@pytest.mark.parametrize("fitted_on", FORMS)
def test_a_date_is_one_group_in_every_form(fitted_on):
    known, _ = check.as_groups(fitted_on, "groups")
    for form in FORMS:
        names, _ = check.as_groups(form, "groups")
        assert check.find_groups([*names, "2024-03-01", "2019-20"], known) == [0, 1, -1, -1]
