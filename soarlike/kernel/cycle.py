"""The kernel: its parts put together, and the five phases of the decision cycle."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.collector import seldom_collecting
from soarlike.decide.goals import Goal, GoalStack
from soarlike.kernel.commons import Commons
from soarlike.kernel.deciding import Decider
from soarlike.kernel.elaboration import Elaborator
from soarlike.kernel.episodes import end_top_run
from soarlike.kernel.firing import Firer
from soarlike.kernel.functions.scene import Scene
from soarlike.kernel.input import Input
from soarlike.kernel.limits import (
    APPLY,
    CYCLES,
    DECISION,
    DECISIONS,
    GOALS,
    INPUT,
    OUTPUT,
    OUTPUTS,
    PHASES,
    PROPOSE,
    WAVES,
)
from soarlike.kernel.output import Output
from soarlike.kernel.results import Results
from soarlike.kernel.rulebase import RuleBase
from soarlike.kernel.runs import Runs
from soarlike.kernel.silence import no_command, stuck_on
from soarlike.kernel.updating import Updater
from soarlike.learn.learner import Learner
from soarlike.match.agenda import Agenda
from soarlike.match.rete import Rete
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Identifier
from soarlike.memory.working import WorkingMemory

# A run leaves next to no dead cycles, and a large match can make this many records that soon go.
NEW_RECORDS: Final = 1_000_000


@final
class Kernel:
    def __init__(self, seed: int | None, like: Kernel | None = None) -> None:
        """One that is `like` another is a thread beside it, with the same rules and settings."""
        self.memory: WorkingMemory = WorkingMemory(None if like is None else like.memory)
        memory = self.memory
        self.commons: Final[Commons] = Commons(seed, memory) if like is None else like.commons
        self.random: Final = self.commons.random
        self.events = events = self.commons.events
        self.limits = limits = self.commons.limits
        self.brake: Final = self.commons.brake
        self.exploration = exploration = self.commons.exploration
        self.hierarchy = hierarchy = self.commons.hierarchy
        self.learner = learner = Learner(memory.symbols, hierarchy, self.commons.rl)
        learner.rewards.warn = events.warn
        self.agenda = agenda = Agenda(memory)
        network, root = None if like is None else like.rete.top.node, memory.root
        self.rete: Rete = Rete(root, agenda, self.brake, network)
        self.tables: ValueTables = ValueTables(
            root, self.brake, None if like is None else like.tables
        )
        rete, tables = self.rete, self.tables
        self.scene: Final[Scene] = Scene(
            memory, events, self.random, None if like is None else like.scene
        )
        if like is None:
            rules = RuleBase(memory, rete, tables, learner, self.scene.provided)
        else:
            rules = like.rules
            rules.join(rete, tables, learner)
        self.rules: RuleBase = rules
        self.stack = stack = GoalStack(memory, rete, learner)
        io = _open_io(memory, stack)
        self.input = Input(memory, io, limits.max_elements)
        chunker = None if like is None else like.results.chunker
        self.results: Results = Results(memory, stack, rete, tables, agenda, rules, events, chunker)
        results = self.results
        self._condenser: Final = results.condenser
        firer = Firer(self.scene, self.rules, results, rete)
        self.updater = updater = Updater(
            memory, stack, rete, tables, agenda, firer, Output(memory, io), events
        )
        self.decider: Final = Decider(
            stack, tables, exploration, hierarchy, learner, updater, firer, limits, events
        )
        self.runs = Runs(memory, stack, hierarchy, learner, firer, updater, events)
        self.elaborator: Final = Elaborator(
            memory,
            stack,
            tables,
            firer,
            updater,
            self.decider,
            self.runs,
            hierarchy,
            limits,
            events,
        )
        self.phase: i64 = INPUT
        self._cycle_began = 0.0
        updater.update()

    def initialize(self) -> None:
        """Empty working memory. The rules, their values and the settings stay."""
        memory = self.memory
        self.close()
        memory.restart_numbering()
        self.events.restart()
        self.results.restart()
        self.stack.open_top()
        io = _open_io(memory, self.stack)
        self.input = Input(memory, io, self.limits.max_elements, self.input)
        self.updater.output = Output(memory, io)
        self.runs.name_top()
        self.updater.update()
        self.decider.forced = None
        self.elaborator.restart()
        self.phase = INPUT

    def close(self) -> None:
        self.runs.abandon()
        self.stack.close_top()
        self.updater.update()

    def run(self, count: i64, unit: i64 = DECISIONS) -> str:
        """Run for so many units, or with -1 until stopped. Returns why it stopped early, if it did.

        A run by decisions or by cycles goes on to the stop phase. A cycle ends with its output
        phase and, as in Soar, the way to the stop phase counts as one unless the run began there.
        """
        with seldom_collecting(after=NEW_RECORDS):
            return self._run(count, unit)

    def _run(self, count: i64, unit: i64) -> str:
        events = self.events
        self.start_run()
        stop, left = self.limits.stop_phase, count
        if unit == CYCLES and count > 0 and self.phase != stop.index:
            left -= 1
        last = DECISION if unit == DECISIONS else OUTPUT
        while left != 0 and self.may_go_on():
            if unit == DECISIONS or unit == CYCLES:
                if self.phase == last:
                    left -= 1
                self.run_phase()
            else:
                self._run_unit(unit)
                left -= 1
        if unit == CYCLES or (unit == DECISIONS and count != 0):
            while self.phase != stop.index and self.may_go_on():
                self.run_phase()
        return events.why_stopped()

    def may_go_on(self) -> bool:
        return not self.events.halted and not self.events.interruption

    def start_run(self) -> None:
        """As in Soar, an `:interrupt` rule that came to match between runs stops none."""
        self.events.refuse_in_callback("run the agent")
        self.events.interruption = ""
        self.events.fault = None
        self.agenda.interrupter = None
        if self.limits.max_dc_time.value:
            self._cycle_began = time.perf_counter()
        self.brake.reset()
        if self.brake.has_held_back:
            self.rules.finish_matching()

    def _run_unit(self, unit: i64) -> None:
        if unit == OUTPUTS:
            additions = self.updater.output.additions
            patience = self.limits.max_nil_output_cycles.value
            while patience and self.may_go_on():
                self.run_phase()
                if self.phase == INPUT:
                    patience = patience - 1 if self.updater.output.additions == additions else 0
        elif unit == GOALS:
            state = self.stack.bottom.state
            while state.is_state and self.may_go_on():
                self.run_phase()
        else:
            self.elaborator.is_stepping = unit == WAVES
            try:
                self.run_phase()
            finally:
                self.elaborator.is_stepping = False

    def _time_cycle(self) -> None:
        began, self._cycle_began = self._cycle_began, time.perf_counter()
        if (self._cycle_began - began) * 1e6 >= float(self.limits.max_dc_time.value):
            self.events.interruption = "Interrupt received: a cycle took over max-dc-time."

    def step(self, data: Mapping[str, Any], limit: i64, is_partial: object) -> dict[str, Any]:
        """Show an input, run until an output phase finds new commands, and return them."""
        events = self.events
        self.show(data, is_partial)
        output = self.updater.output
        first = events.decisions
        while not events.halted:
            self.run_phase()
            if self.phase == INPUT and (output.new or events.decisions - first >= limit):
                break
            if self.phase == INPUT and (events.interruption or events.fault is not None):
                break
        if events.fault is not None or events.failure is not None:
            output.new.clear()
            self.raise_fault()
        if output.new:
            return output.take()
        raise no_command(self.stack, events, self.limits, limit)

    def end_episode(self, data: Mapping[str, Any], truncated: bool, is_partial: object) -> None:
        """Show the last input, learn from it, and leave no operator selected."""
        if not self.events.halted:
            judged = self.runs.top_outcome
            self.show(data, is_partial)
            self.run_phase()
            self.run_phase()
            if not self.events.halted and self.runs.top_outcome == judged:
                end_top_run(self.stack, self.updater, self.decider, self.learner, truncated)
        if self.events.halted:
            self.initialize()
        self.phase = INPUT
        self.updater.output.new.clear()
        self.raise_fault()

    def run_phase(self) -> None:
        events = self.events
        phase = self.phase
        if events.level >= 2 and not self.elaborator.paused_after:
            events.observer.phase_began(PHASES[phase])
        if phase == PROPOSE or phase == APPLY:
            self.results.chunker.begin_phase(phase == APPLY)
            self.elaborator.elaborate(phase == APPLY)
        elif phase == DECISION:
            self.decided(self.decider.decide())
        elif phase == INPUT:
            self.updater.update()
        if not self.elaborator.paused_after:
            self.phase = INPUT if phase == OUTPUT else phase + 1
        if events.halted:
            self.runs.halt()
        elif self.agenda.interrupter is not None:
            events.interruption = f"Interrupt received: {self.agenda.interrupter.name} matches."
            self.agenda.interrupter = None
        if phase == OUTPUT:
            if events.decisions & 255 == 0:
                self.brake.poll()
            if events.decisions >= self._condenser.due and not self.results.chunker.is_on():
                self._condenser.condense(events.decisions)
            if self.limits.max_dc_time.value:
                self._time_cycle()
        if events.listener is not None and self.phase != phase:
            events.listener.phase_ended(PHASES[phase])
        if self.brake.cause is not None:
            try:
                self.brake.release()
            finally:
                if events.failure is not None:
                    self.raise_fault()

    def decided(self, goal: Goal) -> None:
        """Count a decision, and show it in working memory."""
        events = self.events
        events.decisions += 1
        self.exploration.decay()
        if goal.selection is None and not goal.listing.timetag:  # a new substate
            if self.hierarchy.in_use:
                self.runs.name_substate(goal)
            if goal.level > self.limits.max_goal_depth.value:
                events.interruption = (
                    f"System halted: the goal stack is deeper than max-goal-depth "
                    f"({self.limits.max_goal_depth.value}), since {stuck_on(self.stack)[0]}."
                )
        self.updater.update()
        if events.level >= 1:
            events.observer.decided(events.decisions, goal)
        if events.listener is not None:
            events.listener.decided()

    def show(self, data: Mapping[str, Any], is_partial: object = False) -> None:
        """End the cycle that is under way, and give the next one its input."""
        self.start_run()
        while self.phase != INPUT and not self.events.halted:
            self.run_phase()
        self.answer(data, bool(is_partial))
        self.learner.steps += 1

    def answer(self, data: Mapping[str, Any], is_partial: bool) -> None:
        """Mark the last commands as carried out, and change the input."""
        if self.rules.awaits_status:
            self.updater.output.complete()
        self.input.show(data, is_partial)

    def raise_fault(self) -> None:
        """End a run. A Ctrl-C that has stopped it must not stop what follows."""
        fault, self.events.fault = self.events.fault, None
        self.brake.reset()
        self.events.raise_failure()
        if fault is not None:
            raise fault


def _open_io(memory: WorkingMemory, stack: GoalStack) -> Identifier:
    io = memory.serial("I").identifier(1)
    memory.provide(stack.top.state, memory.symbols.string("io"), io)
    return io
