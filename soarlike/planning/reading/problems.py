"""Reads a PDDL problem."""

from __future__ import annotations

from soarlike.errors import PddlError, Source, did_you_mean
from soarlike.planning.limits import Limits
from soarlike.planning.model import OBJECT, Atom, Domain, Literal, Parameter, Problem
from soarlike.planning.reading.domains import TOTAL_COST
from soarlike.planning.reading.formulas import MAX_VARIABLES, Reader, conjuncts, head_of, sections
from soarlike.planning.reading.syntax import Node, label, parse, parts, unsupported


def read_problem(source: Source, domain: Domain, limits: Limits) -> Problem:
    tree = parse(source, "problem", limits)
    objects: dict[str, None] = {}
    reader = Reader(source, domain, objects)
    for section in sections(tree, "problem_domain"):
        reader.for_domain(section)
    declared = list(domain.constants)
    for section in sections(tree, "objects"):
        declared += reader.typed_list(parts(section)[1])
    objects.update((it.name, None) for it in declared)
    for name, place in domain.awaited.items():
        if name not in objects:
            hint = f"A parameter would be ?{name}. {did_you_mean(name, objects)}"
            raise PddlError(f"no object is called {name}", place, hint.strip())
    facts, numbers = _init(reader, tree, limits)
    heading, goals = sections(tree, "problem_def")[0], sections(tree, "goal")
    if len(goals) != 1:
        raise reader.error([heading, *goals][-1], f"a problem has one :goal, not {len(goals)}")
    variables: list[Parameter] = []
    goal = [it for node in parts(goals[0])[1:] for it in _goal(reader, node, (), variables)]
    if len(variables) > MAX_VARIABLES:
        raise reader.error(goals[0], f"there are more than {MAX_VARIABLES} variables here")
    has_costs = any([_is_of_costs(reader, it) for it in sections(tree, "metric_spec")])  # noqa: C419
    name, members = label(parts(heading)[1]), _members(domain, declared)
    return Problem(name, domain, members, facts, numbers, tuple(variables), tuple(goal), has_costs)


def _members(domain: Domain, declared: list[Parameter]) -> dict[str, list[str]]:
    members: dict[str, dict[str, None]] = {kind: {} for kind in domain.supertypes}
    for name, types in declared:
        kinds = [OBJECT, *types]
        while kinds:
            kind = kinds.pop()
            if name not in members[kind]:
                members[kind][name] = None
                kinds += domain.supertypes[kind]
    return {kind: list(names) for kind, names in members.items()}


def _init(reader: Reader, tree: Node, limits: Limits) -> tuple[list[Atom], dict[Atom, int]]:
    facts: dict[Atom, bool] = {}
    numbers: dict[Atom, int] = {}
    costs = {it[0] for action in reader.domain.actions for it in action.costs}
    for element in (it for section in sections(tree, "init") for it in parts(section)[1:]):
        limits.check()
        first, *rest = parts(element)
        if rest:
            atom = reader.call(rest[0], (), "function", reader.domain.functions)
            value = reader.number(parts(rest[1])[0])
            if value < 0 and atom[0] in costs:
                raise reader.error(rest[1], "a cost cannot be negative")
            agrees = numbers.setdefault(atom, value) == value
        else:
            *negation, node = parts(first)
            agrees = facts.setdefault(reader.atom(node, ()), not negation) != bool(negation)
        if not agrees:
            raise reader.error(element, "this contradicts an earlier part of :init")
    return [atom for atom, holds in facts.items() if holds], numbers


def _goal(
    reader: Reader, node: Node, scope: tuple[Parameter, ...], variables: list[Parameter]
) -> list[Literal]:
    """The variables of every `exists` are added to `variables`, renamed so that they differ."""
    literals = []
    for it in conjuncts(node):
        if head_of(it) != "exists":
            literals.append(reader.literal(it, scope))
            continue
        _, declared, body = parts(it)
        own = reader.parameters(declared)
        names = {}
        for name, types in own:
            is_taken = any(other.name == name for other in variables)
            names[name] = f"{name}*{len(variables)}" if is_taken else name
            variables.append(Parameter(names[name], types))
        for atom, holds in _goal(reader, body, scope + own, variables):
            literals.append(Literal(tuple(names.get(term, term) for term in atom), holds))
    return literals


def _is_of_costs(reader: Reader, section: Node) -> bool:
    _, direction, expression = parts(section)
    term = parts(expression)[0]
    is_function = label(term) == "basic_function_term"
    quantity = " ".join(map(label, parts(term))) if is_function else ""
    if direction != "minimize" or quantity not in (TOTAL_COST, "total-time"):
        raise unsupported("metrics other than the least total-cost", reader.place(section))
    return quantity == TOTAL_COST
