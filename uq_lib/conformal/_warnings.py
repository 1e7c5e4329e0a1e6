"""What to say when only an infinite threshold keeps the guarantee."""

from uq_lib import _inputs as check


class SmallCalibrationWarning(UserWarning):
    """There are too few calibration rows, so only an infinite threshold keeps the guarantee."""


def warn_too_small(message: str) -> None:
    check.warn(message, SmallCalibrationWarning)
