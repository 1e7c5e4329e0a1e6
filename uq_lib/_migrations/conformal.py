"""Open the conformal predictors that releases 936051b and bb52deb pickled."""

import copy
import zlib
from collections import deque
from typing import Any, Self

import numpy as np

from uq_lib._blocks import row_blocks
from uq_lib._inputs import Floats
from uq_lib._migrations.states import on_opening
from uq_lib.conformal.sets import SETTINGS, SplitConformalClassifier, aps_score, raps_penalty
from uq_lib.conformal.split import ConformalPredictor, require_at_both_ends
from uq_lib.conformal.tracking import Tracker
from uq_lib.conformal.weighted import WeightedScores


class Thresholds:
    """Receives the calibration that 936051b stored."""


class RowUniforms:
    """Receives 936051b's rule for u."""


class Scorer:
    """Receives bb52deb's score."""


class ChecksumScorer:
    """Receives 936051b's score, from a predictor that bb52deb opened and stored again."""


class StoredThresholds(dict[float, Floats]):
    """936051b did not keep the rows' groups and classes, so no other alpha can be worked out."""

    def __contains__(self, alpha: object) -> bool:
        if super().__contains__(alpha):
            return True
        raise RuntimeError(
            "This was saved with the thresholds of one alpha only: call calibrate()."
        )


class ReleasedSets(SplitConformalClassifier):
    """APS or RAPS with u read from the row itself, since the stored thresholds suit no other.

    Calibrating again turns it into an ordinary predictor.
    """

    def calibrate(self, *arguments: Any, **options: Any) -> Self:
        new: Any = copy.copy(self)
        new.__class__ = SplitConformalClassifier
        self.__dict__, self.__class__ = vars(new.calibrate(*arguments, **options)), type(new)
        return self

    def _uniforms(self, p: Floats, given: Any, rng: np.random.Generator) -> Floats:
        require_at_both_ends("uniforms", False, given is not None)
        return np.concatenate([self._read(p[i]) for i in row_blocks(*p.shape)])[:, None]

    def _read(self, p: Floats) -> Floats:
        raise NotImplementedError


class DigitSets(ReleasedSets):
    """bb52deb took two middle digits of √(1 − Σ p²)."""

    _frequency: float

    def _read(self, p: Floats) -> Floats:
        p = p.astype(np.float32, copy=False)
        spread = np.sqrt(np.maximum(1 - np.einsum("ik,ik->i", p, p, dtype=np.float64), 0))
        return np.floor(100 * (self._frequency * spread % 1)) / 100


class ChecksumSets(ReleasedSets):
    """936051b took a checksum, did not divide by the row's total, and charged nothing for a 0.

    It drew u for rows that were repeated in calibration, which every reloaded copy did alike.
    Such rows take u = 0, the largest set.
    """

    _shift: float | None
    _repeated: frozenset[int]

    def _read(self, p: Floats) -> Floats:
        if self._shift is None:
            return np.ones(len(p))
        sums = [zlib.crc32(row) for row in np.ascontiguousarray(p)]
        return np.array([0 if c in self._repeated else (c / 2**32 + self._shift) % 1 for c in sums])

    def _ranked_scores(self, falling: Floats, u: Floats) -> Floats:
        total = falling.sum(axis=1, keepdims=True, dtype=np.float64)
        penalty = self.penalty if self.score == "raps" else 0
        return total * aps_score(falling, u) + raps_penalty(falling, penalty, self.free_classes)


@on_opening(ConformalPredictor)
def _upgrade(predictor: Any) -> None:
    state = vars(predictor)
    if "_alpha" in state:
        return
    if "_core" in state:  # bb52deb kept a SplitConformal inside, which is upgraded by now
        state |= vars(state.pop("_core"))
    elif "_fitted" in state:
        _from_first_release(state)
    else:  # that SplitConformal
        state["_alpha"], state["_groups"] = state.pop("alpha"), state["_groups"] or []
        state["_class_names"] = [*range(state.pop("_n_classes") or 0)]
    if state["cal_scores"] is not None and not (state["_groups"] or state["_class_names"]):
        state["_cell"] = np.zeros(len(state["cal_scores"]), dtype=np.intp)
    elif state["cal_scores"] is not None and state["_cell"] is None:
        state["_tables"] = StoredThresholds(state["_tables"])
    if isinstance(predictor, SplitConformalClassifier):
        _upgrade_sets(predictor)


def _from_first_release(state: dict[str, Any]) -> None:
    old, n_classes = state.pop("_fitted"), state.pop("_n_classes", None)
    for name in ("threshold", "thresholds", "correction", "corrections", "cal_residuals"):
        state.pop(name, None)
    state |= vars(ConformalPredictor(state.pop("alpha")))
    if old is None:
        return
    state |= {"cal_scores": old.scores, "_groups": old.groups or []}
    if old.weights is None:
        by_class = [*range(n_classes)] if old.table.shape[1] > 1 else []
        state |= {"_tables": {old.alpha: old.table}, "_class_names": by_class, "_alpha": old.alpha}
    else:
        state["_weighted"] = WeightedScores(old.scores, old.weights)
    if n_classes is not None:
        draws, scorer = state.pop("_uniforms"), ChecksumScorer()
        shift, repeated = (draws._shift, draws._repeated.tolist()) if draws else (None, [])
        vars(scorer).update(shift=shift, repeated=frozenset(repeated))
        state["_scorer"] = None if state["score"] == "lac" else scorer
        state["_n_columns"] = n_classes if n_classes > 2 else 1  # one column or two was not kept


def _upgrade_sets(sets: Any) -> None:
    state = vars(sets)
    scorer, own_uniforms = state.pop("_scorer", None), state.pop("_own_uniforms", False)
    state |= {"classes": None, "_rng": None}
    state["_settings"] = {name: state[name] for name in SETTINGS} | state.get("_settings", {})
    if isinstance(scorer, ChecksumScorer):
        sets.__class__ = ChecksumSets
        state |= {"_shift": vars(scorer)["shift"], "_repeated": vars(scorer)["repeated"]}
    elif scorer and scorer.frequency and not own_uniforms:
        sets.__class__, state["_frequency"] = DigitSets, scorer.frequency


@on_opening(Tracker)
def _upgrade_online(tracker: Tracker) -> None:
    if "delay" not in vars(tracker):
        vars(tracker).update(delay=1, _queued=deque(), _issued=deque())
