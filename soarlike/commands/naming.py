"""Every setting under one name each, for programs and experiment files."""

from __future__ import annotations

import math

from soarlike.commands.deliberating import deliberator, refuse_deliberating_team
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.kernel.cycle import Kernel
from soarlike.settings import Setting, Switch, suggest

INITIAL_VALUE = "initial-value"


def configure(session: Session, name: str, value: str | float | bool) -> None:
    team = session.team
    text = ("on" if value else "off") if isinstance(value, bool) else str(value)
    if name == INITIAL_VALUE:
        reset_values(team.root, text, [""])
        return
    named = _settings(team.root)
    named |= {f"team.{key}": [it] for key, it in team.settings.by_name.items()}
    if name.startswith("deliberation."):
        group = deliberator(session).settings.group
        named |= {f"deliberation.{key}": [it] for key, it in group.by_name.items()}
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


def _settings(kernel: Kernel) -> dict[str, list[Setting]]:
    hierarchy = kernel.hierarchy
    groups = [kernel.results.settings, kernel.learner.settings, kernel.exploration]
    groups += [kernel.limits, hierarchy]
    named = {name: [setting] for group in groups for name, setting in group.by_name.items()}
    for task in hierarchy.tasks.values():
        for name, setting in task.by_name.items():
            named[f"{task.name.text()}.{name}"] = [setting]
            named.setdefault(f"goals.{name}", []).append(setting)
            named.setdefault(f"subgoals.{name}", []).extend([setting] * (task is not hierarchy.top))
    return named
