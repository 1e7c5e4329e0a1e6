"""The two rules that steer a threshold along a stream, whatever the score."""

import bisect
import math
from collections import deque

import numpy as np

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, as_alpha
from uq_lib.conformal.coverage import running_coverage
from uq_lib.conformal.split import conformal_quantile, conformal_rank


class Tracker:
    """A threshold that answers to its own misses.

    Nothing is clipped. A threshold or level that has run out of its natural range is keeping
    count of misses still to be made up for, and the long-run guarantee rests on that count.
    """

    threshold: float
    level: float
    delay = check.SetOnce[int]()
    _queued: deque[tuple[float, float]]  # for the delay − 1 steps before the two above apply
    _issued: deque[Floats]  # the forecasts that await their outcomes

    def _step(self, score: float) -> float:
        """Learn from step t's score, for the sake of step t + delay. Returns step t's threshold."""
        q_t, alpha_t = self._advance()
        err = score > q_t
        self.coverage_history.append(not err)
        self.threshold_history.append(q_t)
        self.level_history.append(alpha_t)
        if self.rule == "threshold":
            self.threshold += self.gamma * (err - self.alpha)  # q ← q + γ (err_t − α)
        else:
            self.level -= self.gamma * (err - self.alpha)  # the level falls after a miss
            self._remember(score)
            self.threshold = self._threshold_at_level()
        return q_t

    def _advance(self) -> tuple[float, float]:
        """Queue the latest threshold and level, and take out those of the oldest open step."""
        if self._issued:
            self._issued.popleft()
        self._queued.append((self.threshold, self.level))
        return self._queued.popleft()

    def __init__(
        self,
        alpha: float = 0.1,
        gamma: float = 0.01,
        initial_threshold: float = 0.5,
        *,
        rule: str = "threshold",
        window: int | None = None,
        delay: int = 1,
    ) -> None:
        self.delay = check.as_count(delay, "delay")
        self.alpha = as_alpha(alpha)
        self.gamma = check.as_number(gamma, "gamma")
        if self.gamma < 0:
            raise ValueError(f"gamma must be zero or more, but is {gamma}.")
        self.initial_threshold = check.as_number(initial_threshold, "initial_threshold")
        self.rule = check.one_of(rule, "rule", ("threshold", "level"))
        self.window = None if window is None else check.as_count(window, "window")
        if window is not None and rule != "level":
            raise ValueError("window limits the scores kept by rule='level'. Leave it out.")
        self._restart(self.initial_threshold, [])

    def __repr__(self) -> str:
        return f"{type(self).__name__}(alpha={self.alpha}, gamma={self.gamma}, rule={self.rule!r})"

    def _restart(self, threshold: float, scores: list[float]) -> None:
        self.level = self.alpha
        self.coverage_history: list[bool] = []
        self.threshold_history: list[float] = []
        self.level_history: list[float] = []
        self._recent = deque(scores[-self.window :] if self.window else scores)
        self._sorted = sorted(self._recent)
        self.threshold = self._threshold_at_level() if self.rule == "level" else threshold
        self._queued = deque([(self.threshold, self.level)] * (self.delay - 1))
        self._issued = deque()

    def _start_from(self, scores: Floats) -> None:
        threshold = conformal_quantile(scores, self.alpha)
        # No finite step could bring an infinite threshold down, so start at the largest score.
        self._restart(min(threshold, float(scores.max())), scores.tolist())

    def _threshold_at_level(self) -> float:
        if self.level <= 0:
            return math.inf  # cover everything
        if self.level >= 1:
            return -math.inf  # cover nothing
        k = conformal_rank(len(self._sorted), self.level)
        return self._sorted[k - 1] if k <= len(self._sorted) else math.inf

    def _remember(self, score: float) -> None:
        self._recent.append(score)
        bisect.insort(self._sorted, score)
        while self.window and len(self._recent) > self.window:
            del self._sorted[bisect.bisect_left(self._sorted, self._recent.popleft())]

    def _issue(self, forecast: Floats) -> float:
        """Open the next step for this forecast, and return its threshold."""
        if (waiting := len(self._issued)) == self.delay:
            raise RuntimeError(
                f"With delay={self.delay}, no more can be predicted until the oldest outcome is "
                "passed to update(). To predict several steps ahead of the outcomes, give their "
                "number as delay=. If an outcome will never come, call skip()."
            )
        self._issued.append(forecast.copy())
        return self._queued[waiting][0] if waiting < len(self._queued) else self.threshold

    def _update(self, forecast: Floats, score: float) -> None:
        oldest = self._issued[0] if self._issued else forecast
        if oldest.shape != forecast.shape or not np.allclose(oldest, forecast, 1e-5, 1e-9):
            raise ValueError(
                f"The oldest step that awaits its outcome had the forecast {oldest[0]}, not "
                f"{forecast[0]}. Update in the order of prediction, and skip() a lost outcome."
            )
        self._step(score)

    def _run(self, scores: Floats) -> Floats:
        """Take a step for each score, and return the threshold that each was given."""
        if self._issued:
            raise RuntimeError(
                f"{len(self._issued)} step(s) still await an outcome, so run() cannot start. "
                "Call update() or skip() for each."
            )
        return np.array([self._step(score) for score in scores.tolist()])

    def skip(self) -> None:
        """Close the oldest step without an outcome. Nothing is learned, and no history grows."""
        self._advance()

    def get_running_coverage(self, window: int = 100) -> list[float]:
        """The :func:`running_coverage` of the steps so far."""
        window = check.as_count(window, "window")
        if not self.coverage_history:
            return []
        return running_coverage(self.coverage_history, window).tolist()
