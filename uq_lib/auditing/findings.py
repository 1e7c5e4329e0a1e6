"""What an audit can conclude, and which conclusions count as alarms."""

from uq_lib.auditing.page.sections import STATUSES, Finding, Section

__all__ = ["ALARMS", "DETECTED", "SIZES", "STATUSES", "Finding", "Section"]

ALARMS = ("problem", "warning")
DETECTED = (*ALARMS, "minor")
SIZES = {
    "problem": "by enough to matter",
    "warning": "perhaps by enough to matter",
    "minor": "but by too little to matter",
}
