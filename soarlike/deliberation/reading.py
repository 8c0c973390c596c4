"""Reads what rules/deliberate.soar and an agent's own rules keep in working memory."""

from __future__ import annotations

from soarlike.decide.goals import Goal, label
from soarlike.decide.semantics import TIE
from soarlike.errors import RunError
from soarlike.kernel.looking import proposals
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol, SymbolTable


class Reader:
    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols = symbols

    def value(self, subject: Symbol | None, attribute: str) -> Symbol | None:
        if not isinstance(subject, Identifier):
            return None
        wme = subject.first_element(self._symbols.string(attribute))
        return None if wme is None else wme.value

    def number(self, subject: Symbol | None, attribute: str, default: float) -> float:
        value = self.value(subject, attribute)
        return value.number if value is not None and value.is_number() else default

    def needed(self, subject: Symbol, attribute: str, what: str) -> float:
        """A number without which deliberation cannot go on."""
        name = self._symbols.string(attribute)
        first = subject.first_element(name) if isinstance(subject, Identifier) else None
        if first is None:
            raise RunError(f"{what} {label(subject)} has no ^{attribute}", hint=_HINTS[attribute])
        if not first.value.is_number():
            message = f"the ^{attribute} of {what} {label(subject)} is not a number"
            raise RunError(message, first.place(), f"It is {first.value.spelling()}.")
        other = first.next
        while other is not None:
            if other.timetag:
                message = f"{what} {label(subject)} has more than one ^{attribute}"
                raise RunError(message, first.place(), "Remove the old value with each new one.")
            other = other.next
        return first.value.number

    def check_request(self, goal: Goal) -> None:
        request = self.value(goal.state, "deliberation")
        if isinstance(request, Identifier):
            if self.value(request, "budget") is not None:
                self.needed(request, "budget", "^deliberate")
        elif request is not None and request.text() != "yes":
            hint = "Give ^deliberate yes, or ^deliberate.budget N, or leave it out."
            raise RunError(f"^deliberate cannot be {request.spelling()}", hint=hint)

    def check_worths(self, goal: Goal) -> None:
        """Under deliberate-values, a computation with no worth would be passed over in silence."""
        if self.value(goal.state, "valued") is None:
            return
        for it in proposals(goal):
            if it.timetag and not self.is_stop(it.value) and self.value(it.value, "worth") is None:
                hint = (
                    "Give it ^gain, or ^refines and ^deviation, or ^samples. The option that it"
                    " names needs an ^estimate, and for ^samples also ^successes and ^failures."
                )
                raise RunError(f"the computation {label(it.value)} has no value", hint=hint)

    def is_deliberation(self, goal: Goal) -> bool:
        return goal.impasse == TIE and self.value(goal.state, "deliberation") is not None

    def is_stop(self, operator: Symbol) -> bool:
        return self.value(operator, "name") is self._symbols.string("stop")

    def computations(self, goal: Goal) -> int:
        return int(self.number(goal.state, "computations", 0.0))


_HINTS = {
    "cost": "Give one where it is proposed, as in (<c> ^name sample ^cost 0.01). It may be 0.",
    "estimate": "Each option of a deliberation needs one, as in (<option> ^estimate 0.5).",
    "price": "The gate weighs doubt against it, as in (<s> ^deliberate.price 0.1).",
}
