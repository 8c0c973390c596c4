"""The settings of the `rl` command."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from soarlike.learn.news import Record
from soarlike.match.production import Production
from soarlike.settings import NO_EFFECT, Choice, Negated, Real, Settings, Switch, Text

Q_LEARNING: Final = 1


@final
class RlSettings(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.learning = self.declare(Switch("learning", False, "Update the values of RL rules."))
        self.policy = self.declare(
            Choice(
                "learning-policy",
                ["sarsa", "q-learning"],
                "Learn from the chosen or the best.",
                ["on-policy-gq-lambda", "off-policy-gq-lambda"],
            )
        )
        self.learning_rate = self.declare(Real("learning-rate", 0.3, "The step size.", 1.0))
        self.decay_mode = self.declare(
            Choice(
                "decay-mode",
                ["normal", "exp", "log"],
                "A rule's step after n updates: the learning rate, 1/(n+1) or 1/(1+ln(n+1)).",
                ["delta-bar-delta"],
            )
        )
        self.decay_mode.synonyms = {"exponential": "exp", "logarithmic": "log"}
        self.discount_rate = self.declare(Real("discount-rate", 0.9, "The discount.", 1.0))
        self.trace_decay = self.declare(
            Real("eligibility-trace-decay-rate", 0.0, "Lambda; 0 means no traces.", 1.0)
        )
        self.trace_tolerance = self.declare(
            Real("eligibility-trace-tolerance", 0.001, "Smaller traces are dropped.", positive=True)
        )
        self.temporal_extension = self.declare(
            Switch("temporal-extension", True, "Carry credit across operators with no RL rule.")
        )
        self.temporal_discount = self.declare(
            Switch("temporal-discount", True, "Discount for each operator in such a gap.")
        )
        self.hrl_discount = self.declare(
            Switch("hrl-discount", False, "Discount for each selection in a substate.")
        )
        for setting in (
            Choice("chunk-stop", ["on"], "RL rules that differ only in value are one.", ["off"]),
            Choice("meta", ["off"], "A rule's text holds its value, not its updates.", ["on"]),
            Choice("trace", ["off"], "No graph of the choices is kept.", ["on"]),
            Choice("apoptosis", ["none"], "No rule is forgotten.", ["chunks", "rl-chunks"]),
            Text("update-log-path", "", "Use `trace --rl` and `output log` instead.", True),
            Real("step-size-parameter", 1.0, NO_EFFECT, 1.0),
            Real("meta-learning-rate", 0.1, NO_EFFECT, 1.0),
            Real("apoptosis-decay", 0.5, NO_EFFECT, 1.0),
            Negated(Real("apoptosis-thresh", 2.0, NO_EFFECT, positive=True)),
        ):
            self.declare(setting)
        self.record = Record()

    def discount(self, age: i64) -> float:
        if age <= 0:
            return 1.0
        if age == 1:
            return self.discount_rate.value
        return math.pow(self.discount_rate.value, float(age))

    def step_size(self, rule: Production) -> float:
        if self.decay_mode.index == 0:
            return self.learning_rate.value
        count = float(rule.updates) + 1.0
        return 1.0 / count if self.decay_mode.index == 1 else 1.0 / (math.log(count) + 1.0)
