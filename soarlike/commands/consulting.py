"""The functions by which pddl-plan and pddl-online ask the planner, which loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from soarlike.errors import CommandError, LimitError, RunError, SoarlikeError, Source
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.functions.function import identifier, whole
from soarlike.language.rules import Constant, Make
from soarlike.match.production import Production
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol

if TYPE_CHECKING:
    from soarlike.planning.soar.advising import Advisor, Question, Thought

FILES_RULE = "pddl*files"
PLANNER_FUNCTIONS = ("pddl-plan", "pddl-advice", "pddl-think")
KINDS = ("domain", "problem", "hierarchy")
# The name of the world that simulates an agent's own PDDL problem.
OWN_WORLD = "pddl"


class Consultant:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._made: tuple[Production, Advisor] | None = None
        self._is_online = False
        # The search under way. It can be made again from working memory, so it is never saved.
        self._thought: tuple[Identifier, Question, Thought] | None = None
        kernel.scene.provided.update(
            zip(PLANNER_FUNCTIONS, (self._plan, self._advice, self._think), strict=True)
        )

    def has_problem(self) -> bool:
        return FILES_RULE in self._kernel.rules.by_name

    def advisor(self) -> Advisor:
        """For the problem that the `pddl` command has left in its rule."""
        from soarlike.planning.limits import Limits
        from soarlike.planning.loading import Model
        from soarlike.planning.soar.advising import Advisor

        if not self.has_problem():
            hint = "Give it one with a line such as: pddl domain.pddl problem.pddl"
            raise CommandError("the agent has no PDDL problem", hint=hint)
        rule, events = self._kernel.rules.by_name[FILES_RULE], self._kernel.events
        if self._made is None or self._made[0] is not rule:
            pairs = [
                (it.attribute.value, str(it.value.value))
                for it in rule.rule().actions
                if isinstance(it, Make)
                and isinstance(it.attribute, Constant)
                and isinstance(it.value, Constant)
            ]
            kept = dict(pairs)
            domain, problem, hierarchy = (
                Source(kept.get(f"{it}-name", it), kept.get(it, "")) for it in KINDS
            )
            seconds = float(kept["time-limit"]) if "time-limit" in kept else None
            limits = Limits(seconds, None, lambda: events.interruption)
            changing = [value for name, value in pairs if name == "changing"]
            model = Model(domain, problem, hierarchy if hierarchy.text else None, limits, changing)
            self._made = rule, Advisor(model, "any-plan" not in kept)
            self._is_online = "online" in kept
        self._made[1].model.facts.limits.restart()
        return self._made[1]

    def _plan(self, arguments: list[Symbol]) -> Symbol:
        """(pddl-plan TIE): the plan to follow, `abandon`, or `interrupted`."""
        if len(arguments) != 1:
            raise RunError("it takes the state of a tie")
        tie = identifier(arguments[0])
        followed = min(self._texts(tie, "superstate.top.memo.plan"), default=None)
        return self._ask(False, lambda advisor: advisor.answer(self._question(tie), followed))

    def _think(self, arguments: list[Symbol]) -> Symbol:
        """(pddl-think TIE REFINEMENTS final|move|place|bound), or else `interrupted`."""
        from soarlike.planning.soar.advising import FINDINGS, Thought

        if len(arguments) != 3 or arguments[2].text() not in FINDINGS:
            raise RunError(f"it takes a tie, a number and one of {', '.join(FINDINGS)}")
        tie, budget, part = identifier(arguments[0]), whole(arguments[1]), arguments[2].text()

        def finding(advisor: Advisor) -> str | int:
            # A search that is interrupted within a refinement cannot go on, so it is not kept.
            question, under_way, self._thought = self._question(tie), self._thought, None
            if under_way is None or under_way[:2] != (tie, question):
                memo = self._values(self._values([tie], "superstate"), "memo")
                known = [identifier(it).elements() for it in self._values(memo, "bounds")]
                learned = {it.attribute.text(): whole(it.value) for each in known for it in each}
                under_way = tie, question, Thought(advisor, question, learned)
            found, self._thought = under_way[2].after(budget), under_way
            return found[FINDINGS.index(part)]

        return self._ask(True, finding)

    def _ask(self, is_online: bool, work: Callable[[Advisor], str | int]) -> Symbol:
        events = self._kernel.events
        answer: str | int = "interrupted"
        try:
            advisor = self.advisor()
            if is_online != self._is_online:
                hint = "pddl --online sources pddl-online, in place of pddl-plan."
                raise RunError("the problem is not loaded for this library", hint=hint)
            answer = work(advisor)
        except KeyboardInterrupt as error:
            # It is held back until the phase is over, so that no firing is lost.
            if not events.interruption:
                events.failure, events.interruption = error, "Interrupt received."
        except SoarlikeError as error:
            fault = (
                f"the planner ran {error.message}" if type(error) is LimitError else error.message
            )
            events.report(RunError(fault, error.place, error.hint))
            events.interruption = "The run has stopped."
        return self._kernel.memory.symbols.constant(answer)

    def _advice(self, arguments: list[Symbol]) -> Symbol:
        """(pddl-advice TIE PLAN MOVE planned|at-least|at-most)"""
        from soarlike.planning.heuristics import INFINITE

        try:
            tie, plan, move, part = identifier(arguments[0]), *(it.text() for it in arguments[1:])
            bounds = self.advisor().bounds(self._question(tie), plan, move)
        except (ValueError, TypeError, IndexError):
            raise RunError("it takes a tie, the answer of pddl-plan, a move and a word") from None
        symbols = self._kernel.memory.symbols
        if part == "planned":
            return symbols.string("yes" if bounds.is_planned else "no")
        cost = bounds.at_least if part == "at-least" else bounds.at_most
        return symbols.constant("infinite" if cost >= INFINITE else cost)

    def _question(self, tie: Identifier) -> Question:
        from soarlike.planning.soar.advising import Question

        agenda = self._texts(tie, "superstate.refining.move")
        states = self._values([tie], "superstate")
        while records := self._values(states, "call"):
            while records := self._values(records, "next"):
                agenda += [it.text() for it in self._values(records, "move")]
            states = self._values(states, "superstate")
        holds = self._texts(tie, "superstate.top.position.holds")
        return Question(holds, agenda, self._texts(tie, "item.move"))

    def _texts(self, start: Symbol, path: str) -> list[str]:
        found = [start]
        for attribute in path.split("."):
            found = self._values(found, attribute)
        return sorted(it.text() for it in found)

    def _values(self, subjects: list[Symbol], attribute: str) -> list[Symbol]:
        name = self._kernel.memory.symbols.string(attribute)
        objects = [it for it in subjects if isinstance(it, Identifier)]
        return [wme.value for it in objects for wme in it.elements() if wme.attribute is name]
