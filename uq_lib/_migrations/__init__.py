"""Open what earlier releases pickled. This imports the methods, and no method imports it.

A pickle names each class by its module, and holds its attributes. ``MOVED`` says where to find a
class that is no longer in that module. A class whose attributes have changed is given a
``__setstate__`` by one of the modules here.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from uq_lib._migrations import audit as audit
from uq_lib._migrations import conformal as conformal

MOVED = {
    "_report.charts": dict.fromkeys(["Curve", "IntervalChart", "LineChart"], "auditing.page"),
    "_report.page": {"Page": "auditing.page"},
    "_report.sections": dict.fromkeys(["Finding", "Section"], "auditing.page"),
    "auditing._correction": {"Correction": "auditing.regressor.correction"},
    "auditing._recalibration": {"Repair": "auditing.classifier.recalibration"},
    "conformal._set_scores": {"RowUniforms": "_migrations.conformal"},
    "conformal._thresholds": {"Thresholds": "_migrations.conformal"},
    "conformal.core": {"SplitConformal": "conformal.split"},
    "conformal.quantile": {"WeightedScores": "conformal.weighted"},
    "conformal.sets": {"Scorer": "_migrations.conformal"},
    "decisions._contest": dict.fromkeys(["Contest", "Difference"], "_migrations.comparison"),
    "decisions.comparison": {"ModelComparison": "_migrations.comparison"},
    "neural.laplace": dict.fromkeys(
        ["LaplaceClassifier", "LaplaceRegressor", "_Posterior"], "_migrations.laplace"
    ),
}


def _find(homes: dict[str, str], name: str) -> Any:
    if name not in homes:
        raise AttributeError(name)
    return getattr(import_module(f"uq_lib.{homes[name]}"), name)


# A module that still exists has been imported by now. The rest are stood in for.
for old, homes in {"_report": {}, **MOVED}.items():
    module = sys.modules.setdefault(f"uq_lib.{old}", ModuleType(f"uq_lib.{old}"))
    vars(module)["__getattr__"] = partial(_find, homes)
