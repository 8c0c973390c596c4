"""What every world says when it is misused."""

from collections.abc import Iterable, Mapping
from typing import Any

from gymnasium.error import InvalidAction, ResetNeeded


def check_render_mode(mode: str | None, metadata: Mapping[str, Any]) -> None:
    modes = metadata["render_modes"]
    if mode is not None and mode not in modes:
        raise ValueError(f"render_mode must be None or one of {modes}; got {mode!r}")


def no_episode(method: str) -> ResetNeeded:
    return ResetNeeded(f"no episode is under way: call reset() before {method}()")


def no_such_action(action: object, labels: Iterable[str]) -> InvalidAction:
    choices = ", ".join(f"{number} ({label})" for number, label in enumerate(labels))
    return InvalidAction(f"the action must be one of {choices}; got {action!r}")
