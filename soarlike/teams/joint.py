"""One joint choice: the factors of some offers, the draw, and the best that they could do."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.policies import AT_RANDOM, GREEDILY, WITH_NOISE
from soarlike.teams.elimination import Problem, maximise
from soarlike.teams.offers import RULED_OUT, Offer, Option

# Up to so much is added to each value at random, so that equal joint choices are equally open.
_JITTER: Final = 1e-9


@final
class JointChoice:
    def __init__(self, offers: list[Offer]) -> None:
        self.offers: Final = offers
        self.problem: Final = _problem(offers, [[it.own.total for it in o.options] for o in offers])
        # For each offer, the option that it takes, and its part in the best joint choice.
        self.chosen: Final = [-1] * len(offers)
        self.best = self.chosen
        # The offers that drew by themselves though they have neighbours.
        self.explorers: Final[list[int]] = []
        # Those that took best responses, since their tables would have been too large.
        self.inexact: list[int] = []

    def draw_alone(self, number: int) -> None:
        """Choose for an offer as an agent by itself would, going by its own factors."""
        offer = self.offers[number]
        open_options = [it for it in offer.options if it.own.total > RULED_OUT / 2]
        for option in open_options:
            option.proposal.total, option.proposal.numbers = option.own.total, 1
        chosen = offer.kernel.decider.choose(offer.goal, [it.proposal for it in open_options])
        for index, option in enumerate(offer.options):
            if option.proposal is chosen:
                self.chosen[number] = index

    def has_neighbours(self, number: int) -> bool:
        return len(self.problem.pairs[number]) > 0

    def draw(self, most_entries: i64, needs_best: bool) -> None:
        """Choose for the offers that have not drawn alone. They reply to those that explore."""
        values = [list(it) for it in self.problem.own]
        is_noisy = False
        for number in range(len(self.offers)):
            if self.chosen[number] < 0 and len(values[number]) > 1:
                is_noisy = self._explore(number, self.problem.own[number]) or is_noisy
        self.inexact = maximise(self.problem, self.chosen, most_entries)
        self.problem.own[:] = values
        if needs_best:
            self.best = list(self.chosen)
            for number in range(len(self.offers)):
                if is_noisy or not self.has_neighbours(number):
                    self.best[number] = -1
            maximise(self.problem, self.best, most_entries)

    def _explore(self, number: int, values: list[float]) -> bool:
        """Fix an offer's option at random, or add noise to its values. False if it is greedy."""
        offer = self.offers[number]
        policy, random = offer.kernel.exploration.in_force(), offer.kernel.random
        temperature = 0.0
        if policy.has_temperature:
            candidates = [it.proposal for it in offer.options]
            temperature = offer.kernel.decider.temperature_now(offer.goal, candidates)
        manner = policy.join(values, temperature, random)
        if manner == WITH_NOISE:
            return True
        if manner == GREEDILY:
            for index in range(len(values)):
                values[index] += _JITTER * random.random()
            return False
        if manner == AT_RANDOM:
            open_options = [index for index, it in enumerate(values) if it > RULED_OUT / 2]
            self.chosen[number] = open_options[int(random.random() * len(open_options))]
        else:
            self.draw_alone(number)
        self.explorers.append(number)
        return True

    def option(self, number: int, choices: list[int]) -> Option:
        return self.offers[number].options[choices[number]]

    def own_best(self, number: int) -> list[int]:
        """The joint choice that would be best for one offer, if the others did as it wished."""
        best: list[int] = []
        most = 0.0
        for index, option in enumerate(self.offers[number].options):
            choices = [-1] * len(self.offers)
            choices[number] = index
            for rival in self.problem.pairs[number]:
                worths = [0.0] * len(self.offers[rival].options)
                for clash in option.clashes:
                    if clash.rival == rival:
                        worths[clash.option] += clash.worth.total
                choices[rival] = worths.index(max(worths))
            total = sum([it.total for it in option.worths(choices)], 0.0)
            if not best or total > most:
                best, most = choices, total
        return best

    def edges(self) -> list[tuple[str, str]]:
        return [
            (self.offers[one].name, self.offers[other].name)
            for one, others in enumerate(self.problem.pairs)
            for other in others
            if other > one
        ]


def _problem(offers: list[Offer], own: list[list[float]]) -> Problem:
    """A clash that no rule gives a value makes no edge."""
    problem = Problem(own)
    for number, offer in enumerate(offers):
        for index, option in enumerate(offer.options):
            for clash in option.clashes:
                if clash.worth.rules or clash.worth.total != 0.0:
                    problem.add(number, index, clash.rival, clash.option, clash.worth.total)
    return problem
