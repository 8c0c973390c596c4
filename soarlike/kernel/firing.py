"""Fires instantiations into preferences, and retracts them."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.kernel.crowding import MOST_TEXT, too_many_elements, too_much_text
from soarlike.kernel.functions.registry import call
from soarlike.kernel.functions.scene import Scene
from soarlike.kernel.results import Results
from soarlike.kernel.rulebase import RuleBase
from soarlike.learn.chunking.basis import note_copy
from soarlike.match.agenda import Queue
from soarlike.match.production import Effect, Operand, Production
from soarlike.match.rete import Rete
from soarlike.memory.elements import Identifier, Proposal
from soarlike.memory.preferences import (
    ACCEPTABLE,
    BINARY_INDIFFERENT,
    FIRED,
    GONE,
    MATCHED,
    NUMERIC,
    REJECT,
    Instantiation,
    Preference,
)
from soarlike.memory.symbols import Symbol


@final
class Firer:
    def __init__(self, scene: Scene, rules: RuleBase, results: Results, rete: Rete) -> None:
        self._scene: Final = scene
        self._memory: Final = scene.memory
        self._events: Final = scene.events
        self._rules: Final = rules
        self._results: Final = results
        self._rete: Final = rete
        self._made: list[Preference] = []
        self._new_identifiers: Final[list[Identifier]] = []
        # How many more firings and preferences there may be before it takes stock.
        self._credit: i64 = 0

    def fire_all(self, queue: Queue, protected: i64) -> bool:
        """Fire a wave, but leave for later what would change a state down to this level.

        Its order decides which firing a chunk is learned from. Then it is Soar's: the newest match
        fires first, a new chunk's matches included, and its preferences count as the newest.
        Returns False if the brake has put some back in the queue.
        """
        is_chunking = self._results.chunker.is_on()
        waiting = queue.take_in_order()
        if not is_chunking:
            waiting.reverse()
        left: i64 = len(waiting)
        postponed: list[Instantiation] | None = None
        batches: list[list[Preference]] | None = [] if is_chunking else None
        batched: i64 = 0
        while left:
            self._credit -= 1
            if self._is_stock_due() and self._breaks_off(batches or [self._made], batched):
                for instantiation in waiting[:left]:
                    if instantiation.status == MATCHED:
                        queue.add(instantiation)
                break
            left -= 1
            instantiation = waiting[left]
            production = instantiation.production
            if instantiation.status != MATCHED or production is None:
                continue
            if protected and writes_above(instantiation, protected + 1):
                postponed = postponed or []
                postponed.append(instantiation)
                if self._events.level >= 3:
                    self._events.observer.held_back(production)
                continue
            if self._events.level >= 3:
                self._events.observer.taking_up(instantiation)
            self._fire(instantiation, production)
            if batches is not None:
                batches.append(self._made)
                batched += len(self._made)
                self._made = []
                waiting[left:] = queue.take_in_order()
                left = len(waiting)
        if batches is not None:
            self._made = [preference for batch in reversed(batches) for preference in batch]
        if postponed is not None:
            for instantiation in postponed[::-1] if is_chunking else postponed:
                queue.add(instantiation)
        self._assert_preferences()
        return left == 0

    def _is_stock_due(self) -> bool:
        """One firing may take long, or make a great deal of text."""
        if self._credit < 0 or len(self._events.interruption) > 0:
            return True
        return self._memory.symbols.has_more_text_than(MOST_TEXT)

    def _breaks_off(self, batches: list[list[Preference]], batched: i64) -> bool:
        brake, memory = self._rete.brake, self._memory
        is_full = memory.size + batched + len(self._made) > brake.most_elements.value
        if not brake.poll() and (is_full or memory.symbols.has_more_text_than(MOST_TEXT)):
            coming = [preference for batch in batches for preference in batch]
            if is_full:
                brake.apply(too_many_elements(memory, coming, brake.most_elements))
            else:
                brake.apply(too_much_text(memory, coming))
        self._credit = brake.stride()
        return brake.is_on

    def _fire(self, instantiation: Instantiation, production: Production) -> None:
        """Carry out the actions. Their preferences wait for the end of the wave."""
        instantiation.status = FIRED
        instantiation.fired_at = self._memory.sources_replaced
        self.count(production)
        first = len(self._made)
        if production.plan.is_template:
            self._rules.fill_template(production, instantiation.token)
            self._announce(instantiation, first)
            return
        if self._new_identifiers:
            self._new_identifiers.clear()
        for effect in production.plan.effects:
            try:
                self._carry_out(effect, instantiation, production)
            except RunError as error:
                self._skip(production, error.message)
        self._announce(instantiation, first)
        if instantiation.level > 1 and writes_above(instantiation, instantiation.level):
            self._results.justify(instantiation, self._made, first)

    def _announce(self, instantiation: Instantiation, first: i64) -> None:
        if self._events.listener is not None:
            self._events.listener.fired(instantiation, self._made[first:])

    def note_values(self, goal: Goal, chosen: Proposal) -> None:
        self._results.note_values(goal, chosen)

    def count(self, production: Production) -> None:
        production.firings += 1
        self._events.firings += 1
        if self._events.level >= 3:
            self._events.observer.fired(production)

    def _assert_preferences(self) -> None:
        """Rejects with o-support go first, so a value that is also added anew stays."""
        for preference in self._made:
            if preference.removes() and not preference.is_superseded():
                self._memory.reject(preference)
        for preference in self._made:
            if not preference.removes() and not preference.is_superseded():
                self._memory.add(preference)
        self._made.clear()

    def retract(self, instantiation: Instantiation) -> None:
        instantiation.status = GONE
        while instantiation.first_made is not None:
            preference = instantiation.first_made
            instantiation.first_made = preference.sibling
            preference.sibling = None
            self._memory.remove(preference)
        production = instantiation.production
        if production is None:
            self._rete.unwatch(instantiation)
            return
        if instantiation.is_revivable:
            production.forget_revivable(instantiation)
        if self._events.level >= 3:
            self._events.observer.retracted(production)
        if self._events.listener is not None:
            self._events.listener.retracted(instantiation, production)

    def _carry_out(self, effect: Effect, maker: Instantiation, production: Production) -> None:
        if effect.subject is None:
            self._call(effect.value, maker, production)
            return
        subject = self._evaluate(effect.subject, maker, production)
        if not isinstance(subject, Identifier):
            raise RunError(f"{subject.spelling()} is not an identifier, so it has no attributes")
        attribute = self._evaluate(effect.attribute, maker, production)
        value = self._evaluate(effect.value, maker, production)
        preference = Preference(effect.kind, subject, attribute, value, maker, effect.action)
        if effect.referent is not None:
            preference.referent = referent = self._evaluate(effect.referent, maker, production)
            if effect.kind == BINARY_INDIFFERENT and referent.is_number():
                preference.kind = NUMERIC
        if effect.kind != ACCEPTABLE and effect.kind != REJECT and not subject.is_state:
            raise RunError(f"{subject.text()} is not a state, so it has no operator to prefer")
        self._make(preference, maker)
        if self._scene.copies:
            self._make_copies(preference, effect.value, maker)

    def _make_copies(self, link: Preference, operand: Operand, maker: Instantiation) -> None:
        for subject, attribute, value in self._scene.copies:
            self._make(Preference(ACCEPTABLE, subject, attribute, value, maker), maker)
        self._scene.copies.clear()
        location = operand.arguments[0].location if operand.function == "deep-copy" else None
        original = None if location is None else location.read(maker.token)
        if maker.level > 1 and isinstance(original, Identifier):
            note_copy(maker, link, original)

    def _make(self, preference: Preference, maker: Instantiation) -> None:
        maker.support(preference)
        self._made.append(preference)
        self._credit -= 1
        if self._events.level >= 5:
            self._events.observer.preferred(preference)

    def _evaluate(self, operand: Operand, maker: Instantiation, production: Production) -> Symbol:
        if operand.constant is not None:
            return operand.constant
        if operand.location is not None:
            return operand.location.read(maker.token)
        if operand.serial is not None:
            while len(self._new_identifiers) <= operand.new_index:
                self._new_identifiers.append(operand.serial.identifier(maker.level))
            return self._new_identifiers[operand.new_index]
        if operand.blank >= 0:
            return production.constants[operand.blank]
        value = self._call(operand, maker, production)
        if value is None:
            raise RunError(f"its call of {operand.function} gave no value")
        return value

    def _call(self, it: Operand, maker: Instantiation, production: Production) -> Symbol | None:
        arguments = [self._evaluate(argument, maker, production) for argument in it.arguments]
        return call(it.function, self._scene, arguments)

    def _skip(self, production: Production, problem: str) -> None:
        self._scene.copies.clear()
        message = f"{production.name} skips an action: {problem}"
        self._events.report(RunError(message, production.place))


def writes_above(instantiation: Instantiation, level: i64) -> bool:
    """Whether its actions change something that belongs to a state above this level."""
    production = instantiation.production
    if production is not None and not production.plan.is_template:
        for location, _ in production.plan.written:
            subject = location.read(instantiation.token)
            if isinstance(subject, Identifier) and subject.level < level:
                return True
    return False
