"""Where deliberation joins the decision cycle. `soarlike.deliberation` gives these their bodies."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from soarlike.decide.goals import Goal
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal
from soarlike.settings import Switch


@mypyc_attr(allow_interpreted_subclasses=True)
class Metalevel:
    """The kernel calls it only while its switch is on."""

    def __init__(self, switch: Switch) -> None:
        self.switch: Final = switch

    def deciding(self) -> None:
        """A decision is about to be made."""

    def doubts(self, goal: Goal, candidates: list[Proposal]) -> bool:
        """Whether indifferent operators should tie all the same. It leaves no mark."""
        return False

    def gated(self, substate: Goal, candidates: list[Proposal]) -> None:
        """Such a tie has been raised."""

    def takes(self, goal: Goal, candidates: list[Proposal], chosen: Proposal) -> bool:
        """Learn from a choice if it is a deliberation's. Returns whether it was."""
        return False

    def finish(self, is_over: bool) -> None:
        """The episode is over, or has been broken off."""

    def forget(self, rule: Production) -> None:
        """An RL rule has been excised."""

    def reasons(self, goal: Goal, candidates: list[Proposal], chosen: Proposal | None) -> list[str]:
        """For `why`: the part that deliberation has in a choice, or with none in a tie."""
        return []
