"""The settings of the `deliberation` command."""

from __future__ import annotations

from soarlike.settings import Choice, Count, Real, Settings, Switch

POST_HOC, ON_STOPPING, EXTERNAL = REWARDS = ("post-hoc", "on-stopping", "external")
BLINKERED, MYOPIC = METHODS = ("blinkered", "myopic")


class DeliberationSettings:
    def __init__(self) -> None:
        self.group = Settings()
        declare = self.group.declare
        self.enabled = declare(Switch("enabled", False, "`source deliberate` turns it on."))
        self.method = declare(Choice("method", list(METHODS), "How a sample is valued."))
        self.horizon = declare(
            Count("horizon", 50, "The most samples that the blinkered method looks ahead.")
        )
        self.reward = declare(Choice("reward", list(REWARDS), "What metalevel RL learns from."))
        self.gate = declare(
            Switch("gate", False, "Raise a tie among RL operators when thought is worth its price.")
        )
        self.prior_deviation = declare(
            Real("prior-deviation", 1.0, "The gate's doubt about a rule that has had no update.")
        )
