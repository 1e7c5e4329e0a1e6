"""A program written against release bb52deb. Do not update it to follow the library.

Run by that release, it wrote the two files in ``bb52deb/``: its objects, pickled, and what each
gave when it was opened again.
"""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import released_program as first
import torch
from bs4 import BeautifulSoup
from released_program import BAND, DAY, GROUP, MU, NEW, P3, PRIOR, SD, TARGET, Y3, Z3, P, Y, Z
from torch import nn

import uq_lib as uq
from uq_lib import conformal, decisions, neural

FOLDER = Path(__file__).with_name("bb52deb")
U = np.random.RandomState(1).rand(120)


class TwoHeads(nn.Module):
    """The layer that runs last is not the one that was made last."""

    def __init__(self):
        super().__init__()
        self.mean, self.log_var = nn.Linear(3, 1), nn.Linear(3, 1)

    def forward(self, x):
        log_var = self.log_var(x)
        return torch.cat([self.mean(x), log_var], dim=1)


def words(page):
    soup = BeautifulSoup(page, "html.parser")
    for figure in soup.select("svg, style"):
        figure.decompose()
    return " ".join(soup.get_text(" ").split())


def conformal_predictors():
    modes = {"": {}, "groups": {"groups": DAY}, "w": {"weights": SD}}
    for mode, given in modes.items():
        scores = conformal.SplitConformal(0.2).calibrate(Z, **given)
        yield f"scores {mode}", scores, lambda c, given=given: c.predict_mask(Z3, **given)
    by_class = conformal.SplitConformal(0.2).calibrate(Z, labels=Y3, n_classes=3)
    yield "scores by class", by_class, lambda c: c.predict_mask(Z3)
    yield "scores not calibrated", conformal.SplitConformal(), lambda c: c.calibrate(Z).threshold
    sets = uq.SplitConformalClassifier(0.3, score="raps", by_class=True).calibrate(P3, Y3)
    yield "raps by class", sets, lambda c: c.predict_mask(P3)
    sets = uq.SplitConformalClassifier(0.3, score="aps").calibrate(P3, Y3, uniforms=U)
    yield "own uniforms", sets, lambda c: c.predict_mask(P3, uniforms=U[::-1])
    yield (
        "sets not calibrated",
        uq.SplitConformalClassifier(0.3),
        lambda c: c.calibrate(P3, Y3).predict_mask(P3),
    )
    single = uq.SplitConformalRegressor(0.2).calibrate(MU.astype(np.float32), TARGET)
    yield "float32 intervals", single, lambda c: c.predict_intervals(MU)
    online = conformal.AdaptiveConformalRegressor(0.2, 0.05, rule="level", window=30)
    online.calibrate(MU, TARGET).run(MU, TARGET)
    yield "online window", online, lambda c: c.run(MU[NEW], TARGET[NEW])


def reports():
    def compared(c):
        return [c.verdict(), c.differences().fillna(""), words(c.to_html()), c.table]

    def audited(report, forecasts):
        return [report.to_dict(), repr(report), words(report.to_html()), forecasts]

    forecasts = {"a": P, "b": MU}
    yield "unread models", decisions.ModelComparison(Y, forecasts, groups=GROUP), compared
    read = decisions.ModelComparison(Y, forecasts, PRIOR)
    read.to_html()
    yield "read models", read, compared
    yield "verdict", read.verdict(), str
    yield "difference", decisions.utility_difference(Y, P, MU, PRIOR), list
    yield "alignment", decisions.rank_alignment(MU, SD, higher_is_better=True), list
    names = ["cat", "dog", "eel"]
    named = uq.audit(np.take(names, Y3), P3, classes=names, groups=DAY, name="<Pets>")
    yield "named audit", named, lambda r: audited(r, r.recalibrate(P3[NEW]))
    narrow = uq.audit_regression(TARGET, intervals=BAND, groups=GROUP)
    yield "audit of intervals", narrow, lambda r: audited(r, r.recalibrate(BAND[NEW]))


def predicted(predictor):
    return [predictor.decompose(Z3[NEW]), predictor.predict(Z3[NEW])[1]]


def networks():
    torch.manual_seed(0)
    options = {"hidden": (4,), "epochs": 3}
    classifier = neural.train_classifier(Z3, Y3, dropout=0.2, **options)
    predictors = {
        "laplace": neural.LaplaceClassifier(classifier, 5).fit(Z3),
        "tuned": neural.LaplaceClassifier(classifier, 5, prior_precision=3).fit(Z3).tune(Z3, Y3),
        "regressor": neural.LaplaceRegressor(neural.train_regressor(Z3, Z, **options)).fit(Z3),
        "dropout": uq.MCDropoutPredictor(classifier, 3, from_logits=True),
        "ensemble": neural.train_ensemble(Z3, Y3, n_models=2, **options),
    }
    for name, predictor in predictors.items():
        yield name, predictor, predicted
    unfitted = neural.LaplaceClassifier(classifier, 5, prior_precision=2)
    yield "laplace not fitted", unfitted, lambda c: c.fit(Z3).fitted_precision


def objects():
    """Each as its name, the fitted object, and a function that uses it."""
    return [*first.objects(), *conformal_predictors(), *reports(), *networks()]


def results(thing, use):
    is_network = type(thing).__module__.startswith("uq_lib.neural")
    return {"use": first.plain(use(thing))} if is_network else first.results(thing, use)


if __name__ == "__main__":
    import second_program  # so that the pickles name TwoHeads by this module

    # Only that release fits this without layer=, so it is not among the objects.
    two_heads = neural.LaplaceRegressor(second_program.TwoHeads(), 5).fit(Z3)
    made = [*objects(), ("two heads", two_heads, predicted)]
    stored = {name: pickle.dumps(thing) for name, thing, _ in made}
    (FOLDER / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
    found = {name: results(pickle.loads(stored[name]), use) for name, _, use in made}
    (FOLDER / "results.json.gz").write_bytes(gzip.compress(json.dumps(found).encode(), mtime=0))
