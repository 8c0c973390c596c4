"""What the top goal learns when its episode ends."""

from __future__ import annotations

from soarlike.decide.cooling import CUT_OFF, FAILURE
from soarlike.decide.goals import GoalStack
from soarlike.decide.semantics import NO_IMPASSE
from soarlike.kernel.deciding import Decider
from soarlike.kernel.updating import Updater
from soarlike.learn.learner import Learner


def end_top_run(
    stack: GoalStack, updater: Updater, decider: Decider, learner: Learner, truncated: bool
) -> None:
    """A truncated episode was only stopped, so its last choice learns from what would be next."""
    top = stack.top
    if truncated and top.child is not None:
        for goal in stack.goals():
            learner.drop(goal)
    stack.deselect(top)
    updater.update()
    if truncated and learner.settings.learning.on:
        outcome = decider.candidates(top)
        offers = outcome.candidates
        if outcome.impasse == NO_IMPASSE and any(offer.is_learned for offer in offers):
            decider.bootstrap(top, offers, decider.choose(top, offers))
        learner.drop(top)
    learner.finish(top, CUT_OFF if truncated else FAILURE)
