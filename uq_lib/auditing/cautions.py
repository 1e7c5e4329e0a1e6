"""Cautions about the rows themselves."""

import numpy as np

from uq_lib._inputs import listing
from uq_lib.auditing.findings import Finding, Section
from uq_lib.auditing.page.words import counted, percent, points
from uq_lib.auditing.statistics.rows import ClassRows, Rows

MANY_COPIES = 1.2


def check_repeats(rows: Rows) -> Section | None:
    """Point out rows that look repeated."""
    if rows.copies == 1:
        return None
    many, worth = rows.copies >= MANY_COPIES, float(f"{rows.n / rows.copies:.2g}")
    headline = (
        f"{'Many' if many else 'Some'} rows look repeated: these {rows.n:,} carry about as much "
        f"evidence as {worth:,.0f} independent ones."
    )
    detail = (
        "Rows with the same forecast have the same outcome more often than chance explains. The "
        "usual causes are a join that multiplied rows, oversampling, and one person appearing "
        "several times. The tests in this report were widened to allow for it, but only roughly."
    )
    return Section(
        Finding("repeats", "caution" if many else "note", headline, detail),
        "Is each row a separate case?",
        {"copies": float(rows.copies)},
        advice="Remove the repeated rows, and audit again." if many else "",
    )


def check_labels(rows: ClassRows) -> Section | None:
    """Point out classes that never occur."""
    absent = [rows.class_name(k) for k in range(rows.n_classes) if not rows.class_counts[k]]
    if not absent:
        return None
    headline = f"These rows have no case of {listing(absent)}."
    if rows.one_class:
        headline = f"Only {rows.class_name(rows.y[0])} occurs in these rows."
    detail = (
        "The rows cannot show how the model treats a class that they lack. If they were picked "
        "by their outcome, even a good model will look wrong."
    )
    return Section(
        Finding("labels", "caution", headline, detail),
        "Does every class occur?",
        advice="Check that the labels match the columns of probabilities, and audit a random "
        "sample that is large enough to hold every class.",
    )


def check_certainty(rows: ClassRows) -> Section | None:
    """Point out outcomes that the model called impossible."""
    n_impossible = int(np.count_nonzero(rows.p_true == 0))
    if not n_impossible:
        return None
    headline = f"In {counted(n_impossible, 'row')}, what happened had a forecast of exactly 0."
    detail = (
        f"That is {percent(n_impossible / rows.n)} of the rows, and it makes the log loss "
        "infinite. The usual causes are rounding, the votes of trees, isotonic regression, and "
        "passing predicted classes in place of probabilities."
    )
    advice = "Do not treat a forecast of 0% or 100% as a certainty."
    if rows.rounding:
        detail += (
            f"\nThese forecasts look rounded, so every test allows for an error of "
            f"{points(rows.rounding)} percentage points in each. A smaller fault cannot be seen."
        )
        advice += " If the forecasts were rounded, audit them again with all their digits."
    return Section(
        Finding("certainty", "caution", headline, detail),
        "Does the impossible happen?",
        advice=advice,
    )
