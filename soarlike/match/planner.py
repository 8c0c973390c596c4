"""Compiles the shape of a rule into steps for the matcher and effects for firing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from soarlike.language.binding import order_actions
from soarlike.language.rules import (
    OPERATOR,
    PARTS,
    Blank,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    IsState,
    Negation,
    Term,
    Test,
    Variable,
    elements,
    equated,
)
from soarlike.language.shapes import Shape
from soarlike.match.network import Join, Node
from soarlike.match.ordering import IsIdentifier, order, variables_of
from soarlike.match.production import BY_MATCH, I_SUPPORT, O_SUPPORT, Effect, Operand, Plan
from soarlike.match.steps import RELATIONS, Check, Step
from soarlike.match.tokens import ATTRIBUTE, SUBJECT, VALUE, Location
from soarlike.memory.preferences import BINARY, UNARY
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory

# Where a symbol is: the depth of its token, and the field.
_Site = tuple[int, int]


@final
class _Scope:
    def __init__(self, depth: int, sites: dict[Variable, _Site]) -> None:
        self.depth = depth
        self.sites = sites
        # Tests whose variable a later condition binds.
        self.postponed: list[tuple[_Site, Test]] = []


@final
class Planner:
    def __init__(self, memory: WorkingMemory) -> None:
        self.multi_valued: set[str] = set()
        self._memory = memory
        self._steps: dict[object, Step] = {}
        self._locations: dict[_Site, Location] = {}

    def plan(self, shape: Shape) -> Plan:
        plan = Plan(shape)
        plan.multi_valued = sorted(self.multi_valued)
        flags = shape.rule.flags
        scope = _Scope(0, {})
        plan.conditions = order(shape.rule.conditions, scope.sites, self.multi_valued)
        for step, blank in self._conditions(plan.conditions, scope, plan):
            plan.steps.append(step)
            plan.blanks.append(blank.index if isinstance(blank, Blank) else -1)
        plan.variables = {it.name: self._at(site, scope) for it, site in scope.sites.items()}
        self._actions(plan)
        if ":o-support" in flags or ":i-support" in flags:
            plan.support = O_SUPPORT if ":o-support" in flags else I_SUPPORT
        elif any(map(_could_test_operator, shape.rule.conditions)):
            plan.support = BY_MATCH
        plan.interrupts = ":interrupt" in flags
        plan.is_template = ":template" in flags
        plan.is_value = ":value" in flags
        plan.is_external = ":external" in flags
        plan.is_team = ":team" in flags
        plan.is_rl = shape.gives_number and not plan.is_template
        plan.is_tabled = plan.is_rl and self._only_values_own_operator(plan, scope)
        return plan

    def _only_values_own_operator(self, plan: Plan, scope: _Scope) -> bool:
        """Whether an RL rule's preference is sure to be i-supported and never a result."""
        action = plan.shape.rule.numeric_action
        assert action is not None
        for condition in plan.shape.rule.conditions:
            if isinstance(condition, Element) and condition.subject == action.subject:
                if _could_test_operator(condition):
                    return False
        roots = [it for it in plan.steps if not (it.subject or it.value or it.negated)]
        return (
            len(roots) == 1
            and scope.sites.get(action.subject) == (1, VALUE)
            and isinstance(action.value, Variable)
            and action.value in scope.sites
            and not (plan.support == O_SUPPORT or plan.interrupts or plan.unlinked)
        )

    def _at(self, site: _Site, scope: _Scope) -> Location:
        relative = (scope.depth - site[0], site[1])
        return self._locations.setdefault(relative, Location(*relative))

    def _conditions(
        self, conditions: Sequence[Condition | IsIdentifier], scope: _Scope, plan: Plan
    ) -> list[tuple[Step, Term | None]]:
        """The steps in order, each with the constant that it wants as its value."""
        steps: list[tuple[Step, Term | None]] = []
        for condition in conditions:
            if isinstance(condition, Negation):
                steps.append((self._negation(condition, scope, plan), None))
                scope.depth += 2
                continue
            steps.append(self._positive(condition, scope))
            scope.depth += 1
            if isinstance(condition, IsIdentifier):
                plan.unlinked = condition.subject.name
        return steps

    def _negation(self, negation: Negation, scope: _Scope, plan: Plan) -> Step:
        inner = _Scope(scope.depth + 1, dict(scope.sites))
        ordered = order(negation.conditions, inner.sites, self.multi_valued)
        steps = self._conditions(ordered, inner, plan)
        step = Step(None)
        step.negated = node = Node()
        for each, constant in steps:
            join, following = Join(each), Node()
            join.connect(None if constant is None else self._symbol(constant), following)
            node.add(join)
            node = following
        node.blocks = inner.depth - scope.depth - 1
        subjects = dict.fromkeys(it.subject for it in elements(negation.conditions))
        step.roots = [self._at(scope.sites[it], scope) for it in subjects if it in scope.sites]
        step.negation = negation
        names = sorted([it.name for it in variables_of(negation) if it in scope.sites])
        step.bound = {it: self._at(scope.sites[Variable(it)], scope) for it in names}
        return self._steps.setdefault(tuple(steps), step)

    def _positive(
        self, condition: Element | IsState | IsIdentifier, scope: _Scope
    ) -> tuple[Step, Term | None]:
        memory = self._memory
        if isinstance(condition, Element):
            step = Step(self._at(scope.sites[condition.subject], scope))
            subject = list(condition.subject_tests)
            attribute = list(condition.attribute)
            value = list(condition.value)
            self._choose_slot(step, attribute, condition.acceptable, scope)
        else:
            step = Step(None)
            step.key = memory.state_key
            if isinstance(condition, IsIdentifier):
                name = condition.attribute
                step.key = memory.census_key(None if name is None else self._symbol(name))
            subject, attribute, value = [], [], [Test("=", (condition.subject,))]

        wanted = _take_fixed(value, scope)
        if isinstance(wanted, Variable):
            step.value, wanted = self._at(scope.sites[wanted], scope), None
        for field, tests in ((SUBJECT, subject), (ATTRIBUTE, attribute), (VALUE, value)):
            for test in tests:
                term = test.operands[0] if test.relation == "=" else None
                if isinstance(term, Variable) and term not in scope.sites:
                    scope.sites[term] = (scope.depth + 1, field)
                elif test.relation in RELATIONS:
                    scope.postponed.append(((scope.depth + 1, field), test))
        signature = (step.subject, step.key, step.attribute, step.value, wanted is not None)
        if step.key is not None and not step.key.bit:
            step.key.bit = 1 << len(self._steps) % 61
        checks = self._add_checks(step, scope)
        step.takes_any = step.value is None and step.first_check is None
        return self._steps.setdefault((signature, checks), step), wanted

    def _choose_slot(self, step: Step, tests: list[Test], acceptable: bool, scope: _Scope) -> None:
        if acceptable:
            step.key = self._memory.proposal_key
            tests[:] = [test for test in tests if test != Test("=", (OPERATOR,))]
        elif isinstance(term := _take_fixed(tests, scope), Variable):
            step.attribute = self._at(scope.sites[term], scope)
        elif term is not None:
            step.key = self._symbol(term)

    def _add_checks(self, step: Step, scope: _Scope) -> object:
        """Give a step the tests whose variables are now bound, and return their signature."""
        signature: list[object] = []
        tests, scope.postponed = scope.postponed, []
        for site, test in tests:
            variables = [term for term in test.operands if isinstance(term, Variable)]
            if variables and variables[0] not in scope.sites:
                scope.postponed.append((site, test))
                continue
            right = self._at(scope.sites[variables[0]], scope) if variables else None
            constants = [] if variables else [self._symbol(term) for term in test.operands]
            check = Check(self._at(site, scope), RELATIONS[test.relation], right, constants)
            check.next, step.first_check = step.first_check, check
            signature.append((check.left, test.relation, right, frozenset(constants)))
        return frozenset(signature)

    def _symbol(self, term: Term) -> Symbol:
        assert isinstance(term, Constant)
        return self._memory.symbols.constant(term.value)

    def _actions(self, plan: Plan) -> None:
        new: dict[str, int] = {}
        signature: list[object] = [it in plan.shape.rule.flags for it in (":template", *PARTS)]
        for action in order_actions(plan.shape.rule):
            if isinstance(action, Call):
                call = self._operand(action, plan, new)
                plan.effects.append(Effect(0, None, call, call))
                signature.append(_signature(call))
                continue
            kind = (UNARY if action.referent is None else BINARY)[action.mark]
            subject = self._operand(action.subject, plan, new)
            attribute = self._operand(action.attribute, plan, new)
            effect = Effect(kind, subject, attribute, self._operand(action.value, plan, new))
            effect.action = action
            plan.effects.append(effect)
            signature += [kind, _signature(subject), _signature(attribute)]
            if isinstance(action.value, (Constant, Blank)):
                plan.values.append(effect.value)
                signature.append(None)
            else:
                signature.append(_signature(effect.value))
            if action.referent is not None:
                effect.referent = self._operand(action.referent, plan, new)
                signature.append(_signature(effect.referent))
            proposes = action.attribute == OPERATOR and action.mark == "+"
            if subject.location is not None and (subject.location, proposes) not in plan.written:
                plan.written.append((subject.location, proposes))
        plan.signature = tuple(signature)

    def _operand(self, expression: Expression, plan: Plan, new: dict[str, int]) -> Operand:
        it = Operand()
        if isinstance(expression, Call):
            it.function = expression.name
            it.arguments = [self._operand(each, plan, new) for each in expression.arguments]
        elif isinstance(expression, Constant):
            it.constant = self._symbol(expression)
        elif isinstance(expression, Blank):
            it.blank = expression.index
        elif expression.name in plan.variables:
            it.location = plan.variables[expression.name]
        else:
            it.serial = self._memory.serial(expression.name)
            it.new_index = new.setdefault(expression.name, len(new))
        return it


def _signature(it: Operand) -> object:
    """Equal for operands that give the same, and for any two blanks."""
    if it.function:
        return it.function, *[_signature(argument) for argument in it.arguments]
    return it.constant or it.location or it.new_index


def _could_test_operator(condition: Condition) -> bool:
    """Whether a condition could match a selected operator."""
    if not isinstance(condition, Element) or condition.acceptable:
        return False
    names = [term for term in equated(condition.attribute) if isinstance(term, Constant)]
    return not names or OPERATOR in names


def _take_fixed(tests: list[Test], scope: _Scope) -> Term | None:
    """Remove and return what a field must equal, if that is known: a constant for choice."""
    terms = [it for it in equated(tests) if not isinstance(it, Variable) or it in scope.sites]
    if not terms:
        return None
    term = min(terms, key=lambda it: isinstance(it, Variable))
    tests.remove(Test("=", (term,)))
    return term
