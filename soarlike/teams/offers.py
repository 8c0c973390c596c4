"""What a thread brings to a joint choice: its candidates, and their factors."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.kernel.cycle import Kernel
from soarlike.match.production import Production
from soarlike.match.tokens import Token
from soarlike.memory.elements import Proposal
from soarlike.memory.preferences import NUMERIC, Preference
from soarlike.memory.symbols import Symbol


@final
class Worth:
    """Some numeric preferences, with the values that they had at the choice."""

    def __init__(self) -> None:
        self.rules: Final[list[Production]] = []
        self.values: Final[list[float]] = []
        self.total = 0.0
        # The part of the total that no RL rule gives.
        self.given = 0.0

    def add(self, rule: Production) -> None:
        value = rule.value()
        self.rules.append(rule)
        self.values.append(value)
        self.total += value


@final
class Clash:
    """One side of a pair factor. Its worth counts only if the rival takes that option."""

    def __init__(self, rival: i64, option: i64, link: Preference) -> None:
        self.rival: Final = rival
        self.option: Final = option
        self.link: Final = link
        self.worth: Final = Worth()


@final
class Option:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal: Final = proposal
        self.own: Final = Worth()
        self.clashes: Final[list[Clash]] = []

    def worths(self, choices: list[int]) -> list[Worth]:
        """All that counts for it, when the offers of its joint choice take these options."""
        return [self.own] + [it.worth for it in self.clashes if choices[it.rival] == it.option]


@final
class Offer:
    def __init__(self, name: str, kernel: Kernel, goal: Goal, candidates: list[Proposal]) -> None:
        self.name: Final = name
        self.kernel: Final = kernel
        self.goal: Final = goal
        self.options: Final = [Option(it) for it in candidates]
        # Each clash with another thread's candidate, by the identifier that shows it.
        self.clashes: Final[dict[Symbol, Clash]] = {}

    def keep(self, candidates: list[Proposal]) -> None:
        """Rule out the options that are no longer among these."""
        for option in self.options:
            if option.proposal not in candidates:
                option.own.total = RULED_OUT

    def weigh(self) -> None:
        """Put each numeric preference with its option, or with the clash that its rule tests."""
        tables, goal = self.kernel.tables, self.goal
        if self.clashes:
            for index, match in enumerate(tables.look_up_and_keep(goal.listing, goal.proposals)):
                self._add(tables.valued[index], tables.rules[index], match.token)
        else:
            tables.look_up(goal.listing, goal.proposals)
            for index, rule in enumerate(tables.rules):
                self._add(tables.valued[index], rule, None)
        for option in self.options:
            preference = option.proposal.first_preference
            while preference is not None:
                if preference.kind == NUMERIC:
                    self._add_fired(option, preference)
                preference = preference.next

    def _add(self, proposal: Proposal, rule: Production, token: Token | None) -> None:
        for option in self.options:
            if option.proposal is proposal:
                self._worth_for(option, rule, token).add(rule)
                return

    def _add_fired(self, option: Option, preference: Preference) -> None:
        maker = preference.instantiation
        rule = None if maker is None else maker.production
        worth = self._worth_for(option, rule, None if maker is None else maker.token)
        if rule is not None and rule.plan.is_rl:
            worth.add(rule)
        elif preference.referent is not None:
            worth.total += preference.referent.number
            worth.given += preference.referent.number

    def _worth_for(self, option: Option, rule: Production | None, token: Token | None) -> Worth:
        tested: Clash | None = None
        while token is not None:
            clash = None if token.wme is None else self.clashes.get(token.wme.value)
            if clash is not None and clash is not tested and rule is not None:
                if tested is not None or clash not in option.clashes:
                    message = f"{rule.name} is no pair factor, though it tests a ^clash"
                    hint = "It may test one, on the operator that it gives a value."
                    raise RunError(message, rule.place, hint)
                tested = clash
            token = token.parent
        return option.own if tested is None else tested.worth


RULED_OUT: Final = -1e100
