"""The groups of settings, and one name for each setting, for programs and experiment files."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from soarlike.commands.deliberating import deliberator, refuse_deliberating_team
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.kernel.cycle import Kernel
from soarlike.settings import Setting, Settings, Switch, suggest

INITIAL_VALUE = "initial-value"


class Group(NamedTuple):
    of: Callable[[Session], Settings]
    # What `configure` has before each setting's name. With None, only a command reaches them.
    prefix: str | None = None
    # The command that is followed by a name and a value, if an export is to write that.
    setter: str | None = None


# By their names in a saved agent. Each goal has a group besides.
GROUPS = {
    "soar": Group(lambda it: it.kernel.limits, "", "soar"),
    "decide": Group(lambda it: it.kernel.exploration, ""),
    "rl": Group(lambda it: it.kernel.learner.settings, "", "rl --set"),
    "chunk": Group(lambda it: it.kernel.results.settings, "", "chunk"),
    "explain": Group(lambda it: it.kernel.results.chunker.recording),
    "maxq": Group(lambda it: it.kernel.hierarchy, "", "maxq --set"),
    "deliberation": Group(
        lambda it: deliberator(it).settings.group, "deliberation.", "deliberation --set"
    ),
    "team": Group(lambda it: it.team.settings, "team.", "team --set"),
    "console": Group(lambda it: it.console.settings),
    "smem": Group(lambda it: it.smem),
    "epmem": Group(lambda it: it.epmem),
    "wma": Group(lambda it: it.activation),
    "visualize": Group(lambda it: it.drawing),
}


def configure(session: Session, name: str, value: str | float | bool) -> None:
    text = ("on" if value else "off") if isinstance(value, bool) else str(value)
    if name == INITIAL_VALUE:
        reset_values(session.team.root, text, [""])
        return
    named = _goal_settings(session.team.root)
    for group in GROUPS.values():
        # Only a name that asks for the deliberator makes one.
        if group.prefix is not None and name.startswith(group.prefix):
            named |= {group.prefix + key: [it] for key, it in group.of(session).by_name.items()}
    if name not in named:
        hint = suggest(name, [*named, INITIAL_VALUE])
        raise CommandError(f"there is no setting {name}", hint=hint)
    for setting in named[name]:
        setting.assign(text)
        if isinstance(setting, Switch) and name.endswith(".enabled"):
            refuse_deliberating_team(session, setting)


def reset_values(kernel: Kernel, text: str, prefixes: list[str]) -> None:
    """Start the RL rules whose names begin with any of these from one value."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise CommandError(f"an initial value is a number, not {text}")
    for prefix in prefixes:
        rules = kernel.rules.by_name.values()
        # A template counts too, so that the rules that it makes later start from there.
        chosen = [it for it in rules if it.plan.shape.gives_number and it.name.startswith(prefix)]
        if not chosen:
            raise CommandError(f"no RL rule has a name that starts with {prefix or 'anything'}")
        for rule in chosen:
            rule.reset(value)
            if kernel.learner.metalevel is not None:
                kernel.learner.metalevel.forget(rule)


def _goal_settings(kernel: Kernel) -> dict[str, list[Setting]]:
    hierarchy = kernel.hierarchy
    named: dict[str, list[Setting]] = {}
    for task in hierarchy.tasks.values():
        for name, setting in task.by_name.items():
            named[f"{task.name.text()}.{name}"] = [setting]
            named.setdefault(f"goals.{name}", []).append(setting)
            named.setdefault(f"subgoals.{name}", []).extend([setting] * (task is not hierarchy.top))
    return named
