"""The architecture's side of rules/deliberate.soar.

It counts a deliberation's ^computations, gives its ^verdict when `stop` is selected, learns from
its choices, and opens the gate. No rule makes the verdict, so the result that returns it rests on
nothing that a computation has read, and lasts as long as its operator's proposal.
"""

from __future__ import annotations

from soarlike.decide.goals import Goal
from soarlike.deliberation import reasons
from soarlike.deliberation.functions import provide_gains
from soarlike.deliberation.gate import Gate
from soarlike.deliberation.learning import Hindsight, Ledger, Step, on_stopping, post_hoc
from soarlike.deliberation.reading import Reader
from soarlike.deliberation.settings import EXTERNAL, POST_HOC, DeliberationSettings
from soarlike.errors import RunError
from soarlike.explain import wording
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.looking import proposals
from soarlike.learn.metalevel import Metalevel
from soarlike.learn.settings import Q_LEARNING
from soarlike.match.production import Production
from soarlike.memory.elements import Identifier, Proposal
from soarlike.memory.symbols import Symbol


class Deliberator(Metalevel):
    def __init__(self, kernel: Kernel) -> None:
        self.settings = DeliberationSettings()
        super().__init__(self.settings.enabled)
        self._kernel = kernel
        self._read = Reader(kernel.memory.symbols)
        self.hindsight = Hindsight(kernel)
        self.ledger = Ledger(kernel)
        self.gate = Gate(kernel, self.settings.prior_deviation)
        # For `why`, the last stop: its verdict, the computations before it, and its balance.
        self.last: tuple[Symbol, int, reasons.Balance] | None = None
        provide_gains(kernel.scene, self.settings)

    def deciding(self) -> None:
        tally = self.gate.tally if self.settings.gate.on else None
        self._kernel.learner.settings.record.listen("gate", tally)
        if self.settings.reward.show() == EXTERNAL:
            self.ledger.read()

    def finish(self, is_over: bool) -> None:
        self.ledger.finish(is_over)

    def forget(self, rule: Production) -> None:
        self.ledger.chain.group.forget(rule)
        self.gate.tallies.pop(rule, None)
        for steps in self.hindsight.steps.values():
            for step in steps:
                step.rules = [it for it in step.rules if it is not rule]

    # The gate

    def doubts(self, goal: Goal, candidates: list[Proposal]) -> bool:
        price = self._gate_price(goal, candidates)
        return price is not None and any(it.gain > price for it in self.gate.appraise(candidates))

    def _gate_price(self, goal: Goal, candidates: list[Proposal]) -> float | None:
        if not self.settings.gate.on or len(candidates) < 2:
            return None
        request = self._read.value(goal.state, "deliberate")
        if request is None or not any(it.is_learned for it in candidates):
            return None
        return self._read.needed(request, "price", "^deliberate")

    def gated(self, substate: Goal, candidates: list[Proposal]) -> None:
        memory = self._kernel.memory
        for it in self.gate.appraise(candidates):
            learned = memory.serial("learned").identifier(substate.level)
            self._show(learned, "item", it.proposal.value)
            self._show(learned, "value", memory.symbols.real(it.value))
            self._show(learned, "deviation", memory.symbols.real(it.deviation))
            memory.provide(substate.state, memory.symbols.string("learned"), learned)

    def _leave_gate(self, substate: Goal, verdict: Symbol | None) -> None:
        assert substate.parent is not None
        preview = self._kernel.decider.preview
        self.gate.pass_over(preview(substate.parent).candidates, verdict)
        preview(substate)  # the selection that is under way reads the last look-up

    # A deliberation's choices

    def takes(self, goal: Goal, candidates: list[Proposal], chosen: Proposal) -> bool:
        if not self._read.is_deliberation(goal):
            return False
        read, step = self._read, Step()
        read.check_request(goal)
        step.favourite = read.value(goal.state, "favourite") or self._any_option(goal)
        step.estimate = read.needed(step.favourite, "estimate", "the option")
        count, is_stop = read.computations(goal), read.is_stop(chosen.value)
        if is_stop:
            verdict = read.value(step.favourite, "item") or step.favourite
            self.last = verdict, count, self._balance(goal)
            read.check_worths(goal)
            self._show(goal.state, "verdict", verdict)
        else:
            step.cost = self._cost(chosen)
            self._show(goal.state, "computations", self._kernel.memory.symbols.integer(count + 1))
        if self._kernel.learner.settings.learning.on:
            self._note_values(step, candidates, chosen)
            self._learn(goal, step, is_stop)
            if is_stop and goal.is_gated:
                self._leave_gate(goal, read.value(step.favourite, "item"))
        else:
            self.hindsight.steps.pop(goal.state, None)
            self.ledger.chain.drop()
        return True

    def _any_option(self, goal: Goal) -> Symbol:
        option = self._read.value(goal.state, "option")
        if option is None:
            raise RunError(f"{goal.state.text()} has no ^option", hint="`source deliberate` does.")
        return option

    def _note_values(self, step: Step, candidates: list[Proposal], chosen: Proposal) -> None:
        kernel, target = self._kernel, chosen
        if kernel.learner.settings.policy.index == Q_LEARNING:
            target = kernel.exploration.best(candidates)
        step.rules = kernel.decider.rules_for(chosen)
        if step.rules or target.is_learned:
            step.target = kernel.exploration.value(target)
            step.is_best = step.target == kernel.exploration.value(chosen)

    def _learn(self, goal: Goal, step: Step, is_stop: bool) -> None:
        reward = self.settings.reward.show()
        if reward == EXTERNAL:
            self.ledger.keep(goal, step)
            return
        steps = self.hindsight.keep(goal, step)
        if is_stop:
            earnings = post_hoc(steps, self._final) if reward == POST_HOC else on_stopping(steps)
            self.hindsight.learn(goal, earnings, reward)

    def _final(self, step: Step) -> float:
        """An option that has left the tie keeps the estimate that it had."""
        return self._read.number(step.favourite, "estimate", step.estimate)

    def _cost(self, computation: Proposal) -> float:
        return self._read.needed(computation.value, "cost", "the computation")

    def _balance(self, goal: Goal) -> reasons.Balance:
        stop, best = 0.0, None
        for it in proposals(goal):
            value = self._kernel.exploration.value(it)
            if self._read.is_stop(it.value):
                stop = value
            elif it.timetag:
                offer = value, self._cost(it)
                best = offer if best is None else max(best, offer)
        return stop, best, self._read.number(goal.state, "left", 1.0) < 1

    def _show(self, subject: Identifier, name: str, value: Symbol) -> None:
        memory = self._kernel.memory
        attribute = memory.symbols.string(name)
        shown = subject.first_element(attribute)
        if shown is not None and shown.source is not None:
            memory.remove(shown.source)
        memory.provide(subject, attribute, value)

    # Explanation

    def reasons(self, goal: Goal, candidates: list[Proposal], chosen: Proposal | None) -> list[str]:
        if chosen is not None and self._read.is_deliberation(goal):
            return self._why_chosen(goal, chosen)
        if self._read.value(goal.state, "deliberate") is None:
            return []
        if chosen is not None and self.last is not None and self.last[0] is chosen.value:
            _, count, balance = self.last
            head = f"Deliberation made it best, after {reasons.computations(count)}."
            return [head, reasons.stopping("stopped", balance)]
        lines = [f"{goal.state.text()} has ^deliberate, so a substate deliberates."] * (not chosen)
        price = self._gate_price(goal, candidates)
        if price is not None:
            lines = reasons.gating(self.gate.appraise(candidates), price) + lines
        return lines

    def _why_chosen(self, goal: Goal, chosen: Proposal) -> list[str]:
        read, balance = self._read, self._balance(goal)
        favourite = read.value(goal.state, "favourite")
        item, lines = read.value(favourite, "item"), []
        if item is not None:
            estimate = wording.number(read.number(favourite, "estimate", 0.0))
            lines = [f"The favourite is {wording.operator(item)}, with the estimate {estimate}."]
        if read.is_stop(chosen.value):
            return [*lines, reasons.stopping("stops", balance)]
        title, value = wording.operator(chosen.value), self._kernel.exploration.value(chosen)
        return [*lines, reasons.going_on(title, value, self._cost(chosen), balance[0])]
