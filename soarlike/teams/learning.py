"""Shares out what a joint choice teaches, among goals, threads and the team as a whole.

The team's value is the sum of its threads'. Each part learns its own rewards from its own share
of one and the same next joint choice.
"""

from __future__ import annotations

from typing import Final, final

from soarlike.decide.semantics import NO_IMPASSE
from soarlike.kernel.episodes import end_top_run
from soarlike.learn.parts import prospect_of, total
from soarlike.learn.settings import Q_LEARNING
from soarlike.learn.update import COMPLETION, TEAM
from soarlike.match.production import Production
from soarlike.teams.joint import JointChoice
from soarlike.teams.offers import Offer, Worth
from soarlike.teams.settings import BY_GOAL, BY_THREAD, OWN_BEST, UNDECOMPOSED, TeamSettings
from soarlike.teams.threads import CHOOSING, Roster, Thread


@final
class Share:
    """The RL rules behind a thread's part in a joint choice, by who learns with them."""

    def __init__(self, worths: list[Worth], is_all_pooled: bool) -> None:
        self.own: Final[list[Production]] = []
        self.pooled: Final[list[Production]] = []
        self.given = 0.0
        for worth in worths:
            self.given += worth.given
            for rule in worth.rules:
                (self.pooled if is_all_pooled or rule.plan.is_team else self.own).append(rule)


@final
class Teacher:
    """The pool is the root's chain, once the rules of other threads are a part of that."""

    def __init__(self, roster: Roster, settings: TeamSettings) -> None:
        self._roster: Final = roster
        self._settings: Final = settings
        self._root: Final = roster.root.kernel
        # Of the joint choice that is being made: its pooled rules' worth at the best choice.
        self._next_value = 0.0
        self._is_best = True

    def _has_pool(self) -> bool:
        return self._settings.learner.index == UNDECOMPOSED or self._root.rules.has_team_rules

    def _pools_all(self, thread: Thread) -> bool:
        if self._settings.learner.index == UNDECOMPOSED:
            return True
        return thread is self._roster.root and self._has_pool()

    def needs_best(self) -> bool:
        settings = self._root.learner.settings
        return settings.learning.on and settings.policy.index == Q_LEARNING

    def name_payee(self, thread: Thread) -> None:
        learner = thread.kernel.learner
        if self._pools_all(thread):
            learner.payee = self._root.learner.chain
        else:
            learner.payee = learner.chain if self._settings.learner.index == BY_THREAD else None

    def commit(self, thread: Thread, joint: JointChoice, number: int) -> None:
        """Learn from a thread's part in a joint choice, and select its operator."""
        kernel, option = thread.kernel, joint.option(number, joint.chosen)
        learner, goal = kernel.learner, joint.offers[number].goal
        candidates = kernel.decider.next_decision()[1].candidates
        kernel.events.deciding(goal, NO_IMPASSE, candidates, option.proposal)
        if not learner.settings.learning.on:
            kernel.decider.select(goal, candidates, option.proposal)
            learner.drop(goal)
            learner.chain.drop()
            learner.standing.drop()
            return
        made = aim = Share(option.worths(joint.chosen), self._pools_all(thread))
        if self.needs_best():
            best = joint.own_best(number) if self._settings.best.index == OWN_BEST else joint.best
            aim = Share(joint.option(number, best).worths(best), self._pools_all(thread))
        value = total(aim.own)
        is_best = value == total(made.own)
        if made.pooled:
            learner.standing.rules = made.pooled
            if aim is not made:
                gap = total(aim.pooled) - total(made.pooled)
                self._next_value += gap
                self._is_best = self._is_best and gap == 0.0
        if self._settings.learner.index != BY_GOAL:
            learner.chain.go_on(made.own, value, is_best, learner.steps)
            kernel.decider.select(goal, candidates, option.proposal)
            learner.drop(goal)
            return
        prospect = prospect_of(value + aim.given, aim.own)
        prospect.is_whole = prospect.is_whole or any(it.plan.is_external for it in made.own)
        learner.collect()
        learner.bootstrap(goal, prospect, len(aim.own) > 0)
        if not is_best:
            learner.cut_traces(goal)
        kernel.decider.select(goal, candidates, option.proposal)
        learner.chose(goal, made.own)

    def conclude(self) -> None:
        """Once all have committed, the pool learns from the whole team's state and choice."""
        learner = self._root.learner
        gap, is_best = self._next_value, self._is_best
        self._next_value, self._is_best = 0.0, True
        learner.chain.group.part = TEAM if self._has_pool() else COMPLETION
        if not learner.settings.learning.on:
            learner.chain.drop()
        elif self._has_pool():
            rules: list[Production] = []
            for thread in self._roster.threads:
                rules += self._part_of(thread)
            learner.chain.go_on(rules, total(rules) + gap, is_best, learner.steps)

    def _part_of(self, thread: Thread) -> list[Production]:
        """A thread that waits for a later priority counts with the best of its own options."""
        if thread.status != CHOOSING:
            return thread.kernel.learner.standing.rules
        goal, outcome = thread.kernel.decider.upcoming()
        offer = Offer(thread.name, thread.kernel, goal, outcome.candidates)
        offer.weigh()
        best: Worth | None = None
        for option in offer.options:
            if best is None or option.own.total > best.total:
                best = option.own
        return [] if best is None else Share([best], self._pools_all(thread)).pooled

    def end_run(self, thread: Thread, truncated: bool) -> None:
        """End a thread's top goal, unless its own rules have, and with it the thread's chain."""
        kernel = thread.kernel
        learner = kernel.learner
        if kernel.runs.top_outcome == thread.outcome and not kernel.events.halted:
            if truncated and self._has_pool():  # alone, a goal cannot tell its part from the pool's
                learner.drop(kernel.stack.top)
            end_top_run(kernel.stack, kernel.updater, kernel.decider, learner, truncated)
        elif not kernel.events.halted:
            truncated = False
        thread.outcome = kernel.runs.top_outcome
        if truncated:
            learner.chain.drop()
        learner.chain.finish(learner.steps)
        learner.standing.drop()
