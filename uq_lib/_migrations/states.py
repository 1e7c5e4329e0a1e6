"""Bring the attributes that a pickle stored up to date, as it is opened."""

from collections.abc import Callable
from typing import Any, TypeAlias

Upgrade: TypeAlias = Callable[[Any], None]


def on_opening(cls: Any) -> Callable[[Upgrade], Upgrade]:
    """Run the decorated function on each unpickled object of this class, whatever its age."""

    def install(upgrade: Upgrade) -> Upgrade:
        def set_state(opened: Any, state: dict[str, Any]) -> None:
            vars(opened).update(state)
            upgrade(opened)

        cls.__setstate__ = set_state
        return upgrade

    return install
