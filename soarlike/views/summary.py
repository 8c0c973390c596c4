"""How an agent shows itself."""

from __future__ import annotations

from soarlike.commands.notation import kind_of
from soarlike.kernel.cycle import Kernel
from soarlike.views.decisions import read_candidates, read_goals
from soarlike.views.display import show


def as_text(kernel: Kernel) -> str:
    rules = kernel.rules.by_name.values()
    counts = {
        "rule": len(rules),
        "RL rule": sum(it.plan.is_rl for it in rules),
        "chunk": sum(kind_of(it.plan.shape) == "chunks" for it in rules),
        "decision": kernel.events.decisions,
    }
    words = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count]
    return ", ".join(words + ["halted"] * kernel.events.halted) or "no rules"


def as_html(kernel: Kernel) -> str:
    """The counts, the goal stack, and the candidates of the lowest state that has any."""
    goals = read_goals(kernel)
    for goal in reversed(goals):
        if offered := read_candidates(kernel, goal.state):
            break
    return show("agent", as_text(kernel), goals, goal.state, offered)
