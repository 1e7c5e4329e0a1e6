"""A progress bar for whoever is waiting, which leaves nothing behind."""

import os
from collections.abc import Iterable

QUIET_SECONDS = 0.5  # work that ends sooner never shows a bar


def with_progress(steps: range, unit: str) -> Iterable[int]:
    """Count through ``steps`` under a progress bar. ``UQ_LIB_PROGRESS=0`` turns the bar off."""
    if os.environ.get("UQ_LIB_PROGRESS") == "0":
        return steps
    from tqdm.auto import tqdm

    return tqdm(steps, desc="Training", unit=unit, leave=False, delay=QUIET_SECONDS)
