"""Brings what has changed in an agent's files into the running agent, and leaves the rest alone.

The files are read into a new agent, so a mistake in them changes nothing. Comparing that with the
last reading, and not with the running agent, tells the user's edits from what has been learned.
"""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.agent import Agent, inside
from soarlike.commands.declaring import declaration
from soarlike.commands.loading import productions
from soarlike.errors import SoarlikeError
from soarlike.reading import read_text
from soarlike.saving import parts


class Program:
    """What a newly loaded agent's files say."""

    def __init__(self, agent: Agent) -> None:
        session, kernel = inside(agent).session, inside(agent).kernel
        rules = kernel.rules.by_name.values()
        shapes = {plan: repr(plan.shape.rule) for plan in {it.plan for it in rules}}
        self.rules = {
            it.name: (shapes[it.plan], repr([each.value for each in it.constants]), it.value())
            for it in rules
        }
        self.settings = {
            (part, name): setting.show()
            for part, group in parts.settings(session).items()
            for name, setting in group.by_name.items()
        }
        self.kinds = [it.spelling() for it in kernel.hierarchy.kinds]
        self.goals = {
            name.text(): declaration(session, task) + " --rewards" * (not task.rewards)
            for name, task in kernel.hierarchy.tasks.items()
        }
        self.world = agent.world
        self.sources = agent.sources

    def is_stale(self) -> bool:
        try:
            return any(read_text(it) != text for it, text in self.sources.items())
        except SoarlikeError:
            return True


def reload(agent: Agent, old: Program, fresh: Agent, new: Program) -> str:
    """Returns a line that says what has changed."""
    counts = [*_swap_rules(agent, old, fresh, new), *_swap_settings(agent, old, new)]
    session = inside(agent).session
    session.sources.update(new.sources)
    session.is_checked = False
    report = f"Reloaded: {', '.join(counts) or 'no rule or setting has changed'}."
    if old.world != new.world or old.goals.keys() - new.goals.keys():
        report += " Another world, or one goal fewer, takes a restart."
    return report


def _swap_rules(agent: Agent, old: Program, fresh: Agent, new: Program) -> Iterator[str]:
    rules = inside(agent).kernel.rules
    outdated = [name for name, it in old.rules.items() if new.rules.get(name) != it]
    present = [rules.by_name[name] for name in outdated if name in rules.by_name]
    made = tuple(f"rl*{it.name}*" for it in present if it.plan.is_template)
    present += [it for name, it in rules.by_name.items() if name.startswith(made)]
    for rule in dict.fromkeys(present):
        rules.remove(rule)
    for name, rule in inside(fresh).kernel.rules.by_name.items():
        if old.rules.get(name) != new.rules[name]:
            rules.add(rules.reader.define(name, rule.rule(), rule.place))
            if rule.plan.unlinked:
                inside(agent).kernel.updater.take_census()
        elif name in rules.by_name:
            rules.by_name[name].place = rule.place
    changed = sum(name in new.rules for name in outdated)
    added, removed = len(new.rules.keys() - old.rules.keys()), len(outdated) - changed
    for count, how in (changed, "changed"), (added, "added"), (removed, "removed"):
        if count:
            yield f"{productions(count)} {how}"


def _swap_settings(agent: Agent, old: Program, new: Program) -> Iterator[str]:
    if new.kinds and new.kinds != old.kinds:
        agent.command(f"reward-kinds {' '.join(new.kinds)}")
        yield "reward kinds declared"
    for name, command in new.goals.items():
        if old.goals.get(name) != command:
            agent.command(command)
            yield f"goal {name} declared"
    groups = parts.settings(inside(agent).session)
    for (part, name), text in new.settings.items():
        if old.settings.get((part, name), text) != text:
            groups[part].find(name).assign(text)
            yield f"{name} set to {text}"
