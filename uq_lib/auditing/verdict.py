"""The top and the foot of a report: one verdict, the next steps, and what they rest on."""

from uq_lib.auditing.findings import ALARMS, DETECTED, STATUSES, Finding, Section
from uq_lib.auditing.page import Page
from uq_lib.auditing.page.words import counted, points
from uq_lib.auditing.statistics.gaps import FALSE_ALARMS, LEVEL, RARE
from uq_lib.auditing.statistics.rows import Rows

MAX_STEPS = 3
VERDICTS = {
    "problem": "Do not rely on these {} as they are.",
    "warning": "These {} have a real fault, which may be large enough to matter.",
    "caution": "There is something to look into before you use these {}.",
    "unknown": "No serious fault was found, but these rows are too few to vouch for the {}.",
    "minor": "These {} are slightly off, but fit to use on rows like these.",
    "ok": "These {} can be taken at face value on rows like these.",
}


def verdict_and_steps(sections: list[Section], subject: str) -> tuple[Finding, list[str]]:
    """The verdict takes the most pressing status. It is "ok" only if no needed check is open."""
    ranked = sorted(
        (s for s in sections if not s.optional or s.finding.status in DETECTED),
        key=lambda section: list(STATUSES).index(section.finding.status),
    )
    # Of equals, the one that comes with a next step explains the verdict best.
    status = ranked[0].finding.status
    equals = [section for section in ranked if section.finding.status == status]
    lead = next((section for section in equals if section.advice), equals[0])
    verdict = Finding("overall", status, VERDICTS[status].format(subject), lead.finding.headline)

    if status in ALARMS:  # more rows can wait until the fault is fixed
        ranked = [section for section in ranked if section.finding.status != "unknown"]
    steps = list(dict.fromkeys(section.advice for section in ranked if section.advice))
    if status in ("ok", "minor"):
        steps = ["Audit again from time to time on the latest rows, as data can change."]
    elif status == "unknown" and not steps:
        steps = ["Audit again with more rows."]
    return verdict, steps[:MAX_STEPS]


def _method(rows: Rows, tolerance: float, seed: int) -> list[str]:
    n_fit = rows.fit.stop
    return [
        "A gap is the difference between what was forecast and how often it happens, in "
        f"percentage points. It is taken to matter above the tolerance of {points(tolerance)} "
        f"points, which shrinks in proportion for events rarer than {RARE:.0%}.",
        "“Problem” marks a fault that is surely above the tolerance, and “Real, size unclear” one "
        "that may be. These two are alarms. “Real, but small” marks a fault below it. “Passed” "
        "means that the rows rule out an average gap that large, and “Cannot tell” that they are "
        "too few to do so. “Take care” is something to know even of an honest model, and “Note” "
        "is a measurement.",
        f"If the {rows.subject} are right for every kind of row, the chance of a false alarm "
        f"anywhere in this report is at most {FALSE_ALARMS:.0%}. The intervals for gaps share "
        f"that allowance. Other intervals are {LEVEL:.0%} ones unless stated, and are approximate "
        "for scores such as the AUC.",
        f"The rows were split at random (seed {seed}). Every adjustment was fitted on one half, "
        f"{counted(n_fit, 'row')}, and judged on the other, {counted(rows.n - n_fit, 'row')}. "
        "Everything else used all the rows.",
        "The audit assumes independent rows that were not used to train or tune the model, and "
        "that resemble those it will meet. It can notice exact copies, but cannot check the rest. "
        "It ignores the order of the rows: to look for drift, use periods as the groups.",
    ]


def make_page(sections: list[Section], rows: Rows, tolerance: float, seed: int) -> Page:
    title = f"Audit of {rows.name}" if rows.name else f"Audit of a model's {rows.subject}"
    verdict, steps = verdict_and_steps(sections, rows.subject)
    return Page(title, rows.describe(), verdict, steps, sections, _method(rows, tolerance, seed))
