"""Models as readers bring them: several inputs, whole numbers, and more than a tensor out."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from uq_lib import DeepEnsemblePredictor, HeteroscedasticEnsemble, MCDropoutPredictor
from uq_lib.neural import predict_logits, train_classifier
from uq_lib.uncertainty import entropy

COUNTS = np.array([[0, 1], [2, 1], [1, 0], [1, 1], [0, 2]])


@pytest.fixture(autouse=True)
def fixed_weights():
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def network(forward):
    """A model with this ``forward``, and a linear layer that it may use."""
    model = type("Network", (nn.Module,), {"forward": forward})()
    model.linear = nn.Linear(2, 2)
    return model


@pytest.mark.slow
def test_a_transformer_as_it_comes():
    from transformers import BatchEncoding, BertConfig, BertForSequenceClassification

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = BertConfig(vocab_size=9, num_hidden_layers=1, num_labels=3, **sizes)
    config.initializer_range = 0.5
    model = BertForSequenceClassification(config).eval()
    ids = torch.tensor([[1, 5, 7, 2], [1, 3, 2, 0], [1, 2, 0, 0]])
    tensors = {"input_ids": ids, "attention_mask": (ids > 0).long()}
    with torch.no_grad():
        expected = model(**tensors).logits.numpy()
        assert not np.allclose(model(ids).logits, expected, atol=1e-3)  # so the mask matters
        torch.manual_seed(4)
        passes = torch.stack([model.train()(**tensors).logits.softmax(1) for _ in range(5)])
    model.eval()

    lists = BatchEncoding({key: value.tolist() for key, value in tensors.items()})
    for x in [tensors, BatchEncoding(tensors), lists, (ids, ids > 0)]:
        np.testing.assert_allclose(predict_logits(model, x, batch_size=2), expected, atol=1e-5)
        predictor = MCDropoutPredictor(model, 5, from_logits=True, seed=4)
        np.testing.assert_allclose(predictor.predict(x)[2], passes, atol=1e-5)
    assert predictor.mutual_information(tensors).min() > 0
    as_tuple = tensors | {"return_dict": False, "labels": None}
    np.testing.assert_allclose(predict_logits(model, as_tuple, output=0), expected, atol=1e-5)
    with pytest.raises(ValueError, match="pooler_output"):
        predict_logits(model.bert, tensors)


@pytest.mark.parametrize(
    ("forward", "x"),
    [
        (lambda m, a, b: a - b, (COUNTS + 1.0, np.ones((5, 2)))),
        (lambda m, a, b: a - b, {"b": np.ones((5, 2)), "a": COUNTS + 1.0}),
        (lambda m, batch: batch["a"], {"a": COUNTS}),
        (lambda m, pair: pair[0] * pair[1][:, None], (COUNTS, np.ones(5))),
        (lambda m, x: x, (COUNTS,)),
        (lambda m, pair: pair[0] * pair[1], (COUNTS, np.ones((5, 2)))),
        (lambda m, x: x, tuple(map(tuple, COUNTS))),
    ],
)
@pytest.mark.parametrize("batch_size", [1, 2, 5])
def test_inputs_reach_the_model_in_the_form_that_it_takes(forward, x, batch_size):
    result = predict_logits(network(forward), x, batch_size=batch_size)
    np.testing.assert_array_equal(result, COUNTS)


@pytest.mark.parametrize("dtype", [torch.int64, torch.int32, torch.uint8, torch.bool])
@pytest.mark.parametrize(
    "make",
    [
        nn.Dropout,
        lambda: nn.Sequential(nn.Linear(2, 2), nn.Dropout()),
        lambda: train_classifier(COUNTS, [0, 1, 0, 1, 1], hidden=(4,), dropout=0.5, epochs=1),
    ],
)
def test_whole_and_boolean_tensors_are_features_to_a_float_network(dtype, make):
    predictor, x = MCDropoutPredictor(make(), 3), torch.tensor(COUNTS).to(dtype)
    np.testing.assert_array_equal(predictor.predict(x)[2], predictor.predict(x.double())[2])


@pytest.mark.parametrize("convert", [np.asarray, torch.tensor])
def test_indices_and_masks_keep_their_type_beside_whole_features(convert):
    model = network(
        lambda m, counts, kind, mask: (m.linear(counts) * F.one_hot(kind, 2)).masked_fill(mask, 9)
    )
    kind, mask = COUNTS[:, 0] % 2, COUNTS == 2
    expected = np.where(mask, 9, predict_logits(model.linear, COUNTS * 1.0) * np.eye(2)[kind])
    result = predict_logits(model, tuple(map(convert, (COUNTS, kind, mask))))
    np.testing.assert_allclose(result, expected)


@pytest.mark.parametrize(
    ("wrap", "output"),
    [
        (lambda z: {"logits": z}, None),
        (lambda z: {"logits": -z, "head": z}, "head"),
        (lambda z: (z, None), 0),
        (lambda z: [None, -z], lambda result: -result[1]),
    ],
)
def test_the_caller_can_pick_from_any_output(wrap, output):
    model = network(lambda m, x: wrap(x))
    np.testing.assert_array_equal(predict_logits(model, COUNTS, output=output), COUNTS)
    mean, _, _ = DeepEnsemblePredictor([model], output=output).predict(COUNTS)
    np.testing.assert_array_equal(mean, COUNTS)
    result = HeteroscedasticEnsemble([model], output=output).predict(COUNTS)
    np.testing.assert_array_equal(result["mean"], COUNTS[:, 0])


def test_masked_logits_pass_through_every_predictor():
    model = network(lambda m, x: F.pad(F.dropout(x, 0.5, m.training), (0, 1), value=-torch.inf))
    assert np.isneginf(predict_logits(model, COUNTS * 1.0)[:, 2]).all()
    for predictor in [
        MCDropoutPredictor(model, 4, from_logits=True),
        DeepEnsemblePredictor([model], from_logits=True),
    ]:
        mean, _, _ = predictor.predict(COUNTS * 1.0)
        assert (mean[:, 2] == 0).all()
        np.testing.assert_allclose(predictor.predictive_entropy(COUNTS * 1.0), entropy(mean[:, 1]))


def test_a_segmentation_network_has_its_class_axis_named():
    model, images = nn.Sequential(nn.Dropout(), nn.Conv2d(1, 3, 1)), np.ones((2, 1, 4, 5))
    for kind, members in [(MCDropoutPredictor, model), (DeepEnsemblePredictor, [model])]:
        with pytest.raises(ValueError, match="class_axis"):
            kind(members, from_logits=True).decompose(images)
        split = kind(members, from_logits=True, class_axis=1).decompose(images)
        np.testing.assert_allclose(split.mean.sum(axis=1), np.ones((2, 4, 5)))
        assert split.total.shape == (2, 4, 5)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ({"a": COUNTS, "b": COUNTS[:2]}, r"X\['b'\] has 2"),
        ({"a": [[1, 2], [3]], "b": COUNTS}, r"X\['a'\] must be a rectangular"),
        ({}, "X is empty"),
        ((), "X is empty"),
    ],
)
def test_a_bad_input_among_several_is_named(x, message):
    with pytest.raises(ValueError, match=message):
        predict_logits(network(lambda m, a, b: a), x)


@pytest.mark.parametrize("kind", ["dropout", "ensemble", "heteroscedastic"])
def test_predictors_pickled_by_the_first_release_predict_as_they_did(kind):
    stored = Path(__file__).with_name("predictors-0.1.0.pickle.gz").read_bytes()
    predictor, expected = pickle.loads(gzip.decompress(stored))[kind]
    result = predictor.predict([[-2.0, 1], [-1, 0], [1, 1], [2, 0]])
    values = result.values() if kind == "heteroscedastic" else result
    for found, before in zip(values, expected, strict=True):
        np.testing.assert_allclose(found, before, rtol=1e-4, atol=1e-6)
