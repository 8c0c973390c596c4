"""Sits between the two steps of the threads' decisions, and makes them as one."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.semantics import NO_IMPASSE
from soarlike.kernel.limits import APPLY, DECISION, PHASES
from soarlike.memory.elements import Proposal
from soarlike.teams.claims import Claims
from soarlike.teams.joint import JointChoice
from soarlike.teams.learning import Teacher
from soarlike.teams.offers import Offer
from soarlike.teams.settings import TeamSettings
from soarlike.teams.threads import CHOOSING, RUNNING, Roster, Thread


@final
class Coordinator:
    def __init__(self, roster: Roster, settings: TeamSettings, teacher: Teacher) -> None:
        self._roster: Final = roster
        self._settings: Final = settings
        self._teacher: Final = teacher
        self._claims: Final = Claims(roster.root.kernel.memory.symbols)
        # The coordination graph of the last joint choice, and who in it took best responses.
        self.edges: list[tuple[str, str]] = []
        self.inexact: list[str] = []
        self.choices: i64 = 0
        self.inexact_choices: i64 = 0
        # For explanations: the last joint choice that each thread had a part in.
        self.last: Final[dict[str, JointChoice]] = {}

    def holds_back(self, thread: Thread, candidates: list[Proposal]) -> bool:
        """Make a thread wait for a joint choice, unless its one candidate concerns no other."""
        first = candidates[0]
        if len(candidates) == 1 and not self._claims.of(first.value):
            kernel = thread.kernel
            kernel.decider.preview(kernel.stack.at(first.identifier.level))
            if not first.is_learned:
                return False
        thread.status = CHOOSING
        thread.priority = self._claims.priority(first.value)
        for candidate in candidates:
            thread.priority = max(thread.priority, self._claims.priority(candidate.value))
        return True

    def choose(self) -> bool:
        """Choose for the waiting threads of the highest priority. False if there are none."""
        group: list[Thread] = []
        for thread in self._roster.threads:
            if thread.status == CHOOSING:
                if group and thread.priority > group[0].priority:
                    group.clear()
                if not group or thread.priority == group[0].priority:
                    group.append(thread)
        if not group:
            return False
        offers = self._offers(group)
        if offers:
            joint = self._solve(offers)
            for number, offer in enumerate(offers):
                self._commit(self._roster.by_name[offer.name], joint, number)
            self._teacher.conclude()
        return True

    def _offers(self, group: list[Thread]) -> list[Offer]:
        """A thread whose choice has come apart makes its decision alone, and the rest try again."""
        offers: list[Offer] = []
        for thread in group:
            goal, outcome = thread.kernel.decider.upcoming()
            offers.append(Offer(thread.name, thread.kernel, goal, outcome.candidates))
            self._claims.forget(offers[-1])
        if self._settings.coordination.on:
            self._claims.show(offers, self._roster.threads)
        lost = [it for number, it in enumerate(group) if not self._elaborate(it, offers[number])]
        for thread in lost:
            self._roster.enter(thread)
            thread.status = RUNNING
            thread.kernel.run_phase()
            thread.decided_at = thread.kernel.events.decisions
        return [] if lost else offers

    def _elaborate(self, thread: Thread, offer: Offer) -> bool:
        """Let rules, and templates above all, see the clashes. False if no choice is left."""
        kernel = thread.kernel
        self._roster.enter(thread)
        if kernel.updater.has_changes() or thread.has_firings():
            kernel.updater.update()
            if thread.has_firings():
                kernel.elaborator.elaborate(False)
        goal, outcome = kernel.decider.upcoming()
        offer.keep(outcome.candidates)
        is_open = any(it.proposal in outcome.candidates for it in offer.options)
        return is_open and goal is offer.goal and outcome.impasse == NO_IMPASSE

    def _solve(self, offers: list[Offer]) -> JointChoice:
        for offer in offers:
            offer.weigh()
        joint = JointChoice(offers)
        for number, offer in enumerate(offers):
            if not joint.has_neighbours(number):
                self._roster.enter(self._roster.by_name[offer.name])
                joint.draw_alone(number)
        joint.draw(self._settings.max_table.value, self._teacher.needs_best())
        self.edges = joint.edges()
        self.inexact = [offers[it].name for it in joint.inexact]
        self.choices += 1
        self.inexact_choices += 1 if joint.inexact else 0
        return joint

    def _commit(self, thread: Thread, joint: JointChoice, number: int) -> None:
        """Only the clashes with what the others chose stay in working memory."""
        kernel, offer = thread.kernel, joint.offers[number]
        events = kernel.events
        self._roster.enter(thread)
        self.last[thread.name] = joint
        if events.level >= 2:
            events.observer.phase_began(PHASES[DECISION])
        for clash in offer.clashes.values():
            if joint.chosen[clash.rival] != clash.option:
                kernel.memory.remove(clash.link)
        kernel.updater.update()
        self._teacher.commit(thread, joint, number)
        thread.status, thread.decided_at = RUNNING, events.decisions + 1
        kernel.decided(offer.goal)
        kernel.phase = APPLY
        if events.listener is not None:
            events.listener.phase_ended(PHASES[DECISION])
