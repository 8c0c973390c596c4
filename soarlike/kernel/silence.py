"""Says why an agent has given its world no command."""

from __future__ import annotations

from mypy_extensions import i64

from soarlike.decide.goals import GoalStack, describe
from soarlike.decide.semantics import TIE
from soarlike.errors import RunError
from soarlike.kernel.events import Events
from soarlike.kernel.limits import Limits

_SEND = "A rule must add an element to the output link, as in (<out> ^action.name north)."
_RENEW = "A new command needs a new operator, so let its proposal test what changes."
_ORDER = (
    "No preference or RL rule orders them. "
    "Check that the RL rules test what this world gives, or propose with `+ =`."
)


def no_command(stack: GoalStack, events: Events, limits: Limits, decisions: i64) -> RunError:
    if events.halted:
        hint = 'A halt lasts until command("soar init").'
        return RunError("the agent has halted, so it gives no command", hint=hint)
    if stack.bottom.level > limits.max_goal_depth.value:
        cause, hint = stuck_on(stack)
        message = f"the agent gives no command: {cause}, and its substates have no end"
        return RunError(message, hint=hint)
    if events.interruption:
        return RunError("the agent was interrupted before it gave a command")
    return RunError(f"the agent gave no command in {decisions} decisions", hint=_SEND)


def stuck_on(stack: GoalStack) -> tuple[str, str]:
    """The lowest selection or tie, and a hint."""
    for goal in reversed(stack.goals()):
        if goal.selection is not None:
            return f"{describe(goal.selection.value)} stays selected", f"{_SEND}\n{_RENEW}"
        if goal.child is not None and goal.child.impasse == TIE:
            return f"the operators of {goal.state.text()} tie", _ORDER
    return "no operator is selected", _SEND
