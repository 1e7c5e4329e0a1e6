"""Turn columns of text into classes and groups, and match each class to its probabilities."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from uq_lib._inputs import Ints, listing
from uq_lib.auditing.page.words import counted, quoted
from uq_lib.auditing.reading.table import Table, words

TRUE = {"1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar"}
FALSE = {"0", "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar"}
BLANK_GROUP = "(blank)"


def _key(label: str) -> str:
    """What two spellings of one class share: Yes and yes, or 1 and 1.0."""
    return re.sub(r"^\+?(-?\d+)([.,]0*)?$", r"\1", label.strip().casefold().replace("−", "-"))


def _truth(key: str) -> str:
    return "1" if key in TRUE else "0" if key in FALSE else key


def _last_word(header: str) -> str:
    return words(header).rpartition(" ")[2]


def _spellings(cells: Sequence[str]) -> dict[str, str]:
    """Each class's key and commonest spelling, the commonest first."""
    found: dict[str, str] = {}
    for cell, _ in Counter(cells).most_common():
        found.setdefault(_key(cell), cell)
    return found


def _codes(cells: Sequence[str], code_of: dict[str, int]) -> Ints:
    codes = {cell: code_of[_key(cell)] for cell in set(cells)}
    return np.array([codes[cell] for cell in cells])


def as_outcomes(
    table: Table, header: str, prob_header: str, positive: str | None
) -> tuple[Ints, list[str] | None]:
    """Outcomes of 0 and 1 for one column of probabilities, and any names of the two classes."""
    found = _spellings(table.columns[header])
    classes = {_truth(key): cell for key, cell in reversed(found.items())}
    shown = listing([quoted(cell[:40]) for cell in found.values()])
    if len(classes) > 2:
        raise table.error(
            header,
            list(found.values())[-1],
            f"is one of {len(classes):,} classes ({shown}), but one --prob column describes two. "
            "Correct the labels, give --prob a column for each class, or, for a numeric outcome, "
            "use --lower and --upper.",
        )
    event = "1" if positive is None else _truth(_key(positive))
    obvious = set(classes) <= {"0", "1"} or set(classes) == {"-1", "1"}
    headed_negative = _last_word(prob_header) in FALSE
    if positive is None and (headed_negative or not obvious):
        raise ValueError(
            f"The column {quoted(header)} holds {shown}. Say with --positive which of them "
            f"{quoted(prob_header)} is the probability of."
        )
    if positive is not None and not (set(classes) | {event} <= {"0", "1"}):
        position(positive, list(found.values()))
    y = _codes(table.columns[header], {key: int(_truth(key) == event) for key in found})
    if obvious and event == "1":
        return y, None
    name = classes.pop(event, str(positive))
    return y, [next(iter(classes.values()), f"not {name}"), name]


def as_classes(
    table: Table, header: str, prob_headers: Sequence[str], given: Sequence[str] | None
) -> tuple[Ints, list[str]]:
    """Each label's position among several columns of probabilities, and the classes' names."""
    found, names = _spellings(table.columns[header]), list(given or prob_headers)
    if given:
        column_of = {_key(name): k for k, name in enumerate(given)}
    else:
        column_of = {}
        for key in found:  # "good" belongs to p_good, the shortest fit, and not to p_very_good
            fits = {
                k: len(words(h))
                for k, h in enumerate(names)
                if f" {words(key)} " in f" {words(h)} "
            }
            best = [k for k in fits if fits[k] == min(fits.values())]
            if len(best) == 1 and best[0] not in column_of.values():
                column_of[key] = best[0]
        indices = {str(k): k for k in range(len(names))}
        yes_or_no = any(_last_word(name) in TRUE | FALSE for name in names)
        if not (column_of or yes_or_no) and set(found) <= set(indices):
            table.notes.append("The labels 0, 1, ... were matched to the --prob columns in order.")
            return _codes(table.columns[header], indices), names
    for key, cell in found.items():
        if key not in column_of:
            why = "matches no --prob column. List each column's class, in order, with --classes."
            raise table.error(header, cell, "is not among --classes." if given else why)
        names[column_of[key]] = cell
    return _codes(table.columns[header], column_of), names


def position(positive: str, classes: Sequence[str]) -> int:
    """Which of these classes the user means."""
    keys = [_truth(_key(name)) for name in classes]
    if _truth(_key(positive)) not in keys:
        shown = listing(list(map(quoted, classes)))
        raise ValueError(f"--positive is {quoted(positive)}, but the labels are {shown}.")
    return keys.index(_truth(_key(positive)))


def as_groups(table: Table, header: str) -> list[str]:
    """Group names as written but for spacing, so that NA is a name. Empty cells make a group."""
    cells = table.columns[header]
    if n_blank := cells.count(""):
        table.notes.append(f"The group {BLANK_GROUP} holds {counted(n_blank, 'row')} with none.")
    names = {cell: " ".join(cell.split()) or BLANK_GROUP for cell in dict.fromkeys(cells)}
    distinct = dict.fromkeys(names.values())
    cases = Counter(name.casefold() for name in distinct)
    if alike := [quoted(name) for name in distinct if cases[name.casefold()] > 1]:
        table.notes.append(f"The groups {listing(alike)} were kept apart, as their case differs.")
    return [names[cell] for cell in cells]
