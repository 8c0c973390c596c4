"""Reads a hierarchy file."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.errors import Source
from soarlike.planning.hierarchy import (
    GOAL,
    Case,
    Cost,
    Forall,
    Formula,
    Hierarchy,
    Hla,
    Refinement,
)
from soarlike.planning.limits import Limits
from soarlike.planning.model import OBJECT, Atom, Literal, Parameter, Problem, is_variable
from soarlike.planning.reading.formulas import Reader, conjuncts, head_of, sections
from soarlike.planning.reading.syntax import Node, label, parse, parts

Scope = tuple[Parameter, ...]

# The fewest operands of each operation, and the most.
_OPERATIONS = {
    **dict.fromkeys(("+", "*", "min", "max"), (2, 1000)),
    "-": (1, 2),
    "abs": (1, 1),
}
# A sum over a set of states is known only by a bound, and these keep a bound on its side.
_RISING = ("+", "min", "max")
_FORMS = "A hierarchy has conjunctions of literals, and `forall` over those. For `or`, write two."


def read_hierarchy(source: Source, problem: Problem, limits: Limits) -> Hierarchy:
    return _HierarchyReader(source, problem).read(parse(source, "hierarchy", limits))


class _HierarchyReader(Reader):
    def __init__(self, source: Source, problem: Problem) -> None:
        super().__init__(source, problem.domain, dict.fromkeys(problem.members[OBJECT]))
        self._problem = problem
        self._fluents = problem.fluents()
        self._signatures = {it.name: it.parameters for it in problem.domain.actions}
        self._preconditions = {it.name: it.precondition for it in problem.domain.actions}

    def read(self, tree: Node) -> Hierarchy:
        for section in sections(tree, "problem_domain"):
            self.for_domain(section)
        headings = [(self._heading(it), it) for it in sections(tree, "hla")]
        hlas = {hla.name: self._body(hla, it) for hla, it in headings}
        tops = sections(tree, "top")
        if len(tops) != 1:
            hint = "It names the high-level action that solves a problem, as in (:top (act))."
            node = [*sections(tree, "hierarchy_def"), *tops][-1]
            raise self.error(node, f"a hierarchy has one :top, not {len(tops)}", hint)
        top = self._step(parts(tops[0])[1], ())
        if top[0] not in hlas:
            raise self.error(tops[0], f"{top[0]} is not a high-level action")
        return Hierarchy(top, hlas)

    def _heading(self, node: Node) -> Hla:
        name = parts(node)[1]
        if label(name) in self._signatures:
            raise self.error(name, f"there is already an action called {name}")
        fields = self.fields(sections(node, "field"), (":parameters", ":precondition"))
        scope = self._signatures[label(name)] = self.declared(fields)
        precondition = self._condition(fields.get(":precondition"), scope)
        self._preconditions[label(name)] = precondition.literals
        return Hla(label(name), self.place(name), scope, precondition)

    def _body(self, hla: Hla, node: Node) -> Hla:
        refinements: dict[str, Refinement] = {}
        for it in sections(node, "refinement"):
            name = parts(it)[1]
            if label(name) in refinements:
                raise self.error(name, f"{hla.name} has two refinements called {name}")
            refinements[label(name)] = self._refinement(hla, it)
        if not refinements:
            raise self.error(parts(node)[1], f"{hla.name} has no :refinement")
        cases = [(parts(it)[0], self._case(hla, it)) for it in sections(node, "description")]
        return hla._replace(
            refinements=tuple(refinements.values()),
            optimistic=tuple(it for kind, it in cases if kind != ":pessimistic") or hla.vacuous(),
            pessimistic=tuple(it for kind, it in cases if kind != ":optimistic"),
        )

    def _refinement(self, hla: Hla, node: Node) -> Refinement:
        fields = self.fields(sections(node, "field"), (":parameters", ":precondition", ":steps"))
        if ":steps" not in fields:
            hint = "One that does nothing has :steps ()."
            raise self.error(parts(node)[1], "this refinement has no :steps", hint)
        own = self.declared(fields, hla.parameters)
        scope = hla.parameters + own
        guard = hla.precondition.and_also(self._condition(fields.get(":precondition"), scope))
        steps = tuple(self._step(it, scope) for it in parts(fields[":steps"]))
        implied = tuple(
            it for it in dict.fromkeys(self._implied(steps)) if it not in guard.literals
        )
        return Refinement(label(parts(node)[1]), own, guard, steps, implied)

    def _step(self, node: Node, scope: Scope) -> Atom:
        step = self.call(node, scope, "action", self._signatures)
        ranges = {it.name: self._problem.objects(it.types) for it in scope}
        for term, (name, types) in zip(parts(node)[1:], self._signatures[step[0]], strict=True):
            values = ranges.get(label(term), [label(term)])
            if values and set(values).isdisjoint(self._problem.objects(types)):
                message = (
                    f"{name} of {step[0]} has the type {' or '.join(types)}, and {term} has not"
                )
                raise self.error(term, message)
        return step

    def _implied(self, steps: tuple[Atom, ...]) -> Iterator[Literal]:
        for number, (name, *arguments) in enumerate(steps):
            given = {
                it.name: term for it, term in zip(self._signatures[name], arguments, strict=True)
            }
            for atom, holds in self._preconditions[name]:
                if number == 0 or atom[0] not in self._fluents:
                    yield Literal(tuple(given[it] if is_variable(it) else it for it in atom), holds)

    def _case(self, hla: Hla, node: Node) -> Case:
        allowed = (":parameters", ":precondition", ":effect", ":possibly", ":cost")
        fields = self.fields(sections(node, "field"), allowed)
        if ":cost" not in fields:
            raise self.error(parts(node)[0], "this description has no :cost")
        own = self.declared(fields, hla.parameters)
        scope = hla.parameters + own
        anything = fields.get(":possibly") == "anything"
        return Case(
            self.place(parts(node)[0]),
            own,
            hla.precondition.and_also(self._condition(fields.get(":precondition"), scope)),
            self._effect(fields.get(":effect"), scope),
            self._effect(None if anything else fields.get(":possibly"), scope),
            anything,
            self._cost(fields[":cost"], scope, True),
        )

    def _literals(self, node: Node, scope: Scope, is_effect: bool) -> tuple[Literal, ...]:
        return tuple(self._literal(it, scope, is_effect) for it in conjuncts(node))

    def _literal(self, node: Node, scope: Scope, is_effect: bool) -> Literal:
        if head_of(node) == ":goal" and len(parts(node)) == 2:
            predicate, *terms = self.atom(parts(node)[1], scope)
            return Literal((GOAL + predicate, *terms))
        if head_of(node) not in ("", "not"):
            raise self.error(parts(node)[0], f"{head_of(node)} cannot stand here", _FORMS)
        literal = self.literal(node, scope, is_effect)
        if is_effect and literal.atom[0] not in self._fluents:
            raise self.error(node, f"no action changes {literal.atom[0]}")
        return literal

    def _condition(self, node: Node | None, scope: Scope) -> Formula:
        return self._formula(node, scope, False)

    def _effect(self, node: Node | None, scope: Scope) -> Formula:
        return self._formula(node, scope, True)

    def _formula(self, node: Node | None, scope: Scope, is_effect: bool) -> Formula:
        literals, foralls, wants_goal = [], [], False
        for it in conjuncts(node):
            if head_of(it) == "forall":
                foralls.append(self._forall(it, scope, is_effect))
            elif parts(it) == [":goal"]:
                wants_goal = True
            else:
                literals.append(self._literal(it, scope, is_effect))
        return Formula(tuple(literals), tuple(foralls), wants_goal)

    def _forall(self, node: Node, scope: Scope, is_effect: bool) -> Forall:
        _, declared, body = parts(node)
        own = self.parameters(declared, scope)
        condition: tuple[Literal, ...] = ()
        inner = list(conjuncts(body))
        if len(inner) == 1 and head_of(inner[0]) in ("imply", "when"):
            _, test, body = parts(inner[0])
            condition = self._literals(test, scope + own, False)
            if fluent := [it.atom[0] for it in condition if it.atom[0] in self._fluents]:
                hint = "Only predicates that no action changes can narrow a forall."
                raise self.error(test, f"{fluent[0]} can change", hint)
        return Forall(own, condition, self._literals(body, scope + own, is_effect))

    def _cost(self, node: Node, scope: Scope, may_sum: bool) -> Cost:
        place = self.place(node)
        if label(node) != "cost" or node == "cost":
            hint = f"To use a number that goes with it, call a function, as in (height {node})."
            raise self.error(node, f"{node} is not a number", hint)
        head, *rest = parts(node)
        name = label(head)
        if place.source.text[place.start] != "(":
            return Cost("number", place, number=self.number(head))
        if name == "sum":
            if not may_sum:
                raise self.error(head, f"a sum can stand only in {', '.join(_RISING)} or a sum")
            own = self.parameters(parts(rest[0])[0], scope)
            condition = self._literals(rest[1], scope + own, False)
            term = self._cost(rest[2], scope + own, True)
            return Cost(name, place, operands=(term,), parameters=own, condition=condition)
        if name not in _OPERATIONS:
            known = self.domain.functions | dict.fromkeys(_OPERATIONS, ())
            return Cost("function", place, function=self.call(node, scope, "function", known))
        fewest, most = _OPERATIONS[name]
        if not fewest <= len(rest) <= most:
            raise self.error(
                node, f"{name} cannot take {len(rest)} operand{'s' * (len(rest) != 1)}"
            )
        operands = tuple(self._cost(it, scope, may_sum and name in _RISING) for it in rest)
        return Cost(name, place, operands=operands)
