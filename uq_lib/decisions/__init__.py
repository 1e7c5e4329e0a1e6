"""Acting on uncertainty, and judging a model by the decisions it leads to."""

from importlib import import_module
from typing import Any

from uq_lib.decisions.abstention import AbstentionPolicy
from uq_lib.decisions.acquisition import (
    LearningCurves,
    UncertaintyActiveLearner,
    active_learning_curves,
)
from uq_lib.decisions.comparison import (
    RankAlignment,
    UtilityDifference,
    rank_alignment,
    utility_difference,
)
from uq_lib.decisions.priors import BetaPrior, CostPrior, DiscretePrior, UniformPrior
from uq_lib.decisions.risk import RiskAssessmentReport
from uq_lib.decisions.selection import (
    selective_regression_utility,
    top_k_regression_utility,
    top_k_utility,
)
from uq_lib.decisions.utility import (
    bayes_threshold,
    net_benefit,
    prior_weighted_utility,
    utility_by_cost,
    utility_by_row,
)

__all__ = [
    "AbstentionPolicy",
    "BetaPrior",
    "CostPrior",
    "DiscretePrior",
    "LearningCurves",
    "ModelComparison",
    "RankAlignment",
    "RiskAssessmentReport",
    "UncertaintyActiveLearner",
    "UniformPrior",
    "UtilityDifference",
    "active_learning_curves",
    "bayes_threshold",
    "net_benefit",
    "prior_weighted_utility",
    "rank_alignment",
    "selective_regression_utility",
    "top_k_regression_utility",
    "top_k_utility",
    "utility_by_cost",
    "utility_by_row",
    "utility_difference",
]


def __getattr__(name: str) -> Any:
    """``ModelComparison`` writes a report, so its code is with the audit. No method uses it."""
    if name == "ModelComparison":
        return import_module("uq_lib.auditing.comparison.models").ModelComparison
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
