"""Does coverage hold along the intervals' width, and along the size of the prediction?"""

from dataclasses import dataclass

import numpy as np

from uq_lib._inputs import Floats
from uq_lib.auditing.findings import ALARMS, DETECTED, SIZES, Finding, Section
from uq_lib.auditing.page.words import amount, counted, paragraphs, percent
from uq_lib.auditing.statistics.gaps import Gaps
from uq_lib.auditing.statistics.ranges import Ranges, equal_counts, extremes
from uq_lib.auditing.statistics.rows import IntervalRows


def rounded_widths(rows: IntervalRows) -> Floats:
    """The widths to three digits, so that equal widths are not told apart by rounding errors."""
    ordinary = (rows.width > 0) & np.isfinite(rows.width)
    unit = 10 ** np.floor(np.log10(np.where(ordinary, rows.width, 1)) + 1e-4)
    return np.round(rows.width / unit, 2) * unit


@dataclass(frozen=True)
class ConditionalCoverage:
    """Coverage in ranges of some value. Family 0 is the quarters."""

    status: str
    ranges: Ranges


def check_conditional_coverage(
    rows: IntervalRows, values: Floats, budget: float
) -> ConditionalCoverage | None:
    """Test the quarters, the halves and the extremes of the values, unless all are the same."""
    if values.min() == values.max():
        return None
    ranges = Ranges.measure(
        rows,
        values,
        lambda x: [
            (budget * 3 / 4, [equal_counts(x, 4), equal_counts(x, 2)]),
            (budget / 4, extremes(x)),
        ],
    )
    quarters = ranges.only(0).gaps
    bounded = np.average(quarters.at_most - quarters.tolerance, weights=quarters.n) <= 0
    return ConditionalCoverage(str(ranges.gaps.status(bool(bounded))), ranges)


def _word_ranges(
    rows: IntervalRows,
    result: ConditionalCoverage,
    topic: str,
    title: str,
    noun: str,
    why: str,
    advice: str,
    overall: Gaps | None,
) -> Section:
    """``overall`` is the gap over all the rows, if that raised an alarm."""
    status, quarters, evidence = result.status, result.ranges.only(0), ""
    ranges = result.ranges.deciding()
    gaps, names = ranges.gaps, ranges.names(amount)
    i = np.lexsort([gaps.gap, -gaps.severity])[0]  # of the most severe, the least covered
    if status in DETECTED:
        headline = (
            f"Coverage is off for some {noun}s, {SIZES[status]}. In the "
            f"{counted(gaps.n[i], 'row')} with {noun}s of {names[i]}, {rows.compare(gaps[i])}."
        )
        evidence = gaps.size(i)
        if overall and np.all((gaps.low <= overall.high) & (overall.low <= gaps.high)):
            headline, advice = f"{headline} This may be only the overall fault.", ""
    elif status == "ok":
        headline = f"Coverage is close to its target at low and high {noun}s alike."
    else:
        headline = f"No range of {noun}s was found to be off, but the rows are too few to be sure."
    # Intervals promise their coverage on average, so the size of the prediction is only a caution.
    if topic == "levels" and status in ALARMS:
        status = "caution"
    cells = quarters.gaps
    alt = f"Coverage minus its target in the ranges of {noun}s that decided the verdict."
    return Section(
        Finding(topic, status, headline, paragraphs(evidence, why)),
        title,
        table={"family": result.ranges.family, **result.ranges.columns()},
        figures=[gaps.chart(names, rows.difference, alt)],
        shown=[[noun.capitalize(), "Rows", "Covered"]]
        + [
            [name, f"{n:,}", percent(rate)]
            for name, n, rate in zip(quarters.names(amount), cells.n, cells.observed, strict=True)
        ],
        caption=f"The rows, cut into up to four parts by {noun}.",
        advice=advice if status in (*ALARMS, "caution") else "",
        optional=topic == "levels" and status != "caution",
    )


def word_widths(
    rows: IntervalRows, result: ConditionalCoverage | None, overall: Gaps | None
) -> Section:
    title = "Are narrow intervals as reliable as wide ones?"
    if result is None:
        headline = "Every interval has the same width, so none warns of a harder case."
        detail = "That is right if every case is equally hard to predict, and not otherwise."
        return Section(Finding("widths", "note", headline, detail), title, optional=True)
    why = "A narrow interval claims that a case is easy, so it should miss no more than a wide one."
    advice = (
        "Do not read the width as a measure of how hard a case is. Improve how the model "
        "estimates its uncertainty, or correct narrow and wide intervals separately."
    )
    return _word_ranges(rows, result, "widths", title, "width", why, advice, overall)


def word_levels(
    rows: IntervalRows, result: ConditionalCoverage | None, overall: Gaps | None
) -> Section | None:
    if result is None:
        return None
    why = (
        "The prediction here is the middle of the interval. Errors often grow with it, so "
        "intervals can be right on average and still fail for the largest predictions."
    )
    advice = "Let the width depend on the size of the prediction, as quantile regression does."
    title = "Do they hold for small and large predictions?"
    return _word_ranges(rows, result, "levels", title, "prediction", why, advice, overall)
