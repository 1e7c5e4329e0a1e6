import copy
import pickle

import numpy as np
import pytest
import torch
from scipy.special import expit, softmax
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from sklearn.linear_model import BayesianRidge, LogisticRegression
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

from uq_lib.neural import LaplaceClassifier, LaplaceRegressor, predict_logits, train_regressor
from uq_lib.neural import last_layer_laplace as laplace
from uq_lib.scores import log_loss

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(30, 2)), 2 * RNG.normal(size=(3, 2))
Y = X @ [1.0, -2.0] + 0.5 + RNG.normal(size=30)


def network(n_outputs, *after):
    torch.manual_seed(0)
    layers = [nn.Linear(2, 3), nn.Tanh(), nn.Dropout(), nn.Linear(3, n_outputs), *after]
    return nn.Sequential(*layers).double()


def linear(weights, bias=None):
    layer = nn.Linear(len(weights), 1, bias=bias is not None).double()
    layer.weight.data[:] = torch.tensor(weights)
    if bias is not None:
        layer.bias.data[:] = bias
    return layer


def covariance_by_autograd(model, last, loss, outputs, precision):
    """The covariance of outputs(NEW), from torch's own derivatives through the whole model."""

    def run(w, x):
        weights = {f"{last}.weight": w[:, :-1], f"{last}.bias": w[:, -1]}
        return torch.func.functional_call(model.eval(), weights, torch.tensor(x))

    w = torch.column_stack([model[last].weight, model[last].bias]).detach()
    H = torch.autograd.functional.hessian(lambda w: loss(run(w, X)), w).reshape(w.numel(), -1)
    J = torch.autograd.functional.jacobian(lambda w: outputs(run(w, NEW)), w).reshape(-1, w.numel())
    return (J @ torch.linalg.solve(H + precision * torch.eye(w.numel()), J.T)).numpy()


def assert_covariance(members, expected):
    found, sd = np.cov(np.reshape(members, (len(members), -1)).T), np.sqrt(np.diag(expected))
    np.testing.assert_allclose((found - expected) / np.outer(sd, sd), 0, atol=0.06)


@pytest.mark.parametrize("n_outputs", [1, 2, 4])
def test_logits_vary_as_the_hessian_of_the_loss_says(n_outputs):
    model, labels = network(n_outputs), torch.arange(30) % 2
    model[3].weight.data *= 4

    def loss(z):
        if n_outputs == 1:
            z = functional.pad(z, (1, 0))
        return functional.cross_entropy(z, labels, reduction="sum")

    members = list(LaplaceClassifier(model, 8000, prior_precision=2).fit(X).members(NEW))
    assert_covariance(members, covariance_by_autograd(model, 3, loss, lambda z: z, 2))
    np.testing.assert_allclose(np.mean(members, 0), model(torch.tensor(NEW)).detach(), atol=0.05)


def test_the_kronecker_hessian_is_exact_when_every_row_has_the_same_probabilities(monkeypatch):
    monkeypatch.setattr(laplace, "MAX_EXACT_WEIGHTS", 0)
    model = network(3)
    model[3].weight.data[:], model[3].bias.data[:] = 0, torch.tensor([2.0, 0.0, -1.0])
    members = list(LaplaceClassifier(model, 8000, prior_precision=1).fit(X).members(NEW))
    expected = covariance_by_autograd(model, 3, lambda z: z.logsumexp(1).sum(), lambda z: z, 1)
    assert_covariance(members, expected)


@pytest.mark.parametrize("n_outputs", [1, 3])
def test_tuning_finds_the_precision_that_refitting_finds(n_outputs):
    model = network(n_outputs).eval()
    model[3].weight.data *= 10
    z = model(torch.tensor(X)).detach().numpy()
    labels = z.argmax(1) if n_outputs > 1 else (z[:, 0] > 0).astype(int)
    labels[:6] = labels[:6] == 0  # some mistakes, so that a little doubt pays
    refits = [LaplaceClassifier(model, 20, prior_precision=p).fit(X) for p in laplace.PRECISIONS]
    best = min(refits, key=lambda refit: log_loss(labels, refit.decompose(X).mean))
    tuned = LaplaceClassifier(model, 20).fit(X).tune(X, labels)
    assert tuned.fitted_precision == best.fitted_precision < 1e6
    with pytest.raises(ValueError, match="y"):
        tuned.tune(X, labels[1:])
    np.testing.assert_allclose(tuned.predict(NEW)[2], best.predict(NEW)[2])


def test_a_layer_too_large_for_a_full_hessian_is_handled():
    rows = RNG.normal(size=(50, 300))
    split = LaplaceClassifier(nn.Linear(300, 300), 3).fit(rows).decompose(rows)  # H would be 65 GB
    assert split.mean.shape == (50, 300) and (split.epistemic > 0).all()


def test_logistic_regression_is_close_to_its_exact_posterior():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(200, 1))
    y = rng.random(200) < expit(x[:, 0])
    mode = LogisticRegression(C=1, fit_intercept=False).fit(x, y).coef_[0]
    w = np.linspace(-1, 3, 801)
    posterior = softmax(np.log(expit(np.outer(w, x[:, 0] * (2 * y - 1)))).sum(1) - w**2 / 2)
    p = expit(2 * w)
    mean, sd, _ = LaplaceClassifier(linear(mode), 4000, prior_precision=1).fit(x).predict([[2.0]])
    assert mean.item() == pytest.approx(posterior @ p, abs=0.01)
    assert sd.item() == pytest.approx(np.sqrt(posterior @ p**2 - (posterior @ p) ** 2), rel=0.1)


def test_a_linear_regressor_is_a_gaussian_process_with_a_linear_kernel():
    gp = GaussianProcessRegressor(0.25 * DotProduct(1), alpha=0.7, optimizer=None).fit(X, Y)
    sd = gp.predict(NEW, return_std=True)[1]
    fitted = LaplaceRegressor(linear([1.0, -2.0], 0.5), 8000, prior_precision=4, noise_variance=0.7)
    split = fitted.fit(X).decompose(NEW)
    np.testing.assert_allclose(split.mean, NEW @ [1, -2] + 0.5)
    np.testing.assert_allclose([split.epistemic, split.total], [sd**2, sd**2 + 0.7])
    assert_covariance(fitted.predict(NEW)[2], gp.predict(NEW, return_cov=True)[1])
    entropy = norm(scale=np.sqrt(sd**2 + 0.7)).entropy()
    np.testing.assert_allclose(fitted.predictive_entropy(NEW), entropy)
    noise_entropy = norm(scale=np.sqrt(0.7)).entropy()
    np.testing.assert_allclose(fitted.mutual_information(NEW), entropy - noise_entropy)


def test_the_evidence_chooses_the_prior_that_scikit_learn_does():
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    ridge = BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, Y)
    fitted = LaplaceRegressor(linear(ridge.coef_), noise_variance=1 / ridge.alpha_).fit(X)
    assert fitted.fitted_precision == pytest.approx(ridge.lambda_)


def test_the_noise_defaults_to_the_mean_squared_error():
    split = LaplaceRegressor(linear([0.0, 1.0])).fit([[0, 1], [0, 2]], [2, 5]).decompose(NEW)
    np.testing.assert_allclose(split.aleatoric, (1 + 9) / 2)


def test_a_network_that_rescales_its_mean_and_predicts_its_noise():
    model = train_regressor(X, 100 * Y + 5000, hidden=(3,), epochs=5).double()

    def loss(out):
        return ((out[:, 0] - 5000) ** 2 / out[:, 1].detach().exp()).sum() / 2

    expected = covariance_by_autograd(model, 3, loss, lambda out: out[:, 0], 3)
    fitted = LaplaceRegressor(model, 8000, prior_precision=3).fit(X)
    split, own = fitted.decompose(NEW), model(torch.tensor(NEW)).detach().numpy()
    np.testing.assert_allclose(split.epistemic, np.diag(expected))
    np.testing.assert_allclose([split.mean, np.log(split.aleatoric)], own.T)
    assert_covariance(fitted.predict(NEW)[2], expected)


@pytest.mark.parametrize(
    ("n_outputs", "after"), [(3, nn.Softmax(1)), (3, nn.LogSoftmax(1)), (1, nn.Sigmoid())]
)
def test_a_final_softmax_or_sigmoid_changes_nothing(n_outputs, after):
    models = network(n_outputs), network(n_outputs, after)
    np.testing.assert_allclose(*(LaplaceClassifier(m).fit(X).predict(NEW)[2] for m in models))


class TwoHeads(nn.Module):
    def __init__(self):
        super().__init__()
        self.head, self.other = nn.Linear(4, 3), nn.Linear(4, 2)
        self.words, self.norm = nn.Embedding(9, 4), nn.BatchNorm1d(4)

    def forward(self, ids, mask):
        pooled = self.norm((self.words(ids) * mask[..., None]).sum(1))
        return {"logits": self.head(input=pooled), "other": self.other(pooled)}


def test_a_readers_own_network_is_read_and_left_as_it_was():
    model, rows = TwoHeads(), {"ids": RNG.integers(9, size=(7, 5)), "mask": np.ones((7, 5), bool)}
    before, generator = copy.deepcopy(model.state_dict()), torch.get_rng_state()
    with pytest.raises(ValueError, match=r"'head' and 'other'.*layer="):
        LaplaceClassifier(model).fit(rows)
    with pytest.raises(ValueError, match="pass it as layer="):
        LaplaceClassifier(model, layer=model.other).fit(rows)
    fitted = LaplaceClassifier(model, layer=model.head, prior_precision=1e12, batch_size=3)
    mean = fitted.fit(rows).predict(rows)[0]
    assert model.training and not any(layer._forward_hooks for layer in model.modules())
    assert torch.equal(generator, torch.get_rng_state())
    torch.testing.assert_close(model.state_dict(), before, atol=0, rtol=0)
    logits = model.eval()(*map(torch.tensor, rows.values()))["logits"]
    np.testing.assert_allclose(mean, logits.softmax(1).detach(), atol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_lower_precision_gives_about_the_same_answer(dtype):
    models = network(1, nn.Sigmoid()), network(1, nn.Sigmoid()).to(dtype)
    spreads = [LaplaceClassifier(m, 2000).fit(X).predict(NEW)[1] for m in models]
    np.testing.assert_allclose(*spreads, rtol=0.1)


def test_members_are_the_same_for_every_row_call_and_copy():
    fitted = LaplaceClassifier(network(3)).fit(X)
    members = fitted.predict(NEW)[2]
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(fitted)).predict(NEW[2:])[2], members[:, 2:]
    )
    assert not np.allclose(LaplaceClassifier(network(3), seed=1).fit(X).predict(NEW)[2], members)


@pytest.mark.parametrize("changed", [0, 3])
def test_a_missing_or_stale_posterior_is_refused(changed):
    fitted = LaplaceClassifier(network(3))
    with pytest.raises(RuntimeError, match="call fit"):
        fitted.predict(NEW)
    fitted.fit(X).model[changed].bias.data += 1
    with pytest.raises(RuntimeError, match="have changed"):
        fitted.predict(NEW)


@pytest.mark.parametrize(
    ("setting", "value"), [("prior_precision", 91), ("noise_variance", 1 / 11)]
)
def test_a_new_setting_needs_a_new_fit(setting, value):
    fitted = LaplaceRegressor(nn.Linear(1, 1, bias=False), prior_precision=1, noise_variance=1)
    setattr(fitted.fit([[1.0], [2.0], [2.0]]), setting, value)
    with pytest.raises(RuntimeError, match=setting):
        fitted.decompose([[1.0]])
    assert fitted.fit([[1.0], [2.0], [2.0]]).decompose([[1.0]]).epistemic == pytest.approx([0.01])


@pytest.mark.parametrize("noise", [None, 1])
def test_a_network_for_two_outcomes_is_refused(noise):
    with pytest.raises(ValueError, match="y has 2 columns"):
        LaplaceRegressor(network(2), noise_variance=noise).fit(X, np.c_[Y, Y])


class MeanAndLogVariance(nn.Module):
    """On a single feature, either head's output is a straight line in the other's."""

    def __init__(self):
        super().__init__()
        self.mean, self.log_var = linear([3.0]), linear([1e-9])

    def forward(self, x):
        return torch.cat([self.mean(x), self.log_var(x)], dim=1)


def test_of_two_heads_the_means_must_be_named():
    model, x = MeanAndLogVariance(), [[1.0], [2.0], [2.0]]
    for layer, cause in [(None, "several linear layers"), (model.log_var, "mean is not")]:
        with pytest.raises(ValueError, match=cause):
            LaplaceRegressor(model, layer=layer).fit(x)
    fitted = LaplaceRegressor(model, layer=model.mean, prior_precision=1).fit(x)
    assert fitted.decompose([[1.0]]).epistemic == pytest.approx([0.1])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_an_offset_in_the_outcome_or_in_all_logits_moves_no_variance(dtype):
    def doubt(offset):
        regressor, classifier = network(1).to(dtype), network(3).to(dtype)
        regressor[3].bias.data += offset
        classifier[3].bias.data += offset
        fits = LaplaceRegressor(regressor).fit(X, Y + offset), LaplaceClassifier(classifier).fit(X)
        return [fits[0].decompose(NEW).epistemic, np.full(3, fits[1].fitted_precision)]

    np.testing.assert_allclose(doubt(1000), doubt(0), rtol=1e-3)


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_data_loader_gives_the_result_of_its_rows(shuffle):
    def loader(*columns):
        return DataLoader(TensorDataset(*map(torch.tensor, columns)), 7, shuffle=shuffle)

    regressor, classifier, labels = network(1), network(3), np.arange(30) % 3
    generator = torch.get_rng_state()
    fits = [LaplaceRegressor(regressor).fit(*rows) for rows in [(X, Y), (loader(X, Y),)]]
    np.testing.assert_allclose(*(fitted.decompose(NEW).total for fitted in fits))
    whole = LaplaceClassifier(classifier).fit(X).tune(X, labels)
    batched = LaplaceClassifier(classifier).fit(loader(X)).tune(loader(X, labels))
    np.testing.assert_allclose(batched.predict(NEW)[1], whole.predict(NEW)[1], rtol=0.3)
    assert batched.fitted_precision == whole.fitted_precision
    assert torch.equal(generator, torch.get_rng_state())


def test_a_data_loader_that_cannot_be_read_is_refused():
    rows = torch.tensor(X)
    fitted, backwards = LaplaceRegressor(network(1)).fit(X, Y), [range(29, -1, -1)]
    for options in [{"shuffle": True}, {"drop_last": True}, {"batch_sampler": backwards}]:
        with pytest.raises(ValueError, match="shuffled"):
            LaplaceRegressor(network(1)).fit(DataLoader(rows, **options), Y)
        with pytest.raises(ValueError, match="shuffled"):
            fitted.decompose(DataLoader(rows, **options))
    np.testing.assert_allclose(fitted.predict(DataLoader(rows, 7))[2], fitted.predict(X)[2])
    for columns in [(rows, rows), (rows, rows[:, 0], rows[:, 0])]:
        with pytest.raises(ValueError, match="several inputs in a dict"):
            LaplaceClassifier(network(3)).fit(DataLoader(TensorDataset(*columns), 7))
    with pytest.raises(ValueError, match="pass each batch"):
        predict_logits(network(3), DataLoader(rows))


def test_tuning_takes_named_labels():
    labels, names = np.arange(30) % 3, ["c", "a", "b"]
    named = LaplaceClassifier(network(3), classes=names).fit(X).tune(X, np.take(names, labels))
    numbered = LaplaceClassifier(network(3)).fit(X).tune(X, labels)
    assert named.fitted_precision == numbered.fitted_precision


TOKENS = nn.Sequential(nn.Unflatten(1, (2, 1)), nn.Linear(1, 3), nn.Flatten())


@pytest.mark.parametrize(
    ("unfitted", "message"),
    [
        (LaplaceClassifier(nn.Identity()), "no nn.Linear"),
        (LaplaceClassifier(LogisticRegression()), "torch.nn.Module"),
        (LaplaceClassifier(network(3, nn.ReLU(inplace=True))), "Remove what follows"),
        (LaplaceClassifier(TOKENS), "each of the 30 rows, but got 60"),
        (LaplaceClassifier(network(3), layer=nn.Linear(3, 3)), "model's own"),
        (LaplaceClassifier(network(3), prior_precision=0), "prior_precision must be above zero"),
        (LaplaceClassifier(linear([0.0, 0.0])), "pass prior_precision"),
        (LaplaceRegressor(network(1)), "pass y"),
        (LaplaceRegressor(network(3)), "3 columns"),
        (LaplaceRegressor(network(1), noise_variance=-1), "noise_variance must be above zero"),
        (LaplaceRegressor(nn.Sequential(linear([1.0, 1.0]), nn.ReLU())), "scaled and shifted"),
    ],
)
def test_what_cannot_work_is_refused_by_name(unfitted, message):
    with pytest.raises(ValueError, match=message):
        unfitted.fit(X)
