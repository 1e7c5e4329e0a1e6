"""Turn columns of text into numbers, and refuse what is missing or could mean two things."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from uq_lib import _inputs as check
from uq_lib._inputs import Floats, listing
from uq_lib.auditing.page.words import counted, quoted
from uq_lib.auditing.reading.table import Table

MISSING = {"", "na", "n/a", "nan", "null", "<na>", "#n/a", "#nv", ".", "?", "-", "–", "—"}

# What is written around a number, or between its thousands, without changing it.
_ORNAMENT = re.compile(r"[ \u00a0\u202f'’](?=\d{3}(?!\d)|[%$€£])|[%$€£]\s?")
_THOUSANDS = {".": ",", ",": "."}  # for each decimal mark
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(inf(inity)?|(?=[{mark}]?\d)(\d*|[1-9]\d?\d?([{other}]\d{{3}})+)"
        rf"([{mark}]\d*)?(e[+-]?\d+)?)",
        re.IGNORECASE,
    ).fullmatch
    for mark, other in _THOUSANDS.items()
}


def handle_missing(table: Table, headers: Sequence[str], drop: bool, classes: Sequence[str]) -> int:
    """Refuse rows that lack a value in these columns, or ``drop`` them. Return their number.

    The first column holds the labels. There the ``classes`` are values, and so is - beside +.
    """
    keep, absent = np.ones(len(table.rows), dtype=bool), {}
    for header in headers:
        cells = table.columns[header]
        absent[header] = {cell for cell in cells if len(cell) < 5 and cell.lower() in MISSING}
        if header == headers[0]:
            absent[header] -= {*classes, *("-–" if "+" in cells else "")}
        if absent[header]:
            keep &= [cell not in absent[header] for cell in cells]
    if keep.all():
        return 0
    rows = list(compress(table.rows, ~keep))
    found = f"{counted(len(rows), 'row')} of {len(keep):,} (row {listing(list(map(str, rows)))})"
    if not (drop and keep.any()):
        first = int(keep.argmin())
        header = next(h for h in headers if table.columns[h][first] in absent[h])
        raise ValueError(
            f"Values are missing in {found}, first in the column {quoted(header)}. Fill them in"
            + (", or pass --drop-missing to leave those rows out." if keep.any() else ".")
        )
    table.notes.append(f"Left out {found} for missing values. The rest may not be typical.")
    table.rows = list(compress(table.rows, keep))
    table.columns = {h: list(compress(cells, keep)) for h, cells in table.columns.items()}
    return len(rows)


def _refuse_first(table: Table, headers: Sequence[str], wrong: ArrayLike, why: str) -> None:
    """``wrong`` marks cells, column after column."""
    if np.any(wrong):
        column, row = divmod(int(np.argmax(wrong)), len(table.rows))
        raise table.error(headers[column], table.columns[headers[column]][row], why)


def _decimal_mark(table: Table, headers: Sequence[str], cells: list[str], given: str | None) -> str:
    """The one decimal mark under which every cell is a number."""
    marks = [mark for mark in given or ".," if all(map(_NUMBER[mark], cells))]
    if not marks:
        wrong = {mark: np.array([not _NUMBER[mark](cell) for cell in cells]) for mark in ".,"}
        _refuse_first(table, headers, wrong["."] & wrong[","], "is not a number.")
        mark = given or min(wrong, key=lambda mark: wrong[mark].sum())
        why = f"is not a number if the decimal mark is {mark!r}. Use one mark throughout."
        _refuse_first(table, headers, wrong[mark], why)
    if len(marks) == 2:  # 1,234 and 1.234 are numbers either way
        doubtful = "," if table.separator in (",", None) else ",."
        why = "has either decimals or thousands. Give the decimal mark: --decimal , or --decimal ."
        _refuse_first(table, headers, [any(m in cell for m in doubtful) for cell in cells], why)
    return marks[0]


def _numbers(
    table: Table, headers: Sequence[str], decimal: str | None, thousands: bool
) -> tuple[Floats, bool]:
    """The columns' numbers, shape (n, columns), and whether they were written with a % sign."""
    written = [cell for header in headers for cell in table.columns[header]]
    text = "\0".join(written)  # one long string is much quicker to edit than many short ones
    signed, text = "%" in text, _ORNAMENT.sub("", text).replace("−", "-")
    if decimal is None and not thousands:
        decimal = max(".,", key=text.count)
    mark = _decimal_mark(table, headers, text.split("\0"), decimal)
    values = np.array(text.replace(_THOUSANDS[mark], "").replace(mark, ".").split("\0"), float)
    if signed:
        bare = np.array(["%" not in cell for cell in written]) & (values != 0) & np.isfinite(values)
        _refuse_first(table, headers, bare, "has no % sign, but other values do. Use one scale.")
    return values.reshape(len(headers), -1).T / (100 if signed else 1), signed


def _refuse_total(table: Table, values: Floats) -> None:
    if len(values) > 2 and values[-1].all() and np.allclose(values[-1], values[:-1].sum(axis=0)):
        raise ValueError(f"Row {table.rows[-1]} is the total of the rows above it. Delete it.")


def as_intervals(table: Table, headers: Sequence[str], decimal: str | None) -> Floats:
    """Outcomes, lower ends and upper ends, shape (n, 3)."""
    values, _ = _numbers(table, headers, decimal, thousands=True)
    _refuse_first(table, headers, np.isinf(values[:, 0]), "is not a finite outcome.")
    if (crossed := values[:, 1] > values[:, 2]).any():
        raise ValueError(
            f"Row {table.rows[crossed.argmax()]}: the lower end is above the upper end. "
            "Check --lower and --upper."
        )
    _refuse_total(table, values)
    return values


def as_probabilities(
    table: Table, headers: Sequence[str], decimal: str | None, percent: bool | None
) -> Floats:
    """Probabilities, shape (n, columns). ``percent`` is the user's word on their scale, if any."""
    p, signed = _numbers(table, headers, decimal, thousands=False)
    if percent is None and not signed:
        headed = all(re.search("%|percent|pct", header, re.IGNORECASE) for header in headers)
        if headed and p.max() <= 1:
            raise ValueError(
                f"The column {quoted(headers[0])} is headed as a percentage, but no value is "
                "above 1. Pass --percent if 0.5 means 0.5%, or --no-percent if it means 50%."
            )
        percent = headed or (len(headers) > 1 and np.allclose(p.sum(axis=1), 100, rtol=0.1))
    if percent and not signed:
        p = p / 100
    if p[-1].max() > 1:
        _refuse_total(table, p)
    could_be = not (percent or signed) and p.min() >= 0 and p.max() <= 100
    advice = "If these are percentages, pass --percent. " if could_be else ""
    why = f"is not a probability. {advice}Scores and logits must be made probabilities first."
    _refuse_first(table, headers, (abs(p - 0.5) > 0.5 + 1e-9).T.ravel(), why)
    try:
        check.as_class_probabilities(p, "--prob")
    except ValueError:
        totals = p.sum(axis=1)
        worst = abs(totals - 1).argmax()
        raise ValueError(
            f"Row {table.rows[worst]}: the probabilities sum to {totals[worst]:.4g}, not 1. "
            "Give --prob a column for every class of one model."
        ) from None
    return p
