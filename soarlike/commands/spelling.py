"""Checks the goals and kinds of reward that rules name against those that are declared."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.decide.cooling import INTERNAL, Hierarchy
from soarlike.errors import RuleError, did_you_mean
from soarlike.kernel.cycle import Kernel
from soarlike.language.rules import (
    Blank,
    Constant,
    Expression,
    IsState,
    Make,
    Rule,
    Term,
    elements,
    equated,
    parts,
)
from soarlike.match.production import Plan, Production

_Triple = tuple[Term, Expression, Expression]


def declared(hierarchy: Hierarchy) -> dict[str, list[str]]:
    """The values that a reward's ^kind, and a state's ^goal and ^outcome, are held to."""
    known = {}
    if hierarchy.in_use:
        known["kind"] = [INTERNAL, *(kind.text() for kind in hierarchy.kinds)]
        if hierarchy.tasks:
            known["goal"] = [name.text() for name in hierarchy.tasks]
            known["outcome"] = ["success", "failure"]
    return known


def undeclared(attribute: str, name: str) -> str:
    return f"no {'kind of reward' if attribute == 'kind' else attribute} is called {name}"


def check_names(kernel: Kernel) -> None:
    """Refuse a rule with a value that is none of those `declared`."""
    known = declared(kernel.hierarchy)
    if not known:
        return
    for plan, productions in _by_plan(kernel).items():
        for attribute, term in _declarable(plan.shape.rule):
            for production in productions if isinstance(term, Blank) else productions[:1]:
                is_blank = isinstance(term, Blank)
                name = str(_constant(term, production))
                if attribute in known and name not in known[attribute]:
                    token = None if is_blank else getattr(term, "token", None)
                    raise RuleError(
                        f"in {production.name}, {undeclared(attribute, name)}",
                        token.place if token else production.place,
                        did_you_mean(name, known[attribute]),
                    )


def check_mentioned(kernel: Kernel) -> None:
    """Refuse a declared subgoal that no state could ever be a run of."""
    tasks = [it for it in kernel.hierarchy.tasks.values() if it is not kernel.hierarchy.top]
    if not tasks:
        return
    mentioned: set[object] = set()
    for plan, productions in _by_plan(kernel).items():
        values = [value for _, _, value in _triples(plan.shape.rule)]
        mentioned.update(it.value for v in values for it in parts(v) if isinstance(it, Constant))
        mentioned.update(symbol.value for it in productions for symbol in it.constants)
    for task in tasks:
        if task.name.value not in mentioned:
            name = task.name.text()
            near = did_you_mean(name, sorted(it for it in mentioned if isinstance(it, str)))
            hint = f"An operator with ^name {name} would begin it. {near}"
            raise RuleError(f"no rule mentions the goal {name}", task.place, hint)


def _by_plan(kernel: Kernel) -> dict[Plan, list[Production]]:
    groups: dict[Plan, list[Production]] = {}
    for production in kernel.rules.by_name.values():
        groups.setdefault(production.plan, []).append(production)
    return groups


def _constant(term: Constant | Blank, production: Production) -> object:
    return production.constants[term.index].value if isinstance(term, Blank) else term.value


def _triples(rule: Rule) -> list[_Triple]:
    """The subject, attribute and value of all that a rule tests or makes."""
    tested: list[_Triple] = [
        (element.subject, attribute, value)
        for element in elements(rule.conditions)
        for attribute in equated(element.attribute)
        for test in element.value
        for value in test.operands
    ]
    return tested + [(a.subject, a.attribute, a.value) for a in rule.actions if isinstance(a, Make)]


def _declarable(rule: Rule) -> Iterator[tuple[str, Constant | Blank]]:
    triples = _triples(rule)

    def values_of(name: str, among: set[Expression] | None = None) -> set[Expression]:
        return {v for s, a, v in triples if a == Constant(name) and (among is None or s in among)}

    states = values_of("superstate") | {
        it.subject for it in rule.conditions if isinstance(it, IsState)
    }
    rewards = values_of("reward", values_of("reward-link"))
    for name, subjects in (("goal", states), ("outcome", states), ("kind", rewards)):
        for subject, attribute, value in triples:
            if attribute == Constant(name) and subject in subjects:
                if isinstance(value, Constant | Blank):
                    yield name, value
